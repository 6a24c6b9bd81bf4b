"""The step that draws a study's figures."""

from hintsight.pipeline import catalogue, files
from hintsight.pipeline.cached import load_results
from hintsight.pipeline.layout import Layout
from hintsight.report.figures import Drawing
from hintsight.report.page import Page
from hintsight.study import Record


def run(study: str, settings: Record, data: list[str], preset: str, venue: str) -> None:
    results = load_results(study, settings, data)
    for drawing in catalogue.instances(study, "figures", Drawing):
        for extension, content in drawing.render(results, Page(venue)).items():
            if not extension.startswith("panels/"):
                files.write(Layout(preset).figure(drawing.name, extension), content)
