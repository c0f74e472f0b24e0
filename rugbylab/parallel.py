"""Repeat a piece of work, on one core or many, with the same result."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, delayed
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
    results = workers(delayed(work)(item) for item in items)
    return list(tqdm(results, label, total=len(items), delay=2, leave=False))
