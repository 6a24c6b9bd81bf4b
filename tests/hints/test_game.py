import math
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall, Polytope
from hintsight.hints import adversaries
from hintsight.hints.algorithm_two import AlgorithmTwo
from hintsight.hints.baselines import FollowTheLeader, GradientDescent, Naive
from hintsight.hints.game import play, played_blocks
from hintsight.hints.transcript import transcript

DISC, ALTERNATING = LpBall(2), adversaries.fixed_hint(0.5)


def scripted(act, update=lambda loss: None):
    return SimpleNamespace(name="mine", act=act, update=update)


@given(st.sampled_from([1, 1.5, 2, 3, math.inf]), st.integers(2, 5), st.integers(0, 99))
def test_the_regret_is_that_of_the_transcript(p, dimension, seed):
    ball = LpBall(p, dimension)
    seen = transcript(ball, GradientDescent(ball), adversaries.benign(0.3, dimension, (seed, 0)), 50)
    best = np.linalg.norm(seen.losses.cumsum(axis=0), math.inf if p == 1 else 1 / (1 - 1 / p), axis=1)
    assert seen.regret == pytest.approx((seen.losses * seen.actions).sum(axis=1).cumsum() + best)


def test_rounding_does_not_build_up_over_a_long_game():
    margin, horizon = mpmath.mpf("0.3"), 4 * 10**6
    with mpmath.workdps(30):
        # Odd rounds meet the action -e₁; even ones a leader that leans the wrong way.
        def pair(k):
            along, spread = (2 * k - 1) * margin, 1 - margin**2
            return (spread - margin * along) / mpmath.sqrt(along**2 + spread) + margin

        exact = margin + mpmath.fsum(map(pair, range(1, 100))) + mpmath.sumem(pair, [100, horizon // 2])
    played = play(DISC, FollowTheLeader(DISC), adversaries.fixed_hint(0.3), horizon)
    assert played.regret[-1] == pytest.approx(float(exact), abs=1e-8)


def in_blocks_of(size, adversary):
    return replace(adversary, blocks=lambda _: adversary.blocks(size))


def regrets(*game, two_cores):
    return np.concatenate([block.regret for block in played_blocks(*game, two_cores)]).tolist()


@pytest.mark.parametrize("adversary", [ALTERNATING, adversaries.greedy(adversaries.benign(0.5, 2, (0, 0)))])
@pytest.mark.parametrize("kind", [FollowTheLeader, AlgorithmTwo, GradientDescent, Naive])
def test_neither_compiling_nor_the_block_size_changes_the_game(kind, adversary):
    compiled, inner = play(DISC, kind(DISC), adversary, 300), kind(DISC)
    in_python = play(DISC, scripted(inner.act, inner.update), in_blocks_of(7, adversary), 300)
    assert in_python.regret == pytest.approx(compiled.regret)


def test_the_loss_comes_after_the_action_and_hides_the_future():
    calls = []

    def act(hint):
        calls.append(("act", hint.tolist()))
        hint[:] = 0
        return [0, 0]

    def update(loss):
        calls.append(("update", round(loss[0], 9)))
        assert loss.base is None

    assert play(DISC, scripted(act, update), ALTERNATING, 2).regret[-1] == pytest.approx(1)
    assert calls == [("act", [1, 0]), ("update", 0.5)] * 2


def test_the_bound_is_checked_between_checkpoints():
    outcome = play(
        DISC, FollowTheLeader(DISC), ALTERNATING, 10**5, lambda t: np.where(t == 77_777, 1.0, 100.0)
    )
    assert 77_777 not in outcome.rounds
    assert outcome.worst_round == 77_777 and outcome.worst_ratio > 1


def test_memory_does_not_grow_with_the_horizon():
    def peak(horizon):
        tracemalloc.start()
        play(DISC, AlgorithmTwo(DISC), ALTERNATING, horizon, np.sqrt)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    assert peak(3 * 10**6) < 1.1 * peak(3 * 10**5)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ([1, 0.1], "outside"),
        ([math.nan, 0], "not finite"),
        ([0, 0, 0], "2 real"),
        (None, "2 real"),
        (0, "2 real"),
    ],
)
def test_a_bad_action_names_the_learner_and_the_round(action, message):
    actions = iter([[0, 0], [0, 0], action])
    with pytest.raises(InputError, match=f"learner mine .* round 3.*{message}"):
        play(DISC, scripted(lambda hint: next(actions)), ALTERNATING, 5)


@pytest.mark.parametrize(
    ("hint", "loss", "message"),
    [
        ([2, 0], [1, 0], "not a unit"),
        ([1, 0], [1.001, 0], "not within the bound"),
        ([1, 0], [math.nan, 0], "not within the bound"),
        ([1, 0], [0.499, 0.866], "misses the margin"),
    ],
)
def test_a_broken_assumption_stops_the_game(hint, loss, message):
    with pytest.raises(InputError, match=f"round 2.*{message}"):
        play(DISC, Naive(DISC), adversaries.periodic([[1, 0], hint], [[1, 0], loss], 0.5), 5)


def test_the_greedy_adversary_adapts_to_the_action():
    seen = transcript(DISC, FollowTheLeader(DISC), adversaries.greedy(ALTERNATING), 200)
    constant = adversaries.periodic([1, 0], [0.5, math.sqrt(0.75)], 0.5)
    assert play(DISC, FollowTheLeader(DISC), constant, 200).regret[-1] == pytest.approx(1)
    assert play(DISC, FollowTheLeader(DISC), adversaries.greedy(constant), 200).regret[-1] == pytest.approx(
        seen.regret[-1], rel=0.05
    )
    assert seen.regret[-1] > 4


@pytest.mark.parametrize("other", [LpBall(2, 3), Polytope([[1, 0], [0, 1], [-1, -1]])])
def test_a_compiled_learner_is_refused_on_a_set_that_its_kernels_cannot_read(other):
    with pytest.raises(InputError, match="made for another set than l2 in dimension 2"):
        play(DISC, GradientDescent(other), ALTERNATING, 5)


def test_an_adaptive_adversary_leaves_the_recorded_losses_as_they_were():
    hints, losses = (rows.copy() for rows in next(ALTERNATING.blocks(20)))
    play(DISC, Naive(DISC), adversaries.greedy(adversaries.recorded(hints, losses, 0.5)), 20)
    assert (losses == next(ALTERNATING.blocks(20))[1]).all()


@pytest.mark.parametrize("learner", [AlgorithmTwo, GradientDescent])
def test_a_second_core_changes_no_number(learner):
    ball, adversary = LpBall(2.7), in_blocks_of(7, adversaries.mirror(0.5))
    alone, helped = (regrets(ball, learner(ball), adversary, 500, two_cores=two) for two in (False, True))
    assert helped == alone


def test_a_fault_on_the_second_core_names_its_round():
    hints, losses = np.tile([1.0, 0.0], (2, 100, 1))
    losses[76] *= 2
    with pytest.raises(InputError, match="of round 77 is not within the bound"):
        regrets(
            DISC, Naive(DISC), in_blocks_of(7, adversaries.recorded(hints, losses, 0.5)), 100, two_cores=True
        )
