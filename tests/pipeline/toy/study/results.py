from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.study import StudyResults


@dataclass(frozen=True)
class Growth:
    power: float
    curve: RegretCurve


class Results(StudyResults):
    curve: list[Growth]  # How does each power grow?
