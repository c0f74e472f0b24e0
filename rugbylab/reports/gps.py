"""What were the players doing, second by second? The page of the GPS template."""

from collections.abc import Sequence
from numbers import Real
from pathlib import Path

import pandas as pd

from rugbylab import hmm
from rugbylab._core.checks import listing, require_count, require_known
from rugbylab._core.notes import quiet_notes
from rugbylab._core.questions import Question
from rugbylab.data.files.gps_dates import require_sure_dates
from rugbylab.data.tracks.faults import MAX_SPEED
from rugbylab.hmm.running import HIGH_SPEED
from rugbylab.plots import hmm as plots
from rugbylab.plots import profiles as profile_plots
from rugbylab.reports import gps_effects, gps_log, gps_season, gps_states, gps_week
from rugbylab.reports.gps_effects import Compare
from rugbylab.reports.gps_log import Labels, Sessions
from rugbylab.reports.page import Report, plain
from rugbylab.reports.recordings import (
    known_covariates,
    recorded_covariates,
    usable_movement,
)
from rugbylab.reports.sources import describe_source

CITATION = (
    "Watson et al. (2025), Research Quarterly for Exercise and Sport 96(1), 34-52"
)
FAMILIES = {"step": "gamma", "angle": "vonmises", "load": "gamma"}
N_STATES = 4
MOST_GROUPS_DRAWN = 40
MOST_RECORDINGS_DRAWN = 2

Files = str | Path | Sequence[str | Path]


def describe_files(files: Files) -> str:
    """Name ``files`` for the top of a page: a file, a folder or a list of them."""
    paths = [files] if isinstance(files, str | Path) else list(files)
    if len(paths) == 1:
        return describe_source(paths[0])
    return f"Data: {listing(Path(path).name for path in paths)}"


