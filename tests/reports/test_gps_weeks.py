"""The GPS page week after week, on a simulated squad."""

import json
from functools import cache
from unittest.mock import MagicMock

import numpy as np
import pandas as pd
import pytest

from rugbylab._core.questions import Question
from rugbylab.hmm import HMM
from rugbylab.reports.gps import gps_report
from rugbylab.reports.page import Report

SQUAD = [f"P{n}" for n in range(1, 7)]
DAYS = {"Training": 1, "Match": 5}  # Tuesday and Saturday


@pytest.fixture
def every_plot():
    """Ask for this to make the plots that don't depend on the week, too."""


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch, request):
    """Drawing is most of a page's time, and test_gps.py covers it."""
    import matplotlib.pyplot as plt

    monkeypatch.setattr(Report, "add_figure", lambda *_: plt.close("all"))
    if "every_plot" not in request.fixturenames:
        monkeypatch.setattr("rugbylab.reports.gps._add_paths", MagicMock())
        monkeypatch.setattr("rugbylab.reports.gps_states.plots", MagicMock())


def fixes_of(rng, share):
    """Five minutes in spells of 5 s, about this share of which are runs."""
    is_run = np.repeat(rng.permutation(60) < rng.normal(60 * share, 1.5), 5)
    step = np.where(is_run, rng.gamma(30, 4.6 / 30, 300), rng.gamma(4, 0.15, 300))
    heading = np.cumsum(rng.vonmises(0, np.where(is_run, 30, 1)))
    x, y = np.cumsum(step * [np.cos(heading), np.sin(heading)], axis=1)
    load = np.cumsum(step * rng.gamma(20, 0.005, 300))
    return pd.DataFrame({"time": np.arange(300.0), "x": x, "y": y, "load": load})


@cache
def recording(number, session, day, player, is_harder):
    monday = pd.Timestamp("2025-01-06") + pd.Timedelta(weeks=number - 1)
    return fixes_of(
        np.random.default_rng([number, day, int(player[1:])]),
        (0.15 + 0.03 * day) * (2 if is_harder else 1),
    ).assign(
        track=f"{session} {player}",
        player=player,
        session=session,
        date=monday + pd.Timedelta(days=day),
        clock=lambda rows: 36_000 + rows["time"],
    )


def week(number, players=SQUAD, harder=(), days=DAYS):
    """Each week's files have the same names, and its sessions the same labels."""
    return pd.concat(
        recording(number, session, day, player, player in harder)
        for session, day in days.items()
        for player in players
    ).reset_index(drop=True)


def folder(*weeks):
    named = (w.assign(track=f"week{n}/" + w["track"]) for n, w in enumerate(weeks, 1))
    return pd.concat(named, ignore_index=True)


def page(fixes, file=None, **settings):
    settings = {"n_states": 2, "model_file": file} | settings
    return gps_report(fixes, "Simulated", **settings)


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """What nine weeks leave behind."""
    place = tmp_path_factory.mktemp("season")
    page(folder(*map(week, range(1, 10))), place / "squad.json")
    return {file.name: file.read_bytes() for file in place.iterdir()}


@pytest.fixture
def file(kept, tmp_path):
    for name, content in kept.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path / "squad.json"


def history(file):
    return json.loads(file.with_suffix(".history.json").read_text())["recordings"]


def test_the_second_week_keeps_the_states_and_flags_nobody(tmp_path, every_plot):
    file = tmp_path / "squad.json"
    first = page(week(1), file)
    saved = file.read_bytes()
    second = page(week(2, harder=["P2"]), file, n_states=None)
    assert file.read_bytes() == saved and HMM.load(file).n_states == 2
    assert list(second.tables["States"].index) == list(first.tables["States"].index)
    assert "the week before" in second.summary[0]
    assert "It takes 3 earlier weeks" in second.summary[0]
    assert "P2" not in " ".join(second.summary)


def test_the_tenth_week_is_alike_in_a_new_folder_in_the_old_one_and_made_twice(file):
    players = [name.lower() for name in SQUAD[1:]] + ["P7"]
    tenth = week(10, players, harder=["p3"])
    alone = page(tenth, file)
    assert "p3's distance was" in alone.summary[1] and ";" not in alone.summary[1]
    assert "within the ordinary variation" in alone.summary[0]
    assert "this week: P1. New, so with no usual yet: P7." in alone.to_html()

    for fixes in (tenth, folder(*map(week, range(1, 10)), tenth)):
        again = page(fixes, file)
        assert again.summary[:2] == alone.summary[:2] and len(history(file)) == 120

    steps = tenth.groupby("track")[["x", "y"]].diff().eval("(x**2 + y**2) ** 0.5")
    totals = alone.tables["Running by player"]
    by_hand = pd.DataFrame({"all": steps, "fast": steps.where(steps > 5)})
    assert np.allclose(
        totals[["Distance (m)", "High speed (m)"]],
        by_hand.groupby(tenth["player"]).sum().loc[totals.index],
    )


def test_half_a_week_and_a_missed_session_are_not_unusual(file):
    tuesday = page(week(10, days={"Training": 1}), file)
    assert "on Tuesday" in tuesday.summary[0] and "ordinary" in tuesday.summary[0]
    whole = page(week(10).query("track != 'Match P4'"), file)
    assert "ordinary" in whole.summary[0] and "None of the 6" in whole.summary[1]


