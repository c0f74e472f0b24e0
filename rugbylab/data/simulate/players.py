"""Simulate academy and senior players' matches, with a known truth."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from rugbylab._core.checks import require_known
from rugbylab.data.simulate.player_indicators import (
    FAMILIES,
    PEAK_AVERAGES,
    PEAK_TOTALS,
    PRINTED,
    ROWS,
    WINDOWS,
)

MATCHES_PER_PLAYER = 5  # on average
PLAYER_SHARE = 0.35  # of an indicator's variance: the player's own habit
ECHO_SHARE = 0.8  # of an echo's variance: copied from its source
WORK_RATE_SHARE = 0.1  # of a planted family's variance: shared with all the others
FIRST_WINDOW = 300  # s: the others are built round this one, if none is planted
WINDOW_SPREAD = 0.35  # the SD, in log odds, of a window's place between its limits
MATCH_SECONDS = 80 * 60

MEANS = {
    name: mean
    for family in FAMILIES.values()
    for name, mean in (family.measures | family.counts).items()
}


def planted_truth(position: str = "backs") -> pd.DataFrame:
    """Give each indicator's ``family``, ``role`` and, for an echo, its ``source``.

    A *planted* indicator differs between the levels as the paper's table says. An
    *echo* is a blurred copy of one, with no news of its own. *Noise* has nothing to
    do with level.

    ``position`` is "backs" or "forwards".

    Examples
    --------
    >>> planted_truth("backs")["role"].value_counts().to_dict()
    {'noise': 84, 'echo': 58, 'planted': 15}
    """
    require_known([position], PRINTED, "position")
    rows: dict[str, tuple[str, str, str | None]] = {}
    for title, family in FAMILIES.items():
        names = [*family.measures, *family.counts]
        planted = [i for i, name in enumerate(names) if name in PRINTED[position]]
        for i, name in enumerate(names):
            if i in planted or not planted:
                rows[name] = title, "planted" if planted else "noise", None
            else:
                # A peak window follows a planted window of its own measure, if any.
                kin = [j for j in planted if _stem(names[j]) == _stem(name)]
                nearest = min((abs(i - j), j) for j in kin or planted)[1]
                rows[name] = title, "echo", names[nearest]
    columns = ["family", "role", "source"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns)


def simulate_players(position: str = "backs", random_state: int = 0) -> pd.DataFrame:
    """Return a row for each player's match: ``player``, ``level``, 157 indicators.

    Seed 0 gives the bundled ``backs`` or ``forwards``. Any other, such as a student
    number, gives new players with the same `planted_truth`. In every row, a longer
    peak window has no smaller a total and no higher an average.

    ``position`` is "backs" or "forwards", and ``random_state`` is the seed.
    """
    truth = planted_truth(position)
    rng = np.random.default_rng([random_state, list(ROWS).index(position)])
    level = np.repeat(list(ROWS[position]), list(ROWS[position].values()))
    player = _players(list(ROWS[position].values()), rng)

    def fresh() -> np.ndarray:
        """Standard normal scores: part the player's habit, and part the day's luck."""
        habit = rng.normal(size=player.max() + 1)[player]
        return _blend(habit, rng.normal(size=len(player)), PLAYER_SHARE)

    columns, work_rate = {}, fresh()
    for title, members in truth.groupby("family", sort=False):
        family, shared = FAMILIES[title], fresh()
        for name in members.index[members["role"] == "planted"]:
            common = _blend(work_rate, shared, WORK_RATE_SHARE)
            z = _blend(common, fresh(), family.correlation)
            columns[name] = _as_printed(
                z, level == "Senior", PRINTED[position][name], name in family.counts
            )
        for name, source in members["source"][members["role"] != "planted"].items():
            if pd.isna(source):
                z = _blend(shared, fresh(), family.correlation)
            else:
                z = _blend(_normal_scores(columns[source]), fresh(), ECHO_SHARE)
            mean = MEANS[name] * (family.forwards if position == "forwards" else 1)
            is_count = name in family.counts
            sd = np.sqrt((family.spread * mean) ** 2 + is_count * mean)
            columns[name] = _values(z, mean, sd, is_count)
    for measure in (*PEAK_AVERAGES, *PEAK_TOTALS):  # speed first: it limits distance
        columns |= _peaks(measure, columns, level == "Senior", PRINTED[position], fresh)
    names = [f"P{number + 1:03}" for number in player]
    in_order = {name: columns[name] for name in truth.index}
    return pd.DataFrame({"player": names, "level": level, **in_order})


def _stem(name: str) -> str:
    return re.sub(r"_\d+s$", "", name)


def _players(sizes: list[int], rng: np.random.Generator) -> np.ndarray:
    """Number each row's player. Everyone plays once, and regulars play far more."""
    matches = []
    for rows in sizes:
        squad = rows // MATCHES_PER_PLAYER
        matches += list(1 + rng.multinomial(rows - squad, rng.dirichlet([4] * squad)))
    return np.repeat(np.arange(len(matches)), matches)


def _blend(common: np.ndarray, own: np.ndarray, share: float) -> np.ndarray:
    return np.sqrt(share) * common + np.sqrt(1 - share) * own


def _normal_scores(values: np.ndarray) -> np.ndarray:
    return stats.norm.ppf(stats.rankdata(values) / (len(values) + 1))


