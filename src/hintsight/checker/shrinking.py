"""Makes a counterexample short and plain, for as long as it stays one."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

from hintsight.audit.checkpoints import ladder
from hintsight.checker.game import Game, Plan, Trial
from hintsight.errors import InputError

CLEARLY = 1.01  # a ratio that shows at a glance
FEWEST_GAMES = 40  # that are played on any budget


def effort(plan: Plan) -> float:
    """How hard a counterexample is to read. One more round to spell out is as bad as four times the horizon."""
    return plan.parts + plan.digits / 4 + math.log2(plan.horizon) / 2


def shrink(game: Game, broken: Trial, others: Iterable[Plan], draws: Sequence[int], allowance: float) -> Plan:
    """Takes the first candidate that is plainer and still breaks the bound, and starts over from that one.

    `others` are plans that may break the bound too. A shorter plan is a game of its own, with its own horizon.
    """
    needed = min(CLEARLY, (1 + broken.score.sure_ratios.max()) / 2)
    best, spent, played = game.fixed(broken), 0.0, 0
    first_break = int((broken.score.sure_ratios > needed).argmax()) + 1
    candidates = sorted(others, key=effort)
    while True:
        shorter = [best.lasting(horizon) for horizon in (first_break, *ladder(best.horizon))]
        for plan in chain(shorter, candidates, game.simpler(best)):
            if spent > allowance and played > FEWEST_GAMES / len(draws):
                return best
            if not 0 < plan.horizon <= broken.plan.horizon or effort(plan) >= effort(best):
                continue
            try:
                trial = game.play(plan, draws)
            except InputError:  # as when the learner insists on its horizon
                continue
            spent, played = spent + trial.work, played + 1
            breaks = trial.score.sure_ratios > needed
            if breaks.any() and effort(fixed := game.fixed(trial)) < effort(best):
                best, first_break = fixed, int(breaks.argmax()) + 1
                break
        else:
            return best
