"""How the full paper's Table 2 is judged, and its two results that the poster leaves out."""

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_least, at_most, long_enough, near
from hintsight.audit.claims import HEDGE_PAPER, Finding, Witness, claim, table
from hintsight.studies.hedge_bound.checks import ACCURACY, bound_holds
from hintsight.studies.hedge_experiment.settings import PUBLISHED_HORIZON, RISING_RATES
from hintsight.study import Record, Records, Results

PUBLISHED = {
    0.15: {"simulation": -0.778, "bound": -0.173, "limit": -0.150},
    0.3: {"simulation": -0.644, "bound": -0.397, "limit": -0.300},
}
PUBLISHED_DIAMETER, PUBLISHED_FATNESS, PUBLISHED_TUNED_RATES = 5.83, 0.273, (0.013, 0.029)
SIMULATION_TOLERANCE = 0.015  # the published slopes come from one random sequence of losses
PRINT_TOLERANCE = 0.0005
FEWEST_SEEDS = 5
STANDARD_ERRORS = 8  # sampled means; wide, since a handful of runs estimates its own spread poorly


def mean_slope(runs: Records) -> rates.Fit:
    estimate, low, high = rates.bootstrap(runs.column("slope"), lambda means: means)
    first, last = map(int, runs[0]["window"])
    return rates.Fit("loglog_slope", estimate, low, high, "bootstrap", first, last)


def _matches(runs: Records, decay: float) -> Check:
    fit = mean_slope(runs)
    name = f"slope at a = {runs[0]['decay']:g}, beside that published for a = {decay:g}"
    error = fit.high - fit.estimate + runs.column("slope_error").max()
    return near(name, fit.estimate, PUBLISHED[decay]["simulation"], SIMULATION_TOLERANCE, error)


def _sampling_gap(run: Record) -> float:
    final = run["realised"][:, -1]
    return abs(final.mean() - run["regret"][-1]) / final.std(ddof=1) * np.sqrt(len(final))


@claim(
    "icml-table-2",
    work=HEDGE_PAPER,
    location="Table 2 and Figure 3 of the full paper",
    title="The published experiment",
    statement=r"On the S shape with random convex quadratics and $\eta_t = 0.25 t^{-a}$, the slope of $\ln(R/t)$ "
    r"against $\ln t$ at $T = 10^4$ is $-0.778$ for $a = 0.15$ and $-0.644$ for $a = 0.3$. The bound's slopes are "
    r"$-0.173$ and $-0.397$, and tend to $-a$. A constant rate above the tuned ones beats them.",
    assumptions=[
        r"$M = 10$ and $L = 5$",
        "the law of the losses, which the paper does not state, is that of the authors' public code",
        "the fit's window, also unstated, is the last 1,000 rounds; we inferred it from the published bound slopes",
    ],
    code=["hintsight.continuum.hedge.Hedge", "hintsight.continuum.adversaries.random_quadratics"],
    erratum=r"A loose reference in the full paper, not an error in its numbers: Table 2 attributes its bound slopes "
    r"to equation (10), which is for rates with a further factor $\sqrt{\ln t}$ and has other slopes. They belong to "
    r"the same argument at the rates that were played.",
)
def published_table(results: Results) -> Finding:
    slopes, shown = results["slopes"], results["illustrations"]
    by_decay, bounds, sampled = slopes.by("decay"), shown.where(kind="bounds"), shown.where(kind="sampled")
    *tuned, large = sampled.where(decay=0).column("regret")[:, -1]
    holds = bound_holds("regret/bound", [*slopes, *sampled], "ratio")

    def bound_slope(run: Record, ours: str, theirs: str, name: str) -> Check:
        return near(
            f"{name}, a = {run['decay']:g}", run[ours], PUBLISHED[run["decay"]][theirs], PRINT_TOLERANCE
        )

    evidence = {"seeds": results.settings.seeds, "runs": results.settings.runs}
    for run in bounds:
        runs = by_decay[run["decay"]]
        numbers = {
            "slope": mean_slope(runs).estimate,
            "regret": runs.column("regret").mean(),
            "bound_slope": run["bound"],
            "printed_slope": run["printed"],
        }
        evidence |= {f"{name}_a{run['decay']:g}": value for name, value in numbers.items()}
    return Finding(
        checks=[
            *(_matches(runs, decay) for decay, runs in by_decay.items()),
            *(bound_slope(run, "bound", "bound", "the bound's slope") for run in bounds),
            *(bound_slope(run, "limit", "limit", "its limit") for run in bounds),
            near("the diameter", bounds[0]["D"], PUBLISHED_DIAMETER, 10 * PRINT_TOLERANCE),
            near("the fatness", bounds[0]["v"], PUBLISHED_FATNESS, PRINT_TOLERANCE),
            *(
                near(f"the tuned rate printed as {rate:g}", run["scale"], rate, PRINT_TOLERANCE)
                for run, rate in zip(sampled, PUBLISHED_TUNED_RATES, strict=False)
            ),
            holds,
            at_most("regret at the large rate over that at a tuned one", large / min(tuned), 1, ACCURACY),
        ],
        controls=[
            _matches(by_decay[0.3], 0.15),
            *(bound_slope(run, "printed", "bound", "equation (10) as printed") for run in bounds),
        ],
        premises=[
            near("rounds", results.settings.horizon, PUBLISHED_HORIZON, 0),
            at_least("sequences of losses", results.settings.seeds, FEWEST_SEEDS),
            at_most(
                "the regret's relative error",
                (slopes.column("error") / slopes.column("regret")).max(),
                ACCURACY,
            ),
            at_most(
                "sampled less expected regret, in standard errors",
                max(map(_sampling_gap, sampled)),
                STANDARD_ERRORS,
            ),
        ],
        rates=[
            Rate(
                f"regret/t, a = {decay:g}",
                mean_slope(runs),
                PUBLISHED[decay]["simulation"],
                SIMULATION_TOLERANCE,
            )
            for decay, runs in by_decay.items()
        ],
        constants={"M": 10, "L": 5, "D": bounds[0]["D"], "v": bounds[0]["v"]},
        evidence=evidence,
        worst_ratio=holds.value,
    )


