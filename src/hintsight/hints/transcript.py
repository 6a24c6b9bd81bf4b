"""A whole game with all its rounds."""

import numpy as np

from hintsight.geometry.action_sets import ActionSet
from hintsight.hints.game import Block, played_blocks
from hintsight.hints.players import Adversary, Learner
from hintsight.numerics.progress import Progress, silent


def transcript(
    action_set: ActionSet,
    learner: Learner,
    adversary: Adversary,
    horizon: int,
    progress: Progress = silent,
) -> Block:
    """Plays the game, and returns it as one block."""
    blocks = []
    for block in played_blocks(action_set, learner, adversary, horizon):
        blocks.append(block)
        progress(block.rounds[-1] / horizon)
    if len(blocks) == 1:
        return blocks[0]
    return Block(
        rounds=np.arange(1, horizon + 1),
        hints=np.concatenate([block.hints for block in blocks]),
        actions=np.concatenate([block.actions for block in blocks]),
        losses=np.concatenate([block.losses for block in blocks]),
        regret=np.concatenate([block.regret for block in blocks]),
        slack=max(block.slack for block in blocks),
    )
