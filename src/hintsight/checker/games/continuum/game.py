"""The game on a continuum, as the search sees it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from hintsight.audit.scores import Score
from hintsight.checker.game import Trial
from hintsight.checker.games.continuum import plans
from hintsight.checker.games.continuum.plans import Plan
from hintsight.continuum import game
from hintsight.continuum.game import Outcome, Setting
from hintsight.continuum.hedge import Hedge
from hintsight.continuum.losses.sequences import Losses
from hintsight.errors import InputError
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user.runs import Runs
from hintsight.user.theorems import Theorem

# The unit of work is a round of a plain NumPy learner.
GAME_WORK = 300
INTEGRAL_WORK = 25  # times n², for a round that has no closed form
ROUNDING = 1e-9
MUTATIONS_IN_A_DRAW = 4


@dataclass(frozen=True)
class PlayedGame(Setting):
    """The `game` of a theorem's `bound(game)`."""

    losses: Losses

    @property
    def rounds(self) -> Array:
        return np.arange(1, self.horizon + 1)

    @property
    def dimension(self) -> int:
        return self.domain.dimension


class ContinuumGame:
    def __init__(self, theorem: Theorem, setting: Setting, convex: bool) -> None:
        self.theorem, self.setting, self.runs = theorem, setting, Runs(theorem.contestant)
        self._shapes = plans.shapes_for(setting.domain, convex)
        self._targets = plans.corners(setting.domain, seeds.generator(0, "corners"))
        self._sample = theorem.contestant.make(setting)
        self._round_work = self._work_a_round(next(self.openings(min(setting.horizon, 16))).losses(setting))

    def work(self, horizon: int) -> float:
        return GAME_WORK + horizon * self._round_work

    def openings(self, horizon: int) -> Iterator[Plan]:
        return plans.openings(replace(self.setting, horizon=horizon), self._shapes, self._targets)

    def draw(self, horizon: int, rng: np.random.Generator) -> Plan:
        plan = next(self.openings(horizon))
        for _ in range(MUTATIONS_IN_A_DRAW):
            plan = self._mutated(plan, rng)
        return plan

    def mutate(self, trial: Trial, rng: np.random.Generator) -> Plan:
        return self._mutated(trial.plan, rng)

    def stretch(self, plan: Plan, horizon: int, rng: np.random.Generator) -> Plan:
        return plans.stretched(plan, horizon, rng)

    def play(self, plan: Plan, draws: Sequence[int], thorough: bool = False) -> Trial:
        # The losses declare M and L, so that `api.play` tunes a learner to them as the check does.
        losses = replace(
            plan.losses(self.setting), declared=(self.setting.loss_bound, self.setting.lipschitz)
        )
        scores = [
            self._score(outcome, losses) for outcome in self.runs.play(partial(self._outcome, losses), draws)
        ]
        work = len(scores) * (GAME_WORK + plan.horizon * self._work_a_round(losses))
        return Trial(plan, Score.mean(scores), len(scores), work, losses)

    def cumulative_loss(self, trial: Trial, rng: np.random.Generator | None) -> Array:
        return self._outcome(trial.losses, rng).incurred.cumsum()

    def fixed(self, trial: Trial) -> Plan:
        return trial.plan

    def simpler(self, plan: Plan) -> Iterator[Plan]:
        if plan.switch:
            yield replace(plan, switch=0).lasting(plan.horizon - plan.switch // 2)

    def describe(self, plan: Plan) -> str:
        return plan.in_words()

    def why_skipped(self, plan: Plan) -> str:
        return ""

    def _mutated(self, plan: Plan, rng: np.random.Generator) -> Plan:
        return plans.mutated(
            plan, replace(self.setting, horizon=plan.horizon), self._shapes, self._targets, rng
        )

    def _outcome(self, losses: Losses, rng: np.random.Generator | None) -> Outcome:
        setting, contestant = replace(self.setting, horizon=len(losses)), self.theorem.contestant
        learner = contestant.make(setting, rng)
        try:
            return game.play(
                setting.domain, learner, losses, loss_bound=setting.loss_bound, lipschitz=setting.lipschitz
            )
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(f"learner {contestant.name} failed: {error!r}") from error

    def _score(self, outcome: Outcome, losses: Losses) -> Score:
        """The outcome's error is already a promise, so it is taken as it is."""
        theorem, bound = self.theorem, outcome.bound
        played = PlayedGame(**vars(replace(self.setting, horizon=len(losses))), losses=losses.scaled(1.0))
        if theorem.bound:
            bound = theorem.bound.defined(
                theorem.bound(played, theorem.contestant.parameter_values(played)), infinite=True
            )
        elif bound is None:
            raise InputError(
                f"{theorem.contestant.name} has no bound of its own here: give a function bound(game)"
            )
        rounding = ROUNDING * played.loss_bound * played.rounds
        return Score(
            outcome.regret, bound, 2 * rounding, np.where(outcome.error > rounding, outcome.error, 0)
        )

    def _work_a_round(self, losses: Losses) -> float:
        learner, domain = self._sample, self.setting.domain
        if not (hasattr(learner, "densities") or hasattr(learner, "error")):
            return 1
        if isinstance(learner, Hedge) and learner.log_prior is None:
            total = losses.cumulative()[-1:].scaled(1 / len(losses))
            if not np.isnan(total.closed_form(domain, losses[-1:]).value).any():
                return 1
        return INTEGRAL_WORK * min(domain.dimension, 3) ** 2
