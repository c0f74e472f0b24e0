"""`compare` against the same twelve models, each through scikit-learn's own loop."""

import time

from sklearn.model_selection import StratifiedGroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from timing import peak_megabytes, report, seconds

from rugbylab.classification import compare, six_classifiers
from rugbylab.data import load
from rugbylab.selection import CFS

backs = load("backs")
X, y, player = backs.iloc[:, 2:], backs["level"], backs["player"]
shares = []


def ours():
    start = time.perf_counter()
    in_classifiers = compare(X, y, groups=player)["seconds"].sum()
    shares.append(in_classifiers / (time.perf_counter() - start))


def pipelines():
    folds = list(StratifiedGroupKFold(10).split(X, y, player))
    for classifier in six_classifiers().values():
        for model in (classifier, make_pipeline(CFS(), classifier)):
            cross_validate(model, X, y, cv=folds, scoring=["accuracy", "roc_auc"])


mine, theirs = seconds(ours, pipelines, repeats=3)
note = f"{sorted(shares)[1]:.0%} is inside the classifiers"
report("The backs, 453 × 157", mine, "cross_validate", theirs, note)

for copies in (1, 10):
    start = time.perf_counter()
    peak = peak_megabytes(
        "import pandas as pd; from threadpoolctl import threadpool_limits\n"
        "from rugbylab.classification import compare\n"
        "from rugbylab.data import simulate_players\n"
        f"t = pd.concat({{s: simulate_players('backs', s) for s in range({copies})}})\n"
        "who = t['player'] + '/' + t.index.get_level_values(0).astype(str)\n"
        "threadpool_limits(1); compare(t.iloc[:, 2:], t['level'], groups=who)"
    )
    note = f"With start-up and simulation. Peak memory {peak:.0f} MB"
    report(f"{453 * copies:,} × 157", time.perf_counter() - start, note=note)
