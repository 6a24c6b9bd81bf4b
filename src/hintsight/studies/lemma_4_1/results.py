"""What the experiments on Lemma 4.1 and the net of hints return."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.studies.lemma_4_1.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class LeaderGame:
    """One game of Follow-the-Leader, held to the lemma and to the two steps of its proof."""

    q: float  # the set's power of uniform convexity
    curve: RegretCurve
    steps_excess: float  # the most by which the regret exceeds Σ c·(xₜ - xₜ₊₁)
    worst_step: float  # the largest summand, over its bound in equation (4)
    corollary: RegretCurve | None  # held to the corollary, if every loss has the margin


@dataclass(frozen=True)
class Search:
    answer: Answer
    worst_game: LeaderGame


@dataclass(frozen=True)
class NetGame:
    """Algorithm 2 on the net, in the plane."""

    q: float
    cells: int
    cells_visited: int
    curve: RegretCurve


@dataclass(frozen=True)
class NetSize:
    dimension: int
    size: float  # of our net
    least_size: float  # below which there is no net
    distance: float  # the farthest that a sampled hint was moved
    margin_left: float  # the least of any sampled hint, once moved


class Results(StudyResults[Settings]):
    alternating: list[LeaderGame]  # Do alternating losses force the lemma's rate, for each p?
    uneven_norms: list[LeaderGame]  # Does it hold when norms span three decades, or are zero?
    partial_sums: list[LeaderGame]  # And when only the partial sums agree with the hint?
    searched: list[Search]  # Can the checker break it, on each set?
    searched_with_margin: list[Answer]  # Or its corollaries?
    naive: Answer  # Control: does a learner that only follows the hint break it?
    printed_modulus: Search  # Control: does it fail with the constant that the paper prints for the disc?

    touring: list[NetGame]  # Do hints that never repeat force the net's rate?
    without_net: list[
        RegretCurve
    ]  # Control: do they defeat Algorithm 2 without the net, at α or else at 1/2?
    every_cell: NetGame  # What if every cell's leader is under attack?
    searched_with_net: Answer  # Can the checker break the net's bound?
    net_sizes: list[NetSize]  # How large is a net, in each dimension?
