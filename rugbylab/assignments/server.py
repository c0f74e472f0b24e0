"""A Jupyter server extension that keeps nbgrader's menus out of students' way.

Installing nbgrader adds a menu, a side panel and a Validate button to JupyterLab, and
our assignments use none of them. They stay wherever nbgrader has been set up for use.
"""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path

# The second comes with Jupyter Notebook, which nbgrader installs.
CLUTTER = ["@jupyter/nbgrader", "@jupyter-notebook/lab-extension"]


def _load_jupyter_server_extension(server: Any) -> None:
    places = [Path.cwd(), server.root_dir, *jupyter_config_path()]
    is_in_use = any(any(Path(place).glob("nbgrader_config.*")) for place in places)
    if is_in_use or not find_spec("nbgrader"):
        return
    settings = server.web_app.settings
    earlier = settings.get("page_config_hook")  # JupyterHub has one

    def without_clutter(handler: Any, page: dict) -> dict:
        page = earlier(handler, page) if earlier else page
        found = page.get("federated_extensions", [])
        kept = [extension for extension in found if extension["name"] not in CLUTTER]
        return page | {"federated_extensions": kept}

    settings["page_config_hook"] = without_clutter


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
