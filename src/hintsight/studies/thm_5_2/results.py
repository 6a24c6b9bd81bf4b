"""The questions that the study of Theorem 5.2 asks, and the shape of their answers."""

from dataclasses import dataclass

from hintsight.audit.contest import Contest
from hintsight.audit.curves import RegretCurve
from hintsight.studies.thm_5_2.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class Bayes:
    curve: RegretCurve  # the best response's expected regret
    limit_slope: float  # in ln T, from theory


class Results(StudyResults[Settings]):
    two_rays: RegretCurve  # What is the value on the disc with the losses (α, ±s)?
    one_ray: RegretCurve  # Is it zero where the losses point the same way?
    hidden_bias: Bayes  # What do signs with an unknown bias force?
    fair_signs: RegretCurve  # And signs with a known one?
    learners: Contest  # Does any learner get below the value, and how far above it is the worst case?
