"""The public address is kept in one place, and everything else is made from it."""

import runpy
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
links = runpy.run_path(str(ROOT / "tools" / "links.py"))


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    for name in ["README.md", "pyproject.toml"]:
        shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def test_the_badges_and_setup_cells_are_up_to_date(copy):
    links["main"](copy)
    for path in [copy / "README.md", *copy.rglob("*.ipynb")]:
        committed = ROOT / path.relative_to(copy)
        assert path.read_text("utf-8") == committed.read_text("utf-8"), path.name


def test_an_address_reaches_the_badges_and_the_lessons(copy):
    (copy / "pyproject.toml").write_text('[tool.rugbylab]\nrepository = "owner/name"')
    links["main"](copy)
    readme = (copy / "README.md").read_text("utf-8")
    assert (
        "mybinder.org/v2/gh/owner/name/HEAD?urlpath=lab/tree/notebooks/tour" in readme
    )
    assert "google.com/github/owner/name/blob/main/notebooks/00" in readme
    lesson = (copy / "notebooks" / "05_plsca.ipynb").read_text("utf-8")
    assert lesson.count("%pip install --quiet git+https://github.com/owner/name") == 1
