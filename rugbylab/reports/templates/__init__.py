"""The five templates: their settings, and the one way from those to a page."""

from importlib import import_module

from rugbylab._core.checks import require_known
from rugbylab.reports.templates.template import Template

NAMES = ["classifiers", "epv", "gps", "match_outcomes", "plsca"]


def template(name: str) -> Template:
    """Return a template by its notebook's name. Only that one's method is imported."""
    require_known([name], NAMES, "template")
    return import_module(f"{__name__}.{name}").TEMPLATE
