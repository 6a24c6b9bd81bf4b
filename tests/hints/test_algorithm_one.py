from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import roots_legendre, softmax

from hintsight.errors import InputError
from hintsight.geometry.action_sets import Ellipsoid, LpBall, Polytope
from hintsight.hints import adversaries
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.bounds import doubling, exp_concavity
from hintsight.hints.doubling import DoublingAlgorithmOne
from hintsight.hints.game import play
from hintsight.hints.virtual_loss import VirtualHistory, VirtualLoss
from hintsight.hints.virtual_regret import virtual_loss


def regret_and_error(action_set, adversary, horizon, **options):
    learner = AlgorithmOne(action_set, adversary.margin, adversary.loss_bound, **options)
    return play(action_set, learner, adversary, horizon).regret[-1], learner.error


def gauss(low, high, panels, order):
    nodes, weights = roots_legendre(order)
    width = (high - low) / panels
    return (low + width * (np.arange(panels)[:, None] + (nodes + 1) / 2)).ravel(), np.tile(weights, panels)


def regret_on_a_grid(action_set, adversary, horizon, points, measure):
    """Algorithm 1 as printed, on one fixed grid, with the action set's own push."""
    hints, losses = next(adversary.blocks(horizon))
    rate, scores, incurred = exp_concavity(action_set, adversary.margin), np.log(measure), 0.0
    for hint, loss in zip(hints, losses, strict=True):
        incurred += loss @ action_set.push(softmax(scores) @ points, hint)
        scores -= rate * virtual_loss(action_set, points, hint, loss)
    return incurred + action_set.support(-losses.sum(axis=0))


def polar_grid(action_set, radial, angular):
    (a, a_weights), (angle, angle_weights) = gauss(0, np.pi / 2, 1, radial), gauss(0, 2 * np.pi, angular, 8)
    rays = adversaries.planar(angle)
    rays /= action_set.gauge(rays)[:, None]
    measure = np.outer(a_weights * np.sin(2 * a), angle_weights * (rays**2).sum(axis=1))
    return (np.sin(a)[:, None, None] * rays).reshape(-1, 2), measure.ravel()


@pytest.mark.parametrize(
    ("adversary", "horizon", "expected"),
    [
        (adversaries.mirror, 100, 8.409299),
        (adversaries.mirror, 2000, 15.784936),
        (adversaries.fixed_hint, 100, 1.625648),
    ],
)
def test_reference_regrets_on_the_disc(adversary, horizon, expected):
    regret, error = regret_and_error(LpBall(2), adversary(0.5), horizon)
    assert regret == pytest.approx(expected, abs=1e-6)
    assert error < 1e-6 * regret


@pytest.mark.parametrize("action_set", [LpBall(2), Ellipsoid([[2, 0.5], [0, 1]])], ids=["disc", "ellipse"])
@pytest.mark.parametrize("seed", [0, 1])
def test_random_hints_in_the_plane_agree_with_a_fine_grid(action_set, seed):
    adversary = adversaries.benign(0.5, 2, (0, seed))
    regret, error = regret_and_error(action_set, adversary, 20)
    exact = regret_on_a_grid(action_set, adversary, 20, *polar_grid(action_set, 60, 64))
    assert abs(regret - exact) < error < 1e-6 * max(abs(exact), 1)


@pytest.mark.parametrize("p", [2, 1.5])
def test_without_hints_it_is_ewoo_on_the_real_losses(p):
    ball, losses = LpBall(p), adversaries.planar([0.3, 1, 2, 0.3])
    learner, (points, measure) = AlgorithmOne(ball, 0.5), polar_grid(ball, 40, 200)
    play(ball, learner, adversaries.recorded(0 * losses, losses, -1), 4)
    weights = softmax(np.log(measure) - exp_concavity(ball, 0.5) * points @ losses.sum(axis=0))
    assert learner.act([0, 0]) == pytest.approx(weights @ points, abs=1e-6)


@pytest.mark.parametrize(("p", "seed"), [(1.2, 1), (1.5, 2), (1.8, 3)])
def test_the_error_on_an_lp_ball_covers_the_gap_to_a_finer_mesh(p, seed):
    game = LpBall(p), adversaries.benign(0.5, 2, (0, seed)), 40
    (coarse, error), (fine, smaller) = (regret_and_error(*game, coarseness=size) for size in (100, 3))
    assert abs(coarse - fine) + smaller < error


def test_under_a_wrong_hint_the_virtual_loss_is_still_the_least_on_the_chord():
    disc, (hints, losses) = LpBall(2), next(adversaries.mirror(0.5).blocks(3))
    adversary = adversaries.periodic(hints * [[1], [1], [-1]], losses, -1)
    regret = play(disc, AlgorithmOne(disc, 0.5), adversary, 12).regret[-1]
    exact = regret_on_a_grid(disc, replace(adversary, margin=0.5), 12, *polar_grid(disc, 60, 64))
    assert regret == pytest.approx(exact, rel=1e-6)


