"""The HTML of a report: text that stays text, on a page that fits a phone."""

import html
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

STYLE = Path(__file__).with_name("page.css").read_text("utf-8")
LETTERS_ON_A_PHONE = 42


def tag(name: str, content: str | list[str]) -> str:
    """Put plain text, or a list's items, inside a tag."""
    if isinstance(content, list):
        return f"<{name}>{''.join(tag('li', item) for item in content)}</{name}>"
    return f"<{name}>{html.escape(content)}</{name}>"


def table_markup(cells: pd.DataFrame) -> str:
    """Write a table of text. On a phone, each row of a wide one becomes a card."""
    corner = str(cells.index.name or "")
    headings = "".join(tag("th", name) for name in [corner, *cells])
    rows = [
        f'<tr><th data-heading="{html.escape(corner)}">{html.escape(name)}</th>'
        + "".join(
            f'<td data-heading="{html.escape(heading)}">{html.escape(cell)}</td>'
            for heading, cell in zip(cells, row, strict=True)
        )
        + "</tr>"
        for name, *row in cells.itertuples()
    ]
    widths = [_longest([*str(name).split(), *column]) for name, column in cells.items()]
    names = max(_longest(" ".join(cells.index).split()), _longest(cells.index) // 2)
    letters = names + sum(widths) + len(widths)
    kind = "wide" if letters > LETTERS_ON_A_PHONE else "narrow"
    return (
        f'<div class="scroll"><table class="{kind}"><thead><tr>{headings}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table></div>"
    )


def _longest(texts: Iterable[str]) -> int:
    return max(map(len, texts), default=0)


def body_markup(outputs: Iterable[Mapping[str, str]]) -> str:
    """Join a report's outputs, which are as a notebook stores them."""
    return "\n".join(
        f'<img class="figure" alt="{html.escape(data["text/plain"])}" '
        f'src="data:image/png;base64,{data["image/png"].strip()}">'
        if "image/png" in data
        else data["text/html"]
        for data in outputs
    )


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
