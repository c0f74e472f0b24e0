import pandas as pd
import pytest

from rugbylab._core.columns import standard_columns


def renamed(names, **options):
    table = pd.DataFrame(columns=names)
    return list(standard_columns(table, ["match", "team"], ["season"], **options))


def test_any_case_and_spacing():
    assert renamed([" MATCH", "Team", "Carries"]) == ["match", "team", "Carries"]


def test_a_mapping_wins_and_the_displaced_column_is_kept():
    names = renamed(["Fixture", "match", "team"], columns={"match": "fixture"})
    assert names == ["match", "match (original)", "team"]


@pytest.mark.parametrize(
    ("names", "columns", "message"),
    [
        (
            ["matchid", "team", "x", "y"],
            None,
            "nearest names in the table are 'matchid'",
        ),
        (["Match", "MATCH", "team"], None, "could each be"),
        (["Fixture", "team"], {"Fixture": "match"}, "standard name first"),
        (["a", "team"], {"match": "a", "season": "a"}, "two jobs"),
    ],
)
def test_errors_name_the_cause(names, columns, message):
    with pytest.raises(ValueError, match=message):
        renamed(names, columns=columns)
