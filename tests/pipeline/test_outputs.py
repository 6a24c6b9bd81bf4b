import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pypdfium2
import pytest

from hintsight.report.figures import Drawing
from hintsight.report.figures.rendering import render
from hintsight.report.page import Page


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_the_ledger_and_the_rates_keep_their_contract(original):
    (claim,) = json.loads((original / "results/audit.json").read_text("utf-8"))["claims"]
    assert (claim["id"], claim["verdict"]) == ("root", "supported")
    assert claim["source"].endswith("Toy")
    assert claim["evidence"] == pytest.approx({"exponent": 0.5})
    (rate,) = rows(original / "results/tables/rates.csv")
    assert (rate["claim"], rate["quantity"], rate["theory"], rate["t_max"]) == (
        "root",
        "exponent",
        "0.5",
        "4096",
    )
    assert float(rate["low"]) <= float(rate["estimate"]) <= float(rate["high"])


def test_a_figure_comes_with_the_data_that_it_shows(original):
    line = [row for row in rows(original / "figures/curves.csv") if row["series"] == "$T^{1}$"]
    assert float(line[-1]["x"]) == 4096
    assert all(0 <= float(row["y"]) - float(row["x"]) < 1 for row in line)


@pytest.mark.parametrize(
    ("venue", "width", "inches"),
    [("neurips", "full", 5.5), ("neurips", "half", 2.75), ("icml", "full", 6.75), ("icml", "half", 3.25)],
)
def test_a_figure_has_the_venues_width_and_no_type_3_font(venue, width, inches):
    drawing = Drawing(lambda _, canvas: canvas.subplots().set(xlabel=r"$\alpha$"), "name", "", width=width)
    pdf = render(drawing, None, Page(venue))["pdf"]
    assert pypdfium2.PdfDocument(pdf)[0].get_width() == pytest.approx(72 * inches, abs=1e-3)
    assert b"/Type3" not in pdf


def test_text_stays_text_in_the_site_and_the_tables(original):
    page = (original / "results/site/notebooks/toy.html").read_text("utf-8")
    assert "a_b&amp;c%" in page
    assert "<b>\\input" not in page
    assert [row["Name"] for row in rows(original / "results/tables/names.csv")][::2] == [
        "a_b&c%",
        "'=1+1",
        "日本",
    ]


def test_the_site_has_maths_and_links_only_to_its_own_files(original):
    pages = list((original / "results/site").rglob("*.html"))
    assert "<msqrt>" in (original / "results/site/claims/root.html").read_text("utf-8")
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r'(?:href|src)="([^"#]+)', page.read_text("utf-8"))
    ]
    assert len(links) > 10
    assert [
        link
        for page, link in links
        if not link.startswith(("data:", "https:")) and not (page.parent / link).exists()
    ] == []


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs TeX")
def test_the_write_up_prints_only_the_prose_that_the_ledger_allows(original):
    text = pypdfium2.PdfDocument(original / "paper/main.pdf")[0].get_textpage().get_text_range()
    assert re.search(r"The root stands, at 0\.50*\.", text)
    assert "The root falls" not in text
    assert "Changed settings" not in text
    assert "a_b&c%" in text
    assert r"<b>\input{x}$#" in text


def test_the_write_up_the_site_and_audits_command_keep_what_the_command_line_gave(built):
    given = ["--config", "horizon=8192", "width=12cm", "toy={powers: [0.5, 1]}"]
    built.run(*given)
    assert "horizon = 8192 in toy" in (built / "results/site/index.html").read_text("utf-8")
    if shutil.which("latexmk"):
        text = pypdfium2.PdfDocument(built / "paper/main.pdf")[0].get_textpage().get_text_range()
        assert "horizon = 8192 in toy" in text
    built.pending()  # only a real run counts
    audit = [Path(sys.executable).with_name("hintsight"), "audit", "root"]
    shown = subprocess.run(audit, cwd=built.folder, env=built.environment, capture_output=True, text=True)
    assert f"Build it alone: snakemake --cores all root {shlex.join(given)}\n" in shown.stdout
    assert shown.stderr.endswith("instead, run: snakemake --cores all root\n")


