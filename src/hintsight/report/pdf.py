"""Cuts Matplotlib's PDF into a file a page, whose bytes do not depend on the processor.

Processors differ in a result's last digits, and Matplotlib prints positions to 1e-10 of a point.
"""

import io
import re
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

# With the operator that takes it, if that draws a path: move, line or curve.
LONG_NUMBER = re.compile(rb"(?<![\w.])-?\d+\.\d{3,}(?=([-\d. ]* [mlc]\n)?)")


def _rounded(commands: bytes) -> bytes:
    def shorten(match: re.Match[bytes]) -> bytes:
        # Each marker is placed from the one before, so there the errors add up.
        decimals = 2 if match[1] else 4
        return b"%.10g" % (round(float(match[0]), decimals) + 0.0)  # the sum turns -0 into 0

    return LONG_NUMBER.sub(shorten, commands)


def pages(document: bytes) -> list[bytes]:
    """Saving them together is quicker than one by one, since each font is then cut down only once."""
    source: Any = PdfReader(io.BytesIO(document)).pages
    resources = source[0]["/Resources"]  # which all pages share
    images = dict(resources["/XObject"])
    files = []
    for page in source:
        commands = ContentStream(None, None)
        commands.set_data(_rounded(page["/Contents"].get_data()))
        used = [name.decode() for name in re.findall(rb"(/\w+)\s+Do\b", commands.get_data())]
        resources[NameObject("/XObject")] = DictionaryObject(
            {NameObject(name): images[name] for name in used}
        )
        del page["/Contents"]
        writer, content = PdfWriter(), io.BytesIO()
        writer.metadata = None
        writer.add_page(page).replace_contents(commands.flate_encode())
        writer.write(content)
        files.append(content.getvalue())
    return files
