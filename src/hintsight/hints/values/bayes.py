"""Exact regret of the best response to a random adversary: a lower bound for every learner."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln, softmax, xlogy

from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.values.dichotomy import Branch
from hintsight.hints.values.finite_game import as_losses
from hintsight.hints.values.lattice import lattice, layer_size
from hintsight.numerics.arrays import Array

MAX_TERMS = 10**7
MAX_PRIOR_HORIZON = 50_000


def iid_regret(action_set: ActionSet, losses: ArrayLike, mixture: ArrayLike, horizon: int) -> float:
    """Expected regret of the best action against independent draws, by a multinomial sum."""
    weights = np.asarray(mixture, dtype=float)
    table, weights = as_losses(action_set, losses)[weights > 0], weights[weights > 0]
    if layer_size(len(table), horizon) * len(table) > MAX_TERMS:
        raise InputError(f"{horizon:,} draws of {len(table)} losses have too many outcomes to sum")
    counts = lattice(len(table), horizon).counts(horizon)
    chances = softmax((xlogy(counts, weights) - gammaln(counts + 1)).sum(axis=1))
    hindsight = action_set.support(-counts @ table)
    return float(chances @ (hindsight - horizon * action_set.support(-weights @ table)))


def kink_regret(losses: Array, certificate: Branch, horizons: ArrayLike) -> Array:
    """What a "sqrt(T)" certificate forces at least, in closed form for any horizon.

    The comparator is the better of its two actions, whose difference is a walk with mean zero.
    Averaging the steps of each sign (Jensen) leaves a binomial's mean deviation, which de Moivre summed.
    """
    from scipy.stats import binom

    steps = losses @ np.subtract(*certificate.actions)
    up = certificate.mixture[steps > 0].sum()
    above_mean = np.floor(np.multiply(horizons, up)) + 1
    return certificate.mixture @ np.maximum(steps, 0) / up * above_mean * binom.pmf(above_mean, horizons, up)


def beta_regret(action_set: ActionSet, losses: ArrayLike, shape: float, horizons: Array) -> Array:
    """Bayes regret at each horizon when the bias between two losses has a Beta(shape, shape) prior."""
    first, second = as_losses(action_set, losses)
    if horizons[-1] > MAX_PRIOR_HORIZON:
        raise InputError(
            f"Bayes regret takes quadratic time: the horizon is limited to {MAX_PRIOR_HORIZON:,}"
        )

    def expected_minimum(bias: Array) -> float:
        blends = np.outer(first - second, bias) + second[:, None]
        return -float(probabilities @ action_set.support(-blends.T))

    probabilities, paid = np.ones(1), 0.0
    regrets: list[float] = []
    for rounds in range(1, horizons[-1] + 1):
        posterior_mean = (np.arange(rounds) + shape) / (rounds - 1 + 2 * shape)
        paid += expected_minimum(posterior_mean)
        moved = probabilities * posterior_mean
        probabilities = np.append(probabilities - moved, 0)
        probabilities[1:] += moved
        if rounds == horizons[len(regrets)]:
            regrets.append(paid - rounds * expected_minimum(np.arange(rounds + 1) / rounds))
    return np.array(regrets)
