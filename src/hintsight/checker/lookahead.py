"""Adaptive play with look-ahead: a beam search over copies of the learner.

It finds worst cases that have no period, and the worst moments for wrong hints. It only proposes rounds. The
referee plays them again on a new learner, so a copy that is not faithful cannot cause a wrong verdict.
"""

import copy
import math
from collections import Counter
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hintsight.checker.dice import Dice
from hintsight.checker.plans import across, direction, dots
from hintsight.checker.referee import Referee
from hintsight.geometry.action_sets import ActionSet
from hintsight.geometry.oracles import Body
from hintsight.numerics.arrays import Array
from hintsight.user.learners import Named

WIDEST = 48
ROUND_WORK = 25  # to rank one round's candidates
HINTS_TRIED = 4  # by each line of play in each round


class Lines(NamedTuple):
    """Lines of play, one a row, after a round. Each came from a row of the round before, its `parent`."""

    parent: Array
    hint: Array
    action: Array
    loss: Array
    cumulative_loss: Array
    incurred: Array
    wrong_hints: Array

    def rows(self, chosen: list[int]) -> "Lines":
        return Lines(*(column[chosen] for column in self))


@dataclass(frozen=True)
class Menu:
    """What one beam may play. Beams differ in it, as a long menu would make each round slow."""

    dice: Dice
    palette: Array  # the hints, where their number is limited
    swings: Array
    tilt: float  # of a hint from the cumulative loss
    sizes: list[float]
    wrong_angle: float
    most_wrong: int

    @classmethod
    def drawn(cls, dice: Dice, hints: Array) -> "Menu":
        rules, palette = dice.rules, np.unique(hints, axis=0)
        if (spare := min((rules.most_hints or 0) - len(palette), 2)) > 0:
            palette = np.vstack([palette, dice.vectors(spare)])
        half = rules.widest / 2
        tilt = dice.pick([half, half, 2 * half, math.pi / 2 - 2 * half, math.pi * dice.rng.random()])
        sizes = dice.pick([[1.0], [1.0], [1.0, dice.spread(0.1, 0.7)], [1.0, dice.spread(1e-4, 0.1)]])
        most_wrong = dice.count(8) if rules.wrong_hints else 0
        return cls(dice, palette, dice.frame().swings, tilt, sizes, dice.wrong_angle(), most_wrong)

    @property
    def hint_count(self) -> int:
        return min(len(self.palette), HINTS_TRIED) if self.dice.rules.most_hints else HINTS_TRIED

    def hints(self, lines: Lines, leaders: Array) -> Array:
        """For each line: its last hint, one on each side of its cumulative loss, and one at random."""
        dice = self.dice
        if dice.rules.most_hints:
            chosen = self.palette[dice.rng.permutation(len(self.palette))[:HINTS_TRIED]]
            return np.tile(chosen, (len(leaders), 1))
        centre, weak = direction(lines.cumulative_loss + 1e-9 * lines.hint), lines.action - leaders
        aside = across(weak + 1e-9 * dice.pick(list(self.swings)), centre)
        tilted = [math.cos(self.tilt) * centre + sign * math.sin(self.tilt) * aside for sign in (1, -1)]
        near = dice.pick([lines.hint, direction(weak), 0 * weak])
        free = near + dice.spread(0.1, 2) * dice.vectors(len(leaders))
        hints = direction(np.stack([lines.hint, *tilted, free], axis=1))
        return np.where(hints.any(axis=2, keepdims=True), hints, lines.hint[:, None]).reshape(
            -1, len(centre[0])
        )

    def losses(self, hints: Array, weak: Array, cumulative: Array) -> tuple[Array, Array]:
        """For each hint: losses at the margin on several sides, and the one nearest to `weak`, which hurts most.

        Also says which of these choices make the hint wrong.
        """
        rules, swing = self.dice.rules, self.dice.pick(list(self.swings))
        hurting = across(weak + 1e-9 * swing, hints)
        sides = [hurting]
        if rules.dimension > 2:
            sides += [across(vectors, hints) for vectors in (swing, cumulative, np.sign(hurting))]
        sides += [-side for side in sides]
        nearest = np.arctan2(dots(weak, hurting), dots(weak, hints)).clip(0, rules.widest)

        def leaning(angle: Array | float, side: Array) -> Array:
            return np.cos(angle) * hints + np.sin(angle) * side

        directions = [*(leaning(rules.widest, side) for side in sides), leaning(nearest, hurting)]
        right = [size * loss for size in self.sizes for loss in directions]
        wrong = [leaning(self.wrong_angle, side) for side in sides] if self.most_wrong else []
        return np.stack(right + wrong, axis=1), np.arange(len(right + wrong)) >= len(right)


