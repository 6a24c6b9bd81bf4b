"""The ledger and its claims on a terminal, and whether the results behind them are current."""

import difflib
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from hintsight.errors import InputError
from hintsight.pipeline import catalogue, files, stored
from hintsight.pipeline.config import CONFIG_FILE, configured, read
from hintsight.pipeline.fingerprint import locate
from hintsight.pipeline.layout import Layout
from hintsight.report import cards, text
from hintsight.study import Job, Record
from hintsight.user.terminal import aligned, wrapped

AGREEMENT = {"rel_tol": 1e-6, "abs_tol": 1e-12}  # other processors and libraries round differently


class Audit:
    """All claims, or the one with this `id`, as the results under the working directory have them."""

    def __init__(self, id: str | None, preset: str | None) -> None:
        config = configured({"preset": preset} if preset else {})
        self.id, self.layout = id, Layout(config.preset)
        owners = config.claims
        if id and id not in owners:
            close = difflib.get_close_matches(id.lower(), owners, n=3, cutoff=0.5)
            advice = f"try {', '.join(close)}" if close else "hintsight audit lists them"
            raise InputError(f"there is no claim {id}; {advice}")
        names = [owners[id]] if id else dict.fromkeys(owners.values())
        self.studies = {name: stored.findings(name, config) for name in names}
        found = (claim for study in self.studies.values() for claim in study.claims)
        self.claims = cards.in_order([claim for claim in found if id in (None, claim["id"])])

    @property
    def command(self) -> str:
        """What builds these results."""
        words = ["./run"] if Path(sys.prefix) == Path(".venv").resolve() else []
        words += ["snakemake --cores all", *([self.id] if self.id else [])]
        preset = self.layout.preset
        return " ".join(
            words + ([] if preset == read().get("preset", "default") else [f"--config {preset=!s}"])
        )

    def problems(self) -> Iterator[str]:
        for status, message in stored.PROBLEMS.items():
            if names := [study.name for study in self.studies.values() if study.status == status]:
                names = [self.id] if self.id else names if len(names) <= 6 else [f"{len(names)} studies"]
                yield f"{message.format(names=', '.join(names))}. Run: {self.command}"
        if not self.claims:
            for preset in ("default", "quick", "long"):
                if preset != self.layout.preset and any(
                    Layout(preset).findings(s).exists() for s in self.studies
                ):
                    yield f"There are results for another preset: add --preset {preset}"
            if not Path("Snakefile").exists():
                yield "This folder has no Snakefile: go to the project's folder, or make one with hintsight init DIR"

    def record(self, claim: Record) -> Record:
        study = self.studies[claim["study"]]
        return claim | {"status": study.status, "settings": study.settings}

    def ledger(self) -> str:
        parts, statuses = [], {study.status for study in self.studies.values() if study.claims}
        for work in dict.fromkeys(claim["work"] for claim in self.claims):
            claims = [self.record(claim) for claim in self.claims if claim["work"] == work]
            rows = [
                cards.ledger_row(c) | ({"Results": c["status"]} if statuses != {"current"} else {})
                for c in claims
            ]
            parts.append(_section(work, rows))
        verdicts = [claim["verdict"] for claim in self.claims]
        totals = ", ".join(f"{verdicts.count(kind)} {kind}" for kind in cards.VERDICTS if kind in verdicts)
        return "\n\n".join([*parts, f"{totals}. For one claim: hintsight audit {self.claims[0]['id']}"])

    def card(self) -> str:
        (claim,) = self.claims
        study = self.studies[claim["study"]]
        sections = [*cards.overview(claim), *cards.details(claim, self.layout.preset)]
        sections += [
            ("Code", list(_code(claim))),
            (f"Parameters, under {study.name} in {CONFIG_FILE}", _parameters(study)),
        ]
        title = f"{claim['id']}: {text.terminal_prose(claim['title'])}"
        title += "" if study.status == "current" else f" [{study.status}]"
        return "\n\n".join(
            [title, *(_section(*section) for section in sections), f"Build it alone: {self.command}"]
        )

    def replays(self) -> Iterator[Record]:
        """Runs each witness again, and gives a row for each of its numbers."""
        for claim in self.claims:
            if witness := claim["witness"]:
                job = Job(witness["experiment"], witness["parameters"])
                try:
                    again = files.plain(catalogue.run_job(claim["study"], job)[0])
                except (AttributeError, TypeError) as error:
                    raise InputError(
                        f"the witness no longer fits the code ({error}). Run: {self.command}"
                    ) from error
                for name, number in witness["numbers"].items():
                    pair = number, again.get(name)
                    agrees = pair[0] == pair[1] or (None not in pair and math.isclose(*pair, **AGREEMENT))
                    yield {
                        "claim": claim["id"],
                        "name": name,
                        "stored": number,
                        "recomputed": pair[1],
                        "agrees": agrees,
                    }


def table(rows: list[Record], digits: int = 4, indent: str = "") -> str:
    cells = ([text.cell(value, digits) for value in row.values()] for row in rows)
    return aligned([list(map(text.terminal_prose, rows[0])), *cells], indent)


def _section(heading: str, content: str | list[Record]) -> str:
    if not isinstance(content, str):
        return f"{heading}\n{table(content, indent='  ')}"
    # A command gets a line of its own, to be copied whole.
    prose, lead, command = text.terminal_prose(content).partition("Replay it:")
    return "\n".join([heading, wrapped(prose, "  "), *([f"  {lead}{command}"] if lead else [])])


def _code(claim: Record) -> Iterator[Record]:
    parts = (f"hintsight.studies.{claim['study']}.{part}" for part in ("experiments", "claims"))
    for name in (*claim["code"], *parts):
        if place := locate(name):
            file = place[0].relative_to(Path.cwd()) if place[0].is_relative_to(Path.cwd()) else place[0]
            yield {"What": name.rpartition(".")[2], "Where": f"{file}:{place[1]}"}


def _parameters(study: stored.StoredFindings) -> list[Record]:
    fields, differences = catalogue.settings_class(study.name).model_fields, study.differences
    return [
        {"Key": key, "Used": str(study.settings.get(key, "–"))}
        | ({"Configured": str(differences.get(key, "the same"))} if differences else {})
        | {"Meaning": about.description or ("the master seed" if key == "seed" else "")}
        for key, about in fields.items()
    ]
