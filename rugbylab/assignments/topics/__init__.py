"""The assignments. Each is a module and an nbgrader source notebook of one name.

The module has ``simulate(rng)``, which gives a student's table, and ``key(table)``,
which gives the answers to questions 2 to 5, or None if one of them is a close call.
"""

import importlib
import io
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd

from rugbylab._core.notes import quiet_notes
from rugbylab.assignments.answers import Answer

TOPICS = ["classifiers", "winning", "plsca", "epv", "hmm", "mixed"]
MOST_DRAWS = 200


def source(topic: str) -> nbformat.NotebookNode:
    """Read an assignment's notebook, with its solutions and hidden tests."""
    return nbformat.read(Path(__file__).with_name(f"{topic}.ipynb"), as_version=4)


def draw(topic: str, seed: int) -> tuple[str, dict[str, Answer]]:
    """Return a student's data, as the text of a CSV file, and its answers.

    Data in which a usual slip would give the right answer is drawn again.
    """
    module = importlib.import_module(f"{__name__}.{topic}")
    rng = np.random.default_rng(seed)
    for _ in range(MOST_DRAWS):
        text = module.simulate(rng).to_csv(index=False, lineterminator="\n")
        with quiet_notes():
            key = module.key(pd.read_csv(io.StringIO(text)))  # as the student reads it
        if key and all(answer.refuses_slips() for answer in key):
            return text, {f"answer_{n}": answer for n, answer in enumerate(key, 2)}
    raise RuntimeError(f"No data for {topic} had clear answers in {MOST_DRAWS} draws.")
