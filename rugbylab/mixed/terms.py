"""A model's terms as matrices, and the checks that they can be estimated."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from rugbylab._core.checks import listing, require_at_most

INTERCEPT = "(Intercept)"
FEWEST_LEVELS = 3
MOST_ROWS = 1_000_000
MOST_FIXED = 300
MOST_CROSSED = 2_000  # random effects, apart from those of the largest grouping
MOST_PRODUCTS = 30_000_000


@dataclass(frozen=True)
class RandomTerm:
    """One bracket of a formula, such as ``(1 + load | player)``."""

    group: str
    levels: pd.Index
    effects: list[str]
    Z: (
        sparse.csr_array
    )  # a column for each effect of the first level, then the second...
    to_own_units: np.ndarray  # Z holds standardised effects, which are easier to fit

    @property
    def size(self) -> int:
        return len(self.effects)


def random_term(
    group: Hashable, labels: pd.Series | pd.Index, effects: pd.DataFrame | None = None
) -> RandomTerm:
    """Give each level its own intercept, or its own slope on each column of effects."""
    codes, levels = pd.factorize(labels, sort=True)
    n = len(codes)
    effects = pd.DataFrame({INTERCEPT: np.ones(n)}) if effects is None else effects
    k = effects.shape[1]
    if len(levels) < FEWEST_LEVELS:
        raise ValueError(
            f"{group!r} has too few levels for a random effect: {listing(levels)}. A "
            f"variance needs at least {FEWEST_LEVELS}. Collect more, or make it a "
            "fixed effect."
        )
    if len(levels) * k >= n:
        raise ValueError(
            f"{group!r} has {len(levels) * k} random effects and only {n} rows, so "
            "they can't be told from noise. Leave out "
            f"{'a slope' if k > 1 else 'that term'}."
        )
    Q, R = orthogonal_columns(effects)
    columns = (codes[:, None] * k + np.arange(k)).ravel()
    Z = sparse.csr_array((np.sqrt(n) * Q.ravel(), columns, np.arange(0, n * k + 1, k)))
    back = np.sqrt(n) * np.linalg.inv(R)
    return RandomTerm(str(group), levels, list(effects.columns), Z, back)


def orthogonal_columns(X: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return X's QR decomposition. Refuse a column that those before it determine."""
    if len(X) <= X.shape[1]:
        raise ValueError(
            f"There are {len(X)} rows for {X.shape[1]} terms, which leaves nothing to "
            "measure the noise with. Add rows, or leave out terms."
        )
    values = X.to_numpy(dtype=float)
    Q, R = np.linalg.qr(values)
    lengths = np.linalg.norm(values, axis=0)
    for j in np.flatnonzero(np.abs(R.diagonal()) <= 1e-10 * lengths)[:1]:
        shares = np.abs(np.linalg.solve(R[:j, :j], R[:j, j])) * lengths[:j]
        others = X.columns[:j][shares > 1e-8 * lengths[j]].drop(
            INTERCEPT, errors="ignore"
        )
        why = (
            f"can be worked out from {listing(others)}"
            if len(others)
            else "is constant"
        )
        raise ValueError(
            f"The term {X.columns[j]!r} {why}, so its own effect can't be estimated. "
            "Leave it out."
        )
    return Q, R


def require_estimable(Q: np.ndarray, terms: Sequence[RandomTerm]) -> None:
    """Refuse a grouping that the fixed effects, or another grouping, determine."""
    for position, term in enumerate(terms):
        if np.square(term.Z.T @ Q).sum() > (1 - 1e-9) * np.square(term.Z.data).sum():
            raise ValueError(
                f"The fixed effects already tell every {term.group!r} apart, so "
                f"nothing is left for its variance. Use {term.group!r} once, or "
                "collect more."
            )
        for other in terms[:position]:
            is_alike = term.Z.shape == other.Z.shape and term.effects == other.effects
            if is_alike and (term.Z.T @ other.Z).nnz <= term.Z.shape[1] * term.size:
                raise ValueError(
                    f"{other.group!r} and {term.group!r} group the rows in the same "
                    "way, so their variances can't be told apart. Leave one out."
                )


def require_size(n_rows: int, n_fixed: int, n_random: Sequence[int]) -> None:
    """Refuse a model past the limits. ``n_random`` counts each grouping's effects."""
    largest = max(n_random, default=0)
    crossed = sum(n_random) - largest
    require_at_most(n_rows, MOST_ROWS, "rows", "Total them by session first.")
    fix = "Make a column with many levels a random effect."
    require_at_most(n_fixed, MOST_FIXED, "fixed effects", fix)
    require_at_most(n_rows * n_fixed, MOST_PRODUCTS, "rows times fixed effects", fix)
    what = "random effects besides those of the largest grouping"
    require_at_most(crossed, MOST_CROSSED, what, "Use fewer seasons.")
    what = "pairs of an effect of the largest grouping and any other"
    require_at_most(
        largest * (crossed + n_fixed), MOST_PRODUCTS, what, "Use fewer seasons."
    )
