"""Turning angles: the von Mises distribution, a bell curve on a circle."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import i0e, i1e
from scipy.stats import vonmises

from rugbylab.hmm import steps
from rugbylab.hmm.distributions.base import MAX_PRECISION, Distribution
from rugbylab.hmm.statistics import MAX_LOG, TINY, Statistics, vonmises_statistics


class VonMises(Distribution):
    """Angles about straight ahead, with concentration κ. Works in log κ."""

    name = "vonmises"
    parameters: ClassVar[tuple[str, ...]] = ("concentration",)
    narrow_bound = (0, 1)
    statistics = staticmethod(vonmises_statistics)

    @property
    def kappa(self) -> np.ndarray:
        return np.exp(self.working[0])

    @property
    def mean(self) -> np.ndarray:
        return np.zeros_like(self.kappa)

    def density(self, x: ArrayLike | Statistics, log: bool = False) -> np.ndarray:
        return steps.vonmises_density(x, *self.natural(), log=log)

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        (n, cos, sin), kappa = totals, self.kappa
        along = cos * np.cos(self.mean) + sin * np.sin(self.mean)
        return [kappa * (along - n * i1e(kappa) / i0e(kappa))]

    def information(self, totals: np.ndarray) -> ArrayLike:
        return [totals[0] * np.clip(self.kappa**2 / 2, 1e-3, 0.6)]

    def bounds(self) -> list[tuple[float, float]]:
        return [(-MAX_LOG, np.log(MAX_PRECISION))]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        return cls([_log_concentration(totals[1] / totals[0])])

    @classmethod
    def of(cls, *natural: np.ndarray) -> Self:
        return cls([np.log(natural[0] + TINY), *natural[1:]])

    def natural(self) -> np.ndarray:
        return np.array([self.kappa])

    def cdf(self, x: np.ndarray) -> np.ndarray:
        x = np.where(np.abs(x) > np.pi, wrap(x), x)
        # SciPy counts from opposite the mean, and momentuHMM from −π.
        states = vonmises(self.kappa, loc=self.mean)
        return states.cdf(x[:, None]) - states.cdf(-np.pi)

    def sample(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return rng.vonmises(self.mean[states], self.kappa[states])


class VonMisesWithMean(VonMises):
    """Angles about a mean that is estimated too, as when running laps."""

    name = "vonmises_mean"
    parameters = ("concentration", "mean")

    @property
    def mean(self) -> np.ndarray:
        return self.working[1]

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        across = totals[2] * np.cos(self.mean) - totals[1] * np.sin(self.mean)
        return np.vstack([super().gradient(totals), self.kappa * across])

    def information(self, totals: np.ndarray) -> ArrayLike:
        by_mean = totals[0] * self.kappa * i1e(self.kappa) / i0e(self.kappa)
        return np.vstack([super().information(totals), by_mean])

    def bounds(self) -> list[tuple[float, float]]:
        return [*super().bounds(), (-MAX_LOG, MAX_LOG)]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        cos, sin = totals[1:] / totals[0]
        return cls([_log_concentration(np.hypot(cos, sin)), np.arctan2(sin, cos)])

    def natural(self) -> np.ndarray:
        return np.array([self.kappa, wrap(self.mean)])


def wrap(angle: np.ndarray) -> np.ndarray:
    """Return the same direction as an angle between −π and π."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def _log_concentration(mean_cosine: np.ndarray) -> np.ndarray:
    r = np.clip(mean_cosine, 0.01, 1 - TINY)
    return np.log(r * (2 - r**2) / (1 - r**2))  # Banerjee et al. (2005), within 7%
