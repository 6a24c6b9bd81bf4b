"""A check's answers as the evidence for a claim. For a study's claims.py."""

import math
from collections.abc import Iterable
from typing import Any

from hintsight.audit.checks import RATIO, Check, Decision
from hintsight.audit.claims import Witness
from hintsight.audit.prose import quoted
from hintsight.checker.answer import Answer
from hintsight.checker.growth import FLAT, LEVEL


def unbroken(name: str, answers: Answer | Iterable[Answer]) -> Check:
    """Whether the bound survived every search. It fails if one refuted it, so it also serves as a control."""
    answers = [answers] if isinstance(answers, Answer) else list(answers)
    refuted = [answer for answer in answers if answer.verdict == "refuted"]
    worst = max(refuted or answers, key=lambda answer: answer.worst_ratio)
    outcome: Decision = "fails" if refuted else "holds" if all(answers) else "undecided"
    reason = next(
        (
            answer.meaning[0].lower() + answer.meaning[1:]
            for answer in answers
            if outcome == "undecided" and not answer
        ),
        "",
    )
    if worst.constants:
        exponent = max(answer.constants_exponent for answer in answers)
        return Check(
            f"exponent of the least constant, {name}",
            exponent,
            -math.inf,
            LEVEL if outcome == "holds" else FLAT,
            0.0,
            outcome,
            reason,
        )
    return Check(f"{RATIO}, {name}", worst.worst_ratio, -math.inf, 1.0, worst.error, outcome, reason)


def witness(answer: Answer, experiment: str, /, **parameters: Any) -> Witness:
    """The answer's worst game. `experiment(**parameters, rounds=…)` must return `check(…, rounds=rounds)`."""
    case = answer.witness
    numbers = {"worst_ratio": case.ratio, "worst_round": case.round}
    description = quoted(f"{answer.setting}. {case.description}")
    return Witness(description, experiment, parameters, numbers, case.rounds())
