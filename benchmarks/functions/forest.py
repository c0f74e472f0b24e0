"""Random forests and match outcomes. Forests have 100 trees, and candidates 20."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from rugbylab import classification as c
from rugbylab.classification import (
    forest,
    forest_shuffles,
    forest_trees,
    outcome_tables,
)
from rugbylab.data.simulate.matches import simulate_club, simulate_matches
from rugbylab.plots import forest as plots
from rugbylab.reports.match_outcomes import match_outcomes_report

PUBLIC = [
    f"rugbylab.classification.{name}"
    for name in [
        *("forest", "forest_shuffles", "forest_trees", "tuning"),
        *("matches", "outcomes", "outcome_tables", "outcome_tests"),
    ]
] + [
    "rugbylab.data.simulate.matches",
    "rugbylab.plots.forest",
    "rugbylab.reports.match_outcomes",
]
SHAPES = {
    "96 + 53 matches × 27": {"first": 96, "later": 53},
    "960 + 530 matches × 27": {"first": 960, "later": 530},
    "30 + 10 matches × 1,500, unsorted": {"first": 30, "later": 10, "extra": 1473},
}
QUICK = {"tree_counts": [100], "candidate_trees": 20}


def calls(first, later, extra=0):
    rng = np.random.default_rng(0)
    table, sheet = simulate_matches(first, later), simulate_club(first)
    if extra:
        noise = table[[]].reindex(columns=[f"x{i}" for i in range(extra)])
        noise = noise.fillna(0) + rng.normal(size=noise.shape)
        table = table.join(noise).sample(frac=1, random_state=0)
    matches = c.prepare_matches(table.query("season == 1"))
    X, y = matches.data["relative"], matches.labels["result"]
    groups, teams = matches.groups.to_numpy(), matches.teams.to_numpy()
    won = (y == "win").to_numpy()
    values, signs = np.ascontiguousarray(X, dtype=np.float32), 2.0 * won - 1
    study = c.analyse_matches(table, n_trees=100, tree_counts=[100], candidate_trees=2)
    full, tuned = (study.models["relative", model] for model in ("full", "reduced"))
    grove = forest_trees.grow(values, signs, groups, 100, full.features_per_split_)
    tree, order = grove.trees[0], rng.permutation(len(X))
    marks, other = rng.random((2, len(X))) < 0.75
    tested = study.matches.groups[~study.is_training]
    share = c.partial_dependence(full, X, "metres_made")
    small = DecisionTreeClassifier(max_depth=3).fit(X, y)
    page = {"n_trees": 10, "n_permutations": 19}
    return {
        "simulate_matches": lambda: simulate_matches(first, later),
        "simulate_club": lambda: simulate_club(first),
        "to_relative": lambda: c.to_relative(table),
        "from_club_sheet": lambda: c.from_club_sheet(sheet),
        "prepare_matches": lambda: c.prepare_matches(table),
        "gini": lambda: c.gini(won),
        "split_impurity": lambda: c.split_impurity(won, marks),
        "draw_bag": lambda: c.draw_bag(groups, rng),
        "vote": lambda: forest_trees.vote(tree, values),
        "columns_asked": lambda: forest_trees.columns_asked(tree),
        "shuffle_drops": lambda: forest_trees.shuffle_drops(tree, values, signs, order),
        "grow": lambda: forest_trees.grow(values, signs, groups, 100, 5),
        "accuracy_by_trees": lambda: forest_trees.accuracy_by_trees(grove, signs),
        "mean_decrease": lambda: forest_trees.mean_decrease(grove.drops),
        "is_paired": lambda: forest_shuffles.is_paired(groups),
        "opposite_rows": lambda: forest_shuffles.opposite_rows(groups),
        "shuffle_labels": lambda: forest_shuffles.shuffle_labels(signs, groups, rng),
        "shuffle_results": lambda: forest_shuffles.shuffle_results(
            signs, groups, teams, rng
        ),
        "check_size": lambda: forest.check_size(100, 19, X.shape),
        "checked_groups": lambda: forest.checked_groups(groups, X, X, y),
        "Forest.fit": lambda: c.Forest(100).fit(X, y, groups),
        "Forest.predict": lambda: full.predict(X),
        "Forest.predict_proba": lambda: full.predict_proba(X),
        "partial_dependence": lambda: c.partial_dependence(full, X, "metres_made"),
        "TunedForest.fit": lambda: c.TunedForest(**QUICK).fit(X, y, groups),
        "TunedForest.predict": lambda: tuned.predict(X),
        "TunedForest.predict_proba": lambda: tuned.predict_proba(X),
        "mcnemar": lambda: c.mcnemar(marks, other),
        "sign_flip_test": lambda: c.sign_flip_test(marks, other, groups),
        "accuracy_table": lambda: outcome_tables.accuracy_table(
            study.correct, study.matches.labels["result"][tested.index] == "win", tested
        ),
        "comparison_table": lambda: outcome_tables.comparison_table(
            study.correct, tested
        ),
        "analyse_matches": lambda: c.analyse_matches(table, n_trees=100, **QUICK),
        "match_outcomes_report": lambda: match_outcomes_report(table, "", **page),
        "tuning_curve": lambda: plots.tuning_curve(full.oob_accuracy_by_trees_),
        "importance": lambda: plots.importance(full.importance_),
        "dependence": lambda: plots.dependence(share, X["metres_made"]),
        "accuracies": lambda: plots.accuracies(study.accuracy),
        "small_tree": lambda: plots.small_tree(small),
    }
