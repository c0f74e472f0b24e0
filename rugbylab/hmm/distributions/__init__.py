"""What each stream looks like in each state. To add a family, subclass Distribution."""

from rugbylab._core.checks import require_known
from rugbylab.hmm.distributions.base import Distribution
from rugbylab.hmm.distributions.gamma import Gamma, GammaWithZeros
from rugbylab.hmm.distributions.normal import Normal
from rugbylab.hmm.distributions.vonmises import VonMises, VonMisesWithMean

__all__ = [
    "Distribution",
    "Gamma",
    "GammaWithZeros",
    "Normal",
    "VonMises",
    "VonMisesWithMean",
    "family_of",
]

FAMILIES: dict[str, type[Distribution]] = {
    family.name: family for family in (Gamma, VonMises, VonMisesWithMean, Normal)
}


def family_of(name: str, has_zeros: bool) -> type[Distribution]:
    """Look up a distribution by name. A gamma stream with zeros gets a zero mass."""
    require_known([name], FAMILIES, "distribution")
    return GammaWithZeros if name == "gamma" and has_zeros else FAMILIES[name]
