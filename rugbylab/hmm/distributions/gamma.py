"""Steps and loads: the gamma distribution, with or without exact zeros."""

from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma, expit, gammainc, logit

from rugbylab.hmm import steps
from rugbylab.hmm.distributions.base import MAX_PRECISION, Distribution
from rugbylab.hmm.statistics import MAX_LOG, TINY, Statistics, gamma_statistics


class Gamma(Distribution):
    """Positive values, with shape k = (mean / sd)². Works in log mean and log k."""

    name = "gamma"
    parameters: ClassVar[tuple[str, ...]] = ("mean", "sd")
    narrow_bound = (1, 1)
    statistics = staticmethod(gamma_statistics)

    def working_sd(self) -> np.ndarray:
        return np.minimum(np.exp(-self.working[1] / 2), 2)

    def density(self, x: ArrayLike | Statistics, log: bool = False) -> np.ndarray:
        return steps.gamma_density(x, *self.natural(), log=log)

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        (n, log_x, x), (mean, k) = totals[:3], np.exp(self.working[:2])
        by_shape = n * (np.log(k / mean) + 1 - digamma(k)) + log_x - x / mean
        return [k * (x / mean - n), k * by_shape]

    def information(self, totals: np.ndarray) -> ArrayLike:
        return [totals[0] * np.exp(self.working[1]), totals[0] * 0.6]

    def bounds(self) -> list[tuple[float, float]]:
        log_mean = self.working[0, 0]
        return [(log_mean - MAX_LOG, log_mean + MAX_LOG), (-7, np.log(MAX_PRECISION))]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        mean_log, mean = totals[1:3] / totals[0]
        s = np.maximum(np.log(mean) - mean_log, TINY)
        k = (3 - s + np.sqrt((s - 3) ** 2 + 24 * s)) / (
            12 * s
        )  # Minka (2002), within 1.5%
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

    def sort_key(self) -> np.ndarray:
        return (1 - self.z) * super().sort_key()

    def gradient(self, totals: np.ndarray) -> ArrayLike:
        by_z = totals[3] - (totals[0] + totals[3]) * self.z
        return np.vstack([super().gradient(totals), by_z])

    def information(self, totals: np.ndarray) -> ArrayLike:
        by_z = totals[0] * self.z**2 + totals[3] * (1 - self.z) ** 2
        return np.vstack([super().information(totals), by_z])

    def bounds(self) -> list[tuple[float, float]]:
        return [*super().bounds(), (-MAX_LOG, MAX_LOG)]

    @classmethod
    def estimate(cls, totals: np.ndarray) -> Self:
        odds = np.maximum(totals[3] / totals[0], TINY)  # some players may have no zeros
        return cls([*Gamma.estimate(totals).working, np.log(odds)])

    @classmethod
    def of(cls, *natural: np.ndarray) -> Self:
        mean, sd, z = natural
        return cls([*Gamma.of(mean, sd).working, logit(z).clip(-MAX_LOG, MAX_LOG)])

    def natural(self) -> np.ndarray:
        return np.array([*super().natural(), self.z])

    def cdf(self, x: np.ndarray) -> np.ndarray:
        return self.z + (1 - self.z) * super().cdf(x)

    def sample(self, states: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return super().sample(states, rng) * (rng.random(len(states)) >= self.z[states])
