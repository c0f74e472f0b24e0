"""Widgets for lesson 04. All use the relative data of the simulated league."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from sklearn.tree import DecisionTreeClassifier

from rugbylab.classification import (
    Forest,
    gini,
    partial_dependence,
    prepare_matches,
    split_impurity,
)
from rugbylab.data import load
from rugbylab.lessons.controls import Button, choice, slider, steps
from rugbylab.lessons.explorer import Explorer, panels
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED

PAIR = ["kicks_from_hand", "metres_made"]
KICKS = "Kicks, minus the opponent's"


@cache
def _season(number: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The relative indicators, who won, and each row's match."""
    matches = prepare_matches(load("matches").query(f"season == {number}"))
    won = matches.labels["result"] == "win"
    return matches.data["relative"], won.to_numpy(), matches.groups.to_numpy()


def _draw_results(ax: Axes, x: np.ndarray, y: np.ndarray, won: np.ndarray) -> list:
    return [
        *ax.plot(x[won], y[won], "o", color=BLUE, markersize=4, label="Won"),
        *ax.plot(x[~won], y[~won], "x", color=ORANGE, ms=5, mew=1.5, label="Lost"),
    ]


def move_a_split() -> Explorer:
    """Where does one question part the wins from the losses best?"""
    X, won, _ = _season(1)
    names = ["kicks_from_hand", "turnovers_conceded", "offloads"]
    cuts = np.arange(-12.5, 13)
    curves = {n: [split_impurity(won, X[n] <= cut) for cut in cuts] for n in names}
    height = won + np.random.default_rng(0).uniform(-0.3, 0.3, len(won))

    figure, (rows, curve) = panels(2)
    wins, losses = _draw_results(rows, height, height, won)
    line = rows.axvline(0, color=RED)
    rows.set(xlim=(-25, 25), xlabel="Count, minus the opponent's")
    rows.set_yticks([0, 1], ["Lost", "Won"])
    rows.set_title("192 simulated performances")
    curve.axhline(gini(won), color=GREY, linestyle="--", label="With no split")
    (trail,) = curve.plot(cuts, curves[names[0]], color=GREY)
    (current,) = curve.plot([], [], "o", color=RED, markersize=10)
    curve.set(ylim=(0.33, 0.52), xlabel="Cut", ylabel="Impurity after the split")
    curve.legend(loc="lower left")

    def update(cut: float, name: str) -> str:
        x = X[name].to_numpy()
        wins.set_xdata(x[won])
        losses.set_xdata(x[~won])
        line.set_xdata([cut, cut])
        left, right = won[x <= cut], won[x > cut]
        after = split_impurity(won, x <= cut)
        trail.set_data(cuts[cuts <= cut], np.array(curves[name])[cuts <= cut])
        current.set_data([cut], [after])
        return (
            f"Left: {left.sum()} wins in {len(left)}. Right: {right.sum()} wins in "
            f"{len(right)}.\nImpurity = {len(left)}/192 × {gini(left):.3f} + "
            f"{len(right)}/192 × {gini(right):.3f} = {after:.3f}"
        )

    cut = slider("Cut", -12.5, 12.5, -4.5, 1.0)
    cut.readout_format = ".1f"
    return Explorer(
        figure,
        update,
        "Left: wins and losses along one indicator, with a movable cut. Right: the "
        "impurity at each cut so far.",
        cut=cut,
        name=choice("Indicator", names, names[0]),
    )


