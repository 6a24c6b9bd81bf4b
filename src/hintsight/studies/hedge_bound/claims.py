"""How Hedge's bounds, and the rate in the poster's table, are judged."""

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_least, at_most, bound_holds, growth, long_enough
from hintsight.audit.claims import HEDGE_PAPER, Finding, Witness, claim
from hintsight.checker.evidence import unbroken
from hintsight.studies.hedge_bound.checks import (
    ACCURACY,
    LOG_POWER_TOLERANCE,
    PLAYED_TOLERANCE,
    at_most_root_log,
    beats_trivial,
    forced_rates,
    log_power,
    play_matches_formula,
)
from hintsight.study import Result, StudyResults

ROUNDING = 1e-9  # on a convex set, two steps of the proof are equalities
HEDGE, BOUNDS = "hintsight.continuum.hedge.Hedge", "hintsight.continuum.bounds"
LOSSES = r"losses lie in $[0, M]$ and are $L$-Lipschitz"
FAT = (
    r"$S \subset \mathbb{R}^n$ has diameter $D$ and is $v$-uniformly fat: each point lies in a convex part with "
    r"a share $v$ of the volume"
)


def _ends_within_bound(name: str, game: Result) -> Check:
    return at_most(f"final regret, {name}", game.regret, game.bound, game.error)


@claim(
    "hedge-final",
    work=HEDGE_PAPER,
    location="Final bound; the proof of Theorem 2 in the full paper",
    title=r"On a uniformly fat set, Hedge has regret $O(\sqrt{t \log t})$",
    statement=r"With $B = n \ln t + \ln(1/v)$, Hedge has regret at most "
    r"$\frac{M^2}{2} \sum_{\tau \leq t} \eta_{\tau+1} + B/\eta_{t+1} + LD$, which is $O(\sqrt{t \log t})$ at the "
    r"best rates. These are proportional to $\sqrt{\ln t/t}$. The full paper has "
    r"$\frac{M^2}{8} \sum_{\tau \leq t} \eta_\tau + B/\eta_t + LD$.",
    assumptions=[LOSSES, FAT, "the prior is uniform and the rates never rise"],
    covers=["Algorithm 1", "Assumption 1", "Definition 3.1"],
    code=[HEDGE, f"{BOUNDS}.final_bound"],
    headline=True,
)
def final(results: StudyResults) -> Finding:
    funnels, slopes, islands = results.funnels, results.random_slopes, results.islands
    horizon, horn = results.settings.horizon, results.horn.horn
    games: list[Result] = [*funnels, *slopes, *islands]
    poster = bound_holds("the poster's form", (game.poster for game in games))
    paper = bound_holds("the full paper's form", (game.paper for game in games))
    searched = unbroken("searched", results.searched)

    cubes = [run for run in funnels if (run.shape, run.schedule) == ("cube", "tuned")]
    dimensions, regrets = [run.dimension for run in cubes], [run.paper.regret[-1] for run in cubes]
    in_dimension = rates.dependence("n", dimensions, regrets, horizon)
    entropies, costs = -np.log([run.fatness for run in islands]), [run.paper.regret[-1] for run in islands]
    in_fatness = rates.dependence("log_1_over_v", entropies, costs, islands[0].paper.horizon)
    on_horn = growth(horn, "horn")
    return Finding(
        checks=[poster, paper, searched, long_enough(horizon)],
        controls=[
            bound_holds("on islands, without ln(1/v)", (run.as_if_convex for run in islands)),
            bound_holds("on the horn, with the bound of the box around it", [results.horn.horn_start]),
        ],
        premises=[
            play_matches_formula(
                [(results.horn.horn_start, horn), *((run.paper, run.formula) for run in funnels)]
            ),
            beats_trivial(run.poster for run in funnels),
        ],
        rates=[
            *forced_rates(funnels),
            Rate("cube, tuned, in n", in_dimension, 0.5, rates.DEPENDENCE_TOLERANCE),
            Rate("island, in ln(1/v)", in_fatness, 1, rates.DEPENDENCE_TOLERANCE),
            on_horn,
        ],
        constants={"M": 1},
        evidence={
            "paper_ratio": paper.value,
            "exponent_in_n": in_dimension.estimate,
            "island_slope": np.polyfit(entropies / islands[0].rate, costs, 1)[0],
            "horn_exponent": on_horn.fit.estimate,
        },
    )


