"""Claims, and how the checks that they face decide a verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from hintsight.audit.certificates import Certificate
from hintsight.audit.checks import RATIO, Check, Decision, Rate
from hintsight.study import Record

HINT_PAPER = "Online Learning with a Hint"
HEDGE_PAPER = "The Hedge Algorithm on a Continuum"
BEYOND = "Past the papers"  # numerical evidence, kept apart from the replication

Verdict = Literal["supported", "refuted", "inconclusive", "unchecked"]
Basis = Literal["numerical", "certificate", "proof"]
Origin = Literal["paper", "correction", "known", "ours"]  # "known": from other work, tested here
ErratumKind = Literal["", "error", "slip on the poster", "unstated assumption"]


@dataclass(frozen=True)
class Witness:
    """A case to replay: of the results of the study's `experiment(**parameters)`, number `run` has the `numbers`.

    `description` is a sentence that says what is played and what happens. If the checker found the case, `rounds`
    has its `losses` and `hints`, a row a round, and the experiment is given them too. A designed game may be too long
    to store. It is `transcribed` if its result has a function `transcript(horizon)`, which gives the rounds.
    """

    description: str
    experiment: str
    parameters: Record
    numbers: dict[str, float]
    rounds: Record | None = None
    run: int = 0
    transcribed: bool = False


@dataclass(frozen=True)
class Finding:
    """What the results say about a claim.

    `checks` are what the claim predicts. `controls` are the same checks on something known to be wrong, and
    must fail. `premises` are what the experiment needs in order to count, such as a solver's accuracy.
    `certificates` settle an instance without rounding error. `evidence` names the numbers that the write-up
    may quote.
    """

    checks: Sequence[Check] = ()
    controls: Sequence[Check] = ()
    premises: Sequence[Check] = ()
    rates: Sequence[Rate] = ()
    certificates: Sequence[Certificate] = ()
    constants: dict[str, float] = field(default_factory=dict)
    evidence: dict[str, float] = field(default_factory=dict)
    worst_ratio: float | None = None  # of regret to bound; by default the largest that a check found
    witness: Witness | None = None
    unchecked: str = ""  # why the claim cannot be checked

    def __post_init__(self) -> None:
        if self.worst_ratio is None:
            ratios = [check.value for check in self.checks if check.name.startswith(RATIO)]
            object.__setattr__(self, "worst_ratio", max(ratios, default=None))

    @property
    def verdict(self) -> Verdict:
        if self.unchecked:
            return "unchecked"
        if not (_all(self.premises, "holds") and all(certificate.holds for certificate in self.certificates)):
            return "inconclusive"
        if any(check.outcome == "fails" for check in self.checks):
            return "refuted"
        if self.checks and self.controls and _all(self.checks, "holds") and _all(self.controls, "fails"):
            return "supported"
        return "inconclusive"

    @property
    def why_inconclusive(self) -> str:
        """A sentence on the first thing that stands in the way of a verdict. It is empty if there is a verdict."""
        return next(self._obstacles()) if self.verdict == "inconclusive" else ""

    def _obstacles(self) -> Iterator[str]:
        yield from _unmet("premise", self.premises, "holds")
        if not all(certificate.holds for certificate in self.certificates):
            yield "A certificate could not be verified."
        if not self.checks:
            yield "It has no check."
        yield from _unmet("check", self.checks, "holds")
        if not self.controls:
            yield "It has no control: the same check on something known to be wrong, which must fail."
        yield from _unmet("control", self.controls, "fails")

    @property
    def attained(self) -> str | None:
        """Whether an adversary forces the claimed rate, which is another finding than the bound holding."""
        checks = [rate.check for rate in self.rates if rate.decisive]
        if not checks:
            return None
        if _all(self.premises, "holds"):
            if any(check.outcome == "fails" for check in checks):
                return "no"
            if _all(checks, "holds"):
                return "yes"
        return "inconclusive"


def _all(checks: Sequence[Check], outcome: Decision) -> bool:
    return all(check.outcome == outcome for check in checks)


def _unmet(kind: str, checks: Sequence[Check], needed: Decision) -> Iterator[str]:
    for check in checks:
        if check.outcome == "undecided":
            reason = check.reason or "its value is missing, or within its error of the limit"
            yield f"The {kind} “{check.name}” is undecided: {reason}."
        elif check.outcome != needed:
            yield f"The {kind} “{check.name}” {check.outcome}, but must {needed.removesuffix('s')}."


@dataclass(frozen=True)
class Claim:
    """A statement from a source, and the function that judges it. Texts are plain, with $maths$.

    A statement that is false as printed has an `erratum` that says what is wrong, with its kind, its `reach`
    and its `correction`, and the id of the claim that it is `corrected_by`.
    """

    judge: Callable[[Any], Finding]
    id: str
    work: str
    location: str
    title: str  # what it states, in a line that can be read alone
    statement: str
    assumptions: Sequence[str] = ()
    origin: Origin = "paper"
    covers: Sequence[str] = ()  # the work's numbered statements that it tests, such as "Theorem 4.2"
    code: Sequence[str] = ()  # the dotted names of what implements it
    erratum: str = ""
    erratum_kind: ErratumKind = ""
    reach: str = ""  # a sentence on how far the fault reaches: where it shows, and what it leaves standing
    correction: str = ""  # a sentence on what must change in the printed statement
    corrected_by: str = ""
    proof: str = ""  # the label of the write-up's appendix that proves the verdict
    theorem: str = ""  # the label of the write-up's theorem, lemma or proposition that it proves there
    credit: str = ""  # the earlier work that has this result or its idea, and what is new here, if anything
    headline: bool = False

    def basis(self, finding: Finding) -> Basis:
        """What the verdict rests on. One certified instance can refute a statement, but cannot support it."""
        if finding.verdict not in ("supported", "refuted"):
            return "numerical"
        if self.proof:
            return "proof"
        return "certificate" if finding.certificates and finding.verdict == "refuted" else "numerical"


def claim(id: str, **description: Any) -> Callable[[Callable[[Any], Finding]], Claim]:
    """Declares a claim in a study's claims.py. The id must be a literal: planning reads it unimported."""
    return lambda judge: Claim(judge, id, **description)


@dataclass(frozen=True)
class Table:
    """Rows that the pipeline writes as CSV and LaTeX. Headings may hold $maths$; cells are text or numbers."""

    rows: Callable[[Any], list[Record]]
    name: str
    caption: str


def table(name: str, caption: str) -> Callable[[Callable[[Any], list[Record]]], Table]:
    """Declares a table in a study's claims.py."""
    return lambda rows: Table(rows, name, caption)