def grow_a_tree() -> Explorer:
    """Does a deeper tree know more?"""
    (X, won, _), (later, later_won, _) = _season(1), _season(2)
    known, unseen = X[PAIR].to_numpy(), later[PAIR].to_numpy()
    depths = range(1, 11)
    trees = [
        DecisionTreeClassifier(max_depth=depth, random_state=0).fit(known, won)
        for depth in depths
    ]
    grid = np.stack(
        np.meshgrid(np.arange(-25, 25.1, 0.25), np.arange(-400, 401, 4)), -1
    )
    maps = [tree.predict(grid.reshape(-1, 2)).reshape(grid.shape[:2]) for tree in trees]
    seen = [100 * tree.score(known, won) for tree in trees]
    new = [100 * tree.score(unseen, later_won) for tree in trees]

    figure, (field, curve) = panels(2, height=3.9, width_ratios=[5, 4])
    regions = field.imshow(
        maps[0],
        extent=(-25, 25, -400, 400),
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        cmap=ListedColormap(["#FBEBCB", "#CFE5F2"]),
    )
    _draw_results(field, known[:, 0], known[:, 1], won)
    field.set(xlabel=KICKS, ylabel="Metres, minus the opponent's")
    field.set_title("Blue: the tree says win (simulated)")
    field.legend(loc="upper right", handletextpad=0, borderaxespad=0)
    (learnt,) = curve.plot([], [], color=GREY, label="Season 1, which it learnt")
    (examined,) = curve.plot([], [], color=INK, label="Season 2, unseen")
    (current,) = curve.plot([], [], "o", color=RED, markersize=9)
    curve.set(xlim=(0.5, 10.5), xlabel="Depth (questions)")
    curve.set(ylim=(50, 102), ylabel="Accuracy (%)")
    curve.legend(loc="lower right")

    def update(depth: int) -> str:
        i = depth - 1
        regions.set_data(maps[i])
        learnt.set_data(depths[:depth], seen[:depth])
        examined.set_data(depths[:depth], new[:depth])
        current.set_data([depth, depth], [seen[i], new[i]])
        return (
            f"{trees[i].get_n_leaves()} leaves. Right in {seen[i]:.0f}% of season 1, "
            f"and in {new[i]:.0f}% of season 2."
        )

    return Explorer(
        figure,
        update,
        "Left: a tree carves the plane of kicks and metres into ever smaller boxes. "
        "Right: its accuracy on its own season and on the next, at each depth so far.",
        depth=slider("Depth (questions)", 1, 10, 1),
    )


def add_trees() -> Explorer:
    """What happens to the vote as the forest grows?"""
    X, won, match = _season(1)
    counts = [1, 2, 3, 5, 10, 20, 50, 100, 200, 300, 500]
    # With one seed, each of these forests begins the next.
    forests = {
        count: Forest(count, importance=False, random_state=1).fit(X, won, match)
        for count in counts
    }
    accuracy = 100 * forests[500].oob_accuracy_by_trees_
    height = won + np.random.default_rng(0).uniform(-0.3, 0.3, len(won))

    figure, (rows, curve) = panels(2)
    rows.axvline(50, color=GREY, linewidth=1)
    wins, losses = _draw_results(rows, height, height, won)
    rows.set(xlim=(-3, 103), xlabel="Out-of-bag votes for a win (%)")
    rows.set_yticks([0, 1], ["Lost", "Won"])
    rows.set_title("192 simulated performances")
    (trail,) = curve.plot([], [], color=GREY)
    (current,) = curve.plot([], [], "o", color=RED, markersize=9)
    curve.set(xscale="log", xlim=(0.8, 620), ylim=(50, 100))
    curve.set_xticks([1, 10, 100, 500], ["1", "10", "100", "500"])
    curve.set(xlabel="Trees (squeezed scale)", ylabel="Out-of-bag accuracy (%)")

    def update(count: int) -> str:
        oob = forests[count].oob_
        share = 100 * oob["share"].reindex(X.index).to_numpy()
        wins.set_xdata(share[won])
        losses.set_xdata(share[~won])
        trail.set_data(accuracy.index[:count], accuracy.iloc[:count])
        current.set_data([count], [accuracy[count]])
        return (
            f"Rows that have been out of a bag: {len(oob)} of 192. Votes for each, on "
            f"average: {oob['trees'].mean():.1f}.\nOut-of-bag accuracy = "
            f"{oob['correct'].sum()} / {len(oob)} = {accuracy[count]:.0f}%"
        )

    return Explorer(
        figure,
        update,
        "Left: each performance's share of votes, with wins gathering on the right. "
        "Right: out-of-bag accuracy against the number of trees so far.",
        count=steps("Trees", counts, 1),
    )


