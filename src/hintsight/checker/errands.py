"""The pieces of work that a search is made of. Each has its own random stream, so any process may run it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from hintsight.checker import families, moves
from hintsight.checker.lookahead import HINTS_TRIED, ROUND_WORK, Beam
from hintsight.checker.plans import Plan, spelled_out
from hintsight.checker.records import Records
from hintsight.checker.referee import Game, Referee
from hintsight.checker.wording import in_words
from hintsight.errors import InputError

PATIENCE = 120  # changes in a row that gain nothing, after which a climb starts elsewhere


@dataclass
class Errand:
    """Works until it has spent its `allowance`, and leaves what it finds in `records`."""

    referee: Referee
    dice: families.Dice
    records: Records
    allowance: float

    @property
    def goes_on(self) -> bool:
        return self.records.work < self.allowance

    def force(self, era: int) -> None:
        for plan in families.forcing(self.referee.rules, self.dice.frames):
            if self.goes_on:
                self._play(plan, "forcing")

    def explore(self, era: int) -> None:
        """New plans, with equal work on this era and on all the earlier ones."""
        spent = [0.0] * (era + 1)
        while self.goes_on:
            index, before = spent.index(min(spent)), self.records.work
            plan = self.dice.plan(self.records.eras[index][-1])
            self._play(plan, plan.kind)
            spent[index] += (self.records.work - before) / (
                era or 1 if index == era else 1 if index > 1 else 0.2
            )

    def stretch(self, era: int) -> None:
        """Tries at this era's length what worked at others. Short games are cheap, and worst cases often scale."""
        dice, rounds = self.dice, self.records.eras[era]
        while self.goes_on:
            other = (
                max(era - dice.count(4), 0) if dice.chance(0.85) else min(era + 1, len(self.records.eras) - 1)
            )
            length = dice.pick([rounds[-1], rounds[-1], dice.pick(rounds)])
            self._play(moves.stretched(self._start(other), length, dice), "refined")

    def climb(self, era: int) -> None:
        while self.goes_on:
            self._climb(self._start(era), self.records.eras[era])

    def look_ahead(self, era: int) -> None:
        """From the first round, or to finish a plan that has done well."""
        dice, rules, end = self.dice, self.referee.rules, self.records.eras[era][-1]
        while self.goes_on:
            if (game := self._play(self._start(era), "refined")) is None:
                continue
            palette = np.unique(game.hints, axis=0)
            spare = min((rules.most_hints or 0) - len(palette), 2)
            palette = np.vstack([palette, dice.vectors(spare)]) if spare > 0 else palette
            line_work = (min(len(palette), HINTS_TRIED) if rules.most_hints else HINTS_TRIED) + 1
            line_work *= 1 + self.referee.round_work / 2
            left = self.allowance - self.records.work
            kept = 0 if dice.chance(0.4) else len(game.hints) - dice.count(len(game.hints))
            width = int(np.clip((left / (end - kept) / dice.spread(1, 8) - ROUND_WORK) / line_work, 1, 48))
            beam = Beam(self.referee, dice, width, palette)
            try:
                endings = beam.extend(game.hints[:kept], game.losses[:kept], end - kept, 2 * left)
            except Exception:  # whatever the learner does wrong in a real game, the referee will report
                self.records.notes[
                    "Look-ahead was cut short, as copies of the learner could not be played."
                ] = None
                return self.climb(era)
            self.records.work += beam.work
            for hints, losses in endings:
                rounds = np.vstack([game.hints[:kept], hints]), np.vstack([game.losses[:kept], losses])
                self._play(Plan("look-ahead", (spelled_out(*rounds, rules),)), "look-ahead")
        return None

    def _start(self, era: int) -> Plan:
        """One of the era's records, and most often the best."""
        ranked = self.records.ranked(era)
        if not ranked:
            return self.dice.plan(self.records.eras[era][-1])
        return ranked[self.dice.count(len(ranked)) - 1 if self.dice.chance(0.7) else 0].plan

    def _climb(self, plan: Plan, era: range) -> None:
        """Keeps each change that raises the ratio within the era, and then tries the same change again."""
        stream, height, failures, again = self.dice.rng.bit_generator, -math.inf, 0, None
        candidate, game, state = plan, None, stream.state
        while self.goes_on and failures < PATIENCE:
            # A few rounds more, as the peak may have moved.
            candidate = candidate.ending_at(min(max(len(candidate), era[0]), era[-1]))
            candidate = candidate.lasting(min(len(candidate) + len(candidate) // 16 + 2, era[-1]))
            played = self._play(candidate, "refined")
            ratios = self._ratios(played)[era[0] - 1 :] if played else np.array([-math.inf])
            if ratios.max() > height + 1e-9:
                failures = failures if ratios.max() < height + 1e-4 else 0
                height, end, game = ratios.max(), era[0] + int(ratios.argmax()), played
                plan, again = candidate.lasting(end), None if self.referee.random else state
            else:
                failures, again = failures + 1, None
            if game is None:
                return
            state, onward = again or stream.state, stream.state
            stream.state = state
            candidate = moves.changed(plan, game.hints[: len(plan)], game.losses[: len(plan)], self.dice)
            if again:
                stream.state = onward

    def _ratios(self, game: Game) -> np.ndarray:
        """Less half the error for a random learner, or the search would chase luck."""
        score = game.score
        if not self.referee.random:
            return score.sure_ratios
        return replace(score, error=score.error / 2).sure_ratios

    def _play(self, plan: Plan, counted_as: str) -> Game | None:
        referee, records = self.referee, self.records
        # An adversary that saw a random learner's draws would be stronger than its theorem allows.
        plan = replace(plan.within(referee.rules), greedy=plan.greedy and not referee.random)
        hints, losses = plan.rounds()
        runs, luck = (search_runs(len(hints)), self.dice.rng) if referee.random else (1, None)
        records.work += referee.work(len(hints), runs)
        try:
            game = referee.play(hints, losses, plan.greedy, luck, runs)
        except InputError as fault:
            if losses.any(axis=1).all():
                raise InputError(
                    f"{fault}, in this game: {in_words(hints, losses, referee.rules)}"
                ) from fault.__cause__
            records.notes[
                "Games with a loss of exactly zero were left out where the learner or the bound failed."
            ] = None
            return None
        records.games[counted_as] += 1
        records.games["greedy"] += plan.greedy
        records.offer(plan, self._ratios(game), game.score)
        return game


def search_runs(rounds: int) -> int:
    """Of a random learner in one game of the search."""
    return min(max(1024 // rounds, 6), 32)
