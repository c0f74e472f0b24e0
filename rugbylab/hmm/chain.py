"""The Markov chain as the recursions take it, and how they are checked and compiled."""

import inspect
from collections.abc import Callable
from functools import cache, update_wrapper, wraps
from typing import NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rugbylab.hmm.statistics import TINY

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Chain(NamedTuple):
    """How the states move, over one track or over many put end to end."""

    matrices: np.ndarray  # the distinct transition matrices
    which: np.ndarray  # for each row, the matrix by which it is entered
    starts: np.ndarray  # true on a track's first row, and on the first after a gap
    initial: np.ndarray  # the state's distribution one step before such a row


class ImpossibleRow(ValueError):
    """Given the row's number, because a compiled loop is slow to build text."""

    def __str__(self) -> str:
        return (
            f"Row {self.args[0]} is impossible: its density is 0 in every state that "
            "can be reached. Widen a state, or allow more moves."
        )


def compiled_on_first_call(
    loop: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Compile a loop over time, but leave numba, which is slow to load, until then."""

    @cache
    def machine_code() -> Callable[Arguments, Result]:
        from rugbylab._core.compiled import compiled

        return compiled(loop)

    @wraps(loop)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return machine_code()(*args, **kwargs)

    return call


def takes_a_track(
    recursion: Callable[[np.ndarray, Chain], Result],
) -> Callable[..., Result]:
    """Let a recursion take one track's densities and matrix, and check them first.

    `HMM` has checked its table already, and gives a `Chain` as the ``transitions``.
    """

    def checked(
        densities: ArrayLike,
        transitions: ArrayLike | Chain,
        initial: ArrayLike | None = None,
    ) -> Result:
        if isinstance(transitions, Chain):
            return recursion(np.asarray(densities), transitions)
        table = _checked_densities(densities)
        return recursion(table, one_chain(transitions, initial, *table.shape))

    checked.__dict__["__signature__"] = inspect.signature(checked)  # for help()
    return update_wrapper(checked, recursion)


def one_chain(
    transitions: ArrayLike, initial: ArrayLike | None, n_rows: int, n_states: int
) -> Chain:
    """Make the chain of one unbroken track, from one matrix or one for each row."""
    M = require_probabilities(transitions)
    if M.shape not in [(n_states, n_states), (n_rows, n_states, n_states)]:
        raise ValueError(
            f"transitions has shape {M.shape}. Give one {n_states} by {n_states} "
            f"matrix, or one for each of the {n_rows} rows."
        )
    matrices, rows = M.reshape(-1, n_states, n_states), np.arange(n_rows)
    which = (rows % len(matrices)).astype(np.uint32)
    return Chain(matrices, which, rows == 0, initial_distribution(initial, matrices[0]))


def initial_distribution(initial: ArrayLike | None, M: np.ndarray) -> np.ndarray:
    """Check where a chain begins. Unless given, that is its stationary distribution."""
    from rugbylab.hmm.steps import stationary_distribution  # steps imports this file

    given = stationary_distribution(M) if initial is None else initial
    first = require_probabilities(given, "initial")
    if first.shape != (len(M),):
        raise ValueError(f"initial needs a probability for each of {len(M)} states.")
    return first


def transition_logits(matrix: ArrayLike) -> np.ndarray:
    """Undo `transition_matrix`. A probability of 0 is read as a tiny one.

    ``matrix`` is the transition matrix.

    Examples
    --------
    >>> transition_logits([[0.9, 0.1], [0.5, 0.5]]).round(2).tolist()
    [[0.0, -2.2], [0.0, 0.0]]
    """
    logs = np.log(np.maximum(matrix, TINY))
    return logs - np.diagonal(logs, axis1=-2, axis2=-1)[..., None]


def require_probabilities(
    values: ArrayLike, what: str = "Each row of a transition matrix"
) -> np.ndarray:
    """Return the values as an array. Refuse rows that aren't probabilities."""
    p = np.array(values, dtype=float, order="C")  # numba compiles for each layout
    if not (p.min() >= 0 and np.abs(p.sum(axis=-1) - 1).max() < 1e-6):
        raise ValueError(
            f"{what} must sum to 1, with nothing negative or missing. Divide it by "
            "its total."
        )
    return p


def _checked_densities(values: ArrayLike) -> np.ndarray:
    table = np.array(values, dtype=float, order="C")
    is_density = np.isfinite(table) & (table >= 0)
    if table.ndim != 2 or not table.size or not is_density.all():
        raise ValueError(
            "densities must be a table of rows by states, with nothing negative or "
            "empty. They are not logs, and a missing value has a density of 1."
        )
    return table
