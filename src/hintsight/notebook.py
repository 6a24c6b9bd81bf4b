"""What the notebooks show of the stored results."""

import os
from typing import Literal

from IPython.display import Image, Markdown, display

from hintsight.errors import InputError
from hintsight.pipeline import config, files, stored
from hintsight.pipeline.layout import PRESET_VARIABLE, Layout
from hintsight.report import cards, text
from hintsight.study import Record


def show_claim(id: str) -> None:
    """The statement, its assumptions, the verdict and any erratum."""
    display(Markdown(cards.markdown(cards.overview(_find("claims", "id", id), _siblings(id)))))


def show_checks(id: str) -> None:
    """The checks behind the verdict, the controls and the witness."""
    _show_details(id, "Checks", "Controls", "Certificate", "Witness")


def show_rates(id: str) -> None:
    _show_details(id, "Fitted rates")


def show_table(name: str) -> None:
    table = _find("tables", "name", name)
    display(Markdown(f"{text.markdown_prose(table['caption'])}\n\n{cards.markdown_table(table['rows'])}"))


def show_figure(name: str) -> None:
    """A figure or an animation, with its caption."""
    with stored.in_project():
        if not _is_run_by_snakemake():
            stored.require_current_figure(name, config.configured())
        about = files.read_json(_layout().figure(name, "json"))
        image = _layout().figure(name, "gif" if about["animated"] else "png").read_bytes()
    display(Image(image), Markdown(text.markdown_prose(about["caption"])))


def _show_details(id: str, *headings: str) -> None:
    sections = cards.details(_find("claims", "id", id), _layout().preset)
    display(Markdown(cards.markdown(section for section in sections if section[0].startswith(headings))))


def _is_run_by_snakemake() -> bool:
    """Then the results are fresh, and may be those of settings that only the command line had."""
    return PRESET_VARIABLE in os.environ


def _layout() -> Layout:
    with stored.in_project():
        return Layout(os.environ.get(PRESET_VARIABLE) or config.configured().preset)


def _siblings(id: str) -> list[Record]:
    """The claims of its study, among which are its correction and what it corrects."""
    with stored.in_project():
        return files.read_json(_layout().findings(config.configured().claims[id]))["claims"]


def _find(kind: Literal["claims", "tables"], key: str, name: str) -> Record:
    """An opened notebook refuses results that the config file or the code would no longer give."""
    with stored.in_project():
        settings = config.configured()
        if not (study := getattr(settings, kind).get(name)):
            raise InputError(f"none of the studies' {kind} is called {name}")
        if not _is_run_by_snakemake():
            stored.require_current_findings(study, settings)
        (found,) = (item for item in files.read_json(_layout().findings(study))[kind] if item[key] == name)
        return found
