"""Put a model's states into words, by their ranges of speed and not by their order."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import gammaincinv

from rugbylab.hmm.model import Model

# The speed, in m/s, at which each pace gives way to the next.
PACES = {
    "standing": 0.4,
    "shuffling": 0.8,
    "walking": 1.8,
    "jogging": 3.3,
    "running": 5.5,
    "sprinting": np.inf,
}
HARD_LOAD = 2  # times the usual load per metre


def describe_states(model: Model) -> pd.DataFrame:
    """Return each state's ``name``, mean ``speed``, and range from ``low`` to ``high``.

    The range holds the middle 80% of the state's seconds, in m/s. Everything comes from
    the model's parameters, so a saved model keeps its names. The state whose range
    reaches highest also takes any sprints, so its name has no upper end.

    ``attrs["ties"]`` lists the pairs of states whose order means nothing, because each
    one's mean is within the middle half of the other's speeds.

    ``model`` is an `HMM` with a gamma stream ``step``. Standing is up to 0.4 m/s,
    shuffling to 0.8, walking to 1.8, jogging to 3.3 and running to 5.5, and the rest is
    sprinting. A state with over twice the usual load per metre is "high load". These
    cut-offs are this project's own.

    Examples
    --------
    >>> from rugbylab.hmm import HMM
    >>> steps = {"mean": [1.1, 1.1], "sd": [0.8, 0.2]}
    >>> model = HMM.from_parameters({"step": steps}, [[0.9, 0.1], [0.1, 0.9]])
    >>> describe_states(model).round(1)
                 name  speed  low  high
    state
    0      mixed pace    1.1  0.3   2.2
    1         walking    1.1  0.9   1.4
    >>> describe_states(model).attrs["ties"]
    [(0, 1)]
    """
    if model.streams_.get("step") != "gamma":
        raise ValueError("Only a model with a gamma stream 'step' has speeds to name.")
    speed = stream_means(model, "step") / model.interval_
    low, first, third, high = (_quantile(model, p) for p in (0.1, 0.25, 0.75, 0.9))
    names = pd.Series(
        [_name(low[i], high[i], i == high.idxmax()) for i in speed.index], speed.index
    )
    if model.streams_.get("load") == "gamma":
        # A high load at a low speed is the paper's sign of contact.
        load, share = stream_means(model, "load"), model.stationary()
        usual = speed * (share @ load) / (share @ speed)
        is_hard = (load > share @ load) & (load > HARD_LOAD * usual)
        names[is_hard & (high < high.max())] = "high load"
    table = pd.DataFrame({"name": names, "speed": speed, "low": low, "high": high})
    table.attrs["ties"] = [
        (i, j)
        for i, j in combinations(speed.index, 2)
        if first[i] <= speed[j] <= third[i] and first[j] <= speed[i] <= third[j]
    ]
    return table


def stream_means(model: Model, stream: str) -> pd.Series:
    """Return each state's mean of a gamma stream, zeros included."""
    states = model.states_[stream]
    return states["mean"] * (1 - states.get("zero_mass", 0))


def _quantile(model: Model, p: float) -> pd.Series:
    """Return the speed that a share p of each state's seconds stay under."""
    steps = model.states_["step"]
    zeros = steps.get("zero_mass", 0)
    of_the_rest = np.maximum((p - zeros) / (1 - zeros), 0)
    shape = (steps["mean"] / steps["sd"]) ** 2
    return gammaincinv(shape, of_the_rest) * steps["mean"] / shape / model.interval_


def _name(low: float, high: float, reaches_highest: bool) -> str:
    slowest, fastest = _pace(low), _pace(high)
    if reaches_highest and slowest != "sprinting":
        return "mixed pace" if slowest == "standing" else f"{slowest} and faster"
    return slowest if slowest == fastest else f"{slowest} to {fastest}"


def _pace(speed: float) -> str:
    return next(name for name, top in PACES.items() if speed < top)
