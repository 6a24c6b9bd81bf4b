"""Adaptive play with look-ahead: a beam search over copies of the learner.

It finds worst cases that have no period, and the worst moments for wrong hints. It only proposes rounds. The
referee plays them again on a new learner, so a copy that is not faithful cannot cause a wrong verdict.
"""

import copy
import math
from collections import Counter
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

import numpy as np

from hintsight.checker.families import Dice
from hintsight.checker.plans import across, direction, dots
from hintsight.checker.referee import Referee
from hintsight.geometry.action_sets import ActionSet
from hintsight.geometry.oracles import Body
from hintsight.numerics.arrays import Array
from hintsight.user.learners import Named

WIDEST = 48
ROUND_WORK = 30  # to rank one round's candidates
HINTS_TRIED = 4  # by each line of play in each round


@dataclass(frozen=True, eq=False)
class Line:
    """A line of play, and the learner that it leaves. Its last round had this `hint`, `action` and `loss`."""

    learner: Any
    earlier: "Line | None"
    hint: Array
    action: Array
    loss: Array
    cumulative_loss: Array
    incurred: float
    wrong_hints: int

    def rounds(self) -> tuple[Array, Array]:
        line, rows = self, []
        while line.earlier is not None:
            line, _ = line.earlier, rows.append((line.hint, line.loss))  # type: ignore[func-returns-value]
        hints, losses = np.array(rows[::-1]).swapaxes(0, 1)
        return hints, losses


