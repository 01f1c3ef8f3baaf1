"""Name resolution: which relation a name and arity refer to.

A program's own name always wins. A relation of its own whose name the library also has is qualified
as name/arity, so a plain name such as `neighbour` always means the library's. Qualifying also tells
Prolog's count/3 from count/4. A built-in relation takes a cell whole or as separate coordinates.

The exception is a sample start pattern, such as the facts alive(2, 1), alive(2, 2). A program
applies to any world, so those are set aside. A table of its own under such a name, like
alive(State, Count), is kept: it is never called with a cell's coordinates.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from life_logic.errors import Diagnostic, TextError
from life_logic.language.check.strata import reachable
from life_logic.language.clauses import (
    Atom,
    Clause,
    Goal,
    Indicator,
    Spelling,
    atoms,
    variables,
    with_parts,
    with_terms,
)
from life_logic.language.sorts import Signature
from life_logic.language.terms import PYDATALOG_PRINTER, Lookup, Term, Variable
from life_logic.language.vocabulary import (
    NEXT_STATE,
    cell_sort,
    dimensions_in,
    goal_among,
    goal_signature,
    library_names,
    vocabulary,
)

_ABOUT_THE_WORLD = {"alive": 0, "was_alive": 0, "state": 1}
"""The world's relations, each with how many arguments follow the cell."""

_A_CELL = "a cell"


def resolved(clauses: Sequence[Clause], given: Mapping[str, Signature]) -> list[Clause]:
    """The clauses with each cell as one argument, and with name/arity where a name has two uses."""
    goal, cell = goal_among(c.head.name for c in clauses), cell_sort(dimensions_in(given))
    takes_cells = {**given, goal: goal_signature(goal, cell)}
    first_arity: dict[str, int] = {}
    qualified = set()
    for clause in clauses:
        name, arity = clause.indicator
        is_second_use = first_arity.setdefault(name, arity) != arity and clause.prolog
        if name != goal and (name in given or name in library_names() or is_second_use):
            qualified.add((name, arity))

    def name_for(name: str, arity: int) -> str:
        if (name, arity) in qualified:
            return f"{name}/{arity}"
        if name not in given and (name, first_arity.get(name)) in qualified:
            return f"{name}/{first_arity[name]}"  # the checks will report the wrong arity
        return name

    def in_term(term: Term) -> Term:
        if isinstance(term, Lookup):
            term = Lookup(name_for(term.name, len(term.keys) + 1), term.keys)
        return with_parts(term, in_term)

    def meant(atom: Atom, arity: int) -> Atom:
        if (arguments := tuple(map(in_term, atom.arguments))) != atom.arguments:
            atom = replace(atom, arguments=arguments)
        if (name := name_for(atom.name, arity)) != atom.name:
            return replace(atom, name=name, spelling=_spelling(atom))
        signature = takes_cells.get(atom.name, ())
        if cell in signature and len(atom.arguments) == arity_apart(signature, cell):
            arguments = _with_cells_whole(atom, signature, cell)
            return replace(atom, arguments=arguments, spelling=_spelling(atom))
        return atom

    def in_body(part: Goal) -> Goal:
        if isinstance(part, Atom):
            return meant(part, len(part.arguments))
        is_same = (in_term(part.left), in_term(part.right)) == (part.left, part.right)
        return part if is_same else with_terms(part, in_term)

    return [
        replace(c, head=meant(c.head, c.arity), body=tuple(map(in_body, c.body))) for c in clauses
    ]