@pytest.mark.parametrize(("p", "direction"), [(1.5, 0.4), (1.1, 0.0)])
def test_one_hint_on_an_lp_ball_agrees_with_the_integral_over_chords(p, direction):
    ball, adversary = LpBall(p), adversaries.fixed_hint(0.5, 2, direction)
    hint, across = adversaries.planar([direction, direction + np.pi / 2])
    angle, weights = gauss(-np.pi / 2, np.pi / 2, 400, 8)
    points = np.sin(angle)[:, None] * ball.argmin(-across)
    chords = (ball.push(points, -hint) - ball.push(points, hint)) @ hint
    exact = regret_on_a_grid(ball, adversary, 40, points, weights * np.cos(angle) * chords)
    regret, error = regret_and_error(ball, adversary, 40)
    assert abs(regret - exact) < error < 1e-6 * max(abs(exact), 1)


def test_random_hints_on_an_lp_ball_agree_with_a_fine_grid():
    ball, adversary = LpBall(1.5), adversaries.benign(0.5, 2, (0, 0))
    regret, error = regret_and_error(ball, adversary, 6)
    exact = regret_on_a_grid(ball, adversary, 6, *polar_grid(ball, 200, 200))
    assert abs(regret - exact) < error < 1e-6 * max(abs(exact), 1)


@pytest.mark.parametrize(("p", "horizon"), [(1.5, 2100), (1.8, 700), (2, 500)])
def test_the_error_holds_in_every_round_on_a_coarse_mesh(p, horizon):
    ball, paid = LpBall(p), {}
    for coarseness in (30, 1000):
        learner, rounds = AlgorithmOne(ball, 0.5, coarseness=coarseness), []
        for hint, loss in zip(*next(adversaries.fixed_hint(0.5, 2, np.pi / 4).blocks(horizon)), strict=True):
            cost = loss @ learner.act(hint)
            learner.update(loss)
            rounds.append((cost, learner.error))
        paid[coarseness], errors = np.transpose(rounds)
    assert (np.abs(np.cumsum(paid[1000] - paid[30])) < errors).all()


def test_the_error_covers_many_creases():
    ball, adversary = LpBall(1.5), adversaries.benign(0.5, 2, (1, 0))
    regret, error = regret_and_error(ball, adversary, 40)
    finer = regret_and_error(ball, adversary, 40, coarseness=0.03)[0]
    assert abs(regret - finer) < error < 2e-6


ANGLES = [0, 1e-9, 0.3, 1, np.pi / 2, 2, 2.35, 3, 3.5, 4, 5, 6]  # some in each octant


@pytest.mark.parametrize(("p", "angle"), [*product([1.001, 1.05, 1.5], ANGLES), (1.05, np.pi / 4)])
def test_the_table_of_a_virtual_loss_agrees_with_the_push(p, angle):
    ball, (hint, loss) = LpBall(p), adversaries.planar([angle, angle + 1])
    points = polar_grid(ball, 30, 12)[0]
    tabulated = VirtualLoss(ball, hint, loss)(points)
    assert 0 < abs(tabulated - ball.push(points, hint) @ loss).max() < 1e-11


def test_random_hints_in_three_dimensions_agree_with_a_fine_grid():
    ball, adversary = LpBall(2, 3), adversaries.benign(0.5, 3, (0, 0))
    grids = [gauss(0, np.pi / 2, 1, 24), gauss(-1, 1, 1, 40), gauss(0, 2 * np.pi, 8, 8)]
    a, height, angle = (grid.ravel() for grid in np.meshgrid(*(nodes for nodes, _ in grids)))
    weights = np.prod(np.meshgrid(*(weights for _, weights in grids)), axis=0).ravel()
    rays = np.sqrt(1 - height**2)[:, None] * adversaries.planar(angle, 3) + np.outer(height, [0, 0, 1])
    exact = regret_on_a_grid(
        ball, adversary, 20, np.sin(a)[:, None] * rays, weights * np.sin(a) ** 2 * np.cos(a)
    )
    regret, error = regret_and_error(ball, adversary, 20)
    assert abs(regret - exact) < error < 1e-4 * abs(exact)


@pytest.mark.parametrize(
    ("p", "dimension", "adversary", "horizon"),
    [
        (2, 10, adversaries.mirror, 200),
        (2, 20, adversaries.fixed_hint, 200),
        (1.5, 4, adversaries.mirror, 40),
    ],
)
def test_the_sampler_agrees_with_the_reduced_integral(p, dimension, adversary, horizon):
    game = LpBall(p, dimension), adversary(0.5, dimension), horizon
    exact, _ = regret_and_error(*game, planar=True, coarseness=100)
    sampled, error = regret_and_error(*game)
    assert abs(sampled - exact) < 4 * error < 0.1 * exact


def test_the_sampler_s_standard_error_is_the_spread_of_its_runs():
    game = LpBall(2, 5), adversaries.mirror(0.5, 5), 100
    runs = [regret_and_error(*game, particles=512, rng=np.random.default_rng(seed)) for seed in range(30)]
    regrets, errors = np.transpose(runs)
    assert 0.6 < regrets.std() / errors.mean() < 1.5