class Beam:
    """Keeps the `width` lines with the most regret, for each number of wrong hints used.

    Lines that leave the learner in much the same place count as one, or the beam would fill with one line's twins.
    """

    def __init__(self, referee: Referee, dice: Dice, hints: Array, work_a_round: float) -> None:
        """Where hints are limited, it chooses among the given ones, and a few more if there is room."""
        self.referee, self.dice, self.rules = referee, dice, referee.rules
        self.frame, self.work, self.palette = dice.frame(), 0.0, np.unique(hints, axis=0)
        if (spare := min((self.rules.most_hints or 0) - len(self.palette), 2)) > 0:
            self.palette = np.vstack([self.palette, dice.vectors(spare)])
        tried = min(len(self.palette), HINTS_TRIED) if self.rules.most_hints else HINTS_TRIED
        line_work = (tried + 1) * (1 + max(referee.round_work, 1) / 2)
        self.width = width = int(np.clip((work_a_round - ROUND_WORK) / line_work, 1, WIDEST))
        self.shared: dict[int, Any] = {}
        widest = self.rules.widest
        self.tilt = dice.pick(
            [widest / 2, widest / 2, widest, math.pi / 2 - widest, math.pi * dice.rng.random()]
        )
        self.sizes = dice.pick([[1.0], [1.0], [1.0, dice.spread(0.1, 0.7)], [1.0, dice.spread(1e-4, 0.1)]])
        self.wrong_angle = dice.wrong_angle()
        self.most_wrong = dice.count(width) if self.rules.wrong_hints else 0
        self.cell = dice.spread(0.03, 1)

    def extend(self, hints: Array, losses: Array, rounds: int, allowance: float) -> list[tuple[Array, Array]]:
        """The best ways to go on for `rounds` more after the given ones, as far as the allowance reaches."""
        lines, self.work = [self._opening(hints, losses)], self.referee.work(len(hints))
        for _ in range(rounds):
            lines = self._advance(lines)
            if self.work > allowance:
                break
        best = {line.wrong_hints: line for line in reversed(lines)}
        return [line.rounds() for line in best.values()]

    def _opening(self, hints: Array, losses: Array) -> Line:
        learner, incurred = self.referee.new_learner(), 0.0
        learner = learner.learner if isinstance(learner, Named) else learner
        hint, action, loss = self.frame.centre, self.frame.swings[0], self.frame.swings[0]
        for hint, loss in zip(hints, losses, strict=True):
            action = np.array(learner.act(hint.copy()), dtype=float)
            learner.update(loss.copy())
            incurred += loss @ action
        return Line(learner, None, hint, action, loss, losses.sum(axis=0), incurred, 0)

    def _copy(self, learner: Any) -> Any:
        return copy.deepcopy(learner, dict(self.shared))

    def _weigh(self, learner: Any) -> float:
        """The work of a copy, which grows if the learner keeps its past. Sets and kernels need not be copied."""
        memo = dict(self.shared)
        copy.deepcopy(learner, memo)
        parts = memo.get(id(memo), [])
        self.shared |= {
            id(part): part for part in parts if isinstance(part, ActionSet | Body) or hasattr(part, "py_func")
        }
        sizes = (
            part.size / 500 if isinstance(part, np.ndarray) else len(part)
            for part in parts
            if isinstance(part, Sized)
        )
        return (3 * len(parts) + sum(sizes)) / 30

    def _advance(self, lines: list[Line]) -> list[Line]:
        action_set = self.rules.action_set
        copy_work = self._weigh(lines[0].learner)
        cumulative = np.array([line.cumulative_loss for line in lines])
        leaders = action_set.argmin(cumulative)
        hints = self._hints(lines, cumulative, leaders)  # (line, hint, d)
        learners = [[self._copy(line.learner) for _ in row] for line, row in zip(lines, hints, strict=True)]
        actions = np.array(
            [
                [twin.act(hint.copy()) for twin, hint in zip(*row, strict=True)]
                for row in zip(learners, hints, strict=True)
            ],
            dtype=float,
        )
        losses, wrong = self._losses(
            hints, actions - leaders[:, None], cumulative[:, None]
        )  # (line, hint, loss, d)
        totals = cumulative[:, None, None] + losses
        incurred = (
            np.array([line.incurred for line in lines])[:, None, None]
            + dots(losses, actions[:, :, None])[..., 0]
        )
        counts = (
            np.array([line.wrong_hints for line in lines])[:, None, None]
            + wrong
            + np.zeros(incurred.shape, int)
        )
        survivors = []
        for place in self._fittest(incurred + action_set.support(-totals), counts, totals, actions):
            pair, loss = place[:2], losses[place]
            learner = self._copy(learners[place[0]][place[1]])
            learner.update(loss.copy())
            earlier = lines[place[0]]
            survivors.append(
                Line(
                    learner,
                    earlier,
                    hints[pair],
                    actions[pair],
                    loss,
                    totals[place],
                    incurred[place],
                    counts[place],
                )
            )
        for line in lines:
            object.__setattr__(line, "learner", None)  # only its rounds are needed from now on
        steps = hints.shape[0] * hints.shape[1] + len(survivors)
        self.work += (
            ROUND_WORK + steps * (copy_work + max(self.referee.round_work, 1) / 2) + totals.size / 150
        )
        return survivors

    def _hints(self, lines: list[Line], cumulative: Array, leaders: Array) -> Array:
        """The last hint, and others on each side of the cumulative loss, or of where the learner was weak."""
        dice = self.dice
        if self.rules.most_hints:
            chosen = self.palette[dice.rng.permutation(len(self.palette))[:HINTS_TRIED]]
            return np.broadcast_to(chosen, (len(lines), *chosen.shape))
        last = np.array([line.hint for line in lines])
        centre = direction(cumulative + 1e-9 * last)
        weak = np.array([line.action for line in lines]) - leaders
        aside = across(weak + 1e-9 * dice.pick(list(self.frame.swings)), centre)
        tilted = [math.cos(self.tilt) * centre + sign * math.sin(self.tilt) * aside for sign in (1, -1)]
        free = dice.pick([last, direction(weak), 0.0]) + dice.spread(0.1, 2) * dice.vectors(len(lines))
        hints = direction(np.stack([last, *tilted, free], axis=1))
        return np.where(hints.any(axis=2, keepdims=True), hints, last[:, None])

    def _losses(self, hints: Array, weak: Array, cumulative: Array) -> tuple[Array, Array]:
        """For each hint, losses at the margin on several sides, and the one that hurts most. And which are wrong."""
        swing = self.dice.pick(list(self.frame.swings))
        hurting = across(weak + 1e-9 * swing, hints)
        sides = [hurting]
        if self.rules.dimension > 2:
            sides += [across(swing, hints), across(cumulative, hints), across(np.sign(hurting), hints)]
        sides = np.stack([*sides, *(-side for side in sides)], axis=2)
        closest = np.minimum(np.arctan2(dots(weak, hurting), dots(weak, hints)), self.rules.widest).clip(0)

        def leaning(angle: Array | float, towards: Array) -> Array:
            return np.cos(angle) * hints[:, :, None] + np.sin(angle) * towards

        right = [leaning(self.rules.widest, sides), leaning(closest[:, :, None], hurting[:, :, None])]
        losses = np.concatenate([size * part for size in self.sizes for part in right], axis=2)
        count = losses.shape[2]
        if self.most_wrong:
            losses = np.concatenate([losses, leaning(self.wrong_angle, sides)], axis=2)
        return losses, np.arange(losses.shape[2]) >= count

    def _fittest(self, regrets: Array, counts: Array, totals: Array, actions: Array) -> list[tuple[int, ...]]:
        """The places of the lines that go on, best first."""
        places = np.broadcast_to(actions[:, :, None] / self.rules.action_set.outer_radius, totals.shape)
        cells = np.rint(np.concatenate([totals, places], axis=3) / self.cell).reshape(regrets.size, -1) + 0.0
        width = max(self.width // (1 + self.most_wrong), 1)
        chosen, seen, filled = [], set(), Counter[int]()
        allowed = np.flatnonzero(counts.ravel() <= self.most_wrong)
        order = allowed[np.argsort(-regrets.ravel()[allowed], kind="stable")]
        for index, regret, count in zip(
            *(part.tolist() for part in (order, regrets.flat[order], counts.flat[order])), strict=True
        ):
            if filled[count] < width:
                # Equal regrets come from lines that are each other's mirror images.
                marks = {(count, cells[index].tobytes()), (count, round(regret, 9))}
                if seen.isdisjoint(marks):
                    chosen.append(index)
                    filled[count] += 1
                    seen |= marks
        return list(zip(*np.unravel_index(chosen, regrets.shape), strict=True))
