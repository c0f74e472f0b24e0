"""Keep a student's variables apart from the lesson's.

Students answer by copying the cell above, names and all. So an answer, or a cell that
the student has added, works on copies, and afterwards the lesson gets its own back.
"""

import ast
import builtins
import html
import re
from contextlib import suppress
from copy import deepcopy
from types import SimpleNamespace
from typing import Any

from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.display import HTML, display
from joblib import hash as fingerprint

from rugbylab.lessons.cells import exercise_in, is_solution, lesson_path, read_cells

Variables = dict[str, Any]


class Workspace:
    """Swaps variables in and out of the notebook, around each of a student's cells."""

    def __init__(self, shell: InteractiveShell, lesson: int) -> None:
        self.shell, self.variables = shell, shell.user_ns
        cells = [c for c in read_cells(lesson_path(lesson)) if c.cell_type == "code"]
        own = [cell for cell in cells if not exercise_in(cell.source)]
        # An id still finds a cell that has been edited, but only JupyterLab sends it.
        self.lesson_cells = {key for c in own for key in (c.id, c.source.strip())}
        self.variables["mine"] = self.mine = SimpleNamespace()
        self.taught = {*_public(self.variables), *_public(vars(builtins))}
        self.added: Variables = {}  # made in new cells, since the lesson's last cell
        self.latest: Variables = {}  # what the student's last cell could see, or made
        self.lab: dict[str, Variables] = {}  # made in each step of the lab
        self.source = ""  # of the cell that is running

    def before_cell(self, cell: ExecutionInfo) -> None:
        self.source, self.saved = cell.raw_cell or "", _public(self.variables)
        keys = {getattr(cell, "cell_id", None), self.source.strip()}
        self.is_students = (
            bool(exercise_in(self.source)) or not keys & self.lesson_cells
        )
        if self.is_students:
            self.own = self._students_variables(self.source)
            self.variables.update(self.own)
            self._lend_copies(self.source)
            self.start = _public(self.variables)

    def after_cell(self, result: object) -> None:
        source, self.source = self.source, ""
        if not source:  # an empty cell, or the one that set this up
            return
        if not self.is_students:
            used = self._names_in(source) & self.variables.keys()
            self.taught |= used | _changed(self.saved, self.variables).keys()
            self.added, self.latest = {}, {}
            return
        made = self._edited_copies() | _changed(self.start, self.variables)
        if is_solution(source):
            self._put_back(self.taught | made.keys() - {"solution"})
        else:
            self._remember(source, made)
            self._put_back(self.taught)

    def _students_variables(self, source: str) -> Variables:
        """An answer starts afresh each time. A new cell carries on from the last."""
        exercise = exercise_in(source)
        if is_solution(source):
            return {}
        if exercise is None:
            return self.latest
        steps = [step for step in sorted(self.lab) if step < exercise]
        steps = steps if exercise.startswith("lab_") else []
        made = {name: self.lab[step][name] for step in steps for name in self.lab[step]}
        return self.added | made

    def _lend_copies(self, source: str) -> None:
        """Copy what a cell mentions, since it may refit a model or edit a table."""
        self.lent = {}
        mentioned = set(re.findall(r"\w+", source)) - {"mine", *self.own}
        for name in mentioned & self.taught & self.saved.keys():
            with suppress(Exception):  # a module, say, can't be copied
                self.variables[name] = deepcopy(self.saved[name])
                self.lent[name] = fingerprint(self.variables[name])

    def _edited_copies(self) -> Variables:
        edited = {}
        for name, as_lent in self.lent.items():
            edited[name] = self.start[name]
            with suppress(Exception):  # what can no longer be hashed was edited
                if fingerprint(edited[name]) == as_lent:
                    del edited[name]
        return edited

    def _remember(self, source: str, made: Variables) -> None:
        exercise = exercise_in(source)
        self.latest = self.own | made
        vars(self.mine).update(made)
        if exercise is None:
            self.added |= made
            for step in self.lab.values():
                step.update({name: made[name] for name in step.keys() & made.keys()})
        elif exercise.startswith("lab_"):
            self.lab[exercise] = made
            return
        if shared := sorted(made.keys() & self.taught):
            display(_notice(shared))

    def _put_back(self, names: set[str]) -> None:
        for name in names:
            self.variables.pop(name, None)
        self.variables.update({n: self.saved[n] for n in names & self.saved.keys()})

    def _names_in(self, source: str) -> set[str]:
        try:
            nodes = ast.walk(ast.parse(self.shell.transform_cell(source)))
        except SyntaxError:
            return set()
        return {node.id for node in nodes if isinstance(node, ast.Name)} - {"_"}


def _public(variables: Variables) -> Variables:
    """Leave out IPython's own records, such as _ and _i3."""
    return {name: value for name, value in variables.items() if name[0] != "_"}


def _changed(before: Variables, after: Variables) -> Variables:
    return {
        name: value
        for name, value in _public(after).items()
        if name not in before or before[name] is not value
    }


def _notice(names: list[str]) -> HTML:
    listed = ", ".join(f"<code>{html.escape(name)}</code>" for name in names)
    return HTML(
        f"<small>The lesson's own cells won't see your {listed}, so nothing below "
        f"will change. To look at yours, use a new cell now, or "
        f"<code>mine.{html.escape(names[0])}</code> at any time.</small>"
    )


def keep_apart(shell: InteractiveShell, lesson: int) -> None:
    """Start a `Workspace`, unless this kernel has one."""
    hooks = shell.events.callbacks["pre_run_cell"]
    if not any(isinstance(getattr(h, "__self__", None), Workspace) for h in hooks):
        workspace = Workspace(shell, lesson)
        shell.events.register("pre_run_cell", workspace.before_cell)
        shell.events.register("post_run_cell", workspace.after_cell)
