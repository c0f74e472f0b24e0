"""Forest against scikit-learn and R's randomForest, then the paper's whole design."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.tree import DecisionTreeRegressor
from timing import peak_megabytes, report, seconds

from rugbylab.classification import Forest, draw_bag

R_CODE = """
if (!requireNamespace("randomForest", quietly = TRUE)) quit()
given <- commandArgs(TRUE)
d <- read.csv(given[1], header = FALSE)
cat(system.time(randomForest::randomForest(
  d[-1], factor(d[[1]]), ntree = as.integer(given[2]), importance = TRUE))[["elapsed"]])
"""


def r_seconds(X, y, n_trees):
    """Return the time inside R, or None without R and its randomForest package."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "forest.R")
        np.savetxt(table, np.column_stack([y, X]), delimiter=",")
        script.write_text(R_CODE)
        printed = subprocess.check_output(["Rscript", script, table, str(n_trees)])
    return float(printed) if printed else None


def race(n_rows, n_columns, n_trees, target):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_columns))
    y = X[:, :5].sum(axis=1) + rng.normal(0, 1.5, n_rows) > 0

    def with_scikit_learn():
        forest = RandomForestClassifier(n_trees, random_state=0).fit(X, y)
        permutation_importance(forest, X, y, n_repeats=1, random_state=0)

    @config_context(skip_parameter_validation=True, assume_finite=True)
    def trees_alone():
        """The floor: scikit-learn's fits, with no votes and no importance."""
        state, per_split = np.random.RandomState(0), int(n_columns**0.5)
        for weights in bags:
            tree = DecisionTreeRegressor(max_features=per_split, random_state=state)
            tree.fit(values, signs, weights, check_input=False)

    values, signs = X.astype(np.float32), 2.0 * y - 1
    bags = [1.0 * draw_bag(np.arange(n_rows), rng) for _ in range(n_trees)]
    ours, theirs, floor = seconds(
        lambda: Forest(n_trees).fit(X, y), with_scikit_learn, trees_alone, repeats=1
    )
    job = f"{n_rows:,} × {n_columns}, {n_trees:,} trees, with importance"
    report(job, ours, "scikit-learn", theirs, f"target {target}×")
    if in_r := r_seconds(X, y, n_trees):
        note = f"target 2×. scikit-learn's tree fits alone take {floor:.3g} s"
        report(job, ours, "randomForest", in_r, note)
    else:
        report(job, ours, note="R's randomForest is not installed")


race(192, 27, 1650, target=3)
race(5000, 50, 500, target=2)

for first, later in [(96, 53), (960, 530)]:
    start = time.perf_counter()
    peak = peak_megabytes(
        "from rugbylab.classification import analyse_matches\n"
        "from rugbylab.data.simulate.matches import simulate_matches\n"
        f"analyse_matches(simulate_matches({first}, {later}))"
    )
    note = f"with start-up; peak {peak:.0f} MB" + "; target 60 s" * (first == 96)
    job = f"The whole design, {first} and {later} matches"
    report(job, time.perf_counter() - start, note=note)
