"""Turning angles: the von Mises distribution, a bell curve on a circle."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import i0e, i1e

from rugbylab.hmm.distributions.base import (
    FARTHEST,
    SHARPEST,
    TINY,
    Distribution,
    density_of,
)


def vonmises_density(
    x: ArrayLike, concentration: ArrayLike, mean: ArrayLike = 0.0
) -> np.ndarray:
    """Return the density of turning angles, with a column per state if several.

    Examples
    --------
    >>> vonmises_density([0.0], concentration=[0, 4]).round(3)  # 0 is flat: 1 / 2π
    array([[0.159, 0.769]])
    """
    return density_of(VonMisesWithMean, x, concentration, mean)


class VonMises(Distribution):
    """Angles about straight ahead, with concentration κ. Works in log κ.

    log f(x) = −log(2π I₀(κ)) + κ cos(x − mean), where the mean is 0
    """

    name = "vonmises"
    parameters: ClassVar[tuple[str, ...]] = ("concentration",)
    sharp_end = (0, 1)

    @property
    def kappa(self) -> np.ndarray:
        return np.exp(self.working[0])

    @property
    def mean(self) -> np.ndarray:
        return np.zeros_like(self.kappa)

    @staticmethod
    def statistics(x: np.ndarray) -> np.ndarray:
        return np.nan_to_num(np.array([~np.isnan(x), np.cos(x), np.sin(x)]), copy=False)

    def coefficients(self) -> np.ndarray:
        kappa = self.kappa
        constant = -np.log(2 * np.pi * i0e(kappa)) - kappa  # i0e is I₀ exp(−κ)
        return np.array(
            [constant, kappa * np.cos(self.mean), kappa * np.sin(self.mean)]
        )

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        (n, cos, sin), kappa = totals, self.kappa
        along = cos * np.cos(self.mean) + sin * np.sin(self.mean)
        return [kappa * (along - n * i1e(kappa) / i0e(kappa))]

    def information(self, totals: np.ndarray) -> ArrayLike:
        return [totals[0] * np.clip(self.kappa**2 / 2, 1e-3, 0.6)]

    def limits(self) -> list[tuple[float, float]]:
        return [(-FARTHEST, np.log(SHARPEST))]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        return cls([_log_concentration(totals[1] / totals[0])])

    @classmethod
    def of(cls, *natural: np.ndarray) -> Self:
        return cls([np.log(natural[0] + TINY), *natural[1:]])

    def natural(self) -> np.ndarray:
        return np.array([self.kappa])

    def cdf(self, x: np.ndarray) -> np.ndarray:
        # There is no formula, so add up the density in thin slices from −π.
        edges, width = np.linspace(-np.pi, np.pi, 50_001, retstep=True)
        slices = np.exp(self.log_density(edges[1:] - width / 2)) * width
        areas = [np.append(0, state.cumsum()) for state in slices.T]
        x = np.where(np.abs(x) > np.pi, wrap(x), x)
        return np.column_stack([np.interp(x, edges, area) for area in areas])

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

    def limits(self) -> list[tuple[float, float]]:
        return [*super().limits(), (-FARTHEST, FARTHEST)]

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
    return np.log(r * (2 - r**2) / (1 - r**2))  # within 7%