def with_goal_apart(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """If a Prolog program calls its own goal relation, rename it and add a wrapper as the goal.

    The goal is asked only about the cells of the board, but the program's calls may go beyond the
    edge. Also, in Prolog next_alive/1 and next_alive/2 are two relations: the one that calls the
    other is the goal.
    """
    goal = goal_among(clause.head.name for clause in clauses)
    first = {
        len(c.head.arguments): c for c in reversed(clauses) if c.head.name == goal and c.prolog
    }
    reached = {arity: _called_from((goal, arity), clauses) for arity in first}
    if len(first) < 2 and not any(name == goal for some in reached.values() for name, _ in some):
        return clauses
    outermost = [a for a in first if all((goal, b) in reached[a] for b in first if b != a)]
    if not outermost:
        one, other, *_ = sorted(first.values(), key=lambda clause: clause.place.line)
        cause = (
            f"{goal} has another number of arguments in line {one.place.line}, and in Prolog those "
            "are two relations"
        )
        raise TextError(
            Diagnostic(other.place, cause, "Write the cell in the same way in each head.")
        )

    def renamed(atom: Atom) -> Atom:
        if atom.name == goal and len(atom.arguments) in first:
            return replace(atom, name=f"{goal}/{len(atom.arguments)}'")
        return atom

    apart = [
        replace(
            clause,
            head=renamed(clause.head),
            body=tuple(renamed(one) if isinstance(one, Atom) else one for one in clause.body),
        )
        for clause in clauses
    ]
    for arity in outermost:
        arguments = tuple(Variable(f"X{position + 1}") for position in range(arity))
        head = Atom(goal, arguments, place=first[arity].place)
        head = replace(head, spelling=_spelling(head))
        apart.append(Clause(head, (renamed(head),), prolog=f"?- {head}."))
    return apart


def _called_from(start: Indicator, clauses: Sequence[Clause]) -> set[Indicator]:
    """The relations that `start` calls, directly or not."""
    calls: dict[Indicator, set[Indicator]] = {}
    for clause in clauses:
        calls.setdefault(clause.indicator, set()).update(a.indicator for a in atoms(clause.body))
    return reachable(calls.get(start, ()), lambda relation: calls.get(relation, ()))


def arity_apart(signature: Signature, cell: Signature) -> int:
    """A relation's arity when each coordinate of a cell is a separate argument."""
    return len(signature) + signature.count(cell) * (len(cell) - 1)


def _with_cells_whole(atom: Atom, signature: Signature, cell: Signature) -> tuple[Term, ...]:
    rest = iter(atom.arguments)
    return tuple(tuple(islice(rest, len(cell))) if s == cell else next(rest) for s in signature)


def _spelling(atom: Atom) -> Spelling | None:
    if atom.spelling or atom.lookup:
        return atom.spelling
    slots = ", ".join(f"{{{position}}}" for position in range(len(atom.arguments)))
    return Spelling(f"{atom.name}({slots})", atom.arguments, PYDATALOG_PRINTER)


# Sample start patterns.


def samples_among(clauses: Sequence[Clause], dimensions: int) -> list[Clause]:
    """The clauses that list sample cells under the name of a world's relation, such as alive."""
    has_states = goal_among(clause.head.name for clause in clauses) == NEXT_STATE
    candidates: dict[Indicator, list[Clause]] = defaultdict(list)
    for clause in clauses:
        name = clause.head.name
        if name in _ABOUT_THE_WORLD and (has_states or name != "state"):
            candidates[clause.indicator].append(clause)
    if not candidates:
        return []
    defined = {clause.indicator for clause in clauses}
    called = {atom.indicator for clause in clauses for atom in atoms(clause.body)}
    holding_cells = _linked_to_cells(clauses, defined, dimensions)
    return [
        clause
        for relation, group in candidates.items()
        if all(_has_a_cell(one.head, dimensions) for one in group)
        and _called_from(relation, clauses) <= defined - {relation}  # it calls no built-in
        and (relation not in called or (*relation, 0) in holding_cells)
        for clause in group
    ]


def _has_a_cell(head: Atom, dimensions: int) -> bool:
    """Whether a head's arguments can be a cell, followed by a state if its name takes one."""
    arguments, after = head.arguments, _ABOUT_THE_WORLD[head.name]
    if len(arguments) == 1 + after and isinstance(arguments[0], Variable):
        return True
    if arguments and isinstance(arguments[0], tuple) and len(arguments[0]) == dimensions:
        arguments = (*arguments[0], *arguments[1:])
    are_numbers = all(isinstance(argument, int | Variable) for argument in arguments)
    return are_numbers and len(arguments) == dimensions + after


def _linked_to_cells(
    clauses: Sequence[Clause], defined: set[Indicator], dimensions: int
) -> set[Hashable]:
    """The arguments, as (name, arity, position), that shared variables tie to a real cell."""
    goal, cell = goal_among(clause.head.name for clause in clauses), cell_sort(dimensions)
    signatures = vocabulary(dimensions) | {goal: goal_signature(goal, cell)}
    links: dict[Hashable, set[Hashable]] = defaultdict(set)

    def link(place: Hashable, term: Term, clause: int) -> None:
        for variable in variables(term):
            links[place].add((clause, variable))
            links[clause, variable].add(place)

    for number, clause in enumerate(clauses):
        for order, part in enumerate((clause.head, *clause.body)):
            if not isinstance(part, Atom):
                link((number, order), (part.left, part.right), number)
                continue
            relation = part.indicator if order else clause.indicator
            if relation in defined:
                for position, argument in enumerate(part.arguments):
                    link((*relation, position), argument, number)
            if part.name == goal or relation not in defined:
                link(_A_CELL, tuple(_cells_of(part, signatures.get(part.name, ()), cell)), number)
    return reachable([_A_CELL], links.__getitem__)


def _cells_of(atom: Atom, signature: Signature, cell: Signature) -> Iterator[Term]:
    """The arguments of a built-in relation that are cells, or the numbers of cells."""
    width = 1 if len(atom.arguments) == len(signature) else len(cell)
    are_cells = [sort == cell for sort in signature for _ in range(width if sort == cell else 1)]
    return (one for one, is_a_cell in zip(atom.arguments, are_cells, strict=False) if is_a_cell)
