"""How do wins differ from losses, once the venue and the teams are allowed for?"""

import pandas as pd

from rugbylab._core.notes import quiet_notes
from rugbylab.classification.outcomes.matches import Matches
from rugbylab.mixed import differences
from rugbylab.mixed.tables import COLUMNS

CLUB_METHOD = (
    "a linear regression for each indicator, with t intervals and Holm's (1979) "
    "allowance for their number"
)


def match_effects(matches: Matches) -> pd.DataFrame:
    """Return wins minus losses for each indicator, as `mixed.differences` does.

    In a league, that is the winner's figure minus the loser's, with a random effect
    for each team in each season, whose share of wins is held fixed. For one club, it is
    its wins minus its losses within a season, on relative figures where there are any.
    The venue is held fixed.

    Where nothing can be estimated, there are no rows, and ``attrs["notes"]`` says why.

    ``matches`` is the result of `prepare_matches`.

    Examples
    --------
    >>> from rugbylab.classification import prepare_matches
    >>> from rugbylab.data import load
    >>> effects = match_effects(prepare_matches(load("club_matches")))
    >>> effects["p_value"].idxmin()
    'kicks_from_hand'
    """
    labels, is_club = matches.labels, matches.labels["team"].nunique() == 1
    # Given both rows of a match, `differences` takes the one from the other itself.
    X = matches.data[
        "relative" if is_club and "relative" in matches.data else "isolated"
    ]
    fixed = pd.DataFrame(index=X.index)
    if matches.home is not None:
        X = X.drop(columns=matches.home.name, errors="ignore")
        fixed["venue"] = matches.home.to_numpy()
    if is_club:
        fixed["season"] = pd.Categorical(labels["season"].astype(str))
    try:
        with quiet_notes():
            effects = differences(
                X,
                labels["result"],
                groups=None if is_club else matches.teams.rename("team"),
                matches=matches.groups.rename("match"),
                covariates=fixed if fixed.shape[1] else None,
                positive="win",
            )
    except ValueError as reason:  # such as a club that won at home and nowhere else
        nothing = pd.DataFrame(columns=COLUMNS, dtype=float).rename_axis("indicator")
        nothing.attrs = {"notes": [f"Wins can't be compared with losses. {reason}"]}
        return nothing
    if is_club:  # with no random effect, the mixed model is an ordinary regression
        effects.attrs["method"] = CLUB_METHOD
    return effects
