"""Which tasks the search runs, and with how much work."""

from collections.abc import Iterator
from dataclasses import dataclass

from hintsight.audit.checkpoints import ladder
from hintsight.checker.archive import Archive
from hintsight.checker.climbing import SEARCH_RUNS, Task
from hintsight.checker.game import Game

OPENINGS = 100  # that are played at the full horizon, if half the budget pays for them
MET = 0.999  # a ratio that meets the bound exactly. It seldom rises, so it gets less work
MOST_PASSES, GAMES_IN_A_PASS = 5, 3000

Generations = Iterator[list[Task]]


@dataclass(frozen=True)
class Schedule:
    """Each generation's tasks have one horizon, and are chosen from what the archive holds by then."""

    game: Game
    archive: Archive
    budget: float
    close_call: float  # the ratio above which the bound gets further passes

    def generations(self) -> Generations:
        """The openings, one pass up the ladder, and more passes if the bound is nearly broken."""
        full = self.archive.horizon
        allowance = min(OPENINGS * self._cost(full), max(self.budget / 2, 1.5 * self._cost(full)))
        yield [Task(full, allowance, openings=True)]
        yield from self._pass(ladder(full), self.budget)
        yield from self._further_passes()

    def _further_passes(self) -> Generations:
        """They take the last three steps to the horizon of the close call, and end after two without a gain."""
        archive, heights = self.archive, [self.archive.worst_fitness]
        while self.close_call < heights[-1] < MET and len(heights) < MOST_PASSES:
            if len(heights) > 2 and heights[-1] < 1.0003 * heights[-3]:
                return
            longest_first = reversed(ladder(archive.horizon))
            horizon = min(longest_first, key=lambda each: abs(archive.fitness_at(each) - heights[-1]))
            work = min(self.budget, GAMES_IN_A_PASS * self._cost(horizon))
            yield from self._pass(ladder(horizon)[-3:], archive.work + work)
            heights.append(archive.worst_fitness)

    def _pass(self, horizons: list[int], limit: float) -> Generations:
        """Shares the work up to `limit` among the horizons. The longer ones get more work, but fewer games."""
        weights = [horizon**0.4 for horizon in horizons]
        for step, horizon in enumerate(horizons):
            is_met = MET < self.archive.worst_fitness <= 1
            left, cost = (limit / 2 if is_met else limit) - self.archive.work, self._cost(horizon)
            if left < 8 * cost:
                return
            yield from self._step(horizon, max(left * weights[step] / sum(weights[step:]) / 8, cost))

    def _step(self, horizon: int, allowance: float) -> Generations:
        """Spends about eight allowances: four on stretched and new plans, and the rest on climbing from the best."""
        shorter = self.archive.best((horizon + 1) // 2, 2) if horizon > 1 else []
        tasks = [Task(horizon, allowance, parent) for parent in shorter]
        tasks += [Task(horizon, allowance)] * (4 - len(tasks))
        if not self.archive.ranked(horizon):
            tasks.append(Task(horizon, allowance, openings=True))
        yield tasks
        if parents := self.archive.best(horizon, 3):
            parents += self.archive.fastest_rising(horizon, but=parents)
            yield [Task(horizon, allowance / 2, parent) for parent in parents]
            yield [Task(horizon, allowance, parent) for parent in self.archive.best(horizon, 2)]

    def _cost(self, horizon: int) -> float:
        return self.game.work(horizon) * (SEARCH_RUNS if self.game.runs.is_random else 1)
