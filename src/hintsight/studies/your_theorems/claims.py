"""A ledger entry for each of a user's theorems."""

from functools import partial

from hintsight.audit.checks import at_most
from hintsight.audit.claims import Claim, Finding
from hintsight.audit.prose import quoted
from hintsight.checker.evidence import unbroken, witness
from hintsight.checker.growth import LEVEL
from hintsight.studies.your_theorems.settings import Settings
from hintsight.study import StudyResults


def configured_claims(settings: Settings) -> list[Claim]:
    return [
        Claim(
            partial(_judge, name),
            name,
            work="Your theorems",
            location="the config's theorems",
            title=f"The learner of {name} keeps within its bound",
            statement=f"After every round, the regret of the learner in the theorem file of {name} is at most that "
            "file's bound(game). If that is claimed up to a constant, it is at most some fixed multiple of it.",
            assumptions=["the set, the losses and the hints are those that the witness names"],
            origin="ours",
        )
        for name in settings.theorems
    ]


def _judge(name: str, results: StudyResults) -> Finding:
    searches = [search for search in results.searched if search.theorem == name]
    (control,) = (control for control in results.wrong_way if control.theorem == name)
    worst = max(searches, key=lambda search: (search.answer.verdict == "refuted", search.answer.worst_ratio))
    wrong = unbroken(f"a learner that plays the wrong way, held to {control.bound}", control.answer)
    if control.answer.constants:  # nothing refutes an O(·), so this control's constant must be seen to grow
        exponent = control.answer.constants_exponent
        wrong = at_most(
            "the exponent of the least constant of a learner that plays the wrong way", exponent, LEVEL
        )
    game = results.settings.game(name)
    if "alpha" in worst.answer.options:
        game["margin"] = worst.answer.options["alpha"]
    return Finding(
        checks=[unbroken(quoted(search.answer.learner), search.answer) for search in searches],
        controls=[wrong],
        evidence={
            "long_run_ratio": worst.answer.long_run_ratio,
            "regret_exponent": worst.answer.growth.regret,
            "bound_exponent": worst.answer.growth.bound,
            "games_searched": sum(sum(search.answer.searched.values()) for search in searches),
        },
        worst_ratio=None if worst.answer.constants else worst.answer.worst_ratio,
        witness=witness(worst.answer, "replayed", learner=worst.learner, game=game),
    )
