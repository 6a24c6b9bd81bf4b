"""The games that every learner of the comparison plays.

Nothing about the learner enters a seed, so run k is the same sequence for all.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.hints.terms import Terms
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.studies.comparison.results import Match
from hintsight.user import learners, replay, tables
from hintsight.user.adversary_file import AdversaryFile
from hintsight.user.rounds import Rounds


class Entrant:
    """A learner under the name that the config gives it."""

    def __init__(self, name: str, learner: str) -> None:
        (contestant,) = learners.resolve(learner)
        self.contestant = replace(contestant, name=name)

    def meet(self, name: str, runs: Iterable[Adversary], terms: Terms, in_python: bool = False) -> Match:
        contestant, curves = self.contestant, []
        try:
            with contestant.running():
                for adversary in runs:
                    learner = contestant.start(terms)
                    learner = learners.Named(learner, contestant.name) if in_python else learner
                    curves.append(play(terms.action_set, learner, adversary, terms.horizon))
        except InputError as error:
            raise InputError(f"against the {name} adversary, {error}") from error
        return Match(contestant.name, contestant.title, name, curves)


class Arena:
    """The set, the margin, the horizons and the seeds of the games that are not recorded."""

    def __init__(
        self,
        exponent: float,
        dimension: int,
        margin: float,
        horizon: int,
        random_horizon: int,
        seed: int,
        seeds: int,
    ) -> None:
        self.terms = Terms(LpBall(exponent, dimension), margin, 1.0, horizon)
        self.random_terms = replace(self.terms, horizon=random_horizon)
        self.seed, self.runs = seed, range(seeds)

    def random_adversary(self, run: int) -> Adversary:
        axes = adversaries.planar(np.arange(4) * math.pi / 2, self.terms.dimension)
        return adversaries.benign(self.terms.margin, self.terms.dimension, (self.seed, run), axes)


def usual_adversaries(name: str, learner: str, **games: Any) -> Iterator[Match]:
    entrant, arena = Entrant(name, learner), Arena(**games)
    margin, dimension = arena.terms.margin, arena.terms.dimension
    alternating = adversaries.fixed_hint(margin, dimension)
    yield entrant.meet("alternating", [alternating], arena.terms)
    yield entrant.meet("mirror", [adversaries.mirror(margin, dimension)], arena.terms)
    yield entrant.meet("greedy", [adversaries.greedy(alternating)], arena.terms)
    yield entrant.meet("random", map(arena.random_adversary, arena.runs), arena.random_terms)


def wrong_hints(name: str, learner: str, share: float, **games: Any) -> Match:
    """The random adversary's rounds, with each hint reversed with the probability `share`."""
    arena = Arena(**games)

    def misleading(run: int) -> Adversary:
        def blocks(size: int) -> Iterator[tuple[Array, Array]]:
            rng = generator(arena.seed, "wrong hints", run)
            for hints, losses in arena.random_adversary(run).blocks(size):
                yield np.where(rng.random((len(hints), 1)) < share, 0 - hints, hints), losses

        return Adversary(blocks, margin=-1)

    return Entrant(name, learner).meet("wrong hints", map(misleading, arena.runs), arena.random_terms)


def own_adversary(name: str, learner: str, adversary: str, source: str, **games: Any) -> Match:
    arena, file = Arena(**games), AdversaryFile(source)
    terms, runs = (arena.random_terms, arena.runs) if file.is_random else (arena.terms, range(1))
    started = (file.start(terms, generator(arena.seed, "own adversary", run)) for run in runs)
    with file.file.running():
        return Entrant(name, learner).meet(adversary, started, terms, in_python=True)


def recorded_rounds(name: str, learner: str, adversary: str, source: str, exponent: float) -> Match:
    """The file sets the dimension, the horizon, α and G, as it does for `replay`."""
    rounds = Rounds.of(*tables.read(source, "losses", "hints"))
    game = replay.recorded_game(rounds, LpBall(exponent, rounds.losses.shape[1]))
    recorded = adversaries.recorded(game.hints, game.losses, -1, game.loss_bound)
    return Entrant(name, learner).meet(adversary, [recorded], game)
