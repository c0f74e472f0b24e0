"""Find a Total, Mean or Max row among the players, by its label and by its figures."""

import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import comb

from rugbylab._core.checks import listing, row_name
from rugbylab._core.pasted_rows import pasted_rows
from rugbylab._core.source import source_of

# Labels that are hardly anybody's name, such as "Mean" and "Forwards total".
SUMMARY_LABEL = re.compile(
    r"(?:(?:team|squad|group|grand|overall)?\s*"
    r"(?:mean|median|s\.?d|st(?:d|andard)?\.?\s*dev(?:iation)?|std|sum)"
    r"|(?:.*\s|sub-?|team|grand)?(?:total|average|avg))s?\s*[.:]?",
    re.IGNORECASE,
)
WHOLE = r"overall|^(?:all|team|squad)$|all (?:players|teams|matches|games)"
WORDS = {
    "Total": rf"(?:sub)?totals?|sums?|{WHOLE}",
    "Mean": rf"means?|averages?|avg|ave|{WHOLE}",
    "Median": r"medians?",
    "SD": r"s\.?d|std|st(?:d|andard)?\.?\s*dev(?:iation)?",
    "Max": r"max(?:imum)?|highest",
    "Min": r"min(?:imum)?|lowest",
}
SUMMARY_WORD = re.compile(rf"(?im)\b(?:{'|'.join(WORDS.values())})\b")
STATISTICS: dict[str, Callable] = {
    "Total": np.nansum,
    "Mean": np.nanmean,
    "Median": np.nanmedian,
    "SD": partial(np.nanstd, ddof=1),
    "Max": np.nanmax,
    "Min": np.nanmin,
}
MOST_ROWS = 5_000  # in a longer table, only a label or the lack of one draws a look
LONGEST_RUN = 1_000
MOST_COLUMNS = 40
LAST_ROWS = 4
FEWEST_ROWS = 3  # that a row with an ordinary name could be the summary of


class Summary(NamedTuple):
    """A row that is, or may be, a summary of others."""

    kind: str
    is_sure: bool


def is_summary_label(label: str | None) -> bool:
    """On its own, "SD" is as likely to be a player's initials, as "Max" is a name."""
    return bool(label and label != "SD" and SUMMARY_LABEL.fullmatch(label))


def find_summaries(
    figures: np.ndarray, labels: Sequence[str | None], groups: Sequence[np.ndarray] = ()
) -> dict[int, Summary]:
    """Find the rows that summarise their neighbours, a group or the whole table.

    A row's label is None for an ordinary name, "" if it lacks one, or else the text
    that has a `SUMMARY_WORD`. Each of ``groups`` marks some rows, such as the backs.

    Examples
    --------
    >>> figures = np.array([[5210, 12], [4830, 15], [6105, 9], [16145, 36]])
    >>> find_summaries(figures, [None, "Max", None, "Season total"])
    {3: Summary(kind='Total', is_sure=True)}
    """
    figures = np.where(np.isfinite(figures), figures, np.nan)[:, :MOST_COLUMNS]
    is_data = ~np.array([is_summary_label(label) for label in labels], dtype=bool)
    labelled = [row for row, label in enumerate(labels) if label is not None]
    suspects = sorted({*labelled, *_odd_rows(figures)})
    found: dict[int, Summary] = {}
    with warnings.catch_warnings(
        action="ignore", category=RuntimeWarning
    ):  # no figures
        while suspects:
            before = is_data.copy()
            for row in suspects:
                if summary := _judge(figures, row, labels, is_data, groups):
                    found[row] = summary
                    is_data[row] &= not summary.is_sure
            # A grand total adds up only once the subtotals are out of the way.
            unsure = [r for r in suspects if r not in found or not found[r].is_sure]
            suspects = [] if (is_data == before).all() else unsure
    # Subtotals that are each too small to be sure of can't all add up by chance.
    for label in {labels[row] for row in found if not is_summary_label(labels[row])}:
        rows = [r for r in found if labels[r] == label and found[r].kind == "Total"]
        if len(rows) >= max(
            FEWEST_ROWS, 0 if label is None else labels.count(label) / 2
        ):
            if label:  # in this table, it is a word for a total
                labels = ["Total" if each == label else each for each in labels]
                return find_summaries(figures, labels, groups)
            found |= dict.fromkeys(rows, Summary("Total", True))
    return dict(sorted(found.items()))


