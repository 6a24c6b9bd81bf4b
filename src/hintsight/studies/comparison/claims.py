"""The comparison's tables. It has no claims, so no learner that a user adds can change a verdict."""

from hintsight.audit import rates
from hintsight.audit.claims import table
from hintsight.study import Record, Records, Results


def all_runs(results: Results) -> Records:
    return Records([*results["built_in"], *results["own"]])


def paired(runs: Records, learner: str, rival: str) -> Record:
    """The final regrets against one adversary. Differences are taken run by run, so shared luck cancels."""
    mine, theirs = (runs.where(learner=name).column("regret")[:, -1] for name in (learner, rival))
    difference, low, high = rates.bootstrap(mine - theirs, lambda means: means)
    return {"Regret": mine.mean(), "Difference": difference, "Low": low, "High": high}


@table(
    "comparison",
    caption="Final regret less that of the reference learner, in the first row, against each adversary: lower is "
    "better. The last two columns are the 95% interval of the random adversary's difference, paired by seed.",
)
def differences(results: Results) -> list[Record]:
    runs, rows = all_runs(results), []
    for learner in runs.by("learner"):
        pairs = {
            kind: paired(games, learner, results.settings.reference)
            for kind, games in runs.by("adversary").items()
        }
        row = {"Learner": learner} | {kind.capitalize(): pair["Difference"] for kind, pair in pairs.items()}
        rows.append(row | {side: pairs["random"][side] for side in ("Low", "High")})
    return rows


@table(
    "comparison-pairs",
    caption="Each built-in learner beside the reference, and each of your own beside every built-in one. Regret is "
    "the learner's final one, and Difference is that less the rival's. Low and High are its 95% interval over "
    "paired seeds; the other games are deterministic.",
)
def pairs(results: Results) -> list[Record]:
    rivals = results.settings.rivals
    matches = [(learner, rivals[0]) for learner in rivals[1:]]
    matches += [(learner, rival) for learner in results.settings.learners for rival in rivals]
    return [
        {"Adversary": kind, "Rounds": games[0]["rounds"][-1].item(), "Learner": learner, "Rival": rival}
        | paired(games, learner, rival)
        for kind, games in all_runs(results).by("adversary").items()
        for learner, rival in matches
    ]
