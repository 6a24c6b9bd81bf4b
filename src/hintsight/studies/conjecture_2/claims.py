"""How the second conjecture and wrong hints are judged. Neither is part of the replication."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Rate, bound_holds, long_enough
from hintsight.audit.claims import BEYOND, Finding, claim
from hintsight.audit.leader import TRANSIENT
from hintsight.checker.evidence import unbroken, witness
from hintsight.hints.bounds import surrogate_exponent
from hintsight.studies.conjecture_2.results import Misled, Results, Spread

EXPONENT_TOLERANCE = 0.01
LINEAR, SUBLINEAR = (0.9, 1.1), (-math.inf, 0.6)  # ranges of the exponent


def _spread_growth(run: Spread, margin: float) -> Rate:
    fit, series = rates.exponent(run.curve.rounds, run.curve.regret), f"q = {run.q:g}, d = {run.dimension}"
    settled = TRANSIENT * run.dimension / margin**2
    return Rate(series, fit, surrogate_exponent(run.q), EXPONENT_TOLERANCE, decisive=True, transient=settled)


@claim(
    "conjecture-2",
    work=BEYOND,
    location="Section 6 of the hint paper",
    origin="ours",
    title="Surrogate descent takes any hints, at no exponential cost in the dimension",
    statement=r"For $q > 2$, arbitrary hints need neither a regret nor a runtime that is exponential in $d$. On the "
    r"$L_q$ ball, surrogate descent takes one gradient step a round, and has regret $O((dT)^e)$ with "
    r"$e = (q-2)/(2(q-1))$, however many hints there are. On the Euclidean ball its bound is $(2G/\alpha)(1 + \ln T)$.",
    assumptions=[
        r"for $q > 2$, $\alpha$ and $G$ are known",
        r"the games are on $L_q$ balls; the proof covers every $(C, q)$-uniformly convex set whose constants are known",
        "on such a set, a round takes as long as a projection onto it",
        "the surrogate loss is an idea of Bhaskara, Cutkosky, Kumar and Purohit (ICML 2020)",
    ],
    code=["hintsight.hints.surrogate.SurrogateDescent", "hintsight.hints.bounds.surrogate_descent"],
    proof="proof:optimal-rate",
)
def conjecture(results: Results) -> Finding:
    spread, attacks, settings = results.spread_hints, results.attacks, results.settings
    played = [*(run.curve for run in spread), *results.random_games]
    forced = [_spread_growth(run, settings.margin) for run in spread]
    worst = max(attacks, key=lambda attack: attack.answer.worst_ratio)
    widest = max(spread, key=lambda run: run.dimension)
    return Finding(
        checks=[
            bound_holds("scattered hints", (run.curve for run in spread)),
            bound_holds("random hints and greedy losses", results.random_games),
            unbroken("the checker's search", [attack.answer for attack in attacks]),
            long_enough(widest.curve.horizon),
        ],
        controls=[bound_holds("Algorithm 2 on scattered hints", [results.spread_leaders.curve])],
        rates=forced,
        constants={"G": 1, "alpha": settings.margin},
        evidence={
            "largest_dimension": widest.dimension,
            "mean_angle": widest.mean_angle,
            "largest_gap": max(abs(rate.fit.estimate - rate.theory) for rate in forced),
            "long_run_ratio": max(attack.answer.long_run_ratio for attack in attacks),
        },
        worst_ratio=max(worst.answer.worst_ratio, *(curve.worst_ratio for curve in played)),
        witness=witness(
            worst.answer,
            "attack",
            q=worst.q,
            dimension=worst.dimension,
            **settings.search | {"margin": worst.margin},
        ),
    )


def most_misled(runs: list[Misled]) -> dict[str, Misled]:
    """Each learner's game with the largest share of wrong hints."""
    share = max(run.share for run in runs)
    return {run.learner: run for run in runs if run.share == share}


def _misled_growth(run: Misled, fault: str, margin: float) -> Rate:
    """A wrong hint costs at least about α, so many must pass before they outweigh the logarithm."""
    fit = rates.exponent(run.curve.rounds, run.curve.regret)
    return Rate(f"{run.learner}, {run.share:.1%} {fault}", fit, transient=TRANSIENT / (run.share * margin))


@claim(
    "wrong-hints",
    work=BEYOND,
    location="Section 1.1 of the hint paper",
    origin="ours",
    title="A share of wrong hints defeats Algorithms 1 and 2, but not surrogate descent",
    statement=r"If a fixed share of the hints is wrong, Algorithms 1 and 2 can each have linear regret. With $B$ wrong "
    r"hints, surrogate descent keeps $(2/\alpha) \sqrt{1 + B} (1 + \ln T) + 4 \sqrt{B}$.",
    assumptions=[
        r"unit losses on the disc; a hint has margin $\alpha$, or is wrong: $c \cdot v \leq 0$",
        r"the bound is our own; for shorter losses, its term $4 \sqrt{B}$ can grow by a factor of $\sqrt{\log B}$",
    ],
    code=[
        "hintsight.hints.surrogate.SurrogateDescent",
        "hintsight.hints.bounds.surrogate_descent_after_wrong_hints",
    ],
)
def wrong_hints(results: Results) -> Finding:
    settings, attack = results.settings, results.wrong_hint_attack
    backward, useless = most_misled(results.reversed_hints), most_misled(results.useless_hints)
    under_reversed = {
        name: _misled_growth(run, "reversed", settings.margin) for name, run in backward.items()
    }
    under_useless = {name: _misled_growth(run, "useless", settings.margin) for name, run in useless.items()}
    survivors = [under_reversed["Surrogate descent"], under_useless["Surrogate descent"]]
    runs = [*results.reversed_hints, *results.useless_hints]
    robust = [run.curve for run in runs if run.learner == "Surrogate descent"]
    first, second = backward["Algorithm 1"].curve, useless["Algorithm 2"].curve
    return Finding(
        checks=[
            under_reversed["Algorithm 1"].within(*LINEAR),
            under_useless["Algorithm 2"].within(*LINEAR),
            *(rate.within(*SUBLINEAR) for rate in survivors),
            bound_holds("surrogate descent", robust),
            unbroken("the checker's search", [attack]),
        ],
        controls=[bound_holds("Algorithm 2 held to surrogate descent's bound", [second])],
        rates=[*under_reversed.values(), *under_useless.values()],
        constants={"G": 1, "alpha": settings.margin},
        evidence={
            "percent_wrong": 100 * backward["Algorithm 1"].share,
            "robust_exponent": max(rate.fit.estimate for rate in survivors),
            "per_round_algorithm_1": first.regret[-1] / first.horizon,
            "per_round_algorithm_2": second.regret[-1] / second.horizon,
        },
        worst_ratio=max(attack.worst_ratio, *(curve.worst_ratio for curve in robust)),
        witness=witness(attack, "wrong_hint_attack", **settings.search),
    )
