"""Widgets for lesson 06. All use simulated or made-up play."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh

from rugbylab import epv
from rugbylab.data import load
from rugbylab.lessons.controls import Button, choice, slider, steps
from rugbylab.lessons.epv import chain
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots import epv as plots
from rugbylab.plots.pitch import pitch
from rugbylab.plots.theme import BLUE, COLOURS

FINE = epv.layout("EPV-308")


def one_set() -> pd.DataFrame:
    """A made-up set of five plays that ends in a converted try."""
    return pd.DataFrame(
        {
            "x": [52, 63, 66, 81, 94],
            "y": [14, 26, 45, 38, 30],
            "zone": ["middle", "middle", "middle", "front", "front"],
            "reward": [0, 0, 0, 0, 6],
        },
        index=pd.RangeIndex(1, 6, name="play"),
    )


def discount_a_set() -> Explorer:
    """How much of a try belongs to the plays before it?"""
    plays = one_set()
    figure, (field, chart) = panels(2, height=3.3, width_ratios=[3, 2])
    plots.possession_path(plays, field).set_title("A made-up set")
    bars = chart.bar(plays.index, 0, color=BLUE)
    chart.set(
        ylim=(0, 6.3), xticks=plays.index, xlabel="Play", ylabel="Return (points)"
    )

    def update(discount: float) -> str:
        returns = epv.discounted_returns(plays["reward"], discount)
        set_heights(bars, returns)
        g = f"{discount:.2f}"
        return (
            f"Return of play 1 = 0 + {g} × 0 + {g}² × 0 + {g}³ × 0 + {g}⁴ × 6 = "
            f"{returns[0]:.2f} points"
        )

    return Explorer(
        figure,
        update,
        "A set of five plays on the pitch, and a bar for each play's return. The "
        "earlier bars shrink as the discount factor falls.",
        discount=slider("Discount factor", 0.0, 1.0, 0.5, 0.05),
    )


def add_sets() -> Explorer:
    """How many sets does it take for the means to settle?"""
    counts = np.unique(np.geomspace(1, 3000, 150).round()).astype(int)
    truth = epv.solve_values(chain.MOVES, chain.TRY * chain.TRY_CHANCE)

    @cache
    def running_means(seed: int) -> pd.DataFrame:
        plays = chain.play_sets(counts[-1], seed)
        plays["return"] = epv.discounted_returns(
            plays["reward"], sets=plays["possession"]
        )
        by_set = plays.groupby(["possession", "zone"], observed=False)["return"]
        visits = by_set.size().unstack().cumsum()
        return by_set.sum().unstack().cumsum() / visits.where(visits > 0)

    figure, ax = panels()
    lines = []
    for zone, value, colour in zip(chain.ZONES, truth, COLOURS, strict=False):
        ax.axhline(value, color=colour, linestyle="dashed", linewidth=1)
        lines += ax.plot([], [], color=colour, label=zone)
    ax.set(
        xscale="log", xlim=(1, 3300), ylim=(-0.2, 6.2), ylabel="Mean return (points)"
    )
    ax.set_xticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    ax.minorticks_off()
    ax.set(xlabel="Simulated sets so far", title="Dashed lines are the true values")
    ax.legend(loc="upper right", ncols=3)

    def update(n_sets: int, seed: int) -> str:
        means, shown = running_means(seed), [*counts[counts < n_sets], n_sets]
        for line, zone in zip(lines, chain.ZONES, strict=True):
            line.set_data(shown, means.loc[shown, zone])
        now = means.loc[n_sets].map("{:.2f}".format).replace("nan", "not yet visited")
        return f"After {n_sets:,} sets: " + "; ".join(
            f"{zone} {now[zone]} (truly {value:.2f})"
            for zone, value in zip(chain.ZONES, truth, strict=True)
        )

    return Explorer(
        figure,
        update,
        "Each zone's mean return as simulated sets are added. Dashed lines mark the "
        "true values.",
        n_sets=steps("Sets", [3, 10, 30, 100, 300, 1000, 3000], 10),
        seed=Button("Play new sets"),
    )


def _blank_map(ax: Axes) -> QuadMesh:
    """Every layout here is made of 5 m cells, so one mesh can show them all."""
    nothing = pd.Series(0.0, FINE.labels)
    pitch(ax=ax, ticks=False, lines=False)
    return plots.shade_zones(nothing, FINE, ax, (0, 4))


def _on_fine_cells(values: pd.Series, zones: epv.Zones) -> np.ndarray:
    row = zones.x_edges.searchsorted(FINE.x_edges[:-1], side="right") - 1
    column = zones.y_edges.searchsorted(FINE.y_edges[:-1], side="right") - 1
    return plots.cell_values(values, zones)[np.ix_(column, row)]


def resize_the_zones() -> Explorer:
    """Do two samples of matches draw the same map?"""
    plays = epv.EPV().fit(load("league_season")).plays_[["match", "x", "y", "return"]]
    figure, axes = panels(2, height=3.0)
    meshes = [_blank_map(ax) for ax in axes]
    figure.colorbar(meshes[0], ax=axes, label=plots.VALUE_LABEL, extend="max")
    axes[0].set_title("Odd-numbered matches (simulated)")
    axes[1].set_title("Even-numbered matches (simulated)")

    def update(zones: str, n_matches: int) -> str:
        layout, early = epv.layout(zones), plays[plays["match"] <= 2 * n_matches]
        zone, is_odd = layout.locate(early), early["match"] % 2 == 1
        odd, even = (
            epv.zone_values(early["return"][rows], zone[rows])
            for rows in (is_odd, ~is_odd)
        )
        for mesh, values in zip(meshes, (odd, even), strict=True):
            mesh.set_array(_on_fine_cells(values, layout))
        return (
            f"The two maps differ by {(odd - even).abs().mean():.2f} "
            f"points in the average zone.\nOn the left, plays in the median zone: "
            f"{zone[is_odd].value_counts().median():,.0f}. Zones with none (hatched): "
            f"{odd.isna().sum()}."
        )

    return Explorer(
        figure,
        update,
        "Two maps of value, each from different matches. With many zones and few "
        "matches they are speckled and disagree.",
        zones=choice("Layout", epv.PAPER_LAYOUTS, "EPV-308"),
        n_matches=steps("Matches in each map", [1, 3, 6, 15, 30, 90], 6),
    )


def merge_the_zones() -> Explorer:
    """Which zones survive, as we ask for bigger differences?"""
    season = load("league_season")
    merger, plays = epv.ZoneMerger(season), epv.EPV().fit(season).plays_
    figure, (field, chart) = panels(2, height=3.3, width_ratios=[5, 3])
    mesh, borders = _blank_map(field), plots.outline_zones(epv.layout("EPV-9"), field)
    figure.colorbar(mesh, ax=field, label=plots.VALUE_LABEL, location="left", pad=0.02)
    field.set_title("The merged zones (simulated season)")
    means = merger.strips["row"].mean()
    bars = chart.bar(means.index, means, width=9, align="edge")
    chart.set(xlabel="Distance from own try line (m)", ylabel="Mean match EPV (points)")
    chart.set(xticks=range(10, 101, 30), title="Neighbours of one colour merge")

    def update(smallest_effect: float) -> str:
        merge = merger.merge(smallest_effect)
        values = epv.zone_values(plays["return"], merge.zones.locate(plays))
        mesh.set_array(_on_fine_cells(values, merge.zones))
        borders.set_segments(plots.zone_borders(merge.zones))
        blocks = merge.zones.x_edges.searchsorted(means.index, side="right")
        for bar, block in zip(bars, blocks, strict=True):
            bar.set_color(COLOURS[block % 2])
        test = merge.tests.set_index("next").loc["80 to 90"]
        t = (abs(test["difference"]) - smallest_effect) / test["se"]
        verdict = "merge" if test["merged"] else "stay apart"
        return (
            f"{len(merge.zones)} zones. One of the 14 tests: 80 to 90 m has "
            f"{test['difference']:.2f} more match EPV than {test['block']} m (standard "
            f"error {test['se']:.2f}).\nt = ({test['difference']:.2f} − "
            f"{smallest_effect:.2f}) / {test['se']:.2f} = {t:.1f}, p = "
            f"{test['p_value']:.3f}, so they {verdict}."
        )

    return Explorer(
        figure,
        update,
        "A map of merged zones, beside each row's match EPV. Zones join up as the "
        "smallest effect of interest grows.",
        smallest_effect=slider("Smallest effect (points)", 0.0, 5.0, 0.0, 0.25),
    )
