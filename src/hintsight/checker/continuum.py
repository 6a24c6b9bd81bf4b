"""Checks a regret bound in the game on a continuum."""

import copy
import inspect
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from hintsight.checker import chance, growth, schemes
from hintsight.checker.answer import Answer
from hintsight.checker.arguments import LONGEST_HORIZON, positive, whole_number
from hintsight.checker.schemes import Scheme
from hintsight.checker.scores import FEWEST_RUNS, STANDARD_ERRORS, Score, mean_and_error
from hintsight.continuum import game
from hintsight.continuum.game import Setting
from hintsight.continuum.hedge import Hedge
from hintsight.continuum.losses.sequences import Losses
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics import seeds
from hintsight.numerics.arrays import Array
from hintsight.user.learners import bound_values
from hintsight.user.parameters import Parameters, label, sweep
from hintsight.user.terminal import PATIENCE, progress_bar

BUDGET = 500_000  # in rounds of a plain NumPy learner
GAME_WORK = 300
INTEGRAL_WORK = 25  # times n², for a round that has no closed form
FEWEST_GAMES, SEARCH_RUNS = 4, 6
ROUNDING = 1e-9
DOMAINS = {"Boxes": "a union of boxes", "Ball": "a ball", "Simplex": "a simplex"}


@dataclass(frozen=True)
class PlayedGame(Setting):
    """The `game` of a theorem's `bound(game)`."""

    losses: Losses

    @property
    def rounds(self) -> Array:
        return np.arange(1, self.horizon + 1)

    @property
    def dimension(self) -> int:
        return self.domain.dimension


def check(
    learner: Any,
    bound: Callable[[PlayedGame], Array] | None,
    domain: Domain,
    *,
    horizon: int = 1000,
    loss_bound: float = 1.0,
    lipschitz: float = 10.0,
    convex: bool = False,
    budget: float | None = None,
    seed: int = 0,
) -> Answer:
    """Searches for losses on which the learner's regret exceeds `bound(game)`, or else the learner's own bound.

    The losses lie in [0, `loss_bound`], have slopes up to `lipschitz`, and are `convex` if the theorem needs it.
    `learner` is an object, a class or a function. These are given the `domain`, `horizon`,
    `loss_bound`, `lipschitz`, `setting` and `rng` that they name.
    """
    horizon = whole_number(horizon, "the horizon", LONGEST_HORIZON)
    setting = Setting(domain, horizon, positive(loss_bound, "loss_bound"), positive(lipschitz, "lipschitz"))
    budget = BUDGET if budget is None else positive(budget, "the budget")
    if not (bound is None or callable(bound)):
        raise InputError(f"the bound must be a function bound(game), not {bound!r}")
    trial = _Trial(learner, bound, setting, seeds.generator(seed, "check", "continuum"))
    with chance.global_streams_kept(), progress_bar(f"check {_name(learner)}", PATIENCE) as progress:
        for scheme in trial.candidates(schemes.shapes_for(domain, convex)):
            trial.play(scheme)
            progress(min(trial.work / budget, 1))
            if trial.broken or (trial.work >= budget and len(trial.played) >= FEWEST_GAMES):
                break
        kind = "convex losses" if convex else "losses"
        return trial.answer(
            f"{_name(learner)} on {DOMAINS.get(type(domain).__name__, 'a domain')} in dimension {domain.dimension}, "
            f"with {kind} in [0, {loss_bound:g}] and slopes up to {lipschitz:g}"
        )


def swept(learner: Any, parameters: Parameters | None) -> list[Any]:
    """One learner for each of a list, and for each value of a parameter's list."""
    given = learner if isinstance(learner, list | tuple) else [learner]
    if parameters and not all(map(callable, given)):
        raise InputError("parameters need the learner's class, and not an object of it")
    return [
        partial(each, **choice) if choice else each for each in given for choice in sweep(parameters or {})
    ]


def _name(learner: Any) -> str:
    if isinstance(learner, partial):
        return label(_name(learner.func), learner.keywords)
    return getattr(learner, "__name__", type(learner).__name__)


def _new(learner: Any, setting: Setting) -> Any:
    try:
        if not isinstance(learner, type) and (hasattr(learner, "act") or hasattr(learner, "densities")):
            return copy.deepcopy(learner, {id(setting.domain): setting.domain})
        named, known = inspect.signature(learner).parameters, vars(setting) | {"setting": setting}
        known["rng"] = np.random.default_rng()  # which `chance.reseeded` seeds
        first = next((name for name, each in named.items() if each.default is each.empty), "domain")
        fixed = getattr(learner, "keywords", {})
        told = {
            name: value
            for name, value in ({first: setting.domain} | known).items()
            if name in named.keys() - fixed
        }
        return learner(**told)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"cannot make a new {_name(learner)} for each game: {error!r}") from error


