"""Repeat a piece of work, on one core or many, with the same result."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def parallel_map(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    n_jobs: int | None = None,
    label: str = "",
) -> list[Result]:
    """Return ``[work(item) for item in items]``, spread over ``n_jobs`` workers.

    A progress bar appears after two seconds. Random work must carry its own seed
    in each item, so that the result does not depend on which worker gets it.

    Examples
    --------
    >>> parallel_map(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    workers = Parallel(n_jobs=n_jobs, return_as="generator")
    results = workers(delayed(_on_one_thread)(work, item) for item in items)
    return list(progress_bar(label, iterable=results, total=len(items)))


def progress_bar(label: str, delay: float = 2, **options: Any) -> tqdm:
    """Make a bar that appears after some seconds, and goes when the work is done."""
    # Jupyter paints stderr pink, so a finished bar would look like an error there.
    screen = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(desc=label, leave=False, file=screen, delay=delay, **options)


def _on_one_thread(work: Callable[[Item], Result], item: Item) -> Result:
    # The number of threads changes the order of a matrix sum, and so its last digit.
    with _thread_pools().limit(limits=1):
        return work(item)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
