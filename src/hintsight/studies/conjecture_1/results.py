"""The questions that the study of the first conjecture asks, and the shape of their answers."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.studies.conjecture_1.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class Game:
    """Losses α·e₁ ± s·eᵢ under the hint e₁, on an L_q ball."""

    q: float
    margin: float
    dimension: int
    descent: RegretCurve  # surrogate descent against alternating signs, with its bound
    leader: RegretCurve  # Algorithm 2 against the same
    floor: RegretCurve  # what fair signs force on every learner, at least
    value: RegretCurve | None  # the exact value, which is within reach only in the plane


class Results(StudyResults[Settings]):
    balls: list[Game]  # How does the regret grow with T, for each q?
    dimensions: list[Game]  # How with d?
    margins: list[Game]  # How with α?
    nearly_cube: Game  # Does the rate tend to √T as q grows?
    disc_floor: RegretCurve  # Do the same signs force as much on a round set?