@claim(
    "hedge-basic",
    work=HEDGE_PAPER,
    location="Basic regret bound; Lemmas 1 and 3 of the full paper",
    title="Against a density, Hedge's regret is at most a sum of rates plus an entropy",
    statement=r"Against any density $x$, Hedge has regret at most "
    r"$\frac{M^2}{2} \sum_{\tau \leq t} \eta_{\tau+1} + \psi(x)/\eta_{t+1}$, with $\psi(x) = \int x \ln x \, d\lambda$."
    r" The full paper has $\frac{M^2}{8} \sum_{\tau \leq t} \eta_\tau + \psi(x)/\eta_t$. "
    r"Taking $x$ uniform on the best point's convex part, shrunk by $1/t$, costs $\psi(x) \leq n \ln t + \ln(1/v)$ "
    "and at most $LD$ more loss.",
    assumptions=[
        LOSSES,
        r"the measure has $\lambda(S) = 1$",
        "the prior is uniform and the rates never rise",
    ],
    covers=["Lemma 1", "Lemma 3"],
    code=[f"{BOUNDS}.poster_basic_bound", f"{BOUNDS}.paper_basic_bound"],
)
def basic(results: StudyResults) -> Finding:
    poster = bound_holds(
        "the poster's form, at the worst density", (run.poster for run in results.every_density)
    )
    paper = bound_holds(
        "the full paper's form, at the worst density", (run.paper for run in results.every_density)
    )
    games = results.proof_steps
    steps = {
        "entropy of the shrunken set over B": [game.entropy for game in games],
        "its extra loss over L·t·diameter": [game.extra_loss for game in games],
        "t·diameter over D": [game.diameter for game in games],
        "regret against it over the basic bound": [game.regret for game in games],
    }
    return Finding(
        checks=[
            poster,
            paper,
            long_enough(results.settings.horizon),
            *(at_most(name, np.max(shares), 1 + ROUNDING) for name, shares in steps.items()),
        ],
        controls=[
            bound_holds("Hedge at twice its declared rate", [results.every_density_at_twice_the_rate.paper]),
            _ends_within_bound("on a set whose measure is not 1", results.long_line),
            _ends_within_bound("with a last rate that rises", results.large_last_rate),
        ],
        constants={"M": 1},
    )


@claim(
    "hedge-tuned",
    work=HEDGE_PAPER,
    location="Final bound, optimised; Corollaries 2 and 3 of the full paper",
    title=r"At the best constant rate, Hedge has regret at most $LD + M \sqrt{BT/2}$",
    statement=r"With $B = n \ln T + \ln(1/v)$ and $\eta = \sqrt{8B/T}/M$, Hedge has regret at most "
    r"$LD + M \sqrt{BT/2}$.",
    assumptions=[
        LOSSES,
        FAT,
        "the prior is uniform and the horizon is known",
        r"the rate is the full paper's, since the poster names none; the value follows from the full paper's bound "
        r"with $M^2/8$, while the poster's line before it, with $M^2/2$, gives only $LD + M \sqrt{2BT}$",
    ],
    covers=["Corollary 2", "Corollary 3"],
    code=["hintsight.continuum.hedge.tuned", f"{BOUNDS}.tuned_bound"],
)
def tuned(results: StudyResults) -> Finding:
    runs, horizon = [run for run in results.funnels if run.schedule == "tuned"], results.settings.horizon
    holds = bound_holds("played", (run.tuned for run in runs))
    formulas = [run.formula for run in runs if run.formula]
    gap = max(abs(run.paper.final_bound / run.tuned.final_bound - 1) for run in runs)
    searched = unbroken("searched", results.searched_tuned)
    follows = at_most("its gap to the final bound with M²/8, relative", gap, ROUNDING)
    return Finding(
        checks=[holds, bound_holds("evaluated", formulas), searched, long_enough(horizon)],
        controls=[
            bound_holds("Hedge at four times the rate", [results.mistuned]),
            unbroken("the same learner, searched", results.searched_mistuned),
            _ends_within_bound("Hedge at half the rate, with a tiny island", results.half_the_rate),
        ],
        premises=[
            play_matches_formula((run.tuned, run.formula) for run in runs),
            beats_trivial(run.tuned for run in runs),
            follows.only_if(horizon > 1, "one round has no tuned rate"),
        ],
        rates=forced_rates(runs),
        constants={"M": 1},
    )


