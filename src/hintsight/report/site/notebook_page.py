"""An executed notebook as the blocks of a web page, with a place for each claim that it shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup, escape

from hintsight.report.site import markup
from hintsight.study import Record

SHOWN_CLAIM = re.compile(r"""\bshow_claim\(\s*["']([\w.-]+)["']""")
IMAGES = ("image/png", "image/gif", "image/jpeg")


@dataclass(frozen=True)
class Block:
    """An `anchor` is where a claim's section starts, and `back` leads to the claim. Both hold its id."""

    kind: Literal["prose", "code", "output", "image", "anchor", "back"]
    content: str


@dataclass(frozen=True)
class NotebookPage:
    title: Markup
    blocks: list[Block]

    @classmethod
    def of(cls, name: str, cells: list[Record]) -> "NotebookPage":
        blocks: list[Block] = []
        section = None  # where the latest heading is, until a claim takes it
        for cell in cells:
            source = "".join(cell["source"])
            if cell["cell_type"] == "markdown":
                *before, last = re.split(r"^(?=##+ )", source, flags=re.MULTILINE)
                if before:
                    blocks.append(Block("prose", markup.markdown("".join(before))))
                if last.startswith("##"):
                    section = len(blocks)
                blocks.append(Block("prose", markup.markdown(last)))
            elif cell["cell_type"] == "code":
                claims = list(dict.fromkeys(SHOWN_CLAIM.findall(source)))
                if new := [Block("anchor", id) for id in claims if Block("anchor", id) not in blocks]:
                    start = len(blocks) if section is None else section
                    blocks[start:start] = new
                    section = None
                blocks += [Block("code", source), *_outputs(cell), *(Block("back", id) for id in claims)]
        prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
        heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
        return cls(markup.inline(heading[1]) if heading else escape(name), blocks)

    def quotes(self, name: str) -> bool:
        """Whether its code names this figure or table."""
        code = "".join(block.content for block in self.blocks if block.kind == "code")
        return f'"{name}"' in code or f"'{name}'" in code

    def shows(self, claim: str) -> bool:
        return Block("anchor", claim) in self.blocks


def _outputs(cell: Record) -> Iterator[Block]:
    for output in cell["outputs"]:
        data = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
        if image := next((kind for kind in IMAGES if kind in data), None):
            yield Block("image", f"data:{image};base64,{data[image].strip()}")
        elif marked := data.get("text/markdown", data.get("text/latex")):
            yield Block("output", markup.markdown(marked))
        elif output["output_type"] == "error":
            yield Block("output", Markup("<pre>%s: %s</pre>") % (output["ename"], output["evalue"]))
        elif "text/html" in data:
            yield Block("output", Markup(data["text/html"]))
        else:
            yield Block(
                "output", Markup("<pre>%s</pre>") % data.get("text/plain", "".join(output.get("text", "")))
            )
