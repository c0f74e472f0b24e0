"""Check a movement table, and put its rows in order as unbroken stretches."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    listing,
    numeric_table,
    refuse_rows,
    require_at_most,
)
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.notes import warn_and_note
from rugbylab._core.runs import starts_run
from rugbylab.hmm.covariates import Values

MOST_ROWS = 100_000_000
LABELS = ["player", "session"]
NO_SESSION = "Unlabelled"
PLACES = ["track", "time", "recording", *LABELS]


class Tracks:
    """A movement table, sorted by track and time.

    Attributes
    ----------
    table : DataFrame
        The sorted rows, with the caller's index.
    starts : array of bool
        True on each track's first row, and on the first row after a gap in time.
    interval : float or None
        The usual time from one row to the next, if the table has times.
    notes : list of str
        What was filled in or assumed while the table was read.
    """

    def __init__(
        self,
        movement: pd.DataFrame,
        names: Sequence[str],
        columns: Columns = None,
    ) -> None:
        if not isinstance(movement, pd.DataFrame) or movement.empty:
            raise ValueError("Give a movement table with some rows: see movement().")
        require_at_most(len(movement), MOST_ROWS, "rows", "Take a sample of tracks.")
        table = _needed_columns(movement, names, columns or {})
        self.others = movement.columns
        self.notes: list[str] = []
        for name in table.columns.intersection(["track", "time"]):
            refuse_rows(table[name], table[name].isna(), "is not allowed. Fill it in")

        self.track, self.index = pd.factorize(table["track"])[0], table.index
        has_time = "time" in table
        time = np.arange(len(table), dtype=float)
        if has_time:
            time = numeric_table(table[["time"]])["time"].to_numpy()
        self.order: np.ndarray | slice = slice(None)
        goes_back = (time[1:] < time[:-1]) & (self.track[1:] == self.track[:-1])
        if goes_back.any() or (self.track[1:] < self.track[:-1]).any():
            self.order = np.lexsort((time, self.track))
        self.table, self.track = table.iloc[self.order], self.track[self.order]
        self.starts = starts_run(self.track)
        self.interval: float | None = None
        if has_time and not self.starts.all():
            self._split_at_gaps(np.ediff1d(time[self.order], to_begin=np.nan))

    def _split_at_gaps(self, elapsed: np.ndarray) -> None:
        firsts = np.flatnonzero(self.starts)
        elapsed[firsts] = np.nan
        refuse_rows(
            self.table["time"],
            elapsed == 0,
            "comes twice in one track. Give each recording its own track name",
        )
        self.interval = float(np.median(elapsed[~self.starts], overwrite_input=True))
        closest = np.fmin.reduceat(elapsed, firsts)
        # One long wait may be a gap, but a long track of them has another rate.
        is_long = np.diff(firsts, append=len(elapsed)) > 10
        is_wrong = elapsed < self.interval / 1.5
        is_wrong[firsts] = is_long & (closest > 1.5 * self.interval)
        refuse_rows(
            self.table["track"],
            is_wrong,
            f"has rows that aren't {self.interval:g} s apart like the rest. Make "
            "every track with movement(), at one rate",
        )
        self.starts |= elapsed > 1.5 * self.interval

    def column(self, name: str, fix: str) -> pd.Series:
        """Return a column that the model needs."""
        if name not in self.table:
            raise ValueError(
                f"There is no column {name!r} among {listing(self.others, 12)}. {fix}"
            )
        return self.table[name]

    def stream(self, name: str, family: str) -> np.ndarray:
        """Return a stream's values. Refuse any that its distribution can't give."""
        fix = "Name yours with columns=, or fit a model without it, using streams=."
        values = numeric_table(self.column(name, fix).to_frame())[name]
        if family == "gamma":
            refuse_rows(values, values < 0, "is negative. Empty it, or use 'normal'")
        if family.startswith("vonmises"):
            too_wide = values.abs() > 2 * np.pi + 1e-3
            refuse_rows(values, too_wide, "is not in radians. Use np.radians")
        return values.to_numpy(copy=True)  # a model keeps these for its intervals

    def covariates(self, names: Sequence[str], fixed: Values) -> pd.DataFrame:
        """Return the covariates with their gaps filled, and note how many were.

        A gap takes the track's last value before it, or failing that the next one.
        """
        columns = dict(fixed)
        for name in (name for name in names if name not in fixed):
            fix = f"To predict without it, hold it still with fixed={{{name!r}: ...}}."
            values = self.column(name, fix)
            if count := int(values.isna().sum()):
                self.notes.append(
                    f"{count:,} empty cells of {name!r} took their track's last value."
                )
                values = values.groupby(self.track).ffill().groupby(self.track).bfill()
            if values.isna().any():
                empty = self.table["track"][values.isna().to_numpy()].unique()
                raise ValueError(
                    f"The covariate {name!r} is missing throughout the tracks "
                    f"{listing(empty)}. Leave them out. {fix}"
                )
            if count > 0.1 * len(values):
                warn_and_note(
                    self.notes,
                    f"{count / len(values):.0%} of {name!r} is missing, and was filled "
                    "with each track's last value. Its effect may be understated.",
                )
            columns[name] = values.array
        return pd.DataFrame(columns, self.table.index, copy=False)

    def restore(self, values: np.ndarray) -> np.ndarray:
        """Put results for the sorted rows back in the caller's order."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored

    def result(self, values: np.ndarray, columns: Iterable[Hashable]) -> pd.DataFrame:
        """Return results as a table with the caller's rows, and with the notes."""
        table = pd.DataFrame(self.restore(values), self.index, columns, copy=False)
        table.attrs["notes"] = self.notes
        return table


def recordings(movement: pd.DataFrame) -> pd.Series:
    """Return each row's recording, which is its track unless a gap split it."""
    track = movement["track"]
    return movement.get("recording", track).fillna(track)


def unit_labels(movement: pd.DataFrame, name: Hashable) -> pd.Series:
    """Return each row's player, session or other unit, with no label left empty.

    A recording with no player is a player of its own, under the recording's name.
    Rows with no session share one, since nothing says that they were apart.

    Examples
    --------
    >>> rows = pd.DataFrame({"track": ["a", "b"], "player": ["P01", None]})
    >>> unit_labels(rows, "player").tolist(), unit_labels(rows, "session").tolist()
    (['P01', 'b'], ['Unlabelled', 'Unlabelled'])
    """
    labels = movement.reindex(columns=[name])[name]
    if not labels.hasnans:
        return labels
    default = recordings(movement).astype(str) if name == "player" else NO_SESSION
    return labels.astype(object).where(labels.notna(), default)


def _needed_columns(
    movement: pd.DataFrame, names: Sequence[str], columns: Mapping[str, Hashable]
) -> pd.DataFrame:
    """Look the model's names up separately, as "Time" may be a covariate too."""
    own = [name for name in dict.fromkeys(names) if name not in PLACES]
    for_own = {name: columns[name] for name in own if name in columns}
    for_places = {name: columns[name] for name in columns if name not in own}
    places = standard_columns(movement, PLACES[:1], PLACES[1:], for_places)
    values = standard_columns(movement, [], own, for_own)
    return pd.concat([places.filter(PLACES), values.filter(own)], axis=1)
