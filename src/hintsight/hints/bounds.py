"""Upper bounds on the regret, with the paper's own constants. Most map round numbers to bounds."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from hintsight.errors import InputError
from hintsight.hints.terms import Bound
from hintsight.numerics.arrays import Array

if TYPE_CHECKING:
    from hintsight.geometry.action_sets import ActionSet

MARGIN_ROUNDING = 1e-12  # a margin of exactly ½ must not be taken for less


def exp_concavity(action_set: ActionSet, margin: float, loss_bound: float = 1.0) -> float:
    """Lemma 3.1's parameter β = 8αCr/(GR²)."""
    if action_set.convexity_power != 2:
        raise InputError(f"Algorithm 1 needs a strongly convex set, and {action_set.name} is not one")
    curvature = action_set.convexity_constant * action_set.inner_radius / action_set.outer_radius**2
    return 8 * margin * curvature / loss_bound


def theorem_3_3(action_set: ActionSet, margin: float, loss_bound: float = 1.0) -> Bound:
    """dGR²(1 + ln(T+1))/(8αCr)."""
    scale = loss_bound * action_set.dimension / exp_concavity(action_set, margin)
    return lambda rounds: scale * (1 + np.log(rounds + 1))


def halvings(margin: float) -> int:
    """⌈log₂(1/α)⌉: how often the guess α = 1 must be halved to fit."""
    return math.ceil(-math.log2(margin * (1 + MARGIN_ROUNDING)))


def doubling(action_set: ActionSet, margin: float, loss_bound: float = 1.0) -> Bound:
    """Ours: (2^(K+1) − 1)·B₁(T) + 2GRK, where K = ⌈log₂(1/α)⌉ and B_a is Theorem 3.3's bound for margin a.

    The regret is at most the sum of the epochs' regrets. An epoch with guess 2^−k sees only that margin or
    more, so it costs at most 2^k·B₁, and k ≤ K. The round that ends it costs at most 2GR.
    As 2^K < 2/α, the first term is below 4·B_α.
    """
    restarts, unit_margin = halvings(margin), theorem_3_3(action_set, 1.0, loss_bound)
    dropped = 2 * loss_bound * action_set.outer_radius * restarts
    return lambda rounds: (2 ** (restarts + 1) - 1) * unit_margin(rounds) + dropped


def leader_constant(action_set: ActionSet, hint: Array | None, margin: float = 1.0) -> float:
    """(‖v‖_K·R^q/(2Cα))^(1/(q-1)), with ‖v‖_K ≤ 1/r for no hint in particular."""
    q = action_set.convexity_power
    if q == math.inf:
        raise InputError(f"the bound needs a uniformly convex set, and {action_set.name} is not one")
    hint_gauge = 1 / action_set.inner_radius if hint is None else float(action_set.gauge(hint))
    # In logarithms, because R^q/C overflows for large q.
    log_curvature = math.log(2 * action_set.convexity_constant) - q * math.log(action_set.outer_radius)
    return math.exp((math.log(hint_gauge / margin) - log_curvature) / (q - 1))


def _leader_growth(q: float, scale: float) -> Bound:
    """`scale` times the paper's bound on Σ t^(-1/(q-1))."""
    if q == 2:
        return lambda rounds: scale * (1 + np.log(rounds))
    return lambda rounds: scale * (q - 1) / (q - 2) * rounds ** ((q - 2) / (q - 1))


def lemma_4_1_terms(action_set: ActionSet, hint: Array, losses: Array) -> Array:
    """The summands of Lemma 4.1's bound, which are the right-hand sides of equation (4).

    They are infinite from the first round that breaks the lemma's condition Σc·v ≥ 0.
    """
    constant, q = leader_constant(action_set, hint), action_set.convexity_power
    along_hint, norms = np.cumsum(losses @ hint), np.linalg.norm(losses, axis=1)
    # A zero loss adds nothing, even where the lemma's term reads 0/0.
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = np.where(norms > 0, norms * (norms / abs(along_hint)) ** (1 / (q - 1)), 0.0)
    return np.where(np.logical_or.accumulate(along_hint < 0), np.inf, constant * terms)


