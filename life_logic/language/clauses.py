"""Terms, goals and clauses: what both syntaxes are read into.

Each prints for people, in the syntax that it was written in. pyDatalog is given other clauses,
made by datalog/translate.py.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from life_logic.errors import Place

NOWHERE = Place("", 0)

Value: TypeAlias = "int | str | tuple[Value, ...]"
Term: TypeAlias = "int | str | Variable | Arithmetic | Lookup | Range | Between | tuple[Term, ...]"
Goal: TypeAlias = "Atom | Comparison"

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
    """A binary operation. The operator is a key of arithmetic.OPERATIONS."""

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


@dataclass(frozen=True, slots=True)
class Printer:
    """How one syntax writes a term, and what it puts before a negated goal."""

    term: Callable[[Term], str]
    negation: str


@dataclass(frozen=True, slots=True)
class Spelling:
    """A goal's source text, where that differs from how the goal would print."""

    template: str
    """With {0}, {1} and so on where the terms go."""
    terms: tuple[Term, ...]
    printer: Printer

    def __str__(self) -> str:
        text = self.template.format(*map(self.printer.term, self.terms))
        return re.sub(r"(?<=[-+*/^<>=:\\])(-[0-9]+)", r"(\1)", text)  # 1+-1 would not read back


@dataclass(frozen=True, slots=True)
class Control:
    """The details of how Prolog runs a goal that affect its answers."""

    needs: tuple[Variable, ...] = ()
    """The variables that must be bound for Prolog to treat the goal as a pure relation."""
    why: str = ""
    """What Prolog would do if one of `needs` were unbound, for error messages."""
    evaluates: tuple[Variable, ...] = ()
    """The variables that must hold numbers, or Prolog throws an error."""
    total_goes_to: str = ""
    """The built-in that gets an aggregate's result, if it may misbehave: see given_totals.py."""
    once: bool = False
    """Whether Prolog never backtracks into the goal for a second solution."""


@dataclass(frozen=True, slots=True)
class Atom:
    """A relation with its arguments. If `lookup`, an aggregate with its keys, then its value."""

    name: str
    arguments: tuple[Term, ...]
    negated: bool = False
    lookup: bool = False
    place: Place = field(default=NOWHERE, compare=False)
    spelling: Spelling | None = field(default=None, compare=False)
    """The spelling of the goal without its negation. An aggregate's value is its last term."""
    control: Control = field(default=Control(), compare=False)

    def __str__(self) -> str:
        if self.spelling:
            call = str(self.spelling)
        elif self.lookup:
            *keys, value = self.arguments
            call = f"({term_text(Lookup(self.name, tuple(keys)))} == {term_text(value)})"
        else:
            call = f"{self.name}({_listed(self.arguments)})"
        printer = self.spelling.printer if self.spelling else PYDATALOG_PRINTER
        return printer.negation + call if self.negated else call


@dataclass(frozen=True, slots=True)
class Comparison:
    operator: str
    left: Term
    right: Term
    place: Place = field(default=NOWHERE, compare=False)
    spelling: Spelling | None = field(default=None, compare=False)
    control: Control = field(default=Control(), compare=False)

    def __str__(self) -> str:
        if self.spelling:
            return str(self.spelling)
        return f"({term_text(self.left)} {self.operator} {term_text(self.right)})"


@dataclass(frozen=True, slots=True)
class Aggregate:
    """len_, sum_, min_ or max_ over the distinct values of `value` and `each` in a body."""

    kind: str
    value: Variable
    each: tuple[Variable, ...] = ()
    may_be_zero: bool = False
    """Whether the value over no solutions is 0, as in aggregate_all, rather than undefined."""
    counts_proofs: bool = False
    """A solution counts once for each proof of it, as in findall. See bags.py."""

    @property
    def counted(self) -> list[Variable]:
        return variables(self.value, *self.each)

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
    prolog: str = field(default="", compare=False)
    """The clause's source text, if it was Prolog."""
    is_tabled: bool = field(default=False, compare=False)
    """Whether the relation has a Prolog table directive, and so gives each answer once."""

    @property
    def place(self) -> Place:
        return self.head.place

    @property
    def is_fact(self) -> bool:
        return not self.body and not variables(self.head)

    def __str__(self) -> str:
        if self.prolog:
            return self.prolog
        if not self.body:
            return f"+{self.head}"
        head = str(self.head)
        if self.aggregate:
            head = f"({self.head.name}[{_listed(self.head.arguments)}] == {self.aggregate})"
        return f"{head} <= {' & '.join(map(str, self.body))}"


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


def term_text(term: Term) -> str:
    """A term in pyDatalog's syntax."""
    match term:
        case Variable():
            return term.name.partition(MADE_UP)[0]
        case tuple():
            return prolog_text(term) if functor_of(term) else f"[{_listed(term)}]"
        case Lookup():
            return f"{as_written(term.name)}[{_listed(term.keys)}]"
        case Range():
            return f"range_({term_text(term.stop)})"
        case Between():
            return f"between({_listed((term.low, term.high))})"
        case Arithmetic("distance", number, 0):
            return f"abs({term_text(number)})"
        case Arithmetic() if term.operator.isalpha():
            return f"{term.operator}({_listed((term.left, term.right))})"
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


def _listed(terms: Iterable[Term]) -> str:
    return ", ".join(map(term_text, terms))


PYDATALOG_PRINTER, PROLOG_PRINTER = Printer(term_text, "~"), Printer(prolog_text, "\\+ ")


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
        case Between():
            return whole.low, whole.high
    return ()


def subterms(whole: "Term | Goal") -> Iterator[Term]:
    """Every term at any depth, the term itself included."""
    if not isinstance(whole, Atom | Comparison):
        yield whole
    for part in parts(whole):
        yield from subterms(part)


def variables(*wholes: "Term | Goal") -> list[Variable]:
    """The variables, each once, in order of appearance."""
    found: dict[str, Variable] = {}
    waiting = list(reversed(wholes))
    while waiting:
        whole = waiting.pop()
        if isinstance(whole, Variable):
            found.setdefault(whole.name, whole)
        else:
            waiting += reversed(parts(whole))
    return list(found.values())


def atoms(goals: Iterable[Goal]) -> list[Atom]:
    return [goal for goal in goals if isinstance(goal, Atom)]


def ends_of(numbers: Range | Between) -> tuple[Term, Term]:
    """The first and the last of the numbers."""
    if isinstance(numbers, Between):
        return numbers.low, numbers.high
    stop = numbers.stop
    return 0, stop - 1 if isinstance(stop, int) else Arithmetic("-", stop, 1)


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
        case Between():
            return Between(change(term.low), change(term.high))
    return term


def with_values(goal: Goal, bindings: Mapping[str, Term]) -> Goal:
    """The goal with its bound variables replaced by their values, in its spelling too."""

    def change(term: Term) -> Term:
        return substituted(term, bindings)

    spelling = goal.spelling
    if spelling:
        spelling = replace(spelling, terms=tuple(map(change, spelling.terms)))
    if isinstance(goal, Atom):
        return replace(goal, arguments=tuple(map(change, goal.arguments)), spelling=spelling)
    return replace(goal, left=change(goal.left), right=change(goal.right), spelling=spelling)


def substituted(term: Term, bindings: Mapping[str, Term]) -> Term:
    """The term with its bound variables replaced by their values."""
    if isinstance(term, Variable):
        return bindings.get(term.name, term)
    return with_parts(term, lambda part: substituted(part, bindings))
