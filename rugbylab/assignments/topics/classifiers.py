"""Lessons 01 and 02 (Adeyemo et al.): telling senior players from academy players."""

import numpy as np
import pandas as pd

from rugbylab import classification
from rugbylab.assignments.answers import Answer
from rugbylab.selection import CFS

# Each indicator's usual size in one match.
MEANS = {
    "total_distance": 5600,
    "high_speed_distance": 420,
    "sprint_distance": 70,
    "player_load": 620,
    "player_load_slow": 260,
    "accelerations": 48,
    "collisions": 34,
    "tackles": 24,
    "carries": 14,
    "carry_metres": 105,
    "post_contact_metres": 40,
    "passes": 18,
    "receipts": 30,
    "support_runs": 16,
    "decoy_runs": 12,
    "kick_chases": 10,
}
N_PLAYERS, N_MATCHES = 60, 5  # in each season
NEAR = "5-nearest neighbours"
FOLD_LUCK = 0.07  # how far another dealing of the players can move the accuracy


def simulate(rng: np.random.Generator) -> pd.DataFrame:
    """Four indicators differ by level. Players have strong habits in all of them."""
    is_senior = rng.random(2 * N_PLAYERS) < rng.uniform(0.4, 0.6)
    d = np.zeros(len(MEANS))
    d[rng.choice(len(d), 4, replace=False)] = rng.uniform(0.3, 2.0)
    habit = np.outer(is_senior, d) + 0.85 * rng.normal(size=(2 * N_PLAYERS, len(d)))
    player = np.repeat(np.arange(2 * N_PLAYERS), N_MATCHES)
    z = habit[player] + 0.5 * rng.normal(size=(len(player), len(d)))
    figures = (np.exp(0.2 * z) * list(MEANS.values())).round().astype(int)
    labels = {
        "season": 1 + player // N_PLAYERS,
        "player": [f"P{number + 1:03}" for number in player],
        "level": np.where(is_senior[player], "Senior", "Academy"),
    }
    return pd.DataFrame(labels | dict(zip(MEANS, figures.T, strict=True)))


def key(club: pd.DataFrame) -> list[Answer] | None:
    first, later = club[club["season"] == 1], club[club["season"] == 2]
    X, y = first[[*MEANS]], first["level"]
    model = CFS().fit(X, y)
    chosen = list(model.get_feature_names_out())
    if not chosen:
        return None
    peeked = list(CFS().fit(club[[*MEANS]], club["level"]).get_feature_names_out())

    def accuracy(groups: pd.Series | None, n_repeats: int) -> float:
        near = {NEAR: classification.six_classifiers()[NEAR]}
        table = classification.compare(
            X, y, groups=groups, classifiers=near, selector=None, n_repeats=n_repeats
        )
        return table["accuracy"].item()

    def counts(columns: list[str], rows: pd.DataFrame) -> classification.Confusion:
        logistic = classification.six_classifiers()["Logistic regression"]
        guess = logistic.fit(X[columns], y).predict(rows[columns])
        return classification.confusion(rows["level"], guess, positive="Senior")

    exam = counts(chosen, later)
    kappa, rates = classification.kappa(exam), classification.rates(exam)
    return [
        Answer(chosen, {"CFS must see season 1 only.": peeked}),
        Answer(
            accuracy(first["player"], n_repeats=4),
            {"Deal the folds by player, and not by row.": accuracy(None, n_repeats=1)},
            tolerance=FOLD_LUCK,
        ),
        Answer(
            kappa,
            {
                "That is the accuracy.": rates["accuracy"],
                "That is for the rows that the model learnt from.": (
                    classification.kappa(counts(chosen, first))
                ),
            },
        ),
        Answer(
            rates["fpr"],
            {
                "That is the false negative rate.": rates["fnr"],
                "Divide by the academy rows only.": exam.fp / len(later),
            },
        ),
    ]
