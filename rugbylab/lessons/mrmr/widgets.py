"""Widgets for lesson 03. All use simulated data."""

import numpy as np
import pandas as pd

from rugbylab.classification import prepare_matches
from rugbylab.data import load
from rugbylab.lessons.controls import choice, slider, tick
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED, label_rows
from rugbylab.selection import MRMR, information_from_correlation, somers_d


def first_season() -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    """Return the simulated league's isolated and relative data, and who won."""
    matches = prepare_matches(load("matches").query("season == 1"))
    won = matches.labels["result"] == "win"
    return matches.data["isolated"], matches.data["relative"], won


def allow_for_the_opponent() -> Explorer:
    """How much of the opponent's figure should we take away?"""
    isolated, relative, won = first_season()
    tops = {"metres_made": 1000, "kicks_from_hand": 70, "offloads": 22}

    figure, (cloud, curve) = panels(2, height=3.9)
    (wins,) = cloud.plot([], [], "o", color=BLUE, markersize=4, label="Won")
    (losses,) = cloud.plot(
        [], [], "x", color=ORANGE, markersize=5, mew=1.5, label="Lost"
    )
    (line,) = cloud.plot([], [], color=RED)
    cloud.legend(loc="upper left", handletextpad=0)
    cloud.set(title="192 simulated performances", xticks=[0], yticks=[0])
    for axis in (cloud.xaxis, cloud.yaxis):
        axis.set_animated(True)  # each indicator has its own scale
    (trail,) = curve.plot([], [], color=GREY)
    (current,) = curve.plot([], [], "o", color=RED, markersize=10)
    curve.set(xlim=(-0.05, 2.05), ylim=(-0.1, 0.75), title="How well it separates them")
    curve.set(xlabel="Share of the opponent's figure taken away")
    curve.set(ylabel="Somers' Dxy with winning")

    shares = np.linspace(0, 2, 21)
    both = {name: (isolated[name], isolated[name] - relative[name]) for name in tops}
    curves = {
        name: [somers_d(own - share * theirs, won) for share in shares]
        for name, (own, theirs) in both.items()
    }

    def update(share: float, name: str) -> str:
        own, theirs = both[name]
        top, unit = tops[name], "m" if name == "metres_made" else "count"
        if cloud.get_xlim() != (0, top):
            ticks = [0, top / 2, top]
            cloud.set(xlim=(0, top), ylim=(0, top), xticks=ticks, yticks=ticks)
            cloud.set(
                xlabel=f"Own figure ({unit})", ylabel=f"Opponent's figure ({unit})"
            )
        wins.set_data(own[won], theirs[won])
        losses.set_data(own[~won], theirs[~won])
        score = own - share * theirs
        middle = score.median()
        line.set_data([middle, middle + share * top], [0, top])
        so_far = round(10 * share) + 1
        trail.set_data(shares[:so_far], curves[name][:so_far])
        d = curves[name][so_far - 1]
        current.set_data([share], [d])
        gaps = np.subtract.outer(score[won].to_numpy(), score[~won].to_numpy())
        return (
            f"Score = own − {share:.1f} × opponent's.\n"
            "Dxy = (concordant − discordant) / pairs = "
            f"({(gaps > 0).sum():,} − {(gaps < 0).sum():,}) / {gaps.size:,} = {d:z.2f}"
        )

    return Explorer(
        figure,
        update,
        "Left: each team's figure against its opponent's, with a line that tilts to "
        "part wins from losses. Right: how well each tilt separates them.",
        share=slider("Share of the opponent's figure", 0.0, 2.0, 0.0, 0.1),
        name=choice("Indicator", list(tops), "metres_made"),
    )


def narrow_the_guess() -> Explorer:
    """How much does knowing x narrow a guess at y?"""
    x, noise = np.random.default_rng(3).normal(size=(2, 250))

    figure, (cloud, curve) = panels(2)
    cloud.axhspan(-2, 2, color=PALE, label="Not knowing x")
    (band,) = cloud.fill([0], [0], color=ORANGE, alpha=0.5, label="Knowing x")
    (dots,) = cloud.plot(x, noise, ".", color=BLUE, markersize=4)
    cloud.set(xlim=(-3, 3), ylim=(-4, 5), xlabel="x (z-score)", ylabel="y (z-score)")
    cloud.set_title("Where y is likely to be (simulated)")
    cloud.legend(loc="upper center", ncols=2, borderaxespad=0)
    (trail,) = curve.plot([], [], color=GREY)
    (current,) = curve.plot([], [], "o", color=RED, markersize=10)
    curve.set(xlabel="Correlation, r", ylabel="Information (nats)")
    curve.set(xlim=(-1.05, 1.05), ylim=(-0.1, 2.2))

    def update(r: float) -> str:
        left = np.sqrt(1 - r**2)
        dots.set_ydata(r * x + left * noise)
        ends = np.array([-3, 3, 3, -3])
        band.set_xy(np.c_[ends, r * ends + 2 * left * np.array([1, 1, -1, -1])])
        information = abs(information_from_correlation(r))
        so_far = np.linspace(-r, r, 200)
        trail.set_data(so_far, information_from_correlation(so_far))
        current.set_data([r], [information])
        return (
            f"Knowing x leaves the band √(1 − {abs(r):.2f}²) = {left:.0%} as deep.\n"
            f"I = −½ ln(1 − {abs(r):.2f}²) = {information:.3f} nats"
        )

    return Explorer(
        figure,
        update,
        "Left: a cloud of points inside a band that narrows as r grows. Right: "
        "information against r, drawn as far as the slider has reached.",
        r=slider("Correlation, r", -0.99, 0.99, 0.0, 0.01),
    )


