"""How the first conjecture, and the lower bound that matches its answer, are judged."""

import math

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import TRANSIENT, Check, Rate, at_least, bound_holds, growth, long_enough
from hintsight.audit.claims import BEYOND, Finding, claim, table
from hintsight.audit.curves import RegretCurve
from hintsight.hints.bounds import surrogate_exponent
from hintsight.hints.theory.leader import paper_exponent
from hintsight.numerics.arrays import Array
from hintsight.study import Record, Result, StudyResults
from hintsight.toolkit import values

EXPONENT_TOLERANCE = 0.01
MIDWAY = 0.75  # between the paper's exponent and its half

# The curves of a game, by their fields.
NAMES = {
    "leader": "Algorithm 2",
    "descent": "Surrogate descent",
    "value": "Exact value",
    "floor": "Lower bound",
}


def in_horizon(game: Result, series: str) -> Rate:
    """The exponent of T. The value's own fit converges slowly near q = 2, where ln T rivals T^γ."""
    theory = paper_exponent(game.q) if series == "leader" else surrogate_exponent(game.q)
    tolerance = math.nan if series == "value" else EXPONENT_TOLERANCE
    name, decisive = f"q = {game.q:g}, {NAMES[series]}", series in ("descent", "floor")
    return growth(getattr(game, series), name, theory, tolerance, decisive, TRANSIENT / game.margin**2)


def in_dimension(games: list[Result], series: str) -> Rate:
    """The exponent of d. Signs go on d − 1 coordinates, so the lower bound is a power of that."""
    sizes = [game.dimension - 1 if series == "floor" else game.dimension for game in games]
    theory = 0 if series == "leader" else surrogate_exponent(games[0].q)
    return _dependence("dimension", sizes, games, series, np.ones(len(games)), theory)


def in_margin(games: list[Result], series: str) -> Rate:
    """The exponent of α, without the losses' own part across the hint, s = √(1 − α²)."""
    margins, q = np.array([game.margin for game in games]), games[0].q
    own_part = np.sqrt(1 - margins**2) ** (2 if series == "descent" else q / (q - 1))
    return _dependence("alpha", margins.tolist(), games, series, own_part, -1 / (q - 1))


def _dependence(
    parameter: str, sweep: list, games: list[Result], series: str, factors: Array, theory: float
) -> Rate:
    rounds = 2 ** np.arange(games[0].descent.horizon.bit_length())
    regret = (
        np.array([[getattr(game, series).at(t) for t in rounds.tolist()] for game in games])
        / factors[:, None]
    )
    fit = rates.growth_dependence(parameter, sweep, rounds, regret)
    settled = TRANSIENT * max(game.dimension / game.margin**2 for game in games)
    return Rate(
        f"q = {games[0].q:g}, {NAMES[series]}", fit, theory, rates.DEPENDENCE_TOLERANCE, transient=settled
    )


def _largest_gap(fits: list[Rate]) -> float:
    return max(abs(rate.fit.estimate - rate.theory) for rate in fits)


def _all_games(results: StudyResults) -> list[Result]:
    return [*results.balls, results.nearly_cube, *results.dimensions, *results.margins]


@claim(
    "conjecture-1",
    work=BEYOND,
    location="Section 6 of the hint paper",
    origin="ours",
    title=r"In fixed dimension and above $q = 2$, surrogate descent halves Theorem 4.2's exponent of $T$",
    statement=r"For $q > 2$, Theorem 4.2's rate $T^{(q-2)/(q-1)}$ is not optimal. With $\gamma = (q-2)/(2(q-1))$, "
    r"surrogate descent has regret at most $\frac{2G}{\alpha \gamma} (\alpha^2 d T/(1-\gamma))^\gamma$ on the $L_q$ "
    r"ball. In fixed dimension that halves the exponent, and tends to $\sqrt{T}$ as $q$ grows, as the paper expects. "
    r"If $d$ grows like $T$, the exponent is the paper's again.",
    assumptions=[
        r"$\alpha$ and $G$ are known, which Algorithm 2 does not need",
        r"the games are on $L_q$ balls; the proof covers every symmetric $(C, q)$-uniformly convex set "
        "whose constants are known",
    ],
    code=["hintsight.hints.surrogate.SurrogateDescent", "hintsight.hints.bounds.surrogate_descent"],
    proof="proof:optimal-rate",
    theorem="thm:optimal",
    credit="The surrogate loss is Bhaskara, Cutkosky, Kumar and Purohit's (ICML 2020), and Section 6 of the hint paper "
    "proposes such a reduction. Tsuchiya and Ito (2024) have the same rate, up to a logarithm, for random losses and "
    "no hints. The proof for hints and any losses is ours, and we claim no priority.",
)
def conjecture(results: StudyResults) -> Finding:
    balls, games, limit = results.balls, _all_games(results), in_horizon(results.nearly_cube, "value")

    def at_most_optimal(game: Result, series: str) -> Check:
        return in_horizon(game, series).within(-math.inf, surrogate_exponent(game.q) + EXPONENT_TOLERANCE)

    fits = {series: [in_horizon(game, series) for game in balls] for series in ("descent", "value", "leader")}
    by_dimension = {series: in_dimension(results.dimensions, series) for series in ("descent", "leader")}
    by_margin = {series: in_margin(results.margins, series) for series in ("descent", "value", "leader")}
    flattest = balls[-1]
    return Finding(
        checks=[
            bound_holds("surrogate descent", (game.descent for game in games)),
            *(at_most_optimal(game, "descent") for game in balls),
            *(in_horizon(game, "value").within(-math.inf, MIDWAY * paper_exponent(game.q)) for game in balls),
            limit.within(0.5 - EXPONENT_TOLERANCE, 0.5 + EXPONENT_TOLERANCE),
            long_enough(flattest.descent.horizon),
        ],
        controls=[at_most_optimal(game, "leader") for game in balls],
        premises=[values.resolved(f"q = {game.q:g}", game.value) for game in balls],
        rates=[
            *fits["descent"],
            *fits["value"],
            *fits["leader"],
            limit,
            *by_dimension.values(),
            *by_margin.values(),
        ],
        constants={"G": 1, "alpha": results.settings.margin, "d": 2},
        evidence={
            "largest_gap": _largest_gap(fits["descent"]),
            "exponent_in_dimension": by_dimension["descent"].fit.estimate,
            "exponent_in_alpha": by_margin["descent"].fit.estimate,
            "flattest_q": flattest.q,
            "leader_over_descent": flattest.leader.regret[-1] / flattest.descent.regret[-1],
        },
    )


