"""Simulate academy and senior players' matches, with a known truth."""

import numpy as np
import pandas as pd
from scipy import stats

from rugbylab._core.checks import require_known
from rugbylab.data.simulate.player_indicators import FAMILIES, PRINTED, ROWS

MATCHES_PER_PLAYER = 5  # on average
PLAYER_SHARE = 0.35  # of an indicator's variance: the player's own habit
ECHO_SHARE = 0.8  # of an echo's variance: copied from its source
WORK_RATE_SHARE = 0.1  # of a planted family's variance: shared with all the others


def planted_truth(position: str = "backs") -> pd.DataFrame:
    """Give each indicator's ``family``, ``role`` and, for an echo, its ``source``.

    A *planted* indicator differs between the levels as the paper's table says. An
    *echo* is a blurred copy of one, with no news of its own. *Noise* has nothing to
    do with level.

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
                nearest = min((abs(i - j), j) for j in planted)[1]
                rows[name] = title, "echo", names[nearest]
    columns = ["family", "role", "source"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns)


def simulate_players(position: str = "backs", random_state: int = 0) -> pd.DataFrame:
    """Return a row for each player's match: ``player``, ``level``, 157 indicators.

    Seed 0 gives the bundled ``backs`` or ``forwards``. Any other, such as a student
    number, gives new players with the same `planted_truth`.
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
            mean = (family.measures | family.counts)[name]
            mean *= family.forwards if position == "forwards" else 1
            is_count = name in family.counts
            sd = np.sqrt((family.spread * mean) ** 2 + is_count * mean)
            columns[name] = _values(z, mean, sd, is_count)
    names = [f"P{number + 1:03}" for number in player]
    in_order = {name: columns[name] for name in truth.index}
    return pd.DataFrame({"player": names, "level": level, **in_order})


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
    return values.round(3 if np.max(mean) < 2 else 1)
