"""The ways in which a GPS recording goes wrong, and how each is recognised."""

from collections.abc import Sequence

import numpy as np

from rugbylab._core.checks import as_list, require_known
from rugbylab.data.tracks.tracks import Track

MAX_SPEED = 12.0  # m/s: about the top speed of the fastest sprinter ever
MOST_MISSING = 0.1  # Watson et al. (2025) left out files with a larger share missing
STREAMS = ("step", "angle", "load")  # what a hidden Markov model uses by default
JITTER = 3.0  # m: how far a good fix can stray from the one before
LONGEST_HOLE = 1.25  # s: a straight line can stand in for this long
SHORTEST_BREAK = 60.0  # s
WALKING = 1.0  # m/s
STILL = 1.0  # m: a unit that stays within this has not been worn
RARE = 0.02  # a share of the rows


def false_fixes(
    time: np.ndarray, x: np.ndarray, y: np.ndarray, max_speed: float = MAX_SPEED
) -> np.ndarray:
    """Mark each fix that is reached by a leap, and the frozen ones that lead up to it.

    A unit that loses the satellites repeats its last position, then jumps to the
    true one. Standing still also repeats a position, but ends without a jump.

    Examples
    --------
    >>> x = np.array([0.0, 2, 4, 4, 4, 30, 32])
    >>> false_fixes(np.arange(7.0), x, 0 * x).astype(int).tolist()
    [0, 0, 0, 1, 1, 1, 0]
    """
    is_false = np.zeros(len(time), dtype=bool)
    known = np.flatnonzero(~np.isnan(x + y))
    time = time[known]
    distance = np.hypot(np.diff(x[known]), np.diff(y[known]))
    moves = np.flatnonzero(distance > 0) + 1
    if not len(moves):
        return is_false
    arrivals = np.r_[0, moves[:-1]]  # when the position before each move was reached
    held = time[moves] - time[arrivals]
    # Some exports write each fix ten times, so a move has longer than its last row.
    usual = min(np.median(held), 1.0)
    reach = max_speed * np.maximum(time[moves] - time[moves - 1], usual)
    jump = distance[moves - 1]
    catches_up = (held > 3 * usual) & (jump > WALKING * held)
    is_leap = jump > reach + JITTER * ~catches_up
    for arrival, move in zip(arrivals[is_leap], moves[is_leap], strict=True):
        is_false[known[arrival + 1 : move + 1]] = True
    return is_false


def is_sparse(track: Track, hz: float, max_gap: float) -> bool:
    """Say whether a recording skips seconds by design, as "smart recording" does.

    Examples
    --------
    >>> time = np.array([0.0, 1, 4, 6, 12, 13, 18, 21])
    >>> is_sparse({"time": time, "x": time}, hz=1, max_gap=10)
    True
    """
    ticks = np.diff(np.unique(track["time"][~np.isnan(track["x"])]))
    skips = (ticks > LONGEST_HOLE / min(hz, 1)) & (ticks <= max_gap)
    return bool(skips.sum() > max(3, RARE * len(ticks)) and np.median(ticks) > 0.9)


def spans_a_hole(grid: np.ndarray, known: np.ndarray, allowed: float) -> np.ndarray:
    """Mark each interval of a grid of times that overlaps a spell with no readings.

    A spell of up to ``allowed`` seconds does not count, nor one of a row or so.
    """
    if not len(known):
        return np.ones(len(grid) - 1, dtype=bool)
    tick = grid[1] - grid[0] if len(grid) > 1 else 1.0
    edges = np.r_[min(grid[0], known[0]) - 1, known, max(grid[-1], known[-1]) + 1]
    is_hole = np.diff(edges) > max(allowed, LONGEST_HOLE * tick)
    is_hole[[0, -1]] = True  # before the first reading and after the last
    time_in_holes = np.r_[0, np.cumsum(np.diff(edges) * is_hole)]
    return np.diff(np.interp(grid, edges, time_in_holes)) > 1e-4


def span(values: np.ndarray) -> float:
    """Return the range of the values that are known."""
    return float(np.fmax.reduce(values) - np.fmin.reduce(values))


def missing_shares(moves: Track) -> dict[str, float]:
    """The share of rows without each variable. An angle is often missing by right."""
    count = len(moves["time"])
    shares = {
        name: np.isnan(moves[name]).mean() if count else np.nan
        for name in ["step", "load", "heart_rate"]
        if name in moves
    }
    ticks = np.diff(moves["time"])
    if len(ticks):  # a short gap is a lost signal, not a break in play
        lost = (ticks[ticks <= SHORTEST_BREAK] / ticks.min() - 1).sum().round()
        shares["step"] = (np.isnan(moves["step"]).sum() + lost) / (count + lost)
    return shares


def why_unusable(
    moves: Track, uses: Sequence[str], most_missing: float = MOST_MISSING
) -> str:
    """Say why one recording's movement should not be analysed, or return ""."""
    uses = as_list(uses)
    require_known(uses, [*STREAMS, "heart_rate"], "variable")
    if not len(moves["time"]):
        return "it is too short for one step"
    for name, share in missing_shares(moves).items():
        # A variable that wasn't recorded at all, as with no strap, is not a fault.
        if share > most_missing and (name == "step" or (name in uses and share < 1)):
            return f"{share:.1%} of {name} is missing"
    if span(moves["x"]) < STILL and span(moves["y"]) < STILL:
        return "the unit never moved"
    return ""
