"""Each GPS track is dated, from its file."""

import pytest

from rugbylab._core.questions import Question
from rugbylab.data import read_gps
from rugbylab.reports.gps import gps_report


def test_each_track_has_its_date_and_one_file_settles_the_order(tmp_path):
    for name, day in {"a": "04/06/2025", "b": "04/13/2025"}.items():
        rows = [f"{day} 15:00:{n:02},{2 * n},0" for n in range(30)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["time,x,y", *rows]))
    dates = read_gps(tmp_path)["date"].drop_duplicates().astype(str)
    assert dates.tolist() == ["2025-04-06", "2025-04-13"]


def test_the_page_asks_before_it_puts_unclear_dates_into_weeks(tmp_path):
    for name, day in {"a": "04/06/2025", "b": "04/07/2025"}.items():
        rows = [f"{day} 15:00:{n:02},{2 * n},0" for n in range(30)]
        (tmp_path / f"{name}.csv").write_text("\n".join(["time,x,y", *rows]))
    with pytest.raises(Question, match="day or the month") as asked:
        gps_report(read_gps(tmp_path), "Simulated data")
    fixes = read_gps(tmp_path, **asked.value.answers["The month"])
    assert fixes["date"].dt.day.unique().tolist() == [6, 7]
    assert "unsure_date" not in fixes.attrs
