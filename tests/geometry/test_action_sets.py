import math

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hintsight.errors import InputError
from hintsight.geometry.action_sets import Ellipsoid, LpBall, Polytope

RNG = np.random.default_rng(1)
SETS = {
    **{f"l{p}": LpBall(p, 3) for p in (1, 1.25, 2, 2.5, 8, math.inf)},
    "ellipsoid": Ellipsoid(RNG.standard_normal((3, 3))),
    "polytope": Polytope(RNG.standard_normal((12, 3))),
    "polytope off the origin": Polytope(RNG.standard_normal((12, 3)) + 5),
    "simplex": Polytope(np.eye(3)),
    "segment": Polytope([[1, 2, 3], [0, 1, 0]]),
    "point": Polytope([[1, 2, 3]]),
}
every_set = pytest.mark.parametrize("action_set", SETS.values(), ids=SETS)
seeds = st.integers(0, 10**6)
powers = st.sampled_from([1, 1.0001, 1.01, 1.5, 2, 2.01, 3, 50, 1000, math.inf])


def optimum(action_set, objective, constraints=lambda x: []):
    x = cp.Variable(3)
    if isinstance(action_set, LpBall):
        inside = [cp.norm(x, action_set.p) <= 1]
    elif isinstance(action_set, Ellipsoid):
        inside = [cp.norm(np.linalg.inv(action_set.matrix) @ x) <= 1]
    else:
        weights = cp.Variable(len(action_set.vertices), nonneg=True)
        inside = [cp.sum(weights) == 1, x == weights @ action_set.vertices]
    return cp.Problem(cp.Minimize(objective(x)), inside + constraints(x)).solve(cp.CLARABEL)


@every_set
def test_the_oracles_agree_with_cvxpy(action_set):
    rng = np.random.default_rng(0)
    for loss, far, hint in 3 * rng.standard_normal((3, 3, 3)):
        hint /= np.linalg.norm(hint)
        best, nearest = action_set.argmin(loss), action_set.project(far)
        inner = (best + nearest + action_set.argmin(0 * loss)) / 3
        pushed = action_set.push(inner, hint)
        assert action_set.gauge([best, nearest, pushed]).max() <= 1 + 1e-10
        assert loss @ best == pytest.approx(optimum(action_set, lambda x, c=loss: c @ x), abs=1e-6)
        assert action_set.support(-loss) == pytest.approx(-loss @ best)
        distance = optimum(action_set, lambda x, y=far: cp.norm(x - y))
        assert np.linalg.norm(nearest - far) == pytest.approx(distance, abs=1e-6)
        on_line = lambda x, a=inner, v=hint: [x == a + cp.Variable() * v]  # noqa: E731
        assert hint @ pushed == pytest.approx(optimum(action_set, lambda x, v=hint: v @ x, on_line), abs=1e-6)


@pytest.mark.parametrize("name", ["l1", "l1.25", "l2.5", "linf", "ellipsoid", "polytope"])
def test_the_radii_are_tight(name):
    action_set, directions = SETS[name], np.random.default_rng(0).standard_normal((200_000, 3))
    radii = np.linalg.norm(directions, axis=1) / action_set.gauge(directions)
    assert action_set.inner_radius <= radii.min() <= 1.02 * action_set.inner_radius
    assert action_set.outer_radius >= radii.max() >= 0.97 * action_set.outer_radius


@given(powers, st.integers(1, 6), st.sampled_from([1e-8, 1, 1e8]), seeds)
def test_holder_is_tight_at_any_scale(p, dimension, scale, seed):
    ball, loss = LpBall(p, dimension), np.random.default_rng(seed).standard_normal(dimension)
    largest, dual = np.abs(loss).max(), math.inf if p == 1 else 1 / (1 - 1 / p)
    best = ball.argmin(scale * loss)
    assert ball.gauge(best) == pytest.approx(1, abs=1e-11)
    assert loss @ best == pytest.approx(-largest * np.linalg.norm(loss / largest, dual))


@given(powers, st.integers(1, 6), st.sampled_from([1 + 1e-9, 1.001, 3, 1e8]), seeds)
def test_no_point_of_the_ball_lies_beyond_the_projection(p, dimension, size, seed):
    ball, point = LpBall(p, dimension), np.random.default_rng(seed).standard_normal(dimension)
    point *= size / ball.gauge(point)
    nearest = ball.project(point)
    assert ball.gauge(nearest) <= 1 + 1e-11
    assert ball.support(point - nearest) - (point - nearest) @ nearest <= 1e-7 * size


@pytest.mark.parametrize("p", [1.001, 1.5, 2.001, 2.7, 1000])
@pytest.mark.parametrize("size", [1 + 1e-14, 1.001, 1e3, 1e90])
def test_the_projection_keeps_its_digits_for_coordinates_of_any_size(p, size):
    ball, rng = LpBall(p, 5), np.random.default_rng(0)
    for spread in np.repeat([0, 3, 200], 10):
        point = rng.standard_normal(5) * 10 ** rng.uniform(-spread, 0, 5) * [1, 1, 1, 1, 0]
        point *= size / ball.gauge(point)
        nearest = ball.project(point)
        assert ball.gauge(nearest) <= 1 + 1e-15
        assert ball.support(point - nearest) - (point - nearest) @ nearest <= 1e-12 * size


@given(st.sampled_from([1.1, 1.5, 2, 3, 8]), seeds)
def test_midpoints_are_as_deep_as_the_constants_say(p, seed):
    ball = LpBall(p, 3)
    x, y = ball.argmin(np.random.default_rng(seed).standard_normal((2, 200, 3)))
    promised = ball.convexity_constant * ball.gauge(x - y) ** ball.convexity_power
    assert np.all(1 - ball.gauge((x + y) / 2) >= promised - 1e-12)


def test_leaving_a_flat_polytope_is_infeasible():
    assert SETS["simplex"].gauge([0.3, 0.3, 0.4 + 1e-6]) > 1 + 1e-9


@pytest.mark.parametrize(
    "build",
    [
        lambda: LpBall(0.5),
        lambda: LpBall(math.nan),
        lambda: LpBall(2, 0),
        lambda: Ellipsoid([[1, 1], [1, 1]]),
        lambda: Polytope([[math.nan, 1]]),
        lambda: Polytope([[1e200, 1]]),
        lambda: LpBall(2).argmin([1, 2, 3]),
        lambda: Polytope(RNG.standard_normal((200, 20))).body,
    ],
)
def test_bad_sets_and_vectors_are_refused(build):
    with pytest.raises(InputError):
        build()


@pytest.mark.parametrize("shape", ["general", "flat", "thin", "lattice"])
@pytest.mark.parametrize("dimension", [1, 2, 3, 6])
def test_no_vertex_lies_beyond_the_projection_onto_a_polytope(shape, dimension):
    rng = np.random.default_rng(dimension)
    for count in (1, 2, dimension + 1, 4 * dimension):
        vertices = rng.standard_normal((count, dimension))
        if shape == "lattice":  # with repeated vertices, and many on one face
            vertices = vertices.round().clip(-1, 1)
        vertices[:, 0] *= {"flat": 0, "thin": 1e-6}.get(shape, 1)
        polytope = Polytope(vertices @ np.linalg.qr(rng.standard_normal((dimension, dimension)))[0] + 1)
        for size in np.repeat([0.1, 1, 10, 1e8], 25):
            point = 1 + size * rng.standard_normal(dimension)
            nearest = polytope.project(point)
            assert polytope.gauge(nearest) <= 1 + 1e-8
            assert ((polytope.vertices - nearest) @ (point - nearest)).max() <= 1e-12 * max(size, 1)
