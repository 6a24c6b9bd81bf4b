"""How the steps of Theorem 3.3's proof, and the doubling trick, are judged."""

import math

import numpy as np

from hintsight.audit.checks import Check, at_least, at_most, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim, stays_within_bound, worst_ratio
from hintsight.studies.thm_3_3.slopes import forced_rate
from hintsight.study import Results

# A round's allowance for rounding. Both lemmas can hold with equality, which no bracket can decide.
ROUNDING = 1e-7
PRINTED_MODULUS = 8  # the paper's (p-1)ε² over the true (p-1)ε²/8
VALID_HINTS = r"$\|v_t\|_2 = 1$, $\|c_t\|_2 \leq G$ and $c_t \cdot v_t \geq \alpha \|c_t\|_2$"


def disc_ratio(margin: float) -> float:
    """True over claimed exp-concavity on the disc: 1/max cos ψ·sin²(ψ+θ), with cos θ = α.

    The maximum has tan(ψ+θ)·tan ψ = 2, a quadratic in tan ψ.
    """
    theta = math.acos(margin)
    psi = math.atan2(4 * margin, math.sqrt(9 - margin**2) + 3 * math.sin(theta))
    return 1 / (math.cos(psi) * math.sin(psi + theta) ** 2)


@claim(
    "prop-2.2",
    work=HINT_PAPER,
    location="Proposition 2.2",
    title="EWOO on the virtual losses",
    statement=r"On $\beta$-exp-concave losses, EWOO has regret at most $\frac{d}{\beta} (1 + \ln(T+1))$.",
    assumptions=[r"the losses are the virtual ones, with $\beta$ from Lemma 3.1"],
    code=["hintsight.numerics.gibbs.ewoo.EWOO", "hintsight.hints.virtual_regret.best_virtual_losses"],
)
def proposition(results: Results) -> Finding:
    paths = results["games"].where(kind="path")
    overconfident = results["games"].where(kind="overconfident")
    return Finding(
        checks=[stays_within_bound("virtual losses", paths), long_enough(results.settings.horizon)],
        controls=[stays_within_bound("virtual losses, β far too large", overconfident)],
        evidence={"paths": len(paths), "rounds": paths[0]["rounds"][-1]},
        worst_ratio=worst_ratio(paths),
    )


@claim(
    "virtual-curvature",
    work=HINT_PAPER,
    location="Before Lemma 3.1, and Section 6",
    title="The virtual loss is curved across the hint only",
    statement=r"On a $(C, q)$-uniformly convex set, the virtual loss is constant along the hint, and uniformly convex "
    r"of power $q$ across it: at a midpoint it is at least $\alpha \|c\|_2 r C (\|x^\perp - y^\perp\|_2 / R)^q$ below "
    "its mean at the ends.",
    assumptions=[VALID_HINTS, "the paper states no constant; this one follows from its proof of Lemma 3.1"],
    code=["hintsight.hints.virtual_regret.virtual_loss"],
)
def curvature(results: Results) -> Finding:
    runs = results["shapes"].where(kind="curvature")
    least, on_cube = (
        min(run["least_ratio"] for run in runs if (run["p"] == math.inf) == flat) for flat in (False, True)
    )
    return Finding(
        checks=[
            at_least("midpoint's gap over the promised one", least, 1),
            at_most("change along the hint", runs.column("shift").max(), ROUNDING),
        ],
        controls=[at_least("the same gap on the cube, over the L₈ ball's", on_cube, 1)],
        evidence={"least_ratio": least},
    )


