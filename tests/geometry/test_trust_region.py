import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hintsight.geometry.trust_region import steps_within


@given(st.integers(1, 5), st.sampled_from([1e-9, 1, 1e9]), st.integers(0, 999))
def test_the_step_meets_the_optimality_conditions(dimension, radius, seed):
    rng = np.random.default_rng(seed)
    curvatures, slopes = rng.choice([0, 1e-20, 1e-8, 1, 1e8], (2, 50, dimension)) * rng.random(dimension)
    slopes *= rng.choice([-1, 1], slopes.shape)
    steps = steps_within(curvatures, slopes, radius)
    assert np.linalg.norm(steps, axis=1).max() <= radius * (1 + 1e-13)
    # No point of the ball is downhill of the step.
    gradients = curvatures * steps + slopes
    gaps = (gradients * steps).sum(axis=1) + radius * np.linalg.norm(gradients, axis=1)
    assert (gaps <= 1e-12 * radius * np.linalg.norm(slopes, axis=1)).all()


def test_one_problem_worked_by_hand():
    assert steps_within([1, 3], [-6, 16], 5) == pytest.approx([3, -4])  # λ = 1
