"""PLSCA against a plain loop, and against SciPy's vectorised permutation test."""

from functools import partial

import numpy as np
from scipy import stats
from timing import peak_megabytes, report, seconds

from rugbylab.data import load
from rugbylab.plsca import PLSCA


def analyses(X, Y):
    """All the predictors, then each one left out."""
    Zx, Zy = stats.zscore(X, ddof=1), stats.zscore(Y, ddof=1)
    return [(Zx, Zy)] + [(np.delete(Zx, j, axis=1), Zy) for j in range(Zx.shape[1])]


def plain_loop(X, Y, shuffles):
    rng = np.random.default_rng(0)
    for Zx, Zy in analyses(X, Y):
        for _ in range(shuffles):
            np.linalg.svd(Zy[rng.permutation(len(Zy))].T @ Zx, compute_uv=False).sum()


def with_scipy(X, Y, shuffles):
    for Zx, Zy in analyses(X, Y):

        def inertia(order, axis, Zx=Zx, Zy=Zy):
            return np.linalg.svd(Zy[order].mT @ Zx, compute_uv=False).sum(axis=-1)

        rows = [np.arange(len(Zy))]
        stats.permutation_test(
            rows, inertia, permutation_type="pairings", n_resamples=shuffles, batch=1000
        )


def race(job, X, Y, shuffles):
    ours, loop, scipy = seconds(
        partial(PLSCA(shuffles).fit, X, Y),
        partial(plain_loop, X, Y, shuffles),
        partial(with_scipy, X, Y, shuffles),
        repeats=3,
    )
    report(job, ours, "NumPy loop", loop)
    report(job, ours, "SciPy", scipy)


squad = load("training_load").to_numpy()
race("Table 5: 13 analyses of 10,000 shuffles", squad[:, :12], squad[:, 12:], 10_000)
noise = np.random.default_rng(0).normal(size=(1000, 110))
race("160 × 30 × 4, 2,000 shuffles", noise[:160, :30], noise[:160, 30:34], 2000)
race("40 × 5 × 25, 2,000 shuffles", noise[:40, :5], noise[:40, 5:30], 2000)

(large,) = seconds(lambda: PLSCA().fit(noise[:, :100], noise[:, 100:]), repeats=1)
peak = peak_megabytes(
    "import numpy as np; from rugbylab.plsca import PLSCA\n"
    "noise = np.random.default_rng(0).normal(size=(1000, 110))\n"
    "PLSCA().fit(noise[:, :100], noise[:, 100:])"
)
report("1,000 × 100 × 10, 10,000 shuffles", large, note=f"peak {peak:.0f} MB")
