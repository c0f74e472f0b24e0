"""A simulated rugby league season, played one play at a time.

Nothing here gives a place a value. A carry gains ground, wide plays gain less and
may go into touch, and goals are easier from in front: the values follow from that.
"""

from collections.abc import Mapping
from string import ascii_uppercase

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, require_at_most, require_count

MIDDLE = 34
MOST_MATCHES = 20_000

# How each style moves the ball across the pitch: the SD of a play's sideways move,
# and the y that play drifts back to. A greater y is further to the attackers' left.
STYLES = {"usual": (15, 34), "wide": (24, 34), "central": (8.5, 34), "left": (13, 43)}
PLANTED = {"Team D": "wide", "Team F": "central", "Team I": "left"}

# How often numbers 1 to 13 carry the ball. Numbers 6 and 7 take the last tackle.
WORKLOADS = np.array([14, 12, 9, 9, 12, 4, 4, 15, 5, 15, 10, 10, 12])
HALVES = [5, 6]

# The ways a play can end, and their points. On most plays the set carries on.
ENDINGS = {
    "penalty goal": 2,
    "missed goal": 0,
    "drop goal": 1,
    "handling error": 0,
    "converted try": 6,
    "unconverted try": 4,
    "kick": 0,
    "handover": 0,
    "end of half": 0,
}
CARRIES_ON = -1
END_OF_HALF = list(ENDINGS).index("end of half")


