"""Widgets for lesson 10. All their data is simulated."""

import numpy as np
from scipy import stats

from rugbylab.data.simulate.placement import simulate_preseason
from rugbylab.lessons.controls import choice, slider, steps
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.lessons.own_data import studies
from rugbylab.plots.theme import BLUE, GREY, INK, ORANGE, PALE, RED


def mistype_a_cell() -> Explorer:
    """How much harm can one wrong cell do?"""
    truth = simulate_preseason().sample(frac=1, random_state=0)
    distance, effort = (truth[name].to_numpy() for name in ["Distance", "Effort"])
    slips = {"Nothing": 1, "Typed in km": 0.001, "Counted twice": 2, "Extra 0": 10}

    figure, ax = panels()
    cloud = ax.scatter([], [], color=BLUE, s=20)
    wrong = ax.scatter([], [], color=RED, s=70, marker="D", label="The one cell")
    (line,) = ax.plot([], [], color=INK, linewidth=1.5, label="Best straight line")
    ax.set(ylim=(1200, 3600), xlabel="Distance (m)", ylabel="Effort (AU)")
    ax.set_title("A simulated pre-season")
    ax.legend(loc="lower right")
    ax.xaxis.set_animated(True)  # it stretches to reach the wrong cell

    def update(factor: float, rows: int) -> str:
        x, y = distance[:rows].copy(), effort[:rows]
        x[0] *= factor
        fit, right = stats.linregress(x, y), stats.linregress(distance[:rows], y)
        ends = np.array([-1000, max(40_000, 1.1 * x[0])])
        cloud.set_offsets(np.c_[x, y][1:])
        wrong.set_offsets([[x[0], y[0]]])
        line.set_data(ends, fit.intercept + fit.slope * ends)
        ax.set_xlim(*ends)
        return (
            f"{distance[0]:,.0f} m is typed as {x[0]:,.0f}. r = {fit.rvalue:.2f}, "
            f"and should be {right.rvalue:.2f}.\nMean {x.mean():,.0f} m, median "
            f"{np.median(x):,.0f} m. They should be {distance[:rows].mean():,.0f} m "
            f"and {np.median(distance[:rows]):,.0f} m."
        )

    return Explorer(
        figure,
        update,
        "Effort against distance, with the best straight line. One cell is marked, and "
        "moves when it is mistyped.",
        factor=choice("What went wrong", slips, 1),
        rows=steps("Rows", [12, 24, 48, 144], 144),
    )


def lose_some_cells() -> Explorer:
    """When do empty cells change the answer?"""
    rng = np.random.default_rng(0)
    jumps, luck = rng.normal(38, 4, 2000), rng.normal(0, 3, 2000)
    reasons = {"Bad luck": luck, "Tired players sit out": luck + jumps}
    edges = np.arange(-1, 55, 2)

    figure, ax = panels()
    ax.stairs(
        np.histogram(jumps, edges)[0], edges, color=PALE, fill=True, label="Truth"
    )
    (bars,) = ax.plot(
        [], [], color=BLUE, drawstyle="steps-mid", label="What you analyse"
    )
    ax.axvline(jumps.mean(), color=GREY, linewidth=1.5, label="True mean")
    mean = ax.axvline(0, color=RED, linestyle="--", label="Your mean")
    ax.set(xlim=(-2, 54), ylim=(0, 1300), xlabel="Jump height (cm)", ylabel="Tests")
    ax.set_title("2,000 simulated jump tests")
    ax.legend(loc="upper left", bbox_to_anchor=(0.12, 1))

    def update(percent: int, reason: str, remedy: str) -> str:
        lost = len(jumps) * percent // 100
        seen = jumps[np.argsort(reasons[reason])[lost:]]
        filling = {"Fill with the mean": seen.mean(), "Fill with 0": 0.0}
        if remedy in filling:
            seen = np.r_[seen, np.full(lost, filling[remedy])]
        bars.set_data(edges[:-1] + 1, np.histogram(seen, edges)[0])
        mean.set_xdata([seen.mean()] * 2)
        return (
            f"You get a mean of {seen.mean():.1f} cm and an SD of "
            f"{seen.std(ddof=1):.1f} cm. The truth is {jumps.mean():.1f} cm and "
            f"{jumps.std(ddof=1):.1f} cm."
        )

    remedies = ["Leave them out", "Fill with the mean", "Fill with 0"]
    return Explorer(
        figure,
        update,
        "A histogram of jump heights, true and as analysed, with an upright line at "
        "the mean of each.",
        percent=slider("Cells empty (%)", 0, 50, 30, 5),
        reason=choice("Why", list(reasons), "Bad luck"),
        remedy=choice("What you do", remedies, remedies[0]),
    )


