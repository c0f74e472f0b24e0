"""What every distribution provides.

The gradient needs only the ``totals``: each sufficient statistic summed over the rows,
weighted by the probability that the row is in the state.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from rugbylab.hmm.statistics import Statistics

# A state that narrows onto one repeated value has an endless likelihood. This cap,
# on a gamma's shape and a von Mises concentration, allows an SD of 1% or 0.6°.
MAX_PRECISION = 1e4


class Distribution(ABC):
    """One stream's distribution in every state.

    ``working`` has a row for each parameter and a column for each state, on scales
    such as the log, where any number is allowed. The optimiser moves these.
    """

    name: ClassVar[str]
    parameters: ClassVar[tuple[str, ...]]
    narrow_bound: ClassVar[tuple[int, int]]  # where a collapsed state is in `bounds`

    def __init__(self, working: ArrayLike) -> None:
        self.working = np.asarray(working, dtype=float)

    @abstractmethod
    def density(self, x: ArrayLike | Statistics, log: bool = False) -> np.ndarray:
        """Return rows by states: 1 for a missing value, 0 for an impossible one."""

    def sort_key(self) -> np.ndarray:
        """Return the number by which states are ordered: usually the mean."""
        return self.natural()[0]

    def working_sd(self) -> np.ndarray:
        """Return roughly one SD, on the scale of the first working parameter."""
        return np.ones(self.working.shape[1])

    @staticmethod
    @abstractmethod
    def statistics(x: np.ndarray) -> np.ndarray:
        """Return statistics by rows, all 0 where x is missing."""

    @abstractmethod
    def gradient(self, totals: np.ndarray) -> ArrayLike:
        """Return the log-likelihood's derivative in each working parameter."""

    @abstractmethod
    def information(self, totals: np.ndarray) -> ArrayLike:
        """Return a rough Fisher information, to scale the optimiser's steps."""

    @abstractmethod
    def bounds(self) -> list[tuple[float, float]]:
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
