"""How the poster's statements about Hedge's relatives are judged."""

import math

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import Check, Rate, at_most, long_enough, near
from hintsight.audit.claims import (
    HEDGE_PAPER,
    Finding,
    Witness,
    claim,
    growth,
    stays_within_bound,
    worst_ratio,
)
from hintsight.study import Record, Records, Results

EXPONENT_TOLERANCE = 0.02
SLOPE_TOLERANCE = 0.03  # relative
LOGARITHMIC = 0.1  # an exponent below this; the rival rate has ½
ACCURACY = 1e-6
FIT_ACCURACY = 1e-3  # relative, of a curve whose exponent is fitted
GRID_TOLERANCE = 0.01  # in L¹, between a density and a program's solution on a grid of side 1/32
SIMILAR = 2  # the two bounds' leading terms differ by √2
TABLE = "The table of rates; Table 1 of the full paper"
COVER_ASSUMPTIONS = [
    r"losses lie in $[0, M]$ and are $L$-Lipschitz",
    r"each cell of the cover $A_T$ has a diameter of at most $d_T D$",
]
COVER_CODE = ["hintsight.continuum.cover.CoverHedge"]


def _name_of(p: float) -> str:
    return "entropy" if p == 1 else f"p = {p:g}"


def _accurate(runs: list[Record]) -> Check:
    errors = [run["error"][-1] / abs(run["regret"][-1]) for run in runs]
    return at_most("integration error over regret", max(errors), FIT_ACCURACY)


@claim(
    "hedge-table-convex",
    work=HEDGE_PAPER,
    location=TABLE,
    title="Gradient descent on convex losses",
    statement=r"Projected gradient descent with $\eta_t = 1/\sqrt{t}$ has regret $O(\sqrt{t})$. With Zinkevich's "
    r"constants, the bound is $D^2 \sqrt{t}/2 + L^2 (\sqrt{t} - 1/2)$.",
    assumptions=[r"$S$ is convex, with diameter $D$", r"losses are convex and $L$-Lipschitz"],
    code=[f"hintsight.continuum.point_learners.{name}" for name in ("GradientDescent", "descent_bound")],
)
def convex(results: Results) -> Finding:
    runs = results["convex"]
    descent, leader = runs.where(learner="gradient descent"), runs.one(learner="Follow-the-Leader")
    forced, benign = descent.where(kind="zigzag"), descent.where(kind="benign")
    fits = [growth(run, f"zigzag, n = {run['dimension']}", 0.5, EXPONENT_TOLERANCE, True) for run in forced]
    per_round = rates.linear_slope(leader["rounds"], leader["regret"])
    return Finding(
        checks=[
            stays_within_bound("zigzag", forced),
            stays_within_bound("random convex quadratics", benign),
            long_enough(results.settings.horizon),
        ],
        controls=[
            stays_within_bound("Follow-the-Leader", [leader]),
            stays_within_bound("losses that are not convex", descent.where(kind="two valleys")),
        ],
        rates=[*fits, Rate("Follow-the-Leader", per_round, 0.5, EXPONENT_TOLERANCE)],
        evidence={"exponent": fits[0].fit.estimate, "leader_regret_per_round": per_round.estimate},
        worst_ratio=worst_ratio([*forced, *benign]),
    )


def _market(run: Record) -> str:
    return f"{run['learner']}, {run['kind']}, n = {run['dimension']}"


def _logarithmic(run: Record) -> Check:
    return growth(run, _market(run), 0, LOGARITHMIC).within(-math.inf, LOGARITHMIC)


def _wealth_slope(run: Record) -> Rate:
    """Laplace's method: the wealth's peak has a volume of t^(−n) at a vertex, and of t^(−n/2) inside."""
    at_vertex, fit = run["kind"] == "one winner", rates.log_slope(run["rounds"], run["regret"])
    theory = run["dimension"] * (1 if at_vertex else 0.5)
    return Rate(_market(run), fit, theory, SLOPE_TOLERANCE * theory, at_vertex)


