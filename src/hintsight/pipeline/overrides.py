"""Remembers what `--config` gave each study in its latest run, so that a suggested command can repeat it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.pipeline.config import Config, configured, overridden
from hintsight.pipeline.layout import Layout
from hintsight.study import Record


def remember(layout: Layout, judged: Iterable[str], overrides: Record, config: Config) -> None:
    """Also forgets the studies to which this run's `config` gives no claim."""
    before = _by_study(layout)
    latest = before | dict.fromkeys(judged, overrides)
    after = {study: given for study, given in latest.items() if given and study in config.claims.values()}
    if after != before:
        files.write_json(layout.overrides, after)


def recall(layout: Layout, studies: Iterable[str]) -> Record:
    """Merges what these studies were given."""
    by_study = _by_study(layout)
    return reduce(overridden, (by_study.get(study, {}) for study in studies), {})


def with_added_theorems(config: Config) -> Config:
    """Adds the theorems that only `--config` named, if their files are still there."""
    given = recall(Layout(config.preset), ["your_theorems"]).get("theorems", {})
    if added := {name: theorem for name, theorem in given.items() if name not in config.claims}:
        with suppress(InputError):
            return configured({"preset": config.preset, "theorems": added})
    return config


def _by_study(layout: Layout) -> dict[str, Record]:
    try:
        return files.read_json(layout.overrides)
    except (OSError, ValueError):
        return {}