def lemma_4_1_with_margin(
    action_set: ActionSet, hint: Array, margin: float, loss_bound: float = 1.0
) -> Bound:
    """The two corollaries of Lemma 4.1, for one valid hint."""
    constant = leader_constant(action_set, hint, margin)
    return _leader_growth(action_set.convexity_power, loss_bound * constant)


def theorem_4_2(action_set: ActionSet, margin: float, hint_count: int = 1, loss_bound: float = 1.0) -> Bound:
    """|V| times the bound of Lemma 4.1, with ‖v‖_K ≤ 1/r."""
    constant = leader_constant(action_set, None, margin)
    return _leader_growth(action_set.convexity_power, hint_count * loss_bound * constant)


def gradient_descent(action_set: ActionSet, loss_bound: float = 1.0, step: float = 1.0) -> Bound:
    """2RG√(2T), with s + 1/s for the 2 if the step is s times the usual one.

    For the optimistic version G is the `guess_error`.
    """
    return lambda rounds: (step + 1 / step) * action_set.outer_radius * loss_bound * np.sqrt(2.0 * rounds)


def guess_error(margin: float, loss_bound: float = 1.0, trust: float = 1.0) -> float:
    """The farthest that a loss can be from the guess trust·αG·v: it is zero, or of norm G at the margin."""
    return loss_bound * max(trust * margin, math.sqrt(1 - trust * (2 - trust) * margin**2))


def surrogate_exponent(q: float) -> float:
    """e = (q-2)/(2(q-1)), which is half of Theorem 4.2's exponent."""
    return (q - 2) / (2 * (q - 1))


def surrogate_descent(ball: ActionSet, margin: float, loss_bound: float = 1.0) -> Bound:
    """Ours, on the L_q ball: (2G/α)(1 + ln T) for q = 2, and (2G/(αe))·(α²dT/(1-e))^e above.

    Above 2, the losses' total norm over G may stand for T.
    """
    scale, e = 2 * loss_bound / margin, surrogate_exponent(ball.convexity_power)
    if e == 0:
        return _leader_growth(2, scale)
    return lambda rounds: scale / e * (margin**2 * ball.dimension * rounds / (1 - e)) ** e


def surrogate_descent_after_wrong_hints(margin: float, loss_bound: float, wrong_norms: Array) -> Array:
    """Ours, on the Euclidean ball after B hints with c·v ≤ 0: √(1+B) times (2G/α)(1 + ln T), plus 4G√B.

    `wrong_norms` has ‖c‖ for those rounds, and zero for the others. The trust is at least 1/√(1+B). The
    step's denominator gains √W, with W = Σ‖c‖² ≤ G²B over those rounds: their own steps cost √W, and the ball's
    diameter 2√W. Leaning the wrong way costs trust·‖c‖/2 a round, which sums to at most G√B if these losses have
    norm G. Shorter ones can cost up to G·√(B·log₂(1+B))/2, and then their sum is used.
    """
    count, shares = np.cumsum(wrong_norms > 0), (wrong_norms / max(loss_bound, 1e-300)) ** 2
    leaning = np.cumsum(wrong_norms / np.sqrt(1 + np.cumsum(shares) - shares)) / 2
    if_right = _leader_growth(2, 2 * loss_bound / margin)(np.arange(1, len(count) + 1))
    root = loss_bound * np.sqrt(count)
    return np.sqrt(1 + count) * if_right + 3 * root + np.maximum(root, leaning)


def surrogate_leader(ball: ActionSet, margin: float, loss_bound: float = 1.0) -> Bound:
    """Ours. The surrogate is (R+r)‖c‖-Lipschitz in ‖·‖_q.

    By Lindqvist's inequality ‖x‖_q^q exceeds its tangents by κ‖y-x‖_q^q, with 1/κ = 2^(q-1) - 1. So the
    leader moves (q(R+r)‖c‖/(κΛ))^(1/(q-1)) at most, with Λ ≥ rαΣ‖c‖.
    """
    q, lipschitz = ball.convexity_power, ball.outer_radius + ball.inner_radius
    # The factor 2 stays outside the root, since its power overflows for large q.
    movement = 2 * (q * lipschitz * (1 - 2 ** (1 - q)) / (ball.inner_radius * margin)) ** (1 / (q - 1))
    return _leader_growth(q, loss_bound * lipschitz * movement)
