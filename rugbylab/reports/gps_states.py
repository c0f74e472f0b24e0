"""The GPS page's kinds of movement: their names, their table and their checks."""

import numpy as np
import pandas as pd

from rugbylab import hmm
from rugbylab.plots import hmm as plots
from rugbylab.reports.page import Report

CHECKED_ROWS = 30_000  # more would draw the same curves, and take seconds longer
QUALITY = {
    "hz": "Fixes a second",
    "seconds": "Length (s)",
    "gaps": "Gaps",
    "jumps": "Jumps",
    "distance": "Distance (m)",
    "top_speed": "Top speed (m/s)",
}


def named_states(model: hmm.HMM) -> pd.DataFrame:
    """Describe the states, under the short names that tables and figures give them."""
    kinds = hmm.describe_states(model)
    return kinds.set_axis([f"{state} {name}" for state, name in kinds["name"].items()])


def in_words(kinds: pd.DataFrame, state: str) -> str:
    """Name a state in a sentence, always with its range of speeds."""
    name, low, high = kinds.loc[state, ["name", "low", "high"]]
    return f"state {state.split()[0]} ({name}, mostly {low:.1f} to {high:.1f} m/s)"


def add_states(
    report: Report,
    model: hmm.HMM,
    kinds: pd.DataFrame,
    moves: pd.DataFrame,
    high_speed: float,
) -> str:
    """Add the table of states, and return what a coach should know of them."""
    speed = moves["step"]

    def by_state(values: pd.Series, how: str) -> np.ndarray:
        return (
            values.groupby(moves["state"])
            .agg(how)
            .reindex(range(len(kinds)))
            .to_numpy()
        )

    fast = by_state(speed.where(speed > high_speed, 0), "sum")
    table = pd.DataFrame(
        {
            "Time (%)": 100 * np.nan_to_num(by_state(speed, "size")) / len(speed),
            "Mostly from (m/s)": kinds["low"],
            "Mostly up to (m/s)": kinds["high"],
            "Mean speed (m/s)": kinds["speed"],
            "Top speed (m/s)": by_state(speed, "max"),
            "Distance (m)": by_state(speed, "sum"),
            "High speed (m)": fast,
            "Usual turn (°)": by_state(np.degrees(moves["angle"].abs()), "median"),
            "Usual spell (s)": model.dwell_times().to_numpy(),
        }
    )
    decimals = {name: int("m/s" in name) for name in table}
    if "load" in model.streams_:
        table["Load a second"] = by_state(moves["load"], "mean")
        decimals["Load a second"] = 2

    text = [
        "Each second is put in one kind of movement, or state, judged with the seconds "
        'around it. A state is named after the speeds that it is "mostly" at, which '
        "hold 8 of its seconds in 10."
    ]
    text += [_tie(table, first, second) for first, second in kinds.attrs["ties"]]
    if (speed > high_speed).any() and kinds["low"].max() < high_speed:
        text.append(
            f"No state is high-speed running alone: the seconds above {high_speed:g} "
            "m/s share a state with slower ones. Read the high-speed distance for "
            "those."
        )
    if (kinds["name"] == "high load").any():
        text.append("A high load at a low speed may be contact.")
    report.add_section("The kinds of movement", " ".join(text))
    report.add_table("States", table, decimals)

    shares, top = table["Time (%)"], kinds["high"].idxmax()
    finding = (
        f"The quickest movement is in {in_words(kinds, top)}, which took "
        f"{shares[top]:.0f}% of the time."
    )
    if (commonest := shares.idxmax()) != top:
        finding += (
            f" The most time, {shares[commonest]:.0f}%, went on "
            f"{in_words(kinds, commonest)}."
        )
    return finding


def _tie(table: pd.DataFrame, first: int, second: int) -> str:
    one, other = table.iloc[first], table.iloc[second]
    speeds = dict.fromkeys(f"{row['Mean speed (m/s)']:.1f}" for row in (one, other))
    return (
        f"States {first} and {second} tie on average speed, at {' and '.join(speeds)} "
        "m/s, so neither is the faster. The table shows how else they differ."
    )


def add_checks(
    report: Report, model: hmm.HMM, moves: pd.DataFrame, has_intervals: bool
) -> None:
    """Add the figures and the parameters by which an analyst can judge the model."""
    moves = _some_recordings(moves)
    r = hmm.autocorrelation(model.residuals(moves)["step"], moves, 1)["r"].iloc[0]
    report.add_section(
        "For the analyst: the states",
        f"The grey bars are the seconds of {moves['recording'].nunique()} recordings, "
        "and each curve is one state's part. A saved model is checked against this "
        "week's. Where there are many, they are drawn at random.",
    )
    n_streams = len(model.streams_)
    axes = plots.all_densities(model, moves, plots.grid_or_new(None, n_streams, 1, 1.9))
    for panel in axes:
        panel.set_ylabel("Density")
    report.add_figure(axes, "Each state's steps, turns and any load.")
    report.add_section(
        "For the analyst: checks",
        "If the model were exactly right, the dots would lie on the line and the bars "
        f"in the grey band. One second's step residual has r = {r:.2f} with the next. "
        "Above 0, speed changes more smoothly than the states allow. The Excel "
        "tables have the states' parameters, and each recording's labels and quality.",
    )
    axes = plots.residual_checks(
        model, moves, plots.grid_or_new(None, n_streams, 2, 2.0).T
    )
    report.add_figure(axes, "QQ plots and autocorrelations of the residuals.")

    estimates = model.states_.T.stack().to_frame("estimate")
    if has_intervals:
        estimates = model.intervals().drop("transition", errors="ignore")
        report.notes += estimates.attrs["notes"]
        if (estimates["by"] == "boundary").any():
            report.notes.append(
                "A state parameter with no interval is at its boundary, such as a zero "
                "mass of 0."
            )
    headings = {"estimate": "Estimate", "lower": "From", "upper": "To"}
    shown = estimates.filter(headings).rename(columns=headings)
    report.add_sheet("State parameters", shown, decimals=2)


def _some_recordings(moves: pd.DataFrame) -> pd.DataFrame:
    """Draw whole recordings at random, until they have enough rows."""
    sizes = moves.groupby("recording").size().sample(frac=1, random_state=0)
    chosen = sizes.index[sizes.cumsum() - sizes < CHECKED_ROWS]
    return moves[moves["recording"].isin(chosen)]


def add_recordings(report: Report, quality: pd.DataFrame, read: pd.DataFrame) -> None:
    """List each recording, with the player and the session that it was taken for."""
    labels = read.set_index("recording").reindex(quality.index.astype(str))
    table = quality[list(QUALITY)].rename(columns=QUALITY).rename_axis(None)
    table.insert(0, "Player", labels["player"].to_numpy())
    table.insert(1, "Session", labels["session"].fillna("left out").to_numpy())
    decimals = {name: int("m/s" in name) for name in QUALITY.values()}
    report.add_sheet("Recordings", table, decimals)
