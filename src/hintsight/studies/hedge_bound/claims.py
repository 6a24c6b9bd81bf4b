"""How Hedge's bounds, and the rate in the poster's table, are judged."""

import math
from dataclasses import replace

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Rate, at_least, at_most, long_enough
from hintsight.audit.claims import HEDGE_PAPER, Finding, Witness, claim
from hintsight.studies.hedge_bound.checks import (
    ACCURACY,
    LOG_POWER_TOLERANCE,
    PLAYED_TOLERANCE,
    at_most_root_log,
    beats_trivial,
    bound_holds,
    forced_rates,
    log_power,
    play_matches_formula,
)
from hintsight.study import Record, Results

DEPENDENCE_TOLERANCE = 0.05
ROUNDING = 1e-9  # on a convex set, two steps of the proof are equalities
CODE = ("hintsight.continuum.hedge.Hedge", "hintsight.continuum.bounds.final_bound")
ASSUMPTIONS = [
    r"losses lie in $[0, M]$ and are $L$-Lipschitz",
    r"$S \subset \mathbb{R}^n$ has diameter $D$ and is $v$-uniformly fat",
    "the prior is uniform and the rates never rise",
]


@claim(
    "hedge-final",
    work=HEDGE_PAPER,
    location="Final bound; the proof of Theorem 2 in the full paper",
    title="Hedge on uniformly fat sets",
    statement=r"With $B = n \ln t + \ln(1/v)$, Hedge has regret at most "
    r"$\frac{M^2}{2} \sum_{\tau \leq t} \eta_{\tau+1} + B/\eta_{t+1} + LD$, which is $O(\sqrt{t \log t})$ at the "
    r"best rates. The full paper has $\frac{M^2}{8} \sum_{\tau \leq t} \eta_\tau + B/\eta_t + LD$.",
    assumptions=ASSUMPTIONS,
    code=CODE,
    headline=True,
)
def final(results: Results) -> Finding:
    forced, benign, short = results["forced"], results["benign"], results["short_games"]
    islands, horn = short.where(kind="island"), short.one(kind="horn", shape="horn")
    cubes, horizon = forced.where(shape="cube", schedule="tuned"), results.settings.horizon
    everything = [*forced, *benign, *islands]
    poster = bound_holds("regret/bound, the poster's form", everything, "poster_ratio")
    paper = bound_holds("regret/bound, the full paper's form", everything, "paper_ratio")
    in_dimension = rates.dependence("n", cubes.column("dimension"), cubes.column("regret")[:, -1], horizon)
    entropies = -np.log(islands.column("fatness"))
    in_fatness = rates.dependence("log_1_over_v", entropies, islands.column("regret"), islands[0]["rounds"])
    # The increments of random losses are too noisy for an exponent, so their regret is given in units of √T.
    random, _, random_high = rates.bootstrap(
        benign.where(shape="cube").column("regret")[:, -1], lambda means: means / math.sqrt(horizon)
    )
    horn_fit, without_fatness = (
        rates.exponent(horn["rounds"], horn["regret"]),
        bound_holds("regret/bound of the box around it, on the horn", [horn], "ratio"),
    )
    return Finding(
        checks=[poster, paper, long_enough(horizon)],
        controls=[
            bound_holds("regret/bound without ln(1/v), on islands", islands, "convex_ratio"),
            without_fatness,
        ],
        premises=[play_matches_formula(forced), beats_trivial(forced, "poster_bound")],
        rates=[
            *forced_rates(forced),
            Rate("cube, tuned, in n", in_dimension, 0.5, DEPENDENCE_TOLERANCE),
            Rate("island, in ln(1/v)", in_fatness, 1, DEPENDENCE_TOLERANCE),
            Rate("horn", horn_fit),
        ],
        constants={"M": 1},
        evidence={
            "horizon": horizon,
            "poster_ratio": poster.value,
            "paper_ratio": paper.value,
            "benign_ratio": benign.column("paper_ratio")[:, 0].max(),
            "benign_regret_over_root": random,
            "benign_regret_over_root_margin": random_high - random,
            "benign_final_ratio": (benign.column("regret")[:, -1] / benign.column("paper_bound")).mean(),
            "exponent_in_n": in_dimension.estimate,
            "island_slope": np.polyfit(entropies / islands[0]["rate"], islands.column("regret"), 1)[0],
            "horn_exponent": horn_fit.estimate,
            "horn_ratio": without_fatness.value,
        },
        worst_ratio=max(poster.value, paper.value),
    )


