"""The widgets of lesson 12."""

from functools import cache

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab.data import simulate_kicks, simulate_union
from rugbylab.lessons.controls import slider, steps
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots.penalties import attacking_end
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, RED, SKY, label_rows

ALONG, ACROSS = "From own try line (m)", "Across (m)"


@cache
def _model() -> epv.PenaltyChoice:
    return epv.PenaltyChoice().fit(simulate_union(random_state=1), simulate_kicks())


def revalue_a_place() -> Explorer:
    """If one place is given the wrong value, what happens to the credit?"""
    figure, ax = panels(height=3.2)
    names = ["1. Red kick", "2. Blue lose it", "3. Red carry", "4. Red score", "Total"]
    bars = ax.bar(names, np.zeros(5), color=[RED, BLUE, RED, RED, GREY])
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.set(ylim=(-4, 9), ylabel="Added for Red (points)", title="Made-up plays")
    teams, for_red = ["Red", "Blue", "Red", "Red"], np.array([1, -1, 1, 1])

    def update(value: float) -> str:
        added = for_red * epv.value_added(
            [0, 0, 0, 7], [-1, -0.5, 1.5, value], teams, [0] * 4
        )
        set_heights(bars, [*added, added.sum()])
        return (
            " + ".join(f"{a:.1f}" for a in added)
            + f" = {added.sum():.1f} points for Red"
        )

    return Explorer(
        figure,
        update,
        "Bars of the value that each of four made-up plays added, and their total.",
        value=slider("Value of play 4's place (points)", -1.0, 7.0, 4.0, 0.5),
    )


def place_the_kick() -> Explorer:
    """Which matters more to a kicker, the distance or the angle?"""
    model = _model().goal_chance_
    a, b, c = model.coefficients_
    figure, (left, right) = panels(2)
    attacking_end(left).set_title("Simulated kicks")
    (wedge,) = left.fill([0, 0, 0], [0, 0, 0], color=SKY, zorder=2)
    (ball,) = left.plot([], [], "o", color=INK)
    z = np.linspace(-5, 8, 100)
    right.plot(z, 1 / (1 + np.exp(-z)), color=GREY)
    (point,) = right.plot([], [], "o", color=BLUE, markersize=10)
    right.set(
        xlabel="Log odds, z", ylabel="Chance of a goal, p", title="The logistic curve"
    )

    def update(x: int, y: int) -> str:
        d, angle = epv.distance_to_posts(x, y), epv.opening(x, y)
        z = a + b * d + c * np.log(angle)
        p = model.predict(pd.DataFrame({"x": [x], "y": [y]})).iloc[0]
        wedge.set_xy([(x, y), (100, 32.2), (100, 37.8)])
        ball.set_data([x], [y])
        point.set_data([z], [p])
        return (
            f"z = {a:.2f} − {-b:.3f} × {d:.0f} m + {c:.2f} × ln({angle:.1f}°) = "
            f"{z:.2f}, so p = {p:.2f}"
        )

    return Explorer(
        figure,
        update,
        "A kick's view of the posts, and its chance of a goal on an S-shaped curve.",
        x=slider(ALONG, 45, 95, 75),
        y=slider(ACROSS, 0, 70, 35),
    )


def move_the_penalty() -> Explorer:
    """From where is each choice the better, and from where can't we tell?"""
    model = _model()
    miss = model.after_miss_["value"]
    figure, (left, right) = panels(2, width_ratios=[1, 1.2])
    attacking_end(left).set_title("Simulated season")
    to_posts, to_touch = (left.plot([], [], color=c)[0] for c in (BLUE, ORANGE))
    (ball,) = left.plot([], [], "o", color=INK)
    right.axvline(0, color=INK, linewidth=0.8)
    bars = [
        right.plot(
            [], [], "-o", color=colour, linewidth=4, markersize=11, markevery=[1]
        )[0]
        for colour in (BLUE, ORANGE, INK)
    ]
    label_rows(right, ["Posts", "Corner", "Posts −\ncorner"])
    right.set(xlim=(-5.2, 5.2), xlabel="Next score (points), with 95% interval")

    def update(x: int, y: int, gain: int) -> str:
        place = pd.DataFrame({"x": [x], "y": [y]})
        values = model.intervals(place, gain=gain).to_numpy().reshape(3, 3)
        for row, (value, lower, upper) in enumerate(values):
            bars[row].set_data([lower, value, upper], [row] * 3)
        lineout, p = min(x + gain, 95), model.goal_chance_.predict(place).iloc[0]
        to_posts.set_data([x, 100], [y, 35])
        to_touch.set_data([x, lineout], [y, 0 if y <= 35 else 70])
        ball.set_data([x], [y])
        (posts, corner, gap), (lower, upper) = values[:, 0], values[2, 1:]
        return (
            f"Posts: {p:.2f} × 3 + {1 - p:.2f} × {miss:.2f} = {posts:.2f}.   "
            f"Corner: a lineout {100 - lineout} m out = {corner:.2f}.\n"
            f"Difference: {gap:.2f} ({lower:.2f} to {upper:.2f}). "
            f"Verdict: {epv.penalties.better_choice(lower, upper)}."
        )

    return Explorer(
        figure,
        update,
        "A penalty's two kicks on the pitch, and the value of each with its interval.",
        x=slider(ALONG, 45, 95, 50),
        y=slider(ACROSS, 0, 70, 25),
        gain=slider("Kick to touch gains (m)", 5, 35, 20),
    )


def add_average_kicks() -> Explorer:
    """How much shrinking brings the kickers' ratings closest to the truth?"""
    kicks = _model().goal_chance_.kicks_
    by_kicker = kicks.assign(extra=kicks["goal"] - kicks["chance"]).groupby("kicker")
    n, raw = by_kicker.size().to_numpy(), 100 * by_kicker["extra"].mean().to_numpy()
    truth = 100 * by_kicker["skill"].first().to_numpy()
    figure, ax = panels()
    ax.axhline(0, color=INK, linewidth=0.8)
    ax.plot(n, truth, "x", color=GREY, markersize=4, label="Planted skill")
    (dots,) = ax.plot(n, raw, ".", color=BLUE, label="Rating")
    (top,) = ax.plot([], [], "o", color=ORANGE, label="Top five")
    ax.set(xscale="log", xlabel="Kicks taken", ylabel="Extra goals per 100 kicks")
    ax.set_xticks([1, 3, 10, 30, 100, 300], ["1", "3", "10", "30", "100", "300"])
    ax.set_title("Simulated kickers")
    ax.legend(loc="lower right", ncols=3)

    def update(k: int) -> str:
        rating = raw * n / (n + k)
        best = np.argsort(-rating)[:5]
        dots.set_ydata(rating)
        top.set_data(n[best], rating[best])
        error = np.sqrt(np.mean((rating - truth) ** 2))
        return (
            f"rating = raw × n / (n + {k}). Typical error: {error:.1f} goals per 100.\n"
            f"The top five took {', '.join(map(str, n[best]))} kicks, and their true "
            f"skill averages {truth[best].mean():.1f}."
        )

    return Explorer(
        figure,
        update,
        "Each kicker's rating against his number of kicks, beside his planted skill.",
        k=steps(
            "Imaginary average kicks, k", [0, 1, 2, 5, 10, 20, 50, 100, 500, 5000], 0
        ),
    )
