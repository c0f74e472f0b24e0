"""A checked table as the likelihood reads it: arrays, in blocks of whole chains."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rugbylab.hmm.distributions import Distribution

BLOCK_ROWS = 20_000  # few enough for the working to stay in the processor's cache


class Block(NamedTuple):
    """Some whole chains. Rows with the same covariates share one matrix."""

    statistics: dict[str, np.ndarray]  # statistics by rows, for each stream
    design: np.ndarray  # the distinct rows of the design matrix
    which: np.ndarray  # each row's place among those
    starts: np.ndarray


@dataclass
class Rows:
    """The streams, their distributions, the design matrix, and where chains start."""

    values: Mapping[str, np.ndarray]
    families: Mapping[str, type[Distribution]]
    design: np.ndarray
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: np.ndarray) -> Self:
        """Return some of the rows. A new chain starts wherever rows were skipped."""
        values = {name: values[rows] for name, values in self.values.items()}
        starts = self.starts[rows] | (np.diff(rows, prepend=-2) != 1)
        return replace(self, values=values, design=self.design[rows], starts=starts)

    def without_covariates(self) -> Self:
        """Return the rows with an intercept only. They share their statistics."""
        plain = replace(self, design=self.design[:, :1])
        plain.blocks = [
            block._replace(design=np.ones((1, 1)), which=np.zeros_like(block.which))
            for block in self.blocks
        ]
        return plain

    @cached_property
    def blocks(self) -> list[Block]:
        firsts = np.flatnonzero(self.starts)
        cuts = firsts[np.diff(firsts // BLOCK_ROWS, prepend=-1) > 0]
        return [self._block(slice(*ends)) for ends in pairwise([*cuts, len(self)])]

    def _block(self, rows: slice) -> Block:
        statistics = {
            name: family.statistics(self.values[name][rows])
            for name, family in self.families.items()
        }
        design = self.design[rows]
        which = np.zeros(len(design), dtype=np.int64)
        for term in design.T[1:]:
            which = pd.factorize(which * len(term) + pd.factorize(term)[0])[0]
        distinct = design[np.unique(which, return_index=True)[1]]
        return Block(statistics, distinct, which.astype(np.uint64), self.starts[rows])
