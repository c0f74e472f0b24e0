"""Running totals, states' ranges and the week against usual, against plain working."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rugbylab import hmm
from rugbylab.hmm.usual import (
    players_against_usual,
    prior_variance,
    squad_against_usual,
)


def test_totals_match_a_hand_calculation():
    # 50 s at 1 m/s, 10 s at 7, 20 s at 5 and a lost second; a break; then 30 s at 6.
    step = [1] * 50 + [7] * 10 + [5] * 20 + [np.nan] + [6] * 30
    time = [*range(81), *range(500, 530)]
    rows = pd.DataFrame({"track": "a", "time": time, "step": step})
    found = hmm.running_totals(rows.sample(frac=1, random_state=0)).loc["a"]
    assert found.tolist() == pytest.approx([111 / 60, 400, 70 + 180, 30 + 70 + 100])
    assert hmm.running_totals(rows, high_speed=6.5).loc["a"].iloc[2] == 70
    assert np.isnan(hmm.running_totals(rows.tail(30)).loc["a", "peak_minute"])


@pytest.mark.parametrize("hz", [0.5, 1, 2])
def test_totals_match_brute_force_at_any_rate(hz):
    steps = np.random.default_rng(0).gamma(1, 2 / hz, (3, 200))
    track, row = np.divmod(np.arange(600), 200)
    rows = pd.DataFrame({"track": track, "time": row / hz, "step": steps.ravel()})
    found = hmm.running_totals(rows.assign(player="P"), "Player").loc["P"]
    n = int(60 * hz)
    peak = max(each[i : i + n].sum() for each in steps for i in range(201 - n))
    expected = [10 / hz, steps.sum(), steps[steps * hz > 5].sum(), peak]
    assert found.tolist() == pytest.approx(expected)


def test_a_states_range_holds_eight_of_its_seconds_in_ten():
    steps = {"mean": [0.2, 3], "sd": [0.1, 1.5], "zero_mass": [0.4, 0.05]}
    model = hmm.HMM.from_parameters({"step": steps}, [[0.5, 0.5], [0.5, 0.5]])
    drawn = model.simulate(40_000).groupby("state")["step"]
    found = hmm.describe_states(model)
    assert np.allclose(
        found[["low", "high"]], drawn.quantile([0.1, 0.9]).unstack(), rtol=0.03
    )
    assert np.allclose(found["speed"], drawn.mean(), rtol=0.02)
    assert found.attrs["ties"] == []


def test_a_week_on_the_limit_has_exactly_the_t_tests_p_value():
    weeks = pd.DataFrame(np.random.default_rng(0).gamma(50, 100, (8, 2)))
    found = squad_against_usual(weeks)
    for limit in found.loc[0, ["lower", "upper"]]:
        test = stats.ttest_ind(np.sqrt(weeks[0][:-1]), [np.sqrt(limit)])
        assert test.pvalue == pytest.approx(0.05 / 2)


def test_a_player_with_no_teammates_is_judged_on_his_own_weeks():
    weeks = pd.DataFrame({"distance": np.random.default_rng(0).gamma(50, 100, 8)})
    sessions = (
        weeks.rename_axis("session").assign(player="P").set_index("player", append=True)
    )
    found = players_against_usual(sessions, pd.Series(range(8)))
    assert np.allclose(found, squad_against_usual(weeks)[found.columns])


def test_the_prior_recovers_a_planted_spread_of_variances():
    rng = np.random.default_rng(0)
    true = 4 * 10 / rng.chisquare(10, 20_000)
    seen = pd.Series(true * rng.chisquare(5, 20_000) / 5)
    assert prior_variance(seen, 0 * seen + 5) == pytest.approx((4, 10), rel=0.1)


def test_a_player_is_flagged_exactly_when_his_gaps_t_test_is():
    # Three teammates who are always alike make each session's guide known.
    rng = np.random.default_rng(0)
    hard, gap = rng.uniform(40, 90, 16), rng.normal(5, 1, 16)
    week, flags = pd.Series(np.arange(16) // 2), []
    for rise in (0, 1.5, 3, 6):
        own = gap + rise * (week == 7)
        roots = pd.DataFrame({"A": hard, "B": hard, "C": hard, "P": hard + own})
        sessions = (roots**2).rename_axis(index="session", columns="player").stack()
        found = players_against_usual(sessions.to_frame("distance"), week)
        now, lower, upper = found.loc["distance"].loc["P", ["now", "lower", "upper"]]
        weekly = own.groupby(week).mean()
        p_value = stats.ttest_ind(weekly[:7], weekly[7:]).pvalue
        flags.append(not lower <= now <= upper)
        assert flags[-1] == (p_value < 0.05 / 4)
    assert flags[-1] and not flags[0]
