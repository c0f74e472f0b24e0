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

    def call(command, **_):
        module.calls.append(command)
        if command[2] == "venv":
            shutil.rmtree(module.VENV, ignore_errors=True)
            Path(module.PYTHON).parent.mkdir(parents=True)
            Path(module.PYTHON).touch()
        return int(command[2] == "pip" and module.pip_fails)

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
    assert ran(start)[4:] == ["venv", "pip", "pytest"]


def test_a_failed_install_is_explained_and_the_next_run_recovers(start):
    start.pip_fails = True
    with pytest.raises(SystemExit, match="installation failed"):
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
    assert start.PINS not in start.calls[1] and "--nbval-lax" in start.calls[2]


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
