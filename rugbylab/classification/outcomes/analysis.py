"""Scott et al.'s whole design: isolated and relative data, full and reduced models."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import clone

from rugbylab._core.checks import Labels, listing, require_count
from rugbylab._core.columns import Columns, name_key
from rugbylab._core.parallel import parallel_map
from rugbylab.classification.folds import assign_folds, train_test_rows
from rugbylab.classification.forest.estimator import Forest, check_size
from rugbylab.classification.forest.tuning import TREE_COUNTS, TunedForest
from rugbylab.classification.outcomes.effects import match_effects
from rugbylab.classification.outcomes.matches import Matches, prepare_matches
from rugbylab.classification.outcomes.tables import (
    accuracy_table,
    gap_table,
    mcnemar_table,
    model_pairs,
)

FEWEST_OF_EACH_RESULT = 3

Models = dict[tuple[str, str], Forest | TunedForest]


@dataclass(frozen=True, repr=False)
class MatchAnalysis:
    """What `analyse_matches` found. A model's key is like ("relative", "reduced").

    Attributes
    ----------
    correct : DataFrame
        Whether each model got each row right, in matches that had no part in making it.
    models : dict
        A `Forest` for each full model, and a `TunedForest` for each reduced one.
    matches : Matches
        The checked table.
    is_training : array of bool
        The rows of it that ``models`` were fitted to. If that is all of them,
        ``correct`` is from nested folds.
    notes_ : list of str
        How the models were tested, and everything that was left out.
    n_folds : int or None
        The number of those folds, or None where a season was kept back.
    """

    correct: pd.DataFrame
    models: Models
    matches: Matches
    is_training: np.ndarray
    notes_: list[str]
    n_folds: int | None = None

    @property
    def notes(self) -> list[str]:
        """Another name for ``notes_``."""
        return self.notes_

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Wins minus losses over all the matches, from `match_effects`."""
        return match_effects(self.matches)

    @cached_property
    def accuracy(self) -> pd.DataFrame:
        """Each model's accuracy, its 95% interval by match, and that by result."""
        won, groups = self._tested(self._won), self._tested(self.matches.groups)
        return accuracy_table(self.correct, won, groups, self.n_folds)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Gaps in accuracy, with sign-flip p-values, Holm's and 95% intervals."""
        groups = self._tested(self.matches.groups)
        return gap_table(model_pairs(self.correct), groups, self.n_folds)

    @property
    def baseline(self) -> float:
        """The accuracy of ``baseline_rule``, on the same matches."""
        return float(self._baseline[1].mean())

    @property
    def baseline_rule(self) -> str:
        """Naming the home side or, if it does better, the commoner result."""
        return self._baseline[0]

    @cached_property
    def against_baseline(self) -> pd.DataFrame:
        """Each model's accuracy minus ``baseline``, in the form of ``comparisons``."""
        pairs = {key: (right, self._baseline[1]) for key, right in self.correct.items()}
        table = gap_table(pairs, self._tested(self.matches.groups), self.n_folds)
        return table.rename_axis(["data", "model"])

    @cached_property
    def importance(self) -> pd.DataFrame:
        """Each model's ``importance_``.

        Reduced models get no p-values: their features were chosen to look important.
        """
        tables = {key: f.importance_ for key, f in _forests(self.models).items()}
        return pd.concat(tables, names=["data", "model", "indicator"]).sort_index()

    @cached_property
    def paper_accuracy(self) -> pd.DataFrame:
        """Clopper-Pearson by row, with out-of-bag scores that flatter tuned models."""
        return pd.concat({k: accuracy_table(*v) for k, v in self._stages().items()})

    @cached_property
    def paper_comparisons(self) -> pd.DataFrame:
        """McNemar's tests, which treat rows as independent."""
        return pd.concat(
            {k: mcnemar_table(model_pairs(v[0])) for k, v in self._stages().items()}
        )

    def summary(self) -> str:
        """Say in words what was analysed and what was found."""
        lines = [
            f"{data.capitalize()}, {model}: {row['accuracy']:.0%} correct "
            f"(95% interval {row['lower']:.0%} to {row['upper']:.0%})."
            for (data, model), row in self.accuracy.iterrows()
        ]
        always = f"{self.baseline_rule}: {self.baseline:.0%}."
        clear = self.effects.query("p_adjusted <= 0.05").sort_values("p_value")
        effects = [
            f"{name}, wins minus losses: {row['difference']:+,.2f} "
            f"(95% interval {row['lower']:,.2f} to {row['upper']:,.2f})."
            for name, row in clear.iterrows()
        ] or ["No indicator clearly differs between wins and losses: see effects."]
        notes = self.notes_ + self.effects.attrs["notes"]
        return "\n".join([*notes, *effects, *lines, always])

    def __repr__(self) -> str:
        return self.summary()

    @property
    def _won(self) -> np.ndarray:
        return (self.matches.labels["result"] == "win").to_numpy()

    @cached_property
    def _baseline(self) -> tuple[str, pd.Series]:
        """The better rule that needs no indicators, and the rows it gets right."""
        won = pd.Series(self._tested(self._won), self.correct.index)
        rules = {"Always naming the commoner result": won == (won.mean() > 0.5)}
        if self.matches.home is not None:
            at_home = self._tested(self.matches.home) == 1
            rules = {"Always naming the home side": won == at_home} | rules
        return max(rules.items(), key=lambda rule: rule[1].mean())

    def _tested(self, by_row: Labels) -> np.ndarray:
        return np.asarray(by_row)[~self.is_training | self.is_training.all()]

    def _stages(self) -> dict[str, tuple[pd.DataFrame, np.ndarray]]:
        """Give the marks of each of the paper's two stages, and which rows won."""
        unseen = {"unseen": (self.correct, self._tested(self._won))}
        if _lacks_out_of_bag(self.models):
            return unseen
        oob = {
            k: f.oob_["correct"].to_numpy() for k, f in _forests(self.models).items()
        }
        return {"out of bag": (pd.DataFrame(oob), self._won[self.is_training])} | unseen


