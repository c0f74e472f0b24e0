"""Forest against R's ranger, on one thread, then the paper's whole design."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from timing import report, seconds

from rugbylab.classification import Forest, analyse_matches
from rugbylab.data import simulate_matches

R_CODE = """
given <- commandArgs(TRUE)
d <- read.csv(given[1], header = FALSE)
fit <- function() system.time(ranger::ranger(
  x = d[-1], y = factor(d[[1]]), num.trees = as.integer(given[2]),
  importance = "permutation", num.threads = 1, verbose = FALSE))
if (requireNamespace("ranger", quietly = TRUE))
  cat(median(replicate(3, sum(fit()[1:2]))))
"""


def ranger_seconds(X, y, n_trees):
    """Return the time inside R, or None without R and its ranger package."""
    if not shutil.which("Rscript"):
        return None
    with tempfile.TemporaryDirectory() as folder:
        table, script = Path(folder, "table.csv"), Path(folder, "forest.R")
        np.savetxt(table, np.column_stack([y, X]), delimiter=",")
        script.write_text(R_CODE)
        printed = subprocess.check_output(["Rscript", script, table, str(n_trees)])
    return float(printed) if printed else None


def race(n_rows, n_columns, n_trees, kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_columns))
    y = X[:, :5].sum(axis=1) + rng.normal(0, 1.5, n_rows) > 0
    X = (5 * X).round() if kind == "counts" else X
    (ours,) = seconds(lambda: Forest(n_trees).fit(X, y), repeats=3)
    job = f"{n_rows:,} × {n_columns} {kind}, {n_trees:,} trees, with importance"
    theirs = ranger_seconds(X, y, n_trees)
    report(job, ours, theirs and "ranger", theirs, "target 3×")


for kind in ["counts", "measures"]:
    race(200, 27, 1650, kind)
    race(5000, 50, 200, kind)

for first, later in [(96, 53), (960, 530)]:
    league = simulate_matches(first, later)
    (taken,) = seconds(lambda table=league: analyse_matches(table), repeats=1)
    report(f"The whole design, {first} and {later} matches", taken)
