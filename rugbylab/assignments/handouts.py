"""From a class list to each student's notebook, data and key."""

import hmac
import json
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions
from tqdm import tqdm

from rugbylab._core.folders import NOTEBOOKS
from rugbylab.assignments import topics
from rugbylab.assignments.sheets import id_key, read_class

SHORTEST_SECRET = 16  # a student could try every short one against their own data
NO_PARAGRAPH = "*Double-click here, and write your paragraph in place of this line.*"


@dataclass
class Student:
    """What the lecturer keeps of one student's assignment."""

    id: str
    name: str
    key: dict[str, dict]  # each `Answer`'s fields
    data: str  # the text of the CSV file


def data_file(topic: str, student: str) -> str:
    return f"simulated_{topic}_{student}.csv"


def seed_for(secret: str, topic: str, student: str) -> int:
    """Neither the secret nor a classmate's seed can be worked out from a seed."""
    message = f"{topic} {id_key(student)}".encode()
    return int.from_bytes(hmac.digest(secret.encode(), message, "sha256")[:16])


def hand_out(topic: str, class_list: Path, folder: Path) -> tuple[int, int]:
    """Write the handouts that aren't there yet. Return how many are new, and kept."""
    names, secret = read_class(class_list), _secret(folder)
    home, n_new = folder / topic, 0
    issued = {id_key(student.id): student for student in read_students(home)}
    (home / "keys").mkdir(parents=True, exist_ok=True)
    for number, name in tqdm(names.items(), "Handouts", leave=False):
        student = issued.get(id_key(number))
        if student is None:
            data, key = topics.draw(topic, seed_for(secret, topic, number))
            student = Student(number, name, {k: asdict(key[k]) for k in key}, data)
            n_new += 1
        student.name = name or student.name
        record = home / "keys" / f"{student.id}.json"
        record.write_text(json.dumps(asdict(student), indent=1), encoding="utf-8")
        files = {
            f"{topic}_{student.id}.ipynb": nbformat.writes(handout(topic, student.id)),
            data_file(topic, student.id): student.data,
        }
        for file, text in files.items():
            path = home / "handouts" / student.id / file
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.write_text(text, encoding="utf-8")
    return n_new, len(names) - n_new


def read_students(home: Path) -> list[Student]:
    """Everyone who has been given the assignment in this folder."""
    records = sorted((home / "keys").glob("[!.]*.json"))
    return [Student(**json.loads(path.read_text("utf-8"))) for path in records]


def handout(topic: str, student: str) -> NotebookNode:
    """Return a notebook without its solutions, hidden tests or notes for the marker."""
    notebook = topics.source(topic)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if not is_test(cell) and "marker" not in cell.metadata.get("tags", [])
    ]
    stub = {"python": "# Your working goes here.\nBLANK ..."}
    ClearSolutions(code_stub=stub, text_stub=NO_PARAGRAPH).preprocess(notebook, {})
    for cell in notebook.cells:
        blank = "return" if cell.source.startswith("def ") else f"{cell.id} ="
        cell.source = cell.source.replace("BLANK", blank).replace("STUDENT", student)
        cell.metadata = {}
    first_lesson = nbformat.read(NOTEBOOKS / "00_start_here.ipynb", as_version=4)
    notebook.cells[1:1] = [  # the cell that installs rugbylab on Colab
        cell for cell in first_lesson.cells if "setup" in cell.metadata.get("tags", [])
    ]
    return notebook


def is_test(cell: NotebookNode) -> bool:
    return "### BEGIN HIDDEN TESTS" in cell.source


def _secret(folder: Path) -> str:
    path = folder / "secret.txt"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    secret = path.read_text(encoding="utf-8-sig").strip()
    if len(secret) < SHORTEST_SECRET:
        raise ValueError(
            f"The secret in {path} could be guessed. Make it {SHORTEST_SECRET} "
            "characters or more, or delete the file to have one made for you."
        )
    return secret