def test_an_ellipsoid_in_many_dimensions_is_a_ball_in_other_coordinates():
    scaled, _ = regret_and_error(Ellipsoid(3 * np.eye(6)), adversaries.mirror(0.5, 6), 50)
    assert scaled == pytest.approx(3 * regret_and_error(LpBall(2, 6), adversaries.mirror(0.5, 6), 50)[0])


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 6), st.sampled_from([2, 1.3]))
def test_the_history_is_the_sum_of_the_pushed_losses(seed, dimension, p):
    rng, ball = np.random.default_rng(seed), LpBall(p, dimension)
    hints = adversaries.unit(rng.normal(size=(25, dimension)))[rng.integers(25, size=40)]
    points, losses = rng.uniform(-1, 1, (300, dimension)) / dimension, rng.normal(size=hints.shape)
    history = VirtualHistory(ball)
    for hint, loss in zip(hints, losses, strict=True):
        history.append(VirtualLoss(ball, hint, loss))
    pushed = sum(ball.push(points, hint) @ loss for hint, loss in zip(hints, losses, strict=True))
    assert history(points) == pytest.approx(pushed, abs=1e-9)


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_the_regret_scales_with_the_losses(scale):
    hints, losses = next(adversaries.mirror(0.5).blocks(2))
    regret, error = regret_and_error(LpBall(2), adversaries.periodic(hints, scale * losses, 0.5, scale), 100)
    assert regret / scale == pytest.approx(8.409299, abs=1e-6)
    assert error < 1e-6 * regret


def test_extremes():
    assert regret_and_error(LpBall(2), adversaries.periodic([1, 0], [0, 0], 0.5), 5)[0] == 0
    assert regret_and_error(LpBall(2), adversaries.mirror(1.0), 50)[0] == pytest.approx(0, abs=1e-9)
    assert regret_and_error(LpBall(2), adversaries.mirror(0.5), 1)[0] == pytest.approx(0.5)
    assert regret_and_error(LpBall(2, 1), adversaries.periodic([1], [1], 1.0), 5)[0] == pytest.approx(0)
    regret, error = regret_and_error(LpBall(2), adversaries.mirror(1e-6), 10)
    assert regret == pytest.approx(10 / np.sqrt(2), rel=1e-4)
    assert error < 1e-6 * regret


def test_a_ball_near_l1_plays_as_a_learner_that_does_not_learn():
    # β is 4e-7, so EWOO stays at the centre, and each push ends on the face x·(∓1, 1) = -1.
    sine, cosine = 0.5, np.sqrt(3) / 2
    regret, error = regret_and_error(LpBall(1 + 1e-6), adversaries.mirror(0.5), 4, coarseness=100)
    assert regret == pytest.approx(4 * (cosine - 0.5 / (sine + cosine)), abs=1e-4)
    assert error < 1e-4


@pytest.mark.parametrize(
    ("action_set", "margin", "message"),
    [
        (LpBall(3), 0.5, "1 < p ≤ 2"),
        (Polytope(np.eye(2)), 0.5, "1 < p ≤ 2"),
        (LpBall(2, 21), 0.5, "up to 20"),
        (LpBall(2), 0, "0 < α"),
        (LpBall(2), 1e-12, "too small"),
        (LpBall(1 + 1e-12), 0.5, "too small"),
    ],
)
def test_refusals(action_set, margin, message):
    with pytest.raises(InputError, match=message):
        AlgorithmOne(action_set, margin)


def test_a_broken_planar_promise_is_refused():
    with pytest.raises(InputError, match="outside the plane"):
        regret_and_error(LpBall(2, 4), adversaries.benign(0.5, 4, (0, 0)), 2, planar=True)


@pytest.mark.parametrize(("margin", "guess"), [(1, 1), (0.5, 0.5), (0.49, 0.25), (0.1, 0.0625)])
def test_doubling_settles_on_the_largest_valid_guess(margin, guess):
    disc, learner = LpBall(2), DoublingAlgorithmOne(LpBall(2))
    outcome = play(disc, learner, adversaries.mirror(margin), 200, doubling(disc, margin))
    assert (learner.guess, learner.restarts) == (guess, guess < 1)
    assert outcome.worst_ratio < 1
    halvings = -np.log2(guess)
    assert outcome.bound[-1] == pytest.approx((2 / guess - 1) * 2 * (1 + np.log(201)) + 2 * halvings)


def test_a_wrong_hint_does_not_move_the_guess():
    learner = DoublingAlgorithmOne(LpBall(2))
    play(LpBall(2), learner, adversaries.periodic([1, 0], [[0, 1], [-1, 0], [0.6, 0.8]], -1), 6)
    assert (learner.guess, learner.restarts) == (0.5, 1)


@pytest.mark.parametrize("hint", [[np.nan, 1], [0, np.nan]])
def test_a_hint_that_is_no_number_is_refused_by_the_table_too(hint):
    learner = AlgorithmOne(LpBall(1.5), 0.5)
    learner.act(np.array(hint))
    with pytest.raises(InputError, match="not finite"):
        learner.update(np.array([0.0, 1.0]))
