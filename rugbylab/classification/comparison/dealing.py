"""Decide what a comparison holds out, and deal its folds as often as is needed."""

import numpy as np

from rugbylab._core.checks import Labels, require_count
from rugbylab._core.resampling import spawn_seeds
from rugbylab.classification.folds import (
    Split,
    assign_folds,
    crossed_rows,
    train_test_rows,
)

FEW_GROUPS = 50  # with fewer, the luck of one dealing moves a score by several points


def usual_repeats(units: list[np.ndarray], n_rows: int) -> int:
    """Deal few groups three times, unless crossed folds take many fits already."""
    n_groups = units[0].max() + 1 if units else n_rows
    return 3 if len(units) < 2 and n_groups < FEW_GROUPS else 1


def dealing_seeds(random_state: int | None, n_repeats: int) -> list[int | None]:
    """Return a seed for each dealing. The first is ``random_state`` itself."""
    require_count(n_repeats, "n_repeats", least=1)
    others = spawn_seeds(random_state, n_repeats - 1)
    return [random_state, *(int(seed.generate_state(1)[0]) for seed in others)]


def deal(
    y: np.ndarray,
    units: list[np.ndarray],
    order: np.ndarray,
    n_folds: int,
    seed: int | None,
) -> list[Split]:
    """Deal the players, the matches or both into folds. With none, deal the rows."""
    y = y[order]
    ways: list[np.ndarray | None] = [way[order] for way in units]
    folds = [assign_folds(y, way, n_folds, seed) for way in ways or [None]]
    splits = crossed_rows(y, *folds) if len(folds) == 2 else train_test_rows(*folds)
    return [(order[train], order[test]) for train, test in splits]


def held_out(groups: Labels | None, matches: Labels | None) -> str:
    """Name what the folds keep apart, by the user's own names for the columns."""
    names = [
        str(getattr(labels, "name", None) or name)
        for name, labels in {"groups": groups, "matches": matches}.items()
        if labels is not None
    ] or ["rows"]
    return " and ".join(names) if len(names) == 2 else f"{names[0]} only"
