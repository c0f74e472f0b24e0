"""A small class goes from its list to its marks, by the documented commands."""

import json
import re
import shutil
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell

from rugbylab.assignments import server, topics
from rugbylab.assignments.command import main

pytest.importorskip("nbgrader", reason="the assignments extra is not installed")

from rugbylab.assignments import autograde, handouts

CLASS = {
    "001": "Right",
    "0011": "Partly",
    "3": "Blank",
    "4": "Copied",
    "5": "Tampered",
    "6": "Broken",
    "7": "=Missing",
    "8": "Crashed",
}
SECRET = "a secret for the tests"
PARAGRAPH = "A hard week <script>flattens</script> the legs."


def make(folder, names, secret=SECRET):
    folder.mkdir(exist_ok=True)
    (folder / "secret.txt").write_text(secret)
    rows = "".join(f"{id},{name}\n" for id, name in names.items())
    (folder / "class.csv").write_text(f"id,name\n{rows}")
    main(["make", "mixed", str(folder / "class.csv"), f"--folder={folder}"])


def mark(folder, *options):
    main(["mark", "mixed", str(folder / "download"), f"--folder={folder}", *options])
    latest = max((folder / "mixed").glob("results-*"))
    return pd.read_csv(latest / "marks.csv", dtype=str).fillna("").set_index("id")


def solved(folder, id, **changes):
    """Fill in a student's handout with the worked solutions, and then any changes."""
    notebook = nbformat.read(folder / f"mixed/handouts/{id}/mixed_{id}.ipynb", 4)
    source = topics.source("mixed").cells
    answers = {c.id: c.source for c in source if c.id.startswith("answer")}
    for cell in notebook.cells:
        cell.source = (answers | {"coach": PARAGRAPH} | changes).get(
            cell.id, cell.source
        )
    return notebook


