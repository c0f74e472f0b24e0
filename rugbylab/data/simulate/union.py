"""Simulated rugby union, one phase at a time, with penalties and lineouts.

The chances were chosen so that lineouts are worth about what they were in the 2018-19
Premiership. There are no scrums, cards or drop goals, and nobody watches the clock.
"""

from itertools import permutations
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from rugbylab._core.checks import require_count, require_known
from rugbylab.data.premiership_zones import BANDS
from rugbylab.data.simulate.kicks import SKILL_SD, planted_log_odds

PLAYS_IN_A_HALF = 140
TOUCH_GAIN = 20  # metres, from a penalty to its lineout
BAND_STARTS = [6, 22, 40, 50, 60, 78, 95]  # of all but the first, in whole metres
SOURCES = ["Ruck", "Restart Kick", "Kick (Open Play)", "Turnover", "Lineout", "Penalty"]
RUCK, RESTART, KICK, TURNOVER, LINEOUT, PENALTY = range(len(SOURCES))
FIXTURES = list(permutations([f"Team {letter}" for letter in ascii_uppercase[:12]], 2))


class Ball(NamedTuple):
    """Where a play begins, in each of many halves that are played side by side."""

    side: np.ndarray  # 1 if the home team has it, and otherwise −1
    source: np.ndarray
    x: np.ndarray
    y: np.ndarray


