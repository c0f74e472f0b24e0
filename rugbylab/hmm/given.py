"""Parameters from the numbers that a person would write down."""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rugbylab._core.checks import listing
from rugbylab.hmm.chain import (
    initial_distribution,
    require_probabilities,
    transition_logits,
)
from rugbylab.hmm.distributions import Distribution, family_of
from rugbylab.hmm.parameters import Parameters
from rugbylab.hmm.statistics import TINY

States: TypeAlias = Mapping[str, Mapping[str, ArrayLike]] | pd.DataFrame


def given_parameters(
    states: States,
    transitions: ArrayLike,
    initial: ArrayLike | None,
    effects: Mapping[str, ArrayLike],
    streams: Mapping[str, str],
) -> Parameters:
    """Check the arguments of `HMM.from_parameters`, and convert them."""
    M = require_probabilities(transitions, "Each row of transitions")
    if M.shape != (len(M), len(M)):
        raise ValueError(f"transitions must be square, not of shape {M.shape}.")
    slopes = [np.asarray(effect, dtype=float) for effect in effects.values()]
    for name, slope in zip(effects, slopes, strict=True):
        if (
            slope.shape != M.shape
            or np.diag(slope).any()
            or not np.isfinite(slope).all()
        ):
            raise ValueError(
                f"The effect of {name!r} must be a {len(M)} by {len(M)} matrix of "
                "numbers, with zeros on its diagonal."
            )
    first = initial_distribution(initial, M)
    names = dict.fromkeys(key[0] if isinstance(key, tuple) else key for key in states)
    return Parameters(
        {name: _stream(name, dict(states[name]), streams, len(M)) for name in names},
        np.array([transition_logits(M), *slopes]),
        np.log(np.maximum(first, TINY)),
    )


def _stream(
    name: str, given: dict[str, ArrayLike], streams: Mapping[str, str], n_states: int
) -> Distribution:
    kind = "gamma"
    if "concentration" in given:
        kind = "vonmises_mean" if "mean" in given else "vonmises"
    family = family_of(streams.get(name, kind), "zero_mass" in given)
    if set(given) != set(family.parameters) or any(
        np.shape(values) != (n_states,) for values in given.values()
    ):
        raise ValueError(
            f"The {family.name} stream {name!r} needs {listing(family.parameters)}, "
            f"each with {n_states} values, one for each state."
        )
    with np.errstate(all="ignore"):  # a value out of range shows as NaN or infinity
        stream = family.of(
            *(np.asarray(given[key], float) for key in family.parameters)
        )
    if not np.isfinite(stream.working).all():
        raise ValueError(
            f"The stream {name!r} has an impossible value. An sd or a gamma's mean is "
            "above 0, a concentration is 0 or more, and a zero_mass is from 0 to 1."
        )
    return stream
