import subprocess
import sys

import nbformat
import pytest

from rugbylab._core.folders import NOTEBOOKS
from rugbylab.cli import FIRST_LESSON, lab_knows, main


def test_copies_every_notebook_and_never_overwrites(tmp_path, capsys):
    (tmp_path / FIRST_LESSON).write_text("my work")
    main([str(tmp_path), "--copy-only"])
    assert (tmp_path / FIRST_LESSON).read_text() == "my work"
    lesson = "05_plsca.ipynb"
    assert nbformat.read(tmp_path / lesson, 4) == nbformat.read(NOTEBOOKS / lesson, 4)
    assert "1 kept" in capsys.readouterr().out


def test_student_copy_has_the_exercises_but_no_solutions(tmp_path):
    main([str(tmp_path), "--copy-only", "--no-solutions"])
    for path in tmp_path.rglob("*.ipynb"):
        text = path.read_text(encoding="utf-8")
        assert "# Solution" not in text and "assert exercises" not in text
    assert "exercises.score.check" in (tmp_path / FIRST_LESSON).read_text("utf-8")


@pytest.mark.parametrize(
    "options",
    [
        ["--no-solution"],
        ["--copy-only", "--nosol"],
        ["--no-answers"],
        ["--no-slutions"],
        ["no-solutions"],
        ["--no-browser", "student"],
    ],
)
def test_a_mistyped_option_copies_nothing(tmp_path, options):
    with pytest.raises(SystemExit):
        main([str(tmp_path), *options])
    assert not list(tmp_path.iterdir())


def test_resuming_warns_only_of_files_that_do_hold_solutions(tmp_path, capsys):
    for _ in range(2):
        main([str(tmp_path), "--copy-only", "--no-solutions"])
    assert "solutions" not in capsys.readouterr().out.replace(str(tmp_path), "")
    (tmp_path / FIRST_LESSON).write_bytes((NOTEBOOKS / FIRST_LESSON).read_bytes())
    main([str(tmp_path), "--copy-only", "--no-solutions"])
    assert f"still do: {FIRST_LESSON}\n" in capsys.readouterr().out


def test_jupyterlabs_own_options_are_let_through():
    assert lab_knows(["--port", "9000", "--no-browser", "--ServerApp.ip=127.0.0.1"])


def test_a_copy_that_fails_part_way_leaves_no_stub_and_is_finished_later(tmp_path):
    resource = pytest.importorskip("resource", reason="Windows can't limit a file")
    copy = [sys.executable, "-B", "-m", "rugbylab.cli", tmp_path, "--copy-only"]
    failed = subprocess.run(
        copy,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)),
    )
    assert b"Could not copy" in failed.stderr and not list(tmp_path.iterdir())
    main([str(tmp_path), "--copy-only"])
    assert nbformat.read(tmp_path / FIRST_LESSON, 4).cells


def test_a_folder_that_cannot_be_made_gets_a_message(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(SystemExit, match="Could not copy"):
        main([str(tmp_path / "file"), "--copy-only"])


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("rugbylab", "numpy"),
        ("rugbylab.data", "sklearn"),
        ("rugbylab.plsca", "matplotlib"),
    ],
)
def test_imports_load_only_what_they_need(module, unwanted):
    code = f"import sys, {module}; sys.exit({unwanted!r} in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0
