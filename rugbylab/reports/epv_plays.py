"""From a club's table to plays in metres, asking wherever the table is ambiguous."""

from collections.abc import Mapping
from numbers import Real

import numpy as np
import pandas as pd

from rugbylab import epv
from rugbylab._core.checks import listing, require_known, row_name
from rugbylab._core.columns import Columns, name_key, standard_columns
from rugbylab._core.notes import quiet_notes
from rugbylab._core.questions import Question
from rugbylab.data.public.premiership import as_plays
from rugbylab.epv.coordinates import sign_of_changed_ends
from rugbylab.epv.rewards import rewards_once
from rugbylab.epv.tables import (
    LENGTH,
    SET,
    STANDARD,
    UNION_WIDTH,
    WIDTH,
    check_table,
    set_numbers,
)
from rugbylab.reports.sources import reading_notes

KINDS = ["plays", "league events", "union events", "premiership phases"]
PERCENTAGES = {"try lines": (0, 100), "dead-ball lines": (-10, 110)}
SHARE_OFF_THE_SIDE = 0.02  # fewer plays than this are slips, and not another scale
DEEPEST_IN_GOAL = 22
MEANINGS = {
    "A play": "play",
    "The ball is lost": "handover",
    "A try": "try",
    "A conversion": "conversion",
    "A penalty goal": "penalty goal",
    "A drop goal": "drop goal",
    "None of these: leave those rows out": None,
}

Rewards = Mapping[str, float | str | None]


