"""How the moduli of L_p balls, and the proxy for the L₁ ball, are judged."""

import math
from fractions import Fraction

import numpy as np

from hintsight.audit import rates
from hintsight.audit.certificates import certify
from hintsight.audit.certificates.modulus import shallow_chord
from hintsight.audit.checks import Check, Rate, at_least, at_most, near
from hintsight.audit.claims import HINT_PAPER, Finding, Witness, claim
from hintsight.numerics.arrays import Array
from hintsight.study import Result, StudyResults

ROUNDING = 1e-12
EXPONENT_TOLERANCE = 0.01
CODE = ("hintsight.geometry.modulus.shallowest_chord", "hintsight.geometry.modulus.hanner_modulus")


def _agrees_with_hanner(moduli: list[Result]) -> Check:
    distance = max(np.abs(each.optimised - each.hanner).max() for each in moduli)
    return at_most("distance of the optimised modulus from Hanner's formula", distance, ROUNDING)


@claim(
    "lp-modulus-printed",
    work=HINT_PAPER,
    location="After Definition 2.1, and Section 5",
    title=r"The $L_p$ ball has the modulus of convexity $(p-1)\epsilon^2$",
    statement=r"For $1 < p \leq 2$ the $L_p$ ball has modulus of convexity $\delta(\epsilon) = (p-1)\epsilon^2$.",
    code=[*CODE, "hintsight.audit.certificates.modulus.shallow_chord"],
    erratum=r"The constant is eight times too large: for short chords the modulus is about $(p-1)\epsilon^2/8$. "
    r"The definition just before it writes $\delta(\epsilon) = C\epsilon^q$ for brevity. We read that as an "
    "inequality, which is all that the proofs use, and count it as no fault.",
    erratum_kind="error",
    reach="It is a constant in an example. No theorem uses it, and no rate changes.",
    correction=r"Divide the constant by 8, and read the formula as a lower bound: "
    r"$\delta(\epsilon) \geq (p-1)\epsilon^2/8$.",
    corrected_by="lp-modulus",
)
def printed(results: StudyResults) -> Finding:
    chords = results.chord
    (disc,) = (chord for chord in chords if chord.p == 2)
    (shallower,) = (chord for chord in chords if chord.p != 2)
    ratios = np.concatenate([each.optimised / each.printed for each in results.moduli if 1 < each.p <= 2])
    return Finding(
        checks=[
            *(at_least(f"δ(1), p = {chord.p:g}", chord.depth, chord.printed, ROUNDING) for chord in chords),
            at_least("largest δ over the printed value", ratios.max(), 1, ROUNDING),
        ],
        controls=[
            at_least(
                f"δ(1), p = {shallower.p:g}, held to the disc's constant",
                shallower.depth,
                disc.printed,
                ROUNDING,
            )
        ],
        premises=[
            _agrees_with_hanner(results.moduli),
            at_least("distance between a witness's points", min(c.distance for c in chords), 1 - ROUNDING),
            at_most("norm of a witness's points", max(c.largest_norm for c in chords), 1 + ROUNDING),
        ],
        certificates=[certify(shallow_chord, p=str(Fraction(chord.p))) for chord in chords],
        evidence={"modulus_p2": disc.depth},
        witness=Witness(
            f"In the unit disc, the midpoint of a chord of length 1 lies {disc.depth:.3f} below the rim, where the "
            "printed modulus would put it at the centre.",
            "chord",
            {"p": disc.p},
            {"distance": disc.distance, "depth": disc.depth, "printed": disc.printed},
        ),
    )


def _above_power(name: str, moduli: list[Result], factor: float) -> Check:
    """Whether δ(ε) ≥ factor·Cε^q at every length tried."""
    room = min((each.optimised - factor * each.constant * each.lengths**each.power).min() for each in moduli)
    return at_least(name, room, -ROUNDING)


def _is_flat(name: str, moduli: list[Result]) -> Check:
    return at_most(f"largest δ, {name}", max(np.abs(each.optimised).max() for each in moduli), ROUNDING)