def gps_report(
    fixes: pd.DataFrame,
    source: str,
    *,
    n_states: int | None = None,
    labels: Labels | None = None,
    covariates: Sequence[str] = (),
    matches: Sessions = (),
    model_file: str | Path | None = None,
    this_week: Sessions | None = None,
    compare: Compare | None = None,
    high_speed: float = HIGH_SPEED,
    random_state: int = 0,
) -> Report:
    """Check the recordings, find their states, and set this week against the usual.

    Letter case doesn't matter in any name. A session can be named by its label, its
    folder or its date, as in ``"2025-03-15"``.

    Parameters
    ----------
    fixes : DataFrame
        As from `read_gps`.
    source : str
        Where the data came from, as from `describe_files`.
    n_states : int, optional
        The number of states. By default the saved model's, or else 4.
    labels : dict, optional
        For a recording, its player, its session and perhaps its date, in place of the
        file's own: ``{"unit_7": ("P01", "Match 1")}``.
    covariates : list of str
        Any of "heart_rate" and "minutes", to test whether movement changes with them.
    matches : list of str
        The sessions that are matches, to compare with training.
    model_file : str or Path, optional
        Such as ``"squad.json"``. The first page saves its model there, and later pages
        reuse it, so that states keep their meaning and their names. Each recording's
        totals are kept beside it, in squad.history.json, so earlier weeks count even
        when their files aren't read again.
    this_week : list of str, optional
        This week's sessions. By default they are those of the latest week, Monday to
        Sunday, or without dates the latest that were new to the history.
    compare : list or dict, optional
        Two things to compare. Each is a drill, session, date or player, a list of
        them, "matches", "training", "this week" or "earlier weeks". A dict names the
        two sides: ``{"Wet": ["Match 1", "Match 4"], "Dry": ["Match 2", "Match 3"]}``.
        By default matches are compared with training or, on a page of one week, the
        drills with each other.
    high_speed : float
        Distance above this speed, in m/s, is high-speed distance.
    random_state : int
        The seed of the fit's random starts.
    """
    if n_states is not None:
        require_count(n_states, "n_states", least=2)
    _require_speed(high_speed)
    gps_log.require_labels(labels := labels or {})
    covariates = known_covariates(covariates or [])
    if model_file or ("date" in fixes and fixes["date"].nunique() > 1):
        require_sure_dates(fixes)
    season = gps_season.open_season(model_file, n_states)
    report = Report("What were the players doing, second by second?", source)
    report.notes += fixes.attrs.get("notes", [])

    with quiet_notes():  # the page gives every note itself
        quality, moves, streams = usable_movement(report, fixes, season.model)
        log, moves = _labelled(report, moves, quality, labels, season, high_speed)
        log["is_match"] = gps_log.rows_named(log, matches or [])
        log["week"] = gps_week.weeks_of(log, this_week)
        condition = gps_effects.default_conditions(log)
        if compare:
            condition = gps_effects.chosen_conditions(log, compare)

        model = season.model
        if model is None:
            families = {name: FAMILIES[name] for name in streams}
            model = hmm.HMM(n_states or N_STATES, families, random_state=random_state)
            model.set_params(n_jobs=2).fit(moves)  # any number gives the same result
        kinds = gps_states.named_states(model)
        # States are told by movement alone, so any covariate is held still.
        decoded = moves.assign(**model.typical_)
        moves["state"] = decoded["state"] = states = model.predict(decoded)
        log = _with_states(log, moves, model)
        figures = gps_season.comparable(
            report, log, model, high_speed, list(kinds.index)
        )

        measures = gps_week.running_measures(high_speed) | {
            name: gps_week.Measure(
                f"time in {gps_states.in_words(kinds, name)}",
                f"{name} (min)",
                "minutes",
            )
            for name in kinds.index
        }
        parts = [gps_week.add_week(report, figures, measures)]
        if condition is not None:
            compared = gps_effects.add_conditions(
                report, figures, condition, kinds, high_speed
            )
            parts.insert(0 if compare else 1, compared)
        about_states = gps_states.add_states(report, model, kinds, moves, high_speed)
        read = figures[figures["is_read"]]
        _add_profiles(report, figures, kinds, high_speed)
        mix = _add_mix(report, figures, list(kinds.index))
        recorded = recorded_covariates(report, moves, covariates)
        parts += [
            gps_effects.add_covariate(report, model, kinds, moves, name, recorded)
            for name in recorded
        ]
        findings = [text for texts, _ in parts for text in texts] + [mix, about_states]
        _add_summary(report, list(filter(None, findings)), model, season)
        _add_paths(report, moves, list(kinds.index))
        has_intervals = season.model is None and len(read) > 1 and _repeats(read)
        latest = decoded["recording"].isin(read["recording"][read["week"] == 0])
        checked = decoded[latest] if season.model and latest.any() else decoded
        gps_states.add_checks(report, model, checked, has_intervals)
        gps_states.add_recordings(report, quality, read)

    report.notes += states.attrs["notes"] + ([] if season.model else model.notes_)
    report.notes = list(dict.fromkeys(report.notes))
    methods = [_methods(model, season, high_speed, has_intervals)]
    report.methods = " ".join(filter(None, methods + [method for _, method in parts]))
    season.save(model, log)  # last, so that a page that fails leaves nothing behind
    return report


def _require_speed(speed: float) -> None:
    if isinstance(speed, bool) or not isinstance(speed, Real) or not speed > 0:
        raise ValueError(f"high_speed is a speed in m/s, such as 5.5, not {speed!r}.")
    if speed > 3.6 * MAX_SPEED:
        raise ValueError(
            f"Nobody runs at {speed:g} m/s. Give a high_speed such as 5.5."
        )
    if speed > MAX_SPEED:
        raise Question(
            f"Nobody runs at {speed:g} m/s. Is the high-speed threshold in km/h?",
            {f"Yes, {speed:g} km/h": {"high_speed": round(speed / 3.6, 2)}},
        )


def _repeats(log: pd.DataFrame) -> bool:
    return log[["player", "session"]].nunique().max() > 1


