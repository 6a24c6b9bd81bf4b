"""Games played block by block: their memory, their progress and their checks."""

import io
import sys

import numpy as np
import pytest

from hintsight import api
from hintsight.continuum import adversaries
from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.game import Setting, play, stream
from hintsight.continuum.hedge import Hedge
from hintsight.continuum.losses.polynomial import polynomial
from hintsight.continuum.losses.quadratic import affine
from hintsight.continuum.point_learners import GradientDescent
from hintsight.errors import InputError
from hintsight.geometry.domains import Simplex, unit_cube

LINE = unit_cube(1)


def test_a_stream_names_the_round_that_breaks_an_assumption():
    losses = affine(1.0 + (np.arange(6000) == 5000)[:, None])
    with pytest.raises(InputError, match="round 5001 reaches 2"):
        list(stream(Setting(LINE, 6000, 1, 2), Hedge(), losses.__getitem__))


@pytest.mark.parametrize(
    "learner",
    [Hedge(), DualAveraging(2), CoverHedge(0.01), GradientDescent(Simplex(2))],
    ids=lambda x: type(x).__name__,
)
def test_progress_is_reported_within_a_block(learner):
    horizon = 4000 if isinstance(learner, Hedge | DualAveraging) else 100
    shares, losses = [], adversaries.random_affine(Simplex(2), horizon, np.random.default_rng(0))
    play(Simplex(2), learner, losses, progress=shares.append)
    assert (shares == sorted(shares), shares[-1], len(set(shares)) > 3) == (True, 1, True)


def test_a_polynomials_true_slope_may_be_declared_and_a_smaller_one_not():
    cubic = polynomial([[1]] * 3, [[3]])
    assert 3 <= play(LINE, Hedge(), cubic, lipschitz=3).setting.lipschitz < 3.1
    with pytest.raises(InputError, match="slopes of up to 3, above"):
        play(LINE, Hedge(), cubic, lipschitz=2.99)


@pytest.mark.parametrize("domain", [LINE, Simplex(2), unit_cube(3)], ids=lambda domain: str(domain.dimension))
def test_dual_averaging_reaches_six_digits_and_a_coarse_game_stays_within_its_error(domain):
    losses = adversaries.random_quadratics(domain, 20, np.random.default_rng(0), 10, 5)
    fine, coarse = (play(domain, DualAveraging(1.5, coarseness=factor), losses) for factor in (1, 100))
    assert fine.error[-1] < 1e-6 * fine.regret[-1]
    assert abs(fine.regret[-1] - coarse.regret[-1]) < coarse.error[-1]


def test_the_api_shows_its_progress_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr("hintsight.user.continuum.PROGRESS_DELAY", 0)
    api.hedge(LINE, affine([[1.0]]))
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys, "stderr", type("Terminal", (io.StringIO,), {"isatty": lambda _: True})())
    api.hedge(LINE, affine([[1.0]]))
    assert "Hedge:   0%" in sys.stderr.getvalue()