def shuffle_a_column() -> Explorer:
    """What does the forest lose when one indicator is scrambled?"""
    forest = Forest(200, importance=False).fit(*_season(1))
    X, won, _ = _season(2)
    before, accuracy = 100 * forest.predict_proba(X)[:, 1], forest.score(X, won)
    height = np.argsort(np.argsort(before, kind="stable"))

    figure, ax = panels(height=3.9)
    ax.axvline(50, color=GREY, linewidth=1)
    moves = ax.add_collection(LineCollection([], colors=PALE, linewidths=1))
    ax.plot(before, height, ".", color=GREY, markersize=3, label="Before the shuffle")
    wins, losses = _draw_results(ax, before, height, won)
    ax.set(xlim=(0, 100), xlabel="Votes for a win (%)", yticks=[])
    ax.set(ylabel="Performances, in order of votes", title="Season 2 (simulated)")
    ax.legend(loc="upper left")

    def update(name: str, presses: int) -> str:
        shuffled = X.assign(
            **{name: np.random.default_rng(presses).permutation(X[name])}
        )
        after = 100 * forest.predict_proba(shuffled)[:, 1]
        wins.set_xdata(after[won])
        losses.set_xdata(after[~won])
        moves.set_segments(np.stack([np.c_[before, height], np.c_[after, height]], 1))
        now = forest.score(shuffled, won)
        return (
            f"Decrease = {100 * accuracy:.1f}% before − {100 * now:.1f}% after = "
            f"{100 * (accuracy - now):z.1f} percentage points"
        )

    names = [*PAIR, "turnovers_conceded", "defenders_beaten", "offloads", "red_cards"]
    return Explorer(
        figure,
        update,
        "Each performance's share of votes before and after one column is shuffled. "
        "A line joins the two.",
        name=choice("Shuffle", names, "metres_made"),
        presses=Button("Shuffle again"),
    )


def set_the_kicks() -> Explorer:
    """How would the forest vote if every team had kicked the same?"""
    X, won, match = _season(1)
    forest = Forest(200, importance=False).fit(X, won, match)
    values = np.arange(-20, 21, 2)
    mean = 100 * partial_dependence(forest, X, "kicks_from_hand", values)
    edges = np.arange(0, 101, 4)

    figure, (pile, curve) = panels(2)
    bars = pile.stairs(0 * edges[1:], edges, fill=True, color=BLUE)
    line = pile.axvline(0, ymax=0.85, color=RED, label="Their mean")
    pile.set(ylim=(0, 45), xlabel="Votes for a win (%)", ylabel="Performances")
    pile.set_title("192 simulated rows, with kicks overwritten")
    pile.legend(loc="upper left")
    curve.axhline(50, color=PALE, linewidth=1)
    (trail,) = curve.plot(mean, color=GREY)
    (current,) = curve.plot([], [], "o", color=RED, markersize=10)
    curve.set(ylim=(0, 100), xlabel=KICKS, ylabel="Mean vote for a win (%)")
    curve.set_title("Partial dependence")

    def update(kicks: int) -> str:
        votes = 100 * forest.predict_proba(X.assign(kicks_from_hand=kicks))[:, 1]
        bars.set_data(np.histogram(votes, edges)[0])
        line.set_xdata([votes.mean()] * 2)
        trail.set_data(values[values <= kicks], mean[values <= kicks])
        current.set_data([kicks], [votes.mean()])
        return (
            f"With relative kicks set to {kicks:+d} in every row, the votes run from "
            f"{votes.min():.0f}% to {votes.max():.0f}%.\nPartial dependence = "
            f"{votes.sum():,.0f} / 192 = {votes.mean():.0f}%"
        )

    return Explorer(
        figure,
        update,
        "Left: a histogram of votes, which slides right as kicks rise. Right: its mean "
        "traces the partial dependence curve, as far as the chosen number of kicks.",
        kicks=slider("Relative kicks", -20, 20, -10, 2),
    )