@claim(
    "hedge-basic",
    work=HEDGE_PAPER,
    location="Basic regret bound; Lemmas 1 to 3 of the full paper",
    title="The basic bound, and the steps to the final one",
    statement=r"Against any density $x$, Hedge has regret at most "
    r"$\frac{M^2}{2} \sum_{\tau \leq t} \eta_{\tau+1} + \psi(x)/\eta_{t+1}$, with $\psi(x) = \int x \ln x$. Taking "
    r"$x$ uniform on the best point's convex set, shrunk by $1/t$, costs $\psi(x) \leq B$ and at most $LD$ more loss.",
    assumptions=[ASSUMPTIONS[0], r"the measure has $\lambda(S) = 1$", "the rates never rise"],
    code=["hintsight.continuum.bounds.poster_basic_bound", "hintsight.continuum.bounds.paper_basic_bound"],
    erratum=r"Two unstated assumptions on the poster, both of which the full paper states: $\lambda(S) = 1$, and "
    r"rates that never rise. Without the first the bound can be negative on zero losses; without the second one "
    r"large last rate makes it small whatever was played.",
)
def basic(results: Results) -> Finding:
    runs, dropped = results["short_games"].where(kind="basic"), results["short_games"].where(kind="unstated")
    funnel = runs.where(adversary="funnel")
    poster = bound_holds("(R(x) − ψ(x)/η) over the poster's sum, worst x", funnel, "poster_ratio")
    paper = bound_holds("(R(x) − ψ(x)/η) over the full paper's sum, worst x", funnel, "paper_ratio")
    steps = {
        "entropy_step": "entropy of the shrunken set over B",
        "distance_step": "its extra loss over L·t·diameter",
        "diameter_step": "t·diameter over D",
        "regret_step": "regret against it over the basic bound",
    }
    lebesgue, rising = dropped.one(dropped="unit volume"), dropped.one(dropped="falling rates")
    return Finding(
        checks=[
            poster,
            paper,
            long_enough(results.settings.horizon),
            *(at_most(name, runs.column(key).max(), 1 + ROUNDING) for key, name in steps.items()),
        ],
        controls=[
            *(
                at_most(f"regret without {run['dropped']}", run["regret"], run["bound"], run["error"])
                for run in dropped
            ),
            at_most("the full paper's sum with M²/16", 2 * paper.value, 1, 2 * paper.error),
        ],
        constants={"M": 1},
        evidence={
            "poster_ratio": poster.value,
            "paper_ratio": paper.value,
            "bound_with_lebesgue_measure": lebesgue["bound"],
            "bound_with_rising_rate": rising["bound"],
            "regret_with_rising_rate": rising["regret"],
        },
        worst_ratio=paper.value,
    )


@claim(
    "hedge-tuned",
    work=HEDGE_PAPER,
    location="Final bound, optimised; Corollary 3 of the full paper",
    title="The bound at the best constant rate",
    statement=r"With $\eta = \sqrt{8B/T}/M$, Hedge has regret at most $LD + M \sqrt{BT/2}$.",
    assumptions=[*ASSUMPTIONS[:2], "the prior is uniform and the horizon is known"],
    code=["hintsight.continuum.hedge.tuned", "hintsight.continuum.bounds.tuned_bound"],
    erratum=r"A slip on the poster that the full paper gets right: this follows from the bound with $M^2/8$. "
    r"Optimising the poster's own $M^2/2$ gives $LD + M \sqrt{2BT}$, with twice the root.",
)
def tuned(results: Results) -> Finding:
    runs, mistuned = results["forced"].where(schedule="tuned"), results["short_games"].one(kind="mistuned")
    holds = bound_holds("regret/bound", runs, "tuned_ratio")
    curves = [run["evaluated"] for run in runs.where(shape="cube")]
    shares = np.concatenate([(c["regret"] / c["tuned_bound"])[c["rounds"] >= 10**4] for c in curves])
    from_paper = (runs.column("paper_bound") / runs.column("tuned_bound"))[:, -1]
    follows = at_most("its gap to the bound with M²/8, relative", np.abs(from_paper - 1).max(), ROUNDING)
    return Finding(
        checks=[
            holds,
            at_most("regret/bound, evaluated", shares.max(), 1, ACCURACY),
            follows.only_if(results.settings.horizon > 1, "one round has no tuned rate"),
            long_enough(results.settings.horizon),
        ],
        controls=[bound_holds("regret/bound at four times the rate", [mistuned], "tuned_ratio")],
        premises=[
            play_matches_formula(runs),
            beats_trivial(runs, "tuned_bound"),
        ],
        rates=forced_rates(runs),
        constants={"M": 1},
        evidence={
            "least_share": shares.min(),
            "largest_share": shares.max(),
            "evaluated_horizon": curves[0]["rounds"][-1],
            "poster_over_tuned": mistuned["poster_over_tuned"],
        },
        worst_ratio=holds.value,
    )


