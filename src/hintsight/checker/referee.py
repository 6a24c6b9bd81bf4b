"""Plays games by the rules, holds them to the bound, and counts the work."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from hintsight.checker import chance
from hintsight.checker.rules import TINY, Rules
from hintsight.checker.scores import STANDARD_ERRORS, Score, mean_and_error
from hintsight.errors import InputError
from hintsight.hints import adversaries
from hintsight.hints.game import ROUNDING, Block, play
from hintsight.hints.players import CompiledLearner, Learner
from hintsight.hints.terms import PlayedGame, Terms
from hintsight.numerics.arrays import Array

# The unit of work is a round of a plain NumPy learner. Seconds would make the answer depend on the machine.
GAME_WORK = 40  # to plan, start and score a game
COMPILED_WORK = 1 / 15
INTEGRAL_WORK = 60  # a round of a learner that integrates


@dataclass(frozen=True, eq=False)
class Game:
    hints: Array
    losses: Array
    score: Score


@dataclass(frozen=True)
class Referee:
    """The learner is always told the rules' horizon, though a game may stop before it.

    If the bound `looks_at_horizon`, it is shown such a game with tiny losses in the remaining rounds.
    """

    rules: Rules
    start: Callable[[Terms], Learner]
    bound: Callable[[PlayedGame], Array]
    round_work: float = 1.0
    random: bool = False
    looks_at_horizon: bool = True

    def work(self, rounds: int, runs: int = 1) -> float:
        start = GAME_WORK + 10 * self.round_work * (self.round_work > 1)
        return (
            runs * (start + rounds * (self.round_work + self.rules.dimension / 120))
            + self.looks_at_horizon * self.rules.horizon / 20
        )

    def new_learner(self, luck: np.random.Generator | None = None) -> Learner:
        rules = self.rules
        terms = Terms(rules.action_set, rules.margin, rules.loss_bound, rules.horizon)
        return self.start(terms) if luck is None else chance.reseeded(lambda: self.start(terms), luck)

    def play(
        self,
        hints: Array,
        losses: Array,
        greedy: bool = False,
        luck: np.random.Generator | None = None,
        runs: int = 1,
    ) -> Game:
        """The one game loop checks every assumption in every round. With `luck`, the regret is a mean of `runs`."""
        rules, regrets, errors = self.rules, np.empty((runs, len(hints))), np.zeros(runs)
        adversary = adversaries.recorded(
            hints, losses, -1 if rules.wrong_hints else rules.margin, rules.loss_bound
        )
        adversary = adversaries.greedy(adversary) if greedy else adversary
        played = np.empty_like(losses)
        for run, regret in enumerate(regrets):

            def observe(block: Block, regret: Array = regret) -> None:
                rows = slice(block.rounds[0] - 1, block.rounds[-1])
                regret[rows], played[rows] = block.regret, block.losses

            curve = play(rules.action_set, self.new_learner(luck), adversary, len(hints), observers=[observe])
            errors[run] = curve.error[-1]
        mean, error = mean_and_error(regrets) if runs > 1 else (regrets[0], np.zeros(len(hints)))
        # A learner that samples its integrals gives a standard error.
        error = error + STANDARD_ERRORS * errors.max()
        rounding = 2 * ROUNDING * rules.action_set.outer_radius * np.cumsum(np.linalg.norm(played, axis=1))
        return Game(hints, played, Score.of(mean, error, self.bounds(hints, played), rounding))

    def bounds(self, hints: Array, losses: Array) -> Array:
        rules, rounds = self.rules, len(hints)
        if self.looks_at_horizon:
            hints, losses = padded(hints, losses, rules.horizon)
        game = PlayedGame(rules.action_set, rules.margin, rules.loss_bound, len(hints), losses, hints)
        return self.bound(game)[:rounds]

    def acquainted(self, hints: Array, losses: Array, luck: np.random.Generator, watched: int) -> "Referee":
        """After a look at the bound on these rounds, which fill the horizon, and at the learner in the first few."""
        learner = self.new_learner(luck)
        round_work = INTEGRAL_WORK if hasattr(learner, "error") else 1.0
        if isinstance(learner, CompiledLearner):
            round_work = COMPILED_WORK
        self.bounds(hints, losses)
        alone = replace(self, looks_at_horizon=False)
        try:
            cuts = [(hints[:rounds], losses[:rounds]) for rounds in (1, 2, 7, len(hints) // 3 + 1)]
            same = all(np.allclose(alone.bounds(*cut), self.bounds(*cut), 1e-4, 0) for cut in cuts)
        except InputError:
            same = False
        known = replace(self, round_work=round_work, looks_at_horizon=not same)
        return replace(known, random=known.varies(hints[:watched], losses[:watched], luck))

    def varies(self, hints: Array, losses: Array, luck: np.random.Generator) -> bool:
        """Whether the learner's regret on these rounds depends on its luck. One that integrates has its own error."""
        if self.round_work != 1:
            return False
        first, runs = self.play(hints, losses, luck=luck).score.regret, min(max(2000 // len(hints), 3), 32)
        others = (self.play(hints, losses, luck=luck).score.regret for _ in range(runs))
        return not all(np.allclose(first, other, 1e-12, 0) for other in others)


def padded(hints: Array, losses: Array, horizon: int) -> tuple[Array, Array]:
    """The game goes on to the horizon under its last hint, with tiny losses along it."""
    rest = np.broadcast_to(hints[-1], (horizon - len(hints), hints.shape[1]))
    return np.concatenate([hints, rest]), np.concatenate([losses, TINY * rest])
