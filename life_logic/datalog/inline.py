"""Takes out the equations that only give a value a name.

For each answer to each goal, pyDatalog copies the rest of the clause. So it is much quicker at
`cell([C + 1, R])` than at `(X == C + 1) & cell([X, R])`, though it asks `cell` the same thing.
"""

from collections.abc import Set
from dataclasses import replace

from life_logic.language.clauses import (
    Atom,
    Comparison,
    Goal,
    Term,
    Variable,
    substituted,
    subterms,
    variables,
    with_values,
)

_LARGEST_TERM = 8  # or a chain such as (B == A + A) & (C == B + B) would double at each link


def inlined(head: Atom, body: list[Goal], known: Set[Variable]) -> tuple[Atom, list[Goal]]:
    """The same clause, with such values in place of their names.

    Its goals are in running order. The head gains arithmetic only in arguments that are asked for.
    """
    bound = set(known)
    values: dict[str, Term] = {}
    kept: list[Goal] = []
    for written in body:
        goal = with_values(written, values) if values else written
        match goal:
            case Comparison("==", Variable() as name, value) if name not in bound:
                if len(list(subterms(value))) <= _LARGEST_TERM:
                    values[name.name] = value
                    continue
        kept.append(goal)
        bound.update(variables(goal))
    arguments = tuple(substituted(argument, values) for argument in head.arguments)
    return replace(head, arguments=arguments), kept
