"""GPS files as clubs and watches keep them. Each is 238 m round a circle, at 2 m/s."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from rugbylab._core.questions import Question
from rugbylab.data import gps_quality, movement, read_gps
from rugbylab.data.files import gps
from rugbylab.data.files.grid import Options
from rugbylab.data.tracks.utm import moved
from rugbylab.hmm import HMM

FILES = Path(__file__).parents[1] / "club_files" / "gps"
T = np.arange(240) / 2


def circle(**columns):
    run = pd.read_csv(FILES / "compact_time.csv")[["Latitude", "Longitude"]]
    return run.assign(**columns)


def stamps(start, form="%F %T.%f", seconds=T):
    return (pd.Timestamp(start) + pd.to_timedelta(seconds, unit="s")).strftime(form)


@pytest.fixture
def save(tmp_path):
    def write(table, name="run.csv", above=""):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True, parents=True)
        path.write_text(above + table.to_csv(index=False, lineterminator="\n"))
        return path

    return write


def assert_circles(fixes, count=1):
    quality = gps_quality(fixes)
    assert quality["distance"].tolist() == pytest.approx([238] * count, abs=0.5)
    assert quality["seconds"].between(119, 119.5).all() and quality["usable"].all()


def answers(path, **given):
    with pytest.raises(Question) as asked:
        read_gps(path, **given)
    assert "=" not in asked.value.question
    return list(asked.value.answers.values())


@pytest.mark.parametrize("name", ["compact_time.csv", "yards.csv", "watch.gpx"])
def test_a_club_file_is_the_circle(name):
    assert_circles(read_gps(FILES / name))


@pytest.mark.parametrize("columns", [4, 3], ids=["satellites", "none"])
@pytest.mark.parametrize("copies", [1, 30])
def test_rows_before_the_lock_are_left_out_and_counted(save, columns, copies):
    table = pd.read_csv(FILES / "before_lock.csv").iloc[:, :columns]
    rows = [*np.repeat(range(18), copies), *range(18, 258)]
    fixes = read_gps(save(table.loc[rows]))
    assert_circles(fixes)
    (note,) = fixes.attrs["notes"]
    assert f"{18 * copies} of {len(rows)} rows" in note and "satellite lock" in note
    assert fixes["clock"][0] == 14 * 3600 and "session" not in fixes


def test_each_player_has_their_own_lock_and_clock(save):
    early = pd.read_csv(FILES / "before_lock.csv").assign(Player="A")
    late = circle(Time=stamps("2025-03-15 16:00", "%d.%m.%Y %T.%f"), Player="B")
    fixes = read_gps(save(pd.concat([late, early])))
    assert_circles(fixes, 2)
    assert fixes.groupby("player", observed=True)["clock"].min().tolist() == [
        50_400,
        57_600,
    ]


def test_an_old_session_stays_and_a_player_who_never_locked_is_named(save):
    old, new = (circle(Date=stamps(x), Player="A") for x in ["2018", "2025"])
    blind = (0 * circle()).assign(Date=stamps("1970"), Player="B")
    fixes = read_gps(save(pd.concat([old, new, blind])))
    assert_circles(fixes, 2)
    assert "No rows are left for 'B'" in fixes.attrs["notes"][0]


def test_a_stopwatch_keeps_its_zero_and_a_later_spike_is_no_lock(save):
    table = circle(Seconds=T)
    table.loc[:9, ["Latitude", "Longitude"]] = 0
    table.loc[40, "Latitude"] += 1
    assert read_gps(save(table))["time"].tolist() == T[10:].tolist()


def test_a_clock_of_whole_minutes(save):
    fixes = read_gps(FILES / "minutes_only.csv")
    assert_circles(fixes)
    assert fixes.loc[0, ["clock", "session"]].tolist() == [54_040, "Match 1"]
    bare = circle(Time=stamps("2025-03-15 23:59:40", "%H:%M"))
    assert read_gps(save(bare.assign(Seconds=T)))["clock"][0] == 86_380
    path = save(circle(Time=stamps("2025-03-15 15:00:40", "%F %H:%M")))
    assert answers(path) == [{"hz": 2}]
    assert_circles(alone := read_gps(path, hz=2))
    assert alone["clock"][0] == 54_040
    assert answers(save(bare))[0] == {"hz": 2}
    assert_circles(read_gps(save(bare), hz=2))


@pytest.mark.parametrize("form", ["%Y%m%d%H%M%S.%f", "%Y%m%dT%H%M%S.%fZ", "%H%M%S.%f"])
def test_other_compact_times(save, form):
    assert_circles(read_gps(save(circle(Time=stamps("2025-03-15 15:59:10", form)))))


def test_units_of_length(save):
    x, y = pd.read_csv(FILES / "yards.csv").to_numpy().T[1:]
    feet = pd.DataFrame({"time": T, "x": 3 * x, "y": 3 * y})
    assert_circles(read_gps(save(feet), length_unit="ft"))
    assert_circles(read_gps(save(feet, above="# Distance Units : Feet\n")))
    assert_circles(
        read_gps(save(feet.rename(columns={"x": "X [ft]", "y": "Y (feet)"})))
    )
    assert_circles(
        read_gps(save(feet.assign(x=[f"{n} yd" for n in x], y=[f"{n} yd" for n in y])))
    )
    assert {"length_unit": "ft"} in answers(
        save(feet.rename(columns={"x": "x (pieds)"}))
    )


@pytest.mark.parametrize(
    "layout", ["as given", "one column", "stopwatch", "named", "Excel", "digits"]
)
def test_two_days_are_two_sessions(save, layout):
    table = pd.read_csv(FILES / "two_days.csv")
    sessions = ["2025-03-14", "2025-03-15"]
    if layout == "one column":
        table["Time"] = table.pop("Date") + " " + table["Time"]
    elif layout == "stopwatch":
        table["Seconds"] = np.r_[T, T]
    elif layout == "Excel":
        table["Date"] = np.repeat([45_730, 45_731], 240)
    elif layout == "digits":
        table["Date"] = table["Date"].str.replace("-", "")
    elif layout == "named":
        table["Session"], sessions = "Training", ["Training"] * 2
    fixes = read_gps(save(table))
    assert_circles(fixes, 2)
    firsts = fixes.drop_duplicates("track")
    assert firsts["session"].tolist() == sessions
    assert firsts["clock"].tolist() == [36_000, 32_400]


@pytest.mark.parametrize("count", [{}, {"Seconds": T}])
def test_a_session_runs_on_past_midnight(save, count):
    start = "2025-03-14 23:59"
    table = circle(Date=stamps(start, "%F"), Time=stamps(start, "%T.%f"), **count)
    assert_circles(read_gps(save(table)))


@pytest.mark.parametrize(
    "zone", ["Europe/London", "America/New_York", "Australia/Sydney"]
)
@pytest.mark.parametrize("change", [0, 1])
def test_a_change_of_the_clocks_adds_no_hour(save, zone, change):
    hours = pd.date_range("2025", "2026", freq="h", tz=zone)
    moment = hours[1:][np.diff(hours.hour) % 24 != 1][change]
    fixes = read_gps(save(circle(Time=stamps(moment, seconds=T - 60))))
    assert_circles(fixes)
    assert "clocks changed at row 122" in fixes.attrs["notes"][0]


def test_an_hours_break_is_not_a_change_of_the_clocks(save):
    time = stamps("2025-03-15 14:59", seconds=T + 3600 * (T >= 60))
    assert read_gps(save(circle(Time=time)))["time"].max() == 3719.5


def test_one_player_spelled_two_ways(save, tmp_path):
    save(circle(Time=T, Player="TOM REED"), "a.csv")
    save(circle(Time=T), "b.csv", above="Athlete=Tom Reed\n")
    with pytest.warns(UserWarning, match="'TOM REED' to mean 'Tom Reed'"):
        fixes = read_gps(tmp_path)
    assert set(fixes["player"]) == {"Tom Reed"} and fixes["track"].nunique() == 2


def test_a_folder_as_a_club_keeps_it(save, tmp_path):
    folder = tmp_path / "week [1]"
    for name in ["a.csv", "b.TXT", "backs/c.csv", ".ipynb_checkpoints/a.csv"]:
        save(circle(Time=T), f"week [1]/{name}")
    shutil.copy(FILES / "watch.gpx", folder)
    others = ["notes.txt", "page.html", "run.fit", "results.xlsx", "empty.csv"]
    for name in others:
        (folder / name).write_text("" if "empty" in name else "Wet, and a long day")
    with pd.ExcelWriter(folder / "results.xlsx") as workbook:
        for sheet in ["States", "Players"]:
            pd.DataFrame({"Time (%)": [40, 60]}).to_excel(workbook, sheet_name=sheet)
    with pytest.warns(UserWarning, match="Passed over"):
        fixes = read_gps(folder)
    assert_circles(fixes, 4)
    assert all(name in " ".join(fixes.attrs["notes"]) for name in others)
    assert_circles(read_gps(folder / "a*.csv"))

    save(circle(Time=T, Load=["lost", *T[1:]]), "week [1]/broken.csv")
    assert answers(folder) == [{"missing": ["lost"]}]


def test_a_rate_stands_in_only_for_a_missing_time(save, tmp_path):
    path = save(circle(Tick=T, Speed=2.0))
    offered = answers(path)
    assert offered[0] == {"columns": {"time": "Tick"}} and {"hz": 10} in offered
    assert_circles(read_gps(path, **offered[0]))
    save(circle(Time=T)[::2], "own times.csv")
    assert_circles(read_gps(tmp_path, hz=2), 2)


def test_questions_lead_through_an_unknown_layout(save):
    one = circle(Zeit=1000 * T).set_axis(["Breite", "Länge", "Zeit"], axis=1)
    two = one.assign(Breite=one["Breite"] + 0.001, Wer="B")
    path, given = save(pd.concat([one.assign(Wer="A"), two]).assign(Ort="Leeds")), {}
    for _ in ["latitude", "longitude", "time", "its unit", "player"]:
        offered = answers(path, **given)
        given |= {"time_unit": "ms"} if {"time_unit": "ms"} in offered else offered[0]
    assert_circles(read_gps(path, **given), 2)


FAULTS = {
    "alike": circle(**{"Time (s)": T, "Time (ms)": 1000 * T}),
    "swapped": circle(Time=T)
    .eval("Longitude = Longitude + 150")
    .set_axis(["Lon", "Lat", "Time"], axis=1),
    "marks": circle(Time=T, HR=["off", "?!", "gone", *[150] * 237]),
    "sentinel": circle(Time=T).eval(
        "Latitude = Latitude.mask(Time == 9, 999)", engine="python"
    ),
    "load": circle(Time=T, Load=np.arange(240) % 5),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_every_answer_works(save, fault):
    path = save(FAULTS[fault])
    for answer in answers(path, missing=["gone"]):
        assert_circles(read_gps(path, **{"missing": ["gone"], **answer}))


def gpx(path, seconds, latitude, longitude):
    points = "".join(
        f'<trkpt lat="{lat:.7f}" lon="{lon:.7f}"><time>{time}</time><extensions>'
        "<g:TrackPointExtension><g:hr>150</g:hr></g:TrackPointExtension></extensions>"
        "</trkpt>"
        for lat, lon, time in zip(
            latitude, longitude, stamps("2025-03-15", "%FT%TZ", seconds), strict=True
        )
    )
    path.write_text(f'<gpx xmlns:g="g"><trk><trkseg>{points}</trkseg></trk></gpx>')
    return path


def test_tcx_and_gpx_agree_with_heart_rate(tmp_path):
    run = circle(time=stamps("2025-03-15", "%FT%T.000Z"))[::2]
    laps = "".join(
        "<Lap><AverageHeartRateBpm><Value>99</Value></AverageHeartRateBpm><Track>"
        f"<Trackpoint><Time>{time}</Time><Position><LatitudeDegrees>{lat}"
        f"</LatitudeDegrees><LongitudeDegrees>{lon}</LongitudeDegrees></Position>"
        "<HeartRateBpm>\n "
        "<Value>150</Value>\n</HeartRateBpm></Trackpoint></Track></Lap>"
        for lat, lon, time in run.to_numpy()
    )
    (tmp_path / "run.tcx").write_text(
        '   <?xml version="1.0"?><TrainingCenterDatabase xmlns="garmin"><Activities>'
        f"<Activity>{laps}</Activity></Activities></TrainingCenterDatabase>"
    )
    fixes = read_gps(tmp_path / "run.tcx")
    assert_circles(fixes)
    assert set(fixes["heart_rate"]) == {150}
    twin = gpx(tmp_path / "run.gpx", T[::2], run["Latitude"], run["Longitude"])
    assert_frame_equal(read_gps(twin), fixes)
    assert set(read_gps(tmp_path)["track"]) == {"run.gpx", "run.tcx"}


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("run.FIT", "\x0e\x10.FIT", "FIT file.*as GPX"),
        ("cut.gpx", "<gpx><trk>", "not a whole GPX"),
        (
            "route.gpx",
            '<gpx><trk><trkpt lat="1" lon="2"/></trk></gpx>',
            "planned route",
        ),
    ],
)
def test_a_watchs_file_that_cannot_be_used(tmp_path, name, text, error):
    (tmp_path / name).write_text(text)
    for path in [tmp_path / name, tmp_path]:
        with pytest.raises(ValueError, match=f"{name}: .*{error}"):
            read_gps(path)


def test_an_hmm_finds_the_paces_of_a_run_with_smart_recording(tmp_path):
    rng = np.random.default_rng(0)
    state = np.arange(900) // 60 % 2
    speed = rng.gamma(40, np.array([1.5, 4.0])[state] / 40)
    z = np.r_[0, np.cumsum(speed * np.exp(1j * np.cumsum(rng.normal(0, 0.1, 900))))]
    kept = np.r_[0, np.cumsum(rng.choice([1, 3, 5, 6, 7, 12], 900))]
    kept = kept[kept <= 900]
    path = gpx(tmp_path / "run.gpx", kept, *moved(52, -1, z.real[kept], z.imag[kept]))
    with pytest.warns(UserWarning, match="smart recording"):
        moves = movement(read_gps(path))
    assert moves["step"].sum() == pytest.approx(speed[: kept[-1]].sum(), rel=0.02)
    assert moves["time"][moves["angle"].notna()].tolist() == kept[1:-1].tolist()
    assert (HMM(2).fit(moves).predict(moves) == state[: len(moves)]).mean() > 0.9


EDITS = {
    "none": lambda row: row,
    "an empty cell": lambda row: row.replace("150", ""),
    "a dash": lambda row: row.replace("150", " - "),
    "a word": lambda row: row.replace("150", "off"),
    "quotes": lambda row: row.replace("007", '"007"'),
    "spaces": lambda row: row.replace(";", " ; "),
    "a lost cell": lambda row: row.rpartition(";")[0],
    "a stray cell": lambda row: f"1;{row}",
    "an empty line": lambda row: f"\n{row}",
    "an empty row": lambda row: f";;;;\n{row}",
    "the names again": lambda row: f"Latitude;Longitude;Time;HR;Player\n{row}",
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.filterwarnings("ignore:Left out")
def test_a_long_file_is_read_as_a_short_one_would_be(
    tmp_path, monkeypatch, edit, decimal
):
    table = circle(Time=T, HR=150, Player="007")
    rows = table.to_csv(index=False, sep=";", decimal=decimal).splitlines()
    rows[215] = EDITS[edit](rows[215])
    (path := tmp_path / "run.csv").write_text("\n".join(["Split=Game", *rows]))
    assert edit != "none" or gps.open_long(path, Options(), {})

    def outcome():
        try:
            fixes = read_gps(path)
        except ValueError as error:
            return str(error)
        return fixes.round(4).to_csv(), [x for x in fixes.attrs["notes"] if "Left" in x]

    quick = outcome()
    monkeypatch.setattr(gps, "open_long", lambda *_: None)
    assert quick == outcome()
