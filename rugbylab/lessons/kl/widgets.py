"""Widgets for lesson 07. All use simulated or made-up matches."""

from functools import cache

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab.data import load
from rugbylab.lessons.controls import choice, slider, steps, tick
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots import epv as maps
from rugbylab.plots import kl as plots
from rugbylab.plots.pitch import pitch
from rugbylab.plots.theme import BLUE, DIVERGING, GREEN, GREY, INK, ORANGE, RED

SIDES = ["left", "middle", "right"]
# Five lanes, not mirrored, in the last 30 m and in the rest of the pitch.
LANES = epv.grid(rows=[-10, 70, 100], columns=[0, 14, 27, 41, 54, 68])


def _number(value: float, decimals: int = 3) -> str:
    return "∞" if np.isinf(value) else f"{value:z.{decimals}f}"


def reshape_the_bars() -> Explorer:
    """Which zones make a forecast bad?"""
    figure, (shares, chart) = panels(2, height=3.3)
    places = np.arange(3)
    happened = shares.bar(places - 0.2, 0, 0.4, color=BLUE, label="P: the next match")
    forecast = shares.bar(places + 0.2, 0, 0.4, color=ORANGE, label="Q: the forecast")
    shares.set(ylim=(0, 1.15), ylabel="Share of match EPV", title="Made-up shares")
    shares.set_xticks(places, SIDES)
    shares.legend(loc="upper center", ncols=2, columnspacing=1, borderaxespad=0)
    bars = chart.bar(SIDES, 0, 0.6)
    notes = [
        chart.text(p, 1.35, "", ha="center", color="white", size=20) for p in places
    ]
    chart.axhline(0, color=GREY, linewidth=1)
    chart.set(ylim=(-0.45, 1.6), ylabel="Term (nats)", title="Each zone's term")

    def split(left: int, middle: int) -> pd.Series:
        middle = min(middle, 100 - left)  # the left has first call on the 100%
        return epv.reward_distribution([left, middle, 100 - left - middle])

    def update(p_left: int, p_middle: int, q_left: int, q_middle: int) -> str:
        p, q = split(p_left, p_middle), split(q_left, q_middle)
        terms = epv.kl_terms(p, q)
        set_heights(happened, p)
        set_heights(forecast, q)
        set_heights(bars, terms.clip(upper=1.6))
        for bar, note, term in zip(bars, notes, terms, strict=True):
            bar.set_color(RED if term > 0 else GREEN)
            note.set_text("∞" if np.isinf(term) else "↑" if term > 1.6 else "")
        working = " + ".join(
            f"{a:.2f} × ln({a:.2f} / {b:.2f})" if a else "0"
            for a, b in zip(p, q, strict=True)
        )
        is_over = max(p_left + p_middle, q_left + q_middle) > 100
        return (
            f"KL = {working} = {_number(epv.kl_divergence(p, q))}\n"
            f"With P and Q swapped it would be {_number(epv.kl_divergence(q, p))}."
            + is_over
            * " Shares can't pass 100%, so the middle gets what remains."
        )

    return Explorer(
        figure,
        update,
        "Bars of two distributions over three zones, and each zone's term of the "
        "divergence. A term is largest where the forecast was far too low.",
        p_left=slider("P: left (%)", 0, 100, 50, 5),
        p_middle=slider("P: middle (%)", 0, 100, 30, 5),
        q_left=slider("Q: left (%)", 0, 100, 20, 5),
        q_middle=slider("Q: middle (%)", 0, 100, 40, 5),
    )


def smooth_the_forecast() -> Explorer:
    """How much of the answer comes from the smoothing?"""
    table = epv.EPV("EPV-19").fit(load("league_season")).match_epv_.loc["Team A"]
    p = epv.reward_distribution(table.iloc[2])
    q = epv.reward_distribution(table.iloc[1])
    tried: dict[float, float] = {}

    figure, (shares, curve) = panels(2, height=3.3, width_ratios=[3, 2])
    shares.bar(p.index - 0.2, p, 0.4, color=BLUE, label="P: third match")
    bars = shares.bar(q.index + 0.2, q, 0.4, color=ORANGE, label="Q: second match")
    shares.set(xlabel="Zone", ylabel="Share of match EPV", title="Team A (simulated)")
    shares.set(xticks=p.index[::2], ylim=(0, 1.2 * max(p.max(), q.max())))
    shares.legend(loc="upper center", ncols=2, borderaxespad=0)
    (trail,) = curve.plot([], [], "o-", color=GREY)
    (point,) = curve.plot([], [], "o", color=RED, markersize=10)
    curve.set(xscale="log", xlabel="Smoothing", ylabel="KL divergence (nats)")
    curve.set_xticks([1e-6, 1e-4, 1e-2, 1], ["0.000001", "0.0001", "0.01", "1"])
    curve.minorticks_off()
    curve.set(xlim=(4e-7, 2.5), ylim=(0, 4), title="The amounts you have tried")
    unseen = (p > 0) & (q == 0)

    def update(smoothing: float) -> str:
        kl, smoothed = epv.kl_divergence(p, q, smoothing), epv.smooth(q, smoothing)
        set_heights(bars, smoothed)
        point.set_data([smoothing], [kl])
        if smoothing:  # 0 has no place on a logarithmic axis
            tried[smoothing] = kl
            trail.set_data(*zip(*sorted(tried.items()), strict=True))
        return (
            f"New in the third match: zones {', '.join(map(str, p.index[unseen]))}. "
            f"In each, Q = {smoothing:g} / 19 = {smoothed[unseen].max():.2g}. "
            f"KL = {_number(kl)}"
        )

    options = {f"{s:f}".rstrip("0").rstrip("."): s for s in (0, 1e-6, 1e-4, 0.01, 0.1)}
    return Explorer(
        figure,
        update,
        "One match's shares beside a smoothed forecast, and the divergence against the "
        "amounts of smoothing that have been tried.",
        smoothing=steps("Smoothing", options | {"0.3": 0.3, "0.6": 0.6, "1": 1}, 0.01),
    )


