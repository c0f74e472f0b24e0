"""Where the bundled notebooks and data sets are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries both folders inside the package; a clone keeps them beside it.
_HOME = _PACKAGE if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent

DATASETS = _HOME / "datasets"
NOTEBOOKS = _HOME / "notebooks"
