"""The whole valuation in one call, made of the equations in steps.py."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import require_at_most
from rugbylab._core.columns import Columns, say_which
from rugbylab._core.notes import warn_and_note
from rugbylab.epv.intervals import value_intervals
from rugbylab.epv.markov import solve_values, transition_matrix
from rugbylab.epv.returns import added_by_play, with_returns
from rugbylab.epv.steps import match_epv, zone_values
from rugbylab.epv.tables import SET, check_table
from rugbylab.epv.zones import MOST_CELLS, Zones, layout


class EPV(BaseEstimator):
    """Value each zone by the points that follow a play there.

    Empty cells in the columns used, plays off the pitch and teams that change ends are
    refused. A set's points go on its last play. If they are repeated on all its plays,
    they count once.

    Parameters
    ----------
    zones : str, Zones or None
        A `layout`, such as ``"EPV-19"`` or ``grid(5, 3)``. None uses the table's
        own ``zone`` column, and needs no coordinates.
    discount : float
        γ, from 0 to 1. The paper doesn't state its own. With 1, values are points.
    horizon : "possession" or "next_score"
        How far a play looks ahead. The paper stops at the end of its set. The next
        score may be either team's, counts against the play if it is the opponents',
        and is 0 if the half ends first. That needs both teams' plays, in order, and
        uses the columns ``half`` and ``conceded`` if the table has them.
    columns : dict, optional
        Your names for the standard columns, as in ``{"match": "Fixture"}``.

    Attributes
    ----------
    values_, visits_ : Series
        Each zone's mean return, and its number of plays. An unvisited zone's value
        is NaN.
    match_epv_ : DataFrame
        The sum of the returns, for each team in each match (rows) and each zone.
    plays_ : DataFrame
        The plays under their standard names, with each one's ``zone`` and ``return``,
        and for the next score its ``run``.
    zones_ : Zones or None
        The layout.
    notes_ : list of str
        What was assumed or doubtful, such as a reward in mid-set. Each is also a
        warning.

    Examples
    --------
    >>> from rugbylab.data import load
    >>> model = EPV(zones="EPV-9").fit(load("league_season"))
    >>> int(model.values_.idxmax())  # in front of the posts
    9
    """

    def __init__(
        self,
        zones: str | Zones | None = "EPV-77",
        discount: float = 1.0,
        *,
        horizon: str = "possession",
        columns: Columns = None,
    ) -> None:
        self.zones = zones
        self.discount = discount
        self.horizon = horizon
        self.columns = columns

    def fit(self, plays: pd.DataFrame, y: None = None) -> Self:
        """Value the zones from a plays table. Each set's plays must be in order.

        ``plays`` has a row for each play, with ``match``, ``team``, ``possession``,
        ``reward``, ``x`` and ``y``. ``y``, the argument, is ignored: scikit-learn
        expects it.
        """
        self.zones_ = None if self.zones is None else layout(self.zones)
        plays = check_table(plays, [*SET, "reward"], self.columns)
        if self.zones_ is not None and "zone" in plays and "x" not in plays:
            raise ValueError(
                "There is no column 'x'. Use EPV(zones=None) for the table's own "
                f"'zone' column, or give coordinates. {say_which('x')}"
            )
        plays = check_table(plays, self._location_columns())
        plays, notes = with_returns(
            plays, self.horizon, self.discount, has_coordinates=self.zones_ is not None
        )
        zone = self._locate(plays)
        self.notes_: list[str] = []
        for note in notes:
            warn_and_note(self.notes_, note)

        self.values_ = zone_values(plays["return"], zone)
        self.plays_ = plays.assign(zone=zone, **{"return": plays.pop("return")})
        self.match_epv_ = match_epv(self.plays_)
        visits = np.bincount(zone.codes, minlength=len(self.values_))
        self.visits_ = pd.Series(visits, self.values_.index, name="visits")
        return self

    def predict(self, plays: pd.DataFrame) -> pd.Series:
        """Return the value of each play's zone, or NaN if the fit never visited it.

        ``plays`` needs only ``x`` and ``y``, or ``zone`` if there is no layout.
        """
        check_is_fitted(self, "values_")
        place = self._location_columns()
        names = {k: v for k, v in (self.columns or {}).items() if k in place}
        zone = self._locate(check_table(plays, place, names))
        values = self.values_.reindex(zone.categories).to_numpy()
        return pd.Series(values[zone.codes], plays.index, name="value")

    def value_added(self) -> pd.Series:
        """Return what each fitted play added, in points: see `value_added`.

        That is its reward less anything conceded, plus the discounted value of the
        next play, minus its own value. The next play's value is negated if it is the
        opponents', and is 0 after a score or at the horizon.
        """
        check_is_fitted(self, "values_")
        values = self.values_.to_numpy()[self.plays_["zone"].cat.codes]
        return added_by_play(self.plays_, values, self.horizon, self.discount)

    def intervals(
        self,
        by: str | Sequence[str] = "zone",
        *,
        n_resamples: int = 1000,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> pd.DataFrame:
        """Return values by zone, or by other columns, with 95% intervals.

        They come from a bootstrap of whole matches: see `value_intervals`.

        ``by`` is a column or a list of them, such as ``["zone", "tackle"]``.
        ``n_resamples``, ``random_state`` and ``n_jobs`` are as in `value_intervals`.
        """
        check_is_fitted(self, "values_")
        return value_intervals(
            self.plays_,
            by,
            n_resamples=n_resamples,
            random_state=random_state,
            n_jobs=n_jobs,
        )

    def values_by_tackle(self) -> pd.DataFrame:
        """Return each zone's value (rows) on each tackle of the set (columns)."""
        check_is_fitted(self, "values_")
        plays = check_table(self.plays_, ["tackle"])
        by_tackle = {
            tackle: zone_values(same["return"], same["zone"])
            for tackle, same in plays.groupby("tackle")
        }
        return pd.DataFrame(by_tackle).rename_axis(columns="tackle")

    def markov_values(self) -> pd.Series:
        """Return the values that the transition matrix implies.

        They agree with ``values_`` as far as a set's past, and its tackle count,
        make no difference once its zone is known.
        """
        check_is_fitted(self, "values_")
        M = transition_matrix(self.plays_)
        r = zone_values(self.plays_["reward"], self.plays_["zone"]).loc[M.index]
        values = pd.Series(solve_values(M, r, self.discount), M.index, name="value")
        return values.reindex(self.values_.index)

    def _location_columns(self) -> list[str]:
        return ["zone"] if self.zones_ is None else ["x", "y"]

    def _locate(self, plays: pd.DataFrame) -> pd.Categorical:
        if self.zones_ is not None:
            return pd.Categorical(self.zones_.locate(plays))
        zone = pd.Categorical(plays["zone"])
        require_at_most(len(zone.categories), MOST_CELLS, "zones", "Merge some.")
        return zone
