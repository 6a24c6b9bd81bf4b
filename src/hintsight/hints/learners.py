"""The paper's learners that need no integral, and the baselines they are compared with."""

import math

import numpy as np

from hintsight.arrays import Array
from hintsight.compiled import round_kernel
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, Polytope
from hintsight.geometry.hull_projection import project_onto_hull
from hintsight.geometry.oracles import Body, minimise
from hintsight.geometry.projection import project
from hintsight.hints.players import CompiledLearner, Memory

LARGEST_HINT_TABLE = 2**26  # numbers, or 512 MB


class FollowTheLeader(CompiledLearner):
    """Plays the best action for the losses so far, and the centre while they sum to zero (Lemma 4.1)."""

    def __init__(self, action_set: ActionSet) -> None:
        super().__init__(action_set.body, _play_leader, accumulate, [], np.zeros((1, action_set.dimension)))


@round_kernel
def _play_leader(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    minimise(body, memory.vectors[0], action)


@round_kernel
def accumulate(body: Body, memory: Memory, hint: Array, loss: Array) -> None:
    """Keeps the cumulative loss in the first vector."""
    for i in range(len(loss)):
        memory.vectors[0, i] += loss[i]


class Naive(CompiledLearner):
    """Plays the extreme point in the direction -hint: the strategy that Section 3 warns against."""

    def __init__(self, action_set: ActionSet) -> None:
        super().__init__(action_set.body, _oppose_hint, accumulate, [], np.zeros((1, action_set.dimension)))


@round_kernel
def _oppose_hint(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    minimise(body, hint, action)


class HintSet(CompiledLearner):
    """Algorithm 2: one Follow-the-Leader for each distinct hint.

    With `net_cells`, each hint is first moved to the centre of its cell in a grid of that many cells an
    edge on the faces of the cube. The vectors are a hash table of (hint, cumulative loss), and a last
    row of scratch; the scalars are the cells, the number of distinct hints, and the round's row.
    """

    def __init__(self, action_set: ActionSet, net_cells: int = 0) -> None:
        table = np.zeros((1, 2 * action_set.dimension))
        super().__init__(action_set.body, _play_hints_leader, _charge_hint, [net_cells, 0, 0], table)

    @property
    def distinct_hints(self) -> int:
        return int(self.memory.scalars[1])

    def reserve(self, rounds: int) -> None:
        table, needed = self.memory.vectors, 3 * (self.distinct_hints + rounds) // 2 + 1
        if len(table) <= needed:
            shape = (2 ** needed.bit_length() + 1, table.shape[1])
            if math.prod(shape) > LARGEST_HINT_TABLE:
                raise InputError(
                    f"Algorithm 2 has no room for more than {self.distinct_hints} distinct hints"
                )
            self.memory = Memory(self.memory.scalars, np.zeros(shape))
            _rehash(table, self.memory.vectors)


def net_cells(margin: float, dimension: int) -> int:
    """Cells an edge for an α/2-net: a cell's half diagonal is √(d-1)/cells, and normalising shrinks it."""
    return max(math.ceil(2 * math.sqrt(dimension - 1) / margin), 1)


def net_size(margin: float, dimension: int) -> int:
    return 2 * dimension * net_cells(margin, dimension) ** (dimension - 1)


@round_kernel
def _find_row(table: Array, key: Array) -> tuple[int, bool]:
    """The row of `key`, and whether it had to be claimed. No hint is zero, so zero marks a free row."""
    mixed = 0.0
    for value in key:
        mixed = (mixed + value) * 0.7548776662466927
    slots = len(table) - 1
    row = (int(mixed * 2.0**50) * 0x2545F4914F6CDD1D >> 36) & (slots - 1)
    while True:
        same, free = True, True
        for i in range(len(key)):
            same &= table[row, i] == key[i]
            free &= table[row, i] == 0
        if same or free:
            for i in range(len(key)):
                table[row, i] = key[i]
            return row, free
        row = (row + 1) & (slots - 1)


@round_kernel
def _rehash(old: Array, new: Array) -> None:
    dimension = old.shape[1] // 2
    for entry in old[:-1]:
        row, _ = _find_row(new, entry[:dimension])
        for i in range(dimension, 2 * dimension):
            new[row, i] += entry[i]


@round_kernel
def snap_to_net(hint: Array, cells: float, out: Array) -> None:
    """Writes the centre of the hint's cell, on the surface of the cube."""
    face = 0
    for i in range(len(hint)):
        if abs(hint[i]) > abs(hint[face]):
            face = i
    for i in range(len(hint)):
        cell = min(math.floor((hint[i] / abs(hint[face]) + 1) / 2 * cells), cells - 1)
        out[i] = math.copysign(1.0, hint[i]) if i == face else (2 * cell + 1) / cells - 1


@round_kernel
def _play_hints_leader(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    key, dimension = hint, len(hint)
    if memory.scalars[0]:
        key = memory.vectors[-1, :dimension]
        snap_to_net(hint, memory.scalars[0], key)
    row, new = _find_row(memory.vectors, key)
    memory.scalars[1] += new
    memory.scalars[2] = row
    minimise(body, memory.vectors[row, dimension:], action)


@round_kernel
def _charge_hint(body: Body, memory: Memory, hint: Array, loss: Array) -> None:
    for i in range(len(loss)):
        memory.vectors[int(memory.scalars[2]), len(loss) + i] += loss[i]


class GradientDescent(CompiledLearner):
    """Projected gradient descent with the step √2·R/(G√t), which ignores the hints.

    With `guess_length` it is Rakhlin and Sridharan's optimistic version: it steps ahead along the guess
    `guess_length`·hint, and `loss_bound` then bounds the guess's error, not the loss.
    """

    def __init__(self, action_set: ActionSet, loss_bound: float = 1.0, guess_length: float = 0.0) -> None:
        first_step = math.sqrt(2) * action_set.outer_radius / (loss_bound or 1.0)
        centre = action_set.argmin(np.zeros(action_set.dimension))
        scalars = [first_step, 1, guess_length]
        flat = isinstance(action_set, Polytope)
        ahead, learn = (_step_ahead_on_hull, _descend_on_hull) if flat else (_step_ahead, _descend)
        choose = ahead if guess_length else _stay
        super().__init__(action_set.body, choose, learn, scalars, np.array([centre, centre]))


@round_kernel
def _stay(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    for i in range(len(action)):
        action[i] = memory.vectors[0, i]


@round_kernel
def _step(memory: Memory, direction: Array, length: float) -> None:
    """Leaves the point before its projection in the second vector."""
    length *= memory.scalars[0] / math.sqrt(memory.scalars[1])
    for i in range(len(direction)):
        memory.vectors[1, i] = memory.vectors[0, i] - length * direction[i]


@round_kernel
def _step_ahead(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    _step(memory, hint, memory.scalars[2])
    project(body, memory.vectors[1], action)


@round_kernel
def _descend(body: Body, memory: Memory, hint: Array, loss: Array) -> None:
    _step(memory, loss, 1.0)
    project(body, memory.vectors[1], memory.vectors[0])
    memory.scalars[1] += 1


@round_kernel
def _step_ahead_on_hull(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    _step(memory, hint, memory.scalars[2])
    project_onto_hull(body, memory.vectors[1], action)


@round_kernel
def _descend_on_hull(body: Body, memory: Memory, hint: Array, loss: Array) -> None:
    _step(memory, loss, 1.0)
    project_onto_hull(body, memory.vectors[1], memory.vectors[0])
    memory.scalars[1] += 1
