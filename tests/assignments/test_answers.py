"""Sound answers pass and slips fail, in every assignment. This needs no nbgrader."""

import io
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rugbylab.assignments import command, topics
from rugbylab.assignments.answers import Answer, WrongAnswer

# Edits that give the worked solutions another seed.
SEEDS = [
    ("PLSCA()", "PLSCA(random_state=7)"),
    ("Forest(500)", "Forest(500, random_state=7)"),
    ("classifiers=near", "classifiers=near, selector=None, random_state=7"),
    ("intervals()", "intervals(random_state=7)"),
    ("team_styles(totals)", "team_styles(totals, random_state=7)"),
    ("n_states=4", "n_states=4, random_state=7"),
]
# A student's slips: what to replace, with what, and the questions that it should cost.
SLIPS = {
    "classifiers": [
        ('groups=first["player"]', "groups=None", {3}),
        ('positive="Senior"', 'positive="Academy"', {5}),
        ("(tp + fp) * (tp + fn)", "(tp + fn) * (tp + fn)", {1}),
    ],
    "winning": [
        ("classification.to_relative(league)", "league", {2, 3, 4}),
        ("2 * s.mean()", "s.mean()", {1}),
    ],
    "plsca": [
        ("X.std()", "X.std(ddof=0)", {1}),
        ("model.best_p_value_", "plsca.PLSCA().fit(X[[answer_3]], Y).p_value_", {4}),
        (", typical_error=0.3", "", {5}),
    ],
    "epv": [
        ("np.log(", "np.log2(", {1}),
        (', team="Team B"', "", {4}),
        ('league[league["team"] == "Team A"]', "league", {2}),
    ],
    "hmm": [("p @ M", "M @ p", {1}), ("[[0, 1]].idxmax", "[[0, 1]].idxmin", {2, 4})],
    "mixed": [
        ("ddof=1", "ddof=0", {1}),
        ("(gap | player) + (1 | week)", "(1 | player)", {4, 5}),
    ],
}


def questions_missed(topic, data, key, edits):
    """Run the source notebook with some edits, and see which hidden tests fail."""
    variables = {"_key": {name: asdict(answer) for name, answer in key.items()}}
    variables["file"], missed = io.StringIO(data), set()
    cells = [cell for cell in topics.source(topic).cells if cell.cell_type == "code"]
    for cell in cells:
        code = cell.source.replace(f'"simulated_{topic}_STUDENT.csv"', "file")
        for old, new in [] if cell.id.startswith("test") else edits:
            code = code.replace(old, new)
        try:
            exec(code, variables)
        except WrongAnswer:
            missed.add(int(cell.id[-1]))
    return missed


@pytest.mark.parametrize("topic", topics.TOPICS)
def test_the_worked_solution_passes_with_another_seed_and_the_slips_fail(topic):
    data, key = topics.draw(topic, seed=2**100 + 1)
    assert questions_missed(topic, data, key, SEEDS) == set()
    edits = [(old, new) for old, new, _ in SLIPS[topic]]
    costs = set().union(*(cost for *_, cost in SLIPS[topic]))
    assert questions_missed(topic, data, key, SEEDS + edits) >= costs
    assert not {"state", "true_state", "activity"} & {*pd.read_csv(io.StringIO(data))}


@given(st.floats(0.001, 5000), st.sampled_from([1, -1]), st.integers(2, 8))
def test_any_sound_rounding_is_accepted(size, sign, digits):
    right = sign * size
    assert Answer(right).accepts(round(right, digits))
    assert Answer(right).accepts(float(f"{right:.{digits}g}"))
    assert not Answer(right).accepts(right * 1.0171234567)  # about a population SD


@pytest.mark.parametrize(
    "given",
    [(1.23, 4.6), np.array([[1.234, 4.567]]), pd.Series([4.57, 1.2]), ["1.23", "4.57"]],
)
def test_an_interval_can_come_in_any_container(given):
    assert Answer([1.234, 4.567]).accepts(given)


@pytest.mark.parametrize(
    "given",
    [1.234, [1, 5], [1.234, np.nan], [np.inf] * 2, None, "a", {}, print, [[1], [2, 3]]],
)
def test_anything_else_is_wrong_and_not_an_error(given):
    with pytest.raises(WrongAnswer, match=r"answer is 1\.23 to 4\.57"):
        Answer([1.234, 4.567]).check(given)


def test_names_can_come_in_any_order_and_case_but_hedging_fails():
    answer = Answer(["metres_made", "offloads"])
    assert answer.accepts({"Offloads", "metres made"})
    assert not answer.accepts(["metres_made", "offloads", "carries"])


def test_a_slip_is_named():
    with pytest.raises(WrongAnswer, match="percentage"):
        Answer(0.812).check(81.2)
    with pytest.raises(WrongAnswer, match="Swapped"):
        Answer(0.812, {"Swapped.": 0.188}).check(0.19)


def test_without_the_extra_there_is_one_message(monkeypatch, tmp_path):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"(?s)need nbgrader.*\[assignments\]"):
        command.main(["make", "plsca", "class.csv", f"--folder={tmp_path / 'new'}"])
    assert not (tmp_path / "new").exists()
