"""A learner's exact worst case over all 2^T sequences of two losses."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.errors import InputError
from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.adversaries import recorded
from hintsight.hints.players import Learner
from hintsight.hints.transcript import transcript
from hintsight.hints.values.players import under_best_hint
from hintsight.numerics.arrays import Array

MAX_HORIZON = 30_000
ORDER_TOLERANCE = 1e-6
# The order is tested on a path with this share of second losses. It is irrational, so the path avoids the
# ties between the counts, where a leader's action hangs on rounding.
MIXED_SHARE = (3 - 5**0.5) / 2


def worst_regret(
    action_set: ActionSet, make_learner: Callable[[], Learner], losses: Array, horizon: int
) -> Array:
    """The worst regret at each checkpoint, for a learner whose action depends only on the losses' counts.

    The game that starts with k first losses and goes on with the second shows the action at every state
    (k, j). The worst sequence is then the longest path through these states.
    """
    if horizon > MAX_HORIZON:
        raise InputError(
            f"an exact worst case takes quadratic time: the horizon is limited to {MAX_HORIZON:,}"
        )
    alternating = under_best_hint(losses, [0, 1])
    hints = next(alternating.blocks(horizon + 1))[0]

    def actions_along(picks: Array) -> Array:
        adversary = replace(alternating, blocks=recorded(hints, losses[picks], 0).blocks)
        return transcript(action_set, make_learner(), adversary, len(picks)).actions

    rounds, saved = np.arange(horizon + 1), checkpoints(horizon)
    mixed_seconds = (MIXED_SHARE * np.arange(horizon + 2)).astype(int)
    mixed, worst = actions_along(np.diff(mixed_seconds)), np.full(len(saved), -np.inf)
    arriving = np.where(rounds == 0, 0, -np.inf)
    for firsts in rounds:
        actions = actions_along((rounds >= firsts).astype(int))[firsts:]
        shared = rounds[rounds - mixed_seconds[:-1] == firsts]
        if np.abs(actions[shared - firsts] - mixed[shared]).max(initial=0) > ORDER_TOLERANCE:
            raise InputError("an exact worst case needs a learner that ignores the order of past losses")
        first_costs, second_costs = losses @ actions.T
        along_column = np.cumsum(second_costs) - second_costs
        paid = along_column + np.maximum.accumulate(arriving - along_column)
        arriving = (paid + first_costs)[:-1]
        reached = saved >= firsts
        seconds = saved[reached] - firsts
        regret = paid[seconds] + action_set.support(-firsts * losses[0] - np.outer(seconds, losses[1]))
        worst[reached] = np.maximum(worst[reached], regret)
    return worst
