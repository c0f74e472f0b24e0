"""Run a lesson's cells in IPython without a kernel, which saves its start-up time."""

import hashlib
import re
import sys
import warnings
from contextlib import contextmanager

import matplotlib as mpl
import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config


@contextmanager
def new_shell():
    """Give a function that runs a cell and returns what it showed."""
    main = sys.modules["__main__"]
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = shell.display_formatter.format_types

    def run(source, cell_id=None):
        with capture_output() as captured:
            shell.run_cell(source, cell_id=cell_id).raise_error()
        shown = [re.sub(r"Out\[\d+\]: ", "", captured.stdout), captured.stderr]
        for data in (output.data for output in captured.outputs):
            shown.append(data.get("text/plain", ""))
            if "image/png" in data:
                shown.append(hashlib.md5(str(data["image/png"]).encode()).hexdigest())
        return "".join(shown).strip()

    run.variables = shell.user_ns
    try:
        with (
            mpl.rc_context(),
            np.printoptions(),
            pd.option_context("display.max_columns", 0),
            warnings.catch_warnings(action="default"),
        ):
            yield run
    finally:
        InteractiveShell.clear_instance()
        sys.modules["__main__"] = main
