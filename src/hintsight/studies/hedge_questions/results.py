"""The Hedge paper's open questions as experiments, and the shape of their answers."""

from dataclasses import dataclass

from hintsight.audit.curves import RegretCurve
from hintsight.checker.answer import Answer
from hintsight.numerics.arrays import Array
from hintsight.studies.hedge_questions.settings import Settings
from hintsight.study import StudyResults


@dataclass(frozen=True)
class AboveFloor:
    dimension: int
    curve: RegretCurve  # its bound is that of tuned Hedge
    floor: Array  # the lower bound, at the curve's rounds


@dataclass(frozen=True)
class Enumerated:
    means: dict[str, float]  # each learner's regret, averaged over all sequences of signs
    formula: float


@dataclass(frozen=True)
class Runs:
    """A random learner in a ladder of games."""

    mean: RegretCurve
    finals: Array  # the regret at each horizon, with a row a run


@dataclass(frozen=True)
class RunsAndFormula(Runs):
    formula: RegretCurve


@dataclass(frozen=True)
class AtBestRate:
    """For each horizon, the least regret of any constant rate, with the least bound of Lemma 2 if there is one."""

    curve: RegretCurve
    rates: Array


@dataclass(frozen=True)
class Proposals:
    """The mean number that one exact draw takes."""

    mean: float
    error: float


@dataclass(frozen=True)
class Draws:
    dimension: int
    on_quadratics: Proposals
    in_funnel: float


class Results(StudyResults[Settings]):
    fair_signs: list[AboveFloor]  # What regret do random signs force on every learner?
    all_signs: Enumerated  # Do real learners have that regret?
    steady_signs: AboveFloor  # Would signs that never change force it too?

    leader_in_funnel: RunsAndFormula  # Does the perturbed leader escape the logarithm?
    leader_on_horn: RunsAndFormula  # Does it need fatness?
    leader_on_line: RegretCurve  # Does its bound hold at the tuned rate?
    leader_on_slope: RegretCurve  # How much of that bound can be forced?
    leader_searched: Answer  # Can the checker break it?
    unperturbed: RegretCurve  # Does that bound notice a leader without perturbations?
    hedge_in_funnel: RegretCurve  # What does Hedge pay against the same funnel?

    hedge_on_horn: AtBestRate  # Can an adversary force T^(2/3) on the horn, whatever Hedge's rate?
    hedge_on_box: AtBestRate  # Can it do so on a fat set?
    horn_games: RegretCurve  # Does play agree with those formulas?

    bandit_on_slope: Runs  # How does bandit Hedge's regret grow?
    bandit_on_valleys: RegretCurve  # Does its bound hold when the best point moves?
    bandit_searched: Answer  # Can the checker break it?
    bandit_unweighted: RegretCurve  # Does it notice a learner that takes the losses at face value?

    draws: list[Draws]  # How many proposals does an action take as n grows?
    draws_on_s_shape: Proposals  # And in the paper's own example?
