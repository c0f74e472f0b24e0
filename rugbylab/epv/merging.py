"""The paper's way to choose zones: merge neighbours unless they clearly differ."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from rugbylab._core.checks import require_at_most, require_known, varies
from rugbylab._core.columns import Columns
from rugbylab.epv.estimator import EPV
from rugbylab.epv.mixed import crossed_model, intercepts_design
from rugbylab.epv.steps import minimal_effects_p
from rugbylab.epv.zones import FIVES_FROM_TOUCH, Zones, merged_zones

# The strips that may merge. From −10 to 10 m is always one zone, so isn't tested.
EDGES = {"column": FIVES_FROM_TOUCH, "row": list(range(10, 101, 10))}
FEWEST_TEAMS, MOST_TEAMS = 4, 200


@dataclass(frozen=True)
class Merge:
    """A merged layout, to give to `EPV`, and the table of tests that led to it.

    ``zones`` is the layout. ``tests`` has a row for each of the 14 borders, which says
    whether it was ``merged``. ``notes_`` holds any warnings about the plays.
    """

    zones: Zones
    tests: pd.DataFrame
    notes_: list[str] = field(default_factory=list)


class ZoneMerger:
    """Merge the 5 m columns and 10 m rows of a league's pitch, by their match EPV.

    Parameters
    ----------
    plays, discount, columns
        As for `EPV`.
    protocol : "fair" or "paper"
        The paper fits one model to all the columns and one to all the rows, which
        takes every strip to be equally noisy. The fair way fits each pair's own
        differences, in which a team's effect cancels: ``difference ~ 1 + (1 | match)``,
        by REML with Satterthwaite's degrees of freedom (Kuznetsova et al., 2017).
        Both test each border at 5%, since to lose a real border is no safer than to
        keep a needless one. So ``p_adjusted`` equals ``p_value``.

    Attributes
    ----------
    strips : dict of DataFrames
        For ``"column"`` and ``"row"``, each team's match EPV in each strip. It is
        the mean of the strip's two 5 m halves: left and right, or near and far.
    notes_ : list of str
        As for `EPV`. Each `Merge` has them too.
    """

    def __init__(
        self,
        plays: pd.DataFrame,
        discount: float = 1.0,
        *,
        protocol: str = "fair",
        columns: Columns = None,
    ) -> None:
        require_known([protocol], ["fair", "paper"], "protocol")
        model = EPV("EPV-308", discount, columns=columns).fit(plays)
        fine, self.notes_ = model.match_epv_, model.notes_
        team, fixture = fine.index.codes
        n_teams, self.protocol = len(np.unique(team)), protocol
        require_at_most(n_teams, MOST_TEAMS, "teams", "Merge one league at a time.")
        if n_teams < FEWEST_TEAMS or len(fine) < 2 * n_teams:
            raise ValueError(
                f"Merging is for a league, so it needs at least {FEWEST_TEAMS} teams "
                f"with two matches each on average, not {n_teams} with "
                f"{len(fine) / n_teams:.1f}. Use a named layout instead."
            )
        self.strips = _strips(fine)
        self._fits: dict[tuple, tuple[float, float, float]] = {}
        if protocol == "paper":
            self._pooled = {}
            for kind, table in self.strips.items():
                row, strip = np.indices(table.shape).reshape(2, -1)
                cells = table.to_numpy().ravel()
                self._pooled[kind] = crossed_model(
                    cells, strip, team[row], fixture[row]
                )
        else:
            intercept = pd.DataFrame({"difference": np.ones(len(fine))})
            self._design = intercepts_design(intercept, fixture=fixture)

    def merge(self, smallest_effect: float = 1.0) -> Merge:
        """Walk in from the touchline, then up the pitch, testing each next strip.

        A strip joins the block before it unless their match EPVs differ by
        significantly more than ``smallest_effect`` (the paper's SESOI).
        """
        if not 0 <= smallest_effect < np.inf:
            raise ValueError(
                f"smallest_effect must be 0 or more, not {smallest_effect}."
            )
        tests, kept = [], {}
        for kind, edges in EDGES.items():
            starts = [0]
            for strip in range(1, len(edges) - 1):
                difference, se, df = self.compare(kind, starts[-1], strip)
                p = minimal_effects_p(difference, se, smallest_effect, df)
                block = f"{edges[starts[-1]]} to {edges[strip]}"
                beside = f"{edges[strip]} to {edges[strip + 1]}"
                tests.append((kind, block, beside, difference, se, df, p, p))
                if p < 0.05:
                    starts.append(strip)
            kept[kind] = [edges[start] for start in starts] + [edges[-1]]
        names = ["kind", "block", "next", "difference", "se", "df", "p_value"]
        table = pd.DataFrame(tests, columns=[*names, "p_adjusted"])
        zones = merged_zones([-10, *kept["row"]], kept["column"])
        table["merged"] = table["p_value"] >= 0.05
        return Merge(zones, table, list(self.notes_))

    def compare(self, kind: str, start: int, strip: int) -> tuple[float, float, float]:
        """Estimate a strip minus the mean of the block from ``start`` up to it.

        Strips count from 0. This returns the difference, its standard error and its
        degrees of freedom, and keeps them, so that no model is fitted twice.

        ``kind`` is "column" or "row", and ``strip`` is the number of the one to test.
        """
        key, table = (kind, start, strip), self.strips[kind].to_numpy()
        if key not in self._fits:
            weights = np.zeros(table.shape[1])
            weights[start:strip], weights[strip] = -1 / (strip - start), 1
            if self.protocol == "paper":
                df = (len(table) - 1) * (len(weights) - 1)
                self._fits[key] = (*self._pooled[kind].contrast(weights), df)
            else:
                self._fits[key] = self._mean_of(table @ weights)
        return self._fits[key]

    def _mean_of(self, differences: np.ndarray) -> tuple[float, float, float]:
        if not varies(differences):  # as when nobody scored through either strip
            return float(differences.mean()), 0.0, len(differences) - 1
        test = self._design.fit(differences).fixed.t_tests(np.eye(1))
        return test["estimate"].item(), test["se"].item(), test["df"].item()


def _strips(fine: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Turn match EPV in EPV-308's zones into the mean of each strip's two halves."""
    cells = fine.to_numpy().reshape(len(fine), 22, 14)  # 5 m rows by 5 m columns
    right, left = np.split(cells.sum(axis=1), 2, axis=1)
    rows = cells.sum(axis=2)[:, 4:]  # the first four are from −10 to 10 m
    near, far = rows[:, ::2], rows[:, 1::2]
    means = {"column": (right + np.fliplr(left)) / 2, "row": (near + far) / 2}
    return {
        kind: pd.DataFrame(means[kind], fine.index, edges[:-1])
        for kind, edges in EDGES.items()
    }
