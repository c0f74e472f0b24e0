"""Any other stream: the normal distribution."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from rugbylab.hmm.distributions.base import SHARPEST, Distribution, density_of


def normal_density(x: ArrayLike, mean: ArrayLike, sd: ArrayLike) -> np.ndarray:
    """Return the normal density, with a column per state if several.

    Examples
    --------
    >>> normal_density([0.0, 1.0], mean=0, sd=1).round(3)
    array([0.399, 0.242])
    """
    return density_of(Normal, x, mean, sd)


class Normal(Distribution):
    """Any values. Works in the mean and log sd.

    log f(x) = −log(sd √(2π)) − (mean² − 2 mean x + x²) / (2 sd²)
    """

    name = "normal"
    parameters = ("mean", "sd")
    sharp_end = (1, 0)

    def spread(self) -> np.ndarray:
        return np.exp(self.working[1])

    @staticmethod
    def statistics(x: np.ndarray) -> np.ndarray:
        return np.nan_to_num(np.array([~np.isnan(x), x, x**2]), copy=False)

    def coefficients(self) -> np.ndarray:
        mean, sd = self.natural()
        constant = -np.log(sd * np.sqrt(2 * np.pi)) - mean**2 / (2 * sd**2)
        return np.array([constant, mean / sd**2, -1 / (2 * sd**2)])

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        (n, x, x2), (mean, sd) = totals, self.natural()
        return [(x - n * mean) / sd**2, (x2 - 2 * mean * x + n * mean**2) / sd**2 - n]

    def information(self, totals: np.ndarray) -> ArrayLike:
        return [totals[0] / self.natural()[1] ** 2, 2 * totals[0]]

    def limits(self) -> list[tuple[float, float]]:
        mean, sd = self.natural()[:, 0]
        reach = SHARPEST * sd
        return [(mean - reach, mean + reach), (np.log(sd / SHARPEST), np.log(reach))]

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
