"""Widgets for lesson 01. Those with data use the simulated backs."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from rugbylab._core.notes import quiet_notes
from rugbylab.data import load, planted_truth
from rugbylab.lessons.controls import Button, TickBoxes, choice, slider, steps
from rugbylab.lessons.explorer import Explorer, panels
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED, SKY, label_rows
from rugbylab.selection import (
    CFS,
    Search,
    best_first,
    cut_points,
    entropy,
    gain_needed,
    information_gain,
    merit,
    uncertainties,
)

SHORTLIST = [
    "player_load_2d",
    "player_load",
    "player_load_vertical",
    "player_load_sideways",
    "quick_play_the_balls",
    "carry_runs",
    "relative_collisions",
    "collisions",
    "high_speed_distance",
    "high_speed_efforts",
]


def _shortlist() -> tuple[np.ndarray, np.ndarray, Search]:
    """The relevance of each of the ten, the redundancy of each pair, and the search."""
    backs = load("backs")
    X, y = backs[SHORTLIST], backs["level"]
    relevance, redundancy = uncertainties(X, y, cut_points(X, y))
    pairs = np.array([redundancy(j) for j in range(len(SHORTLIST))])
    return relevance, pairs, best_first(relevance, redundancy)


def _terms(
    members: Sequence[int], relevance: np.ndarray, pairs: np.ndarray
) -> tuple[int, float, float]:
    """A subset's size, mean relevance and mean redundancy."""
    between = [pairs[pair] for pair in combinations(members, 2)] or [0]
    return len(members), relevance[list(members)].mean(), float(np.mean(between))


def _set_widths(ax: Axes, widths: np.ndarray, colours: np.ndarray) -> None:
    for bar, width, colour in zip(ax.containers[0], widths, colours, strict=True):
        bar.set(width=width, color=colour)


def drag_a_cut() -> Explorer:
    """Where does one cut tell most about a player's level?"""
    backs = load("backs")
    is_senior = (backs["level"] == "Senior").to_numpy()
    units = {
        "player_load_2d": "arbitrary units",
        "high_speed_distance": "m",
        "heart_rate_60s": "beats/min",
    }
    heights = is_senior + np.random.default_rng(0).uniform(-0.3, 0.3, len(backs))

    figure, (strip, curve) = panels(2)
    dots = strip.scatter(heights, heights, 9, np.where(is_senior, BLUE, ORANGE), lw=0)
    knife = strip.axvline(0, color=RED)
    strip.set_yticks([0, 1], ["Academy", "Senior"])
    strip.set_title("Simulated backs: a dot for each row")
    strip.xaxis.set_animated(True)  # each indicator has its own scale
    (gains,) = curve.plot([], [], color=INK, linewidth=1.5, label="Gain")
    (needs,) = curve.plot([], [], "--", color=GREY, label="Gain needed")
    (current,) = curve.plot([], [], "o", color=RED, markersize=9)
    curve.set(xlim=(0, 100), ylim=(0, 0.3), title="Every cut so far")
    curve.set(xlabel="Rows below the cut (%)", ylabel="Information gain (bits)")
    curve.legend(loc="upper right")

    def update(share: int, name: str) -> str:
        x = backs[name].to_numpy()
        values = np.unique(x)
        cuts = (values[1:] + values[:-1]) / 2
        is_class = np.array([is_senior, ~is_senior], dtype=int)
        below, above = is_class @ (x[:, None] <= cuts), is_class @ (x[:, None] > cuts)
        gain, need = (
            information_gain(below, above),
            gain_needed(below, above, len(cuts)),
        )
        shares = 100 * below.sum(axis=0) / len(x)
        i = abs(shares - share).argmin()

        dots.set_offsets(np.column_stack([x, heights]))
        strip.set(xlim=(x.min() - 5, x.max() + 5), xlabel=f"{name} ({units[name]})")
        knife.set_xdata([cuts[i], cuts[i]])
        gains.set_data(shares[: i + 1], gain[: i + 1])  # the rest is to be predicted
        needs.set_data(shares, need)
        current.set_data([shares[i]], [gain[i]])
        sides = below[:, i], above[:, i]
        after = " − ".join(f"{s.sum() / len(x):.2f} × {entropy(s):.3f}" for s in sides)
        return (
            f"Below {cuts[i]:.1f}: {below[0, i]} senior, {below[1, i]} academy. "
            f"Above: {above[0, i]} senior, {above[1, i]} academy.\n"
            f"Gain = {entropy(sum(sides)):.3f} − {after} = {gain[i]:.3f} bits, "
            f"{'more' if gain[i] > need[i] else 'less'} than the {need[i]:.3f} needed."
        )

    return Explorer(
        figure,
        update,
        "Left: senior and academy rows along one indicator, with a line that cuts "
        "them. Right: the information gain of each cut so far, and the gain needed.",
        share=slider("Rows below the cut (%)", 1, 99, 3),
        name=choice("Indicator", list(units), "player_load_2d"),
    )


