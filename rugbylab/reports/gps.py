"""What were the players doing, second by second? The page of the GPS template."""

from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from rugbylab import hmm
from rugbylab._core.checks import as_list, listing, require_count
from rugbylab._core.notes import quiet_notes
from rugbylab.data import gps_quality
from rugbylab.plots import hmm as plots
from rugbylab.plots import profiles as profile_plots
from rugbylab.reports.gps_effects import add_conditions, add_covariate
from rugbylab.reports.page import Report
from rugbylab.reports.recordings import (
    Labels,
    recorded_covariates,
    shared_streams,
    usable_movement,
    with_labels,
)
from rugbylab.reports.sources import describe_source

CITATION = (
    "Watson et al. (2025), Research Quarterly for Exercise and Sport 96(1), 34-52"
)
MOST_GROUPS_DRAWN = 24
MOST_PLAYERS_DRAWN = 3
PACES = {
    0.4: "standing",
    0.8: "shuffling",
    1.8: "walking",
    3.3: "jogging",
    5.5: "running",
}
HARD_LOAD = 2  # times the usual load per metre

Files = str | Path | Sequence[str | Path]


def describe_files(files: Files) -> str:
    """Name a file, a folder or a list of them."""
    paths = [files] if isinstance(files, str | Path) else list(files)
    if len(paths) == 1:
        return describe_source(paths[0])
    return f"Data: {listing(Path(path).name for path in paths)}"


def gps_report(
    fixes: pd.DataFrame,
    source: str,
    *,
    n_states: int = 4,
    labels: Labels | None = None,
    covariates: Sequence[str] = (),
    matches: Sequence[str] = (),
    random_state: int = 0,
) -> Report:
    """Check the recordings, fit one model to all that pass, and profile them.

    ``labels`` gives a recording's player and session, and ``matches`` names the
    sessions that are matches. The page opens with how those differ from the other
    sessions or, without them, how the sessions differ from each other.
    """
    require_count(n_states, "n_states", least=2)
    report = Report("What were the players doing, second by second?", source)
    report.notes += fixes.attrs.get("notes", [])
    quality = gps_quality(fixes)
    moves = with_labels(
        report, usable_movement(report, fixes, quality), labels or {}, quality
    )
    streams = shared_streams(report, moves)
    recorded = recorded_covariates(report, moves, covariates)
    complete = [name for name in recorded if recorded[name].all()]
    model = hmm.HMM(n_states, streams, complete, random_state=random_state)
    with quiet_notes():  # the page gives the model's notes and problems itself
        states = model.fit(moves).predict(moves)
        kinds = _state_table(model, moves, states)
        names = list(kinds.index)
        by_session = hmm.time_in_state(moves, states, "session", names=names)
        match_names = _known_sessions(as_list(matches), by_session.index)
        methods = [add_conditions(report, moves, states, names, match_names)]
        for name, has_it in recorded.items():
            methods.append(
                add_covariate(report, model, name, moves[has_it], names, len(recorded))
            )
        _add_states(report, kinds, moves, states)
        _add_players(report, moves, states, names)
        _add_sessions(report, by_session, match_names)
        _add_checks(report, model, moves, quality)
    report.summary += [f"Caution: {problem}" for problem in model.problems_]
    report.summary.append(
        "The states were learnt from these recordings, so don't compare them with "
        "those on another page. To compare sessions, analyse their files together."
    )
    report.notes += model.notes_
    report.methods = " ".join(filter(None, [_methods(model, moves), *methods]))
    return report


def _state_table(
    model: hmm.HMM, moves: pd.DataFrame, states: pd.Series
) -> pd.DataFrame:
    """Describe each state, under the short name that the page gives it."""
    turns = np.degrees(moves["angle"].abs())
    table = pd.DataFrame(
        {
            "Time (%)": 100 * states.value_counts(normalize=True),
            "Speed (m/s)": moves["step"].groupby(states).mean(),
            "Usual turn (°)": turns.groupby(states).median(),
            "Usual spell (s)": model.dwell_times(),
        }
    )
    words = table["Speed (m/s)"].map(_pace)
    if "load" in model.streams_:
        table["Load per second"] = moves["load"].groupby(states).mean()
        load = table["Load per second"]
        # A high load at a low speed is the paper's sign of contact.
        usual = table["Speed (m/s)"] * moves["load"].mean() / moves["step"].mean()
        words[(load > moves["load"].mean()) & (load > HARD_LOAD * usual)] = "high load"
    words[table["Time (%)"].isna()] = "unused"
    return table.set_axis([f"{state} {word}" for state, word in words.items()])