def _as_printed(
    z: np.ndarray, is_senior: np.ndarray, printed: tuple[float, ...], is_count: bool
) -> np.ndarray:
    """Give each level its printed mean and SD, without the luck of the sample."""
    z = z.copy()
    for rows in (is_senior, ~is_senior):
        z[rows] = stats.zscore(z[rows])
    mean, sd = (np.where(is_senior, printed[i], printed[i + 2]) for i in (0, 1))
    return _values(z, mean, sd, is_count)


def _values(
    z: np.ndarray, mean: np.ndarray | float, sd: np.ndarray | float, is_count: bool
) -> np.ndarray:
    """Turn normal scores into counts or measures that are never negative."""
    rank, variance = stats.norm.cdf(z), sd**2
    if is_count:
        size = mean**2 / (variance - mean)
        return stats.nbinom.ppf(rank, size, mean / variance).astype(int)
    values = stats.gamma.ppf(rank, mean**2 / variance, scale=variance / mean)
    return values.round(_decimals(mean))


def _decimals(mean: np.ndarray | float) -> int:
    return 3 if np.max(mean) < 2 else 1


def _peaks(
    measure: str,
    columns: dict[str, np.ndarray],
    is_senior: np.ndarray,
    printed: Mapping[str, tuple[float, ...]],
    fresh: Callable[[], np.ndarray],
) -> dict[str, np.ndarray]:
    """Redraw a measure's peak windows, so that one match could have given them all.

    One window stays as drawn. Each of the others falls between the limits that those
    before it leave. Only a planted window is told the level, so the roles stay true.
    """
    names = {s: f"{measure}_{s}s" for s in WINDOWS}
    # An average times its window is a total, so one rule serves both.
    scale = {s: s if measure in PEAK_AVERAGES else 1 for s in WINDOWS}
    usual = {s: MEANS[names[s]] * scale[s] for s in WINDOWS}
    planted = [s for s in WINDOWS if names[s] in printed]
    first = max(planted, default=FIRST_WINDOW)
    drawn = columns[names[first]]
    is_count = drawn.dtype.kind == "i"
    # A count of 3 stands for anything from 2 to 3, since totals are rounded up below.
    totals = {first: (drawn - 0.5 * is_count).clip(0) * scale[first]}
    for s in sorted(WINDOWS, key=lambda s: (s not in planted, abs(s - first)))[1:]:
        low, high = _limits(s, totals)
        if s in planted:
            limits = low / scale[s], high / scale[s]
            z = _normal_scores(columns[names[s]])
            place = _place_as_printed(z, *limits, is_senior, printed[names[s]])
        else:
            least, most = _limits(s, {known: usual[known] for known in totals})
            centre = special.logit((usual[s] - least) / (most - least))
            place = special.expit(centre + WINDOW_SPREAD * fresh())
        totals[s] = low + place * (high - low)

    peaks = {}
    for s, name in names.items():
        values = _within_the_match(measure, s, totals[s] / scale[s], columns)
        if measure in PEAK_AVERAGES:
            peaks[name] = values.round(_decimals(MEANS[names[first]]))
        else:  # rounded up, a total still can't exceed the sum of its parts
            tenths = np.ceil((10 * values).round(6)) / 10
            peaks[name] = np.ceil(values).astype(int) if is_count else tenths
    return peaks


def _limits(seconds: int, totals: Mapping[int, Any]) -> tuple[Any, Any]:
    """Bound a window's total: beside each known one, it has the same total at one
    extreme and the same average at the other."""
    ends = np.array([[total, total * seconds / s] for s, total in totals.items()])
    return ends.min(axis=1).max(axis=0), ends.max(axis=1).min(axis=0)


def _place_as_printed(
    z: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    is_senior: np.ndarray,
    printed: tuple[float, ...],
) -> np.ndarray:
    """Place each row between its limits, to give each level its printed mean and SD."""

    def place(line: np.ndarray) -> np.ndarray:
        senior, academy = line[0] + line[1] * z, line[2] + line[3] * z
        return special.expit(np.where(is_senior, senior, academy))

    def misses(line: np.ndarray) -> np.ndarray:
        values = low + place(line) * (high - low)
        levels = values[is_senior], values[~is_senior]
        return np.ravel([(v.mean(), v.std(ddof=1)) for v in levels]) - printed[:4]

    start = [-1.0, 1.0, -1.0, 1.0]
    return place(optimize.least_squares(misses, start, method="lm").x)


def _within_the_match(
    measure: str, seconds: int, values: np.ndarray, columns: dict[str, np.ndarray]
) -> np.ndarray:
    """Keep a peak to what the row's other columns, and the clock, allow."""
    if measure == "peak_speed":
        return np.maximum(values, columns["m_per_min"])
    if measure == "high_speed_distance":
        in_match = columns[measure]
        in_window = np.floor(columns[f"peak_speed_{seconds}s"] * seconds / 60)
        fair_share = in_match * seconds / MATCH_SECONDS
        return values.clip(fair_share, np.minimum(in_match, in_window))
    if measure == "fast_collisions":
        in_match = np.minimum(columns["collisions"], columns["relative_collisions"])
        return np.minimum(values, in_match)
    return np.minimum(values, seconds) if measure == "tackle_duration" else values
