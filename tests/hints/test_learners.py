import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall, Polytope
from hintsight.hints import adversaries, algorithm_two, baselines, bounds, hint_table, leaders, net, surrogate
from hintsight.hints.game import play

DISC = LpBall(2)
margins, seeds = st.sampled_from([1e-3, 0.1, 0.5, 0.9, 1]), st.integers(0, 999)


def regret(action_set, learner, adversary, horizon):
    return play(action_set, learner, adversary, horizon).regret[-1]


@pytest.mark.parametrize(
    ("q", "expected"), [(2, 7.917473), (2.5, 39.498227), (3, 113.838382), (4, 362.265349)]
)
def test_algorithm_two_meets_the_reference_values(q, expected):
    ball = LpBall(q)
    assert regret(
        ball, algorithm_two.AlgorithmTwo(ball), adversaries.fixed_hint(0.5), 10**4
    ) == pytest.approx(expected, abs=1e-6)


@given(st.integers(1, 300), seeds)
def test_algorithm_two_keeps_a_leader_for_each_hint(count, seed):
    ball, rng = LpBall(3, 3), np.random.default_rng(seed)
    hints, learner, totals = (
        adversaries.unit(rng.standard_normal((count, 3))),
        algorithm_two.AlgorithmTwo(ball),
        {},
    )
    for index in rng.integers(count, size=200):
        total, loss = totals.get(index, np.zeros(3)), rng.standard_normal(3)
        assert np.allclose(learner.act(hints[index]), ball.argmin(total))
        learner.update(loss)
        totals[index] = total + loss
    assert learner.distinct_hints == len(totals)


def test_the_naive_strategy_has_the_papers_linear_regret():
    example = adversaries.periodic([0, 1], [1, 0.5], 0.4, loss_bound=2)
    assert regret(DISC, baselines.Naive(DISC), example, 100) == pytest.approx(50 * (math.sqrt(5) - 1))


@pytest.mark.parametrize("guess", [0, 0.7])
def test_gradient_descent_follows_its_textbook_form(guess):
    rng, learner, point = np.random.default_rng(0), baselines.GradientDescent(DISC, 2, guess), np.zeros(2)
    for t, (hint, loss) in enumerate(adversaries.unit(rng.standard_normal((50, 2, 2))), 1):
        step = math.sqrt(2 / t) / 2
        ahead, moved = point - step * guess * hint, point - step * loss
        assert learner.act(hint) == pytest.approx(ahead / max(1, np.linalg.norm(ahead)))
        learner.update(loss)
        point = moved / max(1, np.linalg.norm(moved))


def test_gradient_descent_plays_alike_on_the_l1_ball_and_its_polytope():
    sets = LpBall(1), Polytope([[1, 0], [0, 1], [-1, 0], [0, -1]])
    ball, polytope = (regret(K, baselines.GradientDescent(K), adversaries.fixed_hint(0.5), 500) for K in sets)
    assert ball == pytest.approx(polytope)


@given(st.sampled_from([1.05, 1.5, 2, 2.001, 3, 1000]), margins, st.sampled_from([1e-8, 1, 1e8]), seeds)
def test_the_bounds_hold_at_any_scale(p, margin, scale, seed):
    ball, axes = LpBall(p, 3), np.eye(3)[:2]
    hints, losses = next(adversaries.benign(margin, 3, (seed, 0), axes).blocks(200))
    losses *= scale * np.random.default_rng(seed).choice([0, 0.01, 1], (200, 1))
    adversary = adversaries.greedy(adversaries.recorded(hints, losses, margin, scale))
    games = [
        (algorithm_two.AlgorithmTwo(ball), bounds.theorem_4_2(ball, margin, 2, scale)),
        (baselines.GradientDescent(ball, scale), bounds.gradient_descent(ball, scale)),
    ]
    if p >= 2:
        games.append((leaders.SurrogateLeader(ball), bounds.surrogate_leader(ball, margin, scale)))
        descent = surrogate.SurrogateDescent(ball, scale, margin)
        games.append((descent, bounds.surrogate_descent(ball, margin, scale)))
    for learner, bound in games:
        assert play(ball, learner, adversary, 200, bound).worst_ratio <= 1


