"""Show a live widget, with two still outputs behind it that a saved notebook keeps."""

import html
from pathlib import Path

import ipywidgets as widgets
from IPython.display import display

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_CSS, _SCRIPT = (
    Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".css", ".js")
)
# For a server without our extension, which saves a widget that can't be restored.
_HIDE_IF_DEAD = (
    "<style>.jp-OutputArea-child:has(+ * + * .rugbylab-still)"
    ":not(:has(.rugbylab-explorer)):has(.jupyter-widgets) {display: none}</style>"
)


def live_box(parts: list[widgets.Widget], style: str = "") -> widgets.VBox:
    """Stack widgets in a box that has the course's styles and keyboard behaviour."""
    # An HTML widget doesn't run a <script>, but it does run an element's handlers.
    behaviour = f'<style onload="{html.escape(_SCRIPT)}">{_CSS}{style}</style>'
    box = widgets.VBox([*parts, widgets.HTML(behaviour, layout={"display": "none"})])
    box.add_class("rugbylab-explorer")
    return box


def show_live(box: widgets.VBox) -> None:
    """Show a `live_box`. While it lives, it hides the next two outputs."""
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    display({WIDGET_VIEW: view}, metadata={"rugbylab": "live"}, raw=True)


def still_caption(caption: str) -> dict[str, str]:
    """Make the second of those outputs."""
    style = "white-space: pre-wrap; max-width: 900px"
    words = f'<p class="rugbylab-still" style="{style}">{html.escape(caption)}</p>'
    return {"text/html": words + _HIDE_IF_DEAD, "text/plain": caption}


def close_all(widget: widgets.Widget) -> None:
    """Free a widget and its parts, which Jupyter would otherwise keep for ever."""
    parts = [getattr(widget, "layout", None), getattr(widget, "style", None)]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        close_all(part)
    widget.close()
