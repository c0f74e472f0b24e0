"""What a model can do once it has parameters: decode, simulate and explain itself."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, stdtr
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import listing, require_at_most, require_count, require_known
from rugbylab._core.columns import Columns
from rugbylab._core.resampling import holm
from rugbylab.hmm import decoding, steps, storage
from rugbylab.hmm._intervals.covariance import (
    Covariance,
    delta_method,
    estimate_covariances,
)
from rugbylab.hmm._intervals.tables import parameter_intervals, stationary_log_odds
from rugbylab.hmm.covariates import Values, design_at, in_own_units, require_covariates
from rugbylab.hmm.likelihood import log_likelihood
from rugbylab.hmm.parameters import Parameters, off_diagonal
from rugbylab.hmm.rows import Rows
from rugbylab.hmm.simulation import draw_rows
from rugbylab.hmm.smoothing import smooth
from rugbylab.hmm.tracks import MOST_ROWS, Tracks


class Model(BaseEstimator):
    """The results and methods of an `HMM`, whether fitted, given or loaded."""

    random_state: int | None
    n_jobs: int | None
    _fitted_to: tuple[Rows, dict[str, np.ndarray]]  # the rows, and their groups

    def _set_results(self, saved: storage.Saved) -> None:
        """Set every public result."""
        self._saved = saved
        self._parameters, self._terms = saved.parameters, saved.covariates
        streams, record = saved.parameters.streams, saved.record
        states = pd.RangeIndex(saved.parameters.n_states, name="state")
        self.streams_ = {name: stream.name for name, stream in streams.items()}
        self.typical_ = {each.name: each.typical for each in self._terms}
        self.states_ = pd.DataFrame(
            np.vstack([stream.natural() for stream in streams.values()]).T,
            index=states,
            columns=pd.MultiIndex.from_tuples(
                [(name, key) for name in streams for key in streams[name].parameters],
                names=["stream", "parameter"],
            ),
        )
        beta = in_own_units(saved.parameters.beta, self._terms)
        self.coefficients_ = pd.DataFrame(
            beta[:, off_diagonal(len(states))],
            index=["intercept", *(term for each in self._terms for term in each.terms)],
            columns=[f"{i}->{j}" for i in states for j in states if i != j],
        ).rename_axis(index="term", columns="move")
        self.problems_ = list(record.problems) if record else []
        self.notes_ = record.notes if record else []
        self.initial_ = pd.Series(saved.parameters.initial, states, name="initial")
        self.n_parameters_ = len(saved.parameters.vector())
        self.interval_ = (record and record.interval) or 1.0
        if record:
            self.log_likelihood_ = record.log_likelihood
            self.converged_, self.n_iter_ = record.converged, record.n_iter
            self.n_rows_, self.n_tracks_ = record.n_rows, record.n_tracks
            deviance = -2 * record.log_likelihood
            self.aic_ = deviance + 2 * self.n_parameters_
            self.bic_ = deviance + float(np.log(record.n_rows)) * self.n_parameters_
            self.occupancy_ = pd.Series(record.occupancy, states, name="share")
            names = ["start", "log_likelihood", "collapsed"]
            self.starts_ = pd.DataFrame(record.starts, columns=names).set_index("start")

    # Applying it to tracks

    def predict(
        self,
        movement: pd.DataFrame,
        fixed: Values | None = None,
        *,
        columns: Columns = None,
    ) -> pd.Series:
        """Return each row's state on the most likely (Viterbi) path.

        ``fixed`` holds covariates at given values, as in ``{"heart_rate": 150}``,
        whether or not the table has them.

        ``movement`` is a table like the one that was fitted, and ``columns`` maps the
        standard column names to yours. Anything that was filled in or assumed is in the
        result's ``attrs["notes"]``.
        """
        tracks, rows = self._read(movement, fixed, columns)
        path = decoding.decode(steps.viterbi, self._parameters, rows)
        return tracks.result(path, ["state"])["state"]

    def predict_proba(
        self,
        movement: pd.DataFrame,
        fixed: Values | None = None,
        *,
        columns: Columns = None,
    ) -> pd.DataFrame:
        """Return each row's state probabilities, given the whole of its track.

        ``movement``, ``fixed`` and ``columns`` are as in `predict`.
        """
        tracks, rows = self._read(movement, fixed, columns)
        smoothed = decoding.decode(smooth, self._parameters, rows)
        return tracks.result(smoothed, self.states_.index)

    def score(
        self,
        movement: pd.DataFrame,
        fixed: Values | None = None,
        *,
        columns: Columns = None,
    ) -> float:
        """Return the log-likelihood of a table, such as tracks that were held out.

        ``movement``, ``fixed`` and ``columns`` are as in `predict`.
        """
        rows = self._read(movement, fixed, columns)[1]
        return log_likelihood(self._parameters, rows)

    def residuals(
        self,
        movement: pd.DataFrame,
        fixed: Values | None = None,
        *,
        columns: Columns = None,
    ) -> pd.DataFrame:
        """Return each stream's pseudo-residuals, from forecasts one row ahead.

        Under the true model they are standard normal, with no autocorrelation.

        They stop at about ±8. Zeros are spread at random over the share that they fill.
        An angle of exactly ±π has none, being both the lowest and the highest.
        ``movement``, ``fixed`` and ``columns`` are as in `predict`.
        """
        tracks, rows = self._read(movement, fixed, columns)
        z = decoding.pseudo_residuals(self._parameters, rows, self.random_state)
        return tracks.result(z, list(self.streams_))

    def simulate(
        self,
        rows: int | pd.DataFrame = 600,
        n_tracks: int = 1,
        fixed: Values | None = None,
        random_state: int | None = 0,
    ) -> pd.DataFrame:
        """Draw a movement table from the model, with the true ``state`` of each row.

        ``rows`` is each track's length, with covariates at their typical values
        unless ``fixed``. Or it is a table whose tracks, times and covariates are
        kept. Steps and angles give ``x`` and ``y``, which know of no touchlines.

        ``n_tracks`` is the number of tracks, if ``rows`` is a length. ``random_state``
        is the seed.
        """
        check_is_fitted(self)
        if not isinstance(rows, pd.DataFrame):
            require_count(rows, "rows")
            require_count(n_tracks, "n_tracks")
            require_at_most(rows * n_tracks, MOST_ROWS, "rows", "Simulate fewer.")
            track, second = np.divmod(np.arange(rows * n_tracks), rows)
            rows = pd.DataFrame({"track": track + 1, "time": second * self.interval_})
            fixed = self.typical_ | dict(fixed or {})
        tracks, blank = self._read(
            rows.assign(**dict.fromkeys(self.streams_, np.nan)), fixed
        )
        drawn = draw_rows(self._parameters, blank, random_state)
        restored = {name: tracks.restore(values) for name, values in drawn.items()}
        return rows.assign(**{**(fixed or {}), **restored})

    def _read(
        self, movement: pd.DataFrame, fixed: Values | None, columns: Columns = None
    ) -> tuple[Tracks, Rows]:
        check_is_fitted(self)
        tracks, rows = decoding.read(self._saved, movement, fixed or {}, columns)
        return tracks, replace(rows, n_jobs=self.n_jobs)

    # Reading it

    def densities(self, stream: str, values: ArrayLike) -> pd.DataFrame:
        """Return how likely each value of a stream is, with a column for each state.

        ``stream`` is its name, such as "step", and ``values`` are the values to look
        up.
        """
        check_is_fitted(self)
        require_known([stream], self.streams_, "stream")
        table = self._parameters.streams[stream].density(np.atleast_1d(values))
        index = values.index if isinstance(values, pd.Series) else None
        return pd.DataFrame(table, index, self.states_.index)

    def transition_matrix(self, at: Values | None = None) -> pd.DataFrame:
        """Return the matrix at given covariates. Those not given are typical.

        ``at`` gives their values, as in ``{"heart_rate": 150}``.
        """
        check_is_fitted(self)
        M = self._parameters.matrices(design_at(self._terms, at))[0]
        states = self.states_.index
        return pd.DataFrame(M, states.rename("from"), states.rename("to"))

    def stationary(self, at: Values | None = None) -> pd.Series:
        """Return the long-run share of each state, were the covariates held there.

        ``at`` is as in `transition_matrix`.
        """
        shares = steps.stationary_distribution(self.transition_matrix(at))
        return pd.Series(shares, self.states_.index, name="probability")

    def dwell_times(self, at: Values | None = None) -> pd.Series:
        """Return the mean length of a visit to each state, in seconds.

        ``at`` is as in `transition_matrix`.
        """
        seconds = steps.dwell_times(self.transition_matrix(at)) * self.interval_
        return pd.Series(seconds, self.states_.index, name="seconds")

    def intervals(self, by: str | None = None, level: float = 0.95) -> pd.DataFrame:
        """Return every parameter's ``estimate``, ``se`` and confidence interval.

        They come from a jackknife by player (MacKinnon, Nielsen and Webb, 2023) and,
        with five sessions or more, by session too. Fewer sessions are taken as fixed.
        ``attrs["method"]`` and ``attrs["notes"]`` say which. A ``recording`` with no
        player counts as a player of its own.

        The column ``by`` names the main source of doubt, and the argument keeps one
        source only. ``by="rows"`` gives momentuHMM's intervals, which are too narrow
        when players differ.

        A parameter at its boundary, such as the logit of a move that never happens,
        has no standard error or interval, and its ``by`` is "boundary".

        A boundary is where the fit stopped at a limit, or where the log or logit has a
        standard error above 3. Each refit of the jackknife is one Newton step. Limits
        are worked out on the log or logit scale, so they stay within what is possible,
        except with ``by="rows"``.

        ``by`` may be "player", "session" or "rows". ``level`` is the confidence level.
        """
        covariances = self._covariances(by)
        labels = [(*key, str(i)) for key in self.states_ for i in self.states_.index]
        labels += [("transition", *key) for key in self.coefficients_.stack().index]
        index = pd.MultiIndex.from_tuples(
            labels, names=["stream", "parameter", "state"]
        )
        return parameter_intervals(
            self._terms,
            self._parameters,
            covariances,
            index,
            level,
            symmetric=by == "rows",
        )

    def stationary_curve(
        self,
        covariate: str,
        values: ArrayLike | None = None,
        at: Values | None = None,
        by: str | None = None,
    ) -> pd.DataFrame:
        """Return the stationary probabilities along a covariate, with 95% bands.

        There is a row for each value and state, and the 95% is for each row alone.
        ``values`` span the fitted range unless given. ``at`` holds the other
        covariates, and ``by`` is as in `intervals`. Given parameters have no bands.

        ``covariate`` is the name of the one to follow.
        """
        check_is_fitted(self)
        require_covariates([covariate], self._terms)
        term = next(each for each in self._terms if each.name == covariate)
        if values is None and not (term.levels or term.span):
            raise ValueError(
                f"This model saw no data, so give values= for {covariate!r}."
            )
        if values is None:
            values = term.levels or np.linspace(term.span[0], term.span[1], 50)
        grid = np.atleast_1d(values)
        design = design_at(self._terms, {**(at or {}), covariate: grid}, len(grid))
        log_odds = partial(stationary_log_odds, design)
        index = pd.MultiIndex.from_product(
            [grid, self.states_.index], names=[covariate, "state"]
        )
        curve = pd.DataFrame({"probability": log_odds(self._parameters).ravel()}, index)
        if self._saved.record:
            bands = delta_method(log_odds, self._parameters, self._covariances(by))
            curve[["lower", "upper"]] = bands[["lower", "upper"]].to_numpy()
            curve.attrs = bands.attrs
        return curve.apply(expit).reset_index()

    def stationary_change(
        self,
        covariate: str,
        low: float | str,
        high: float | str,
        level: float = 0.95,
        *,
        scale: Literal["log_odds", "share"] = "log_odds",
    ) -> pd.DataFrame:
        """Return how each state's long-run share changes from one value to another.

        The change is in its log odds, or in the share itself, with other covariates
        typical. The columns are those of `intervals`, then the Wald test's ``p_value``.
        ``p_adjusted`` allows for the number of states (Holm), of which two count as
        one.

        Parameters
        ----------
        covariate : str
            The name of the covariate.
        low, high : float or str
            Its two values, or levels. The change is from the first to the second.
        level : float
            The confidence level.
        scale : "log_odds" or "share"
            What the change is measured in.
        """
        require_known([scale], ["log_odds", "share"], "scale")
        covariances = self._covariances()
        design = design_at(self._terms, {covariate: [low, high]}, 2)

        def change(parameters: Parameters) -> np.ndarray:
            ends = stationary_log_odds(design, parameters)
            return np.diff(expit(ends) if scale == "share" else ends, axis=0)

        table = delta_method(change, self._parameters, covariances, level)
        if scale == "share":
            table[["lower", "upper"]] = table[["lower", "upper"]].clip(-1, 1)
        table["p_value"] = 2 * stdtr(table["df"], -table.eval("estimate / se").abs())
        table["p_adjusted"] = (
            holm(table["p_value"]) if len(table) > 2 else table["p_value"]
        )
        return table.set_axis(self.states_.index)

    def summary(self) -> str:
        """Say in words what was fitted, and anything that went wrong."""
        check_is_fitted(self)
        text = f"HMM of {listing(self.streams_)} with {len(self.states_)} states"
        if self._terms:
            text += f", whose transitions depend on {listing(self.typical_)}"
        if (record := self._saved.record) is None:
            return f"{text}, from given parameters."
        lines = [
            f"{text}.",
            f"Fitted to {self.n_rows_:,} rows in {self.n_tracks_:,} "
            f"track{'s' * (self.n_tracks_ > 1)}: log-likelihood "
            f"{self.log_likelihood_:,.1f}, AIC {self.aic_:,.1f}, "
            f"{self.n_parameters_} parameters.",
        ]
        return "\n".join(lines + record.notes + record.problems)

    def _covariances(self, by: str | None = None) -> dict[str, Covariance]:
        check_is_fitted(self)
        if self._saved.record is None:
            raise ValueError("Given parameters have no standard errors. Fit the model.")
        if not self._saved.covariances:
            rows, groups = self._fitted_to
            covariances = estimate_covariances(
                self._parameters, replace(rows, n_jobs=self.n_jobs), groups
            )
            self._saved = replace(self._saved, covariances=covariances)
            del self._fitted_to
        covariances = self._saved.covariances
        if by is None:
            return covariances
        known = [name for name in covariances if name != "recording"]
        if by not in known:
            raise ValueError(
                f"by must be one of {listing(known)}, not {by!r}. Players and "
                "sessions count only if the fitted table has several."
            )
        return {name: covariances[name] for name in ("rows", by)}
