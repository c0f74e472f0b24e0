"""Run All, from starting the kernel, on one core as on Binder (Linux only).

A lesson's core is everything before "Going deeper". Set ONLY to part of a name to
time just some of the notebooks.
"""

import os
import runpy
import time

import nbformat
from timing import PRINT_PEAK_KB, in_words, report

from rugbylab._core.folders import NOTEBOOKS

AFTER_THE_CORE = ("## Going deeper", "## Lab", "## Go further")
PRINT_CLOCKS = "print(__import__('time').time(), __import__('time').process_time())"

run = runpy.run_path(str(NOTEBOOKS.parent / "tools/refresh.py"))["run"]


def time_notebook(path, name):
    notebook = nbformat.read(path, as_version=4)
    cells = notebook.cells
    clocks, memory = map(nbformat.v4.new_code_cell, [PRINT_CLOCKS, PRINT_PEAK_KB])
    ends = [i for i, cell in enumerate(cells) if cell.source.startswith(AFTER_THE_CORE)]
    if has_core := path.parent == NOTEBOOKS:
        cells.insert(min(ends, default=len(cells)), clocks)
    cells.append(memory)
    start = time.time()
    run(notebook, path.parent)
    whole = time.time() - start
    if has_core:
        end, busy = map(float, clocks.outputs[0].text.split())
        report(f"{name}, the core", end - start, note=f"kernel's CPU {in_words(busy)}")
    report(name, whole, note=f"peak {int(memory.outputs[0].text) / 1000:.0f} MB")


cores = os.sched_getaffinity(0)
os.sched_setaffinity(0, {min(cores)})  # the kernels inherit this
for pattern in ["*.ipynb", "templates/*.ipynb", "case_studies/*.ipynb"]:
    for path in sorted(NOTEBOOKS.glob(pattern)):
        name = str(path.relative_to(NOTEBOOKS).with_suffix(""))
        if os.environ.get("ONLY", "") in name:
            time_notebook(path, name)
os.sched_setaffinity(0, cores)
