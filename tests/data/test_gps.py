"""Small files of our own, in the vendors' layouts, of runs whose truth is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from pyproj import Geod

from rugbylab.data import (
    example_file,
    gps_quality,
    join_match_events,
    load,
    movement,
    read_gps,
    turning_angles,
    usable_fixes,
)
from rugbylab.data.files import gps_folders as exports
from rugbylab.data.simulate.tracks import simulate_drill_tracks

SPEED, RADIUS, LOAD = 4.0, 20.0, 0.5  # anticlockwise round a circle; load per second
STEP = 2 * RADIUS * np.sin(SPEED / RADIUS / 2)


def run(seconds=30, hz=10, lat=53.8, lon=-1.6):
    """Positions come from geodesics, which share no code with the UTM projection."""
    t = np.arange(seconds * hz + 1) / hz
    one = np.ones(len(t))
    bearing = -np.degrees(t * SPEED / RADIUS)
    lons, lats, _ = Geod(ellps="WGS84").fwd(lon * one, lat * one, bearing, RADIUS * one)
    return pd.DataFrame({"time": t, "lat": lats, "lon": lons, "load": LOAD * t})


def stamps(t, start, form):
    moments = pd.Timestamp(start) + pd.to_timedelta((t * 1000).round(), unit="ms")
    return moments.dt.strftime(form)


@pytest.fixture
def save(tmp_path):
    def write(table, name="run.csv", above="", encoding="utf-8", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        text = above + table.to_csv(index=False, lineterminator="\n", **options)
        path.write_text(text, encoding=encoding)
        return path

    return write


def assert_is_the_run(moves, rows=30):
    assert len(moves) == rows and moves["track"].nunique() == 1
    assert moves["step"].tolist() == pytest.approx([STEP] * rows, rel=0.002)
    assert moves["angle"].iloc[1:].tolist() == pytest.approx(
        [0.2] * (rows - 1), abs=0.01
    )
    if "load" in moves:
        assert moves["load"].tolist() == pytest.approx([LOAD] * rows, rel=0.002)


def test_catapult_sprint(tmp_path):
    lines = ["Logan 5.1.1", 'rawFileName="a.raw"', "From=0:00.0, To=1:00:20.0"]
    lines += ["Athlete=P01", "EventDescription=Match 1"]
    lines += ["Time, GPS Longitude, GPS Latitude, Plyr. Load, GPS Time, "]
    for row in run().itertuples():
        minutes, seconds = divmod(3590 + row.time, 60)
        time = f"{'59' if minutes == 59 else '1:00'}:{seconds:05.2f}"
        load = 0.04 if row.Index % 2 else 0.06
        lines.append(f"{time}, {row.lon:.8f}, {row.lat:.8f}, {load}, .., ")
    (tmp_path / "a.csv").write_bytes("\r\n".join(lines).encode())
    moves = movement(read_gps(tmp_path / "a.csv"))
    assert_is_the_run(moves)
    assert moves.loc[0, ["track", "player", "session"]].tolist() == [
        "a",
        "P01",
        "Match 1",
    ]


@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}])
def test_gpsports(save, dialect):
    table = run().set_axis(["Seconds", "Latitude", "Longitude", "Body Load"], axis=1)
    clock = stamps(table["Seconds"], "2024-02-01 20:20", "%d/%m/%Y %I:%M:%S %p")
    table = table.assign(Timestamp=clock, **{"Heart Rate": 0})
    above = '# Export : 18/03/2024\n# Split: “Game”\n"# Athlete: ""P01"""\n'
    fixes = read_gps(save(table, above=above, encoding="cp1252", **dialect))
    assert_is_the_run(movement(fixes))
    assert fixes["heart_rate"].isna().all() and gps_quality(fixes)["usable"].all()
    assert fixes.loc[0, ["player", "session", "clock"]].tolist() == [
        "P01",
        "Game",
        73200,
    ]


@pytest.mark.parametrize(("copies", "tick"), [(1, 0), (10, 0), (10, 0.01)])
def test_statsports_at_10_and_100_hz(save, copies, tick):
    truth = run().loc[np.repeat(range(301), copies)].reset_index(drop=True)
    time = truth["time"] + tick * (truth.index % copies)
    table = {
        "Player Id": 1,
        " Player Display Name": "P01",
        " Time": stamps(time, "2024-02-01 12:29:48", "%H:%M:%S.%f"),
        " Elapsed Time (s)": 1363.29999 + time,
        " Lat": truth["lat"],
        " Lon": truth["lon"],
        " Heart Rate (bpm)": 150,
    }
    moves = movement(read_gps(save(pd.DataFrame(table))))
    assert_is_the_run(moves)
    assert moves.loc[0, ["time", "heart_rate", "player"]].tolist() == [0, 150, "P01"]


