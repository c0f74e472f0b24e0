"""A move of each widget's slowest control, from the new value to the finished PNG.

Set ONLY to part of a name to time just some of them.
"""

import os
import statistics
from functools import partial

from catalogue import all_widgets
from timing import report, seconds

from rugbylab.lessons.controls import moves


def median_move(control):
    times = []
    for part, value in moves(control) * 3:
        if part.value != value:
            times += seconds(partial(setattr, part, "value", value), repeats=1)
    return statistics.median(times)


for name, make in all_widgets().items():
    if os.environ.get("ONLY", "") in name:
        controls = make().controls.values()
        (opening,) = seconds(make, repeats=1)
        report(name, max(map(median_move, controls)), note=f"opens in {opening:.1f} s")