def pick_one_at_a_time() -> Explorer:
    """Which indicator goes in next, and why?"""
    _, X, won = first_season()
    model = MRMR(7).fit(X, won)
    ranked = model.relevance_.sort_values(ascending=False, kind="stable")
    names = [n for i, n in enumerate(ranked.index) if i < 10 or n in model.order_]
    relevance, rows = ranked[names], np.arange(len(names))

    figure, ax = panels(height=4.2)
    gains = ax.barh(rows, relevance, color=BLUE, label="Relevance")
    costs = ax.barh(rows, 0, color=ORANGE, label="Minus redundancy")
    (marks,) = ax.plot([], [], "D", color="white", mec=INK, label="Score")
    (best,) = ax.plot([], [], "D", color=RED, mec=INK, ms=10, label="Next pick")
    ax.axvline(0, color=GREY, linewidth=1)
    label_rows(ax, names)
    ax.set(xlim=(-0.3, 0.3), xlabel="Information (nats)")
    ax.set_title(f"{len(names)} of the 27 relative indicators (simulated)")
    ax.legend(handles=[gains, costs, marks, best], loc="lower right")

    def update(step: int, charge: bool) -> str:
        order = model.order_ if charge else names
        taken, pick = order[: step - 1], order[step - 1]
        is_taken = relevance.index.isin(taken)
        score = (model.scores_.loc[step, names] if charge else relevance).mask(is_taken)
        redundancy = (relevance - score).fillna(0)
        for gain, cost, done, width in zip(
            gains, costs, is_taken, redundancy, strict=True
        ):
            gain.set_facecolor(PALE if done else BLUE)
            cost.set_width(-width)
        marks.set_data(score, rows)
        best.set_data([score[pick]], [names.index(pick)])
        return (
            f"Already picked (grey): {', '.join(taken) or 'nothing'}.\nNext is {pick}: "
            f"{relevance[pick]:.3f} − {redundancy[pick]:.3f} = {score[pick]:.3f}"
        )

    return Explorer(
        figure,
        update,
        "Each indicator's relevance points right and its redundancy left. A diamond "
        "marks its score, and the highest score is the next pick.",
        step=slider("Pick number", 1, 7, 2),
        charge=tick("Charge for redundancy", True),
    )


def bend_the_effect() -> Explorer:
    """What does a correlation make of an effect that is not a straight line?"""
    rng = np.random.default_rng(0)
    kicks, luck = rng.integers(10, 41, 600), rng.normal(0, 0.5, 600)
    z = (kicks - 25) / kicks.std()
    bands = pd.cut(kicks, [9, 14, 18, 22, 27, 31, 35, 40])

    figure, (shape, seen) = panels(2, width_ratios=[3, 2])
    labels = [f"{band.left + 1}–{band.right}" for band in bands.categories]
    bars = shape.bar(labels, 0, color=BLUE)
    shape.set(ylim=(0, 100), xlabel="Kicks from hand", ylabel="Matches won (%)")
    shape.set_title("600 simulated performances")
    scores = seen.bar(["Kicks", "Distance\nfrom 25 kicks"], 0, color=[BLUE, ORANGE])
    seen.set(ylim=(0, 1.1), ylabel="Relevance (nats)", title="What mRMR sees")

    def update(bend: float) -> str:
        won = (1 - bend) * z + bend * (z**2 - 1) + luck > 0
        set_heights(bars, 100 * pd.Series(won).groupby(bands, observed=True).mean())
        d = np.array([somers_d(column, won) for column in (kicks, abs(kicks - 25))])
        information = information_from_correlation(d)
        set_heights(scores, information)
        return (
            f"Kicks: Dxy = {d[0]:z.2f}, so I = {information[0]:.3f}. "
            f"Distance from 25 kicks: Dxy = {d[1]:z.2f}, so I = {information[1]:.3f}."
        )

    return Explorer(
        figure,
        update,
        "Left: win rate by number of kicks, bending from a slope to a U. Right: the "
        "relevance of kicks, and that of the distance from 25 kicks.",
        bend=slider("Bend (0 is a slope, 1 is a U)", 0.0, 1.0, 0.0, 0.1),
    )
