"""Terms: the values, variables and arithmetic that a goal's arguments are, and how they print."""

import json
import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from life_logic import limits
from life_logic.errors import LimitError, Place

NOWHERE = Place("", 0)


Value: TypeAlias = "int | str | tuple[Value, ...]"
Term: TypeAlias = "int | str | Variable | Arithmetic | Lookup | Range | Between | tuple[Term, ...]"


MADE_UP = "#"
"""A marker in the name of every generated variable and relation, and in none of a user's."""


UNBOUND = f"{MADE_UP}unbound"
"""Pads the slots of a proof record that only another clause's proofs use."""


STRUCTURE = f"{MADE_UP}term:"
"""The prefix of the functor in the tuple that represents a compound Prolog term."""


STRING = '"'
"""The functor that represents a Prolog string, which is distinct from an atom."""


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    place: Place = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """A binary operation. The operator is a key of OPERATIONS."""

    operator: str
    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class Lookup:
    """An aggregate's value for some keys: tally[Cell]."""

    name: str
    keys: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Range:
    """The numbers from 0 up to, but not including, the stop: range_(9)."""

    stop: Term


@dataclass(frozen=True, slots=True)
class Between:
    """The numbers from `low` to `high`, inclusive: Prolog's between/3."""

    low: Term
    high: Term


def structure(functor: str, arguments: tuple[Term, ...]) -> tuple[Term, ...]:
    """A Prolog term such as X-Y or point(X, Y), as a list that starts with its name."""
    return (STRUCTURE + functor, *arguments)


def as_written(name: str) -> str:
    """A relation's name without the arity that may qualify it."""
    return name.partition("/")[0]


def functor_of(term: Term) -> str | None:
    """The name of a structure; None for any other term."""
    first = term[0] if isinstance(term, tuple) and term else None
    if isinstance(first, str) and first.startswith(STRUCTURE):
        return first.removeprefix(STRUCTURE)
    return None


def ends_of(numbers: Range | Between) -> tuple[Term, Term]:
    """The first and the last of the numbers."""
    if isinstance(numbers, Between):
        return numbers.low, numbers.high
    stop = numbers.stop
    return 0, stop - 1 if isinstance(stop, int) else Arithmetic("-", stop, 1)


# What the operators compute.


def numbers_between(low: int, high: int) -> range:
    if high - low >= limits.RANGE:
        raise LimitError(
            f"between({low}, {high}, _) would list {high - low + 1:,} numbers; the limit is "
            f"{limits.RANGE:,}. Give it nearer ends."
        )
    return range(low, high + 1)


def _quotient(number: int, divisor: int) -> int:
    """Prolog's //, which rounds towards 0."""
    size = abs(number) // abs(divisor)
    return size if (number < 0) == (divisor < 0) else -size


_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
FUNCTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "min": min,
    "max": max,
    "distance": lambda one, other: abs(one - other),  # abs(X) is X's distance from 0
    "quotient": _quotient,
    "rem": lambda number, divisor: number - divisor * _quotient(number, divisor),
}
"""The operations that only Prolog syntax has."""

OPERATIONS = _SIGNS | FUNCTIONS
DIVISIONS = ("//", "%", "quotient", "rem")

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
OPPOSITES = {"==": "!=", "<": ">=", ">": "<=", "in": "not in"}
OPPOSITES |= {opposite: sign for sign, opposite in OPPOSITES.items()}
MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


# Printing for people.


def term_text(term: Term) -> str:
    """A term in pyDatalog's syntax."""
    match term:
        case Variable():
            return term.name.partition(MADE_UP)[0]
        case tuple():
            return prolog_text(term) if functor_of(term) else f"[{terms_text(term)}]"
        case Lookup():
            return f"{as_written(term.name)}[{terms_text(term.keys)}]"
        case Range():
            return f"range_({term_text(term.stop)})"
        case Between():
            return f"between({terms_text((term.low, term.high))})"
        case Arithmetic("distance", number, 0):
            return f"abs({term_text(number)})"
        case Arithmetic() if term.operator.isalpha():
            return f"{term.operator}({terms_text((term.left, term.right))})"
        case Arithmetic():
            return f"{_operand(term.left)} {term.operator} {_operand(term.right)}"
    return json.dumps(term, ensure_ascii=False)


def prolog_text(term: Term) -> str:
    """A value or a variable in Prolog's syntax."""
    if term == UNBOUND:
        return "_"
    if isinstance(term, str):
        is_plain = term[:1].islower() and term.isidentifier()
        return term if is_plain else "'{}'".format(term.replace("\\", "\\\\").replace("'", "\\'"))
    if not isinstance(term, tuple):
        return term_text(term)
    items, functor = list(map(prolog_text, term)), functor_of(term)
    if functor is None:
        return f"[{', '.join(items)}]"
    if functor == STRING:
        return json.dumps(term[1], ensure_ascii=False)
    if functor == ",":
        return f"({items[1]}, {items[2]})"
    if functor in ("-", "/", ":"):
        return f"{items[1]} {functor} {items[2]}"
    return f"{prolog_text(functor)}({', '.join(items[1:])})"


def _operand(term: Term) -> str:
    plain = not isinstance(term, Arithmetic) and not (isinstance(term, int) and term < 0)
    return term_text(term) if plain else f"({term_text(term)})"


def terms_text(terms: Iterable[Term]) -> str:
    return ", ".join(map(term_text, terms))


class Printer(NamedTuple):
    """How one syntax is written. Each {} is a place for text."""

    term: Callable[[Term], str]
    negation: str
    conjunction: str
    fact: str
    rule: str
    comment: str


PYDATALOG_PRINTER = Printer(term_text, "~{}", " & ", "+{}", "{} <= {}", "# {}")
PROLOG_PRINTER = Printer(prolog_text, "\\+ {}", ", ", "{}.", "{} :- {}.", "% {}")