@given(margins, st.integers(1, 8), seeds)
def test_the_net_is_within_half_the_margin(margin, dimension, seed):
    snapped = np.empty(dimension)
    for hint in adversaries.unit(np.random.default_rng(seed).standard_normal((20, dimension))):
        net.snap_to_net(hint, float(net.net_cells(margin, dimension)), snapped)
        assert np.linalg.norm(adversaries.unit(snapped) - hint) <= margin / 2


def test_the_smoothed_leader_plays_the_gradient_of_its_potential():
    ball, total, rounds = LpBall(3, 3), np.array([2.0, 0.7, -1.1]), 2
    learner = leaders.SmoothedLeader(ball)
    learner.act([1, 0, 0])
    learner.update(total)

    def potential(c):
        return (c[0] ** 1.5 + ((c[1:] ** 2 + rounds / 3) ** 0.75).sum()) ** (1 / 1.5)

    gradient = [(potential(total + h) - potential(total - h)) / 2e-6 for h in 1e-6 * np.eye(3)]
    assert learner.act([1, 0, 0]) == pytest.approx(-np.array(gradient))


def test_the_surrogate_leader_minimises_the_surrogates():
    import cvxpy as cp

    ball, losses, hints = LpBall(3), np.array([[0.9, 0.1], [-0.3, 0.5]]), np.array([[1.0, 0], [-0.6, 0.8]])
    learner, inner = leaders.SurrogateLeader(ball), cp.Variable(2)
    for hint, loss in zip(hints, losses, strict=True):
        learner.act(hint)
        learner.update(loss)
    objective = losses.sum(axis=0) @ inner + (losses * hints).sum() * cp.sum(cp.abs(inner) ** 3) / 3
    cp.Problem(cp.Minimize(objective), [cp.norm(inner, 3) <= 1]).solve(cp.CLARABEL)
    lean = (1 - np.linalg.norm(inner.value, 3) ** 3) / 3
    assert learner.act([0, 1]) == pytest.approx(inner.value - [0, lean], abs=1e-3)


def test_surrogate_descent_meets_the_reference_value():
    learner = surrogate.SurrogateDescent(DISC)
    assert regret(DISC, learner, adversaries.mirror(0.5), 10**4) == pytest.approx(3.1773, abs=1e-4)


@pytest.mark.parametrize(
    ("q", "expected", "exponent"),
    [(2.5, 12.988644, 0.167), (3, 18.380960, 0.251), (4, 27.367530, 0.336), (8, 45.145328, 0.429)],
)
def test_surrogate_descent_meets_the_reference_values_above_q_2(q, expected, exponent):
    ball = LpBall(q)
    curve = play(ball, surrogate.SurrogateDescent(ball, margin=0.5), adversaries.fixed_hint(0.5), 8192)
    assert curve.regret[-1] == pytest.approx(expected, abs=1e-6)
    gains = np.diff([curve.at(t) for t in (2048, 4096, 8192)])
    assert math.log2(gains[1] / gains[0]) == pytest.approx(exponent, abs=0.003)


def test_surrogate_descent_needs_the_margin_above_q_2():
    with pytest.raises(InputError, match="needs a margin"):
        surrogate.SurrogateDescent(LpBall(3))


def test_algorithm_two_tells_apart_hints_that_differ_only_in_signs():
    corners = np.array(list(itertools.product([-0.25, 0.25], repeat=16)))
    assert hint_table.count_distinct(np.vstack([corners, corners, np.zeros(16)])) == 2**16
    assert hint_table.count_distinct(np.array([[1.0, 0.0], [1.0, -0.0]])) == 1


@pytest.mark.parametrize("guess_length", [0, 0.5])
def test_gradient_descent_on_a_polytope_plays_as_on_the_same_ball(guess_length):
    diamond, adversary = Polytope(np.vstack([np.eye(3), -np.eye(3)])), adversaries.benign(0.5, 3, (0, 0))
    ours, known = (
        play(one, baselines.GradientDescent(one, 1, guess_length), adversary, 500).regret
        for one in (diamond, LpBall(1, 3))
    )
    assert ours == pytest.approx(known, abs=1e-9)