def analyse_matches(
    table: pd.DataFrame,
    indicators: Sequence[Hashable] | None = None,
    *,
    columns: Columns = None,
    ignore: Sequence[Hashable] = (),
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
    table, indicators, columns, ignore
        As for `prepare_matches`.
    test_season : optional
        The season to keep back. By default it is the one that sorts last. With
        only one season, the whole design is repeated inside each of ``n_folds``.
    n_trees, n_permutations : int
        For the full models, as in `Forest`. The shuffles allow for the teams and
        the venue.
    candidate_trees, tree_counts, tolerance
        For the reduced models, as in `TunedForest`. As in the paper, the number of
        trees is tuned on the isolated data and reused, so that z-scores compare.
    n_folds : int
        How many folds test the models when there is only one season.
    random_state : int or None
        The seed of the folds, the trees and the shuffles.
    n_jobs : int, optional
        How many workers share the work. It does not change the result.
    """
    require_count(n_folds, "n_folds", least=2)
    matches = prepare_matches(table, indicators, columns, ignore)
    result, groups = matches.labels["result"], matches.groups
    is_test, notes = _held_back(matches, test_season)
    fewest = _fewest_of_a_result(result[~is_test])

    full = Forest(
        n_trees, n_permutations=n_permutations, random_state=random_state, n_jobs=n_jobs
    )
    reduced = TunedForest(
        tree_counts,
        candidate_trees=candidate_trees,
        tolerance=tolerance,
        random_state=random_state,
        n_jobs=n_jobs,
    )
    check_size(n_trees, n_permutations, matches.data["isolated"][~is_test].shape)
    models = _fit_all(matches, ~is_test, full, reduced)
    n_used = None if is_test.any() else min(n_folds, fewest)
    if n_used is None:
        correct = _mark(matches, is_test, models)
    else:
        folds = assign_folds(result, groups, n_used, random_state)
        correct = _nested(matches, folds, full, reduced, n_jobs)
        notes.append(
            f"Tested on {groups.nunique()} matches in {folds.max() + 1} folds, with "
            "selection and tuning repeated inside each."
        )
    if _lacks_out_of_bag(models):
        notes.append("No out-of-bag tables: with so few trees, some rows never were.")
    return MatchAnalysis(
        correct, models, matches, ~is_test, matches.notes_ + notes, n_used
    )


def _forests(models: Models) -> dict[tuple[str, str], Forest]:
    return {key: m if isinstance(m, Forest) else m.forest_ for key, m in models.items()}


def _lacks_out_of_bag(models: Models) -> bool:
    return any(forest.n_never_out_ for forest in _forests(models).values())


def _held_back(matches: Matches, season: Hashable) -> tuple[np.ndarray, list[str]]:
    """Mark the rows of the test season. With only one season, there are none."""
    seasons = matches.labels["season"]
    known = seasons.drop_duplicates().sort_values().tolist()
    if season is None and len(known) < 2:
        return np.zeros(len(seasons), dtype=bool), []
    season = known[-1] if season is None else season
    is_test = (seasons.map(name_key) == name_key(season)).to_numpy()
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
    teams = matches.teams.iloc[rows]
    home = None if matches.home is None else matches.home.iloc[rows]
    models: Models = {}
    for kind, X in matches.data.items():
        # The reduced model goes first, so that its settings are checked at once.
        tuned = clone(reduced).fit(X.iloc[rows], y, groups)
        models[kind, "full"] = clone(full).fit(X.iloc[rows], y, groups, teams, home)
        models[kind, "reduced"] = tuned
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


def _nested(
    matches: Matches,
    folds: np.ndarray,
    full: Forest,
    reduced: TunedForest,
    n_jobs: int | None,
) -> pd.DataFrame:
    full = clone(full).set_params(n_permutations=0, importance=False, n_jobs=1)
    reduced = clone(reduced).set_params(n_jobs=1)

    def one_fold(split: tuple[np.ndarray, np.ndarray]) -> pd.DataFrame:
        train, test = split
        return _mark(matches, test, _fit_all(matches, train, full, reduced))

    splits = train_test_rows(folds)
    marks = pd.concat(parallel_map(one_fold, splits, n_jobs, "Folds"))
    return marks.iloc[np.argsort(np.concatenate([test for _, test in splits]))]
