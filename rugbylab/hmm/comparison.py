"""Compare models over numbers of states and sets of covariates (Table A1)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, compress
from typing import Literal, NamedTuple, cast

import numpy as np
import pandas as pd
from sklearn.base import clone

from rugbylab._core.checks import as_list, require_at_most, require_count, require_known
from rugbylab._core.columns import Columns
from rugbylab._core.notes import quiet_notes
from rugbylab._core.resampling import holm
from rugbylab.hmm._fitting.data import FitData, with_fixed_sessions
from rugbylab.hmm._fitting.optimiser import Optimiser
from rugbylab.hmm._fitting.starts import best_starts, warm_start
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.likelihood import log_likelihood
from rugbylab.hmm.steps import akaike_weights

MOST_MODELS = 200


class ModelComparison(NamedTuple):
    """A table of models, and the models under the same (states, covariates) keys.

    ``table`` has a row for each model, with its AIC, BIC, Akaike ``weight`` and whether
    it is ``chosen``. ``models`` holds the fitted models.
    """

    table: pd.DataFrame
    models: dict[tuple[int, str], HMM]

    @property
    def best(self) -> HMM:
        """The model that the table marks as ``chosen``."""
        return self.models[self.table["chosen"].idxmax()]

    @property
    def notes_(self) -> list[str]:
        """Every model's notes, each given once, and those of the choice."""
        notes = (note for model in self.models.values() for note in model.notes_)
        return list(dict.fromkeys([*notes, *self.table.attrs["notes"]]))


