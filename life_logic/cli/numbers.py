"""Numbers as they are typed on the command line."""

import re
from typing import Any

import click

from life_logic import limits
from life_logic.api.arguments import count_in
from life_logic.errors import LifeLogicError

_DIGITS = rf"[0-9]{{1,{limits.GENERATION_DIGITS}}}"
_MEGABYTES = re.compile(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)\s*(?:([KMG])i?B?)?", re.IGNORECASE)


class Numbers(click.ParamType[tuple[int, ...]]):
    """Two whole numbers with a separator between them, or up to `most`."""

    def __init__(self, name: str, separators: str, example: str, most: int = 2) -> None:
        self.name, self._example, self._number = name, example, rf"[-+]?{_DIGITS}"
        more = rf"(?:\s*[{separators}]\s*{self._number}){{1,{most - 1}}}"
        self._form = rf"\[?\s*{self._number}{more}\s*\]?"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[int, ...]:
        if not re.fullmatch(self._form, str(value).strip()):
            self.fail(f"{value!r} is not {self.name}. Write it like {self._example}.", param, ctx)
        return tuple(map(int, re.findall(self._number, str(value))))


SIZE, CELL = Numbers("CxR", "xX", "30x20", most=3), Numbers("C,R", ",", "4,7", most=3)


class Count(click.IntRange):
    """A number of generations, which may be written as a power: 2^40, 10^9 or 5e6."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        try:
            value = count_in(str(value))
        except LifeLogicError as error:
            self.fail(str(error), param, ctx)
        count: int = super().convert(value, param, ctx)
        return count


class Megabytes(click.ParamType[float]):
    name = "MB"

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        found = _MEGABYTES.fullmatch(str(value).strip())
        if not found:
            self.fail(f"{value!r} is not an amount of memory. Write it like 500 or 8G.", param, ctx)
        return float(found[1]) * {"K": 1 / 1024, "M": 1, "G": 1024}[(found[2] or "M").upper()]
