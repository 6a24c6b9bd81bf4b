"""What the notebooks show of the stored results.

A notebook that is opened by hand refuses results that the config file or the code would no longer give.
"""

from dataclasses import dataclass
from typing import Literal

from IPython.display import Image, Markdown, display

from hintsight.errors import InputError
from hintsight.pipeline import files, stored
from hintsight.pipeline.config import configured
from hintsight.pipeline.layout import Layout
from hintsight.report import cards, text
from hintsight.study import Record

KEYS = {"claims": "id", "tables": "name"}


@dataclass(frozen=True)
class _Job:
    preset: str
    findings: list[str]


_job: _Job | None = None


def use(preset: str, findings: list[str]) -> None:
    """For the rule `notebook`, whose results are fresh, and may have settings that only the command line gave."""
    global _job
    _job = _Job(preset, findings)


def show_claim(id: str) -> None:
    """The statement, its assumptions, the verdict and any erratum."""
    display(Markdown(cards.markdown(cards.overview(*_find("claims", id)))))


def show_checks(id: str) -> None:
    """The checks behind the verdict, the controls and the witness."""
    _show_details(id, "Checks", "Controls", "Certificate", "Witness")


def show_rates(id: str) -> None:
    _show_details(id, "Fitted rates")


def show_table(name: str) -> None:
    table, _ = _find("tables", name)
    display(Markdown(f"{text.markdown_prose(table['caption'])}\n\n{cards.markdown_table(table['rows'])}"))


def show_figure(name: str) -> None:
    """A figure or an animation, with its caption."""
    with stored.in_project():
        if not _job:
            stored.require_current_figure(name, configured())
        layout = Layout(_preset())
        about = files.read_json(layout.figure(name, "json"))
        image = layout.figure(name, "gif" if about["animated"] else "png").read_bytes()
    display(Image(image), Markdown(text.markdown_prose(about["caption"])))


def _show_details(id: str, *headings: str) -> None:
    sections = cards.details(_find("claims", id)[0], _preset())
    display(Markdown(cards.markdown(section for section in sections if section[0].startswith(headings))))


def _preset() -> str:
    with stored.in_project():
        return (_job or configured()).preset


def _find(kind: Literal["claims", "tables"], name: str) -> tuple[Record, list[Record]]:
    """The claim or table, and all those of its study."""
    with stored.in_project():
        for path in _job.findings if _job else _current_findings(kind, name):
            siblings = files.read_json(path)[kind]
            for item in siblings:
                if item[KEYS[kind]] == name:
                    return item, siblings
    raise InputError(f"none of the studies' {kind} is called {name}")


def _current_findings(kind: Literal["claims", "tables"], name: str) -> list[str]:
    config = configured()
    if not (study := getattr(config, kind).get(name)):
        return []
    stored.require_current_findings(study, config)
    return [str(Layout(config.preset).findings(study))]
