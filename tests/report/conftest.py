"""A small ledger with every kind of entry, and all that the report's steps make of it."""

import base64
import contextlib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from hintsight.audit.certificates import Certificate
from hintsight.audit.checks import at_most
from hintsight.audit.claims import BEYOND, HEDGE_PAPER, HINT_PAPER, Claim, Finding, Witness
from hintsight.pipeline import files
from hintsight.report.figures import Drawing
from hintsight.report.figures.rendering import render
from hintsight.report.page import Page
from hintsight.steps import judge, ledger, numbers, site, tabulate

LONG_FORMULA = "$" + " + ".join(rf"\sqrt{{T_{index} \log T}}" for index in range(9)) + "$"
HOLDS = Finding(
    [
        at_most(
            r"regret/bound at $\alpha = 1/2$, a name that is far too long for one line", 0.123456, 1, 1.5e-12
        )
    ],
    [at_most("a wrong learner", 3, 1)],
    evidence={"slope": 0.719634, "horizon": 65536, "regret": 12345.6, "gap": 0.00123456},
    constants={"C_q2.25": 0.5},
    worst_ratio=0.123456,
)
FAILS = replace(
    HOLDS,
    checks=[at_most("regret/bound", 1.00042, 1)],
    worst_ratio=1.00042,
    certificates=[Certificate("At $T = 4$ the regret is above 1.", True, {"regret": "5/4"}, "none.none", {})],
    witness=Witness(
        "Four rounds of one loss break it.", "once", {"rounds": 4, "game": {"alpha": 0.25}}, {"x": 2}
    ),
)


PAPER = r"""\documentclass{article}
\usepackage{amsthm, hyperref}
\newtheorem{theorem}{Theorem} \newtheorem{lemma}[theorem]{Lemma} \newtheorem{fact}{Fact}[section]
\renewcommand\thetheorem{\Alph{theorem}}
\begin{document}
\section{One}\label{sec:one} \begin{lemma}\label{lem:first} A. \end{lemma} % \section{Gone}
\section*{Thanks} \section{Two} \begin{fact}\label{fact:one} B. \end{fact}
\newpage \begin{theorem}[Named]\label{thm:it} \begin{equation}\label{eq:one} 1 \end{equation} \end{theorem}
\newpage \appendix \input{proofs}
\end{document}
"""
PROOFS = (
    r"\section{First} \subsection{Its} \section{Proofs} \subsection{Other} \subsection{It}\label{proof:it}"
)


def entry(id, work, finding=HOLDS, **more):
    about = {
        "location": "Section 1",
        "title": f"The title of {id}, with $|V|$",
        "statement": "It is $R$.",
        "code": ["hintsight.errors.InputError"],
    } | more
    judged = judge.entry(Claim(lambda _: finding, id, work, **about), SimpleNamespace(used=set()))
    return judged | {"study": "toy", "data": ["results/raw/toy/once.npz"]}


def entries():
    printed = {"erratum": "A factor is missing.", "erratum_kind": "error", "corrected_by": "rate"}
    printed |= {"reach": "Only a constant changes.", "correction": "Double the bound."}
    proved = {"proof": "proof:it", "theorem": "thm:it", "credit": "The idea is Someone's."}
    return [
        entry("third_paper", "A Third Paper & <more>", FAILS, covers=["Theorem 3.3"]),
        entry("beyond", BEYOND, origin="ours", covers=[f"{HINT_PAPER}: Conjecture 1"], **proved),
        entry("textbook", BEYOND, replace(HOLDS, controls=[]), origin="known", location="Section 2.1"),
        entry("rate", HEDGE_PAPER, origin="correction", covers=["Theorem 2"], statement="The mended $2R$."),
        entry(
            "rate-printed", HEDGE_PAPER, FAILS, covers=["Theorem 2"], statement="The false $R$.", **printed
        ),
        entry("thm-3.3", HINT_PAPER, covers=["Theorem 3.3"], headline=True, statement=LONG_FORMULA),
    ]


def two_panels(_, canvas):
    for axes in canvas.subplots(1, 2):
        axes.plot([0, 1], label="a line")


def notebook(picture):
    shown = [
        new_output("stream", name="stdout", text="round 1: plays <0>\n"),
        new_output("display_data", {"image/png": base64.b64encode(picture).decode()}),
    ]
    cells = [
        new_markdown_cell("# A toy\n\n## Play"),
        new_code_cell("print(" + "1 + " * 60 + "1)", outputs=shown),
        new_markdown_cell("Much prose.\n\n" * 60 + f"## The bound\n\n{LONG_FORMULA}\n\n${LONG_FORMULA}$"),
        new_code_cell('show_claim("rate-printed"); show_figure("lines")'),
        new_markdown_cell("More prose.\n\n" * 60),
    ]
    return nbformat.writes(new_notebook(cells=cells))


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """The project's folder."""
    with contextlib.chdir(folder := tmp_path_factory.mktemp("made")):
        factors = {"name": "factors", "caption": "Of $R$.", "rows": [{"Factor": r"$\alpha$", "$|V|$": 1e-9}]}
        findings = "results/findings/toy.json"
        files.write_json(findings, {"study": "toy", "claims": entries(), "tables": [factors]})
        drawn = render(Drawing(two_panels, "lines", "Both. (a) One. (b) Two.", ["rate"]), None, Page())
        for name, content in drawn.items():
            files.write(
                f"figures/{name.replace('/', '/lines/') if '/' in name else f'lines.{name}'}", content
            )
        files.write("figures/panels/lines/private.pdf", b"a user's file")
        files.write("results/notebooks/toy.ipynb", notebook(drawn["png"]))
        files.write("results/raw/toy/once.npz", b"data")
        files.write("paper/main.pdf", drawn["pdf"])
        files.write("paper/main.tex", PAPER)
        files.write("paper/proofs.tex", PROOFS)
        ledger.run("default", [findings], {})
        numbers.run(findings, "results/tables/numbers-toy.tex")
        tabulate.run("default", findings, "factors", {})
        site.run(
            "default",
            audit="results/audit.json",
            findings=[findings],
            notebooks=["results/notebooks/toy.ipynb"],
            figures=list(map(str, Path("figures").glob("*.*"))),
            tables=list(map(str, Path("results/tables").iterdir())),
            write_up="paper/main.pdf",
            changes="",
            overrides={"seed": 3, "toy": {"learners": {"mine": "/home/me/mine.py"}}},
        )
    return folder
