"""The ``rugbylab`` command: copy the lessons to a folder and open them."""

import argparse
import os
import sys
from pathlib import Path

import nbformat

from rugbylab.folders import NOTEBOOKS

FIRST_LESSON = "00_start_here.ipynb"


def without_solutions(notebook_text: str) -> str:
    """Return a notebook without its cells tagged ``solution``."""
    notebook = nbformat.reads(notebook_text, as_version=4)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if "solution" not in cell.metadata.get("tags", [])
    ]
    return nbformat.writes(notebook) + "\n"


def copy_lessons(folder: Path, solutions: bool = True) -> tuple[list[Path], list[Path]]:
    """Copy the notebooks into a folder, never over a file that is there.

    Returns the files that were copied and the files that were left alone.
    """
    copied, kept = [], []
    for source in sorted(NOTEBOOKS.rglob("*.ipynb")):
        if ".ipynb_checkpoints" in source.parts:
            continue
        text = source.read_text(encoding="utf-8")
        text = text if solutions else without_solutions(text)
        target = folder / source.relative_to(NOTEBOOKS)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("x", encoding="utf-8") as file:  # "x": new files only
                file.write(text)
            copied.append(target)
        except FileExistsError:
            kept.append(target)
    return copied, kept


def open_lessons(folder: Path, options: list[str]) -> None:
    """Run JupyterLab in a folder, showing the first lesson."""
    from jupyterlab.labapp import LabApp  # slow to import, and --copy-only has no need

    os.chdir(folder)
    LabApp.launch_instance([f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}", *options])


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
    # A mistyped --no-solutions must not hand out the solutions.
    mistyped = any("sol" in option.partition("=")[0] for option in lab_options)
    if mistyped or (lab_options and settings.copy_only):
        parser.error(f"unrecognised arguments: {' '.join(lab_options)}")
    try:
        copied, kept = copy_lessons(settings.folder, not settings.no_solutions)
    except OSError as error:
        sys.exit(f"Could not copy the lessons to {settings.folder}: {error}")
    print(f"{settings.folder}: {len(copied)} notebooks copied, {len(kept)} kept as is.")
    if kept and settings.no_solutions:
        print("Those that were kept may hold solutions. Use a new folder to be sure.")
    if not settings.copy_only:
        open_lessons(settings.folder, lab_options)


if __name__ == "__main__":
    main()
