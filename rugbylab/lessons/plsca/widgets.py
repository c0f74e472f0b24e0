"""Widgets for lesson 05. All but one use the real squad of Weaving et al. (2019)."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from rugbylab import plsca
from rugbylab._core.resampling import p_value
from rugbylab.data import load
from rugbylab.lessons.controls import TickBoxes, choice, slider, steps
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.lessons.plsca.matrices import draw_matrix
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED, label_rows
from rugbylab.plsca.permutation import shuffled_products

FITNESS = ["start_fitness", "end_fitness"]


def _blocks() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The squad's loads and fitness, as z-scores."""
    Z = plsca.standardise(load("training_load"))
    return Z.drop(columns=FITNESS), Z[FITNESS]


def drop_a_player() -> Explorer:
    """How much does a regression change when one player is missing?"""
    squad = load("training_load")
    models = {
        "All 13 predictors": list(squad.columns.drop("end_fitness")),
        "Only 3 predictors": ["SZ4", "sRPE", "start_fitness"],
    }

    def slopes(players: pd.DataFrame, predictors: list[str]) -> pd.Series:
        fit = plsca.regress(players[predictors], players["end_fitness"])
        return fit.coefficients["coefficient"]

    figure, axes = panels(2, height=4.2, width_ratios=[3, 2])
    whole, without, bars = {}, {}, {}
    for ax, (title, predictors) in zip(axes, models.items(), strict=True):
        whole[title] = slopes(squad, predictors)
        without[title] = {i: slopes(squad.drop(i), predictors) for i in squad.index}
        rows = np.arange(len(predictors))
        bars[title] = ax.barh(rows, 0, color=BLUE, label="Without him")
        change = whole[title] * squad[predictors].std()
        ax.scatter(change, rows, color=ORANGE, ec=INK, zorder=3, label="All 16")
        ax.axvline(0, color=GREY, linewidth=1)
        label_rows(ax, predictors)
        ax.set_title(title)
    # The swings run from tenths to hundreds, which only a log-like axis can show.
    axes[0].set_xscale("symlog", linthresh=1)
    ticks = [-100, -10, -1, 0, 1, 10, 100]
    axes[0].set_xticks(ticks, [str(tick).replace("-", "−") for tick in ticks])
    axes[0].set(xlim=(-1500, 1500), xlabel="km/h per SD of predictor (squeezed scale)")
    axes[1].set(xlim=(-1, 1), xlabel="km/h per SD of predictor")
    axes[1].legend(loc="upper left", handlelength=1, handletextpad=0.4, borderaxespad=0)

    def update(player: int) -> str:
        lines = []
        for title, predictors in models.items():
            now = without[title][player]
            for bar, width in zip(
                bars[title], now * squad[predictors].std(), strict=True
            ):
                bar.set_width(width)
            flips = (np.sign(now) != np.sign(whole[title])).sum()
            lines.append(
                f"{title}: 100 m more SZ4 is worth {100 * now['SZ4']:+.2f} km/h "
                f"(all 16: {100 * whole[title]['SZ4']:+.2f}). "
                f"Signs flipped: {flips}."
            )
        return "\n".join(lines)

    return Explorer(
        figure,
        update,
        "Bars of regression coefficients with one player left out. With 13 predictors "
        "they swing by hundreds and change sign; with 3 they barely move.",
        player=slider("Player left out", 1, 16, 1),
    )


def multiply_two_matrices() -> Explorer:
    """Where does each entry of a matrix product come from?"""
    five = {
        "sprint": [300, 500, 700, 700, 800],
        "jog": [44, 36, 40, 36, 44],
        "start": [17, 17, 19, 18, 19],
        "end": [17.5, 18.5, 19.5, 20, 19.5],
    }
    Z = plsca.standardise(pd.DataFrame(five, index=list("ABCDE")))
    Zx, Zy = Z[["sprint", "jog"]], Z[["start", "end"]]
    R = plsca.cross_product(Zx, Zy)

    figure, (first, second, product) = panels(3, height=3.3, width_ratios=[5, 2, 2])
    _, row = draw_matrix(Zy.T, r"A row of $\mathbf{Z}_Y^\top$ (made-up)", first)
    _, column = draw_matrix(Zx, r"with a column of $\mathbf{Z}_X$", second)
    entries, entry = draw_matrix(R, r"gives one entry of $\mathbf{R}$", product)
    for text in entries.values():
        text.set_visible(False)  # until the student has been there

    def update(test: str, load: str) -> str:
        i, j = list(Zy).index(test), list(Zx).index(load)
        row.set_bounds(-0.5, i - 0.5, len(Z), 1)
        column.set_bounds(j - 0.5, -0.5, 1, len(Z))
        entry.set_xy((j - 0.5, i - 0.5))
        entries[i, j].set_visible(True)
        pairs = zip(Zy[test], Zx[load], strict=True)
        working = " + ".join(f"({y:g} × {x:g})" for y, x in pairs)
        return f"{working} = {R.loc[test, load]:g}"

    return Explorer(
        figure,
        update,
        "Three grids of numbers. A row of the first and a column of the second are "
        "marked, along with the entry of their product that they give.",
        test=choice("Row", list(Zy), "start"),
        load=choice("Column", list(Zx), "sprint"),
    )


