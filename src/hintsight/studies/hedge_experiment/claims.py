"""How the full paper's Table 2 is judged, and those of its results that the poster leaves out."""

import math

from hintsight.audit import rates
from hintsight.audit.certificates import certify, hedge_theorems
from hintsight.audit.checks import Check, Rate, at_least, at_most, bound_holds, growth, long_enough, near
from hintsight.audit.claims import HEDGE_PAPER, Finding, claim, table
from hintsight.audit.curves import RegretCurve
from hintsight.checker.evidence import unbroken
from hintsight.studies.hedge_experiment import published
from hintsight.studies.hedge_experiment.published import same_digits, simulation_matches
from hintsight.studies.hedge_experiment.settings import PUBLISHED_HORIZON
from hintsight.study import Record, StudyResults
from hintsight.toolkit.witnesses import worst_game

# This game is certified, and not played.
LONGER_ISLAND = {"digits": 200, "scale": "1/500", "decay": "1/100", "rounds": 10**6}
ACCURACY = 1e-6
FEWEST_SEEDS = 5
STANDARD_ERRORS = 8  # sampled means; wide, since a handful of runs estimates its own spread poorly
SUBLINEAR = 0.9  # an exponent below this; theory has ⅔, and linear regret has 1
HEDGE, BOUNDS = "hintsight.continuum.hedge.Hedge", "hintsight.continuum.bounds"
LOSSES = r"losses lie in $[0, M]$ and are $L$-Lipschitz"
FAT = r"$S \subset \mathbb{R}^n$ is $v$-uniformly fat, with diameter $D$, and the prior is uniform"
EQUATION_10 = r"$\frac{M^2 t \eta_t}{8 (1 - \alpha)} + LD + (n \ln t + \ln(1/v))/\eta_t$"
COROLLARY_1 = (
    r"Hedge has sublinear regret if $\sum_{\tau \leq t} \eta_\tau = o(t)$, and the best point lies in sets $S_t$ "
    r"whose diameter tends to 0 and whose prior mass has $\ln(1/V(S_t)) = o(t \eta_t)$."
)


@claim(
    "icml-table-2",
    work=HEDGE_PAPER,
    location="Table 2 and Figure 3 of the full paper",
    title="On random quadratics, the regret a round decays at the published rates",
    statement=r"On the S shape with random convex quadratics and $\eta_t = 0.25 t^{-a}$, the slope of $\ln(R/t)$ "
    r"against $\ln t$ at $T = 10^4$ is $-0.778$ for $a = 0.15$ and $-0.644$ for $a = 0.3$. The bound's slopes are "
    r"$-0.173$ and $-0.397$, and tend to $-a$. A constant rate above the tuned ones beats them.",
    assumptions=[
        r"$M = 10$ and $L = 5$",
        "the law of the losses, which the paper does not state, is that of the authors' public code",
        "the fit's window, also unstated, is the last 1,000 rounds; we inferred it from the published bound slopes",
        r"the bound is the one for the rates played; the paper points to its equation (10), which is the same "
        r"argument for rates with a further factor $\sqrt{\ln t}$",
    ],
    covers=["Table 2", "Figure 2", "Figure 3"],
    code=[HEDGE, "hintsight.continuum.adversaries.random_quadratics"],
)
def published_table(results: StudyResults) -> Finding:
    games, rows, sampled, settings = results.slopes, results.bound_slopes, results.sampled, results.settings
    *tuned, large = (run for run in sampled if not run.decay)
    holds = bound_holds("every game", [game.curve for game in games] + [run.curve for run in sampled])
    gain = large.curve.regret[-1] / min(run.curve.regret[-1] for run in tuned)
    relative_error = max(game.curve.error[-1] / game.curve.regret[-1] for game in games)

    return Finding(
        checks=[
            *published.slopes_match(results),
            near("the diameter", rows[0].diameter, published.DIAMETER, 10 * published.PRINT_TOLERANCE),
            same_digits("the fatness", rows[0].fatness, published.FATNESS),
            *(
                same_digits(f"the tuned rate printed as {rate:g}", run.scale, rate)
                for run, rate in zip(tuned, published.TUNED_RATES, strict=True)
            ),
            holds,
            at_most("regret at the large rate over that at a tuned one", gain, 1, ACCURACY),
        ],
        controls=[simulation_matches(results, 0.3, 0.15), *published.posters_slopes_match(results)],
        premises=[
            near("rounds", settings.horizon, PUBLISHED_HORIZON, 0),
            at_least("sequences of losses", settings.seeds, FEWEST_SEEDS),
            at_most("the regret's relative error", relative_error, ACCURACY),
            at_most(
                "sampled less expected regret, in standard errors",
                max(map(published.sampling_gap, sampled)),
                STANDARD_ERRORS,
            ),
        ],
        rates=[published.slope_rate(results, row.decay) for row in rows],
        constants={"M": 10, "L": 5, "D": rows[0].diameter, "v": rows[0].fatness},
        evidence={"runs": settings.runs},
    )


