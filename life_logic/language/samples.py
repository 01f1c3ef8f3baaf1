"""A sample start that was left in a program, as facts such as alive(2, 1).

The program is about any world, so those facts are set aside. But a program may also have a table of
its own under such a name, as in alive(State, Count). That is told from how it is asked.
"""

from collections.abc import Sequence

from life_logic.language.clauses import Atom, Clause, Term, variables
from life_logic.language.relations import Relations
from life_logic.language.scope import Scope
from life_logic.language.sorts import coordinates_in
from life_logic.language.vocabulary import NEXT_STATE, goal_among

_ABOUT_THE_WORLD = {"alive": 0, "was_alive": 0, "state": 1}
"""Each with how many numbers follow its cell."""


def possible_samples(clauses: Sequence[Clause], dimensions: int) -> list[Clause]:
    """The clauses of each relation that has a world's name, and holds nothing but cells."""
    has_states = goal_among(clause.head.name for clause in clauses) == NEXT_STATE
    relations: dict[tuple[str, int], list[Clause]] = {}
    for clause in clauses:
        name = clause.head.name
        if name in _ABOUT_THE_WORLD and (has_states or name != "state"):
            relations.setdefault((name, len(clause.head.arguments)), []).append(clause)
    return [
        clause
        for group in relations.values()
        if all(_is_a_cell_fact(one, dimensions) for one in group)
        for clause in group
    ]


def is_asked_as_a_table(fact: Clause, relations: Relations) -> bool:
    """Whether every goal of the fact's form is given numbers that no cell gave.

    The relations are those of the program without such facts.
    """
    if isinstance(fact.head.arguments[0], tuple):
        return False
    are_cells = []
    for name in relations.signatures:
        for clause in relations.flat.get(name, ()):
            scope = Scope(clause, relations.sorts_on_entry(name))
            for goal in clause.body:
                match goal:
                    case Atom(fact.head.name, (tuple() as numbers, *_)):
                        are_cells.append(_may_be_a_cell(numbers, scope))
                scope.learn(goal, relations.signatures)
    return bool(are_cells) and not any(are_cells)


def _is_a_cell_fact(clause: Clause, dimensions: int) -> bool:
    arguments: tuple[Term, ...] = clause.head.arguments
    if arguments and isinstance(arguments[0], tuple) and len(arguments[0]) == dimensions:
        arguments = (*arguments[0], *arguments[1:])
    count = dimensions + _ABOUT_THE_WORLD[clause.head.name]
    return clause.is_fact and [type(argument) for argument in arguments] == [int] * count


def _may_be_a_cell(numbers: Term, scope: Scope) -> bool:
    given = [scope.sorts[one] for one in variables(numbers) if one in scope.sorts]
    return not given or any(map(coordinates_in, given))
