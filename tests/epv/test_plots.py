import numpy as np
import pandas as pd
import pytest

from rugbylab import epv
from rugbylab.plots import epv as plots
from rugbylab.plots import kl
from rugbylab.plots.pitch import pitch


def mesh_of(ax):
    return next(c for c in ax.collections if c.get_array() is not None)


@pytest.mark.parametrize(("code", "width"), [("league", 68), ("union", 70)])
def test_pitches_are_to_scale(code, width):
    ax = pitch(code)
    corners = np.vstack([line for c in ax.collections for line in c.get_segments()])
    assert ax.get_aspect() == 1 and np.ptp(corners, axis=0).tolist() == [120, width]


def test_a_value_is_drawn_where_it_was_earned_and_the_rest_is_empty(few):
    model = epv.EPV().fit(few.assign(y=5))
    cells = mesh_of(plots.zone_map(model.values_, "EPV-77")).get_array()
    assert cells.count() == 2 and cells[0, 10] == pytest.approx(8 / 3)
    with pytest.raises(ValueError, match="no zone"):
        plots.zone_map(model.values_, "EPV-9")


def test_maps_share_a_scale_and_own_up_to_assumed_edges(season, nineteen):
    axes = plots.zone_maps({"fine": epv.EPV().fit(season), "merged": nineteen})
    assert mesh_of(axes[0]).get_clim() == mesh_of(axes[1]).get_clim()
    assert [ax.get_xlabel() for ax in axes] == ["", "columns assumed"]


def test_only_marked_zones_are_starred_and_names_stay_text(nineteen):
    table = nineteen.match_epv_.rename(index={"Team A": "$x_{$"})
    axes = kl.style_maps(epv.team_styles(table), "EPV-19", ["$x_{$", "Team D"])
    assert [ax.lines[0].get_ydata().tolist() for ax in axes] == [[], [2, 66]]
    ax = kl.kl_curves({"$x_{$": epv.reproducibility(table)})
    for figure in (ax.figure, axes[0].figure):
        figure.draw_without_rendering()


def test_plays_off_the_pitch_are_in_view(few):
    assert plots.play_locations(few.assign(y=95)).get_ylim()[1] > 95


def test_no_pitch_line_can_pass_for_a_zone_border():
    def lines_across(ax):
        solid = [c for c in ax.collections if c.get_array() is None]
        solid = [c for c in solid if c.get_linestyle()[0][1] is None]
        ends = [line for c in solid for line in c.get_segments()]
        return sorted(a[0] for a, b in ends if abs(a[1] - b[1]) == 68)

    zones = epv.grid([-10, 70, 100], 1)
    assert lines_across(pitch()) == [-10, 0, 20, 50, 80, 100, 110]
    assert lines_across(plots.zone_numbers(zones)) == [-10, 70, 110]


def test_style_maps_number_the_zones_where_there_is_room(season, nineteen):
    zones = epv.grid([-10, 70, 100], 3)
    styles = epv.team_styles(epv.EPV(zones).fit(season).match_epv_)
    (ax,) = kl.style_maps(styles, zones, ["Team A"])
    places = pd.DataFrame([t.get_position() for t in ax.texts], columns=["x", "y"])
    assert [int(t.get_text()) for t in ax.texts] == [1, 2, 3, 4, 5, 6]
    assert zones.locate(places).tolist() == [1, 2, 3, 4, 5, 6]
    (ax,) = kl.style_maps(epv.team_styles(nineteen.match_epv_), "EPV-19", ["Team A"])
    assert not ax.texts
