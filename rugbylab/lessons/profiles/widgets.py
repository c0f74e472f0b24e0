"""Widgets for lesson 09. All their data is simulated or made up."""

import functools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.patches import Rectangle

from rugbylab import hmm
from rugbylab.data import load, planted_transitions
from rugbylab.lessons.controls import choice, slider
from rugbylab.lessons.explorer import Explorer, panels, set_heights
from rugbylab.plots.hmm import state_colour, stationary_probabilities
from rugbylab.plots.profiles import state_key
from rugbylab.plots.theme import BLUE, INK, ORANGE, RED

STATE_NAMES = ["walk", "contact", "jog", "run", "sprint"]
ROUGH_STATES = {
    "step": {"mean": [0.7, 1.2, 2.2, 4.0, 6.5], "sd": [0.5, 0.7, 0.6, 0.8, 0.9]},
    "angle": {"concentration": [0.8, 0.3, 4, 8, 40]},
    "load": {"mean": [0.05, 0.35, 0.2, 0.35, 0.7], "sd": [0.03, 0.15, 0.06, 0.1, 0.15]},
}
COLOURS = [state_colour(state) for state in range(len(STATE_NAMES))]
SESSION = {
    "Attack 13v13": 10,
    "Broncos": 10,
    "Cage defence": 10,
    "Pole game": 10,
    "Arm wrestle": 10,
}


@functools.cache
def _model(table: str, *covariates: str) -> hmm.HMM:
    """The lesson's fit. Starting near the planted states only gets there sooner."""
    start = hmm.HMM.from_parameters(ROUGH_STATES, planted_transitions("Match"))
    return hmm.HMM(5, covariates=covariates).fit(load(table), start=start)


def _share_bars(ax: Axes, title: str) -> BarContainer:
    ax.set(ylim=(0, 80), ylabel="Share of time (%)", title=title)
    return ax.bar(STATE_NAMES, 0, color=COLOURS)


def _show_shares(bars: BarContainer, shares: pd.Series) -> str:
    set_heights(bars, 100 * shares)
    pairs = zip(STATE_NAMES, shares, strict=True)
    return ", ".join(f"{name} {share:.0%}" for name, share in pairs)


def bend_the_logit() -> Explorer:
    """How does a slope on one move change the time spent fast?"""
    rates = np.arange(110, 191)
    figure, (move, share) = panels(2)
    (chance,) = move.plot(rates, 0 * rates, color=BLUE)
    move.set(ylim=(0, 1), ylabel="Probability", title="Slow to fast, in one second")
    (long_run,) = share.plot(rates, 0 * rates, color=ORANGE)
    share.set(ylim=(0, 1), ylabel="Stationary probability", title="Time spent fast")
    for ax in (move, share):
        ax.set_xlabel("Heart rate (beats per minute), made-up player")

    def update(intercept: float, slope: float) -> str:
        logits = np.zeros((len(rates), 2, 2))
        logits[:, 0, 1] = intercept + slope * (rates - 150)
        logits[:, 1, 0] = np.log(0.3 / 0.7)
        M = hmm.transition_matrix(logits)
        chance.set_ydata(M[:, 0, 1])
        long_run.set_ydata(hmm.stationary_distribution(M)[:, 1])
        logit, at_170 = logits[rates == 170][0, 0, 1], M[rates == 170][0]
        term = f"{'−' if slope < 0 else '+'} {abs(slope):.2f} × 20"
        return (
            f"At 170: logit = {intercept:.1f} {term} = {logit:.1f}, so the odds are "
            f"{np.exp(logit):.2g} and the probability is {at_170[0, 1]:#.2g}.\n"
            f"Time spent fast = {at_170[0, 1]:#.2g} / ({at_170[0, 1]:#.2g} + 0.30) = "
            f"{hmm.stationary_distribution(at_170)[1]:#.2g}"
        )

    return Explorer(
        figure,
        update,
        "Two S-shaped curves against heart rate: the chance of speeding up, and the "
        "long-run share of time spent fast.",
        intercept=slider("Logit at 150 beats", -4.0, 1.0, -2.2, 0.1),
        slope=slider("Slope per beat", -0.1, 0.1, 0.04, 0.01),
    )


def raise_the_heart_rate() -> Explorer:
    """What do players do at each heart rate?"""
    model = _model("squad_drills", "heart_rate")
    figure, (curves, now) = panels(2, height=3.9, width_ratios=[4, 3])
    stationary_probabilities(model, "heart_rate", ax=curves, legend=False)
    curves.set(ylim=(0, 0.8), title="Simulated training")
    # The curves are uncovered as the slider moves, so the start gives nothing away.
    cover = Rectangle((150, 0), 100, 1, color="white", linewidth=0, zorder=2.2)
    curves.add_artist(cover)
    line = curves.axvline(150, color=INK, linestyle="--", linewidth=1, zorder=2.3)
    bars = _share_bars(now, "At this heart rate")

    def update(rate: int) -> str:
        at = {"heart_rate": rate}
        line.set_xdata([rate, rate])
        cover.set_x(rate)
        shares, spells = _show_shares(bars, model.stationary(at)), model.dwell_times(at)
        return (
            f"At {rate} beats per minute: {shares}.\n"
            f"An average walk lasts {spells[0]:.1f} s, and a sprint {spells[4]:.1f} s."
        )

    return Explorer(
        figure,
        update,
        "Stationary probabilities against heart rate, with bands, drawn as far as the "
        "chosen rate. Bars show the share of each state at that rate.",
        rate=slider("Heart rate (beats per minute)", 110, 190, 120, 5),
    )


