"""The geometry of the virtual loss: its curvature, its exp-concavity, and the pictures of it."""

import math
from collections.abc import Iterator

import numpy as np

from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints import adversaries, bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.virtual_regret import largest_exp_concavity, virtual_loss
from hintsight.numerics import seeds as streams
from hintsight.numerics.arrays import Array
from hintsight.study import Result, experiment
from hintsight.toolkit.hint_games import printed_disc

CHORDS, PAIRS = 1000, 2000
PORTRAIT_ROUNDS = (2, 16, 128, 2048)


@experiment
def true_parameters(margins: list[float]) -> Iterator[Result]:
    """What is the largest β for which the virtual losses on a planar set are exp-concave?"""
    planar = {
        "disc": LpBall(2),
        "ellipse": Ellipsoid(np.diag([1, 0.5])),
        "$L_{1.5}$ ball": LpBall(1.5),
        "$L_{1.1}$ ball": LpBall(1.1),
    }
    for name, action_set in planar.items():
        for margin in margins:
            coarse, fine = (_true_parameter(action_set, margin, chords) for chords in (CHORDS, 2 * CHORDS))
            # Second differences are about β/CHORDS², so for a small β their rounding counts too.
            error = abs(fine - coarse) + 8 * float(np.finfo(float).eps) * CHORDS**2
            claimed = bounds.exp_concavity(action_set, margin)
            yield Result(set=name, margin=margin, true=fine, ratio=fine / claimed, error=error / claimed)


def _true_parameter(action_set: ActionSet, margin: float, chords: int) -> float:
    """The least exp-concavity over a grid of hints and of unit losses within the margin."""
    turns = np.linspace(-1, 1, 9) * math.acos(margin)
    return min(
        largest_exp_concavity(
            action_set, adversaries.planar(angle), adversaries.planar(angle + turns), chords
        ).min()
        for angle in np.linspace(0, math.pi / 2, 9)
    )


@experiment
def midpoints(margin: float, seed: int) -> Iterator[float]:
    """Is Lemma 3.1's β small enough in higher dimensions?"""
    for ball in (LpBall(2, 3), LpBall(2, 20), LpBall(1.5, 5)):
        yield _midpoints(ball, margin, seed)


@experiment
def printed_midpoints(margin: float, seed: int) -> float:
    """Control: is the β from the printed modulus too large?"""
    return _midpoints(printed_disc(), margin, seed)


def _midpoints(ball: LpBall, margin: float, seed: int) -> float:
    """How far exp(−β·ĉ) at a midpoint falls below its mean at the ends, at worst."""
    rng = streams.generator(seed, "midpoints", ball.name, ball.dimension)
    random = adversaries.benign(margin, ball.dimension, (int(rng.integers(2**32)), 0))
    (hint,), (loss,) = next(random.blocks(1))
    ends, rate = _random_pairs(ball, rng), bounds.exp_concavity(ball, margin)
    outer, middle = (np.exp(-rate * virtual_loss(ball, x, hint, loss)) for x in (ends, ends.mean(axis=0)))
    return (outer.mean(axis=0) - middle).max()


@experiment
def curvatures(margin: float, seed: int) -> Iterator[Result]:
    """Does the virtual loss take on the set's curvature?"""
    for ball in (LpBall(p, dimension) for p in (1.5, 2, 3, 8) for dimension in (2, 5)):
        yield from _curvatures(ball, ball, margin, seed)


@experiment
def cube(margin: float, seed: int) -> Iterator[Result]:
    """Control: does the virtual loss lack that curvature on a flat set?

    The cube has no modulus of its own, and is held to that of the L₈ ball.
    """
    return _curvatures(LpBall(math.inf), LpBall(8), margin, seed)


