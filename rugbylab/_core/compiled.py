"""Compile a loop with numba, and say so while the user waits."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

from rugbylab._core.parallel import progress_bar

Loop = TypeVar("Loop", bound=Callable)


def compiled(loop: Loop) -> Loop:
    """Turn a function into machine code on its first call, and keep that on disk."""
    dispatcher = njit(error_model="numpy", nogil=True)(loop)  # threads can share it
    with suppress(
        RuntimeError
    ):  # with nowhere to write, it is compiled in each session
        dispatcher.enable_caching()
    return cast(Loop, dispatcher)


def inner(step: Loop) -> Loop:
    """Let a compiled loop call this function, which stays plain Python for others."""
    return register_jitable(error_model="numpy", forceinline=True)(step)


class _Announcer(event.Listener):
    """numba calls this only when it finds no machine code on disk."""

    def on_start(self, started: event.Event) -> None:
        if name := _our_loop(started):
            label = f"Compiling {name}. This takes a few seconds, and only once."
            self.notice = progress_bar(label, delay=0, bar_format="{desc}")

    def on_end(self, ended: event.Event) -> None:
        if _our_loop(ended):
            self.notice.close()


def _our_loop(compiling: event.Event) -> str | None:
    dispatcher = compiling.data["dispatcher"]
    is_ours = (
        dispatcher.__module__.startswith("rugbylab.") and dispatcher.stats.cache_path
    )
    return dispatcher.__name__ if is_ours else None


event.register("numba:compile", _Announcer())
