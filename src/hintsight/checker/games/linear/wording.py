"""A plan in words."""

import numpy as np

from hintsight.checker.games.linear.plans import Phase, Plan, longest
from hintsight.checker.games.linear.rules import Rules
from hintsight.numerics.arrays import Array
from hintsight.user.wording import counted, vector

MOST_ROWS, MOST_LETTERS = 8, 400  # that a reader can take in


def in_words(plan: Plan, rules: Rules) -> str:
    """Every round, if a few lines can tell them. Else what they have in common, and what most of them are."""
    losses, hints = plan.rounds()
    if plan.parts <= MOST_ROWS and len(words := _every_round(plan, hints)) <= MOST_LETTERS:
        return words
    words, index = _summary(losses, hints, rules), longest(plan.phases)
    main, start = plan.phases[index], sum(phase.length for phase in plan.phases[:index])
    is_telling = 3 * main.length >= plan.horizon and len(main.losses) <= MOST_ROWS
    if is_telling and len(cycle := _cycle(main, with_hints=bool(hints.any()))) <= MOST_LETTERS:
        words += f", of which rounds {start + 1:,} to {start + main.length:,} play {cycle}"
    return words


def _every_round(plan: Plan, hints: Array) -> str:
    one_hint, phases = bool((hints == hints[0]).all()), []
    for phase in plan.phases:
        cycle = _cycle(phase, with_hints=not one_hint)
        phases.append(f"{cycle} for {phase.length:,} rounds" if phase.length > 1 else cycle)
    opening = f"under the hint {vector(hints[0])}, " if one_hint and hints.any() else ""
    return opening + ", then ".join(phases)


def _cycle(phase: Phase, with_hints: bool) -> str:
    rows = [
        f"{vector(loss)} under the hint {vector(hint)}" if with_hints else vector(loss)
        for loss, hint in zip(phase.losses, phase.hints, strict=True)
    ]
    *others, last = rows
    return f"the losses {', '.join(others)} and {last} in turn" if others else f"the loss {last}"


def _summary(losses: Array, hints: Array, rules: Rules) -> str:
    count, sizes = len(np.unique(hints, axis=0)), rules.assumed.loss_set.sizes(losses)
    least, most = f"{sizes.min():.2g}", f"{sizes.max():.2g}"
    words = f"{counted(len(losses), 'round')} with "
    if hints.any():
        words += "one hint and " if count == 1 else f"{count:,} distinct hints and "
    words += f"losses of size {least if least == most else f'{least} to {most}'}"
    if rules.assumed.wrong_hints and (wrong := np.flatnonzero(~rules.are_right(losses, hints))).size:
        others = f" and {wrong.size - 1:,} more" if wrong.size > 1 else ""
        words += f", where the hint is wrong in round {wrong[0] + 1:,}{others}"
    return words
