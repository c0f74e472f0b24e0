"""A simulated pre-season, and the same figures as a busy club would type them up."""

import numpy as np
import pandas as pd

PLAYERS, WEEKS = 24, 6
SAME_PLAYER = 0.8  # the share of each column's variance that lies between players
SEED = 1  # one of the many in which a t-test on every row raises a false alarm


def simulate_preseason(random_state: int | None = SEED) -> pd.DataFrame:
    """Return a row for each player in each week, with nothing missing or mistyped.

    Backs sprint more than forwards, but jump no higher. Effort goes with distance.
    """
    rng = np.random.default_rng(random_state)
    player = np.repeat(np.arange(PLAYERS), WEEKS)

    def z_scores() -> np.ndarray:
        usual, weekly = rng.normal(size=PLAYERS)[player], rng.normal(size=len(player))
        return np.sqrt(SAME_PLAYER) * usual + np.sqrt(1 - SAME_PLAYER) * weekly

    is_back, distance = player >= PLAYERS / 2, z_scores()
    mondays = pd.date_range("2024-11-04", periods=WEEKS, freq="7D", unit="us")
    return pd.DataFrame(
        {
            "Player": [f"P{number + 1:02}" for number in player],
            "Position": np.where(is_back, "Back", "Forward"),
            "Week": np.tile(mondays, PLAYERS),
            "Distance": (18_000 + 2_000 * distance).round(),
            "Sprint": (300 + 150 * is_back + 60 * z_scores()).round(),
            "Effort": (2_400 + 280 * distance + 210 * z_scores()).round(-1),
            "Attendance": rng.choice([0.8, 0.9, 1], len(player), p=[0.1, 0.2, 0.7]),
            "Jump": (38 + 4 * z_scores()).round(1),
        }
    )


def typed_up(preseason: pd.DataFrame) -> str:
    """Return the text of ``preseason.csv``. Its card lists what is wrong with it."""
    rng = np.random.default_rng(0)
    # Those who would have jumped lowest are the likeliest to sit the test out.
    tiredness = rng.normal(size=len(preseason)) * 3 - preseason["Jump"]
    sheet = preseason.assign(
        Week=preseason["Week"].dt.strftime("%d/%m/%Y"),
        Distance=preseason["Distance"].map("{:,.0f}".format),
        Sprint=preseason["Sprint"].map("{:.0f}".format),
        Effort=preseason["Effort"].map("{:,.0f}".format),
        Attendance=preseason["Attendance"].map("{:.0%}".format),
        Jump=preseason["Jump"].astype(str).mask(tiredness.rank() > 126, "DNP"),
    )
    sheet.loc[[8, 71, 100], ["Distance", "Sprint"]] = "n/a"  # a flat battery
    sheet.loc[[3, 14], "Position"] = ["forward", "Forward "]
    sheet.loc[40, "Player"] = "PO7"  # the letter O
    sheet.loc[57, "Distance"] = f"{10 * preseason.loc[57, 'Distance']:,.0f}"
    sheet = sheet.loc[[*range(91), *range(90, len(sheet))]]  # one row pasted twice
    title = "Team A pre-season (simulated data)\n"
    title += "Distances in m; effort in AU; jump in cm\n\n"
    average = f',,,,,,,\nAverage,,,"{preseason["Distance"].mean():,.0f}",,,,\n'
    return title + sheet.to_csv(index=False, lineterminator="\n") + average
