"""Simulated rugby union matches, in which five indicators decide the result."""

from string import ascii_uppercase

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most, require_count

TEAMS = np.array([f"Team {letter}" for letter in ascii_uppercase[:12]])
MOST_MATCHES = 100_000

# The planted truth: points of margin for each one more than the opponent.
PLANTED = {
    "kicks_from_hand": 1.5,
    "metres_made": 0.04,
    "clean_breaks": 1.1,
    "turnovers_conceded": -1.2,
    "scrum_penalties": -2.6,
}
LUCK = 4.5  # the SD, in points, of everything that no indicator records

PENALTIES = {
    "scrum_penalties": 2.2,
    "lineout_penalties": 0.6,
    "breakdown_penalties": 5.0,
    "general_play_penalties": 1.8,
    "control_penalties": 0.7,
}


def simulate_matches(
    n_matches: int = 96,
    n_later: int = 0,
    *,
    effect: float = 1.0,
    scores: bool = False,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate a league, with a row for each team in each match and no draws.

    The 27 indicators are those of Scott et al. (2023). The winning margin is a
    weighted sum of five differences between the teams (`PLANTED`), plus luck.

    Parameters
    ----------
    n_matches, n_later : int
        The matches in season 1 and in season 2.
    effect : float
        Multiplies the planted weights. At 0, every result is the toss of a coin.
    scores : bool
        Add ``points`` and ``tries``, which give the result away.
    random_state : int or None
        The seed.

    Examples
    --------
    >>> simulate_matches(96, 53).groupby("season")["match"].nunique().tolist()
    [96, 53]
    """
    require_count(n_matches, "n_matches")
    require_count(n_later, "n_later", least=0)
    n = n_matches + n_later
    require_at_most(n, MOST_MATCHES, "matches", "Simulate fewer.")
    if not np.isfinite(effect):
        raise ValueError(f"effect must be a number, not {effect}.")
    rng = np.random.default_rng(random_state)

    # Every array has a row for each match, and columns for the home and away teams.
    teams = rng.permuted(np.tile(np.arange(len(TEAMS)), (n, 1)), axis=1)[:, :2]
    figures = _indicators(rng.normal(size=len(TEAMS))[teams], rng)
    edge = np.sum([weight * figures[name] for name, weight in PLANTED.items()], axis=0)
    margin = effect * (edge - _opponent(edge)) + rng.normal(0, LUCK, (n, 1)) * [1, -1]
    if scores:
        points = rng.poisson(16, (n, 1)) + np.ceil(margin.clip(0)).astype(int)
        figures |= {"points": points, "tries": rng.binomial(points // 7, 0.85)}
    labels = {
        "season": np.repeat([1, 2], [2 * n_matches, 2 * n_later]),
        "match": np.repeat(np.arange(1, n + 1), 2),
        "team": TEAMS[teams],
        "result": np.where(margin > 0, "win", "loss"),
    }
    return pd.DataFrame({k: v.ravel() for k, v in (labels | figures).items()})


def simulate_club(
    n_matches: int = 25, *, effect: float = 1.0, random_state: int | None = 0
) -> pd.DataFrame:
    """Simulate Team A's own sheet: a row a match, with for and against columns.

    ``n_matches`` is the number of rows. ``effect`` and ``random_state`` are as in
    `simulate_matches`.
    """
    require_count(n_matches, "n_matches")
    # Team A plays in one match in six, so this league is more than long enough.
    league = simulate_matches(
        12 * n_matches + 200, effect=effect, random_state=random_state
    ).set_index("match")
    ours = league[league["team"] == TEAMS[0]].head(n_matches)
    theirs = league[league["team"] != TEAMS[0]].loc[ours.index]
    sheet = {"opponent": theirs["team"], "result": ours["result"], "home": ours["home"]}
    for name in [*PLANTED, "carries", "offloads", "lineouts_lost"]:
        sheet |= {f"{name}_for": ours[name], f"{name}_against": theirs[name]}
    numbers = pd.RangeIndex(1, n_matches + 1, name="match")
    return pd.DataFrame(sheet).set_axis(numbers).reset_index()


def _opponent(figure: np.ndarray) -> np.ndarray:
    return figure[:, ::-1]


def _indicators(quality: np.ndarray, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Draw both teams' figures. Nothing here knows who wins."""
    shape = quality.shape

    def shared(spread: float) -> np.ndarray:
        """A multiplier for the whole match, such as its weather or its referee."""
        return rng.lognormal(0, spread, (len(quality), 1))

    tempo, kicking, errors, whistle = map(shared, (0.22, 0.36, 0.3, 0.35))
    possession = 1 + rng.normal(0, 0.06, (len(quality), 1)) * [1, -1]
    sharpness = np.exp(0.05 * quality + rng.normal(0, 0.1, shape))

    carries = rng.poisson(108 * tempo * possession)
    beaten = rng.poisson(0.18 * carries * sharpness**1.5)
    breaks = rng.binomial(beaten, 0.27)
    metres = tempo**0.5 * (1.6 * carries + 8 * beaten + 9 * breaks)
    rucks = rng.binomial(carries, 0.76)
    rucks_lost = rng.binomial(rucks, 0.035)
    handling_errors = rng.poisson(10 * errors, shape)
    kicks = rng.poisson(23 * kicking / tempo**0.5, shape)
    lineouts = rng.poisson(8 + 0.22 * _opponent(kicks))
    lineouts_lost = rng.binomial(lineouts, 0.13)
    scrums = rng.binomial(_opponent(handling_errors), 0.55) + rng.poisson(1, shape)
    scrums_lost = rng.binomial(scrums, 0.07)
    penalties = {k: rng.poisson(mean * whistle, shape) for k, mean in PENALTIES.items()}
    conceded = np.sum(list(penalties.values()), axis=0)
    return {
        "carries": carries,
        "metres_made": (metres * rng.lognormal(0, 0.08, shape)).round().astype(int),
        "defenders_beaten": beaten,
        "offloads": rng.binomial(carries - rucks, 0.27),
        "passes": rng.poisson(1.3 * carries),
        "tackles": rng.poisson(1.2 * _opponent(carries)),
        "missed_tackles": _opponent(beaten),
        "turnovers_conceded": rucks_lost + handling_errors,
        "kicks_from_hand": kicks,
        "clean_breaks": breaks,
        "turnovers_won": _opponent(rucks_lost + rng.binomial(handling_errors, 0.3)),
        "lineouts_won": lineouts - lineouts_lost,
        "lineouts_lost": lineouts_lost,
        "scrums_won": scrums - scrums_lost,
        "scrums_lost": scrums_lost,
        "rucks_won": rucks - rucks_lost,
        "rucks_lost": rucks_lost,
        "penalties_conceded": conceded,
        "free_kicks": rng.poisson(0.7, shape),
        **penalties,
        "yellow_cards": rng.binomial(conceded, 0.05),
        "red_cards": rng.binomial(1, 0.05, shape),
        "home": np.tile([1, 0], (len(quality), 1)),
    }
