"""Posts or corner? What a penalty is worth each way, in rugby union.

Both choices are followed to the same horizon, the next score by either team. A goal is
that score, so nothing after it counts. A miss and a lineout are not, so play goes on.
"""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import listing, refuse_rows
from rugbylab._core.resampling import t_value
from rugbylab.data.premiership_zones import BANDS
from rugbylab.epv.estimator import EPV
from rugbylab.epv.goals import GoalChance, as_places
from rugbylab.epv.intervals import FEWEST_MATCHES
from rugbylab.epv.tables import LENGTH, check_table

GOAL = 3
# The middle of each band. No lineout is nearer to a try line than 5 m.
LINEOUT_PLACES = np.array([5, 13.5, 31, 45, 55, 69, 86.5, 95])
AFTER_MISS = "After a miss"
TOO_CLOSE = "too close"


def posts_value(chance: ArrayLike, after_miss: ArrayLike) -> np.ndarray:
    """Return p × 3 + (1 − p) × V_miss, the mean next score after a kick at goal.

    Parameters
    ----------
    chance : array
        p, the chance of a goal.
    after_miss : array
        V_miss, the mean next score after a miss, for the team that missed.

    Examples
    --------
    >>> float(posts_value(chance=0.75, after_miss=0.5))
    2.375
    """
    p = np.asarray(chance)
    return p * GOAL + (1 - p) * np.asarray(after_miss)


def corner_value(x: ArrayLike, gain: float, lineouts: ArrayLike) -> np.ndarray:
    """Return the mean next score after a kick to touch: the value of its lineout.

    Parameters
    ----------
    x : array
        The penalty's place, in metres from the team's own try line.
    gain : float
        The metres that the kick gains. The lineout is at least 5 m from the try line.
    lineouts : array
        A lineout's value in each of the eight bands. Straight lines join their middles.

    Examples
    --------
    >>> corner_value([42, 90], 20, [-2, -1, 0, 0, 1, 2, 3, 4]).tolist()
    [1.5, 4.0]
    """
    return np.interp(np.asarray(x) + gain, LINEOUT_PLACES, np.asarray(lineouts))


