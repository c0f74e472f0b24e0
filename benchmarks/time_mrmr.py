"""MRMR against mrmr-selection, which is skipped unless it is installed."""

from functools import partial
from importlib.util import find_spec

import numpy as np
import pandas as pd
from timing import report, seconds

from rugbylab.selection import MRMR

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(5000, 500))).add_prefix("x")
y = (X.iloc[:, :10].sum(axis=1) + rng.normal(0, 2, len(X)) > 0).astype(int)
fits = {kind: partial(MRMR(50, kind).fit, X, y) for kind in ("auto", "pearson")}

if find_spec("mrmr"):
    from mrmr import mrmr_classif

    peer = partial(mrmr_classif, X, y, K=50, n_jobs=1, show_progress=False)
    *times, theirs = seconds(*fits.values(), peer, repeats=3)
    against = {"peer": "mrmr-selection", "theirs": theirs}
else:
    times = seconds(*fits.values())
    against = {"note": "mrmr-selection is not installed"}
for kind, ours in zip(fits, times, strict=True):
    report(f"50 of 500 columns, 5,000 rows, {kind}", ours, **against)
