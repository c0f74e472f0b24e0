"""Any other stream: the normal distribution."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from rugbylab.hmm.distributions.base import MAX_PRECISION, Distribution
from rugbylab.hmm.statistics import Statistics, log_density, normal_statistics


def normal_density(
    x: ArrayLike | Statistics, mean: ArrayLike, sd: ArrayLike, *, log: bool = False
) -> np.ndarray:
    """Return the normal density, with a column per state if several.

    log f(x) = −log(sd √(2π)) − (mean² − 2 mean x + x²) / (2 sd²)

    ``x`` holds the values, and ``mean`` and ``sd`` describe each state. ``log=True``
    gives the log of the density.

    Examples
    --------
    >>> normal_density([0.0, 1.0], mean=0, sd=1).round(3)
    array([0.399, 0.242])
    """
    mean, sd = np.asarray(mean, dtype=float), np.asarray(sd, dtype=float)
    constant = -np.log(sd * np.sqrt(2 * np.pi)) - mean**2 / (2 * sd**2)
    # These multiply the statistics 1, x and x².
    logs = log_density(x, normal_statistics, [constant, mean / sd**2, -0.5 / sd**2])
    return logs if log else np.exp(logs, out=logs)


class Normal(Distribution):
    """Any values. Works in the mean and log sd."""

    name = "normal"
    parameters = ("mean", "sd")
    narrow_bound = (1, 0)
    statistics = staticmethod(normal_statistics)

    def working_sd(self) -> np.ndarray:
        return np.exp(self.working[1])

    def density(self, x: ArrayLike | Statistics, log: bool = False) -> np.ndarray:
        return normal_density(x, *self.natural(), log=log)

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        (n, x, x2), (mean, sd) = totals, self.natural()
        return [(x - n * mean) / sd**2, (x2 - 2 * mean * x + n * mean**2) / sd**2 - n]

    def information(self, totals: np.ndarray) -> ArrayLike:
        return [totals[0] / self.natural()[1] ** 2, 2 * totals[0]]

    def bounds(self) -> list[tuple[float, float]]:
        mean, sd = self.natural()[:, 0]
        widest = MAX_PRECISION * sd
        return [
            (mean - widest, mean + widest),
            (np.log(sd / MAX_PRECISION), np.log(widest)),
        ]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        mean, mean_square = totals[1:] / totals[0]
        return cls.of(mean, np.sqrt(np.maximum(mean_square - mean**2, 1e-300)))

    @classmethod
    def of(cls, *natural: np.ndarray) -> Self:
        return cls([natural[0], np.log(natural[1])])

    def natural(self) -> np.ndarray:
        return np.array([self.working[0], np.exp(self.working[1])])

    def cdf(self, x: np.ndarray) -> np.ndarray:
        mean, sd = self.natural()
        return ndtr((x[:, None] - mean) / sd)

    def sample(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(*self.natural()[:, states])
