"""The PLSCA template on what one club has: 30 players, week by week."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from rugbylab.data.simulate.training import simulate_training
from rugbylab.mixed import within_player
from rugbylab.plots.plsca import latent_scores
from rugbylab.plsca import PLSCA, adjusted_effects
from rugbylab.reports.plsca import plsca_report
from rugbylab.reports.sources import describe_source, open_table


def page_for(table, **changes):
    settings = {
        "player": "Player",
        "loads": ["distance", "SPRINT", "effort"],
        "outcomes": ["End fitness"],
        "baseline": "start_fitness",
    }
    return plsca_report(table, "Simulated", **settings | changes)


def monitoring(effect=-1.1):
    """A hard week lowers the jump, but the players who do more jump no lower."""
    rng, (player, week) = np.random.default_rng(0), np.indices((25, 20)).reshape(2, -1)
    gap = rng.normal(size=500) + rng.normal(0, 0.5, 20)[week]
    return pd.DataFrame(
        {
            "Player": player,
            "Born": pd.Timestamp("2001-01-01") + pd.to_timedelta(player // 2, "D"),
            "Tested": pd.Timestamp("2025-01-06")
            + pd.to_timedelta(168 * week + player % 9, "h"),
            "km": 20 + rng.normal(0, 2, 25)[player] + gap,
            "jump": rng.normal(40, 4, 25)[player] + effect * gap + rng.normal(size=500),
        }
    )


def monitoring_page(table, **changes):
    return page_for(table, loads=["km"], outcomes=["jump"], baseline=None, **changes)


def test_a_repeated_outcome_leads_with_the_effect_within_players():
    table = monitoring()
    table.loc[::7, "jump"] = np.nan
    report = monitoring_page(table)
    weeks = table["Tested"].dt.date
    km = within_player(
        table["km"], table["jump"], groups=table["Player"], matches=weeks
    )
    shown = report.tables["Within players"][["Effect", "95% from", "95% to"]]
    assert shown.values == pytest.approx(km[["difference", "lower", "upper"]].values)
    drop, least, most = -km[["difference", "upper", "lower"]].iloc[0]
    assert report.summary == [
        f"When a player did 1 more km than usual, their jump was {drop:.2f} lower "
        f"(probably {least:.2f} to {most:.2f} lower)."
    ]
    assert "Curran" in report.methods and "each Tested" in report.methods


def test_a_squad_that_all_does_the_same_is_still_analysed_within_players():
    table = monitoring().assign(block=np.tile(range(20), 25), km=np.tile(range(20), 25))
    table.loc[0, "block"] = np.nan
    report = monitoring_page(table, week="Block")
    assert list(report.tables) == ["Within players"]
    notes = " ".join(report.notes)
    assert "'block'" in notes and "none: 1" in notes and "couldn't be compared" in notes


def test_a_planted_gain_is_reported_in_the_coachs_units():
    report = page_for(simulate_training(30, effect=0.8))
    assert "started level, 10 more sprint went with end fitness" in report.summary[0]
    sprint = report.tables["Improvement"].iloc[0]
    assert sprint["95% from"] < 0.8 * 10 / 25 < sprint["95% to"]
    assert "Ding and Li" in report.methods


def test_noise_is_reported_with_its_interval_and_what_could_have_been_found():
    summary = page_for(simulate_training(30, 6)).summary
    assert len(summary) == 2 and "didn't clearly change" in summary[0]
    assert " lower to " in summary[0] and "have been missed" in summary[1]


def test_being_fit_is_not_reported_as_improving():
    squad = simulate_training(200, head_start=0.9)
    level, between = page_for(squad).summary[:2]
    assert "started level, no load clearly" in level
    assert "Comparing players, 10 more sprint" in between
    assert "needn't mean improvement" in between


def test_a_typical_error_counts_only_the_tests_that_were_done():
    table = simulate_training(30, 6, effect=0.3, head_start=0.5)
    table["start_fitness"] = table["start_fitness"].where(table["week"] <= 4)
    report = page_for(table, loads=["sprint"], typical_error=0.6)
    means = table.groupby("player").mean()
    expected = adjusted_effects(
        means.sprint, means.end_fitness, means.start_fitness, typical_error=0.3
    )
    assert report.tables["Improvement"]["Effect"].item() == pytest.approx(
        10 * expected.coefficient.item()
    )
    assert "Fuller" in report.methods and "typical error of 0.6" in report.methods


def test_a_second_outcome_from_another_test_needs_the_reliability():
    table = simulate_training(30, effect=0.5).assign(jump=np.arange(30) + 25)
    report = page_for(table, outcomes=["end_fitness", "jump"])
    assert "nothing of improvement in jump" in report.caution
    assert "Give the baseline's reliability" in " ".join(report.notes)
    alone = page_for(table).tables["Improvement"]
    both = report.tables["Improvement, end fitness"]
    assert both["p (adjusted)"].iloc[0] == pytest.approx(
        2 * alone["p (adjusted)"].iloc[0]
    )


@pytest.mark.parametrize(
    "given",
    [
        {"baseline": ["start_fitness", "jump 1"], "typical_error": [None, 1.5]},
        {
            "baseline": {"Jump 2": "JUMP 1", "end fitness": "start fitness"},
            "typical_error": {"jump 2": 1.5},
        },
    ],
)
def test_each_outcome_has_its_own_baseline(given):
    table, rng = simulate_training(30, effect=0.5), np.random.default_rng(0)
    table["jump 1"] = rng.normal(40, 4, 30)
    table["jump 2"] = table["jump 1"] + rng.normal(size=30)
    settings = {"loads": ["sprint"], "outcomes": ["end_fitness", "jump 2"]}
    tables = page_for(table, **settings | given).tables
    for end, start, error in [
        ("end_fitness", "start_fitness", None),
        ("jump 2", "jump 1", 1.5),
    ]:
        expected = adjusted_effects(
            table.sprint, table[end], table[start], typical_error=error
        )
        shown = tables[f"Improvement, {end.replace('_', ' ')}"]["Effect"]
        assert shown.item() == pytest.approx(10 * expected.coefficient.item())
    with pytest.raises(ValueError, match="one test's units"):
        page_for(table, **settings | given | {"typical_error": 0.3})
    with pytest.raises(ValueError, match="1 in its list, and there are 2 outcomes"):
        page_for(table, **settings, baseline=["jump 1"])


def test_what_is_left_out_is_named():
    table = simulate_training(30).assign(effort=7.0)
    table.loc[3, "sprint"] = np.nan
    notes = " ".join(page_for(table, baseline=None).notes)
    assert "29 players" in notes and "row 5" in notes and "'effort'" in notes


def test_a_misspelt_column_gets_the_nearest_names():
    with pytest.raises(ValueError, match=r"nearest names.*'sprint'"):
        page_for(simulate_training(30), loads=["sprnt"])


def test_tests_written_beside_one_week_keep_every_weeks_loads():
    table = simulate_training(30, 6, effect=0.8)
    tests = ["start_fitness", "end_fitness"]
    table[tests] = table.groupby("player")[tests].transform("mean")
    week = table.groupby("player").cumcount()
    sparse = table.assign(
        start_fitness=table["start_fitness"].where(week == 0),
        end_fitness=table["end_fitness"].where(week == 5),
    )
    report = page_for(sparse)
    assert report.summary == page_for(table).summary
    assert "180 rows" in report.notes[0] and "Some rows had no" in report.notes[1]


def test_the_summary_gives_the_direction_and_each_family():
    table = simulate_training(30, effect=0.8, head_start=0.8)
    table["sprint"] *= -1
    report = page_for(table, families={"running": ["distance", "sprint"]})
    assert "more sprint" in report.summary[0] and report.summary[0].endswith("lower.")
    assert len(report.summary) <= 3 and "p =" not in " ".join(report.summary)
    assert "leading load was sprint" in report.methods
    assert report.tables["Families of loads"].index.tolist() == ["running"]


def test_players_names_never_overlap():
    table = simulate_training(36).set_index("player").rename("A long name {}".format)
    model = PLSCA(9).fit(table[["distance", "sprint"]], table["end_fitness"].round())
    ax = latent_scores(model)
    ax.figure.canvas.draw()
    boxes = [label.get_window_extent() for label in ax.texts]
    plt.close(ax.figure)
    assert len(boxes) > 3
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_what_the_reader_left_out_reaches_the_page(tmp_path):
    path = tmp_path / "squad.csv"
    text = simulate_training(30)[["player", "sprint", "end_fitness"]].to_csv(
        index=False
    )
    path.write_text(f"{text}Total,1,2\n")
    with pytest.warns(UserWarning, match="Total"):
        table = open_table(path)
    report = plsca_report(
        table,
        describe_source(path),
        player="player",
        loads=["sprint"],
        outcomes=["end_fitness"],
    )
    assert "row 32: Total" in " ".join(report.notes)
    assert report.source == "Data: squad.csv"
