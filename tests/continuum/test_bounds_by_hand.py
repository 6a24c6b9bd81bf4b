"""Each learner's bound against a value worked by hand, with D = 5, M = 2, L = 3 and n = 2, so that no two agree."""

import pytest

from hintsight.continuum.assumptions import Setting
from hintsight.continuum.cover import CoverHedge
from hintsight.continuum.dual_averaging import DualAveraging
from hintsight.continuum.hedge import Hedge, tuned
from hintsight.continuum.point_learners import descent_bound, ewoo_bound, newton_bound
from hintsight.geometry.domains import Boxes, box

RECTANGLE = box([1, 1], [4, 5])
CORNER = Boxes([([0, 0], [3, 1]), ([0, 0], [1, 4])])  # its arms have 3 and 4 of its area of 6, so v = ½
ON_CORNER, ON_RECTANGLE, LONGER = (
    Setting(CORNER, 4, 2, 3),
    Setting(RECTANGLE, 4, 2, 3),
    Setting(RECTANGLE, 64, 2, 3),
)

BY_HAND = {
    # B = 2·ln 4 + ln 2 = 3.465736, so ½ + 4B + 15.
    "Hedge": (lambda: Hedge(0.25).bound(ON_CORNER), 29.362944),
    # 15 + 2√(2B).
    "Hedge, tuned": (lambda: Hedge(tuned).bound(ON_CORNER), 20.265538),
    # η = √(ln 18/3) = 0.981559 three times, then √(B/4) = 0.930824: ½·3.875502 + B/0.930824 + 15.
    "Hedge, anytime": (lambda: Hedge().bound(ON_CORNER), 20.661048),
    # 2 + 60d + 4·ln(2/d²), at d = 2/15.
    "entropy": (lambda: DualAveraging(1, 0.25).bound(ON_CORNER), 28.891812),
    # 2 + 60d + 2(2/d² − 1), which is 90d at d³ = 2/15.
    "squared norm": (lambda: DualAveraging(2, 0.25).bound(ON_CORNER), 45.978566),
    # 2 + 60d + 6(√2/d − 1), which is least where its two terms are equal: 2√(360√2) − 4.
    "p = 4/3": (lambda: DualAveraging(4 / 3, 0.25).bound(ON_CORNER), 41.127237),
    # Two cells by three: ½ + 4·ln 6 + 15·½·4.
    "cover": (lambda: CoverHedge(0.5, 0.25).bound(ON_RECTANGLE), 37.667038),
    # 25·2/(2·¼) + ¼·9·(2 − ½).
    "gradient descent": (lambda: descent_bound(ON_RECTANGLE, 0.25), 103.375),
    # β = 1/120 and βLD = ⅛: 60(1 + 2·ln 2).
    "Newton, limited by the slope": (lambda: newton_bound(LONGER, 0.4), 143.177662),
    # β = 1/200 and βLD = 0.075: 100(1 + 2·ln 1.36).
    "Newton, limited by the exp-concavity": (lambda: newton_bound(LONGER, 0.01), 161.496940),
    # 5(1 + ln 5).
    "EWOO": (lambda: ewoo_bound(ON_RECTANGLE, 0.4), 13.047190),
}


@pytest.mark.parametrize(("bound", "value"), BY_HAND.values(), ids=BY_HAND)
def test_the_bound_has_the_value_worked_by_hand(bound, value):
    assert bound()[-1] == pytest.approx(value, abs=2e-5)
