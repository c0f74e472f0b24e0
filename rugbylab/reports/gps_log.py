"""The GPS page's log: a row for each recording, which says who, what and when.

Its ``label`` is the session as the file or the analyst names it. A label such as
"Match" comes round every week, so a ``session`` is a label on one date.
"""

import datetime
import hashlib
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from rugbylab._core.checks import as_list, listing
from rugbylab._core.columns import name_key
from rugbylab.hmm.tracks import NO_SESSION
from rugbylab.reports.page import Report

ISO_DATE = r"(?<!\d)(20\d\d-\d\d-\d\d)(?!\d)"

Labels = Mapping[str, Sequence[object]]
Sessions = str | datetime.date | Sequence[str | datetime.date]


def require_labels(labels: Labels) -> None:
    """Refuse labels that aren't a player, a session and perhaps a date."""
    if not isinstance(labels, Mapping) or any(
        not isinstance(each, tuple | list) or len(each) not in (2, 3)
        for each in labels.values()
    ):
        raise ValueError(
            'Give each recording two labels, as in ("P01", "Match"), or add its date, '
            'as in ("P01", "Match", "2025-03-15").'
        )


def unused_labels(labels: Labels, recordings: Iterable[object]) -> list[str]:
    """Return the labelled names that no recording has."""
    known = {key for name in recordings for key in _spellings(name)}
    return [name for name in labels if name_key(name) not in known]


def new_log(report: Report, moves: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    """Take each label from the analyst, or else from the file, or else its name."""
    each = moves.groupby("recording", sort=False)
    firsts = each.head(1).set_index("recording")
    log = firsts.reindex(columns=["player", "session", "date", "clock"]).astype(object)
    given = {name_key(name): values for name, values in labels.items()}
    for name in log.index:
        own = next((given[key] for key in _spellings(name) if key in given), ())
        for column, value in zip(log, own, strict=False):
            if value not in (None, ""):
                log.loc[name, column] = value
    names = log.index.astype(str).to_series(index=log.index)
    label = log.pop("session").map(str, na_action="ignore").astype(object)
    in_names = (label.where(label.notna(), "").astype(str) + " " + names).str.extract(
        ISO_DATE
    )[0]
    date = _dates(log["date"].where(log["date"].notna(), in_names))
    log = log.assign(
        label=label.where(label.notna(), NO_SESSION),
        date=date,
        clock=log["clock"].astype(float),
        # The same recording gives the same key, whatever its file is called.
        key=each["step"].agg(lambda steps: digest(steps.round(2).fillna(-1))),
    )
    return _with_players(report, log, names)


def digest(numbers: pd.Series | pd.DataFrame) -> str:
    """Reduce some numbers to a short text by which to know them again."""
    return hashlib.sha256(numbers.to_numpy(float).tobytes()).hexdigest()[:16]


def _spellings(recording: object) -> list[str]:
    """A recording answers to its whole name, and to its file's without the folders."""
    return [name_key(recording), name_key(str(recording).rpartition("/")[2])]


def _dates(cells: pd.Series) -> pd.Series:
    dates = pd.to_datetime(
        cells.astype(str).str[:10], format="%Y-%m-%d", errors="coerce"
    )
    if (is_bad := dates.isna() & cells.notna()).any():
        raise ValueError(
            f"The date of {listing(cells.index[is_bad])} can't be read. Write it as "
            f"year-month-day, such as 2025-03-15, not {str(cells[is_bad].iloc[0])!r}."
        )
    return dates


def _without_date(names: pd.Series) -> pd.Series:
    bare = names.str.replace(rf"[\s_,(-]*{ISO_DATE}\)?", "", regex=True)
    return bare.str.strip(" _,-/")


def _with_players(report: Report, log: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    """Name an unlabelled player after his file, and count a copied file once."""
    file = _without_date(names).str.rpartition("/")[2]
    # A second download of "Tom Reed" is called "Tom Reed (1)".
    original = file.str.replace(r"(?i) ?\(\d\)$| - copy$| copy$", "", regex=True)
    is_twin = pd.concat([original, log["key"]], axis=1).duplicated(keep=False)
    file = original.where(is_twin, file)
    is_guess = log["player"].isna()
    log["player"] = log["player"].where(~is_guess, file).astype(str)
    place = log.assign(player=log["player"].map(name_key))[["player", "label", "date"]]
    is_copy = place.assign(key=log["key"]).duplicated()
    if is_copy.any():
        report.notes.append(
            f"Left out as copies of other recordings: {listing(log.index[is_copy])}."
        )
    # Two files of one name and date are two players, in folders of their own.
    is_shared = (
        place[~is_copy].duplicated(keep=False).reindex(log.index, fill_value=False)
    )
    is_shared &= log["date"].notna()
    log.loc[is_guess & (is_shared | (file == "")), "player"] = names
    if is_guess.any() and len(log) > 1:
        report.notes.append(
            "A recording with no player is named after its file: "
            f"{listing(log['player'][is_guess].unique())}."
        )
    return log[~is_copy]


def with_sessions(log: pd.DataFrame) -> pd.DataFrame:
    """Give each name one spelling, and add ``drill``, ``when`` and ``session``."""
    player, label = _one_spelling(log["player"]), _one_spelling(log["label"])
    day = log["date"].dt.strftime("%Y-%m-%d")
    # With no date, weeks are told apart by their folders, or by the page that first
    # saw them.
    folder = log["recording"].str.rpartition("/")[0]
    n_folders = folder.groupby([label, player, log["batch"]]).transform("nunique")
    by_folder = (n_folders > 1).groupby([label, log["batch"]]).transform("any")
    undated = folder.where(by_folder, "batch " + log["batch"].astype(str))
    when = day.where(day.notna(), undated)
    recurs = when.groupby(label).transform("nunique") > 1
    session = label.mask(recurs, label + " (" + when + ")")
    return log.assign(
        player=player,
        label=label,
        drill=_one_spelling(_without_date(label).replace("", NO_SESSION)),
        when=when,
        session=session.mask((label == NO_SESSION) & (day.notna() | recurs), when),
    )


def _one_spelling(names: pd.Series) -> pd.Series:
    return names.groupby(names.map(name_key)).transform("last")


def rows_named(
    log: pd.DataFrame, names: Sessions, others: Mapping[str, pd.Series] = {}
) -> pd.Series:
    """Mark the rows of some sessions, drills, dates or folders, in any letter case.

    ``others`` are more names that may be used, each with the rows that it marks.
    """
    spellings = log[["session", "label", "drill", "when"]].assign(
        folder=log["recording"].str.rpartition("/")[0]
    )
    spellings = spellings.map(name_key)
    extra = {name_key(name): rows for name, rows in others.items()}
    chosen = pd.Series(False, log.index)
    for name in as_names(names):
        rows = (spellings == name_key(name)).any(axis=1)
        rows = rows if rows.any() else extra.get(name_key(name), rows)
        if not rows.any():
            sessions = log["session"][::-1].unique()
            raise ValueError(
                f"There is no usable session {name!r}. The sessions are "
                f"{listing(sessions, 12)}."
            )
        chosen |= rows
    return chosen


def as_names(names: Sessions) -> list[str]:
    """Take one name or several as a list of texts. A date is year-month-day."""
    given = as_list(names) if isinstance(names, Iterable) else [names]
    return [f"{n:%Y-%m-%d}" if isinstance(n, datetime.date) else str(n) for n in given]
