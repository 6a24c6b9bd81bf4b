"""What the notebooks show: cached results, so that they need hold no logic."""

import os
from pathlib import Path

from IPython.display import Image, Markdown, display

from hintsight.errors import InputError
from hintsight.pipeline import config, files
from hintsight.pipeline.layout import PRESET_VARIABLE, Layout
from hintsight.report import cards, text
from hintsight.study import Record


def show_claim(id: str) -> None:
    """The statement, its assumptions, the verdict and any erratum."""
    display(Markdown(cards.markdown(cards.overview(_find("claims", "id", id)))))


def show_checks(id: str) -> None:
    """The checks behind the verdict, the controls and the witness."""
    _show_details(id, "Checks", "Controls", "Witness")


def show_rates(id: str) -> None:
    _show_details(id, "Fitted rates")


def show_table(name: str) -> None:
    table = _find("tables", "name", name)
    display(Markdown(f"{text.markdown_prose(table['caption'])}\n\n{cards.markdown_table(table['rows'])}"))


def show_figure(name: str) -> None:
    """A figure or an animation, with its caption."""
    about = files.read_json(_root() / _layout().figure(name, "json"))
    image = _root() / _layout().figure(name, "gif" if about["animated"] else "png")
    display(Image(image.read_bytes()), Markdown(text.markdown_prose(about["caption"])))


def _show_details(id: str, *headings: str) -> None:
    sections = cards.details(_find("claims", "id", id), _layout().preset)
    display(Markdown(cards.markdown(section for section in sections if section[0].startswith(headings))))


def _layout() -> Layout:
    configured: str = config.read(_root() / config.CONFIG_FILE).get("preset", "default")
    return Layout(os.environ.get(PRESET_VARIABLE, configured))


def _root() -> Path:
    # Jupyter starts a kernel in the notebook's own folder.
    return Path() if Path("Snakefile").exists() else Path("..")


def _find(kind: str, key: str, name: str) -> Record:
    for path in sorted(_root().glob(str(_layout().findings("*")))):
        for item in files.read_json(path)[kind]:
            if item[key] == name:
                return item
    raise InputError(
        f"{_layout().results}/ has no results for {name}: run snakemake --cores all, "
        f"or name another preset in {config.CONFIG_FILE}"
    )
