from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from catalogue import all_exercises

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


def test_punctuation_does_not_make_a_right_answer_wrong():
    assert Exercise("b", "", "").check("B.") and Exercise("b", "", "").check("(b)")
    assert Exercise("clean_breaks", "", "").check("Clean breaks")
    assert not Exercise("b", "", "").check("a, b")


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (0.3, "more decimal places"),
        (31.6, "100 times too large"),
        (0.00316, "100 times too small"),
        ([0.316, 0.316], "one number, and you gave 2"),
        (0.4, "The usual hint"),
        (0, "The usual hint"),
    ],
)
def test_a_near_miss_is_named_and_is_still_wrong(attempt, words):
    verdict = Exercise(0.316, "", "The usual hint.").check(attempt)
    assert not verdict and words in verdict.message


OUTSIDE = np.array([5.0, 7.0])


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x ^ 2, "**, not ^"),
        (lambda x: x[0] ^ 2, "**, not ^"),
        (lambda x: 2 * x[0](x - 1), "needs its *"),
        (lambda x: x - x.mean, "round brackets"),
        (lambda x: x[(x < 1) or (x > 2)], "write | for"),
        (lambda x: x[x < 1 | x > 2], "Put each condition"),
        (lambda x: OUTSIDE**2, "the notebook's OUTSIDE"),
    ],
)
def test_usual_python_slips_are_put_in_plain_words(function, words):
    exercise = Exercise([1, 9], "", "", read=lambda f: f(pd.Series([1.0, 3.0])))
    assert words in exercise.check(function).message
