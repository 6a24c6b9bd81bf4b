"""How Theorem 5.1 and the example of the cube are judged."""

import math

import numpy as np

from hintsight.audit.checks import Check, at_least, at_most, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim, table
from hintsight.studies.thm_5_1 import comparison
from hintsight.studies.thm_5_1.comparison import EXPONENT_TOLERANCE, ZERO, at, growth
from hintsight.study import Record, Records, Results

SQUARE_ROOT_OR_MORE = (0.5 - EXPONENT_TOLERANCE, math.inf)
CLOSED_FORM_TOLERANCE = 1e-8
KINKS_APART = 256  # α²T: the squared distance of each kink from the hint, in widths of the walk


def _kinks_are_apart(values: Record) -> Check:
    """Until then a walk feels both kinks, and while it loses one the value grows more slowly than √T."""
    check = at_least("α²T", values["margin"] ** 2 * values["horizon"], KINKS_APART)
    return check.only_if(check.outcome == "holds", "the horizon is too short for this α")


def _random_checks(games: Records) -> list[Check]:
    trivial, forced = games.where(trivial=True), games.where(trivial=False)
    largest = max((game["tree"][1] for game in trivial), default=math.nan)
    slowest = min((growth(game, "", 0.5).fit.estimate for game in forced), default=math.nan)
    shortfall = max((game["forced"] - game["value"] for game in forced), default=math.nan)
    return [
        at_most("value by brute force, trivial random games", largest, ZERO),
        at_most("regret that the certificate forces less the value, the other random games", shortfall, ZERO),
        at_least("least exponent of that regret, evaluated in closed form", slowest, SQUARE_ROOT_OR_MORE[0]),
    ]


@claim(
    "thm-5.1",
    work=HINT_PAPER,
    location="Theorem 5.1",
    title="On a polyhedron, hints do not beat the square root",
    statement=r"If $K$ is a polyhedron then, depending on the set of losses, either a trivial algorithm has zero "
    r"regret or every algorithm has worst-case regret $\Omega(\sqrt{T})$, even if the hint is fixed.",
    assumptions=[
        "the polyhedron is bounded",
        "the losses tested are finite sets, with one hint valid for all",
    ],
    code=[
        "hintsight.hints.values.dichotomy.decide",
        "hintsight.hints.values.minimax.minimax",
        "hintsight.hints.values.bayes.kink_regret",
    ],
    headline=True,
)
def theorem(results: Results) -> Finding:
    runs, games = results["examples"], results["random_polytopes"]
    values = {run["game"]: run for run in runs.where(kind="minimax")}
    tilted, draws = values["tilted"], runs.one(kind="forcing draws", game="tilted")
    forced = [
        growth(values["experts"], "minimax, losses e1 and e2", 0.5, decisive=True),
        growth(tilted, "minimax, losses (α, ±s)", 0.5, decisive=True),
    ]
    on_disc = growth(values["disc"], "minimax on the disc", 0.5)
    outside_tree = np.abs(games.column("tree") - games.column("short_value")[:, None]).max()
    above_value = max((game["drawn"] - game["value"] for game in games.where(trivial=False)), default=0)
    return Finding(
        checks=[
            *(rate.within(*SQUARE_ROOT_OR_MORE) for rate in forced),
            comparison.is_zero("losses with a common minimiser", values["narrow"]),
            *_random_checks(games),
            *comparison.learner_checks(runs, tilted),
        ],
        controls=[
            on_disc.within(*SQUARE_ROOT_OR_MORE),
            comparison.is_zero("losses without a common minimiser", tilted),
            comparison.weak_adversary(runs, tilted),
        ],
        premises=[
            _kinks_are_apart(tilted),
            comparison.resolved("losses (α, ±s)", tilted),
            comparison.value_is_attained(runs, tilted),
            comparison.not_above("the best response to the certificate's draws", draws, tilted),
            at_most("the same, random games", above_value, ZERO),
            at_most("distance from the brute-force value, random games", outside_tree, ZERO),
            at_least("least margin of the fixed hint, random games", games.column("hint_margin").min(), ZERO),
        ],
        rates=[*forced, growth(draws, "the certificate's draws, losses (α, ±s)", 0.5)],
        constants={"G": 1, "alpha": results.settings.margin, "d": 2},
        evidence={
            "horizon": tilted["horizon"],
            "exponent_experts": forced[0].fit.estimate,
            "exponent": forced[1].fit.estimate,
            "value": tilted["regret"][-1],
            "value_error": tilted["error"][-1],
            "value_1024": at(tilted, 1024),
            "experts_value_1024": at(values["experts"], 1024),
            "draws_1024": at(draws, 1024),
            "forcing_probability": tilted["mixture"].max(),
            "draws_over_value": draws["regret"][-1] / tilted["regret"][-1],
            "polytopes": len(games),
            "trivial_polytopes": len(games.where(trivial=True)),
            "distance_from_brute_force": outside_tree,
        },
    )


def _distance_from_walk(runs: list[Record]) -> float:
    """The largest relative distance from 2·E|S_T| = 2T·C(T−1, ⌊T/2⌋)/2^(T−1), for a simple random walk S."""
    return max(
        abs(regret / (2 * t * math.comb(t - 1, t // 2) / 2 ** (t - 1)) - 1)
        for run in runs
        for t, regret in zip(run["rounds"].tolist(), run["regret"], strict=True)
    )


@claim(
    "cube-example",
    work=HINT_PAPER,
    location="Section 5, before Theorem 5.1",
    title="Knowing all but two coordinates does not help on the cube",
    statement=r"On the cube, losses with two fair signs and ones elsewhere force regret $\Omega(\sqrt{T})$, although "
    r"the last $d - 2$ coordinates are known.",
    assumptions=[r"$d \geq 3$, so that the known coordinates are a valid hint"],
    code=["hintsight.hints.values.bayes.iid_regret"],
)
def cube(results: Results) -> Finding:
    runs = results["examples"]
    full, split = runs.where(game="cube"), runs.one(game="segments")
    rate = growth(split, "the cube's two segments", 0.5, decisive=True)
    on_disc = growth(runs.one(game="disc"), "minimax on the disc", 0.5)

    def is_walk(name: str, curves: list[Record]) -> Check:
        return at_most(f"distance from 2E|walk|, {name}", _distance_from_walk(curves), CLOSED_FORM_TOLERANCE)

    return Finding(
        checks=[
            rate.within(*SQUARE_ROOT_OR_MORE),
            is_walk("Bayes and minimax regret with all four losses", full),
            is_walk("the two segments", [split]),
            long_enough(split["horizon"]),
        ],
        controls=[
            is_walk("the same losses on the Euclidean ball", runs.where(game="round cube")),
            on_disc.within(*SQUARE_ROOT_OR_MORE),
        ],
        premises=[at_least("margin of the hint", full.column("hint_margin").min(), ZERO)],
        rates=[rate],
        evidence={
            "regret_100": at(split, 100),
            "regret_10000": at(split, 10_000),
            "exponent": rate.fit.estimate,
        },
    )


@table(
    "thm-5-1-learners",
    r"Regret on the $L_1$ ball with the losses $(\alpha, \pm s)$. The minimax player's is the game's value. The "
    "worst of all sequences is computed for FTL, which with one hint is Algorithm 2.",
)
def learners(results: Results) -> list[Record]:
    return comparison.learner_rows(results["examples"])