def _odd_rows(figures: np.ndarray) -> list[int]:
    """The first row, the last few, and any as large as three neighbours together."""
    n = len(figures)
    if not FEWEST_ROWS < n <= MOST_ROWS:
        return []
    sizes = np.abs(np.nan_to_num(figures))
    sums = np.pad(sizes[:-2] + sizes[1:-1] + sizes[2:], [(3, 3), (0, 0)], "edge")
    is_large = (sizes > 0) & (sizes >= 0.999 * np.minimum(sums[:n], sums[4:]))
    is_odd = is_large.sum(axis=1) >= np.maximum(2, (sizes > 0).sum(axis=1) / 2)
    return [0, *np.flatnonzero(is_odd).tolist(), *range(n - LAST_ROWS, n)]


def _judge(
    figures: np.ndarray,
    row: int,
    labels: Sequence[str | None],
    is_data: np.ndarray,
    groups: Sequence[np.ndarray],
) -> Summary | None:
    """The less that a row's label says, the more its figures must."""
    label, others = labels[row], np.flatnonzero(is_data)
    others = others[others != row]
    is_named = is_summary_label(label)
    kinds = [k for k in WORDS if re.search(rf"(?i)\b(?:{WORDS[k]})\b", label or "")]
    at_an_end = row == 0 or row >= len(figures) - LAST_ROWS
    if not kinds:
        kinds = ["Total", "Mean", "SD"] if at_an_end or label == "" else ["Total"]
    cells = figures[row]
    if np.isnan(cells).all() or not len(others):
        return Summary(kinds[0], True) if is_named and len(others) else None

    # A total that is out of date still stands well above every player.
    size = np.nanmedian(cells / np.nanmax(figures[others[-LONGEST_RUN:]], axis=0))
    if is_named and kinds == ["Total"] and min(size, len(others)) > FEWEST_ROWS:
        return Summary("Total", True)
    match = _Match(cells, figures[others[:: 1 + len(others) // LONGEST_RUN]], is_named)
    beside = {*labels[max(row - 1, 0) : row + 2]} - {label, None, ""}
    in_company = beside and labels.count(label) == 1
    if is_named:
        sure, unsure = 0.05, 1.0
    elif label is None:  # every row had its chance
        sure, unsure = 1e-6 / len(figures), 1e-3 / len(figures)
    elif label == "" or in_company:
        sure, unsure = 1e-3, 0.05 if label == "" else 1
    else:  # Max may be a player
        sure, unsure = 1e-6, 0.01
    best, its_kind = np.inf, kinds[0]
    for kind, summaries, means in _summaries(
        figures, row, others, kinds, groups, label
    ):
        chance = match.chance(summaries, means)
        if chance < sure or (is_named and kind == "Total" and chance < np.inf):
            return Summary(kind, True)
        if chance < best:
            best, its_kind = chance, kind
    return Summary(its_kind, False) if is_named or best < unsure else None


def _summaries(
    figures: np.ndarray,
    row: int,
    others: np.ndarray,
    kinds: list[str],
    groups: Sequence[np.ndarray],
    label: str | None,
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Yield each statistic, and the means, of the sets that a row might sum up."""
    fewest = 1 if is_summary_label(label) else FEWEST_ROWS
    above, below = others[others < row][::-1], others[others > row]
    for run in (figures[above[:LONGEST_RUN]], figures[below[:LONGEST_RUN]]):
        totals = np.nancumsum(run, axis=0)[fewest - 1 :]
        means = totals / np.cumsum(~np.isnan(run), axis=0)[fewest - 1 :]
        for kind in kinds if len(totals) else []:
            if kind in ("Total", "Mean"):
                yield kind, totals if kind == "Total" else means, means
    block = above[above == above[:1] - np.arange(len(above))] if len(above) else above
    sets = [[others], [above], [block], [others[group[others]] for group in groups]]
    for each in sets if label is not None or kinds != ["Total"] else []:
        if parts := [figures[rows] for rows in each if len(rows) >= fewest]:
            means = np.array([np.nanmean(part, axis=0) for part in parts])
            for kind in kinds:
                yield (
                    kind,
                    np.array([STATISTICS[kind](p, axis=0) for p in parts]),
                    means,
                )


class _Match:
    """How well a row's figures equal a summary, as rounded, against a player's luck."""

    def __init__(self, cells: np.ndarray, others: np.ndarray, is_named: bool) -> None:
        self.is_filled, self.is_named = ~np.isnan(cells), is_named
        self.cells, others = cells[self.is_filled], others[:, self.is_filled]
        is_round = self.cells == np.array([self.cells.round(n) for n in range(6)])
        last_digit = 10.0 ** -np.where(is_round.any(axis=0), is_round.argmax(axis=0), 6)
        # A total of figures that were rounded afterwards is a little out.
        self.leeway = np.maximum(0.501 * last_digit, is_named * 1e-3 * abs(self.cells))
        gaps = abs(others - self.cells)
        as_close = (gaps <= self.leeway).mean(axis=0)
        spread = np.nanmedian(gaps, axis=0)  # one wild figure mustn't widen it
        luck = np.fmin(1, np.maximum(as_close, 2 * self.leeway / spread))
        self.luck = np.where(self.cells == 0, 1, luck)  # noughts come together
        self.is_shared = as_close > 0  # such as a round's number

    def chance(self, summaries: np.ndarray, means: np.ndarray) -> float:
        """The chance of matching any of these so well, or infinity if none matches."""
        is_equal, is_mean = (
            abs(each[:, self.is_filled] - self.cells) <= self.leeway
            for each in (summaries, means)
        )
        # A row of totals may average a percentage, or repeat the round's number.
        n, n_equal = len(self.cells), is_equal.sum(axis=1)
        n_wrong = (~is_equal & ~is_mean).sum(axis=1)
        fits = (n_equal > 0) & (n_wrong <= n // (2 if self.is_named else 4))
        fits &= self.is_named | (2 * n_equal > n) | (n_wrong == 0)
        fits &= (n_equal == n) | (is_equal & (self.cells != 0)).any(axis=1)
        is_averaged = (is_mean & ~is_equal & (n_wrong == 0)[:, None])[fits]
        luck = np.where(is_equal[fits] | is_averaged & ~self.is_shared, self.luck, 1)
        chances = len(summaries) * comb(n, n_equal[fits]) * luck.prod(axis=1)
        if not self.is_named:  # one cell is no identity
            chances = chances[(luck < 1).sum(axis=1) > 1]
        return float(chances.min(initial=np.inf))


def require_no_summary_labels(labels: pd.Index | pd.Series) -> None:
    """Refuse row labels such as "Mean", "Team average" or "Forwards total"."""
    text = (str(label).strip() for label in labels.unique().tolist())
    found = list(filter(SUMMARY_LABEL.fullmatch, text))
    if found and found != ["SD"] and not source_of(labels).get("keep"):
        raise ValueError(
            f"The rows labelled {listing(found)} look like summaries, not players. "
            "Remove them from the table."
        )


def require_no_summary_rows(table: pd.DataFrame) -> None:
    """Refuse a table of numbers that has a summary row, or rows pasted in twice."""
    if source_of(table).get("keep"):  # the user has been asked
        return
    require_no_summary_labels(table.index)
    names = map(str, table.index.tolist())
    labels = [name if SUMMARY_WORD.search(name) else None for name in names]
    for row, summary in find_summaries(table.to_numpy(dtype=float), labels).items():
        # `read_table` has already asked about the doubtful ones, with more to go on.
        is_last = row >= len(table) - LAST_ROWS and not source_of(table)
        if summary.is_sure or (is_last and labels[row] is None):
            raise ValueError(
                f"The figures in {row_name(table, row)} are the {summary.kind} of "
                "other rows. Remove every summary row from the table. If it really "
                "is a player, move it to the middle."
            )
    if source_of(table).get("repeats") != "keep":
        _require_no_pasted_block(table)


def _require_no_pasted_block(table: pd.DataFrame) -> None:
    """Rows that repeat here and there are let through: they may be a resample."""
    columns = np.nan_to_num(table.to_numpy(dtype=float).T[:MOST_COLUMNS])
    copies, originals = pasted_rows(
        [(pd.factorize(x)[0] + 1) * (x != 0) for x in columns]
    )
    is_block = (np.diff(copies) == 1) & (np.diff(originals) == 1)
    if is_block.any() and (np.r_[is_block, False] | np.r_[False, is_block]).all():
        raise ValueError(
            f"{len(copies)} rows are there twice, starting with "
            f"{row_name(table, copies[0])}, which repeats "
            f"{row_name(table, originals[0])}. Remove the copies, as with "
            "drop_duplicates()."
        )
