"""One check of one theorem, in any game: its options, the search, and the verdict."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from hintsight.checker.answer import Answer
from hintsight.checker.archive import Archive
from hintsight.checker.game import Game, Plan
from hintsight.checker.schedule import Schedule
from hintsight.checker.search import search
from hintsight.checker.verdict import Judge, raise_fault
from hintsight.checker.workers import Workers
from hintsight.errors import InputError
from hintsight.user.options import flag, positive, whole_number
from hintsight.user.terminal import PROGRESS_DELAY, progress_bar

WORTH_A_PROCESS = 150_000  # a smaller budget is spent before one has started
CLOSE_CALL = 0.93  # the ratio from which a little more work may break the bound
HORIZON, LONGEST_HORIZON = 1000, 10**6


def horizon_in(options: Mapping[str, Any]) -> int:
    return whole_number(options.get("horizon", HORIZON), "the horizon", LONGEST_HORIZON)


def default_budget(horizon: int, is_random: bool = False) -> float:
    """The work of a search, in rounds of a plain NumPy learner. At T = 1,000 it pays for 700 games."""
    budget = max(3500 * horizon, 30_000) if horizon < 200 else max(700_000, 150 * horizon)
    return max(budget, 1_500_000) if is_random else budget  # a mean takes many runs, however short the game


def run(
    game: Game,
    recipe: Callable[[], Game],
    setting: str,
    options: Mapping[str, Any],
    given: Plan | None = None,
) -> Answer:
    """Searches the game, or plays only the `given` plan. `recipe` makes the same game in another process."""
    horizon, seed = horizon_in(options), whole_number(options.get("seed", 0), "the seed", least=0)
    budget = positive(options.get("budget", default_budget(horizon, game.runs.is_random)), "the budget")
    cores = whole_number(options["cores"], "the number of cores") if "cores" in options else None
    cores = 1 if budget < WORTH_A_PROCESS and cores is None else cores
    up_to_constant = flag(options.get("up_to_constant", False), "up_to_constant")
    theorem, judge = game.theorem, Judge(game, f"{game.theorem.title} {setting}", budget, seed)
    if given:
        with theorem.running():
            return judge.of_late_rounds(given) if up_to_constant else judge.of_plan(given)
    with (
        Workers(game, recipe, horizon, seed, cores) as workers,
        progress_bar(f"check {theorem.contestant.name}", PROGRESS_DELAY) as progress,
        theorem.running(),
    ):
        share = 0.4 if game.runs.is_random else 1  # the rest buys the runs of the verdict
        # A short game's default budget is so small that any bound may have further passes.
        close_call = 0 if budget < WORTH_A_PROCESS and "budget" not in options else CLOSE_CALL
        archive = Archive(horizon)
        schedule = Schedule(game, archive, share * budget, math.inf if up_to_constant else close_call)
        search(schedule, workers.run_all, progress, stop=not up_to_constant)
        if not archive.worst:  # every game failed
            if fault := archive.faults.get(horizon):
                raise_fault(game, fault.plan, fault.message)
            raise InputError(f"no game could be played. {' '.join(archive.notes)}")
        return judge.up_to_constant(archive) if up_to_constant else judge.of_search(archive)
