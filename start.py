"""Open the course, or test it.

    python start.py [JupyterLab options]    open lesson 00
    python start.py test [pytest options]   run the tests and the notebooks

The first run installs everything into a folder called .venv beside this file.
Only the standard library is used, and only syntax that an old Python can read,
so that an old Python gets an explanation and not a SyntaxError.
"""

import hashlib
import os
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


def is_installed():
    # type: () -> bool
    if not (os.path.exists(RECEIPT) and os.path.exists(PYTHON)):
        return False
    with open(RECEIPT) as receipt:
        return receipt.read() == fingerprint()


def install():
    # type: () -> None
    """Build .venv afresh. The receipt is written last, so a failure is retried."""
    print("Installing rugbylab into .venv. This takes a few minutes, once.")
    sys.stdout.flush()
    # When .venv is activated, sys.executable is inside the folder being replaced.
    base_python = getattr(sys, "_base_executable", sys.executable)
    pip = [PYTHON, "-m", "pip", "install", "--editable", ".[test]"]
    steps = [
        [base_python, "-m", "venv", "--clear", VENV],
        pip + (["-c", PINS, "-c", TEST_PINS] if pins_apply() else []),
    ]
    with open(LOG, "w") as log:
        failed = any(
            subprocess.call(step, cwd=HERE, stdout=log, stderr=log) for step in steps
        )
    if failed:
        sys.exit(
            "The installation failed. The usual causes are no internet connection, a "
            "full disk or, on Debian and Ubuntu, a missing python3-venv package.\n"
            "The details are at the end of " + LOG + "\n"
            "Put that right and run the same command again."
        )
    os.remove(LOG)
    with open(RECEIPT, "w") as receipt:
        receipt.write(fingerprint())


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
        if not is_installed():
            install()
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
