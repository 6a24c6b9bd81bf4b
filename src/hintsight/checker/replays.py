"""The Python that plays a witness again. An object with no text stands under the name of its argument of `check`."""

from os import PathLike
from typing import TYPE_CHECKING, Any

from hintsight.checker.answer import Answer
from hintsight.user.assumptions import Assumptions
from hintsight.user.learners import Contestant, game_constants
from hintsight.user.parameters import as_code
from hintsight.user.theorems import Theorem

if TYPE_CHECKING:
    from hintsight.continuum.assumptions import Setting


def linear_options(theorem: Theorem, assumed: Assumptions, answer: Answer, seed: int) -> dict[str, Any]:
    """What `replay` must be told, beside the set and the theorem, to play the witness as the check did."""
    options = {
        "dimension": assumed.dimension,
        "alpha": assumed.margin or None,
        "loss_bound": 1,
        "loss_set": assumed.loss_set.name,
        "bandit": assumed.bandit if assumed.bandit or theorem.assumed.get("bandit") else None,
    }
    if answer.runs > 1:
        options |= {"runs": answer.runs, "seed": seed}
    return {name: value for name, value in options.items() if value is not None}


def linear_call(
    contestant: Contestant, action_set: Any, options: dict[str, Any], bound: Any, regret: Any
) -> str:
    """`options` are the `linear_options`."""
    if action_set is None:
        action_set = "simplex" if options.get("bandit") else "l2"
    arguments = ["answer.witness.losses", "answer.witness.hints", _path_or("action_set", action_set)]
    if contestant.file or contestant.built_in:
        arguments.append(repr(contestant.name))
    else:
        arguments.append("learner")
        if contestant.parameters:
            arguments.append(f"parameters={as_code('parameters', contestant.parameters)}")
    if bound is not None:
        arguments.append(f"bound={_path_or('bound', bound)}")
    if regret is not None:
        arguments.append("regret=regret")
    arguments += [f"{name}={value!r}" for name, value in options.items() if name != "dimension"]
    return f"api.replay({', '.join(arguments)})"


def continuum_call(contestant: Contestant, setting: "Setting") -> str:
    learner = "learner"
    if not contestant.is_object:
        constants = {name: repr(value) for name, value in game_constants(setting).items()}
        constants |= {"domain": "domain", "rng": "np.random.default_rng()"}
        parameters = {name: as_code(name, value) for name, value in contestant.parameters.items()}
        takes_domain, given = contestant.constructor.call_for(constants, parameters)
        named = [f"{name}={text}" for name, text in given.items()]
        learner += f"({', '.join(['domain', *named] if takes_domain else named)})"
    return f"api.play(domain, {learner}, answer.witness.losses)"


def _path_or(name: str, given: Any) -> str:
    return repr(str(given)) if isinstance(given, str | PathLike) else name