class PenaltyChoice(BaseEstimator):
    """Value a kick at goal and a kick to touch by the next score, with intervals.

    A lineout's value is the mean next score of first phases from lineouts. A miss is
    taken to end in a drop-out, and has the mean next score of the plays in the
    opponents' half that were followed by a restart with no score. These are averages
    over teams and scorelines, from choices that captains made. A lineout about 10 m out
    may be overvalued, by 0.3 points in simulations: see docs/penalties.md.

    Attributes
    ----------
    goal_chance_ : GoalChance
        The model of the kicks.
    lineouts_ : DataFrame
        For each band, the lineouts' number (``n``), ``value`` and 95% interval.
    after_miss_ : Series
        The same, for a miss.

    Examples
    --------
    >>> from rugbylab.data import simulate_kicks, simulate_union
    >>> model = PenaltyChoice().fit(simulate_union(), simulate_kicks())
    >>> model.compare(pd.DataFrame({"x": [85], "y": [5]}))["better"].tolist()
    ['corner']
    """

    def fit(self, phases: pd.DataFrame, kicks: pd.DataFrame) -> Self:
        """Fit to a season's phases and to some kicks, which needn't be from it.

        Parameters
        ----------
        phases : DataFrame
            Both teams' phases, in order, laid out as in ``load("premiership")``.
            ``source`` must use its words ``"Lineout"`` and ``"Restart Kick"``, and
            ``band`` its eight bands.
        kicks : DataFrame
            Penalty kicks at goal, as `GoalChance` takes them.
        """
        self.goal_chance_ = GoalChance().fit(kicks)
        totals, counts = _next_scores_by_match(phases)
        means = totals.sum() / counts.sum()
        # The jackknife leaves out each match in turn.
        without = (totals.sum() - totals) / (counts.sum() - counts)
        self._covariance = (len(without) - 1) * np.cov(without.T, ddof=0)
        self._t = t_value(len(without))
        margin = self._t * np.sqrt(np.diag(self._covariance))
        table = pd.DataFrame({"n": counts.sum(), "value": means})
        table = table.assign(lower=means - margin, upper=means + margin)
        self.lineouts_ = table.loc[BANDS].rename_axis("band")
        self.after_miss_ = table.loc[AFTER_MISS]
        return self

    def intervals(
        self,
        places: pd.DataFrame,
        *,
        gain: float = 20,
        skill: float = 0.0,
        lost: float = 0.0,
    ) -> pd.DataFrame:
        """Return the values of ``posts`` and ``corner``, and their ``difference``.

        Each has a ``value``, in points, and a 95% interval, ``lower`` and ``upper``.
        The delta method joins the errors of the chance to those of the next scores,
        which come from a jackknife by match. The three settings are taken as known.

        Parameters
        ----------
        places : DataFrame
            Each penalty's ``x`` and ``y``, in metres.
        gain : float
            The metres that a kick to touch gains.
        skill : float
            The kicker's goals per kick above the average, as in `GoalChance.intervals`.
        lost : float
            The share of kicks to touch that lose the ball, beyond any lost lineouts
            that the phases record. Each is valued as the opponents' lineout there.
        """
        check_is_fitted(self, "lineouts_")
        if not 0 <= gain <= 70:
            raise ValueError(f"gain must be from 0 to 70 metres, not {gain}.")
        if not 0 <= lost <= 1:
            raise ValueError(f"lost is a share, from 0 to 1, not {lost}.")
        x = as_places(places)["x"].to_numpy()
        kick = self.goal_chance_.intervals(places, skill)
        p, miss = kick["chance"].to_numpy(), self.after_miss_["value"]

        def corner(lineouts: ArrayLike) -> np.ndarray:
            theirs = corner_value(LENGTH - x, -gain, lineouts)
            return (1 - lost) * corner_value(x, gain, lineouts) - lost * theirs

        posts, touch = posts_value(p, miss), corner(self.lineouts_["value"])
        # How far each value moves with each of the nine means, and with the chance.
        by_posts = np.c_[np.zeros((len(x), len(BANDS))), 1 - p]
        by_touch = np.c_[np.transpose([*map(corner, np.eye(len(BANDS)))]), 0 * p]
        from_chance = np.square((GOAL - miss) * kick["se"].to_numpy())
        columns = {}
        for name, value, slopes, more in [
            ("posts", posts, by_posts, from_chance),
            ("corner", touch, by_touch, 0),
            ("difference", posts - touch, by_posts - by_touch, from_chance),
        ]:
            se = np.sqrt((slopes @ self._covariance * slopes).sum(axis=1) + more)
            for part, sign in [("value", 0), ("lower", -1), ("upper", 1)]:
                columns[name, part] = value + sign * self._t * se
        return pd.DataFrame(columns, places.index)

    def compare(
        self,
        places: pd.DataFrame,
        *,
        gain: float = 20,
        skill: float = 0.0,
        lost: float = 0.0,
    ) -> pd.DataFrame:
        """Say which choice is ``better`` at each place, or that it is ``"too close"``.

        ``places``, ``gain``, ``skill`` and ``lost`` are as in `intervals`.
        ``difference`` is ``posts`` minus ``corner``, and a choice is better if its 95%
        interval leaves out 0.
        """
        values = self.intervals(places, gain=gain, skill=skill, lost=lost)
        table = values.xs("value", axis=1, level=1).assign(
            lower=values["difference", "lower"], upper=values["difference", "upper"]
        )
        table.insert(0, "chance", self.goal_chance_.intervals(places, skill)["chance"])
        return table.assign(better=better_choice(table["lower"], table["upper"]))


def better_choice(lower: ArrayLike, upper: ArrayLike) -> np.ndarray:
    """Read an interval for posts minus corner."""
    is_clear = [np.asarray(lower) > 0, np.asarray(upper) < 0]
    return np.select(is_clear, ["posts", "corner"], TOO_CLOSE)


def _next_scores_by_match(phases: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Total and count each match's next scores: by lineout band, and for a miss."""
    phases = check_table(phases, ["match"])
    for name in ("source", "phase", "band"):
        if name not in phases:
            raise ValueError(f"The phases need a column called {name!r}.")
        refuse_rows(phases[name], phases[name].isna(), "needs filling in")
    refuse_rows(phases["band"], ~phases["band"].isin(BANDS), f"is not one of {BANDS}")
    model = EPV(None, horizon="next_score", columns={"zone": "band"})
    plays = model.fit(phases.reset_index(drop=True)).plays_

    start = plays["source"].where(plays["phase"] == 1)
    # A score or half-time ends a run, so a restart within one is a drop-out.
    before_drop_out = start.groupby(plays["run"]).shift(-1) == "Restart Kick"
    kinds = {band: (start == "Lineout") & (plays["zone"] == band) for band in BANDS}
    kinds[AFTER_MISS] = before_drop_out & plays["zone"].isin(BANDS[4:])
    is_kind = pd.DataFrame(kinds).fillna(False).astype(int)
    counts = is_kind.groupby(plays["match"], observed=True).sum()
    if scarce := counts.columns[(counts > 0).sum() < FEWEST_MATCHES].tolist():
        raise ValueError(
            f"Each band needs a 'Lineout', and a miss needs a 'Restart Kick' that "
            f"follows no score, in at least {FEWEST_MATCHES} matches. There are too "
            f"few for {listing(scarce, 9)}. Add more matches."
        )
    scores = is_kind.mul(plays["return"], axis=0)
    return scores.groupby(plays["match"], observed=True).sum(), counts
