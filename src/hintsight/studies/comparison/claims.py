"""The comparison's tables. It has no claims, so no learner that a user adds can change a verdict."""

from typing import NamedTuple

import numpy as np

from hintsight.audit import rates
from hintsight.audit.claims import table
from hintsight.numerics.arrays import Array
from hintsight.report.text import quoted
from hintsight.study import Record, Result, StudyResults


class Difference(NamedTuple):
    mean: float
    low: float  # the ends of its 95% interval, or NaN for a single run
    high: float


def by_adversary(results: StudyResults) -> dict[str, dict[str, Result]]:
    """Every match, by its adversary's name and then by its learner's."""
    grouped: dict[str, dict[str, Result]] = {}
    for match in [
        *results.usual_adversaries,
        *results.wrong_hints,
        *results.own_adversary,
        *results.recorded_rounds,
    ]:
        grouped.setdefault(match.adversary, {})[match.learner] = match
    return grouped


def heading(adversary: str) -> str:
    return adversary[0].upper() + adversary[1:]


def final_regrets(match: Result) -> Array:
    return np.array([run.regret[-1] for run in match.runs])


def paired(mine: Result, theirs: Result) -> Difference:
    """Differences are taken run by run, so that shared luck cancels."""
    return Difference(*rates.bootstrap(final_regrets(mine) - final_regrets(theirs), lambda means: means))


@table(
    "comparison-regrets",
    caption="Each learner's regret after the last round, against each adversary. Lower is better, and a negative "
    "regret beats every fixed action. Against a random adversary it is the mean over the runs, which are shorter.",
)
def regrets(results: StudyResults) -> list[Record]:
    games = by_adversary(results)
    return [
        {"Learner": quoted(match.title)}
        | {quoted(heading(name)): final_regrets(games[name][learner]).mean() for name in games}
        for learner, match in games["random"].items()
    ]


@table(
    "comparison",
    caption="Each learner's final regret less that of the reference learner, in the first row. A negative number "
    "means that it did better. Low and High are the ends of the 95% interval of the column Random.",
)
def differences(results: StudyResults) -> list[Record]:
    games, rows = by_adversary(results), list[Record]()
    for learner, match in games["random"].items():
        rows.append({"Learner": quoted(match.title)})
        for name, matches in games.items():
            difference = paired(matches[learner], matches[results.settings.reference])
            rows[-1][quoted(heading(name))] = difference.mean
            if name == "random":
                rows[-1] |= {"Low": difference.low, "High": difference.high}
    return rows


@table(
    "comparison-pairs",
    caption="Each built-in learner beside the reference, and each of your own beside every built-in one. Regret is "
    "the learner's final one, and Difference is that less the rival's. Where the adversary is random, Low and High "
    "are the ends of the difference's 95% interval.",
)
def pairs(results: StudyResults) -> list[Record]:
    rivals, rows = results.settings.rivals, []
    couples = [(learner, rivals[0]) for learner in rivals[1:]]
    couples += [(learner, rival) for learner in results.settings.own for rival in rivals]
    for name, matches in by_adversary(results).items():
        for learner, rival in couples:
            mine = matches[learner]
            mean, low, high = paired(mine, matches[rival])
            who = {"Adversary": quoted(name), "Rounds": mine.runs[0].horizon}
            who |= {"Learner": quoted(mine.title), "Rival": quoted(matches[rival].title)}
            rows.append(
                who | {"Regret": final_regrets(mine).mean(), "Difference": mean, "Low": low, "High": high}
            )
    return rows
