import nbformat
import pytest

from rugbylab._core.folders import NOTEBOOKS


@pytest.fixture
def pinned():
    """Check that a notebook's prose and its outputs both say what they should.

    nbval keeps the outputs true to the code, and this keeps the prose true to them.
    """

    def check(notebook, prose, output):
        cells = nbformat.read(NOTEBOOKS / f"{notebook}.ipynb", as_version=4).cells
        outputs = [out for cell in cells for out in cell.get("outputs", [])]
        shown = " ".join(out.get("text") or out.data["text/plain"] for out in outputs)
        assert any(prose in c.source for c in cells if c.cell_type == "markdown"), prose
        assert output in " ".join(shown.split())

    return check
