"""Learners that are not in the paper: candidates for the two conjectures of its Section 6."""

import math

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.geometry.oracles import Body, dot, minimise, power
from hintsight.hints.baselines import accumulate
from hintsight.hints.players import CompiledLearner, Memory
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel


def _ball_from_l2_up(action_set: ActionSet, learner: str) -> LpBall:
    if not (isinstance(action_set, LpBall) and 2 <= action_set.p < math.inf):
        raise InputError(f"{learner} plays on L_q balls with 2 ≤ q < ∞, not on {action_set.name}")
    return action_set


class SmoothedLeader(CompiledLearner):
    """Plays -∇(A^p + Σᵢ(kᵢ² + G²t/d)^(p/2))^(1/p), for one fixed hint on an axis of an L_q ball.

    A is the cumulative loss along the hint, kᵢ are its other coordinates, and p = q/(q-1).
    """

    def __init__(self, action_set: ActionSet, loss_bound: float = 1.0) -> None:
        ball = _ball_from_l2_up(action_set, "the smoothed leader")
        scalars = [loss_bound**2 / ball.dimension, 0]
        super().__init__(ball.body, _play_smoothed, accumulate, scalars, np.zeros((2, ball.dimension)))


@round_kernel
def _play_smoothed(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    memory.scalars[1] += memory.scalars[0]
    cumulative, smoothed = memory.vectors[0], memory.vectors[1]
    for i in range(len(hint)):
        smoothed[i] = math.sqrt(cumulative[i] ** 2 + (memory.scalars[1] if hint[i] ** 2 <= 0.5 else 0.0))
    minimise(body, smoothed, action)
    for i in range(len(hint)):
        action[i] *= cumulative[i] / smoothed[i] if smoothed[i] else 0.0


class SurrogateDescent(CompiledLearner):
    """On the Euclidean ball, plays x̄ + λ(‖x̄‖² - 1)v/2, with gradient descent on that point's loss.

    The loss is λ(c·v)-strongly convex in x̄, so the step is one over the sum of these and α is not needed.
    The trust λ is 1 while every hint is right. With W the sum of ‖c‖² over the rounds where c·v ≤ 0, it is
    1/√(1 + W/G²), and √W joins the step's denominator. Reconstructed from the idea of Bhaskara, Cutkosky,
    Kumar and Purohit (ICML 2020).
    """

    def __init__(self, action_set: ActionSet, loss_bound: float = 1.0) -> None:
        if action_set.name != "l2":
            raise InputError(f"surrogate descent plays on the Euclidean ball, not on {action_set.name}")
        scalars, inner_point = [loss_bound or 1.0, 0, 0], np.zeros((1, action_set.dimension))
        super().__init__(action_set.body, _lean_on_hint, _descend_surrogate, scalars, inner_point)


@round_kernel
def _trust(memory: Memory) -> float:
    return 1 / math.sqrt(1 + memory.scalars[2] / memory.scalars[0] ** 2)


@round_kernel
def _lean_on_hint(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    inner = memory.vectors[0]
    lean = _trust(memory) * (dot(inner, inner) - 1) / 2
    for i in range(len(hint)):
        action[i] = inner[i] + lean * hint[i]


@round_kernel
def _descend_surrogate(body: Body, memory: Memory, hint: Array, loss: Array) -> None:
    inner, curvature = memory.vectors[0], _trust(memory) * max(dot(loss, hint), 0.0)
    memory.scalars[1] += curvature
    if curvature == 0:
        memory.scalars[2] += dot(loss, loss)
    inverse_step = memory.scalars[1] + math.sqrt(memory.scalars[2])
    if inverse_step > 0:
        for i in range(len(loss)):
            inner[i] -= (loss[i] + curvature * inner[i]) / inverse_step
        size = max(math.sqrt(dot(inner, inner)), 1.0)
        for i in range(len(loss)):
            inner[i] /= size


class SurrogateLeader(CompiledLearner):
    """On an L_q ball, plays x̄ - r(1 - ‖x̄‖_q^q)v/q, where x̄ follows the leader of that point's losses.

    Their sum is C·x̄ + Λ‖x̄‖_q^q/q up to a constant, with C = Σc and Λ = r·Σc·v, so x̄ is the plain leader
    scaled by min(1, (‖C‖_p/Λ)^(1/(q-1))).
    """

    def __init__(self, action_set: ActionSet) -> None:
        ball = _ball_from_l2_up(action_set, "the surrogate leader")
        scalars, cumulative = [ball.inner_radius, 0], np.zeros((1, ball.dimension))
        super().__init__(ball.body, _play_surrogate_leader, _add_surrogate, scalars, cumulative)


@round_kernel
def _play_surrogate_leader(body: Body, memory: Memory, hint: Array, action: Array) -> None:
    radius, curvature = memory.scalars[0], memory.scalars[1]
    pull = -minimise(body, memory.vectors[0], action)
    share = pull / max(curvature, pull) if pull else 0.0
    size = power(share, 1 / (body.p - 1))
    for i in range(len(hint)):
        action[i] = size * action[i] - radius * (1 - size * share) * hint[i] / body.p


@round_kernel
def _add_surrogate(body: Body, memory: Memory, hint: Array, loss: Array) -> None:
    accumulate(body, memory, hint, loss)
    memory.scalars[1] += memory.scalars[0] * dot(loss, hint)
