import cvxpy as cp
import numpy as np
import pytest

from hintsight.geometry.action_sets import LpBall
from hintsight.hints import adversaries
from hintsight.hints.virtual_regret import best_virtual_losses, largest_exp_concavity, virtual_loss

BALLS = pytest.mark.parametrize("ball", [LpBall(2), LpBall(1.5), LpBall(2, 3)], ids=["disc", "l1.5", "ball"])


def program(ball, hints, losses, point=None):
    """Σĉ as the paper defines it, at `point` or at the best one."""
    point = cp.Variable(ball.dimension) if point is None else point
    steps = cp.Variable(len(hints))
    moved = [point + steps[t] * hint for t, hint in enumerate(hints)]
    inside = [cp.norm(each, ball.p) <= 1 for each in (*moved, point)]
    total = sum(loss @ each for loss, each in zip(losses, moved, strict=True))
    return cp.Problem(cp.Minimize(total), inside).solve(cp.CLARABEL)


@BALLS
def test_the_bracket_holds_the_convex_program_s_value(ball):
    hints, losses = next(adversaries.benign(0.5, ball.dimension, (0, 0)).blocks(6))
    lower, upper = best_virtual_losses(ball, hints, losses)
    assert upper - lower == pytest.approx(0, abs=1e-7)
    for rounds in (1, 3, 6):
        assert upper[rounds - 1] == pytest.approx(program(ball, hints[:rounds], losses[:rounds]), abs=1e-6)


@BALLS
def test_equation_1_needs_a_valid_hint(ball):
    (hint,), (loss,) = next(adversaries.benign(0.5, ball.dimension, (0, 1)).blocks(1))
    point = np.full(ball.dimension, 0.3)
    least = program(ball, [hint], [loss], point)
    assert virtual_loss(ball, point, -hint, loss) == pytest.approx(least, abs=1e-6)
    assert loss @ ball.push(point, hint) == pytest.approx(least, abs=1e-6)
    assert loss @ ball.push(point, -hint) > least + 0.1


def test_zero_losses_have_a_zero_comparator():
    lower, upper = best_virtual_losses(LpBall(2), np.eye(2), np.zeros((2, 2)))
    assert not lower.any() and not upper.any()


def test_the_largest_parameter_is_where_concavity_is_lost():
    ball, (hint, loss) = LpBall(1.5), adversaries.planar([np.pi / 2, 0.6])
    (rate,) = largest_exp_concavity(ball, hint, loss[None], 1000)
    values = virtual_loss(ball, np.outer(np.linspace(-0.99, 0.99, 301), [1, 0]), hint, loss)
    below, above = (np.diff(np.exp(-share * rate * values), 2).max() for share in (0.98, 1.02))
    assert below < 0 < above
