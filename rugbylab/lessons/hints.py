"""Hints for the slips that can happen in any exercise."""

import dis
import inspect
from typing import Any

import numpy as np
import pandas as pd

# Part of one of Python's error messages, and what it means to a beginner.
PYTHON_SLIPS = {
    "for ^": "A power is written with **, not ^.",
    "xor'": "A power is written with **, not ^.",
    "is not callable": "Every multiplication needs its *, even before a bracket.",
    "'method'": "A method needs its round brackets, as in .mean().",
    "truth value": "Between columns, write | for 'or' and & for 'and'.",
    "ror_": "Put each condition in round brackets of its own.",
}


def explain_error(error: Exception) -> str:
    """Say why a student's code failed, in plain words if it is a usual reason."""
    plain = (hint for words, hint in PYTHON_SLIPS.items() if words in str(error))
    message = str(error).rstrip(". ")
    return next(plain, f"Trying your answer gave {type(error).__name__}: {message}.")


def borrowed_variable(attempt: Any) -> str | None:
    """Notice a function that reads the notebook's data in place of its own inputs."""
    if not inspect.isfunction(attempt):
        return None
    steps = dis.get_instructions(attempt)
    for name in (step.argval for step in steps if step.opname == "LOAD_GLOBAL"):
        value = attempt.__globals__.get(name)
        if isinstance(value, np.ndarray | pd.Series | pd.DataFrame):
            return f"Your function uses the notebook's {name}. Use only its own inputs."
    return None


def near_miss(attempt: Any, answer: Any) -> str | None:
    """Notice numbers that are right but for their form.

    Examples
    --------
    >>> near_miss(3.7, 11 / 3)
    'That is close. Give more decimal places, or the sum itself.'
    """
    try:
        given, right = (np.asarray(x, float).squeeze() for x in (attempt, answer))
    except (TypeError, ValueError):
        return None
    if given.shape != right.shape:
        if given.size == right.size:
            return None
        wanted = "one number" if right.size == 1 else f"{right.size} numbers"
        return f"This needs {wanted}, and you gave {given.size}."
    if np.allclose(given, 100 * right, rtol=0.02):
        return "That is 100 times too large. Is it a percentage?"
    if np.allclose(100 * given, right, rtol=0.02):
        return "That is 100 times too small. Check which unit is asked for."
    is_rounded = any(np.allclose(given, right.round(places)) for places in range(1, 6))
    if is_rounded and given.any():
        return "That is close. Give more decimal places, or the sum itself."
    return None
