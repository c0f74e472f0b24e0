"""Climb from given parameters to the nearest maximum of the likelihood."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import Bounds, minimize
from tqdm import tqdm

from rugbylab._core.parallel import progress_bar
from rugbylab.hmm.distributions.base import FARTHEST, SHARPEST, Distribution
from rugbylab.hmm.likelihood import (
    Counts,
    Parameters,
    Rows,
    expected_counts,
    gradient,
    pack,
    rough_errors,
)
from rugbylab.hmm.transitions import transition_logits

TOLERANCE = 1e-3  # the slope that counts as flat, per rough standard error
ROUND = 25  # iterations before the step sizes are worked out afresh


class Fit(NamedTuple):
    """Where a climb ended."""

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


class Climber:
    """Fits models to one set of rows, within limits that keep the numbers finite."""

    def __init__(self, rows: Rows, whole: Rows | None = None) -> None:
        """If the rows are a sample, the limits come from the ``whole``."""
        self.rows, whole = rows, whole or rows
        totals = sum(block.statistics.sum(axis=1) for block in whole.blocks)
        self.average_row = whole.by_stream(np.reshape(totals, (-1, 1)) / len(whole))
        self.pooled: dict[str, Distribution] = {
            name: family.estimate(self.average_row[name])
            for name, family in rows.families.items()
        }
        self.ranges = {name: np.array(s.limits()) for name, s in self.pooled.items()}
        for name, (commonest, unit) in coarse_streams(whole).items():
            # No state may be narrower than rounding itself, whose SD is unit / √12.
            shape = min(12 * max(commonest / unit, 1) ** 2, SHARPEST)
            self.ranges[name][1, 1] = np.log(shape)

    def estimate(self, totals: dict[str, np.ndarray], moves: np.ndarray) -> Parameters:
        """Return the parameters that suit given counts, without covariates."""
        # A sliver of an average row keeps an empty state's parameters finite.
        streams = {
            name: family.estimate(totals[name] + 0.01 * self.average_row[name])
            for name, family in self.rows.families.items()
        }
        beta = transition_logits(moves + 0.1)[None]
        parameters = Parameters(streams, beta, np.zeros(len(moves)))
        return parameters.at(np.clip(parameters.vector(), *self.limits(parameters)))

    def settle(self, parameters: Parameters, n_steps: int) -> Parameters:
        """Take some steps of EM, which is slow to finish but safe from afar."""
        for _ in range(n_steps):
            counts = expected_counts(parameters, self.rows)
            parameters = self.estimate(counts.totals, counts.moves[0])
        return parameters

    def limits(self, parameters: Parameters) -> list[np.ndarray]:
        """Return the lowest and the highest value allowed for each parameter."""
        ranges = self.ranges.values()
        return [
            pack(
                (np.repeat(each[:, side], parameters.n_states) for each in ranges),
                np.full(parameters.beta.shape, logit),
                np.full(parameters.n_states, logit),
            )
            for side, logit in enumerate([-FARTHEST, FARTHEST])
        ]

    def climb(
        self, parameters: Parameters, max_iter: int, tolerance: float = TOLERANCE
    ) -> Fit:
        """Maximise the likelihood by L-BFGS-B, until the slope is flat."""
        lowest, highest = self.limits(parameters)
        vector, n_iter = np.clip(parameters.vector(), lowest, highest), 0
        with progress_bar("Fitting", unit=" passes") as progress:
            while True:
                parameters = parameters.at(vector)
                counts = expected_counts(parameters, self.rows)
                unit = rough_errors(parameters, counts)
                room = Bounds((lowest - vector) / unit, (highest - vector) / unit)
                slope = np.clip(gradient(parameters, counts) * unit, room.lb, room.ub)
                is_flat = bool(np.abs(slope).max() <= tolerance)
                if is_flat or n_iter >= max_iter:
                    return Fit(parameters, counts, is_flat, n_iter)
                # Later rounds are longer, to learn the shape of a long flat ridge.
                length = min(max(ROUND, n_iter), max_iter - n_iter)
                result = minimize(
                    self._downhill,
                    np.zeros(len(vector)),
                    args=(parameters, unit, counts.log_likelihood, progress),
                    jac=True,
                    method="L-BFGS-B",
                    bounds=room,
                    options={
                        "maxiter": length,
                        "maxcor": 30,
                        "ftol": 0,
                        "gtol": tolerance / 2,
                    },
                )
                if not result.fun < 0:  # rounding error hides any further gain
                    return Fit(
                        parameters, counts, bool(np.abs(slope).max() < 0.1), n_iter
                    )
                vector, n_iter = vector + result.x * unit, n_iter + max(result.nit, 1)

    def _downhill(
        self,
        step: np.ndarray,
        start: Parameters,
        unit: np.ndarray,
        height: float,
        progress: tqdm,
    ) -> tuple[float, np.ndarray]:
        """SciPy minimises, so give it the log-likelihood lost, and its slope."""
        parameters = start.at(start.vector() + step * unit)
        counts = expected_counts(parameters, self.rows)
        progress.update()
        return height - counts.log_likelihood, -gradient(parameters, counts) * unit

    def collapsed(self, parameters: Parameters) -> np.ndarray:
        """Mark states that have narrowed onto one value of some stream."""
        marks = [
            np.isclose(stream.working[row], self.pooled[name].limits()[row][side])
            for name, stream in parameters.streams.items()
            for row, side in [stream.sharp_end]
        ]
        return np.any(marks, axis=0)
