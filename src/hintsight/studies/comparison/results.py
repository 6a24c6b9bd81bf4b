"""What the comparison's experiments return."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.studies.comparison.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class Match:
    """One learner against one adversary."""

    learner: str
    title: str  # the learner's name for readers
    adversary: str
    runs: list[RegretCurve]  # one for each seed, if the adversary is random


class Results(StudyResults[Settings]):
    usual_adversaries: list[Match]  # How does each learner fare against our four adversaries?
    wrong_hints: list[Match]  # And when some hints point the wrong way?
    own_adversary: list[Match]  # And against the user's adversaries?
    recorded_rounds: list[Match]  # And on the user's files of rounds?
