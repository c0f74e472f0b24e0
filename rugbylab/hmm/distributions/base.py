"""What every distribution provides.

Each log-density is a sum of a few statistics of the value (such as x and log x),
times coefficients that depend only on the state. So the statistics are worked out
once, and a whole table's log-densities are one matrix product. The gradient needs
only the ``totals``: each statistic summed over the rows, weighted by the
probability that the row is in the state.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

# A state that narrows onto one repeated value has an endless likelihood. This cap,
# on a gamma's shape and a von Mises concentration, allows an SD of 1% or 0.6°.
SHARPEST = 1e4
FARTHEST = 25.0  # how far a log or a logit may go: exp(-25) is as good as 0
TINY = 1e-12


class Distribution(ABC):
    """One stream's distribution in every state.

    ``working`` has a row for each parameter and a column for each state, on scales
    such as the log, where any number is allowed. The optimiser moves these.
    """

    name: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]]
    sharp_end: ClassVar[tuple[int, int]]  # which of the limits is the narrowest state

    def __init__(self, working: ArrayLike) -> None:
        self.working = np.asarray(working, dtype=float)

    def log_density(self, x: ArrayLike) -> np.ndarray:
        """Return rows by states. A missing value gives 0, which is a factor of 1."""
        statistics = self.statistics(np.asarray(x, dtype=float))
        return np.moveaxis(statistics, 0, -1) @ self.coefficients()

    def density(self, x: ArrayLike) -> np.ndarray:
        """Return rows by states: 1 for a missing value, 0 for an impossible one."""
        x = np.asarray(x, dtype=float)
        is_impossible = ~np.isnan(x) & ~self.statistics(x).any(axis=0)
        density = np.asarray(np.exp(self.log_density(x)))
        density[is_impossible] = 0
        return density

    def level(self) -> np.ndarray:
        """Return the number by which states are ordered: usually the mean."""
        return self.natural()[0]

    def spread(self) -> np.ndarray:
        """Return roughly one SD, on the scale of the first working parameter."""
        return np.ones(self.working.shape[1])

    @staticmethod
    @abstractmethod
    def statistics(x: np.ndarray) -> np.ndarray:
        """Return statistics by rows, all 0 where x is missing."""

    @abstractmethod
    def coefficients(self) -> np.ndarray:
        """Return statistics by states: what multiplies each in the log-density."""

    @abstractmethod
    def gradient(self, totals: np.ndarray) -> ArrayLike:
        """Return the log-likelihood's slope in each working parameter."""

    @abstractmethod
    def information(self, totals: np.ndarray) -> ArrayLike:
        """Return roughly its curvature, which sets the optimiser's step sizes."""

    @abstractmethod
    def limits(self) -> list[tuple[float, float]]:
        """Return each working parameter's range, given this fit to all the rows."""

    @classmethod
    @abstractmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        """Return (very nearly) the best distribution for these totals."""

    @classmethod
    @abstractmethod
    def of(cls, *natural: np.ndarray) -> Self:
        """Build the distribution from ``parameters``, each with a value per state."""

    @abstractmethod
    def natural(self) -> np.ndarray:
        """Return ``parameters`` by states, in the stream's own units."""

    @abstractmethod
    def cdf(self, x: np.ndarray) -> np.ndarray:
        """Return rows by states: the probability of a value of x or less."""

    @abstractmethod
    def sample(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Draw one value for each of a sequence of states."""


def density_of(
    family: type[Distribution], x: ArrayLike, *given: ArrayLike
) -> np.ndarray:
    """Return a density from parameters that are each one number, or one per state."""
    natural = np.array(np.broadcast_arrays(*given), dtype=float)
    return family.of(*natural).density(x)
