"""Rugby pitches, to scale.

x is metres from the left-hand try line, so the other try line is at 100. y is
metres from the nearer touchline. The team with the ball attacks to the right.
"""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from rugbylab._core.checks import require_known
from rugbylab.plots.theme import GREY, INK, axes_or_new

LENGTH = 100
IN_GOAL = 10
NOTCH = 2


@dataclass(frozen=True)
class Markings:
    """A pitch's measurements, in metres.

    ``width`` is from touchline to touchline, and ``between_posts`` is the goal's width.
    ``solid`` and ``dashed`` give the x of each line across the pitch, and
    ``lengthways`` gives the y of each dashed line along it.
    """

    width: float
    between_posts: float
    solid: tuple[int, ...]  # lines across the pitch, by their x
    dashed: tuple[int, ...]
    lengthways: tuple[int, ...] = ()  # dashed lines along the pitch, by their y


PITCHES = {
    "league": Markings(68, 5.5, (20, 50, 80), (10, 30, 40, 60, 70, 90)),
    "union": Markings(70, 5.6, (22, 50, 78), (5, 40, 60, 95), (5, 15, 55, 65)),
}


def pitch(
    code: str = "league",
    ax: Axes | None = None,
    *,
    ticks: bool = True,
    lines: bool = True,
) -> Axes:
    """Draw a rugby ``"league"`` or ``"union"`` pitch, with or without its scales.

    The lines lie above heat maps, and below anything drawn with ``ax.plot``.
    ``lines=False`` suits a map of zones, whose borders they would be taken for: it
    dots the try lines, and leaves only notches on the touchlines for the main others.

    ``code`` says which pitch, and ``ticks=False`` hides the scales. ``ax`` is the axes
    to draw on.
    """
    require_known([code], PITCHES, "code")
    ax, marks = axes_or_new(ax, (7, 4.3)), PITCHES[code]
    width, back, front = marks.width, -IN_GOAL, LENGTH + IN_GOAL

    def across(*xs: float) -> list:
        return [[(x, 0), (x, width)] for x in xs]

    def along(start: float, end: float, *ys: float) -> list:
        return [[(start, y), (end, y)] for y in ys]

    low, high = (width - marks.between_posts) / 2, (width + marks.between_posts) / 2
    edges = across(back, front) + along(back, front, 0, width)
    dashes = across(*marks.dashed) + along(5, LENGTH - 5, *marks.lengthways)
    notches = [
        [(x, y), (x, y + NOTCH)] for x in marks.solid for y in (0, width - NOTCH)
    ]
    posts = [[(x, low), (x, high)] for x in (0, LENGTH)]
    for parts, colour, thickness, style in [
        (dashes if lines else [], GREY, 0.5, "dashed"),
        (across(*marks.solid) if lines else notches, GREY, 1, "solid"),
        (across(0, LENGTH), INK, 1, "solid" if lines else "dotted"),
        (edges, INK, 1, "solid"),
        (posts, INK, 3.5, "solid"),
    ]:
        ax.add_collection(
            LineCollection(
                parts, colors=colour, linewidths=thickness, linestyles=style, zorder=1.5
            )
        )
    ax.set(xlim=(back - 1, front + 1), ylim=(-1, width + 1), aspect="equal")
    ax.set_frame_on(False)
    if ticks:
        ax.set(xticks=[0, *marks.solid, LENGTH], yticks=[0, width / 2, width])
        ax.set(xlabel="Distance from own try line (m)", ylabel="Across (m)")
    else:
        ax.set(xticks=[], yticks=[])
    return ax
