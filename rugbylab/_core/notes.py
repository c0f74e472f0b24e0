"""One way to say what was left out, assumed or doubtful.

A result lists such sentences in ``notes_``, and a table in ``attrs["notes"]``. Those
that could change a conclusion are also given as a `Note`, which is a warning.
"""

import warnings
from contextlib import AbstractContextManager


class Note(UserWarning):
    """A warning that the result keeps too, among its notes."""


def warn_and_note(notes: list[str], sentence: str) -> None:
    """Tell the user now, and keep the sentence for the result."""
    notes.append(sentence)
    warnings.warn(sentence, Note, stacklevel=3)


def quiet_notes() -> AbstractContextManager[None]:
    """Hold back those warnings, for a caller that reads the notes itself."""
    return warnings.catch_warnings(action="ignore", category=Note)
