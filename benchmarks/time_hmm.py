"""The HMM's fits, against momentuHMM's stated times.

TENFOLD=1 adds a fit at ten times the paper's size, which takes several minutes.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from timing import peak_megabytes, report, seconds

from rugbylab.data.simulate.tracks import simulate_match_tracks
from rugbylab.hmm import HMM

REFERENCE = Path(__file__).parents[1] / "tests" / "reference" / "hmm" / "data.csv"
COVARIATES = ["score_difference", "elapsed"]
STATED = "momentuHMM (stated, not rerun)"
TINY_FIT = f"""
import pandas as pd
from rugbylab.hmm import HMM
HMM(2).fit(pd.read_csv({str(REFERENCE)!r})[:300])
"""
# In a process of its own, so that the peak memory is the table's and the fit's.
WHOLE_FIT = """
import json, pathlib, time
import pandas as pd
from threadpoolctl import threadpool_limits
from rugbylab.hmm import HMM

one = pd.read_parquet({table!r})
table = pd.concat([one.assign(track=one.track + 1000 * n) for n in range({copies})])
with threadpool_limits(1):
    began = time.perf_counter()
    model = HMM(5, covariates={covariates}, n_jobs={n_jobs}).fit(table)
    took = time.perf_counter() - began
    model.intervals()
right = (model.predict(one) == one.true_state).mean()
results = [took, right, model.converged_, model.intervals().to_csv()]
pathlib.Path({result!r}).write_text(json.dumps(results))
"""


def whole_fit(table, copies, n_jobs, folder):
    """Report the fit, and return its estimates and intervals to the last digit."""
    paths = {name: str(Path(folder) / name) for name in ["table", "result"]}
    table.to_parquet(paths["table"])
    code = WHOLE_FIT.format(
        copies=copies, covariates=COVARIATES, n_jobs=n_jobs, **paths
    )
    peak = peak_megabytes(code)
    took, right, converged, estimates = json.loads(Path(paths["result"]).read_text())
    report(
        f"Whole fit: {copies * len(table):,} rows, 5 states, 2 covariates, "
        f"n_jobs={n_jobs}",
        took,
        note=f"peak {peak:,.0f} MB, with intervals; {right:.1%} of the planted "
        f"states; converged: {converged}",
    )
    return estimates


reference = pd.read_csv(REFERENCE)
model = HMM(3, covariates=["heart_rate"])
(took,) = seconds(lambda: model.fit(reference).intervals())
report("The reference fit, with its intervals", took, STATED, 100)

matches = simulate_match_tracks(n_players=6, n_matches=35)


with tempfile.TemporaryDirectory() as folder:
    alone, shared = (whole_fit(matches, 1, n_jobs, folder) for n_jobs in [1, 2])
    assert alone == shared, "The number of jobs changed the result."
    if os.environ.get("TENFOLD"):
        whole_fit(matches, 10, 2, folder)
    fresh = os.environ | {"NUMBA_CACHE_DIR": folder}
    for job in ["A new Python's first fit, compiling", "The same, from numba's cache"]:
        command = [sys.executable, "-c", TINY_FIT]
        (took,) = seconds(
            lambda c=command: subprocess.check_call(c, env=fresh), repeats=1
        )
        report(job, took)