def compare_models(
    movement: pd.DataFrame,
    n_states: int | Iterable[int] = (2, 3, 4, 5),
    covariates: Sequence[str] = (),
    *,
    protocol: Literal["fair", "paper"] = "fair",
    columns: Columns = None,
    streams: Mapping[str, str] | None = None,
    n_restarts: int = 5,
    max_iter: int = 1000,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> ModelComparison:
    """Fit each number of states with every subset of the covariates, to the same rows.

    Each model starts from the best of those nested in it, so a covariate never
    lowers the likelihood. The keys are like ``(3, "none")`` and
    ``(5, "score + elapsed")``.

    ``best`` has the fewest states whose ``held_out`` log-likelihood, on players that
    the fit didn't see, is within a standard error of the highest. That is advice: real
    tracks nearly always reward one more state, so look at what the states mean. It
    keeps each covariate that changes a state's long-run share, by Wald tests clustered
    by player (``p_adjusted`` below 0.05). ``table.attrs["method"]`` has the references.
    ``protocol="paper"`` chooses the lowest AIC, which counts every second as evidence.

    Half of the players are fitted, without covariates or random restarts, and the rest
    are scored, and then they swap. With one player, the halves are of sessions or rows.
    A covariate is tested with the others in the model, from one SD below its mean to
    one above, or from its first level to each other. With two to four sessions, each
    gets its own logits for that test, so that a covariate has no credit for how they
    differ.

    Parameters
    ----------
    movement, columns
        As in `HMM.fit`.
    n_states : int or list of int
        The numbers of states to try.
    covariates : list of str
        The columns to try as covariates.
    streams, n_restarts, max_iter, random_state, n_jobs
        As in `HMM`.
    """
    require_known([protocol], ["fair", "paper"], "protocol")
    counts = list(n_states) if isinstance(n_states, Iterable) else [n_states]
    names = cast(list[str], as_list(covariates))
    for count in counts or [0]:
        require_count(count, "n_states")
    require_at_most(len(counts) * 2 ** len(names), MOST_MODELS, "models", "Try fewer.")
    subsets = [
        each for size in range(len(names) + 1) for each in combinations(names, size)
    ]
    new_model = partial(
        HMM,
        streams=streams,
        n_restarts=n_restarts,
        max_iter=max_iter,
        random_state=random_state,
        n_jobs=n_jobs,
    )
    largest = new_model(max(counts), covariates=names)
    everything = largest._prepare(movement, columns)
    starts = largest._best_starts(everything)

    models = {}
    for count in sorted(set(counts)):
        fitted: dict[tuple[str, ...], HMM] = {}
        best = starts[count - 1]._replace(bic_prefers_fewer=False)  # BIC is shown
        for subset in subsets:
            model = new_model(count, covariates=list(subset))
            data = model._prepare(movement, columns)
            start = best.parameters
            if subset:
                nested = [
                    fitted[each] for each in combinations(subset, len(subset) - 1)
                ]
                parent = max(nested, key=lambda each: each.log_likelihood_)
                start = warm_start(parent._parameters, parent._terms, data)
            fitted[subset] = model._maximise(data, start, best)
            models[int(count), " + ".join(subset) or "none"] = model

    table = _table(models)
    if protocol == "paper":
        table["chosen"] = table.index.isin([table["aic"].idxmin()])
        table.attrs = {"method": "the lowest AIC (Watson et al., 2025)", "notes": []}
    else:
        _choose(table, models, everything)
    return ModelComparison(table, models)


def _choose(
    table: pd.DataFrame, models: dict[tuple[int, str], HMM], data: FitData
) -> None:
    """Mark the states that predict best, with the covariates that pass their tests."""
    counts = table.index.unique("states").tolist()
    count, methods, notes = counts[0], [], []
    table[["held_out", "p_value", "p_adjusted"]] = np.nan
    if len(counts) > 1:
        scores = _held_out(data, counts, models[count, "none"].max_iter)
        table.loc[[(n, "none") for n in counts], "held_out"] = scores.sum().to_numpy()
        behind = scores.rsub(scores[scores.sum().idxmax()], axis=0)
        count = (behind.mean() <= behind.sem()).idxmax()
        methods.append(
            "held-out likelihood for the states (Celeux and Durand, 2008), with the "
            "one-standard-error rule (Breiman et al., 1984)"
        )

    names = [each.name for each in data.covariates]
    kept = []
    if names and data.groups and not any(map(np.any, data.groups.values())):
        notes.append(
            "One player in one session can't test a covariate, so none is kept."
        )
    elif names and count > 1:  # one state has no moves
        p, about = _wald_tests(models[count, " + ".join(names)], data)
        rows = [(count, name) for name in names]
        table.loc[rows, ["p_value", "p_adjusted"]] = np.c_[p, holm(p)]
        kept = list(compress(names, holm(p) < 0.05))
        methods.append(
            f"Wald tests for the covariates, from {about['method']}, with Holm's "
            "(1979) allowance for the states and the covariates"
        )
        notes += about["notes"]
    table["chosen"] = table.index.isin([(count, " + ".join(kept) or "none")])
    table.attrs = {"method": "; ".join(methods), "notes": notes}


def _held_out(data: FitData, counts: list[int], max_iter: int) -> pd.DataFrame:
    """Return each player's log-likelihood for each count, from the other half's fit."""
    rows, scores = data.rows.without_covariates(), []
    halves = np.arange(len(rows)) * 2 // len(rows)  # if there is one player and session
    units = next((each for each in data.groups.values() if each.any()), halves)
    shared = {  # a stream that only one half recorded can't be learnt from the other
        name: values
        for name, values in rows.values.items()
        if not any(np.isnan(values[units % 2 == half]).all() for half in (0, 1))
    } or rows.values
    rows = replace(rows, values=shared, families={n: rows.families[n] for n in shared})
    for half in (0, 1):
        training = rows.take(np.flatnonzero(units % 2 != half))
        starts = best_starts(training, max(counts), n_restarts=0, seed=0)
        maximise = partial(Optimiser(training).maximise, max_iter=max_iter)
        fits = {n: maximise(starts[n - 1].parameters).parameters for n in counts}
        for unit in range(half, units.max() + 1, 2):
            own = rows.take(np.flatnonzero(units == unit))
            scores.append({n: log_likelihood(fit, own) for n, fit in fits.items()})
    return pd.DataFrame(scores)


def _wald_tests(model: HMM, data: FitData) -> tuple[list[float], dict]:
    """Ask whether each covariate changes any state's long-run share.

    Six players can't support a joint test of twenty slopes, but they can these few.
    """
    if (wider := with_fixed_sessions(data)) is not data:
        start = warm_start(model._parameters, model._terms, wider)
        with quiet_notes():  # the model without sessions has given them already
            model = clone(model)._maximise(wider, start)
    p_values = []
    for each in data.covariates:
        ends: list[tuple] = [(each.levels[0], level) for level in each.levels[1:]]
        if not ends:
            ends = [(each.centre[0] - each.scale[0], each.centre[0] + each.scale[0])]
        changes = [model.stationary_change(each.name, *pair) for pair in ends]
        p_values.append(holm([change["p_adjusted"].min() for change in changes]).min())
    return p_values, changes[0].attrs


def _table(models: dict[tuple[int, str], HMM]) -> pd.DataFrame:
    results = ["log_likelihood", "n_parameters", "aic", "bic", "converged"]
    table = pd.DataFrame(
        [
            {name: getattr(model, f"{name}_") for name in results}
            for model in models.values()
        ],
        index=pd.MultiIndex.from_tuples(models, names=["states", "covariates"]),
    )
    table.insert(4, "delta_aic", table["aic"] - table["aic"].min())
    table.insert(5, "weight", akaike_weights(table["aic"]))
    return table
