"""How many players does a study need?"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import stats

from rugbylab._core.checks import require_count
from rugbylab.mixed.steps import satterthwaite

FEWEST_PLAYERS, MOST_PLAYERS = 4, 1_024


class Study(Protocol):
    """A plan: `TwoSquads`, `WithinPlayer`, `Paired` or ``plsca.Association``."""

    def power(self, n_players: int) -> float:
        """Return the chance that the study finds its effect."""


def players_needed(study: Study, power: float = 0.8) -> int:
    """Return the fewest players that give a study this chance of finding its effect.

    ``study`` is a `TwoSquads`, `WithinPlayer`, `Paired` or ``plsca.Association``.
    ``power`` is the chance wanted, from 0 to 1.

    Examples
    --------
    >>> players_needed(Paired(d=0.5))
    34
    >>> players_needed(TwoSquads(d=0.8, n_matches=1, player_share=0, match_share=0))
    26
    """
    if not hasattr(study, "power"):
        raise ValueError("Describe the study, as in players_needed(TwoSquads(d=0.8)).")
    if not 0 < power < 1:
        raise ValueError(f"power must be between 0 and 1, such as 0.8, not {power!r}.")
    enough = FEWEST_PLAYERS
    while (reached := study.power(enough)) < power:
        if enough >= MOST_PLAYERS:
            raise ValueError(
                f"Even {enough:,} players give a power of only {reached:.0%}. More "
                "players can't make up for too few matches, or for an effect near 0."
            )
        enough *= 2
    sizes = range(max(FEWEST_PLAYERS, enough // 2), enough)
    return sizes.start + bisect_left(sizes, True, key=lambda n: study.power(n) >= power)


@dataclass(frozen=True)
class TwoSquads:
    """A plan for `differences`, in which each squad's players all play its matches.

    ``n_players`` counts the players in *each* squad.

    Parameters
    ----------
    d : float
        The smallest difference worth finding, over the root of all the variances.
    n_matches : int
        How many matches each squad plays.
    player_share, match_share : float
        The shares of the variance between players and between matches. A pilot's
        ``MixedModel.icc_`` gives both.
    shared_matches : bool
        True if both groups play in the same matches, as backs and forwards do.
    n_indicators : int
        How many are tested. The power is for one that truly differs.
    """

    d: float
    n_matches: int = 10
    player_share: float = 0.35
    match_share: float = 0.15
    shared_matches: bool = False
    n_indicators: int = 1

    def power(self, n_players: int) -> float:
        """Return the chance of ``p_adjusted`` below 0.05.

        ``n_players`` is the number in each squad.
        """
        require_count(n_players, "n_players", least=2)
        require_count(self.n_matches, "n_matches")
        n, m = n_players, self.n_matches
        player, match = self.player_share, self.match_share
        noise = _rest(player_share=player, match_share=match)
        # The variance of a squad's mean is made of mean squares, each with its own df.
        parts = [(player / n + noise / (n * m), 2 * (n - 1))]
        if match and not self.shared_matches:
            if m < 2:
                raise ValueError(
                    "With one match each, a squad can't be told from its match."
                )
            parts.append((match / m + noise / (n * m), 2 * (m - 1)))
            parts.append((-noise / (n * m), 2 * (n - 1) * (m - 1)))
        variance = sum(part for part, _ in parts)
        df = satterthwaite(variance, sum(2 * part**2 / df for part, df in parts))
        return _t_power(self.d / np.sqrt(2 * variance), float(df), self.n_indicators)


@dataclass(frozen=True)
class WithinPlayer:
    """A plan for `within_player`, in which players' loads vary independently.

    Parameters
    ----------
    d : float
        The change in the outcome for one SD more load than usual, in SDs of the
        outcome.
    n_weeks : int
        How many rows each player has.
    player_share : float
        The share of the outcome's variance between players.
    slope_sd : float
        How much players' own d varies about the average, as an SD.
    n_indicators : int
        How many loads are tested.
    """

    d: float
    n_weeks: int = 20
    player_share: float = 0.5
    slope_sd: float = 0.1
    n_indicators: int = 1

    def power(self, n_players: int) -> float:
        """Return the chance of ``p_adjusted`` below 0.05.

        ``n_players`` is the number who are followed from week to week.
        """
        require_count(n_players, "n_players", least=2)
        require_count(self.n_weeks, "n_weeks", least=2)
        noise = _rest(player_share=self.player_share, slope_sd_squared=self.slope_sd**2)
        variance = (self.slope_sd**2 + noise / (self.n_weeks - 1)) / n_players
        return _t_power(self.d / np.sqrt(variance), n_players - 1, self.n_indicators)


@dataclass(frozen=True)
class Paired:
    """A plan in which every player does both conditions.

    Parameters
    ----------
    d : float
        The mean of the players' differences, over the SD of those differences.
    n_indicators : int
        How many are tested, such as the number of states.
    """

    d: float
    n_indicators: int = 1

    def power(self, n_players: int) -> float:
        """Return the chance of ``p_adjusted`` below 0.05.

        ``n_players`` is the number who do both conditions.
        """
        require_count(n_players, "n_players", least=2)
        return _t_power(self.d * np.sqrt(n_players), n_players - 1, self.n_indicators)


def _t_power(effect_over_se: float, df: float, n_tests: int) -> float:
    """The power of a two-sided t-test, at 5% shared among the tests."""
    require_count(n_tests, "n_indicators")
    if not np.isfinite(effect_over_se):
        raise ValueError("d must be a number, such as 0.5.")
    critical = stats.t.isf(0.025 / n_tests, df)
    return float(stats.nct.sf(critical, df, [effect_over_se, -effect_over_se]).sum())


def _rest(**shares: float) -> float:
    if min(shares.values()) < 0 or not sum(shares.values()) < 1:
        raise ValueError(
            f"{' and '.join(shares)} must be 0 or more, and add up to less than 1."
        )
    return 1 - sum(shares.values())