@claim(
    "icml-lemma-2",
    work=HEDGE_PAPER,
    location="Lemma 2 of the full paper",
    title="With any prior, Hedge's regret is bounded by the prior's mass near the best point",
    statement=r"For any sets $S_t$ that hold the best point and have the prior mass $V(S_t)$, Hedge has regret at "
    r"most $\frac{M^2}{8} \sum_{\tau \leq t} \eta_\tau + t L D(S_t) - \ln V(S_t)/\eta_t$.",
    assumptions=[LOSSES, "the rates never rise"],
    covers=["Lemma 2"],
    code=[HEDGE, f"{BOUNDS}.any_prior_bound"],
)
def any_prior(results: StudyResults) -> Finding:
    tilted, horn = results.misleading_prior, results.tips_of_the_horn
    return Finding(
        checks=[
            bound_holds("a misleading prior", [tilted.curve]),
            bound_holds("on the horn", [horn]),
            long_enough(horn.horizon),
        ],
        controls=[bound_holds("with the uniform prior's masses", [tilted.as_if_uniform])],
        constants={"M": 1, "L": 1},
    )


def _sublinear(name: str, curve: RegretCurve) -> Check:
    return growth(curve, name).within(-math.inf, SUBLINEAR)


@claim(
    "icml-corollary-1-printed",
    work=HEDGE_PAPER,
    location="Corollary 1 and Theorem 3 of the full paper",
    title="Corollary 1 and Theorem 3 hold for rates that rise as well as fall",
    statement=COROLLARY_1 + " Theorem 3 bounds dual averaging's regret for any rates.",
    assumptions=[LOSSES],
    covers=["Corollary 1", "Theorem 3"],
    code=[HEDGE, "hintsight.studies.hedge_experiment.theorems.swinging_rates"],
    erratum="Lemmas 2 and 5 assume that the rates never rise, and the two results that rest on them do not repeat it. "
    r"They need it: a rate that swings between $1/\sqrt{t}$ and $8/\sqrt{t}$ meets all that they state, and can be "
    "made to lose a constant in every pair of rounds.",
    erratum_kind="unstated assumption",
    reach="It shows only if the two statements are read apart from their lemmas. Rates that never rise are not "
    "affected, and the entry dual-averaging tests Theorem 3 with such rates.",
    correction="Add to Corollary 1 and Theorem 3 the assumption of their lemmas, that the learning rates never rise.",
    corrected_by="icml-corollary-1",
    proof="proof:swinging-rates",
    theorem="prop:swinging-rates",
)
def any_rates(results: StudyResults) -> Finding:
    game = results.swinging_rates
    per_round = Rate("swinging rates", rates.linear_slope(game.rounds, game.regret))
    description = (
        "On $[0, 1]$ the slopes alternate in sign. The rate is small whenever the left end is about to win, and "
        "large whenever it is about to lose. The bound is that of Theorem 3."
    )
    return Finding(
        checks=[per_round.within(-math.inf, 0), bound_holds("Theorem 3 with the entropy", [game])],
        rates=[per_round],
        constants={"M": 1, "L": 1},
        evidence={"regret_per_round": per_round.fit.estimate},
        witness=worst_game(results, played={"swinging_rates": description}),
    )


@claim(
    "icml-corollary-1",
    work=HEDGE_PAPER,
    location="Corollary 1 of the full paper",
    origin="correction",
    title="At rates that never rise, Hedge has sublinear regret if the prior has enough mass near the best point",
    statement="Assume also that the learning rates never rise. Then " + COROLLARY_1,
    assumptions=[LOSSES, "the rates never rise"],
    covers=["Corollary 1"],
    code=[HEDGE, "hintsight.geometry.horn.Horn"],
)
def sublinear(results: StudyResults) -> Finding:
    games = {
        "horn, alternating": results.falling_rates.alternating,
        "horn, tip": results.falling_rates.towards_tip,
    }
    checks = [_sublinear(name, curve) for name, curve in games.items()]
    return Finding(
        checks=[*checks, long_enough(results.falling_rates.towards_tip.horizon)],
        controls=[
            _sublinear("a rate that stays at 1", results.rates_without_decay),
            _sublinear("the rate 1/t", results.rates_that_fall_too_fast),
        ],
        constants={"M": 1, "L": 1},
    )


