"""What the game asks of a learner and of an adversary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from hintsight.geometry.oracles import Body
from hintsight.numerics.arrays import Array


class Learner(Protocol):
    """Any object with these two methods can play."""

    def act(self, hint: Array) -> Array: ...

    def update(self, loss: Array) -> None: ...


class Integrating(Learner, Protocol):
    """A learner whose actions are integrals, and which estimates their effect on the regret."""

    @property
    def error(self) -> float: ...


class Memory(NamedTuple):
    scalars: Array
    vectors: Array


Step = Callable[[Body, Memory, Array, Array], None]


class CompiledLearner:
    """A learner made of two kernels, which the compiled loop calls without passing through Python.

    `choose(body, memory, hint, action)` writes the action; `learn(body, memory, hint, loss)` follows it.
    """

    def __init__(self, body: Body, choose: Step, learn: Step, scalars: list[float], vectors: Array) -> None:
        self.body, self.choose, self.learn = body, choose, learn
        self.memory = Memory(np.array(scalars, dtype=float), vectors)

    def reserve(self, rounds: int) -> None:
        """Makes room for that many more rounds, since a kernel cannot grow its memory."""

    def act(self, hint: Array) -> Array:
        self.reserve(1)
        self._hint = np.array(hint, dtype=float)
        action = np.empty_like(self._hint)
        self.choose(self.body, self.memory, self._hint, action)
        return action

    def update(self, loss: Array) -> None:
        self.learn(self.body, self.memory, self._hint, np.array(loss, dtype=float))


Response = Callable[[Body, Array, Array, Array, Array, Array], None]


@dataclass(frozen=True)
class Adversary:
    """A source of hints and losses, with the promises that the game holds it to.

    `blocks(size)` starts it afresh, and yields (hints, losses) with `size` rows, or fewer at its end.
    An adaptive one also has a kernel `respond(body, cumulative_loss, action, hint, loss, scratch)`,
    which sees the action and may overwrite the planned loss.
    """

    blocks: Callable[[int], Iterator[tuple[Array, Array]]]
    margin: float  # α; -1 promises nothing
    loss_bound: float = 1.0  # G
    respond: Response | None = None
