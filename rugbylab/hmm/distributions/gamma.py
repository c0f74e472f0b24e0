"""Steps and loads: the gamma distribution, with or without exact zeros."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, expit, gammainc, gammaln, logit

from rugbylab.hmm.distributions.base import (
    FARTHEST,
    SHARPEST,
    TINY,
    Distribution,
    density_of,
)


def gamma_density(
    x: ArrayLike, mean: ArrayLike, sd: ArrayLike, zero_mass: ArrayLike = 0.0
) -> np.ndarray:
    """Return the density of steps or loads, with a column per state if several.

    A value of exactly 0 has the probability ``zero_mass``. A missing one gives 1.

    Examples
    --------
    >>> gamma_density([1.0, 0.0], mean=1, sd=1, zero_mass=0.2).round(3)  # 0.8 / e
    array([0.294, 0.2  ])
    """
    return density_of(GammaWithZeros, x, mean, sd, zero_mass)


class Gamma(Distribution):
    """Positive values, with shape k = (mean / sd)². Works in log mean and log k.

    log f(x) = k log(k / mean) − log Γ(k) + (k − 1) log x − k x / mean
    """

    name = "gamma"
    parameters: ClassVar[tuple[str, ...]] = ("mean", "sd")
    sharp_end = (1, 1)

    def spread(self) -> np.ndarray:
        return np.minimum(np.exp(-self.working[1] / 2), 2)

    @staticmethod
    def statistics(x: np.ndarray) -> np.ndarray:
        positive = x > 0
        safe = np.where(positive, x, 1.0)
        return np.array([positive, np.log(safe), safe * positive])

    def coefficients(self) -> np.ndarray:
        mean, k = np.exp(self.working[:2])
        return np.array([k * np.log(k / mean) - gammaln(k), k - 1, -k / mean])

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        (n, log_x, x), (mean, k) = totals[:3], np.exp(self.working[:2])
        by_shape = n * (np.log(k / mean) + 1 - digamma(k)) + log_x - x / mean
        return [k * (x / mean - n), k * by_shape]

    def information(self, totals: np.ndarray) -> ArrayLike:
        return [totals[0] * np.exp(self.working[1]), totals[0] * 0.6]

    def limits(self) -> list[tuple[float, float]]:
        log_mean = self.working[0, 0]
        return [(log_mean - FARTHEST, log_mean + FARTHEST), (-7, np.log(SHARPEST))]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        mean_log, mean = totals[1:3] / totals[0]
        gap = np.maximum(np.log(mean) - mean_log, TINY)
        k = (3 - gap + np.sqrt((gap - 3) ** 2 + 24 * gap)) / (12 * gap)  # within 1.5%
        return cls(np.log([mean, k]))

    @classmethod
    def of(cls, *natural: np.ndarray) -> Self:
        mean, sd = natural
        return cls([np.log(mean), 2 * (np.log(mean) - np.log(sd))])

    def natural(self) -> np.ndarray:
        mean, k = np.exp(self.working[:2])
        return np.array([mean, mean / np.sqrt(k)])

    def cdf(self, x: np.ndarray) -> np.ndarray:
        mean, k = np.exp(self.working[:2])
        return gammainc(k, x[:, None] * k / mean)

    def sample(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        mean, k = np.exp(self.working[:2, states])
        return rng.gamma(k, mean / k)


class GammaWithZeros(Gamma):
    """Exactly 0 with probability z, and otherwise gamma. Adds the logit of z."""

    parameters = ("mean", "sd", "zero_mass")

    @property
    def z(self) -> np.ndarray:
        return expit(self.working[2])

    def level(self) -> np.ndarray:
        return (1 - self.z) * super().level()

    @staticmethod
    def statistics(x: np.ndarray) -> np.ndarray:
        return np.array([*Gamma.statistics(x), x == 0])

    def coefficients(self) -> np.ndarray:
        constant, *others = super().coefficients()
        return np.array([constant + np.log1p(-self.z), *others, np.log(self.z)])

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        by_z = totals[3] - (totals[0] + totals[3]) * self.z
        return np.vstack([super().gradient(totals), by_z])

    def information(self, totals: np.ndarray) -> ArrayLike:
        by_z = totals[0] * self.z**2 + totals[3] * (1 - self.z) ** 2
        return np.vstack([super().information(totals), by_z])

    def limits(self) -> list[tuple[float, float]]:
        return [*super().limits(), (-FARTHEST, FARTHEST)]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        return cls([*Gamma.estimate(totals).working, np.log(totals[3] / totals[0])])

    @classmethod
    def of(cls, *natural: np.ndarray) -> Self:
        mean, sd, z = natural
        return cls([*Gamma.of(mean, sd).working, logit(z).clip(-FARTHEST, FARTHEST)])

    def natural(self) -> np.ndarray:
        return np.array([*super().natural(), self.z])

    def cdf(self, x: np.ndarray) -> np.ndarray:
        return self.z + (1 - self.z) * super().cdf(x)

    def sample(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return super().sample(states, rng) * (rng.random(len(states)) >= self.z[states])