def test_a_hard_week_for_everyone_is_the_squads_and_no_players(file):
    report = page(week(10, harder=SQUAD), file)
    assert "unusually high for distance" in report.summary[0]
    assert "None of the 6" in report.summary[1]


def test_an_earlier_week_can_be_named_and_compared_without_its_files(file):
    report = page(
        week(10),
        file,
        this_week=["2025-02-04", "match (2025-02-08)"],
        compare={"Early": ["2025-01-11"], "Late": "2025-03-15"},
    )
    assert "This week is Training (2025-02-04), Match (2025-02-08)." in report.to_html()
    rows = pd.DataFrame(history(file)).set_index("date")
    rate = (rows["distance"] / rows["minutes"]).groupby("date").mean()
    gap = report.tables["Differences"].loc["Distance (m a minute)", "Difference"]
    assert gap == pytest.approx(rate["2025-01-11"] - rate["2025-03-15"])


def test_a_corrected_label_or_a_trimmed_export_replaces_its_old_row(file):
    ninth = week(9).query("track != 'Match P2' or time > 20")
    page(ninth, file, labels={"match p1": ("P9", None), "absent": ("P8", "Match")})
    rows = pd.DataFrame(history(file))
    assert len(rows) == 108 and (rows["player"] == "P9").sum() == 1


def test_another_threshold_is_never_mixed_with_the_old_one(file):
    report = page(week(10), file, high_speed=4)
    row = report.tables["The squad's week"].loc["High speed (m)"]
    assert np.isnan(row["Usual"]) and "another threshold" in " ".join(report.notes)


def test_a_model_that_is_learnt_again_keeps_the_distances_only(file):
    file.unlink()
    usual = page(week(10), file, n_states=3).tables["The squad's week"]["Usual"]
    assert usual.notna().tolist() == [True] * 3 + [False] * 3


def test_without_dates_the_files_that_are_new_are_this_week(tmp_path):
    file, weeks = tmp_path / "squad", [week(n).drop(columns="date") for n in (1, 2)]
    page(weeks[0], file)
    for _ in range(2):
        report = page(folder(*weeks), file)
        assert "This week is Training (batch 2), Match (batch 2)." in report.to_html()


def test_dates_and_players_can_come_from_the_files_names(every_plot):
    weeks = [week(n, days={"Match": 5}) for n in (1, 2)]
    fixes = pd.concat(weeks).eval("track = date.astype('str')", engine="python")
    fixes["track"] += "/" + fixes["player"]
    copy = fixes.query("track == '2025-01-18/P1'").assign(track="old/2025-01-18/P1")
    report = page(pd.concat([fixes, copy])[["track", "time", "x", "y"]])
    assert list(report.tables["Running by player"].index) == SQUAD
    assert list(report.tables["Running by session"].index) == [
        "2025-01-11",
        "2025-01-18",
    ]
    assert "copies of other recordings: 'old/2025-01-18/P1'" in " ".join(report.notes)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda fixes: fixes.drop(columns="load"), "these files have no 'load'"),
        (lambda fixes: fixes.eval("load = 30 * load"), "in other units"),
    ],
)
def test_files_that_the_saved_model_would_misread_are_refused(
    file, kept, change, message
):
    with pytest.raises(ValueError, match=message):
        page(change(week(10)), file)
    assert {each.name: each.read_bytes() for each in file.parent.iterdir()} == kept


def test_each_answer_about_the_number_of_states_works(file, kept):
    with pytest.raises(Question, match="has 2 states, not 3") as asked:
        page(week(10), file, n_states=3)
    sizes = [
        len(page(week(10), file, **{"n_states": 3} | answer).tables["States"])
        for answer in asked.value.answers.values()
    ]
    assert sizes == [2, 3] and file.read_bytes() == kept["squad.json"]


@pytest.mark.parametrize("name", ["squad.json", "squad.history.json"])
def test_somebody_elses_file_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("[1, 2]")
    with pytest.raises(ValueError, match="It is untouched"):
        page(week(1), tmp_path / "squad.json")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["[1, 2]"]


def test_a_model_written_down_with_a_covariate_can_be_used(tmp_path, every_plot):
    HMM.from_parameters(
        {"step": {"mean": [0.6, 4.6], "sd": [0.3, 0.8]}},
        [[0.9, 0.1], [0.2, 0.8]],
        effects={"heart_rate": [[0, 0.01], [0, 0]]},
    ).save(tmp_path / "given.json")
    report = page(week(1), tmp_path / "given.json", covariates=["Minutes"])
    assert report.tables["States"]["Time (%)"].iloc[1] == pytest.approx(24, abs=2)


def test_without_dates_a_folder_can_be_named_as_this_week():
    weeks = [
        week(n, harder=["P5"] * (n == 5)).drop(columns="date") for n in range(1, 6)
    ]
    report = page(folder(*weeks), this_week="WEEK5")
    assert "This week is Training (week5), Match (week5)." in report.to_html()
    assert "P5's distance" in report.summary[1]
