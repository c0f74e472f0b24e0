"""Which predicts the returns of unseen matches best: the surface, or some zones?"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rugbylab._core.checks import as_list, require_count
from rugbylab._core.columns import Columns
from rugbylab._core.notes import warn_and_note
from rugbylab.epv import splines
from rugbylab.epv.returns import with_returns
from rugbylab.epv.steps import zone_values
from rugbylab.epv.surface import match_numbers, require_on_pitch
from rugbylab.epv.tables import SET, WIDTH, check_table
from rugbylab.epv.zones import PAPER_LAYOUTS, Zones, layout


def held_out_errors(
    plays: pd.DataFrame,
    layouts: Sequence[str] | Mapping[str, str | Zones] = tuple(PAPER_LAYOUTS),
    discount: float = 1.0,
    *,
    horizon: str = "possession",
    width: float = WIDTH,
    columns: Columns = None,
    n_folds: int = 5,
) -> pd.DataFrame:
    """Set the smooth surface against zone layouts, by cross-validation over matches.

    The surface's penalty is chosen afresh inside each training set. A zone that the
    training matches never visited is given their mean return.

    Parameters
    ----------
    plays : DataFrame
        A plays table of three or more matches.
    layouts : list or dict
        The layouts' names, or a dict from a name of your own to any `layout`.
    discount, horizon, width, columns
        As in `ValueSurface`.
    n_folds : int
        The number of groups of matches. Each is left out in turn.

    Returns
    -------
    DataFrame
        A row for the ``"surface"``, for each layout and for ``"one value"`` everywhere,
        best first. ``mse`` is the mean squared error, in points², and ``explained`` is
        the share of one value's error that it removes.

    Examples
    --------
    >>> from rugbylab.data import simulate_league
    >>> held_out_errors(simulate_league(4, 6), ["EPV-308"]).index[0]
    'surface'
    """
    require_count(n_folds, "n_folds", least=3)
    plays = check_table(plays, [*SET, "reward", "x", "y"], columns)
    plays, notes = with_returns(plays, horizon, discount, has_coordinates=True)
    require_on_pitch(plays, width)
    if not isinstance(layouts, Mapping):
        layouts = {name: name for name in as_list(layouts)}
    zones = {name: layout(each).locate(plays).array for name, each in layouts.items()}
    zones["one value"] = pd.Categorical(np.zeros(len(plays)))
    G, match = plays["return"].to_numpy(), match_numbers(plays, least=3)
    BtB, BtG = splines.sums_by_match(plays, match, width)
    along, across = splines.bumps(plays, width)

    guesses = {name: np.empty(len(G)) for name in ["surface", *zones]}
    fold = np.arange(len(BtB)) % n_folds
    for k in np.unique(fold):
        test, seen = fold[match] == k, (BtB[fold != k], BtG[fold != k])
        P = splines.penalty(*splines.best_strengths(*seen))
        weights = splines.fit_weights(*seen, P)
        guesses["surface"][test] = splines.heights(along[test], across[test], weights)
        for name, zone in zones.items():
            values = zone_values(G[~test], zone[~test]).fillna(G[~test].mean())
            guesses[name][test] = values.to_numpy()[zone.codes[test]]

    mse = pd.DataFrame(guesses).sub(G, axis=0).pow(2).mean().rename_axis("model")
    table = pd.DataFrame({"mse": mse, "explained": 1 - mse / mse["one value"]})
    table = table.sort_values("mse", kind="stable")
    table.attrs["notes"] = []
    for note in notes:
        warn_and_note(table.attrs["notes"], note)
    return table
