"""What a check promises, whatever the learner is like."""

import itertools
import random
import threading

import numpy as np
import pytest
from theorems import (
    TRIANGLE,
    Descent,
    Leader,
    PerturbedLeader,
    StaleDescent,
    Surrogate,
    TunedDescent,
    logarithm,
    root,
)

from hintsight import api
from hintsight.checker.dice import Dice
from hintsight.checker.evidence import unbroken, witness
from hintsight.checker.frames import frames
from hintsight.checker.lookahead import Beam, Menu
from hintsight.checker.referee import Referee
from hintsight.checker.rules import Rules


def check(learner, bound, action_set="l2", **options):
    return api.check(learner, bound, action_set, **{"budget": 8000, "horizon": 64, "cores": 1} | options)


def generous(game):
    return 100.0 * game.rounds


@pytest.mark.parametrize("learner", [Surrogate, PerturbedLeader])
def test_the_answer_depends_on_the_seed_and_not_on_the_cores(learner):
    class Local(learner):
        """No other process could import it."""

    one, two, other = (check(Local, generous, **each) for each in ({}, {"cores": 2}, {"seed": 1}))
    assert repr(one) == repr(two) != repr(other)
    assert np.array_equal(one.witness.losses, two.witness.losses)


@pytest.mark.parametrize(
    ("action_set", "dimension", "alpha", "hints"),
    [
        ("l2", 1, 0.5, None),
        ("l1.5", 3, 1.0, 2),
        ("simplex", 4, 1e-6, 1),
        (TRIANGLE, 2, 0.999, 3),
        ("linf", 9, 0.3, None),
    ],
)
def test_every_game_keeps_the_assumptions(action_set, dimension, alpha, hints):
    def bound(game):
        norms = np.linalg.norm(game.losses, axis=1)
        assert norms.max() <= 1 + 1e-15 and np.allclose(np.linalg.norm(game.hints, axis=1), 1, 0, 1e-12)
        assert ((game.losses * game.hints).sum(axis=1) >= (alpha - 1e-14) * norms).all()
        assert len(np.unique(game.hints, axis=0)) <= (hints or np.inf)
        return generous(game)

    assert check(Leader, bound, action_set, dimension=dimension, alpha=alpha, hints=hints)


@pytest.mark.parametrize("horizon", [1, 2, 3, 33])
def test_short_horizons(horizon):
    assert check(Descent, generous, horizon=horizon, budget=2000, wrong_hints=True).worst_round <= horizon


def test_a_counterexample_is_short_round_and_told():
    answer = check(Leader, logarithm, alpha=0.6)
    case = answer.witness
    assert not answer and len(case.losses) <= 10 and np.array_equal(case.losses, case.losses.round(3))
    assert f"after round {case.round} the regret is" in case.description and "refuted" in repr(answer)
    replayed = api.replay(case.losses, case.hints, "l2", Leader)
    assert replayed.regret == pytest.approx(case.regret) and replayed.regret > case.bound


def test_a_witness_is_played_again_from_its_rounds():
    for learner in (Leader, PerturbedLeader):
        answer = check(learner, lambda game: 0.4 * root(game), "l1")
        stored = witness(answer, "experiment")
        again = check(learner, lambda game: 0.4 * root(game), "l1", rounds=stored.rounds)
        assert again.verdict == "refuted" and unbroken("", [again]).outcome == "fails"
        assert stored.numbers == {"worst_ratio": again.worst_ratio, "worst_round": again.worst_round}


def test_the_rates_show_a_bound_that_will_fail_later():
    """Follow-the-Leader's regret on the L3 ball grows like √T."""
    answer = check("ftl", lambda game: 8 * logarithm(game), "l3", hints=1, horizon=1000)
    assert answer and "proves nothing" in repr(answer)
    assert (answer.growth.regret, answer.growth.bound) == pytest.approx((0.5, 0), abs=0.02)
    assert not check("ftl", lambda game: 8 * logarithm(game), "l3", hints=1, horizon=answer.growth.crossing)
    assert check("ftl", None, "l3", hints=1, horizon=1000).growth.crossing == np.inf


def test_a_learner_that_insists_on_its_horizon_gets_a_witness_of_that_length():
    class Insistent(TunedDescent):
        def __init__(self, action_set, margin, loss_bound, horizon):
            assert (margin, loss_bound, horizon) == (0.5, 1, 64)
            super().__init__(action_set, horizon)

    answer = check(Insistent, lambda game: 0.4 * np.full(game.horizon, game.horizon**0.5))
    assert answer.verdict == "refuted" and len(answer.witness.losses) == 64