@claim(
    "icml-theorem-2-printed",
    work=HEDGE_PAPER,
    location="Theorems 1 and 2 of the full paper, equations (8) and (10)",
    title=r"Equations (8) and (10) bound the regret at the rates $\theta t^{-\alpha} \sqrt{\ln t}$, even for $\alpha$ "
    r"near 0",
    statement=r"With $\eta_t = \theta t^{-\alpha} \sqrt{\ln t}$ and $0 \leq \alpha < 1$, Hedge has regret at most "
    + EQUATION_10
    + r". Theorem 1 is the case of a convex set, where $v = 1$.",
    assumptions=[LOSSES, FAT],
    covers=["Theorem 1", "Theorem 2"],
    code=[HEDGE, f"{BOUNDS}.theorem_2_bound"],
    erratum=r"The proof needs rates that never rise, and these rise until $t = e^{1/(2\alpha)}$. So Hedge pays for "
    r"finding the best point at an earlier and smaller rate than the one in the bound. For $\alpha$ near 0, the bound "
    "has no room to pay for that, even on an interval.",
    erratum_kind="error",
    reach=r"We found it only for $\alpha$ near 0, where our games exceed the bound by a few percent. Both theorems "
    r"hold as printed for $\alpha \geq 1/5$, and so at $\alpha = 1/2$, which gives the paper's $O(\sqrt{t \log t})$.",
    correction=r"Require $\alpha \geq 1/5$. For a smaller $\alpha > 0$, the bounds hold from some round on.",
    corrected_by="icml-theorem-2",
)
def printed_rates(results: StudyResults) -> Finding:
    (level, slow), island = results.funnel_at_printed_rates, results.island_at_printed_rates
    funnel = (
        r"On $[0, 1]$ every round has the same loss, which is 1 except in a narrow funnel at the left end."
    )
    tiny = "Every round has the same loss, which is 1 except on a tiny island."
    played = r" Hedge plays the theorem's rates, with the scale $\theta$ and the decay $\alpha$."
    games = {"funnel_at_printed_rates": funnel + played, "island_at_printed_rates": tiny + played}
    worst_ratio = max(game.worst_ratio for game in (level, slow, island))
    return Finding(
        checks=[
            bound_holds("an interval, α = 0", [level]),
            bound_holds("an interval, α = 0.01", [slow]),
            bound_holds("a tiny island, α = 0", [island]),
        ],
        certificates=[
            *(certify(hedge_theorems.funnel, **game) for game in results.settings.funnels),
            *(certify(hedge_theorems.island, **game) for game in (results.settings.island, LONGER_ISLAND)),
        ],
        constants={"M": 1, "n": 1},
        evidence={"percent_over": round(100 * (worst_ratio - 1))},
        witness=worst_game(results, played=games),
    )


@claim(
    "icml-theorem-2",
    work=HEDGE_PAPER,
    location="Theorems 1 and 2 of the full paper, with a narrower range of α",
    origin="correction",
    title=r"For $\alpha \geq 1/5$, equations (8) and (10) hold as printed",
    statement=r"Narrow the range of $\alpha$ to $1/5 \leq \alpha < 1$. Then in every round $t \geq 2$, Hedge with "
    r"$\eta_t = \theta t^{-\alpha} \sqrt{\ln t}$ has regret at most "
    + EQUATION_10
    + r". For $0 < \alpha < 1/5$ the same holds from some round on, which depends only on $\alpha$.",
    assumptions=[LOSSES, FAT],
    covers=["Theorem 1", "Theorem 2"],
    code=[
        HEDGE,
        f"{BOUNDS}.theorem_2_bound",
        "hintsight.audit.certificates.hedge_theorems.rises_are_covered",
    ],
    proof="proof:rising-rates",
    theorem="prop:rising-rates",
    credit="The proof is the paper's. We add only a bound on what the rates' early rise can cost.",
)
def large_decays(results: StudyResults) -> Finding:
    holds, wrong = bound_holds("α from 0.2 to 0.75", results.large_decays), results.large_decay_mistuned
    searched = unbroken("searched", results.large_decay_searched)
    return Finding(
        checks=[holds, searched, long_enough(wrong.slow.horizon)],
        controls=[
            bound_holds("Hedge at four times the rates", [wrong.hasty]),
            bound_holds("Hedge at a quarter of the rates", [wrong.slow]),
        ],
        certificates=[certify(hedge_theorems.rises_are_covered, least_decay="1/5", pieces=2000)],
        constants={"M": 1},
    )


@claim(
    "icml-remark-1",
    work=HEDGE_PAPER,
    location="Remark 1 of the full paper",
    title="On a curve or a surface, Hedge can play through a chart",
    statement=r"If $S$ has no volume but is the image of a uniformly fat $S' \subset \mathbb{R}^m$, Hedge can be run "
    r"on $S'$. The final bound then holds with $m$ for $n$, and with $L$ times the chart's Lipschitz constant.",
    assumptions=[LOSSES, "for the bound, which the remark does not state, the chart is Lipschitz"],
    covers=["Remark 1"],
    code=[HEDGE, "hintsight.studies.hedge_experiment.theorems.on_a_curve"],
)
def through_a_chart(results: StudyResults) -> Finding:
    holds, steep = bound_holds("a bent line in the plane", results.on_a_curve), results.through_a_steep_chart
    return Finding(
        checks=[holds, long_enough(steep.horizon)],
        controls=[bound_holds("a chart a million times steeper than declared", [steep])],
        constants={"M": 1, "L": 1, "m": 1},
    )


@table(
    "icml-table-2-slopes",
    r"Slopes of $\ln(R/t)$ against $\ln t$ for $\eta_t = 0.25 t^{-a}$: the full paper's Table 2 beside ours. Our "
    r"simulation slope is the mean over sequences of losses, given with its 95% margin.",
)
def slopes_table(results: StudyResults) -> list[Record]:
    return published.beside_ours(results)
