"""The step that executes the notebooks."""

import os
import re
import tempfile
from pathlib import Path

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.pipeline.layout import PRESET_VARIABLE, Layout

LONGEST_SOCKET_FOLDER = 64  # a socket's whole path may have about 100 bytes
RESET = """
get_ipython().reset()
import sys
if "matplotlib.pyplot" in sys.modules:
    sys.modules["matplotlib.pyplot"].close("all")
del sys
"""


def run(preset: str, stories: list[str]) -> None:
    """One kernel serves them all, reset in between: starting one costs more than running a notebook."""
    notebooks = {story: jupytext.read(story, fmt="py:percent") for story in stories}
    together = nbformat.v4.new_notebook()
    together.cells = [
        cell for book in notebooks.values() for cell in (nbformat.v4.new_code_cell(RESET), *book.cells)
    ]
    try:
        _execute(together, preset)
    except CellExecutionError as error:
        failed = (story for story, book in notebooks.items() if any(map(_has_error, book.cells)))
        print(error)
        raise InputError(f"a cell of {next(failed)} raised {error.ename}: {error.evalue}") from None
    for story, book in notebooks.items():
        _make_repeatable(book)
        files.write(Layout(preset).notebook(Path(story).stem), nbformat.writes(book))


def _execute(book: nbformat.NotebookNode, preset: str) -> None:
    """In this Python, and with none of the user's settings for Jupyter, IPython or Matplotlib."""
    short = len(os.fsencode(tempfile.gettempdir())) <= LONGEST_SOCKET_FOLDER
    with tempfile.TemporaryDirectory(dir=None if short else "/tmp") as folder:
        Path(folder, "matplotlibrc").touch()
        environment = os.environ | {
            PRESET_VARIABLE: preset,
            "IPYTHONDIR": folder,
            "MATPLOTLIBRC": folder,
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "PYTHONHASHSEED": "0",
            "PYTHONSTARTUP": "",
        }
        kernel = AsyncKernelManager(
            kernel_name="python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            # Files rather than ports, so that no network is needed, not even loopback.
            transport="ipc",
            ip=f"{folder}/kernel",
        )
        client = NotebookClient(book, km=kernel, record_timing=False, shutdown_kernel="immediate")
        client.execute(cleanup_kc=True, env=environment)


def _has_error(cell: nbformat.NotebookNode) -> bool:
    return any(output.output_type == "error" for output in cell.get("outputs", ()))


def _make_repeatable(book: nbformat.NotebookNode) -> None:
    """Takes out what differs between runs: ids, counts, progress bars, addresses and how text was chunked."""
    for number, cell in enumerate(book.cells):
        cell.id = f"cell-{number}"
    for count, cell in enumerate((cell for cell in book.cells if cell.cell_type == "code"), 1):
        cell.execution_count, outputs, cell.outputs = count, cell.outputs, []
        for output in outputs:
            if "execution_count" in output:
                output.execution_count = count
            if plain := output.get("data", {}).get("text/plain"):
                output.data["text/plain"] = re.sub(r" at 0x[0-9a-f]+", "", plain)
            if output.get("name") == "stderr":
                print(output.text, end="")  # a warning belongs in the log
            elif "text" in output and cell.outputs and "text" in cell.outputs[-1]:
                cell.outputs[-1].text += output.text
            else:
                cell.outputs.append(output)
