"""EPV's intervals, its tests of zones, borders and styles, and its check of ends.

Most studies draw their matches from one long simulated run, whose figures are the
truth.
"""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import stats

from calibration import NOT_MEASURED, Case, Outcome
from rugbylab import epv
from rugbylab._core.resampling import holm
from rugbylab.data import simulate_league

N_MATCHES = 1200


@cache
def long_run(zones, concedes=False):
    """Fit identical teams. If they concede, one lost ball in ten costs 6 points."""
    plays = simulate_league(n_rounds=N_MATCHES // 6).drop(columns="date")
    if concedes:
        is_costly = np.random.default_rng(0).random(len(plays)) < 0.1
        plays.loc[is_costly & (plays["ending"] == "handling error"), "reward"] = -6
    model = epv.EPV(zones).fit(plays)
    return model, list(model.plays_.groupby(["match", "team"]).indices.values())


def one_club(rng, n_matches, zones, concedes=False):
    model, rows = long_run(zones, concedes)
    drawn = [rows[i] for i in rng.integers(len(rows), size=n_matches)]
    match = np.repeat(range(n_matches), [len(each) for each in drawn])
    plays = model.plays_.iloc[np.concatenate(drawn)].reset_index(drop=True)
    return plays.assign(match=match, team="Us")


def clustered(plays):
    """Return each zone's mean, and their covariance, clustered by match (CR1)."""
    cells = plays.groupby(["match", "zone"], observed=False)["return"]
    totals, visits = cells.sum().unstack(), cells.size().unstack()
    means = totals.sum() / visits.sum()
    scores = ((totals - means * visits) / visits.sum()).to_numpy()
    return means.to_numpy(), scores.T @ scores * len(scores) / (len(scores) - 1)


def intervals(rng, has_effect, n_matches, zones, concedes=False):
    """Is a zone worth more or less to us than a benchmark? We may be 40% above it."""
    plays = one_club(rng, n_matches, zones, concedes)
    truth = long_run(zones, concedes)[0].values_.to_numpy()
    benchmark = truth / (1.4 if has_effect else 1)
    table = epv.value_intervals(plays, n_resamples=300)
    means, covariance = clustered(plays)
    margin = stats.t.isf(0.025, n_matches - 1) * np.sqrt(covariance.diagonal())
    outcome = (
        (benchmark < table["lower"]) | (table["upper"] < benchmark),
        abs(means - benchmark) > margin,
        (table["lower"] <= truth) & (truth <= table["upper"]),
    )
    return Outcome(*(part[table["se"].notna().to_numpy()] for part in outcome))


def zones_differ(rng, has_effect, n_zones=9):
    """Each set is given a zone at random. A third of the zones may be worth more."""
    plays = one_club(rng, 25, "EPV-13")
    sets = plays.groupby(["match", "possession"]).ngroup().to_numpy()
    chances = np.linspace(1, 3, n_zones)
    zone = rng.choice(n_zones, sets.max() + 1, p=chances / chances.sum())[sets]
    worth = 1 + has_effect * (np.arange(n_zones) % 3 == 1)
    plays = plays.assign(zone=zone, **{"return": plays["return"] * worth[zone]})
    result = epv.compare_zones(plays, n_resamples=300)
    truth = worth * long_run("EPV-13", False)[0].plays_["return"].mean()
    first, second = (result.pairs.index.get_level_values(k) for k in (0, 1))
    gaps = truth[first] - truth[second]
    covered = ((result.pairs["lower"] <= gaps) & (gaps <= result.pairs["upper"])).all()
    by_set = plays.groupby(sets)[["zone", "return"]].first().groupby("zone")["return"]
    p = stats.f_oneway(*(returns for _, returns in by_set)).pvalue
    return Outcome(result.p_value <= 0.05, p < 0.05, covered)


def real_zones(rng, has_effect):
    """The pitch's own zones, of which the best are thin. Or scores dealt at random."""
    plays = one_club(rng, 10, "EPV-77")
    if not has_effect:
        by_set = plays.groupby(["match", "possession"])
        plays["return"] = rng.permutation(by_set["return"].first())[by_set.ngroup()]
    result = epv.compare_zones(plays, n_resamples=300)
    halves = pd.Categorical(plays["x"] >= 50)
    means, covariance = clustered(plays.assign(zone=halves))
    t = (means[1] - means[0]) / np.sqrt([-1, 1] @ covariance @ [-1, 1])
    return Outcome(result.p_value <= 0.05, 2 * stats.t.sf(abs(t), 9) < 0.05)


def league(rng, n_teams, n_rounds):
    """Deal the long run's matches to a league."""
    plays = one_club(rng, n_teams * n_rounds, "EPV-13")
    team = np.concatenate([rng.permutation(n_teams) for _ in range(n_rounds)])
    return plays.assign(team=team[plays["match"]], match=plays["match"] // 2)


@cache
def true_border():
    plays = long_run("EPV-13", False)[0].plays_
    return epv.ZoneMerger(plays).strips["row"].mean().diff().iloc[-1]


def border(rng, has_effect):
    """The border at 90 m. Its gap is the smallest effect, or a half more than that."""
    merger, truth = epv.ZoneMerger(league(rng, 4, 14)), true_border()
    smallest = truth / (1.5 if has_effect else 1)
    difference, se, df = merger.compare("row", 7, 8)
    gaps = merger.strips["row"].diff(axis=1).iloc[:, -1].groupby("match").mean()
    p = stats.ttest_1samp(gaps, smallest, alternative="greater").pvalue
    return Outcome(
        epv.minimal_effects_p(difference, se, smallest, df) < 0.05,
        p < 0.05,
        abs(difference - truth) <= stats.t.isf(0.025, df) * se,
    )


def match_table(rng, totals, n_teams, n_rounds):
    index = pd.MultiIndex.from_product(
        [range(n_teams), range(n_rounds)], names=["team", "match"]
    )
    return pd.DataFrame(rng.choice(totals, len(index)), index)


@cache
def true_divergence():
    totals = long_run("EPV-77", False)[0].match_epv_.to_numpy()
    pairs = np.random.default_rng(0).choice(totals[totals.any(axis=1)], (2, 50_000))
    return stats.entropy(pairs[0], pairs[1] + 1, axis=1).mean()


def forecasts(rng, has_effect):
    """It tests nothing. Does its mean ± t × SE hold the mean of all forecasts?"""
    totals = long_run("EPV-77", False)[0].match_epv_.to_numpy()
    row = epv.reproducibility(match_table(rng, totals, 12, 22), 1).loc[1]
    margin = stats.t.isf(0.025, 11) * row["kl_sd"] / np.sqrt(12)
    return Outcome(NOT_MEASURED, covered=abs(row["kl"] - true_divergence()) <= margin)


@cache
def central_matches():
    styles = {"Team A": "central", "Team B": "central"}
    plays = simulate_league(2, 300, styles=styles, random_state=1)
    return epv.EPV("EPV-13").fit(plays).match_epv_.to_numpy()


def styles(rng, has_effect):
    table = match_table(rng, long_run("EPV-13", False)[0].match_epv_.to_numpy(), 12, 22)
    if has_effect:
        table.iloc[:22] = rng.choice(central_matches(), 22)
    marked = epv.team_styles(table, 199).marked.to_numpy()
    shares = table.div(table.sum(axis=1), axis=0).dropna()
    team, roots = shares.index.codes[0], np.arcsin(np.sqrt(shares.to_numpy()))
    p = [stats.ttest_ind(roots[team == k], roots[team != k]).pvalue for k in range(12)]
    theirs = holm(np.ravel(p)).reshape(marked.shape) < 0.05
    judged = 0 if has_effect else slice(None)
    return Outcome(marked[judged].any(), theirs[judged].any())


def changed_ends(rng, has_effect):
    plays = one_club(rng, 5, "EPV-13")
    turned = has_effect & (plays["half"] == 2)
    try:
        epv.EPV().fit(plays.assign(x=plays["x"].mask(turned, 100 - plays["x"].clip(0))))
    except ValueError as error:
        return Outcome("change ends" in str(error))
    return Outcome(False)


ABOVE = "One team's {} matches, {}, 40% above a benchmark"
ABOVE += "; zones that have an interval; 300 resamples"
CASES = [
    *(
        Case(
            "`EPV.intervals`",
            ABOVE.format(n_matches, zones + ", some rewards of −6" * concedes),
            "t-test clustered by match",
            partial(intervals, n_matches=n_matches, zones=zones, concedes=concedes),
            200,
        )
        for n_matches, zones, concedes in [
            (25, "EPV-13", False),
            (25, "EPV-13", True),
            (25, "EPV-77", False),
            (6, "EPV-13", False),
        ]
    ),
    Case(
        "EPV page: `compare_zones`",
        "One team's 25 matches, sets dealt to 9 zones, 3 worth double; 300 "
        "resamples; coverage is of all pairs at once",
        "ANOVA of sets",
        zones_differ,
        300,
    ),
    Case(
        "EPV page: `compare_zones`",
        "One team's 10 matches, EPV-77's own values; 300 resamples",
        "t-test of the pitch's halves, clustered by match",
        real_zones,
        300,
    ),
    Case(
        "`ZoneMerger`",
        "4 teams, 14 rounds, a border whose gap is 1.5 times the smallest effect",
        "t-test of matches' means",
        border,
        300,
    ),
    Case(
        "`reproducibility`",
        "12 teams, 22 rounds, EPV-77, one previous match; the mean over teams",
        "",
        forecasts,
        300,
    ),
    Case(
        "`team_styles`",
        "12 teams, 22 rounds, EPV-13, one team plays centrally; 199 shuffles",
        "t-tests of matches' arcsine shares, with Holm",
        styles,
        300,
    ),
    Case(
        "`EPV.fit` refuses changed ends",
        "One team's 5 matches, turned at half-time",
        "",
        changed_ends,
        200,
    ),
]
