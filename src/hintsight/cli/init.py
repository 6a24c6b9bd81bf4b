"""`hintsight init`: writes a project folder, for those who installed the package without its repository."""

from argparse import Namespace
from pathlib import Path

from hintsight.errors import InputError
from hintsight.pipeline import files
from hintsight.pipeline.config import CONFIG_FILE
from hintsight.pipeline.sources import SHIPPED, copy_shipped_files

SNAKEFILE = """\
# The rules come with the installed package, so this folder keeps working after an upgrade.
# `snakemake --list-rules` describes them. Rules of your own can follow below.

from hintsight.pipeline.sources import SHIPPED


include: SHIPPED / "Snakefile"


workflow.default_target = "all"
"""


def run(arguments: Namespace) -> int:
    write_workflow(arguments.folder)
    print(f"Wrote the workflow into {arguments.folder}. Run there: snakemake --cores all")
    return 0


def write_workflow(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder: name a new or empty one")
    files.write(folder / "Snakefile", SNAKEFILE)
    files.write(folder / CONFIG_FILE, (SHIPPED / CONFIG_FILE).read_bytes())
    copy_shipped_files(folder)
