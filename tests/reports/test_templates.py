"""From a first cell, or the form's choices, to a page. All the data is simulated."""

import json
import re
import shutil

import nbformat
import numpy as np
import pandas as pd
import pytest
from club_workbook import write_workbook

from rugbylab._core.folders import NOTEBOOKS
from rugbylab.classification import Forest, analyse_matches
from rugbylab.data import column_roles, example_file, load, simulate_league
from rugbylab.lessons import Form
from rugbylab.reports.sources import reading_notes
from rugbylab.reports.templates import NAMES, template
from rugbylab.reports.templates.analysis import Analysis
from rugbylab.reports.templates.mistakes import Mistake, as_lines
from rugbylab.selection import CFS, MRMR


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rugbylab.lessons.form.set_up", lambda: None)


@pytest.fixture(autouse=True)
def without_pictures(monkeypatch):
    monkeypatch.setattr("rugbylab.reports.page.column_png", lambda *_, **__: b"")


def first_cell(name, **changes):
    cell = nbformat.read(NOTEBOOKS / "templates" / f"{name}.ipynb", 4).cells[0]
    exec(cell.source, names := {})
    return names | changes


def follow_the_advice(name, cell, *answers):
    """Type each message's own advice into the first cell, and return the page."""
    for words in answers:
        with pytest.raises(Mistake) as asked:
            Analysis(name, cell).report()
        line = next(x for x in str(asked.value).splitlines()[1:] if re.search(words, x))
        exec(line[re.search(r"[A-Z_]{4,} = ", line).start() :], cell)
    return Analysis(name, cell).report()


def press(form, label):
    buttons = [*form._answers.children, *form._buttons.children, *form._again.children]
    next(b for b in buttons if b.description.startswith(label)).click()


def pick(form, file):
    form._files.children[-1].click()  # look again
    menu = form._files.children[0]
    menu.value = dict(menu.options)[file]


def roles(form):
    return {name: menu.value for name, menu in form._roles.menus.items()}


def squad_form():
    write_workbook("week 8.xlsx")
    form = Form("plsca", first_cell("plsca"))
    pick(form, "week 8.xlsx")
    press(form, "Loads")
    form._roles.menus["Jump (cm)"].value = "outcome"
    press(form, "Make")
    press(form, "No figure")  # what DNP means
    return form


@pytest.mark.parametrize("name", NAMES)
def test_every_line_of_a_first_cell_is_a_setting(name):
    lines = {line for line in first_cell(name) if line.isupper()}
    assert lines <= {setting.name for setting in template(name).settings}
    assert not Form(name, first_cell(name))._message.value


@pytest.mark.parametrize(
    ("name", "line", "words"),
    [
        ("plsca", {"EXCEL_FILE": True}, 'EXCEL_FILE is True.* "results.xlsx"'),
        ("plsca", {"EXCEL_FILE": "absent/a.xlsx"}, "no folder 'absent'"),
        ("plsca", {"BASELINE": ["TD", "PL"]}, "BASELINE has 2 .* OUTCOMES has 1"),
        ("plsca", {"LOADS": ["TD", "sprints"]}, "In LOADS: .* no column 'sprints'"),
        ("plsca", {"READING": {"tab": "Loads"}}, "READING has 'tab'.* 'sheet'"),
        ("plsca", {"FILE": "absent.csv"}, "no file 'absent.csv'"),
        ("match_outcomes", {"WORKERS": 0}, "WORKERS is 0"),
        ("match_outcomes", {"TREES": 10**9}, "TREES|trees"),
        ("classifiers", {"PLAYER": None}, "No column has the role 'player'"),
        ("epv", {"KIND": "events"}, "KIND is 'events'.* 'league events'"),
        ("gps", {"N_STATES": "4"}, "N_STATES is '4'.* whole number"),
    ],
)
def test_a_mistake_is_a_line_or_two_in_the_templates_words(name, line, words):
    with pytest.raises(Mistake, match=words) as error:
        Analysis(name, first_cell(name, **line)).report()
    shown = error.value._render_traceback_()
    assert len(shown) <= 2 and not re.search(r"\b[a-z_]+=", " ".join(shown))


