"""A ledger entry for each of a user's theorems."""

from functools import partial

from hintsight.audit.claims import Claim, Finding
from hintsight.checker.evidence import unbroken, witness
from hintsight.report.text import quoted
from hintsight.studies.your_theorems.results import Results
from hintsight.studies.your_theorems.settings import Settings


def configured_claims(settings: Settings) -> list[Claim]:
    return [
        Claim(
            partial(_judge, name),
            name,
            work="Your theorems",
            location="the config's theorems",
            title=f"The learner of {name} keeps within its bound",
            statement=f"After every round, the regret of the learner in the theorem file of {name} is at most that "
            "file's bound(game).",
            assumptions=_assumptions(settings, name),
            origin="ours",
        )
        for name in settings.theorems
    ]


def _assumptions(settings: Settings, name: str) -> list[str]:
    game = settings.game(name)
    margin = rf"$c_t \cdot v_t \geq {game['alpha']:g} \|c_t\|_2$"
    return [
        r"$\|c_t\|_2 \leq 1$",
        f"a hint may miss the margin {margin}" if game["wrong_hints"] else margin,
        *([f"at most {game['hints']} hints are distinct"] if game["hints"] else []),
    ]


def _judge(name: str, results: Results) -> Finding:
    searches = [search for search in results.searched if search.theorem == name]
    (control,) = (control for control in results.wrong_way if control.theorem == name)
    worst = max(searches, key=lambda search: (search.answer.verdict == "refuted", search.answer.worst_ratio))
    return Finding(
        checks=[unbroken(quoted(search.answer.learner), search.answer) for search in searches],
        controls=[
            unbroken(f"a learner that plays against its hints, held to {control.bound}", control.answer)
        ],
        evidence={
            "long_run_ratio": worst.answer.long_run_ratio,
            "regret_exponent": worst.answer.growth.regret,
            "bound_exponent": worst.answer.growth.bound,
            "games_searched": sum(sum(search.answer.searched.values()) for search in searches),
        },
        worst_ratio=worst.answer.worst_ratio,
        witness=witness(worst.answer, "replayed", learner=worst.learner, game=results.settings.game(name)),
    )