def scout_a_team() -> Explorer:
    """How many matches should a scout watch, and does it matter whose?"""
    season = load("league_season")
    layouts: dict[str, str | epv.Zones] = {
        "Five lanes": LANES,
        "EPV-13": "EPV-13",
        "EPV-9": "EPV-9",
    }
    tables = {name: epv.EPV(z).fit(season).match_epv_ for name, z in layouts.items()}

    @cache
    def mean_kl(zones: str, others: bool) -> pd.Series:
        each = epv.next_match_divergences(tables[zones], other_teams=others)
        # The same matches at every point, so that only the forecast changes.
        late = each[each["match"] > 60]
        return late.groupby(["team", "previous"])["kl"].mean()

    figure, ax = panels(height=3.4)
    (own,) = ax.plot([], [], "o-", color=BLUE, label="Watching the team itself")
    (wrong,) = ax.plot([], [], "s--", color=ORANGE, label="Watching other teams")
    ax.set(xlim=(0.5, 10.5), xticks=range(1, 11), ylim=(0, 1.4))
    ax.set(xlabel="Previous matches pooled", ylabel="Mean KL divergence (nats)")
    ax.set_title("Simulated season, rounds 11 to 30")
    ax.legend(loc="upper right")

    def update(watched: int, team: str, zones: str) -> str:
        mine, theirs = (
            mean_kl(zones, others)[team].loc[:watched] for others in (False, True)
        )
        own.set_data(mine.index, mine)
        wrong.set_data(theirs.index, theirs)
        return (
            f"KL is {mine[watched]:.2f} after {watched} of {team}'s own matches. The "
            f"same number of another team's gives {theirs[watched]:.2f}."
        )

    return Explorer(
        figure,
        update,
        "Mean divergence against the number of matches watched, for the right team and "
        "for the wrong ones. The curves grow as more matches are watched.",
        watched=slider("Matches watched", 1, 10, 1),
        team=choice("Team", sorted(season["team"].unique()), "Team A"),
        zones=choice("Layout", list(layouts), "Five lanes"),
    )


def find_the_styles() -> Explorer:
    """Which teams really have a style?"""
    styles = epv.team_styles(epv.EPV(LANES).fit(load("league_season")).match_epv_)
    middles = maps.zone_middles(LANES).set_index("zone")

    figure, ax = panels(height=4.0)
    pitch(ax=ax, lines=False).set_title("Simulated season, attacking to the right")
    mesh = maps.shade_zones(styles.z.iloc[0], LANES, ax, plots.Z_LIMITS, DIVERGING)
    maps.outline_zones(LANES, ax, INK).set_linewidth(1.5)
    figure.colorbar(mesh, ax=ax, label="z-score")
    box = {"facecolor": "white", "pad": 2, "linewidth": 0}
    texts = [
        ax.text(x, y, "", ha="center", va="center", size=9, color=INK, bbox=box)
        for x, y in middles.to_numpy()
    ]

    def update(team: str, tested: bool) -> str:
        z = styles.z.loc[team]
        starred = styles.marked.loc[team] if tested else z.abs() > 1
        mesh.set_array(maps.cell_values(z, LANES))
        for text, number, star in zip(texts, z.index, starred, strict=True):
            score = f"{z[number]:+z.1f}".replace("-", "−")
            text.set_text(f"Zone {number}: {score}" + " ★" * star)
        zone = z.abs().idxmax()
        league = styles.shares[zone]
        rule = "beat the shuffles" if tested else "pass ±1"
        return (
            f"Zone {zone} is the most unusual: z = ({league[team]:.3f} − "
            f"{league.mean():.3f}) / {league.std():.3f} = {_number(z[zone], 1)}. "
            f"Zones that {rule} (★): {starred.sum()}."
        )

    return Explorer(
        figure,
        update,
        "One team's z-scores on a pitch of ten zones. Red zones give it more of its "
        "value than they give the league, and blue zones less.",
        team=choice("Team", list(styles.z.index), "Team A"),
        tested=tick("Star only what beats the shuffles"),
    )
