"""Polytopes that are flat, thin, tiny, huge or far from the origin."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hintsight.geometry.action_sets import Polytope
from hintsight.geometry.hull import hull_weights
from hintsight.hints import adversaries
from hintsight.hints.game import play
from hintsight.hints.registry import BUILT_IN
from hintsight.hints.terms import ROUNDING, PlayedGame, Terms

LEARNERS = ["ftl", "hint-set", "hint-net", "naive", "ogd", "optimistic"]


@st.composite
def awkward_vertices(draw):
    rng, dimension = np.random.default_rng(draw(st.integers(0, 10**6))), draw(st.integers(1, 5))
    vertices = rng.standard_normal((draw(st.integers(1, 14)), dimension))
    if draw(st.booleans()):  # with repeated vertices, and many on one face
        vertices = vertices.round().clip(-1, 1)
    vertices *= rng.choice([1, 1, 1, 1e-3, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14, 0], dimension)
    if draw(st.booleans()):
        vertices = vertices @ np.linalg.qr(rng.standard_normal((dimension, dimension)))[0]
    vertices += draw(st.sampled_from([0, 1, 1e3, 1e6, 1e10])) * rng.standard_normal(dimension)
    # As typed into a table, and in any units.
    return vertices.round(draw(st.sampled_from([3, 8, 12, 20]))) * draw(st.sampled_from([1e-20, 1, 1e20]))


def regret(name, vertices, horizon=30):
    polytope = Polytope(vertices)
    losses = np.random.default_rng(0).standard_normal((horizon, polytope.dimension))
    rounds = adversaries.recorded(adversaries.unit(np.sign(losses)), losses, -1, 10)
    return play(polytope, BUILT_IN[name].make(Terms(polytope, 0.5, 10, horizon)), rounds, horizon).regret[-1]


@settings(max_examples=300)
@given(awkward_vertices())
def test_every_mixture_of_the_vertices_is_inside_and_nothing_far_from_them(vertices):
    polytope, rng = Polytope(vertices), np.random.default_rng(0)
    mixtures = rng.dirichlet(np.full(len(vertices), 0.1), 50) @ vertices
    assert polytope.gauge(np.vstack([vertices, mixtures])).max() <= 1 + ROUNDING
    # Random directions, and those that lengthen the set, along which a thin one is hardest to bound.
    offsets = vertices - vertices.mean(axis=0)
    directions = np.vstack([rng.standard_normal((20, polytope.dimension)), offsets[offsets.any(axis=1)]])
    distance = 1e-7 * np.abs(offsets).max() + 1e-9 * polytope.outer_radius or 1.0
    beyond = polytope.argmin(-directions) + distance * adversaries.unit(directions)
    assert polytope.gauge(beyond).min() > 1 + ROUNDING


@given(awkward_vertices())
def test_no_built_in_learner_is_told_that_it_left_the_set(vertices):
    assert np.isfinite([regret(name, vertices) for name in LEARNERS]).all()


@given(awkward_vertices())
def test_nor_is_the_minimax_player(vertices):
    polytope = Polytope(vertices)
    losses = np.random.default_rng(0).standard_normal((3, polytope.dimension))[[0, 1, 2, 1, 0]]
    game = PlayedGame(polytope, 0.5, 10, 5, losses, 0 * losses)
    rounds = adversaries.recorded(game.hints, losses, -1, 10)
    assert np.isfinite(play(polytope, BUILT_IN["minimax"].make(game), rounds, 5).regret).all()


def test_a_rounded_point_in_a_face_changes_no_regret():
    rounded = np.vstack([np.full(3, 0.33333333), np.eye(3)])
    for name in ["ftl", "hint-set", "ogd", "optimistic"]:  # the naive strategy meets ties
        assert regret(name, rounded) == pytest.approx(regret(name, np.eye(3)), abs=1e-6)


def test_moving_a_polytope_far_off_costs_the_regret_no_digits():
    square = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert regret("ftl", square + 2.0**30, 1000) == pytest.approx(regret("ftl", square + 4, 1000), abs=1e-10)


@pytest.mark.parametrize("dimension", [1, 2, 7])
def test_the_simplex_plays_as_the_hull_of_its_vertices(dimension):
    vertices = np.eye(dimension)
    for name in LEARNERS:
        assert regret(name, vertices) == pytest.approx(regret(name, np.vstack([vertices, vertices])))


def test_a_simplex_may_have_thousands_of_vertices():
    simplex, point = Polytope(np.eye(2000)), 1e6 + np.random.default_rng(0).standard_normal(2000) / 100
    nearest = simplex.project(point)
    assert simplex.gauge(nearest) <= 1 + ROUNDING
    assert np.ptp((point - nearest)[nearest > 0]) < 1e-9


@pytest.mark.parametrize("shape", [(1, 3), (3, 6), (40, 4)])
@pytest.mark.parametrize("distance", [0, 5])
def test_the_nearest_mixture_agrees_with_cvxpy(shape, distance):
    points, target = np.random.default_rng(0).standard_normal(shape), np.full(shape[1], distance)
    ours, theirs = hull_weights(points, target), cp.Variable(shape[0], nonneg=True)
    least = cp.Problem(cp.Minimize(cp.norm(theirs @ points - target)), [cp.sum(theirs) == 1]).solve()
    assert ours.min() >= 0 and ours.sum() == pytest.approx(1)
    assert np.linalg.norm(ours @ points - target) == pytest.approx(least, abs=1e-6)
