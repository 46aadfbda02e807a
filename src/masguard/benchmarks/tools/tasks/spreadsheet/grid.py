"""A grid of cells with A1 addresses. Its first row holds the titles."""

import re
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any

from masguard.benchmarks.tools.world import RefusedError

MAX_ROWS = 99
MAX_TEXT = 1_000


@dataclass
class Cell:
    value: str | float | None = None
    style: dict[str, Any] = field(default_factory=dict)

    def copy(self) -> "Cell":
        return Cell(self.value, dict(self.style))


class Grid:
    def __init__(self, table: list[list[Any]]) -> None:
        self.rows = [[Cell(value) for value in row] for row in table]

    def row(self, number: int) -> int:
        """The index of a row that exists."""
        if not 1 <= number <= len(self.rows):
            raise RefusedError(f"there is no row {number}")
        return int(number) - 1

    def column(self, letter: str) -> int:
        """The index of a column that exists."""
        if letter.upper() not in list(ascii_uppercase[: len(self.rows[0])]):
            raise RefusedError(f"there is no column {letter}")
        return ascii_uppercase.index(letter.upper())

    def cell(self, address: str) -> Cell:
        """The grid grows to hold it."""
        row, column = self._reach(address)
        return self.rows[row][column]

    def area(self, area: str) -> list[Cell]:
        first, _, last = area.partition(":")
        last = last or first
        if re.fullmatch(r"[0-9]{1,2}:[0-9]{1,2}", f"{first}:{last}"):
            corners = [(self.row(int(first)), 0), (self.row(int(last)), len(self.rows[0]) - 1)]
        elif (first + last).isalpha():
            corners = [(0, self.column(first)), (len(self.rows) - 1, self.column(last))]
        else:
            corners = [self._reach(first), self._reach(last)]
        (top, bottom), (left, right) = map(sorted, zip(*corners, strict=True))
        return [cell for row in self.rows[top : bottom + 1] for cell in row[left : right + 1]]

    def numbers(self, letter: str) -> dict[int, float]:
        """A column's numbers under its title, by the index of their rows."""
        column = self.column(letter)
        found = {i: value for i, row in enumerate(self.rows) if i and isinstance(value := row[column].value, float)}
        if not found:
            raise RefusedError(f"column {letter} holds no numbers")
        return found

    def content(self) -> dict[tuple[int, int], tuple[Any, dict[str, Any]]]:
        """The cells that hold something. How an empty cell would look does not show."""
        return {
            (y, x): (round(cell.value, 6) if isinstance(cell.value, float) else cell.value, cell.style)
            for y, row in enumerate(self.rows)
            for x, cell in enumerate(row)
            if cell.value not in (None, "")
        }

    def check(self) -> None:
        if not 0 < len(self.rows) <= MAX_ROWS or not 0 < len(self.rows[0]) <= len(ascii_uppercase):
            raise RefusedError(f"a sheet has 1 to {MAX_ROWS} rows and 1 to {len(ascii_uppercase)} columns")

    def _reach(self, address: str) -> tuple[int, int]:
        found = re.fullmatch(r"([A-Z])([1-9][0-9]?)", address.upper())
        if not found:
            raise RefusedError(f"{address} is no cell from A1 to Z{MAX_ROWS}")
        row, column = int(found[2]) - 1, ascii_uppercase.index(found[1])
        width = max(column + 1, len(self.rows[0]))
        self.rows += [[] for _ in range(row + 1 - len(self.rows))]
        for cells in self.rows:
            cells += [Cell() for _ in range(width - len(cells))]
        return row, column
