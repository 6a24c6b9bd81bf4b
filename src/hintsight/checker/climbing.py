"""One task of the search: pick the best of some plans, and climb from it by random mutations."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from hintsight.checker.archive import Archive, Fault, fitness
from hintsight.checker.game import Game, Plan, Trial
from hintsight.errors import InputError

SAMPLING_SHARE = 0.3  # of a task's work, which goes into choosing where to start
STRETCHES = 12  # of a shorter plan that are tried
SEARCH_RUNS = 3  # the fewest with which a random learner plays a plan
PATIENCE = 100  # plans in a row without a real gain, after which a task ends
REAL_GAIN = 1e-4  # as a share of the fitness. A plan with more parts must gain that much to be kept


@dataclass(frozen=True)
class Task:
    """It starts from its `parent`, which is stretched if it has another horizon, or else from new plans."""

    horizon: int
    allowance: float
    parent: Plan | None = None
    openings: bool = False  # whether the new plans are the game's openings, and not random ones


class Climber:
    """Carries out one task. It has its own random stream and archive, so any process may run it."""

    def __init__(self, game: Game, full_horizon: int, task: Task, rng: np.random.Generator) -> None:
        self.game, self.task, self.rng, self.archive = game, task, rng, Archive(full_horizon)
        self.draws = self._new_draws()  # the same for every plan, so that they compare fairly

    def run(self) -> Archive:
        with self.game.theorem.running():
            best = self._start()
            if best and not self.task.openings:
                best = self._climb(best)
            # It was chosen for its luck too, so it is filed with new draws.
            if best and self.game.runs.is_random:
                self.draws = self._new_draws() + self._new_draws()
                best = self._play(best.plan)
            if best:
                self.archive.add(best)
        return self.archive

    def _start(self) -> Trial | None:
        best, share = None, 1 if self.task.openings else SAMPLING_SHARE
        for tried, plan in enumerate(self._candidates(), 1):
            trial = self._play(plan)
            if trial and (best is None or fitness(trial) > fitness(best)):
                best = trial
            if self.archive.work >= share * self.task.allowance or tried >= PATIENCE:
                break
        return best

    def _candidates(self) -> Iterator[Plan]:
        game, task = self.game, self.task
        if task.openings:
            return game.openings(task.horizon)
        if task.parent is None:
            return (game.draw(task.horizon, self.rng) for _ in count())
        if task.parent.horizon == task.horizon:
            return iter([task.parent])
        return (game.stretch(task.parent, task.horizon, self.rng) for _ in range(STRETCHES))

    def _climb(self, best: Trial) -> Trial:
        """Keeps each mutation that is no worse. One that gains is made again, from the same random numbers."""
        failures, stream = 0, self.rng.bit_generator
        while self.archive.work < self.task.allowance and failures < PATIENCE:
            before, height = stream.state, fitness(best)
            trial, failures = self._play(self.game.mutate(best, self.rng)), failures + 1
            if trial and fitness(trial) > height + REAL_GAIN * abs(np.nan_to_num(height, neginf=0)):
                best, failures, stream.state = trial, 0, before
            elif trial and fitness(trial) >= height and trial.plan.parts <= best.plan.parts:
                best = trial
        return best

    def _play(self, plan: Plan) -> Trial | None:
        game, archive = self.game, self.archive
        try:
            trial = game.play(plan, self.draws)
        except InputError as error:
            archive.work += game.work(plan.horizon)
            if reason := game.why_skipped(plan):
                archive.notes.add(reason)
            else:
                archive.faults.setdefault(plan.horizon, Fault(plan, str(error)))
            return None
        archive.count(trial)
        if not game.runs.is_random or self.task.openings:
            archive.add(trial)
        return trial

    def _new_draws(self) -> list[int]:
        """A random learner's work is shared evenly between more plans and more runs of each."""
        affordable = self.task.allowance / self.game.work(self.task.horizon)
        runs = SEARCH_RUNS if self.task.openings else max(round(math.sqrt(affordable)), SEARCH_RUNS)
        return self.rng.integers(2**63, size=runs).tolist()