def test_advice_about_a_sheet_and_dnp_works_when_typed_into_the_first_cell():
    write_workbook("squad.xlsx")
    cell = first_cell("plsca", FILE="squad.xlsx", PLAYER="athlete", BASELINE=None)
    cell |= {"LOADS": ["High speed m", "gym load"], "OUTCOMES": "jump (cm)"}
    report = follow_the_advice("plsca", cell, "Loads", "missing")
    assert "high speed m" in report.summary[0]


def test_the_form_guesses_roles_and_finds_the_planted_effect():
    form = squad_form()
    assert roles(form) == {
        "No.": "ignore",
        "Athlete": "player",
        "Wk": "week or match",
        "high_speed_m": "indicator (a load)",
        "Gym load": "indicator (a load)",
        "Jump (cm)": "outcome",
        "Notes": "ignore",
    }
    assert "Squad total" in form._checks.value
    assert "high speed m" in form.report().summary[0]


def test_the_choices_written_as_a_first_cell_give_the_same_page():
    form = squad_form()
    exec("\n".join(as_lines(form.settings)), cell := {})
    assert cell["READING"] == {"sheet": "Loads", "missing": ["DNP"]}
    assert Analysis("plsca", cell).report().to_html() == form.report().to_html()


def test_next_week_is_one_click_whether_the_file_grew_or_is_a_new_one(tmp_path):
    squad_form()
    write_workbook("week 8.xlsx", weeks=9)
    write_workbook("week 10.xlsx", weeks=10)
    form = Form("plsca", first_cell("plsca"))
    press(form, "Save the page")
    pick(form, "week 10.xlsx")
    press(form, "Save the page")
    press(form, "Save the page")
    pages = sorted(path.read_text("utf-8") for path in tmp_path.glob("results/*.html"))
    assert ["of 126 cells" in page for page in pages] == [False, False, True]
    assert all("of 140 cells" in page for page in pages[:2])


def test_a_file_saved_again_is_read_again_by_an_open_form():
    form = squad_form()
    before = form.report()
    assert form.report() is before
    write_workbook("week 8.xlsx", weeks=9)
    assert form.report().summary != before.summary


def test_a_line_of_the_first_cell_changed_since_wins_over_the_form():
    form = squad_form()
    form._settings.controls["SEED"].value = "5"
    press(form, "Make")
    assert Analysis("plsca", first_cell("plsca")).settings["SEED"] == 5
    edited = Analysis("plsca", first_cell("plsca", SEED=7)).settings
    assert (edited["SEED"], edited["FILE"]) == (7, "week 8.xlsx")
    other = Analysis("plsca", first_cell("plsca", FILE="other.csv")).settings
    assert (other["SEED"], other["READING"]) == (0, {})
    press(form, "Back to the first cell")
    assert Analysis("plsca", first_cell("plsca")).settings["FILE"] == "training_load"


@pytest.mark.parametrize(
    "text", ["mine", "[]", json.dumps({"rugbylab": 2, "choices": {}})]
)
def test_a_strange_settings_file_is_named_and_left_alone(tmp_path, text):
    (tmp_path / "plsca.settings.json").write_text(text)
    with pytest.raises(Mistake, match=r"plsca\.settings\.json .* Rename or delete"):
        Form("plsca", first_cell("plsca"))
    assert (tmp_path / "plsca.settings.json").read_text() == text


def test_answers_about_one_file_are_not_carried_to_an_unlike_one():
    form = squad_form()
    table = load("training_load").rename(columns={"TD": "distance"})
    table.to_csv("tests.csv")
    pick(form, "tests.csv")
    assert form.settings["READING"] == {}
    assert form.settings["BASELINE"] == {"end_fitness": "start_fitness"}
    assert len(form.settings["LOADS"]) == 12


def test_a_refused_value_goes_back_to_the_one_in_force():
    form = Form("plsca", first_cell("plsca"))
    form._settings.controls["SEED"].value = "seven"
    assert "SEED is" in form._message.value
    assert form._settings.controls["SEED"].value == "0"


