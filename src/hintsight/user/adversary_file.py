"""An adversary in a user's own Python file."""

import copy
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.hints.players import Adversary
from hintsight.hints.terms import Terms
from hintsight.numerics.arrays import Array, table
from hintsight.user.classes import Constructor
from hintsight.user.learners import game_constants
from hintsight.user.parameters import split
from hintsight.user.python_file import PythonFile


class AdversaryFile:
    """Its class has `hint()`, which opens a round, and `loss(action)`, which answers the learner.

    The hints are normalised, and may be wrong or zero. A constructor that names `rng` is given a generator.
    """

    def __init__(self, given: str) -> None:
        path, self.parameters = split(given)
        self.file = PythonFile(path, "adversary")
        kind = self.file.only_class_with("hint", "loss")
        self.constructor = Constructor(kind, f"adversary {path}", self.parameters)
        self.is_random = "rng" in self.constructor.arguments

    def start(self, terms: Terms, rng: np.random.Generator) -> Adversary:
        given, round = game_constants(terms) | {"rng": rng}, 0
        with self.file.running():
            player = self.constructor(terms.action_set.copy(), given, copy.deepcopy(self.parameters))

        def ask(method: str, *arguments: Array) -> Array:
            with self.file.running():
                try:
                    answer = getattr(player, method)(*arguments)
                except (Exception, SystemExit) as error:
                    raise InputError(f"its {method} failed in round {round}: {error!r}") from error
            if len(vector := table(answer, f"its {method} of round {round}", axes=1)) != terms.dimension:
                raise InputError(
                    f"its {method} of round {round} has not {terms.dimension} numbers, but {len(vector)}"
                )
            return vector

        def blocks(size: int) -> Iterator[tuple[Array, Array]]:
            nonlocal round
            while True:  # one round at a time, as a hint may depend on the last action
                round += 1
                hint = ask("hint")
                if hint.any():
                    hint = hint / math.hypot(*hint)
                yield hint[None], np.zeros((1, terms.dimension))

        def respond(
            body: Any, cumulative_loss: Array, action: Array, hint: Array, loss: Array, _: Array
        ) -> None:
            if np.isfinite(action).all():  # else the fault is the learner's, and the game names it
                loss[:] = ask("loss", action.copy())

        return Adversary(blocks, -1, terms.loss_bound, respond)
