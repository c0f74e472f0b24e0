"""From a download of submissions to a table of marks and each student's feedback."""

import hashlib
import itertools
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import nbformat
import pandas as pd
from nbformat import NotebookNode
from tqdm import tqdm

from rugbylab._core.checks import listing
from rugbylab.assignments import pages, sheets
from rugbylab.assignments.autograde import MarkingError, autograder
from rugbylab.assignments.handouts import NO_PARAGRAPH, Student, handout, read_students
from rugbylab.assignments.submissions import Upload, read_uploads, sort_by_student
from rugbylab.assignments.work import TOO_SLOW, Work, errors_in

LAST_QUESTION = "## 6."
WORTH_ANOTHER_TRY = {*TOO_SLOW, "ModuleNotFoundError"}  # the marker can mend these


def mark(
    topic: str, download: Path, folder: Path, timeout: int
) -> tuple[Path, list[Work], list[str]]:
    """Mark a class, and write the results into a new folder.

    Returns that folder, each student's work, and the files that fit no student.
    """
    home = folder / topic
    if not (students := read_students(home)):
        raise ValueError(
            f"{home} has no keys. Run this where you made the handouts for {topic}, "
            "or give that place with --folder."
        )
    if home.resolve().is_relative_to(download.resolve()):
        raise ValueError(
            f"{download} holds the handouts. Give the submissions' folder."
        )
    names = {student.id: student.name for student in students}
    uploads, unplaced = sort_by_student(read_uploads(download), names, topic)
    rubric = sheets.read_rubric(home / "rubric.csv", names)
    works = []
    (home / "marked").mkdir(exist_ok=True)
    with autograder(topic, timeout) as autograde:
        for student in tqdm(students, "Marking", leave=False):
            work = Work(topic, student, rubric.get(student.id, {}))
            if cells := _choose(work, uploads[student.id]):
                work.paragraph = _paragraph(cells, handout(topic, student.id))
                try:
                    work.record(_run_once(autograde, student, cells, home / "marked"))
                except MarkingError as error:
                    work.is_unmarked = True
                    work.notes.append(f"It could not be marked ({error}).")
                _check_paragraph(work, home / "marked")
            works.append(work)
    left_over = [upload.path for upload in unplaced]
    return _write_results(works, left_over, home), works, left_over


def _choose(work: Work, uploads: list[Upload]) -> list[dict] | None:
    """Pick the latest attempt at this assignment, and note what else there was."""
    topic, student = work.topic, work.student
    blank = {cell.source for cell in handout(topic, student.id).cells}

    def preference(upload: Upload) -> tuple:
        sources = {cell["source"] for cell in upload.cells or []} - {""}
        is_attempt = any("answer_" in source for source in sources) and sources - blank
        return bool(is_attempt), bool(upload.issued_to(topic)), upload.order

    notebooks = sorted((each for each in uploads if each.cells), key=preference)
    others = [each for each in uploads if not each.cells]
    if not notebooks:
        files = listing([each.path for each in others])
        work.notes.append(
            f"No notebook could be read from {files}." if others else "No submission."
        )
        return None
    *earlier, chosen = notebooks
    work.file, work.is_late = chosen.path, chosen.is_late(student.name)
    extra = [each for each in others if not each.path.endswith((".csv", ".txt"))]
    if passed_over := [each.path for each in earlier + extra]:
        work.notes.append(f"Also sent, and not marked: {listing(passed_over)}.")
    if strangers := [id for id in chosen.issued_to(topic) if id != student.id]:
        work.private_notes.append(f"Names the data file of {listing(strangers)}.")
    return chosen.cells


def _paragraph(cells: list[dict], blank: NotebookNode) -> str:
    """Gather the text that a student has added under the last question."""
    ours = {cell.source for cell in blank.cells}
    asks = [n for n, c in enumerate(cells) if c["source"].startswith(LAST_QUESTION)]
    added = [
        cell["source"].replace(NO_PARAGRAPH, "")
        for cell in cells[asks[0] if asks else 0 :]
        if cell["source"] not in ours
        and (cell["type"] != "code" or cell["id"] == "coach")
    ]
    return "\n\n".join(added).strip()


def _run_once(
    autograde: Callable, student: Student, cells: list[dict], cache: Path
) -> NotebookNode | None:
    """Keep each notebook as it ran, so that adding the rubric's marks is quick."""
    contents = json.dumps([asdict(student), cells]).encode()
    path = cache / f"{student.id}_{hashlib.sha256(contents).hexdigest()[:12]}.ipynb"
    if path.exists():
        return nbformat.read(path, as_version=4)
    notebook = autograde(student, cells)
    if notebook and not errors_in(notebook) & WORTH_ANOTHER_TRY:
        nbformat.write(notebook, path)
    return notebook


def _check_paragraph(work: Work, cache: Path) -> None:
    """Notice a resubmission, if the rubric's marks are still those of the last one."""
    path = cache / f"{work.student.id}_paragraph.json"
    now = {"marks": work.rubric, "paragraph": work.paragraph}
    before = json.loads(path.read_text("utf-8")) if path.exists() else now
    if work.rubric and before["marks"] == work.rubric and before != now:
        work.private_notes.append("The paragraph has changed since you marked it.")
    else:
        path.write_text(json.dumps(now), "utf-8")


def _write_results(works: list[Work], left_over: list[str], home: Path) -> Path:
    fresh = (home / f"results-{number}" for number in itertools.count(1))
    results = next(path for path in fresh if not path.exists())
    (results / "feedback").mkdir(parents=True)
    sheets.write(pd.DataFrame([work.row() for work in works]), results / "marks.csv")
    (results / "paragraphs.html").write_text(pages.paragraphs(works), "utf-8")
    for work in works:
        page = results / "feedback" / f"{work.student.id}.html"
        page.write_text(pages.feedback(work), "utf-8")
    if left_over:
        (results / "unplaced.txt").write_text("\n".join(left_over) + "\n", "utf-8")
    return results
