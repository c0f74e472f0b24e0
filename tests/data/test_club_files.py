"""Made-up files, kept as clubs keep them, give the right rows and the right figures."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from pandas.testing import assert_frame_equal

from rugbylab._core.checks import holds_numbers, numeric_table, require_labels
from rugbylab._core.columns import standard_columns
from rugbylab._core.notes import Note
from rugbylab._core.questions import Question
from rugbylab.data import example_file, load, read_table
from rugbylab.plsca import PLSCA

FILES = Path(__file__).parents[1] / "club_files"
pytestmark = pytest.mark.filterwarnings("ignore::rugbylab._core.notes.Note")

SQUAD = pd.read_csv(FILES / "subtotals.csv").query("player.str.startswith('P')")
SQUAD = SQUAD.reset_index(drop=True).astype({"distance": int, "sprint": int})


@pytest.fixture
def saved(tmp_path):
    def save(content):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path = tmp_path / "club.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def answers(ask):
    with pytest.raises(Question) as asked:
        ask()
    return list(asked.value.answers.values())


def summary(rows, label, how="sum"):
    figures = rows.select_dtypes("number").agg([how]).round(1)
    return figures.assign(player=label)


def test_subtotals_and_extremes_are_left_out_and_named():
    with pytest.warns(Note, match="Forwards total.*Backs total.*Max.*Min.*Average"):
        assert_frame_equal(read_table(FILES / "subtotals.csv"), SQUAD)


TOP, BOTTOM = SQUAD[:8], SQUAD[8:]
WITH_SUMMARIES = {
    "after each round": [TOP, summary(TOP, "Total"), BOTTOM, summary(BOTTOM, "Total")],
    "at the top": [summary(SQUAD, "Total"), SQUAD],
    "season": [SQUAD, summary(SQUAD, "Season total")],
    "out of date": [SQUAD, summary(SQUAD[::2], "Total")],
    "unlabelled": [SQUAD, summary(SQUAD, "")],
    "another language": [SQUAD, summary(SQUAD, "Cyfanswm")],
    "a mean by any name": [SQUAD, summary(SQUAD, "Squad", "mean")],
    "headings with sums": [
        summary(SQUAD, "Club"),
        *(summary(TOP, "Pack"), TOP, summary(BOTTOM, "Backs"), BOTTOM),
    ],
    "spread": [SQUAD, summary(SQUAD, "Median", "median"), summary(SQUAD, "SD", "std")],
}


@pytest.mark.parametrize("form", WITH_SUMMARIES)
def test_summaries_are_known_by_their_figures(saved, form):
    sheet = pd.concat(WITH_SUMMARIES[form])[SQUAD.columns]
    assert_frame_equal(read_table(saved(sheet)), SQUAD)
    with pytest.raises(ValueError, match="summar"):
        figures = sheet.set_index("player")
        PLSCA().fit(figures.iloc[:, :2], figures.iloc[:, 2:])


@pytest.mark.parametrize("label", ["Total", "TEAM", ""])
def test_a_rounds_total_may_have_its_number_and_average_a_percentage(saved, label):
    rng, how = (
        np.random.default_rng(1),
        {"round": "max", "a": "sum", "b": "sum", "%": "mean"},
    )
    rows = pd.DataFrame(
        {"round": np.repeat(range(1, 6), 10), "player": [*"ABCDEFGHIJ"] * 5}
    )
    rows[["a", "b", "%"]] = rng.poisson([9, 3, 70], (50, 3))
    totals = rows.groupby(rows.index // 10 * 10 + 9.5).agg(how).assign(player=label)
    assert_frame_equal(read_table(saved(pd.concat([rows, totals]).sort_index())), rows)


def test_the_mean_of_a_scattered_group_is_a_summary(saved):
    squad = SQUAD.assign(unit=["Forward", "Back"] * 8)
    sheet = pd.concat([squad, summary(squad[::2], "Forwards average", "mean")])
    assert_frame_equal(read_table(saved(sheet)), squad)


@pytest.mark.parametrize("name", ["Max", "SD", "Min Lee", "Total Rugby", None])
@pytest.mark.parametrize("row", [0, 15])
def test_a_player_stays_whatever_they_are_called(saved, name, row):
    squad = SQUAD.copy()
    squad.loc[row, "player"] = name
    sheet = pd.concat([squad, summary(squad, "Total")])
    assert read_table(saved(sheet))["distance"].equals(squad["distance"])


def test_one_figure_that_is_the_mean_of_others_proves_nothing(saved):
    table = pd.DataFrame({"player": [*"ABCDE"], "load": [0, 0, 2, 1, 10021]})
    assert_frame_equal(read_table(saved(table)), table)


def test_a_label_that_its_figures_belie_is_asked_about(saved):
    path = saved(SQUAD.replace({"P15": "Mean"}))
    out, kept = answers(lambda: read_table(path))
    assert_frame_equal(read_table(path, **out), SQUAD[:15])
    table = read_table(path, **kept).set_index("player")
    assert PLSCA().fit(table.iloc[:, :2], table.iloc[:, 2:]).n_rows_ == 16


def test_no_player_is_dropped_from_clean_tables_of_small_counts(saved):
    rng = np.random.default_rng(0)
    for _ in range(40):
        counts = rng.poisson(rng.choice([0.3, 1, 3]), (12, rng.integers(2, 6)))
        table = pd.DataFrame(counts).add_prefix("count ")
        table.insert(0, "player", rng.permutation([*"ABCDEFGHIJ", "Max", "SD"]))
        table["grade"] = rng.choice(["Poor", "Average", "Good"], 12)
        assert_frame_equal(read_table(saved(table)), table)


def test_matches_pasted_in_twice_are_refused_by_name(saved):
    matches = SQUAD.assign(player=range(1, 17)).rename(columns={"player": "Match"})
    twice = pd.concat([matches, matches[3:5]], ignore_index=True)
    path = saved(twice)
    with pytest.raises(Question, match=r"18-19 \(Match: '4', '5'\) repeat rows 5-6"):
        read_table(path)
    drop, keep = answers(lambda: read_table(path))
    assert_frame_equal(read_table(path, **drop), matches)
    assert_frame_equal(read_table(path, **keep), twice)
    with pytest.raises(ValueError, match="twice, starting with row 18"):
        PLSCA().fit(twice.iloc[:, 1:3], twice.iloc[:, 3:])


def test_one_repeated_row_is_asked_about_unless_it_is_removed_first():
    sheet = read_table(example_file("preseason.csv"), missing="DNP")
    with pytest.raises(Question, match=r"Row 96 \(Player: 'P16'\) repeats row 95"):
        numeric_table(sheet[["Distance"]])
    for ignore_index in (False, True):
        once = sheet.drop_duplicates(ignore_index=ignore_index)
        assert len(numeric_table(once[["Distance"]])) == 144


@pytest.mark.parametrize("columns", [["x", "y"], ["possession", "ending"]])
def test_plays_may_be_alike_but_a_match_may_not_come_twice(saved, columns):
    plays = load("league_season").query("match <= 6")[["match", "team", *columns]]
    assert plays.duplicated().any()
    assert read_table(saved(plays)).attrs["notes"] == []
    again = pd.concat([plays, plays.query("match == 2")])
    assert len(read_table(saved(again), repeats="drop")) == len(plays)


def test_the_same_run_of_tackles_comes_again_and_again(saved):
    plays = load("league_season")[["match", "team", "tackle", "ending"]]
    assert len(read_table(saved(plays))) == len(plays)


def test_blanks_among_counts_are_asked_about_only_where_they_are_used():
    path = FILES / "blank_zeros.csv"
    assert numeric_table(read_table(path)[["carries"]]).notna().all(axis=None)
    zeros, gaps = answers(lambda: numeric_table(read_table(path)[["steals"]]))
    means = read_table(path, **zeros).groupby("unit")["steals"].mean()
    assert means.to_dict() == {"Back": 0, "Forward": 0.6}
    assert numeric_table(read_table(path, **gaps)[["steals"]]).mean().item() == 1


def test_answers_build_on_one_another(saved):
    path = saved("player,a,b,c\nA,1,,DNP\nB,-,1,nil\nC,2,3,4\nD,1,1,5\n")
    given = {}
    for choice in [0, 1, 0, 1]:
        table = read_table(path, **given).iloc[:, 1:]
        given |= answers(lambda table=table: numeric_table(table))[choice]
    figures = numeric_table(read_table(path, **given).iloc[:, 1:]).fillna(-1)
    assert figures.T.to_numpy().tolist() == [[1, 0, 2, 1], [-1, 1, 3, 1], [-1, 0, 4, 5]]


def test_a_word_among_numbers_is_asked_about_only_where_they_are_used(saved):
    path = saved("Loads\n\nplayer;jump;remark\nA;31,5;ok\nB;DNP;DNP\nC;29,5;2\n")
    table = read_table(path).set_index("player")
    assert holds_numbers(table["jump"]) and not holds_numbers(table["remark"])
    renamed = standard_columns(table, ["y"], columns={"y": "jump"})
    with pytest.raises(Question, match=r"club\.csv: Column 'jump', row 5: 'DNP'"):
        numeric_table(renamed["y"])
    empty, zero = answers(lambda: numeric_table(table[["jump"]]))
    assert read_table(path, **empty)["jump"].mean() == 30.5
    assert read_table(path, **zero).iloc[1].tolist() == ["B", 0, "DNP"]


def test_methods_give_the_spreadsheets_own_row(saved):
    rows = "A,1\n\nB,2\nTotal,3\n,inf\nD,4\n"
    table = read_table(saved("Title\n\n\nplayer,load\n" + rows))
    with pytest.raises(ValueError, match="row 9: the value is infinity"):
        numeric_table(table.sort_values("load")["load"])
    with pytest.raises(ValueError, match="row 9"):
        require_labels(table["player"], "groups", "")


def test_another_librarys_table_is_refused():
    table = pytest.importorskip("pyarrow").table({"x": [1, 2]})
    for enter in (numeric_table, lambda table: standard_columns(table, ["x"])):
        with pytest.raises(ValueError, match=r"a pyarrow table.*to_pandas\(\)"):
            enter(table)


def test_a_week_does_not_settle_the_decimal_mark():
    path = FILES / "decimal_commas.csv"
    table = read_table(path, **answers(lambda: read_table(path))[0])
    assert table["Sprint10"].tolist() == [1.734, 1.802, 1.765]
    assert table["Week"].tolist() == [1.1, 1.2, 1.2]


def test_durations_are_seconds_but_times_of_day_are_not(saved):
    table = read_table(FILES / "durations.csv")
    assert table["Bronco"].tolist() == [295, 310, 319]
    assert table["Played"].tolist() == [4800, 2550, 3910]
    assert read_table(saved("a,Kick-off\nx,15:00\n"))["Kick-off"].tolist() == ["15:00"]


def test_an_unnamed_column_of_remarks_keeps_the_header():
    table = read_table(FILES / "unnamed_notes.csv")
    assert list(table) == ["Player", "Distance", "Tackles", "column 4"]
    assert table["Player"].tolist() == ["A", "B", "C"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1250", "mac_roman", "utf-32"])
def test_any_encoding_is_used_and_a_guess_is_named(saved, encoding):
    path = saved("player,n\nZoë Sláma,1\n".encode(encoding))
    assert read_table(path, encoding=encoding)["player"].item() == "Zoë Sláma"
    if encoding in ("cp1250", "mac_roman"):
        assert "Windows-1252" in read_table(path).attrs["notes"][0]


def test_ids_that_are_equal_as_numbers_are_kept_apart(saved):
    table = read_table(saved("ID,Clip,Time\n1.10,1.1,1.5\n1.1,1.2,1.50\n2.1,1.10,2\n"))
    assert table["ID"].tolist() == ["1.10", "1.1", "2.1"]
    assert table["Clip"].tolist() == ["1.1", "1.2", "1.10"]
    assert table["Time"].tolist() == [1.5, 1.5, 2]


def test_a_workbooks_percentages_durations_and_merged_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Match", "Tackle %", "Ruck %", "Bronco", "Played", "No"])
        sheet.merge_range("A2:A3", 7)
        sheet.write(1, 1, 0.85, book.add_format({"num_format": "0%"}))
        sheet.write(2, 1, "90%")
        sheet.write_column(1, 2, [85, "90%"])
        for place, (form, seconds) in enumerate([("mm:ss", 295), ("[h]:mm:ss", 93600)]):
            times = [datetime.timedelta(seconds=seconds + n) for n in (0, 15)]
            sheet.write_column(
                1, 3 + place, times, book.add_format({"num_format": form})
            )
        sheet.write_formula(1, 5, "=1+1", value=2)
        sheet.write_formula(2, 5, "=1-1", value=0)
    assert read_table(tmp_path / "a.xlsx").to_numpy().tolist() == [
        [7, 0.85, 85, 295, 93600, 2],
        [7, 0.9, 90, 310, 93615, 0],
    ]


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_formulas_with_no_saved_value_are_refused(tmp_path, engine):
    table = pd.DataFrame({"made": [4, 5], "double": ["=2*A2", "=2*A3"]})
    table.to_excel(tmp_path / "a.xlsx", index=False, engine=engine)
    with pytest.raises(ValueError, match="'B2', 'B3' have no saved values"):
        read_table(tmp_path / "a.xlsx")


def test_a_timeline_has_a_row_for_each_instance():
    assert read_table(FILES / "timeline.xml").fillna("").to_dict("list") == {
        "start": [12.5, 24.5, 36.5],
        "end": [20, 32, 44],
        "code": ["Home Lineout", "Home Ruck", "Away Kick"],
        "Result": ["Won", "", ""],
        "Zone": ["Own 22", "", ""],
        "Speed": ["", "Quick", ""],
    }


def test_a_timeline_keeps_every_label_and_other_xml_is_refused(tmp_path):
    path, text = tmp_path / "a.XML", (FILES / "timeline.xml").read_text()
    text = text.replace("Zone", "Result").replace("<group>Speed</group>", "")
    path.write_text(text, encoding="utf-16")
    table = read_table(path)
    assert (table["Result"][0], table["label"][1]) == ("Won, Own 22", "Quick")
    for text, error in [("<gpx/>", "not a Sportscode"), ("<file>", "read as XML")]:
        path.write_text(text)
        with pytest.raises(ValueError, match=error):
            read_table(path)
