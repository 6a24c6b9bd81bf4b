"""The search's schedule: stages of errands, whose records are pooled after each stage."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

import numpy as np

from hintsight.checker.dice import Dice
from hintsight.checker.errands import Errand, search_runs
from hintsight.checker.frames import Frame
from hintsight.checker.records import Fault, Records, eras
from hintsight.checker.referee import Referee
from hintsight.errors import InputError
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array

ERRANDS = 8  # in a stage, which is also the most cores that help
FEWEST_STAGES, MOST_STAGES = 3, 10
FORCING_GAMES = 60
POLISHING_WORK = 16_000
GAMES_IN_ERRAND = 6  # of full length, where the budget allows

RunAll = Callable[..., Iterator[Records]]  # like `map` over `Search.carry_out`


class Order(NamedTuple):
    errand: Callable[[Errand, int], None]
    era: int
    allowance: float


@dataclass(frozen=True)
class Search:
    """`guard` is entered around all that runs the user's code."""

    referee: Referee
    frames: list[Frame]
    budget: float
    seed: int
    guard: Callable[[], AbstractContextManager[object]]

    def run(self, cores: int | None, progress: Callable[[float], object]) -> Records:
        """Until the budget is spent or the bound is broken. Neither depends on the number of cores."""
        records = Records(eras(self.referee.rules.horizon))
        full = self._work(records.eras[-1][-1])
        forcing = min(max(self.budget / 5, 1.5 * full), FORCING_GAMES * full)  # two games on any budget
        records.absorb(self.carry_out(Order(Errand.force, 0, forcing), records, -1))
        records.absorb(self.carry_out(Order(Errand.open, 0, self.budget / 12), records, -2))
        polishing = min(self.budget / 3, POLISHING_WORK)
        with _workers(self, cores) as run_all:
            records = self._stages(records, self.budget - polishing, run_all, progress)
        if self._broken(records) is None and not records.fault:
            # Two rounds are cheap to search well, and are often where a bound is tightest.
            for step, era in enumerate([min(1, len(records.eras) - 1), int(np.argmax(records.peaks()))]):
                records.absorb(self.carry_out(Order(Errand.polish, era, polishing / 2), records, -3 - step))
        if records.fault and self._broken(records) is None:
            self._report(records.fault)
        if records.fault:
            records.notes[f"Another fault: {records.fault.message}."] = None
        return records

    def _stages(
        self, records: Records, budget: float, run_all: RunAll, progress: Callable[[float], object]
    ) -> Records:
        rng, idle, number = seeds.generator(self.seed, "check", "orders"), np.zeros(len(records.eras)), 1
        while records.work < budget:
            broken, before = self._broken(records), np.array(records.peaks())
            orders = self._orders(records, rng, broken, idle, budget - records.work)
            for found in run_all(orders, [records] * len(orders), range(number, number + len(orders))):
                records = _pooled(records, found)
                progress(min(records.work / self.budget, 1))
            if broken is not None or records.fault:
                break
            np.add.at(idle, [order.era for order in orders if order.errand is Errand.climb], 1)
            idle[records.peaks() > before + 1e-3 * abs(before)] = 0
            number += len(orders)
        return records

    def _report(self, fault: Fault) -> NoReturn:
        """Plays the game again, since the place of an error in the user's code does not leave a worker."""
        try:
            self.referee.play(*fault.plan.rounds(), fault.plan.greedy)
        except InputError as error:
            raise InputError(fault.message) from error.__cause__
        raise InputError(fault.message)

    def carry_out(self, order: Order, records: Records, number: int) -> Records:
        dice = Dice(self.referee.rules, self.frames, seeds.generator(self.seed, "check", "errand", number))
        errand = Errand(self.referee, dice, records.for_errand(), order.allowance)
        with self.guard():
            order.errand(errand, order.era)
        return errand.records

    def _work(self, rounds: int) -> float:
        return self.referee.work(rounds, search_runs(rounds) if self.referee.random else 1)

    def _broken(self, records: Records) -> int | None:
        """The first era in which the bound is broken. A random learner's records are too noisy to stop on."""
        limit = 1.5 if self.referee.random else 1
        return next((era for era, peak in enumerate(records.peaks()) if peak > limit), None)

    def _orders(
        self, records: Records, rng: np.random.Generator, broken: int | None, idle: Array, left: float
    ) -> list[Order]:
        """`idle` counts the climbs in each era since its record last rose."""
        full = GAMES_IN_ERRAND * self._work(records.eras[-1][-1])
        stages = min(max(self.budget / (ERRANDS * full), FEWEST_STAGES), MOST_STAGES)
        allowance = min(self.budget / stages, left + 1) / ERRANDS
        last = max(sum(self._work(era[-1]) <= allowance / 2 for era in records.eras) - 1, 0)
        ahead = Errand.climb if self.referee.random else Errand.look_ahead
        if broken is not None:  # one more stage, for a shorter counterexample
            earlier = [max(min(broken, last + 1) - step, 0) for step in (1, 2)]
            kinds = [Errand.explore, ahead, Errand.climb] if broken else []
            return [Order(errand, era, allowance / 3) for era in earlier for errand in kinds]
        # The eras whose records come closest to the highest get most of the work, until they stop rising.
        peaks = np.nan_to_num(records.peaks()[: last + 1], neginf=0, posinf=2)
        weights = np.exp(8 * (peaks - peaks.max()) / max(abs(peaks.max()), 1e-9)) + 0.03
        weights /= 1 + (idle[: last + 1] / (1 + np.arange(last + 1) / 2)) ** 2
        weights[0] /= 4  # one round holds few surprises
        drawn = rng.choice(last + 1, 5, p=weights / weights.sum()).tolist()
        # Long games are too dear to refine much, so their shapes are found in shorter ones.
        shorter = [max(era - int(rng.integers(1, 5)), min(era, 5)) for era in (last, drawn[0])]
        if records.games.keys() <= {"forcing", "greedy"}:
            errands = [
                (errand, last) for errand in (Errand.switch_late, Errand.switch_early, Errand.vary_rhythm)
            ]
            errands += [(Errand.explore, era) for era in (last, shorter[0], last // 2, last // 3)]
            errands.append((ahead, min(last, 6)))
        else:
            early = records.work < self.budget / 2
            errands = [
                (ahead, int(rng.choice([drawn[1], drawn[1], shorter[0], last]))),
                (Errand.explore, last),
                (Errand.stretch, int(rng.choice([last, drawn[2]]))),
                (Errand.explore, last) if early else (ahead, shorter[1]),
                *((Errand.climb, era) for era in (last, shorter[1], *drawn[3:])),
            ]
        return [Order(errand, era, allowance) for errand, era in errands]


def _pooled(records: Records, found: Records) -> Records:
    """A new object, since the stage's other errands must all start from the old one."""
    pooled = Records(records.eras)
    pooled.absorb(records)
    pooled.absorb(found)
    return pooled


_inherited: list[Search] = []


def _inherit(search: Search) -> None:
    _inherited[:] = [search]
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, and without a traceback


def _carry_out(order: Order, records: Records, number: int) -> Records:
    return _inherited[0].carry_out(order, records, number)


@contextmanager
def _workers(search: Search, cores: int | None) -> Iterator[RunAll]:
    """Forked, so that they know a class from a notebook or a test, which no new process could import.

    Forking is safe only on Linux. Elsewhere the one process does it all.
    """
    can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    cores = min(cores or len(os.sched_getaffinity(0)), ERRANDS) if can_fork else 1
    if cores == 1:
        yield lambda *arguments: map(search.carry_out, *arguments)
        return
    pool = ProcessPoolExecutor(cores, multiprocessing.get_context("fork"), _inherit, (search,))
    try:
        yield lambda *arguments: pool.map(_carry_out, *arguments)
    except BrokenProcessPool as error:
        raise InputError("a process of the search died: try one core, or a shorter horizon") from error
    finally:
        pool.shutdown(cancel_futures=True)
