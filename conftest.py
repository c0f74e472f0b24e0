"""Settings shared by the tests, the docstring examples and the notebooks."""

import functools
import gc
import os
from importlib.util import find_spec

import matplotlib
import pytest
from hypothesis import settings

from rugbylab.data.downloads import DataUnavailableError, fetch

os.environ["TQDM_DISABLE"] = "1"  # a progress bar would differ from run to run
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers have the cores already
matplotlib.use("agg")

# The assignments' notebooks need a student's data, and their modules need an extra.
collect_ignore_glob = ["rugbylab/assignments/topics/*.ipynb"]
if not find_spec("nbgrader"):
    collect_ignore_glob.append("rugbylab/assignments/*")

settings.register_profile(
    "seeded", derandomize=True, max_examples=30, deadline=None, database=None
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Share the tests among workers, and skip any whose public files can't be had."""
    for item in items:
        # A notebook's cells share a kernel, and most files' tests share a fitted model.
        if item.path.stem != "test_lesson_rules":
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))
        marker = item.get_closest_marker("needs_data")
        is_case_study = item.path.parent.name == "case_studies"
        if marker or is_case_study:
            folder = marker.args[0] if marker else item.path.stem.replace("_", "-")
            if reason := why_unavailable(folder):
                item.add_marker(pytest.mark.skip(reason=reason))


def pytest_collection_finish():
    gc.freeze()  # everything is imported now, so later collections needn't walk it


@functools.cache
def why_unavailable(folder):
    try:
        fetch(folder)
    except DataUnavailableError as error:
        return str(error)
    return None


@pytest.fixture(autouse=True)
def close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
