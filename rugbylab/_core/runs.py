"""Find runs: stretches of neighbouring rows that have the same labels."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def starts_run(*columns: ArrayLike) -> np.ndarray:
    """Say which rows differ from the row above in any column. The first row does.

    Empty cells count as equal to each other. The result's ``cumsum() - 1`` numbers
    the runs.

    Examples
    --------
    >>> starts_run(["a", "a", "b", "b"], [1, 1, 1, 2]).tolist()
    [True, False, True, True]
    """
    codes = [pd.factorize(pd.Series(column))[0] for column in columns]
    return np.any([np.diff(code, prepend=-2) != 0 for code in codes], axis=0)
