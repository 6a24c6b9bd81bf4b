"""A whole game with all its rounds, for following a proof step by step."""

from dataclasses import fields

import numpy as np

from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.game import Block, play
from hintsight.hints.players import Adversary, Learner


def transcript(action_set: ActionSet, learner: Learner, adversary: Adversary, horizon: int) -> Block:
    blocks = list[Block]()
    play(action_set, learner, adversary, horizon, observers=[blocks.append])
    return Block(*(np.concatenate([getattr(block, part.name) for block in blocks]) for part in fields(Block)))
