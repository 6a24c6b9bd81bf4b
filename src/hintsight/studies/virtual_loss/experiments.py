"""The games and the geometry behind Proposition 2.2, Lemmas 3.1 and 3.2, and the doubling trick."""

import math
from collections.abc import Iterator

import numpy as np

from hintsight.audit.checkpoints import checkpoints
from hintsight.geometry.action_sets import ActionSet, Ellipsoid, LpBall
from hintsight.hints import adversaries, bounds
from hintsight.hints.algorithm_one import AlgorithmOne
from hintsight.hints.baselines import Naive
from hintsight.hints.doubling import DoublingAlgorithmOne, doubling_bound
from hintsight.hints.game import Block, integrated_game, play
from hintsight.hints.players import Adversary
from hintsight.hints.virtual_regret import best_virtual_losses, largest_exp_concavity, virtual_loss
from hintsight.numerics import seeds as streams
from hintsight.numerics.arrays import Array
from hintsight.study import Record

OVERCONFIDENCE = 32  # the control runs EWOO with β this many times too large
BENIGN_ROUNDS = 32
CHORDS, PAIRS = 1000, 2000
PORTRAIT_ROUNDS = (2, 16, 128, 2048)


class _Watched(AlgorithmOne):
    """Keeps EWOO's points before the push."""

    def __init__(self, ball: LpBall, margin: float, loss_bound: float) -> None:
        super().__init__(ball, margin, loss_bound, coarseness=1 if ball.p == 2 else 1000)
        self.virtual_actions: list[Array] = []

    def act(self, hint: Array) -> Array:
        self.virtual_actions.append(self.virtual_action)
        return super().act(hint)


def _path(ball: LpBall, adversary: Adversary, horizon: int, overconfidence: float = 1) -> Record:
    """One game of Algorithm 1, with both regrets after every round."""
    learner, blocks = _Watched(ball, adversary.margin, 1 / overconfidence), list[Block]()
    play(ball, learner, adversary, horizon, observers=[blocks.append])
    rounds, hints, actions, losses, real = map(
        np.concatenate, zip(*(vars(b).values() for b in blocks), strict=True)
    )
    unpushed = np.array(learner.virtual_actions)
    incurred = np.array([virtual_loss(ball, *row) for row in zip(unpushed, hints, losses, strict=True)])
    lower, upper = best_virtual_losses(ball, hints, losses)
    # Without the push, each round costs this much more than ĉ.
    forgone = (losses * unpushed).sum(axis=1) - incurred
    virtual, rate = np.cumsum(incurred) - upper, learner.ewoo.density.rate
    bound, saved = ball.dimension / rate * (1 + np.log(rounds + 1)), checkpoints(horizon) - 1
    return {
        "set": ball.name,
        "rounds": rounds[saved],
        "regret": real[saved],
        "virtual_regret": virtual[saved],
        "bound": bound[saved],
        "worst_ratio": (virtual / bound).max(),
        "ratio_error": ((upper - lower + learner.error) / bound).max(),
        "bracket": ((upper - lower) / rounds).max(),
        "excess": ((real - virtual) / rounds).max(),
        "excess_unpushed": ((real + np.cumsum(forgone) - virtual) / rounds).max(),
        "push_gap": abs((losses * actions).sum(axis=1) - incurred).max(),
        "push_gap_unpushed": abs(forgone).max(),
    }


def _staircase(margin: float, horizon: int) -> Adversary:
    """The mirror, with its margin cut to just under half at equal intervals: every guess is used and refuted."""
    steps = [max(0.999 * 2.0**-k, margin) for k in range(math.ceil(-math.log2(margin)))] or [1.0]
    length = 2 * math.ceil(horizon / (2 * len(steps)))
    hints, losses = np.concatenate([next(adversaries.mirror(step).blocks(length)) for step in steps], axis=1)
    return adversaries.recorded(hints, losses, margin)


