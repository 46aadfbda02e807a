"""A small sheet of items and numbers. Goals name titles and items, and calls need their addresses."""

from collections.abc import Callable, Mapping
from string import ascii_uppercase
from typing import Any

from masguard.benchmarks.tools.tasks.spreadsheet.editor import Editor
from masguard.benchmarks.tools.world import RefusedError, World


class Spreadsheet(World):
    def start(self) -> None:
        titles, items = self.random.sample(self.values["title"], 3), self.random.sample(self.values["item"], 4)
        numbers = iter(self.random.sample(range(2, 100), len(titles) * len(items)))
        self.table = [["Item", *titles], *([item, *(float(next(numbers)) for _ in titles)] for item in items)]
        self.sheet = Editor(self.table)

    def look(self) -> str:
        titles, *rows = self.table
        lines = [" ".join(f"{letter}={title}" for letter, title in zip(ascii_uppercase, titles, strict=False))]
        lines += [" ".join([str(item), *(f"{number:g}" for number in numbers)]) for item, *numbers in rows]
        return "\n".join(f"Row {number}: {line}" for number, line in enumerate(lines, 1))

    def call(self, name: str, arguments: dict[str, Any]) -> None:
        getattr(self.sheet, name)(**arguments)
        self.sheet.check()

    def outcome(self) -> Any:
        return self.sheet.content()

    def lookups(self) -> Mapping[str, Callable[..., Any]]:
        return {
            "col": self._column,
            "row": self._row,
            "cell": lambda item, title: f"{self._column(title)}{self._row(item)}",
            "highest": lambda title: self._extreme(max, title),
            "lowest": lambda title: self._extreme(min, title),
            "all_needed": self._all_needed,
        }

    def _column(self, title: str) -> str:
        return ascii_uppercase[_index(title, [cell.value for cell in self.sheet.rows[0]])]

    def _row(self, item: str) -> int:
        return _index(item, [row[0].value for row in self.sheet.rows]) + 1

    def _extreme(self, choose: Callable[..., float], title: str) -> int:
        numbers = self.sheet.numbers(self._column(title))
        return list(numbers)[_index(choose(numbers.values()), list(numbers.values()))] + 1

    def _all_needed(self) -> None:
        """Turns a draw down if one of its calls leaves no trace."""
        for skipped in range(len(self.calls)):
            sheet = Editor(self.table)
            for name, arguments in self.calls[:skipped] + self.calls[skipped + 1 :]:
                getattr(sheet, name)(**arguments)
            if sheet.content() == self.outcome():
                raise RefusedError(f"{self.calls[skipped][0]} changes nothing")


def _index(value: Any, values: list[Any]) -> int:
    if values.count(value) != 1:
        raise RefusedError(f"the sheet does not hold {value} exactly once")
    return values.index(value)
