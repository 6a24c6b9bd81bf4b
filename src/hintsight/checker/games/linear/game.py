"""The linear game, as the search sees it."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from hintsight.audit.scores import Score
from hintsight.checker.game import Trial
from hintsight.checker.games.linear import mutations, openings, simplifying, stretching, wording
from hintsight.checker.games.linear.frames import frames
from hintsight.checker.games.linear.plans import Plan
from hintsight.checker.games.linear.rules import Rules
from hintsight.checker.games.linear.sampling import Sampler
from hintsight.checker.games.linear.vectors import mirrored
from hintsight.errors import InputError
from hintsight.hints.players import Response
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user.assumptions import Assumptions
from hintsight.user.options import whole_number
from hintsight.user.referee import Referee
from hintsight.user.rounds import Rounds
from hintsight.user.runs import Runs
from hintsight.user.theorems import Theorem

LARGEST_GAME = 20_000_000  # rounds × dimension
# The unit of work is a round of a plain NumPy learner.
GAME_WORK = 50  # to plan, start and score a game
COMPILED_WORK, INTEGRAL_WORK = 1 / 15, 60  # a round of a built-in learner
ADAPTIVE_WORK = 1  # to answer an action
COMPARATOR_WORK = 6  # the games' worth of scoring that goes into finding one


class LinearGame:
    def __init__(self, theorem: Theorem, options: dict[str, Any], horizon: int) -> None:
        with theorem.running():
            self.runs = Runs(theorem.contestant, always_random=bool(options.get("bandit")))
        assumed = Assumptions.of(theorem, options, horizon, shared=options.get("shared", ()))
        whole_number(horizon, "the horizon", LARGEST_GAME // assumed.dimension)
        self.theorem, self.assumed, self.rules = theorem, assumed, Rules(assumed)
        self.referee = Referee(theorem, assumed)
        self._frames = frames(assumed.action_set, seeds.generator(0, "frames"))
        built_in = theorem.contestant.built_in
        self._round_work = (INTEGRAL_WORK if built_in.integrates else COMPILED_WORK) if built_in else 1

    def work(self, horizon: int) -> float:
        scoring = (GAME_WORK + horizon * self.assumed.dimension / 200) * (
            COMPARATOR_WORK if self.theorem.has_comparator else 1
        )
        return scoring + self._round_work * (horizon + 10 * (self._round_work > 1))

    def openings(self, horizon: int) -> Iterator[Plan]:
        zero = np.zeros(self.assumed.dimension)
        centre = zero if self.referee.is_free else self.assumed.action_set.argmin(zero)
        return openings.openings(self.rules, self._frames, centre, horizon)

    def draw(self, horizon: int, rng: np.random.Generator) -> Plan:
        return self.rules.legal(Sampler(self.rules, self._frames, rng).plan(horizon))

    def mutate(self, trial: Trial, rng: np.random.Generator) -> Plan:
        return mutations.mutated(trial, Sampler(self.rules, self._frames, rng))

    def stretch(self, plan: Plan, horizon: int, rng: np.random.Generator) -> Plan:
        return self.rules.legal(stretching.stretched(plan, horizon, Sampler(self.rules, self._frames, rng)))

    def play(self, plan: Plan, draws: Sequence[int], thorough: bool = False) -> Trial:
        (losses, hints), work = self._rounds(plan), 0.0
        runs = self.runs.play(partial(self.referee.play, hints, losses), draws)
        if plan.is_adaptive:
            answered = partial(self.referee.play, hints, losses, respond=self._response(plan, losses, hints))
            (run,) = self.runs.play(answered, [draws[0] + 1])
            losses, runs, work = run.rounds.losses, iter([run]), ADAPTIVE_WORK * plan.horizon
            # A random learner's was only a rehearsal, so the losses do not depend on the real draws.
            if self.runs.is_random:
                runs = self.runs.play(partial(self.referee.play, hints, losses), draws)
        scores = self.referee.scores(runs, thorough)
        work += len(scores) * self.work(plan.horizon)
        return Trial(
            plan, Score.mean(scores), len(scores), work, losses, hints if self.assumed.margin else None
        )

    def cumulative_loss(self, trial: Trial, rng: np.random.Generator | None) -> Array:
        return self.referee.cumulative_loss(trial.plan.rounds()[1], trial.losses, rng)

    def fixed(self, trial: Trial) -> Plan:
        rounds = Rounds.of(trial.losses, trial.hints)
        if fault := self.assumed.broken_by(rounds):
            raise InputError(f"a game breaks the theorem's assumptions: {fault}")
        return Plan.of_rounds(trial.plan.kind, rounds.losses, rounds.hints)

    def simpler(self, plan: Plan) -> Iterator[Plan]:
        return map(self.rules.legal, simplifying.simpler(plan, self.rules))

    def describe(self, plan: Plan) -> str:
        return wording.in_words(Plan.of_rounds(plan.kind, *self._rounds(plan)), self.rules)

    def why_skipped(self, plan: Plan) -> str:
        if self._rounds(plan)[0].any(axis=1).all():
            return ""
        return "Games with a loss of exactly zero were left out where the learner or the bound failed."

    def _rounds(self, plan: Plan) -> tuple[Array, Array]:
        losses, hints = plan.rounds()
        return self.rules.sized(losses) if any(phase.damping for phase in plan.phases) else losses, hints

    def _response(self, plan: Plan, planned: Array, hints: Array) -> Response:
        """Turns each loss of an adaptive phase, at its planned size, to give the most regret against the target.

        Under a hint that must be right, it only chooses between the loss and its mirror image about the hint.
        """
        loss_set, rules = self.assumed.loss_set, self.rules
        targets = chain.from_iterable(repeat(phase.target, phase.length) for phase in plan.phases)
        in_cone = self.assumed.margin and not self.assumed.wrong_hints
        if in_cone:
            others = rules.losses_for(hints, rules.sized(mirrored(planned, hints)))
        else:
            others = np.minimum(loss_set.sizes(planned), 1)
        rounds = zip(targets, others, strict=True)

        def respond(body: Any, total: Array, action: Array, hint: Array, loss: Array, scratch: Array) -> None:
            target, other = next(rounds)
            if target is None:
                return
            gap = action - target
            worst = other if in_cone else other * loss_set.farthest(gap)
            if worst.dot(gap) > loss.dot(gap):
                loss[:] = worst

        return respond
