"""The chance of a kick at goal in rugby union, from where it is taken."""

import warnings
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted
from statsmodels.discrete.discrete_model import Logit

from rugbylab._core.checks import numeric_table, refuse_rows, require_complete
from rugbylab._core.columns import Columns, standard_columns
from rugbylab._core.resampling import t_value
from rugbylab.epv.intervals import effective_matches
from rugbylab.epv.tables import LENGTH, UNION_WIDTH

BETWEEN_POSTS = 5.6
FEWEST_OF_EACH = 10  # goals, and misses
FEWEST_KICKERS = 10  # to stand for kickers in general


def distance_to_posts(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Return the metres from each place to the middle of the posts.

    ``x`` is metres from the kicker's own try line, and ``y`` from a touchline.

    Examples
    --------
    >>> float(distance_to_posts(x=60, y=5))
    50.0
    """
    return np.hypot(LENGTH - np.asarray(x), np.asarray(y) - UNION_WIDTH / 2)


def opening(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """Return how wide the posts look from each ``x`` and ``y``, in degrees.

    Examples
    --------
    >>> opening(x=78, y=[35, 5]).round(1).tolist()
    [14.5, 5.1]
    """
    ahead, aside = LENGTH - np.asarray(x), np.asarray(y) - UNION_WIDTH / 2
    to_one_post = np.arctan2(aside + BETWEEN_POSTS / 2, ahead)
    to_the_other = np.arctan2(aside - BETWEEN_POSTS / 2, ahead)
    return np.degrees(to_one_post - to_the_other)


class GoalChance(BaseEstimator):
    """Logistic regression of a goal on the distance and the log of the `opening`.

    Parameters
    ----------
    columns : dict, optional
        Your names for ``x``, ``y``, ``goal`` and ``kicker``, as in ``{"goal":
        "Made"}``.

    Attributes
    ----------
    coefficients_ : Series
        The intercept and the two slopes, in log odds.
    covariance_ : ndarray
        Their covariance. With ten or more kickers it is clustered by kicker (Liang and
        Zeger, 1986). With fewer, or no such column, it is for these kickers only.
    kicks_ : DataFrame
        The kicks under their standard names, with each one's ``chance``.

    Examples
    --------
    >>> from rugbylab.data import simulate_kicks
    >>> model = GoalChance().fit(simulate_kicks())
    >>> model.predict(pd.DataFrame({"x": [80, 50], "y": 35})).round(1).tolist()
    [1.0, 0.5]
    """

    def __init__(self, *, columns: Columns = None) -> None:
        self.columns = columns

    def fit(self, kicks: pd.DataFrame, y: None = None) -> Self:
        """Fit to a table of ``x``, ``y``, ``goal`` (1 or 0) and perhaps ``kicker``.

        ``kicks`` is that table. The argument ``y`` is ignored: scikit-learn expects it.
        """
        kicks = standard_columns(kicks, ["x", "y", "goal"], ["kicker"], self.columns)
        terms, goal = _terms(kicks), _goals(kicks)
        errors, self._n_units = {}, float(len(kicks))
        if "kicker" in kicks and kicks["kicker"].nunique() >= FEWEST_KICKERS:
            require_complete(kicks[["kicker"]], "The table")
            kicker = pd.factorize(kicks["kicker"])[0]
            errors = {"cov_type": "cluster", "cov_kwds": {"groups": kicker}}
            self._n_units = float(effective_matches(np.bincount(kicker)))
        with warnings.catch_warnings(action="error"):
            try:
                fit = Logit(goal, terms).fit(disp=False, **errors)
            except (Warning, np.linalg.LinAlgError):
                raise ValueError(
                    "These kicks can't give a chance: there is a range within which "
                    "they all went over, and beyond which none did. Add more kicks."
                ) from None
        self.coefficients_, self.covariance_ = fit.params, fit.cov_params().to_numpy()
        self.kicks_ = kicks.assign(goal=goal, chance=fit.predict())
        return self

    def predict(self, places: pd.DataFrame) -> pd.Series:
        """Return the chance of a goal from each row's ``x`` and ``y``.

        ``places`` is a table with those two columns, in metres.
        """
        return self.intervals(places)["chance"]

    def intervals(self, places: pd.DataFrame, skill: float = 0.0) -> pd.DataFrame:
        """Return each place's ``chance``, with its ``se`` and 95% interval.

        ``skill`` is a kicker's goals per kick above the average, as `shrunken_means`
        rates him. It is taken as known, and shifts his log odds alike everywhere.

        ``places`` is as in `predict`.
        """
        check_is_fitted(self, "coefficients_")
        if not -0.3 <= skill <= 0.3:
            raise ValueError(
                f"skill is in goals per kick, from -0.3 to 0.3, not {skill}. Five more "
                "goals in 100 kicks is 0.05."
            )
        terms = _terms(as_places(places, self.columns)).to_numpy()
        usual = self.kicks_["chance"].to_numpy()
        # A small step in log odds moves a chance p by p (1 − p) times as much.
        shift = skill / np.mean(usual * (1 - usual))
        log_odds = terms @ self.coefficients_.to_numpy() + shift
        se = np.sqrt((terms @ self.covariance_ * terms).sum(axis=1))
        chance, margin = expit(log_odds), t_value(self._n_units) * se
        columns = {
            "chance": chance,
            "se": chance * (1 - chance) * se,
            "lower": expit(log_odds - margin),
            "upper": expit(log_odds + margin),
        }
        return pd.DataFrame(columns, places.index)


def as_places(table: pd.DataFrame, columns: Columns = None) -> pd.DataFrame:
    """Return a table's ``x`` and ``y`` as numbers. Refuse a place off the pitch."""
    names = {k: v for k, v in (columns or {}).items() if k in ("x", "y")}
    is_standard = isinstance(table, pd.DataFrame) and list(table) == ["x", "y"]
    table = standard_columns(table, ["x", "y"], (), None if is_standard else names)
    places = numeric_table(table[["x", "y"]], "The table")
    require_complete(places, "The table")
    x, y = places["x"], places["y"]
    refuse_rows(x, (x < 0) | (x >= LENGTH), "is not between the try lines, 0 and 100 m")
    refuse_rows(
        y, (y < 0) | (y > UNION_WIDTH), "is not between the touchlines, 0 and 70 m"
    )
    return places


def _terms(table: pd.DataFrame) -> pd.DataFrame:
    x, y = as_places(table).to_numpy().T
    terms = {"distance": distance_to_posts(x, y), "log opening": np.log(opening(x, y))}
    return pd.DataFrame({"intercept": 1.0, **terms}, table.index)


def _goals(kicks: pd.DataFrame) -> pd.Series:
    """Check that the kicks have enough goals, misses and places to fit."""
    goal = kicks["goal"]
    refuse_rows(goal, ~goal.isin([0, 1]), "should be 1 for a goal or 0 for a miss")
    goals = int(goal.sum())
    if min(goals, len(goal) - goals) < FEWEST_OF_EACH:
        raise ValueError(
            f"A chance needs at least {FEWEST_OF_EACH} goals and as many misses, not "
            f"{goals} and {len(goal) - goals}."
        )
    if np.linalg.matrix_rank(_terms(kicks)) < 3:
        raise ValueError("The kicks must come from at least three different places.")
    if as_places(kicks)["x"].median() < LENGTH / 2:
        raise ValueError(
            "Most kicks are from the kicker's own half. Give x as metres from his own "
            "try line, so that the posts are at 100."
        )
    return goal.astype(int)
