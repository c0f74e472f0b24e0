"""``jupyter nbconvert --to coach``: a template's report as one offline HTML page.

nbconvert's own HTML fetches scripts from the internet and keeps the notebook's
instructions. This page has only the report, and no scripts at all.
"""

import html
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from traitlets import Bool

NO_REPORT = (
    "There is no report here. Use a template, and run it first (or add --execute). "
    "To hand in a lesson, use the Hand in button."
)
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: white;
       max-width: 56em; margin: 2em auto; padding: 0 1em; }
h2 { border-bottom: 2px solid #0072B2; margin-top: 1.6em; }
h3 { font-size: 1em; margin-bottom: 0.3em; }
li { margin-bottom: 0.4em; }
img { display: block; max-width: 100%; margin: 1em 0; }
table { border-collapse: collapse; font-size: 0.85em; }
th, td { padding: 0.2em 0.7em; text-align: right; border-bottom: 1px solid #DDD; }
tbody th { text-align: left; font-weight: normal; }
@media print {
  body { font-size: 10.5pt; margin: 0; }
  h2, h3, div:has(> h2 + p) { break-after: avoid; }
  img, tr, li { break-inside: avoid; }
}
"""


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
        nb, resources = super().from_notebook_node(nb, resources, **options)
        outputs = [
            output
            for cell in nb.cells
            for output in cell.get("outputs", [])
            if output.get("metadata", {}).get("rugbylab") == "report"
        ]
        if outputs:
            title = outputs[0].data["text/plain"].splitlines()[0]
            body = "\n".join(_markup(output.data) for output in outputs)
        elif self.explain_in_page:
            title, body = "No report", f"<p>{NO_REPORT}</p>"
        else:
            raise ValueError(NO_REPORT)
        return offline_page(title, body), resources


def offline_page(title: str, body: str, style: str = "") -> str:
    """Wrap a body as a page that runs no script and fetches nothing."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    return (
        '<!DOCTYPE html>\n<html lang="en-GB"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html.escape(title)}</title><style>{STYLE}{style}</style></head>"
        f"<body>\n{body}\n</body></html>\n"
    )


def _markup(data: dict[str, str]) -> str:
    if "image/png" not in data:
        return data["text/html"]
    description = html.escape(data["text/plain"])
    return f'<img alt="{description}" src="data:image/png;base64,{data["image/png"]}">'