@claim(
    "lemma-3.1",
    work=HINT_PAPER,
    location="Lemma 3.1",
    title="The virtual loss is exp-concave",
    statement=r"On a $(C, 2)$-uniformly convex set, the virtual loss is $\frac{8 \alpha C r}{G R^2}$-exp-concave.",
    assumptions=[VALID_HINTS, r"$C = (p-1)/8$ on the $L_p$ ball, not the printed $p - 1$"],
    code=["hintsight.hints.virtual_regret.largest_exp_concavity", "hintsight.hints.bounds.exp_concavity"],
)
def exp_concave(results: Results) -> Finding:
    found = results["shapes"].where(kind="parameter")
    disc, ratios = found.where(set="disc"), found.column("ratio")
    deficit = results["shapes"].where(kind="midpoints").column("deficit").max()
    # On the disc the claimed parameter is α.
    closed_form = np.array([run["margin"] * disc_ratio(run["margin"]) for run in disc])
    measured = disc.column("parameter")
    ratio, error = ratios.min(), ratios.min() - (ratios - found.column("error")).min()
    return Finding(
        checks=[
            at_least("true over claimed parameter", ratio, 1, error),
            at_most("midpoint's deficit in up to 20 dimensions", deficit, ROUNDING),
        ],
        controls=[
            at_least(
                "true over claimed, printed modulus", ratio / PRINTED_MODULUS, 1, error / PRINTED_MODULUS
            )
        ],
        premises=[at_most("gap to the disc's closed form", abs(measured / closed_form - 1).max(), 1e-4)],
        evidence={"smallest_ratio": ratio, "largest_ratio": ratios.max()}
        | {f"disc_ratio_alpha{run['margin']:g}": run["ratio"] for run in disc},
    )


@claim(
    "lemma-3.2",
    work=HINT_PAPER,
    location="Lemma 3.2, equation (1)",
    title="Real regret is at most virtual regret",
    statement=r"Pushing $\hat{x}_t$ along $-v_t$ attains its virtual loss, and the regret of Algorithm 1 is at most "
    "that of its inner learner on the virtual losses.",
    assumptions=[VALID_HINTS],
    code=["hintsight.hints.algorithm_one.AlgorithmOne", "hintsight.hints.virtual_regret.best_virtual_losses"],
)
def reduction(results: Results) -> Finding:
    paths = results["games"].where(kind="path")
    bracket = paths.column("bracket").max()

    def both(suffix: str, note: str) -> list[Check]:
        return [
            at_most(f"loss less virtual loss{note}", paths.column(f"push_gap{suffix}").max(), ROUNDING),
            at_most(
                f"real less virtual regret, a round{note}",
                paths.column(f"excess{suffix}").max(),
                ROUNDING,
                bracket,
            ),
        ]

    return Finding(
        checks=[*both("", ""), long_enough(results.settings.horizon)],
        controls=both("_unpushed", ", without the push"),
        evidence={
            "paths": len(paths),
            "bracket_per_round": bracket,
            "largest_slack": max((run["virtual_regret"] - run["regret"]).max() for run in paths),
        },
    )


@claim(
    "alpha-doubling",
    work=HINT_PAPER,
    location="After Theorem 3.3",
    title=r"$\alpha$ need not be known",
    statement=r"A doubling trick gives Theorem 3.3's rate without knowing $\alpha$. Our copy lacks the appendix, so "
    r"the scheme and its bound are ours: $(2^{K+1} - 1) B_1 + 2GRK$, where $K = \lceil \log_2(1/\alpha) \rceil$ and "
    r"$B_1$ is the theorem's bound at $\alpha = 1$.",
    assumptions=["those of Theorem 3.3", "$G$ is known"],
    code=["hintsight.hints.doubling.DoublingAlgorithmOne", "hintsight.hints.doubling.doubling_bound"],
)
def doubling(results: Results) -> Finding:
    runs = results["games"].where(kind="doubling")
    allowed = np.ceil(-np.log2(runs.column("margin")))
    return Finding(
        checks=[
            stays_within_bound("the doubling trick", runs),
            at_most("restarts less K", (runs.column("restarts") - allowed).max(), 0),
            long_enough(results.settings.horizon),
        ],
        controls=[stays_within_bound("restarts without halving", results["games"].where(kind="no halving"))],
        rates=[
            forced_rate(run, f"mirror, α = {run['margin']:g}")
            for run in runs.where(adversary="mirror")
            if run["margin"] < 1
        ],
        evidence={
            "restarts": runs.one(adversary="staircase")["restarts"],
            "smallest_margin": runs.column("margin").min(),
            "largest_ratio_to_known_margin": runs.column("known_ratio").max(),
        },
        worst_ratio=worst_ratio(runs),
    )
