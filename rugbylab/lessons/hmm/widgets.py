"""Widgets for lesson 08. All their data is simulated or made up."""

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap

from rugbylab import hmm
from rugbylab.data import load
from rugbylab.lessons.controls import Button, slider, steps, tick
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED

# The lesson's small model: a slow state and a fast one.
MEANS, SDS = [1.5, 4.0], [1.0, 1.5]
M = np.array([[0.9, 0.1], [0.3, 0.7]])
TWO_COLOURS = ListedColormap([BLUE, ORANGE])


def _two_states(
    transitions: np.ndarray,
    concentration: float = 10,
    seed: int = 0,
    seconds: int = 120,
) -> pd.DataFrame:
    """Simulate one track from the small model."""
    states = {
        "step": {"mean": MEANS, "sd": SDS},
        "angle": {"concentration": [0.5, concentration]},
    }
    return hmm.HMM.from_parameters(states, transitions).simulate(
        seconds, random_state=seed
    )


def set_a_threshold() -> Explorer:
    """Can any speed tell work from rest?"""
    drills = load("squad_drills")
    step, is_contact = drills["step"], drills["true_state"] == 1
    is_walk = drills["true_state"] == 0
    kinds = [
        ("Jogging or faster", ~is_walk & ~is_contact, GREY),
        ("Walking", is_walk, BLUE),
        ("In contact", is_contact, ORANGE),
    ]

    figure, (cloud, errors) = panels(2, width_ratios=[5, 2])
    dots = []
    for label, rows, colour in kinds:
        shown = drills.loc[rows, ["step", "load"]][::8].to_numpy()
        dots += cloud.plot(*shown.T, ".", ms=4, color=colour, label=label)
    line = cloud.axvline(0, color=RED)
    cloud.set(xlim=(0, 9), ylim=(0, 1.3), xlabel="Step (m)", ylabel="Load (AU)")
    cloud.set_title("Simulated seconds")
    key = cloud.legend(loc="lower right", markerscale=3, handletextpad=0)
    names = ["Walking\ncalled work", "Contact\ncalled rest"]
    bars = errors.bar(names, 0, color=[BLUE, ORANGE])
    errors.set(ylim=(0, 100), ylabel="Share of those seconds (%)", title="Mistakes")

    def update(speed: float, reveal: bool) -> str:
        for kind, (_, _, colour) in zip(dots, kinds, strict=True):
            kind.set_color(colour if reveal else GREY)
        key.set_visible(reveal)
        line.set_xdata([speed, speed])
        wrong = (step[is_walk] >= speed).mean(), (step[is_contact] < speed).mean()
        set_heights(bars, 100 * np.array(wrong))
        return (
            f"Calling {speed:.1f} m/s or more “work” counts {wrong[0]:.0%} of walking "
            f"as work, and {wrong[1]:.0%} of contact as rest."
        )

    return Explorer(
        figure,
        update,
        "Load against step for simulated seconds. A line marks the speed threshold, "
        "and two bars show how much walking and contact it mislabels.",
        speed=slider("Work begins at (m/s)", 0.2, 4.0, 2.0, 0.1),
        reveal=tick("Show what he was really doing"),
    )


def shape_the_states() -> Explorer:
    """Which two gamma distributions add up to a drill's steps?"""
    step = load("squad_drills").query("session == 'Speed intervals'")["step"].to_numpy()
    x, edges, tried = np.linspace(0.02, 10, 300), np.linspace(0, 10, 41), []

    figure, ax = panels()
    heights = np.histogram(step, edges, density=True)[0]
    ax.stairs(heights, edges, fill=True, color=PALE, label="The drill's steps")
    (slow,) = ax.plot(x, 0 * x, color=BLUE, label="Slow state")
    (fast,) = ax.plot(x, 0 * x, color=ORANGE, label="Fast state")
    (both,) = ax.plot(x, 0 * x, "--", color=INK, linewidth=1.2, label="Both together")
    ax.set(xlim=(0, 10), ylim=(0, 0.65), xlabel="Step (m)", ylabel="Density")
    ax.set_title("Speed intervals (simulated)")
    ax.legend(loc="upper right")

    def update(
        slow_mean: float, slow_sd: float, fast_mean: float, fast_sd: float, share: float
    ) -> str:
        shapes = [slow_mean, fast_mean], [slow_sd, fast_sd]
        curves = hmm.gamma_density(x, *shapes) * [1 - share, share]
        slow.set_ydata(curves[:, 0])
        fast.set_ydata(curves[:, 1])
        both.set_ydata(curves.sum(axis=1))
        tried.append(
            np.log(hmm.gamma_density(step, *shapes) @ [1 - share, share]).sum()
        )
        return (
            f"Density = {1 - share:.2f} × gamma({slow_mean:.1f}, {slow_sd:.1f}) + "
            f"{share:.2f} × gamma({fast_mean:.1f}, {fast_sd:.1f})\n"
            f"Log-likelihood of the {len(step):,} steps = {tried[-1]:,.0f}. "
            f"Your best so far is {max(tried):,.0f}."
        )

    return Explorer(
        figure,
        update,
        "A histogram of steps with a tall hump near 0.5 m and a low one near 6 m, "
        "under two gamma curves that the sliders move.",
        slow_mean=slider("Slow mean (m)", 0.3, 3.0, MEANS[0], 0.1),
        slow_sd=slider("Slow SD (m)", 0.2, 2.0, SDS[0], 0.1),
        fast_mean=slider("Fast mean (m)", 2.0, 8.0, MEANS[1], 0.1),
        fast_sd=slider("Fast SD (m)", 0.5, 3.0, SDS[1], 0.1),
        share=slider("Share of time fast", 0.05, 0.95, 0.25, 0.05),
    )


