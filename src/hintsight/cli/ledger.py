"""The ledger and its claims on a terminal, and whether the results behind them are current."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from hintsight.cli.outputs import round_records
from hintsight.errors import InputError
from hintsight.pipeline import catalogue, overrides, stored
from hintsight.pipeline.config import CONFIG_FILE, configured, read
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.sources import from_here
from hintsight.report import cards, commands, ledger, text
from hintsight.report.cards import Section
from hintsight.study import Record
from hintsight.user.terminal import aligned, wrapped

ROUNDS_SHOWN, COLUMNS_SHOWN, STUDIES_NAMED = 8, 10, 6
# Results that are out of date are shown too, and may lack these.
OPTIONAL_TEXTS = dict.fromkeys(("reach", "correction", "theorem", "credit", "why_inconclusive"), "")


class Audit:
    """All claims, or the one with this `id`, as the results under the working directory have them."""

    def __init__(self, id: str | None, preset: str | None) -> None:
        config = overrides.with_added_theorems(configured({"preset": preset} if preset else {}))
        self.id, self.preset = id, config.preset
        owners = config.claims
        if id and id not in owners:
            close = difflib.get_close_matches(id.lower(), owners, n=3, cutoff=0.5)
            advice = f"try {', '.join(close)}" if close else "hintsight audit lists them"
            raise InputError(f"there is no claim {id}; {advice}")
        names = [owners[id]] if id else dict.fromkeys(owners.values())
        self.studies = {name: stored.findings(name, config) for name in names}
        self._built = [study for study in self.studies.values() if study.claims]
        self._all = [OPTIONAL_TEXTS | claim for study in self._built for claim in study.claims]
        self.claims = ledger.in_order([claim for claim in self._all if id in (None, claim["id"])])
        chosen = {} if self.preset == read().get("preset", "default") else {"preset": self.preset}
        self._plain_command = commands.build(id, chosen)
        self.command = commands.build(id, overrides.recall(Layout(self.preset), names) | chosen)

    @property
    def is_sound(self) -> bool:
        return bool(self.claims) and all(study.status != "damaged" for study in self.studies.values())

    def problems(self) -> Iterator[str]:
        for status, message in stored.PROBLEMS.items():
            if names := [self.id or study.name for study in self.studies.values() if study.status == status]:
                named = ", ".join(names) if len(names) <= STUDIES_NAMED else f"{len(names)} studies"
                yield f"{message.format(names=named)}. Run: {self.command}"
        if self.command != self._plain_command and any(study.differences for study in self._built):
            yield f"For the settings of {CONFIG_FILE} instead, run: {self._plain_command}"
        if not self.claims:
            for preset in ("default", "quick", "long"):
                if preset != self.preset and any(Layout(preset).findings(s).exists() for s in self.studies):
                    yield f"There are results for another preset: add --preset {preset}"
            if not Path("Snakefile").exists():
                yield "This folder has no Snakefile: go to the project's folder, or make one with hintsight init DIR"

    def record(self, claim: Record) -> Record:
        study = self.studies[claim["study"]]
        return claim | {"status": study.status, "settings": study.settings}

    def listing(self) -> str:
        """A table for each group of claims, then each fault and each lack of a verdict in words, and the tally."""
        all_current = all(study.status == "current" for study in self._built)
        parts = []
        for heading, claims in ledger.groups(self.claims).items():
            rows = [
                ledger.row(claim) | ({} if all_current else {"Results": self.studies[claim["study"]].status})
                for claim in claims
            ]
            notes = [f"{claim['id']}: {caveat}" for claim in claims if (caveat := ledger.caveat(claim))]
            parts += [_section(Section(heading, rows=rows)), *map(_indented, notes)]
        advice = f"For one claim: {commands.audit(self.claims[0]['id'], self.preset)}"
        return "\n\n".join([*parts, wrapped(ledger.tally(self.claims)), advice])

    def card(self, full: bool) -> str:
        (claim,) = self.claims
        study = self.studies[claim["study"]]
        sections = cards.overview(claim, self._all) + cards.witness(claim, self.preset) + cards.checks(claim)
        advice = [f"Build it alone: {self.command}"]
        if full:
            sections += cards.premises(claim) + cards.certificates(claim) + cards.rates(claim)
            sections += [*cards.numbers(claim, with_keys=True), *_witness_details(claim, self.preset)]
            sections += [_code(claim), _parameters(study)]
        else:
            advice += [
                f"Rates, numbers, code and parameters: {commands.audit(claim['id'], self.preset, '--full')}"
            ]
        title = f"{claim['id']}: {text.terminal_prose(claim['title'])}"
        title += "" if study.status == "current" else f" [{study.status}]"
        return "\n\n".join([title, *map(_section, sections), "\n".join(advice)])


def _witness_details(claim: Record, preset: str) -> Iterator[Section]:
    if not (witness := claim["witness"]):
        return
    for kind, values in cards.witness_numbers(witness).items():
        rows = [{"Name": name, "Value": value} for name, value in values.items()]
        yield Section(f"{kind} of the witness", rows=rows)
    if witness.get("rounds"):
        rounds = round_records(witness["rounds"])
        shown = [{"Round": number} | row for number, row in enumerate(rounds[:ROUNDS_SHOWN], 1)]
        if len(rounds[0]) <= COLUMNS_SHOWN:
            some = f"The first {len(shown)} of its {len(rounds):,} rounds"
            columns = "loss c and hint v" if witness["rounds"].get("hints") else "loss c"
            yield Section(f"{some if len(rounds) > len(shown) else 'Its rounds'}, with {columns}", rows=shown)
    if witness.get("rounds") or witness.get("transcribed"):
        saving = commands.audit(claim["id"], preset, "--witness", "worst.csv")
        yield Section("To save its rounds as a table", command=saving)


def _code(claim: Record) -> Section:
    places = cards.code_places(claim).items()
    rows = [
        {"What": name.rpartition(".")[2], "Where": f"{from_here(file)}:{line}"}
        for name, (file, line) in places
    ]
    return Section("Code", rows=rows)


def _parameters(study: stored.StoredFindings) -> Section:
    fields, differences = catalogue.settings_class(study.name).model_fields, study.differences
    rows = [
        {"Key": key, "Used": str(study.settings.get(key, "–"))}
        | ({"Configured": str(differences.get(key, "the same"))} if differences else {})
        | {"Meaning": about.description or ("the master seed" if key == "seed" else "")}
        for key, about in fields.items()
    ]
    return Section(f"Parameters, under {study.name} in {CONFIG_FILE}", rows=rows)


def table(rows: list[Record], digits: int = 4, indent: str = "") -> str:
    cells = ([text.terminal_prose(text.cell(value, digits)) for value in row.values()] for row in rows)
    return aligned([list(map(text.terminal_prose, rows[0])), *cells], indent)


def _section(section: Section) -> str:
    lines = [section.heading]
    if section.rows:
        lines.append(table(section.rows, indent="  "))
    if section.prose:
        lines.append(_indented(section.prose))
    if section.command:
        lines.append(f"  {section.command}")  # never wrapped, so that it can be copied whole
    return "\n".join(lines)


def _indented(prose: str) -> str:
    return wrapped(text.terminal_prose(prose), "  ")
