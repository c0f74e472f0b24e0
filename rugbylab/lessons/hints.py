"""Hints for the slips that can happen in any exercise."""

import dis
import inspect
import re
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


def explain_error(error: Exception, hint: str) -> str:
    """Say why a student's code failed, in plain words if it is a usual reason."""
    for words, plain in PYTHON_SLIPS.items():
        if words in str(error):
            return f"{plain} {hint}"
    # After its first sentence, NumPy's message is advice for some other problem.
    message = re.split(r"\.\s|\n", str(error))[0].rstrip(". ")
    return f"{hint} (Your answer stopped with {type(error).__name__}: {message}.)"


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


def is_rounded(attempt: Any, answer: Any) -> bool:
    """Notice the right numbers, given to too few decimal places.

    Examples
    --------
    >>> is_rounded(3.7, 11 / 3)
    True
    """
    given, right = _numbers(attempt), _numbers(answer)
    if given.shape != right.shape or not given.any():
        return False
    return any(np.allclose(given, right.round(places)) for places in range(1, 6))


def near_miss(attempt: Any, answer: Any) -> str | None:
    """Notice numbers that are right but for their unit, or how many there are."""
    given, right = _numbers(attempt), _numbers(answer)
    if not (given.size and right.size):
        return None
    if given.size != right.size:
        wanted = "one number" if right.size == 1 else f"{right.size} numbers"
        return f"This needs {wanted}, and you gave {given.size}."
    if np.allclose(given.ravel(), 100 * right.ravel(), rtol=0.02):
        return "That is 100 times too large. Is it a percentage?"
    if np.allclose(100 * given.ravel(), right.ravel(), rtol=0.02):
        return "That is 100 times too small. Check which unit is asked for."
    return None


def _numbers(value: Any) -> np.ndarray:
    """Give an empty array for what isn't numbers."""
    try:
        return np.asarray(value, float).squeeze()
    except (TypeError, ValueError):
        return np.array([])
