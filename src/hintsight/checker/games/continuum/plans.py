"""Hedge's adversaries on any domain, with numbers for a search to tune: an opening, and then one fixed loss.

Alternating losses punish a rate that is too large, and a late funnel or slope punishes one that is too small.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from hintsight.continuum import adversaries
from hintsight.continuum.game import Setting
from hintsight.continuum.losses.quadratic import affine, quadratic
from hintsight.continuum.losses.ramps import RADIUS, Ramp, ramps
from hintsight.continuum.losses.sequences import Losses
from hintsight.geometry.domains import Boxes, Domain
from hintsight.numerics.arrays import Array
from hintsight.user.wording import counted

OPENINGS = ("alternating", "zero", "mirrored", "random")
SAFETY = 1 - 1e-12  # keeps rounding from taking a loss past M or L


@dataclass(frozen=True, eq=False)
class Plan:
    """The opening's losses change along `axis`, around the `pivot`. After round `switch`, the `target` is best."""

    shape: str
    opening: str
    switch: int
    pivot: Array
    target: Array
    axis: int = 0
    hold: int = 1  # rounds between the alternation's turns
    size: float = 1.0  # of the opening's losses, as a share of what M and L allow
    seed: int = 0
    horizon: int = 1

    parts, digits = 3, 0  # every plan is as easy to tell

    @property
    def kind(self) -> str:
        return self.shape

    def lasting(self, horizon: int) -> "Plan":
        return replace(
            self,
            horizon=horizon,
            switch=horizon if self.switch >= min(self.horizon, horizon) else self.switch,
        )

    def losses(self, setting: Setting) -> Losses:
        first, second, last = np.eye(3)
        rounds = np.arange(self.horizon)[:, None]
        turns = {
            "alternating": rounds // self.hold % 2,
            "random": np.random.default_rng(self.seed).integers(2, size=rounds.shape),
        }.get(self.opening, 1)
        opening = self.size * (self.opening != "zero") * np.where(turns, second, first)
        three = SHAPES[self.shape](self, setting)
        return three.with_coefficients(
            SAFETY * np.where(rounds < self.switch, opening, last) @ three.coefficients
        )

    @property
    def is_steady(self) -> bool:
        alternates = self.switch >= self.horizon and self.hold <= 2 and self.opening != "random"
        return alternates or self.switch <= self.horizon / 16

    def in_words(self) -> str:
        target, pivot = (_point(point) for point in (self.target, self.pivot[[self.axis]]))
        along = f"along s{self.axis + 1}"
        one, ending = {
            "slopes": (f"a slope {along}", f"a slope down to {target}"),
            "bowls": (f"a quadratic bowl at one end {along}", f"a quadratic bowl around {target}"),
            "domes": (f"a quadratic dome at one end {along}", f"a quadratic dome opposite {target}"),
            "steps": (f"a step {along} at {pivot}", f"a step {along} up from {target}"),
            "funnels": (f"a step {along} at {pivot}", f"a funnel around {target}"),
        }[self.shape]
        turns = "in turn" if self.hold == 1 else f"taking turns every {self.hold:,} rounds"
        opening = {
            "alternating": f"{one} and its mirror image {turns}",
            "random": f"{one} or its mirror image at random",
            "mirrored": f"the mirror image of {one}",
            "zero": "zero losses",
        }[self.opening]
        if self.size < 1 and self.opening != "zero":
            opening += f", scaled by {self.size:.2g},"
        stretches = [(opening, self.switch), (ending, self.horizon - self.switch)]
        return ", then ".join(
            f"{what} for {counted(count, 'round')}" for what, count in stretches if count > 0
        )


def _point(point: Array) -> str:
    numbers = ", ".join(f"{x:.3g}" for x in point)
    return numbers if len(point) == 1 else f"({numbers})"


def _slopes(plan: Plan, setting: Setting) -> Losses:
    """Each shape has three losses: the opening's one, its mirror image, and the ending."""
    domain, axis = setting.domain, np.eye(setting.domain.dimension)[plan.axis]
    downhill = (domain.lower + domain.upper) / 2 - plan.target
    slopes = np.array([axis, -axis, downhill if downhill.any() else axis])
    lowest, highest = affine(slopes).minimum(domain).lower, -affine(-slopes).minimum(domain).lower
    scales = np.minimum(
        setting.lipschitz / np.linalg.norm(slopes, axis=1), setting.loss_bound / (highest - lowest)
    )
    return affine(slopes, -lowest).scaled(scales)


def _bowls(plan: Plan, setting: Setting) -> Losses:
    domain, along = setting.domain, np.arange(setting.domain.dimension) == plan.axis
    centres = np.array(
        [*(np.where(along, end, plan.pivot) for end in (domain.lower, domain.upper)), plan.target]
    )
    farthest = np.linalg.norm(np.maximum(centres - domain.lower, domain.upper - centres), axis=1)
    curvatures = np.minimum(setting.lipschitz / farthest, 2 * setting.loss_bound / farthest**2)
    return quadratic(curvatures[:, None, None] * np.eye(domain.dimension), centres)


