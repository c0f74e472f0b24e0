"""The methods' single steps, against the library function that does the same sum."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import inspection, metrics
from statsmodels.stats import contingency_tables, outliers_influence, proportion
from statsmodels.tsa.stattools import acf
from timing import report, seconds

from rugbylab import classification, epv, hmm, plsca, selection

rng = np.random.default_rng(0)


def race(job, ours, peer, theirs):
    our_time, their_time = seconds(ours, theirs, repeats=25)
    report(job, our_time, peer, their_time)


def their_vifs(X):
    design = np.column_stack([X, np.ones(len(X))])
    vif = outliers_influence.variance_inflation_factor
    return [vif(design, column) for column in range(X.shape[1])]


def their_v(a, b):
    return stats.contingency.association(stats.contingency.crosstab(a, b).count)


def their_mcnemar(a, b):
    counts = stats.contingency.crosstab(a, b).count
    return contingency_tables.mcnemar(counts, exact=False, correction=False)


for n in (200, 20_000):
    X = pd.DataFrame(rng.normal(size=(n, 12))).add_prefix("x")
    x, z = X["x0"].to_numpy(), X["x1"].to_numpy()
    a, b, steps = x + z > 0, x > 0, np.exp(x)
    p, q = rng.dirichlet(np.ones(n // 10), 2)
    jobs = {
        f"kl_divergence, {len(p):,} zones": (
            partial(epv.kl_divergence, p, q),
            "SciPy",
            partial(stats.entropy, p, q),
        ),
        "pearson": (
            partial(selection.pearson, x, z),
            "NumPy",
            partial(np.corrcoef, x, z),
        ),
        "somers_d": (
            partial(selection.somers_d, x, a),
            "SciPy's Mann-Whitney U",
            partial(stats.mannwhitneyu, x[a], x[~a]),
        ),
        "cramers_v": (
            partial(selection.cramers_v, a, b),
            "SciPy",
            partial(their_v, a, b),
        ),
        "confusion": (
            partial(classification.confusion, a, b),
            "scikit-learn",
            partial(metrics.confusion_matrix, a, b),
        ),
        "mcnemar": (
            partial(classification.mcnemar, a, b),
            "statsmodels",
            partial(their_mcnemar, a, b),
        ),
        "clopper_pearson": (
            partial(classification.clopper_pearson, a.sum(), n),
            "statsmodels",
            partial(proportion.proportion_confint, a.sum(), n, method="beta"),
        ),
        "standardise": (
            partial(plsca.standardise, X),
            "SciPy",
            partial(stats.zscore, X, ddof=1),
        ),
        "vif": (partial(plsca.vif, X), "statsmodels", partial(their_vifs, X)),
        "gamma_density": (
            partial(hmm.gamma_density, steps, 2.0, 1.0),
            "SciPy",
            partial(stats.gamma.pdf, steps, 4, scale=0.5),
        ),
        "vonmises_density": (
            partial(hmm.vonmises_density, np.tanh(x), 2.0),
            "SciPy",
            partial(stats.vonmises.pdf, np.tanh(x), 2.0),
        ),
        "autocorrelation": (
            partial(hmm.autocorrelation, x),
            "statsmodels",
            partial(acf, x, nlags=30),
        ),
    }
    for job, contenders in jobs.items():
        race(job if "," in job else f"{job}, {n:,} rows", *contenders)

X, won = X[:200], a[:200]
forest = classification.Forest(100, importance=False).fit(X, won)
grid = np.linspace(-2, 2, 20)
race(
    "partial_dependence, 200 rows and 20 values",
    partial(classification.partial_dependence, forest, X, "x0", grid),
    "scikit-learn",
    partial(
        inspection.partial_dependence, forest, X, ["x0"], custom_values={"x0": grid}
    ),
)
