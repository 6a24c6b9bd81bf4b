"""The games that every learner of the comparison plays.

Nothing about the learner enters a seed, so run k is the same sequence for all.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from hintsight.errors import InputError
from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.game import play
from hintsight.hints.players import Adversary
from hintsight.hints.terms import Terms
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator
from hintsight.study import Record, Result, experiment
from hintsight.user import learners, replay, tables
from hintsight.user.adversary_file import AdversaryFile
from hintsight.user.rounds import Rounds


class NamedLearner:
    """A learner under the name that the config gives it. If it is random, each run gives it a generator of its own."""

    def __init__(self, name: str, learner: str, seed: int) -> None:
        (contestant,) = learners.resolve(learner)
        self.contestant, self.seed = replace(contestant, name=name), seed

    def play_against(self, name: str, runs: Iterable[Adversary], terms: Terms) -> Result:
        """A match against the adversary of this name, which has a curve for each run."""
        contestant, curves = self.contestant, []
        try:
            with contestant.running():
                for run, adversary in enumerate(runs):
                    learner = contestant.start(terms, generator(self.seed, "learner", name, run))
                    curves.append(play(terms.action_set, learner, adversary, terms.horizon))
        except InputError as error:
            raise InputError(f"against the {name} adversary, {error}") from error
        return Result(learner=contestant.name, title=contestant.title, adversary=name, runs=curves)


@dataclass(frozen=True)
class GameSettings:
    """The set, the margin, the horizons and the seeds of the games that are not recorded."""

    exponent: float
    dimension: int
    margin: float
    horizon: int
    random_horizon: int
    seed: int
    seeds: int

    @property
    def terms(self) -> Terms:
        return Terms(LpBall(self.exponent, self.dimension), self.margin, 1.0, self.horizon)

    @property
    def random_terms(self) -> Terms:
        return replace(self.terms, horizon=self.random_horizon)

    def random_adversary(self, run: int) -> Adversary:
        axes = adversaries.planar(np.arange(4) * math.pi / 2, self.dimension)
        return adversaries.benign(self.margin, self.dimension, (self.seed, run), axes)


@experiment("entrants")
def usual_adversaries(name: str, learner: str, arena: Record) -> Iterator[Result]:
    """How does each learner fare against our four adversaries?"""
    games = GameSettings(**arena)
    named = NamedLearner(name, learner, games.seed)
    margin, dimension = games.margin, games.dimension
    alternating = adversaries.fixed_hint(margin, dimension)
    yield named.play_against("alternating", [alternating], games.terms)
    yield named.play_against("mirror", [adversaries.mirror(margin, dimension)], games.terms)
    yield named.play_against("greedy", [adversaries.greedy(alternating)], games.terms)
    yield named.play_against("random", map(games.random_adversary, range(games.seeds)), games.random_terms)


@experiment("entrants", each={"share": "wrong_shares"})
def wrong_hints(name: str, learner: str, share: float, arena: Record) -> Result:
    """How does each learner fare when hints are wrong?

    The rounds are the random adversary's, but each hint is reversed with the probability `share`.
    """
    games = GameSettings(**arena)

    def misleading(run: int) -> Adversary:
        def blocks(size: int) -> Iterator[tuple[Array, Array]]:
            rng = generator(games.seed, "wrong hints", run)
            for hints, losses in games.random_adversary(run).blocks(size):
                yield np.where(rng.random((len(hints), 1)) < share, 0 - hints, hints), losses  # never −0

        return Adversary(blocks, margin=-1)

    runs = map(misleading, range(games.seeds))
    return NamedLearner(name, learner, games.seed).play_against("wrong hints", runs, games.random_terms)


@experiment("against_adversaries")
def own_adversary(name: str, learner: str, adversary: str, source: str, arena: Record) -> Result:
    """How does each learner fare against the user's adversaries?"""
    games, file = GameSettings(**arena), AdversaryFile(source)
    terms, runs = (games.random_terms, range(games.seeds)) if file.is_random else (games.terms, range(1))
    started = (file.start(terms, generator(games.seed, "own adversary", run)) for run in runs)
    with file.file.running():
        return NamedLearner(name, learner, games.seed).play_against(adversary, started, terms)


@experiment("against_rounds")
def recorded_rounds(
    name: str, learner: str, adversary: str, source: str, exponent: float, seed: int
) -> Result:
    """How does each learner fare on the user's rounds?

    The file sets the dimension, the horizon, α and G, as it does for `replay`.
    """
    rounds = Rounds.of(*tables.read(source, "losses", "hints"))
    game = replay.recorded_game(rounds, LpBall(exponent, rounds.losses.shape[1]))
    recorded = adversaries.recorded(game.hints, game.losses, -1, game.loss_bound)
    return NamedLearner(name, learner, seed).play_against(adversary, [recorded], game)
