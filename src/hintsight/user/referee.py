"""Plays a theorem's learner on given rounds of the linear game, and scores it. Both check and replay use this."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from hintsight.audit.checkpoints import ladder
from hintsight.audit.scores import STANDARD_ERRORS, Score
from hintsight.errors import InputError
from hintsight.geometry.action_sets import FreeSpace
from hintsight.hints import adversaries
from hintsight.hints.game import Block
from hintsight.hints.players import Response
from hintsight.hints.terms import PlayedGame, Terms
from hintsight.hints.transcript import transcript
from hintsight.numerics.arrays import Array
from hintsight.numerics.progress import Progress, silent
from hintsight.user import comparators
from hintsight.user.adapters import HUGE, UntilHuge
from hintsight.user.assumptions import Assumptions
from hintsight.user.theorems import COMPARATOR, Theorem

COMPARATOR_RUNS = 8  # of a random learner, on whose mean the comparator is chosen


@dataclass(frozen=True)
class Run:
    """One run's rounds, and the numerical `error` of its regret."""

    rounds: Block
    error: float


class Referee:
    """`loss_bound` is G, in the norm of the assumed losses. Hold `theorem.running()` while it is used."""

    def __init__(self, theorem: Theorem, assumed: Assumptions, loss_bound: float = 1.0) -> None:
        self.theorem, self.assumed, self.loss_bound = theorem, assumed, loss_bound
        self.is_free = isinstance(assumed.action_set, FreeSpace)
        self._radius = loss_bound * assumed.loss_set.radius(assumed.dimension)

    def play(
        self,
        hints: Array,
        losses: Array,
        rng: np.random.Generator | None,
        respond: Response | None = None,
        progress: Progress = silent,
    ) -> Run:
        """One run of a new learner, which is told that these are all the rounds. `respond` may change a loss."""
        assumed, contestant = self.assumed, self.theorem.contestant
        # The built-in learners measure losses in the Euclidean norm.
        loss_bound = self._radius if contestant.built_in else self.loss_bound
        terms = Terms(assumed.action_set, assumed.margin, loss_bound, len(losses))
        learner = contestant.start(terms, rng, assumed.bandit)
        player = UntilHuge(learner) if self.is_free else learner
        margin = assumed.margin if assumed.margin and not assumed.wrong_hints else -1
        adversary = replace(adversaries.recorded(hints, losses, margin, math.inf), respond=respond)
        rounds = transcript(assumed.action_set, player, adversary, len(losses), progress)
        # A learner that samples its integrals gives a standard error.
        return Run(rounds, STANDARD_ERRORS * getattr(learner, "error", 0.0))

    def scores(self, runs: Iterator[Run], thorough: bool = True) -> list[Score]:
        """Holds each run of one game to the bound. A comparator is the same for all."""
        first = list(islice(runs, COMPARATOR_RUNS))
        comparator = self._worst_comparator(first, thorough) if self.theorem.has_comparator else None
        return [self._score(run, comparator) for run in chain(first, runs)]

    def cumulative_loss(self, hints: Array, losses: Array, rng: np.random.Generator | None) -> Array:
        """The learner's cumulative loss in one run."""
        return np.einsum("ti,ti->t", losses, self.play(hints, losses, rng).rounds.actions).cumsum()

    def _worst_comparator(self, runs: Sequence[Run], thorough: bool) -> Array:
        """A `thorough` look is at every round. Otherwise it is at the second half, and along one path."""
        first, action_set = runs[0], self.assumed.action_set
        mean_actions = np.mean([run.rounds.actions for run in runs], axis=0)
        mean = Run(replace(first.rounds, actions=mean_actions), first.error)
        totals = first.rounds.losses.cumsum(axis=0)
        start = 0 if thorough else len(totals) // 2

        def ratio(comparator: Array) -> float:
            try:
                return float(self._score(mean, comparator).fitness[start:].max())
            except InputError:  # such as 0·log 0 in a corner. If no point does better, it is raised again
                return -np.inf

        if not thorough:
            return comparators.along_path(action_set, totals[-1], ratio)
        return comparators.anywhere(action_set, totals[np.array(ladder(len(totals)))[::-1] - 1], ratio)

    def _score(self, run: Run, comparator: Array | None) -> Score:
        theorem, rounds = self.theorem, run.rounds
        if theorem.regret:
            regret = theorem.regret.defined(theorem.regret(*self._arguments(rounds, comparator)))
        elif comparator is not None:
            regret = np.einsum("ti,ti->t", rounds.losses, rounds.actions - comparator).cumsum()
        else:
            regret = rounds.regret
        if theorem.bound:
            bound = theorem.bound.defined(theorem.bound(*self._arguments(rounds, comparator)), infinite=True)
        else:
            bound = self._own_bound(rounds)
        if self.is_free:
            bound = np.where(_norms(rounds.actions) > HUGE, np.inf, bound)
        rounding = self._rounding(rounds, comparator) + rounds.slack * abs(regret)
        return Score(regret, bound, rounding, run.error, comparator=comparator)

    def _rounding(self, rounds: Block, comparator: Array | None) -> Array:
        """How far rounding may part a regret from a bound that it meets exactly."""
        # The bound's own terms need not shrink with the losses.
        sizes = _norms(rounds.losses) + 1e-3 * self.loss_bound
        if not self.is_free:
            return rounds.slack * 2 * self.assumed.action_set.outer_radius * sizes.cumsum()
        actions, distance = _norms(rounds.actions), 0.0 if comparator is None else np.linalg.norm(comparator)
        # Far beyond the actions, a bound's ‖u‖² − ‖u − x‖² loses its digits.
        cancelled = 1e-12 * distance**2 * rounds.rounds * (distance > 1e3 * np.maximum.accumulate(actions))
        return rounds.slack * ((1 + actions + distance) * sizes).cumsum() + cancelled

    def _arguments(self, rounds: Block, comparator: Array | None) -> tuple[PlayedGame, dict[str, Any]]:
        """A copy of the game, which the user's function may edit, and the other values that it may name."""
        constants = self.assumed.action_set.copy(), self.assumed.margin, self.loss_bound, len(rounds.losses)
        game = PlayedGame(*constants, rounds.losses.copy(), rounds.hints.copy(), rounds.actions.copy())
        known = self.theorem.contestant.parameter_values(game)
        return game, known if comparator is None else known | {COMPARATOR: comparator.copy()}

    def _own_bound(self, rounds: Block) -> Array:
        """The guarantee of a built-in learner."""
        contestant, assumed = self.theorem.contestant, self.assumed
        if not (entry := contestant.built_in):
            raise InputError(f"{contestant.name} claims no bound: define a function bound(game)")
        if not (guarantee := entry.without_margin if assumed.wrong_hints else entry.guarantee):
            why = "with wrong hints" if entry.guarantee else f"({entry.why_no_guarantee})"
            raise InputError(f"{contestant.name} has no bound of its own {why}: give a function bound(game)")
        constants = assumed.action_set, assumed.margin, self._radius, len(rounds.losses)
        return guarantee.on(PlayedGame(*constants, rounds.losses, rounds.hints), **contestant.parameters)


def _norms(rows: Array) -> Array:
    return np.sqrt(np.einsum("ti,ti->t", rows, rows))
