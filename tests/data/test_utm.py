"""Degrees and metres, against PROJ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pyproj import Geod, Transformer

from rugbylab.data.tracks.utm import moved, project


@pytest.mark.parametrize("zone", [1, 30, 56, 60])
@pytest.mark.parametrize(("is_north", "epsg"), [(True, 32600), (False, 32700)])
def test_the_projection_is_projs_to_a_thousandth_of_a_millimetre(zone, is_north, epsg):
    rng = np.random.default_rng(zone)
    latitude = rng.uniform(-84, 84, 500)
    longitude = (6 * zone - 3 + rng.uniform(-6, 6, 500)) % 360 - 180
    proj = Transformer.from_crs(4326, epsg + zone, always_xy=True)
    ours = project(latitude, longitude, zone, is_north)
    assert_allclose(ours, proj.transform(longitude, latitude), rtol=0, atol=1e-6)


def test_a_missing_or_unmappable_fix_has_no_position():
    assert np.isnan(project(np.array([np.nan, 0]), np.array([0, 87]), 30, True)).all()


@pytest.mark.parametrize("latitude", [53.5, 0, -41])
def test_a_short_move_follows_the_geodesic(latitude):
    east, north = np.random.default_rng(0).uniform(-200, 200, (2, 100))
    bearing, one = np.degrees(np.arctan2(east, north)), np.ones(100)
    expected = Geod(ellps="WGS84").fwd(
        one, latitude * one, bearing, np.hypot(east, north)
    )
    assert_allclose(
        moved(latitude, 1, east, north), expected[1::-1], rtol=0, atol=1e-10
    )
