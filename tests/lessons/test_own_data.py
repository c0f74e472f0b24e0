import re

import pytest

from rugbylab.data import example_file, read_table
from rugbylab.data.simulate.placement import simulate_preseason, typed_up
from rugbylab.lessons import Form
from rugbylab.lessons.cells import lesson_path, read_cells
from rugbylab.lessons.own_data import exercises, studies, widgets


def test_the_bundled_sheet_is_what_the_simulator_gives():
    text = example_file("preseason.csv").read_text(encoding="utf-8")
    assert text == typed_up(simulate_preseason())


def test_the_sheet_differs_from_the_truth_only_where_its_card_says():
    with pytest.warns(UserWarning, match="Average|forward"):
        sheet = read_table(example_file("preseason.csv"), missing=["DNP"])
    sheet = sheet.drop_duplicates(ignore_index=True)
    wrong = (sheet.ne(simulate_preseason()) & sheet.notna()).stack()
    assert list(wrong.index[wrong]) == [(40, "Player"), (57, "Distance")]
    assert sheet.isna().sum().tolist() == [0, 0, 0, 3, 3, 0, 0, 18]


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("one row and one player too many", "145 rows and 25 players"),
        ("about four marathons", "max 186990.0"),
        ("18 jumps are missing", "Jump 18"),
        ("looks convincing, and it is false", "64 forwards: p = 0.001"),
        ("The false alarm has gone", "12 forwards: p = 0.349"),
        ("about 160 m a week", "Backs minus forwards: 163.8"),
        ("one of a few centimetres", "-1.7 to 4.6"),
        ("only 7 of 20 clubs with 30 players, and in 16 with 90", "30: 7, 90: 16"),
        ("differ by nearly 20 points", "Classifier 61 to 78"),
        ("differ by nearly 20 points", "Random forest 65 to 83"),
        ("run from 65% to 83% after 30 matches", "Random forest 65 to 83"),
        ("about half a point either way", "EPV 2.5 to 3.4"),
        ("to about a percentage point", "HMM 3.6 to 5.7"),
    ],
)
def test_the_prose_agrees_with_the_outputs(pinned, prose, output):
    pinned("10_your_own_data", prose, output)


def test_one_mistyped_cell_ruins_the_correlation():
    explorer = widgets.mistype_a_cell()
    for factor, r in [(10, 0.14), (0.001, 0.43)]:
        explorer.controls["factor"].value = factor
        assert f"r = {r}, and should be 0.70" in explorer.text


def test_no_remedy_mends_cells_that_are_empty_for_a_reason():
    explorer = widgets.lose_some_cells()
    assert "mean of 37.8 cm and an SD of 4.0" in explorer.text
    explorer.controls["reason"].value = "Tired players sit out"
    for remedy in explorer.controls["remedy"].options:
        explorer.controls["remedy"].value = remedy
        assert abs(float(explorer.text.split()[5]) - 37.9) > 1


def test_only_players_means_keep_false_alarms_at_five_per_cent():
    explorer = widgets.repeat_the_players()
    assert explorer.values["weeks"] == 1  # where the two tests are the same test
    explorer.controls["weeks"].value = 6
    assert "40% from every row, 5% from players" in explorer.text


def test_the_range_check_recognises_a_students_slips():
    check = exercises.range_check.check
    assert check(lambda c, low, high: c[(c < low) | (c > high)])
    assert "on a limit" in check(lambda c, a, b: c[(c <= a) | (c >= b)]).message
    assert "for or" in check(lambda c, a, b: c[(c < a) & (c > b)]).message
    assert "which rows" in check(lambda c, a, b: (c < a) | (c > b)).message
    assert "empty cell" in check(lambda c, a, b: c[~c.between(a, b)]).message


def test_nothing_in_the_lesson_can_replace_a_students_file():
    saving = r"\b(?:to_(?:csv|excel|parquet|pickle)|write\w*|save\w*|open)\(.*?\)"
    text = "\n".join(cell.source for cell in read_cells(lesson_path(10)))
    calls = re.findall(saving, text, re.DOTALL)
    assert calls and all('mode="x"' in call for call in calls)


def test_the_answers_to_go_further():
    with pytest.warns(UserWarning, match="Average|forward"):
        sheet = read_table(example_file("preseason.csv"), missing=["DNP"])
    clean = sheet.drop_duplicates().replace({"Player": {"PO7": "P07"}})
    assert len(clean[clean["Distance"] < 60_000].dropna()) == 123
    forwards = clean[clean["Position"] == "Forward"]
    r = forwards.pivot(index="Player", columns="Week", values="Sprint").corr().round(2)
    assert (r.iloc[0, 1], r.iloc[3, 4]) == (0.77, 0.45)


@pytest.mark.parametrize("method", ["Classifier", "Random forest"])
def test_the_unluckiest_small_clubs_do_worse_than_guessing(method):
    assert studies.answers(method)[10].min() < 50


def test_the_form_asks_what_the_lesson_says_and_counts_25_players(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rugbylab.lessons.form.set_up", lambda: None)
    form = Form("plsca", {"FILE": example_file("preseason.csv")})
    form._roles.menus["Jump"].value = "outcome"
    form._roles.menus["Attendance"].value = "ignore"
    form._buttons.children[0].click()
    for words in ["DNP", "pasted in twice", "186,990"]:
        assert words in form._message.value
        form._answers.children[0].click()
    assert "clearly change" in form.report().summary[0]
    assert "25 players" in form.report().notes[0]