def turn_a_direction() -> Explorer:
    """Which blend of two loads shares most with fitness?"""
    Zx, Zy = _blocks()
    Zx = Zx[["SZ4", "SZ3"]]
    R = plsca.cross_product(Zx, Zy).to_numpy()
    points, tried = Zx.to_numpy(), {}

    figure, (cloud, curve) = panels(2, width_ratios=[2, 3])
    drops = cloud.add_collection(LineCollection([], colors=PALE, linewidths=1))
    (line,) = cloud.plot([], [], color=RED)
    cloud.scatter(*points.T, color=BLUE, zorder=3)
    feet = cloud.scatter([], [], color=ORANGE, ec=INK, s=20, zorder=4)
    cloud.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), aspect="equal", title="16 players")
    cloud.set(xlabel="SZ4 (z-score)", ylabel="SZ3 (z-score)")
    (trail,) = curve.plot([], [], "o", color=GREY, markersize=4)
    (current,) = curve.plot([], [], "o", color=RED, markersize=10)
    curve.set(xlim=(-95, 95), ylim=(0, 17), xticks=range(-90, 91, 30))
    curve.set(xlabel="Direction (degrees)", ylabel="Amount shared with fitness")
    curve.set_title("The directions you have tried")

    def update(degrees: int) -> str:
        v = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        on_line = np.outer(points @ v, v)
        line.set_data(*np.outer(v, [-5, 5]))
        feet.set_offsets(on_line)
        drops.set_segments(np.stack([points, on_line], axis=1))
        start, end = R @ v
        shared = tried[degrees] = np.hypot(start, end)
        trail.set_data(list(tried), list(tried.values()))
        current.set_data([degrees], [shared])
        return (
            f"Blend = {v[0]:.2f} × SZ4 {'−' if v[1] < 0 else '+'} {abs(v[1]):.2f} × "
            f"SZ3. Its cross-products are {start:.2f} with starting fitness and "
            f"{end:.2f} with end fitness.\n"
            f"Amount shared = √({abs(start):.2f}² + {abs(end):.2f}²)"
            f" = {shared:.2f}. Your best so far is {max(tried.values()):.2f}."
        )

    return Explorer(
        figure,
        update,
        "Left: players by SZ4 and SZ3, each dropped onto a line that turns. Right: the "
        "amount shared with fitness at each direction tried.",
        degrees=slider("Direction (degrees)", -90, 90, -30),
    )


def shuffle_the_rows() -> Explorer:
    """How large an inertia does chance alone give?"""
    Zx, Zy = _blocks()
    players = np.arange(len(Zx))
    orders = np.random.default_rng(1).permuted(np.tile(players, (10_000, 1)), axis=1)
    blocks = {"All twelve": list(Zx), "SZ4 alone": ["SZ4"], "sRPE alone": ["sRPE"]}
    edges = np.arange(0, 60.5, 1)

    figure, (pairs, pile) = panels(2, width_ratios=[1, 3])
    links = pairs.add_collection(LineCollection([], colors=BLUE, linewidths=1))
    for player in players:
        pairs.text(-0.05, player, str(player + 1), ha="right", va="center", size=9)
        pairs.text(1.05, player, str(player + 1), va="center", size=9)
    pairs.set(xlim=(-0.3, 1.3), ylim=(15.6, -0.6), yticks=[], frame_on=False)
    pairs.set_xticks([0, 1], ["Whose\nloads", "Whose\nfitness"])
    pairs.set_title("The latest shuffle")
    below = pile.stairs(0 * edges[1:], edges, fill=True, color=GREY, label="Below it")
    above = pile.stairs(0 * edges[1:], edges, fill=True, color=ORANGE)
    above.set(label="At or above it", zorder=0.9)
    real = pile.axvline(0, color=RED, label="Real inertia")
    pile.legend(handles=[real, below, above], loc="upper right")
    pile.set(xlim=(0, 60), ylim=(0, 1.05), yticks=[], title="All the shuffles so far")
    pile.set(xlabel="Inertia", ylabel="Shuffles (scaled to the tallest bar)")

    def update(count: int, loads: str) -> str:
        Z = Zx[blocks[loads]]
        observed = plsca.inertia(plsca.cross_product(Z, Zy))
        null = plsca.inertia(shuffled_products(Z.values, Zy.values, orders[:count]))
        links.set_segments([[(0, i), (1, j)] for i, j in enumerate(orders[count - 1])])
        heights = np.histogram(null, edges)[0]
        above.set_data(heights / heights.max())
        below.set_data(np.histogram(null[null < observed], edges)[0] / heights.max())
        real.set_xdata([observed, observed])
        b = (null >= observed).sum()
        return (
            f"The real inertia is {observed:.2f}, and the latest shuffle gave "
            f"{null[-1]:.2f}.\np = (b + 1) / (N + 1) = ({b:,} + 1) / ({count:,} + 1) = "
            f"{p_value(observed, null):.3f}"
        )

    counts = [1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000]
    return Explorer(
        figure,
        update,
        "Left: lines pair each player's loads with someone else's fitness. Right: a "
        "histogram of the shuffles' inertias, with the real inertia marked.",
        count=steps("Number of shuffles, N", counts, 20),
        loads=choice("Loads", list(blocks), "All twelve"),
    )