def test_snakemakes_report_has_the_captions(built):
    built.run("--report", "report.html")
    assert "Two curves." in (built / "report.html").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("latexmk"), reason="needs TeX")
def test_the_bundle_compiles_with_plain_latexmk(original, tmp_path):
    shutil.unpack_archive(original / "results/bundle.zip", tmp_path)
    subprocess.run(["latexmk"], cwd=tmp_path, stdin=subprocess.DEVNULL, check=True)
    assert [path.name for path in tmp_path.glob("*.pdf")] == ["main.pdf"]


def test_a_notebook_keeps_what_its_cells_print_and_show_in_order(original):
    book = nbformat.read(original / "results/notebooks/toy.ipynb", 4)
    nbformat.validate(book)
    printing, plotting = (cell.outputs for cell in book.cells[-2:])
    assert [output.get("text") or sorted(output.data) for output in printing] == [
        "before the plot\n",
        ["image/png", "text/plain"],
        "after\n",
        ["text/plain"],
    ]
    assert (printing[-1].data["text/plain"], printing[-1].execution_count) == ("<object>", 2)
    assert "image/png" in plotting[-1].data


def test_a_notebook_ignores_the_machines_settings_and_names_its_failing_cell(built, original, tmp_path):
    long = tmp_path / ("long" * 25)
    (long / "kernels/python3").mkdir(parents=True)
    (long / "kernels/python3/kernel.json").write_text('{"argv": ["false"], "display_name": "other"}')
    (long / "matplotlibrc").write_text("axes.facecolor: red")
    built.environment |= dict.fromkeys(("TMPDIR", "JUPYTER_PATH", "MATPLOTLIBRC"), str(long)) | {
        "MPLBACKEND": "tkagg"
    }
    executed = "results/notebooks/toy.ipynb"
    built.run("--force", executed)
    assert (built / executed).read_bytes() == (original / executed).read_bytes()
    built.edit("notebooks/toy.py", "object()", "1 / 0")
    assert "code cell 2 of notebooks/toy.py raised ZeroDivisionError" in built.run(executed, succeeds=False)


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("config/config.yaml", "preset: default", "preset: quick", "No results for toy (in results/quick/)"),
        ("config/config.yaml", "seed: 0", "seed: 1", "config/config.yaml has other settings: toy"),
        ("src/hintsight/studies/toy/experiments.py", "power < 0", "power < -1", "Out of date, as the code"),
    ],
)
def test_an_opened_notebook_refuses_results_that_are_no_longer_asked_for(built, file, old, new, problem):
    cells = f"""
import pathlib
from hintsight.notebook import show_claim, show_figure, show_table

def show():
    for shows, name in (show_claim, "root"), (show_figure, "curves"), (show_table, "names"):
        try:
            shows(name)
        except ValueError as error:
            print("refused:", error)

show()
print("edited")
path = pathlib.Path("..", {file!r})
path.write_text(path.read_text().replace({old!r}, {new!r}))
show()
"""
    shown = subprocess.check_output(
        [sys.executable, "-c", cells], cwd=built / "notebooks", env=built.environment, text=True
    )
    before, after = shown.split("edited")
    assert "refused" not in before
    assert after.count(problem) == 3


def test_the_api_gives_a_stored_figure_to_edit(built):
    script = (
        "from hintsight import api; figure = api.figure('curves', width='12.7cm');"
        "print(figure.get_figwidth(), figure.axes[0].lines[0].get_xdata()[-1]); api.figure('curve')"
    )
    command = [sys.executable, "-c", script]
    done = subprocess.run(
        command, cwd=built / "notebooks", env=built.environment, capture_output=True, text=True
    )
    assert done.stdout == "5.0 4096\n"
    assert "there is no figure curve; try curves" in done.stderr
