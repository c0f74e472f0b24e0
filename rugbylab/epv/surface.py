"""A value for every place on the pitch, with no zones."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import require_at_most
from rugbylab._core.columns import Columns
from rugbylab._core.notes import warn_and_note
from rugbylab._core.resampling import t_value
from rugbylab.epv import splines
from rugbylab.epv.intervals import FEWEST_MATCHES
from rugbylab.epv.returns import added_by_play, with_returns
from rugbylab.epv.tables import LENGTH, SET, WIDTH, check_table
from rugbylab.epv.zones import BACK, grid

MOST_MATCHES = 2_000
METHOD = (
    "tensor-product P-splines (Eilers and Marx, 1996), with the penalty chosen by "
    "cross-validation over whole matches"
)


class ValueSurface(BaseEstimator):
    """Value every place by a smooth surface through the plays' returns.

    The idea is Sawczuk et al.'s (2024), who interpolate between 33 centres. This is a
    penalised spline, as smooth as best predicts matches that it wasn't fitted to.

    Parameters
    ----------
    discount, horizon, columns
        As in `EPV`.
    width : float
        The pitch's width, in metres: 68 for league, and 70 for union.

    Attributes
    ----------
    plays_ : DataFrame
        The plays under their standard names, with each one's ``return``.
    penalties_ : tuple
        The strengths of the penalty that were chosen, along the pitch and across it.
    notes_ : list of str
        As in `EPV`.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> surface = ValueSurface().fit(load("league_season"))
    >>> surface.predict(pd.DataFrame({"x": [20, 95], "y": 34})).round().tolist()
    [0.0, 3.0]
    """

    def __init__(
        self,
        discount: float = 1.0,
        *,
        horizon: str = "possession",
        width: float = WIDTH,
        columns: Columns = None,
    ) -> None:
        self.discount = discount
        self.horizon = horizon
        self.width = width
        self.columns = columns

    def fit(self, plays: pd.DataFrame, y: None = None) -> Self:
        """Fit the surface to a plays table of two or more matches, each in order.

        ``plays`` and ``y`` are as in `EPV.fit`.
        """
        plays = check_table(plays, [*SET, "reward", "x", "y"], self.columns)
        plays, notes = with_returns(plays, self.horizon, self.discount, True)
        require_on_pitch(plays, self.width)
        match = match_numbers(plays, least=2)
        self.notes_: list[str] = []
        for note in notes:
            warn_and_note(self.notes_, note)

        BtB, BtG = splines.sums_by_match(plays, match, self.width)
        self.penalties_ = splines.best_strengths(BtB, BtG)
        P = splines.penalty(*self.penalties_)
        self._weights = splines.fit_weights(BtB, BtG, P)
        self._covariance = splines.covariance(BtB, BtG, P, plays["return"].to_numpy())
        self.plays_ = plays
        return self

    def predict(self, places: pd.DataFrame) -> pd.Series:
        """Return the value at each row's ``x`` and ``y``.

        ``places`` is a table with those two columns, in metres.
        """
        along, across = self._bumps(places)
        values = splines.heights(along, across, self._weights)
        return pd.Series(values, places.index, name="value")

    def intervals(self, places: pd.DataFrame) -> pd.DataFrame:
        """Return the ``value`` at each ``x`` and ``y``, its ``se`` and 95% interval.

        They allow for the luck of these matches, and for the smoothing.

        ``places`` is as in `predict`.
        """
        B, n = splines.basis(*self._bumps(places)), self.plays_["match"].nunique()
        if n < FEWEST_MATCHES:
            raise ValueError(
                f"Intervals need at least {FEWEST_MATCHES} matches, not {n}."
            )
        value, se = (
            B @ self._weights,
            np.sqrt(np.abs((B @ self._covariance * B).sum(axis=1))),
        )
        margin = t_value(n) * se
        columns = {"value": value, "se": se, "lower": value - margin}
        return pd.DataFrame(columns | {"upper": value + margin}, places.index)

    def value_added(self) -> pd.Series:
        """Return what each fitted play added, in points, as `EPV.value_added` does."""
        check_is_fitted(self, "plays_")
        values = splines.heights(*splines.bumps(self.plays_, self.width), self._weights)
        return added_by_play(self.plays_, values, self.horizon, self.discount)

    def _bumps(self, places: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        check_is_fitted(self, "plays_")
        names = {k: v for k, v in (self.columns or {}).items() if k in ("x", "y")}
        is_standard = list(places) == ["x", "y"]  # a list of places, not a club's table
        places = check_table(places, ["x", "y"], None if is_standard else names)
        require_on_pitch(places, self.width)
        return splines.bumps(places, self.width)


def require_on_pitch(places: pd.DataFrame, width: float) -> None:
    """Refuse a place that is off the pitch, by its row."""
    grid([BACK, LENGTH], [0, width]).locate(places)


def match_numbers(plays: pd.DataFrame, least: int) -> np.ndarray:
    """Number the matches by their labels, so that folds don't depend on row order."""
    match, labels = pd.factorize(plays["match"], sort=True)
    require_at_most(len(labels), MOST_MATCHES, "matches", "Use fewer seasons.")
    if len(labels) < least:
        raise ValueError(
            f"A surface is tested on matches that it hasn't seen, so this needs at "
            f"least {least} matches, not {len(labels)}."
        )
    return match