def edit_the_matrix() -> Explorer:
    """What sort of player does a transition matrix make?"""
    figure, (table, ribbon, field) = panels(3, width_ratios=[2, 4, 3])
    cells = table.imshow(M, cmap="Greys", vmin=0, vmax=2.5)
    numbers = [
        table.text(j, i, "", ha="center", va="center") for i, j in np.ndindex(2, 2)
    ]
    table.set_xticks([0, 1], ["slow", "fast"])
    table.set_yticks([0, 1], ["slow", "fast"])
    table.set(xlabel="To", ylabel="From", title="The matrix")
    stems = ribbon.add_collection(LineCollection([], cmap=TWO_COLOURS, clim=(0, 1)))
    stems.set_linewidth(1.6)
    ribbon.set(xlim=(-1, 120), ylim=(0, 10), xlabel="Time (s)", ylabel="Step (m)")
    ribbon.set_title("Two simulated minutes")
    path = field.add_collection(LineCollection([], cmap=TWO_COLOURS, clim=(0, 1)))
    # A long path is shrunk, with its ruler, since new limits are slow to paint.
    field.set(xlim=(-80, 80), ylim=(-95, 80), xticks=[], yticks=[])
    field.set(aspect="equal", title="His path")
    (ruler,) = field.plot([], [], "|-", color=INK, linewidth=1)
    field.text(-75, -85, "50 m")

    def update(start: float, stop: float, concentration: float, again: int) -> str:
        matrix = np.array([[1 - start, start], [stop, 1 - stop]])
        cells.set_data(matrix)
        for text, probability in zip(numbers, matrix.flat, strict=True):
            text.set_text(f"{probability:.2f}")
        track = _two_states(matrix, concentration, seed=again + 2)
        heights = zip(track["time"], track["step"], strict=True)
        stems.set(segments=[[(t, 0), (t, h)] for t, h in heights], array=track["state"])
        xy = np.vstack([[0, 0], hmm.positions(track["step"], track["angle"])])
        xy -= (xy.min(axis=0) + xy.max(axis=0)) / 2
        scale = min(1, 75 / np.abs(xy).max())
        xy *= scale
        ruler.set_data([-75, -75 + 50 * scale], [-90, -90])
        path.set(segments=np.stack([xy[:-1], xy[1:]], axis=1), array=track["state"])
        slow, fast = hmm.dwell_times(matrix)
        return (
            f"A slow spell (blue) lasts 1 / {start:.2f} = {slow:.1f} s on average, and "
            f"a fast one (orange) 1 / {stop:.2f} = {fast:.1f} s.\n"
            f"Long-run share of time fast = {start:.2f} / ({start:.2f} + {stop:.2f}) = "
            f"{hmm.stationary_distribution(matrix)[1]:.2f}. In this track it is "
            f"{track['state'].mean():.2f}."
        )

    return Explorer(
        figure,
        update,
        "A two-state transition matrix, and the steps and path of a player simulated "
        "from it, blue when slow and orange when fast.",
        start=slider("Chance of slow to fast", 0.05, 0.95, 0.1, 0.05),
        stop=slider("Chance of fast to slow", 0.05, 0.95, 0.3, 0.05),
        concentration=steps("Angle concentration when fast", [0, 1, 3, 10, 100], 10),
        again=Button("Simulate again"),
    )


