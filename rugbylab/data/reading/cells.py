"""Some cells of one column, and quick questions about all of them at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


@dataclass
class Cells:
    """Arrow holds the text. A pandas Series would spend longer on its index."""

    name: str
    text: pa.Array
    rows: np.ndarray  # as the file numbers them
    is_number: np.ndarray | None = None  # of a workbook: cells stored as numbers

    def __len__(self) -> int:
        return len(self.rows)

    def head(self, count: int) -> list[str]:
        """Return the text of the first few."""
        return self.text[:count].to_pylist()

    def where(self, keep: np.ndarray) -> Self:
        """Return the cells that are marked."""
        if keep.all():
            return self
        is_number = None if self.is_number is None else self.is_number[keep]
        return type(self)(self.name, self.text.filter(keep), self.rows[keep], is_number)

    def replaced(self, pattern: str, new: str) -> Self:
        """Return the cells with every match of a pattern replaced."""
        text = pc.replace_substring_regex(self.distinct, pattern, new)
        return replace(self, text=text.take(self.codes))

    def has(self, characters: str) -> bool:
        """Say whether any of these ASCII characters is anywhere in the cells."""
        return any(map(self.joined.__contains__, characters.encode()))

    def equals(self, text: str) -> np.ndarray:
        """Mark the cells that hold just this text."""
        return pc.equal(self.text, text).to_numpy(zero_copy_only=False)

    def matches(self, pattern: str) -> np.ndarray:
        """Mark the cells that match a pattern from end to end."""
        found = pc.match_substring_regex(self.distinct, f"^(?:{pattern})$")
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def each(self, convert: Callable[[str], Any], dtype: Any) -> np.ndarray:
        """Give each cell's text to a function, which is called once for any repeats."""
        values = [convert(text) for text in self.distinct.to_pylist()]
        return np.array(values, dtype)[self.codes]

    def first(self, marked: np.ndarray) -> str:
        """Return the text of the first cell that is marked."""
        return self.text[int(marked.argmax())].as_py()

    def error(self, is_wrong: np.ndarray, problem: str) -> ValueError:
        """Name the first wrong cell, by the row that it has in the file."""
        row, text = self.rows[is_wrong.argmax()], self.first(is_wrong)
        return ValueError(f"Column {self.name!r}, row {row}: {text!r} {problem}")

    @cached_property
    def joined(self) -> bytes:
        """All the text, end to end, which is how Arrow keeps it."""
        return bytes(self.text.buffers()[2] or b"")

    @cached_property
    def floats(self) -> np.ndarray | None:
        """The cells as numbers, if all are as plain as 12 and -4.5, or 12 and -4,5."""
        text = self.text
        try:
            for cell in self.head(1):  # Arrow is slow to turn down a column of words
                float(cell.replace(",", "."))
            if self.has(",") and not self.has("."):
                text = pc.replace_substring(text, ",", ".")
            return text.cast(pa.float64()).to_numpy()
        except ValueError:
            return None

    @cached_property
    def distinct(self) -> pa.Array:
        """Each text once, in order of appearance."""
        return self._encoded.dictionary

    @cached_property
    def codes(self) -> np.ndarray:
        """Each cell's place in `distinct`."""
        return self._encoded.indices.to_numpy().astype(np.intp)

    @cached_property
    def _encoded(self) -> pa.DictionaryArray:
        return self.text.dictionary_encode()