TIMES = {
    "Excel days": lambda t: 44519.7 + t / 86400,
    "milliseconds since 1970": lambda t: 1_700_000_000_000 + (1000 * t).round(),
    "seconds over midnight": lambda t: (86_390 + t) % 86_400,
    "clock over midnight": lambda t: stamps(t, "2024-02-01 23:59:50", "%H:%M:%S.%f"),
    "dates over midnight": lambda t: stamps(t, "2024-02-01 23:59:50", "%FT%T.%fZ"),
    "hours lost by Excel": lambda t: stamps(t, "2024-02-01 15:59:50", "%M:%S.%f"),
    "whole seconds only": lambda t: stamps(t + 0.3, "2024-02-01", "%d/%m/%Y %T"),
}


@pytest.mark.parametrize("form", TIMES)
def test_every_way_of_writing_time(save, form):
    table = run().assign(time=lambda table: TIMES[form](table["time"]))
    assert_is_the_run(movement(read_gps(save(table))))


@pytest.mark.parametrize("hz", [1, 5, 10, 18, 100])
@pytest.mark.parametrize("per_fix", [False, True])
def test_the_sampling_rate_makes_no_difference(save, hz, per_fix):
    table = run(hz=hz).assign(**{"load": LOAD / hz} if per_fix else {})
    assert_is_the_run(movement(read_gps(save(table))))


@pytest.mark.parametrize(
    ("lat", "lon"), [(51.5, 0), (-33.9, 151.2), (0, 30), (-17, 180)]
)
def test_anywhere_on_earth_and_across_a_zone_boundary(save, lat, lon):
    assert_is_the_run(movement(read_gps(save(run(lat=lat, lon=lon)))))


def test_workbooks_parquet_and_metres(tmp_path, save):
    run().to_excel(tmp_path / "a.xlsx", index=False)
    run().to_parquet(tmp_path / "b.parquet")
    save(read_gps(tmp_path / "a.xlsx"), "c.csv")
    for _, moves in movement(read_gps(tmp_path)).groupby("track"):
        assert_is_the_run(moves)


def test_another_layout_is_read_once_its_columns_are_named(save):
    table = run().set_axis(["Zeit", "Breite", "Länge", "Last"], axis=1)
    path = save(table.assign(Zeit=table["Zeit"] * 1000))
    columns = {"time": "zeit", "latitude": "Breite", "longitude": "Länge"}
    with pytest.raises(
        ValueError, match=r"(?s)run.csv: .*'Zeit'.*columns=\{'latitude'"
    ):
        read_gps(path)
    with pytest.raises(ValueError, match=r"(?s)100 s apart.*time_unit="):
        read_gps(path, columns)
    assert_is_the_run(movement(read_gps(path, columns, time_unit="ms")))


def test_players_in_one_file_are_never_joined(save):
    both = pd.concat([run().assign(player="P01"), run(lat=53.801).assign(player="P02")])
    moves = movement(read_gps(save(both)))
    for _, own in moves.groupby("player"):
        assert_is_the_run(own)
    for order in [
        both.sort_values("time"),
        both[::-1],
        both.sample(frac=1, random_state=0),
    ]:
        assert_frame_equal(movement(read_gps(save(order))), moves)
        with pytest.raises(ValueError, match=r"several players.*Add a column"):
            read_gps(save(order.drop(columns="player")))


def test_many_files(save, tmp_path):
    paths = [save(run(), "a/P01.csv"), save(run().drop(columns="load"), "b/P01.csv")]
    fixes = read_gps(paths)
    assert list(fixes["track"].unique()) == ["a/P01", "b/P01"]
    assert_frame_equal(read_gps(tmp_path / "*" / "*.csv", n_jobs=2), fixes)
    assert gps_quality(fixes)["usable"].all()
    with pytest.raises(ValueError, match="listed twice"):
        read_gps(paths * 2)
    with pytest.raises(ValueError, match="the limit is"):
        read_gps(paths * exports.MOST_FILES)
    with pytest.raises(FileNotFoundError):
        read_gps(tmp_path / "*.txt")


@pytest.mark.parametrize(
    ("column", "cell", "error"),
    [
        ("lat", 538, "'lat', row 7: '538' is not a latitude"),
        ("lon", "lost", "'lon', row 7: 'lost' is not a number"),
        ("time", "noon", "'time', row 7: 'noon'"),
        ("load", "inf", "'load', row 7: 'inf'"),
    ],
)
def test_a_bad_cell_is_named(save, column, cell, error):
    table = run().astype(object)
    table.loc[5, column] = cell
    with pytest.raises(ValueError, match=error):
        read_gps(save(table))


