"""How the statements about Hedge's relatives are judged."""

from hintsight.audit import rates
from hintsight.audit.certificates import certify, hedge_poster
from hintsight.audit.checks import Rate, at_most, bound_holds, growth, long_enough
from hintsight.audit.claims import HEDGE_PAPER, Finding, Witness, claim
from hintsight.checker.evidence import unbroken
from hintsight.studies.hedge_relatives.checks import (
    EXPONENT_TOLERANCE,
    accurate,
    drawn_slope,
    less_work,
    like_regret,
    logarithmic,
    market_name,
    reaches_best_point,
    regulariser_name,
    regulariser_rate,
    solves_program,
    wealth_slope,
)
from hintsight.studies.hedge_relatives.settings import ENTROPY
from hintsight.study import StudyResults

ACCURACY = 1e-6
TABLE = "The table of rates; Table 1 of the full paper"
COVER_ASSUMPTIONS = [
    r"losses lie in $[0, M]$ and are $L$-Lipschitz",
    r"the cover $A_T$ cuts $S$ into cells, each with a diameter of at most $d_T D$",
]
COVER = "hintsight.continuum.cover.CoverHedge"
DUAL_AVERAGING = "hintsight.continuum.dual_averaging.DualAveraging"
DUALITY = "hintsight.studies.hedge_relatives.duality"
REGULARISER = r"the regulariser $\psi$ is 1-strongly convex; we use the entropy and squared $p$-norms"


@claim(
    "hedge-table-convex",
    work=HEDGE_PAPER,
    location=TABLE,
    title=r"On convex losses, gradient descent has regret $O(\sqrt{t})$",
    statement=r"Projected gradient descent with $\eta_t = 1/\sqrt{t}$ has regret $O(\sqrt{t})$. With Zinkevich's "
    r"constants, the bound is $D^2 \sqrt{t}/2 + L^2 (\sqrt{t} - 1/2)$.",
    assumptions=[r"$S$ is convex, with diameter $D$", r"losses are convex and $L$-Lipschitz"],
    covers=["Table 1"],
    code=[f"hintsight.continuum.point_learners.{name}" for name in ("GradientDescent", "descent_bound")],
)
def convex(results: StudyResults) -> Finding:
    zigzag = results.zigzag
    forced = bound_holds("zigzag", [zigzag.descent, zigzag.descent_on_disc])
    random = bound_holds("random convex quadratics", results.random_convex)
    searched = unbroken("searched", results.descent_searched)
    on_line = growth(zigzag.descent, "zigzag, n = 1", 0.5, EXPONENT_TOLERANCE, decisive=True)
    per_round = rates.linear_slope(zigzag.leader.rounds, zigzag.leader.regret)
    return Finding(
        checks=[forced, random, searched, long_enough(results.settings.horizon)],
        controls=[
            bound_holds("Follow-the-Leader", [zigzag.leader]),
            bound_holds("losses that are not convex", [results.two_valleys.descent]),
        ],
        rates=[
            on_line,
            growth(zigzag.descent_on_disc, "zigzag, n = 2", 0.5, EXPONENT_TOLERANCE, decisive=True),
            Rate("Follow-the-Leader", per_round, 0.5, EXPONENT_TOLERANCE),
        ],
    )


@claim(
    "hedge-table-expconcave",
    work=HEDGE_PAPER,
    location=TABLE,
    title=r"On exp-concave losses, Hedge has regret $O(\log t)$",
    statement=r"Hedge with $\eta = \alpha$ has regret $O(\log t)$. Playing the density's mean is EWOO, whose bound "
    r"is $(n/\alpha)(1 + \ln(t + 1))$.",
    assumptions=[r"$S \subset \mathbb{R}^n$ is convex", r"losses are $\alpha$-exp-concave"],
    covers=["Table 1"],
    code=["hintsight.numerics.gibbs.ewoo.EWOO", "hintsight.continuum.portfolios.log_wealth"],
)
def exp_concave(results: StudyResults) -> Finding:
    markets, by_gradients = results.markets, results.gradient_portfolios
    means, drawn = [market.mean for market in markets], [market.drawn for market in markets]
    holds = bound_holds("EWOO", [*means, results.pull_to_the_rim, *results.random_markets])
    gap = max(market.gap_to_sum for market in markets)
    return Finding(
        checks=[
            holds,
            *(logarithmic(f"Hedge, {market_name(market)}", market.drawn) for market in markets),
            long_enough(results.settings.horizon),
        ],
        controls=[
            bound_holds("a rate far below α", [results.slow_portfolio]),
            logarithmic("gradient descent, turns, n = 1", by_gradients.descent),
        ],
        premises=[at_most("cumulative loss less Cover's finite sum", gap, ACCURACY), accurate(means + drawn)],
        rates=[*map(wealth_slope, markets), *map(drawn_slope, markets)],
    )


