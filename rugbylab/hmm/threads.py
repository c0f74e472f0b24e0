"""Share a fit's work among threads, which all read one copy of the rows.

NumPy and the compiled loops let other threads run while they work.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController

from rugbylab._core.parallel import progress_bar

Item = TypeVar("Item")
Result = TypeVar("Result")

_matrix_libraries = cache(ThreadpoolController)


def in_threads(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    n_jobs: int | None,
    label: str = "",
) -> list[Result]:
    """Return ``[work(item) for item in items]``. A ``label`` adds a progress bar."""
    if len(items) < 2:
        return [work(item) for item in items]
    n_threads = effective_n_jobs(n_jobs)
    # A matrix sum that is split among threads of its own has another last digit.
    with _matrix_libraries().limit(limits=1), ThreadPoolExecutor(n_threads) as pool:
        results = pool.map(work, items) if n_threads > 1 else map(work, items)
        if label:
            results = progress_bar(label, iterable=results, total=len(items))
        return list(results)