def test_the_clock_is_found_however_it_is_spelled(save):
    table = run().rename(columns={"time": "Elapsed Time （s）"})
    days = (44519.75 + run()["time"] / 86400).map("{:,.9f}".format)
    assert read_gps(save(table.assign(Timestamp=days)))["clock"][0] == 18 * 3600


def test_rows_without_a_time_are_counted(save):
    table = run()
    table.loc[[5, 6], "time"] = np.nan
    (note,) = read_gps(save(table)).attrs["notes"]
    assert "2 of 301 rows left out for having no time" in note


def test_a_file_with_no_times_is_refused(save):
    with pytest.raises(ValueError, match="'time' has fewer than two times"):
        read_gps(save(run().assign(time="n/a", clock="12:00:00")))


def test_a_load_that_resets_or_could_be_either_kind(save):
    table = run()
    table.loc[155:, "load"] -= table.loc[154, "load"]
    assert_is_the_run(movement(read_gps(save(table))))
    path = save(table.assign(load=table.index % 5 * 0.025))
    with pytest.raises(ValueError, match="cumulative_load="):
        read_gps(path)
    assert_is_the_run(movement(read_gps(path, cumulative_load=False)))


@pytest.mark.parametrize("fault", ["frozen", "zeros", "empty", "absent", "leap"])
@pytest.mark.parametrize("length", [4, 13, 50])
def test_a_fault_is_missing_and_never_a_sprint(save, fault, length):
    table, rows = run(120), list(range(408, 408 + length))
    place = table.loc[rows, ["lat", "lon"]]
    frozen = table.loc[407, ["lat", "lon"]].to_numpy()
    spoilt = {"frozen": frozen, "zeros": 0.0, "leap": place + 0.0001}
    table.loc[rows, ["lat", "lon"]] = spoilt.get(fault, np.nan)
    moves = movement(read_gps(save(table.drop(rows) if fault == "absent" else table)))
    known = moves["step"].dropna()
    assert known.to_numpy() == pytest.approx(STEP, rel=0.01)
    assert len(moves) == 120 and len(known) >= 117 - length // 10
    if length > 10 or fault in ("frozen", "leap"):
        assert len(known) < 120
    assert (
        moves["angle"][moves["step"].isna() | moves["step"].shift().isna()].isna().all()
    )


def line(x, **others):
    return pd.DataFrame({"track": 1, "time": range(len(x)), "x": x, "y": 0, **others})


def test_standing_still_is_a_step_of_0_with_no_angle():
    moves = movement(
        line([0, 1, 2, 2, 2, 2, 2, 3, 2], load=[0, 1, 1, 1, 1, 1, 2, 3, 4])
    )
    assert moves["step"].tolist() == [1, 1, 0, 0, 0, 0, 1, 1]
    assert moves["load"].tolist() == [1, 0, 0, 0, 0, 1, 1, 1]
    assert moves["angle"].dropna().to_dict() == {1: 0, 7: np.pi}


def test_half_time_splits_a_track_and_is_not_missing(save):
    table = run(60)
    table.loc[301:, "time"] += 600
    fixes = read_gps(save(table))
    first, second = (half for _, half in movement(fixes).groupby("track"))
    assert_is_the_run(first)
    assert_is_the_run(second, 29)
    assert np.isnan(second["angle"].iloc[0]) and set(second["recording"]) == {"run"}
    quality = gps_quality(fixes).iloc[0]
    assert quality[["gaps", "missing_step", "usable"]].tolist() == [1, 0, True]


def test_the_quality_table_applies_the_rule_of_ten_per_cent():
    def lose(count, column):
        track = line(np.arange(101.0), heart_rate=150.0)
        track.loc[20 : 18 + count, column] = np.nan
        return track

    tracks = {
        "ten": lose(10, "x"),
        "eleven": lose(11, "x"),
        "gap": lose(30, "x").dropna(),
        "strap": lose(30, "heart_rate"),
        "still": line([5.0] * 20),
        "blind": line([np.nan] * 20),
        "brief": line([0.0]),
    }
    fixes = pd.concat(track.assign(track=name) for name, track in tracks.items())
    assert gps_quality(fixes).loc["strap", "usable"]
    assert gps_quality(fixes, uses=["heart_rate"])["reason"].tolist() == [
        "",
        "11.0% of step is missing",
        "30.0% of step is missing",
        "30.0% of heart_rate is missing",
        "the unit never moved",
        "100.0% of step is missing",
        "it is too short for one step",
    ]
    with pytest.warns(UserWarning, match="5 of 7.*never moved"):
        movement(fixes)
    with pytest.warns(UserWarning, match="Left out 5 of 7"):
        assert set(usable_fixes(fixes)["track"]) == {"ten", "strap"}
    with pytest.raises(ValueError, match="never moved"):
        usable_fixes(tracks["still"])


