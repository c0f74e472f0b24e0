"""Find every lesson's widgets and exercises, for the tests and the benchmarks."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from rugbylab import lessons
from rugbylab.lessons.exercise import Exercise
from rugbylab.lessons.explorer import Explorer


def all_widgets() -> dict[str, Callable[[], Explorer]]:
    """Return every public function in a ``widgets`` module that makes an Explorer."""
    return {
        name: member
        for name, member in _public_members("widgets").items()
        if getattr(member, "__annotations__", {}).get("return") is Explorer
    }


def all_exercises() -> dict[str, Exercise]:
    """Return every Exercise in an ``exercises`` module."""
    members = _public_members("exercises")
    return {name: item for name, item in members.items() if isinstance(item, Exercise)}


def _public_members(module: str) -> dict[str, Any]:
    paths = sorted(Path(lessons.__file__).parent.glob(f"*/{module}.py"))
    return {
        f"{lesson}.{name}": member
        for lesson in (path.parent.name for path in paths)
        for name, member in vars(
            import_module(f"rugbylab.lessons.{lesson}.{module}")
        ).items()
        if not name.startswith("_")
    }
