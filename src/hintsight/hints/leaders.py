"""Two ways to steady Follow-the-Leader on an L_q ball with q ≥ 2. Neither is in the paper."""

import math

from hintsight.geometry.action_sets import ActionSet
from hintsight.geometry.oracles import Body, add, dot, minimise, power
from hintsight.hints.baselines import accumulate
from hintsight.hints.players import CompiledLearner, State, fields
from hintsight.hints.surrogate import ball_from_l2_up
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

SMOOTHED = fields("variance_a_round", "variance")  # G²/d and G²t/d
SURROGATES = fields("inner_radius", "curvature")  # r and Λ


class SmoothedLeader(CompiledLearner):
    """Plays -∇(A^p + Σᵢ(kᵢ² + G²t/d)^(p/2))^(1/p), for one fixed hint on an axis of an L_q ball.

    A is the cumulative loss along the hint, kᵢ are its other coordinates, and p = q/(q-1).
    """

    def __init__(self, action_set: ActionSet, loss_bound: float = 1.0) -> None:
        ball = ball_from_l2_up(action_set, "the smoothed leader")
        variance = loss_bound**2 / ball.dimension
        super().__init__(ball, _play_smoothed, accumulate, SMOOTHED, variance_a_round=variance)


@round_kernel
def _play_smoothed(body: Body, state: State, hint: Array, action: Array) -> None:
    my, cumulative, smoothed = state.numbers.view(SMOOTHED)[0], state.cumulative_loss, state.scratch
    my.variance += my.variance_a_round
    for i in range(len(hint)):
        smoothed[i] = math.sqrt(cumulative[i] ** 2 + (my.variance if hint[i] ** 2 <= 0.5 else 0.0))
    minimise(body, smoothed, action)
    for i in range(len(hint)):
        action[i] *= cumulative[i] / smoothed[i] if smoothed[i] else 0.0


class SurrogateLeader(CompiledLearner):
    """Plays x̄ - r(1 - ‖x̄‖_q^q)v/q, where x̄ follows the leader of that point's losses.

    Their sum is C·x̄ + Λ‖x̄‖_q^q/q up to a constant, with C = Σc and Λ = r·Σc·v, so x̄ is the plain leader
    scaled by min(1, (‖C‖_p/Λ)^(1/(q-1))).
    """

    def __init__(self, action_set: ActionSet) -> None:
        ball = ball_from_l2_up(action_set, "the surrogate leader")
        super().__init__(ball, _play_surrogates, _add_surrogate, SURROGATES, inner_radius=ball.inner_radius)


@round_kernel
def _play_surrogates(body: Body, state: State, hint: Array, action: Array) -> None:
    my, q = state.numbers.view(SURROGATES)[0], body.p
    pull = -minimise(body, state.cumulative_loss, action)
    share = pull / max(my.curvature, pull) if pull else 0.0
    size = power(share, 1 / (q - 1))
    for i in range(len(hint)):
        action[i] = size * action[i] - my.inner_radius * (1 - size * share) * hint[i] / q


@round_kernel
def _add_surrogate(body: Body, state: State, hint: Array, loss: Array) -> None:
    my = state.numbers.view(SURROGATES)[0]
    add(loss, state.cumulative_loss)
    my.curvature += my.inner_radius * dot(loss, hint)
