"""Figures for mixed models: residuals, each level's effect, and tables of effects."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import stats

from rugbylab._core.checks import require_known
from rugbylab.mixed import MixedModel
from rugbylab.plots.theme import BLUE, GREY, axes_or_new, height_for, label_rows, plain

MOST_ROWS = 25
MOST_NAMED = 40


def residuals_against_fitted(model: MixedModel, ax: Axes | None = None) -> Axes:
    """Draw residuals by fitted value. A funnel or a curve is a sign of a poor model.

    ``model`` is a fitted `MixedModel`. It draws on ``ax``, or on a new figure if that
    is None.
    """
    ax = axes_or_new(ax)
    ax.scatter(
        model.fitted_, model.residuals_, s=12, color=BLUE, alpha=0.5, linewidths=0
    )
    ax.axhline(0, color=GREY, linewidth=1)
    outcome = plain(model.formula.partition("~")[0].strip())
    ax.set(xlabel=f"Fitted {outcome}", ylabel="Residual, in the same units")
    return ax


def residual_quantiles(model: MixedModel, ax: Axes | None = None) -> Axes:
    """Draw a normal Q-Q plot of the residuals. Normal ones follow the line.

    ``model`` is a fitted `MixedModel`. It draws on ``ax``, or on a new figure if that
    is None.
    """
    ax = axes_or_new(ax)
    (expected, found), (slope, intercept, _) = stats.probplot(model.residuals_)
    ax.scatter(expected, found, s=12, color=BLUE, alpha=0.5, linewidths=0)
    ax.axline((0, intercept), slope=slope, color=GREY, linewidth=1)
    ax.set(xlabel="Normal quantile (SDs)", ylabel="Residual, in the outcome's units")
    return ax


def level_effects(
    model: MixedModel, group: str, term: str = "(Intercept)", ax: Axes | None = None
) -> Axes:
    """Draw each level's shrunken effect, largest first, with its 95% interval.

    ``model`` is a fitted `MixedModel`. ``group`` names a grouping, such as "player",
    and ``term`` is its intercept or one of its slopes. It draws on ``ax``, or on a new
    figure if that is None.
    """
    require_known([group], model.effects_, "group")
    require_known([term], model.effects_[group].columns, "random effect")
    effects = model.effects_[group][term].sort_values(ascending=False)
    margins = 1.96 * model.effects_se_[group][term].loc[effects.index]
    ax = axes_or_new(ax, (7, height_for(min(len(effects), MOST_NAMED))))
    _intervals(ax, effects, margins, margins, [BLUE] * len(effects))
    if len(effects) > MOST_NAMED:
        ax.set_yticks([])
    what = "the outcome's units" if term == "(Intercept)" else f"slope on {plain(term)}"
    ax.set(xlabel=f"Difference from the average ({what})", ylabel=plain(group))
    return ax


def effects(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the clearest rows of `differences` or `within_player`, in SDs.

    A row is blue if its ``p_adjusted`` is below 0.05, and otherwise grey.

    ``table`` is either function's result. It draws on ``ax``, or on a new figure if
    that is None.
    """
    shown = table.sort_values("p_value", kind="stable").head(MOST_ROWS)
    per_unit = (shown["d"] / shown["difference"]).fillna(0)
    below = per_unit * (shown["difference"] - shown["lower"])
    above = per_unit * (shown["upper"] - shown["difference"])
    ax = axes_or_new(ax, (7, height_for(len(shown))))
    _intervals(
        ax,
        shown["d"],
        below,
        above,
        np.where(shown["p_adjusted"] < 0.05, BLUE, GREY).tolist(),
    )
    if "between" in table:
        what = "Change for one SD more load than usual"
    elif "first" in table and "f" not in table:
        what = f"{plain(table['first'].iloc[0])} minus {plain(table['second'].iloc[0])}"
    else:
        what = "Gap between classes"
    ax.set_xlabel(f"{what} (SDs), with its 95% interval")
    return ax


def _intervals(
    ax: Axes, middle: pd.Series, below: pd.Series, above: pd.Series, colours: list[str]
) -> None:
    rows = np.arange(len(middle))
    ax.hlines(rows, middle - below, middle + above, colors=colours, linewidth=1.5)
    ax.scatter(middle, rows, s=24, c=colours, zorder=3)
    ax.axvline(0, color=GREY, linewidth=1)
    label_rows(ax, middle.index)
