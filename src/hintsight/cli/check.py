"""`hintsight check`: the checks that its arguments name, and what it prints and saves."""

import shlex
import sys
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from hintsight.cli import outputs
from hintsight.user.terminal import aligned, wrapped

if TYPE_CHECKING:
    from hintsight.checker.answer import Answer, Answers

STATUS = {"supported": 0, "refuted": 1, "inconclusive": 3}
REPLAY_OPTIONS = {
    "alpha": "--alpha",
    "loss_bound": "--loss-bound",
    "loss_set": "--losses",
    "runs": "--runs",
    "seed": "--seed",
}


def run(arguments: Namespace) -> int:
    outputs.check_witness_path(arguments.witness, outputs.input_files(arguments))
    answers = _answers(arguments)
    if arguments.witness:
        outputs.save_witness(arguments.witness, worst(answers).witness.rounds())
    if arguments.json:
        outputs.print_json(summary(answers))
    else:
        print(report(answers, arguments))
    return STATUS[worst(answers).verdict]


def _answers(arguments: Namespace) -> "Answers":
    """With `--learner`, the theorem file gives only the bound and the assumptions."""
    from hintsight.checker import linear
    from hintsight.user.options import LINEAR

    learner, bound = (
        (arguments.learner, arguments.theorem) if arguments.learner else (arguments.theorem, None)
    )
    return linear.check_each(
        learner, bound, needs_set=True, **{name: getattr(arguments, name) for name in LINEAR}
    )


def worst(answers: "Answers") -> "Answer":
    """It decides the exit status, and its witness is the one saved."""
    return max(answers, key=lambda answer: (answer.verdict == "refuted", not answer, answer.worst_ratio))


def summary(answers: "Answers") -> dict[str, Any]:
    each = list(map(_fields, answers))
    if len(each) == 1:
        return each[0]
    deciding = _fields(worst(answers))
    overall = {name: deciding[name] for name in ("verdict", "worst_ratio")}
    return overall | {"exponents": answers.exponents(), "learners": each}


def _fields(answer: "Answer") -> dict[str, Any]:
    """JSON has no infinity, so the ratio to a broken bound of zero or less is the largest number."""
    return answer.summary() | {"worst_ratio": min(answer.worst_ratio, sys.float_info.max)}


def report(answers: "Answers", arguments: Namespace) -> str:
    answer = worst(answers)
    lines = answer.lines()
    width = max(len(heading) for heading, _ in lines) + 2
    parts = [
        "\n".join(heading.ljust(width) + wrapped(words, " " * width)[width:] for heading, words in lines)
    ]
    if len(answers) > 1:
        parts[:0] = [_table(answers), *map(wrapped, answers.trends()), "The worst of these:"]
    if arguments.witness:
        parts.append(f"Saved the game. Replay it: {shlex.join(_replay_command(answer, arguments))}")
    elif answer.verdict == "refuted":
        parts.append("To save the counterexample as a table, add --witness FILE.csv")
    return "\n\n".join(parts)


def _table(answers: "Answers") -> str:
    swept = answers.swept()
    ratio = "least constant" if answers[0].constants else "worst regret/bound"
    rows = [
        (
            each.learner,
            *(f"{each.options.get(name, 0):g}" for name in swept),
            each.verdict,
            f"{each.worst_ratio:.4g}",
            f"{each.worst_round:,}",
        )
        for each in answers
    ]
    return aligned([("learner", *swept, "verdict", ratio, "round"), *rows])


def _replay_command(answer: "Answer", arguments: Namespace) -> list[str]:
    command = ["hintsight", "replay", str(arguments.witness)]
    if arguments.set:
        command += ["--set", arguments.set]
    command += ["--learner", answer.learner]
    if arguments.learner:
        command += ["--theorem", arguments.theorem]
    for name, option in REPLAY_OPTIONS.items():
        if name in answer.options:
            command += [option, str(answer.options[name])]
    if "bandit" in answer.options:
        command.append("--bandit" if answer.options["bandit"] else "--no-bandit")
    return command
