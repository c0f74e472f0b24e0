"""The Hand in button, or ``jupyter nbconvert --to handin``: one offline page.

It has the student's answers, a tally of their verdicts and each widget as they left
it, and no worked solutions. It has no scripts, so its maths is MathML.
"""

import html
import re
from collections import Counter, defaultdict
from typing import Any

from latex2mathml.converter import convert
from nbconvert.exporters import Exporter
from nbconvert.filters import strip_ansi
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode

from rugbylab.lessons.cells import exercise_in, is_solution, parts_of
from rugbylab.reports.markup import offline_page

RESULTS = {
    "✔ Right.": "Right",
    "✘ Not yet.": "Not yet",
    "Not attempted": "Not attempted",
}
STYLE = """
pre { white-space: pre-wrap; font-size: 0.85em; padding: 0.5em; }
pre.code { background: #F4F4F4; }
pre.answer { background: #FFF7E0; border-left: 5px solid #E69F00; }
math[display=block] { margin: 1em 0; }
.output { overflow-x: auto; }
"""


class HandInExporter(Exporter):
    """Writes a lesson as a page for the lecturer."""

    export_from_notebook = "Hand-in"
    output_mimetype = "text/html"

    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(
        self, nb: NotebookNode, resources: Any = None, **options: Any
    ) -> Any:
        nb, resources = super().from_notebook_node(nb, resources, **options)
        cells = [cell for cell in nb.cells if not _is_left_out(cell)]
        body = [_tally(cells), *(_cell(cell, n) for n, cell in enumerate(cells))]
        title = resources["metadata"].get("name", "Lesson")
        return offline_page(title, "\n".join(body), STYLE), resources


def _is_left_out(cell: NotebookNode) -> bool:
    tags = set(cell.metadata.get("tags", []))
    return bool(tags & {"solution", "setup"}) or is_solution(cell.source)


def _result(cell: NotebookNode) -> str:
    """Read the verdict that an answer was given when it was last run."""
    for output in reversed(cell.outputs):
        if output.output_type == "error":
            return "Not yet"
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        for heading, result in RESULTS.items():
            if heading in text:
                return result
    return "Not attempted"


def _tally(cells: list[NotebookNode]) -> str:
    """Count each exercise once, by its best answer if it was checked in two cells."""
    order = list(RESULTS.values())
    answers: dict[str, list[tuple[str, int, str]]] = defaultdict(list)
    for number, (cell, part) in enumerate(zip(cells, parts_of(cells), strict=True)):
        if cell.cell_type == "code" and (exercise := exercise_in(cell.source)):
            answers[exercise].append((_result(cell), number, part))
    rows, counts = [], Counter[str]()
    for exercise, tries in answers.items():
        result, number, part = min(tries, key=lambda found: order.index(found[0]))
        counts[result] += 1
        name = html.escape(_title(cells[:number], exercise))
        link = f'<a href="#cell-{number}">{name}</a>'
        rows.append(f"<tr><th>{link}</th><td>{part}</td><td>{result}</td></tr>")
    if not rows:
        return ""
    others = ", ".join(f"{counts[result]} {result.lower()}" for result in order[1:])
    headline = f"{counts['Right']} of {len(rows)} right: {others}"
    return f"<h2>{headline}</h2><table><tbody>{''.join(rows)}</tbody></table>"


def _title(cells_above: list[NotebookNode], exercise: str) -> str:
    text = "\n".join(c.source for c in cells_above if c.cell_type == "markdown")
    return [exercise, *re.findall(r"^#+ (.+)", text, re.MULTILINE)][-1]


def _cell(cell: NotebookNode, number: int) -> str:
    if cell.cell_type == "markdown":
        renderer = _Renderer(
            allow_harmful_protocols=False,
            exclude_anchor_links=True,
            attachments=cell.get("attachments"),
        )
        return MarkdownWithMath(renderer).render(cell.source)
    kind = "answer" if exercise_in(cell.source) else "code"
    code = f'<pre id="cell-{number}" class="{kind}">{html.escape(cell.source)}</pre>'
    outputs = "".join(_output(output) for output in cell.get("outputs", []))
    return f'{code}<div class="output">{outputs}</div>'


def _output(output: NotebookNode) -> str:
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain", "")
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    text = html.escape(strip_ansi(text))
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return (
                f'<img alt="{text}" src="data:{kind};base64,{html.escape(data[kind])}">'
            )
    return data.get("text/html") or (text and f"<pre>{text}</pre>")


class _Renderer(IPythonRenderer):
    """Markdown with its maths as MathML. What looks like HTML stays text."""

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def block_html(self, markup: str) -> str:
        """Let through only the lessons' own folds, and open them."""
        text = re.sub(r"&lt;(/?(?:details|summary))&gt;", r"<\1>", html.escape(markup))
        return text.replace("<details>", "<details open>")


def _mathml(latex: str, display: str) -> str:
    # Spelt out, so that no angle bracket of the student's reaches the page.
    latex = latex.replace("<", r"\lt ").replace(">", r"\gt ")
    try:
        return convert(latex, display=display)
    except Exception:  # half-written maths mustn't stop a student from handing in
        return f"<code>{html.escape(latex)}</code>"
