"""The ``rugbylab-assignments`` command: make the handouts, and mark the submissions."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from rugbylab.assignments.topics import TOPICS

NO_NBGRADER = (
    "The assignments need nbgrader, which only the lecturer installs. In rugbylab's "
    f'folder, run:\n"{sys.executable}" -m pip install -c binder/requirements.txt '
    '-e ".[assignments]"'
)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rugbylab-assignments",
        description="Coursework in which each student has their own simulated data.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    make = commands.add_parser("make", help="write a handout for each student")
    mark = commands.add_parser("mark", help="run the students' code, and mark it")
    for command in (make, mark):
        command.add_argument("assignment", choices=TOPICS)
        command.add_argument(
            "--folder",
            type=Path,
            default=Path("coursework"),
            help="your private folder for this class (default: %(default)s)",
        )
    make.add_argument("class_list", type=Path, help="a CSV file with id and name")
    mark.add_argument("submissions", type=Path, help="the download: a folder or a zip")
    mark.add_argument(
        "--timeout",
        type=int,
        default=60,
        help="the seconds that one cell may take (default: %(default)s)",
    )
    return parser


def make(topic: str, class_list: Path, folder: Path) -> None:
    from rugbylab.assignments.handouts import hand_out

    n_new, n_kept = hand_out(topic, class_list, folder)
    print(
        f"{folder / topic / 'handouts'}: {n_new} new, and {n_kept} kept as they were."
    )
    print(f"Give each student their own folder. Keep the rest of {folder} private.")


def mark(topic: str, submissions: Path, folder: Path, timeout: int) -> None:
    from rugbylab.assignments import marking

    print("Marking runs the students' code, which can do whatever your account can.")
    results, works, left_over = marking.mark(topic, submissions, folder, timeout)
    for row in (work.row() for work in works):
        if row["notes"]:
            print(f"{row['id']}: {row['notes']}")
    if left_over:
        print(
            f"Files that fit no one student: {len(left_over)}, listed in unplaced.txt. "
            "To have one marked, put it in a folder named with the student's ID."
        )
    n_marked = sum(work.notebook is not None for work in works)
    print(f"Marked {n_marked} of {len(works)}. See {results / 'marks.csv'}.")
    if n_waiting := sum(work.paragraph_mark is None for work in works):
        print(
            f"Paragraphs still to mark: {n_waiting}. Read "
            f"{results / 'paragraphs.html'}, fill in {folder / topic / 'rubric.csv'}, "
            "and run this again."
        )


def main(arguments: list[str] | None = None) -> None:
    parser = make_parser()
    given = parser.parse_args(arguments)
    if given.command == "mark" and given.timeout < 1:
        parser.error("--timeout must be 1 or more")
    if not find_spec("nbgrader"):
        sys.exit(NO_NBGRADER)
    # A Windows console can't print every name.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        if given.command == "make":
            make(given.assignment, given.class_list, given.folder)
        else:
            mark(given.assignment, given.submissions, given.folder, given.timeout)
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