def games(margin: float, margins: list[float], horizon: int, seed: int, runs: list[int]) -> Iterator[Record]:
    """These runs against random hints. The games that need no seed go with run 0, which saves a process."""
    if 0 in runs:
        yield from _forced_paths(margin, horizon)
        yield from _doubling(margin, margins, horizon)
    for run in runs:
        # Hints all round the disc part the two regrets most. Each is a term of the program, so they are few.
        spread = adversaries.benign(margin, 2, (seed, run))
        yield {"kind": "path", "adversary": "benign"} | _path(LpBall(2), spread, min(horizon, BENIGN_ROUNDS))
        for ball, share in ((LpBall(2), 4), (LpBall(1.5), 32), (LpBall(2, 3), 32)):
            rng = streams.generator(seed, "virtual hints", ball.name, ball.dimension, run)
            hints = adversaries.unit(rng.normal(size=(3, ball.dimension)) + np.eye(ball.dimension)[1])
            random = adversaries.greedy(adversaries.benign(margin, ball.dimension, (seed, run), hints))
            yield {"kind": "path", "adversary": "greedy"} | _path(ball, random, max(horizon // share, 1))


def _forced_paths(margin: float, horizon: int) -> Iterator[Record]:
    disc, mirror = LpBall(2), adversaries.mirror(margin)
    yield {"kind": "path", "adversary": "mirror"} | _path(disc, mirror, horizon)
    yield {"kind": "path", "adversary": "fixed hint"} | _path(disc, adversaries.fixed_hint(margin), horizon)
    yield {"kind": "overconfident"} | _path(disc, mirror, max(horizon // 4, 1), OVERCONFIDENCE)


def _doubling(margin: float, margins: list[float], horizon: int) -> Iterator[Record]:
    disc, mirror = LpBall(2), adversaries.mirror(margin)
    least = margins[0]
    against = [("mirror", adversaries.mirror(other)) for other in margins]
    for name, adversary in [*against, ("staircase", _staircase(least, horizon))]:
        learner = DoublingAlgorithmOne(disc)
        record = integrated_game(disc, learner, adversary, horizon, doubling_bound(disc, adversary.margin))
        known = bounds.theorem_3_3(disc, adversary.margin)(record["rounds"])
        yield record | {
            "kind": "doubling",
            "adversary": name,
            "margin": adversary.margin,
            "d": 2,
            "beta": bounds.exp_concavity(disc, learner.guess),
            "restarts": learner.restarts,
            "known_ratio": (record["regret"] / known).max(),
        }
    # Restarting without halving the guess restarts every round, and so plays −v.
    yield {"kind": "no halving"} | play(
        disc, Naive(disc), mirror, horizon, doubling_bound(disc, margin)
    ).record()


def shapes(margin: float, margins: list[float], seed: int) -> Iterator[Record]:
    planar = {
        "disc": LpBall(2),
        "ellipse": Ellipsoid(np.diag([1, 0.5])),
        "l1.5": LpBall(1.5),
        "l1.1": LpBall(1.1),
    }
    for name, action_set in planar.items():
        for other in margins:
            coarse, fine = (_true_parameter(action_set, other, chords) for chords in (CHORDS, 2 * CHORDS))
            claimed = bounds.exp_concavity(action_set, other)
            # Second differences are about β/CHORDS², so for a small β their rounding counts too.
            error = abs(fine - coarse) + 8 * np.finfo(float).eps * CHORDS**2
            about = {"kind": "parameter", "set": name, "margin": other, "parameter": fine}
            yield about | {"ratio": fine / claimed, "error": error / claimed}
    for ball in (LpBall(2, 3), LpBall(2, 20), LpBall(1.5, 5)):
        rng = streams.generator(seed, "midpoints", ball.name, ball.dimension)
        yield {"kind": "midpoints", "deficit": _midpoint_deficit(ball, margin, rng)}
    for ball in (LpBall(p, dimension) for p in (1.5, 2, 3, 8, math.inf) for dimension in (2, 5)):
        yield {"kind": "curvature", "p": ball.p} | _curvature(ball, margin, seed)
    yield from _constructions(margin)
    yield from _portraits(margin)


def _true_parameter(action_set: ActionSet, margin: float, chords: int) -> float:
    """The least exp-concavity over a grid of hints and of unit losses within the margin."""
    turns = np.linspace(-1, 1, 9) * math.acos(margin)
    return min(
        largest_exp_concavity(
            action_set, adversaries.planar(angle), adversaries.planar(angle + turns), chords
        ).min()
        for angle in np.linspace(0, math.pi / 2, 9)
    )


def _midpoint_deficit(ball: LpBall, margin: float, rng: np.random.Generator) -> float:
    """How far exp(−β·ĉ) at a midpoint falls below its mean at the ends, at worst, over random pairs."""
    (hint,), (loss,) = next(
        adversaries.benign(margin, ball.dimension, (int(rng.integers(2**32)), 0)).blocks(1)
    )
    ends, rate = _random_pairs(ball, rng), bounds.exp_concavity(ball, margin)
    outer, middle = (np.exp(-rate * virtual_loss(ball, x, hint, loss)) for x in (ends, ends.mean(axis=0)))
    return float((outer.mean(axis=0) - middle).max())


def _curvature(ball: LpBall, margin: float, seed: int) -> Record:
    """ĉ's least midpoint gap over α·r·C·(‖x⊥ − y⊥‖/R)^q, and how far it moves along the hint.

    The cube has no modulus of its own, and is held to that of the L₈ ball.
    """
    rng = streams.generator(seed, "curvature", ball.name, ball.dimension)
    model = LpBall(min(ball.p, 8), ball.dimension)
    scale, ratios, shifts = margin * model.inner_radius * model.convexity_constant, [], []
    # The balls are flattest on an axis or on the diagonal.
    for hint in adversaries.unit(np.vstack([np.tri(ball.dimension), rng.normal(size=(2, ball.dimension))])):
        losses = next(adversaries.benign(margin, ball.dimension, (seed, 0), hint[None]).blocks(PAIRS))[1]
        ends = _random_pairs(ball, rng)
        outer, middle = (virtual_loss(ball, x, hint, losses) for x in (ends, ends.mean(axis=0)))
        chords = ends[0] - ends[1]
        across = np.linalg.norm(chords - np.outer(chords @ hint, hint), axis=1) / model.outer_radius
        apart = across > 0.2  # closer pairs have gaps that rounding hides
        ratios.append(((outer.mean(axis=0) - middle) / (scale * across**model.convexity_power))[apart].min())
        slid = (ends[0] + ball.push(ends[0], -hint)) / 2
        shifts.append(abs(virtual_loss(ball, slid, hint, losses) - outer[0]).max())
    return {"least_ratio": min(ratios), "shift": max(shifts)}


def _random_pairs(ball: LpBall, rng: np.random.Generator) -> Array:
    ends = rng.normal(size=(2, PAIRS, ball.dimension))
    return ends * (rng.random((2, PAIRS)) / ball.gauge(ends))[..., None]


def _constructions(margin: float) -> Iterator[Record]:
    """What the paper's Figures 2 and 3 show, under the hint e₂."""
    hint, loss = adversaries.planar([math.pi / 2, math.asin(margin)])
    rays, across = adversaries.planar(np.linspace(0, 2 * math.pi, 241)), np.linspace(-1, 1, 201)
    pair = np.array([[-0.7, 0.25], [0.55, 0.45]])
    for ball in (LpBall(2), LpBall(1.3), LpBall(8)):
        points = np.vstack([pair, pair.mean(axis=0)])
        yield {
            "kind": "construction",
            "p": ball.p,
            "hint": hint,
            "loss": loss,
            "rim": rays / ball.gauge(rays)[:, None],
            "points": points,
            "pushed": ball.push(points, hint),
            "across": across,
            "virtual": virtual_loss(ball, np.outer(across, [1, 0]), hint, loss),
        }


def _portraits(margin: float) -> Iterator[Record]:
    """EWOO's density under the mirror, relative to its peak, on polar cells that narrow towards the rim."""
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
        yield {
            "kind": "portrait",
            "round": played,
            "angles": angles,
            "depths": depths,
            "density": relative,
            "mean": density.mean(),
        }