def _pace(speed: float) -> str:
    return next((name for top, name in PACES.items() if speed < top), "sprinting")


def _add_states(
    report: Report, kinds: pd.DataFrame, moves: pd.DataFrame, states: pd.Series
) -> None:
    names = list(kinds.index)
    squad = hmm.time_in_state(
        moves.assign(who="all players"), states, "who", names=names
    )
    for name, (share, speed, turn, spell, *_) in kinds.dropna(
        subset="Time (%)"
    ).iterrows():
        number, word = name.split(" ", 1)
        way = "mostly straight" if turn < 15 else "changing direction"
        pace = _pace(speed)
        words = "standing about" if pace == "standing" else f"{pace} pace, {way}"
        hard = ", with a high load that may be contact" if word == "high load" else ""
        lower, upper = (100 * squad[end, name].item() for end in ("lower", "upper"))
        limits = (
            f" (95% interval {lower:.0f}% to {upper:.0f}%)" if upper > lower else ""
        )
        report.summary.append(
            f"State {number}: {words} ({speed:.1f} m/s){hard}. It takes {share:.0f}% "
            f"of the time{limits}, for about {spell:.0f} s at a stretch."
        )
    report.add_section(
        "The kinds of movement",
        "Each second is put in one kind of movement, or state, judged with the seconds "
        "around it. The names are only a guide, taken from each state's averages.",
    )
    decimals = {name: 2 if name == "Load per second" else 1 for name in kinds}
    report.add_table("States", kinds, decimals)


def _add_players(
    report: Report, moves: pd.DataFrame, states: pd.Series, names: list[str]
) -> None:
    profiles = hmm.time_in_state(moves, states, "player", names=names)
    fastest = 100 * profiles["share", names[-1]]
    if len(fastest) > 1:
        report.summary.append(
            f"Time in the fastest state runs from {fastest.min():.0f}% "
            f"({fastest.idxmin()}) to {fastest.max():.0f}% ({fastest.idxmax()}). That "
            "describes these recordings, and is not a test of fitness or effort."
        )
    report.add_section(
        "Player by player",
        "The bars share out each player's time. A 95% interval is drawn only for a "
        "player with several sessions.",
    )
    _add_profiles(report, profiles, "player")

    shown = moves["recording"].isin(moves["recording"].unique()[:MOST_PLAYERS_DRAWN])
    first = moves[shown].assign(player=moves["recording"], session="")
    report.add_section(
        "When and where",
        f"For up to {MOST_PLAYERS_DRAWN} recordings: the minutes built up in each "
        "state, so that a steep line is a busy spell, and the first 500 s of the path.",
    )
    axes = profile_plots.cumulative_grid(first, states[shown], names)
    report.add_figure(axes, "Time so far in each state, through each recording.")
    axes = profile_plots.track_grid(first, states[shown], names)
    report.add_figure(axes, "The start of each path, coloured by state.")


def _add_profiles(report: Report, profiles: pd.DataFrame, by: str) -> None:
    drawn = profile_plots.state_shares(profiles.head(MOST_GROUPS_DRAWN))
    if len(profiles) > MOST_GROUPS_DRAWN:
        drawn.set_xlabel(f"The first {MOST_GROUPS_DRAWN} of {len(profiles)}")
    report.add_figure(drawn, f"The share of time in each state, by {by}.")
    minutes = profiles["minutes"].rename_axis(index=None, columns=None)
    report.add_table(f"Minutes by {by}", minutes, decimals=1)


