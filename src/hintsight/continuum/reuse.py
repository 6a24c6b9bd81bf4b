"""No game starts from what a learner learnt in an earlier one."""

import copy
import hashlib
import pickle
import weakref
from typing import Any

from hintsight.errors import InputError
from hintsight.geometry.domains import Domain

# For each living learner that has played, by its id: a digest of its state before its first game.
_first_states: dict[int, bytes | None] = {}


def _state(learner: object) -> bytes | None:
    try:
        return hashlib.sha256(pickle.dumps(learner.__getstate__())).digest()
    except Exception:  # a user's attribute may refuse in any way; then its state is unknown
        return None


def fresh_player(learner: Any, domain: Domain) -> Any:
    """What plays in this learner's name.

    A class with a method `for_game(domain)` restarts there, and returns the player. Any other learner
    of points plays as it is, so that its owner can look at it afterwards, and is refused once it has changed.
    """
    restarts = "for_game" in vars(type(learner))  # a subclass may have state that its parent does not restart
    player = learner.for_game(domain) if hasattr(learner, "for_game") else learner
    if restarts or not hasattr(player, "update"):
        return player
    key, state = id(learner), _state(learner)
    if key not in _first_states:
        try:
            weakref.finalize(learner, _first_states.pop, key)
        except TypeError:  # such an object cannot be remembered, so it is left untouched
            return copy.deepcopy(player)
        _first_states[key] = state
    elif state is None or state != _first_states[key]:
        raise InputError(
            f"this {type(learner).__name__} has played before and would start from what it learnt: "
            "make a new one for each game"
        )
    return player
