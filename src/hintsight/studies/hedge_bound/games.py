"""How this study plays a long game, and evaluates one that is too long to play."""

from collections.abc import Callable

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import Recorder, RegretCurve
from hintsight.continuum import bounds
from hintsight.continuum.closed_forms import Rates
from hintsight.continuum.game import Setting, stream
from hintsight.continuum.hedge import Hedge, Schedule
from hintsight.continuum.losses.sequences import Losses


def smooth_rates(schedule: Schedule, setting: Setting) -> Rates:
    return lambda rounds: schedule(setting, rounds.ravel()).reshape(rounds.shape)


def held_to_bounds(
    hedge: Hedge, setting: Setting, losses_of: Callable[[slice], Losses], *constants: float
) -> list[RegretCurve]:
    """One game, held at every round to the poster's final bound, to the full paper's, and to any `constants`."""
    poster, paper, *others = (Recorder(checkpoints(setting.horizon)) for _ in range(2 + len(constants)))
    poster_sum = paper_sum = 0.0  # what the earlier blocks' rates add to each bound
    for rounds, block in stream(setting, hedge, losses_of):
        rates = hedge.rates(setting, np.append(rounds, rounds[-1] + 1))
        game = (rounds, block.regret, block.error)
        poster.add(*game, poster_sum + bounds.final_bound(setting, rates, poster=True, first=rounds[0]))
        paper.add(*game, paper_sum + bounds.final_bound(setting, rates, first=rounds[0]))
        poster_sum += bounds.poster_basic_bound(setting.loss_bound, rates, 0)[-1]
        paper_sum += bounds.paper_basic_bound(setting.loss_bound, rates, 0)[-1]
        for recorder, constant in zip(others, constants, strict=True):
            recorder.add(*game, np.full(len(rounds), constant))
    return [recorder.curve() for recorder in (poster, paper, *others)]
