"""How Theorem 4.2, and the remarks around it, are judged."""

import math

import numpy as np

from hintsight.audit import rates
from hintsight.audit.checks import TRANSIENT, Rate, at_least, at_most, bound_holds, growth, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim, table
from hintsight.audit.curves import RegretCurve
from hintsight.checker.evidence import unbroken
from hintsight.numerics.arrays import Array
from hintsight.study import Record, Result, StudyResults
from hintsight.toolkit.limits import leader_growth, leader_share
from hintsight.toolkit.search_settings import ball_power
from hintsight.toolkit.witnesses import worst_game

EXPONENT_TOLERANCE = 0.005
ALGORITHM = ("hintsight.hints.algorithm_two.AlgorithmTwo", "hintsight.hints.bounds.theorem_4_2")
GAMES = {
    "alternating": "The loss swings to either side of a fixed hint.",
    "staggered": "The loss swings to either side of a fixed hint, and the first is halved.",
    "by_margin": r"On the $L_3$ ball, the loss swings to either side of a fixed hint.",
    "by_hint_count": r"On the $L_3$ ball, the loss swings to either side of several hints that are nearly equal.",
    "diagonal": r"On the $L_3$ ball, the loss swings to either side of a hint on the diagonal.",
    "opposite_hints": "On the Euclidean ball, two opposite hints take turns, and each is its round's loss.",
}


def forced_rate(game: Result, results: StudyResults, decisive: bool = True) -> Rate:
    series = f"q = {game.q:g}" if game.q < math.inf else "the cube"
    return leader_growth(game.curve, results.settings.margin, series, game.q, EXPONENT_TOLERANCE, decisive)


def long_run_shares(results: StudyResults) -> dict[float, Rate]:
    dimension = results.settings.dimension
    return {
        game.q: leader_share(
            game.curve, game.margin, f"q = {game.q:g}, first loss halved", game.q, dimension, True
        )
        for game in results.staggered
    }


def without_spread(game: Result) -> Array:
    """The regret without its factor s^(q/(q-1)), which is the adversary's doing."""
    return game.curve.regret / (1 - game.margin**2) ** (game.q / (game.q - 1) / 2)


def margin_dependence(games: list[Result]) -> Rate:
    margins, curves = [game.margin for game in games], np.array([without_spread(game) for game in games])
    fit = rates.growth_dependence("alpha", margins, games[0].curve.rounds, curves)
    theory = -1 / (games[0].q - 1)
    return Rate("q = 3, in α", fit, theory, rates.DEPENDENCE_TOLERANCE, transient=TRANSIENT / min(margins))


def hint_dependence(games: list[Result]) -> Rate:
    """Each of |V| leaders sees only its share of the rounds, and settles that much later."""
    counts, curves = [game.hint_count for game in games], np.array([game.curve.regret for game in games])
    fit = rates.growth_dependence("hints", counts, games[0].curve.rounds, curves)
    theory, transient = 1 / (games[0].q - 1), TRANSIENT * max(counts) / games[0].margin
    return Rate("q = 3, in |V|", fit, theory, rates.DEPENDENCE_TOLERANCE, transient=transient)


