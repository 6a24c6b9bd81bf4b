"""From the search's records to an answer. Nothing is reported that has not been played again."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from hintsight.checker.answer import Answer, Case, Verdict
from hintsight.checker.growth import growth
from hintsight.checker.plans import Plan
from hintsight.checker.records import Record, Records
from hintsight.checker.referee import GAME_WORK, Game, Referee, padded
from hintsight.checker.scores import FEWEST_RUNS, MOST_RUNS, Score
from hintsight.checker.shrinking import Shrinker
from hintsight.checker.wording import in_words
from hintsight.errors import InputError
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user.learners import Contestant
from hintsight.user.parameters import label
from hintsight.user.rounds import Rounds

FINALISTS = 10  # of a random learner's records
SHRINKING_SHARE, FINALISTS_SHARE, VERDICT_SHARE = 0.15, 0.2, 0.2  # of the budget


@dataclass(frozen=True)
class Findings:
    referee: Referee
    contestant: Contestant
    budget: float
    seed: int

    def of_search(self, records: Records) -> Answer:
        late = records.ranked(len(records.eras) - 1)[:1]
        if self.referee.random:
            answer = self.of_rounds(*self._finalist(records.ranked()[:FINALISTS] + late))
            long_run = [self._play(record.whole, FEWEST_RUNS).score.long_run_ratio for record in late]
        else:
            answer, long_run = self._of_worst(records), [record.ratio for record in late]
        steady = self._play(records.steady[1], FEWEST_RUNS).score if records.steady else None
        return replace(
            answer,
            long_run_ratio=min(long_run[0], answer.worst_ratio) if late else math.nan,
            growth=growth(steady),
            searched=dict(records.games.most_common()),
            notes=list(records.notes),
        )

    def of_rounds(self, hints: Array, losses: Array) -> Answer:
        """A random learner gets luck that chose no game, so its mean is free of selection."""
        affordable = int(VERDICT_SHARE * self.budget / (len(hints) + GAME_WORK))
        runs = min(max(affordable, FEWEST_RUNS), MOST_RUNS) if self.referee.random else 1
        score = self._as_replayed(hints, losses, runs=runs, stream="verdict")
        return score.answer(self._case(score, hints, losses), self.contestant.name, self._setting, runs)

    @property
    def _setting(self) -> str:
        contestant = self.contestant
        own_file = None if contestant.built_in else contestant.file
        title = label(Path(own_file.path).name, contestant.parameters) if own_file else contestant.title
        return f"{title} {self.referee.rules}"

    def _case(self, score: Score, hints: Array, losses: Array) -> Case:
        told = slice(score.worst_round)
        return score.case(in_words(hints[told], losses[told], self.referee.rules), losses, hints)

    def _luck(self, stream: str) -> np.random.Generator | None:
        return seeds.generator(self.seed, "check", stream) if self.referee.random else None

    def _play(self, plan: Plan, runs: int = 1) -> Game:
        return self.referee.play(
            *plan.rounds(), plan.greedy, self._luck("choice"), runs if self.referee.random else 1
        )

    def _finalist(self, finalists: list[Record]) -> tuple[Array, Array]:
        """The rounds of the record that does best on more runs. They go on to the horizon if that matters."""

        def second_look(record: Record) -> float:
            runs = int(FINALISTS_SHARE * self.budget / FINALISTS / self.referee.work(record.round))
            return float(self._play(record.plan, min(max(runs, 8), MOST_RUNS)).score.likely_ratios.max())

        plan = max(finalists, key=second_look).plan
        with suppress(InputError):  # the learner or the bound insists on the horizon
            if np.allclose(self._as_replayed(*plan.rounds()).ratios, self._play(plan).score.ratios):
                return plan.rounds()
        return padded(*plan.rounds(), self.referee.rules.horizon)

    def _of_worst(self, records: Records) -> Answer:
        worst = self._play(records.ranked()[0].whole)
        witness, verdict = self._witness(worst, records)
        answer = replace(worst.score.answer(witness, self.contestant.name, self._setting, 1), verdict=verdict)
        if witness.ratio < answer.worst_ratio - 1e-9 * abs(answer.worst_ratio):
            return answer
        return replace(answer, worst_ratio=witness.ratio, worst_round=witness.round)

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
            except InputError:  # the learner or the bound insists on the horizon
                continue
            if shows:
                break
        else:
            hints, losses = padded(worst.hints, worst.losses, rules.horizon)
            score = self._as_replayed(hints, losses)
        verdict = "inconclusive" if score.verdict != worst.score.verdict else score.verdict
        return self._case(score, hints, losses), verdict

    def _tables(self, worst: Game, records: Records) -> Iterator[tuple[Array, Array]]:
        """The shortest first. A learner or a bound that is tuned to the horizon may need all its rounds."""
        horizon = self.referee.rules.horizon
        hints, losses = worst.hints[: worst.score.worst_round], worst.losses[: worst.score.worst_round]
        if worst.score.verdict == "refuted":
            start = self._play(_plainest(records).whole)
            if start.score.verdict == "refuted":
                hints, losses = Shrinker(self.referee, start, SHRINKING_SHARE * self.budget).shrunk()
        for rounds in sorted({len(hints), min(len(hints) + 1, horizon), horizon}):
            table = padded(hints, losses, rounds)
            if rounds > len(hints) and np.linalg.norm(losses, axis=1).max() < 0.999:
                table[1][-1] = table[0][-1] * (1 - 1e-15)  # a last loss of norm G
            yield table

    def _as_replayed(
        self, hints: Array, losses: Array, loss_bound: float = 1.0, runs: int = 1, stream: str = "choice"
    ) -> Score:
        """As a game of its own, whose horizon is its length."""
        rules = replace(self.referee.rules, horizon=len(hints), loss_bound=loss_bound)
        referee, rounds = replace(self.referee, rules=rules, looks_at_horizon=False), Rounds.of(losses, hints)
        return referee.play(rounds.hints, rounds.losses, False, self._luck(stream), runs).score


def _plainest(records: Records) -> Record:
    """Of those that break the bound: an early one, made of few different rounds, and not a close call."""

    def effort(record: Record) -> tuple[bool, float]:
        rows = (
            sum(min(len(phase.pattern), phase.length) for phase in record.plan.phases)
            + 4 * record.plan.greedy
        )
        return record.ratio < 1.001, record.round * min(rows, 16) ** 0.5

    return min((record for record in records.ranked() if record.ratio > 1), key=effort)
