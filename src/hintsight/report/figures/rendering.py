"""The files that come with a figure: its PDF, preview, data, LaTeX and panels, or an animation's GIF."""

import io
import json
import re
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from PIL import Image

from hintsight.fingerprint import digest
from hintsight.report import text
from hintsight.report.figures import Drawing, panels, pdf, plotted
from hintsight.report.figures.canvas import Canvas
from hintsight.report.page import Page, Span

FRAME_DPI, FRAME_MILLISECONDS = 110, 250
# At its own size, so that its fonts match the text's, unless the line is too short for that.
SNIPPET = r"""\begin{%(float)s}[tbp]
  \centering
  \includegraphics[width=\ifdim\linewidth<%(inches).4fin \linewidth\else %(inches).4fin\fi]{figures/%(file)s.pdf}
  \caption{%(caption)s}
  \label{fig:%(label)s}
\end{%(float)s}
"""
Files = dict[str, str | bytes]


def render(drawing: Drawing, results: Any, page: Page, earlier: bytes = b"") -> Files:
    """Gives the content of each file: the figure's by extension, and its panels' as panels/a.pdf and so on.

    `earlier` is the PDF that this one replaces, which is kept if only a processor's rounding differs.
    """
    if drawing.animated:
        content: Files = {"gif": _gif(drawing, results, page)}
    else:
        content = _for_print(drawing, drawing.canvas(results, page), earlier)
    about = {key: getattr(drawing, key) for key in ("name", "caption", "claims", "animated", "width")}
    letters = [match[1] for name in content if (match := re.fullmatch(r"panels/(\w+)\.pdf", name))]
    # The panels are no outputs of the rule, so this hash tells the site and the bundle that one has changed.
    about |= {"panels": letters, "hash": digest(*content.values())}
    # Snakemake's report reads a caption as a Jinja template of reStructuredText, and has no maths offline.
    plain = re.sub(r"([\\*`|_{}])", r"\\\1", text.terminal_prose(drawing.caption))
    return {"json": json.dumps(about), "rst": f"{plain}\n", **content}


def _for_print(drawing: Drawing, canvas: Canvas, earlier: bytes) -> Files:
    name, page, document = drawing.name, canvas.page, io.BytesIO()
    apart = canvas.panels if len(canvas.panels) > 1 else []
    content: Files = {"tex": _snippet(page, drawing.width, name, name, drawing.caption)}
    with canvas.styled():
        canvas.set_layout_engine(None)  # it is laid out already
        content["csv"] = plotted.as_csv(canvas.panels)
        with PdfPages(document) as pages:
            pages.savefig(canvas)
            for panel in apart:
                canvas.show_alone(panel)
                pages.savefig(canvas)
    whole, *alone = pdf.pages(document.getvalue(), earlier)
    content |= {"pdf": whole, "png": pdf.preview(whole)}
    for letter, file in zip((panel.letter for panel in apart), alone, strict=True):
        path, caption = f"panels/{name}/{letter}", panels.caption_alone(drawing.caption, letter)
        content[f"panels/{letter}.pdf"] = file
        content[f"panels/{letter}.tex"] = _snippet(page, "half", path, f"{name}-{letter}", caption)
    return content


def _gif(drawing: Drawing, results: Any, page: Page) -> bytes:
    canvas, content = Canvas(page), io.BytesIO()
    frames: list[Image.Image] = []
    with canvas.styled():
        for _ in drawing.draw(results, canvas):
            if not frames:
                canvas.finish(drawing.width, drawing.aspect)
                canvas.set_layout_engine(None)
            frames.append(Image.open(io.BytesIO(canvas.saved(format="png", dpi=FRAME_DPI))))
    frames[0].save(
        content, "GIF", save_all=True, append_images=frames[1:], duration=FRAME_MILLISECONDS, loop=0
    )
    return content.getvalue()


def _snippet(page: Page, span: Span, file: str, label: str, caption: str) -> str:
    kind = "figure*" if page.has_two_columns and span == "full" else "figure"
    size = {"float": kind, "inches": page.inches(span)}
    return SNIPPET % (size | {"file": file, "label": label, "caption": text.latex_prose(caption)})
