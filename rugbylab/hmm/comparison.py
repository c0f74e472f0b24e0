"""Compare models over numbers of states and sets of covariates (Table A1)."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple, cast

import pandas as pd

from rugbylab._core.checks import as_list, require_at_most, require_count
from rugbylab._core.columns import Columns
from rugbylab.hmm._fitting.starts import warm_start
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.steps import akaike_weights

MOST_MODELS = 200


class ModelComparison(NamedTuple):
    """A table of models, and the models under the same (states, covariates) keys."""

    table: pd.DataFrame
    models: dict[tuple[int, str], HMM]

    @property
    def best(self) -> HMM:
        """The model with the lowest AIC."""
        return self.models[self.table["aic"].idxmin()]

    @property
    def notes_(self) -> list[str]:
        """Every model's notes, each given once."""
        notes = (note for model in self.models.values() for note in model.notes_)
        return list(dict.fromkeys(notes))


def compare_models(
    movement: pd.DataFrame,
    n_states: int | Iterable[int] = (2, 3, 4, 5),
    covariates: Sequence[str] = (),
    *,
    columns: Columns = None,
    streams: Mapping[str, str] | None = None,
    n_restarts: int = 5,
    max_iter: int = 1000,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> ModelComparison:
    """Fit each number of states with every subset of the covariates, to the same rows.

    Each model starts from the best of those nested in it, so a covariate never
    lowers the likelihood. ``streams`` and the arguments after it are `HMM`'s. The
    keys are like ``(3, "none")`` and ``(5, "score + elapsed")``.

    On real tracks AIC and BIC nearly always ask for one more state, so choose that
    number by what the states mean, and by the residuals.
    """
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
    starts = largest._best_starts(largest._prepare(movement, columns))

    models = {}
    for count in sorted(set(counts)):
        fitted: dict[tuple[str, ...], HMM] = {}
        best = starts[count - 1]._replace(
            bic_prefers_fewer=False
        )  # the table shows BIC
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
    return ModelComparison(_table(models), models)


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