def test_a_learner_that_cannot_be_copied_goes_without_look_ahead():
    class Locked(Surrogate):
        def __init__(self, action_set):
            super().__init__(action_set)
            self.lock = threading.Lock()

    answer = check(Locked, generous)
    assert answer and "look-ahead" not in answer.searched and "Look-ahead" in answer.notes[0]


def test_look_ahead_finds_the_worst_signs_where_greedy_play_does_not():
    rules = Rules(api.LpBall(2), 0.5, 1.0, 9, most_hints=1)
    referee = Referee(rules, lambda terms: StaleDescent(terms.action_set), generous)
    hints, rng = np.tile([1.0, 0.0], (9, 1)), np.random.default_rng(0)

    def regret(losses, greedy=False):
        return referee.play(hints, np.array(losses), greedy).score.regret[-1]

    choices = [[0.5, 0.75**0.5], [0.5, -(0.75**0.5)]]
    worst = max(regret([choices[0], *rest]) for rest in itertools.product(choices, repeat=8))
    beam = Beam(referee, Menu.drawn(Dice(rules, frames(rules.action_set, 9, rng), rng), hints), 1000)
    ((_, losses),) = beam.extend(hints[:0], hints[:0], 9, np.inf)
    assert regret(losses) >= worst - 1e-9 > regret(choices[:1] * 9, greedy=True) + 0.01


@pytest.mark.parametrize("source", ["fixed seed", "numpy", "python"])
def test_a_random_learner_is_judged_on_its_mean(source):
    class Coin:
        """Its expected loss is zero, so its expected regret is exactly the best action's gain."""

        def __init__(self, action_set):
            self.draw = {
                "fixed seed": np.random.default_rng(0).random,
                "numpy": np.random.random,
                "python": random.random,
            }[source]

        def act(self, hint):
            return hint * (1 if self.draw() < 0.5 else -1)

        def update(self, loss):
            pass

    def gain(game):
        return np.linalg.norm(np.cumsum(game.losses, axis=0), axis=1)

    before = random.getstate()
    exact = check(Coin, lambda game: gain(game) + 0.1, horizon=16)
    assert exact.verdict != "refuted" and exact.runs >= 64 and exact.error > 0
    assert check(Coin, lambda game: gain(game) / 2 + 0.1, horizon=16).verdict == "refuted"
    assert random.getstate() == before


def test_zero_losses_that_break_the_learner_are_left_out_and_noted():
    class Normalising(Descent):
        def update(self, loss):
            super().update(loss / np.linalg.norm(loss))

    answer = check(Normalising, generous, budget=15_000, horizon=16)
    assert answer and "exactly zero" in " ".join(answer.notes)


def test_a_sweep_is_true_only_if_every_value_is():
    def bound(game):
        return 8**0.5 * root(game)

    answers = check("ogd", bound, parameters={"step": [1, 0.01]})
    assert [answer.verdict for answer in answers] == ["supported", "refuted"] and not answers


@pytest.mark.parametrize(
    ("bound", "options", "message"),
    [
        (lambda game: np.sqrt(game.rounds - 3.0), {}, "NaN in round 1"),
        (lambda game: np.log(game.rounds - 1), {}, "-inf in round 1"),
        (lambda game: game.losses, {}, "one number for each"),
        (lambda game: game.alpha, {}, "AttributeError"),
        (3.0, {}, "must be a function"),
        (None, {}, "claims no bound"),
        (generous, {"alpha": 0}, "α must be above 0"),
        (generous, {"hints": 0}, "number of hints"),
        (generous, {"horizon": 10**9}, "at most"),
    ],
)
def test_bad_input_gets_one_line(bound, options, message):
    with pytest.raises(api.InputError, match=message) as caught:
        check(Leader, bound, **options)
    assert "\n" not in str(caught.value)


def test_a_learner_that_leaves_the_set_is_told_in_which_game():
    class Unprojected(Descent):
        def update(self, loss):
            self.point = self.point - loss / 40

    with pytest.raises(api.InputError, match=r"outside the set.*in this game: .*hint"):
        check(Unprojected, generous)


def test_a_fault_in_one_game_does_not_hide_a_refutation_in_another():
    class Fragile(Leader):
        def update(self, loss):
            assert not 0 < loss @ loss < 1e-9
            super().update(loss)

    answer = check(Fragile, logarithm)
    assert answer.verdict == "refuted" and "AssertionError" in " ".join(answer.notes)