@claim(
    "thm-4.2",
    work=HINT_PAPER,
    location="Theorem 4.2",
    covers=["Theorem 4.2", "Algorithm 2"],
    title=r"With finitely many hints, Algorithm 2 has regret $\log T$ or $T^{(q-2)/(q-1)}$",
    statement=r"Algorithm 2 has regret at most $|V| \frac{R^2}{2C\alpha r} G (\ln T + 1)$ if $q = 2$, and at most "
    r"$|V| (\frac{R^q}{2C\alpha r})^{1/(q-1)} G \frac{q-1}{q-2} T^{(q-2)/(q-1)}$ if $q > 2$.",
    assumptions=[
        r"$K$ is symmetric and $(C, q)$-uniformly convex, with $B_r \subseteq K \subseteq B_R$",
        r"each hint is a unit vector from a finite set $V$",
        r"$\|c_t\|_2 \leq G$ and $c_t \cdot v_t \geq \alpha \|c_t\|_2$",
    ],
    code=ALGORITHM,
    headline=True,
)
def theorem(results: StudyResults) -> Finding:
    settings, forced, random = results.settings, results.alternating, results.random_losses
    varied = [
        *results.staggered,
        *results.by_margin,
        *results.by_hint_count,
        results.diagonal,
        results.opposite_hints,
    ]
    varied += [run.with_hints for run in random]
    curves = [*(answer.curve for answer in results.searched), *(game.curve for game in forced + varied)]
    alternating = bound_holds("alternating losses", (game.curve for game in forced))
    searched = unbroken("games searched for", results.searched)
    others = bound_holds("other margins, hints and losses", (game.curve for game in varied))
    worst_ratio = max(check.value for check in (alternating, searched, others))

    exponents = {game.q: forced_rate(game, results) for game in forced}
    shares = long_run_shares(results)
    in_margin, in_hints = margin_dependence(results.by_margin), hint_dependence(results.by_hint_count)
    random_regrets = np.array([run.with_hints.curve.regret for run in random])
    random_slope = rates.linear_slope(random[0].with_hints.curve.rounds, random_regrets)
    # On the diagonal the ball is as round as the disc.
    diagonal = leader_growth(
        results.diagonal.curve, settings.margin, "q = 3, hint on the diagonal", 2, EXPONENT_TOLERANCE
    )
    return Finding(
        checks=[alternating, searched, others, long_enough(settings.horizon)],
        controls=[
            bound_holds("one leader for two hints", [results.one_leader]),
            bound_holds("the bound without its factor |V|", [results.hints_not_counted]),
        ],
        premises=[
            at_most(
                "hints seen less |V|", max(game.hints_seen - game.hint_count for game in forced + varied), 0
            )
        ],
        rates=[
            *exponents.values(),
            *shares.values(),
            diagonal,
            growth(results.no_hint, "q = 3, gradient descent", 0.5, EXPONENT_TOLERANCE),
            in_margin,
            in_hints,
            Rate("q = 3, random losses", random_slope),
        ],
        constants={"G": 1, "alpha": settings.margin, "d": settings.dimension}
        | {f"{name} for q = {game.q:g}": game.constants[name] for name in "CrR" for game in forced},
        evidence={
            "worst_round": max(curves, key=lambda curve: curve.worst_ratio).worst_round,
            "exponent_in_hints": in_hints.fit.estimate,
        },
        witness=worst_game(results, "searched", played=GAMES, reaching=worst_ratio),
    )


@table(
    "thm-4-2-slack",
    "How much of Theorem 4.2's bound the regret takes on each set: at its worst in any game, and in the long run "
    "under alternating losses of which the first is halved.",
)
def slack(results: StudyResults) -> list[Record]:
    curves: dict[str, list[RegretCurve]] = {}
    for search, answer in zip(results.settings.searches, results.searched, strict=True):
        curves.setdefault(search["action_set"], []).append(answer.curve)
    shares, rows = long_run_shares(results), []
    for name, searched in curves.items():
        q = ball_power(name)
        forced = [game.curve for game in (*results.alternating, *results.staggered) if game.q == q]
        worst = max(searched + forced, key=lambda curve: curve.worst_ratio)
        rows.append(
            {
                "Set": f"$L_{{{q:g}}}$ ball" if q else "ellipsoid",
                "Worst ratio": worst.worst_ratio,
                "In round": worst.worst_round,
                "In the long run": shares[q].fit.estimate if q in shares else None,
            }
        )
    return rows


@claim(
    "beats-square-root",
    work=HINT_PAPER,
    location="Abstract, Section 4",
    title=r"Hints beat the no-hint rate $\sqrt{T}$ while $q < 3$",
    statement=r"For $2 < q < 3$, Algorithm 2 has regret $o(\sqrt{T})$.",
    assumptions=["those of Theorem 4.2"],
    code=ALGORITHM,
)
def beats_square_root(results: StudyResults) -> Finding:
    below = [forced_rate(game, results) for game in results.alternating if 2 < game.q < 3]
    flatter = forced_rate(results.towards_cube[0], results)
    return Finding(
        checks=[rate.within(-math.inf, 0.5) for rate in below],
        controls=[flatter.within(-math.inf, 0.5)],
    )


@claim(
    "ftl-cube",
    work=HINT_PAPER,
    location="After Lemma 4.1",
    title="On the cube, Follow-the-Leader has linear regret",
    statement=r"Follow-the-Leader has regret $\Theta(T)$ on the $L_\infty$ ball, and its exponent on the $L_q$ ball "
    r"tends to 1 as $q$ grows.",
    assumptions=["one valid hint throughout"],
    code=["hintsight.hints.baselines.FollowTheLeader"],
)
def cube(results: StudyResults) -> Finding:
    fits = {game.q: forced_rate(game, results, decisive=game.q == math.inf) for game in results.towards_cube}
    on_cube = results.towards_cube[-1].curve
    slope = rates.linear_slope(on_cube.rounds, on_cube.regret)
    # Every second round the leader sits on the wrong face, and pays s.
    per_round = math.sqrt(1 - results.settings.margin**2) / 2
    return Finding(
        checks=[
            *(rate.check for rate in fits.values()),
            at_least("regret a round on the cube", slope.estimate, per_round / 2, slope.drift),
        ],
        controls=[
            growth(results.descent_on_cube, "gradient descent on the cube", 1, EXPONENT_TOLERANCE).check
        ],
        rates=[*fits.values(), Rate("the cube", slope, per_round, EXPONENT_TOLERANCE)],
    )