def step_through_forward() -> Explorer:
    """How does the forward algorithm change its mind?"""
    step = np.array([4, 2, 5, 6, 3, 1, 1, 3, 0.5, 1])
    densities = hmm.gamma_density(step, MEANS, SDS).round(2)  # as in the lesson's table
    predicted, filtered, evidence = hmm.forward(densities, M)
    seconds = np.arange(1, len(step) + 1)

    figure, (seen, belief) = panels(2)
    bars = seen.bar(seconds, step)
    seen.set(xticks=seconds, xlabel="Second", ylabel="Step (m)", title="Made-up steps")
    (zigzag,) = belief.plot([], [], color=GREY, linewidth=1)
    (before,) = belief.plot([], [], "o", mfc="white", color=INK, label="Predicted")
    (after,) = belief.plot([], [], "o", color=ORANGE, label="After seeing the step")
    belief.set(xlim=(0.5, 10.5), ylim=(-0.04, 1.04), xticks=seconds, xlabel="Second")
    belief.set_ylabel("Probability that he is fast")
    belief.legend(ncols=2, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0)

    def pair(values: np.ndarray, decimals: int = 3) -> str:
        return f"({values[0]:.{decimals}f}, {values[1]:.{decimals}f})"

    def update(second: int) -> str:
        now, so_far = second - 1, seconds[:second]
        for number, bar in enumerate(bars):
            bar.set_color(RED if number == now else GREY if number < now else PALE)
        before.set_data(so_far, predicted[:second, 1])
        after.set_data(so_far, filtered[:second, 1])
        both = np.column_stack([predicted[:second, 1], filtered[:second, 1]])
        zigzag.set_data(so_far.repeat(2), both.ravel())
        source = f"{pair(filtered[now - 1])} @ M" if now else "the long-run shares"
        weighed = predicted[now] * densities[now]
        return (
            f"Predict (slow, fast): {source} = {pair(predicted[now])}\n"
            f"Weigh by the densities of {step[now]:g} m: × {pair(densities[now], 2)} = "
            f"{pair(weighed, 4)}, so the evidence is {evidence[now]:.4f}\n"
            f"Rescale: ÷ {evidence[now]:.4f} = {pair(filtered[now])}. Log-likelihood "
            f"so far = {np.log(evidence[:second]).sum():.2f}"
        )

    return Explorer(
        figure,
        update,
        "Left: ten steps, with the current one marked. Right: the probability of the "
        "fast state, predicted and then corrected in each second so far.",
        second=slider("Second", 1, len(step), 3),
    )


def decode_a_track() -> Explorer:
    """How much does remembering the last second help?"""
    track = _two_states(np.array([[0.9, 0.1], [0.1, 0.9]]), seed=1, seconds=2000)
    truth, shown = track["state"].to_numpy(), 120
    densities = hmm.gamma_density(track["step"], MEANS, SDS)

    figure, ax = panels()
    ax.plot(track["time"][:shown], track["step"][:shown], ".-", color=INK, lw=0.7)
    style = {"cmap": TWO_COLOURS, "vmin": 0, "vmax": 1, "aspect": "auto"}
    ax.imshow([truth[:shown]], extent=(-0.5, shown - 0.5, -1.5, -0.5), **style)
    guess = ax.imshow([truth[:shown]], extent=(-0.5, shown - 0.5, -3, -2), **style)
    ax.set_yticks([-2.5, -1, 0, 3, 6, 9], ["Viterbi", "Truth", 0, 3, 6, 9])
    ax.set(ylim=(-3.3, 11), xlabel="Time (s)", ylabel="Step (m)")
    ax.set_title("The start of a simulated track: blue is slow, and orange is fast")

    def update(stay: float) -> str:
        path = hmm.viterbi(densities, [[stay, 1 - stay], [1 - stay, stay]])
        guess.set_data([path[:shown]])
        return (
            f"Over all {len(path):,} seconds, {(path == truth).mean():.0%} are right. "
            f"The path changes state {np.count_nonzero(np.diff(path))} times, and the "
            f"player really did so {np.count_nonzero(np.diff(truth))} times."
        )

    chances = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999, 0.9999]
    return Explorer(
        figure,
        update,
        "A track's steps above two strips, the true states and the Viterbi path, "
        "each blue when slow and orange when fast.",
        stay=steps("Assumed chance of staying", chances, 0.5),
    )
