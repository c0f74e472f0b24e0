"""Widgets for lesson 11. They use the simulated squad of ``load("monitoring")``."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from scipy import stats

from rugbylab import mixed
from rugbylab.data import load
from rugbylab.lessons.controls import choice, slider, steps
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED


def _jumps() -> pd.DataFrame:
    """The squad's jumps, with a row for each player and a column for each week."""
    return load("monitoring").pivot(index="player", columns="week", values="jump")


def deal_the_bibs() -> Explorer:
    """How often does a t-test find a difference between two meaningless groups?"""
    jumps, n_deals = _jumps().to_numpy(), 1000
    rng = np.random.default_rng(0)
    deals = np.array([rng.permutation(len(jumps)) for _ in range(n_deals)])
    edges = np.linspace(0, 1, 21)

    figure, axes = panels(2, height=3.3, sharey=True)
    bars = {}
    for ax, way in zip(axes, ["every row", "each player's mean"], strict=True):
        colours = [RED] + [GREY] * 19
        bars[way] = ax.bar(edges[:-1], 0, 0.046, align="edge", color=colours)
        ax.axhline(5, color=INK, linestyle=":", linewidth=1)
        ax.set(title=f"A t-test on {way}", xlabel="p-value (first bar: false alarms)")
    axes[0].set(ylim=(0, 70), ylabel="Share of 1,000 deals (%)")
    axes[1].text(
        0.99,
        0.95,
        "Simulated data",
        ha="right",
        size=9,
        style="italic",
        transform=axes[1].transAxes,
    )

    def update(n_weeks: int) -> str:
        so_far, lines = jumps[:, :n_weeks], []
        for way, values in zip(bars, [so_far, so_far.mean(axis=1)], strict=True):
            red = values[deals[:, :12]].reshape(n_deals, -1)
            blue = values[deals[:, 12:]].reshape(n_deals, -1)
            p = stats.ttest_ind(red, blue, axis=1).pvalue
            shares = 100 * np.histogram(p, edges)[0] / n_deals
            set_heights(bars[way], shares)
            lines.append(
                f"On {way} (n = {values.size}): {shares[0]:.0f}% false alarms."
            )
        return "\n".join(lines)

    return Explorer(
        figure,
        update,
        "Two histograms of p-values from 1,000 random splits of a simulated squad: "
        "one from testing every row, and one from testing the players' means.",
        n_weeks=slider("Weeks of data", 1, 20, 1),
    )


def shrink_the_gaps() -> Explorer:
    """How much of a player's gap from the squad should we believe?"""
    jumps = _jumps()
    gaps = jumps - jumps.mean()
    later = gaps.loc[:, 11:].mean(axis=1).sort_values()
    gaps, places = gaps.loc[later.index], np.arange(len(later))

    figure, ax = panels(height=3.5)
    misses = LineCollection([], colors=GREY, linewidths=1.5)
    ax.add_collection(misses)
    (guesses,) = ax.plot(places, later, "o", color=BLUE, label="Our guess")
    ax.plot(places, later, "D", color=ORANGE, mec=INK, label="His weeks 11 to 20")
    ax.axhline(0, color=GREY, linewidth=1)
    ax.set_xticks(places, later.index)
    ax.set(
        ylim=(-11, 11),
        xlabel="Player (simulated)",
        ylabel="Gap from the squad's mean (cm)",
    )
    ax.legend(loc="upper left", ncols=2)

    def update(kept: int, n_weeks: int) -> str:
        guess = kept / 100 * gaps.loc[:, :n_weeks].mean(axis=1)
        guesses.set_ydata(guess)
        misses.set_segments(
            [[(x, a), (x, b)] for x, a, b in zip(places, guess, later, strict=True)]
        )
        miss = np.sqrt(((guess - later) ** 2).mean())
        return (
            f"guess = {kept / 100:.2f} × his gap so far. "
            f"The typical miss (root mean square) is {miss:.2f} cm."
        )

    return Explorer(
        figure,
        update,
        "For each simulated player, a guess at his gap from the squad's mean, joined "
        "by a line to the gap that he showed later in the season.",
        kept=slider("Share of the gap kept (%)", 0, 100, 100, 5),
        n_weeks=slider("Tests so far", 1, 10, 1),
    )


