"""PLSCA and its figures. The last shape has many outcomes, and players who repeat."""

from functools import partial

import numpy as np
import pandas as pd

from rugbylab import plsca
from rugbylab.data import simulate_training
from rugbylab.plots import plsca as plots

PUBLIC = ["rugbylab.plsca", "rugbylab.plots.plsca"]
SHAPES = {
    "16 × 12 × 2": {"players": 16, "loads": 12, "outcomes": 2},
    "160 × 120 × 2": {"players": 160, "loads": 120, "outcomes": 2},
    "1,000 players in 20,000 unsorted rows × 4 × 30": {
        "players": 1000,
        "loads": 4,
        "outcomes": 30,
        "rows": 20_000,
    },
}


def calls(players, loads, outcomes, rows=None):
    rng = np.random.default_rng(0)
    groups = rng.integers(players, size=rows) if rows else None
    X, Y = (
        pd.DataFrame(rng.normal(size=(rows or players, count))).add_prefix(name)
        for name, count in [("load", loads), ("test", outcomes)]
    )
    y, start = Y["test0"], Y["test1"]
    model, line = plsca.PLSCA().fit(X, Y, groups), plsca.regress(X, y, groups)
    Zx, Zy, R = plsca.standardise(X), plsca.standardise(Y), model.cross_product_
    r, each = plsca.correlations(X).r, [[column] for column in range(loads)]
    return {
        "PLSCA.fit": partial(plsca.PLSCA().fit, X, Y, groups),
        "PLSCA.summary": model.summary,
        "standardise": partial(plsca.standardise, X),
        "cross_product": partial(plsca.cross_product, Zx, Zy),
        "decompose": partial(plsca.decompose, R),
        "latent_scores": partial(plsca.latent_scores, Zx, model.x_saliences_),
        "inertia": partial(plsca.inertia, R),
        "inertia_without": partial(plsca.inertia_without, R.to_numpy(), each),
        "leave_one_out": partial(plsca.leave_one_out, R),
        "permutation_test": partial(plsca.permutation_test, Zx[:players], Zy[:players]),
        "correlations": partial(plsca.correlations, X),
        "vif": partial(plsca.vif, X, groups),
        "regress": partial(plsca.regress, X, y, groups),
        "Regression.predict": partial(line.predict, X),
        "Regression.required": partial(line.required, "load0", 1, X.mean().to_dict()),
        "adjusted_effects": partial(plsca.adjusted_effects, X, y, start, groups),
        "simulate_training": partial(simulate_training, players, 6),
        "correlation_heatmap": partial(plots.correlation_heatmap, r),
        "null_distribution": partial(plots.null_distribution, model.null_, 25),
        "lovo_importance": partial(plots.lovo_importance, model.lovo_),
        "saliences": partial(plots.saliences, model.x_saliences_),
        "latent_scores (figure)": partial(plots.latent_scores, model),
    }
