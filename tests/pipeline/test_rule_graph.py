import re
import subprocess
import sys

from projects import ROOT

PICTURE = ROOT / "docs/rules.svg"


def test_the_manuals_picture_is_the_rule_graph(tmp_path):
    command = [sys.executable, "-m", "snakemake", "--rulegraph", "--directory", tmp_path]
    graph = subprocess.check_output(command, cwd=ROOT, text=True)
    rules = dict(re.findall(r'(\d+)\[label = "(\w+)"', graph))
    arrows = {(rules[tail], rules[head]) for tail, head in re.findall(r"(\d+) -> (\d+)", graph)}
    assert "simulate" in rules.values()
    assert len(rules) <= 16

    picture = PICTURE.read_text("utf-8")
    shown = dict(re.findall(r"<title>(\d+)</title>.*?<text[^>]*>(\w+)</text>", picture, re.DOTALL))
    drawn = {(shown[tail], shown[head]) for tail, head in re.findall(r"<title>(\d+)&#45;&gt;(\d+)<", picture)}
    # Without TeX there is no rule paper.
    assert arrows == {arrow for arrow in drawn if "paper" in rules.values() or "paper" not in arrow}, (
        "redraw it: ./run snakemake --rulegraph | dot -Tsvg >docs/rules.svg"
    )