def _curvatures(ball: LpBall, model: LpBall, margin: float, seed: int) -> Iterator[Result]:
    """How far ĉ at a midpoint lies below its mean at the ends, at least, over what is promised, for several hints.

    The hints include an axis and the diagonal, where the balls are flattest. `shift` is ĉ's change along the hint.
    """
    rng = streams.generator(seed, "curvature", ball.name, ball.dimension)

    def modulus(distances: Array) -> Array:
        return model.convexity_constant * distances**model.convexity_power

    for hint in adversaries.unit(np.vstack([np.tri(ball.dimension), rng.normal(size=(2, ball.dimension))])):
        losses = next(adversaries.benign(margin, ball.dimension, (seed, 0), hint[None]).blocks(PAIRS))[1]
        ends = _random_pairs(ball, rng)
        outer, middle = (virtual_loss(ball, x, hint, losses) for x in (ends, ends.mean(axis=0)))
        gaps, chords, pushed = outer.mean(axis=0) - middle, ends[0] - ends[1], ball.push(ends, hint)
        across = np.linalg.norm(chords - np.outer(chords @ hint, hint), axis=1) / model.outer_radius
        apart = across > 0.2  # closer pairs have gaps that rounding hides
        by_equation_3 = losses @ hint / ball.gauge(hint) * modulus(ball.gauge(pushed[0] - pushed[1]))
        slid = (ends[0] + ball.push(ends[0], -hint)) / 2
        yield Result(
            across_ratio=(gaps / (margin * model.inner_radius * modulus(across)))[apart].min(),
            pushed_ratio=(gaps / by_equation_3)[apart].min(),
            shift=abs(virtual_loss(ball, slid, hint, losses) - outer[0]).max(),
        )


def _random_pairs(ball: LpBall, rng: np.random.Generator) -> Array:
    ends = rng.normal(size=(2, PAIRS, ball.dimension))
    return ends * (rng.random((2, PAIRS)) / ball.gauge(ends))[..., None]


@experiment
def constructions(margin: float) -> Iterator[Result]:
    """What do the paper's Figures 2 and 3 show, on L_p balls? The points are x, y and their midpoint."""
    hint, loss = adversaries.planar([math.pi / 2, math.asin(margin)])
    rays, across = adversaries.planar(np.linspace(0, 2 * math.pi, 241)), np.linspace(-1, 1, 201)
    pair = np.array([[-0.7, 0.25], [0.55, 0.45]])
    points = np.vstack([pair, pair.mean(axis=0)])
    for ball in (LpBall(2), LpBall(1.3), LpBall(8)):
        rim = rays / ball.gauge(rays)[:, None]
        virtual = virtual_loss(ball, np.outer(across, [1, 0]), hint, loss)
        yield Result(
            p=ball.p,
            hint=hint,
            loss=loss,
            rim=rim,
            points=points,
            pushed=ball.push(points, hint),
            across=across,
            virtual=virtual,
        )


@experiment
def portraits(margin: float) -> Iterator[Result]:
    """What does EWOO's density look like under the mirror? The cells narrow towards the rim."""
    learner = AlgorithmOne(LpBall(2), margin)
    density = learner.ewoo.density
    hints, losses = next(adversaries.mirror(margin).blocks(PORTRAIT_ROUNDS[-1]))
    for played, (hint, loss) in enumerate(zip(hints, losses, strict=True), 1):
        learner.act(hint)
        learner.update(loss)
        if played not in PORTRAIT_ROUNDS:
            continue
        # The last portrait is a close-up: eight times the density's scales, which are 1/√(βt) and 1/(βt).
        scale = 1 / (density.rate * played)
        close = played == PORTRAIT_ROUNDS[-1]
        angles = np.linspace(-1, 1, 73) * (min(8 * math.sqrt(scale), math.pi) if close else math.pi)
        depths = np.linspace(0, min(8 * scale, 1), 37) if close else np.linspace(0, 1, 25) ** 2
        rays = adversaries.planar((angles[1:] + angles[:-1]) / 2 - math.pi / 2)
        points = (1 - (depths[1:] + depths[:-1]) / 2)[:, None, None] * rays
        values = learner.ewoo.history(points.reshape(-1, 2)).reshape(points.shape[:2])
        relative = np.exp(-density.rate * (values - values.min()))
        yield Result(round=played, angles=angles, depths=depths, density=relative, mean=density.mean())
