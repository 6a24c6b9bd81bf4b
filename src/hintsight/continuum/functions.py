"""Losses given as vectorised Python functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from hintsight.continuum.losses.sequences import Loss, Losses, blocks, check_size
from hintsight.errors import InputError
from hintsight.geometry.domains import Domain
from hintsight.numerics.arrays import Array
from hintsight.numerics.seeds import generator

Function = Callable[[Array], Array]
MAX_DISTINCT = 1000  # every round evaluates all earlier functions, so the cost is quadratic
AT_A_TIME = 32  # functions whose values are held in memory together


def _distinct(array: Array) -> tuple[Array, Array]:
    """The distinct entries of the first axis, and which of them each entry is. Bytes sort quickly."""
    keys = np.ascontiguousarray(array).reshape(len(array), -1).view(f"V{array[0].nbytes}").ravel()
    _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    return array[firsts], copies


@dataclass(frozen=True, eq=False)
class Functions(Losses):
    """The features are 1 and the distinct functions. `first_rounds` names them in messages."""

    distinct: tuple[Function, ...]
    first_rounds: tuple[int, ...]
    declared_lipschitz: float
    declared_curvature: float

    def _evaluate(self, index: int, points: Array) -> Array:
        flat = points.reshape(-1, points.shape[-1])
        values = np.asarray(self.distinct[index](flat), dtype=float)
        name = f"the loss of round {self.first_rounds[index]}"
        if values.shape != flat.shape[:1]:
            raise InputError(
                f"{name} must map points of shape {flat.shape} to {flat.shape[:1]}, not to {values.shape}"
            )
        if not np.isfinite(values).all():
            raise InputError(f"{name} is not finite at {flat[np.isfinite(values).argmin()].tolist()}")
        return values.reshape(points.shape[:-1])

    def features(self, points: Array) -> Array:
        columns = [self._evaluate(index, points) for index in range(len(self.distinct))]
        return np.stack([np.ones(points.shape[:-1]), *columns], axis=-1)

    def _used(self) -> Array:
        return np.flatnonzero(self.coefficients[:, 1:].any(axis=0))

    def __call__(self, points: Array) -> Array:
        values, used = self.coefficients[:, :1] + np.zeros(len(points)), self._used()
        for some in blocks(len(used), AT_A_TIME):
            values += self.coefficients[:, used[some] + 1] @ [self._evaluate(k, points) for k in used[some]]
        return values

    def at(self, points: Array) -> Array:
        groups = points.reshape(len(self), -1, points.shape[-1])
        values = self.coefficients[:, :1] + np.zeros(groups.shape[:2])
        for index in self._used():
            rows = np.flatnonzero(self.coefficients[:, index + 1])
            values[rows] += self.coefficients[rows, index + 1, None] * self._evaluate(index, groups[rows])
        return values.reshape(points.shape[:-1])

    def on_cells(self, rows: Array, points: Array) -> Array:
        """Sums share their functions, rounds their cells and cells their corners: evaluate each once."""
        asked, row = np.unique(rows, return_inverse=True)
        losses = self[asked]
        if np.count_nonzero(losses.coefficients[:, 1:], axis=1).max() <= 1 < len(losses._used()):
            return super().on_cells(rows, points)
        cells, cell = _distinct(points)
        corners, corner = _distinct(cells.reshape(-1, points.shape[-1]))
        return losses(corners)[row[:, None], corner.reshape(cells.shape[:2])[cell]]

    def feature_gradients(self, points: Array) -> Array:
        return _differences(self.features, points).swapaxes(-1, -2)

    def gradient_of(self, coefficients: Array, points: Array) -> Array:
        return _differences(Loss(self, coefficients), points)

    def lipschitz(self, domain: Domain) -> Array:
        return self.declared_lipschitz * np.abs(self.coefficients[:, 1:]).sum(axis=1)

    def curvature(self, domain: Domain) -> Array:
        if np.isinf(self.declared_curvature):
            return super().curvature(domain)
        return self.declared_curvature * np.abs(self.coefficients[:, 1:]).sum(axis=1)

    def check(self, domain: Domain) -> None:
        """Try the declared constants on long and short random chords, which can only refute them."""
        rng = generator(0, "chords")
        starts, others = domain.sample(rng, 2048), domain.sample(rng, 2048)
        ends = starts + (others - starts) * np.resize([1, 0.1, 0.01, 0.001], (2048, 1))
        middles = (starts + ends) / 2
        inside = domain.contains(ends) & domain.contains(middles)
        chords = np.array([starts, middles, ends])[:, inside]
        lengths = np.linalg.norm(chords[2] - chords[0], axis=1)
        for index, first_round in enumerate(self.first_rounds):
            start, middle, end = values = self._evaluate(index, chords)
            noise = 1e-12 * np.abs(values).max()
            slope = ((np.abs(end - start) - noise) / lengths).max()
            bend = ((np.abs(start - 2 * middle + end) - noise) / (lengths / 2) ** 2).max()
            for name, seen, declared in (
                ("lipschitz", slope, self.declared_lipschitz),
                ("curvature", bend, self.declared_curvature),
            ):
                if seen > declared * (1 + 1e-9):
                    raise InputError(
                        f"the loss of round {first_round} needs {name} ≥ {seen:.6g}, not {declared:g}"
                    )


def _differences(function: Function, points: Array) -> Array:
    """Central differences, which look just outside the domain at its boundary."""
    step = 1e-6 * max(float(np.abs(points).max()), 1)
    shifts, around = step * np.eye(points.shape[-1]), points[..., None, :]
    return (function(around + shifts) - function(around - shifts)) / (2 * step)


def functions(sequence: Sequence[Function], lipschitz: float, curvature: float = np.inf) -> Functions:
    """One function a round, each from points (m, n) to losses (m,). A function that recurs is evaluated once.

    `lipschitz` holds for all of them. For smooth ones, `curvature`, a bound on the Hessians' norm,
    makes the bracket of the best point's loss much tighter.
    """
    if not (0 <= lipschitz < np.inf and curvature >= 0):
        raise InputError("lipschitz must be a finite number ≥ 0, and curvature ≥ 0")
    check_size(len(sequence), 2)
    first_rounds: dict[int, int] = {}
    for index, function in enumerate(sequence):
        if not callable(function):
            raise InputError(f"the loss of round {index + 1} is a {type(function).__name__}, not a function")
        first_rounds.setdefault(id(function), index + 1)
    if len(first_rounds) > MAX_DISTINCT:
        raise InputError(
            f"{len(first_rounds):,} distinct loss functions are more than the {MAX_DISTINCT:,} allowed"
        )
    check_size(len(sequence), len(first_rounds) + 1)
    column = {key: index + 1 for index, key in enumerate(first_rounds)}
    coefficients = np.eye(len(column) + 1)[[column[id(function)] for function in sequence]]
    distinct = tuple(sequence[first - 1] for first in first_rounds.values())
    return Functions(coefficients, distinct, tuple(first_rounds.values()), lipschitz, curvature)