def simulate_league(
    n_teams: int = 12,
    n_rounds: int = 30,
    *,
    styles: Mapping[str, str] | None = None,
    inequality: float = 0.0,
    skill_sd: float | None = None,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate a season's plays table. By default every team is identical.

    Parameters
    ----------
    n_teams : int
        An even number up to 26. They are called Team A, Team B and so on.
    n_rounds : int
        Each team plays once a round.
    styles : dict, optional
        Teams that play ``"wide"``, ``"central"`` or ``"left"``, as in `PLANTED`.
    inequality : float
        From 0 to 0.5. The first team's carries go this fraction further than
        average, the last team's as much less, and the rest are evenly between.
    skill_sd : float, optional
        From 0 to 0.3. It gives each team 13 players, whose carries go further or less
        far than their team's by a fraction with this SD. The table gains each play's
        ``player``, and that fraction, ``skill``. With 0, the plays are unchanged.
    random_state : int or None
        The seed.

    Examples
    --------
    >>> simulate_league(n_teams=4, n_rounds=3)["match"].nunique()
    6
    """
    styles = styles or {}
    teams = _check_settings(n_teams, n_rounds, styles, inequality)
    rng = np.random.default_rng(random_state)
    sweep, aim = np.array([STYLES[styles.get(team, "usual")] for team in teams]).T
    habits = np.column_stack([1 + inequality * np.linspace(1, -1, n_teams), sweep, aim])
    fixtures = _round_robin(n_teams, n_rounds)
    if not 0 <= (skill_sd or 0) <= 0.3:
        raise ValueError(f"skill_sd must be None, or from 0 to 0.3, not {skill_sd}.")
    (picker,) = rng.spawn(1)  # its own stream, so that players change no other draw
    skills = (skill_sd or 0) * picker.normal(size=(n_teams, len(WORKLOADS))).clip(-3, 3)

    halves = [_play_half(fixtures, habits, skills, h, rng, picker) for h in (1, 2)]
    plays = pd.concat(halves).sort_values("match", kind="stable", ignore_index=True)
    starts_set = plays["ending"].shift(fill_value=0) != CARRIES_ON
    weeks = pd.to_timedelta(7 * (plays["match"] // (n_teams // 2)), unit="D")
    table = pd.DataFrame(
        {
            "match": plays["match"] + 1,
            "date": pd.Timestamp("2019-02-01") + weeks,
            "half": plays["half"],
            "team": pd.Index(teams)[plays["team"]],
            "possession": starts_set.groupby(plays["match"]).cumsum(),
            "tackle": plays["tackle"],
            "x": plays["x"].round().astype(int),
            "y": plays["y"].round().astype(int),
            "ending": pd.Index([*ENDINGS, "none"])[plays["ending"]],
            "reward": np.array([*ENDINGS.values(), 0])[plays["ending"]],
        }
    )
    if skill_sd is None:
        return table
    return table.assign(
        player=table["team"].str[-1] + (plays["player"] + 1).astype(str),
        skill=skills[plays["team"], plays["player"]],
    )


def _check_settings(
    n_teams: int, n_rounds: int, styles: Mapping[str, str], inequality: float
) -> list[str]:
    require_count(n_teams, "n_teams", least=2)
    require_count(n_rounds, "n_rounds")
    if n_teams % 2 or n_teams > 26:
        raise ValueError(f"n_teams must be even and at most 26, not {n_teams}.")
    require_at_most(n_teams * n_rounds // 2, MOST_MATCHES, "matches", "Play fewer.")
    if not 0 <= inequality <= 0.5:
        raise ValueError(f"inequality must be from 0 to 0.5, not {inequality}.")
    teams = [f"Team {letter}" for letter in ascii_uppercase[:n_teams]]
    for team, style in styles.items():
        if team not in teams or style not in STYLES:
            raise ValueError(
                f"In styles, {team!r}: {style!r} should pair one of {teams[0]!r} to "
                f"{teams[-1]!r} with one of {listing(STYLES)}."
            )
    return teams


def _round_robin(n_teams: int, n_rounds: int) -> np.ndarray:
    """Pair the teams off, turning all but the first by one place each round."""
    rounds = [np.r_[0, np.roll(np.arange(1, n_teams), r)] for r in range(n_rounds)]
    order, half = np.array(rounds), n_teams // 2
    return np.column_stack([order[:, :half].ravel(), order[:, : half - 1 : -1].ravel()])


def _play_half(
    fixtures: np.ndarray,
    habits: np.ndarray,
    skills: np.ndarray,
    half: int,
    rng: np.random.Generator,
    picker: np.random.Generator,
) -> pd.DataFrame:
    """Play one half of every match at once: each array has an entry per match."""
    n = len(fixtures)
    match, n_plays = np.arange(n), rng.integers(152, 178, n)
    side, tackle = np.full(n, half - 1), np.ones(n, dtype=int)
    x, y = rng.uniform(-2, 22, n), rng.uniform(8, 60, n)
    record = []
    for number in range(1, n_plays.max() + 1):
        team = fixtures[match, side]
        player = picker.choice(len(WORKLOADS), n, p=WORKLOADS / WORKLOADS.sum())
        player = np.where(tackle == 6, picker.choice(HALVES, n), player)
        habit = habits[team]
        habit[:, 0] *= 1 + skills[team, player]
        ending, changes_hands, after = _play(x, y, tackle, habit, rng)
        ending[(number == n_plays) & (ending == CARRIES_ON)] = END_OF_HALF
        rows = np.column_stack([match, team, player, tackle, ending, x, y])
        record.append(rows[number <= n_plays])
        side, (x, y, tackle) = side ^ changes_hands, after
    whole = ["match", "team", "player", "tackle", "ending"]
    plays = pd.DataFrame(np.vstack(record), columns=[*whole, "x", "y"])
    return plays.astype(dict.fromkeys(whole, int)).assign(half=half)


def _play(
    x: np.ndarray,
    y: np.ndarray,
    tackle: np.ndarray,
    habits: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Return how each play ends, whether the ball changes hands, and what is next."""
    n, (strength, sweep, aim) = len(x), habits.T

    def happens(chance: float | np.ndarray) -> np.ndarray:
        return rng.random(n) < chance

    # A carry gains less near a touchline, and where the defence is packed on its line.
    room = 1 - 0.7 * np.abs(y - MIDDLE) / MIDDLE
    carry = rng.gamma(3, 4.25, n) * np.interp(x, [70, 100], [1, 0.2])
    line_break = happens(0.035 * room) * rng.exponential(26, n)
    new_x = x + strength * room * carry + line_break - rng.exponential(1, n)
    new_y = aim + 0.3 * (y - aim) + sweep * rng.normal(size=n)
    off_centre = np.abs(new_y - MIDDLE)

    is_last = tackle == 6
    penalty = happens(0.058)  # conceded by the defence: a shot at goal, or six more
    in_range = (x > 62) & (np.abs(y - MIDDLE) < 18)
    shot = penalty & in_range & happens(0.4)
    drop = is_last & in_range & ~penalty & happens(0.036)
    error = ~penalty & (happens(0.037) | ((off_centre > MIDDLE) & happens(0.3)))
    chase = is_last & (x > 78) & happens(0.13 * room)  # a short kick, touched down
    scores = ~penalty & ((new_x >= 100) | chase)
    goal = happens(np.where(shot, 0.88, np.where(drop, 0.47, 0.93 - off_centre / 70)))
    gives_up = is_last & ~penalty
    kicks = gives_up & ((x < 80) | happens(0.6))

    # In the order of ENDINGS. The first that is true is what happened.
    outcomes = [shot & goal, (shot | drop) & ~goal, drop, error, scores & goal, scores]
    ending = np.select([*outcomes, kicks, gives_up], range(8), CARRIES_ON)
    scored = np.array([*ENDINGS.values(), 0])[ending] > 0
    changes_hands = (ending != CARRIES_ON) & ~scored  # the scorers get the kick-off

    new_x = np.where(penalty, x + rng.uniform(0, 22, n), new_x)
    new_x = np.where(kicks & ~error, x + rng.normal(36, 9, n), new_x)
    new_x = np.where(new_x > 108, 80, new_x)  # dead: back to the defenders' 20 m line
    new_x = np.where(changes_hands, 100 - new_x, new_x)
    new_x = np.where(scored, rng.uniform(-2, 22, n), new_x)
    new_y = np.where(changes_hands, 2 * MIDDLE - new_y, new_y)
    back_infield = MIDDLE + np.sign(new_y - MIDDLE) * rng.uniform(20, 33, n)
    new_y = np.where(off_centre > MIDDLE, back_infield, new_y)
    next_tackle = np.where((ending != CARRIES_ON) | penalty, 1, tackle + 1)
    return ending, changes_hands, (new_x.clip(-9, 99), new_y, next_tackle)