@claim(
    "hedge-table-expconcave",
    work=HEDGE_PAPER,
    location=TABLE,
    title="Hedge on exp-concave losses",
    statement=r"Hedge with $\eta = \alpha$ has regret $O(\log t)$. Playing the density's mean is EWOO, whose bound "
    r"is $(n/\alpha)(1 + \ln(t + 1))$.",
    assumptions=[r"$S \subset \mathbb{R}^n$ is convex", r"losses are $\alpha$-exp-concave"],
    code=["hintsight.numerics.gibbs.ewoo.EWOO", "hintsight.continuum.portfolios.log_wealth"],
)
def exp_concave(results: Results) -> Finding:
    runs = results["exp_concave"]
    means, drawn = runs.where(learner="EWOO"), runs.where(learner="Hedge")
    markets = Records(run for run in means if "gap_to_sum" in run)
    slopes, gap = [_wealth_slope(run) for run in markets], markets.column("gap_to_sum").max()
    drawn_slopes = [Rate(_market(run), rates.log_slope(run["rounds"], run["regret"])) for run in drawn]
    return Finding(
        checks=[
            stays_within_bound("EWOO", means),
            *map(_logarithmic, drawn),
            long_enough(results.settings.horizon),
        ],
        controls=[
            stays_within_bound("a rate far below α", runs.where(learner="slow")),
            _logarithmic(runs.one(learner="gradient descent")),
        ],
        premises=[
            at_most("cumulative loss less Cover's finite sum", gap, ACCURACY),
            _accurate(markets + drawn),
        ],
        rates=slopes + drawn_slopes,
        evidence={
            "slope_at_vertex": slopes[2].fit.estimate,
            "slope_inside": slopes[3].fit.estimate,
            "drawn_slope_inside": drawn_slopes[3].fit.estimate,
            "gap_to_sum": gap,
            "newton_step_ratio": runs.one(learner="Newton step")["worst_ratio"],
        },
        worst_ratio=worst_ratio(means),
    )


@claim(
    "hedge-cover-printed",
    work=HEDGE_PAPER,
    location="Learning on a cover",
    title="The cover's bound, as printed",
    statement=r"Hedge on a cover has regret at most $M^2 T \eta / 8 + \ln |A_T| / \eta + L D d_T$.",
    assumptions=COVER_ASSUMPTIONS,
    code=COVER_CODE,
    erratum=r"A slip on the poster, as our copy reads; Section 5 of the full paper is right. A cell's point can "
    r"lose $L D d_T$ to the best point in every round, so the last term is $L D d_T T$. With ten cells' midpoints "
    r"on $[0, 1]$ and $\ell(s) = s$, every action loses at least $1/20$ a round, while the printed bound grows as "
    r"$\sqrt{T}$ at its best $\eta$.",
)
def cover_printed(results: Results) -> Finding:
    run = results["covers"].one(kind="witness")
    ratio, error = run["printed_ratio"]
    return Finding(
        checks=[at_most("regret/bound, as printed", ratio, 1, error)],
        controls=[
            stays_within_bound("a cover coarser than declared", results["covers"].where(kind="two cells"))
        ],
        premises=[near("regret over its formula", run["final_regret"] / run["by_formula"], 1, ACCURACY)],
        worst_ratio=ratio,
        witness=Witness(
            r"Midpoints of equal cells of $[0, 1]$, with $\ell(s) = s$ and the best constant rate.",
            "cover_witness",
            {name: run[name] for name in ("cells", "rounds_played")},
            {name: run[name] for name in ("final_regret", "printed_bound", "corrected_bound")},
        ),
    )


def _like_regret(name: str, runs: Records, key: str) -> Check:
    ratios, errors = runs.column(key).T / runs.column("cover_regret")
    return at_most(f"regret over the cover's, {name}", ratios.max(), SIMILAR, errors.max())


def _less_work(name: str, runs: Records, work: np.ndarray, error: np.ndarray | float = 0.0) -> Check:
    """A saving that grows with n: the work is below the square root of the cover's."""
    roots = np.sqrt(runs.column("cells"))
    return at_most(f"work over √|A|, {name}", (work / roots).max(), 1, (error / roots).max())


