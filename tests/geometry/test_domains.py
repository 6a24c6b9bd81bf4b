import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.polynomial.legendre import leggauss
from scipy.spatial.distance import pdist

from hintsight.errors import InputError
from hintsight.geometry.domains import Ball, Boxes, Simplex, box, hollow_cube, l_shape, s_shape
from hintsight.geometry.horn import Horn

DOMAINS = {
    "box": box([-1, 2], [1, 5]),
    "S": s_shape(),
    "L": l_shape(3),
    "hollow": hollow_cube(2),
    "segment": Ball([2], 3),
    "disc": Ball([1, -1], 2),
    "ball": Ball([0, 0, 1], 0.5),
    "triangle": Simplex(2),
    "tetrahedron": Simplex(3),
    "horn": Horn(),
}
every_domain = pytest.mark.parametrize("domain", DOMAINS.values(), ids=DOMAINS)


def gauss_nodes(domain, order=30):
    nodes, weights = leggauss(order)
    index = np.indices((order,) * domain.dimension).reshape(domain.dimension, -1).T
    points, log_jacobians = zip(*(chart((nodes[index] + 1) / 2) for chart in domain.charts), strict=True)
    return np.vstack(points), (np.exp(log_jacobians) * (weights[index] / 2).prod(axis=1)).ravel()


@every_domain
def test_charts_membership_and_sampler_describe_the_same_set(domain):
    rng, count = np.random.default_rng(0), 40_000
    points, weights = gauss_nodes(domain)
    assert domain.contains(points).all()
    assert weights.sum() == pytest.approx(domain.volume, rel=1e-7)
    share = domain.contains(rng.uniform(domain.lower, domain.upper, (count, domain.dimension))).mean()
    assert share == pytest.approx(domain.volume / np.prod(domain.upper - domain.lower), abs=0.01)
    drawn = domain.sample(rng, count)
    assert domain.contains(drawn).all()
    for power in (1, 2):
        gap = (drawn**power).mean(axis=0) - weights @ points**power / domain.volume
        assert (np.abs(gap) < 4 * (drawn**power).std(axis=0) / np.sqrt(count)).all()


@every_domain
def test_the_diameter_is_attained_and_the_charts_bound_their_derivatives(domain):
    n = domain.dimension
    grid = np.indices((5,) * n).reshape(n, -1).T / 4
    assert pdist(np.vstack([chart(grid)[0] for chart in domain.charts])).max() == pytest.approx(
        domain.diameter
    )
    inner, step = np.random.default_rng(0).uniform(0.01, 0.99, (2000, n)), 1e-3
    for chart in domain.charts:
        for axis, shift in enumerate(step * np.eye(n)):
            before, here, after = (chart(inner + k * shift)[0] for k in (-1, 0, 1))
            assert np.linalg.norm(after - here, axis=1).max() / step <= chart.stretch[axis] + 1e-6
            assert (
                np.linalg.norm(before - 2 * here + after, axis=1).max() / step**2 <= chart.bend[axis] + 1e-6
            )


def test_known_constants():
    assert (s_shape().volume, s_shape().fatness) == (11, pytest.approx(3 / 11))
    assert s_shape().diameter == pytest.approx(np.sqrt(34))
    assert l_shape().fatness == pytest.approx(2 / 3)
    assert Boxes([((0, 0), (2, 1)), ((1, 0), (3, 1))]).convex
    assert Boxes([((0,), (1,)), ((2,), (11,))]).fatness == pytest.approx(0.1)
    assert Horn().fatness == 0


side = st.lists(st.integers(0, 5), min_size=2, max_size=2, unique=True).map(sorted)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(side, side), min_size=1, max_size=5))
def test_overlaps_count_once_and_every_cell_has_a_box_of_the_certified_share(sides):
    domain, filled = Boxes(np.transpose(pair) for pair in sides), np.zeros((5, 5), bool)
    for xs, ys in sides:
        filled[slice(*xs), slice(*ys)] = True
    assert domain.volume == filled.sum()
    largest, spans = np.zeros((5, 5)), [slice(a, b) for a in range(5) for b in range(a + 1, 6)]
    for window in ((xs, ys) for xs in spans for ys in spans if filled[xs, ys].all()):
        largest[window] = np.maximum(largest[window], filled[window].size)
    assert 0 < domain.fatness <= largest[filled].min() / filled.sum() + 1e-12


@pytest.mark.parametrize(
    ("domain", "constraints"),
    [
        (Simplex(4), lambda x: [x >= 0, cp.sum(x) <= 1]),
        (Ball(np.ones(4), 0.7), lambda x: [cp.norm(x - 1) <= 0.7]),
        (box([0] * 4, [1] * 4), lambda x: [x >= 0, x <= 1]),
    ],
)
def test_projection_agrees_with_a_convex_program(domain, constraints):
    points = np.random.default_rng(0).normal(0.3, 0.6, (6, 4))
    for point, nearest in zip(points, domain.project(points), strict=True):
        x = cp.Variable(4)
        cp.Problem(cp.Minimize(cp.sum_squares(x - point)), constraints(x)).solve(cp.CLARABEL)
        assert nearest == pytest.approx(x.value, abs=2e-4)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Boxes([]), "one or more"),
        (lambda: box([0, 0], [1]), "same dimension"),
        (lambda: box([0, 1], [1, 1]), "below its upper"),
        (lambda: box([0], [np.inf]), "finite"),
        (lambda: Ball([0], 0), "radius"),
        (lambda: Simplex(0), "dimension"),
        (lambda: s_shape().project(np.zeros(2)), "not convex"),
    ],
)
def test_bad_domains_are_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_two_hundred_overlapping_boxes_have_their_volume_and_parts_inside():
    rng = np.random.default_rng(0)
    lows = rng.integers(0, 24, (200, 3))
    boxes, filled = np.stack([lows, lows + rng.integers(1, 9, (200, 3))], axis=1), np.zeros((32,) * 3, bool)
    for low, high in boxes:
        filled[*map(slice, low, high)] = True
    domain = Boxes(boxes)
    assert domain.volume == filled.sum()
    assert all(filled[*map(slice, *part.astype(int))].all() for part in domain.convex_parts)


def test_a_union_with_too_many_pieces_is_refused():
    lows = np.random.default_rng(0).random((200, 10))
    with pytest.raises(InputError, match="over 20,000 pieces"):
        Boxes(zip(lows, lows + 2, strict=True))
