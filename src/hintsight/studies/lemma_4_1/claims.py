"""How Lemma 4.1 and the net of hints are judged."""

import numpy as np

from hintsight.audit.checks import at_least, at_most
from hintsight.audit.claims import HINT_PAPER, Finding, Witness, claim, stays_within_bound, table, worst_ratio
from hintsight.studies.thm_4_2.leader import leader_growth
from hintsight.study import Record, Records, Results

CONTROLS = ("naive", "printed modulus")
TOO_SMALL = 20  # the search must break the bound divided by this
ROUNDING = 1e-9
EXPONENT_TOLERANCE = 0.005
LEADER = ("hintsight.hints.baselines.FollowTheLeader", "hintsight.hints.bounds.LeaderBound")


def leader_games(results: Results) -> Records:
    return Records(run for run in results["leader"] if run["kind"] not in CONTROLS)


def corollary_ratio(runs: Records) -> float | None:
    return max((run["corollary_ratio"] for run in runs if run["corollary_ratio"] is not None), default=None)


@claim(
    "lemma-4.1",
    work=HINT_PAPER,
    location="Lemma 4.1",
    title="Follow-the-Leader under one hint",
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
def lemma(results: Results) -> Finding:
    games = leader_games(results)
    worst = max(games.where(kind="search"), key=lambda run: run["worst_ratio"])
    with_margin = corollary_ratio(games) or 0.0
    return Finding(
        checks=[
            *(stays_within_bound(kind, runs) for kind, runs in games.by("kind").items()),
            at_most("regret/bound of the corollaries", with_margin, 1),
        ],
        controls=[
            stays_within_bound("the naive strategy", results["leader"].where(kind="naive")),
            at_most(f"search against the bound divided by {TOO_SMALL}", TOO_SMALL * worst["worst_ratio"], 1),
        ],
        constants={"G": 1, "alpha": worst["margin"]},
        evidence={"games": len(games), "corollary_ratio": with_margin, "slack": 1 / worst_ratio(games)},
        worst_ratio=worst_ratio(games),
        witness=Witness(
            f"The worst periodic sequence that the search found, at p = {worst['p']:g}.",
            "replay",
            {"p": worst["p"], "sequence": worst["sequence"]},
            {"worst_ratio": worst["worst_ratio"]},
        ),
    )


@table(
    "leader-sequences",
    caption="The worst ratios that Follow-the-Leader reaches in Lemma 4.1, by kind of sequence.",
)
def sequences(results: Results) -> list[Record]:
    return [
        {
            "Sequence": kind,
            "Games": len(runs),
            "Regret/lemma": worst_ratio(runs),
            "Regret/corollary": corollary_ratio(runs),
            "Step/equation (4)": runs.column("worst_step").max(),
        }
        for kind, runs in leader_games(results).by("kind").items()
    ]


@claim(
    "leader-steps",
    work=HINT_PAPER,
    location="Proof of Lemma 4.1",
    title="The two steps of Lemma 4.1's proof",
    statement=r"Follow-the-Leader's regret is at most $\sum_t c_t \cdot (x_t - x_{t+1})$, and by equation (4) each of "
    r"these summands is at most the lemma's term for that round.",
    assumptions=["those of Lemma 4.1"],
    code=LEADER,
)
def steps(results: Results) -> Finding:
    games, printed = leader_games(results), results["leader"].one(kind="printed modulus")
    worst_step = games.column("worst_step").max()
    return Finding(
        checks=[
            at_most("regret less the sum of the steps", games.column("steps_excess").max(), ROUNDING),
            at_most("step/equation (4)", worst_step, 1),
        ],
        controls=[at_most("step/equation (4) with the printed modulus", printed["worst_step"], 1)],
        evidence={"worst_step": worst_step, "printed_modulus_step": printed["worst_step"]},
    )


@claim(
    "hint-net",
    work=HINT_PAPER,
    location="After Theorem 4.2",
    title="A net extends Theorem 4.2 to any hints",
    statement=r"Moving each hint to an $\alpha/2$-net of the sphere leaves a margin of $\alpha/2$, so Theorem 4.2 "
    r"holds for any hints, with $|V|$ the net's size, which is exponential in $d$.",
    assumptions=[
        "those of Theorem 4.2, without a finite set of hints",
        "the net is ours: a grid on the cube's faces",
    ],
    code=["hintsight.hints.algorithm_two.AlgorithmTwo", "hintsight.hints.algorithm_two.net_cells"],
)
def net(results: Results) -> Finding:
    runs, margin = results["net"], results.settings.margin
    sizes, forced = runs.where(kind="size"), runs.where(kind="net")
    netted = [*forced, *runs.where(kind="net, benign")]
    dimensions = sizes.column("dimension")
    factors = (sizes.column("least_size")[1:] / sizes.column("least_size")[:-1]) ** (1 / np.diff(dimensions))
    least_factor = factors.min() if len(factors) else np.nan
    return Finding(
        checks=[
            stays_within_bound("with the net", netted),
            at_least("margin left by the net", sizes.column("net_margin").min(), margin / 2),
            at_least("growth a dimension of the smallest possible net", least_factor, 1 / margin),
        ],
        controls=[stays_within_bound("without the net, on the disc", runs.where(kind="no net", q=2))],
        premises=[at_most("distance to the net", sizes.column("distance").max(), margin / 2)],
        rates=[leader_growth(run, f"q = {run['q']:g}", run["q"], EXPONENT_TOLERANCE, True) for run in forced],
        constants={"G": 1, "alpha": margin},
        evidence={"growth_per_dimension": least_factor, "largest_dimension": dimensions[-1]}
        | {"size": sizes[-1]["size"], "least_size": sizes[-1]["least_size"]},
        worst_ratio=worst_ratio(netted),
    )
