"""Widgets for lesson 00."""

import numpy as np
from matplotlib.collections import LineCollection

from rugbylab.data import load
from rugbylab.lessons.controls import choice, slider
from rugbylab.lessons.explorer import Explorer, panels
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED, label_rows
from rugbylab.plsca import standardise


def draw_a_line() -> Explorer:
    """Where does "a lot of clean breaks" begin?"""
    league = load("super_league_2017").sort_values("league_points", ascending=False)
    breaks, points = league["clean_breaks"], league["league_points"]

    figure, ax = panels(height=4)
    bars = ax.barh(np.arange(len(league)), breaks)
    line = ax.axvline(0, color=INK, linestyle="--")
    label_rows(ax, [f"{team} ({total} points)" for team, total in points.items()])
    ax.set(xlim=(0, 220), xlabel="Clean breaks in the 2017 season")

    def update(threshold: int) -> str:
        is_high = breaks >= threshold
        for bar, high in zip(bars, is_high, strict=True):
            bar.set_color(BLUE if high else PALE)
        line.set_xdata([threshold, threshold])
        high, low = points[is_high], points[~is_high]
        return (
            f"Teams with {threshold} or more (blue): {high.sum()} league points ÷ "
            f"{len(high)} = {high.mean():.1f} on average.\n"
            f"The rest: {low.sum()} ÷ {len(low)} = {low.mean():.1f}. "
            f"The gap is {high.mean() - low.mean():.1f} points."
        )

    return Explorer(
        figure,
        update,
        "A bar of clean breaks for each team, in order of league points. Teams that "
        "reach the dashed line are blue, and most of those are near the top.",
        threshold=slider("At least this many clean breaks", 130, 205, 160, 5),
    )


def compare_z_scores() -> Explorer:
    """How unusual is a team, on measures with different units?"""
    league = load("super_league_2017")
    Z = standardise(league)
    rows = np.arange(Z.shape[1])

    figure, ax = panels(height=3)
    ax.axvline(0, color=GREY, linewidth=1)
    ax.scatter(Z, np.tile(rows, (len(Z), 1)), color=GREY, alpha=0.6)
    stems = ax.add_collection(LineCollection([], colors=RED))
    (dots,) = ax.plot([], [], "o", color=RED, markersize=11)
    label_rows(ax, Z.columns)
    ax.set(xlim=(-2.6, 2.6), xlabel="z-score (standard deviations from the mean)")

    def update(team: str) -> str:
        z = Z.loc[team]
        dots.set_data(z, rows)
        stems.set_segments([[(0, row), (z.iloc[row], row)] for row in rows])
        name = z.abs().idxmax()
        column = league[name]
        return (
            f"{team} are furthest from average in {name.replace('_', ' ')}:\n"
            f"z = ({column[team]} − {column.mean():.1f}) ÷ {column.std():.1f} = "
            f"{z[name]:.2f}"
        )

    return Explorer(
        figure,
        update,
        "Five rows of dots show every team's z-score on five measures, with the chosen "
        "team marked in red.",
        team=choice("Team", sorted(league.index), "Leeds Rhinos"),
    )


def feel_a_correlation() -> Explorer:
    """What does a correlation look like, and how far can a small sample stray?"""
    figure, ax = panels()
    ax.axhline(0, color=PALE, linewidth=1, zorder=0)
    ax.axvline(0, color=PALE, linewidth=1, zorder=0)
    dots = ax.scatter([], [], s=35)
    ax.set(xlim=(-4, 4), ylim=(-4, 4), title="Simulated players", box_aspect=0.6)
    ax.set(xlabel="One measure (z-score)", ylabel="Another (z-score)")

    def update(true_r: float, n: int, sample: int) -> str:
        x, noise = np.random.default_rng(sample).normal(size=(n, 2)).T
        y = true_r * x + np.sqrt(max(0, 1 - true_r**2)) * noise
        Z = standardise(np.column_stack([x, y])).to_numpy()
        products = Z.prod(axis=1)
        dots.set_offsets(Z)
        dots.set_color(np.where(products > 0, BLUE, ORANGE))
        return (
            "Blue players add to the sum of products, and orange ones take from it.\n"
            f"In this sample, r = {products.sum():.2f} ÷ ({n} − 1) = "
            f"{products.sum() / (n - 1):.2f}. The true correlation is {true_r:z.1f}."
        )

    return Explorer(
        figure,
        update,
        "A scatter plot of simulated players. The cloud narrows towards a line as the "
        "correlation nears 1 or −1.",
        true_r=slider("True correlation", -1.0, 1.0, 0.6, 0.1),
        n=slider("Players", 8, 400, 16, 8),
        sample=slider("Sample number", 1, 20, 1),
    )