def weigh_a_subset() -> Explorer:
    """When is one more indicator worth having?"""
    sizes = np.arange(1, 21)
    figure, ax = panels()
    (fresh,) = ax.plot([], [], "--", color=GREY, label="If none overlapped")
    (line,) = ax.plot([], [], color=BLUE, label="With this much redundancy")
    (current,) = ax.plot([], [], "o", color=RED, markersize=10)
    ax.set(xlim=(0.5, 20.5), ylim=(0, 1.4), xticks=[1, 5, 10, 15, 20])
    ax.set(xlabel="Number of indicators, k", ylabel="Merit")
    ax.legend(loc="upper left")

    def update(k: int, r_cf: float, r_ff: float) -> str:
        fresh.set_data(sizes, merit(sizes, r_cf, 0))
        line.set_data(sizes, merit(sizes, r_cf, r_ff))
        score = merit(k, r_cf, r_ff)
        current.set_data([k], [score])
        return (
            f"Merit = {k} × {r_cf:.2f} / √({k} + {k} × {k - 1} × {r_ff:.2f}) = "
            f"{score:.3f}. One more like these would add "
            f"{merit(k + 1, r_cf, r_ff) - score:z.3f}."
        )

    return Explorer(
        figure,
        update,
        "Merit against the number of indicators, with the chosen redundancy and with "
        "none.",
        k=slider("Indicators, k", 1, 20, 4),
        r_cf=slider("Mean relevance", 0.0, 0.3, 0.2, 0.01),
        r_ff=slider("Mean redundancy", 0.0, 1.0, 0.3, 0.05),
    )


def beat_the_search() -> Explorer:
    """Can you choose a better subset than the computer?"""
    relevance, pairs, search = _shortlist()
    target = search.merit

    figure, (left, middle, right) = panels(3, height=3.9, width_ratios=[3, 4, 1.7])
    left.barh(range(10), relevance)
    label_rows(left, [f"{name}  {j + 1}" for j, name in enumerate(SHORTLIST)])
    left.set(title="Relevance", xlabel="SU with level")
    middle.imshow(pairs, cmap="Oranges", vmin=0, vmax=0.6, aspect="auto")
    (marks,) = middle.plot([], [], "o", color=INK, markersize=5)
    middle.set_xticks(range(10), [str(j + 1) for j in range(10)])
    middle.set(yticks=[], ylim=left.get_ylim(), title="Redundancy (simulated)")
    middle.set_xlabel("Darker is more. Dots are your pairs")
    (bar,) = right.bar("Yours", 0, color=BLUE)
    right.bar("Search", target, color=GREY)
    right.set(title="Merit", ylim=(0, 0.3))

    def update(ticked: tuple[str, ...]) -> str:
        is_in = np.isin(SHORTLIST, ticked)
        is_pair = np.tril(np.outer(is_in, is_in), -1)
        _set_widths(left, relevance, np.where(is_in, BLUE, PALE))
        marks.set_data(*is_pair.T.nonzero())
        if not ticked:
            bar.set_height(0)
            return "With nothing ticked the merit is 0."
        k, r_cf, r_ff = _terms(np.flatnonzero(is_in).tolist(), relevance, pairs)
        bar.set_height(merit(k, r_cf, r_ff))
        return (
            f"Merit = {k} × {r_cf:.3f} / √({k} + {k} × {k - 1} × {r_ff:.3f}) = "
            f"{merit(k, r_cf, r_ff):.4f}. The search reaches {target:.4f}."
        )

    return Explorer(
        figure,
        update,
        "The relevance of ten indicators, a grid of their redundancy, and the merit "
        "of the ticked ones beside the search's. The first four overlap heavily.",
        ticked=TickBoxes("Your subset", SHORTLIST, SHORTLIST[:4]),
    )


