"""What a model's pseudo-residuals say that it has missed."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab.data.checks import require_count, require_same_rows
from rugbylab.hmm.tracks import Tracks


def autocorrelation(
    residuals: ArrayLike, movement: pd.DataFrame | None = None, n_lags: int = 30
) -> pd.DataFrame:
    """Return the correlation ``r`` of each residual with the one some rows later.

    With ``movement``, no pair spans a gap or two tracks, which the usual ACF of
    one series can't arrange. Under the true model, about 95% of the lags fall
    within ± ``limit``.

    Examples
    --------
    >>> autocorrelation([1, -1, 1, -1], n_lags=2)["r"].tolist()
    [-1.0, 1.0]
    """
    require_count(n_lags, "n_lags")
    z = pd.Series(residuals).to_numpy(dtype=float)
    stretch = np.zeros(len(z))
    if movement is not None:
        require_same_rows(residuals=residuals, movement=movement)
        tracks = Tracks(movement, [])
        z, stretch = z[tracks.order], tracks.starts.cumsum()
    z, rows = (z - np.nanmean(z)) / np.nanstd(z), {}
    for lag in range(1, n_lags + 1):
        products = (z[lag:] * z[:-lag])[stretch[lag:] == stretch[:-lag]]
        if n_pairs := np.count_nonzero(~np.isnan(products)):
            rows[lag] = (np.nanmean(products), 1.96 / np.sqrt(n_pairs))
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["r", "limit"])
    return table.rename_axis("lag")
