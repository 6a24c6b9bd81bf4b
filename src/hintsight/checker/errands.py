"""The pieces of work that a search is made of. Each has its own random stream, so any process may run it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from hintsight.checker import families, moves, stretching
from hintsight.checker.dice import Dice
from hintsight.checker.lookahead import Beam, Menu
from hintsight.checker.plans import Plan, spelled_out
from hintsight.checker.records import Fault, Records
from hintsight.checker.referee import Game, Referee
from hintsight.checker.wording import in_words
from hintsight.errors import InputError
from hintsight.numerics.arrays import Array

PATIENCE = 120  # changes in a row that gain nothing, after which a climb starts elsewhere
PHASE_PRICE = 0.002
ZERO_LOSSES = "Games with a loss of exactly zero were left out where the learner or the bound failed."
OVERRUN = 3  # of an errand's allowance, so that a beam or a list of plans can be played to its end


@dataclass
class Errand:
    """Works until it has spent its `allowance`, and leaves what it finds in `records`."""

    referee: Referee
    dice: Dice
    records: Records
    allowance: float

    @property
    def goes_on(self) -> bool:
        return self.records.work < self.allowance

    def force(self, era: int) -> None:
        for plan in families.forcing(self.referee.rules, self.dice.frames):
            if self.goes_on:
                self._play(plan, "forcing")

    def open(self, era: int) -> None:
        for plan in families.openings(self.referee.rules, self.dice.frames):
            if self.goes_on:
                self._play(plan, "forcing")

    def polish(self, era: int) -> None:
        """Climbs from the very best."""
        while self.goes_on:
            self._climb(
                replace(self.records.ranked(era)[0].plan, kind="round by round"), self.records.eras[era]
            )

    def switch_late(self, era: int) -> None:
        self._play_all(
            families.switches(self.referee.rules, self.dice.frames[0], self.records.eras[era][-1], 0.9)
        )

    def switch_early(self, era: int) -> None:
        self._play_all(
            families.switches(self.referee.rules, self.dice.frames[0], self.records.eras[era][-1], 0.4)
        )

    def vary_rhythm(self, era: int) -> None:
        self._play_all(families.rhythms(self.referee.rules, self.dice.frames[0], self.records.eras[era][-1]))

    def explore(self, era: int) -> None:
        """New plans: a third of the work at this era's length, and the rest shared by the earlier ones."""
        eras, spent = self.records.eras, np.zeros(era + 1)
        shares = np.r_[0.2, 0.5, np.ones(era), 0][: era + 1]
        shares[era] = max(era / 2, 1)
        while self.goes_on:
            index, before = int((spent / shares).argmin()), self.records.work
            plan = families.random_plan(self.dice, eras[index][-1])
            self._follow_up(plan, self._play(plan, plan.kind), index, era)
            spent[index] += self.records.work - before

    def stretch(self, era: int) -> None:
        while self.goes_on:
            self._play(self._borrowed(era), "refined")

    def climb(self, era: int) -> None:
        while self.goes_on:
            self._climb(
                self._borrowed(era) if self.dice.chance(0.25) else self._start(era), self.records.eras[era]
            )

    def look_ahead(self, era: int) -> None:
        """From the first round, or after the best opening of an earlier era, or to finish one of this era's plans."""
        dice, rules, end = self.dice, self.referee.rules, self.records.eras[era][-1]
        while self.goes_on:
            source = era if dice.chance(0.5) else dice.pick(range(era + 1))
            if (game := self._play(self._start(source), "refined")) is None:
                continue
            rounds = len(game.hints)
            kept = min(rounds - dice.count(rounds) if source == era else rounds, end - 1) * dice.chance(0.8)
            left = max(self.allowance - self.records.work, self.allowance / 2)
            beam = Beam(self.referee, Menu.drawn(dice, game.hints), left / dice.spread(1, 6) / (end - kept))
            try:
                endings = beam.extend(game.hints[:kept], game.losses[:kept], end - kept, OVERRUN * left)
            except Exception:  # whatever the learner does wrong in a real game, the referee will report
                self.records.notes[
                    "Look-ahead was cut short, as copies of the learner could not be played."
                ] = None
                self.climb(era)
                return
            self.records.work += beam.work
            opening = Plan("look-ahead", (spelled_out(game.hints, game.losses, rules),)).split(kept)[0]
            for ending in endings:
                self._play(Plan("look-ahead", (*opening, spelled_out(*ending, rules))), "look-ahead")

    def _play_all(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            if self.records.work < OVERRUN * self.allowance:
                self._play(plan, plan.kind)

    def _follow_up(self, plan: Plan, game: Game | None, era: int, last: int) -> None:
        """A plan that has set its era's record may do even better at a greater length."""
        eras = self.records.eras
        while game and 2 < era < last and self._peak(game, eras[era])[0] >= self.records.peaks()[era]:
            era = min(era + 2, last)
            plan = stretching.stretched(plan, eras[era][-1], self.dice)
            game = self._play(plan, "refined")

    def _start(self, era: int) -> Plan:
        """One of the era's records, and most often the best."""
        ranked = self.records.ranked(era)
        if self.records.eras[era][-1] > moves.SHORT and self.dice.chance(
            0.5
        ):  # too many rounds to tune singly
            ranked = [record for record in ranked if record.whole.kind not in moves.IRREGULAR]
        if not ranked:
            return families.random_plan(self.dice, self.records.eras[era][-1])
        plan = ranked[self.dice.count(len(ranked)) - 1 if self.dice.chance(0.6) else 0].plan
        # The forcing plans keep their own records, which make the plainest counterexamples.
        return replace(plan, kind="periodic") if plan.kind == "forcing" else plan

    def _borrowed(self, era: int) -> Plan:
        """What worked in another era, at this one's length. Short games are cheap, and worst cases often scale."""
        dice, eras = self.dice, self.records.eras
        if era and dice.chance(0.2):
            return stretching.spliced(self._start(dice.pick(range(era))), self._start(era), dice)
        steps = (-dice.count(5) if dice.chance(0.8) else dice.count(4) for _ in range(2))
        other = max(
            (min(max(era + step, 0), len(eras) - 1) for step in steps), key=self.records.peaks().__getitem__
        )
        length = dice.pick([eras[era][-1], eras[era][-1], eras[era][0], dice.pick(eras[era])])
        return stretching.stretched(self._start(other), length, dice)

    def _climb(self, plan: Plan, era: range) -> None:
        """Keeps each change that raises the ratio within the era, and then tries the same change again."""
        if (game := self._play(plan := _fitted(plan, era), "refined")) is None:
            return
        stream, failures, repeated = self.dice.rng.bit_generator, 0, None
        height, end = self._peak(game, era)
        while self.goes_on and failures < PATIENCE:
            onward = stream.state
            stream.state = repeated or onward
            candidate = _fitted(
                moves.changed(plan.lasting(end), game.hints[:end], game.losses[:end], self.dice), era
            )
            if repeated:
                stream.state = onward
            played = self._play(candidate, "refined", unless=plan)
            # A phase more must earn its place, since plain plans are the ones that stretch.
            price = (
                PHASE_PRICE * abs(height) * (len(candidate.phases) - len(plan.phases)) * (end > moves.SHORT)
            )
            if played and (peak := self._peak(played, era))[0] > height + price + 1e-9:
                failures = 0 if peak[0] > height + 1e-4 else failures
                plan, game, (height, end), repeated = candidate, played, peak, repeated or onward
            else:
                failures, repeated = failures + 1, None

    def _peak(self, game: Game, era: range) -> tuple[float, int]:
        """The highest ratio within the era, and its round."""
        ratios = self._ratios(game)[era[0] - 1 :]
        return float(ratios.max()), era[0] + int(ratios.argmax())

    def _ratios(self, game: Game) -> Array:
        return game.score.likely_ratios if self.referee.random else game.score.sure_ratios

    def _play(self, plan: Plan, counted_as: str, unless: Plan | None = None) -> Game | None:
        referee, records = self.referee, self.records
        # An adversary that saw a random learner's draws would be stronger than its theorem allows.
        plan = replace(plan.within(referee.rules), greedy=plan.greedy and not referee.random)
        hints, losses = plan.rounds()
        if unless and unless.greedy == plan.greedy and _begins_with(unless, hints, losses):
            records.work += 1 + len(hints) / 100
            return None
        runs, luck = (search_runs(len(hints)), self.dice.rng) if referee.random else (1, None)
        records.work += referee.work(len(hints), runs)
        try:
            game = referee.play(hints, losses, plan.greedy, luck, runs)
        except InputError as error:
            if not losses.any(axis=1).all():
                records.notes[ZERO_LOSSES] = None
            elif records.fault is None:
                records.fault = Fault(
                    f"{error}, in this game: {in_words(hints, losses, referee.rules)}", plan
                )
            return None
        records.games["greedy" if plan.greedy and counted_as != "refined" else counted_as] += 1
        records.offer(plan, self._ratios(game), game.score)
        return game


def _fitted(plan: Plan, era: range) -> Plan:
    """Ending within the era, with a few rounds to spare, as its peak may move."""
    plan = plan.ending_at(min(max(len(plan), era[0]), era[-1]))
    return plan.lasting(min(len(plan) + len(plan) // 16 + 2, era[-1]))


def _begins_with(plan: Plan, hints: Array, losses: Array) -> bool:
    own_hints, own_losses = plan.rounds()
    return np.array_equal(own_losses[: len(losses)], losses) and np.array_equal(
        own_hints[: len(hints)], hints
    )


def search_runs(rounds: int) -> int:
    """Of a random learner in one game of the search."""
    return min(max(1024 // rounds, 6), 32)
