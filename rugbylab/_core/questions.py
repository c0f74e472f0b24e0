"""An error for input that could mean several things, with the ways to settle it."""

from collections.abc import Callable, Mapping

Arguments = Mapping[str, object]


def as_keywords(arguments: Arguments) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


class Question(ValueError):
    """A question that only the user can answer. A template's form shows it as one.

    Parameters
    ----------
    question : str
        What was found and where, and what is asked. It names no argument.
    answers : dict
        Each answer in plain words, and the keyword arguments that give it. Their
        values are whole: a list includes whatever the caller had already given.

    Examples
    --------
    >>> print(Question("What does 'DNP' mean?", {"No figure": {"missing": ["DNP"]}}))
    What does 'DNP' mean?
      No figure: missing=['DNP']
    """

    def __init__(self, question: str, answers: Mapping[str, Arguments]) -> None:
        super().__init__(question, answers)
        self.question, self.answers = question, answers

    def written(self, spell: Callable[[Arguments], str]) -> str:
        """Write the question, with each answer as the caller would type it."""
        lines = [f"  {words}: {spell(given)}" for words, given in self.answers.items()]
        return "\n".join([self.question, *lines])

    def __str__(self) -> str:
        return self.written(as_keywords)
