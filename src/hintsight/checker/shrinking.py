"""Makes a counterexample short, and its numbers round, for as long as it stays one."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from hintsight.checker.plans import across, direction, turned
from hintsight.checker.referee import Game, Referee
from hintsight.checker.wording import stretches
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

CLEARLY = 1.01  # a ratio that shows at a glance
DIGITS = (1, 2, 3, 4, 6)
ROUNDING_GAMES = 20  # that are played on any budget
FEW_ROWS = 12  # distinct ones, which are worth simplifying one by one


class Shrinker:
    def __init__(self, referee: Referee, game: Game, allowance: float) -> None:
        self.referee, self.rules, self.allowance = referee, referee.rules, allowance
        self.needed = min(CLEARLY, (1 + game.score.sure_ratios.max()) / 2)
        self._keep(game)

    def shrunk(self) -> tuple[Array, Array]:
        """The hints and the losses."""
        reserve, self.allowance = self.allowance / 2, self.allowance / 2
        self._drop_rounds()
        self.allowance += reserve
        for hints, losses in self._plainer():
            self._accepts(hints, losses)
        self.allowance = max(self.allowance, ROUNDING_GAMES * self.referee.work(len(self.hints)))
        if not self._round(np.ones(len(self.hints), bool)):
            # The game may rest on what rounding leaves of losses that cancel. A smaller first loss leaves more.
            self.allowance = max(self.allowance, ROUNDING_GAMES * self.referee.work(len(self.hints)))
            shares = np.where(np.arange(len(self.hints)) == 0, 0.5, 1)[:, None]
            if self._accepts(self.hints, self.losses * shares):
                self._round(np.ones(len(self.hints), bool))
        self._drop_rounds()
        if len(distinct := np.unique(self._rows(), axis=0)) <= FEW_ROWS:
            for row in distinct:
                self._round((self._rows() == row).all(axis=1), most=2)
        return self.hints, self.losses

    def _rows(self) -> Array:
        return np.hstack([self.hints, self.losses])

    def _keep(self, game: Game) -> bool:
        """Up to the first round that breaks the bound."""
        broken = game.score.sure_ratios > self.needed
        if broken.any():
            self.hints, self.losses = game.hints[: broken.argmax() + 1], game.losses[: broken.argmax() + 1]
        return bool(broken.any())

    def _accepts(self, hints: Array, losses: Array) -> bool:
        most = self.rules.most_hints
        if self.allowance <= 0 or not len(hints) or (most and len(np.unique(hints, axis=0)) > most):
            return False
        self.allowance -= self.referee.work(len(hints))
        try:
            return self._keep(self.referee.play(hints, losses))
        except InputError:  # the change broke an assumption
            return False

    def _drop_rounds(self) -> None:
        """In ever smaller runs, whose lengths are powers of two, so that pairs of rounds stay together."""
        for size in (2**power for power in reversed(range(len(self.hints).bit_length()))):
            start = 0
            while start < len(self.hints) and self.allowance > 0:
                kept = np.r_[:start, start + size : len(self.hints)]
                start += 0 if self._accepts(self.hints[kept], self.losses[kept]) else size

    def _plainer(self) -> Iterator[tuple[Array, Array]]:
        """Each is made from the game as it then is."""
        yield from self._regular()
        axes = np.eye(self.rules.dimension)
        for place in range(
            min(2, len(axes) - 1)
        ):  # the first hint on the first axis, and its loss in the plane
            vector = self.hints[0] if place == 0 else across(self.losses[0], self.hints[0])
            aside = across(vector, axes[place])
            angle = np.arctan2(vector @ aside, vector[place])
            yield (
                turned(self.hints, axes[place], aside, -angle),
                turned(self.losses, axes[place], aside, -angle),
            )
        for size in (1e-4, 1e-3, 0.01, 0.1, 1):  # all losses larger, and then the small ones
            if 0 < (largest := np.linalg.norm(self.losses, axis=1).max()) < 0.99 * size:
                yield self.hints, self.losses * size / largest
            if (small := np.linalg.norm(self.losses, axis=1, keepdims=True) < 0.99 * size).any():
                yield self.hints, np.where(small, size * direction(self.losses), self.losses)
        yield self.hints[:1].repeat(len(self.hints), axis=0), self.losses

    def _regular(self) -> Iterator[tuple[Array, Array]]:
        """The longest stretch that repeats itself, a little longer, after fewer and fewer of the first rounds."""
        hints, losses = self.hints, self.losses
        start, period, length = max(stretches(hints, losses), key=lambda stretch: stretch.length)
        longest = min(len(hints) * 5 // 4 + 2, self.rules.horizon)
        for kept, shift in product((2, 1, 0), range(period)):
            if kept <= start and length < len(hints) - kept and length > period:
                rows = np.r_[:kept, start + (shift + np.arange(longest - kept)) % period]
                yield hints[rows], losses[rows]

    def _round(self, rows: Array, most: int = DIGITS[-1]) -> bool:
        """To as few digits as will do. Hints that must stay apart may keep more."""
        for digits, hint_digits in product(DIGITS, (1, 3, 6, 15)):
            if digits <= most:
                hints, losses = self.hints.copy(), self.losses.copy()
                if hint_digits < 15:
                    hints[rows] = direction(
                        (hints[rows] / abs(hints[rows]).max(axis=1)[:, None]).round(hint_digits)
                    )
                right = self.rules.are_right(self.hints[rows], losses[rows])
                losses[rows] = self._round_losses(hints[rows] + 0.0, losses[rows], right, digits)
                if np.isfinite(losses).all() and self._accepts(hints + 0.0, losses):
                    return True
        return False

    def _round_losses(self, hints: Array, losses: Array, right: Array, digits: int) -> Array:
        """The nearest that are no longer than 1, and as right or wrong as before. NaN where there is none."""
        norms = np.linalg.norm(losses, axis=1, keepdims=True)
        scale = 10.0 ** (digits - np.ceil(np.log10(np.where(norms > 0, norms, 1)) - 1e-9))
        best, gaps = np.full_like(losses, np.nan), np.full(len(losses), np.inf)
        for inwards, along in product((0, 0.5, 1, 2), (0, 0.5, 1, 2, -1)):
            rounded = np.rint(losses * scale - inwards * direction(losses) + along * hints) / scale + 0.0
            lengths, gap = np.linalg.norm(rounded, axis=1), np.linalg.norm(rounded - losses, axis=1)
            meets = (hints * rounded).sum(axis=1) >= self.rules.margin * lengths
            better = (lengths <= 1) & (meets == right) & (gap < gaps) & ((lengths > 0) == (norms[:, 0] > 0))
            best[better], gaps[better] = rounded[better], gap[better]
        return best
