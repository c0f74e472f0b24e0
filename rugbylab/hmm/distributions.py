"""What each stream looks like in each state: gamma, von Mises or normal.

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
from scipy.special import digamma, expit, gammainc, gammaln, i0e, i1e, logit, ndtr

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


FAMILIES: dict[str, type[Distribution]] = {
    family.name: family for family in (Gamma, VonMises, VonMisesWithMean, Normal)
}


def family_of(name: str, has_zeros: bool) -> type[Distribution]:
    """Look up a distribution by name. A gamma stream with zeros gets a zero mass."""
    if name not in FAMILIES:
        raise ValueError(
            f"{name!r} is not a distribution. Use one of {list(FAMILIES)}."
        )
    return GammaWithZeros if name == "gamma" and has_zeros else FAMILIES[name]


def wrap(angle: np.ndarray) -> np.ndarray:
    """Return the same direction as an angle between −π and π."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def _log_concentration(mean_cosine: np.ndarray) -> np.ndarray:
    r = np.clip(mean_cosine, 0.01, 1 - TINY)
    return np.log(r * (2 - r**2) / (1 - r**2))  # within 7%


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
    return _density(GammaWithZeros, x, mean, sd, zero_mass)


def vonmises_density(
    x: ArrayLike, concentration: ArrayLike, mean: ArrayLike = 0.0
) -> np.ndarray:
    """Return the density of turning angles, with a column per state if several.

    Examples
    --------
    >>> vonmises_density([0.0], concentration=[0, 4]).round(3)  # 0 is flat: 1 / 2π
    array([[0.159, 0.769]])
    """
    return _density(VonMisesWithMean, x, concentration, mean)


def normal_density(x: ArrayLike, mean: ArrayLike, sd: ArrayLike) -> np.ndarray:
    """Return the normal density, with a column per state if several.

    Examples
    --------
    >>> normal_density([0.0, 1.0], mean=0, sd=1).round(3)
    array([0.399, 0.242])
    """
    return _density(Normal, x, mean, sd)


def _density(family: type[Distribution], x: ArrayLike, *given: ArrayLike) -> np.ndarray:
    natural = np.array(np.broadcast_arrays(*given), dtype=float)
    return family.of(*natural).density(x)
