import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.game import play
from hintsight.hints.registry import BUILT_IN
from hintsight.hints.terms import PlayedGame

COMPILED = [name for name, entry in BUILT_IN.items() if not entry.integrates and name != "minimax"]


def spoilt_game(action_set, horizon, seed, share=0.3):
    """Losses of mixed sizes under one hint, which is wrong or missing in about that share of the rounds."""
    rng, hint = np.random.default_rng(seed), adversaries.unit(np.ones((1, action_set.dimension)))
    hints, losses = next(adversaries.benign(0.5, action_set.dimension, (seed, 0), hint).blocks(horizon))
    spoilt = rng.random((2, horizon)) < share / 2
    losses[spoilt[0]] *= -1
    hints[spoilt[1]] = 0
    losses *= rng.choice([0, 0.1, 3], (horizon, 1))
    return PlayedGame(action_set, 0.5, 3.0, horizon, losses, hints)


def played(name, game, bound=None):
    rounds = adversaries.recorded(game.hints, game.losses, -1, game.loss_bound)
    return play(game.action_set, BUILT_IN[name].make(game), rounds, game.horizon, bound)


def test_the_list_is_read_without_numba():
    code = "import sys, hintsight.hints.registry; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "action_set"),
    [(name, LpBall(2)) for name in BUILT_IN if name != "minimax"]
    + [("hint", LpBall(1.5)), ("hint", LpBall(2, 4)), ("surrogate", LpBall(3, 3))],
)
def test_every_learner_plays_on_through_wrong_and_missing_hints(name, action_set):
    assert np.isfinite(played(name, spoilt_game(action_set, 12, seed=1, share=0.8)).regret).all()


@pytest.mark.parametrize("name", ["hint", "surrogate", "optimistic", "hint-set", "hint-net"])
def test_without_any_hint_a_learner_still_learns(name):
    losses = np.tile([0.6, 0.8], (400, 1))
    assert played(name, PlayedGame(LpBall(2), 0.5, 1.0, 400, losses, 0 * losses)).regret[-1] < 40


@given(st.sampled_from(["ogd", "ftl", "surrogate"]), st.sampled_from([0.05, 0.5, 2]), st.integers(0, 999))
def test_the_bounds_that_need_no_margin_hold_without_it(name, share, seed):
    game = spoilt_game(LpBall(2, 3), 200, seed, min(share, 1.5))
    values = BUILT_IN[name].without_margin.bound(game)
    assert played(name, game, lambda rounds: values[rounds - 1]).worst_ratio <= 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda learner: pickle.loads(pickle.dumps(learner))])
@pytest.mark.parametrize("name", COMPILED)
def test_a_copy_plays_on_alike_and_apart(name, duplicate):
    game = PlayedGame(LpBall(2), 0.5, 1.0, 40, *next(adversaries.benign(0.5, 2, (0, 0)).blocks(40))[::-1])
    original, witness = BUILT_IN[name].make(game), BUILT_IN[name].make(game)
    for hint, loss in zip(np.tile(game.hints[:20], (2, 1)), game.losses, strict=True):
        assert (original.act(hint) == witness.act(hint)).all()
        twin = duplicate(original)
        original.update(-loss)
        original.act(-hint)
        original = twin
        original.update(loss)
        witness.update(loss)


def test_a_parameter_reaches_its_learner():
    game = spoilt_game(LpBall(2), 1, seed=0)
    assert BUILT_IN["optimistic"].parameters == {"step": 1, "trust": 1}
    learner = BUILT_IN["ogd"].make(game, step=0.5)
    learner.update([0.3, 0])
    assert learner.act([1, 0]) == pytest.approx([-0.05 * 2**0.5, 0])
    with pytest.raises(InputError, match="step must be a positive number, not 'large'"):
        BUILT_IN["ogd"].make(game, step="large")
