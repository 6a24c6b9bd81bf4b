"""The step that draws one figure or animation."""

from dataclasses import replace

from hintsight.pipeline import catalogue, files
from hintsight.pipeline.layout import Layout
from hintsight.pipeline.staleness import Undeclared
from hintsight.pipeline.store import load_results
from hintsight.report import panel_files
from hintsight.report.figures import Drawing
from hintsight.report.figures.rendering import render
from hintsight.report.page import Page
from hintsight.study import Record


def run(figure: str, study: str, settings: Record, data: list[str], preset: str, page: Record) -> Undeclared:
    layout = Layout(preset)
    pdf = layout.figure(figure, "pdf")
    earlier = pdf.read_bytes() if pdf.is_file() else b""
    with catalogue.same_directory():
        drawings = catalogue.instances(study, "figures", Drawing)
        (drawing,) = (found for found in drawings if found.name == figure)
        results = load_results(study, settings, data)
        drawing = replace(drawing, claims=drawing.claims or results.settings.claim_ids())
        made = render(drawing, results, Page(**page), earlier)
    panels = {
        name.removeprefix("panels/"): made.pop(name) for name in list(made) if name.startswith("panels/")
    }
    for extension, content in made.items():
        files.write(layout.figure(figure, extension), content)
    folder = layout.figures / "panels" / figure
    if not drawing.animated:
        panel_files.replace(folder, panels)
    return Undeclared(outputs=[str(folder / name) for name in panels])
