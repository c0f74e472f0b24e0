"""What a model's pseudo-residuals say that it has missed."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

from rugbylab._core.checks import require_count, require_same_rows
from rugbylab.hmm.tracks import Tracks


def autocorrelation(
    residuals: ArrayLike, movement: pd.DataFrame | None = None, n_lags: int = 30
) -> pd.DataFrame:
    """Return the correlation ``r`` of each residual with the one some rows later.

    With ``movement``, no pair spans a gap or two tracks, which the usual ACF of
    one series can't arrange. Under the true model there is a 95% chance that every
    lag falls within ± ``limit``.

    ``residuals`` is one column of `HMM.residuals`, and ``n_lags`` is the longest lag,
    in rows.

    Examples
    --------
    >>> autocorrelation([1, -1, 1, -1], n_lags=2)["r"].tolist()
    [-1.0, 1.0]
    """
    require_count(n_lags, "n_lags")
    z = pd.Series(residuals).to_numpy(dtype=float)
    starts = np.zeros(len(z), dtype=bool)
    if movement is not None:
        require_same_rows(residuals=residuals, movement=movement)
        tracks = Tracks(movement, [])
        z, starts = z[tracks.order], tracks.starts
    z, is_seen = np.nan_to_num((z - np.nanmean(z)) / np.nanstd(z)), ~np.isnan(z)
    stretch, rows = starts.cumsum(), {}
    for lag in range(1, min(n_lags, len(z) - 1) + 1):
        is_pair = is_seen[lag:] & is_seen[:-lag] & (stretch[lag:] == stretch[:-lag])
        if n_pairs := np.count_nonzero(is_pair):
            rows[lag] = ((z[lag:] * is_pair) @ z[:-lag] / n_pairs, n_pairs**-0.5)
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["r", "limit"])
    table["limit"] *= ndtri(1 - 0.025 / max(len(table), 1))  # Bonferroni's correction
    return table.rename_axis("lag")
