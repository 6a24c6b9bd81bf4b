import math

import numpy as np
import pytest

from hintsight.audit import rates
from hintsight.audit.certificates import Certificate
from hintsight.audit.checkpoints import checkpoints
from hintsight.audit.checks import Rate, at_least, at_most, bound_holds, near
from hintsight.audit.claims import Claim, Finding
from hintsight.audit.curves import played

HOLDS, FAILS, UNDECIDED = at_most("", 0.9, 1), at_most("", 1.1, 1), at_most("", 0.9, 1, error=0.2)


@pytest.mark.parametrize(
    ("check", "outcome"),
    [
        (HOLDS, "holds"),
        (FAILS, "fails"),
        (UNDECIDED, "undecided"),
        (at_most("", 1.1, 1, error=0.2), "undecided"),
        (at_most("", math.nan, 1), "undecided"),
        (at_most("", 0, 1, error=math.nan), "undecided"),
        (at_least("", 0.9, 1), "fails"),
        (near("", 1.05, 1, 0.1, error=0.01), "holds"),
        (FAILS.only_if(False, "too short"), "undecided"),
    ],
)
def test_the_error_is_carried_into_the_outcome(check, outcome):
    assert check.outcome == outcome


@pytest.mark.parametrize(
    ("finding", "verdict"),
    [
        (Finding([HOLDS], [FAILS], [HOLDS]), "supported"),
        (Finding([HOLDS, FAILS], [FAILS]), "refuted"),
        (Finding([HOLDS, UNDECIDED], [FAILS]), "inconclusive"),
        (Finding([HOLDS], [FAILS, HOLDS]), "inconclusive"),
        (Finding([HOLDS]), "inconclusive"),
        (Finding([], [FAILS]), "inconclusive"),
        (Finding([FAILS], [FAILS], [UNDECIDED]), "inconclusive"),
        (Finding([HOLDS], [FAILS], [FAILS]), "inconclusive"),
        (Finding(unchecked="cited"), "unchecked"),
    ],
)
def test_verdicts(finding, verdict):
    assert finding.verdict == verdict
    assert bool(finding.why_inconclusive) == (verdict == "inconclusive")


@pytest.mark.parametrize(
    ("finding", "why"),
    [
        (Finding([HOLDS]), "no control"),
        (Finding([], [FAILS]), "no check"),
        (Finding([HOLDS], [at_most("lazy", 0, 1)]), "control “lazy” holds, but must fail"),
        (Finding([FAILS], [FAILS], [at_most("gap", 2, 1)]), "premise “gap” fails, but must hold"),
        (Finding([HOLDS.only_if(False, "too short")], [FAILS]), "undecided: too short"),
        (Finding([FAILS], certificates=[Certificate("", False, {}, "", {})]), "certificate"),
    ],
)
def test_an_inconclusive_finding_says_why(finding, why):
    assert why in finding.why_inconclusive


@pytest.mark.parametrize(
    ("regret", "outcome"), [(0.7, "holds"), (0.9, "undecided"), (1.1, "undecided"), (1.3, "fails")]
)
def test_a_bound_is_decided_only_beyond_the_regrets_error(regret, outcome):
    curves = [played(np.full(3, each), 0.2, np.ones(3)) for each in (0.1, regret)]
    assert bound_holds("", curves).outcome == outcome


@pytest.mark.parametrize(
    ("check", "proof", "basis"),
    [
        (HOLDS, "", "numerical"),
        (FAILS, "", "certificate"),
        (HOLDS, "a", "proof"),
        (UNDECIDED, "a", "numerical"),
    ],
)
def test_a_certified_instance_can_refute_a_claim_but_not_support_it(check, proof, basis):
    finding = Finding([check], [FAILS], certificates=[Certificate("", True, {}, "", {})])
    assert Claim(lambda _: finding, "id", "", "", "", "", proof=proof).basis(finding) == basis


@pytest.mark.parametrize(
    ("curve", "horizon", "attained"),
    [
        (np.sqrt, 10**4, "yes"),
        (np.log, 10**4, "no"),
        (np.log, 500, "inconclusive"),
        (lambda t: np.sqrt(t) + 100 * np.log(t), 10**4, "inconclusive"),
    ],
)
def test_only_a_settled_fit_contradicts_a_rate(curve, horizon, attained):
    rounds = checkpoints(horizon)
    rate = Rate("", rates.exponent(rounds, curve(rounds)), 0.5, 0.01, decisive=True)
    assert Finding(rates=[rate]).attained == attained


def test_the_worst_ratio_is_that_of_the_checks_of_a_bound_unless_it_is_given():
    def holds(ratio):
        return bound_holds("a game", [played(np.full(4, ratio), bound=np.ones(4))])

    checks = [holds(0.5), at_least("rounds played", 1024, 1), holds(0.75)]
    assert Finding(checks=checks, controls=[holds(3.0)]).worst_ratio == 0.75
    assert Finding(checks=checks, worst_ratio=0.25).worst_ratio == 0.25
    assert Finding(checks=[HOLDS]).worst_ratio is None
