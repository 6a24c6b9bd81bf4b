"""The search for a game that breaks a bound: MAP-Elites (Mouret and Clune, 2015), on a ladder of horizons.

The archive keeps the best plan of each kind at each horizon. Short games are cheap and worst cases often keep
their shape, so the search works upwards: it stretches the best plans of one horizon to the next, draws new
ones, and climbs from the fittest by mutation. It is a heuristic, and can miss a game that is unlike all its plans.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from hintsight.checker.archive import Archive, Elite, Fault
from hintsight.checker.climbing import SEARCH_RUNS, Task
from hintsight.checker.game import Game, Plan
from hintsight.checker.schedule import Schedule
from hintsight.errors import InputError
from hintsight.numerics.progress import Progress
from hintsight.user.runs import FEWEST_RUNS, draws

RunAll = Callable[[Sequence[Task]], Iterator[Archive]]


def search(schedule: Schedule, run_all: RunAll, progress: Progress, stop: bool) -> None:
    """Fills the schedule's archive. It ends early if the learner fails or, with `stop`, if the bound is broken."""
    game, archive, horizon = schedule.game, schedule.archive, schedule.archive.horizon
    for tasks in schedule.generations():
        for found in run_all(tasks):
            archive.merge(found)
            progress(min(archive.work / schedule.budget, 1))
        if tasks[0].horizon < horizon:
            _promote(game, archive, tasks[0].horizon)
        if horizon in archive.faults or (stop and _is_broken(game, archive)):
            return


def _promote(game: Game, archive: Archive, horizon: int) -> None:
    """Only full games count. So a short one that fails, or beats them all, is played as the start of one."""
    if fault := archive.faults.pop(horizon, None):
        _play_in_full(game, archive, fault.plan)
    best = next(iter(archive.ranked(horizon)), None)
    if best and best.fitness > archive.worst_fitness + 1e-9 and best not in archive.promoted:
        archive.promoted.add(best)
        _play_in_full(game, archive, best.plan)


def _play_in_full(game: Game, archive: Archive, plan: Plan) -> None:
    plan = plan.lasting(archive.horizon)
    try:
        trial = game.play(plan, draws(0, "promotion", 2 * SEARCH_RUNS), thorough=True)
    except InputError as error:
        if not game.why_skipped(plan):
            archive.faults.setdefault(archive.horizon, Fault(plan, str(error)))
        return
    archive.count(trial)
    archive.add(trial)


def _is_broken(game: Game, archive: Archive) -> bool:
    """A random learner may only have been unlucky, so its worst game is filed again, with many new runs."""
    if game.runs.is_random and archive.worst and archive.worst.fitness > 1:
        with suppress(InputError):
            trial = game.play(archive.worst.plan, draws(0, "confirmation", FEWEST_RUNS))
            archive.count(trial)
            archive.worst = Elite(float(trial.score.sure_ratios.max()), trial.plan)
    return archive.worst_fitness > 1
