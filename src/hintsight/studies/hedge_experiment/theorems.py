"""The games for the two results of the full paper that the poster leaves out: Lemma 2 and equation (10)."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, expn

from hintsight.continuum import adversaries
from hintsight.continuum.bounds import paper_basic_bound, theorem_2_bound
from hintsight.continuum.game import Outcome, play
from hintsight.continuum.hedge import Hedge, power
from hintsight.geometry.domains import unit_cube
from hintsight.geometry.horn import Horn
from hintsight.numerics.arrays import Array
from hintsight.study import Record

LONGEST = 2048
DECAYS = (0.15, 0.3, 0.5, 0.75)
TILT = 20  # the prior is ∝ exp(TILT·s), and so favours the worst point
DEPTHS = np.geomspace(1e-4, 1, 200)[:, None]  # S_t is the part of the domain with s₁ ≤ one of these


def _lemma_2_ratio(hedge: Hedge, outcome: Outcome, diameters: Array, volumes: Array) -> tuple[float, float]:
    """Against the least bound that any of these sets gives, round by round."""
    setting, rounds = outcome.setting, np.arange(1, outcome.setting.horizon + 2)
    entropies = -np.log(np.maximum(volumes, 1e-300))
    bounds = paper_basic_bound(setting.loss_bound, hedge.rates(setting, rounds), entropies)
    return outcome.worst_ratio((bounds + rounds[:-1] * setting.lipschitz * diameters).min(axis=0))


def any_prior(horizon: int) -> Iterator[Record]:
    """ℓ(s) = s₁ on a line with a misleading prior, and on a set that is not uniformly fat."""
    horizon, rate = min(horizon, LONGEST), power(1, 0.5)
    hedge = Hedge(rate, lambda points: TILT * points[:, 0])
    outcome = play(unit_cube(1), hedge, adversaries.late_slope(1, horizon), loss_bound=1, lipschitz=1)
    yield {
        "case": "tilted prior",
        "rounds": horizon,
        "ratio": _lemma_2_ratio(hedge, outcome, DEPTHS, np.expm1(TILT * DEPTHS) / np.expm1(TILT)),
        "uniform_ratio": _lemma_2_ratio(hedge, outcome, DEPTHS, DEPTHS),
    }
    outcome = play(Horn(), Hedge(rate), adversaries.late_slope(2, horizon), loss_bound=1, lipschitz=1)
    diameters = np.hypot(DEPTHS, np.exp(Horn.log_width(DEPTHS)) / 2)
    volumes = DEPTHS * expn(2, 2 / DEPTHS) / expn(2, 2)
    yield {
        "case": "horn",
        "rounds": horizon,
        "ratio": _lemma_2_ratio(Hedge(rate), outcome, diameters, volumes),
    }


def _theorem_2_rates(scale: float, decay: float, rounds: Array) -> Array:
    rounds = np.maximum(rounds, 2)  # the formula gives η₁ = 0, but round 1 plays the prior at any rate
    return scale * rounds**-decay * np.sqrt(np.log(rounds))


def _against_theorem_2(outcome: Outcome, scale: float, decay: float) -> Record:
    rounds = np.arange(2, outcome.setting.horizon + 1)
    bound = np.r_[np.inf, theorem_2_bound(outcome.setting, scale, decay, rounds)]
    numbers = {"final_regret": outcome.regret[-1], "printed_bound": bound[-1]}
    return numbers | {"decay": decay, "rounds": outcome.setting.horizon, "ratio": outcome.worst_ratio(bound)}


def _hedge(scale: float, decay: float) -> Hedge:
    return Hedge(lambda _, rounds: _theorem_2_rates(scale, decay, rounds))


def island_game(scale: float, decay: float, share: float, rounds: int) -> list[Record]:
    """Hedge pays 1 a round until it finds an island with this share of the line."""
    domain, losses = adversaries.island(1, share), adversaries.favour_island(rounds)
    outcome = play(domain, _hedge(scale, decay), losses, loss_bound=1, lipschitz=1)
    earlier = np.arange(rounds)
    by_formula = expit(np.log(1 / share - 1) - earlier * _theorem_2_rates(scale, decay, earlier + 1)).sum()
    return [_against_theorem_2(outcome, scale, decay) | {"gap": abs(outcome.regret[-1] / by_formula - 1)}]


def printed_rates(horizon: int) -> Iterator[Record]:
    """Each α against the funnel, and against an island that is found at about half the horizon."""
    horizon = min(horizon, LONGEST)
    funnel, share = adversaries.alternate_then_funnel(horizon), 1e-12
    for decay in DECAYS:
        yield _against_theorem_2(play(unit_cube(2), _hedge(1, decay), funnel, loss_bound=1), 1, decay)
        scale = -np.log(share) / (horizon / 2 * _theorem_2_rates(1, decay, np.array(horizon / 2)))
        yield from island_game(scale, decay, share, horizon)
