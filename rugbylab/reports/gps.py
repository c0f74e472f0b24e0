"""What were the players doing, second by second? The page of the GPS template."""

from collections.abc import Hashable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.base import clone

from rugbylab import hmm
from rugbylab._core.checks import as_list, listing, require_count
from rugbylab._core.notes import quiet_notes
from rugbylab.data import gps_quality
from rugbylab.plots import hmm as plots
from rugbylab.plots import profiles as profile_plots
from rugbylab.reports.page import Report
from rugbylab.reports.recordings import (
    COVARIATES,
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
UNITS = {"heart_rate": "beats a minute", "minutes": "minutes"}
FEWEST_PLAYERS = 3  # to test a covariate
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
    sessions that are matches.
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
        names = _add_states(report, model, moves, states)
        _add_players(report, moves, states, names)
        _add_sessions(report, moves, states, names, as_list(matches))
        for name, has_it in recorded.items():
            _add_covariate(report, model, name, moves[has_it], names, len(recorded))
        _add_checks(report, model, moves, quality)
    report.summary += [f"Caution: {problem}" for problem in model.problems_]
    report.summary.append(
        "The states were learnt from these recordings, so don't compare them with "
        "those on another page. To compare sessions, analyse their files together."
    )
    report.notes += model.notes_
    report.methods = _methods(model, list(recorded), _has_intervals(moves))
    return report


def _add_states(
    report: Report, model: hmm.HMM, moves: pd.DataFrame, states: pd.Series
) -> list[str]:
    """Describe each state, and return the short names that the page gives them."""
    turns = np.degrees(moves["angle"].abs())
    table = pd.DataFrame(
        {
            "Time (%)": 100 * states.value_counts(normalize=True),
            "Speed (m/s)": moves["step"].groupby(states).mean(),
            "Usual turn (°)": turns.groupby(states).median(),
            "Usual spell (s)": model.dwell_times(),
        }
    )
    is_hard = pd.Series(False, table.index)
    if "load" in model.streams_:
        table["Load per second"] = moves["load"].groupby(states).mean()
        load = table["Load per second"]
        # A high load at a low speed is the paper's sign of contact.
        usual = table["Speed (m/s)"] * moves["load"].mean() / moves["step"].mean()
        is_hard = (load > moves["load"].mean()) & (load > HARD_LOAD * usual)
    names = []
    for state, (share, speed, turn, spell, *_) in table.iterrows():
        if np.isnan(share):
            names.append(f"{state} unused")
            continue
        pace = next((name for top, name in PACES.items() if speed < top), "sprinting")
        names.append(f"{state} {'high load' if is_hard[state] else pace}")
        way = "mostly straight" if turn < 15 else "changing direction"
        words = "standing about" if pace == "standing" else f"{pace} pace, {way}"
        hard = ", with a high load that may be contact" if is_hard[state] else ""
        report.summary.append(
            f"State {state}: {words} ({speed:.1f} m/s){hard}. It takes {share:.0f}% of "
            f"the time, for about {spell:.0f} s at a stretch."
        )
    report.add_section(
        "The kinds of movement",
        "Each second is put in one kind of movement, or state, judged with the seconds "
        "around it. The names are only a guide, taken from each state's averages.",
    )
    decimals = {name: 2 if name == "Load per second" else 1 for name in table}
    report.add_table("States", table.set_axis(names), decimals)
    return names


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


def _add_sessions(
    report: Report,
    moves: pd.DataFrame,
    states: pd.Series,
    names: list[str],
    matches: list[Hashable],
) -> None:
    profiles = hmm.time_in_state(moves, states, "session", names=names)
    if unknown := [name for name in matches if name not in profiles.index]:
        raise ValueError(
            f"There is no usable session {listing(unknown)} among "
            f"{listing(profiles.index)}. Label each recording with its session."
        )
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


def _add_covariate(
    report: Report,
    model: hmm.HMM,
    covariate: str,
    moves: pd.DataFrame,
    names: list[str],
    n_covariates: int,
) -> None:
    """Test a covariate on the tracks that have it, which are ``moves``."""
    words = COVARIATES[covariate]
    if moves["player"].nunique() < FEWEST_PLAYERS:
        report.summary.append(
            f"Too few players to test whether movement changes with {words}."
        )
        return
    if covariate not in model.typical_:  # starting there keeps the states' meanings
        own = clone(model).set_params(covariates=[*model.typical_, covariate])
        model = own.fit(moves, start=model)
        report.summary += [f"Caution, for {words}: {each}" for each in model.problems_]
        report.notes += [note for note in model.notes_ if repr(covariate) in note]
    low, high = moves[covariate].quantile([0.1, 0.9])
    level = 1 - 0.05 / (len(names) * n_covariates)
    change = model.stationary_change(covariate, low, high, level)
    before, after = (model.stationary({covariate: x}) for x in (low, high))
    clear = [
        f"state {state} goes from {before[state]:.0%} to {after[state]:.0%} of the time"
        for state in change.index[change["lower"] * change["upper"] > 0]
    ]
    report.summary.append(
        f"In these sessions, there is evidence that movement changes with {words}. "
        f"Between {low:.0f} and {high:.0f} {UNITS[covariate]}, {'; '.join(clear)}."
        if clear
        else f"There is no evidence that movement changes with {words}, though a "
        "change may be too small for these recordings to show."
    )
    report.add_section(
        f"Movement and {words}",
        "Each line is the share of time that a state would settle at, with a 95% "
        "interval at each point. This shows what goes together, not what causes what.",
    )
    drawn = plots.stationary_probabilities(model, covariate, legend=False)
    drawn.figure.legend(**profile_plots.state_key(names), loc="outside upper center")
    report.add_figure(drawn, f"Each state's long-run share against {words}.")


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
    elif (estimates["by"] == "boundary").any():
        report.notes.append(
            "A state parameter with no interval is at its boundary, such as a zero "
            "mass of 0."
        )
    report.add_table("State parameters", estimates.drop(columns="by", errors="ignore"))
    shown = ["hz", "seconds", "gaps", "jumps", "distance", "top_speed", "usable"]
    report.add_table("Recordings", quality[shown].rename_axis(None), decimals=1)


def _has_intervals(moves: pd.DataFrame) -> bool:
    return moves[["player", "session"]].nunique().max() > 1


def _methods(model: hmm.HMM, covariates: list[str], has_intervals: bool) -> str:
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
    if has_intervals:
        text += (
            " Intervals for the parameters combine the inverse Hessian with a "
            "jackknife over players and over sessions."
        )
    if covariates:
        words = " and ".join(COVARIATES[name] for name in covariates)
        text += (
            f" Transitions depended on {words} through a multinomial logit. With "
            f"{FEWEST_PLAYERS} or more players, each state's change in stationary log "
            "odds between a covariate's 10th and 90th percentiles was tested at the "
            "0.05 level, with Bonferroni's correction for states and covariates."
        )
    if len(covariates) > len(model.typical_):
        text += (
            " A covariate that some tracks lacked was left out of that model, and "
            "tested by refitting it to the other tracks."
        )
    return text
