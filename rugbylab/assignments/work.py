"""One student's marks: nbgrader's, the lecturer's, and their total."""

from dataclasses import dataclass, field

from nbformat import NotebookNode

from rugbylab.assignments.handouts import Student
from rugbylab.assignments.sheets import RUBRIC

N_TESTS = 5  # the last cells of a notebook that has been marked
TOO_SLOW = {"CellTimeoutError", "KeyboardInterrupt"}


@dataclass
class Work:
    """A submission, or the lack of one. A student sees all but ``private_notes``."""

    topic: str
    student: Student
    rubric: dict
    file: str = ""
    is_late: bool = False
    is_unmarked: bool = False  # the marker failed, so there is no total
    paragraph: str = ""
    notebook: NotebookNode | None = None
    notes: list[str] = field(default_factory=list)
    private_notes: list[str] = field(default_factory=list)

    def record(self, notebook: NotebookNode | None) -> None:
        """Take the notebook as it ran, and note what went wrong in it."""
        self.notebook = notebook
        if notebook is None:
            self.notes.append("The notebook ended Python, or could not be stopped.")
            return
        errors = errors_in(notebook) - {"WrongAnswer"}
        if errors & TOO_SLOW:
            self.notes.append("A cell took too long, and was stopped.")
        if others := sorted(errors - TOO_SLOW):
            self.notes.append(f"Cells failed with {', '.join(others)}.")
        if not self.paragraph:
            self.notes.append("No paragraph for the coach was found.")

    @property
    def tests(self) -> list[NotebookNode]:
        return self.notebook.cells[-N_TESTS:] if self.notebook else []

    @property
    def scores(self) -> list[float]:
        return [test.metadata.nbgrader.score for test in self.tests] or [0.0] * N_TESTS

    @property
    def paragraph_mark(self) -> float | None:
        """None while there is a paragraph that the lecturer has yet to mark."""
        if self.paragraph and not RUBRIC.keys() <= self.rubric.keys():
            return None
        return sum(self.rubric.get(name, 0.0) for name in RUBRIC)

    @property
    def total(self) -> float | None:
        if self.paragraph_mark is None or self.is_unmarked:
            return None
        total = (
            sum(self.scores) + self.paragraph_mark + self.rubric.get("adjustment", 0)
        )
        return min(max(total, 0.0), 100.0)

    def row(self) -> dict:
        """Return this student's row of marks.csv."""
        return {
            "id": self.student.id,
            "name": self.student.name,
            **{f"question_{n}": score for n, score in enumerate(self.scores, 1)},
            "automatic": sum(self.scores),
            "paragraph": self.paragraph_mark,
            "adjustment": self.rubric.get("adjustment"),
            "total": self.total,
            "late": "yes" if self.is_late else "",
            "notes": " ".join(self.notes + self.private_notes),
            "comment": self.rubric.get("comment", ""),
            "file": self.file,
        }


def errors_in(notebook: NotebookNode) -> set[str]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return {output.ename for output in outputs if output.output_type == "error"}