def leave_variables_out() -> Explorer:
    """Which loads does the inertia depend on?"""
    Zx, Zy = _blocks()
    R = plsca.cross_product(Zx, Zy)
    whole = plsca.inertia(R)

    figure, (total, each) = panels(2, width_ratios=[1, 4])
    total.bar(0, whole, color=PALE)
    (remaining,) = total.bar(0, whole, color=BLUE)
    total.set(xticks=[], xlim=(-0.7, 0.7), ylabel="Inertia", title="What is left")
    bars = each.bar(R.columns, 0, color=ORANGE)
    each.set(ylim=(0, 14), ylabel="Decrease in inertia")
    each.tick_params("x", labelsize=9)
    each.set_title("What you would lose by unticking one more")

    def update(kept: tuple[str, ...]) -> str:
        if not kept:
            remaining.set_height(0)
            set_heights(bars, np.zeros(len(bars)))
            return "With no loads there is nothing to share: the inertia is 0."
        left = plsca.inertia(R[list(kept)])
        decrease = plsca.leave_one_out(R[list(kept)])["decrease"]
        remaining.set_height(left)
        set_heights(bars, decrease.reindex(R.columns, fill_value=0))
        out = ", ".join(R.columns.drop(list(kept))) or "nothing"
        return (
            f"Left out: {out}.\n"
            f"Decrease = {whole:.3f} − {left:.3f} = {whole - left:.3f}"
        )

    return Explorer(
        figure,
        update,
        "Left: the inertia of the ticked loads. Right: the decrease from leaving out "
        "each one. SZ4 has much the tallest bar.",
        kept=TickBoxes("Loads kept", list(R), [name for name in R if name != "TD"]),
    )


def set_a_target() -> Explorer:
    """What does the refined regression expect of a player, and how surely?"""
    squad = load("training_load")
    model = plsca.regress(squad[["SZ4", "start_fitness"]], squad["end_fitness"])
    per_metre, per_start = model.coefficients["coefficient"]
    metres = np.linspace(0, 1500, 31)
    seen = squad["SZ4"].min(), squad["SZ4"].max()

    figure, ax = panels()
    ax.axvspan(0, seen[0], color=PALE, alpha=0.6, label="No player did this")
    ax.axvspan(seen[1], 1500, color=PALE, alpha=0.6)
    (band,) = ax.fill([0], [0], color=BLUE, alpha=0.2, label="95% of such players")
    (line,) = ax.plot([], [], color=BLUE, label="Predicted")
    (goal,) = ax.plot([], [], "--", color=RED, label="Target")
    ax.set(xlim=(0, 1500), ylim=(15.5, 23.5), ylabel="End fitness (km/h)")
    ax.set_xlabel("Distance above 7 m/s in six weeks, SZ4 (m)")
    ax.legend(ncols=4, loc="lower left", bbox_to_anchor=(0, 1))

    def update(start: float, gain: float) -> str:
        player, target = {"start_fitness": start}, start + gain
        ends = model.predict(pd.DataFrame({"SZ4": metres, **player}))
        line.set_data(metres, ends["prediction"])
        edge = np.r_[ends["lower"], ends["upper"][::-1]]
        band.set_xy(np.column_stack([np.r_[metres, metres[::-1]], edge]))
        needed = model.required("SZ4", target, given=player)
        # Where even no sprinting would do, the two lines never meet.
        end = needed if needed > 0 else 2 * metres[-1]
        goal.set_data([0, end, end], [target, target, 0])
        equation = (
            f"{target:.1f} = {model.intercept['coefficient']:.3f} + {per_metre:.5f} × "
            f"SZ4 + {per_start:.3f} × {start:.1f}, so SZ4 = {needed:,.0f} m."
        )
        if not seen[0] <= needed <= seen[1]:
            return (
                f"{equation}\nThe squad ran between {seen[0]} and {seen[1]:,} m, so "
                "the data can't support this answer."
            )
        there = model.predict(pd.DataFrame([{"SZ4": needed, **player}])).iloc[0]
        return (
            f"{equation}\nA player who does that could finish anywhere from "
            f"{there['lower']:.1f} to {there['upper']:.1f} km/h."
        )

    return Explorer(
        figure,
        update,
        "Predicted end fitness rises with SZ4, inside a band about 2 km/h deep. A "
        "dashed line reads off the distance that goes with the target.",
        start=slider("Starting fitness (km/h)", 16.5, 19.5, 17.5, 0.5),
        gain=slider("Gain wanted (km/h)", 0.5, 2.5, 1.0, 0.5),
    )
