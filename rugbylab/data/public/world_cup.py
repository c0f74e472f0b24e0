"""Player statistics from the 2021 Rugby League World Cup. See datasets/world_cup.md."""

import pandas as pd

from rugbylab.data.downloads import fetch

LABELS = ["player", "team", "competition", "match"]


def load() -> pd.DataFrame:
    """Return a row for each player named for a match, with 39 statistics.

    Players who didn't take the field are there too, with every statistic 0. Each
    team's 18 rows keep the source's order, which appears to be the team sheet's.
    """
    files = {path.stem: pd.read_csv(path) for path in fetch("world-cup")}
    table = pd.concat(files, names=["match", None]).reset_index("match")
    table.columns = table.columns.str.lower().str.replace(" ", "_")
    is_women = table["match"].str.startswith("Womens")
    table["competition"] = is_women.map({True: "Women", False: "Men"})
    # A name alone could belong to players of two nations.
    table["player"] = table["player"] + " (" + table["team"] + ")"
    statistics = table.loc[:, "all_goals":"sin_bins"]
    return pd.concat([table[LABELS], statistics], axis=1).reset_index(drop=True)
