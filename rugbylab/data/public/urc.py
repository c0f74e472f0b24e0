"""United Rugby Championship team statistics, joined to the matches' scores."""

import json
from pathlib import Path

import pandas as pd

from rugbylab.data.downloads import fetch

# The two sources disagree about sponsors, but each team's name has one of these.
TEAMS = (
    "Benetton|Bulls|Cardiff|Connacht|Dragons|Edinburgh|Glasgow|Leinster|Lions|Munster|"
    "Ospreys|Scarlets|Sharks|Stormers|Ulster|Zebre"
)
# Our name for each indicator, and its formula in the source's columns.
INDICATORS = {
    "carries": "runs",
    "metres_made": "meters_run",
    "defenders_beaten": "defenders_beaten",
    "offloads": "offload",
    "passes": "passes",
    "tackles": "tackles",
    "missed_tackles": "missed_tackles",
    "turnovers_conceded": "turnovers_conceded",
    "kicks_from_hand": "kicks_from_hand",
    "clean_breaks": "clean_breaks",
    "lineouts_won": "lineouts_won",
    "lineouts_lost": "total_lineouts - lineouts_won",
    "scrums_won": "scrums_won",
    "scrums_lost": "scrums_total - scrums_won",
    "rucks_won": "rucks_won",
    "rucks_lost": "rucks_total - rucks_won",
    "penalties_conceded": "penalties_conceded",
    "free_kicks": "total_free_kicks_conceded",
    "yellow_cards": "yellow_cards",
    "red_cards": "red_cards",
}


def load() -> pd.DataFrame:
    """Return a row for each team in each match that is in both sources.

    ``attrs["left_out"]`` counts the rest. The card is ``datasets/urc.md``.
    """
    paths = fetch("urc")
    source = pd.concat(
        [pd.read_parquet(path) for path in paths if path.suffix == ".parquet"],
        ignore_index=True,
    )
    figures = pd.DataFrame(
        {name: source.eval(formula) for name, formula in INDICATORS.items()}
    ).astype(int)
    figures["date"] = pd.to_datetime(source["game_date"], format="%Y%m%d")
    figures["team"] = source["team"].str.extract(f"({TEAMS})")
    scores = pd.concat(_scores(path) for path in paths if path.suffix == ".json")

    table = scores.merge(figures, on=["date", "team"], validate="one_to_one")
    table = table[table.duplicated(["season", "match"], keep=False)]
    first = ["season", "match", "date", "team", "result", "points"]
    table = table[[*first, *INDICATORS, "home"]].reset_index(drop=True)
    table.attrs["left_out"] = {
        "matches without both teams' statistics": (len(scores) - len(table)) // 2,
        "rows of statistics without a league match": len(figures) - len(table),
    }
    return table


def _scores(path: Path) -> pd.DataFrame:
    start, end = path.stem.split("-")[-2:]
    rows = []
    for number, match in enumerate(json.loads(path.read_bytes()), start=1):
        for side, other in [("home", "away"), ("away", "home")]:
            points, against = match[side]["score"], match[other]["score"]
            rows.append(
                {
                    "season": f"{start}-{end[2:]}",
                    "match": number,
                    "date": match["date"][:10],
                    "team": match[side]["team"],
                    "result": _result(points - against),
                    "points": points,
                    "home": int(side == "home"),
                }
            )
    scores = pd.DataFrame(rows)
    scores["date"] = pd.to_datetime(scores["date"])
    scores["team"] = scores["team"].str.extract(f"({TEAMS})")
    return scores


def _result(margin: int) -> str:
    return "win" if margin > 0 else "loss" if margin < 0 else "draw"
