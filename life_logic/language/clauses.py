"""Terms, goals and clauses. Each prints for people; pyDatalog gets datalog/script.py's text."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from life_logic.errors import Place

NOWHERE = Place("", 0)

Value: TypeAlias = "int | str | tuple[Value, ...]"
Term: TypeAlias = "int | str | Variable | Arithmetic | Lookup | Range | tuple[Term, ...]"
Goal: TypeAlias = "Atom | Comparison"


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    place: Place = field(default=NOWHERE, compare=False)


@dataclass(frozen=True, slots=True)
class Arithmetic:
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
class Atom:
    """A relation with its arguments. If `lookup`, an aggregate with its keys, then its value."""

    name: str
    arguments: tuple[Term, ...]
    negated: bool = False
    lookup: bool = False
    place: Place = field(default=NOWHERE, compare=False)

    def __str__(self) -> str:
        if self.lookup:
            *keys, value = self.arguments
            return f"({term_text(Lookup(self.name, tuple(keys)))} == {term_text(value)})"
        call = f"{self.name}({_listed(self.arguments)})"
        return f"~{call}" if self.negated else call


@dataclass(frozen=True, slots=True)
class Comparison:
    operator: str
    left: Term
    right: Term
    place: Place = field(default=NOWHERE, compare=False)

    def __str__(self) -> str:
        return f"({term_text(self.left)} {self.operator} {term_text(self.right)})"


@dataclass(frozen=True, slots=True)
class Aggregate:
    """len_, sum_, min_ or max_ over the distinct values of `value` and `each` in a body."""

    kind: str
    value: Variable
    each: tuple[Variable, ...] = ()

    def __str__(self) -> str:
        if self.kind == "len_":
            return f"len_({self.value.name})"
        keyword = "for_each" if self.kind == "sum_" else "order_by"
        each = self.each[0].name if len(self.each) == 1 else f"({_listed(self.each)})"
        return f"{self.kind}({self.value.name}, {keyword}={each})"


@dataclass(frozen=True, slots=True)
class Clause:
    """`head <= body`, or a fact if there is no body. An aggregate's head holds only its keys."""

    head: Atom
    body: tuple[Goal, ...] = ()
    aggregate: Aggregate | None = None
    comment: str = field(default="", compare=False)
    last_line: int = field(default=0, compare=False)

    @property
    def place(self) -> Place:
        return self.head.place

    def __str__(self) -> str:
        if not self.body:
            return f"+{self.head}"
        head = str(self.head)
        if self.aggregate:
            head = f"({self.head.name}[{_listed(self.head.arguments)}] == {self.aggregate})"
        return f"{head} <= {' & '.join(map(str, self.body))}"


def term_text(term: Term) -> str:
    """A term as it is written."""
    match term:
        case Variable():
            return term.name
        case tuple():
            return f"[{_listed(term)}]"
        case Lookup():
            return f"{term.name}[{_listed(term.keys)}]"
        case Range():
            return f"range_({term_text(term.stop)})"
        case Arithmetic():
            return f"{_operand(term.left)} {term.operator} {_operand(term.right)}"
    return json.dumps(term, ensure_ascii=False)


def _operand(term: Term) -> str:
    plain = not isinstance(term, Arithmetic) and not (isinstance(term, int) and term < 0)
    return term_text(term) if plain else f"({term_text(term)})"


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(term_text, terms))


def parts(whole: "Term | Goal") -> tuple[Term, ...]:
    """The terms directly inside a term or goal."""
    match whole:
        case tuple():
            return whole
        case Arithmetic() | Comparison():
            return whole.left, whole.right
        case Atom():
            return whole.arguments
        case Lookup():
            return whole.keys
        case Range():
            return (whole.stop,)
    return ()


def subterms(whole: "Term | Goal") -> Iterator[Term]:
    """Every term at any depth, the term itself included."""
    if not isinstance(whole, Atom | Comparison):
        yield whole
    for part in parts(whole):
        yield from subterms(part)


def variables(*wholes: "Term | Goal") -> list[Variable]:
    """The variables, each once, in order of appearance."""
    found = (term for whole in wholes for term in subterms(whole))
    return list(dict.fromkeys(term for term in found if isinstance(term, Variable)))


def with_parts(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each direct part changed."""
    match term:
        case tuple():
            return tuple(map(change, term))
        case Arithmetic():
            return Arithmetic(term.operator, change(term.left), change(term.right))
        case Lookup():
            return Lookup(term.name, tuple(map(change, term.keys)))
        case Range():
            return Range(change(term.stop))
    return term


def with_terms(goal: Goal, change: Callable[[Term], Term]) -> Goal:
    """The goal with each of its terms changed."""
    if isinstance(goal, Atom):
        return replace(goal, arguments=tuple(map(change, goal.arguments)))
    return replace(goal, left=change(goal.left), right=change(goal.right))


def substituted(term: Term, bindings: Mapping[str, Term]) -> Term:
    """The term with its bound variables replaced by their values."""
    if isinstance(term, Variable):
        return bindings.get(term.name, term)
    return with_parts(term, lambda part: substituted(part, bindings))