def _labelled(
    report: Report,
    moves: pd.DataFrame,
    quality: pd.DataFrame,
    labels: Labels,
    season: gps_season.Season,
    high_speed: float,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the season's log with these recordings in it, and their labelled rows."""
    if unused := gps_log.unused_labels(labels, quality.index):
        if season.model is None:  # in a later week, the player may just be absent
            require_known(unused, quality.index, "recording")
        report.notes.append(f"These labels match no recording: {listing(unused)}.")
    moves = moves.assign(recording=moves["recording"].astype(str))
    new = gps_log.new_log(report, moves, labels)
    new = new.join(hmm.running_totals(moves, "recording", high_speed))
    new = new.assign(high_speed=float(high_speed)).reset_index()
    log = gps_log.with_sessions(season.log_with(new))
    read = log[log["is_read"]].set_index("recording")
    moves = moves[moves["recording"].isin(read.index)]
    report.notes.insert(
        0,
        f"The analysis has {len(moves) / 60:,.0f} minutes from {len(read)} of "
        f"{len(quality)} recordings. The step is missing in "
        f"{moves['step'].isna().sum():,} of those seconds, which add no distance.",
    )
    if len(sparse := quality.index[quality["hz"] <= 0.5].intersection(read.index)):
        report.notes.append(
            f"Positions are two seconds or more apart in {listing(sparse)}, so short "
            "sprints are missed and distances are too low. Set the device to record "
            "every second."
        )
    if len(repeated := read["player"][read.duplicated(["player", "session"])]):
        report.notes.append(
            "Several recordings in one session were added up for "
            f"{listing(repeated.unique())}. If they are from different days, give "
            "them dates or sessions."
        )
    who = {name: moves["recording"].map(read[name]) for name in ("player", "session")}
    return log, moves.assign(**who)


def _with_states(
    log: pd.DataFrame, moves: pd.DataFrame, model: hmm.HMM
) -> pd.DataFrame:
    """Give each recording that was read its minutes in each state."""
    seconds = moves.groupby(["recording", "state"]).size().unstack(fill_value=0)
    minutes = seconds.reindex(columns=model.states_.index, fill_value=0) / 60
    read = log["recording"][log["is_read"]]
    counted = pd.DataFrame(
        {
            "states": minutes.loc[read].to_numpy().tolist(),
            "model": gps_season.model_key(model),
        },
        read.index,
    )
    return log.drop(columns=list(counted), errors="ignore").join(
        counted.combine_first(log.filter(list(counted)))
    )


def _add_summary(
    report: Report, findings: list[str], model: hmm.HMM, season: gps_season.Season
) -> None:
    """Open with the first three findings, and say what the states can be used for."""
    report.summary = findings[:3]
    if findings[3:]:
        report.add_section("Other findings", " ".join(findings[3:]))
    report.notes += [f"Caution: {problem}" for problem in model.problems_]
    report.caution = "This shows what the players did, not their fitness or effort"
    if model.problems_:
        report.caution += ", and the states are in doubt: see the notes at the end."
    elif season.path is None:
        report.caution += ", and its states can't be compared with another page's."
    else:
        report.caution += "."
    if season.path is None:
        report.notes.append(
            "The states were learnt from these recordings. Name a model file to keep "
            "them, and each player's usual, from week to week."
        )
    else:
        report.notes.append(
            f"The states are kept in {season.path.name}, and each recording's totals "
            f"in {gps_season.history_path(season.path).name}."
        )


def _add_profiles(
    report: Report, log: pd.DataFrame, kinds: pd.DataFrame, high_speed: float
) -> None:
    """Put the familiar figures beside the states, by player and by session."""
    read, has_usual = log[log["is_read"]], (log["week"] < 0).any()
    parts = {
        "player": (
            log[log["week"] == 0] if has_usual else read,
            f"These are each player's totals{' this week' if has_usual else ''}. High "
            f"speed is the distance above {high_speed:g} m/s, and the peak minute is "
            "the furthest that he went in any 60 s.",
        ),
        "session": (
            read,
            "The running is that of each session's average player. The minutes in "
            "each state are all its players' together.",
        ),
    }
    for by, (rows, text) in parts.items():
        if by == "session" and rows[by].nunique() == 1:
            continue
        report.add_section(f"{by.capitalize()} by {by}", text)
        gps_week.add_totals(report, f"Running by {by}", rows, by)
        minutes = (
            rows.groupby(by, sort=False)[list(kinds.index)]
            .sum(min_count=1)
            .rename_axis(None)
        )
        shares = minutes.div(minutes.sum(axis=1), axis=0).rename(plain)
        drawn = profile_plots.stacked_shares(shares.tail(MOST_GROUPS_DRAWN))
        if len(shares) > MOST_GROUPS_DRAWN:
            drawn.set_title(f"The last {MOST_GROUPS_DRAWN} of {len(shares)}")
        report.add_figure(drawn, f"The share of time in each state, by {by}.")
        report.add_table(f"Minutes by {by}", minutes, decimals=1)


def _add_mix(report: Report, log: pd.DataFrame, names: list[str]) -> str:
    """Find the mix of drills that is most like a match, and return it in words."""
    log = log.dropna(subset=names)
    drills = log[~log["is_match"]].groupby("drill", sort=False)[names].sum()
    if len(drills) < 2 or not log["is_match"].any():
        return ""
    drills = drills.div(drills.sum(axis=1), axis=0)
    match = log.loc[log["is_match"], names].sum()
    match /= match.sum()
    mix = hmm.closest_mix(drills, match).sort_values(ascending=False)
    mixed = hmm.mix_profile(drills, mix)
    report.add_section(
        "The training most like a match",
        "The closest mix of drills differs from the matches by up to "
        f"{100 * (mixed - match).abs().max():.0f} percentage points in a state. It is "
        "tuned to these recordings, so expect a looser fit next time.",
    )
    both = pd.DataFrame({"Matches": match, "Closest mix": mixed}).T
    report.add_table("Closest mix of drills (%)", 100 * both, decimals=0)
    parts = [f"{share:.0%} {plain(name)}" for name, share in mix[mix >= 0.005].items()]
    return f"The session most like a match would be {', '.join(parts)}."


def _add_paths(report: Report, moves: pd.DataFrame, names: list[str]) -> None:
    chosen = moves["recording"].unique()[-MOST_RECORDINGS_DRAWN:]
    rows = moves[moves["recording"].isin(chosen)]
    rows = rows.assign(player="", session=rows["recording"].map(plain))
    report.add_section(
        "When and where",
        f"For up to {MOST_RECORDINGS_DRAWN} recordings: the minutes built up in each "
        "state, so that a steep line is a busy spell, and the first 500 s of the path.",
    )
    axes = profile_plots.cumulative_grid(rows, rows["state"], names)
    report.add_figure(axes, "Time so far in each state, through each recording.")
    grid = plots.grid_or_new(None, len(chosen), 1, 3.6)
    axes = profile_plots.track_grid(rows, rows["state"], names, ax=grid)
    report.add_figure(axes, "The start of each path, coloured by state.")


def _methods(
    model: hmm.HMM, season: gps_season.Season, high_speed: float, has_intervals: bool
) -> str:
    families = {"gamma": "gamma", "vonmises": "von Mises"}
    words = {"step": "step length", "angle": "turning angle"}
    streams = ", ".join(
        f"{words.get(name, plain(name))} ({families.get(family, family)})"
        for name, family in model.streams_.items()
    )
    text = (
        "Positions were projected to UTM and resampled to 1 Hz. Dropouts and "
        "impossible speeds were treated as missing, and recordings with more than 10% "
        "of a modelled variable missing were excluded. High-speed distance was the sum "
        f"of the 1 s steps above {high_speed:g} m/s, and the peak minute was the "
        f"greatest rolling 60 s distance. After {CITATION}, a hidden Markov model with "
        f"{model.n_states} states described {streams}, with a zero mass for any gamma "
        "variable that had zeros. The number of states was set by the analyst. "
    )
    if season.path and season.model:
        text += f"The parameters were those saved in {season.path.name}"
    else:
        text += (
            f"The likelihood was maximised from {len(model.starts_)} starting values "
            f"(seed {model.random_state}; log-likelihood {model.log_likelihood_:,.1f})"
        )
    text += ", and states were decoded by the Viterbi algorithm."
    if has_intervals:
        text += f" Intervals came from {model.intervals().attrs['method']}."
    return text
