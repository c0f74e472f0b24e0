"""Ken Quarrie's kicks at goal in rugby union. The card is datasets/goal_kicks.md."""

import pandas as pd

from rugbylab.data.downloads import fetch

WIDTH = 70


def load() -> pd.DataFrame:
    """Return a row for each kick, with its place as the rest of rugbylab gives it."""
    (path,) = fetch("goal-kicks")
    kicks = pd.read_csv(path)
    return pd.DataFrame(
        {
            "year": kicks["Year"],
            "team": kicks["TeamID"],
            "kicker": kicks["PlayerID"],
            "kind": kicks["Type"].map({1: "conversion", 2: "penalty"}),
            "x": kicks["Y1 Metres"],
            "y": (WIDTH - kicks["X1 Metres"]).clip(0, WIDTH).round(1),
            "goal": (kicks["Quality"] == 1).astype(int),
            "repeat": kicks.duplicated(),
        }
    )
