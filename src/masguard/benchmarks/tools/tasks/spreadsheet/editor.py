"""The spreadsheet's operations: one public method for each API."""

import itertools
import math
import operator
import statistics
from collections.abc import Callable
from functools import partialmethod
from string import ascii_uppercase
from typing import Any

from masguard.benchmarks.tools.tasks.spreadsheet.grid import MAX_TEXT, Cell, Grid
from masguard.benchmarks.tools.world import RefusedError, folded


class Editor(Grid):
    def set_number(self, cell: str, number: float) -> None:
        self.cell(cell).value = float(number)

    def set_text(self, cell: str, text: str) -> None:
        self.cell(cell).value = text

    def add_to_cell(self, cell: str, amount: float) -> None:
        if not isinstance(value := self.cell(cell).value, float):
            raise RefusedError(f"{cell} holds no number")
        self.set_number(cell, value + amount)

    def copy_cell(self, source: str, target: str) -> None:
        self.cell(target).value = self.cell(source).value

    def move_cell(self, source: str, target: str) -> None:
        self.cell(source).value, self.cell(target).value = None, self.cell(source).value

    def swap_cells(self, first: str, second: str) -> None:
        one, other = self.cell(first), self.cell(second)
        one.value, other.value = other.value, one.value

    def clear(self, area: str) -> None:
        for cell in self.area(area):
            cell.value = None

    def replace_text(self, old: str, new: str) -> None:
        for cell in itertools.chain(*self.rows):
            if isinstance(cell.value, str):
                if len(cell.value) + cell.value.count(old) * (len(new) - len(old)) > MAX_TEXT:
                    raise RefusedError(f"a replacement gives at most {MAX_TEXT:,} characters")
                cell.value = cell.value.replace(old, new)

    def change_case(self, area: str, case: str) -> None:
        for cell in self.area(area):
            if isinstance(cell.value, str):
                cell.value = cell.value.upper() if case == "upper" else cell.value.lower()

    def append_row(self, name: str, numbers: list[float]) -> None:
        if len(numbers) >= len(ascii_uppercase):
            raise RefusedError("the row is too long")
        row = max((y for y, _ in self.content()), default=-1) + 2
        self.set_text(f"A{row}", name)
        for letter, number in zip(ascii_uppercase[1:], numbers, strict=False):
            self.set_number(f"{letter}{row}", number)

    def insert_row(self, before: int) -> None:
        self.rows.insert(self.row(before), [Cell() for _ in self.rows[0]])

    def delete_row(self, row: int) -> None:
        del self.rows[self.row(row)]

    def duplicate_row(self, row: int) -> None:
        self.rows.insert(self.row(row), [cell.copy() for cell in self.rows[self.row(row)]])

    def swap_rows(self, first: int, second: int) -> None:
        one, other = self.row(first), self.row(second)
        self.rows[one], self.rows[other] = self.rows[other], self.rows[one]

    def move_row(self, row: int, to: int) -> None:
        self.rows.insert(self.row(to), self.rows.pop(self.row(row)))

    def hide_row(self, row: int) -> None:
        self._style(str(self.row(row) + 1), row_hidden=True)

    def sort_rows(self, column: str, order: str) -> None:
        """Numbers come before text, and empty cells last in either order."""
        index = self.column(column)
        filled = [row for row in self.rows[1:] if row[index].value is not None]
        filled.sort(
            key=lambda r: (isinstance(r[index].value, str), folded(r[index].value)), reverse=order != "ascending"
        )
        self.rows[1:] = filled + [row for row in self.rows[1:] if row[index].value is None]

    def reverse_rows(self) -> None:
        self.rows[1:] = self.rows[:0:-1]

    def _delete_rows(self, beyond: Callable[[float, float], bool], column: str, limit: float) -> None:
        for index, value in reversed(self.numbers(column).items()):
            if beyond(value, limit):
                del self.rows[index]

    delete_rows_below = partialmethod(_delete_rows, operator.lt)
    delete_rows_above = partialmethod(_delete_rows, operator.gt)

    def append_column(self, title: str) -> None:
        self._append(title, {})

    def insert_column(self, before: str) -> None:
        index = self.column(before)
        for row in self.rows:
            row.insert(index, Cell())

    def delete_column(self, column: str) -> None:
        index = self.column(column)
        for row in self.rows:
            del row[index]

    def swap_columns(self, first: str, second: str) -> None:
        one, other = self.column(first), self.column(second)
        for row in self.rows:
            row[one], row[other] = row[other], row[one]

    def hide_column(self, column: str) -> None:
        self._style(ascii_uppercase[self.column(column)], column_hidden=True)

    def transpose(self) -> None:
        self.rows = [list(column) for column in zip(*self.rows, strict=True)]

    def fill_column(self, column: str, number: float) -> None:
        index = self.column(column)
        for row in self.rows[1:]:
            if row[0].value is not None:
                row[index].value = float(number)

    def add_to_column(self, column: str, amount: float) -> None:
        self._map(column, lambda value: value + amount)

    def multiply_column(self, column: str, factor: float) -> None:
        self._map(column, lambda value: value * factor)

    def round_column(self, column: str, multiple: float) -> None:
        if multiple <= 0:
            raise RefusedError("the multiple must be above 0")
        self._map(column, lambda value: math.floor(value / multiple + 0.5) * multiple)

    def cap_column(self, column: str, limit: float) -> None:
        self._map(column, lambda value: min(value, limit))

    def _write(self, summary: Callable[[list[float]], float], column: str, cell: str) -> None:
        self.set_number(cell, summary(list(self.numbers(column).values())))

    write_sum = partialmethod(_write, sum)
    write_average = partialmethod(_write, statistics.fmean)
    write_median = partialmethod(_write, statistics.median)
    write_min = partialmethod(_write, min)
    write_max = partialmethod(_write, max)

    def _combine(self, join: Callable[[float, float], float], first: str, second: str, title: str) -> None:
        left, right = self.numbers(first), self.numbers(second)
        self._append(title, {row: join(left[row], right[row]) for row in left if row in right})

    append_sum = partialmethod(_combine, operator.add)
    append_difference = partialmethod(_combine, operator.sub)
    append_product = partialmethod(_combine, operator.mul)

    def append_running_total(self, column: str, title: str) -> None:
        numbers = self.numbers(column)
        self._append(title, dict(zip(numbers, itertools.accumulate(numbers.values()), strict=True)))

    def set_font(self, area: str, style: str) -> None:
        self._style(area, **{style: True})

    def set_background(self, area: str, colour: str) -> None:
        self._style(area, background=folded(colour))

    def set_text_colour(self, area: str, colour: str) -> None:
        self._style(area, colour=folded(colour))

    def align(self, area: str, side: str) -> None:
        self._style(area, side=side)

    def set_format(self, area: str, style: str) -> None:
        for cell in self.area(area):
            if isinstance(cell.value, float):
                cell.style["format"] = style

    def highlight_above(self, column: str, limit: float, colour: str) -> None:
        for row, value in self.numbers(column).items():
            if value > limit:
                self.set_background(f"{column}{row + 1}", colour)

    def set_width(self, column: str, pixels: int) -> None:
        self._style(ascii_uppercase[self.column(column)], width=pixels)

    def add_note(self, cell: str, text: str) -> None:
        self.cell(cell).style["note"] = text

    def _style(self, area: str, /, **style: Any) -> None:
        for cell in self.area(area):
            cell.style.update(style)

    def _map(self, column: str, change: Callable[[float], float]) -> None:
        for row, value in self.numbers(column).items():
            self.set_number(f"{column}{row + 1}", change(value))

    def _append(self, title: str, numbers: dict[int, float]) -> None:
        letter = chr(ord("A") + max((x for y, x in self.content() if y == 0), default=-1) + 1)
        self.set_text(f"{letter}1", title)
        for row, value in numbers.items():
            self.set_number(f"{letter}{row + 1}", value)
