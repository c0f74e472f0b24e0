"""Say what went wrong in a template's own words, and without a traceback."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rugbylab._core.questions import Arguments, Question
from rugbylab.reports.templates.settings import Settings
from rugbylab.reports.templates.template import Template

KEYWORD = re.compile(r"\b(\w+)=(\[.*?\]|\{.*?\}|\(.*?\)|'.*?'|\".*?\"|[\w.-]*\w)?")


class Mistake(ValueError):
    """Something to change in the first cell, the form or the file.

    Attributes
    ----------
    question : str
        The message, without the answers.
    answers : dict
        Any ways to settle it: each in plain words, with the settings that it changes.
    """

    def __init__(self, question: str, answers: dict[str, Settings] | None = None):
        self.question, self.answers = question, answers or {}
        lines = [
            f"  {words}: {', '.join(as_lines(changes))}"
            for words, changes in self.answers.items()
        ]
        where = ["Answer in the form, or in the first cell."] if lines else []
        super().__init__("\n".join([question, *where, *lines]))

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # IPython shows this in place of a traceback


def as_lines(settings: Settings) -> list[str]:
    """Write settings as the first cell has them."""
    return [f"{name} = {value!r}" for name, value in settings.items()]


@contextmanager
def in_own_words(template: Template, settings: Settings) -> Iterator[None]:
    """Turn the library's errors, which name arguments, into ones that name settings."""
    names = {setting.argument: setting.name for setting in template.settings}
    reading = set(template.reading_arguments) - set(names)

    def changes(given: Arguments) -> Settings:
        new = {names[key]: value for key, value in given.items() if key not in reading}
        if read := {key: value for key, value in given.items() if key in reading}:
            new["READING"] = settings["READING"] | read
        return new

    def as_setting(found: re.Match[str]) -> str:
        keyword, value = found.groups()
        if keyword in reading:
            return f"READING = {{{keyword!r}: {value or '...'}}}"
        if keyword in names:
            return names[keyword] + (f" = {value}" if value else "")
        return found[0]

    try:
        yield
    except Mistake:
        raise
    except Question as asked:
        answers = {words: changes(given) for words, given in asked.answers.items()}
        raise Mistake(asked.question, answers) from None
    except (ValueError, OSError) as error:
        message = KEYWORD.sub(as_setting, str(error))
        # An argument with an underscore is no English word, so it is safe to swap.
        message = re.sub(r"(?<!')\b\w+_\w+\b", lambda w: names.get(w[0], w[0]), message)
        raise Mistake(message) from error
