"""Turns clauses that have names of their own for the world and the next one into a program.

Two clauses are added, which tie those names to alive and next_alive. The sample start is blanked
out, so every line keeps its number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from life_logic.errors import Diagnostic, LifeLogicError, Place, TextError, did_you_mean
from life_logic.language.check.strata import reachable
from life_logic.language.clauses import Atom, Clause, Indicator, atoms
from life_logic.language.syntax.reading import read_clauses, syntax_of
from life_logic.language.template import Template
from life_logic.language.terms import Printer
from life_logic.wording import option
from life_logic.world import Cell

ADDED_CLAUSES = "These tie the names above to the world and the next one."
"""The comment above the clauses that are added to the text."""

_TIME = "time"


@dataclass(frozen=True)
class OwnNames:
    alive: Template
    next: Template | None = None
    origin: Cell = (1, 1)
    """What the clauses call the cell [1,1]."""

    def __post_init__(self) -> None:
        if self.next is None and not self.alive.has("T"):
            raise LifeLogicError(
                f"{self.alive} has no time T, so name the relation that holds the next generation "
                f"with {option('next')}."
            )
        if any(one and one.has("S") for one in (self.alive, self.next)):
            raise LifeLogicError("For clauses, write the symbol of a live cell in place of S.")


def own_names(alive: str | None, next: str | None) -> OwnNames | None:
    """What the options --alive and --next say, if anything."""
    if alive is None and next is not None:
        raise LifeLogicError(
            f"{option('next')} needs {option('alive')}, which names the world's relation."
        )
    if alive is None:
        return None
    after = None if next is None else Template.written(next, "next")
    return OwnNames(Template.written(alive, "alive"), after)


def tied(text: str, source: str, names: OwnNames) -> tuple[str, Diagnostic | None]:
    """The program's text, and where a sample start was set aside. Raises `TextError`."""
    syntax = syntax_of(text)
    clauses, faults = read_clauses(text, source)
    if faults:
        raise TextError(*faults)
    after = names.next or names.alive
    holder, follower = (_atom_of(one, syntax.printer) for one in (names.alive, after))
    called = [atom for clause in clauses for atom in atoms(clause.body)]
    _check_is_among(names.alive, holder, called, source)
    _check_is_among(after, follower, [clause.head for clause in clauses], source)
    timed = next((atom for atom in (holder, follower) if _TIME in atom.arguments), None)
    first_time = _first_time(timed, clauses) if timed else 0
    samples = [one for one in clauses if _is_a_start(one, holder, first_time)]
    defined = {clause.head.indicator for clause in clauses} | {holder.indicator}
    ties = "\n".join(_ties(names, first_time, defined, syntax.printer))
    cause = f"the cells that it lists for {holder.name} are a sample start, and were set aside"
    sample = Diagnostic(samples[0].place, cause) if samples else None
    return f"{syntax.reader().without(samples, text, source)}\n\n{ties}\n", sample


def _atom_of(template: Template, printer: Printer) -> Atom:
    """The template as an atom, with a word in place of T."""
    text = template.filled(C=0, R=0, T=_TIME)
    clauses, faults = read_clauses(printer.fact.format(text), "the template")
    if faults or len(clauses) != 1:
        raise LifeLogicError(
            f"The template {template} is not a goal in the syntax of these clauses."
        )
    return clauses[0].head


def _check_is_among(template: Template, atom: Atom, others: list[Atom], source: str) -> None:
    if all(atom.indicator != other.indicator for other in others):
        mend = did_you_mean(atom.name, {one.name for one in others} - {atom.name})
        cause = f"it has no relation {atom.name} with the arguments of {template}"
        raise TextError(Diagnostic(Place(source, 0), cause, mend))


def _time_in(head: Atom, timed: Atom) -> object:
    return head.arguments[timed.arguments.index(_TIME)]


def _first_time(timed: Atom, clauses: list[Clause]) -> int:
    times = [_time_in(one.head, timed) for one in clauses if one.head.indicator == timed.indicator]
    return min((time for time in times if isinstance(time, int)), default=0)


def _is_a_start(clause: Clause, holder: Atom, first_time: int) -> bool:
    if clause.head.indicator != holder.indicator:
        return False
    return _TIME not in holder.arguments or _time_in(clause.head, holder) == first_time


def _ties(names: OwnNames, first: int, defined: set[Indicator], printer: Printer) -> Iterator[str]:
    def built_in(name: str) -> str:
        """With the cell whole, unless the program has a relation of its own in that form."""
        return f"{name}(Column, Row)" if (name, 1) in defined else f"{name}([Column, Row])"

    def clause(head: str, *body: str) -> str:
        return printer.rule.format(head, printer.conjunction.join(body))

    across, down = 1 - names.origin[0], 1 - names.origin[1]
    moves = [f"C is Column - ({across})", f"R is Row - ({down})"] if across or down else []
    cell = {} if moves else {"C": "Column", "R": "Row"}
    start = names.alive.filled(T=first, **cell)
    after = (names.next or names.alive).filled(T=first + 1, **cell)
    yield printer.comment.format(ADDED_CLAUSES)
    yield clause(start, built_in("alive"), *moves)
    yield clause(built_in("next_alive"), built_in("cell"), *moves, after)


def only_what_is_used(text: str, source: str, names: OwnNames) -> str:
    """Without the clauses that the next generation never reaches, and most directives."""
    from life_logic.language.syntax.prolog_terms import PrologText

    prolog = PrologText(text, source)
    words = {
        one: re.findall(r"\b[a-z]\w*", prolog.code[one.start : one.end])
        for one in prolog.sentences()
    }

    def words_in_clauses_of(name: str) -> Iterator[str]:
        return (word for some in words.values() if some[:1] == [name] for word in some)

    used = reachable([(names.next or names.alive).name, "table"], words_in_clauses_of)
    return prolog.without(one for one, some in words.items() if not some or some[0] not in used)
