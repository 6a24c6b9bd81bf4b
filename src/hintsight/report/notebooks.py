"""The step that executes the notebooks."""

import os
import tempfile
from pathlib import Path

import jupytext
import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from hintsight.pipeline import files
from hintsight.pipeline.layout import PRESET_VARIABLE, Layout


def run(preset: str, stories: list[str]) -> None:
    """One kernel serves them all, reset in between: starting one costs more than running a notebook."""
    os.environ[PRESET_VARIABLE] = preset
    notebooks = {Path(story).stem: jupytext.read(story, fmt="py:percent") for story in stories}
    reset = "get_ipython().reset()"
    cells = [cell for book in notebooks.values() for cell in (nbformat.v4.new_code_cell(reset), *book.cells)]
    with tempfile.TemporaryDirectory() as sockets:
        # Files rather than ports, so that no network is needed, not even loopback.
        kernel = AsyncKernelManager(kernel_name="python3", transport="ipc", ip=f"{sockets}/kernel")
        together = nbformat.v4.new_notebook()
        together.cells = cells
        client = NotebookClient(together, km=kernel, record_timing=False, shutdown_kernel="immediate")
        client.execute(cleanup_kc=True)
    for name, book in notebooks.items():
        for number, cell in enumerate(book.cells):
            cell.id = f"cell-{number}"
        for count, cell in enumerate((cell for cell in book.cells if cell.cell_type == "code"), 1):
            cell.execution_count = count
        files.write(Layout(preset).notebook(name), nbformat.writes(book))