def test_a_role_that_the_analyst_changes_is_the_role_that_the_page_uses():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.poisson(20, (96, 3)), columns=["carries", "<b>", "age"])
    table = table.assign(
        Name=np.tile([f"P{n}" for n in range(16)], 6),
        Unit=np.tile(["Back", "Forward"], 48),
        Round=np.repeat(range(1, 7), 16),
    )
    table.to_csv("squad.csv", index=False)
    form = Form("classifiers", first_cell("classifiers"))
    pick(form, "squad.csv")
    assert roles(form)["Round"] == "match" and "<b>" not in form._rows.value
    for name in ["age", "Round"]:
        form._roles.menus[name].value = "ignore"
    report = form.report()
    assert set(report.tables["Differences"].index) == {"carries", "<b>"}
    assert not any("taken to name the match" in note for note in report.notes)
    assert form.settings["INDICATORS"] is None  # so next week's new column comes in


def test_a_gps_column_can_be_ignored_and_a_recording_labelled(tmp_path):
    (tmp_path / "week 1").mkdir()
    shutil.copy(example_file("transition_game.csv"), "week 1/unit 7.csv")
    form = Form("gps", first_cell("gps"))
    pick(form, "week 1/")
    assert "heart_rate" in form.analysis.data()
    pulse = next(name for name, role in roles(form).items() if role == "heart rate")
    form._roles.menus[pulse].value = "ignore"
    assert "heart_rate" not in form.analysis.data()
    player, _ = form._settings.controls["LABELS"]._boxes["unit 7"]
    player.value = "P09"
    assert "P09" in form.report().to_html()


def test_a_row_left_out_by_its_number_is_forgotten_once_the_file_has_changed():
    form = squad_form()
    form.analysis.change(
        {"READING": form.settings["READING"] | {"leave_out": [5, "P03"]}}
    )
    press(form, "Make")

    def left_out():
        return Analysis("plsca", first_cell("plsca")).settings["READING"]["leave_out"]

    assert left_out() == [5, "P03"]
    write_workbook("week 8.xlsx", weeks=9)
    assert left_out() == ["P03"]
    write_workbook("week 9.xlsx", weeks=9)
    pick(form, "week 9.xlsx")
    assert form.settings["READING"]["leave_out"] == ["P03"]


def test_another_librarys_table_is_refused_alike_everywhere():
    table = type("DataFrame", (), {"to_pandas": None, "__module__": "polars.frame"})()
    fits = [lambda t, m=model: m.fit(t, [0, 1]) for model in (CFS(), MRMR(), Forest())]
    for call in [*fits, analyse_matches, column_roles, reading_notes]:
        with pytest.raises(ValueError, match=r"polars table.*to_pandas"):
            call(table)


def test_advice_about_events_and_percentages_works_in_the_first_cell():
    plays = simulate_league(n_teams=4, n_rounds=6)[
        ["match", "team", "x", "y", "reward"]
    ]
    ends = plays["team"] != plays["team"].shift(-1)
    event = np.select([plays["reward"] >= 4, ends], ["Try", "handover"], "Carry")
    sheet = plays.assign(x=plays["x"].clip(0, 100), y=plays["y"] / 0.68, Code=event)
    sheet = sheet.drop(columns="reward").rename(columns={"match": "Fixture"})
    sheet.round(1).to_csv("events.csv", index=False)
    cell = first_cell("epv", FILE="events.csv", KIND="league events", TEAM="team a")
    report = follow_the_advice("epv", cell, "'play'", "try lines")
    assert "Team A" in report.summary[0]
    assert "'Fixture' was taken as the match." in report.notes


def test_a_result_called_w_l_needs_no_setting():
    load("club_matches").rename(columns={"result": "W/L"}).to_csv("a.csv", index=False)
    cell = first_cell("match_outcomes", FILE="a.csv", TREES=5, PERMUTATIONS=19)
    assert (
        "kicks from hand"
        in Analysis("match_outcomes", cell).report().summary[0].lower()
    )


def test_a_choice_made_just_before_the_menus_grow_keeps_its_meaning():
    form = Form("plsca", {"FILE": "monitoring"})
    menus = form._roles.menus
    clicked = menus["week"].options.index("ignore")
    menus["jump"].value = "outcome"  # which adds "baseline of jump"
    menus["week"].index = clicked
    assert form.settings["IGNORE"] == ["week"]
