"""How Lemma 4.1 and the net of hints are judged."""

import math
from dataclasses import replace

import numpy as np

from hintsight.audit.checks import TRANSIENT, at_least, at_most, bound_holds, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim, table
from hintsight.checker.evidence import unbroken
from hintsight.study import Record, Result, StudyResults
from hintsight.toolkit.limits import leader_growth, leader_share
from hintsight.toolkit.witnesses import worst_game

ROUNDING = 1e-9
EXPONENT_TOLERANCE = 0.005
LEADER = ("hintsight.hints.baselines.FollowTheLeader", "hintsight.hints.bounds.lemma_4_1_terms")
GAMES = {
    "alternating": "The loss swings to either side of the hint, where the ball is flattest.",
    "uneven_norms": "The losses have random norms, and each is turned to hurt the leader most.",
    "partial_sums": "The losses are random, and only their sums agree with the hint.",
}
NET_GAMES = {
    "touring": "The hints go round the circle, and the losses swing about the first axis.",
    "every_cell": "The losses swing about every hint, and each cell is compared with its own best action.",
}


def sequences(results: StudyResults) -> dict[str, list[Result]]:
    return {
        "alternating losses": results.alternating,
        "varying and zero norms": results.uneven_norms,
        "partial sums only": results.partial_sums,
        "the checker's worst": [search.worst_game for search in results.searched],
    }


@claim(
    "lemma-4.1",
    work=HINT_PAPER,
    location="Lemma 4.1",
    covers=["Lemma 4.1"],
    title="Under one hint, Follow-the-Leader has small regret on a curved set",
    statement=r"Follow-the-Leader has regret at most $(\frac{\|v\|_K R^q}{2C})^{1/(q-1)} \sum_t "
    r"(\frac{\|c_t\|_2^q}{\sum_{\tau \leq t} c_\tau \cdot v})^{1/(q-1)}$. With margin $\alpha$, this is "
    r"$O(\ln T)$ for $q = 2$ and $O(T^{(q-2)/(q-1)})$ above, with the lemma's constants.",
    assumptions=[
        r"$K$ is symmetric and $(C, q)$-uniformly convex",
        r"$\sum_{\tau \leq t} c_\tau \cdot v \geq 0$ for every $t$",
        r"a zero loss adds nothing, even where its term reads $0/0$",
    ],
    code=[*LEADER, "hintsight.hints.bounds.lemma_4_1_with_margin"],
)
def lemma(results: StudyResults) -> Finding:
    settings, answers = results.settings, [search.answer for search in results.searched]
    games = [*results.alternating, *results.uneven_norms, *results.partial_sums]
    held = [
        bound_holds("forcing and random games", (game.curve for game in games)),
        unbroken("games searched for", answers),
    ]
    corollaries = [
        bound_holds("the corollaries", (game.corollary for game in games if game.corollary)),
        unbroken("the corollaries, games searched for", results.searched_with_margin),
    ]
    worst_ratio = max(check.value for check in held)
    forced = dict(zip(settings.exponents, results.alternating, strict=True))
    exponents = [
        leader_growth(game.curve, settings.margin, f"p = {p:g}", game.q, EXPONENT_TOLERANCE, decisive=True)
        for p, game in forced.items()
    ]
    # With the hint on an axis, the corollaries are Theorem 4.2 for one hint.
    shares = [
        leader_share(game.corollary, settings.margin, f"corollary, p = {p:g}", p, settings.dimension)
        for p, game in forced.items()
        if p >= 2 and game.corollary
    ]
    return Finding(
        checks=[*held, *corollaries, long_enough(results.alternating[0].curve.horizon)],
        controls=[
            unbroken("the naive strategy", results.naive),
            unbroken("the printed modulus", results.printed_modulus.answer),
        ],
        rates=[*exponents, *shares],
        constants={"G": 1, "alpha": settings.margin, "d": settings.dimension},
        witness=worst_game(results, "searched", played=GAMES, reaching=worst_ratio),
    )


