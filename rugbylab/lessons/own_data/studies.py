"""Run one simulated study at many clubs, to see how much its answer owes to luck.

Each function simulates one club, and gives its answer after 10, 30 and 90 players,
matches or minutes.
"""

import functools
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB

from rugbylab._core.parallel import parallel_map
from rugbylab.classification import Forest, compare, to_relative
from rugbylab.data import (
    simulate_drill_tracks,
    simulate_league,
    simulate_matches,
    simulate_training,
)
from rugbylab.epv import EPV
from rugbylab.hmm import HMM
from rugbylab.plsca import PLSCA

CLUBS = 20
SIZES = [10, 30, 90]


def classifier_accuracy(club: int) -> list[float]:
    """How well does naive Bayes tell academy players from seniors?

    Each has five matches of ten indicators. Seniors are 0.8 SD higher in three.
    """
    rng = np.random.default_rng(club)
    player = np.repeat(np.arange(SIZES[-1]), 5)
    level = player % 2
    usual, on_the_day = rng.normal(size=(2, len(player), 10))
    X = (usual[player] + on_the_day) / np.sqrt(2)
    X[:, :3] += 0.8 * level[:, None]
    quick = partial(
        compare,
        classifiers={"Bayes": GaussianNB()},
        selector=None,
        n_folds=5,
        n_repeats=1,
    )
    answers = []
    for size in SIZES:
        rows = player < size
        scores = quick(X[rows], level[rows], groups=player[rows])
        answers.append(100 * scores["accuracy"].item())
    return answers


def forest_accuracy(club: int) -> list[float]:
    """How well does a small forest tell wins from losses?"""
    season = to_relative(simulate_matches(SIZES[-1], random_state=club))
    answers = []
    for size in SIZES:
        rows = season[season["match"] <= size]
        forest = Forest(50, importance=False)
        forest.fit(rows.loc[:, "carries":], rows["result"], groups=rows["match"])
        answers.append(100 * forest.oob_accuracy_)
    return answers


def plsca_p_value(club: int) -> list[float]:
    """Does PLSCA notice that one SD more sprinting brings 0.2 km/h more fitness?"""
    squad = simulate_training(SIZES[-1], effect=0.2, random_state=club)
    loads = squad[["distance", "sprint", "effort"]]
    gain = squad["end_fitness"] - squad["start_fitness"]
    return [PLSCA(199).fit(loads[:size], gain[:size]).p_value_ for size in SIZES]


def zone_value(club: int) -> list[float]:
    """What is the ball worth to one team in front of the posts?"""
    plays = simulate_league(2, SIZES[-1], random_state=club)
    plays = plays[plays["team"] == plays["team"].iloc[0]]
    played = plays["match"].rank(method="dense")
    posts = pd.DataFrame({"x": [95], "y": [34]})
    models = [EPV("EPV-77").fit(plays[played <= size]) for size in SIZES]
    return [model.predict(posts).item() for model in models]


def sprinting_share(club: int) -> list[float]:
    """How much of one drill does a player spend in the fastest state?"""
    model, tracks = _drill()
    track = tracks[tracks["track"] == club + 1]
    return [100 * (model.predict(track[: 60 * size]) == 4).mean() for size in SIZES]


@functools.cache
def _drill() -> tuple[HMM, pd.DataFrame]:
    """One model serves every club. It is fitted to a spare player's 90 minutes."""
    tracks = simulate_drill_tracks(
        CLUBS + 1, ["Transition game"], seconds=60 * SIZES[-1], variety=0
    )
    return HMM(5, n_restarts=0).fit(tracks[tracks["track"] > CLUBS]), tracks


class Study(NamedTuple):
    """A question for each club, and how to draw the answers."""

    run: Callable[[int], list[float]]
    counted: str
    answer: str
    top: float
    mark: tuple[float, str] | None = None


STUDIES = {
    "Classifier": Study(
        classifier_accuracy, "Players", "Accuracy (%)", 100, (50, "Guessing")
    ),
    "Random forest": Study(
        forest_accuracy, "Matches", "Accuracy (%)", 100, (50, "Guessing")
    ),
    "PLSCA": Study(plsca_p_value, "Players", "p-value", 1, (0.05, "p = 0.05")),
    "EPV": Study(zone_value, "Matches", "Value of one zone (points)", 5),
    "HMM": Study(sprinting_share, "Minutes", "Time sprinting (%)", 10),
}


@functools.cache
def answers(method: str) -> pd.DataFrame:
    """Return each simulated club's answer (rows) at each size (columns)."""
    clubs = parallel_map(STUDIES[method].run, range(CLUBS), label=method)
    return pd.DataFrame(clubs, columns=SIZES)


def usual_range(results: pd.Series) -> str:
    """Give the answers of all but the two lowest and the two highest clubs.

    Examples
    --------
    >>> usual_range(pd.Series(range(1, 21)))
    '3 to 18'
    """
    low, high = results.sort_values().iloc[[2, -3]]
    decimals = 0 if high >= 10 else 1 if high > 1 else 3
    return f"{low:.{decimals}f} to {high:.{decimals}f}"


def summary() -> pd.DataFrame:
    """Return the usual range of answers, for each method at each size."""
    rows = {
        method: {"answer": study.answer, "counting": study.counted.lower()}
        | answers(method).apply(usual_range).to_dict()
        for method, study in STUDIES.items()
    }
    return pd.DataFrame(rows).T