@claim(
    "lp-modulus",
    work=HINT_PAPER,
    location="The examples after Definition 2.1, corrected",
    origin="correction",
    covers=["Definition 2.1"],
    title=r"The $L_p$ ball has a modulus of convexity of at least $(p-1)\epsilon^2/8$",
    statement=r"The $L_p$ ball has $\delta(\epsilon) \geq (p-1)\epsilon^2/8$ for $1 < p \leq 2$, which is an "
    r"eighth of the printed value. It has $\delta(\epsilon) \geq \epsilon^p/(p 2^p)$ for $p \geq 2$; an ellipsoid has "
    r"the disc's modulus. For $p = 1$ and $p = \infty$, $\delta = 0$. The radii $r$ and $R$ are 1 and "
    r"$d^{1/2 - 1/p}$, the smaller first.",
    assumptions=[r"$d \geq 2$"],
    code=["hintsight.geometry.action_sets.LpBall", "hintsight.geometry.modulus.search_chord", *CODE],
    credit="These constants are classical, and follow from Hanner's formula for the modulus. Nothing here is new.",
)
def corrected(results: StudyResults) -> Finding:
    moduli, searches = results.moduli, results.higher_dimensions
    curved = [each for each in moduli if 1 < each.p < math.inf]
    flat = [each for each in moduli if each.p in (1, math.inf)]
    (ellipse,) = (each for each in moduli if each.set == "ellipsoid")
    radius_gap = max(np.abs(radii.declared - radii.found).max() for radii in results.radii)
    return Finding(
        checks=[
            _above_power("least δ less C·ε^q, in the plane", curved, 1),
            at_least("the same in more dimensions", min(s.depth - s.constant for s in searches), -ROUNDING),
            _is_flat("p = 1 and p = ∞", flat),
            at_most("r and R less those found", radius_gap, ROUNDING),
        ],
        controls=[_above_power("least δ less 1.1·C·ε^q", curved, 1.1), _is_flat("an ellipse", [ellipse])],
        premises=[
            _agrees_with_hanner(moduli),
            at_least("searched δ less Hanner's", min(s.depth - s.hanner for s in searches), -ROUNDING),
        ],
    )


def _keeps_guarantee(name: str, game: Result) -> Check:
    return at_most(f"regret/guarantee, {name}", game.regret / game.guarantee, 1, game.error / game.guarantee)


@claim(
    "l1-proxy",
    work=HINT_PAPER,
    location="Section 5, after Theorem 5.1",
    title=r"Playing on an $L_p$ ball inside the $L_1$ ball guarantees only about $\sqrt{T}$",
    statement=r"Algorithm 1 on the largest $L_p$ ball inside the $L_1$ ball guarantees only $\tilde{O}(\sqrt{T})$ "
    r"there, at the best $p = 1 + \tilde{O}(1/\sqrt{T})$.",
    assumptions=[
        "the corrected modulus",
        "$d = 2$",
        "the guarantee is a formula that we evaluate, and play for one short horizon",
    ],
    code=["hintsight.hints.bounds.theorem_3_3", "hintsight.hints.algorithm_one.AlgorithmOne"],
)
def proxy(results: StudyResults) -> Finding:
    tuned, game, margin = results.guarantees.tuned, results.proxy, results.settings.margin
    root_log, value = np.sqrt(1 + np.log(tuned.rounds + 1)), results.proxy_value.regret[-1]

    def root(series: str, curve: Array) -> Rate:
        return Rate(f"{series}, evaluated", rates.exponent(tuned.rounds, curve), 0.5, EXPONENT_TOLERANCE)

    guarantee = root("guarantee over √ln T", tuned.regret / root_log)
    best_p = root("√ln T over p − 1", root_log / (results.guarantees.best_powers - 1))
    # As p → 1 the guarantee is d^(3/2)·ln T/(α(p−1)) + (p−1)·T·ln d.
    limit = 2 * math.sqrt(2**1.5 * math.log(2) / margin)
    constant = tuned.regret[-1] / root_log[-1] / math.sqrt(tuned.horizon)
    return Finding(
        checks=[_keeps_guarantee("at the best p", game)],
        controls=[_keeps_guarantee("on the inscribed disc", results.round_proxy)],
        premises=[
            guarantee.check,
            best_p.check,
            near("guarantee over its limit in closed form", constant / limit, 1, EXPONENT_TOLERANCE),
            near("largest L₁ norm on the inscribed ball", game.largest_l1_norm, 1, ROUNDING),
            at_least("regret over the L₁ ball's exact value", game.regret / value, 1),
        ],
        rates=[guarantee, best_p],
        constants={"G": 1, "alpha": margin, "d": 2},
    )
