"""Linear mixed models, for rows that come from the same players and matches."""

from rugbylab.mixed.classes import differences
from rugbylab.mixed.estimator import MixedModel
from rugbylab.mixed.planning import Paired, TwoSquads, WithinPlayer, players_needed
from rugbylab.mixed.steps import (
    centre_within,
    design_effect,
    detectable_effect,
    intraclass_correlation,
    shrunken_effects,
)
from rugbylab.mixed.within import within_player

__all__ = [
    "MixedModel",
    "Paired",
    "TwoSquads",
    "WithinPlayer",
    "centre_within",
    "design_effect",
    "detectable_effect",
    "differences",
    "intraclass_correlation",
    "players_needed",
    "shrunken_effects",
    "within_player",
]
