"""A checked table as the likelihood reads it: arrays, in blocks of whole chains."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from rugbylab.hmm.distributions import Distribution
from rugbylab.hmm.threads import Result, in_threads

BLOCK_ROWS = 20_000  # few enough for the working to stay in the processor's cache
KEPT_ROWS = 1_250_000  # statistics fill the memory, so later rows' are made as needed


class Block(NamedTuple):
    """Some whole chains. Rows with the same covariates share one matrix."""

    rows: slice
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
    n_jobs: int | None = None  # the threads that share the blocks
    keeps_statistics: bool = True  # which pays only if they are read many times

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
        zeros = np.zeros(max(len(block.which) for block in self._kept), np.uint32)
        plain.totals, plain._kept = (
            self.totals,
            [
                block._replace(design=np.ones((1, 1)), which=zeros[: len(block.which)])
                for block in self._kept
            ],
        )
        return plain

    @property
    def blocks(self) -> Iterator[Block]:
        return map(self._with_statistics, self._kept)

    def each_block(self, work: Callable[[Block], Result]) -> list[Result]:
        """Return each block's result, in the same order for any number of threads."""
        return in_threads(
            lambda block: work(self._with_statistics(block)), self._kept, self.n_jobs
        )

    @cached_property
    def totals(self) -> dict[str, np.ndarray]:
        """Each stream's statistics, summed over the rows."""
        parts = self.each_block(
            lambda block: {n: s.sum(axis=1) for n, s in block.statistics.items()}
        )
        return {n: np.sum([part[n] for part in parts], axis=0) for n in self.families}

    @cached_property
    def _kept(self) -> list[Block]:
        firsts = np.flatnonzero(self.starts)
        cuts = firsts[np.diff(firsts // BLOCK_ROWS, prepend=-1) > 0]
        slices = [slice(*ends) for ends in pairwise([*cuts, len(self)])]
        return in_threads(self._block, slices, self.n_jobs)

    def _block(self, rows: slice) -> Block:
        design = self.design[rows]
        which = np.zeros(len(design), dtype=np.int64)
        for term in design.T[1:]:
            which = pd.factorize(which * len(term) + pd.factorize(term)[0])[0]
        distinct = design[np.unique(which, return_index=True)[1]]
        block = Block(rows, {}, distinct, which.astype(np.uint32), self.starts[rows])
        is_kept = self.keeps_statistics and rows.start < KEPT_ROWS
        return self._with_statistics(block) if is_kept else block

    def _with_statistics(self, block: Block) -> Block:
        statistics = block.statistics or {
            name: family.statistics(self.values[name][block.rows])
            for name, family in self.families.items()
        }
        return block._replace(statistics=statistics)
