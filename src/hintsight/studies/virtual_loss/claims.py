"""How the steps of Theorem 3.3's proof, and the doubling trick, are judged."""

import math

from hintsight.audit.checks import Check, at_least, at_most, bound_holds, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim
from hintsight.checker.evidence import unbroken
from hintsight.hints.theory.mirror import Mirror
from hintsight.study import Result, StudyResults
from hintsight.toolkit.limits import mirror_share, mirror_slope
from hintsight.toolkit.witnesses import worst_game

# A round's allowance for rounding. Both lemmas can hold with equality, which no bracket can decide.
ROUNDING = 1e-7
VALID_HINTS = r"$\|v_t\|_2 = 1$, $\|c_t\|_2 \leq G$ and $c_t \cdot v_t \geq \alpha \|c_t\|_2$"
DOUBLING_GAMES = {
    "doubling": "On the disc, the hint and the loss lean to opposite sides, and swap in every round.",
    "staircase": "On the disc, the hint and the loss lean to opposite sides, and ever further, to force each restart.",
}


def all_paths(results: StudyResults) -> list[Result]:
    return [results.mirror_path, results.fixed_hint_path, *results.random_path, *results.greedy_paths]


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
    covers=["Proposition 2.2"],
    title="EWOO has logarithmic regret on exp-concave losses",
    statement=r"On $\beta$-exp-concave losses, EWOO has regret at most $\frac{d}{\beta} (1 + \ln(T+1))$.",
    assumptions=[r"the losses are the virtual ones, with $\beta$ from Lemma 3.1"],
    code=["hintsight.numerics.gibbs.ewoo.EWOO", "hintsight.hints.virtual_regret.best_virtual_losses"],
)
def proposition(results: StudyResults) -> Finding:
    paths, margin = all_paths(results), results.settings.margin
    held = bound_holds("virtual losses", (path.virtual for path in paths))
    forced = results.mirror_path.virtual
    mirror, series = Mirror(margin, margin), f"mirror, α = {margin:g}"
    share = mirror_share(mirror, forced, series)
    return Finding(
        checks=[held, long_enough(results.settings.horizon)],
        controls=[bound_holds("virtual losses, β far too large", [results.overconfident.virtual])],
        rates=[mirror_slope(mirror, forced, series, decisive=True), share],
    )


@claim(
    "virtual-curvature",
    work=HINT_PAPER,
    location="Before Lemma 3.1, and Section 6",
    covers=["Equation (2)", "Equation (3)", "Figure 2", "Figure 3"],
    title="The virtual loss is curved across the hint only",
    statement=r"On a $(C, q)$-uniformly convex set, the virtual loss is constant along the hint, and uniformly convex "
    r"of power $q$ across it: at a midpoint it is at least $\alpha \|c\|_2 r C (\|x^\perp - y^\perp\|_2 / R)^q$ below "
    "its mean at the ends. Equation (3) promises more, from the distance between the pushed ends.",
    assumptions=[VALID_HINTS, "the paper states no constant; this one follows from its proof of Lemma 3.1"],
    code=["hintsight.hints.virtual_regret.virtual_loss"],
)
def curvature(results: StudyResults) -> Finding:
    found = results.curvatures
    least, on_cube = (min(curved.across_ratio for curved in kind) for kind in (found, results.cube))
    by_equation = min(curved.pushed_ratio for curved in found)
    return Finding(
        checks=[
            at_least("midpoint's gap over the promised one", least, 1),
            at_least("midpoint's gap over equation (3)'s", by_equation, 1),
        ],
        controls=[at_least("the same gap on the cube, over that of the ball with q = 8", on_cube, 1)],
        premises=[at_most("change along the hint", max(curved.shift for curved in found), ROUNDING)],
    )


