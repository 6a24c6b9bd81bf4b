"""How Theorem 5.2 is judged."""

import math

from hintsight.audit import rates
from hintsight.audit.checks import Rate, long_enough
from hintsight.audit.claims import HINT_PAPER, Finding, claim, table
from hintsight.studies.thm_4_2.leader import leader_slope
from hintsight.studies.thm_5_1 import comparison
from hintsight.studies.thm_5_1.comparison import EXPONENT_TOLERANCE, ZERO, at, growth
from hintsight.study import Record, Results

# Growth by at least a fixed amount each doubling: the increments are positive, and do not shrink.
LOGARITHM_OR_MORE = (-EXPONENT_TOLERANCE, math.inf)
SLOPE_TOLERANCE = 0.02  # relative


def _slope(run: Record, series: str, theory: float = math.nan, decisive: bool = False) -> Rate:
    fit = rates.log_slope(run["rounds"], run["regret"])
    return Rate(series, fit, theory, SLOPE_TOLERANCE * theory, decisive)


@claim(
    "thm-5.2",
    work=HINT_PAPER,
    location="Theorem 5.2",
    title="On the Euclidean ball, hints do not beat the logarithm",
    statement=r"If $K$ is the $L_2$ ball then, depending on the set of losses, either a trivial algorithm has zero "
    r"regret or every algorithm has worst-case regret $\Omega(\log T)$, even if the hint is fixed.",
    assumptions=["the losses tested are pairs, with one hint valid for both"],
    code=[
        "hintsight.hints.values.dichotomy.decide",
        "hintsight.hints.values.minimax.minimax",
        "hintsight.hints.values.bayes.beta_regret",
    ],
    headline=True,
)
def theorem(results: Results) -> Finding:
    runs, margin = results["disc"], results.settings.margin
    values, bayes, fair = runs.one(game="pair"), runs.one(kind="Bayes"), runs.one(kind="fair draws")
    slopes = [_slope(values, "minimax"), _slope(bayes, "Bayes", bayes["slope"], decisive=True)]
    # The value from above: FTL's worst case is logarithmic too.
    leader = _slope(runs.one(kind="worst case", learner="FTL"), "FTL's worst case", leader_slope(margin))
    exponents = [growth(values, "minimax", math.nan), growth(bayes, "Bayes", 0)]
    duels = {run["learner"]: run["regret"][-1] for run in runs.where(kind="duel")}
    return Finding(
        checks=[
            *(rate.within(ZERO, math.inf) for rate in slopes),
            *(rate.within(*LOGARITHM_OR_MORE) for rate in exponents),
            comparison.is_zero("losses on one ray", runs.one(game="ray")),
            *comparison.learner_checks(runs, values),
            long_enough(values["horizon"]),
        ],
        controls=[
            growth(fair, "fair signs", 0).within(*LOGARITHM_OR_MORE),
            comparison.is_zero("losses on two rays", values),
            comparison.weak_adversary(runs, values),
        ],
        premises=[
            comparison.resolved("losses (α, ±s)", values),
            comparison.value_is_attained(runs, values),
            comparison.not_above("the Bayes player", bayes, values),
        ],
        rates=[*slopes, leader, *exponents],
        constants={"G": 1, "alpha": margin, "d": 2, "prior_shape": bayes["prior_shape"]},
        evidence={
            "horizon": values["horizon"],
            "value": values["regret"][-1],
            "value_error": values["error"][-1],
            "minimax_slope": slopes[0].fit.estimate,
            "bayes_horizon": bayes["bayes_horizon"],
            "bayes_slope": slopes[1].fit.estimate,
            "bayes_slope_limit": bayes["slope"],
            "leader_slope": leader.fit.estimate,
            "fair_signs_regret": fair["regret"][-1],
            "played_horizon": int(runs.one(kind="duel", learner="FTL")["rounds"][-1]),
            "leader_over_value": duels["FTL"] / duels["minimax player"],
            "algorithm_one_over_value": duels["Algorithm 1"] / duels["minimax player"],
        }
        | {f"value_{rounds}": at(values, rounds) for rounds in (100, 1000, 10_000)}
        | {f"bayes_{rounds}": at(bayes, rounds) for rounds in (100, 1000, 10_000)},
    )


@table(
    "thm-5-2-learners",
    r"Regret on the disc with the losses $(\alpha, \pm s)$. The minimax player's is the game's value. The worst of "
    "all sequences is computed for FTL, which with one hint is Algorithm 2.",
)
def learners(results: Results) -> list[Record]:
    return comparison.learner_rows(results["disc"])
