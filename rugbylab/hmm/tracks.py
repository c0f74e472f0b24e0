"""Check a movement table, and put its rows in order as unbroken stretches."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.checks import (
    listing,
    numeric_table,
    refuse_rows,
    require_at_most,
)
from rugbylab._core.columns import Columns, standard_columns
from rugbylab.hmm.distributions import Distribution, family_of

MOST_ROWS = 100_000_000
USUAL_STREAMS = {"step": "gamma", "angle": "vonmises", "load": "gamma"}
LABELS = ["player", "session"]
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
        self.starts = np.append(True, self.track[1:] != self.track[:-1])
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

    def streams_to_fit(
        self, streams: Mapping[str, str]
    ) -> dict[str, type[Distribution]]:
        """Choose each stream's distribution. Refuse a stream with nothing to fit."""
        families = {}
        for name, family in streams.items():
            values = self.stream(name, family)
            families[name] = family_of(family, bool((values == 0).any()))
            usable = values[values > 0 if family == "gamma" else ~np.isnan(values)]
            if len(usable) and np.ptp(usable) > 1e-9 * np.abs(usable).max():
                continue
            if name == "step" and not len(usable):
                raise ValueError(
                    "Every 'step' is 0 or missing: the unit never moved in "
                    f"{listing(self.table['track'].unique())}. Fit other tracks."
                )
            raise ValueError(
                f"The stream {name!r} is empty or never varies. Leave it out, using "
                "streams=."
            )
        return families

    def covariates(
        self, names: Sequence[str], fixed: Mapping[str, Any]
    ) -> tuple[pd.DataFrame, dict[str, int]]:
        """Return the covariates with their gaps filled, and how many cells were.

        A gap takes the track's last value before it, or failing that the next one.
        """
        table, filled = pd.DataFrame(dict(fixed), index=self.table.index), {}
        for name in (name for name in names if name not in fixed):
            fix = f"To predict without it, hold it still with fixed={{{name!r}: ...}}."
            values = self.column(name, fix)
            if count := int(values.isna().sum()):
                filled[name] = count
                values = values.groupby(self.track).ffill().groupby(self.track).bfill()
            if values.isna().any():
                empty = self.table["track"][values.isna().to_numpy()].unique()
                raise ValueError(
                    f"The covariate {name!r} is missing throughout the tracks "
                    f"{listing(empty)}. Leave them out. {fix}"
                )
            if count > 0.1 * len(values):
                warnings.warn(
                    f"{count / len(values):.0%} of {name!r} is missing, and was filled "
                    "with each track's last value. Its effect may be understated.",
                    stacklevel=2,
                )
            table[name] = values.array
        return table, filled

    def restore(self, values: np.ndarray) -> np.ndarray:
        """Put results for the sorted rows back in the caller's order."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored


def recording_numbers(movement: pd.DataFrame) -> np.ndarray:
    """Number the recordings, each of which is one track unless a gap split it."""
    track = movement["track"]
    return pd.factorize(movement.get("recording", track).fillna(track))[0]


def _needed_columns(
    movement: pd.DataFrame, names: Sequence[str], columns: Mapping[str, Any]
) -> pd.DataFrame:
    """Look the model's names up separately, as "Time" may be a covariate too."""
    own = [name for name in dict.fromkeys(names) if name not in PLACES]
    for_own = {name: columns[name] for name in own if name in columns}
    for_places = {name: columns[name] for name in columns if name not in own}
    places = standard_columns(movement, PLACES[:1], PLACES[1:], for_places)
    values = standard_columns(movement, [], own, for_own)
    return pd.concat([places.filter(PLACES), values.filter(own)], axis=1)
