"""Make the moving picture at the top of the README, from one of lesson 05's widgets."""

import io
from pathlib import Path

from PIL import Image

from rugbylab.lessons.plsca.widgets import turn_a_direction


def main() -> None:
    explorer, frames = turn_a_direction(), []
    (direction,) = explorer.controls.values()
    for degrees in [*range(-90, 91, 6), *range(84, 29, -6)]:
        direction.value = degrees
        frames.append(Image.open(io.BytesIO(explorer.picture.value)).convert("RGB"))
    palette = frames[-1].quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        f.quantize(palette=palette, dither=Image.Dither.NONE) for f in frames
    )
    first.save(
        Path(__file__).parents[1] / "docs" / "widget.gif",
        save_all=True,
        append_images=rest,
        duration=[120] * len(rest) + [1500],  # milliseconds
        loop=0,
    )


if __name__ == "__main__":
    main()
