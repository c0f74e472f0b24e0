"""The course's data sets, by name."""

import pkgutil
from importlib import import_module
from pathlib import Path

import pandas as pd

from rugbylab._core.checks import require_known
from rugbylab._core.folders import DATASETS
from rugbylab.data import public

# Tables with one row per player or team, which is then the index.
ROW_NAMES = {"super_league_2017": "team", "training_load": "player"}


def available() -> list[str]:
    """List the names that `load` knows."""
    return sorted([path.stem for path in DATASETS.glob("*.csv")] + _downloadable())


def _downloadable() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(public.__path__)]


def load(name: str) -> pd.DataFrame:
    """Return a fresh copy of a data set. Its card is ``datasets/<name>.md``.

    A public data set is downloaded on first use: see `rugbylab.data.downloads`.

    ``name`` is one of those that `available` lists.

    Examples
    --------
    >>> load("training_load").shape
    (16, 14)
    """
    require_known([name], available(), "data set")
    if name in _downloadable():
        return import_module(f"{public.__name__}.{name}").load()
    table = pd.read_csv(DATASETS / f"{name}.csv", index_col=ROW_NAMES.get(name))
    if "date" in table:
        table["date"] = pd.to_datetime(table["date"], format="ISO8601")
    return table


def example_file(name: str) -> Path:
    """Return the path of a bundled raw file, such as a GPS export, to practise on.

    ``name`` is the file's name, such as "transition_game.csv".
    """
    files = {p.name: p for p in (DATASETS / "raw").glob("*") if p.suffix != ".md"}
    require_known([name], sorted(files), "example file")
    return files[name]