def slide_the_players_together() -> Explorer:
    """What is left of the slope once the differences between players are gone?"""
    squad = load("monitoring")
    points = squad[["distance", "jump"]]
    offsets = points.groupby(squad["player"]).transform("mean") - points.mean()

    figure, ax = panels(height=3.7)
    (dots,) = ax.plot([], [], "o", color=GREY, alpha=0.45, mew=0, markersize=5)
    (line,) = ax.plot([], [], color=INK, label="Line through all 500 rows")
    (own_dots,) = ax.plot([], [], "o", color=ORANGE, mec=INK)
    (own_line,) = ax.plot([], [], color=ORANGE, label="The chosen player's line")
    ax.set(
        xlim=(8, 36),
        ylim=(23, 56),
        xlabel="Distance in the week (km, simulated)",
        ylabel="Jump (cm)",
    )
    ax.legend(loc="upper left", ncols=2)

    def fit(rows: pd.DataFrame, artist: Line2D) -> float:
        slope, intercept = np.polyfit(rows["distance"], rows["jump"], 1)
        ends = np.array([rows["distance"].min(), rows["distance"].max()])
        artist.set_data(ends, intercept + slope * ends)
        return slope

    def update(removed: int, player: int) -> str:
        moved = points - removed / 100 * offsets
        own = moved[squad["player"] == player]
        dots.set_data(moved["distance"], moved["jump"])
        own_dots.set_data(own["distance"], own["jump"])
        own_line.set_visible(not own.empty)
        text = f"All rows: {fit(moved, line):+.2f} cm per km."
        if own.empty:
            return text
        return f"{text} Player {player}: {fit(own, own_line):+.2f} cm per km."

    players = {"Nobody": 0} | {f"Player {n}": int(n) for n in squad["player"].unique()}
    return Explorer(
        figure,
        update,
        "Jump against distance for 500 simulated rows, with a fitted line. Each "
        "player's dots can be slid towards the middle of the picture.",
        removed=slider("Players slid together (%)", 0, 100, 0, 10),
        player=choice("Pick out", players, 0),
    )


def plan_a_trial() -> Explorer:
    """Which buys more power: more players, or more tests of each?"""
    figure, ax = panels(height=3.3)
    (trail,) = ax.plot([], [], "o", color=PALE, mec=GREY, label="Plans you have tried")
    (now,) = ax.plot([], [], "o", color=BLUE, markersize=11, label="This plan")
    ax.axhline(80, color=INK, linestyle=":", linewidth=1, label="The usual target")
    ax.set(
        xscale="log",
        xlim=(9, 6000),
        ylim=(0, 102),
        xlabel="Jump tests in all (count, on a squeezed scale)",
        ylabel="Power (%)",
    )
    ax.set_xticks(
        [10, 30, 100, 300, 1000, 3000], ["10", "30", "100", "300", "1,000", "3,000"]
    )
    ax.minorticks_off()
    ax.legend(loc="lower right")
    tried: dict[tuple[int, int], tuple[int, float]] = {}

    def update(n_players: int, n_tests: int) -> str:
        trial = mixed.TwoSquads(
            d=0.5,
            n_matches=n_tests,
            player_share=0.6,
            match_share=0.1,
            shared_matches=True,
        )
        total, power = 2 * n_players * n_tests, 100 * trial.power(n_players)
        tried[n_players, n_tests] = total, power
        trail.set_data(*zip(*tried.values(), strict=True))
        now.set_data([total], [power])
        return (
            f"2 groups × {n_players} players × {n_tests} = {total:,} tests. "
            f"Power: {power:.0f}%."
        )

    return Explorer(
        figure,
        update,
        "The power of a two-group trial against its total number of tests, with a "
        "dot for each plan that has been tried.",
        n_players=slider("Players in each group", 6, 60, 12, 6),
        n_tests=steps("Tests of each player", [1, 2, 5, 10, 20, 40], 5),
    )
