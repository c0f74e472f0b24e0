"""start.py, with a stand-in for the commands that it runs."""

import importlib.util
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "binder").mkdir()
    (tmp_path / ".ci").mkdir()
    pins = ["binder/requirements.txt", ".ci/requirements.txt"]
    for name in ["start.py", "pyproject.toml", *pins]:
        shutil.copy(ROOT / name, tmp_path / name)
    spec = importlib.util.spec_from_file_location("start", tmp_path / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.calls, module.pip_fails = [], False

    def call(command, stdout=None, **_):
        module.calls.append(command)
        if command[2] == "venv":
            shutil.rmtree(module.VENV, ignore_errors=True)
            Path(module.PYTHON).parent.mkdir(parents=True)
            Path(module.PYTHON).touch()
        if command[2] == "pip" and module.pip_fails:
            stdout.write(module.pip_fails)
            return 1
        return 0

    monkeypatch.setattr(module.subprocess, "call", call)
    monkeypatch.setattr(module.signal, "signal", lambda *_: None)
    monkeypatch.setattr(module, "NEWEST_PINNED_PYTHON", (3, 99))
    return module


def ran(start):
    return [command[2] for command in start.calls]


def test_installs_once_and_again_when_the_pins_change(start):
    start.main(["--port=9000"])
    start.main([])
    assert ran(start) == ["venv", "pip", "rugbylab.cli", "rugbylab.cli"]
    assert start.PINS in start.calls[1] and start.calls[2][-1] == "--port=9000"
    Path(start.PINS).write_text("numpy==2.2.0")
    start.main(["test"])
    assert ran(start)[4:] == ["venv", "pip", "pip", "pytest"]


def test_the_tools_for_testing_come_with_the_first_test(start):
    for arguments in [[], ["test"], ["test"], []]:
        start.main(arguments)
    assert ran(start)[2:] == ["rugbylab.cli", "pip", "pytest", "pytest", "rugbylab.cli"]
    assert "." in start.calls[1] and any("[test" in word for word in start.calls[3])


NOT_FOUND = """\
ERROR: Could not find a version that satisfies the requirement {0} (from versions: {1})
ERROR: No matching distribution found for {0}
"""
RETRY = "WARNING: Retrying (Retry(total=0)) after connection broken by 'Error'\n"


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        (NOT_FOUND.format("numba==0.68.1", "0.62.1"), "no ready-made numba==0.68.1"),
        (NOT_FOUND.format("clevercsv>=0.8", "none"), "no ready-made clevercsv>=0.8"),
        (RETRY + NOT_FOUND.format("numba", "0.62.1"), "no ready-made numba"),
        (RETRY + NOT_FOUND.format("anyio", "none"), "anyio. Check your connection"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("ERROR: Cannot install numba>=0.61\nERROR: For help", "install numba>=0.61"),
    ],
)
def test_a_failed_install_is_explained_and_the_next_run_recovers(start, log, cause):
    start.pip_fails = log
    with pytest.raises(SystemExit, match=cause):
        start.main([])
    start.pip_fails = False
    assert start.main([]) == 0
    assert ran(start) == ["venv", "pip", "venv", "pip", "rugbylab.cli"]


def test_an_old_python_is_told_so(start):
    start.OLDEST_PYTHON = (3, 99)
    with pytest.raises(SystemExit, match="needs Python"):
        start.main([])
    assert not start.calls


def test_a_newer_python_installs_without_the_pins(start):
    start.NEWEST_PINNED_PYTHON = (3, 10)
    start.main(["test"])
    assert start.PINS not in start.calls[1] and "--nbval-lax" in start.calls[3]


@pytest.mark.parametrize(
    ("ci", "platform", "flag"),
    [
        ("1", "linux", "--nbval"),
        ("", "linux", "--nbval-lax"),
        ("1", "darwin", "--nbval-lax"),
    ],
)
def test_outputs_are_compared_only_in_ci_on_linux(
    start, monkeypatch, ci, platform, flag
):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr(start.sys, "platform", platform)
    assert start.command(["test"])[3] == flag
