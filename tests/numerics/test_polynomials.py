import numpy as np
import pytest

from hintsight.numerics.polynomials import TERMS, add_polynomials


@pytest.mark.parametrize("count", [0, 1, 7, 8, 9, 100])
def test_agrees_with_numpy_and_writes_nothing_beyond_its_points(count):
    rng = np.random.default_rng(count)
    table, places, cells = rng.normal(size=(5, TERMS)), rng.random(count), rng.integers(5, size=count)
    total = np.ones(count + TERMS)
    add_polynomials(table.ravel(), (TERMS * cells).astype(np.int32), places, total[:count])
    assert total[:count] == pytest.approx(1 + np.polyval(table[cells].T, places), abs=1e-14)
    assert (total[count:] == 1).all()
