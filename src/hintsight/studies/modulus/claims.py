"""How the moduli of L_p balls, and the proxy for the L₁ ball, are judged."""

import math

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_least, at_most, near
from hintsight.audit.claims import HINT_PAPER, Finding, Witness, claim
from hintsight.numerics.arrays import Array
from hintsight.study import Record, Records, Results

ROUNDING = 1e-12
EXPONENT_TOLERANCE = 0.01
CODE = ("hintsight.geometry.modulus.shallowest_chord", "hintsight.geometry.modulus.hanner_modulus")


def _agrees_with_hanner(runs: Records) -> Check:
    curves = runs.where(kind="modulus")
    distance = np.abs(curves.column("optimised") - curves.column("hanner")).max()
    return at_most("distance of the optimised modulus from Hanner's formula", distance, ROUNDING)


@claim(
    "lp-modulus-printed",
    work=HINT_PAPER,
    location="After Definition 2.1, and Section 5",
    title="The modulus of the $L_p$ ball, as printed",
    statement=r"For $1 < p \leq 2$ the $L_p$ ball has modulus of convexity $\delta(\epsilon) = (p-1)\epsilon^2$.",
    code=CODE,
    erratum=r"An error in a constant: the modulus is at least $(p-1)\epsilon^2/8$, and no larger constant holds for "
    r"small $\epsilon$. On the disc, Pythagoras gives $\delta(1) = 1 - \sqrt{3}/2$, not 1. The theorems and their "
    r"rates stand, but with the printed constant Theorem 3.3's bound would be eight times smaller.",
    headline=True,
)
def printed(results: Results) -> Finding:
    runs = results["moduli"]
    chords, disc = runs.where(kind="chord"), runs.one(kind="chord", p=2)
    flat = runs.one(kind="modulus", set="l1")["optimised"]
    curves = [run for run in runs.where(kind="modulus") if 1 < run["p"] <= 2]
    ratios = np.concatenate([run["optimised"] / run["printed"] for run in curves])
    return Finding(
        checks=[
            *(at_least(f"δ(1), p = {run['p']:g}", run["depth"], run["printed"], ROUNDING) for run in chords),
            at_least("largest δ over the printed value", ratios.max(), 1, ROUNDING),
        ],
        controls=[
            at_least("δ of the flat L₁ ball against the disc's value", flat.max(), disc["printed"], ROUNDING)
        ],
        premises=[
            _agrees_with_hanner(runs),
            at_least("distance between a witness's points", chords.column("distance").min(), 1 - ROUNDING),
            at_most("norm of a witness's points", chords.column("largest_norm").max(), 1 + ROUNDING),
        ],
        evidence={f"modulus_p{run['p']:g}": run["depth"] for run in chords}
        | {"least_ratio": ratios.min(), "largest_ratio": ratios.max()},
        witness=Witness(
            "Two points of the disc at distance 1, whose midpoint is far less deep than printed.",
            "chord",
            {"p": disc["p"], "length": disc["length"]},
            {name: disc[name] for name in ("x1", "x2", "y1", "y2", "distance", "depth", "printed")},
        ),
    )


def _room(run: Record, factor: float = 1.0) -> float:
    """The least δ(ε) − factor·Cε^q over the lengths tried."""
    return (run["optimised"] - factor * run["C"] * run["lengths"] ** run["q"]).min()


