"""What a benchmark is: our way and a baseline, timed in the same run."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """`run()` does `amount` units of work, such as rounds. A slow baseline may be given fewer."""

    name: str
    run: Callable[[], object]
    amount: float = 1
    once: bool = False  # a second run would find the first one's results

    def rate(self) -> float:
        """Units a second: the best of the runs that fit in two seconds, after one that compiles."""
        times: list[float] = []
        while len(times) < 2 or (sum(times[1:]) < 2 and len(times) < 6):
            start = time.perf_counter()
            self.run()
            times.append(time.perf_counter() - start)
            if self.once:
                return self.amount / times[0]
        return self.amount / min(times[1:])


@dataclass(frozen=True)
class Case:
    """`target` is the least speed-up over the baseline that we aim for."""

    ours: Work
    baseline: Work | None = None
    unit: str = "rounds"
    interface: str = "Python"
    target: float | None = None
