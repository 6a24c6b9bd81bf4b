import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hintsight.errors import InputError
from hintsight.geometry.action_sets import Ellipsoid, LpBall
from hintsight.geometry.modulus import hanner_modulus, search_chord, shallowest_chord
from hintsight.numerics.seeds import generator


@pytest.mark.parametrize(("p", "expected"), [(2, 1 - 3**0.5 / 2), (1.5, 0.067123), (1, 0), (np.inf, 0)])
def test_hanner_formula_at_unit_length(p, expected):
    assert hanner_modulus(p, 1) == pytest.approx(expected, abs=5e-7)


@settings(max_examples=20, derandomize=True, deadline=None)
@given(p=st.floats(1, 12), length=st.floats(0.01, 1.99))
def test_optimisation_finds_hanners_value_with_a_feasible_chord(p, length):
    gauge = LpBall(p, 2).gauge
    chord = shallowest_chord(gauge, np.eye(2), length)
    assert chord.length(gauge) >= length - 1e-14
    assert gauge(np.array(chord)) == pytest.approx(1, abs=1e-14)
    assert chord.depth(gauge) == pytest.approx(hanner_modulus(p, length), abs=1e-12)


def test_an_ellipse_has_the_modulus_of_the_disc():
    gauge = Ellipsoid(np.array([[3.0, 1.0], [1.0, 0.5]])).gauge
    assert shallowest_chord(gauge, np.eye(2), 1).depth(gauge) == pytest.approx(1 - 3**0.5 / 2)


@pytest.mark.parametrize("p", [1.5, 3])
def test_a_search_in_five_dimensions_finds_the_planar_value(p):
    gauge = LpBall(p, 5).gauge
    depth = search_chord(gauge, 5, 1, generator(0, "chord")).depth(gauge)
    assert -1e-14 <= depth - hanner_modulus(p, 1) <= 1e-7


@pytest.mark.parametrize("length", [0, 2, np.nan])
def test_lengths_outside_the_definition_are_refused(length):
    with pytest.raises(InputError, match="0 < ε < 2"):
        hanner_modulus(2, length)