def simulate_union(
    n_matches: int = 132,
    *,
    edge_sd: float = 0.0,
    captains: str = "judgement",
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Simulate a season of rugby union, with a row for each phase and each penalty.

    The columns are named as in ``load("premiership")``, with ``x`` and ``y`` in metres.
    A row whose ``source`` is ``"Penalty"`` has the captain's ``choice``: ``"posts"``,
    or ``"corner"``, which always gains 20 m or reaches the 5 m line. A missed kick
    leads to a drop-out. `replay_penalty` gives the true value of each choice.

    Parameters
    ----------
    n_matches : int
        The number of matches, among 12 teams.
    edge_sd : float
        In each match, one pack gains some extra metres a carry, and the other as many
        fewer. This is the SD of that edge. With 0, all teams are equal.
    captains : "judgement" or "coin"
        How a captain chooses in the opponents' half. By judgement, he prefers the posts
        when the kick is easy, and the corner when his pack has the edge.
    random_state : int or None
        The seed.
    """
    require_count(n_matches, "n_matches")
    require_known([captains], ["judgement", "coin"], "kind of captain")
    if not 0 <= edge_sd <= 5:
        raise ValueError(f"edge_sd must be from 0 to 5 metres, not {edge_sd}.")
    rng, n = np.random.default_rng(random_state), 2 * n_matches
    edge = np.repeat(rng.normal(0, edge_sd, n_matches), 2)
    receivers = np.tile([1, -1], n_matches)
    ball = Ball(receivers, np.full(n, RESTART), *rng.integers(10, 35, (2, n)))
    plays = []
    for _ in range(PLAYS_IN_A_HALF):
        at_goal = _choose(ball, edge, captains, rng)
        reward, following = _play(ball, at_goal, edge, rng)
        plays.append([*ball, at_goal, reward])
        ball = following
    return _as_table(*np.transpose(plays, (1, 2, 0)).reshape(6, -1))


def replay_penalty(
    x: float, y: float, n_replays: int = 20_000, *, random_state: int | None = 0
) -> pd.DataFrame:
    """Take one simulated penalty many times each way, and play on to the next score.

    The means of the columns ``posts`` and ``corner`` are the true values of the two
    choices in `simulate_union`'s default season, give or take the replays' own luck.

    Parameters
    ----------
    x, y : float
        The place, in metres from the team's own try line and the right-hand touchline.
    n_replays : int
        The replays of each choice. Each is at a random moment of a half.
    random_state : int or None
        The seed.
    """
    require_count(n_replays, "n_replays")
    if not (5 <= x <= 95 and 0 <= y <= 70):
        raise ValueError(f"x must be from 5 to 95 and y from 0 to 70, not {x} and {y}.")
    rng, n = np.random.default_rng(random_state), 2 * n_replays
    ball = Ball(*(np.full(n, start) for start in (1, PENALTY, x, y)))
    live, scores, at_goal = np.arange(n), np.zeros(n), np.arange(n) < n_replays
    plays_left = rng.integers(1, PLAYS_IN_A_HALF, n)
    for played in range(1, PLAYS_IN_A_HALF):
        reward, following = _play(ball, at_goal, 0, rng)
        scores[live] = ball.side * reward
        goes_on = (reward == 0) & (plays_left[live] > played)
        live, ball = live[goes_on], Ball(*(part[goes_on] for part in following))
        at_goal = _choose(ball, 0, "judgement", rng)
    return pd.DataFrame({"posts": scores[:n_replays], "corner": scores[n_replays:]})


def _choose(
    ball: Ball, edge: np.ndarray | float, captains: str, rng: np.random.Generator
) -> np.ndarray:
    """Say which plays are kicks at goal. From his own half, a captain finds touch."""
    ease = planted_log_odds(ball.x, ball.y)
    liking = 0.5 * ease - (ball.x - 75) / 12 - 2 * ball.side * edge
    chance = 0.5 if captains == "coin" else expit(liking)
    wants_to = rng.random(len(ease)) < chance
    return (ball.source == PENALTY) & (ball.x >= 50) & wants_to


def _play(
    ball: Ball, at_goal: np.ndarray, edge: np.ndarray | float, rng: np.random.Generator
) -> tuple[np.ndarray, Ball]:
    """Play one phase or penalty. Return its points, and where the next one begins."""
    side, source, x, y = ball
    n = len(x)
    throw, kicks, event, luck, spot = rng.random((5, n))
    is_over = luck < expit(planted_log_odds(x, y) + rng.normal(0, SKILL_SD, n))
    is_kick = kicks < np.interp(x, [20, 50, 75], [0.4, 0.17, 0.01])
    # Most carries gain little, and a few break through. A lineout's maul adds more.
    metres = rng.normal(0, 2.5, n) + (luck < 0.14) * rng.exponential(15, n)
    to = x + metres + side * edge + 3 * (source == LINEOUT)
    kicked_to, kick_off = 100 - x - 20 - 25 * spot, 10 + 25 * spot
    outcomes = [  # when; the points; who has the ball next (1 is us); from what; where
        (at_goal & is_over, 3, 1, RESTART, kick_off),
        (at_goal, 0, 1, RESTART, 30 + 25 * spot),
        (source == PENALTY, 0, 1, LINEOUT, x + TOUCH_GAIN),
        ((source == LINEOUT) & (throw < 0.13), 0, -1, TURNOVER, 100 - x),
        (is_kick, 0, -1, np.where(event < 0.4, LINEOUT, KICK), kicked_to),
        (to >= 100, np.where(spot < 0.75, 7, 5), 1, RESTART, kick_off),
        (event < 0.13, 0, -1, TURNOVER, 100 - to),
        (event < 0.18, 0, -1, PENALTY, 100 - to),
        (event < 0.24, 0, 1, PENALTY, to),
        (np.full(n, True), 0, 1, RUCK, to),
    ]
    when, *results = zip(*outcomes, strict=True)
    reward, keeps, source, x = (np.select(when, result) for result in results)

    margin = np.where(source >= LINEOUT, 5, 1)  # neither is within 5 m of a try line
    y = np.where(keeps == 1, y, 70 - y)
    in_play = 35 + 0.5 * (y - 35) + rng.normal(0, 15, n)
    y = np.where(source == LINEOUT, np.where(y < 35, 5, 65), in_play.clip(3, 67))
    return reward, Ball(
        side * keeps, source, x.clip(margin, 100 - margin).round(), y.round()
    )


def _as_table(
    side: np.ndarray,
    source: np.ndarray,
    x: np.ndarray,
    y: np.ndarray,
    at_goal: np.ndarray,
    reward: np.ndarray,
) -> pd.DataFrame:
    """Name the teams, and number the possessions and the phases."""
    half = np.arange(len(x)) // PLAYS_IN_A_HALF
    match, begins = half // 2, source != RUCK
    # Stepping by 25 visits every fixture once, and mixes the teams in a short season.
    team = np.array(FIXTURES)[25 * match % len(FIXTURES), (side < 0).astype(int)]
    is_new = pd.Series((source == RESTART) | (side != np.roll(side, 1)))
    choice = pd.Series(np.where(at_goal, "posts", "corner"))
    return pd.DataFrame(
        {
            "match": match + 1,
            "half": half % 2 + 1,
            "team": team,
            "possession": is_new.groupby(match).cumsum(),
            "phase": is_new.groupby(begins.cumsum()).cumcount() + 1,
            "source": np.array(SOURCES)[source[begins].astype(int)][
                begins.cumsum() - 1
            ],
            "x": x.astype(int),
            "y": y.astype(int),
            "band": pd.Categorical.from_codes(np.digitize(x, BAND_STARTS), BANDS),
            "choice": choice.where(source == PENALTY, ""),
            "reward": reward.astype(int),
        }
    )
