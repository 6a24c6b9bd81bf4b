"""What the experiments on Theorem 4.2 return."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.studies.thm_4_2.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class Game:
    """One game of Algorithm 2 on the L_q ball, held to the theorem's bound."""

    q: float
    margin: float  # α
    hint_count: int  # |V|
    hints_seen: int
    convexity_constant: float  # C
    inner_radius: float  # r
    outer_radius: float  # R
    curve: RegretCurve


@dataclass(frozen=True)
class RandomRun:
    """Two learners on the same random rounds."""

    with_hints: Game
    without_hints: RegretCurve


@dataclass(frozen=True)
class LeaderGame:
    """Follow-the-Leader on the L_q ball, which may be the cube."""

    q: float
    curve: RegretCurve


class Results(StudyResults[Settings]):
    alternating: list[Game]  # Do alternating losses force the theorem's rate, for each q?
    staggered: list[Game]  # How much of the bound can be forced in the long run?
    searched: list[Answer]  # Can the checker break the bound, on each set?
    by_margin: list[Game]  # How does the regret depend on α?
    by_hint_count: list[Game]  # And on |V|?
    diagonal: Game  # What is left of the rate where the ball is round?
    no_hint: RegretCurve  # What does gradient descent pay on the same losses?
    random_losses: list[RandomRun]  # What happens when nobody is against the learner?
    opposite_hints: Game  # Does the bound hold when two hints pull opposite ways?
    one_leader: RegretCurve  # Control: does one leader for both break it?
    hints_not_counted: RegretCurve  # Control: is the bound false without its factor |V|?
    towards_cube: list[LeaderGame]  # What becomes of Follow-the-Leader as q grows?
    descent_on_cube: RegretCurve  # Control: does a learner that copes with the cube show another rate?
