"""Three ways to get a model: fit it, write it down, or load it. `Model` uses it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from rugbylab._core.checks import require_at_most, require_count
from rugbylab._core.columns import Columns
from rugbylab._core.notes import warn_and_note
from rugbylab.hmm import storage
from rugbylab.hmm._fitting.data import FitData, prepare
from rugbylab.hmm._fitting.optimiser import ROUGH_TOLERANCE, Optimiser
from rugbylab.hmm._fitting.record import record_of
from rugbylab.hmm._fitting.starts import BestStart, best_starts, warm_start
from rugbylab.hmm.covariates import Covariate, require_covariates
from rugbylab.hmm.given import States, given_parameters
from rugbylab.hmm.model import Model
from rugbylab.hmm.parameters import Parameters


class HMM(Model):
    """A hidden Markov model of movement, with covariates on the transitions.

    A missing value in a stream counts for nothing, and the rest of its row is used.
    A gap in a covariate takes the track's last value. A new chain starts with each
    track, and after each gap in ``time``. State 0 is the slowest.

    Parameters
    ----------
    n_states : int
        The number of hidden states, up to 20.
    streams : dict, optional
        Each column's distribution: "gamma" (with a zero mass if it has zeros),
        "vonmises" (about 0), "vonmises_mean" or "normal". The default is gamma
        ``step``, von Mises ``angle`` and, where it was recorded, gamma ``load``.
    covariates : list of str
        Columns that act on the transitions. Text and categories become levels.
    n_restarts : int
        Random starts, on top of equal bands of speed and the splits of each state
        of the model with one state fewer.
    max_iter : int
        The limit on iterations for the optimiser, from the best start.
    random_state : int or None
        The seed of the random starts.
    n_jobs : int, optional
        How many threads share the work. It does not change the result.

    Attributes
    ----------
    log_likelihood_, aic_, bic_ : float
        How well the model fits. AIC and BIC add a penalty for each parameter, so
        lower is better. BIC's penalty grows with the number of rows.
    n_parameters_, n_iter_ : int
        The number of parameters, and of the optimiser's iterations.
    converged_ : bool
        Whether the optimiser reached a maximum before ``max_iter``.
    states_ : DataFrame
        A row for each state, and a column for each (stream, parameter).
    coefficients_ : DataFrame
        The logit of each move, such as "0->1": its intercept, and its change for
        one unit of each covariate.
    initial_ : Series
        The state's distribution one step before a chain's first row.
    occupancy_ : Series
        Each state's expected share of the fitted rows.
    streams_, typical_ : dict
        Each stream's distribution; each covariate's mean or commonest level.
    starts_ : DataFrame
        The log-likelihood, without covariates, that a short fit from each start
        reached, and whether one of its states collapsed onto a single value.
    problems_ : list of str
        The fit's warnings: not converged, too many states, or an empty or
        collapsed one. There are too many if, without covariates, BIC prefers fewer.
        A state is empty with under 0.5% of the rows, or under 10. It has collapsed
        onto one value if its gamma shape or concentration is at the cap of 10,000,
        or its normal SD is 1/10,000 of the stream's.
    notes_ : list of str
        What was filled in, left out or set aside.
    n_rows_, n_tracks_, interval_
        What was fitted, and the seconds from one row to the next.

    Examples
    --------
    >>> truth = HMM.from_parameters(
    ...     {"step": {"mean": [1, 4], "sd": [0.5, 1]}}, [[0.9, 0.1], [0.2, 0.8]]
    ... )
    >>> model = HMM(2, streams={"step": "gamma"}).fit(truth.simulate(2000))
    >>> model.states_["step", "mean"].round().tolist()
    [1.0, 4.0]
    """

    def __init__(
        self,
        n_states: int = 3,
        streams: Mapping[str, str] | None = None,
        covariates: Sequence[str] = (),
        *,
        n_restarts: int = 5,
        max_iter: int = 1000,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_states = n_states
        self.streams = streams
        self.covariates = covariates
        self.n_restarts = n_restarts
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        movement: pd.DataFrame,
        *,
        start: "HMM | None" = None,
        columns: Columns = None,
    ) -> Self:
        """Fit by maximum likelihood.

        With ``start``, another model with the same states and streams, the fit
        starts from its parameters and tries no others. ``columns`` maps standard
        names to yours, as in ``{"track": "ID"}``.

        ``movement`` has a row for each second, with ``track``, ``time``, the streams
        and any covariates, as from `rugbylab.data.movement`. Give it ``player`` and
        ``session`` too, for the intervals.

        The fit builds up from one state. Each size starts from equal bands of speed,
        from a split of each state of the size before, and from ``n_restarts`` random
        clusterings. Above 30,000 rows, the starts are fitted to 20,000 and ranked on
        all. The best is then fitted to every row by L-BFGS-B. Covariates are added
        last, so they never lower the likelihood.
        """
        # Every stage maximises `likelihood.forward_pass`, which is made of `steps`.
        data = self._prepare(movement, columns)
        if start is not None:
            check_is_fitted(start)
            if start.n_states != self.n_states:
                raise ValueError(
                    f"start has {start.n_states} states, "
                    f"and this model {self.n_states}."
                )
            parameters = warm_start(start._parameters, start._terms, data)
            return self._maximise(data, parameters)
        best = self._best_starts(data)[-1]
        parameters = best.parameters
        if data.covariates:  # added last, to the best model without them
            plain = Optimiser(data.rows.without_covariates()).maximise(
                parameters, self.max_iter, ROUGH_TOLERANCE
            )
            parameters = warm_start(plain.parameters.by_speed(), [], data)
        return self._maximise(data, parameters, best)

    def _prepare(self, movement: pd.DataFrame, columns: Columns) -> FitData:
        require_count(self.n_restarts, "n_restarts", least=0)
        require_at_most(self.n_restarts, 1000, "restarts", "Use fewer.")
        require_count(self.max_iter, "max_iter")
        data = prepare(movement, self.n_states, self.streams, self.covariates, columns)
        data.rows.n_jobs = self.n_jobs
        return data

    def _best_starts(self, data: FitData) -> list[BestStart]:
        return best_starts(data.rows, self.n_states, self.n_restarts, self.random_state)

    def _maximise(
        self, data: FitData, start: Parameters, best: BestStart | None = None
    ) -> Self:
        """Fit to all the rows, number the states by speed, and keep the results."""
        fit = Optimiser(data.rows).maximise(start, self.max_iter)
        parameters, record = fit.parameters.by_speed(), record_of(fit, data, best)
        self._set_results(storage.Saved(parameters, data.covariates, record, {}))
        # Many fits never need standard errors, so they wait until they're wanted.
        self._fitted_to = (replace(data.rows), data.groups)
        self.problems_ = []
        for problem in record.problems:
            warn_and_note(self.problems_, problem)
        return self

    @classmethod
    def from_parameters(
        cls,
        states: States,
        transitions: ArrayLike,
        initial: ArrayLike | None = None,
        *,
        effects: Mapping[str, ArrayLike] | None = None,
        typical: Mapping[str, float] | None = None,
        streams: Mapping[str, str] | None = None,
    ) -> Self:
        """Build a model that is ready to use, with its states in the order given.

        Parameters
        ----------
        states : dict of dicts, or a DataFrame like ``states_``
            Such as ``{"step": {"mean": [1, 4], "sd": [0.5, 1]}, "angle":
            {"concentration": [1, 8]}}``. A gamma stream may add ``zero_mass``.
        transitions : matrix
            The probabilities when every covariate is at its ``typical`` value.
        initial : probabilities, optional
            By default, the stationary distribution.
        effects : dict of matrices, optional
            For each numeric covariate, what one unit adds to each move's logit.
        typical : dict, optional
            Each covariate's typical value, which is otherwise 0.
        streams : dict, optional
            Needed only to say that a stream is "normal".
        """
        effects = effects or {}
        centres = {name: float((typical or {}).get(name, 0)) for name in effects}
        terms = [Covariate(n, c, [c], [1.0], [], []) for n, c in centres.items()]
        require_covariates(typical or {}, terms)
        given = given_parameters(states, transitions, initial, effects, streams or {})
        return cls._from_saved(storage.Saved(given, terms, None, {}))

    def save(self, path: str | Path) -> None:
        """Write the model and its standard errors as JSON, with no rows of data.

        ``path`` is the file to write, in version 2 of the format.
        """
        check_is_fitted(self)
        covariances = self._covariances() if self._saved.record else {}
        settings = {name: getattr(self, name) for name in storage.SETTINGS}
        saved = replace(self._saved, covariances=covariances, settings=settings)
        storage.write(path, saved)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a model that `save` wrote.

        ``path`` is its file. A damaged file, or one in a newer format, is refused.
        Version 1 has no jackknife by recording, so the Hessian stands in for that, and
        its two-way standard errors can be a little larger.
        """
        return cls._from_saved(storage.read(path))

    @classmethod
    def _from_saved(cls, saved: storage.Saved) -> Self:
        model = cls(saved.parameters.n_states).set_params(**saved.settings)
        model._set_results(saved)
        model.streams, model.covariates = dict(model.streams_), list(model.typical_)
        return model
