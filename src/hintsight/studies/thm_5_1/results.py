"""The questions that the study of Theorem 5.1 asks, and the shape of their answers."""

from dataclasses import dataclass

from hintsight.audit.contest import Contest
from hintsight.audit.curves import RegretCurve
from hintsight.numerics.arrays import Array
from hintsight.studies.thm_5_1.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class Draws:
    mixture: Array  # the probability of each loss
    curve: RegretCurve  # the best response's expected regret


@dataclass(frozen=True)
class Mixtures:
    horizon: int
    chances: Array  # of the first loss
    regret: Array  # of the best response, at each chance
    value: float


@dataclass(frozen=True)
class Cube:
    """The paper's losses in one dimension d, for a few rounds."""

    hint_margin: float
    fair_draws: RegretCurve
    values: RegretCurve
    on_round_ball: RegretCurve  # the same draws on the Euclidean ball


@dataclass(frozen=True)
class Forcing:
    """What the mixture on a kink does to the best response."""

    at_least: float  # the expected regret, from two comparators alone
    exactly: float
    growth: RegretCurve  # `at_least` at long horizons


@dataclass(frozen=True)
class RandomGame:
    hint_margin: float
    horizon: int
    value: float
    short_value: float  # over the few rounds that brute force can solve
    brute_force_low: float
    brute_force_high: float
    forcing: Forcing | None  # None in a trivial game


class Results(StudyResults[Settings]):
    experts: RegretCurve  # What is the value on the L₁ ball with the losses e₁ and e₂?
    tilted: RegretCurve  # And with (α, ±s)?
    narrow: RegretCurve  # Is it zero where these two share a minimiser?
    disc: RegretCurve  # Does it grow as fast on a round set?
    forcing_draws: Draws  # How much of it do independent draws force?
    mixtures: Mixtures  # Which draws force any regret?
    learners: Contest  # Does any learner get below the value?
    random_polytopes: list[RandomGame]  # Does the dichotomy hold on other polytopes?
    cubes: list[Cube]  # Is the paper's example two random walks?
    segments: RegretCurve  # How does their cost grow?