def prepare_plays(
    table: pd.DataFrame,
    *,
    kind: str = "plays",
    columns: Columns = None,
    has_coordinates: bool = True,
    percentages: str | None = None,
    changes_ends: bool = False,
    rewards: Rewards | None = None,
    zones: str | epv.Zones | None = None,
    width: float | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Turn a club's table into plays in metres. Also return notes of what changed.

    Letter case doesn't matter in teams, players, actions or events. An unknown event,
    plays beyond the touchline and changed ends each raise a `Question`.

    Parameters
    ----------
    table : DataFrame
        A row for each play, or for each event, in order.
    kind : str
        ``"plays"``, ``"league events"``, ``"union events"``, or
        ``"premiership phases"`` for that file as it was published.
    columns : dict, optional
        Your names for the standard columns, as in ``{"match": "Fixture"}``. With
        ``{"team": None}``, all the plays are one team's, and likewise for the match.
    has_coordinates : bool
        False if the table has a ``zone`` column in place of ``x`` and ``y``.
    percentages : str, optional
        If x and y run from 0 to 100, where x starts and ends: at the ``"try lines"``
        or the ``"dead-ball lines"``.
    changes_ends : bool
        True if x is always measured from the same end of the ground. This needs a
        ``half`` column.
    rewards : dict, optional
        What your own event words mean, as in ``{"Carry": "play", "Bonus try": 8}``.
        Give a word that is already known, or the points of an event that ends a set,
        or None to leave its rows out.
    zones : str or Zones, optional
        The layout that `epv_report` will use. The pitch is taken to be as wide.
    width : float, optional
        The pitch's width in metres, if it isn't the layout's. `epv_report` then scales
        y to fit.
    """
    require_known([kind], KINDS, "kind of table")
    if percentages:
        require_known([percentages], PERCENTAGES, "kind of percentages called")
    if width is not None and not (isinstance(width, Real) and 20 <= width <= 100):
        raise ValueError(f"The pitch's width must be 20 to 100 metres, not {width!r}.")
    columns = columns or {}
    notes = reading_notes(table)
    table = as_plays(table) if kind == "premiership phases" else table
    renames = {ours: name for ours, name in columns.items() if name not in (None, ours)}
    plays = standard_columns(table, [], STANDARD, renames)
    if columns.get("team", "team") is None:
        plays = plays.assign(team="Our team")
    if columns.get("match", "match") is None:
        plays = plays.assign(match=1)
    for name in plays.columns.intersection(["team", "player", "action"]):
        plays[name] = _one_spelling(plays[name], notes)
    if kind.endswith("events"):
        points = epv.UNION_REWARDS if "union" in kind else epv.LEAGUE_REWARDS
        plays = _from_events(plays, points, rewards or {}, notes)
    plays = _without_gaps(plays, ["x", "y"] if has_coordinates else ["zone"], notes)
    reward, reward_notes = rewards_once(plays, set_numbers(plays))
    plays = plays.assign(reward=reward)
    notes += reward_notes
    if has_coordinates:
        if width is None and zones is not None:
            width = float(epv.layout(zones).y_edges[-1])
        plays = _in_metres(plays, percentages, width, notes)
        plays = _one_way(plays, changes_ends, notes)
    return plays, notes


def _one_spelling(names: pd.Series, notes: list[str]) -> pd.Series:
    """Give names that differ only in case or spacing their commonest spelling."""
    spellings = names.value_counts().index.tolist()
    usual = {name_key(name): name for name in reversed(spellings)}
    if len(usual) == len(spellings):
        return names
    meant = {name: usual[name_key(name)] for name in spellings}
    merged = dict.fromkeys(right for name, right in meant.items() if name != right)
    notes.append(f"Other spellings were read as {listing(merged)}.")
    return names.astype(object).map(meant)


def _from_events(
    events: pd.DataFrame, usual: Mapping[str, float], own: Rewards, notes: list[str]
) -> pd.DataFrame:
    """Put the club's words into the usual ones, and then find the sets."""
    events = check_table(events, ["event"])
    points = {name_key(word): value for word, value in usual.items()}
    meanings: dict[str, str | None] = {word: word for word in [*points, "play"]}
    for word, meaning in own.items():
        if isinstance(meaning, Real):
            points[name_key(word)], meanings[name_key(word)] = meaning, name_key(word)
        elif meaning is None or name_key(meaning) in [*map(name_key, usual), "play"]:
            meanings[name_key(word)] = None if meaning is None else name_key(meaning)
        else:
            raise ValueError(
                f"The event {word!r} can't mean {meaning!r}. Give its points, None, or "
                f"one of {listing(['play', *usual], 30)}."
            )
    words = events["event"].astype(object)
    keys = words.map({word: name_key(word) for word in words.unique()})
    meant = keys.map(meanings)
    if (is_unknown := ~keys.isin(meanings)).any():
        has_plays = (meant == "play").any() or keys[is_unknown].nunique() > 1
        raise _event_question(words[is_unknown], own, has_plays)
    if (is_left_out := meant.isna()).any():
        left_out = listing(words[is_left_out].unique())
        notes.append(f"Rows left out, for being {left_out}: {is_left_out.sum():,}.")
    events = events.assign(event=meant)[~is_left_out]
    events.attrs = {}
    with quiet_notes():
        plays = epv.attacking_sets(events, points)
    notes += plays.attrs["notes"]
    return plays


def _event_question(unknown: pd.Series, own: Rewards, has_plays: bool) -> Question:
    word = str(unknown.iloc[0])
    return Question(
        f"Column 'event', {row_name(unknown, 0)}: what is {word!r}?",
        {
            answer: {"rewards": {**own, word: meaning}}
            for answer, meaning in MEANINGS.items()
            if has_plays or meaning == "play"
        },
    )


def _without_gaps(
    plays: pd.DataFrame, place: list[str], notes: list[str]
) -> pd.DataFrame:
    plays = check_table(standard_columns(plays, ["reward", *place]), SET)
    for name, cells in [("reward", "rewards"), ("conceded", "cells in 'conceded'")]:
        if name in plays and (blank := plays[name].isna().sum()):
            notes.append(f"{blank:,} empty {cells} were read as 0.")
            plays[name] = plays[name].astype(object).where(plays[name].notna(), 0)
    # The whole set goes: the play without a position may be the one that scored.
    sets = set_numbers(plays)
    gaps = plays[place].isna().any(axis=1).groupby(sets).transform("any").to_numpy()
    if gaps.any():
        notes.append(
            f"Sets left out for a play with no position: {len(set(sets[gaps])):,} "
            f"({gaps.sum():,} plays)."
        )
    plays = check_table(plays[~gaps], ["reward", *place])
    plays.attrs["lacks_sets"] = bool(gaps.any())
    return plays


def _in_metres(
    plays: pd.DataFrame, percentages: str | None, width: float | None, notes: list[str]
) -> pd.DataFrame:
    """Convert percentages. If none were declared, ask about plays beyond touch."""
    _require_the_usual_axes(plays)
    if percentages:
        notes.append(f"Coordinates were percentages between the {percentages}.")
        width = width or WIDTH
        plays = epv.from_percentages(plays, PERCENTAGES[percentages], width=width)
    elif (is_off := plays["y"] > (width or UNION_WIDTH)).any():
        answers: dict[str, dict[str, object]] = {}
        is_in_range = plays[["x", "y"]].stack().between(0, 100).all()
        if plays["y"].max() <= UNION_WIDTH:
            answers[f"Metres, on a pitch {UNION_WIDTH} m wide"] = {"width": UNION_WIDTH}
        elif is_in_range and is_off.mean() > SHARE_OFF_THE_SIDE:
            for ends, x_range in PERCENTAGES.items():
                if _may_be_on_pitch(epv.from_percentages(plays, x_range)):
                    answers[f"Percentages, between the {ends}"] = {"percentages": ends}
        first = int(is_off.argmax())
        found = (
            f"Column 'y', {row_name(plays, first)}: {plays['y'].iloc[first]:g} is off "
            f"the pitch, which is {width or WIDTH:g} m wide ({is_off.sum():,} such "
            "plays)."
        )
        if not answers:
            raise ValueError(f"{found} Correct it, or see if x and y are swapped.")
        raise Question(f"{found} What are the coordinates?", answers)
    plays.attrs["width"] = width
    return plays


def _require_the_usual_axes(plays: pd.DataFrame) -> None:
    """Refuse fractions of the pitch, and metres from the centre spot."""
    x, y = plays["x"], plays["y"]
    if (
        max(x.max(), y.max()) <= 1.2
        or np.mean((x < -DEEPEST_IN_GOAL) | (y < 0)) > SHARE_OFF_THE_SIDE
    ):
        raise ValueError(
            f"x runs from {x.min():g} to {x.max():g}, and y from {y.min():g} to "
            f"{y.max():g}. Give x in metres from the team's own try line, and y in "
            "metres from a touchline."
        )


def _may_be_on_pitch(plays: pd.DataFrame) -> bool:
    """No play begins beyond the far try line, unless the teams changed ends."""
    return plays["x"].max() <= LENGTH or bool(_changed_ends(plays))


def _changed_ends(plays: pd.DataFrame) -> str:
    return sign_of_changed_ends(plays, plays["reward"].to_numpy(), set_numbers(plays))


def _one_way(plays: pd.DataFrame, changes_ends: bool, notes: list[str]) -> pd.DataFrame:
    sign = "" if changes_ends else _changed_ends(plays)
    if (sign or changes_ends) and "half" not in plays:
        raise ValueError(
            f"{sign} Teams that change ends need a 'half' column. Add one, or say "
            "which "
            "column it is.".strip()
        )
    if sign:
        raise Question(
            f"{sign} Is x always measured from the same end of the ground?",
            {"Yes, teams change ends at half-time": {"changes_ends": True}},
        )
    if changes_ends:
        plays = epv.attack_one_way(plays, width=plays.attrs["width"])
        notes.append(f"{plays['turned'].sum():,} plays were turned to attack one way.")
    return plays
