import csv
import io
import itertools

import matplotlib
import numpy as np
import pypdfium2
import pytest
from matplotlib.colors import to_hex

from hintsight.errors import InputError
from hintsight.report import panel_files, style
from hintsight.report.figures import Drawing
from hintsight.report.figures.rendering import render
from hintsight.report.page import Page

NAMES = (
    "Algorithm 2",
    "a learner whose name is much too long for one line of any panel",
    r"$\eta = 1/\sqrt{t}$",
)
CAPTION = "All are exact. (a, c) These grow, unlike (b) here. (b) This falls. (c) It is alone."


def three_panels(noise, canvas):
    rounds = np.geomspace(1, 1e6, 60) * (1 + noise * np.sin(np.arange(60)))
    for panel, axes in enumerate(canvas.subplots(1, 3)):
        for index, name in enumerate(NAMES[: 3 - panel]):
            axes.loglog(
                rounds, rounds ** (0.3 + index / 7), label=name, **style.series(index, markers=panel == 1)
            )
        axes.set(xlabel="rounds $T$", ylabel=r"regret at $\alpha$")
    axes.annotate("here", (rounds[30], rounds[7]))
    axes.fill_between(rounds, rounds**0.2, rounds**0.25, **style.BAND)
    axes.plot(rounds, rounds**0.5, label="bound", **style.BOUND)
    axes.set(title="A title that is longer than its panel", xlabel="rounds $T$, " + "and more " * 3)
    axes.legend(handles=axes.lines[1:])
    canvas.legend(
        handles=[line for axes in canvas.axes for line in axes.lines[:-1]] + canvas.axes[0].lines[-1:]
    )


DRAWING = Drawing(three_panels, "name", CAPTION)


@pytest.fixture(scope="module")
def files():
    return render(DRAWING, 0.0, Page())


def page_of(pdf):
    return pypdfium2.PdfDocument(pdf)[0]


def words(pdf):
    return page_of(pdf).get_textpage().get_text_range()


def test_each_panel_is_lettered_and_comes_alone_with_its_legend_and_caption(files):
    assert all(title in words(files["pdf"]) for title in ("(a)", "(b)", "(c) A title"))
    assert words(files["pdf"]).count("Algorithm 2") == 1
    first, last = (words(files[f"panels/{letter}.pdf"]) for letter in "ac")
    assert "a learner whose" in first and "bound" not in first and "(a)" not in first
    assert "a learner whose" not in last and "bound" in last and "Algorithm 2" in last
    assert page_of(files["panels/b.pdf"]).get_width() == pytest.approx(2.75 * 72)
    assert r"\caption{All are exact. These grow, unlike (b) here. It is alone.}" in files["panels/c.tex"]


def test_a_redraw_removes_only_its_own_panels_that_are_gone(tmp_path):
    panel_files.replace(tmp_path, {"a.pdf": b"1", "b.pdf": b"2", "b.tex": "é", "c.tex": "4"})
    for name in ("c.tex", "d.pdf", "notes.txt"):
        (tmp_path / name).write_text("the user's")
    panel_files.replace(tmp_path, {"a.pdf": b"5"})
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["a.pdf", "c.tex", "d.pdf", "notes.txt"]


def test_the_data_names_its_axes(files):
    rows = list(csv.DictReader(io.StringIO(files["csv"])))
    assert {(row["x_axis"], row["y_axis"]) for row in rows} >= {("rounds T", "regret at α")}
    (last,) = (row for row in rows if (row["series"], row["x"]) == ("bound", "1000000"))
    assert (last["panel"], last["y"]) == ("c", "1000")


def test_the_last_digits_of_the_data_do_not_reach_the_bytes(files):
    assert render(DRAWING, 1e-11, Page())["pdf"] == files["pdf"]


def test_a_pdf_is_kept_only_if_a_position_was_rounded_the_other_way():
    def line(height, colour="#808080", earlier=b""):
        def draw(_, canvas):
            axes = canvas.subplots(subplot_kw={"xlim": (0, 1), "ylim": (0, 1), "xticks": [], "yticks": []})
            axes.plot(np.linspace(0, 1, 50), height * np.linspace(0, 1, 50) ** 2, "o-", color=colour)

        made = render(Drawing(draw, "name", ""), None, Page(), earlier)
        return made["pdf"], made["png"]

    first = line(0.5)
    assert line(0.50002) != first == line(0.50002, earlier=first[0]) == line(0.5, earlier=first[0][:900])
    assert line(0.501, earlier=first[0]) != first != line(0.5, "#808081", first[0])


@pytest.mark.parametrize(("inches", "rows"), [(2.2, 3), (3.25, 2), (12.5 / 2.54, 1), (10, 1)])
def test_at_any_width_nothing_overlaps_or_leaves_the_page(inches, rows):
    canvas = DRAWING.canvas(0.0, Page(width=inches))
    assert canvas.get_figwidth() == inches
    assert len({axes.get_position().y1 for axes in canvas.axes}) == rows
    boxes = [part.get_tightbbox() for part in (*canvas.axes, *canvas.legends)]
    assert canvas.axes[2].get_legend().get_tightbbox().y1 < canvas.axes[2].xaxis.get_tightbbox().y0
    assert all(canvas.bbox.contains(*box.min) and canvas.bbox.contains(*box.max) for box in boxes)
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_a_users_style_reaches_a_figure_that_is_edited_and_saved_later(tmp_path):
    lines = [
        "font.size: 14",
        "text.color: white",
        "axes.prop_cycle: cycler(color=['123456'])",
        "savefig.bbox: tight",
    ]
    (tmp_path / "mine.mplstyle").write_text("\n".join(lines))
    before = dict(matplotlib.rcParams)
    canvas = DRAWING.canvas(0.0, Page(width=9, style=str(tmp_path / "mine.mplstyle")))
    axes = canvas.axes[2]
    assert [to_hex(line.get_color()) for line in axes.lines] == ["#123456", "#ffffff"]
    assert axes.xaxis.label.get_size() == 14
    axes.set_ylabel("one\ntwo\nthree lines")
    canvas.savefig(tmp_path / "edited.pdf")
    pdf = (tmp_path / "edited.pdf").read_bytes()
    assert page_of(pdf).get_width() == pytest.approx(9 * 72) and b"/Type3" not in pdf
    assert not axes.get_tightbbox().overlaps(canvas.axes[1].get_tightbbox())
    assert dict(matplotlib.rcParams) == before
    assert "bound" in words(canvas.saved(format="pdf", bbox_inches="tight"))


@pytest.mark.parametrize(
    ("line", "cause"), [("font.sise: 9", "no setting font.sise"), ("font.size: big", "big")]
)
def test_a_mistake_in_a_style_file_is_named(tmp_path, line, cause):
    (tmp_path / "mine.mplstyle").write_text(f'axes.edgecolor: "#123456"  # fine\r\n{line}', "utf-8-sig")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        DRAWING.canvas(0.0, Page(style=str(tmp_path / "mine.mplstyle")))


def test_numbers_in_text_are_not_rounded(tmp_path):
    (tmp_path / "mine.mplstyle").write_text("pdf.fonttype: 3")
    drawing = Drawing(lambda _, canvas: canvas.subplots().set(xlabel="at 0.1234567 −1"), "name", "")
    assert "0.1234567" in words(render(drawing, None, Page(style=str(tmp_path / "mine.mplstyle")))["pdf"])
