"""What the workers inherit. None of our own code is here: each step imports that afresh."""

import gc

import matplotlib.backends.backend_agg
import matplotlib.backends.backend_pdf  # noqa: F401
import pylatexenc.latex2text  # noqa: F401
import seaborn  # noqa: F401
import snakemake.cli  # noqa: F401  (a worker loads the program that started it)
from numba.core.registry import cpu_target

cpu_target.target_context.refresh()  # loads the compiler, which even a cached kernel needs
gc.freeze()  # else every worker's collector would walk, and so copy, all of this
