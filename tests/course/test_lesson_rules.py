"""Every lesson has the same shape, and no student can break it."""

import re
from inspect import getsource, isfunction, ismodule

import joblib
import pytest
from notebook_shell import new_shell

from rugbylab._core.folders import NOTEBOOKS
from rugbylab.lessons.cells import (
    LESSONS,
    exercise_in,
    is_solution,
    parts_of,
    read_cells,
)

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
# Lesson 00 comes first, and lesson 10 follows any one of the others.
each_method = pytest.mark.parametrize(
    "path", [p for p in LESSONS if p.name[:2] not in ("00", "10")], ids=lambda p: p.stem
)
SLOW = re.compile(r"\bfor \w+ in range|\.fit\(|compare\w*\(|analyse_matches|simulate_")
# The worst that an answer can do: change in place, then reassign, every name there is.
SPOIL = """
for _value in [{names}]:
    if isinstance(_value, pd.DataFrame | pd.Series):
        _value.index = _value.index[::-1]
    elif isinstance(_value, np.ndarray):
        _value[...] = 0
    elif isinstance(_value, list | dict | set):
        _value.clear()
    elif hasattr(_value, "fit") and not isinstance(_value, type):
        vars(_value).clear()
{targets} = sum = round = len = list = print = None
# exercises.any_exercise.check(
"""


def code_of(path, *parts):
    cells = read_cells(path)
    return [
        cell.source
        for cell, part in zip(cells, parts_of(cells), strict=True)
        if cell.cell_type == "code"
        and "setup" not in cell.metadata.get("tags", [])
        and (part in parts or not parts)
    ]


class FirstRun:
    """What a cell showed, and the variables that it was given."""

    def __init__(self, run, source):
        self.variables = run.variables
        self.given = self.fingerprints(re.findall(r"\w+", source))
        self.shown = run(source)

    def would_repeat(self):
        """A seeded simulation that is given the very same variables needs no rerun."""
        return self.fingerprints(self.given).items() >= self.given.items()

    def fingerprints(self, names):
        found, names = {}, list(names)
        for name in names:
            if name in found or name not in self.variables:
                continue
            value = self.variables[name]
            if isfunction(value) and value.__globals__ is self.variables:
                names += re.findall(r"\w+", getsource(value))  # what it may read
            is_code = ismodule(value) or callable(value)
            found[name] = id(value) if is_code else fingerprint(value)
        return found


def fingerprint(value):
    try:
        return joblib.hash(value)
    except Exception:  # it can't be pickled, so take it to have changed
        return object()


@each_lesson
def test_any_cell_gives_the_same_again_after_later_cells_and_any_answer(
    path, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    # The lab comes straight after the core, as it would for a class that skips ahead.
    cells = code_of(path, "Core", "Lab") + code_of(path, "Going deeper", "End")
    with new_shell() as run:
        run("import numpy as np, pandas as pd")
        ipythons = set(run.variables) - {"np", "pd"}
        first = [FirstRun(run, source) for source in cells]
        lessons = " ".join(source for source in cells if not exercise_in(source))
        names = (run.variables.keys() - ipythons) & set(
            re.findall(r"\b[^\W_]\w*", lessons)
        )
        names -= {"mine"}
        for source, before in reversed(list(zip(cells, first, strict=True))):
            if "set_up(" in source:
                break  # what comes before it is a beginner's first sum
            if exercise_in(source) or source == cells[-1]:
                run(SPOIL.format(names=", ".join(names), targets=" = ".join(names)))
            if not (SLOW.search(source) and before.would_repeat()):
                assert run(source) == before.shown, source


@each_lesson
def test_the_core_fits_one_class(path):
    cells = read_cells(path)
    core = [c for c, part in zip(cells, parts_of(cells), strict=True) if part == "Core"]
    prose = " ".join(cell.source for cell in core if cell.cell_type == "markdown")
    words = [w for w in re.sub(r"\$.*?\$", "x", prose).split() if re.search(r"\w", w)]
    code = [source for source in code_of(path, "Core") if not is_solution(source)]
    assert len(words) <= 2200
    assert len(code) <= 28
    assert 3 <= sum("widgets." in source for source in code) <= 4
    assert 4 <= sum(bool(exercise_in(source)) for source in code) <= 5
    assert f"set_up(lesson={int(path.name[:2])})" in "".join(code)


@each_lesson
def test_a_widget_has_a_prediction_before_it_and_a_folded_answer_after(path):
    cells = read_cells(path)
    for before, cell, after in zip(cells, cells[1:], cells[2:], strict=False):
        if cell.cell_type == "code" and cell.source.startswith("widgets."):
            assert "**Predict:**" in before.source, cell.source
            assert after.source.startswith("<details><summary>What to notice")
            assert after.source.endswith("</details>"), cell.source


@each_method
def test_a_method_shows_its_source_and_ends_with_a_lab(path):
    assert any("show_source(" in source for source in code_of(path, "Core"))
    lab = [exercise_in(s) for s in code_of(path, "Lab") if not is_solution(s)]
    steps = list(filter(None, lab))
    assert len(steps) >= 3
    assert all(step.startswith(f"lab_{n}_") for n, step in enumerate(steps, 1))


@each_lesson
def test_the_lesson_plan_fits_90_minutes_and_answers_go_further(path):
    plan = (NOTEBOOKS.parent / f"docs/teaching/{path.name[:2]}.md").read_text("utf-8")
    assert sum(map(int, re.findall(r"^\| (\d+) \|", plan, re.MULTILINE))) <= 90
    text = "\n".join(cell.source for cell in read_cells(path))
    asked, answered = (
        re.findall(r"^\d\. ", page.partition("## Go further")[2], re.MULTILINE)
        for page in (text, plan)
    )
    assert asked and answered == asked
