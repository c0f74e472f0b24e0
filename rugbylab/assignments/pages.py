"""A student's page of feedback, and the lecturer's page of paragraphs."""

import functools
from html import escape

import nbformat
import pandas as pd
from nbconvert import HTMLExporter
from nbconvert.filters import markdown2html
from nbformat import NotebookNode

from rugbylab.assignments import topics
from rugbylab.assignments.answers import Answer
from rugbylab.assignments.sheets import RUBRIC
from rugbylab.assignments.work import N_TESTS, TOO_SLOW, Work

# These pages hold whatever students wrote, so they run no script and fetch nothing.
PAGE = """<!DOCTYPE html>
<html lang="en-GB"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>
body {{font: 16px/1.5 sans-serif; max-width: 50em; margin: 1em auto; padding: 0 1em}}
table {{border-collapse: collapse}}
td, th {{border: 0; border-bottom: 1px solid #ccc; padding: .3em .5em; text-align:
left}} .marks td:nth-child(2) {{white-space: nowrap}} td {{overflow-wrap: break-word}}
pre, .output_subarea {{overflow-x: auto}} img {{max-width: 100%}} .input_area,
blockquote {{background: #f3f3f3; padding: .5em; margin: .5em 0}} blockquote
{{white-space: pre-wrap}} .output_error {{background: #fde8e8}} .prompt, .anchor-link
{{display: none}} </style></head><body><h1>{title}</h1> {body} </body></html>
"""


def feedback(work: Work) -> str:
    """Give the marks and the reasons for them, and then the notebook as it ran."""
    total = "not final yet" if work.total is None else f"{work.total:g} out of 100"
    lines = [f"Your mark is {total}.", *work.notes]
    if work.file:
        lines.append(f"The file that was marked is {work.file}.")
    if comment := work.rubric.get("comment"):
        lines.append(f"Your lecturer writes: {comment}")
    body = "".join(f"<p>{escape(line)}</p>" for line in lines)
    if work.notebook:
        body += _marks_table(work)
        body += "<hr><h2>Your notebook, as it ran on your simulated data</h2>"
        cells = work.notebook.cells[:-N_TESTS]
        shown = nbformat.v4.new_notebook(cells=cells, metadata=work.notebook.metadata)
        body += _exporter().from_notebook_node(shown)[0]
    title = f"Feedback for {work.student.name or work.student.id}"
    return PAGE.format(title=escape(title), body=body)


def paragraphs(works: list[Work]) -> str:
    """Set each paragraph beside the right answers for that student's data."""
    cells = topics.source(works[0].topic).cells
    guide = [cell.source for cell in cells if "marker" in cell.metadata.get("tags", [])]
    labels = [cell.metadata.label for cell in cells if "label" in cell.metadata][1:]
    body = markdown2html("\n\n".join(guide))
    for work in works:
        if work.paragraph:
            key = [Answer(**answer) for answer in work.student.key.values()]
            lines = [
                f"{label}: {answer}" for label, answer in zip(labels, key, strict=True)
            ]
            for n, test in enumerate(work.tests[1:]):
                if not test.metadata.nbgrader.score:
                    lines[n] += f" (Missed. {_reason(test).split(' For your data')[0]})"
            answers = "".join(f"<li>{escape(line)}</li>" for line in lines)
            body += (
                f"<h2>{escape(f'{work.student.id} {work.student.name}')}</h2>"
                f"<ul>{answers}</ul><blockquote>{escape(work.paragraph)}</blockquote>"
                f"<p>{len(work.paragraph.split())} words</p>"
            )
    return PAGE.format(title="Paragraphs for the coach, on simulated data", body=body)


def _marks_table(work: Work) -> str:
    rows = [
        (
            f"{number}. {test.metadata.label}",
            f"{test.metadata.nbgrader.score:g} / {test.metadata.nbgrader.points:g}",
            _reason(test),
        )
        for number, test in enumerate(work.tests, 1)
    ]
    for name, most in RUBRIC.items():
        mark = work.rubric.get(name, None if work.paragraph else 0)
        shown = ("", "Not marked yet.") if mark is None else (f"{mark:g} / {most}", "")
        rows.append((f"6. Paragraph: {name}", *shown))
    if change := work.rubric.get("adjustment"):
        rows.append(("Lecturer's adjustment", f"{change:+g}", ""))
    table = pd.DataFrame(rows, columns=["Question", "Marks", "Why"])
    return table.to_html(index=False, border=0, justify="left", classes="marks")


def _reason(test: NotebookNode) -> str:
    errors = [output for output in test.outputs if output.output_type == "error"]
    if not errors:
        return "Right." if test.metadata.nbgrader.score else "The test was disturbed."
    return "It took too long." if errors[0].ename in TOO_SLOW else errors[0].evalue


@functools.cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(template_name="basic")
