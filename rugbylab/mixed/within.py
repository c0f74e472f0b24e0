"""When a player does more than usual, what happens to them?"""

import numpy as np
import pandas as pd

from rugbylab._core.checks import Labels, Table, numeric_table, varies
from rugbylab.mixed.estimator import METHOD
from rugbylab.mixed.reml import Design
from rugbylab.mixed.steps import centre_within
from rugbylab.mixed.tables import Rows, finish
from rugbylab.mixed.terms import FEWEST_LEVELS, INTERCEPT, random_term

BETWEEN = {
    "estimate": "between",
    "lower": "between_lower",
    "upper": "between_upper",
    "p_value": "between_p_value",
}


def within_player(
    X: Table,
    y: Labels,
    *,
    groups: Labels,
    matches: Labels | None = None,
    covariates: Table | None = None,
) -> pd.DataFrame:
    """Estimate, for each load in X, how y changes when a player does more than usual.

    The load is split into each player's usual level and the gap from it, and the model
    is ``y ~ gap + usual + covariates + (gap | player) + (1 | match)``. Each load gets
    its own model. The result is an association: a hard week may come with other things.

    Parameters
    ----------
    X : DataFrame
        The loads, with a row for each player in each week or session.
    y : Series
        The outcome, such as jump height. Rows where it is empty are passed over.
    groups : Series
        Each row's player.
    matches : Series, optional
        Each row's week, session or match. Give it if the squad trains together, since a
        week can be hard, and go badly, for everyone at once.
    covariates : DataFrame or Series, optional
        Columns to hold fixed.

    Returns
    -------
    DataFrame
        By load, the columns of `differences`. ``difference`` is the change in y for one
        more unit of load than usual. ``d`` is the change for one SD more than usual
        (``within_sd``), in SDs of y. ``slope_sd`` is how much players' own slopes vary.

        ``between`` is another matter: how y differs between players whose usual loads
        differ by one unit. It has its own interval and p-value.

    Examples
    --------
    The player who does more jumps higher, yet each jumps lower after doing more:

    >>> player, more = np.repeat([1, 2, 3, 4], 3), np.tile([-1, 0, 1], 4)
    >>> jump = 30 + 2 * player - more + np.resize([0.1, -0.2, 0.3, 0, 0.2], 12)
    >>> found = within_player(pd.DataFrame({"km": player + more}), jump, groups=player)
    >>> found.loc["km", ["difference", "between"]].round().tolist()
    [-1.0, 2.0]
    """
    rows = Rows(X, y, groups, matches, covariates)
    outcome = (
        numeric_table(
            pd.DataFrame({getattr(y, "name", None) or "y": _one_column(y)}), "y"
        )
        .iloc[:, 0]
        .to_numpy()
    )
    if "groups" not in rows.groupings:
        raise ValueError(
            f"within_player needs at least {FEWEST_LEVELS} players with several rows "
            "each. Give each row's player, as in groups=table['player']."
        )
    if count := np.isnan(outcome).sum():
        rows.notes.append(f"Rows left out for an empty outcome: {count:,}.")

    def analyse(load: np.ndarray, usable: np.ndarray) -> list[dict]:
        usable = usable & ~np.isnan(outcome)
        players = rows.groupings["groups"][usable]
        usual, gap = centre_within(pd.Series(load[usable], players.index), players)
        if not varies(np.r_[0, gap] + np.abs(usual).max()):
            raise ValueError("No player's load ever changes.")
        own = pd.DataFrame({INTERCEPT: 1.0, "gap from usual": gap})
        # Players who all do the same in the end can't be compared with one another.
        between = pd.DataFrame(
            {"usual load": usual} if varies(usual) else {}, gap.index
        )
        fixed = pd.concat([own, between, rows.covariates_of(usable)], axis=1)
        has_slopes = len(players) > 2 * players.nunique()
        terms = [random_term(players.name, players, own if has_slopes else None)]
        if (shared := rows.groupings.get("matches")) is not None:
            terms.append(random_term(shared.name, shared[usable]))
        fit = Design(fixed, terms).fit(outcome[usable])

        tests = fit.fixed.t_tests(np.eye(fixed.shape[1]))
        within_sd = np.sqrt(gap @ gap / (len(gap) - players.nunique()))
        found = {name: column[1] for name, column in tests.items()}
        found["d"] = found["estimate"] * within_sd / np.sqrt(fit.total_variance)
        found["within_sd"] = within_sd
        found["slope_sd"] = np.sqrt(fit.covariances[0][1, 1]) if has_slopes else np.nan
        return [
            found
            | {
                new: tests[old][2] if between.size else np.nan
                for old, new in BETWEEN.items()
            }
        ]

    method = (
        f"{METHOD} for each load, with person-mean centring and random slopes (Curran "
        "and Bauer, 2011), and Holm's (1979) allowance for the number of loads"
    )
    return finish(rows.by_column(analyse).rename_axis("load"), rows.notes, method)


def _one_column(y: Labels) -> pd.Series:
    table = pd.DataFrame(y)
    if table.shape[1] != 1:
        raise ValueError("y must be one outcome, as in table['jump'].")
    return table.iloc[:, 0]