class Beam:
    """Keeps the lines with the most regret, for each number of wrong hints used.

    Lines that leave the learner in much the same place count as one, or the beam would fill with one line's twins.
    """

    def __init__(self, referee: Referee, menu: Menu, work_a_round: float) -> None:
        self.referee, self.menu, self.action_set = referee, menu, referee.rules.action_set
        self.step_work = max(referee.round_work, 1) / 2  # to act, or to update
        lines = (work_a_round - ROUND_WORK) / (menu.hint_count + 1) / (1 + self.step_work)
        self.width = int(np.clip(lines / (1 + menu.most_wrong), 1, WIDEST))
        self.cell = menu.dice.spread(0.03, 1)
        self.shared: dict[int, Any] = {}  # what copies of the learner have in common
        self.work = 0.0

    def extend(self, hints: Array, losses: Array, rounds: int, allowance: float) -> list[tuple[Array, Array]]:
        """The best ways to go on for `rounds` more after the given ones, as far as the allowance reaches."""
        learner, opening = self._opening(hints, losses)
        learners, history = [learner], [opening]
        while len(history) == 1 or (len(history) <= rounds and self.work < allowance):
            learners, lines = self._advance(learners, history[-1])
            history.append(lines)
        _, best = np.unique(history[-1].wrong_hints, return_index=True)
        return [_traced(history[1:], row) for row in best]

    def _opening(self, hints: Array, losses: Array) -> tuple[Any, Lines]:
        learner, incurred = self.referee.new_learner(), 0.0
        learner = learner.learner if isinstance(learner, Named) else learner
        hint = action = loss = self.menu.palette[0]
        for hint, loss in zip(hints, losses, strict=True):
            action = np.array(learner.act(hint.copy()), dtype=float)
            learner.update(loss.copy())
            incurred += loss @ action
        self.work += len(hints) * 2 * self.step_work
        return learner, Lines(
            *(np.array([part]) for part in (0, hint, action, loss, losses.sum(axis=0), incurred, 0))
        )

    def _advance(self, learners: list[Any], lines: Lines) -> tuple[list[Any], Lines]:
        """Shows each line's learner several hints, and teaches it only the losses that go on."""
        copy_work, leaders = self._weigh(learners[0]), self.action_set.argmin(lines.cumulative_loss)
        hints, asked = self.menu.hints(lines, leaders), np.arange(len(learners)).repeat(self.menu.hint_count)
        twins = [self._copy(learners[line]) for line in asked]
        actions = np.array(
            [twin.act(hint.copy()) for twin, hint in zip(twins, hints, strict=True)], dtype=float
        )
        losses, wrong = self.menu.losses(hints, actions - leaders[asked], lines.cumulative_loss[asked])
        twin_of, losses = np.arange(len(twins)).repeat(len(wrong)), losses.reshape(-1, hints.shape[1])
        parent = asked[twin_of]
        candidates = Lines(
            parent=parent,
            hint=hints[twin_of],
            action=actions[twin_of],
            loss=losses,
            cumulative_loss=lines.cumulative_loss[parent] + losses,
            incurred=lines.incurred[parent] + dots(losses, actions[twin_of])[:, 0],
            wrong_hints=lines.wrong_hints[parent] + np.tile(wrong, len(twins)),
        )
        chosen = self._fittest(candidates)
        survivors = [self._copy(twins[twin_of[row]]) for row in chosen]
        for survivor, row in zip(survivors, chosen, strict=True):
            survivor.update(losses[row].copy())
        self.work += (
            ROUND_WORK + (len(twins) + len(chosen)) * (copy_work + self.step_work) + losses.size / 150
        )
        return survivors, candidates.rows(chosen)

    def _fittest(self, candidates: Lines) -> list[int]:
        """The rows that go on, best first."""
        regrets = (candidates.incurred + self.action_set.support(-candidates.cumulative_loss)).round(9)
        places = np.hstack([candidates.cumulative_loss, candidates.action / self.action_set.outer_radius])
        cells, counts = np.rint(places / self.cell) + 0.0, candidates.wrong_hints.tolist()
        chosen, filled = [], Counter[int]()
        seen: set[tuple[int, object]] = set()
        for row in np.argsort(-regrets, kind="stable").tolist():
            if (count := counts[row]) <= self.menu.most_wrong and filled[count] < self.width:
                # Equal regrets come from lines that are each other's mirror images.
                marks = {(count, cells[row].tobytes()), (count, regrets[row])}
                if seen.isdisjoint(marks):
                    chosen.append(row)
                    filled[count] += 1
                    seen |= marks
        return chosen

    def _copy(self, learner: Any) -> Any:
        return copy.deepcopy(learner, dict(self.shared))

    def _weigh(self, learner: Any) -> float:
        """The work of a copy, which grows if the learner keeps its past. Its set need not be copied again."""
        memo = dict(self.shared)
        copy.deepcopy(learner, memo)
        parts = memo.get(id(memo), [])  # where deepcopy lists all that it has copied
        self.shared |= {id(part): part for part in parts if isinstance(part, ActionSet | Body)}
        sized = (part for part in parts if isinstance(part, Sized))
        items = sum(part.size / 500 if isinstance(part, np.ndarray) else len(part) for part in sized)
        return (3 * len(parts) + items) / 30


def _traced(history: list[Lines], row: int) -> tuple[Array, Array]:
    """The hints and the losses that led to a row of the last round."""
    hints, losses = [], []
    for lines in reversed(history):
        hints.append(lines.hint[row])
        losses.append(lines.loss[row])
        row = lines.parent[row]
    return np.array(hints[::-1]), np.array(losses[::-1])
