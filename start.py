"""Open the course, or test it.

    python start.py [JupyterLab options]    open lesson 00
    python start.py test [pytest options]   run the tests and the notebooks

The first run installs the course into a folder called .venv beside this file, and
the first test adds the tools for testing.
Only the standard library is used, and only syntax that an old Python can read,
so that an old Python gets an explanation and not a SyntaxError.
"""

import hashlib
import os
import re
import signal
import subprocess
import sys

OLDEST_PYTHON = (3, 11)
NEWEST_PINNED_PYTHON = (3, 13)

HERE = os.path.dirname(os.path.abspath(__file__))
VENV = os.path.join(HERE, ".venv")
PYTHON = os.path.join(VENV, "Scripts/python.exe" if os.name == "nt" else "bin/python")
PINS = os.path.join(HERE, "binder", "requirements.txt")
RECEIPT = os.path.join(VENV, "installed.txt")
TEST_RECEIPT = os.path.join(VENV, "installed-for-tests.txt")
TEST_PINS = os.path.join(HERE, ".ci", "requirements.txt")
LOG = os.path.join(HERE, "install.log")


def pins_apply():
    # type: () -> bool
    """The pinned versions have no ready-made builds for a newer Python."""
    return sys.version_info[:2] <= NEWEST_PINNED_PYTHON


def fingerprint():
    # type: () -> str
    """Sum up everything that makes an installation out of date when it changes."""
    digest = hashlib.sha256(repr((HERE, sys.version_info[:2])).encode())
    for path in (PINS, TEST_PINS, os.path.join(HERE, "pyproject.toml")):
        with open(path, "rb") as file:
            digest.update(file.read())
    return digest.hexdigest()


def is_installed(receipt):
    # type: (str) -> bool
    if not (os.path.exists(receipt) and os.path.exists(PYTHON)):
        return False
    with open(receipt, encoding="utf-8") as file:
        return file.read() == fingerprint()


def install_course():
    # type: () -> None
    """Build .venv afresh."""
    print("Installing rugbylab into .venv. This takes a minute or two, once.")
    # When .venv is activated, sys.executable is inside the folder being replaced.
    base_python = getattr(sys, "_base_executable", sys.executable)
    new_venv = [base_python, "-m", "venv", "--clear", VENV]
    install([new_venv, pip(".", ["-r", PINS])], RECEIPT)


def install_test_tools():
    # type: () -> None
    print("Adding the tools for testing to .venv, once.")
    install([pip(".[test]", ["-c", PINS, "-c", TEST_PINS])], TEST_RECEIPT)


def pip(project, pins):
    # type: (str, list[str]) -> list[str]
    options = ["--only-binary=:all:", "--editable", project]  # students can't compile
    if not sys.dont_write_bytecode:
        options.append("--no-compile")  # Python will, for the little that it imports
    return [PYTHON, "-m", "pip", "install"] + options + (pins if pins_apply() else [])


def install(steps, receipt):
    # type: (list[list[str]], str) -> None
    """Run the steps. The receipt is written last, so a failure is retried."""
    sys.stdout.flush()
    with open(LOG, "w+", encoding="utf-8", errors="replace") as log:
        if any(
            subprocess.call(step, cwd=HERE, stdout=log, stderr=log) for step in steps
        ):
            log.seek(0)
            sys.exit(
                "The installation failed. " + why_it_failed(log.read()) + "\n"
                "The details are at the end of " + LOG + "\n"
                "Put that right and run the same command again."
            )
    os.remove(LOG)
    with open(receipt, "w", encoding="utf-8") as file:
        file.write(fingerprint())


def why_it_failed(log):
    # type: (str) -> str
    """Find the cause, and the package, in what venv and pip wrote."""
    if "ensurepip is not" in log:
        return "On Debian and Ubuntu, Python needs its python3-venv package."
    if re.search("No space left|not enough space|quota exceeded", log):
        return "The disk is full. The course needs about 1 GB."
    missing = re.search(r"No matching distribution found for ([\w.=<>-]+)", log)
    if not missing:
        errors = re.findall(r"^ *(?:ERROR|[\w.]*Error): (.+)", log, re.MULTILINE)
        return errors[0] if errors else "It gave no reason."
    # pip finds no versions at all when it can't reach the index, and it says so first.
    if "from versions: none" in log and re.search("Retrying|Could not fetch", log):
        return "Could not download " + missing.group(1) + ". Check your connection."
    return (
        "There is no ready-made " + missing.group(1) + " for this computer and this "
        "Python.\ndocs/running.md lists the systems and Pythons that have one."
    )


def command(arguments):
    # type: (list[str]) -> list[str]
    """Choose what to run inside .venv."""
    if arguments[:1] != ["test"]:
        return [PYTHON, "-m", "rugbylab.cli", "notebooks"] + arguments
    # Last digits differ between processors and versions, so only CI compares outputs.
    strict = os.environ.get("CI") and sys.platform == "linux" and pins_apply()
    nbval = "--nbval" if strict else "--nbval-lax"
    every_core = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadgroup"]
    return [PYTHON, "-m", "pytest", nbval] + every_core + arguments[1:]


def main(arguments):
    # type: (list[str]) -> int
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.exit(
            "rugbylab needs Python 3.11 or later, and this is Python "
            + sys.version.split()[0]
            + ".\nInstall a newer one from https://www.python.org/downloads/ "
            "and run the same command again."
        )
    try:
        if not is_installed(RECEIPT):
            install_course()
        if arguments[:1] == ["test"] and not is_installed(TEST_RECEIPT):
            install_test_tools()
    except KeyboardInterrupt:
        sys.exit("\nThe installation was stopped. Run the same command to try again.")
    # From here Ctrl+C is for JupyterLab or pytest to answer.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    # So that a terminal opened in JupyterLab finds this Python and its commands.
    path = os.path.dirname(PYTHON) + os.pathsep + os.environ.get("PATH", "")
    environment = dict(os.environ, PATH=path)
    return subprocess.call(command(arguments), cwd=HERE, env=environment)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
