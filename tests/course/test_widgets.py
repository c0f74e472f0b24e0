"""Move every control of every widget. A warning fails a test, like an error."""

import gc
import weakref

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from catalogue import all_widgets

from rugbylab.lessons import explorer as scaffold
from rugbylab.lessons.controls import Button, moves, slider
from rugbylab.lessons.explorer import Explorer, panels
from rugbylab.lessons.live import WIDGET_VIEW

WIDGETS = all_widgets()


def assert_as_if_drawn_afresh(explorer):
    """The painter's short cut must give the picture that matplotlib would."""
    quick = explorer.painter.paint().astype(int)
    animated = explorer.painter.figure.findobj(lambda artist: artist.get_animated())
    plt.setp(animated, animated=False)  # or matplotlib would leave them out
    explorer.painter.canvas.draw()
    plt.setp(animated, animated=True)
    full = np.asarray(explorer.painter.canvas.buffer_rgba())[..., :3]
    # Only where a tick or grid line crosses the data may the order of painting show.
    assert (np.abs(quick - full).max(axis=2) > 40).mean() < 0.0005


@pytest.mark.parametrize("name", WIDGETS)
def test_every_control_changes_the_picture_and_nothing_piles_up(name):
    explorer = WIDGETS[name]()
    assert explorer.text and len(explorer.description) > 30
    counts = []
    for label, control in explorer.controls.items():
        assert control.description, f"{label} has no label"
        start = [(part, part.value) for part, _ in moves(control)]
        pictures = {explorer.picture.value}
        for part, value in moves(control):
            part.value = value
            pictures.add(explorer.picture.value)
            assert "nan" not in explorer.text.lower().replace(".", " ").split()
        assert len(pictures) > 1, f"{label} changes nothing"
        assert_as_if_drawn_afresh(explorer)
        for part, value in start:
            part.value = value
    for _ in range(2):
        for end in (0, -1):  # and every control at an end together
            for control in explorer.controls.values():
                part, value = moves(control)[end]
                part.value = value
        counts.append(
            sum(len(ax.get_children()) for ax in explorer.painter.figure.axes)
        )
    assert counts[1] <= counts[0]
    assert not plt.get_fignums()


def make(update=None):
    figure, ax = panels()
    (line,) = ax.plot([0, 1], [0, 1])

    def move(height):
        line.set_ydata([0, height])
        ax.set(ylim=(0, height + 1), title=f"Height {height}")
        return f"<b>{height}</b> costs $x_{{ or $2"

    return Explorer(figure, update or move, "A line.", height=slider("Height", 1, 9, 2))


def test_changed_limits_and_titles_are_repainted():
    explorer = make()
    explorer.controls["height"].value = 7
    assert_as_if_drawn_afresh(explorer)


def test_readout_stays_text_and_the_still_follows_the_live_widget(monkeypatch):
    shown = []
    for module in ["explorer", "live"]:
        name = f"rugbylab.lessons.{module}.display"
        monkeypatch.setattr(name, lambda data, **_: shown.append(data))
    explorer = make()
    explorer._ipython_display_()
    live, picture, caption = shown
    assert "&lt;b&gt;2" in explorer.readout.value and WIDGET_VIEW in live
    assert picture["image/png"].startswith(b"\x89PNG")
    assert "costs" not in caption["text/plain"]  # it would give the prediction away
    explorer.controls["height"].value = 7
    assert shown[-2]["image/png"] == explorer.picture.value != picture["image/png"]
    assert "&lt;b&gt;7" in shown[-1]["text/html"]
    assert "Height: 7" in shown[-1]["text/plain"]


def test_a_second_copy_leaves_the_first_live_and_old_copies_are_freed():
    def open_widgets():
        gc.collect()
        everything = gc.get_objects()
        return sum(
            1 for w in everything if ipywidgets.Widget in type(w).__mro__ and w.comm
        )

    first = make()
    first._ipython_display_()
    for _ in range(scaffold.LIVE_COPIES - 1):
        make()._ipython_display_()
    first.controls["height"].value = 5
    assert "5" in first.text
    figure, before = weakref.ref(first.painter.figure), open_widgets()
    make()._ipython_display_()
    assert open_widgets() <= before
    assert figure() is None


def test_an_error_in_a_move_is_shown_and_raised():
    explorer = make(lambda height: str(1 / (9 - height)))
    with pytest.raises(ZeroDivisionError):
        explorer.controls["height"].value = 9
    assert "division by zero" in explorer.readout.value


def test_a_button_counts_its_presses():
    button = Button("Again")
    button.click()
    button.click()
    assert button.value == 2
