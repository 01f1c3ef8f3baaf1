"""A message from the page. Nothing in it is trusted to be of the right kind."""

import json
from typing import Any, TypeVar

from life_logic.errors import LifeLogicError
from life_logic.world import Cell
from life_logic.world.cells import as_cell

T = TypeVar("T")


class Request:
    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise LifeLogicError("A request must be a JSON object.")
        self._fields: dict[str, Any] = fields

    @staticmethod
    def parsed(text: str | None) -> "Request":
        try:
            return Request(json.loads(text or ""))
        except (ValueError, RecursionError):
            raise LifeLogicError("A request must be JSON text.") from None

    def has(self, name: str) -> bool:
        return self._fields.get(name) not in (None, False, "")

    def text(self, name: str) -> str:
        return self._typed(name, str).encode(errors="replace").decode()

    def number(self, name: str, least: int = 0, most: int = 2**53) -> int:
        number = self._typed(name, int)
        if not least <= number <= most:
            raise LifeLogicError(f"The {name} must be from {least:,} to {most:,}, not {number:,}.")
        return number

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        if (text := self.text(name)) not in choices:
            raise LifeLogicError(f"The {name} must be one of {', '.join(choices)}.")
        return text

    def cell(self, name: str) -> Cell:
        return as_cell(self._typed(name, list))

    def items(self, name: str) -> list[object]:
        return self._typed(name, list)

    def part(self, name: str) -> "Request":
        return Request(self._fields.get(name))

    def _typed(self, name: str, kind: type[T]) -> T:
        value = self._fields.get(name)
        if not isinstance(value, kind) or isinstance(value, bool):
            raise LifeLogicError(f"The request's {name} is missing, or of the wrong kind.")
        return value
