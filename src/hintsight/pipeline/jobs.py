"""The two things that every rule adds to Snakemake: `perform` runs a job, and `redo_if_needed` checks its receipt."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger
from snakemake_interface_common.exceptions import WorkflowError

from hintsight.errors import InputError
from hintsight.pipeline import receipts, workers
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.receipts import Receipt
from hintsight.study import Record

REDO = "redo"  # the name under which a rule's inputs have `redo_if_needed`
_warn_once = cache(logger.warning)


class Jobs:
    def __init__(self, workflow: Any, layout: Layout) -> None:
        self._workflow, self._layout = workflow, layout

    def perform(
        self, module: str, rule: str, wildcards: Any, input: Any, output: Any, params: Any, log: Any
    ) -> None:
        """Calls `module.run` in a worker. It gets, by name, the job's files, params and wildcards that it asks for."""
        folder, named_inputs = self._layout.steps(rule, *wildcards), _named(input)
        arguments = {**dict(wildcards.items()), **named_inputs, **_named(output), **_named(params)}
        try:
            (folder / receipts.FILE_NAME).unlink(missing_ok=True)
            # Inputs are hashed first, so that an edit made while the job runs is noticed.
            inputs = receipts.hashes(_paths(named_inputs.values()))
            opened = workers.run(module, arguments, log[0], params.code.is_ours)
            if params.code.was_edited:
                workers.end_idle()
                raise InputError("the code was edited during the run: run again")
            opened = {path: then for path, then in opened.items() if path not in (*inputs, *output)}
            Receipt(_recorded(params), inputs, opened, receipts.hashes(output)).write(folder)
        except InputError as error:
            raise WorkflowError(f"{' '.join([rule, *wildcards])} failed: {error} (log: {log[0]})") from None

    def redo_if_needed(self, rule: str) -> Callable[[Any], list[str]]:
        """An input function that adds no input. It forces the job, and says why, if its receipt no longer holds."""

        def check(wildcards: Any) -> list[str]:
            # A cluster's node reads the Snakefile too, but has been told what to run.
            if self._workflow.is_main_process:
                definition = self._workflow.get_rule(rule)
                outputs = list(definition.expand_output(dict(wildcards.items()))[0])
                for reason in self._reasons(definition, wildcards, outputs):
                    _warn_once(reason)
                    self._workflow.dag.forcefiles.update(outputs)
            return []

        return check

    def _reasons(self, rule: Any, wildcards: Any, outputs: list[str]) -> Iterator[str]:
        # Taken for every job, so that each hash of code dates from before the first job starts.
        params = _recorded(_evaluated(rule.params, wildcards))
        if not (existing := [path for path in outputs if Path(path).exists()]):
            return
        again = f"so {' '.join([rule.name, *wildcards])} will run again."
        if (receipt := Receipt.read(self._layout.steps(rule.name, *wildcards))) is None:
            # A fresh clone has each figure's PDF alone, and the missing files are reason enough.
            targets = set(map(Path, self._workflow.dag_settings.targets))
            if existing == outputs or targets & set(map(Path, existing)):
                yield f"{existing[0]} is not from a finished job, {again}"
            return
        for path in receipt.altered_outputs:
            yield f"{path} is not as its job left it, and will be made again."
        # Snakemake would not make such an input again, and so would not see that it is out of date.
        if missing := next((path for path in receipt.inputs if not Path(path).exists()), None):
            yield f"{missing} is gone, {again}"
        made = min(Path(path).stat().st_mtime for path in existing)
        backdated = [path for path in receipt.changed_inputs if Path(path).stat().st_mtime <= made]
        for path in (*receipt.changed_data, *backdated):
            yield f"{path} has changed, {again}"
        if not self._snakemake_remembers(existing[0], receipt):
            inputs = set(_paths(_evaluated(rule.input, wildcards)))
            if (params, inputs) != (receipt.params, set(receipt.inputs)):
                yield f"Its params or inputs have changed, {again}"

    def _snakemake_remembers(self, output: str, receipt: Receipt) -> bool:
        """Whether Snakemake will itself compare the job's params and inputs with those of its last run."""
        compares = {RerunTrigger.PARAMS, RerunTrigger.INPUT} <= set(self._workflow.rerun_triggers)
        return compares and self._workflow.persistence.params(output) == receipt.params


def _named(items: Any) -> Record:
    return {name: value for name, value in items.items() if name != REDO}


def _evaluated(items: Any, wildcards: Any) -> list[Any]:
    return [value(wildcards) if callable(value) else value for value in _named(items).values()]


def _recorded(params: Iterable[Any]) -> list[str]:
    """As Snakemake records params, which leaves out paths."""
    return sorted(repr(value) for value in params if not isinstance(value, Path))


def _paths(values: Iterable[Any]) -> list[str]:
    return [str(path) for value in values for path in ([value] if isinstance(value, str | Path) else value)]
