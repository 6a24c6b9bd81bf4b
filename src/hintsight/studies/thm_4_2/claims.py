"""How Theorem 4.2, and the remarks around it, are judged."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Rate, at_least, at_most
from hintsight.audit.claims import HINT_PAPER, Finding, Witness, claim, growth
from hintsight.numerics.arrays import Array
from hintsight.studies.thm_4_2.leader import TRANSIENT, leader_growth
from hintsight.study import Record, Records, Results

EXPONENT_TOLERANCE = 0.005
DEPENDENCE_TOLERANCE = 0.05  # these games are shorter, so they keep more of their lower-order terms
TOO_SMALL = 20  # the search must break the bound divided by this
ALGORITHM = ("hintsight.hints.algorithm_two.AlgorithmTwo", "hintsight.hints.bounds.theorem_4_2")


def forced_rate(run: Record, decisive: bool = True) -> Rate:
    return leader_growth(run, f"q = {run['q']:g}", run["q"], EXPONENT_TOLERANCE, decisive)


def by_margin(results: Results) -> tuple[Array, Array]:
    """The margins, and their curves without the factor s^(q/(q-1)), which is the adversary's doing."""
    runs = results["variations"].where(kind="margin")
    margins, q = runs.column("margin"), runs[0]["q"]
    return margins, runs.column("regret") / ((1 - margins**2) ** (q / (q - 1) / 2))[:, None]


def dependences(results: Results) -> tuple[Rate, Rate]:
    """On α and on |V|. Each of |V| leaders sees only its share of the rounds, and settles that much later."""
    runs, (margins, curves) = results["variations"].where(kind="hints"), by_margin(results)
    rounds, counts, root = runs[0]["rounds"], runs.column("hint_count"), 1 / (runs[0]["q"] - 1)
    in_margin = rates.growth_dependence("alpha", margins, rounds, curves)
    in_hints = rates.growth_dependence("hints", counts, rounds, runs.column("regret"))
    settled = TRANSIENT * counts.max() / runs[0]["margin"]
    return (
        Rate("q = 3, in α", in_margin, -root, DEPENDENCE_TOLERANCE, transient=TRANSIENT / margins.min()),
        Rate("q = 3, in |V|", in_hints, root, DEPENDENCE_TOLERANCE, transient=settled),
    )


@claim(
    "thm-4.2",
    work=HINT_PAPER,
    location="Theorem 4.2",
    title="Algorithm 2 on uniformly convex sets",
    statement=r"Algorithm 2 has regret at most $|V| \frac{R^2}{2C\alpha r} G (\ln T + 1)$ if $q = 2$, and at most "
    r"$|V| (\frac{R^q}{2C\alpha r})^{1/(q-1)} G \frac{q-1}{q-2} T^{(q-2)/(q-1)}$ if $q > 2$.",
    assumptions=[
        r"$K$ is symmetric and $(C, q)$-uniformly convex, with $B_r \subseteq K \subseteq B_R$",
        r"each hint is a unit vector from a finite set $V$",
        r"$\|c_t\|_2 \leq G$ and $c_t \cdot v_t \geq \alpha \|c_t\|_2$",
    ],
    code=ALGORITHM,
    headline=True,
)
def theorem(results: Results) -> Finding:
    forced, varied, searched = results["alternating"], results["variations"], results["search"]
    bounded = Records(run for run in (*forced, *varied, *searched) if "hints_seen" in run)
    worst = max(searched, key=lambda run: run["worst_ratio"])
    benign, (in_margin, in_hints) = varied.where(kind="benign"), dependences(results)
    benign_slope = rates.linear_slope(benign[0]["rounds"], benign.column("regret"))
    attained = list(map(forced_rate, forced))
    return Finding(
        checks=[
            at_most("regret/bound, alternating losses", forced.column("worst_ratio").max(), 1),
            at_most("regret/bound, adversaries searched for", worst["worst_ratio"], 1),
            at_most("regret/bound, all runs", bounded.column("worst_ratio").max(), 1),
        ],
        controls=[
            at_most(
                "regret/bound, one leader for two hints", varied.one(kind="one leader")["worst_ratio"], 1
            ),
            at_most(f"search against the bound divided by {TOO_SMALL}", TOO_SMALL * worst["worst_ratio"], 1),
        ],
        premises=[
            at_most("hints seen less |V|", max(run["hints_seen"] - run["hint_count"] for run in bounded), 0)
        ],
        rates=[
            *attained,
            # On the diagonal the ball is as round as the disc.
            leader_growth(varied.one(kind="diagonal"), "q = 3, hint on the diagonal", 2, EXPONENT_TOLERANCE),
            growth(varied.one(kind="no hint"), "q = 3, gradient descent", 0.5, EXPONENT_TOLERANCE),
            in_margin,
            in_hints,
            Rate("q = 3, benign", benign_slope),
        ],
        constants={"G": 1, "alpha": forced[0]["margin"], "d": forced[0]["dimension"]}
        | {f"{name}_q{run['q']:g}": run[name] for run in forced for name in "CrR"},
        evidence={
            "horizon": forced[0]["horizon"],
            "largest_exponent_gap": max(abs(rate.fit.estimate - rate.theory) for rate in attained),
            "largest_bound_over_trivial": max(run["bound"][-1] / run["trivial_bound"] for run in forced),
            "alternating_ratio": forced.column("worst_ratio").max(),
            "slack": 1 / worst["worst_ratio"],
            "exponent_in_alpha": in_margin.fit.estimate,
            "exponent_in_hints": in_hints.fit.estimate,
            "benign_regret_per_round": benign_slope.estimate,
        }
        | {f"exponent_q{run['q']:g}": rate.fit.estimate for run, rate in zip(forced, attained, strict=True)},
        worst_ratio=bounded.column("worst_ratio").max(),
        witness=Witness(
            f"The worst periodic sequence that the search found, at q = {worst['q']:g}.",
            "replay",
            worst["case"],
            {name: worst[name] for name in ("worst_ratio", "worst_round")},
        ),
    )