@claim(
    "lp-modulus",
    work=HINT_PAPER,
    location="Definition 2.1 and its examples, corrected",
    title="The constants that every bound uses",
    statement=r"The $L_p$ ball has $\delta(\epsilon) \geq (p-1)\epsilon^2/8$ for $1 < p \leq 2$, and "
    r"$\delta(\epsilon) \geq \epsilon^p/(p 2^p)$ for $p \geq 2$; an ellipsoid has the disc's modulus. For $p = 1$ and "
    r"$p = \infty$, $\delta = 0$. The radii $r$ and $R$ are 1 and $d^{1/2 - 1/p}$, the smaller first.",
    assumptions=[r"$d \geq 2$"],
    code=["hintsight.geometry.action_sets.LpBall", "hintsight.geometry.modulus.search_chord", *CODE],
    erratum=r"A slip in Definition 2.1: $(C, q)$-uniform convexity must mean $\delta(\epsilon) \geq C\epsilon^q$. With "
    r"the printed equality not even the disc qualifies. The proofs use only the inequality.",
)
def corrected(results: Results) -> Finding:
    runs = results["moduli"]
    curves, searches, radii = (runs.where(kind=kind) for kind in ("modulus", "search", "radii"))
    curved, flat = (
        [run for run in curves if (1 < run["p"] < math.inf) == wanted] for wanted in (True, False)
    )
    ellipse = curves.one(set="ellipsoid")
    over_bound = ellipse["optimised"] / (ellipse["C"] * ellipse["lengths"] ** 2)

    def lower_bound(name: str, factor: float) -> Check:
        return at_least(name, min(_room(run, factor) for run in curved), -ROUNDING)

    def is_flat(name: str, sets: list[Record]) -> Check:
        return at_most(f"largest δ, {name}", max(np.abs(run["optimised"]).max() for run in sets), ROUNDING)

    return Finding(
        checks=[
            lower_bound("least δ less C·ε^q, in the plane", 1),
            at_least(
                "the same, searched for in more dimensions",
                min(s["depth"] - s["C"] for s in searches),
                -ROUNDING,
            ),
            is_flat("p = 1 and p = ∞", flat),
            at_most(
                "r and R less those found",
                np.abs(radii.column("declared") - radii.column("found")).max(),
                ROUNDING,
            ),
        ],
        controls=[lower_bound("least δ less 1.1·C·ε^q", 1.1), is_flat("an ellipse", [ellipse])],
        premises=[
            _agrees_with_hanner(runs),
            at_least(
                "searched δ less Hanner's",
                (searches.column("depth") - searches.column("hanner")).min(),
                -ROUNDING,
            ),
        ],
        constants={f"{name}_{run['set']}": run[name] for run in curved for name in "Cq"},
        evidence={
            "distance_from_hanner": _agrees_with_hanner(runs).value,
            "disc_least_ratio": over_bound.min(),
            "disc_largest_ratio": over_bound.max(),
        },
    )


def without_logarithm(run: Record) -> Array:
    return run["regret"] / np.sqrt(1 + np.log(run["rounds"] + 1))


@claim(
    "l1-proxy",
    work=HINT_PAPER,
    location="Section 5, after Theorem 5.1",
    title="An inscribed $L_p$ ball does not rescue the $L_1$ ball",
    statement=r"Algorithm 1 on the largest $L_p$ ball inside the $L_1$ ball guarantees only $\tilde{O}(\sqrt{T})$ "
    r"there, at the best $p = 1 + \tilde{O}(1/\sqrt{T})$.",
    assumptions=[
        "the corrected modulus",
        "$d = 2$",
        "the guarantee is evaluated, and played for one short horizon",
    ],
    code=["hintsight.hints.bounds.theorem_3_3", "hintsight.hints.algorithm_one.AlgorithmOne"],
)
def proxy(results: Results) -> Finding:
    runs, margin = results["proxy"], results.settings.margin
    tuned, fixed, game = (runs.one(kind=kind) for kind in ("tuned", "fixed", "played"))
    rounds = tuned["rounds"]

    def root(series: str, curve: Array, decisive: bool = False) -> Rate:
        return Rate(f"{series}, evaluated", rates.exponent(rounds, curve), 0.5, EXPONENT_TOLERANCE, decisive)

    guarantee = root("guarantee over √ln T", without_logarithm(tuned))
    best_p = root("√ln T over p − 1", np.sqrt(1 + np.log(rounds + 1)) / (tuned["p"] - 1))
    # As p → 1 the guarantee is d^(3/2)·ln T/(α(p−1)) + (p−1)·T·ln d.
    limit = 2 * math.sqrt(2**1.5 * math.log(2) / margin)
    constant = without_logarithm(tuned)[-1] / math.sqrt(rounds[-1])
    return Finding(
        checks=[
            guarantee.check,
            best_p.check,
            at_most(
                "regret/guarantee, played",
                game["regret"] / game["guarantee"],
                1,
                game["error"] / game["guarantee"],
            ),
            at_least("regret over the L₁ ball's minimax value, played", game["regret"] / game["value"], 1),
        ],
        controls=[root("guarantee over √ln T at a fixed p", without_logarithm(fixed)).check],
        premises=[
            near("largest L₁ norm on the inscribed ball", game["largest_l1_norm"], 1, ROUNDING),
            near("guarantee over its limit in closed form", constant / limit, 1, EXPONENT_TOLERANCE),
        ],
        rates=[guarantee, best_p],
        constants={"G": 1, "alpha": margin, "d": 2},
        evidence={
            "constant": constant,
            "limit": limit,
            "played_horizon": game["played"],
            "played_p": game["p"],
            "played_regret": game["regret"],
            "played_value": game["value"],
            "played_guarantee": game["guarantee"],
        },
    )
