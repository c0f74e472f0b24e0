"""The next score and value added, against brute force and the Premiership's own."""

from contextlib import ExitStack
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from rugbylab import epv
from rugbylab._core.notes import Note
from rugbylab.data import load, simulate_league
from rugbylab.data.downloads import fetch
from rugbylab.epv import returns as working


@pytest.fixture(scope="module")
def small():
    return simulate_league(4, 2, random_state=3)


def next_score(plays, **options):
    return epv.EPV("EPV-9", horizon="next_score", **options).fit(plays)


def by_brute_force(plays, values, horizon, discount):
    rows, returns, added = plays.to_dict("records"), [], []
    within = ["match", "half"] + ["possession"] * (horizon == "possession")
    for t, play in enumerate(rows):
        ahead = [p for p in rows[t : t + 200] if all(p[k] == play[k] for k in within)]
        signs = [1 if p["team"] == play["team"] else -1 for p in ahead]
        scores = [
            discount**k * signs[k] * (p["reward"] - p["conceded"])
            for k, p in enumerate(ahead)
            if p["reward"] or p["conceded"]
        ]
        returns.append(scores[0] if scores else 0)
        ends = play["reward"] or play["conceded"] or len(ahead) == 1
        after = 0 if ends else signs[1] * values[t + 1]
        added.append(play["reward"] - play["conceded"] + discount * after - values[t])
    return returns, added


@pytest.mark.parametrize("horizon", ["possession", "next_score"])
@pytest.mark.parametrize("discount", [1.0, 0.9])
def test_against_brute_force(small, horizon, discount):
    is_chosen = np.random.default_rng(0).random(len(small)) < 0.2
    plays = small.assign(conceded=6 * ((small["ending"] == "kick") & is_chosen))
    model = epv.EPV("EPV-19", discount, horizon=horizon).fit(plays)
    values = model.predict(plays).to_numpy()
    returns, added = by_brute_force(plays, values, horizon, discount)
    assert model.value_added().to_numpy() == pytest.approx(added)
    if horizon == "next_score":
        assert model.plays_["return"].to_numpy() == pytest.approx(returns)


def test_the_model_calls_the_taught_steps(small):
    with ExitStack() as stack:
        spies = [
            stack.enter_context(patch.object(working, name, wraps=getattr(epv, name)))
            for name in ("scoring_runs", "next_score_returns", "value_added")
        ]
        next_score(small).value_added()
    assert all(spy.called for spy in spies)


def test_value_added_adds_up_to_the_score_less_the_first_value(small):
    model = next_score(small)
    plays = model.plays_.assign(value=model.predict(small), added=model.value_added())
    for _, run in plays.groupby("run"):
        first = run.iloc[0]
        signed = run["added"].where(run["team"] == first["team"], -run["added"])
        assert signed.sum() == pytest.approx(first["return"] - first["value"])


@pytest.mark.needs_data("premiership")
def test_the_premierships_next_scores_are_the_files_own():
    (path,) = fetch("premiership")
    outcome = pd.read_csv(path)["Outcome"].str.extract(r"([+-]?\d)\)")[0].astype(int)
    plays = load("premiership")
    model = epv.EPV(None, horizon="next_score", columns={"zone": "band"}).fit(plays)
    assert (model.plays_["return"] != outcome).sum() == 64
    assert (plays["ending"] == "kick").sum() == 3_099
    assert model.value_added()[plays["ending"] == "kick"].mean() > 0
    expected = outcome.groupby(plays["band"], observed=True).mean()
    assert model.values_.tolist() == pytest.approx(expected.tolist(), abs=0.03)


def test_the_order_of_matches_and_halves_and_the_numbering_do_not_matter(small):
    expected = next_score(small).value_added()
    mixed = small.sort_values(["half", "match"], ascending=False, kind="stable")
    own = small.groupby(["match", "half", "team"])["possession"].rank(method="dense")
    for plays in (mixed, small.assign(possession=own)):
        found = next_score(plays).value_added().sort_index()
        pd.testing.assert_series_equal(found, expected)


def swapped(plays, first):
    order = np.arange(len(plays))
    order[[first, first + 1]] = first + 1, first
    return plays.iloc[order]


