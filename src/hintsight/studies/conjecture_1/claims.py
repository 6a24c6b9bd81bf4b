"""How the evidence on the first conjecture is judged."""

import math
from collections.abc import Iterable
from dataclasses import replace

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_most, long_enough
from hintsight.audit.claims import BEYOND, Finding, claim, table
from hintsight.studies.thm_4_2.leader import paper_exponent
from hintsight.studies.thm_5_1 import comparison
from hintsight.studies.thm_5_1.comparison import EXPONENT_TOLERANCE, ZERO, at, growth
from hintsight.study import Record, Results

SERIES = {
    "minimax": "minimax",
    "fair draws": "Bayes, fair signs",
    "worst case": "smoothed FTL",
    "leader": "FTL",
    "fresh coordinates": "Bayes, d = T + 1",
}
MIDWAY = 0.75  # between the paper's exponent and its half
SHORT_FIT_TOLERANCE = 0.1  # relative; a worst case is 16 times shorter, and has only to tell b from 2b


def fitted(run: Record) -> Rate:
    """The run's exponent beside the paper's, or beside half of that where the half is expected."""
    kind, paper = run["kind"], paper_exponent(run["q"])
    series = f"q = {run['q']:g}, {SERIES[kind]}"
    if kind in ("leader", "fresh coordinates"):
        return growth(run, series, paper)
    rate = growth(run, series, paper / 2, decisive=kind in ("fair draws", "worst case"))
    # The value lies between these two. Its own fit converges slowly near q = 2, where ln T rivals T^b.
    tolerances = {"minimax": math.nan, "worst case": SHORT_FIT_TOLERANCE * paper / 2}
    return replace(rate, tolerance=tolerances.get(kind, rate.tolerance))


def in_dimension(run: Record) -> Rate:
    """Each of the d − 1 walks adds (T/d)^(p/2) to the norm's p-th power, so the regret is a power of dT."""
    fit = rates.dependence("dimension", run["coordinates"], run["regret"], run["cycled_horizon"])
    return Rate(f"q = {run['q']:g}, Bayes, in d − 1", fit, paper_exponent(run["q"]) / 2, EXPONENT_TOLERANCE)


@claim(
    "conjecture-1",
    work=BEYOND,
    location="Section 6 of the hint paper",
    title="Theorem 4.2's rate is not optimal above $q = 2$",
    statement=r"For $q > 2$ the optimal regret grows more slowly than Theorem 4.2's $T^{(q-2)/(q-1)}$, and its rate "
    r"tends to $\sqrt{T}$ as $q \to \infty$. We find the exponent $(q-2)/(2(q-1))$, half the paper's.",
    assumptions=[
        r"numerical evidence on one family of games: $L_q$ balls, a fixed hint on an axis, losses $(\alpha, \pm s)$",
        r"the constant may grow with $d$, as Theorem 4.2's does: at $d = T + 1$ every learner has the paper's exponent",
    ],
    code=["hintsight.hints.values.minimax.minimax", "hintsight.hints.surrogate.SmoothedLeader"],
)
def conjecture(results: Results) -> Finding:
    runs = results["balls"]
    values, smoothed, wide = (
        runs.where(kind=kind) for kind in ("minimax", "worst case", "fresh coordinates")
    )
    limit = growth(results["nearly_cube"].one(), "q = 128, minimax", 0.5)
    cycled = runs.where(kind="cycled coordinates")

    def beats_paper(*kinds: str) -> list[Check]:
        chosen = (run for run in runs if run["kind"] in kinds)
        return [fitted(run).within(-math.inf, MIDWAY * paper_exponent(run["q"])) for run in chosen]

    def largest_gap(fits: Iterable[Rate]) -> float:
        return max(abs(rate.fit.estimate - rate.theory) for rate in fits)

    return Finding(
        checks=[*beats_paper("minimax", "worst case"), limit.check, long_enough(values[0]["horizon"])],
        controls=beats_paper("leader", "fresh coordinates"),
        premises=[
            at_most(
                "closed form less the played game, d = T + 1", wide.column("distance_from_played").max(), ZERO
            ),
            at_most(
                "standard error/regret, cycled signs",
                (cycled.column("error") / cycled.column("regret")).max(),
                EXPONENT_TOLERANCE,
            ),
            *(
                check
                for value, above, below in zip(values, smoothed, runs.where(kind="fair draws"), strict=True)
                for check in (
                    comparison.resolved(f"q = {value['q']:g}", value),
                    comparison.not_below(f"smoothed FTL, q = {value['q']:g}", [above], value),
                    comparison.not_above(f"fair signs, q = {value['q']:g}", below, value),
                )
            ),
        ],
        rates=[*(fitted(run) for run in runs if run["kind"] in SERIES), *map(in_dimension, cycled), limit],
        constants={"G": 1, "alpha": results.settings.margin, "d": 2},
        evidence={
            "horizon": values[0]["horizon"],
            "played_horizon": values[0]["played"],
            "exponent_q128": limit.fit.estimate,
            "largest_gap_minimax": largest_gap(map(fitted, values)),
            "largest_gap_bayes": largest_gap(map(fitted, runs.where(kind="fair draws"))),
            "largest_gap_smoothed": largest_gap(map(fitted, smoothed)),
            "largest_gap_dimension": largest_gap(map(in_dimension, cycled)),
            "smoothed_over_value": max(
                at(above, rounds) / at(value, rounds)
                for value, above in zip(values, smoothed, strict=True)
                for rounds in set(above["rounds"]) & set(value["rounds"])
            ),
            "smoothed_regret_on_short_losses": runs.where(kind="short losses").column("regret")[:, -1].max(),
        }
        | {f"exponent_q{run['q']:g}": fitted(run).fit.estimate for run in values}
        | {f"exponent_in_dimension_q{run['q']:g}": in_dimension(run).fit.estimate for run in cycled}
        | {f"value_1024_q{run['q']:g}": at(run, 1024) for run in values},
    )


@table(
    "conjecture-1-exponents",
    r"Exponents of $T$ on $L_q$ balls, fitted to increments. The minimax value lies between the Bayes regret and "
    r"smoothed FTL's worst case. The last column is evaluated in closed form.",
)
def exponents(results: Results) -> list[Record]:
    return [
        {"$q$": q, "paper": paper_exponent(q), "half": paper_exponent(q) / 2}
        | {name: fitted(runs.one(kind=kind)).fit.estimate for kind, name in SERIES.items()}
        for q in results.settings.exponents
        for runs in [results["balls"].where(q=q)]
    ]