def upload(folder, name, notebook):
    path = folder / "download" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
    path.write_text(text, encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class [2027]")
    make(folder, CLASS)
    own_path = 'squad = pd.read_csv(r"C:\\Users\\me\\simulated_mixed_001.csv")'
    upload(folder, "right_50_900_work.ipynb", solved(folder, "001", answer_2=""))
    upload(
        folder, "right_LATE_50_901_work-1.ipynb", solved(folder, "001", load=own_path)
    )
    slip = 'answer_5 = -model.coefficients_.loc["venueHome", ["lower", "upper"]]'
    partly = solved(folder, "0011", answer_1="def my_icc(:", answer_5=slip)
    upload(folder, "CW_0011_attempt_2027-03-01-14-05-59_work.ipynb", partly)
    shutil.make_archive(folder / "download/mixed_3", "zip", folder / "mixed/handouts/3")

    key = json.loads((folder / "mixed/keys/001.json").read_text())["key"]
    typed = {name: f"{name} = {answer['right']}" for name, answer in key.items()}
    copied = solved(folder, "001", **typed)
    upload(folder, "Copied_3_assignsubmission_file/mixed_001.ipynb", copied)

    # Changes the data, and brings test cells of its own that pass or are skipped.
    file = '"simulated_mixed_5.csv"'
    edit = f"squad = pd.read_csv({file})[::3]\nsquad.to_csv({file})"
    tampered = solved(folder, "5", load=edit, answer_1="", coach="")
    for test in filter(handouts.is_test, topics.source("mixed").cells):
        test.source, test.metadata.tags = "pass", ["skip-execution"]
        tampered.cells.append(test)
    upload(folder, "5/mixed_5.ipynb", tampered)
    upload(folder, "5/simulated_mixed_5.csv", "jump\n1\n")

    upload(folder, "mixed_6.ipynb", nbformat.writes(solved(folder, "6"))[:500])
    upload(
        folder, "mixed_8.ipynb", solved(folder, "8", imports="import os; os._exit(1)")
    )
    upload(folder, "whose.docx", "")
    before = contents(folder)
    return SimpleNamespace(folder=folder, before=before, marks=mark(folder))


def test_each_submission_gets_the_mark_that_it_should(course):
    scores = course.marks.filter(like="question").astype(int).T.to_dict("list")
    assert scores == {
        "001": [10, 15, 15, 15, 15],
        "0011": [0, 15, 15, 15, 0],
        "4": [10, 0, 0, 0, 0],
        **{id: [0] * 5 for id in "35678"},
    }
    for id, words in {
        "001": "not marked: 'right_50_900",
        "0011": "SyntaxError",
        "3": "No paragraph",
        "4": "data file of '001'",
        "6": "No notebook could be read",
        "7": "No submission",
        "8": "ended Python",
    }.items():
        assert words in course.marks.loc[id, "notes"]
    assert list(course.marks.query("late == 'yes'").index) == ["001"]
    assert course.marks.loc[["001", "3", "7"], "total"].tolist() == ["", "0", "0"]
    assert course.marks.loc["7", "name"] == "'=Missing"
    assert (
        course.folder / "mixed/results-1/unplaced.txt"
    ).read_text() == "whose.docx\n"


def test_the_feedback_names_the_slip_and_holds_no_test_or_key(course):
    results = course.folder / "mixed/results-1"
    page = (results / "feedback/0011.html").read_text("utf-8")
    assert "That is away minus home." in page
    assert not re.search("HIDDEN|_key|slips", page)
    assert "&lt;script&gt;flattens" in (results / "paragraphs.html").read_text("utf-8")
    assert len(list(results.glob("feedback/*.html"))) == len(CLASS)


def test_the_rubrics_marks_are_added_and_nothing_is_overwritten(course, monkeypatch):
    home, ran = course.folder / "mixed", []
    monkeypatch.setattr(autograde, "_autograde", lambda *given: ran.append(given[3].id))
    rubric = pd.read_csv(home / "rubric.csv", dtype=str)
    rubric.iloc[0, 2:] = ["10", "7.5", "5", "-10", "Clear, but late."]
    rubric.to_csv(home / "rubric.csv", index=False)
    (home / "results-1/marks.csv").write_text("my own marks")
    mine = contents(home / "results-1") | course.before
    mine[home / "rubric.csv"] = (home / "rubric.csv").read_bytes()

    make(course.folder, CLASS)
    marks = mark(course.folder)
    assert marks.loc["001", ["paragraph", "total"]].tolist() == ["22.5", "82.5"]
    assert "Clear, but late." in (home / "results-2/feedback/001.html").read_text(
        "utf-8"
    )
    assert ran == ["8"]  # the others' results were kept
    assert mine.items() <= contents(course.folder).items()

    again = solved(course.folder, "001", coach="Second thoughts.")
    upload(course.folder, "right_50_902_work-2.ipynb", again)
    assert "changed since you marked it" in mark(course.folder).loc["001", "notes"]


def test_an_endless_cell_costs_only_its_own_marks(tmp_path):
    make(tmp_path, {"1": "Endless"})
    notebook = solved(tmp_path, "1")
    notebook.cells.insert(0, new_code_cell("import time\nwhile True: time.sleep(1)"))
    upload(tmp_path, "mixed_1.ipynb", notebook)
    row = mark(tmp_path, "--timeout=30").loc["1"]
    assert row["automatic"] == "70" and "took too long" in row["notes"]


def test_a_fault_of_the_markers_is_not_a_mark_of_nought(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("The disk is full")

    monkeypatch.setattr(autograde.ExecuteThenTest, "preprocess", fail)
    make(tmp_path, {"1": "Unlucky"})
    upload(tmp_path, "mixed_1.ipynb", solved(tmp_path, "1", coach=""))
    row = mark(tmp_path).loc["1"]
    assert row["total"] == "" and "OSError: The disk is full" in row["notes"]


def test_the_data_depends_on_the_id_and_the_secret_alone(course, tmp_path):
    def data(folder, id):
        return (folder / f"mixed/handouts/{id}/simulated_mixed_{id}.csv").read_text()

    make(tmp_path / "same", {"4": ""})
    make(tmp_path / "other", {"4": ""}, secret=SECRET + "!")
    assert data(tmp_path / "same", "4") == data(course.folder, "4")
    assert data(tmp_path / "other", "4") != data(course.folder, "4")
    assert len({data(course.folder, id) for id in CLASS}) == len(CLASS)
    with pytest.raises(SystemExit, match="could be guessed"):
        make(tmp_path / "short", {"4": ""}, secret="4817")


@pytest.mark.parametrize("topic", topics.TOPICS)
def test_a_handout_holds_nothing_that_gives_the_answers(topic):
    notebook = handouts.handout(topic, "42")
    nbformat.validate(notebook)
    text = nbformat.writes(notebook)
    assert not re.search("SOLUTION|HIDDEN|random_state|simulate_|STUDENT|BLANK", text)
    blanks = [cell.source for cell in notebook.cells if cell.id.startswith("answer")]
    assert [source.split("\n")[-1].strip() for source in blanks] == [
        "return ...",
        *(f"answer_{number} = ..." for number in range(2, 6)),
    ]
    assert max(source.count("\n") for source in blanks) == 2
    graded = [cell.metadata.get("nbgrader", {}) for cell in topics.source(topic).cells]
    assert sum(cell.get("points", 0) for cell in graded) == 100


def test_nbgraders_menus_are_hidden_unless_it_has_been_set_up(tmp_path, monkeypatch):
    monkeypatch.setattr(server, "jupyter_config_path", list)

    def settings():
        app = SimpleNamespace(root_dir=tmp_path, web_app=SimpleNamespace(settings={}))
        server._load_jupyter_server_extension(app)
        return app.web_app.settings

    page = {"federated_extensions": [{"name": "@jupyter/nbgrader"}, {"name": "other"}]}
    shown = settings()["page_config_hook"](None, page)
    assert shown == {"federated_extensions": [{"name": "other"}]}
    (tmp_path / "nbgrader_config.py").touch()
    assert settings() == {}
