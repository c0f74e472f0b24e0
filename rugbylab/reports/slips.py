"""Ask about figures that would decide a page of training loads all by themselves."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rugbylab._core.checks import listing, require_known, row_name
from rugbylab._core.questions import Question

SLIPS = ["leave out", "keep"]
FEWEST_FIGURES = 8
FAR = 5  # a misplaced decimal point makes a figure ten times too large or too small
ALIKE = 0.995  # the correlation of a change with itself, once it has been rounded


def without_slips(
    numbers: pd.DataFrame, tests: list[str], slips: str | None, notes: list[str]
) -> pd.DataFrame:
    """Ask about a jump of 385 cm, or of 0 for a missed test, or do as was answered."""
    if slips is not None:
        require_known([slips], SLIPS, "way to treat slips called")
    is_far = numbers.apply(lambda cells: _is_far(cells, cells.name in tests))
    found = []
    for name in numbers.columns[is_far.any()]:
        cells, places = numbers[name], np.flatnonzero(is_far[name])
        each = [f"{cells.iloc[n]:,g} in {row_name(cells, n)}" for n in places[:3]]
        more = f" and {len(places) - 3} more like them" * (len(places) > 3)
        usual = cells[~is_far[name]].median()
        found.append(
            f"{name!r} is usually {usual:,g}, but has {', '.join(each)}{more}."
        )
    if not found:
        return numbers
    if slips is None:
        raise Question(
            f"{' '.join(found)} Is that a typing slip or a missed test?",
            {
                "Yes, leave such figures out": {"slips": "leave out"},
                "No, they are real": {"slips": "keep"},
            },
        )
    done = "kept" if slips == "keep" else "left out"
    notes.append(f"{' '.join(found)} Such figures were {done}, as you asked.")
    return numbers if slips == "keep" else numbers.mask(is_far)


def _is_far(cells: pd.Series, is_test: bool) -> pd.Series:
    """Mark what stands well apart from figures that are otherwise much of a size."""
    sizes = cells[cells > 0]
    if sizes.nunique() < FEWEST_FIGURES or (cells < 0).any():
        return cells > np.inf
    low, high, top = sizes.quantile([0.25, 0.75, 0.9], interpolation="lower")
    is_large = (cells > FAR * top) & (high <= 2 * low)
    # A load may well be 0, and so may a score on a scale whose low end is in use.
    is_small = cells < low / FAR
    has_a_gap = high <= 1.5 * low and not (cells[~is_small] <= low / 2).any()
    return is_large | (is_small & (is_test and has_a_gap))


def require_no_change_as_load(
    numbers: pd.DataFrame, loads: list[str], baselines: Mapping[str, str]
) -> None:
    """Refuse a load that is an outcome's change from its baseline, or its % change."""
    for end, start in baselines.items():
        gain = numbers[end] - numbers[start]
        changes = {"gain": gain, "share": gain / numbers[start].replace(0, np.nan)}
        both = pd.concat([pd.DataFrame(changes), numbers[loads]], axis=1)
        links = both.corr(min_periods=FEWEST_FIGURES).iloc[2:, :2].abs().max(axis=1)
        if found := links.index[links > ALIKE].tolist():
            rest = [name for name in loads if name not in found]
            raise Question(
                f"{listing(found)} is the change from {start!r} to {end!r}, so it "
                "can't be a load.",
                {f"Leave out {listing(found)}": {"loads": rest}} if rest else {},
            )
