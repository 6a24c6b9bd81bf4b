"""How the second conjecture and wrong hints are judged. Both are numerical evidence, not replication."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Rate, at_most, long_enough
from hintsight.audit.claims import BEYOND, Finding, Witness, claim, stays_within_bound, worst_ratio
from hintsight.studies.thm_4_2.leader import TRANSIENT, leader_growth
from hintsight.study import Record, Records, Results

EXPONENT_TOLERANCE = 0.01
LINEAR, SUBLINEAR = (0.9, 1.1), (-math.inf, 0.6)  # ranges of the exponent
BOUNDED = ("fresh hints", "greedy", "benign", "search", "mirror")


@claim(
    "conjecture-2",
    work=BEYOND,
    location="Section 6 of the hint paper",
    title="Any hints, with no exponential cost in the dimension",
    statement=r"The rates of Theorem 4.2 can be had for arbitrary hints, without a regret or a runtime exponential in "
    r"$d$. Our learners take $O(d)$ time a round and need no $\alpha$. Their bounds are $(2G/\alpha)(1 + \ln T)$ on "
    r"the Euclidean ball, and polynomial in $d$ times $T^{(q-2)/(q-1)}$ on the $L_q$ ball.",
    assumptions=[
        "the sets are $L_q$ balls",
        "the learners are reconstructed from an idea of Bhaskara, Cutkosky, Kumar and Purohit (ICML 2020)",
        "the bounds are our own derivations",
    ],
    code=[
        "hintsight.hints.surrogate.SurrogateDescent",
        "hintsight.hints.surrogate.SurrogateLeader",
        "hintsight.hints.bounds.surrogate_leader",
    ],
)
def conjecture(results: Results) -> Finding:
    runs = results["any_hints"]
    bounded = Records(run for run in runs if run["kind"] in BOUNDED)
    worst = max(runs.where(kind="search"), key=lambda run: run["worst_ratio"])
    forced = [
        leader_growth(run, f"q = {run['q']:g}, d = {run['dimension']}", run["q"], EXPONENT_TOLERANCE, True)
        for run in runs.where(kind="fresh hints")
    ]
    ours, papers = runs.one(kind="mirror"), runs.one(kind="mirror, Algorithm 1")
    return Finding(
        checks=[
            *(stays_within_bound(kind, games) for kind, games in bounded.by("kind").items()),
            long_enough(results.settings.horizon),
        ],
        controls=[
            stays_within_bound("Algorithm 2 on fresh hints", runs.where(kind="fresh hints, Algorithm 2"))
        ],
        rates=forced,
        constants={"G": 1, "alpha": ours["margin"]},
        evidence={
            "largest_dimension": bounded.column("dimension").max(),
            "mirror_horizon": ours["rounds"][-1],
            "mirror_regret": ours["regret"][-1],
            "mirror_regret_algorithm_1": papers["regret"][-1],
        },
        worst_ratio=worst_ratio(bounded),
        witness=Witness(
            f"The worst periodic sequence that the search found, at q = {worst['q']:g}.",
            "replay",
            {"q": worst["q"], "sequence": worst["sequence"]},
            {"worst_ratio": worst["worst_ratio"]},
        ),
    )


def corrupted_growth(run: Record) -> Rate:
    """A wrong hint costs at least about α, so many must pass before they outweigh the logarithm."""
    series = f"{run['learner']}, {run['share']:.1%} {run['corruption']}"
    transient = TRANSIENT / (run["share"] * run["margin"])
    return Rate(series, rates.exponent(run["rounds"], run["regret"]), transient=transient)


@claim(
    "wrong-hints",
    work=BEYOND,
    location="Section 1.1 of the hint paper",
    title="What a share of wrong hints does",
    statement=r"If a fixed share of the hints is wrong, Algorithms 1 and 2 can each have linear regret. With $B$ wrong "
    r"hints, surrogate descent keeps $(2/\alpha) \sqrt{1 + B} (1 + \ln T) + 4 \sqrt{B}$.",
    assumptions=[
        r"unit losses on the disc; a hint has margin $\alpha$, or is wrong: $c \cdot v \leq 0$",
        "the bound is our own",
    ],
    code=[
        "hintsight.hints.surrogate.SurrogateDescent",
        "hintsight.hints.bounds.surrogate_descent_with_wrong_hints",
    ],
)
def wrong_hints(results: Results) -> Finding:
    runs = results["wrong_hints"]
    most = runs.where(share=runs.column("share").max())
    robust = runs.where(learner="surrogate descent")
    broken = [
        most.one(learner="Algorithm 1", corruption="reversed"),
        most.one(learner="Algorithm 2", corruption="useless"),
    ]
    survivors = list(map(corrupted_growth, most.where(learner="surrogate descent")))
    return Finding(
        checks=[
            *(corrupted_growth(run).within(*LINEAR) for run in broken),
            *(rate.within(*SUBLINEAR) for rate in survivors),
            stays_within_bound("surrogate descent", robust),
        ],
        controls=[
            at_most("Algorithm 2's regret over surrogate descent's bound", broken[1]["worst_ratio"], 1)
        ],
        rates=list(map(corrupted_growth, most)),
        constants={"G": 1, "alpha": most[0]["margin"]},
        evidence={
            "percent_wrong": 100 * most[0]["share"],
            "robust_exponent": max(rate.fit.estimate for rate in survivors),
            **{
                f"per_round_algorithm_{n}": run["regret"][-1] / run["rounds"][-1]
                for n, run in enumerate(broken, 1)
            },
        },
        worst_ratio=worst_ratio(robust),
    )
