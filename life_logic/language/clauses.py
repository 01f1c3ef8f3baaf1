"""Goals and clauses: what both syntaxes are read into.

Each prints for people, in the syntax that it was written in. pyDatalog is given other clauses,
made by datalog/translate.py.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from life_logic.errors import Place
from life_logic.language.terms import (
    NOWHERE,
    PROLOG_PRINTER,
    PYDATALOG_PRINTER,
    Arithmetic,
    Between,
    Lookup,
    Printer,
    Range,
    Term,
    Variable,
    term_text,
    terms_text,
)

Goal: TypeAlias = "Atom | Comparison"
Indicator = tuple[str, int]
"""A relation's name and arity, which Prolog writes as name/arity."""

_LEAVES = (Variable, int, str)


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
    """The built-in that gets an aggregate's result, if it may misbehave: see check/bags.py."""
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

    @property
    def indicator(self) -> Indicator:
        return self.name, len(self.arguments)

    def __str__(self) -> str:
        if self.spelling:
            call = str(self.spelling)
        elif self.lookup:
            *keys, value = self.arguments
            call = f"({term_text(Lookup(self.name, tuple(keys)))} == {term_text(value)})"
        else:
            call = f"{self.name}({terms_text(self.arguments)})"
        printer = self.spelling.printer if self.spelling else PYDATALOG_PRINTER
        return printer.negation.format(call) if self.negated else call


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
    """A solution counts once for each proof of it, as in findall. See check/bags.py."""

    @property
    def counted(self) -> list[Variable]:
        return variables(self.value, *self.each)

    def __str__(self) -> str:
        if self.kind == "len_":
            return f"len_({self.value.name})"
        keyword = "for_each" if self.kind == "sum_" else "order_by"
        each = self.each[0].name if len(self.each) == 1 else f"({terms_text(self.each)})"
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
    may_have_inputs: bool = field(default=False, compare=False)
    """Whether it may leave variables for its caller to bind, as any Prolog clause may."""

    @property
    def place(self) -> Place:
        return self.head.place

    @property
    def is_fact(self) -> bool:
        return not self.body and not variables(self.head)

    @property
    def arity(self) -> int:
        """An aggregate's value counts as an argument."""
        return len(self.head.arguments) + (1 if self.aggregate else 0)

    @property
    def indicator(self) -> Indicator:
        return self.head.name, self.arity

    @property
    def printer(self) -> Printer:
        return PROLOG_PRINTER if self.prolog else PYDATALOG_PRINTER

    def terms(self) -> Iterator[Term]:
        """Every term of the head and the body, at any depth."""
        return (term for goal in (self.head, *self.body) for term in subterms(goal))

    def __str__(self) -> str:
        if self.prolog:
            return self.prolog
        if not self.body:
            return f"+{self.head}"
        head = str(self.head)
        if self.aggregate:
            head = f"({self.head.name}[{terms_text(self.head.arguments)}] == {self.aggregate})"
        return f"{head} <= {' & '.join(map(str, self.body))}"


def parts(whole: "Term | Goal") -> tuple[Term, ...]:
    """The terms directly inside a term or goal."""
    match whole:
        case tuple():
            return whole
        case Comparison() | Arithmetic():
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
    if not isinstance(whole, (Atom, Comparison)):
        yield whole
    if not isinstance(whole, _LEAVES):
        for part in parts(whole):
            yield from subterms(part)


def variables(*wholes: "Term | Goal") -> list[Variable]:
    """The variables, each once, in order of appearance."""
    found: dict[str, Variable] = {}
    _collect_variables(wholes, found)
    return list(found.values())


def _collect_variables(wholes: Iterable["Term | Goal"], found: dict[str, Variable]) -> None:
    """Checking and planning spend much of their time here, so it makes no call for a leaf."""
    for whole in wholes:
        if type(whole) is Variable:
            found.setdefault(whole.name, whole)
        elif type(whole) is Atom:
            _collect_variables(whole.arguments, found)
        elif not isinstance(whole, _LEAVES):
            _collect_variables(parts(whole), found)


def atoms(goals: Iterable[Goal]) -> list[Atom]:
    return [goal for goal in goals if isinstance(goal, Atom)]


def with_parts(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each direct part changed."""
    if isinstance(term, _LEAVES):
        return term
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


def with_terms(goal: Goal, change: Callable[[Term], Term]) -> Goal:
    """The goal with each argument, or each side, changed."""
    if isinstance(goal, Atom):
        return replace(goal, arguments=tuple(map(change, goal.arguments)))
    return replace(goal, left=change(goal.left), right=change(goal.right))


def with_values(goal: Goal, bindings: Mapping[str, Term]) -> Goal:
    """The goal with its bound variables replaced by their values, in its spelling too."""
    if spelling := goal.spelling:
        terms = tuple(substituted(term, bindings) for term in spelling.terms)
        goal = replace(goal, spelling=replace(spelling, terms=terms))
    return with_terms(goal, lambda term: substituted(term, bindings))


def substituted(term: Term, bindings: Mapping[str, Term]) -> Term:
    """The term with its bound variables replaced by their values."""
    if isinstance(term, Variable):
        return bindings.get(term.name, term)
    return with_parts(term, lambda part: substituted(part, bindings))
