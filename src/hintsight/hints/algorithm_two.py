"""Algorithm 2: one Follow-the-Leader for each distinct hint."""

import math

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.geometry.oracles import Body, dot, minimise
from hintsight.hints.players import CompiledLearner, Memory
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

LARGEST_HINT_TABLE = 2**26  # numbers, or 512 MB


class AlgorithmTwo(CompiledLearner):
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
    if memory.scalars[0] and dot(hint, hint):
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
