"""Tell apart the cells of a lesson: its own, the answers and the worked solutions."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from traitlets.utils.bunch import Bunch

from rugbylab._core.folders import NOTEBOOKS

LESSONS = sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
# The headings that end a lesson's core, which is the part that fits one class.
PART_HEADINGS = {
    "## Going deeper": "Going deeper",
    "## Lab": "Lab",
    "## Go further": "End",
}


def lesson_path(number: int) -> Path:
    """Find the lesson as it was published."""
    for path in LESSONS:
        if int(path.name[:2]) == number:
            return path
    raise ValueError(f"There is no lesson {number}.")


def read_cells(path: Path) -> list[Bunch]:
    # Importing nbformat would add seconds to every lesson's first cell.
    cells = json.loads(path.read_bytes())["cells"]
    return [Bunch(cell, source="".join(cell["source"])) for cell in cells]


def is_solution(source: str) -> bool:
    """Go by the first line, because the kernel is not told a cell's tags."""
    return source.startswith("# Solution: click to open")


def exercise_in(source: str) -> str | None:
    """Name the exercise that a cell checks, if it checks one.

    Examples
    --------
    >>> exercise_in("exercises.p_value.check(my_p)")
    'p_value'
    """
    check = re.search(r"\bexercises\.(\w+)\.check\(", source)
    return check[1] if check else None


def parts_of(cells: Sequence[Mapping[str, str]]) -> list[str]:
    """Say which part each cell is in: "Core", "Going deeper", "Lab" or "End"."""
    parts, part = [], "Core"
    for cell in cells:
        for heading, name in PART_HEADINGS.items():
            if cell["cell_type"] == "markdown" and cell["source"].startswith(heading):
                part = name
        parts.append(part)
    return parts
