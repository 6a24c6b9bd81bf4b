import mpmath
import numpy as np
import pytest

from hintsight.hints.theory.signs import mean_walk


@pytest.mark.parametrize("steps", [1, 2, 7, 100, 10**7, 10**9])
def test_the_mean_walk_keeps_its_digits(steps):
    with mpmath.workdps(40):
        exact = steps * mpmath.binomial(steps - 1, (steps - 1) // 2) / mpmath.mpf(2) ** (steps - 1)
    assert mean_walk(np.array(steps)) == pytest.approx(float(exact), rel=1e-12)