@claim(
    "hedge-cover",
    work=HEDGE_PAPER,
    location="Learning on a cover, Conclusion; Section 5 of the full paper",
    title="The continuum and the cover",
    statement=r"Hedge on a cover has regret at most $M^2 T \eta / 8 + \ln |A_T| / \eta + L D d_T T$. Hedge on the "
    r"continuum has similar regret, without the cost of the $d_T^{-n}$ cells.",
    assumptions=[
        *COVER_ASSUMPTIONS,
        "for the saving, a density that is easy to sample, as the full paper says",
    ],
    code=[*COVER_CODE, "hintsight.continuum.integrals.sampling.proposals"],
)
def cover(results: Results) -> Finding:
    runs = results["covers"]
    played = [run for kind in ("witness", "funnel", "corner", "benign") for run in runs.where(kind=kind)]
    compared, gaps = runs.where(kind="comparison"), runs.where(kind="funnel").column("gap_to_formula")
    similar, largest = _like_regret("tuned Hedge", compared, "continuum_regret"), compared[-1]
    return Finding(
        checks=[
            stays_within_bound("Hedge on a cover", played),
            similar,
            _less_work("random quadratics", compared, compared.column("work"), compared.column("work_error")),
            long_enough(results.settings.horizon),
        ],
        controls=[
            stays_within_bound("a cover coarser than declared", runs.where(kind="two cells")),
            _like_regret("too large a rate", compared, "mistuned_regret"),
            _less_work("rejection in a funnel", compared, compared.column("funnel_work")),
        ],
        premises=[at_most("played less evaluated regret, relative", gaps.max(), ACCURACY)],
        evidence={"regret_ratio": similar.value, "compared_at": results.settings.cover_horizon}
        | {name: largest[name] for name in ("dimension", "cells", "proposals", "work", "funnel_work")},
        worst_ratio=worst_ratio(played),
    )


def _solves_program(name: str, runs: Records, key: str) -> Check:
    return at_most(name, runs.column(key).max(), GRID_TOLERANCE, runs.column("solver_error").max())


@claim(
    "dual-averaging",
    work=HEDGE_PAPER,
    location="Generalizing to dual averaging; Proposition 1 and Theorem 3 of the full paper",
    title="Dual averaging",
    statement=r"Hedge plays the $x$ that minimises $\langle L^{(t)}, x \rangle + \psi(x)/\eta_{t+1}$ for the entropy "
    r"$\psi$. With any 1-strongly convex $\psi$, that rule has regret at most $(M^2/2) \sum \eta_\tau + t L D d_t + "
    r"\psi(x_t)/\eta_t$, for any density $x_t$ within $d_t D$ of the best point.",
    assumptions=[
        r"losses are $L$-Lipschitz, with a dual norm of at most $M$",
        r"$\inf \psi = 0$, and the rates never rise",
    ],
    code=[
        "hintsight.continuum.dual_averaging.DualAveraging",
        "hintsight.continuum.integrals.level_sets.LevelSetDensities",
    ],
)
def dual_averaging(results: Results) -> Finding:
    runs = results["regularisers"]
    updates, games = runs.where(kind="update"), Records(run for run in runs if "p" in run and "bound" in run)
    forced = [run for run in games if "theory" in run and run["p"] > 1]
    fits = [
        growth(
            run,
            f"{_name_of(run['p'])}, {run['kind']}, n = {run['dimension']}",
            run["theory"],
            EXPONENT_TOLERANCE,
            decisive=run["kind"] == "corner",
        )
        for run in forced
    ]
    on_line = [(run, rate) for run, rate in zip(forced, fits, strict=True) if run["dimension"] == 1]
    return Finding(
        checks=[
            _solves_program("L1 distance to the program's density", updates, "distance"),
            _solves_program("mean loss less the program's", updates, "mean_gap"),
            *(stays_within_bound(_name_of(p), same) for p, same in games.by("p").items()),
            long_enough(results.settings.horizon),
        ],
        controls=[
            _solves_program(
                "Hedge against the program for p = 2", runs.where(kind="wrong update"), "distance"
            ),
            stays_within_bound("Follow-the-Leader", runs.where(kind="leader")),
        ],
        premises=[_accurate(forced)],
        rates=fits,
        evidence={"distance": updates.column("distance").max()}
        | {"largest_p": on_line[-1][0]["p"], "exponent": on_line[-1][1].fit.estimate},
        worst_ratio=worst_ratio(games),
    )


@claim(
    "hedge-open-questions",
    work=HEDGE_PAPER,
    location="Extensions and open questions",
    title="The poster's open questions",
    statement="Left open: a bandit formulation, a lower bound on the regret, and when Hedge is easy to sample.",
)
def open_questions(results: Results) -> Finding:
    return Finding(
        unchecked="These are questions, and predict nothing. hedge-cover measures the cost of sampling."
    )
