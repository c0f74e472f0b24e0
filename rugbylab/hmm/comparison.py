"""Compare models over numbers of states and sets of covariates (Table A1)."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import as_list, require_at_most, require_count
from rugbylab._core.columns import Columns
from rugbylab.hmm.estimator import HMM
from rugbylab.hmm.fitting import adapt

MOST_MODELS = 200


class ModelComparison(NamedTuple):
    """A table of models, and the models under the same (states, covariates) keys."""

    table: pd.DataFrame
    models: dict[tuple[int, str], HMM]

    @property
    def best(self) -> HMM:
        """The model with the lowest AIC."""
        return self.models[self.table["aic"].idxmin()]


def akaike_weights(aic: ArrayLike) -> np.ndarray:
    """Return exp(−ΔAIC / 2) for each model, as a share of the total.

    Examples
    --------
    >>> akaike_weights([100, 102]).round(3).tolist()
    [0.731, 0.269]
    """
    values = np.asarray(aic, dtype=float)
    support = np.exp(-(values - values.min()) / 2)
    return support / support.sum()


def compare_models(
    movement: pd.DataFrame,
    n_states: int | Iterable[int] = (2, 3, 4, 5),
    covariates: Sequence[str] = (),
    *,
    columns: Columns = None,
    **settings: Any,
) -> ModelComparison:
    """Fit each number of states with every subset of the covariates, to the same rows.

    Each model starts from the best of those nested in it, so a covariate never
    lowers the likelihood. ``settings``, such as ``streams``, go to `HMM`. The keys
    are like ``(3, "none")`` and ``(5, "score + elapsed")``.

    On real tracks AIC and BIC nearly always ask for one more state, so choose that
    number by what the states mean, and by the residuals.
    """
    counts = list(n_states) if isinstance(n_states, Iterable) else [n_states]
    names = as_list(covariates)
    for count in counts or [0]:
        require_count(count, "n_states")
    require_at_most(len(counts) * 2 ** len(names), MOST_MODELS, "models", "Try fewer.")
    subsets = [
        each for size in range(len(names) + 1) for each in combinations(names, size)
    ]
    largest = HMM(max(counts), covariates=names, **settings)
    searched = list(largest._search(largest._training(movement, columns)))

    models = {}
    for count in sorted(set(counts)):
        fitted: dict[tuple[str, ...], HMM] = {}
        for subset in subsets:
            model = HMM(count, covariates=list(subset), **settings)
            training = model._training(movement, columns)
            found = searched[count - 1]._replace(is_surplus=False)  # the table shows it
            start = found.parameters
            if subset:
                nested = [
                    fitted[each] for each in combinations(subset, len(subset) - 1)
                ]
                parent = max(nested, key=lambda each: each.log_likelihood_)
                start = adapt(parent._parameters, parent._terms, training)
            fitted[subset] = model._finish(training, start, found)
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
