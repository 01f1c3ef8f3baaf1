"""A message from the page, with a type check on each field that is read."""

import json
import re
from typing import Any, TypeVar

from life_logic import limits
from life_logic.api.arguments import as_pair, count_in
from life_logic.errors import LifeLogicError
from life_logic.world import Box, Cell, Grid
from life_logic.world.grids import Symmetry, symmetries

T = TypeVar("T")

FAR: int = 10 ** (limits.STUDIO_DIGITS + 10)
"""The limit on a view's coordinates: above a pattern's, since a view extends beyond it."""

_GROUPED = re.compile(r"[0-9]{1,3}(,[0-9]{3})+")


class Request:
    def __init__(self, fields: object) -> None:
        if not isinstance(fields, dict):
            raise LifeLogicError("A request must be a JSON object.")
        self._fields: dict[str, Any] = fields

    @staticmethod
    def parsed(text: str | None) -> "Request":
        try:
            return Request(json.loads(text or "", parse_float=_whole_if_it_is))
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

    def generation(self, name: str) -> int:
        """Parses a generation as the user typed it: 1000, 1,000, 2^40 or 10^9."""
        text = self.text(name).strip()
        return count_in(text.replace(",", "") if _GROUPED.fullmatch(text) else text)

    def choice(self, name: str, choices: tuple[str, ...]) -> str:
        if (text := self.text(name)) not in choices:
            raise LifeLogicError(f"The {name} must be one of {', '.join(choices)}.")
        return text

    def cell(self, name: str) -> Cell:
        return as_pair(self._typed(name, list), name)

    def box(self) -> Box:
        corner = (self.number(name, -FAR, FAR) for name in ("left", "top"))
        return Box(*corner, *(self.number(name, 1, FAR) for name in ("width", "height")))

    def symmetry(self, grid: Grid) -> Symmetry:
        right, down, *_ = (as_pair(step, "symmetry") for step in self.items("symmetry", least=2))
        if Symmetry(right, down) not in symmetries(grid):
            raise LifeLogicError(f"That is no rotation or reflection of the {grid} grid.")
        return Symmetry(right, down)

    def items(self, name: str, least: int = 0) -> list[object]:
        items = self._typed(name, list)
        if len(items) < least:
            raise LifeLogicError(f"The request's {name} is too short.")
        return items

    def part(self, name: str) -> "Request":
        return Request(self._fields.get(name))

    def _typed(self, name: str, kind: type[T]) -> T:
        value = self._fields.get(name)
        if not isinstance(value, kind) or isinstance(value, bool):
            raise LifeLogicError(f"The request's {name} is missing, or of the wrong kind.")
        return value


def _whole_if_it_is(text: str) -> float:
    """Parses a JSON float, as an int if it is whole: JavaScript writes large integers as 1e+21."""
    number = float(text)
    return int(number) if number.is_integer() else number
