from hintsight.audit.checkpoints import checkpoints
from hintsight.numerics import seeds


def curve(power, horizon, seed):
    if power < 0:
        raise ValueError("the toy cannot shrink")
    rounds = checkpoints(horizon)
    yield {"rounds": rounds, "regret": rounds**power + seeds.generator(seed, "toy", str(power)).random()}
