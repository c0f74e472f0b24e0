"""Go from given parameters to the nearest maximum of the likelihood."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import Bounds, minimize

from rugbylab._core.parallel import progress_bar
from rugbylab.hmm.chain import transition_logits
from rugbylab.hmm.distributions.base import MAX_PRECISION
from rugbylab.hmm.likelihood import (
    Counts,
    complete_data_errors,
    expected_counts,
    gradient,
)
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.rows import Rows
from rugbylab.hmm.statistics import MAX_LOG

TOLERANCE = 1e-3  # the gradient that counts as 0, per complete-data standard error
ROUGH_TOLERANCE = 0.2  # enough for a fit that is only the start of another
RESCALE_AFTER = 25  # iterations, when those standard errors are worked out afresh


class Fit(NamedTuple):
    """Where the optimiser stopped."""

    parameters: Parameters
    counts: Counts
    converged: bool
    n_iter: int


def coarse_streams(rows: Rows) -> dict[str, tuple[float, float]]:
    """Find gamma streams that are rounded so hard that one value dominates.

    Returns that value, and the unit of the rounding. Some units give load to 0.1,
    so that nearly every second has 0 or 0.1, and a state would collapse onto 0.1.
    """
    found = {}
    for name, family in rows.families.items():
        if family.name == "gamma":
            sample = pd.Series(rows.values[name][:: len(rows) // 20_000 + 1])
            shares = sample.astype("float32").value_counts(normalize=True)
            common = np.sort(shares.index[shares > 0.01].to_numpy(dtype=float))
            positive = shares[shares.index > 0]
            if len(common) > 1 and positive.max() > 0.2 * positive.sum():
                found[name] = (float(positive.idxmax()), float(np.diff(common).min()))
    return found


class Optimiser:
    """Fits models to one set of rows, within bounds that keep the numbers finite."""

    def __init__(self, rows: Rows, whole: Rows | None = None) -> None:
        """If the rows are a sample, the bounds come from the ``whole``."""
        self.rows, whole = rows, whole or rows
        self.average_row, self.pooled = {}, {}  # pooled: one state for all the rows
        for name, family in rows.families.items():
            self.average_row[name] = whole.totals[name][:, None] / len(whole)
            self.pooled[name] = family.estimate(self.average_row[name])
        self.ranges = {name: np.array(s.bounds()) for name, s in self.pooled.items()}
        for name, (commonest, unit) in coarse_streams(whole).items():
            # No state may be narrower than rounding itself, whose SD is unit / √12.
            shape = min(12 * max(commonest / unit, 1) ** 2, MAX_PRECISION)
            self.ranges[name][rows.families[name].narrow_bound] = np.log(shape)

    def bounds(self, parameters: Parameters) -> list[np.ndarray]:
        """Return the lowest and the highest value allowed for each parameter."""
        n_states = parameters.n_states
        streams = np.vstack(list(self.ranges.values())).repeat(n_states, axis=0)
        n_logits = (len(parameters.beta) * n_states + 1) * (n_states - 1)
        return list(np.vstack([streams, np.full((n_logits, 2), [-MAX_LOG, MAX_LOG])]).T)

    def m_step(self, totals: dict[str, np.ndarray], moves: np.ndarray) -> Parameters:
        """Return the parameters that suit given counts, without covariates."""
        # A hundredth of an average row keeps an empty state's parameters finite.
        streams = {
            name: family.estimate(totals[name] + 0.01 * self.average_row[name])
            for name, family in self.rows.families.items()
        }
        beta = transition_logits(moves + 0.1)[None]
        parameters = Parameters(streams, beta, np.zeros(len(moves)))
        return parameters.at(np.clip(parameters.vector(), *self.bounds(parameters)))

    def em(self, parameters: Parameters, n_steps: int) -> Parameters:
        """Take some steps of EM, which is slow to finish but safe from a poor start."""
        for _ in range(n_steps):
            counts = expected_counts(parameters, self.rows)
            parameters = self.m_step(counts.totals, counts.moves[0])
        return parameters

    def maximise(
        self, start: Parameters, max_iter: int, tolerance: float = TOLERANCE
    ) -> Fit:
        """Run L-BFGS-B until the gradient is 0, rescaling the parameters at times."""

        @lru_cache(maxsize=1)  # each run begins where the one before ended
        def evaluate(*vector: float) -> tuple[Parameters, Counts]:
            progress.update()
            parameters = start.at(np.array(vector))
            return parameters, expected_counts(parameters, self.rows)

        def loss(step: np.ndarray) -> tuple[float, np.ndarray]:
            """SciPy minimises, so give it the log-likelihood lost, and its gradient."""
            moved, found = evaluate(*(vector + step * scale))
            lost = counts.log_likelihood - found.log_likelihood
            return lost, -gradient(moved, found) * scale

        lowest, highest = self.bounds(start)
        vector, n_iter = np.clip(start.vector(), lowest, highest), 0
        with progress_bar("Fitting", unit=" passes") as progress:
            while True:
                parameters, counts = evaluate(*vector)
                scale = complete_data_errors(parameters, counts)
                bounds = Bounds((lowest - vector) / scale, (highest - vector) / scale)
                scaled = gradient(parameters, counts) * scale
                steepest = float(np.abs(np.clip(scaled, bounds.lb, bounds.ub)).max())
                if steepest <= tolerance or n_iter >= max_iter:
                    return Fit(parameters, counts, steepest <= tolerance, n_iter)
                # Later runs are longer, to learn the shape of a long flat ridge.
                length = min(max(RESCALE_AFTER, n_iter), max_iter - n_iter)
                result = minimize(
                    loss,
                    np.zeros(len(vector)),
                    jac=True,
                    method="L-BFGS-B",
                    bounds=bounds,
                    options={
                        "maxiter": length,
                        "maxcor": 30,
                        "ftol": 0,
                        "gtol": tolerance / 2,
                    },
                )
                if not result.fun < 0:  # rounding error hides any further gain
                    return Fit(parameters, counts, steepest < 0.1, n_iter)
                vector, n_iter = vector + result.x * scale, n_iter + max(result.nit, 1)

    def collapsed(self, parameters: Parameters) -> np.ndarray:
        """Mark states that have narrowed onto one value of some stream."""
        is_collapsed = np.zeros(parameters.n_states, dtype=bool)
        for name, stream in parameters.streams.items():
            row, side = stream.narrow_bound
            bound = self.pooled[name].bounds()[row][side]
            is_collapsed |= np.isclose(stream.working[row], bound)
        return is_collapsed
