"""Have nbgrader run one submission, and mark it with the hidden tests."""

import io
import logging
import os
import re
import sysconfig
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.converters import Autograde, GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, GetGrades, LimitOutput, SaveAutoGrades
from nbgrader.utils import setenv

from rugbylab.assignments import topics
from rugbylab.assignments.handouts import Student, data_file, is_test

MOST_TIMEOUTS = 3
QUIET = "--IPKernelApp.log_level=ERROR"


class MarkingError(Exception):
    """nbgrader failed, which may be no fault of the student's."""


class ExecuteThenTest(Execute):
    """Bring in the key only after the student's cells have run, and never on disk."""

    key: dict
    n_timeouts = 0
    gave_up = False

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        first_test = [cell.metadata.get("nbgrader") for cell in nb.cells].count(None)
        nb.cells.insert(first_test, new_code_cell(f"_key = {self.key!r}"))
        try:
            super().preprocess(nb, resources)
        except (DeadKernelError, TimeoutError):
            self.gave_up = True
            raise
        del nb.cells[first_test]
        return nb, resources

    def on_cell_executed(self, **event: Any) -> None:
        super().on_cell_executed(**event)
        error = event["execute_reply"]["content"].get("ename")
        self.n_timeouts += error == "CellTimeoutError"
        if self.n_timeouts > MOST_TIMEOUTS:
            raise TimeoutError


@contextmanager
def autograder(topic: str, timeout: int) -> Iterator[Callable]:
    """Set up an nbgrader course in a scratch folder. Give a function that marks in it.

    The function takes a `Student` and their cells. It returns the notebook as it ran,
    with a score in each test's metadata, or None if Python died or wouldn't stop.
    """
    # nbgrader runs alembic by name, which fails unless the environment is activated.
    programs = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        setenv(PATH=programs),
        warnings.catch_warnings(action="ignore"),  # nbgrader's, about its database
    ):
        root = Path(scratch).resolve()
        course = CourseDirectory(root=str(root), assignment_id=topic)
        _write(topics.source(topic), root / "source" / topic / f"{topic}.ipynb")
        GenerateAssignment(course).start()
        yield partial(_autograde, root, topic, timeout)


def _autograde(
    root: Path, topic: str, timeout: int, student: Student, cells: list[dict]
) -> NotebookNode | None:
    place, data = (
        Path(student.id, topic, f"{topic}.ipynb"),
        data_file(topic, student.id),
    )
    _write(_with_tests(topic, cells, data), root / "submitted" / place)
    (root / "submitted" / place).with_name(data).write_text(student.data, "utf-8")
    log, errors = logging.Logger("nbgrader", logging.ERROR), io.StringIO()
    log.addHandler(logging.StreamHandler(errors))
    execute = ExecuteThenTest(timeout=timeout, extra_arguments=[QUIET], log=log)
    execute.key = student.key
    course = CourseDirectory(root=str(root), assignment_id=topic, student_id=student.id)
    steps = [execute, LimitOutput(max_lines=100), SaveAutoGrades, GetGrades]
    try:
        Autograde(course, autograde_preprocessors=steps, log=log).start()
    except NbGraderException as error:
        if execute.gave_up:
            return None
        causes = re.findall(r"^[\w.]+: .*", errors.getvalue(), re.MULTILINE)
        raise MarkingError(causes[-1] if causes else error) from None
    return nbformat.read(root / "autograded" / place, as_version=4)


def _with_tests(topic: str, cells: list[dict], data: str) -> NotebookNode:
    """Put the tests after all of a student's cells, so that they can't be edited."""
    notebook = topics.source(topic)
    # A path to the data on the student's own computer becomes just the file's name.
    own_path = re.compile(rf"""(["'])[^"'\n]*[/\\]{re.escape(data)}\1""")
    notebook.cells = [
        new_code_cell(own_path.sub(f'"{data}"', cell["source"]))
        if cell["type"] == "code"
        else new_markdown_cell(cell["source"])
        for cell in cells
    ] + list(filter(is_test, notebook.cells))
    return notebook


def _write(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
