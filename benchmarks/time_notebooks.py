"""Run All, from starting the kernel, on one core as on Binder (Linux only)."""

import os
import runpy
from functools import partial

import nbformat
from timing import PRINT_PEAK_KB, report, seconds

from rugbylab._core.folders import NOTEBOOKS

run = runpy.run_path(str(NOTEBOOKS.parent / "tools/refresh.py"))["run"]
cores = os.sched_getaffinity(0)
os.sched_setaffinity(0, {min(cores)})  # the kernels inherit this
for pattern in ["*.ipynb", "templates/*.ipynb", "case_studies/*.ipynb"]:
    for path in sorted(NOTEBOOKS.glob(pattern)):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PRINT_PEAK_KB))
        (taken,) = seconds(partial(run, notebook, path.parent), repeats=1)
        peak = int(notebook.cells[-1].outputs[0].text) / 1000
        name = path.relative_to(NOTEBOOKS).with_suffix("")
        report(name, taken, note=f"peak {peak:.0f} MB")
os.sched_setaffinity(0, cores)
