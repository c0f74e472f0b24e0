"""Set the surface against zones on unseen matches, for docs/value.md."""

import pandas as pd

from rugbylab import epv
from rugbylab.data import load

season = load("league_season")
columns = {
    "A league": epv.held_out_errors(season),
    "A league, next score": epv.held_out_errors(season, horizon="next_score"),
}
table = pd.DataFrame({name: errors["mse"] for name, errors in columns.items()})

# Each team's 30 matches give three separate runs of eight.
number = season.groupby("team")["match"].rank(method="dense") - 1
eights = season[number < 24].groupby(["team", number // 8])
small = pd.DataFrame([epv.held_out_errors(plays)["mse"] for _, plays in eights])
table["Eight matches"] = small.mean()
table["Best of"] = small.idxmin(axis=1).value_counts()
print(table.fillna(0).round(3).to_string())
