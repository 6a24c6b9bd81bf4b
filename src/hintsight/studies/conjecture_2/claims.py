"""How the second conjecture and wrong hints are judged. Neither is part of the replication."""

import math

from hintsight.audit.checks import TRANSIENT, Rate, bound_holds, growth, long_enough
from hintsight.audit.claims import BEYOND, Finding, claim
from hintsight.checker.evidence import unbroken
from hintsight.hints.bounds import surrogate_exponent
from hintsight.studies.conjecture_2.settings import GUARDED
from hintsight.study import Result, StudyResults
from hintsight.toolkit.witnesses import worst_game

EXPONENT_TOLERANCE = 0.01
LINEAR, SUBLINEAR = (0.9, 1.1), (-math.inf, 0.6)  # ranges of the exponent
GAMES = {
    "spread_hints": "Two losses take turns, each under a new random hint.",
    "random_games": "The hints are random, and each loss is turned to hurt the learner most.",
}


def _spread_growth(run: Result, margin: float) -> Rate:
    series, settled = f"q = {run.q:g}, d = {run.dimension}", TRANSIENT * run.dimension / margin**2
    return growth(run.curve, series, surrogate_exponent(run.q), EXPONENT_TOLERANCE, True, settled)


@claim(
    "conjecture-2",
    work=BEYOND,
    location="Section 6 of the hint paper",
    origin="ours",
    title=r"On $L_q$ balls, surrogate descent takes any hints, at no exponential cost in the dimension",
    statement=r"For $q > 2$, arbitrary hints need neither a regret nor a runtime that is exponential in $d$. On the "
    r"$L_q$ ball, surrogate descent takes one gradient step a round, and has regret $O((dT)^\gamma)$ with "
    r"$\gamma = (q-2)/(2(q-1))$, however many hints there are. On the Euclidean ball its bound is "
    r"$(2G/\alpha)(1 + \ln T)$.",
    assumptions=[
        r"for $q > 2$, $\alpha$ and $G$ are known, which Algorithm 2 does not need",
        r"the games are on $L_q$ balls; the proof covers every symmetric $(C, q)$-uniformly convex set "
        "whose constants are known",
        "for the running time, a fast projection onto the set, such as the $L_q$ ball has",
    ],
    code=["hintsight.hints.surrogate.SurrogateDescent", "hintsight.hints.bounds.surrogate_descent"],
    proof="proof:optimal-rate",
    theorem="thm:optimal",
    credit="The surrogate loss is Bhaskara, Cutkosky, Kumar and Purohit's (ICML 2020), and Section 6 of the hint paper "
    "proposes such a reduction. Bhaskara et al. also treat any hints on uniformly convex sets, as we "
    "recall it, and so may already answer the conjecture's half on regret. The proof here is ours.",
)
def conjecture(results: StudyResults) -> Finding:
    spread, settings = results.spread_hints, results.settings
    held = [
        bound_holds("scattered hints", (run.curve for run in spread)),
        bound_holds("random hints and greedy losses", (run.curve for run in results.random_games)),
        unbroken("the checker's search", [attack.answer for attack in results.attacks]),
    ]
    worst_ratio, widest = max(check.value for check in held), max(spread, key=lambda run: run.dimension)
    return Finding(
        checks=[*held, long_enough(widest.curve.horizon)],
        controls=[bound_holds("Algorithm 2 on scattered hints", [results.spread_leaders.curve])],
        rates=[_spread_growth(run, settings.margin) for run in spread],
        constants={"G": 1, "alpha": settings.margin},
        evidence={"largest_dimension": widest.dimension},
        witness=worst_game(results, "attacks", played=GAMES, reaching=worst_ratio),
    )


def most_misled(runs: list[Result]) -> dict[str, Result]:
    """Each learner's game with the largest share of wrong hints."""
    share = max(run.share for run in runs)
    return {run.learner: run for run in runs if run.share == share}


def _misled_growth(run: Result, fault: str, margin: float) -> Rate:
    """A wrong hint costs at least about α, so many must pass before they outweigh the logarithm."""
    return growth(
        run.curve, f"{run.learner}, {run.share:.1%} {fault}", transient=TRANSIENT / (run.share * margin)
    )


@claim(
    "wrong-hints",
    work=BEYOND,
    location="Section 1.1 of the hint paper",
    origin="known",
    title="On the disc, wrong hints defeat Algorithms 1 and 2, but not a guarded form of surrogate descent",
    statement=r"If a fixed share of the hints is wrong, Algorithms 1 and 2 can each have linear regret. With $B$ wrong "
    r"hints, surrogate descent keeps $(2/\alpha) \sqrt{1 + B} (1 + \ln T) + 4 \sqrt{B}$ if it is guarded: after a "
    "wrong hint it trusts the hints less, and takes smaller steps. Without the guard its regret can be linear too.",
    assumptions=[
        r"unit losses on the disc; a hint has margin $\alpha$, or is wrong: $c \cdot v \leq 0$",
        "the hint paper assumes that no hint is wrong, so this is no fault of its algorithms",
        r"the bound is tested, and the report does not prove it; for shorter losses, its term $4 \sqrt{B}$ "
        r"can grow by a factor of $\sqrt{\log B}$",
    ],
    code=[
        "hintsight.hints.surrogate.SurrogateDescent",
        "hintsight.hints.bounds.surrogate_descent_after_wrong_hints",
    ],
    credit="Tolerating wrong hints is the main result of Bhaskara, Cutkosky, Kumar and Purohit (ICML 2020). Only the "
    "games against Algorithms 1 and 2, and the constants of the bound, are ours.",
)
def wrong_hints(results: StudyResults) -> Finding:
    settings, attack = results.settings, results.wrong_hint_attack
    backward, useless = most_misled(results.reversed_hints), most_misled(results.useless_hints)
    under_reversed = {
        name: _misled_growth(run, "reversed", settings.margin) for name, run in backward.items()
    }
    under_useless = {name: _misled_growth(run, "useless", settings.margin) for name, run in useless.items()}
    survivors = [under_reversed[GUARDED], under_useless[GUARDED]]
    runs = [*results.reversed_hints, *results.useless_hints]
    robust = [run.curve for run in runs if run.learner == GUARDED]
    second = useless["Algorithm 2"].curve
    worst_ratio = max(attack.worst_ratio, *(curve.worst_ratio for curve in robust))
    return Finding(
        checks=[
            under_reversed["Algorithm 1"].within(*LINEAR),
            under_useless["Algorithm 2"].within(*LINEAR),
            *(rate.within(*SUBLINEAR) for rate in survivors),
            bound_holds("surrogate descent", robust),
            unbroken("the checker's search", [attack]),
        ],
        controls=[
            bound_holds("Algorithm 2 held to surrogate descent's bound", [second]),
            bound_holds("surrogate descent without its guard", [results.unguarded]),
        ],
        rates=[*under_reversed.values(), *under_useless.values()],
        constants={"G": 1, "alpha": settings.margin},
        witness=worst_game(results, "wrong_hint_attack", reaching=worst_ratio),
    )
