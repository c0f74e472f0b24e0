"""Figures fit a journal's column, whatever the names in them."""

import itertools

import matplotlib.pyplot as plt
import pytest
from PIL import Image

from rugbylab.plots import column
from rugbylab.plots.theme import label_rows, plain_names, use_theme

LONG = [
    f"kicks_from_hand_in_the_opposition_half_after_three_or_more_phases_{end}"
    for end in ["won", "lost", "$x_{", "in the first half", "in the second half"]
]


def crowded(names):
    ax = plt.subplots(figsize=(9, 3))[1]
    for row, name in enumerate(plain_names(names)):
        ax.barh(row, row + 1, label=name)
    label_rows(ax, names)
    ax.set_xticks(range(len(names)), plain_names(names))
    ax.set(xlabel=names[0], title=names[1])
    ax.legend()
    return ax


@pytest.mark.parametrize("names", [LONG, ["Forwards", "Half backs", "Outside backs"]])
def test_no_name_is_cut_off_or_printed_over_another(names):
    with plt.rc_context():
        use_theme()
        ax = crowded(names)
        column.fit_to_column(ax.figure)
    ticks = [*ax.get_xticklabels(), *ax.get_yticklabels()]
    boxes = [
        t.get_window_extent() for t in [*ticks, ax.xaxis.label, *ax.figure.legends]
    ]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(box.x0 >= 0 and box.x1 <= ax.figure.bbox.width for box in boxes)
    assert len({label.get_text() for label in ax.get_yticklabels()}) == len(names)
    assert ax.get_position().width > 0.4


def test_a_saved_figure_is_90_mm_wide_at_300_dpi_and_replaces_nothing(tmp_path):
    (tmp_path / "figure 1.2.png").write_text("mine")
    ax = crowded(["a", "b"])
    saved = column.save_figure(ax, tmp_path / "figure 1.2", simulated=True)
    assert saved.name == "figure 1.2 (2).png"
    assert [text.get_text() for text in ax.figure.texts] == ["Simulated data"]
    with Image.open(saved) as picture:
        assert round(picture.info["dpi"][0]) == 300
        assert round(picture.width / 300 * 25.4) == 90
