"""From the search's archive to an answer. Nothing is reported that has not been played again from nothing."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NoReturn

import numpy as np

from hintsight.audit.checkpoints import ladder
from hintsight.audit.scores import Score
from hintsight.checker import growth
from hintsight.checker.answer import Answer, Case, Constant, Growth
from hintsight.checker.archive import Archive
from hintsight.checker.game import Game, Plan, Trial
from hintsight.checker.shrinking import shrink
from hintsight.errors import InputError
from hintsight.user.runs import FEWEST_RUNS, draws
from hintsight.user.wording import vector

CHOOSING_RUNS = 16  # for a choice between games, or a rate
FINALISTS, HEATS = 4, 5
SHRINKING_SHARE, RACING_SHARE = 0.15, 0.5  # of the budget


@dataclass(frozen=True)
class Judge:
    """Hold `game.theorem.running()` while it is used."""

    game: Game
    setting: str
    budget: float
    seed: int

    def of_plan(self, plan: Plan) -> Answer:
        """What this one game says."""
        trial = self._replayed(plan)
        return self._answer(trial, trial)

    def of_late_rounds(self, plan: Plan) -> Answer:
        """What one game says of an O(·), which speaks of late rounds alone. No game can refute it."""
        trial = self._late_half(plan)
        self._refuse_memory(trial)
        trial = replace(trial, plan=self.game.fixed(trial))
        constants = [Constant(plan.horizon, max(trial.score.worst_ratio, 0))]
        return replace(self._answer(trial, trial), verdict="inconclusive", constants=constants)

    def of_search(self, archive: Archive) -> Answer:
        worst = self._worst(archive)
        witness = self._witness(worst, archive)
        found, again = min(archive.worst_fitness, 1e9), worst.score.fitness.max()
        if again < found - 1e-6 * abs(found) and not self.game.runs.is_random:
            raise InputError(
                f"a game of {self.game.theorem.contestant.name} went differently when it was played again: "
                "keep all the learner's state in self, and none in the bound"
            )
        if self.game.runs.is_random or worst.score.verdict != "refuted":
            answer = self._answer(witness, witness)
        else:
            answer = self._answer(worst, witness)
        if not self.game.runs.is_random and worst.score.verdict != witness.score.verdict:
            answer = replace(answer, verdict="inconclusive")
        late = self._play(archive.best(archive.horizon, 1)[0]).score
        answer = replace(answer, long_run_ratio=min(_long_run_ratio(late), answer.worst_ratio))
        return self._with_search(answer, archive)

    def up_to_constant(self, archive: Archive) -> Answer:
        """An O(·) is supported if the worst ratio levels off from one horizon to the next."""
        plans = [plan for horizon in ladder(archive.horizon) for plan in archive.best(horizon, 1)]
        scores = [self._late_half(plan).score for plan in plans]
        constants = [
            Constant(len(each.regret), max(each.worst_ratio, 0)) for each in scores if each.tested.any()
        ]
        exponent = growth.exponent_of(constants)
        answer = replace(self.of_late_rounds(plans[-1]), constants=constants, constants_exponent=exponent)
        answer = self._with_search(answer, archive)
        # A linear regret can hide below a large √T for a long time, so a steady game's own rate counts too.
        levels_off = growth.levels_off(constants) and scores[-1].tested.any() and not answer.growth.is_faster
        return replace(answer, verdict="supported") if levels_off else answer

    def _late_half(self, plan: Plan) -> Trial:
        trial, early = self._play(plan, 2 * CHOOSING_RUNS), np.arange(plan.horizon) < plan.horizon // 2
        return replace(trial, score=replace(trial.score, bound=np.where(early, np.inf, trial.score.bound)))

    def _worst(self, archive: Archive) -> Trial:
        """The worst full game. Luck has ranked a random learner's, so these race again, by successive halving."""
        assert archive.worst
        game, horizon, trials = self.game, archive.horizon, [self._play(archive.worst.plan)]
        if not game.runs.is_random or trials[0].score.verdict == "refuted":
            return trials[0]
        elites = dict.fromkeys(archive.ranked(horizon) + archive.ranked()[:FINALISTS])
        plans = [
            archive.worst.plan,
            *(elite.plan.lasting(horizon) for elite in elites),
            *game.openings(horizon),
        ]
        runs_a_heat = RACING_SHARE * self.budget / HEATS / game.work(horizon)
        plans = plans[: int(min(max(runs_a_heat / CHOOSING_RUNS, FINALISTS), 2**HEATS))]
        while len(plans) > 1:
            chosen = draws(self.seed, f"heat of {len(plans)}", max(int(runs_a_heat / len(plans)), 4))
            heat = []
            for plan in plans:
                with suppress(InputError):  # the search has met any such fault, or excused it
                    heat.append(game.play(plan, chosen, thorough=len(plans) == 2))
            trials = sorted(heat, key=lambda trial: -trial.score.fitness.max()) or trials
            plans = [trial.plan for trial in trials[: len(plans) // 2]]
        return trials[0]

    def _witness(self, worst: Trial, archive: Archive) -> Trial:
        """The worst game, played again. It is shrunk if it breaks the bound, and else ends at its worst round."""
        game, plan = self.game, self.game.fixed(worst)
        with suppress(InputError):  # the learner or the bound may insist on the horizon
            whole, cut = self._play(plan).score, self._play(plan.lasting(worst.score.worst_round))
            if cut.score.tested.any() and math.isclose(
                cut.score.worst_ratio, whole.worst_ratio, rel_tol=1e-6
            ):
                plan = cut.plan
        replayed = self._replayed(plan)
        if replayed.score.verdict != "refuted":
            return replayed
        others = [elite.plan for elite in archive.ranked() if elite.fitness > 1]
        chosen = draws(self.seed, "choice", min(replayed.runs, FEWEST_RUNS))
        shrunk = self._replayed(shrink(game, replayed, others, chosen, SHRINKING_SHARE * self.budget))
        return shrunk if shrunk.score.verdict == "refuted" else replayed

    def _replayed(self, plan: Plan) -> Trial:
        """With draws that chose no game, and with more of them until the verdict is clear or the budget spent."""
        game, runs = self.game, FEWEST_RUNS
        affordable = int(self.budget / game.work(plan.horizon))
        while True:
            trial = game.play(plan, draws(self.seed, "verdict", runs), thorough=True)
            undecided = trial.score.verdict == "inconclusive" and trial.score.tested.any()
            if not (undecided and game.runs.is_random and 2 * runs <= max(affordable, 4 * FEWEST_RUNS)):
                break
            runs = 4 * runs if 8 * runs <= affordable else max(affordable, 2 * runs)
        self._refuse_memory(trial)
        if trial.score.verdict == "refuted":
            game.runs.randomness.refuse_fixed_draws(runs_differ=bool(np.any(trial.score.standard_error)))
        return trial

    def _refuse_memory(self, trial: Trial) -> None:
        self.game.runs.refuse_memory(partial(self.game.cumulative_loss, trial))

    def _play(self, plan: Plan, runs: int = CHOOSING_RUNS) -> Trial:
        return self.game.play(plan, draws(self.seed, "choice", runs), thorough=True)

    def _answer(self, worst: Trial, witness: Trial) -> Answer:
        score = max(worst.score, witness.score, key=lambda score: score.worst_ratio)
        bound = score.bound[score.worst_round - 1]
        return Answer(
            verdict=witness.score.verdict,
            worst_ratio=score.worst_ratio,
            worst_round=score.worst_round,
            error=score.error_after(score.worst_round) / bound if bound > 0 else 0.0,
            long_run_ratio=_long_run_ratio(score),
            growth=Growth(),
            witness=self._case(witness),
            curve=worst.score.curve(),
            learner=self.game.theorem.contestant.name,
            setting=self.setting,
            searched={"given": 1},
            runs=witness.runs,
            notes=[],
            tested=float(score.tested.mean()),
        )

    def _case(self, trial: Trial) -> Case:
        score, round = trial.score, trial.score.worst_round
        regret, bound = float(score.regret[round - 1]), float(score.bound[round - 1])
        error = score.error_after(round)
        digits = next((digits for digits in (4, 6, 9) if f"{regret:.{digits}g}" != f"{bound:.{digits}g}"), 4)
        measured = f"{regret:.{digits}g}" + (f" ± {error:.1g}" if error > 5e-5 * abs(regret) else "")
        against = "" if score.comparator is None else f" against the comparator {vector(score.comparator)}"
        game = self.game.describe(trial.plan.lasting(round))
        description = (
            f"{game[0].upper()}{game[1:]}: after round {round:,} the regret{against} is {measured}, "
            f"and the bound is {bound:.{digits}g}."
        )
        return Case(
            description, round, regret, bound, score.worst_ratio, trial.losses, trial.hints, score.comparator
        )

    def _with_search(self, answer: Answer, archive: Archive) -> Answer:
        notes = sorted(archive.notes)
        if fault := archive.faults.get(archive.horizon):
            if answer.verdict != "refuted":
                game = self.game.describe(fault.plan)
                raise_fault(self.game, fault.plan, f"{fault.message}, in this game: {game}")
            notes.append(f"Another fault: {fault.message}.")
        shorter = [
            elite.plan.horizon
            for elite in archive.ranked()
            if elite.fitness > 1.001 and elite.plan.horizon < archive.horizon
        ]
        if shorter and answer.verdict != "refuted" and not (answer.constants or self.game.runs.is_random):
            notes.append(
                f"With the horizon {max(shorter):,} the bound was broken. If the theorem covers that one too, check it."
            )
        return replace(
            answer,
            growth=self._growth(archive, answer),
            searched=dict(archive.games.most_common()),
            notes=notes,
            tested=archive.rounds_tested / archive.rounds_played,
        )

    def _growth(self, archive: Archive, answer: Answer) -> Growth:
        """Each horizon is a game of its own, since a learner may be tuned to it."""
        if not archive.steady or archive.steady.fitness == -math.inf:
            return Growth()
        plan, horizon, fitted = archive.steady.plan, archive.horizon, Growth()
        with suppress(InputError):
            fitted = growth.fit(self._scores(plan, (horizon // 4, horizon // 2, horizon)))
            if answer.verdict == "refuted":
                return replace(fitted, crossing=math.inf)
            if fitted.warning:  # a passing trend must not be taken for a rate
                fitted = growth.fit(self._scores(plan, (horizon, 2 * horizon, 4 * horizon)))
        return fitted

    def _scores(self, plan: Plan, horizons: Sequence[int]) -> list[Score]:
        return [self._play(plan.lasting(horizon)).score for horizon in horizons]


def raise_fault(game: Game, plan: Plan, message: str) -> NoReturn:
    """Raises the fault of a plan's game. It is played again, as the place in the user's code stays in a worker."""
    try:
        game.play(plan, [0])
    except InputError as error:
        raise InputError(message) from error.__cause__
    raise InputError(message)


def _long_run_ratio(score: Score) -> float:
    late = len(score.regret) // 2
    row = late + int(score.fitness[late:].argmax())
    return float(score.ratios[row]) if score.tested[row] else math.nan
