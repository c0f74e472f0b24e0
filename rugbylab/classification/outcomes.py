"""Scott et al.'s whole design: isolated and relative data, full and reduced models."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from rugbylab.classification.folds import assign_folds, train_test_rows
from rugbylab.classification.forest import Forest
from rugbylab.classification.matches import Columns, Matches, prepare_matches
from rugbylab.classification.outcome_tables import accuracy_table, comparison_table
from rugbylab.classification.tuning import TREE_COUNTS, TunedForest
from rugbylab.data.checks import listing, require_count
from rugbylab.parallel import parallel_map

FEWEST_OF_EACH_RESULT = 3

Models = dict[tuple[str, str], Any]


@dataclass(frozen=True, repr=False)
class MatchAnalysis:
    """What `analyse_matches` found. A model's key is like ("relative", "reduced").

    Attributes
    ----------
    accuracy : DataFrame
        Each model on matches that played no part in making it, with a 95% interval
        by match, and its accuracy for ``wins`` and for ``losses``.
    comparisons : DataFrame
        Gaps between those accuracies, with sign-flip p-values. ``p_adjusted``
        allows for the number of comparisons (Holm).
    paper_accuracy, paper_comparisons : DataFrame
        The paper's versions, which treat rows as independent (Clopper-Pearson and
        McNemar). They include out-of-bag scores, which flatter the reduced models.
    importance : DataFrame
        Each model's ``importance_``. Only the full models get p-values: the reduced
        ones' features were chosen for looking important.
    baseline : float
        The accuracy of always naming the commoner result, on the same matches.
    correct : DataFrame
        Whether each model got each of those rows right.
    models : dict
        A `Forest` for each full model, and a `TunedForest` for each reduced one.
    matches : Matches
        The checked table.
    is_training : array of bool
        The rows of it that ``models`` were fitted to.
    notes : list of str
        How the models were tested, and everything that was left out.
    """

    accuracy: pd.DataFrame
    comparisons: pd.DataFrame
    paper_accuracy: pd.DataFrame
    paper_comparisons: pd.DataFrame
    importance: pd.DataFrame
    baseline: float
    correct: pd.DataFrame
    models: Models
    matches: Matches
    is_training: np.ndarray
    notes: list[str]

    def summary(self) -> str:
        """Say in words what was analysed and what was found."""
        lines = [
            f"{data.capitalize()}, {model}: {row['accuracy']:.0%} correct "
            f"(95% interval {row['lower']:.0%} to {row['upper']:.0%})."
            for (data, model), row in self.accuracy.iterrows()
        ]
        always = f"Always naming the commoner result: {self.baseline:.0%}."
        return "\n".join([*self.notes, *lines, always])

    def __repr__(self) -> str:
        return self.summary()


def analyse_matches(
    table: pd.DataFrame,
    indicators: Sequence[Hashable] | None = None,
    *,
    columns: Columns = None,
    test_season: Hashable = None,
    n_trees: int = 500,
    candidate_trees: int = 200,
    tree_counts: Sequence[int] = TREE_COUNTS,
    tolerance: float = 1.0,
    n_folds: int = 5,
    n_permutations: int = 0,
    random_state: int | None = 0,
    n_jobs: int | None = None,
) -> MatchAnalysis:
    """Find what goes with winning, and test it on matches that the models never saw.

    Parameters
    ----------
    table, indicators, columns
        As for `prepare_matches`.
    test_season : optional
        The season to keep back. By default it is the one that sorts last. With
        only one season, the whole design is repeated inside each of ``n_folds``.
    n_trees, n_permutations : int
        For the full models, as in `Forest`.
    candidate_trees, tree_counts, tolerance
        For the reduced models, as in `TunedForest`. As in the paper, the number of
        trees is tuned on the isolated data and reused, so that z-scores compare.
    """
    require_count(n_folds, "n_folds", least=2)
    matches = prepare_matches(table, indicators, columns)
    result, groups = matches.labels["result"], matches.groups
    is_test, notes = _held_back(matches, test_season)
    fewest = _fewest_of_a_result(result[~is_test])

    common: dict[str, Any] = {"random_state": random_state, "n_jobs": n_jobs}
    full = Forest(n_trees, n_permutations=n_permutations, **common)
    reduced = TunedForest(
        tree_counts, candidate_trees=candidate_trees, tolerance=tolerance, **common
    )
    for model in (full, reduced):
        model.check_size(matches.data["isolated"][~is_test], groups.to_numpy())
    models = _fit_all(matches, ~is_test, full, reduced)
    is_nested = not is_test.any()
    if is_nested:
        folds = assign_folds(result, groups, min(n_folds, fewest), random_state)
        correct = _nested(matches, folds, full, reduced, n_jobs)
        notes.append(
            f"Tested on {groups.nunique()} matches in {folds.max() + 1} folds, with "
            "selection and tuning repeated inside each."
        )
    else:
        correct = _mark(matches, is_test, models)

    tested = is_test | is_nested
    won, units = (result == "win").to_numpy(), groups.to_numpy()
    forests = {k: m if k[1] == "full" else m.forest_ for k, m in models.items()}
    stages = {"unseen": (correct, won[tested])}
    if not any(forest.n_never_out_ for forest in forests.values()):
        oob = {key: f.oob_["correct"].to_numpy() for key, f in forests.items()}
        stages = {"out of bag": (pd.DataFrame(oob), won[~is_test])} | stages
    else:
        notes.append("No out-of-bag tables: with so few trees, some rows never were.")
    return MatchAnalysis(
        accuracy=accuracy_table(correct, won[tested], units[tested], is_nested),
        comparisons=comparison_table(correct, units[tested], is_nested),
        paper_accuracy=pd.concat({k: accuracy_table(*v) for k, v in stages.items()}),
        paper_comparisons=pd.concat(
            {name: comparison_table(marks) for name, (marks, _) in stages.items()}
        ),
        importance=pd.concat(
            {key: forest.importance_ for key, forest in forests.items()},
            names=["data", "model", "indicator"],
        ).sort_index(),
        baseline=float(max(won[tested].mean(), 1 - won[tested].mean())),
        correct=correct,
        models=models,
        matches=matches,
        is_training=~is_test,
        notes=matches.notes + notes,
    )


def _held_back(matches: Matches, season: Hashable) -> tuple[np.ndarray, list[str]]:
    """Mark the rows of the test season. With only one season, there are none."""
    seasons = matches.labels["season"]
    known = seasons.drop_duplicates().sort_values().tolist()
    if season is None and len(known) < 2:
        return np.zeros(len(seasons), dtype=bool), []
    season = known[-1] if season is None else season
    is_test = (seasons.astype(str) == str(season)).to_numpy()
    before, after = (matches.groups[rows].nunique() for rows in (~is_test, is_test))
    if not before or after < 2:
        raise ValueError(
            f"Season {season!r} has {after} decided matches to test on, and leaves "
            f"{before} to learn from. Choose test_season from {listing(known)}, or "
            "drop the season column to use folds."
        )
    note = f"Fitted to {before} matches, and tested on the {after} of season {season}."
    return is_test, [note]


def _fewest_of_a_result(result: pd.Series) -> int:
    wins, losses = (int((result == label).sum()) for label in ("win", "loss"))
    if min(wins, losses) < FEWEST_OF_EACH_RESULT:
        raise ValueError(
            f"There are {wins} wins and {losses} losses to learn from. Telling them "
            f"apart needs at least {FEWEST_OF_EACH_RESULT} of each. Add more matches."
        )
    return min(wins, losses)


def _fit_all(
    matches: Matches, rows: np.ndarray, full: Forest, reduced: TunedForest
) -> Models:
    y, groups = matches.labels["result"].iloc[rows], matches.groups.iloc[rows]
    models: Models = {}
    for kind, X in matches.data.items():
        models[kind, "full"] = clone(full).fit(X.iloc[rows], y, groups)
        tuned = models[kind, "reduced"] = clone(reduced).fit(X.iloc[rows], y, groups)
        reduced = clone(reduced).set_params(tree_counts=[tuned.forest_.n_trees])
    return models


def _mark(matches: Matches, rows: np.ndarray, models: Models) -> pd.DataFrame:
    """Say whether each model gets each of these rows right."""
    actual = matches.labels["result"].iloc[rows]
    return pd.DataFrame(
        {
            key: model.predict(matches.data[key[0]].iloc[rows]) == actual.to_numpy()
            for key, model in models.items()
        },
        index=actual.index,
    )


def _one_fold(
    split: tuple[np.ndarray, np.ndarray], matches: Matches, **design: Any
) -> pd.DataFrame:
    train, test = split
    return _mark(matches, test, _fit_all(matches, train, **design))


def _nested(
    matches: Matches,
    folds: np.ndarray,
    full: Forest,
    reduced: TunedForest,
    n_jobs: int | None,
) -> pd.DataFrame:
    work = partial(
        _one_fold,
        matches=matches,
        full=clone(full).set_params(n_permutations=0, importance=False, n_jobs=1),
        reduced=clone(reduced).set_params(n_jobs=1),
    )
    splits = train_test_rows(folds)
    marks = pd.concat(parallel_map(work, splits, n_jobs, "Folds"))
    return marks.iloc[np.argsort(np.concatenate([test for _, test in splits]))]
