"""The ``rugbylab`` command: copy the lessons to a folder and open them."""

import argparse
import itertools
import os
import re
import sys
from pathlib import Path

import nbformat

from rugbylab._core.folders import NOTEBOOKS

FIRST_LESSON = "00_start_here.ipynb"
# In the export menu these would compete with Hand-in, and they keep the solutions.
POOR_HAND_INS = ["HTML", "PDF", "Slides", "WebPDF"]


def without_solutions(notebook_text: str) -> str:
    """Return a notebook without its cells tagged ``solution``."""
    notebook = nbformat.reads(notebook_text, as_version=4)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if "solution" not in cell.metadata.get("tags", [])
    ]
    return nbformat.writes(notebook) + "\n"


def has_solutions(path: Path) -> bool:
    return b"# Solution: click to open" in path.read_bytes()


def copy_lessons(folder: Path, solutions: bool = True) -> tuple[list[Path], list[Path]]:
    """Copy the notebooks into a folder, never over a file that is there.

    Returns the files that were copied and the files that were left alone.
    """
    copied, kept = [], []
    for source in sorted(NOTEBOOKS.rglob("*.ipynb")):
        if ".ipynb_checkpoints" in source.parts:
            continue
        target = folder / source.relative_to(NOTEBOOKS)
        if os.path.lexists(target):
            kept.append(target)
            continue
        text = source.read_text(encoding="utf-8")
        _write_whole(target, text if solutions else without_solutions(text))
        copied.append(target)
    return copied, kept


def _write_whole(path: Path, text: str) -> None:
    """Write all or nothing, since part of a lesson would pass for a student's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)


def lab_knows(options: list[str]) -> bool:
    """Check JupyterLab's options now: a mistyped --no-solutions must copy nothing."""
    from jupyter_server.serverapp import ServerApp
    from jupyterlab.labapp import LabApp

    known = {
        name
        for app in (LabApp, ServerApp())
        for names in (*app.aliases, *app.flags)
        for name in (names if isinstance(names, tuple) else [names])
    }
    for before, option in itertools.pairwise(["", *options]):
        name = option.lstrip("-").partition("=")[0]
        is_setting = re.fullmatch(r"[A-Z]\w+\.\w+", name)  # as in --ServerApp.port
        is_value = (
            before.startswith("-")
            and before.lstrip("-") not in LabApp.flags
            and "=" not in before
        )
        if not (name in known or is_setting if option.startswith("-") else is_value):
            return False
    return True


def open_lessons(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in a folder, showing the first lesson."""
    from jupyterlab.labapp import LabApp  # slow to import, and --copy-only has no need

    os.chdir(folder)
    first = f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"
    hidden = [f"--{name}Exporter.enabled=False" for name in POOR_HAND_INS]
    chosen = {option.partition("=")[0] for option in options}
    hidden = [option for option in hidden if option.partition("=")[0] not in chosen]
    LabApp.launch_instance([first, *hidden, *options])


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rugbylab",
        description="Copy the lessons to a folder and open them in JupyterLab. "
        "A file that is already there is never replaced.",
        epilog="Other options, after the folder, go to JupyterLab: --port=9000, say.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("rugbylab-lessons"),
        help="where the lessons go (default: %(default)s)",
    )
    parser.add_argument(
        "--no-solutions", action="store_true", help="leave out the worked solutions"
    )
    parser.add_argument(
        "--copy-only", action="store_true", help="do not open JupyterLab"
    )
    return parser


def main(arguments: list[str] | None = None) -> None:
    parser = make_parser()
    settings, lab_options = parser.parse_known_args(arguments)
    if lab_options and (settings.copy_only or not lab_knows(lab_options)):
        parser.error(f"unrecognised arguments: {' '.join(lab_options)}")
    try:
        copied, kept = copy_lessons(settings.folder, not settings.no_solutions)
    except OSError as error:
        sys.exit(f"Could not copy the lessons to {settings.folder}: {error}")
    print(f"{settings.folder}: {len(copied)} notebooks copied, {len(kept)} kept as is.")
    if settings.no_solutions and (solved := [p.name for p in kept if has_solutions(p)]):
        print(f"These already had solutions, and still do: {', '.join(solved)}")
    if not settings.copy_only:
        open_lessons(settings.folder, lab_options)


if __name__ == "__main__":
    main()
