"""Settings shared by the tests, the docstring examples and the notebooks."""

import functools
import os

import matplotlib
import pytest
from hypothesis import settings

from rugbylab.data.downloads import DataUnavailableError, fetch

os.environ["TQDM_DISABLE"] = "1"  # a progress bar would differ from run to run
matplotlib.use("agg")

settings.register_profile(
    "seeded", derandomize=True, max_examples=30, deadline=None, database=None
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Skip a case study, or a test marked needs_data, if its files can't be had."""
    for item in items:
        marker = item.get_closest_marker("needs_data")
        is_case_study = item.path.parent.name == "case_studies"
        if marker or is_case_study:
            folder = marker.args[0] if marker else item.path.stem.replace("_", "-")
            if reason := why_unavailable(folder):
                item.add_marker(pytest.mark.skip(reason=reason))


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