@claim(
    "icml-lemma-2",
    work=HEDGE_PAPER,
    location="Lemma 2 of the full paper",
    title="Any prior, on any compact set",
    statement=r"For any sets $S_t$ that hold the best point and have the prior mass $V(S_t)$, Hedge has regret at "
    r"most $\frac{M^2}{8} \sum_{\tau \leq t} \eta_\tau + t L D(S_t) - \ln V(S_t)/\eta_t$.",
    assumptions=[r"losses lie in $[0, M]$ and are $L$-Lipschitz", "the rates never rise"],
    code=["hintsight.continuum.hedge.Hedge", "hintsight.continuum.bounds.paper_basic_bound"],
)
def any_prior(results: Results) -> Finding:
    runs = results["illustrations"].where(kind="any prior")
    checks = [bound_holds(f"regret/bound at the best sets, {run['case']}", [run], "ratio") for run in runs]
    tilted = runs.where(case="tilted prior")
    return Finding(
        checks=[*checks, long_enough(runs[0]["rounds"])],
        controls=[bound_holds("regret/bound with the uniform prior's masses", tilted, "uniform_ratio")],
        constants={"M": 1, "L": 1},
        evidence={"prior_ratio": checks[0].value, "horn_ratio": checks[1].value},
        worst_ratio=max(check.value for check in checks),
    )


@claim(
    "icml-theorem-2",
    work=HEDGE_PAPER,
    location="Equations (8) and (10) of the full paper",
    title="The bound at the theorems' own rates",
    statement=r"With $\eta_t = \theta t^{-\alpha} \sqrt{\ln t}$, Hedge has regret at most "
    r"$\frac{M^2 t \eta_t}{8 (1 - \alpha)} + LD + (n \ln t + \ln(1/v))/\eta_t$.",
    assumptions=[
        r"losses lie in $[0, M]$ and are $L$-Lipschitz, $S$ is $v$-uniformly fat, and the prior is uniform",
        r"$\alpha < 1$ is not near 0, where the paper allows $\alpha = 0$; we play 0.15 to 0.75",
    ],
    code=["hintsight.continuum.bounds.theorem_2_bound"],
    erratum=r"A small gap in the full paper, which leaves its $O(\sqrt{t \log t})$ intact. The proof needs rates that "
    r"never rise, and these rise until $t_0 = e^{1/(2\alpha)}$. Holding $\eta_t$ at $\eta_{t_0}$ until then proves "
    r"equation (10) for $t \geq t_0$. At $\alpha = 0$ they rise for ever and it can fail, though we broke it only "
    r"with an extreme $v$: Hedge pays $\ln(1/v)/\eta$ to find an island, at an earlier and smaller $\eta$ than the "
    r"bound's.",
)
def printed_rates(results: Results) -> Finding:
    shown = results["illustrations"]
    runs, rising = shown.where(kind="printed rates"), shown.one(kind="rising rates")
    holds, broken = (
        bound_holds("regret/bound", runs, "ratio"),
        bound_holds("regret/bound at α = 0", [rising], "ratio"),
    )
    gap = max(run["gap"] for run in (*runs, rising) if "gap" in run)
    return Finding(
        checks=[holds, long_enough(runs[0]["rounds"])],
        controls=[broken],
        premises=[at_most("played less evaluated regret on islands, relative", gap, ACCURACY)],
        constants={"M": 1},
        evidence={"ratio": holds.value, "rising_ratio": broken.value},
        worst_ratio=holds.value,
        witness=Witness(
            r"At $\alpha = 0$: a loss of 0 on a tiny island of the line, and of 1 on the rest.",
            "island_game",
            RISING_RATES,
            {name: rising[name] for name in ("final_regret", "printed_bound")},
        ),
    )


@table(
    "icml-table-2-slopes",
    r"Slopes of $\ln(R/t)$ against $\ln t$ for $\eta_t = 0.25 t^{-a}$: the full paper's Table 2 beside ours. Our "
    r"simulation slope is the mean over sequences of losses, given with its 95% margin.",
)
def slopes_table(results: Results) -> list[Record]:
    rows = []
    for run in results["illustrations"].where(kind="bounds"):
        fit, published = mean_slope(results["slopes"].where(decay=run["decay"])), PUBLISHED[run["decay"]]
        for source, simulation, margin, slopes in (
            ("published", published["simulation"], None, published),
            ("ours", fit.estimate, round(fit.high - fit.estimate, 4), run),
        ):
            rows.append(
                {
                    "$a$": run["decay"],
                    "source": source,
                    "simulation": simulation,
                    r"$\pm$": margin,
                    "bound": slopes["bound"],
                    r"bound, $t \to \infty$": slopes["limit"],
                    "equation (10)": slopes.get("printed"),
                }
            )
    return rows
