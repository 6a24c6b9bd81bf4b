"""`api.check`: either game, and any number of learners."""

from typing import Any

from hintsight.checker import continuum, linear
from hintsight.checker.answer import Answer, Answers
from hintsight.geometry.domains import Domain
from hintsight.user import learners
from hintsight.user.parameters import Parameters


def check(
    learner: Any,
    bound: Any = None,
    action_set: Any = "l2",
    *,
    parameters: Parameters | None = None,
    **options: Any,
) -> Answer | Answers:
    """Tries to break `bound(game)` for the learner. The answer is true if it cannot, so a test can assert it.

    `learner` is a class, an object, a built-in's name or a theorem file's path, and without `bound` its own is
    checked. A list among its `parameters`, or a list of learners, gives a list of answers.

    On an action set the options are `dimension`, `alpha`, `horizon`, `hints`, `wrong_hints`, `cores` and `rounds`.
    On a domain of the continuum they are `horizon`, `loss_bound`, `lipschitz` and `convex`.
    Both take `budget` and `seed`. docs/checking.md explains them.
    """
    answers = Answers()
    if isinstance(domain := options.pop("domain", action_set), Domain):
        answers += (
            continuum.check(each, bound, domain, **options) for each in continuum.swept(learner, parameters)
        )
    else:
        answers += (
            linear.check(each, bound, action_set, **options) for each in learners.resolve(learner, parameters)
        )
    return answers[0] if len(answers) == 1 and not isinstance(learner, list | tuple) else answers
