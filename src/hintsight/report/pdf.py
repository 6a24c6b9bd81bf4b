"""Cuts Matplotlib's PDF into a file a page, whose bytes do not depend on the processor.

Processors differ in a result's last digits, and Matplotlib prints positions to 1e-10 of a point.
"""

import io
import re
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

TEXT = rb"\((?:\\.|[^\\)])*\)"
LONG_NUMBER = rb"(?<![\w.])-?\d+\.\d{3,}"
IN_A_PATH = rb"[-\d. ]* [mlc]\n"  # up to the operator for a move, a line or a curve
TOKEN = re.compile(rb"%s|(?P<number>%s)(?=(?P<path>%s)?)" % (TEXT, LONG_NUMBER, IN_A_PATH), re.DOTALL)


def _rounded(commands: bytes) -> bytes:
    def shorten(match: re.Match[bytes]) -> bytes:
        if not match["number"]:
            return match[0]
        # Each marker is placed from the one before, so there the errors add up.
        decimals = 2 if match["path"] else 4
        return b"%.10g" % (round(float(match[0]), decimals) + 0.0)  # the sum turns -0 into 0

    return TOKEN.sub(shorten, commands)


def pages(document: bytes) -> list[bytes]:
    """Saving them together is quicker than one by one, since each font is then cut down only once."""
    source: Any = PdfReader(io.BytesIO(document)).pages
    resources = source[0]["/Resources"]  # which all pages share
    images = dict(resources["/XObject"])
    files = []
    for page in source:
        commands = ContentStream(None, None)
        commands.set_data(_rounded(page["/Contents"].get_data()))
        used = [name.decode() for name in re.findall(rb"(/[\w.-]+)\s+Do\b", commands.get_data())]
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
