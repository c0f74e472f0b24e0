"""The PLSCA template on what one club has: 30 players, week by week."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from rugbylab.data.simulate.training import simulate_training
from rugbylab.plots.plsca import latent_scores
from rugbylab.plsca import PLSCA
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


def test_a_planted_effect_is_reported():
    report = page_for(simulate_training(30, 6, effect=0.8))
    assert "more sprint went with higher end_fitness" in " ".join(report.summary)
    assert report.tables["Improvement"].index[0] == "sprint"
    assert "30 players" in report.notes[0] and "180 rows" in report.notes[0]


def test_noise_is_reported_as_no_evidence():
    summary = page_for(simulate_training(30, 6)).summary
    assert all("no evidence" in line for line in summary[:3])


def test_being_fit_is_not_reported_as_improving():
    squads = [simulate_training(30, head_start=0.9, random_state=s) for s in range(12)]
    summaries = [page_for(squad).summary for squad in squads]
    assert all("there is evidence" in summary[0] for summary in summaries)
    # A 5% test gives more than two false alarms in twelve only 2% of the time.
    assert sum("no evidence" not in summary[2] for summary in summaries) <= 2


def test_a_known_reliability_and_a_second_outcome_reach_the_p_values():
    table = simulate_training(30, effect=0.3, head_start=0.5).assign(jump=range(30))

    def p(**changes):
        report = page_for(table, **changes)
        return report.tables["Improvement"].loc["sprint", "p (adjusted)"]

    assert p(reliability=1) < p()
    assert p(outcomes=["end_fitness", "jump"]) == pytest.approx(2 * p())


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
    summary = page_for(table, families={"running": ["distance", "sprint"]}).summary
    assert "sprint comes top" in summary[1] and "went with lower" in summary[1]
    assert "family 'running'" in summary[2]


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
