"""Turn an lme4 formula and a table into a model's matrices.

The brackets with a bar are lifted out, and the formulae library parses every part.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import compress

import numpy as np
import pandas as pd
from formulae import design_matrices, model_description
from formulae.matrices import CommonEffectsMatrix
from formulae.terms import Model
from formulae.transforms import C
from scipy.linalg import khatri_rao

from rugbylab._core.checks import holds_numbers, listing, numeric_table, require_at_most
from rugbylab._core.columns import find_column
from rugbylab.mixed.terms import INTERCEPT, MOST_FIXED

BRACKET = re.compile(r"\(((?:[^()|]|\([^()]*\))+)(\|\|?)([^()|]+)\)")
FUNCTIONS = {"log": np.log, "sqrt": np.sqrt, "exp": np.exp, "factor": C, "np": np}
EXAMPLE = "'jump ~ load + (1 | player)'"


@dataclass(frozen=True)
class Bracket:
    """A random term: the formula of its effects, and the columns that name a level."""

    effects: str
    group: list[str]

    @property
    def name(self) -> str:
        return ":".join(self.group)

    def labels(self, table: pd.DataFrame) -> pd.Series:
        first, *others = (table[find_column(table, name)] for name in self.group)
        if not others:
            return first
        return first.astype(str).str.cat([other.astype(str) for other in others], ":")


class Formula:
    """A parsed formula: its ``outcome``, ``fixed`` part and random ``brackets``."""

    def __init__(self, text: str) -> None:
        if not isinstance(text, str) or text.count("~") != 1:
            raise ValueError(
                f"The formula needs one ~, as in {EXAMPLE}, and is {text!r}."
            )
        self.outcome, right = (
            side.strip() for side in text.replace("^", "**").split("~")
        )
        self.brackets = [
            each for found in BRACKET.findall(right) for each in _brackets(*found)
        ]
        self.fixed = re.sub(rf"\+?\s*{BRACKET.pattern}", "", right).strip(" +") or "1"
        if "|" in self.fixed or not self.outcome:
            raise ValueError(
                f"Can't read the formula {text!r}. Write it like {EXAMPLE}."
            )
        parts = [self.outcome, self.fixed, *(each.effects for each in self.brackets)]
        self.variables = sorted({name for part in parts for name in _variables(part)})
        self.groups = [name for each in self.brackets for name in each.group]

    def frame(self, table: pd.DataFrame, with_outcome: bool = True) -> pd.DataFrame:
        """Return the columns that it names, spelled as it does, and checked."""
        # The players may be the rows' labels, and not a column.
        levels = [name for name in table.index.names if name and name not in table]
        for name in levels:
            table = table.assign(**{name: table.index.get_level_values(name)})
        names = dict.fromkeys(self.variables + self.groups)
        unneeded = frozenset() if with_outcome else _variables(self.outcome)
        frame = {n: table[find_column(table, n)] for n in names if n not in unneeded}
        for name in frame.keys() & self.variables:
            frame[name] = as_predictor(frame[name], name in self.groups)
        return pd.DataFrame(frame)


def as_predictor(cells: pd.Series, is_label: bool = False) -> pd.Series:
    """Return numbers as floats, and anything else as a factor, keeping any order."""
    is_factor = isinstance(cells.dtype, pd.CategoricalDtype)
    if not is_factor and holds_numbers(cells):
        return cells if is_label else numeric_table(cells.to_frame()).iloc[:, 0]
    what, fix = f"levels of {cells.name!r}", "Make it a random effect, or a number."
    require_at_most(cells.nunique(), MOST_FIXED, what, fix)
    return cells.astype(pd.CategoricalDtype(ordered=True))


def columns_of(part: str, frame: pd.DataFrame) -> CommonEffectsMatrix:
    """Evaluate one side of a formula. A factor's first level is its reference."""
    cells = {name: frame[name] for name in _variables(part)}
    for name in [name for name in cells if cells[name].dtype == "category"]:
        cells[name] = cells[name].cat.remove_unused_categories()
        if len(cells[name].cat.categories) < 2:
            raise ValueError(f"{name!r} has only one level. Leave it out.")
    frame = pd.DataFrame(cells, frame.index)
    try:
        with np.errstate(all="ignore"):
            common = design_matrices(part, frame, extra_namespace=FUNCTIONS).common
    except (KeyError, NameError, TypeError, AttributeError) as error:
        raise ValueError(f"Can't work out {part!r} in the formula: {error}") from None
    if common is None:
        raise ValueError(f"{part!r} leaves the model no terms. Use 1 for an intercept.")
    return common


def as_frame(common: CommonEffectsMatrix) -> pd.DataFrame:
    """Name the columns as lme4 does, such as "(Intercept)" and "levelSenior"."""
    names = [
        INTERCEPT if label == "Intercept" else re.sub(r"\[(.*?)\](?=:|$)", r"\1", label)
        for term in common.terms.values()
        for label in term.labels
    ]
    values = common.design_matrix.astype(float)
    if bad := list(compress(names, ~np.isfinite(values).all(axis=0))):
        raise ValueError(
            f"{listing(bad)} is not a number in every row. Look for a log of 0."
        )
    return pd.DataFrame(values, columns=names)


def type_three_weights(common: CommonEffectsMatrix) -> dict[str, np.ndarray]:
    """Return the weights that test each term, averaged over factors that it meets."""
    X = centred = common.design_matrix.astype(float)
    if any(term.kind == "interaction" for term in common.terms.values()):
        centred = np.hstack([_centred(term, len(X)) for term in common.terms.values()])
    weights = np.linalg.lstsq(centred, X)[0] if centred is not X else np.eye(X.shape[1])
    return {
        name: weights[rows]
        for name, rows in common.slices.items()
        if name != "Intercept"
    }


def _centred(term: Model, n_rows: int) -> np.ndarray:
    """A term's columns, with each factor's dummies adding up to 0 over its levels."""
    parts = [np.ones((1, n_rows))]
    for component in getattr(term, "components", []):
        values = np.reshape(component.value, (n_rows, -1)).T
        has_reference = component.kind == "categoric" and not component.spans_intercept
        parts.append(values - has_reference / (len(values) + 1))
    return reduce(khatri_rao, parts).T


def _brackets(effects: str, bar: str, group: str) -> Iterator[Bracket]:
    """Write out the shorthand: a/b is a and a:b, and || splits the effects."""
    parts = [effects]
    if bar == "||":
        names = [term.name for term in _parse(effects).common_terms]
        quoted = [f"`{name}`" if f"`{name}`" in effects else name for name in names]
        parts = ["1" if name == "Intercept" else f"0 + {name}" for name in quoted]
    for factor in _parse(f"0 + {group}").common_terms:
        if not hasattr(factor, "components"):
            raise ValueError(f"The grouping goes after the bar, as in {EXAMPLE}.")
        for part in parts:
            yield Bracket(part, [component.name for component in factor.components])


@lru_cache(maxsize=100)
def _variables(part: str) -> frozenset[str]:
    return frozenset(_parse(part).var_names - {""})


def _parse(part: str) -> Model:
    try:
        parsed = model_description(part)
    except Exception as error:  # the library has no one class for its errors
        raise ValueError(f"Can't read {part!r} in the formula: {error}") from None
    return parsed if isinstance(parsed, Model) else Model(parsed)
