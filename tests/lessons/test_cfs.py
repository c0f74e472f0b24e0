"""The numbers that lesson 01's argument rests on."""

from itertools import combinations

import numpy as np
import pytest

from rugbylab.data import load
from rugbylab.lessons.cfs import exercises, widgets
from rugbylab.selection import CFS, cut_points, uncertainties


@pytest.mark.parametrize(
    ("prose", "output"),
    [
        ("our gain again, 0.549 bits", "1.406 = 0.549 bits"),
        ("Carries raises it to 0.607", "distance: 0.487 Load and carries: 0.607"),
        ("needed a gain of 0.632", "Needed 0.632"),
        ("CFS keeps 34 of the 157", "34 chosen, merit 0.293"),
        ("only 2 of 84 got through", "echo 38 20 noise 82 2 planted 3 12"),
        ("High-speed running is in every list", "high-speed running 1.00"),
        ("It still hands us a list", "6 chosen, merit 0.073, top d 0.40"),
        ("far beyond all of them", "fakes: 0.137. Real: 0.293"),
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
    gains = explorer.painter.figure.axes[1].lines[0]
    share, gain = gains.get_xydata()[gains.get_ydata().argmax()]
    assert 23 < share < 28 and gain == pytest.approx(1 / 8, abs=0.005)


def test_the_forwards_exercise():
    forwards = load("forwards")
    model = CFS().fit(forwards.iloc[:, 2:], forwards["level"])
    assert exercises.forwards.check(model.relevance_.idxmax())
    assert "player_load_2d" not in model.get_feature_names_out()
