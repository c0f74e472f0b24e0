"""Catch a Mean, SD or Total row that was left under the players."""

import re

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, row_name

SUMMARY_LABEL = re.compile(
    r"(team|squad|group|grand|overall)?\s*"
    r"(mean|average|avg|median|s\.?d|st(d|andard)?\.?\s*dev(iation)?|std|total|sum)s?"
    r"\s*[.:]?",
    re.IGNORECASE,
)
MOST_SUMMARY_ROWS = 4
FEWEST_PLAYERS = 5


def require_no_summary_labels(labels: pd.Index | pd.Series) -> None:
    """Refuse row labels such as "Mean", "SD" or "Team average"."""
    text = (str(label).strip() for label in labels.unique().tolist())
    found = list(filter(SUMMARY_LABEL.fullmatch, text))
    # On its own, "SD" is as likely to be a player's initials. Its figures will tell.
    if found and found != ["SD"]:
        raise ValueError(
            f"The rows labelled {listing(found)} look like summaries, not players. "
            "Remove them from the table."
        )


def require_no_summary_rows(table: pd.DataFrame) -> None:
    """Refuse a summary row, known by its label or, near the end, by its figures."""
    require_no_summary_labels(table.index)
    values = table.to_numpy(dtype=float)
    values = values[:, ~np.isnan(values).any(axis=0)]
    first = max(FEWEST_PLAYERS, len(values) - MOST_SUMMARY_ROWS)
    for end in range(first, len(values)):
        players = values[:end]
        spread = players.std(axis=0, ddof=1)
        summaries = {
            "Mean": players.mean(axis=0),
            "SD": spread,
            "Total": players.sum(axis=0),
        }
        for position in range(end, len(values)):
            for kind, summary in summaries.items():
                if _matches(values[position], summary, spread):
                    raise ValueError(
                        f"The figures in {row_name(table, position)} are the {kind} of "
                        "the rows above. Remove every summary row from the table. If "
                        "it really is a player, move it to the top."
                    )


def _matches(row: np.ndarray, summary: np.ndarray, spread: np.ndarray) -> bool:
    """Say whether a row equals a summary, as rounded, too closely to be chance."""
    last_digit = np.full(len(row), 1e-6)
    for decimals in range(5, -1, -1):
        last_digit[row == row.round(decimals)] = 10.0**-decimals
    if (np.abs(row - summary) > last_digit).any():
        return False
    # Coarse columns, such as ratings out of five, match by luck and prove nothing.
    is_fine = spread > 10 * last_digit
    return bool(np.prod(last_digit[is_fine] / spread[is_fine]) < 1e-4)
