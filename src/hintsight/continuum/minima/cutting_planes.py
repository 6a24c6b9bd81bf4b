"""The minimum of one convex loss with kinks, where no single tangent is level and descent stalls.

The loss lies above all its tangents, and so above any average of them. Kelley's method finds the lowest point
above them all by a linear program, and adds tangents on the way there. The program's duals give the average.
"""

import numpy as np

from hintsight.continuum.minima.brackets import Minimum, Objectives, Tangents
from hintsight.continuum.minima.descent import step_share, tangent_lower_bound
from hintsight.geometry.domains import Domain

MOST_PROGRAMS = 100
STRIDES = np.array([[0.3], [0.1], [0.03]])  # of the way from the best point to the program's


def kelley(domain: Domain, loss: Objectives, width: float) -> Minimum:
    """A bracket that aims at this `width`, for a single loss on a convex domain."""
    from scipy.optimize import linprog  # slow to import

    n, sides, share = domain.dimension, domain.upper - domain.lower, step_share(domain, loss)
    found, copies = Minimum.unknown(1, domain), loss[np.zeros(len(STRIDES), int)]
    centre, _ = domain.room(domain.lower)
    best, target = centre, domain.sample(np.random.default_rng(0), 1)[0]
    level, scale = loss.at(centre[None])[0], loss.variation(domain)[0]
    # The program's variables are (point − centre)/sides, and (height − level)/scale.
    # Each row of `cuts` and `walls` is an inequality on them, with its right side last.
    cuts, walls = np.empty((0, n + 2)), np.empty((0, n + 2))
    bounds = [*((np.array([domain.lower, domain.upper]) - centre) / sides).T, (None, None)]
    for _ in range(MOST_PROGRAMS):
        points = domain.project(best + STRIDES * (target - best))
        values, slopes, slack = copies.tangents(domain, points, share)
        heights = values - level - slack + (slopes * (centre - points)).sum(axis=1)
        new_cuts = np.column_stack([slopes * sides, np.full(len(points), -scale), -heights]) / scale
        cuts = np.vstack([cuts, new_cuts])
        if not domain.contains(target):  # the program knows only the bounding box, until it is walled in
            nearest = domain.project(target)
            outward = (target - nearest) / np.linalg.norm((target - nearest) * sides)
            walls = np.vstack([walls, np.r_[outward * sides, 0, outward @ (nearest - centre)]])
        rows = np.vstack([cuts, walls])
        program = linprog(np.eye(n + 1)[-1], rows[:, :-1], rows[:, -1], bounds=bounds)
        if not program.success:
            break
        weights = np.maximum(-program.ineqlin.marginals[: len(cuts)], 0)
        mean = scale * weights @ cuts / weights.sum()
        plane = Tangents(level - mean[-1:], mean[None, :n] / sides, np.zeros(1))
        lower = tangent_lower_bound(domain, centre[None], plane, loss.lipschitz(domain), np.zeros(1))
        lowest = values.argmin(axis=0, keepdims=True)
        found.improve(slice(1), Minimum(lower, values[lowest], points[lowest]))
        if found.width[0] <= width:
            break
        best, target = found.point[0], centre + sides * program.x[:n]
    return found
