"""The Premiership data's 24 zones. EPV imports them without the downloader."""

# From the team's own try line forwards, and from its right to its left.
BANDS = [
    "Goal-5m (own)",
    "5m-22m (own)",
    "22m-10m (own)",
    "10m-Half (own)",
    "Half-10m (opp)",
    "10m-22m (opp)",
    "22m-5m (opp)",
    "5m-Goal (opp)",
]
SIDES = ["Right", "Centre", "Left"]


def zone_name(band: str, side: str) -> str:
    """Name one of the 24 zones."""
    return f"{band}, {side}"
