"""MixedModel against lmerTest, inside a warm R (Debian's r-cran-lmertest)."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import report, seconds

from rugbylab.data import load
from rugbylab.mixed import MixedModel, differences

R_CODE = """
given <- commandArgs(TRUE)
if (requireNamespace("lmerTest", quietly = TRUE)) {
  d <- read.csv(given[1])
  fit <- function() system.time(summary(lmerTest::lmer(as.formula(given[2]), d)))[3]
  cat(median(replicate(as.integer(given[3]) + 1, fit())[-1]))
}
"""
REFERENCE = Path(__file__).parents[1] / "tests" / "reference" / "lmertest"


def race(job, formula, table, repeats, target):
    (ours,) = seconds(partial(MixedModel(formula).fit, table), repeats=repeats)
    printed = b""
    if shutil.which("Rscript"):
        with tempfile.TemporaryDirectory() as folder:
            file, script = Path(folder, "table.csv"), Path(folder, "fit.R")
            table.to_csv(file, index=False)
            script.write_text(R_CODE)
            printed = subprocess.check_output(
                ["Rscript", script, file, formula, str(repeats)]
            )
    report(job, ours, printed and "lmerTest", float(printed or 0), f"target {target}")


crossed, slopes = (pd.read_csv(REFERENCE / f"{n}.csv") for n in ("crossed", "slopes"))
race(
    "28 players by 18 matches",
    "distance ~ level + (1 | player) + (1 | match)",
    crossed,
    15,
    "3×",
)
race("18 players, with slopes", "jump ~ load + (load | player)", slopes, 15, "3×")

rng = np.random.default_rng(0)
large = pd.DataFrame(
    rng.integers([500, 300], size=(20_000, 2)), columns=["player", "match"]
)
large["x"], large["y"] = rng.normal(size=(2, 20_000))
large["y"] += (
    rng.normal(size=500)[large["player"]] + rng.normal(size=300)[large["match"]]
)
race(
    "20,000 rows, 500 players by 300 matches",
    "y ~ x + (1 | player) + (1 | match)",
    large,
    1,
    "5 s",
)

backs = load("backs")
match = backs["level"] + rng.integers(20, size=len(backs)).astype(str)
compare = partial(
    differences,
    backs.iloc[:, 2:],
    backs["level"],
    groups=backs["player"],
    matches=match,
)
report(
    "`differences`, 157 indicators, players by matches",
    *seconds(compare, repeats=3),
    note="target 3 s",
)
