"""How every benchmark measures: one core, contenders taking turns, medians."""

import statistics
import subprocess
import sys
import time

from threadpoolctl import threadpool_limits

PRINT_PEAK_KB = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def seconds(*contenders, repeats=5):
    """Return each function's median time. They take turns, so load hits all alike."""
    times = [[] for _ in contenders]
    with threadpool_limits(1):
        for _ in range(repeats):
            for contender, record in zip(contenders, times, strict=True):
                start = time.perf_counter()
                contender()
                record.append(time.perf_counter() - start)
    return [statistics.median(record) for record in times]


def peak_megabytes(code):
    """Return the peak memory of a new Python that runs this code (Linux only)."""
    printed = subprocess.check_output(
        [sys.executable, "-c", f"{code}\n{PRINT_PEAK_KB}"], text=True
    )
    return int(printed.split()[-1]) / 1000


def in_words(time):
    """Write a time to two or three figures, in the unit that suits it."""
    unit, size = (
        ("s", 1) if time >= 1 else ("ms", 1e-3) if time >= 1e-3 else ("µs", 1e-6)
    )
    return f"{time / size:.{1 if time / size < 10 else 0}f} {unit}"


def report(job, ours, peer=None, theirs=None, note=""):
    """Print a row of a Markdown table."""
    against = f"{peer}: {in_words(theirs)} | {theirs / ours:.1f}×" if peer else " | "
    print(f"| {job} | {in_words(ours)} | {against} | {note} |", flush=True)
