from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.curves import RegretCurve
from hintsight.numerics import seeds

from .results import Growth


def curve(power, horizon, seed):
    if power < 0:
        raise ValueError("the toy cannot shrink")
    rounds = checkpoints(horizon)
    regret = rounds**power + seeds.generator(seed, "toy", str(power)).random()
    return Growth(power, RegretCurve(rounds, regret, error=0.0 * regret))