@claim(
    "hedge-cover-printed",
    work=HEDGE_PAPER,
    location="Learning on a cover, in our copy of the poster",
    title=r"Playing on a cover adds only $L D d_T$ to the regret",
    statement=r"Hedge on a cover has regret at most $M^2 T \eta / 8 + \ln |A_T| / \eta + L D d_T$.",
    assumptions=COVER_ASSUMPTIONS,
    code=[COVER],
    erratum=r"In our copy of the poster a factor $T$ is missing, both times that the bound is written. A cell's point "
    r"can lose $L D d_T$ to the best point in every round, and not only once.",
    erratum_kind="slip on the poster",
    reach="The full paper's Section 5 has the factor, and no result changes.",
    correction=r"Multiply the last term by $T$, which makes it $L D d_T T$.",
    corrected_by="hedge-cover",
)
def cover_printed(results: StudyResults) -> Finding:
    game = results.fixed_slope_on_cells
    return Finding(
        checks=[bound_holds("as printed", [game.printed])],
        controls=[bound_holds("a cover coarser than declared", [results.coarse_cover])],
        certificates=[certify(hedge_poster.cover_midpoints, **results.settings.ten_cells)],
        witness=Witness(
            r"Hedge plays the midpoints of equal cells of $[0, 1]$, at its best constant rate. The loss is always "
            r"$\ell(s) = s$, so even the first midpoint loses half a cell's width in every round.",
            "fixed_slope_on_cells",
            results.settings.ten_cells,
            {
                "worst_ratio": game.worst_ratio,
                "final_regret": game.final_regret,
                "printed_bound": game.printed_bound,
                "corrected_bound": game.corrected_bound,
            },
        ),
    )


@claim(
    "hedge-cover",
    work=HEDGE_PAPER,
    location="Learning on a cover, Conclusion; Section 5 of the full paper",
    title="A cover adds $L D d_T T$ to the regret, and the continuum needs far less work",
    statement=r"Hedge on a cover has regret at most $M^2 T \eta / 8 + \ln |A_T| / \eta + L D d_T T$, with the factor "
    r"$T$ in the last term that the full paper has. Hedge on the continuum has similar regret, without the cost of "
    r"the $d_T^{-n}$ cells.",
    assumptions=[
        *COVER_ASSUMPTIONS,
        "for the saving, a density that is easy to sample, as the full paper says",
    ],
    covers=["Section 5"],
    code=[COVER, "hintsight.continuum.draw_costs.counted_proposals"],
)
def cover(results: StudyResults) -> Finding:
    quadratics, funnel = results.cover_on_quadratics, results.cover_on_funnel
    shortcuts = results.cover_shortcuts
    holds = bound_holds("Hedge on a cover", [results.fixed_slope_on_cells.corrected, *results.covers])
    similar, at_worst = like_regret("random quadratics", quadratics), like_regret("the funnel", funnel)
    return Finding(
        checks=[
            holds,
            unbroken("searched", results.cover_searched),
            similar,
            less_work("the same quadratics", quadratics),
            at_worst,
            long_enough(results.settings.horizon),
        ],
        controls=[
            bound_holds("a cover coarser than declared", [results.coarse_cover]),
            like_regret("quadratics, at an eighth of the rate", quadratics, mistuned=True),
            like_regret("the funnel, at eight times the rate", funnel, mistuned=True),
            less_work("uniform proposals in the funnel", funnel),
        ],
        premises=[
            at_most(
                "a built cover's regret less that by coordinates, relative", shortcuts.on_quadratics, ACCURACY
            ),
            at_most("played less evaluated regret in the funnel, relative", shortcuts.on_funnel, ACCURACY),
        ],
        evidence={
            "dimension": quadratics[-1].dimension,
            "work": quadratics[-1].work,
            "cells": quadratics[-1].cells,
        },
    )


