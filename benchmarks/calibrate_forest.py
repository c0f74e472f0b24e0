"""False alarms and coverage of the match analysis, when teams differ and recur.

Forests are small, so that this takes about ten minutes.
"""

import numpy as np
import pandas as pd

from rugbylab.classification import Forest, analyse_matches, prepare_matches
from rugbylab.classification.outcomes.matches import REVERSED
from rugbylab.classification.outcomes.tables import COMPARISONS
from rugbylab.data.simulate.matches import LUCK, PLANTED, TEAMS, simulate_matches

# In two real URC seasons, the team explains 14% of the variance of results, and up
# to 17% of an indicator's. These SDs, relative to that within a team, give about 15%.
STRENGTH, STYLE = 0.65, 0.42
FURTHER = 1000  # matches of the same teams, which give a model's true accuracy
QUICK = {"n_trees": 31, "candidate_trees": 15, "tree_counts": [31]}


def season(n_matches, seed, effect=1.0, club_wins=None, n_habits=3):
    """Simulate lasting strengths and styles. Habits play no part in the result."""
    rng = np.random.default_rng([seed, 1])
    table = simulate_matches(n_matches, random_state=seed)
    team = np.searchsorted(TEAMS, table["team"])
    if club_wins:
        team = np.c_[np.zeros(n_matches, int), rng.integers(1, 12, n_matches)].ravel()
    habits = {f"habit {i}": rng.normal(size=len(team)) for i in range(n_habits)}
    X = table[list(PLANTED)].assign(**habits)
    X += STYLE * X.std().to_numpy() * rng.normal(size=(12, X.shape[1]))[team]
    edge = (effect * X[list(PLANTED)] @ pd.Series(PLANTED)).to_numpy()
    margin = edge[::2] - edge[1::2] + rng.normal(0, LUCK, n_matches)
    strength = STRENGTH * margin.std() * rng.normal(size=12)[team]
    margin += strength[::2] - strength[1::2]
    if club_wins:
        margin -= np.quantile(margin, 1 - club_wins)
    result = np.where(np.c_[margin > 0, margin <= 0].ravel(), "win", "loss")
    return X.assign(match=table["match"], team=TEAMS[team], result=result)


def intervals_and_gaps(name, runs, n_first, n_later=0, **world):
    covered, alarms, beats = [], [], []
    for seed in range(runs):
        table = season(n_first + n_later + FURTHER, seed, **world)
        table["season"] = 1 + (table["match"] > n_first)
        known = table["match"] <= n_first + n_later
        if table["result"][: 2 * n_first : 2].value_counts().get("loss", 0) < 3:
            continue  # refused, for having too few losses
        study = analyse_matches(table[known], random_state=seed, **QUICK)
        further = prepare_matches(table[~known])
        truth = {
            key: model.score(further.data[key[0]], further.labels["result"])
            for key, model in study.models.items()
        }
        found = study.accuracy
        covered.append(pd.Series(truth).between(found["lower"], found["upper"]))
        beats.append((found["lower"] > study.baseline).any())
        for comparison, p in study.comparisons["p_value"].items():
            first, second = COMPARISONS[comparison]
            if abs(truth[first] - truth[second]) < 0.02:
                alarms.append(p <= 0.05)
    coverage = pd.DataFrame(covered).mean()
    print(
        f"{name}, {len(covered)} runs: covered {coverage.round(3).to_dict()}; "
        f"{sum(alarms)} alarms in {len(alarms)} true gaps under 2 points; "
        f"some model beat the baseline in {np.mean(beats):.1%}"
    )


def permutation_tests(name, runs, n_matches, n_seasons=1, **world):
    found = []
    for seed in range(runs):
        seasons = [
            season(n_matches + FURTHER, seed + runs * i, n_habits=10, **world)
            .head(2 * n_matches)
            .assign(season=i)
            for i in range(n_seasons)
        ]
        if n_seasons > 1:  # a good season, then a bad one with new styles
            seasons[1]["result"] = seasons[1]["result"].map(REVERSED)
        matches = prepare_matches(pd.concat(seasons, ignore_index=True))
        X, y = matches.data["relative"], matches.labels["result"]
        if y.nunique() < 2:
            continue
        ways = {"teams": matches.teams, "no teams": None}
        for way in list(ways)[: 1 if matches.teams.nunique() == 1 else 2]:
            forest = Forest(15, n_permutations=19, random_state=seed)
            forest.fit(X, y, matches.groups, ways[way])
            passed = forest.importance_["p_adjusted"] <= 0.05
            found.append(
                {
                    "way": way,
                    "some indicator": passed.any(),
                    "some habit": passed.filter(like="habit").any(),
                    "some planted": passed[list(PLANTED)].any(),
                    "accuracy": forest.p_value_ <= 0.05,
                }
            )
    by_way = pd.DataFrame(found).groupby("way")
    print(f"{name}\n{by_way.mean().round(3).assign(runs=by_way.size())}")


permutation_tests("League, no effect", 200, 96, effect=0)
permutation_tests("League", 150, 96)
permutation_tests("Club that wins 80%, no effect", 200, 25, effect=0, club_wins=0.8)
permutation_tests("Club that wins 80%", 150, 25, club_wins=0.8)
permutation_tests("Club, 70% then 30%, no effect", 100, 25, 2, effect=0, club_wins=0.7)
intervals_and_gaps("League, later season", 150, 96, 53)
intervals_and_gaps("League, folds", 50, 96)
intervals_and_gaps("Club that wins 50%, folds", 50, 25, club_wins=0.5)
intervals_and_gaps("Club that wins 80%, folds", 50, 25, club_wins=0.8)
intervals_and_gaps("Club that wins 80%, later season", 120, 25, 25, club_wins=0.8)
intervals_and_gaps("The same, no effect", 80, 25, 25, effect=0, club_wins=0.8)
