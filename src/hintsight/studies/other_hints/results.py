"""What the experiments on Section 1's comparisons return."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.studies.other_hints.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class TwoGames:
    """One learner against alternating losses, under the hint e₁ and under the hints ±e₁ in turn."""

    one_sign: RegretCurve
    both_signs: RegretCurve


@dataclass(frozen=True)
class Estimates:
    least_margin: float  # of the directions of many estimates with one relative error


class Results(StudyResults[Settings]):
    """Each list has an entry for every α in `margins`, or for every σ in `errors`."""

    coordinate_leaders: list[TwoGames]  # What does Algorithm 2 pay when it knows one coordinate?
    coordinate_ewoo: list[TwoGames]  # And Algorithm 1?
    coordinate_ignored: RegretCurve  # Control: does a learner that ignores it break the bound?

    estimate_margins: list[Estimates]  # What margin does an estimate's direction have?
    estimate_leader: list[RegretCurve]  # What does Algorithm 2 pay with that hint?
    estimate_ewoo: list[RegretCurve]  # And Algorithm 1, when told the paper's margin 1 − σ?
    estimate_ignored: RegretCurve  # Control: does a learner that ignores the estimate break the bound?

    optimistic: list[TwoGames]  # What does optimistic descent pay with the same estimates?
    optimistic_searched: Answer  # Can the checker break its bound?
    not_optimistic: RegretCurve  # Control: do the same steps without the estimate break it?

    descent: RegretCurve  # What does gradient descent pay without hints?
    descent_searched: Answer  # Can the checker break its bound?
    leader: RegretCurve  # Control: does Follow-the-Leader break it?
    fair_signs: RegretCurve  # What does every learner expect to pay against fair signs?
    fair_signs_played: list[RegretCurve]  # Do real learners pay just that?
