"""What `differences` and `within_player` share: their checks, and their table."""

from collections.abc import Callable, Hashable

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    Labels,
    Table,
    as_table,
    group_labels,
    listing,
    numeric_table,
    require_at_most,
    require_same_rows,
    varies,
    varying_columns,
)
from rugbylab._core.notes import warn_and_note
from rugbylab._core.resampling import holm
from rugbylab._core.summary_rows import require_no_summary_labels
from rugbylab.mixed.formula import as_predictor
from rugbylab.mixed.steps import detectable_effect
from rugbylab.mixed.terms import FEWEST_LEVELS, MOST_ROWS

MOST_COLUMNS = 2_000
COLUMNS = ["difference", "lower", "upper", "d", "p_value", "p_adjusted", "detectable"]


class Rows:
    """The checked inputs, each with a row for each row of X.

    ``groupings`` has the players and matches that repeat, and ``covariates`` has a
    column for each number or level to hold fixed.
    """

    def __init__(
        self,
        X: Table,
        y: Labels,
        groups: Labels | None,
        matches: Labels | None,
        covariates: Table | None,
    ) -> None:
        self.notes: list[str] = []
        table = as_table(X)
        require_at_most(len(table), MOST_ROWS, "rows", "Total them by session first.")
        require_at_most(table.shape[1], MOST_COLUMNS, "columns", "Leave some out.")
        if covariates is not None and not np.ndim(covariates):
            raise ValueError(
                "Give the columns themselves, as in covariates=table[['minutes']]."
            )
        require_same_rows(X=X, y=y, covariates=covariates)
        self.X = varying_columns(numeric_table(table), "X", self.notes)
        held = (
            pd.DataFrame(index=table.index)
            if covariates is None
            else as_table(covariates, "covariate")
        )
        held = pd.DataFrame(
            {n: as_predictor(c).array for n, c in held.items()}, range(len(table))
        )

        self.groupings: dict[str, pd.Series] = {}
        for name, given in {"groups": groups, "matches": matches}.items():
            if given is None:
                continue
            labels = group_labels(given, table.index, name).reset_index(drop=True)
            require_same_rows(X=X, **{name: given})
            require_no_summary_labels(labels)
            labels.name = labels.name or name
            if labels.nunique() < FEWEST_LEVELS:  # too few for a variance
                held[labels.name] = labels.astype("category")
                self.notes.append(
                    f"With only {labels.nunique()} of {labels.name!r}, the results "
                    "are for these alone."
                )
            elif not labels.is_unique:
                self.groupings[name] = labels
        self.is_complete = held.notna().all(axis=1).to_numpy()
        if count := (~self.is_complete).sum():
            warn_and_note(
                self.notes, f"Rows left out for an empty covariate: {count:,}."
            )
        self.covariates = (
            pd.get_dummies(held, drop_first=True, dtype=float, prefix_sep="")
            if held.shape[1]
            else held
        )

    def by_column(
        self, analyse: Callable[[np.ndarray, np.ndarray], list[dict]]
    ) -> pd.DataFrame:
        """Gather ``analyse(values, is_usable)`` for each column of X."""
        names, found = [], []
        refused: dict[str, list[Hashable]] = {}
        for name, values in zip(self.X.columns, self.X.to_numpy().T, strict=True):
            try:
                results = analyse(values, self.is_complete & ~np.isnan(values))
            except ValueError as reason:
                refused.setdefault(str(reason), []).append(name)
            else:
                names += [name] * len(results)
                found += results
        sentences = [
            f"{listing(n, 50)} couldn't be analysed. {why}"
            for why, n in refused.items()
        ]
        if not found:
            raise ValueError(sentences[0])
        for sentence in sentences:
            warn_and_note(self.notes, sentence)
        if len(gaps := self.X.columns[self.X.isna().any()]):
            self.notes.append(f"Empty cells were passed over in {listing(gaps, 50)}.")
        return pd.DataFrame(found, pd.Index(names, tupleize_cols=False))

    def covariates_of(self, rows: np.ndarray) -> pd.DataFrame:
        """Return the covariates that vary among these rows."""
        some = self.covariates[rows]
        return some.loc[:, varies(some)]


def finish(table: pd.DataFrame, notes: list[str], method: str) -> pd.DataFrame:
    """Allow for the number of tests, and put the usual columns first."""
    table = table.rename(columns={"estimate": "difference"})
    table["p_adjusted"] = holm(table["p_value"])
    table["detectable"] = detectable_effect(table["se"], table["df"], 0.05 / len(table))
    table = table[[*COLUMNS, *table.columns.drop(COLUMNS)]]
    table.attrs = {"notes": notes, "method": method}
    return table