@dataclass
class _Trial:
    learner: Any
    bound: Callable[[PlayedGame], Array] | None
    setting: Setting
    rng: np.random.Generator
    played: list[tuple[Scheme, Score]] = field(default_factory=list)
    random: bool | None = None
    work: float = 0.0

    @property
    def broken(self) -> bool:
        return self.played[-1][1].sure_ratios.max() > (1.5 if self.random else 1)

    def candidates(self, shapes: tuple[str, ...]) -> Iterator[Scheme]:
        """After the forcing ones, changes to those that are best at any time, or in the long run."""
        targets = schemes.corners(self.setting.domain, self.rng)
        yield from schemes.forcing(self.setting, shapes, targets)
        while True:
            late = self.rng.random() < 0.5
            ranked = sorted(
                self.played, key=lambda pair: -(pair[1].long_run_ratio if late else pair[1].worst_ratio)
            )
            parent, _ = ranked[int(len(ranked) ** self.rng.random() ** 3) - 1]
            yield schemes.changed(parent, self.setting, shapes, targets, self.rng)

    def play(self, scheme: Scheme) -> None:
        losses = scheme.losses(self.setting)
        if self.random is None:
            first, second = (self._score(losses[:64], 1).regret for _ in range(2))
            self.random = not np.array_equal(first, second)
        self.played.append((scheme, self._score(losses, SEARCH_RUNS if self.random else 1)))

    def answer(self, setting: str) -> Answer:
        """The worst game is played again. A random learner gets new runs, so that its mean is free of selection."""
        runs = FEWEST_RUNS if self.random else 1
        scheme, _ = max(self.played, key=lambda pair: (pair[1].sure_ratios.max() > 1, pair[1].worst_ratio))
        losses = scheme.losses(self.setting)
        worst = shown = self._score(losses, runs)
        if worst.verdict == "refuted":  # a learner that is tuned to the horizon may need all its rounds
            rounds = int((worst.sure_ratios > min(1.01, (1 + worst.sure_ratios.max()) / 2)).argmax()) + 1
            if (shorter := self._score(losses[:rounds], runs)).verdict == "refuted":
                losses, shown = losses[:rounds], shorter
        witness = shown.case(scheme.in_words(shown.worst_round), losses)
        searched = dict(Counter(scheme.shape for scheme, _ in self.played))
        steady = [score for other, score in self.played if other.is_steady(self.setting.horizon)]
        steady = steady or [self._score(replace(scheme, switch=0).losses(self.setting), 1)]
        answer = worst.answer(witness, _name(self.learner), setting, runs)
        late = worst.long_run_ratio if self.random else max(score.long_run_ratio for _, score in self.played)
        return replace(
            answer, searched=searched, long_run_ratio=late, growth=growth.growth(max(steady, key=growth.gain))
        )

    def _score(self, losses: Losses, runs: int) -> Score:
        setting = replace(self.setting, horizon=len(losses))
        outcomes = [self._outcome(losses, setting) for _ in range(runs)]
        regrets = np.array([outcome.regret for outcome in outcomes])
        regret, error = mean_and_error(regrets) if runs > 1 else (regrets[0], 0.0)
        # Above three dimensions, integrals are sampled, and their error is a standard error.
        errors = STANDARD_ERRORS if setting.domain.dimension > 3 else 1
        error = error + errors * np.max([outcome.error for outcome in outcomes], axis=0)
        played, bound = PlayedGame(**vars(setting), losses=losses.scaled(1.0)), outcomes[0].bound
        if self.bound:
            bound = bound_values(self.bound, played, "the bound")
        elif bound is None:
            raise InputError(
                f"{_name(self.learner)} has no bound of its own here: give a function bound(game)"
            )
        rounding = ROUNDING * setting.loss_bound * played.rounds
        return Score.of(regret, np.where(error > rounding, error, 0), bound, 2 * rounding)

    def _outcome(self, losses: Losses, setting: Setting) -> game.Outcome:
        learner, domain = chance.reseeded(partial(_new, self.learner, setting), self.rng), setting.domain
        try:
            outcome = game.play(
                domain, learner, losses, loss_bound=setting.loss_bound, lipschitz=setting.lipschitz
            )
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"learner {_name(self.learner)} failed: {error!r}") from error
        plain_hedge = isinstance(learner, Hedge) and learner.log_prior is None
        if hasattr(learner, "densities") or hasattr(learner, "error"):
            total = losses.cumulative()[-1:].scaled(1 / len(losses))
            exact = plain_hedge and not np.isnan(total.closed_form(domain, losses[-1:]).value).any()
        else:
            exact = True
        self.work += GAME_WORK + len(losses) * (1 if exact else INTEGRAL_WORK * min(domain.dimension, 3) ** 2)
        return outcome
