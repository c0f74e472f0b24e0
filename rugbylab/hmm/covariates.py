"""Covariates as the columns of a design matrix: standardised numbers, or dummies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import (
    holds_numbers,
    listing,
    numeric_table,
    require_at_most,
    varies,
)

MOST_TERMS = 50

Values = Mapping[str, ArrayLike]  # some covariates, each with a number or a level


@dataclass(frozen=True)
class Covariate:
    """What a model remembers of a covariate. ``levels`` is empty for a number.

    Each of its terms has a ``centre`` and a ``scale``. Standardising by them makes
    the fit the same in any units.
    """

    name: str
    typical: float | str  # the mean, or the commonest level
    centre: list[float]
    scale: list[float]
    span: list[float]  # a number's smallest and largest value
    levels: list[str]  # the first is the reference

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]] or [self.name]


def describe(values: pd.Series) -> Covariate:
    """Learn a covariate from its column. Text and categories become levels."""
    name, levels, span = str(values.name), [], []
    if _is_categorical(values):
        levels = [str(level) for level in pd.factorize(values, sort=True)[1]]
        fix = "Group its values, or leave it out."
        require_at_most(len(levels), MOST_TERMS, f"levels of {name!r}", fix)
    terms = _terms(values, levels)
    if not varies(terms).any():
        raise ValueError(
            f"The covariate {name!r} is constant, so its effect can't be estimated. "
            "Leave it out."
        )
    centre, scale = terms.mean(axis=0).tolist(), terms.std(axis=0).tolist()
    if levels:
        return Covariate(name, str(values.mode().iloc[0]), centre, scale, [], levels)
    span = [float(terms.min()), float(terms.max())]
    return Covariate(name, centre[0], centre, scale, span, [])


def design_matrix(covariates: Sequence[Covariate], table: pd.DataFrame) -> np.ndarray:
    """Return rows by terms: a column of ones, then each covariate's terms."""
    edges = np.cumsum([1, *(len(covariate.terms) for covariate in covariates)])
    design = np.ones((len(table), edges[-1]))
    for covariate, (first, end) in zip(covariates, pairwise(edges), strict=True):
        terms = design[:, first:end]  # worked on in place, since it may be huge
        terms[:] = _terms(table[covariate.name], covariate.levels)
        terms -= covariate.centre
        terms /= covariate.scale
    return design


def design_at(
    covariates: Sequence[Covariate], at: Values | None, n_rows: int = 1
) -> np.ndarray:
    """Return the design for chosen values. Other covariates take typical ones."""
    require_covariates(at or {}, covariates)
    values = {each.name: each.typical for each in covariates} | dict(at or {})
    return design_matrix(covariates, pd.DataFrame(values, index=range(n_rows)))


def require_covariates(names: Iterable[str], covariates: Sequence[Covariate]) -> None:
    """Refuse a name that isn't one of the model's covariates."""
    known = [covariate.name for covariate in covariates]
    if unknown := [name for name in names if name not in known]:
        raise ValueError(
            f"{listing(unknown)} is not a covariate of this model, which has "
            f"{listing(known) or 'none'}."
        )


def require_separable(design: np.ndarray, covariates: Sequence[Covariate]) -> None:
    """Refuse a term that the terms before it determine."""
    names = [term for covariate in covariates for term in covariate.terms]
    products = design.T @ design / len(design)
    for count, name in enumerate(names, start=2):
        if np.linalg.eigvalsh(products[:count, :count])[0] < 1e-10:
            raise ValueError(
                f"The covariate {name!r} can be worked out from "
                f"{listing(names[: count - 2])}, so their effects can't be told "
                "apart. Leave one out."
            )


def in_own_units(beta: np.ndarray, covariates: Sequence[Covariate]) -> np.ndarray:
    """Turn coefficients of standardised terms into those of the user's units."""
    centre = np.array([value for each in covariates for value in each.centre])
    scale = np.array([value for each in covariates for value in each.scale])
    slopes = beta[1:] / scale[:, None, None]
    return np.array([beta[0] - np.tensordot(centre, slopes, axes=1), *slopes])


def _is_categorical(values: pd.Series) -> bool:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return True
    # Numbers with a stray word among them are a mistake, not a set of levels.
    return values.dtype.kind == "O" and not holds_numbers(values)


def _terms(values: pd.Series, levels: list[str]) -> np.ndarray:
    if values.isna().any():
        raise ValueError(f"The covariate {values.name!r} needs a value in every row.")
    if not levels:
        return numeric_table(values.to_frame()).to_numpy()
    codes, distinct = pd.factorize(values)
    if unknown := [value for value in distinct if str(value) not in levels]:
        raise ValueError(
            f"The covariate {values.name!r} has {listing(unknown)}, but the model "
            f"knows only {listing(levels)}. Hold it at one of those with fixed=."
        )
    dummies = [[str(value) == level for level in levels[1:]] for value in distinct]
    return np.array(dummies, dtype=float)[codes]
