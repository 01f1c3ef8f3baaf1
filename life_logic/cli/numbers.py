"""Numbers as they are typed on the command line."""

import re
from math import log10
from typing import Any

import click

from life_logic import limits

_DIGITS = rf"[0-9]{{1,{limits.GENERATION_DIGITS}}}"
_POWER = re.compile(rf"({_DIGITS})\s*(\^|\*\*|[eE])\s*([0-9]{{1,9}})")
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
        text = str(value).strip()
        if power := _POWER.fullmatch(text):
            first, exponent = int(power[1]), int(power[3])
            factor, base = (first, 10) if power[2] in "eE" else (1, first)
            if log10(factor or 1) + exponent * log10(base or 1) > limits.GENERATION_DIGITS:
                self.fail(
                    f"{text} is beyond the limit of 10^{limits.GENERATION_DIGITS}.", param, ctx
                )
            value = factor * base**exponent
        elif not re.fullmatch(r"[-+]?\d[\d_]*", text):
            self.fail(
                f"{text!r} is not a whole number. Write it like 100, 2^40 or 10^9.", param, ctx
            )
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
