"""Surrogate descent, which is not in the paper: it answers both conjectures of its Section 6.

The surrogate is the idea of Bhaskara, Cutkosky, Kumar and Purohit (ICML 2020).
"""

import math

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet, LpBall
from hintsight.geometry.oracles import Body, dot, power, power_sum
from hintsight.geometry.projection import project
from hintsight.hints.bounds import surrogate_exponent
from hintsight.hints.players import CompiledLearner, State, fields
from hintsight.hints.terms import ORTHOGONAL
from hintsight.numerics.arrays import Array
from hintsight.numerics.compiled import round_kernel

SURROGATE = fields(
    "margin",  # α
    "loss_bound",  # G
    "scale",  # k = (bG/(αd))^e/b
    "exponent",  # b = 1 − e
    "curvature",  # Λ, which is α·Σ‖c‖, and Σλc·v for q = 2
    "trust",  # λ, which is 1 while every hint is right
    "wrong",  # W, the sum of ‖c‖² over the rounds with c·v ≤ 0
)


@round_kernel
def _act(body: Body, state: State, hint: Array, action: Array) -> None:
    """x = x̄ − λ(1 − ‖x̄‖_q^q)·v/q: the further inside x̄ is, the more it leans on the hint."""
    my, inner, q = state.numbers.view(SURROGATE)[0], state.point, body.p
    lean = my.trust * (1 - power_sum(q, inner)) / q
    for i in range(len(hint)):
        action[i] = inner[i] - lean * hint[i]


@round_kernel
def _update(body: Body, state: State, hint: Array, loss: Array) -> None:
    """A projected gradient step of size 1/(kΛ^b + √W) on f(x̄) = c·x̄ + λ(c·v)(‖x̄‖_q^q − 1)/q."""
    my, inner, q = state.numbers.view(SURROGATE)[0], state.point, body.p
    norm, bend = math.sqrt(dot(loss, loss)), my.trust * dot(loss, hint)
    if bend > my.trust * ORTHOGONAL * norm:
        my.curvature += bend if q == 2 else my.margin * norm
    else:  # f is not convex, so the step is on c·x̄ alone
        bend, my.wrong = 0.0, my.wrong + norm**2
        my.trust = 1 / math.sqrt(1 + my.wrong / my.loss_bound**2)
    inverse_step = my.scale * power(my.curvature, my.exponent) + math.sqrt(my.wrong)
    if inverse_step > 0:
        moved = state.scratch
        for i in range(len(loss)):
            gradient = loss[i] + bend * math.copysign(power(abs(inner[i]), q - 1), inner[i])
            moved[i] = inner[i] - gradient / inverse_step
        project(body, moved, inner)


class SurrogateDescent(CompiledLearner):
    """Gradient descent on the loss of the leaning point, which is curved in x̄, on an L_q ball with q ≥ 2.

    It takes any hints. On the Euclidean ball it does not need their margin α.
    """

    def __init__(self, action_set: ActionSet, loss_bound: float = 1.0, margin: float = 0.0) -> None:
        ball = ball_from_l2_up(action_set, "surrogate descent")
        if ball.p > 2 and not 0 < margin <= 1:
            raise InputError(f"surrogate descent on {ball.name} needs a margin 0 < α ≤ 1, not {margin:g}")
        e = surrogate_exponent(ball.p)
        b = 1 - e
        scale = (b * loss_bound / (margin * ball.dimension)) ** e / b if e else 1.0
        numbers = {"margin": margin, "loss_bound": loss_bound, "scale": scale, "exponent": b, "trust": 1}
        super().__init__(ball, _act, _update, SURROGATE, **numbers)


def ball_from_l2_up(action_set: ActionSet, learner: str) -> LpBall:
    if not (isinstance(action_set, LpBall) and 2 <= action_set.p < math.inf):
        raise InputError(f"{learner} plays on L_q balls with 2 ≤ q < ∞, not on {action_set.name}")
    return action_set
