"""From the search's records to an answer. Nothing is reported that has not been played again."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from hintsight.checker.answer import Answer, Case, Verdict
from hintsight.checker.growth import growth
from hintsight.checker.plans import Plan
from hintsight.checker.records import Record, Records
from hintsight.checker.referee import Game, Referee, padded
from hintsight.checker.scores import FEWEST_RUNS, MOST_RUNS, Score
from hintsight.checker.shrinking import Shrinker
from hintsight.checker.wording import in_words
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array
from hintsight.user.learners import Contestant
from hintsight.user.rounds import Rounds

FINALISTS = 10  # of a random learner's records
SHRINKING_SHARE, FINALISTS_SHARE, VERDICT_SHARE = 0.15, 0.2, 0.2  # of the budget


@dataclass(frozen=True)
class Findings:
    """`luck` is a stream that the search has never seen, so a random learner's mean is free of selection."""

    referee: Referee
    contestant: Contestant
    budget: float
    luck: np.random.Generator

    def of_search(self, records: Records) -> Answer:
        referee, late = self.referee, records.ranked(len(records.eras) - 1)
        steady = (
            self._play(records.steady[1], self._runs(referee.rules.horizon, 0)).score
            if records.steady
            else None
        )
        if referee.random:
            plan = max(records.ranked()[:FINALISTS] + late[:1], key=self._second_look).plan
            hints, losses = plan.rounds()
            runs = self._runs(len(plan), VERDICT_SHARE)
            worst = referee.play(hints, losses, False, self.luck, runs)
            witness = worst.score.case(in_words(hints, losses, referee.rules), losses, hints)
            long_run = self._play(late[0].whole, FEWEST_RUNS).score.long_run_ratio if late else math.nan
            verdict = worst.score.verdict
        else:
            worst, runs = self._play(records.ranked()[0].whole), 1
            witness, verdict = self._witness(worst, records)
            long_run = late[0].ratio if late else math.nan
        answer = worst.score.answer(witness, self.contestant.name, self._setting, dict(+records.games), runs)
        if witness.ratio >= answer.worst_ratio - 1e-9 * abs(answer.worst_ratio):
            answer = replace(answer, worst_ratio=witness.ratio, worst_round=witness.round)
        long_run = min(long_run, answer.worst_ratio)
        return replace(
            answer, verdict=verdict, long_run_ratio=long_run, growth=growth(steady), notes=[*records.notes]
        )

    def of_rounds(self, hints: Array, losses: Array) -> Answer:
        runs = self._runs(len(hints), VERDICT_SHARE)
        score = self._as_replayed(hints, losses, runs=runs)
        witness = score.case(in_words(hints, losses, self.referee.rules), losses, hints)
        return score.answer(witness, self.contestant.name, self._setting, {"given": 1}, runs)

    @property
    def _setting(self) -> str:
        return f"{self.contestant.title} {self.referee.rules}"

    def _runs(self, rounds: int, share: float) -> int:
        affordable = int(share * self.budget / self.referee.work(rounds))
        return min(max(affordable, FEWEST_RUNS), MOST_RUNS) if self.referee.random else 1

    def _play(self, plan: Plan, runs: int = 1) -> Game:
        return self.referee.play(*plan.rounds(), plan.greedy, self.luck if runs > 1 else None, runs)

    def _second_look(self, record: Record) -> float:
        runs = int(FINALISTS_SHARE * self.budget / FINALISTS / self.referee.work(record.round))
        score = self._play(record.plan, min(max(runs, 8), MOST_RUNS)).score
        return float(replace(score, error=score.error / 2).sure_ratios.max())

    def _witness(self, worst: Game, records: Records) -> tuple[Case, Verdict]:
        """The first table that shows what the search found, when it is read as `replay` reads it."""
        rules, refuted = self.referee.rules, worst.score.verdict == "refuted"
        for hints, losses in self._tables(worst, records):
            try:
                score = self._as_replayed(hints, losses)
                if refuted and score.verdict == "refuted":
                    # `replay` takes G from the table's largest loss.
                    largest = float(np.linalg.norm(losses, axis=1).max())
                    shows = self._as_replayed(hints, losses, largest or 1.0).verdict == "refuted"
                else:
                    shows = not refuted and math.isclose(
                        score.worst_ratio, worst.score.worst_ratio, rel_tol=1e-6
                    )
            except (InputError, AssertionError):  # the learner or the bound insists on the horizon
                continue
            if shows:
                break
        else:
            hints, losses = padded(worst.hints, worst.losses, rules.horizon)
            score = self._as_replayed(hints, losses)
        verdict = "inconclusive" if score.verdict != worst.score.verdict else score.verdict
        told = slice(score.worst_round)
        return score.case(in_words(hints[told], losses[told], rules), losses, hints), verdict

    def _tables(self, worst: Game, records: Records) -> Iterator[tuple[Array, Array]]:
        """The shortest first. A learner or a bound that is tuned to the horizon may need all its rounds."""
        horizon = self.referee.rules.horizon
        hints, losses = worst.hints[: worst.score.worst_round], worst.losses[: worst.score.worst_round]
        if worst.score.verdict == "refuted":
            broken = [(era, record) for (era, _), record in records.best.items() if record.ratio > 1]
            _, earliest = min(broken, key=lambda found: (found[1].ratio < 1.001, found[0], -found[1].ratio))
            start = self._play(earliest.whole)
            if start.score.verdict == "refuted":
                hints, losses = Shrinker(self.referee, start, SHRINKING_SHARE * self.budget).shrunk()
        for rounds in sorted({len(hints), min(len(hints) + 1, horizon), horizon}):
            table = padded(hints, losses, rounds)
            if rounds > len(hints) and np.linalg.norm(losses, axis=1).max() < 0.999:
                table[1][-1] = table[0][-1] * (1 - 1e-15)  # a last loss of norm G
            yield table

    def _as_replayed(self, hints: Array, losses: Array, loss_bound: float = 1.0, runs: int = 1) -> Score:
        """As a game of its own, whose horizon is its length."""
        rules = replace(self.referee.rules, horizon=len(hints), loss_bound=loss_bound)
        referee, rounds = replace(self.referee, rules=rules, looks_at_horizon=False), Rounds.of(losses, hints)
        return referee.play(rounds.hints, rounds.losses, False, self.luck if runs > 1 else None, runs).score
