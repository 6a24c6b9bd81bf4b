"""What the experiments on Theorem 3.3 return."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.studies.thm_3_3.settings import Settings
from hintsight.study import StudyResults

# Of the angle between the narrow mirror's hint and loss, the hint takes this share. A smaller one forces a
# steeper slope, but later; this suits games of about 10⁵ rounds.
NARROW_SHARE = 0.35


@dataclass(frozen=True)
class Game:
    """Algorithm 1 on the disc, held to the theorem's bound."""

    margin: float
    curve: RegretCurve


@dataclass(frozen=True)
class FactorGame:
    """One value of one factor of the bound."""

    value: float
    curve: RegretCurve
    scale: float = 1.0  # what the slope owes to the adversary and the set's size, and is not in question
    rate: float = 1.0  # β, if the learner has one: the smaller, the later the slope settles


@dataclass(frozen=True)
class RandomRun:
    """Two learners on the same random rounds."""

    with_hints: RegretCurve
    without_hints: RegretCurve


@dataclass(frozen=True)
class Sampled:
    """One planar game in many dimensions, played twice."""

    adversary: str
    dimension: int
    exact: RegretCurve
    sampled: RegretCurve


@dataclass(frozen=True)
class Geometry:
    dimension: int  # d
    convexity_constant: float  # C
    inner_radius: float  # r
    outer_radius: float  # R
    exp_concavity: float  # β


class Results(StudyResults[Settings]):
    mirror: list[Game]  # Does the mirror force the logarithm, for each α?
    fixed_hint: list[Game]  # Does one hint?
    narrow_mirror: Game  # How much more of the bound can be forced?
    searched: Answer  # Can the checker break the bound on the user's set?
    geometry: Geometry  # What are that set's constants?
    other_sets: list[RegretCurve]  # Does it hold on an ellipse, an L_p ball and in three dimensions?
    printed_modulus: RegretCurve  # Control: is the bound false with the constant that the paper prints?
    random_losses: list[RandomRun]  # What happens when nobody is against the learner?
    sampled: list[Sampled]  # Does the sampler agree with exact integrals?
    naive_on_mirror: RegretCurve  # What does following the hint alone pay against the mirror?
    descent_on_mirror: RegretCurve  # And ignoring the hint?
    naive_on_example: RegretCurve  # Is the example of Section 3 right?
    learning_on_example: RegretCurve  # Control: does Algorithm 1 escape it?

    by_dimension: list[FactorGame]  # How does Algorithm 1's slope depend on d?
    by_curvature: list[FactorGame]  # On C?
    by_elongation: list[FactorGame]  # On R²/r?
    best_by_dimension: list[FactorGame]  # Must every learner pay for d?
    best_by_margin: list[FactorGame]  # For α?
    best_by_curvature: list[FactorGame]  # For C?
    best_by_elongation: list[FactorGame]  # For R²/r?

    def at_main_margin(self, games: list[Game]) -> RegretCurve:
        return next(game.curve for game in games if game.margin == self.settings.margin)
