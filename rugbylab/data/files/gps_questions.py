"""Ask about a GPS export that makes no sense as it stands, with answers that fit it."""

import numpy as np

from rugbylab._core.questions import Arguments, Question
from rugbylab.data.files.gps_cells import readings
from rugbylab.data.files.gps_layouts import UNITS, as_column, time_like
from rugbylab.data.files.gps_times import read_seconds
from rugbylab.data.files.grid import Table
from rugbylab.data.tracks.faults import RARE
from rugbylab.data.tracks.fixes import Stated, TwoPlacesError
from rugbylab.data.tracks.times import (
    LONGEST_INTERVAL,
    RATES,
    SECONDS_IN,
    SHORTEST_INTERVAL,
    as_rates,
    interval,
)

MOST_PLAYERS = 200


def which_time(
    time: np.ndarray,
    table: Table,
    names: dict[str, str],
    stated: Stated,
    in_numbers: bool,
) -> ValueError:
    """Offer another unit, another column or a rate, for one track's unlikely times."""
    usual = interval(time)
    answers: dict[str, Arguments] = {}
    if in_numbers and usual:
        cells = readings(table, names["time"])
        tick = interval(read_seconds(cells, table, "s").to_numpy())
        answers |= {
            f"It is in {UNITS[unit][0]}: {tick * size:.3g} s apart": {"time_unit": unit}
            for unit, size in SECONDS_IN.items()
            if SHORTEST_INTERVAL <= tick * size <= LONGEST_INTERVAL
        }
    spare = table.cells.drop(columns=[names[x] for x in names if x != "clock"])
    answers |= as_column("time", time_like(spare), stated.columns)
    most_alike = np.unique(time, return_counts=True)[1].max()
    if not usual:
        answers |= RATES
    elif most_alike / usual >= 0.5 and usual > LONGEST_INTERVAL:  # whole minutes
        answers |= as_rates(max(1, round(float(most_alike / usual))))
    found = f"puts the fixes {usual:g} s apart" if usual else "has fewer than two times"
    problem = f"Column {names['time']!r} {found}."
    return _ask(
        problem, "What gives the time?", answers, "Export every fix, with its time."
    )


def which_player(
    error: TwoPlacesError,
    table: Table,
    names: dict[str, str],
    stated: Stated,
) -> ValueError:
    """Offer the columns that differ between the rows that are in two places."""
    problem, rows, others = error.args
    spare = table.cells.drop(columns=list(names.values()))
    alike = (spare.loc[rows].to_numpy() == spare.loc[others].to_numpy()).mean(axis=0)
    is_label = spare.nunique() <= min(MOST_PLAYERS, len(spare) / 10)
    labels = spare.columns[(alike <= RARE) & is_label & (spare != "").all()]
    answers: dict[str, Arguments] = {}
    for name in [name for name in ["player", "session"] if name not in names] or [
        "track"
    ]:
        answers |= as_column(name, labels, stated.columns)
    fix = "Add a column called Player or Session, or save each in a file of its own."
    return _ask(problem, "Which column tells them apart?", answers, fix)


def _ask(
    problem: str, question: str, answers: dict[str, Arguments], fix: str
) -> ValueError:
    if answers:
        return Question(f"{problem} {question}", answers)
    return ValueError(f"{problem} {fix}")
