"""The terms of a Prolog or answer set program, and the templates that they may be instances of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from life_logic.language.template import Template

Term: TypeAlias = "int | str | Variable | Literal | Compound | tuple[Term, ...]"
"""A `str` is an atom, and a tuple is a list."""

Key = tuple[str, int]
"""A predicate's name and arity."""

_INFIX = ("-", "/", ":", "=", "+")


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Literal:
    """A string, a float or another constant, as it is written."""

    text: str


@dataclass(frozen=True)
class Compound:
    name: str
    arguments: tuple[Term, ...] = ()

    @property
    def key(self) -> Key:
        return self.name, len(self.arguments)


def term_of(value: Any) -> Term:
    """Reads the JSON that rules/prolog/caller/replies.pl and asp/worker.py write."""
    match value:
        case list():
            return tuple(map(term_of, value))
        case {"variable": name}:
            return Variable(name)
        case {"string": text}:
            return Literal(_quoted(text, '"'))
        case {"other": text}:
            return Literal(text)
        case {"name": name, "arguments": arguments}:
            return Compound(name, tuple(map(term_of, arguments)))
    assert isinstance(value, int | str)
    return value


def parts_of(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Compound):
        return term.arguments
    return term if isinstance(term, tuple) else ()


def _with_parts(term: Term, parts: list[Term]) -> Term:
    return Compound(term.name, tuple(parts)) if isinstance(term, Compound) else tuple(parts)


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for part in parts_of(term):
        yield from subterms(part)


def variables_of(term: Term) -> set[Variable]:
    return {one for one in subterms(term) if isinstance(one, Variable)}


def is_constant(term: Term) -> bool:
    return isinstance(term, int | str | Literal)


def text_of(term: Term) -> str:
    """The term as both languages read it."""
    match term:
        case Variable(name):
            return name
        case Literal(text):
            return text
        case str():
            return atom_text(term)
        case tuple():
            return f"[{_listed(term)}]"
        case Compound("[|]", (head, tail)):
            return f"[{text_of(head)}|{text_of(tail)}]"
        case Compound("," | "", arguments):
            return f"({_listed(arguments)})"
        case Compound(name, (left, right)) if name in _INFIX and not parts_of(right):
            return f"{text_of(left)}{name}{text_of(right)}".replace(f"{name}-", f"{name} -")
        case Compound(name, arguments):
            return f"{atom_text(name)}({_listed(arguments)})" if arguments else atom_text(name)
    return str(term)


def atom_text(name: str) -> str:
    return name if re.fullmatch(r"[a-z]\w*", name) else _quoted(name, "'")


def _listed(terms: tuple[Term, ...]) -> str:
    return ",".join(map(text_of, terms))


def _quoted(text: str, mark: str) -> str:
    escaped = (c if c.isprintable() and c not in ("\\", mark) else f"\\x{ord(c):x}\\" for c in text)
    return f"{mark}{''.join(escaped)}{mark}"


# Templates: lit(X,Y,T) may be lit(C,R,T) or lit(T,C,R)

_HOLE = Variable("_")
_ROLES = {2: ("CR",), 3: ("CRT", "TCR", "CRS", "SCR"), 4: ("CRTS", "TCRS", "CRST", "TSCR")}
"""What the holes of a shape may stand for, by their number."""
_ARITHMETIC = {"+", "*", ".."}


def shape_of(term: Term, keeps_words: bool = True) -> Term:
    """The term with a hole for each number and variable, and unless they are kept, each word."""
    if isinstance(term, int | Variable) or _is_worked_out(term):
        return _HOLE
    if parts := parts_of(term):
        return _with_parts(term, [shape_of(part, keeps_words) for part in parts])
    return term if keeps_words else _HOLE


def _is_worked_out(term: Term) -> bool:
    """Whether it is such as T+1 or X-1, and not a pair such as X-Y."""
    match term:
        case Compound("-", (Variable(), int()) | (_,)):
            return True
        case Compound(name, _):
            return name in _ARITHMETIC
    return False


def templates_for(terms: Sequence[Term], spellings: Sequence[Term] = ()) -> list[Template]:
    """The templates that these terms may be instances of, the commonest shape first.

    A hole may also stand for a whole cell, in one of the `spellings`.
    """
    counts = Counter(shape_of(term, keeps) for term in terms for keeps in (True, False))
    shapes = [shape for shape, _ in counts.most_common()]
    numbers = {
        position
        for term in terms
        for position, part in enumerate(parts_of(term))
        if isinstance(part, int) or _is_worked_out(part)
    }
    shapes += [whole for shape in shapes for whole in _with_a_whole_cell(shape, spellings, numbers)]
    found = (
        Template(text_of(_filled(shape, iter(roles))))
        for shape in shapes
        for roles in _ROLES.get(holes_in(shape), ())
    )
    return list(dict.fromkeys(found))


def time_position(template: Template) -> int:
    """Which argument of the relation is T, or holds it."""
    return arity_of(template.text.partition("T")[0]) - 1


def arity_of(text: str) -> int:
    """The number of arguments in the text of an atom, or in the start of one."""
    depth, commas = 0, 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        commas += character == "," and depth == 1
    return commas + 1


def may_have_time(template: Template, heads: Sequence[Compound]) -> bool:
    """Whether some head has a first time where the template has T, or else a later one: T+1."""
    if not template.has("T"):
        return True
    times = [head.arguments[time_position(template)] for head in heads]
    numbers = {time for time in times if isinstance(time, int)}
    is_later = any(isinstance(time, Compound) and time.name == "+" for time in times)
    return numbers in ({0}, {1}) or (len(numbers) < 2 and is_later)


def holes_in(shape: Term) -> int:
    return sum(part == _HOLE for part in subterms(shape))


def _with_a_whole_cell(shape: Term, spellings: Sequence[Term], numbers: set[int]) -> Iterator[Term]:
    """`numbers` has the arguments that are known to be no cells."""
    parts = parts_of(shape)
    for position, part in enumerate(parts):
        if position in numbers or holes_in(shape) > 3:
            continue
        # It may stand deeper, as in holds(live(Cell), T).
        is_a_tag = len(parts_of(part)) == 1
        inner = _with_a_whole_cell(part, spellings, set()) if is_a_tag else ()
        for cell in spellings if part == _HOLE else inner:
            yield _with_parts(shape, [*parts[:position], cell, *parts[position + 1 :]])


def _filled(shape: Term, roles: Iterator[str]) -> Term:
    if shape == _HOLE:
        return Variable(next(roles))
    parts = parts_of(shape)
    return _with_parts(shape, [_filled(part, roles) for part in parts]) if parts else shape
