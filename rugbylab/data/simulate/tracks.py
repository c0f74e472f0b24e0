"""Simulated drills and matches: movement tables with five planted states.

The states follow the description of Watson et al. (2025), as do the drills' names and
lengths. Every other number is made up. States are numbered by speed, 0 being slowest.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import softmax

from rugbylab._core.checks import listing, require_at_most, require_count
from rugbylab._core.resampling import spawn_seeds
from rugbylab.data.simulate.tracks_on_pitch import walk

MOST_SIMULATED_SECONDS = 20_000_000

STATE_NAMES = ["walk", "contact", "jog", "run", "sprint"]

# Step (m) and load (AU) are gamma, and the turning angle is von Mises about 0.
DRILL_STATES = pd.DataFrame(
    {
        ("step", "mean"): [0.7, 1.2, 2.2, 3.9, 6.6],
        ("step", "sd"): [0.45, 0.7, 0.6, 0.8, 0.9],
        ("angle", "concentration"): [0.8, 0.3, 4.0, 8.0, 40.0],
        ("load", "mean"): [0.05, 0.35, 0.17, 0.36, 0.7],
        ("load", "sd"): [0.03, 0.16, 0.06, 0.11, 0.17],
    },
    index=STATE_NAMES,
)
# As in the paper, a match's two fastest states are slower than training's.
MATCH_STATES = DRILL_STATES.copy()
MATCH_STATES.loc["run"] = [3.4, 0.6, 12.0, 0.27, 0.08]
MATCH_STATES.loc["sprint"] = [5.0, 0.9, 12.0, 0.52, 0.14]

# The odds of moving from a row's state to a column's, against staying, with no pull.
ODDS = np.array(
    [
        [1.000, 0.030, 0.070, 0.015, 0.004],
        [0.110, 1.000, 0.080, 0.020, 0.004],
        [0.090, 0.040, 1.000, 0.080, 0.012],
        [0.040, 0.060, 0.130, 1.000, 0.080],
        [0.040, 0.080, 0.060, 0.220, 1.000],
    ]
)

# A pull draws players into a state and holds them there. Each has one number a state.
# Drill: modality, seconds, usual heart rate, pull.
DRILLS = {
    "Attack sequence": ("Attack", 516, 135, [0.3, -1.2, 0.5, 0.3, -0.5]),
    "Attack 13v13": ("Attack", 598, 140, [0.3, -0.5, 0.3, 0.4, -0.6]),
    "Broncos": ("Conditioning", 332, 168, [-0.2, -3.0, -0.4, 0.6, 0.8]),
    "Speed intervals": ("Conditioning", 242, 162, [0.8, -3.0, -0.8, -0.4, 1.4]),
    "Cage defence": ("Defence", 504, 138, [0.3, 1.0, 0.0, -1.2, -2.5]),
    "Edge defence": ("Defence", 544, 132, [0.6, 0.2, 0.3, -0.6, -1.8]),
    "Kick pressure": ("Small-sided games", 269, 155, [-0.3, 0.9, -0.2, 0.3, -0.3]),
    "Pole game": ("Small-sided games", 268, 158, [-0.5, 1.2, 0.2, -0.6, -1.2]),
    "Arm wrestle": ("Transition", 506, 152, [0.0, 0.6, 0.3, 0.0, -1.2]),
    "Transition game": ("Transition", 445, 150, [0.0, 0.0, 0.0, 0.0, 0.0]),
}
MATCH_PULL = [0.0, -0.1, -0.1, 0.2, 0.3]
# Covariate: the value at which it has no pull, and its pull per unit above that.
COVARIATE_PULLS = {
    "heart_rate": (150, [-0.025, 0.004, -0.004, 0.008, 0.025]),
    "score_difference": (0, [-0.018, 0.0, 0.012, 0.012, 0.0]),
    "elapsed": (0.5, [0.6, -0.1, 0.0, 0.0, -0.7]),
}


def planted_transitions(session: str, **covariates: float) -> pd.DataFrame:
    """Return the true transition matrix of an average player in a drill or "Match".

    ``session`` is the drill's name, or "Match". ``covariates`` are values of
    ``heart_rate``, ``score_difference`` or ``elapsed``, given by name.

    Examples
    --------
    >>> float(planted_transitions("Match", elapsed=0.9).loc["walk", "walk"].round(2))
    0.91
    """
    pull = MATCH_PULL if session == "Match" else DRILLS[session][3]
    matrix = _next_state(np.arange(5), np.tile(_pulled(pull, covariates), (5, 1)))
    return pd.DataFrame(matrix, STATE_NAMES, STATE_NAMES)


def simulate_drill_tracks(
    n_players: int = 6,
    drills: Sequence[str] = tuple(DRILLS),
    *,
    seconds: int | None = None,
    variety: float = 1.0,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate one track of each player in each drill, with ``heart_rate``.

    The planted state of each second is in ``true_state``, and the states'
    distributions are in `DRILL_STATES`.

    Parameters
    ----------
    n_players : int
        The size of the squad.
    drills : list of str
        The names of the drills. By default, all ten of the paper's.
    seconds : int, optional
        The length of every track. By default, each drill's average in the paper.
    variety : float
        How much players differ in pace and in habits. At 0 they are all alike, and
        one drill's tracks follow one hidden Markov model.
    random_state : int or None
        The seed.
    """
    if not drills or any(drill not in DRILLS for drill in drills):
        raise ValueError(f"drills must be a list from {listing(DRILLS, 10)}.")
    lengths = [DRILLS[drill][1] if seconds is None else seconds for drill in drills]
    _require_size(n_players, len(drills), max(lengths))
    squad, seed, _ = spawn_seeds(random_state, 3)
    pace, habits = _players(n_players, variety, np.random.default_rng(squad))
    rng = np.random.default_rng(seed)
    tables: list[pd.DataFrame] = []
    for drill, length in zip(drills, lengths, strict=True):
        modality, _, usual, pull = DRILLS[drill]
        covariates = {"heart_rate": _heart_rates(usual, length, n_players, rng)}
        pulls = _pulled(pull + habits, covariates)
        table = _tracks(DRILL_STATES, pulls, pace, covariates, rng)
        table.insert(1, "player", _player_names(n_players)[table["track"]])
        table.insert(2, "session", drill)
        table.insert(3, "modality", modality)
        table["track"] += n_players * len(tables) + 1
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def simulate_match_tracks(
    n_players: int = 6,
    n_matches: int = 3,
    *,
    seconds: int = 5618,
    variety: float = 1.0,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate one track of each player in each match. There is no heart rate.

    The covariates are ``score_difference`` and ``elapsed`` (0 to 1), and the states'
    distributions are in `MATCH_STATES`. ``true_state`` and ``variety`` are as in
    `simulate_drill_tracks`, and the same ``random_state`` gives the same players. Six
    players in 35 matches is the paper's size.

    ``n_players`` each play in ``n_matches`` matches, and ``seconds`` is the length of
    every track.
    """
    _require_size(n_players, n_matches, seconds)
    squad, _, seed = spawn_seeds(random_state, 3)
    pace, habits = _players(n_players, variety, np.random.default_rng(squad))
    rng = np.random.default_rng(seed)
    match, player = np.divmod(np.arange(n_matches * n_players), n_players)
    elapsed = np.linspace(0, 1, seconds).round(3)
    covariates = {
        "score_difference": _score_differences(seconds, n_matches, rng)[:, match],
        "elapsed": np.tile(elapsed[:, None], len(match)),
    }
    pulls = _pulled(MATCH_PULL + habits[player], covariates)
    table = _tracks(MATCH_STATES, pulls, pace[player], covariates, rng)
    sessions = pd.Index([f"Match {number + 1}" for number in match])
    table.insert(1, "player", _player_names(n_players)[player][table["track"]])
    table.insert(2, "session", sessions[table["track"]])
    table["track"] += 1
    return table


def _require_size(n_players: int, n_sessions: int, seconds: int) -> None:
    require_count(n_players, "n_players")
    require_count(n_sessions, "n_matches")
    require_count(seconds, "seconds", least=2)
    total, fix = n_players * n_sessions * seconds, "Ask for fewer or shorter tracks."
    require_at_most(total, MOST_SIMULATED_SECONDS, "seconds to simulate", fix)


def _player_names(count: int) -> pd.Index:
    return pd.Index([f"P{number + 1:02}" for number in range(count)])


def _players(
    count: int, variety: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Give each player a multiplier for his steps, and a pull of his own."""
    if not 0 <= variety <= 3:
        raise ValueError(f"variety must be from 0 to 3, not {variety}.")
    z = variety * rng.normal(size=(count, 6))
    return np.exp(0.06 * z[:, 0]), 0.25 * z[:, 1:]


def _heart_rates(
    usual: int, seconds: int, n_players: int, rng: np.random.Generator
) -> np.ndarray:
    """Rise and fall with two-minute bouts of work and rest, and wander a little."""
    bouts = np.sin(2 * np.pi * (np.arange(seconds) / 120 + rng.random()))
    wander = rng.normal(size=(seconds, n_players))
    for second in range(1, seconds):
        wander[second] += 0.98 * wander[second - 1]
    return (usual + 18 * bouts[:, None] + wander).round().astype(int)


def _score_differences(
    seconds: int, n_matches: int, rng: np.random.Generator
) -> np.ndarray:
    """Nine scores a match, against a weaker, a stronger and an equal side in turn."""
    changes = np.zeros((seconds, n_matches), int)
    for match, ours in enumerate(np.resize([7, 2, 5], n_matches)):
        points = rng.choice([2, 4, 6], 9, p=[0.15, 0.25, 0.6])
        side = np.where(np.arange(9) < ours, 1, -1)
        np.add.at(changes[:, match], rng.integers(1, seconds, 9), side * points)
    return changes.cumsum(axis=0)


def _pulled(pull: ArrayLike, covariates: dict) -> np.ndarray:
    """Add the covariates' pulls to a session's. The last axis is the state."""
    total = np.asarray(pull)
    for name, values in covariates.items():
        neutral, per_unit = COVARIATE_PULLS[name]
        total = total + np.multiply.outer(values - neutral, per_unit)
    return total


def _next_state(now: np.ndarray, pull: np.ndarray) -> np.ndarray:
    """A multinomial logit, in which half the gain in pull is added to the log odds."""
    gain = pull - pull[np.arange(len(now)), now, None]
    return softmax(np.log(ODDS[now]) + gain / 2, axis=1)


def _tracks(
    states: pd.DataFrame,
    pulls: np.ndarray,
    pace: np.ndarray,
    covariates: dict[str, np.ndarray],
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Simulate tracks side by side. Arrays have a row a second and a column a track."""
    seconds, n_tracks, _ = pulls.shape
    state, now = np.empty((seconds, n_tracks), int), np.zeros(n_tracks, int)
    for second, dice in enumerate(rng.random((seconds, n_tracks, 1))):
        below = _next_state(now, pulls[second])[:, :-1].cumsum(axis=1)
        now = state[second] = (dice > below).sum(axis=1)

    def gamma(stream: str) -> np.ndarray:
        mean, sd = (states[stream, x].to_numpy()[state] for x in ("mean", "sd"))
        return rng.gamma((mean / sd) ** 2, sd**2 / mean)

    # Rounded as a device would, but never to 0, which a gamma distribution can't give.
    step = (pace * gamma("step")).round(2).clip(0.01)
    load = gamma("load").round(3).clip(0.001)
    turn = rng.vonmises(0, states["angle", "concentration"].to_numpy()[state])
    x, y, angle = walk(step, turn, rng)
    time, track = np.indices(state.shape)
    columns = {
        **{"track": track, "time": time, "x": x.round(1), "y": y.round(1)},
        **{"step": step, "angle": angle.round(2), "load": load},
        **{**covariates, "true_state": state},
    }
    flat = {name: grid.T.ravel() for name, grid in columns.items()}
    return pd.DataFrame(flat, copy=False)
