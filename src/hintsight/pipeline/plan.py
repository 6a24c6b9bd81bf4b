"""Every step that a configuration asks for. Quick, because it imports no mathematics."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from hintsight.pipeline import catalogue
from hintsight.pipeline.config import Config
from hintsight.pipeline.fingerprint import PACKAGE
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.steps import NUMERICAL, Recipe, Step
from hintsight.study import Job, Record, StudySettings

DRAWING = (*NUMERICAL, "matplotlib", "seaborn", "tueplots", "pillow", "pylatexenc")
FIGURE_FILES = {"figure": ("pdf", "png", "csv", "tex", "rst", "json"), "animation": ("gif", "rst", "json")}


class StudyPlan:
    """The steps of one study: simulations, then judging and drawing."""

    def __init__(self, name: str, settings: StudySettings, layout: Layout, venue: str) -> None:
        self.name, self.layout = name, layout
        self.claims = catalogue.declared(name, "claims", "claim")
        self.simulations = [(self._simulation(job), job) for job in settings.jobs()]
        data = [step.outputs[0] for step, _ in self.simulations]
        shared = {"study": name, "settings": settings.model_dump(mode="json"), "data": list(map(str, data))}
        findings = layout.findings(name)
        judging = Recipe(
            "hintsight.pipeline.judge", shared, self._code("settings", "results", "claims"), NUMERICAL
        )
        self.fingerprint = judging.hash
        judging.labels.update(fingerprint=judging.hash, output=str(findings))
        self.judge = Step(f"judge/{name}", layout.results, judging, data, [findings])
        self.figures = [
            layout.figure(figure, extension)
            for kind, extensions in FIGURE_FILES.items()
            for figure in catalogue.declared(name, "figures", kind)
            for extension in extensions
        ]
        style = shared | {"preset": layout.preset, "venue": venue}
        drawing = Recipe(
            "hintsight.pipeline.draw", style, self._code("settings", "results", "figures"), DRAWING
        )
        self.draw = Step(f"draw/{name}", layout.results, drawing, data, self.figures)
        rates = [f"rates-{name}"] if self.claims else []
        self.tables = _table_files(layout, [*catalogue.declared(name, "claims", "table"), *rates])
        writing = Recipe(
            "hintsight.report.tables", {"preset": layout.preset, "study": name}, (), ("pylatexenc",)
        )
        self.tabulate = Step(f"tabulate/{name}", layout.results, writing, [findings], self.tables)

    @property
    def analysis(self) -> list[Step]:
        return [step for step in (self.judge, self.draw, self.tabulate) if step.outputs]

    @property
    def steps(self) -> list[Step]:
        return [step for step, _ in self.simulations] + self.analysis

    def _code(self, *parts: str) -> list[Path]:
        return [catalogue.part_file(self.name, part) for part in parts]

    def _simulation(self, job: Job) -> Step:
        """Its file is named by the hash of its recipe, so a result for other inputs is never mistaken for it."""
        call = {"study": self.name, "experiment": job.experiment, "parameters": job.parameters}
        code = [*self._code("experiments"), *map(Path, job.sources)]
        recipe = Recipe("hintsight.pipeline.simulate", call, code, NUMERICAL)
        name = f"{self.name}/{job.experiment}-{recipe.hash}"
        output = self.layout.results / "raw" / f"{name}.npz"
        recipe.labels.update(provenance=recipe.provenance, output=str(output))
        return Step(f"simulate/{name}", self.layout.results, recipe, [], [output])


class Plan:
    """The studies' steps, and those that gather them: ledger, notebooks, site, bundle and paper."""

    def __init__(self, config: Config) -> None:
        self.layout = layout = Layout(config.preset)
        self.studies = [StudyPlan(*study, layout, config.venue) for study in config.studies.items()]
        self.simulations = {
            step.name.removeprefix("simulate/"): job
            for study in self.studies
            for step, job in study.simulations
        }
        names = list(config.studies)
        findings = [layout.findings(name) for name in names]
        figures = [path for study in self.studies for path in study.figures]
        tables = _table_files(layout, ["ledger", "rates"])
        tables += [layout.tables / name for name in ("macros.tex", "errata.tex", "headline.md")]
        stories = [path for path in (Path("notebooks", f"{name}.py") for name in names) if path.exists()]
        executed = [layout.notebook(path.stem) for path in stories]
        texts = sorted(Path("paper").rglob("*.tex"))
        # The site shows the source, comments and all.
        shown = sorted([*PACKAGE.glob("report/templates/*"), *PACKAGE.rglob("*.py")])

        self.ledger = self._report(
            "ledger", findings, [layout.audit, *tables], ("pylatexenc",), studies=names
        )
        self.notebooks = self._report(
            "notebooks",
            [*stories, *findings, *figures],
            executed,
            ("jupytext", "nbformat", "pylatexenc"),
            code=[PACKAGE / "notebook.py"],  # which the kernel imports
            stories=_texts(stories),
        )
        self.site = self._report(
            "site",
            [layout.audit, *findings, *executed, *figures, *shown],
            [layout.site / "index.html"],
            ("markdown-it-py", "latex2mathml"),
            notebooks=_texts(executed),
            figures=_texts(figures),
            findings=_texts(findings),
            changes=config.changes,
        )
        tables += [path for study in self.studies for path in study.tables]
        parts = [path for path in figures + tables if path.suffix in (".pdf", ".tex")]
        self.bundle = self._report(
            "bundle",
            texts + parts,
            [layout.bundle],
            (),
            texts=_texts(texts),
            parts=_texts(parts),
            venue=config.venue,
            changes=config.changes,
        )
        self.paper = self._report("paper", [layout.bundle], [layout.paper], ())
        self.has_tex = all(map(shutil.which, ("latexmk", "pdflatex")))
        self.by_name = {step.name: step for step in self.steps}
        self._seals = {path: step.seal for step in self.steps for path in step.outputs}

    def needs(self, step: Step) -> list[Path]:
        """What the step reads, and the seals that vouch for it, so that no target is made from stale files."""
        seals = dict.fromkeys(self._seals[path] for path in step.inputs if path in self._seals)
        return [*step.inputs, *seals, step.stamp]

    @property
    def reports(self) -> list[Step]:
        return [self.ledger, self.notebooks, self.site, self.bundle, *([self.paper] if self.has_tex else [])]

    @property
    def steps(self) -> list[Step]:
        return [step for study in self.studies for step in study.steps] + self.reports

    def _report(
        self,
        name: str,
        inputs: Sequence[Path],
        outputs: Sequence[Path],
        libraries: tuple[str, ...],
        code: Sequence[Path] = (),
        **more: object,
    ) -> Step:
        arguments: Record = {"preset": self.layout.preset, **more}
        recipe = Recipe(f"hintsight.report.{name}", arguments, code, libraries)
        return Step(name, self.layout.results, recipe, inputs, outputs)


def _table_files(layout: Layout, names: list[str]) -> list[Path]:
    return [layout.tables / f"{name}.{kind}" for name in names for kind in ("csv", "tex")]


def _texts(paths: Iterable[Path]) -> list[str]:
    return list(map(str, paths))
