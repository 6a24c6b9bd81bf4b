"""What the game asks of a learner and of an adversary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.geometry.oracles import Body
from hintsight.hints import hint_table
from hintsight.hints.hint_table import HintTable
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import by_reference

NO_TABLE, NO_FIELDS = hint_table.empty(0), np.dtype(float)


class Learner(Protocol):
    """Any object with these two methods can play. One that integrates also has the regret's `error`."""

    def act(self, hint: Array) -> Array: ...

    def update(self, loss: Array) -> None: ...


def name_of(learner: Learner) -> str:
    """For messages."""
    return getattr(learner, "name", type(learner).__name__)


@by_reference
class State(NamedTuple):
    """What a compiled learner remembers. All share this type, so one compiled loop plays them all."""

    numbers: Array  # a kernel names them by `my = state.numbers.view(ITS_FIELDS)[0]`
    point: Array  # the iterate of a learner that descends
    cumulative_loss: Array  # of a learner that follows a leader
    by_hint: HintTable  # the cumulative loss under each hint, of Algorithm 2
    scratch: Array


Step = Callable[[Body, State, Array, Array], None]


def fields(*names: str) -> np.dtype:
    """The names of a learner's numbers."""
    return np.dtype([(name, float) for name in names])


def blank_state(dimension: int, named: np.dtype = NO_FIELDS) -> State:
    point, cumulative_loss, scratch = np.zeros((3, dimension))
    return State(np.zeros(1, named).view(float), point, cumulative_loss, NO_TABLE, scratch)


class CompiledLearner:
    """A learner made of two kernels, which the compiled loop calls without passing through Python.

    `choose(body, state, hint, action)` writes the action; `learn(body, state, hint, loss)` follows it.
    Its vectors start at zero, and so do those of its `named` numbers that are not given.
    """

    def __init__(
        self, action_set: ActionSet, choose: Step, learn: Step, named: np.dtype = NO_FIELDS, **given: float
    ) -> None:
        self.body, self.choose, self.learn = action_set.body, choose, learn
        self.state, self._hint = blank_state(action_set.dimension, named), np.zeros(action_set.dimension)
        for name, value in given.items():
            self.state.numbers.view(named)[name] = value

    def reserve(self, rounds: int) -> None:
        """Makes room for that many more rounds, since a kernel cannot grow its state."""

    def act(self, hint: Array) -> Array:
        self.reserve(1)
        self._hint = self._vector(hint)
        action = np.empty_like(self._hint)
        self.choose(self.body, self.state, self._hint, action)
        return action

    def update(self, loss: Array) -> None:
        self.learn(self.body, self.state, self._hint, self._vector(loss))

    def _vector(self, values: Array) -> Array:
        vector = np.array(values, dtype=float)
        if vector.shape != self._hint.shape:  # a kernel checks no index
            raise InputError(f"the set has dimension {len(self._hint)}, but got shape {vector.shape}")
        return vector


Response = Callable[[Body, Array, Array, Array, Array, Array], None]


@dataclass(frozen=True)
class Adversary:
    """A source of hints and losses, with the promises that the game holds it to.

    `blocks(size)` starts it afresh, and yields (hints, losses) with `size` rows, or fewer at its end.
    An adaptive one also has a kernel or a function `respond(body, cumulative_loss, action, hint, loss, scratch)`,
    which sees the action and may overwrite the planned loss.
    """

    blocks: Callable[[int], Iterator[tuple[Array, Array]]]
    margin: float  # α; -1 promises nothing
    loss_bound: float = 1.0  # G
    respond: Response | None = None