@claim(
    "beats-square-root",
    work=HINT_PAPER,
    location="Abstract, Section 4",
    title="Hints beat the no-hint rate while $q < 3$",
    statement=r"For $2 < q < 3$, Algorithm 2 has regret $o(\sqrt{T})$.",
    assumptions=["those of Theorem 4.2"],
    code=ALGORITHM,
    erratum=r"Damage in our copy, not an error: its abstract reads $O(\sqrt{T})$ for this $o(\sqrt{T})$, and for "
    r"the $\Omega(\sqrt{T})$ on polyhedra.",
)
def beats_square_root(results: Results) -> Finding:
    forced, varied = results["alternating"], results["variations"]
    below = [forced_rate(run) for run in forced if 2 < run["q"] < 3]
    flatter = forced_rate(varied.one(kind="towards the cube", q=8))
    return Finding(
        checks=[rate.within(-math.inf, 0.5) for rate in below],
        controls=[flatter.within(-math.inf, 0.5)],
        evidence={"largest_exponent": max((rate.fit.estimate for rate in below), default=math.nan)},
    )


@claim(
    "ftl-cube",
    work=HINT_PAPER,
    location="After Lemma 4.1",
    title="Follow-the-Leader fails on the cube",
    statement=r"Follow-the-Leader has regret $\Theta(T)$ on the $L_\infty$ ball, and its exponent on the $L_q$ ball "
    r"tends to 1 as $q$ grows.",
    assumptions=["one valid hint throughout"],
    code=["hintsight.hints.baselines.FollowTheLeader"],
)
def cube(results: Results) -> Finding:
    runs = results["variations"].where(kind="towards the cube")
    fits = [forced_rate(run, decisive=run["q"] == math.inf) for run in runs]
    no_hint = results["variations"].one(kind="cube, no hint")
    descent = growth(no_hint, "gradient descent on the cube", 1, EXPONENT_TOLERANCE)
    slope = rates.linear_slope(runs[-1]["rounds"], runs[-1]["regret"])
    # Every second round the leader sits on the wrong face, and pays s.
    per_round = math.sqrt(1 - runs[-1]["margin"] ** 2) / 2
    return Finding(
        checks=[
            *(rate.check for rate in fits),
            at_least("regret a round on the cube", slope.estimate, per_round / 2, slope.drift),
        ],
        controls=[descent.check],
        rates=[*fits, Rate("q = inf", slope, per_round, EXPONENT_TOLERANCE)],
        evidence={"regret_per_round": slope.estimate, "exponent_q128": fits[-2].fit.estimate},
    )