def _known_sessions(matches: list[Hashable], sessions: pd.Index) -> list[Hashable]:
    if unknown := [name for name in matches if name not in sessions]:
        raise ValueError(
            f"There is no usable session {listing(unknown)} among "
            f"{listing(sessions)}. Label each recording with its session."
        )
    return matches


def _add_sessions(
    report: Report, profiles: pd.DataFrame, matches: list[Hashable]
) -> None:
    if len(profiles) > 1:
        report.add_section(
            "Session by session",
            "The bars share out each session's time. A 95% interval is drawn only for "
            "a session with several players.",
        )
        _add_profiles(report, profiles, "session")
    drills = profiles["share"].drop(matches)
    if not matches or drills.empty:
        report.notes.append(
            "No mix of drills was worked out: that needs drills and a match."
        )
        return
    minutes = profiles["minutes"].loc[matches].sum()
    match = minutes / minutes.sum()
    mix = hmm.closest_mix(drills, match).sort_values(ascending=False)
    mixed = hmm.mix_profile(drills, mix)
    parts = ", ".join(
        f"{share:.0%} {name}" for name, share in mix[mix >= 0.005].items()
    )
    report.summary.append(
        f"The session most like a match would be {parts}. It differs from the matches "
        f"by up to {100 * (mixed - match).abs().max():.0f} percentage points in a "
        "state. The mix is tuned to these recordings, so expect a looser fit next time."
    )
    both = pd.DataFrame({"Matches": match, "Closest mix": mixed}).T
    report.add_table("Closest mix of drills (%)", 100 * both, decimals=0)


def _add_checks(
    report: Report, model: hmm.HMM, moves: pd.DataFrame, quality: pd.DataFrame
) -> None:
    r = hmm.autocorrelation(model.residuals(moves)["step"], moves, 1)["r"].iloc[0]
    report.add_section(
        "For the analyst: the states",
        "The grey bars are all the seconds, and each curve is one state's part.",
    )
    axes = plots.all_densities(model, moves)
    report.add_figure(axes, "Each state's steps, turns and any load.")
    report.add_section(
        "For the analyst: checks",
        "If the model were exactly right, the dots would lie on the line and the bars "
        f"in the grey band. One second's step residual has r = {r:.2f} with the next. "
        "Above 0, speed changes more smoothly than the states allow.",
    )
    axes = plots.residual_checks(model, moves)
    report.add_figure(axes, "QQ plots and autocorrelations of the residuals.")
    estimates = model.intervals().drop("transition", errors="ignore")
    if not _has_intervals(moves):
        estimates = estimates[["estimate"]]
        report.notes.append("One player in one session gives no intervals.")
    else:
        report.notes += estimates.attrs["notes"]
    if "by" in estimates and (estimates["by"] == "boundary").any():
        report.notes.append(
            "A state parameter with no interval is at its boundary, such as a zero "
            "mass of 0."
        )
    report.add_table(
        "State parameters", estimates.drop(columns=["by", "df"], errors="ignore")
    )
    shown = ["hz", "seconds", "gaps", "jumps", "distance", "top_speed", "usable"]
    report.add_table("Recordings", quality[shown].rename_axis(None), decimals=1)


def _has_intervals(moves: pd.DataFrame) -> bool:
    return moves[["player", "session"]].nunique().max() > 1


def _methods(model: hmm.HMM, moves: pd.DataFrame) -> str:
    load = " and load (gamma)" if "load" in model.streams_ else ""
    text = (
        "Positions were projected to UTM and resampled to 1 Hz. Dropouts and "
        "impossible speeds were treated as missing, and recordings with more than 10% "
        f"missing were excluded. After {CITATION}, a hidden Markov model with "
        f"{model.n_states} states was fitted to step length (gamma), turning angle "
        f"(von Mises){load}, with a zero mass for any gamma variable that had zeros. "
        "The number of states was set by the analyst. The likelihood was maximised "
        f"from {len(model.starts_)} starting values (seed {model.random_state}; "
        f"log-likelihood {model.log_likelihood_:,.1f}), and states were decoded by "
        "the Viterbi algorithm."
    )
    if _has_intervals(moves):
        text += f" Intervals came from {model.intervals().attrs['method']}."
    return text