def test_a_fixes_table_of_ones_own():
    fixes = line([0, 1, 3, 6], Drill=list("aabb")).rename(
        columns={"track": "File", "x": "X"}
    )
    fixes, before = fixes[::-1], fixes[::-1].copy()
    moves = movement(fixes, columns={"track": "file"})
    assert moves["step"].tolist() == [1, 2, 3] and moves["Drill"].tolist() == list(
        "aab"
    )
    assert_frame_equal(fixes, before)
    with pytest.raises(ValueError, match="two places"):
        movement(pd.concat([line([0, 1, 2]), line([5, 6, 7])]))
    with pytest.raises(ValueError, match="time is in seconds"):
        movement(line([0, 1, 2]).assign(time=[0, 100, 200]))


def test_another_rate(save):
    moves = movement(read_gps(save(run())), hz=5)
    assert moves[["step", "load"]].mean().tolist() == pytest.approx(
        [0.8, 0.1], rel=0.002
    )


@given(st.lists(st.floats(-3.1, 3.1), min_size=2, max_size=20))
def test_turning_angles_recover_the_turns_that_made_a_path(turns):
    path = np.r_[0, np.cumsum(np.exp(1j * np.cumsum(turns)))]
    assert turning_angles(path.real, path.imag)[1:] == pytest.approx(
        turns[1:], abs=1e-9
    )


EVENTS = pd.DataFrame(
    {
        "Event": ["kick-off", "try", "Half time", "second half", "final whistle"],
        "Time": [2, 4, 6, 10, 14],
        "Score Difference": [0, 6, 6, 6, 6],
    }
)


def test_events_give_the_score_and_the_share_of_playing_time():
    with pytest.warns(UserWarning, match="Left out 8 of 16 rows"):
        moves = join_match_events(movement(line(range(17))), EVENTS)
    assert moves["time"].tolist() == [2, 3, 4, 5, 10, 11, 12, 13]
    assert moves["score_difference"].tolist() == [0, 0, 6, 6, 6, 6, 6, 6]
    assert moves["elapsed"].tolist() == [n / 8 for n in range(8)]
    assert moves["track"].value_counts().tolist() == [4, 4]


def test_a_track_that_is_wholly_outside_the_match_is_named():
    fixes = pd.concat([line(range(17)), line([0, 2, 4]).assign(track=2)])
    with pytest.warns(UserWarning, match="includes all of '2'"):
        join_match_events(movement(fixes), EVENTS)


def test_events_by_the_clock_suit_units_that_started_apart():
    early = line(range(5), clock=86_398.0 + np.arange(5), session="Cup")
    late = line(range(3), clock=np.arange(3.0), session="Cup").assign(track=2)
    moves = movement(pd.concat([early, late]))
    clock = ["23:59:58", "00:00:01", "00:00:02"]
    events = pd.DataFrame({"clock": clock, "score_difference": [0, -4, -4]})
    joined = join_match_events(moves, events.assign(session="Cup"))
    assert joined["score_difference"].tolist() == [0, 0, 0, -4, 0, -4]
    assert joined["elapsed"].tolist() == [0, 0.25, 0.5, 0.75, 0.5, 0.75]
    with pytest.raises(ValueError, match="0 events for 'Cup'"):
        join_match_events(moves, events.assign(session="League"))
    with pytest.raises(ValueError, match="same clock"):
        join_match_events(moves, events.assign(clock=["15:00", "15:10", "16:30"]))
    with pytest.raises(ValueError, match="'session' column"):
        join_match_events(moves.assign(session=list("aaaabb")), events)


@pytest.mark.needs_data("football-gps")
def test_the_football_files():
    quality = gps_quality(load("football_gps"))
    assert len(quality) == 6 and quality["usable"].all()
    first = quality.loc["U18_ID1", ["samples", "seconds", "distance"]]
    assert first.tolist() == pytest.approx([35_128, 4_005, 2_287], abs=1.5)


@pytest.mark.needs_data("training-gps")
def test_the_training_session_agrees_with_the_units_own_totals():
    moves = movement(load("training_gps"))
    assert len(moves) == 5_887 and moves["heart_rate"].max() == 190
    assert moves["step"].sum() == pytest.approx(5_897, rel=0.02)
    assert moves["load"].sum() == pytest.approx(575.6)


def test_the_bundled_export_gives_the_track_that_it_was_made_from():
    truth = simulate_drill_tracks(1, ["Transition game"]).set_index("time")
    moves = movement(read_gps(example_file("transition_game.csv")))
    moves = moves.set_index(moves["time"].round().astype(int))
    assert moves["track"].nunique() == 2 and 0.02 < moves["step"].isna().mean() < 0.05
    errors = (moves["step"] - truth["step"]).abs()
    assert errors.median() < 0.1 and errors.max() < 1
