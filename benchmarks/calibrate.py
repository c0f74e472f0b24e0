"""Print the table of false alarms, coverage and power, beside the textbook test's.

python benchmarks/calibrate.py [mixed plsca ...] [--seed 2027] [--share 0.2] [--jobs 2]
"""

import argparse
import os
import sys
import warnings
from importlib import import_module
from pathlib import Path

os.environ["TQDM_DISABLE"] = "1"

import numpy as np

from rugbylab._core.parallel import parallel_map
from rugbylab._core.resampling import spawn_seeds

TOPICS = sorted(
    p.stem for p in Path(__file__).with_name("calibration").glob("[a-z]*.py")
)
HEADINGS = "Default | Design | False alarms | Coverage | Power | Textbook test"
HEADINGS += " | Its false alarms | Its power | Runs | Missed"


def measure(case, has_effect, runs, seed, jobs):
    """Return the mean of each part of a case's outcome."""

    def trial(seed):
        with warnings.catch_warnings(action="ignore"):
            outcome = case.trial(np.random.default_rng(seed), has_effect)
        return [np.asarray(part, float).mean() for part in outcome]

    return np.mean(
        parallel_map(trial, spawn_seeds(2 * seed + has_effect, runs), jobs), 0
    )


def row(case, seed, share, jobs):
    runs = max(2, round(share * case.runs))
    alarms, its_alarms, _ = measure(case, False, runs, seed, jobs)
    power, its_power, coverage = measure(case, True, runs, seed, jobs)
    error = 2 * np.sqrt(0.05 * 0.95 / runs)  # two standard errors, at 5%
    missed = {
        "false alarms": alarms > 0.05 + error,
        "coverage": not np.isnan(coverage) and not 0.93 <= round(coverage, 2) <= 0.98,
        "power": power < its_power - 0.1,
    }
    shown = [
        "" if np.isnan(rate) else f"{rate:.0%}"
        for rate in (alarms, coverage, power, its_alarms, its_power)
    ]
    misses = ", ".join(name for name, is_missed in missed.items() if is_missed)
    cells = [
        case.default,
        case.design,
        *shown[:3],
        case.textbook,
        *shown[3:],
        runs,
        misses,
    ]
    return f"| {' | '.join(map(str, cells))} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", default=TOPICS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--share", type=float, default=1, help="of each case's runs")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="text in a case's default or design")
    given = parser.parse_args()
    sys.stdout.reconfigure(encoding="utf-8")  # Markdown, even in a file on Windows
    print(f"| {HEADINGS} |\n{'|---' * 10}|")
    for topic in given.topics:
        for case in import_module(f"calibration.{topic}").CASES:
            if given.only in f"{case.default} {case.design}":
                print(row(case, given.seed, given.share, given.jobs), flush=True)