@claim(
    "hedge-table-rate",
    work=HEDGE_PAPER,
    location="The table of rates; Table 1 of the full paper",
    title=r"With the rate $1/\sqrt{t}$, Hedge has regret $O(\sqrt{t \log t})$",
    statement=r"On Lipschitz losses, Hedge with $\eta_t = 1/\sqrt{t}$ has regret $O(\sqrt{t \log t})$.",
    assumptions=[LOSSES, FAT],
    covers=["Table 1"],
    code=[HEDGE, "hintsight.continuum.closed_forms.late_slope_floor"],
    erratum=r"The summary table, on the poster and in the full paper, pairs this regret with the wrong learning "
    r"rate. With $\eta_t = 1/\sqrt{t}$ the worst regret grows as $\sqrt{t} \log t$.",
    erratum_kind="error",
    reach=r"It is one entry of a summary table, and costs a factor $\sqrt{\log t}$. The paper's theorems have the "
    "right rate.",
    correction=r"In the table, replace the learning rate $1/\sqrt{t}$ with $\sqrt{\ln t/t}$.",
    corrected_by="hedge-final",
    proof="proof:hedge-table-rate",
    theorem="prop:table-rate",
)
def table_rate(results: StudyResults) -> Finding:
    late, fixed, corrected = results.late_slope, results.fixed_slope, results.late_slope_at_theorems_rate
    ladders, far = (late, fixed, corrected), late.formula
    played, evaluated, right = log_power(late.played), log_power(far), log_power(corrected.formula)
    over_floor = far.regret / results.late_slope_floor.regret
    return Finding(
        checks=[at_most_root_log("played", late.played), at_most_root_log("evaluated", far)],
        controls=[at_most_root_log("a rate that falls as t^−0.6", results.late_slope_at_slower_rate)],
        premises=[
            play_matches_formula((ladder.played, ladder.formula) for ladder in ladders),
            long_enough(late.rounds),
            at_least("regret over the derived lower bound", over_floor.min(), 1, ACCURACY),
            at_most_root_log("the theorem's rate", corrected.formula),
            bound_holds("the final bound for each rate", (ladder.played for ladder in ladders)),
        ],
        rates=[
            Rate("1/√t, late slope, played", played, 1, LOG_POWER_TOLERANCE),
            Rate("1/√t, late slope, evaluated", evaluated, 1, LOG_POWER_TOLERANCE),
            Rate("√(ln t/t), late slope, evaluated", right, 0.5, LOG_POWER_TOLERANCE),
            growth(fixed.played, "1/√t, fixed slope, played", 0.5, PLAYED_TOLERANCE),
        ],
        constants={"M": 1, "L": 1, "n": 1},
        witness=Witness(
            r"The losses on $[0, 1]$ are zero, and then $\ell(s) = s$ for the last tenth of the rounds. In such "
            r"games the regret over $\sqrt{T \ln T}$ grows without limit.",
            "late_slope",
            {"horizon": late.rounds},
            {"rounds": late.rounds, "regret": late.regret, "over_claimed_rate": late.over_claimed_rate},
        ),
    )
