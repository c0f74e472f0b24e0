"""The numbers that lesson 01's argument rests on."""

from itertools import combinations

import numpy as np
import pytest

from rugbylab.data import load, planted_truth, simulate_players
from rugbylab.lessons.cfs import exercises, widgets
from rugbylab.selection import CFS, cut_points, uncertainties


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("our gain again, 0.549 bits", "1.406 = 0.549 bits"),
        ("Carries raises it to 0.607", "distance: 0.487 Load and carries: 0.607"),
        ("needed a gain of 0.632", "Needed 0.632"),
        ("CFS keeps 25 of the 157", "25 chosen, merit 0.282"),
        ("only 2 of 84 got through", "echo 47 11 noise 82 2 planted 3 12"),
        ("But it kept 11 echoes", "echo 47 11"),
        ("Only four indicators are chosen nearly", "Over 90% of lists: 4."),
        ("108 of the 157 turn up", "Any list: 108"),
        ("in even four fifths", "high-speed running: 0.775"),
        ("High-speed running is in every list", "high-speed running 1.00"),
        ("It still hands us a list", "7 chosen, merit 0.085, top d 0.48"),
        ("far beyond all of them", "fakes: 0.116. Real: 0.282"),
        ("both are thrown away", "selected nothing"),
    ],
)
def test_prose_agrees_with_output(pinned, prose, output):
    pinned("01_correlation_feature_selection", prose, output)


def test_no_subset_of_the_shortlist_beats_the_search():
    backs = load("backs")
    X, y = backs[widgets.SHORTLIST], backs["level"]
    r_cf, redundancy = uncertainties(X, y, cut_points(X, y))
    r_ff = np.array([redundancy(j) for j in range(10)])
    subsets = [list(s) for k in range(1, 11) for s in combinations(range(10), k)]
    best = max(r_cf[s].sum() / np.sqrt(r_ff[np.ix_(s, s)].sum()) for s in subsets)
    model = CFS().fit(X, y)
    assert model.merit_ == pytest.approx(best) and round(best, 4) == 0.2301
    assert model.searched_[5:] == ["player_load"] and model.n_subsets_ == 56
    assert model.trace_["parent"].map(len).tolist()[8:10] == [8, 7]  # it goes back


def test_the_best_cut_removes_an_eighth_of_the_doubt():
    explorer = widgets.drag_a_cut()
    gains, needs = explorer.painter.figure.axes[1].lines[:2]
    assert gains.get_xdata().max() < 5 and gains.get_ydata().max() < 0.05  # the still
    explorer.controls["share"].value = 99
    share, gain = gains.get_xydata()[gains.get_ydata().argmax()]
    assert 23 < share < 28 and gain == pytest.approx(1 / 8, abs=0.005)
    explorer.controls["name"].value = "heart_rate_60s"
    assert (gains.get_ydata() < needs.get_ydata()[: len(gains.get_ydata())]).all()


def test_the_longest_bar_at_the_first_steps_is_the_searchs_choice():
    explorer, backs = widgets.step_through_the_search(), load("backs")
    trace = CFS().fit(backs[widgets.SHORTLIST], backs["level"]).trace_
    for step, merit in trace["merit"].head(7).items():
        explorer.controls["step"].value = step
        bars = explorer.painter.figure.axes[0].containers[0]
        assert max(bar.get_width() for bar in bars) == pytest.approx(merit)


def test_a_typo_in_the_merit_is_named_and_the_solution_is_not():
    verdict = exercises.merit_function.check(lambda k, r_cf, r_ff: np.sqr(k))
    assert not verdict and "sqr" in verdict.message
    assert "r_cf" not in verdict.message and "r_ff" not in verdict.message


def test_the_forwards_exercise():
    forwards = load("forwards")
    model = CFS().fit(forwards.iloc[:, 2:], forwards["level"])
    assert exercises.forwards.check(model.relevance_.idxmax())
    assert "player_load_2d" not in model.get_feature_names_out()
    assert planted_truth("forwards")["role"][model.added_].to_dict() == {
        "tackle_duration_10s": "echo",
        "longest_sprint": "noise",
    }


def test_the_lab_knows_what_each_slip_really_gives():
    club, backs, forwards = (
        simulate_players("forwards", 14),
        load("backs"),
        load("forwards"),
    )
    model, *others = (
        CFS().fit(t.iloc[:, 2:], t["level"]) for t in (club, backs, forwards)
    )
    assert exercises.lab_2_fit.check(model)
    for other, words in zip(others, ["backs", "exercise 4"], strict=True):
        assert words in exercises.lab_2_fit.check(other).message
    roles = planted_truth("forwards")["role"]
    counts = roles[model.get_feature_names_out()].value_counts().to_dict()
    assert counts == {"echo": 7, "planted": 6, "noise": 4}
    in_search = (roles[model.searched_] == "noise").sum()
    assert "second chance" in exercises.lab_3_noise.check(in_search).message
    one_list = model.get_support()
    assert "same list" in exercises.lab_4_steadiness.check(one_list).message
    assert ".mean()" in exercises.lab_4_steadiness.check([one_list] * 20).message