SPOILT = {
    "only one team": lambda p: p[(p["match"] != 2) | (p["team"] == "Team B")],
    "more than two teams": lambda p: p.assign(match=p["match"].clip(upper=3)),
    "'half' is empty": lambda p: p.assign(half=p["half"].where(p.index != 400)),
    "'half' is empty. Fill": lambda p: p.assign(
        half=p["half"].astype(str).where(p.index != 400, " ")
    ),
    "'half' differs": lambda p: p.assign(
        half=p["half"].where(p.index != (p["tackle"] == 4).argmax() - 1, 2)
    ),
    "all its sets in a row": lambda p: (
        p[p["possession"] <= 24]
        .assign(possession="set " + p["possession"].astype(str))
        .sort_values("team", kind="stable")
    ),
    "carries on after another": lambda p: p.sample(frac=1, random_state=0),
    "lower than the one before": lambda p: p.sort_values("team", kind="stable"),
    "tackle count goes backwards": lambda p: swapped(
        p, (p["tackle"] == 4).argmax() - 2
    ),
    "add a 'half' column": lambda p: p.assign(
        possession=p.groupby(["match", "half"])["possession"].rank(method="dense")
    ).drop(columns="half"),
    "sets in a row": lambda p: (
        p.assign(possession="set " + p["possession"].astype(str))
        .sort_values("team", kind="stable")
        .drop(columns="half")
    ),
}


@pytest.mark.parametrize(("problem", "spoil"), SPOILT.items(), ids=list(SPOILT))
def test_what_would_change_the_answer_is_refused_by_match_and_row(
    small, problem, spoil
):
    with pytest.raises(ValueError, match=rf"Match '\d', row \d+: .*{problem}"):
        next_score(spoil(small))


def test_without_halves_the_match_is_the_horizon(small):
    with pytest.warns(Note, match="no 'half' column"):
        model = next_score(small.drop(columns="half"))
    expected = next_score(small.assign(half=1)).values_
    pd.testing.assert_series_equal(model.values_, expected)


def test_methods_that_take_each_set_alone_refuse_the_next_score(small):
    model = next_score(small)
    for method in (model.markov_values, lambda: epv.compare_zones(model.plays_)):
        with pytest.raises(ValueError, match="horizon='possession'"):
            method()


def test_set_numbers_that_restart_at_half_time_are_kept_apart(small):
    expected = epv.EPV("EPV-9").fit(small).values_
    number = small.groupby(["match", "half"])["possession"].rank(method="dense")
    plays = small.assign(possession=number)
    pd.testing.assert_series_equal(epv.EPV("EPV-9").fit(plays).values_, expected)
    with pytest.warns(Note, match="kept apart"):
        model = epv.EPV("EPV-9").fit(plays.drop(columns="half"))
    pd.testing.assert_series_equal(model.values_, expected)


def test_each_team_may_count_its_own_sets_on_into_a_short_period():
    plays = pd.DataFrame({"half": [1, 1, 1, 1, 2, 2], "team": list("ABAAAB")}).assign(
        match=1, possession=[1, 1, 2, 3, 4, 2], zone="all", reward=[0, 0, 0, 4, 0, 1]
    )
    model = epv.EPV(None, horizon="next_score").fit(plays)
    assert model.plays_["return"].tolist() == [4, -4, 4, 4, -1, 1]


def test_interleaved_halves_keep_their_sets_whole(small):
    plays = small.iloc[
        small.groupby(["match", "half"]).cumcount().argsort(kind="stable")
    ]
    plays = plays[(plays["half"] == 1) | (plays["possession"] % 20 == 0)]
    found, expected = (epv.EPV("EPV-9").fit(p) for p in (plays, plays.sort_index()))
    pd.testing.assert_series_equal(found.values_, expected.values_)


def test_a_discount_needs_a_scoring_set_in_order(small):
    score = ((small["reward"] > 0) & (small["tackle"] > 3)).argmax()
    plays = swapped(small, score - 2)
    expected = epv.EPV("EPV-9").fit(small).values_
    pd.testing.assert_series_equal(epv.EPV("EPV-9").fit(plays).values_, expected)
    with pytest.raises(ValueError, match=rf"row {score}: the tackle count goes"):
        epv.EPV("EPV-9", discount=0.9).fit(plays)


def test_the_index_may_be_named_after_a_column(small):
    found = epv.rate_teams(next_score(small.set_index("match", drop=False)))
    pd.testing.assert_frame_equal(found, epv.rate_teams(next_score(small)))


MISTAKES = {
    "Put 0 where nobody": lambda p: next_score(p.replace({"reward": {0: np.nan}})),
    "zones=None": lambda p: next_score(p.drop(columns=["x", "y"]).assign(zone=1)),
    "with by=": lambda p: epv.rate_actions(next_score(p)),
    "a fitted model": epv.rate_teams,
    "horizon='possession'": lambda p: epv.team_styles(next_score(p).match_epv_),
}


@pytest.mark.parametrize(("fix", "mistake"), MISTAKES.items(), ids=list(MISTAKES))
def test_a_mistake_is_told_its_fix(small, fix, mistake):
    with pytest.raises(ValueError, match=fix):
        mistake(small)