@table(
    "leader-sequences",
    caption="The largest share of each bound in Lemma 4.1 that Follow-the-Leader takes, by kind of game.",
)
def sequence_table(results: StudyResults) -> list[Record]:
    return [
        {
            "Sequence": kind,
            "Games": len(games),
            "Regret/lemma": max(game.curve.worst_ratio for game in games),
            "Regret/corollary": max(
                (game.corollary.worst_ratio for game in games if game.corollary), default=None
            ),
            "Step/equation (4)": max(game.worst_step for game in games),
        }
        for kind, games in sequences(results).items()
    ]


@claim(
    "leader-steps",
    work=HINT_PAPER,
    location="Proof of Lemma 4.1",
    covers=["Equation (4)"],
    title="The leader's regret is at most the sum of its moves, and each move is small",
    statement=r"Follow-the-Leader's regret is at most $\sum_t c_t \cdot (x_t - x_{t+1})$, and by equation (4) each of "
    r"these summands is at most the lemma's term for that round.",
    assumptions=["those of Lemma 4.1"],
    code=LEADER,
)
def steps(results: StudyResults) -> Finding:
    games = [game for kind in sequences(results).values() for game in kind]
    worst_step = max(game.worst_step for game in games)
    printed = results.printed_modulus.worst_game.worst_step
    return Finding(
        checks=[
            at_most("regret less the sum of the steps", max(game.steps_excess for game in games), ROUNDING),
            at_most("step/equation (4)", worst_step, 1),
        ],
        controls=[at_most("step/equation (4) with the printed modulus", printed, 1)],
    )


@claim(
    "hint-net",
    work=HINT_PAPER,
    location="After Theorem 4.2",
    title="Rounding the hints to a net extends Theorem 4.2 to any hints",
    statement=r"Moving each hint to an $\alpha/2$-net of the sphere leaves a margin of $\alpha/2$, so Theorem 4.2 "
    r"holds for any hints, with $|V|$ the net's size, which is exponential in $d$.",
    assumptions=[
        "those of Theorem 4.2, without a finite set of hints",
        "the net is ours: a grid on the cube's faces",
    ],
    code=["hintsight.hints.algorithm_two.AlgorithmTwo", "hintsight.hints.net.net_cells"],
)
def net(results: StudyResults) -> Finding:
    settings, sizes, attacked = results.settings, results.net_sizes, results.every_cell
    margin, games = settings.margin, [*results.touring, attacked]
    held = [
        bound_holds("hints all round the circle", (game.curve for game in results.touring)),
        bound_holds("each cell against its own best action", [attacked.curve]),
        unbroken("games searched for", results.searched_with_net),
    ]
    worst_ratio = max(check.value for check in held)
    least_sizes = np.array([size.least_size for size in sizes])
    factors = (least_sizes[1:] / least_sizes[:-1]) ** (1 / np.diff(settings.dimensions))
    # A cap of angle θ holds a share of the sphere that shrinks by sin θ or more with each dimension.
    limit = 1 / math.sin(2 * math.asin(margin / 4))
    exponents = [
        leader_growth(game.curve, margin, f"q = {game.q:g}", game.q, EXPONENT_TOLERANCE, True)
        for game in results.touring
    ]
    # Only the hints within arccos α of the first axis come with full losses, and their cells share them.
    transient = TRANSIENT * attacked.cells / (margin * math.acos(margin))
    return Finding(
        checks=[
            *held,
            at_least("margin left by the net", min(size.margin_left for size in sizes), margin / 2),
        ],
        controls=[bound_holds("without the net, on the disc", results.without_net)],
        premises=[
            at_least(
                "growth with each dimension of the least size of a net", min(factors, default=math.nan), limit
            ),
            at_most("distance to the net", max(size.distance for size in sizes), margin / 2),
            at_most("cells never visited", max(game.cells - game.cells_visited for game in games), 0),
        ],
        rates=[replace(rate, transient=transient) for rate in exponents],
        constants={"G": 1, "alpha": margin},
        witness=worst_game(results, "searched_with_net", played=NET_GAMES, reaching=worst_ratio),
    )