def lower_bound(game: Result, rounds: Array) -> Array:
    """(s²/8)·α^(−1/(q−1))·((d − 1)T)^γ."""
    constant = (1 - game.margin**2) / 8 * game.margin ** (-1 / (game.q - 1))
    return constant * ((game.dimension - 1) * rounds) ** surrogate_exponent(game.q)


def _above_lower_bound(name: str, pairs: list[tuple[Result, RegretCurve]]) -> Check:
    """Whether each curve is at least its game's lower bound, at the horizons that this covers."""
    shares: list[float] = []
    for game, curve in pairs:
        covered = game.margin**2 * curve.rounds >= (game.dimension - 1) ** (1 - 2 / game.q)
        shares += list((curve.regret / lower_bound(game, curve.rounds))[covered])
    return at_least(f"least regret over the lower bound, {name}", min(shares, default=math.nan), 1)


@claim(
    "rate-lower-bound",
    work=BEYOND,
    location="Section 6 of the hint paper",
    origin="ours",
    title=r"On $L_q$ balls and in long games, no learner beats surrogate descent's rate in $T$, $d$ or $\alpha < 1$",
    statement=r"On the $L_q$ ball with $q > 2$, random losses force on every learner an expected regret of at least "
    r"$\frac{1 - \alpha^2}{8} \alpha^{-1/(q-1)} ((d-1)T)^\gamma$, with $\gamma = (q-2)/(2(q-1))$, even if the hint is "
    "fixed.",
    assumptions=[r"$G = 1$ and $d \geq 2$", r"$\alpha^2 T \geq (d - 1)^{1 - 2/q}$"],
    code=[
        "hintsight.studies.conjecture_1.claims.lower_bound",
        "hintsight.studies.conjecture_1.experiments.floor",
    ],
    proof="proof:fair-signs",
    theorem="thm:optimal",
    credit="The argument by fair signs is in the textbooks, and Bhaskara et al. (ICML 2020) also have lower bounds "
    "with hints, which we could not read. This proof is ours, and we claim no priority.",
)
def no_better(results: StudyResults) -> Finding:
    games = _all_games(results)
    planar = [game for game in games if game.value]
    fits = [in_horizon(game, "floor") for game in results.balls]
    by_dimension, by_margin = in_dimension(results.dimensions, "floor"), in_margin(results.margins, "floor")
    return Finding(
        checks=[
            _above_lower_bound("the exact value", [(game, game.value) for game in planar]),
            _above_lower_bound("what fair signs force", [(game, game.floor) for game in games]),
            long_enough(results.settings.horizon),
        ],
        controls=[
            _above_lower_bound("the same signs on the disc", [(results.nearly_cube, results.disc_floor)])
        ],
        premises=[
            values.not_above(f"fair signs, q = {game.q:g}", game.floor, game.value) for game in results.balls
        ],
        rates=[*fits, by_dimension, by_margin],
        constants={"G": 1, "alpha": results.settings.margin},
    )


@table(
    "conjecture-1-exponents",
    r"Fitted exponents of $T$ on $L_q$ balls in the plane, beside Theorem 4.2's exponent and its half.",
)
def exponents(results: StudyResults) -> list[Record]:
    return [
        {"$q$": game.q, "Theorem 4.2": paper_exponent(game.q), "Half": surrogate_exponent(game.q)}
        | {name: in_horizon(game, series).fit.estimate for series, name in NAMES.items()}
        for game in results.balls
    ]
