"""Simulated designs of a club's size. Each module lists its own in ``CASES``."""

from collections.abc import Callable
from typing import NamedTuple

NOT_MEASURED = float("nan")


class Outcome(NamedTuple):
    """One simulated study. Each part is true or false, or an array of those."""

    found: object  # did the default claim an effect?
    textbook_found: object = NOT_MEASURED
    covered: object = NOT_MEASURED  # did its 95% interval hold the truth?


class Case(NamedTuple):
    """A default, and ``trial(rng, has_effect)``, which gives an `Outcome`."""

    default: str
    design: str
    textbook: str
    trial: Callable
    runs: int = 400
