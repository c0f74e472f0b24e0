import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rugbylab._core.repeats import UNSTATED, stated_groups

rng = np.random.default_rng(0)
X, y = pd.DataFrame(rng.normal(size=(60, 3))).add_prefix("x"), rng.normal(size=60)
player = np.repeat(range(12), 5)
relative = pd.concat([X[:30], -X[:30]], ignore_index=True).assign(home=y > 0)


@pytest.mark.parametrize(
    ("X", "y", "sign"),
    [
        (X.set_axis(pd.Index(player, name="Player ID")), y, "Player ID labels"),
        (X.set_axis([f"P{p}" for p in player]), y, "row labels"),
        (
            X.set_axis(
                pd.MultiIndex.from_product(
                    [range(12), range(5)], names=["player", "week"]
                )
            ),
            y,
            "player labels",
        ),
        (X.assign(match=player), y, "match labels"),
        (relative.sample(frac=1, random_state=0), y > 0, "mirrors it"),
        (X, y[player], "copied"),
        (X, np.round(2 * y[player] + 18), "copied"),
        (X, np.tile(y[:12], 5), "copied"),
    ],
)
def test_a_clear_sign_is_refused_until_groups_are_stated(X, y, sign):
    with pytest.raises(ValueError, match=f"{sign}.*groups=None"):
        stated_groups(UNSTATED, X, y)
    assert stated_groups(None, X, y) is None
    assert stated_groups(player, X, y) is player


@given(st.integers(0, 10_000), st.integers(2, 30))
def test_independent_rows_pass_however_they_are_sorted(seed, n_classes):
    rng = np.random.default_rng(seed)
    classes = rng.integers(n_classes, size=60)
    joined = pd.concat([X[:30], X[30:].reset_index(drop=True)])  # its index repeats
    for outcome in [
        classes,
        np.sort(classes),
        np.sort(classes) / 2,
        np.sort(classes).astype(str),
    ]:
        assert stated_groups(UNSTATED, joined, outcome) is None
