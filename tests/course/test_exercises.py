from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from rugbylab.lessons.catalogue import all_exercises
from rugbylab.lessons.exercise import Exercise

EXERCISES = all_exercises()


@pytest.mark.parametrize("name", EXERCISES)
def test_each_slip_gets_its_own_hint(name):
    exercise = replace(EXERCISES[name], read=None)
    assert exercise.check(exercise.answer)
    assert exercise.slips
    for hint, slip in exercise.slips.items():
        verdict = exercise.check(slip)
        assert (verdict.status, verdict.message) == ("wrong", hint)


@pytest.mark.parametrize("name", EXERCISES)
def test_blanks_and_nonsense_never_raise(name):
    exercise = EXERCISES[name]
    assert exercise.check(...).status == "blank"
    for nonsense in ["?", -123.456, [], {"?": 1}, np.full((7, 9), 0.123), print, len]:
        assert exercise.check(nonsense).status == "wrong"


def test_a_students_function_is_called_and_its_errors_are_explained():
    exercise = Exercise(4, "Yes.", "Double it.", read=lambda function: function(2))
    assert exercise.check(lambda x: 2 * x)
    assert exercise.check(lambda x: ...).status == "blank"
    assert "return" in exercise.check(lambda x: None).message
    assert "ZeroDivisionError" in exercise.check(lambda x: x / 0).message
    assert "<b>x" not in exercise.check(lambda x: {}["<b>x"])._repr_html_()


def test_answers_match_in_any_reasonable_form():
    assert Exercise("SZ4", "", "").check(" sz4")
    assert Exercise({"a", "b"}, "", "").check(["b", "a"])
    assert not Exercise(["a", "b"], "", "").check(["b", "a"])
    assert Exercise([1.0, 2.0], "", "").check(pd.DataFrame({"x": [1.004, 2]}))
    assert not Exercise([1.0, 1.0], "", "").check(1.0)
