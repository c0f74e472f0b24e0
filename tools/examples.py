"""Run the examples of a docs page, and redraw its figures.

Usage: ``python tools/examples.py docs/plsca.md``

An example is a ``pycon`` block, whose outputs are checked as a doctest's are. A picture
straight after a block is the figure that the block drew.
"""

import argparse
import contextlib
import doctest
import re
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from refresh import shrink

from rugbylab.plots.theme import THEME

EXAMPLE = re.compile(r"```pycon\n(.*?)```\s*(?:!\[.+?\]\((figures/.+?)\))?", re.DOTALL)


def run(page: Path, redraw: bool = False) -> int:
    """Run a page's examples in order, in an empty folder, and count the failures."""
    page, names = page.resolve(), dict[str, object]()
    text = page.read_text(encoding="utf-8")
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        plt.rc_context(THEME),
        np.printoptions(legacy="1.25"),
        pd.option_context("display.width", 100, "display.max_columns", 20),
    ):
        for found in EXAMPLE.finditer(text):
            line = text.count("\n", 0, found.start(1))
            test = doctest.DocTestParser().get_doctest(
                found[1], names, page.name, str(page), line
            )
            runner.run(test, clear_globs=False)
            names = test.globs
            if found[2] and redraw:
                plt.savefig(figure := page.parent / found[2])
                figure.write_bytes(shrink(figure.read_bytes()))
            plt.close("all")
    return runner.failures


def main() -> None:
    parser = argparse.ArgumentParser(description="Check examples and redraw figures.")
    parser.add_argument("pages", nargs="+", type=Path)
    plt.switch_backend("agg")
    sys.exit(sum(run(page, redraw=True) for page in parser.parse_args().pages) > 0)


if __name__ == "__main__":
    main()
