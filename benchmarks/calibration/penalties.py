"""Posts or corner. The truth is from replaying each penalty 100,000 times each way."""

from functools import cache, partial

import pandas as pd

from calibration import NOT_MEASURED, Case, Outcome
from rugbylab import epv
from rugbylab.data import replay_penalty, simulate_kicks, simulate_union

PLACES = pd.DataFrame([(52, 35), (60, 10), (70, 25), (85, 35)], columns=["x", "y"])


@cache
def true_differences():
    means = [replay_penalty(x, y, 100_000).mean() for x, y in PLACES.to_numpy()]
    return [each["posts"] - each["corner"] for each in means]


def difference(rng, has_effect, n_matches, n_kicks, n_kickers):
    """No place has a true difference of exactly 0, so only coverage is measured."""
    if not has_effect:
        return Outcome(NOT_MEASURED)
    one, other = rng.integers(2**31, size=2)
    phases = simulate_union(n_matches, random_state=one)
    kicks = simulate_kicks(n_kicks, n_kickers, random_state=other)
    table = epv.PenaltyChoice().fit(phases, kicks).compare(PLACES)
    truth = true_differences()
    covered = (table["lower"] <= truth) & (table["upper"] >= truth)
    return Outcome(NOT_MEASURED, covered=covered)


CASES = [
    Case(
        "`PenaltyChoice`: posts minus corner",
        f"{matches} matches, and {kicks:,} kicks by {kickers} kickers; four places",
        "",
        partial(difference, n_matches=matches, n_kicks=kicks, n_kickers=kickers),
        150,
    )
    for matches, kicks, kickers in [(132, 6000, 120), (30, 500, 15)]
]
