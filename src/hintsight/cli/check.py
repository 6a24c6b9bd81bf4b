"""`hintsight check`: the theorems that its arguments name, and what it prints and saves."""

import shlex
import sys
from argparse import Namespace
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hintsight.errors import InputError
from hintsight.user import learners, parameters
from hintsight.user.learners import Contestant
from hintsight.user.python_file import PythonFile
from hintsight.user.terminal import aligned, wrapped

if TYPE_CHECKING:
    from hintsight.checker.answer import Answer

STATUS = {"supported": 0, "refuted": 1, "inconclusive": 3}


def theorems(file: str, names: list[str] | None) -> list[Contestant]:
    """The file's learner, or else the named ones, each with the file's bound."""
    path, written = parameters.split(file)
    if not names:
        return learners.resolve(file)
    theorem = PythonFile(path, "theorem")
    if written:
        raise InputError(f"with --learner, parameters follow the learner's name, and not {path}")
    found = []
    for contestant in learners.resolve(names):
        defaults = contestant.built_in.parameters if contestant.built_in else {}
        if not (bound := learners.bound_in(theorem, defaults | contestant.parameters)):
            raise InputError(f"{path} claims no bound: define a function bound(game)")
        found.append(replace(contestant, bound=bound, file=contestant.file or theorem))
    return found


def worst(answers: "list[Answer]") -> "Answer":
    """It decides the exit status, and its witness is the one saved."""
    return max(answers, key=lambda answer: (answer.verdict == "refuted", not answer, answer.worst_ratio))


def summary(answers: "list[Answer]") -> dict[str, Any]:
    """JSON has no infinity, so the ratio to a broken bound of zero or less is the largest number."""
    each = [
        answer.summary() | {"worst_ratio": min(answer.worst_ratio, sys.float_info.max)} for answer in answers
    ]
    if len(each) == 1:
        return each[0]
    deciding = each[[answer is worst(answers) for answer in answers].index(True)]
    return {"verdict": deciding["verdict"], "worst_ratio": deciding["worst_ratio"], "learners": each}


def report(answers: "list[Answer]", arguments: Namespace) -> str:
    answer = worst(answers)
    lines = answer.lines()
    width = max(len(heading) for heading, _ in lines) + 2
    parts = [
        "\n".join(heading.ljust(width) + wrapped(words, " " * width)[width:] for heading, words in lines)
    ]
    if len(answers) > 1:
        rows = [
            (each.learner, each.verdict, f"{each.worst_ratio:.4g}", f"{each.worst_round:,}")
            for each in answers
        ]
        parts[:0] = [
            aligned([("learner", "verdict", "worst regret/bound", "round"), *rows]),
            "The worst of these:",
        ]
    if arguments.witness:
        command = [
            "hintsight",
            "replay",
            str(arguments.witness),
            "--set",
            arguments.set,
            "--learner",
            answer.learner,
        ]
        command += ["--alpha", str(arguments.alpha), "--loss-bound", "1"]
        parts.append(f"Saved the game. Replay it: {shlex.join(command)}")
    elif answer.verdict == "refuted":
        parts.append("To save the counterexample as a table, add --witness FILE.csv")
    return "\n\n".join(parts)


def inputs(arguments: Namespace) -> list[str]:
    """The files that the witness must not overwrite."""
    files = (parameters.split(name)[0] for name in (arguments.theorem, *(arguments.learner or ())))
    return [arguments.set.removeprefix("ellipsoid:"), *files]