@claim(
    "dual-averaging",
    work=HEDGE_PAPER,
    location="Generalizing to dual averaging; Proposition 1 and Theorem 3 of the full paper",
    title="Hedge is dual averaging with the entropy, and other regularisers learn too",
    statement=r"Hedge plays the $x$ that minimises $\langle L^{(t)}, x \rangle + \psi(x)/\eta_{t+1}$ for the entropy "
    r"$\psi$. With any 1-strongly convex $\psi$, that rule has regret at most $(M^2/2) \sum \eta_\tau + t L D d_t + "
    r"\psi(x_t)/\eta_t$, for any density $x_t$ within $d_t D$ of the best point.",
    assumptions=[
        r"losses are $L$-Lipschitz, with a dual norm of at most $M$",
        r"$\inf \psi = 0$, and the rates never rise",
    ],
    covers=["Algorithm 2", "Theorem 3", "Example 1", "Proposition 1"],
    code=[DUAL_AVERAGING, "hintsight.continuum.integrals.level_sets.LevelSetDensities"],
)
def dual_averaging(results: StudyResults) -> Finding:
    updates, wrong = results.updates, results.wrong_update
    games = [*results.forced_regularisers, *results.other_regularised_games]
    holds = [
        bound_holds(regulariser_name(p), (game.curve for game in games if game.p == p))
        for p in results.settings.regularisers
    ]
    holds.append(unbroken("searched", results.regularisers_searched))
    forced = [game for game in results.forced_regularisers if game.p != ENTROPY]
    distance = solves_program(
        "L1 distance to the program's density", [one.distance for one in updates], updates
    )
    return Finding(
        checks=[
            distance,
            solves_program("mean loss less the program's", [one.mean_gap for one in updates], updates),
            *holds,
            long_enough(results.settings.horizon),
        ],
        controls=[
            solves_program("Hedge against the program for p = 2", [wrong.distance], [wrong]),
            bound_holds("Follow-the-Leader", [results.unregularised]),
        ],
        premises=[accurate(game.curve for game in forced)],
        rates=list(map(regulariser_rate, forced)),
    )


@claim(
    "icml-lemma-4",
    work=HEDGE_PAPER,
    location="Lemma 4 of the full paper",
    title="A strongly convex regulariser has a smooth conjugate",
    statement=r"The conjugate $\psi^*(y) = \sup_x \langle y, x \rangle - \psi(x)$ lies at most $\|h\|_*^2/2$ above "
    r"its tangent at $y + h$, where $\|h\|_*$ is the dual norm.",
    assumptions=[REGULARISER],
    covers=["Lemma 4"],
    code=[f"{DUALITY}.best_densities", f"{DUALITY}.smoothness"],
)
def smooth_conjugate(results: StudyResults) -> Finding:
    name, limit = "height above the tangent over ½‖h‖²", 1 + ACCURACY  # for p = 2 it can be an equality
    return Finding(
        checks=[
            at_most(f"{name}, {regulariser_name(one.p)}", one.share, limit) for one in results.smoothness
        ],
        controls=[at_most(f"{name}, entropy in the L² norm", results.smoothness_in_wrong_norm.share, limit)],
    )


@claim(
    "icml-lemma-5",
    work=HEDGE_PAPER,
    location="Lemma 5 of the full paper",
    title="Against a density, dual averaging's regret is at most a sum of rates plus the regulariser",
    statement=r"Against any density $x$, dual averaging has regret at most "
    r"$\frac{M^2}{2} \sum_{\tau \leq t} \eta_\tau + \psi(x)/\eta_t$.",
    assumptions=[
        REGULARISER,
        r"losses have a dual norm of at most $M$",
        r"$\inf \psi = 0$, and the rates never rise",
    ],
    covers=["Lemma 5"],
    code=[DUAL_AVERAGING, f"{DUALITY}.against_densities"],
)
def against_densities(results: StudyResults) -> Finding:
    holds = bound_holds("at the worst density found", results.against_densities)
    hasty = results.against_densities_at_twice_the_rate
    return Finding(
        checks=[holds, long_enough(hasty.horizon)],
        controls=[bound_holds("dual averaging at twice its declared rate", [hasty])],
    )


@claim(
    "icml-supplement-2",
    work=HEDGE_PAPER,
    location="Section 2 of the full paper's supplement",
    title="On a uniformly fat set, the best density is as good as the best point",
    statement=r"The infimum of $\langle L^{(t)}, x \rangle$ over densities $x$ is the minimum of $L^{(t)}$ over $S$, "
    r"so the two regrets agree. A uniform density of width $d$ around the best point loses at most $t L D d$ more.",
    assumptions=[r"losses are $L$-Lipschitz", r"$S$ is uniformly fat, with diameter $D$"],
    covers=["Supplement, Section 2"],
    code=["hintsight.continuum.bounds.shrunken_part", f"{DUALITY}.narrow_densities"],
)
def densities_and_points(results: StudyResults) -> Finding:
    reaches = reaches_best_point("fat sets", results.narrow_densities)
    return Finding(
        checks=[reaches],
        controls=[reaches_best_point("a best point that stands alone", [results.isolated_point])],
    )
