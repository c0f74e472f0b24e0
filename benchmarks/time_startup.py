"""What a user waits for before any analysis: the commands, and each import."""

import subprocess
import sys
import tempfile
from functools import partial

from timing import report, seconds


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


for name in ["", ".data", ".selection", ".classification", ".plsca", ".epv", ".hmm"]:
    line = f"import rugbylab{name}"
    report(f"`{line}`", *seconds(partial(python, "-c", line), repeats=3))

with tempfile.TemporaryDirectory() as folder:
    copy = partial(python, "-m", "rugbylab.cli", folder, "--copy-only")
    report("`rugbylab --copy-only`", *seconds(copy, repeats=1))
