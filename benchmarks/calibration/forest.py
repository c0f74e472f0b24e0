"""The match analysis: its effects, its accuracies and the forest's importance."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.api import OLS

from calibration import Case, Outcome
from rugbylab._core.resampling import holm
from rugbylab.classification import (
    Forest,
    analyse_matches,
    match_effects,
    prepare_matches,
)

NAMES = [f"x{i}" for i in range(10)]
SIDES = np.array([1, -1])
SMALL = {"n_trees": 15, "candidate_trees": 3, "tree_counts": [3]}


def league(rng, n_matches, d, is_club=False, has_habit=False):
    """Twelve teams with strengths and styles, where the home side wins two in three.

    Winners have d SDs more of the first three indicators. The last merely rises at
    home. With ``has_habit``, the one before it is the style of the strong teams.
    """
    teams = rng.permuted(np.tile(np.arange(12), (n_matches, 1)), axis=1)[:, :2]
    home = np.tile([1, 0], (n_matches, 1))
    if is_club:
        teams = np.c_[np.zeros(n_matches, int), 1 + np.arange(n_matches) // 2 % 11]
        home[1::2] = [0, 1]
    strength, style = rng.normal(size=12), rng.normal(size=(12, 10))
    if is_club:
        strength[0] = 0
    if has_habit:
        style[:, -2] = strength
    # As in two real URC seasons, the team explains about 15% of each variance.
    margin = (0.65 * strength[teams] + 0.58 * home) @ SIDES + rng.normal(size=n_matches)
    won = margin[:, None] * SIDES > 0
    X = 0.15**0.5 * style[teams] + rng.normal(0, 0.7**0.5, (n_matches, 2, 10))
    X += rng.normal(0, 0.15**0.5, (n_matches, 1, 10)) * SIDES[:, None]  # possession
    X[..., :3] += d * won[..., None]
    X[..., -1] += home
    labels = {"match": np.arange(n_matches).repeat(2), "team": teams, "result": won}
    labels = {name: np.ravel(cells) for name, cells in labels.items()}
    table = pd.DataFrame(X.reshape(-1, 10), columns=NAMES)
    return table.assign(**labels, home=home.ravel())


def regressions(table, is_club):
    """Test each indicator on one row a match, with the venue and the teams fixed."""
    own, theirs = (table[side::2].reset_index(drop=True) for side in (0, 1))
    fixed = np.eye(12)[own["team"], 1:] - np.eye(12)[theirs["team"], 1:]
    design = np.c_[own["result"], own["home"], np.ones(len(own)) if is_club else fixed]
    gaps = own[NAMES] - theirs[NAMES]
    return holm([OLS(gaps[x].to_numpy(), design).fit().pvalues[0] for x in NAMES])


def judged(p_values, has_effect):
    """With no effect, any finding is a false alarm. Otherwise, count the true ones."""
    found = np.asarray(p_values) <= 0.05
    return found[:3] if has_effect else found.any()


def effects(rng, has_effect, n_matches, d, is_club=False, has_habit=False):
    table = league(rng, n_matches, d * has_effect, is_club, has_habit)
    found = match_effects(prepare_matches(table))
    # A club's relative figures swing from −d in a loss to +d in a win.
    truth = d * has_effect * (1 + is_club) * (np.arange(10) < 3)
    return Outcome(
        judged(found["p_adjusted"], has_effect),
        judged(regressions(table, is_club), has_effect),
        (found["lower"] <= truth) & (truth <= found["upper"]),
    )


def importance(rng, has_effect):
    table = league(rng, 96, 0.8 * has_effect, has_habit=True)
    matches = prepare_matches(table, NAMES)
    X, y = matches.data["relative"], matches.labels["result"]
    forest = Forest(40, n_permutations=19, random_state=int(rng.integers(2**32)))
    forest.fit(X, y, matches.groups, matches.teams, matches.home)
    return Outcome(
        judged(forest.importance_["p_adjusted"], has_effect),
        judged(regressions(table, False), has_effect),
    )


def beats_home(rng, has_effect, n_later):
    """The truth is the model's lead over the home side in 1,000 further matches."""
    table = league(rng, 1096 + n_later, 1.0 * has_effect)
    table["season"] = 1 + (table["match"] >= 96)
    known, names = table["match"] < 96 + n_later, ["x0", "x1", "home"]
    study = analyse_matches(table[known], names, n_folds=3, **SMALL)
    gap = study.against_baseline.loc["relative", "full"]
    model, further = (
        study.models["relative", "full"],
        prepare_matches(table[~known], names),
    )

    def lead(matches):
        won = matches.labels["result"] == "win"
        right = model.predict(matches.data["relative"]) == matches.labels["result"]
        return 1.0 * right - (matches.home == won)

    exam = lead(further).to_numpy().reshape(-1, 2).mean(axis=1)
    textbook = stats.ttest_1samp(exam[: n_later or 96], 0)
    return Outcome(
        gap["p_value"] <= 0.05 and gap["difference"] > 0,
        textbook.pvalue <= 0.05 and textbook.statistic > 0,
        gap["lower"] <= exam.mean() <= gap["upper"],
    )


PAGE = "`match_effects`, and the match page"
PLANTED = "d = {} in 3 of 10 indicators, and one that rises at home"
FIXED = "Regression with teams and venue fixed, with Holm"
CASES = [
    Case(
        PAGE,
        f"One club's 26 matches, {PLANTED.format(0.8)}",
        "Regression with venue fixed, with Holm",
        partial(effects, n_matches=26, d=0.8, is_club=True),
        200,
    ),
    Case(
        PAGE,
        f"A league of 12 teams and 96 matches, {PLANTED.format(0.5)}",
        FIXED,
        partial(effects, n_matches=96, d=0.5),
        100,
    ),
    Case(
        PAGE,
        "The same, and one that is just a habit of the strong teams",
        FIXED,
        partial(effects, n_matches=96, d=0.5, has_habit=True),
        100,
    ),
    Case(
        "`Forest` importance",
        "That league and habit, d = 0.8; only 40 trees and 19 shuffles",
        FIXED,
        importance,
        100,
    ),
    Case(
        "`against_baseline`",
        "96 matches and 53 later, home wins 66%, d = 1 in 2 indicators; 15 trees",
        "Paired t-test on 53 new matches",
        partial(beats_home, n_later=53),
        100,
    ),
    Case(
        "`against_baseline`",
        "The same with no later season, so 3 folds",
        "Paired t-test on 96 new matches",
        partial(beats_home, n_later=0),
        100,
    ),
]
