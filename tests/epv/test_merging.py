"""The mixed model against lme4 and statsmodels, and merging against planted truth."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from rugbylab import epv
from rugbylab.data import simulate_league
from rugbylab.mixed import MixedModel

REFERENCE = Path(__file__).parents[1] / "reference" / "mixed"


def test_agrees_with_lme4():
    table = pd.read_csv(REFERENCE / "a.csv")
    lme4 = json.loads((REFERENCE / "expected.json").read_text())["a.csv"]
    fit = epv.crossed_model(*(table[c] for c in ["value", "zone", "team", "fixture"]))
    for name, weights in [("intercept", [1, 0]), ("zone_B", [-1, 1])]:
        expected = (lme4["estimate"][name], lme4["se"][name])
        assert fit.contrast(weights) == pytest.approx(expected, abs=1e-5)
    assert fit.variances == pytest.approx(lme4["variance"], abs=1e-5)
    assert fit.reml_criterion == pytest.approx(lme4["reml_criterion"], abs=1e-5)


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ModelWarning")
@pytest.mark.filterwarnings(
    "ignore::statsmodels.tools.sm_exceptions.ConvergenceWarning"
)
def test_the_papers_model_agrees_with_statsmodels(season):
    from statsmodels.formula.api import mixedlm

    merger = epv.ZoneMerger(season[season["match"] <= 24], protocol="paper")
    long = merger.strips["column"].rename_axis(columns="strip").stack()
    table = long.rename("epv").reset_index().assign(everyone=1)
    crossed = {"team": "0 + C(team)", "match": "0 + C(match)"}
    fit = mixedlm("epv ~ C(strip)", table, groups="everyone", vc_formula=crossed).fit()
    expected = (fit.params["C(strip)[T.4]"], fit.bse["C(strip)[T.4]"])
    assert merger.compare("column", 0, 1)[:2] == pytest.approx(expected, rel=2e-3)


def test_with_no_smallest_effect_it_is_a_t_test():
    assert epv.minimal_effects_p(-2, 1, 0, 11) == pytest.approx(2 * stats.t.sf(2, 11))


def planted(rng, column_means):
    """One-play sets at x = 15, whose rewards are each column's match EPV."""
    match, side, column = np.indices((60, 2, 7)).reshape(3, -1)
    team = np.array([rng.permutation(12)[:2] for _ in range(60)])[match, side]
    shared = rng.normal(size=(60, 7))[match, column]
    noise = rng.normal(size=len(match)) * np.linspace(0.2, 2, 7)[column]
    reward = 2 * (np.asarray(column_means)[column] + shared + noise)
    table = {"match": match, "team": team, "possession": column, "reward": reward}
    return pd.DataFrame(table).assign(x=15, y=5 * column + 1)


def test_planted_columns_are_found_and_the_tests_are_kept():
    plays = planted(np.random.default_rng(0), [5, 5, 10, 10, 10, 10, 20])
    merger = epv.ZoneMerger(plays)
    merge = merger.merge(1.0)
    assert merge.zones.y_edges.tolist() == [0, 9, 29, 39, 59, 68]
    assert merge.zones.x_edges.tolist() == [-10, 10, 20, 100]
    assert len(merge.tests) == 14 and (~merge.tests["merged"]).sum() == 3
    assert merge.tests.loc[1, ["block", "next"]].tolist() == ["0 to 9", "9 to 14"]
    assert merge.tests["p_adjusted"].equals(merge.tests["p_value"])
    assert merge.tests.loc[1, "difference"] == pytest.approx(5, abs=0.5)
    assert len(merger.merge(1000).zones) == 2


def test_a_fair_test_is_the_mixed_model_of_the_pairs_differences():
    plays = planted(np.random.default_rng(0), [5] * 7)
    merger = epv.ZoneMerger(plays)
    columns = merger.strips["column"]
    gaps = (columns[9] - columns[[0, 4]].mean(axis=1)).reset_index(name="gap")
    fit = MixedModel("gap ~ 1 + (1 | match)").fit(gaps).coefficients_.iloc[0]
    assert merger.compare("column", 0, 2) == pytest.approx(fit.iloc[:3].tolist())

    # With one side of each match, it is a t-test.
    merger = epv.ZoneMerger(plays.assign(match=plays.index // 7))
    gaps = merger.strips["column"].diff(axis=1)[4]
    assert merger.compare("column", 0, 1) == pytest.approx(
        (gaps.mean(), gaps.sem(), 119)
    )


@pytest.fixture(scope="module")
def held_out():
    """The mean and the number of 600 other matches' returns, in each 5 m square."""
    plays = (
        epv.EPV("EPV-308").fit(simulate_league(n_rounds=100, random_state=99)).plays_
    )
    cells = plays.groupby("zone", observed=True)
    return cells[["x", "y", "return"]].mean().assign(n=cells.size())


@pytest.mark.parametrize("n_teams", [4, 6, 12])
def test_the_default_predicts_other_matches_no_worse_than_the_papers_way(
    held_out, n_teams
):
    """Run with -s for the errors that docs/epv.md mentions."""
    found = []
    for seed in range(4):
        plays = simulate_league(n_teams, 14, random_state=seed)
        for protocol in ("fair", "paper"):
            zones = epv.ZoneMerger(plays, protocol=protocol).merge().zones
            gaps = epv.EPV(zones).fit(plays).predict(held_out) - held_out["return"]
            error = np.sqrt(np.average(gaps**2, weights=held_out["n"]))
            found.append({"protocol": protocol, "zones": len(zones), "error": error})
    means = pd.DataFrame(found).groupby("protocol").mean()
    print(n_teams, means.round(3))
    assert means.loc["fair", "error"] <= means.loc["paper", "error"]


def test_one_team_a_negative_effect_and_an_unknown_protocol_are_refused(season):
    with pytest.raises(ValueError, match="at least 4"):
        epv.ZoneMerger(season[season["team"] == "Team A"])
    with pytest.raises(ValueError, match="0 or more"):
        epv.ZoneMerger(season).merge(-1)
    with pytest.raises(ValueError, match="Choose from 'fair', 'paper'"):
        epv.ZoneMerger(season, protocol="Paper")
