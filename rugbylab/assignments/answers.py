"""What counts as a right answer. The notebooks' hidden tests call `check`."""

import io
import math
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rugbylab._core.columns import name_key

SLACK = 0.002  # of the answer: room for rounding along the way


class WrongAnswer(AssertionError):
    """Fails a hidden test. Its message is the student's feedback."""


@dataclass
class Answer:
    """One student's answer to one question.

    Parameters
    ----------
    right : list
        A number, the two limits of an interval, or names in any order.
    slips : dict
        What to tell the student, and the answer that the slip leads to.
    tolerance : float
        How far another seed could move a number.
    """

    right: Any
    slips: dict[str, Any] = field(default_factory=dict)
    tolerance: float = 0.0

    def __post_init__(self) -> None:
        self.right = _flat(self.right)
        self.slips = {words: _flat(slip) for words, slip in self.slips.items()}

    def __str__(self) -> str:
        if self.is_names:
            return ", ".join(self.right)
        numbers = " to ".join(f"{number:.3g}" for number in self.right)
        return f"about {numbers}" if self.tolerance else numbers

    @property
    def is_names(self) -> bool:
        return isinstance(self.right[0], str)

    def accepts(self, given: Any) -> bool:
        """Allow for another seed, and for rounding to two figures or two decimals.

        Examples
        --------
        >>> [Answer(0.4567).accepts(given) for given in (0.457, 0.46, 0.5, 0.4612)]
        [True, True, False, False]
        """
        return self._is_like(_flat(given), self.right)

    def refuses_slips(self) -> bool:
        """Say whether every slip is marked wrong, even after it has been rounded."""
        tried = list(self.slips.values())
        if not self.is_names:
            tried += [
                [round(number, _fewest_decimals(number) + more) for number in slip]
                for slip in self.slips.values()
                for more in range(3)
            ]
        return not any(map(self.accepts, tried))

    def check(self, given: Any) -> None:
        """Raise `WrongAnswer` unless this is right."""
        if self.accepts(given):
            return
        values, slips = _flat(given), dict(self.slips)
        if not self.is_names:
            slips["That is a percentage."] = [100 * number for number in self.right]
        hints = [words for words, slip in slips.items() if self._is_like(values, slip)]
        shown = [f"{x:.4g}" if isinstance(x, float) else str(x)[:40] for x in values]
        gave = ", ".join(shown[:8]) + (" and more" if len(shown) > 8 else "")
        verdict = [f"You gave {gave or 'nothing'}.", *hints[:1]]
        raise WrongAnswer(" ".join([*verdict, f"For your data the answer is {self}."]))

    def _is_like(self, given: list, wanted: list) -> bool:
        if self.is_names:
            return set(map(name_key, given)) == set(map(name_key, wanted))
        try:
            numbers = sorted(map(float, given))
        except (TypeError, ValueError):
            return False
        return len(numbers) == len(wanted) and all(
            map(self._is_close, numbers, sorted(wanted))
        )

    def _is_close(self, given: float, wanted: float) -> bool:
        room = self.tolerance + SLACK * abs(wanted)
        low, high, fewest = wanted - room, wanted + room, _fewest_decimals(wanted)
        return any(
            round(low, decimals) <= given <= round(high, decimals)
            for decimals in (*range(fewest, fewest + 6), 20)
            if round(given, decimals) == given or decimals == 20
        )


def _fewest_decimals(number: float) -> int:
    """Two significant figures or two decimals, whichever is the coarser."""
    return min(2, 1 - math.floor(math.log10(abs(number) or 1)))


def _flat(value: Any) -> list:
    """Take a number or a name, or any list, array or table of them."""
    if isinstance(value, set | frozenset):
        value = list(value)
    items = np.ravel(np.array(value, dtype=object))
    return [item.item() if isinstance(item, np.generic) else item for item in items]


def check(name: str, variables: dict[str, Any]) -> None:
    """Test one of a notebook's answers. The marker has put ``_key`` among them."""
    given = variables.get(name, ...)
    if given is ...:
        raise WrongAnswer(f"No answer: {name} is blank, or its cell failed.")
    Answer(**variables["_key"][name]).check(given)


def check_function(
    name: str, variables: dict[str, Any], right: Callable, cases: list[tuple]
) -> None:
    """Test one of a notebook's functions against the library's, on each case."""
    if not callable(function := variables.get(name)):
        raise WrongAnswer(f"No answer: there is no function called {name}.")
    for case in cases:
        answer = Answer(right(*case))
        inputs = [x.to_dict("list") if isinstance(x, pd.DataFrame) else x for x in case]
        call = f"{name}({', '.join(' '.join(str(x).split()) for x in inputs)})"
        try:
            # nbgrader would give no marks for a warning.
            with redirect_stderr(io.StringIO()), redirect_stdout(io.StringIO()):
                given = function(*case)
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise WrongAnswer(f"{call} stopped with {problem}") from None
        if given is ... or given is None:
            raise WrongAnswer(f"No answer: {name} doesn't return anything.")
        if not answer.accepts(given):
            raise WrongAnswer(f"{call} should give {answer}, not {str(given)[:60]}.")


def show_answers(variables: dict[str, Any]) -> None:
    """Show a student what will be marked, but not whether it is right."""
    for name in ["answer_2", "answer_3", "answer_4", "answer_5"]:
        given = variables.get(name, ...)
        print(f"{name}:", "not answered yet" if given is ... else _flat(given)[:20])
