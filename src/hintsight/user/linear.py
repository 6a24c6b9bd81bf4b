"""The linear game, on a user's arrays."""

from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from hintsight.hints.values import minimax as values
from hintsight.numerics.arrays import Array, table
from hintsight.user import replay as replaying
from hintsight.user import sets, tables, theorems
from hintsight.user.parameters import Parameters
from hintsight.user.rounds import Rounds
from hintsight.user.rows import refuse_summaries
from hintsight.user.terminal import PROGRESS_DELAY, progress_bar


def read_rounds(path: Path | str) -> list[Array]:
    """The losses and the hints in a file, as `hintsight replay` reads them."""
    return tables.read(path, "losses", "hints")


def replay(
    losses: ArrayLike,
    hints: ArrayLike | None = None,
    action_set: sets.SetLike | None = None,
    learner: Any = None,
    alpha: float | None = None,
    *,
    loss_bound: float | None = None,
    parameters: Parameters | None = None,
    bound: Any = None,
    regret: Any = None,
    loss_set: str | None = None,
    bandit: bool | None = None,
    runs: int | None = None,
    seed: int | None = None,
) -> Any:
    """Plays the rows of `losses` and `hints`, both (T, d), as `hintsight replay` does, and returns a `Replay`.

    `action_set` is a name such as "l2", a table of vertices or its path, or a set. `learner` is a name such
    as "hint-set", a Python file's path, a class that takes the set, or an object with `act` and `update`,
    of which a copy plays. A list of learners, or of a parameter's values, gives a list of results.

    `bound`, `regret` and `bandit` are as for `check`, and `loss_set` is its `losses`. With `runs`, the regret is
    the mean of that many runs, with draws from `seed`.
    """
    found = theorems.resolve(learner, bound, regret, parameters)
    options = {
        "set": action_set,
        "alpha": alpha,
        "loss_bound": loss_bound,
        "losses": loss_set,
        "bandit": bandit,
        "runs": runs,
        "seed": seed,
    }
    with progress_bar("replay", PROGRESS_DELAY) as progress:
        results = replaying.replay(Rounds.of(losses, hints), found, options, progress)
    swept = any(isinstance(value, list) for value in (parameters or {}).values())
    return results if isinstance(learner, list | tuple) or swept or len(results) > 1 else results[0]


def minimax(losses: ArrayLike, action_set: sets.SetLike, horizon: int) -> values.Minimax:
    """The dichotomy, its certificate and the exact value for the rows of `losses`, as `hintsight minimax`."""
    refuse_summaries(losses, "the losses")
    rows = table(losses, "the losses")
    with progress_bar("minimax", PROGRESS_DELAY) as progress:
        return values.minimax(sets.action_set(action_set, rows.shape[1]), rows, horizon, progress)
