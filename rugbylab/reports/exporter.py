"""``jupyter nbconvert --to coach``: a template's report as one offline HTML page.

nbconvert's own HTML fetches scripts from the internet and keeps the notebook's
instructions. This page has only the report, and no scripts at all.
"""

from typing import Any

from nbclient.exceptions import CellExecutionError
from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from traitlets import Bool

from rugbylab.reports.markup import body_markup, offline_page

NO_REPORT = (
    "There is no report here. Use a template, and run it first (or add --execute). "
    "To hand in a lesson, use the Hand in button."
)


class CoachExporter(Exporter):
    """Keeps the outputs of a `Report`, and nothing else of the notebook."""

    export_from_notebook = "Page for the coach"
    output_mimetype = "text/html"
    explain_in_page = Bool(
        False, help="With no report, write a page that says so, and raise no error."
    ).tag(config=True)

    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(
        self, nb: NotebookNode, resources: Any = None, **options: Any
    ) -> Any:
        try:
            nb, resources = super().from_notebook_node(nb, resources, **options)
        except CellExecutionError as error:
            if error.ename != "Mistake":
                raise
            raise SystemExit(error.evalue) from None  # it says all that is needed
        outputs = [
            output
            for cell in nb.cells
            for output in cell.get("outputs", [])
            if output.get("metadata", {}).get("rugbylab") == "report"
        ]
        if outputs:
            title = outputs[0].data["text/plain"].splitlines()[0]
            body = body_markup(output.data for output in outputs)
        elif self.explain_in_page:
            title, body = "No report", f"<p>{NO_REPORT}</p>"
        else:
            raise ValueError(NO_REPORT)
        return offline_page(title, body), resources
