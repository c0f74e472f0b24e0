"""The three findings that open the classifiers page, in a coach's words."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from rugbylab.classification.comparison.estimator import Comparison
from rugbylab.reports.page import plain

# Named before any data is seen: the top score of twelve would be partly luck.
MAIN_MODEL = ("Logistic regression", "selected")
# Each phrase applies from this share of the way from guessing to perfection, upwards.
HOW_GOOD = {0.6: "a good", 0.3: "a rough", 0: "only a weak"}
MOST_NAMED = 4


def findings(
    fit: Comparison, gaps: pd.DataFrame, averages: pd.DataFrame, may_be_matches: bool
) -> list[str]:
    """Do the groups differ, where most clearly, and can one performance show it?

    ``gaps`` has the clearest first. With ``may_be_matches``, nothing is claimed.
    """
    clear = gaps.index[gaps["p_adjusted"] < 0.05]
    score, low, _ = fit.balanced_accuracy(MAIN_MODEL)
    chance = 1 / len(fit.classes_)
    return [
        _answer(fit, clear, len(gaps), low > chance, may_be_matches),
        _clearest(gaps, averages, may_be_matches),
        _one_performance(score, chance, low > chance, may_be_matches),
    ]


def in_a_sentence(names: Iterable[Hashable]) -> str:
    """List some names.

    Examples
    --------
    >>> in_a_sentence(["backs", "halves", "middle_forwards"])
    'backs, halves and middle forwards'
    """
    *others, last = map(plain, names)
    return f"{', '.join(others)} and {last}" if others else last


def group_name(label: Hashable) -> str:
    """Name a group so that it can't be mistaken for a figure."""
    return f"group {label}" if str(label).isdigit() else plain(label)


def the_groups(fit: Comparison) -> str:
    """Name the groups or, if they are many, count them."""
    classes = fit.classes_[::-1] if len(fit.classes_) == 2 else fit.classes_
    is_short = len(classes) <= MOST_NAMED
    return (
        in_a_sentence(map(group_name, classes))
        if is_short
        else f"the {len(classes)} groups"
    )


def decimals_for(gap: pd.Series) -> int:
    """Give the decimal places that show an interval's margin to two figures."""
    margin = gap["upper"] - gap["difference"]
    return max(0, 1 - int(np.floor(np.log10(margin)))) if margin > 0 else 0


def _answer(
    fit: Comparison,
    clear: pd.Index,
    n_tried: int,
    is_told_apart: bool,
    may_be_matches: bool,
) -> str:
    groups = the_groups(fit)
    if may_be_matches and (len(clear) or is_told_apart):
        return (
            f"We can't yet say whether {groups} differ, since a wet day or a weak "
            "opponent moves a whole team's figures. Add a column that says which match "
            "each row is from, with several matches for each group."
        )
    if len(clear):
        which = in_a_sentence(clear)
        if len(clear) > MOST_NAMED:
            which = f"the clearest being {in_a_sentence(clear[:MOST_NAMED])}"
        if n_tried > 1:
            mark = "," if len(clear) > MOST_NAMED else ":"
            which = f"{len(clear)} of the {n_tried} indicators{mark} {which}"
        return f"Yes: {groups} clearly differ in {which}."
    if is_told_apart or fit.p_value_ < 0.05:
        return (
            f"No single indicator clearly separates {groups}. Taken as a whole the "
            "figures hint at a difference, which more players would help to pin down."
        )
    which = f"any of the {n_tried} indicators" if n_tried > 1 else "this indicator"
    return (
        f"There is no evidence that {groups} differ in {which}. That doesn't show that "
        "they are the same."
    )


def _clearest(gaps: pd.DataFrame, averages: pd.DataFrame, may_be_matches: bool) -> str:
    """Describe one indicator in its own units."""
    gap = gaps.iloc[0]
    write = f"{{:z,.{decimals_for(gap)}f}}".format
    is_higher = gap["difference"] > 0
    low, high = sorted(gap[["lower", "upper"]] * (1 if is_higher else -1))
    usual = averages.loc[gaps.index[0], f"{gap['second']} mean"]
    size = (
        f"{plain(gap.name)}: {write(abs(gap['difference']))} "
        f"{'higher' if is_higher else 'lower'} for {group_name(gap['first'])} than for "
        f"{group_name(gap['second'])}, whose average is {write(usual)}"
    )
    if gap["p_adjusted"] >= 0.05:
        limit = (
            ""
            if may_be_matches
            else f", and the true gap is unlikely to be over {write(high)}"
        )
        return f"The nearest to a clear gap is in {size}. That could be luck{limit}."
    if may_be_matches:
        return f"In these matches alone, the clearest gap is in {size}."
    # Three groups can clearly differ, though no one pair of them does.
    limits = f"{write(low)} to {write(high)}" if low > 0 else f"at most {write(high)}"
    return f"The clearest gap is in {size}. The true gap is probably {limits}."


def _one_performance(
    score: float, chance: float, is_told_apart: bool, may_be_matches: bool
) -> str:
    result = (
        f"for players it had never seen, a computer named the right one {score:.0%} of "
        f"the time, where guessing gets {chance:.0%}"
    )
    if not is_told_apart:
        luck = " That lead could be luck." if round(score, 2) > round(chance, 2) else ""
        return f"Don't judge a player's group from one performance: {result}.{luck}"
    if may_be_matches:
        return (
            f"Don't yet judge a player's group from one performance: {result}. It may "
            "only be recognising the matches."
        )
    lead = (score - chance) / (1 - chance)
    how_good = HOW_GOOD[max(start for start in HOW_GOOD if start <= lead)]
    return f"One performance is {how_good} guide to a player's group: {result}."