def step_through_the_search() -> Explorer:
    """What does best-first search weigh up at each step?"""
    relevance, pairs, search = _shortlist()
    trace = search.trace

    figure, (options, path) = panels(2, height=3.9)
    options.barh(range(10), 0)
    record = options.axvline(0, color=INK, linestyle="--", linewidth=1)
    label_rows(options, SHORTLIST)
    options.set(xlim=(0, 0.3), xlabel="Merit with it added (dashes: the record)")
    options.set_title("The options (simulated backs)")
    (line,) = path.plot([], [], "o-", color=RED)
    path.set(xlim=(0.5, len(trace) + 0.5), ylim=(0.1, 0.3), xticks=trace.index[::2])
    path.set(xlabel="Step", ylabel="Merit", title="The best option at each step")

    def update(step: int) -> str:
        parent, added, score, best, n_subsets = trace.loc[step]
        before = trace["best_merit"].get(step - 1, 0)
        merits = np.zeros(len(SHORTLIST))
        for j in set(range(len(SHORTLIST))) - set(parent):
            merits[j] = merit(*_terms([*parent, j], relevance, pairs))
        _set_widths(options, merits, np.where(np.arange(10) == added, RED, GREY))
        record.set_xdata([before, before])
        line.set_data(trace.index[:step], trace["merit"].iloc[:step])
        members = ", ".join(SHORTLIST[j] for j in parent) or "nothing"
        verdict = "a new record" if best > before else f"short of {best:.4f}"
        return (
            f"Adding {SHORTLIST[added]} gives {score:.4f}, {verdict}. Subsets scored "
            f"so far: {n_subsets}.\nThis step started from {members}."
        )

    return Explorer(
        figure,
        update,
        "Left: the merit from adding each indicator at one step. Right: the merit "
        "climbs over the steps, then levels off.",
        step=slider("Step", 1, len(trace), 1),
    )


def change_the_sample() -> Explorer:
    """Would other players have given the same list?"""
    backs, truth = load("backs"), planted_truth("backs")
    squads = backs.groupby("level")["player"].unique()
    rows, families = truth["family"].factorize()
    places = np.column_stack([truth.groupby("family").cumcount(), rows])
    colours = {"planted": BLUE, "echo": SKY, "noise": ORANGE}

    figure, ax = panels(height=4.3)
    ax.scatter(*places.T, 60, truth["role"].map(colours), marker="s", lw=0)
    rings = ax.scatter([], [], 190, marker="o", fc="none", ec=INK, lw=1.5)
    label_rows(ax, families)
    ax.tick_params(labelsize=9)
    ax.set(xticks=[], title="The 157 indicators of the simulated backs, by family")
    keys = [Line2D([], [], ls="", marker="s", c=c, label=r) for r, c in colours.items()]
    keys.append(Line2D([], [], ls="", marker="o", c=INK, mfc="none", label="chosen"))
    ax.legend(handles=keys, loc="lower right")

    @cache  # each list is wanted again, as the previous one
    def choose(size: int, draw: int) -> set[str]:
        rng = np.random.default_rng(draw)
        players = [rng.permutation(list(squad))[:size] for squad in squads]
        sample = backs[backs["player"].isin(np.concatenate(players))]
        with quiet_notes():  # the readout has the count
            model = CFS().fit(sample[truth.index], sample["level"])
        return set(model.get_feature_names_out())

    def update(size: int, draw: int) -> str:
        now = choose(size, draw + 1)
        is_chosen = truth.index.isin(now)
        rings.set_offsets(places[is_chosen])
        roles = truth["role"][is_chosen].tolist()
        counts = ", ".join(f"{roles.count(role)} {role}" for role in colours)
        readout = f"Chosen: {len(now)} ({counts})."
        if not draw:
            return readout
        kept = now & choose(size, draw)
        return f"{readout} In the previous sample's list too: {len(kept)}."

    return Explorer(
        figure,
        update,
        "A square for each indicator, in rows by family, with rings round those "
        "chosen for one sample of players.",
        size=steps("Players at each level", [5, 10, 15, 20, 30, 40], 20),
        draw=Button("Draw other players"),
    )