def play_the_match() -> Explorer:
    """What do players do at each score and time?"""
    model = _model("squad_matches", "score_difference", "elapsed")
    figure, ax = panels()
    bars = _share_bars(ax, "Simulated matches")
    level = 100 * model.stationary({"score_difference": 0, "elapsed": 0})
    ax.plot(STATE_NAMES, level, "D", color=INK, mfc="white", label="At kick-off")
    ax.legend(loc="upper right")
    seen = load("squad_matches").drop_duplicates(["session", "time"])

    def update(lead: int, played: int) -> str:
        at = {"score_difference": lead, "elapsed": played / 100}
        ax.set_title(
            f"Simulated matches: a lead of {lead}, with {played}% played".replace(
                "-", "−"
            )
        )
        away = (seen[list(at)] - pd.Series(at)).abs()
        near = (away <= [4, 0.1]).all(axis=1).sum()
        support = (
            f"The matches spent {near / 60:.1f} minutes near this score and time."
            if near
            else "No match came near this score and time, so the model is guessing."
        )
        return f"{_show_shares(bars, model.stationary(at)).capitalize()}.\n{support}"

    return Explorer(
        figure,
        update,
        "Bars of the long-run share of each state at a chosen score and time, with "
        "diamonds for the shares at kick-off.",
        lead=slider("Lead (points)", -24, 24, 0, 6),
        played=slider("Share of the match played (%)", 0, 100, 0, 10),
    )


def compare_players() -> Explorer:
    """Did two players have the same match?"""
    matches = load("squad_matches")
    states = _model("squad_matches", "score_difference", "elapsed").predict(matches)
    so_far = hmm.cumulative_time(matches, states, names=STATE_NAMES) / 60
    tracks = dict(iter(so_far.groupby([matches["player"], matches["session"]])))
    minutes = np.unique(matches["time"]) / 60

    figure, axes = panels(2, height=3.9, sharey=True)
    lines = [[ax.plot([], [], color=colour)[0] for colour in COLOURS] for ax in axes]
    for ax in axes:
        ax.set(xlim=(0, 25), ylim=(0, 16), xlabel="Time (min)")
    axes[0].set_ylabel("Time so far in each state (min)")
    figure.legend(**state_key(STATE_NAMES), loc="outside upper center")

    def update(left: str, right: str, match: str) -> str:
        totals = []
        for ax, curves, player in zip(axes, lines, [left, right], strict=True):
            track = tracks[player, match]
            for curve, state in zip(curves, STATE_NAMES, strict=True):
                curve.set_data(minutes, track[state])
            ax.set_title(f"{player}, {match} (simulated)")
            ends = (f"{name} {end:.1f}" for name, end in track.iloc[-1].items())
            totals.append(f"{player}'s minutes: {', '.join(ends)}")
        return "\n".join(totals)

    players, sessions = (list(matches[name].unique()) for name in ("player", "session"))
    return Explorer(
        figure,
        update,
        "Two players' cumulative minutes in each state through one simulated match. "
        "The lines climb at different rates for each.",
        left=choice("Left player", players, "P01"),
        right=choice("Right player", players, "P02"),
        match=choice("Match", sessions, "Match 1"),
    )


def design_a_session() -> Explorer:
    """Which mix of five drills is most like a match?"""
    shares = hmm.training_against_matches(
        _model("squad_drills", "heart_rate"),
        load("squad_drills"),
        load("squad_matches"),
        names=STATE_NAMES,
    )["share"]
    drills, match, tried = shares.loc[list(SESSION)], shares.iloc[-1], []

    figure, ax = panels()
    bars = _share_bars(ax, "Your session (simulated drills)")
    ax.plot(STATE_NAMES, 100 * match, "D", color=RED, mfc="white", label="A match")
    ax.set_ylim(0, 55)
    ax.legend(loc="upper right")

    def update(**minutes: int) -> str:
        if not any(minutes.values()):
            _show_shares(bars, 0 * match)
            return "The session is empty. Give some drill a few minutes."
        session = hmm.mix_profile(drills, minutes)
        tried.append(100 * hmm.profile_distance(session, match))
        squares = " + ".join(f"{100 * abs(gap):.1f}²" for gap in session - match)
        return (
            f"{sum(minutes.values())} minutes: {_show_shares(bars, session)}.\n"
            f"Distance = √({squares}) = {tried[-1]:.1f} percentage points. Your best "
            f"so far is {min(tried):.1f}."
        )

    return Explorer(
        figure,
        update,
        "Bars of a session's share of time in each state, with diamonds for a match. "
        "Equal minutes of five drills give too little running and too much contact.",
        **{name: slider(f"{name} (min)", 0, 40, SESSION[name]) for name in SESSION},
    )