@claim(
    "lemma-3.1",
    work=HINT_PAPER,
    location="Lemma 3.1",
    covers=["Lemma 3.1"],
    title="On a strongly convex set, the virtual loss is exp-concave",
    statement=r"On a $(C, 2)$-uniformly convex set, the virtual loss is $\frac{8 \alpha C r}{G R^2}$-exp-concave.",
    assumptions=[
        VALID_HINTS,
        r"$C = (p-1)/8$ on the $L_p$ ball, which does not meet the lemma's hypothesis with the printed $C = p - 1$",
    ],
    code=["hintsight.hints.virtual_regret.largest_exp_concavity", "hintsight.hints.bounds.exp_concavity"],
)
def exp_concave(results: StudyResults) -> Finding:
    found = results.true_parameters
    on_disc = [parameter for parameter in found if parameter.set == "disc"]
    least = min(parameter.ratio for parameter in found)
    error = least - min(parameter.ratio - parameter.error for parameter in found)
    # On the disc the claimed parameter is α.
    gap = max(abs(disc.true / (disc.margin * disc_ratio(disc.margin)) - 1) for disc in on_disc)
    deficit = max(results.midpoints)
    return Finding(
        checks=[
            at_least("true over claimed parameter", least, 1, error),
            at_most("midpoint's deficit in up to 20 dimensions", deficit, ROUNDING),
        ],
        controls=[
            at_most("midpoint's deficit with the printed modulus", results.printed_midpoints, ROUNDING)
        ],
        premises=[at_most("gap to the disc's closed form", gap, 1e-4)],
        evidence={"smallest_ratio": least},
    )


@claim(
    "lemma-3.2",
    work=HINT_PAPER,
    location="Lemma 3.2, equation (1)",
    covers=["Lemma 3.2", "Equation (1)"],
    title="Real regret is at most the regret on the virtual losses",
    statement=r"Pushing $\hat{x}_t$ along $-v_t$ attains its virtual loss, and the regret of Algorithm 1 is at most "
    "that of its inner learner on the virtual losses.",
    assumptions=[VALID_HINTS],
    code=["hintsight.hints.algorithm_one.AlgorithmOne", "hintsight.hints.virtual_regret.best_virtual_losses"],
)
def reduction(results: StudyResults) -> Finding:
    def both(paths: list[Result], note: str = "") -> list[Check]:
        excess, bracket = max(path.excess for path in paths), max(path.bracket for path in paths)
        return [
            at_most(f"loss less virtual loss{note}", max(path.push_gap for path in paths), ROUNDING),
            at_most(f"real less virtual regret, a round{note}", excess, ROUNDING, bracket),
        ]

    paths = all_paths(results)
    return Finding(
        checks=[*both(paths), long_enough(results.settings.horizon)],
        controls=both([results.unpushed], ", without the push"),
    )


@claim(
    "alpha-doubling",
    work=HINT_PAPER,
    location="After Theorem 3.3",
    title=r"A doubling trick keeps the logarithm when $\alpha$ is not known",
    statement=r"A doubling trick gives Theorem 3.3's rate without knowing $\alpha$. Our copy lacks the appendix, so "
    r"the scheme and its bound are ours: $(2^{K+1} - 1) B_1 + 2GRK$, where $K = \lceil \log_2(1/\alpha) \rceil$ and "
    r"$B_1$ is the theorem's bound at $\alpha = 1$.",
    assumptions=["those of Theorem 3.3", "$G$ is known"],
    code=["hintsight.hints.doubling.DoublingAlgorithmOne", "hintsight.hints.bounds.doubling"],
)
def doubling(results: StudyResults) -> Finding:
    games = [*results.doubling, results.staircase]
    held = [
        bound_holds("the mirror and the staircase", (game.curve for game in games)),
        unbroken("games searched for", results.doubling_searched),
    ]
    worst_ratio = max(check.value for check in held)
    extra_restarts = max(game.restarts - math.ceil(-math.log2(game.margin)) for game in games)
    return Finding(
        checks=[*held, long_enough(results.settings.horizon)],
        controls=[bound_holds("the guess divided by 16 in place of 2", [results.hasty_doubling])],
        premises=[at_most("restarts less K", extra_restarts, 0)],
        rates=[
            mirror_slope(
                Mirror(game.margin, game.guess), game.curve, f"mirror, α = {game.margin:g}", decisive=True
            )
            for game in results.doubling
            if game.margin < 1
        ],
        witness=worst_game(results, "doubling_searched", played=DOUBLING_GAMES, reaching=worst_ratio),
    )
