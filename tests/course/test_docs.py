"""The docs' examples run as written, and their pages have the agreed shape."""

import re
from pathlib import Path

import examples
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [
    p for p in sorted(ROOT.glob("docs/*.md")) if "```pycon" in p.read_text("utf-8")
]


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(page):
        text = (ROOT / page).read_text(encoding="utf-8")
        exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})

    return run


def test_the_readmes_example(run_example, capsys):
    run_example("README.md")
    assert "25.096" in capsys.readouterr().out


def test_each_student_gets_their_own_data_and_the_marker_gets_the_truth(run_example):
    run_example("tests/assignments/released_example.md")
    answers = pd.read_csv("coursework/marker_only.csv")
    files = {path.read_text() for path in Path("coursework").glob("simulated_*.csv")}
    assert len(files) == answers["inertia"].nunique() == 4
    assert (answers["lower"] > 0).tolist() == answers["truly_improves"].tolist()
    assert answers["truly_improves"].nunique() == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_each_example_gives_the_output_that_is_printed_under_it(page):
    assert examples.run(page) == 0


@pytest.mark.parametrize(
    "lesson", sorted(ROOT.glob("notebooks/[0-9]*.ipynb")), ids=lambda p: p.stem
)
def test_each_plan_links_to_its_lesson(lesson):
    plan = ROOT / "docs" / "teaching" / f"{lesson.name[:2]}.md"
    assert f"(../../notebooks/{lesson.name})" in plan.read_text("utf-8")