def _domes(plan: Plan, setting: Setting) -> Losses:
    opposite = setting.domain.lower + setting.domain.upper - plan.target
    domes = _bowls(replace(plan, target=opposite), setting).scaled(-1)
    domes.coefficients[:, 0] += setting.loss_bound
    return domes


def _steps_or_funnel(plan: Plan, setting: Setting) -> Losses:
    height, slope, domain, axis = setting.loss_bound, setting.lipschitz, setting.domain, plan.axis
    width, pivot, target = height / slope, plan.pivot[axis], plan.target[axis]
    falls = plan.shape == "steps" and 2 * target > domain.lower[axis] + domain.upper[axis]
    ending = Ramp(axis, target - width * falls, target + width * (not falls))
    shapes = [
        Ramp(axis, pivot - width / 2, pivot + width / 2),
        ending if plan.shape == "steps" else Ramp(RADIUS, 0, width),
    ]
    slopes = slope * np.array([[1, 0], [-1, 0], [0, -1 if falls else 1]])
    return ramps(shapes, slopes, height * np.array([0, 1, falls]), plan.target)


SHAPES = {
    "slopes": _slopes,
    "bowls": _bowls,
    "domes": _domes,
    "steps": _steps_or_funnel,
    "funnels": _steps_or_funnel,
}


def shapes_for(domain: Domain, convex: bool) -> tuple[str, ...]:
    """Steps and funnels have closed forms only on boxes, and cost a thousand times more elsewhere."""
    if convex:
        return "slopes", "bowls"
    return (
        ("funnels", "steps", "slopes", "bowls", "domes")
        if isinstance(domain, Boxes)
        else ("slopes", "domes", "bowls")
    )


def corners(domain: Domain, rng: np.random.Generator) -> Array:
    """Points with little of the domain around them, which a density is slow to find. The smallest piece's first."""
    slopes = np.vstack(
        [np.ones(domain.dimension), -np.ones(domain.dimension), rng.standard_normal((6, domain.dimension))]
    )
    extremes = affine(slopes).minimum(domain).point
    if not isinstance(domain, Boxes):
        return extremes
    by_volume = domain.pieces[np.argsort(np.diff(domain.pieces, axis=1).prod(axis=2)[:, 0], kind="stable")]
    return np.vstack([*by_volume[:4], extremes])


def openings(setting: Setting, shapes: tuple[str, ...], targets: Array) -> Iterator[Plan]:
    """The most telling come first."""
    horizon, middle = setting.horizon, (setting.domain.lower + setting.domain.upper) / 2
    plays = [
        ("alternating", 0.8),
        ("alternating", 0),
        ("alternating", 1 - adversaries.FUNNEL_SHARE),
        ("zero", 0.8),
    ]
    plays += [("alternating", 0.5), ("mirrored", 0.4), ("alternating", 1)]
    for target, (opening, share), shape in product(targets[:2], plays, shapes):
        yield tidied(Plan(shape, opening, int(share * horizon), middle, target, horizon=horizon))


def mutated(
    plan: Plan, setting: Setting, shapes: tuple[str, ...], targets: Array, rng: np.random.Generator
) -> Plan:
    domain, horizon = setting.domain, setting.horizon
    step = rng.choice([-1, 1]) * horizon ** rng.random()
    changes = [
        *[{"switch": int(np.clip(plan.switch + step, 0, horizon))}] * 4,
        {"switch": int(horizon ** rng.random()) - 1},
        {"target": targets[rng.integers(len(targets))]},
        {"target": domain.sample(rng, 1)[0]},
        {"pivot": plan.pivot + (domain.upper - domain.lower) * rng.normal() * 10 ** rng.uniform(-2, -0.5)},
        {"axis": int(rng.integers(domain.dimension))},
        {"hold": int((horizon / 2 + 1) ** rng.random() ** 2)},
        {"size": min(plan.size * 10 ** rng.uniform(-1.5, 1.5), 1.0)},
        {"shape": shapes[rng.integers(len(shapes))]},
        {"opening": OPENINGS[rng.integers(len(OPENINGS))], "seed": int(rng.integers(2**32))},
    ]
    for index in rng.choice(len(changes), rng.integers(1, 4)):
        plan = replace(plan, **changes[index])
    return tidied(plan)


def stretched(plan: Plan, horizon: int, rng: np.random.Generator) -> Plan:
    """Its ending grows with the horizon, or with the horizon's root."""
    ending = (plan.horizon - plan.switch) * (horizon / plan.horizon) ** rng.uniform(0.5, 1)
    return tidied(
        replace(plan, horizon=horizon, switch=max(horizon - round(ending), 0) if plan.switch else 0)
    )


def tidied(plan: Plan) -> Plan:
    """A funnel has a closed form only if the opening's losses have cancelled."""
    if plan.shape != "funnels":
        return plan
    opening = "zero" if plan.opening == "zero" else "alternating"
    return replace(plan, opening=opening, switch=plan.switch - plan.switch % (2 * plan.hold), size=1.0)
