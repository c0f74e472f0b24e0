"""Make the README's badges and each lesson's Colab cell from the public address.

The address is ``repository`` under ``[tool.rugbylab]`` in pyproject.toml.
"""

import re
import tomllib
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]
BADGES = re.compile(r"(?<=<!-- badges -->\n).*?(?=\n<!-- /badges -->)", re.DOTALL)


def badges(repository: str) -> str:
    if not repository:
        return (
            "*Launch on Binder · Open in Colab: these badges have no link, because "
            "the repository has no public address yet.*"
        )
    binder = f"https://mybinder.org/v2/gh/{repository}/HEAD"
    colab = "https://colab.research.google.com"
    lesson = "notebooks/00_start_here.ipynb"
    return (
        f"[![Launch on Binder](https://mybinder.org/badge_logo.svg)]"
        f"({binder}?urlpath=lab/tree/notebooks/tour.ipynb)\n"
        f"[![Open in Colab]({colab}/assets/colab-badge.svg)]"
        f"({colab}/github/{repository}/blob/main/{lesson})"
    )


def setup_cell(repository: str) -> str:
    source = (
        f"git+https://github.com/{repository}" if repository else "./rugbylab-*.whl"
    )
    advice = "" if repository else "  # upload the wheel first"
    return (
        "# Installs rugbylab where it is missing, as on Colab, and nowhere else.\n"
        "from importlib.util import find_spec\n\n"
        'if not find_spec("rugbylab"):' + advice + "\n"
        f"    %pip install --quiet {source}"
    )


def set_setup_cell(path: Path, source: str) -> None:
    """Rewrite a notebook's setup cell, or add one under its title."""
    notebook = nbformat.read(path, as_version=4)
    if "setup" not in notebook.cells[1].metadata.get("tags", []):
        cell = nbformat.v4.new_code_cell(id="setup", metadata={"tags": ["setup"]})
        notebook.cells.insert(1, cell)
    if notebook.cells[1].source != source:
        notebook.cells[1].source = source
        nbformat.write(notebook, path)


def main(root: Path = ROOT) -> None:
    settings = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    repository = settings["tool"]["rugbylab"]["repository"]
    readme = root / "README.md"
    text = BADGES.sub(badges(repository), readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")
    # Templates get no such cell: athletes' data doesn't belong on Colab.
    for pattern in ["notebooks/*.ipynb", "notebooks/case_studies/*.ipynb"]:
        for path in root.glob(pattern):
            set_setup_cell(path, setup_cell(repository))


if __name__ == "__main__":
    main()
