"""A Jupyter server extension, which installing rugbylab switches on."""

import shutil
from importlib.util import find_spec
from typing import Any


def drop_live_widgets(cells: list[dict[str, Any]]) -> None:
    """Leave each of our widgets as its still picture. Other widgets are untouched.

    A live widget exists only in its kernel, so a saved one reopens as an error.
    """
    for cell in cells:
        if "outputs" in cell:
            cell["outputs"] = [
                output
                for output in cell["outputs"]
                if output.get("metadata", {}).get("rugbylab") != "live"
            ]


def _before_saving(model: dict[str, Any], **_: Any) -> None:
    if model["type"] == "notebook":
        drop_live_widgets(model["content"]["cells"])


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
    server.config.CoachExporter.explain_in_page = True  # an error would be a 500 page
    # JupyterLab's menu offers every format, even one that can only give an error page.
    pandoc = shutil.which("pandoc")
    needs = {
        "ASCIIDocExporter": pandoc,
        "LatexExporter": pandoc,
        "RSTExporter": pandoc,
        "PDFExporter": pandoc and shutil.which("xelatex"),
        "QtExporter": find_spec("PyQt5"),
        "WebPDFExporter": find_spec("playwright"),
    }
    for exporter, is_installed in needs.items():
        if not is_installed:
            server.config[exporter].setdefault("enabled", False)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
