"""Check a student's answer: right, not yet attempted, or wrong with a hint."""

import html
import re
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from rugbylab.lessons.hints import (
    borrowed_variable,
    explain_error,
    is_rounded,
    near_miss,
)
from rugbylab.plots.theme import GREEN, GREY, ORANGE

HEADINGS = {
    "right": ("✔ Right.", GREEN),
    "wrong": ("✘ Not yet.", ORANGE),
    "blank": ("Not attempted yet.", GREY),
}


@dataclass(frozen=True)
class Verdict:
    """What a check found. It is true only when the answer is right."""

    status: Literal["right", "wrong", "blank"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{HEADINGS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = HEADINGS[self.status]
        style = f"border-left: 5px solid {colour}; padding: 6px 10px"
        return (
            f'<div style="{style}"><b>{heading}</b> {html.escape(self.message)}</div>'
        )


@dataclass(frozen=True, repr=False)
class Exercise:
    """A question with one right answer and some well-known wrong ones.

    Parameters
    ----------
    answer
        A number, an array or table of numbers, a word, or a list or set of words.
    praise : str
        What the right answer teaches.
    hint : str
        For a wrong answer that is none of the slips.
    slips : dict
        A hint for each usual mistake, and the answer which that mistake gives.
    read : function, optional
        Turns what the student gave into something to compare: calls their function
        on some figures, say, or looks at their plot.
    tolerance : float
        How far out a number may be. The default suits answers to two decimals.

    Examples
    --------
    >>> half = Exercise(0.5, "Five of ten.", "Divide.", {"Not a percentage.": 50})
    >>> half.check(50)
    ✘ Not yet. Not a percentage.
    >>> half.check(5 / 10)
    ✔ Right. Five of ten.
    """

    answer: Any
    praise: str
    hint: str
    slips: Mapping[str, Any] = field(default_factory=dict)
    read: Callable[[Any], Any] | None = None
    tolerance: float = 0.0051

    def check(self, attempt: Any) -> Verdict:
        """Judge an attempt. This never raises an error, so Run All always finishes."""
        borrowed = borrowed_variable(attempt)
        if self.read and not _is_blank(attempt):
            try:
                with warnings.catch_warnings(action="ignore"):  # the hint says more
                    attempt = self.read(attempt)
            except Exception as error:  # a student's code can raise anything
                return Verdict("wrong", explain_error(error, self.hint))
            if attempt is None:
                return Verdict("wrong", "Your function gives nothing back. Use return.")
        if _is_blank(attempt):
            return Verdict(
                "blank", "Replace the ... with your answer and run it again."
            )
        if self._same(attempt, self.answer):
            return Verdict("right", self.praise)
        if is_rounded(attempt, self.answer):  # it may lie near a slip, but isn't one
            return Verdict(
                "wrong", "That is close. Give more decimal places, or the sum itself."
            )
        hints = (hint for hint, slip in self.slips.items() if self._same(attempt, slip))
        general = borrowed if self.read else near_miss(attempt, self.answer)
        return Verdict("wrong", next(hints, general or self.hint))

    def _same(self, attempt: Any, wanted: Any) -> bool:
        try:
            if isinstance(wanted, set):
                return set(_words(attempt)) == set(_words(wanted))
            if np.asarray(wanted).dtype.kind in "UO":
                return _words(attempt) == _words(wanted)
            given, right = (np.asarray(x, float).squeeze() for x in (attempt, wanted))
        except (TypeError, ValueError):  # not even the right kind of thing
            return False
        return given.shape == right.shape and np.allclose(
            given, right, rtol=0, atol=self.tolerance, equal_nan=True
        )


def _is_blank(attempt: Any) -> bool:
    if isinstance(attempt, list | tuple):
        return any(part is ... for part in attempt)
    return attempt is ... or attempt is None


def _words(value: Any) -> list[str]:
    """Drop capitals and punctuation, so that "B." is "b" and "a_b" is "a b"."""
    words = value if pd.api.types.is_list_like(value) else [value]
    return [re.sub(r"[\W_]+", " ", str(word)).strip().casefold() for word in words]