def repeat_the_players() -> Explorer:
    """How often does a t-test find a difference that isn't there?"""
    rng = np.random.default_rng(0)
    squads, players, most_weeks = 1000, 24, 12
    usual = rng.normal(size=(squads, players, 1))
    weekly = rng.normal(size=(squads, players, most_weeks))

    figure, (one, many) = panels(2, width_ratios=[3, 2])
    groups = [
        one.plot([], [], marker, color=colour, markersize=4, label=name)[0]
        for name, colour, marker in [("Forwards", BLUE, "o"), ("Backs", ORANGE, "s")]
    ]
    one.set(xlim=(0, 25), ylim=(22, 56), xlabel="Player", ylabel="Jump height (cm)")
    one.set_title("One simulated squad")
    one.legend(loc="upper left", ncols=2)
    bars = many.bar(["Every row", "Players' means"], 0, color=[RED, BLUE])
    many.axhline(5, color=INK, linestyle="--", linewidth=1)
    many.set(ylim=(0, 65), ylabel="False alarms (%)", title="1,000 such squads")

    def update(weeks: int, alike: float) -> str:
        z = np.sqrt(alike) * usual + np.sqrt(1 - alike) * weekly[..., :weeks]
        numbers = np.repeat(np.arange(1, players + 1), weeks).reshape(2, -1)
        rows, means = z.reshape(squads, 2, -1), z.mean(axis=2).reshape(squads, 2, -1)
        for group, x, y in zip(groups, numbers, rows[0], strict=True):
            group.set_data(x, 38 + 4 * y)
        alarms = [
            100 * (stats.ttest_ind(v[:, 0], v[:, 1], axis=1).pvalue <= 0.05).mean()
            for v in (rows, means)
        ]
        set_heights(bars, alarms)
        count = players * weeks
        return (
            f"{count} rows are worth {count} / (1 + {weeks - 1} × {alike:.1f}) = "
            f"{count / (1 + (weeks - 1) * alike):.0f}. False alarms: {alarms[0]:.0f}% "
            f"from every row, {alarms[1]:.0f}% from players' means."
        )

    return Explorer(
        figure,
        update,
        "Left: each player's weekly jumps, in clusters. Right: the false alarms from a "
        "t-test on every row, and from one on players' means.",
        weeks=slider("Weeks", 1, most_weeks, 1),
        alike=slider("Likeness of a player's weeks (ρ)", 0.0, 1.0, 0.8, 0.1),
    )


def collect_more_data() -> Explorer:
    """How far apart are the answers of clubs that differ only in their luck?"""
    results = {method: studies.answers(method) for method in studies.STUDIES}
    places = (
        np.arange(len(studies.SIZES)) + np.linspace(-0.15, 0.15, studies.CLUBS)[:, None]
    )

    figure, ax = panels()
    (dots,) = ax.plot([], [], "o", color=BLUE, markersize=5, alpha=0.7, clip_on=False)
    (path,) = ax.plot([], [], "D-", color=RED, clip_on=False)
    mark = ax.axhline(0, color=GREY, linestyle="--", linewidth=1.5)
    name = ax.text(2.48, 0, "", ha="right", va="bottom", color=INK)
    ax.set_xticks(range(len(studies.SIZES)), map(str, studies.SIZES))
    ax.set(
        xlim=(-0.5, 2.5), title=f"{studies.CLUBS} simulated clubs. Yours is the line"
    )

    def update(method: str, club: int) -> str:
        study, table = studies.STUDIES[method], results[method]
        dots.set_data(places.ravel(), table.to_numpy().ravel())
        path.set_data(places[club - 1], table.iloc[club - 1])
        height, words = study.mark or (-1, "")
        mark.set_ydata([height] * 2)
        name.set(y=max(height, 0), text=words)
        ax.set(ylim=(0, study.top), xlabel=study.counted, ylabel=study.answer)
        ranges = "; ".join(
            f"{studies.usual_range(table[size])} with {size}" for size in studies.SIZES
        )
        return f"The middle 16 clubs get {ranges} {study.counted.lower()}."

    return Explorer(
        figure,
        update,
        "Twenty simulated clubs' answers with 10, 30 and 90 players, matches or "
        "minutes. A line follows one club.",
        method=choice("Method", list(results), "HMM"),
        club=slider("Your club", 1, studies.CLUBS, 1),
    )
