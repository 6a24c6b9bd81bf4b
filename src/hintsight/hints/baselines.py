"""The learners that the paper compares its own with."""

import math

import numpy as np

from hintsight.geometry.action_sets import ActionSet, Polytope
from hintsight.geometry.hull_projection import project_onto_hull
from hintsight.geometry.oracles import Body, minimise
from hintsight.geometry.projection import project
from hintsight.hints.players import CompiledLearner, Memory
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel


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