@claim(
    "hedge-table-rate",
    work=HEDGE_PAPER,
    location="The table of rates; Table 1 of the full paper",
    title=r"The table's rate $1/\sqrt{t}$",
    statement=r"On Lipschitz losses, Hedge with $\eta_t = 1/\sqrt{t}$ has regret $O(\sqrt{t \log t})$.",
    assumptions=ASSUMPTIONS[:2],
    code=[CODE[0], "hintsight.continuum.closed_forms.late_slope_floor"],
    erratum=r"A slip in the summary table, on the poster and in the full paper; the paper's theorems have the right "
    r"rate and are not affected. With $\eta_t = 1/\sqrt{t}$ the regret is $\Theta(\sqrt{t} \log t)$ in the worst "
    r"case; $O(\sqrt{t \log t})$ needs $\eta_t \propto \sqrt{\ln t / t}$. On $[0, 1]$ play zero losses, then "
    r"$\ell(s) = s$ for the last $m = T/10$ rounds. After $k$ of these a round costs $g(k \eta_t)$, where "
    r"$g(a) = 1/a - 1/(e^a - 1)$ falls, and $\eta_t \leq \eta = (0.9 T)^{-1/2}$. So the regret is at least "
    r"$\int_0^m g(k\eta) \, dk \geq \ln(m\eta)/\eta = \frac{1}{2} \sqrt{0.9 T} \ln T - O(\sqrt{T})$.",
)
def table_rate(results: Results) -> Finding:
    runs = results["table_rate"]
    late, fixed, corrected = (
        runs.one(schedule=schedule, adversary=adversary)
        for schedule, adversary in (("table", "late"), ("table", "fixed"), ("theorem", "late"))
    )
    far = late["evaluated"]
    played, evaluated, right = (
        log_power(c["rounds"], c["regret"]) for c in (late, far, corrected["evaluated"])
    )
    played = replace(played, family=rates.family(late["rounds"], late["regret"]))
    evaluated = replace(evaluated, family=rates.family(far["rounds"], far["regret"]))
    case: Record = {
        "rounds": int(late["rounds"][-1]),
        "quiet_rounds": int(late["quiet_rounds"][-1]),
        "schedule": "table",
    }
    over_claim = far["regret"] / np.sqrt(far["rounds"] * np.log(np.maximum(far["rounds"], 2)))
    return Finding(
        checks=[at_most_root_log("played", played), at_most_root_log("evaluated", evaluated)],
        controls=[at_most_root_log("the derived lower bound", log_power(far["rounds"], far["floor"]))],
        premises=[
            play_matches_formula(runs),
            long_enough(case["rounds"]),
            at_least(
                "regret over the derived lower bound", (far["regret"] / far["floor"]).min(), 1, ACCURACY
            ),
            at_most_root_log("the theorem's rate", right),
            bound_holds("regret over the theorem's bound for each rate", runs, "paper_ratio"),
        ],
        rates=[
            Rate("1/√t, late slope, played", played, 1, LOG_POWER_TOLERANCE),
            Rate("1/√t, late slope, evaluated", evaluated, 1, LOG_POWER_TOLERANCE),
            Rate("√(ln t/t), late slope, evaluated", right, 0.5, LOG_POWER_TOLERANCE),
            Rate(
                "1/√t, fixed slope, played",
                rates.exponent(fixed["rounds"], fixed["regret"]),
                0.5,
                PLAYED_TOLERANCE,
            ),
        ],
        constants={"M": 1, "L": 1, "n": 1},
        evidence={
            "log_power_played": played.estimate,
            "log_power_evaluated": evaluated.estimate,
            "log_power_corrected": right.estimate,
            "regret_over_claimed_rate": over_claim[-1],
        },
        witness=Witness(
            "Zero losses on [0, 1], then a slope for the last tenth of the rounds.",
            "late_slope",
            case,
            {name: late[name][-1] for name in ("rounds", "regret", "over_claimed_rate")},
        ),
    )
