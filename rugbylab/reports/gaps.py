"""Say a gap and its interval in words, to the decimals that its error allows."""

import math


def places_for(error: float) -> int:
    """Give the decimal places that show two figures of an interval's width.

    Examples
    --------
    >>> places_for(0.07), places_for(0.5), places_for(9)
    (2, 1, 0)
    """
    width = max(4 * error, 1e-5)
    return max(0, 1 - math.floor(math.log10(width)))


def gap_text(gap: float, places: int) -> str:
    """Write a gap as so much higher or lower."""
    return f"{abs(gap):,.{places}f} {'lower' if gap < 0 else 'higher'}"


def range_text(lower: float, upper: float, places: int) -> str:
    """Write an interval without minus signs.

    Examples
    --------
    >>> range_text(-1.28, -0.99, 2), range_text(-2, 5, 0)
    ('0.99 to 1.28 lower', '2 lower to 5 higher')
    """
    if lower < 0 < upper:
        return f"{gap_text(lower, places)} to {gap_text(upper, places)}"
    near, far = sorted([lower, upper], key=abs)
    return f"{abs(near):,.{places}f} to {gap_text(far, places)}"
