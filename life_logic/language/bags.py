"""Where a count in Prolog's syntax is likely to come out differently in Prolog itself.

Here a relation is a set. Prolog finds a solution once for each proof of it, and counts it as often.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from life_logic.errors import Fault
from life_logic.language.clauses import MADE_UP, Clause, Comparison, atoms, variables
from life_logic.language.relations import Relations

_HAS_A_DISCRIMINATOR = re.compile(r"aggregate\w*\(\s*(?:count|sum\(\w+\))\s*,\s*[A-Z\[]")


def counts_in_prolog(relations: Relations) -> list[Clause]:
    """The aggregates that would count a duplicate."""
    return [
        clause
        for group in relations.flat.values()
        for clause in group
        if clause.prolog
        and clause.aggregate
        and clause.aggregate.kind in ("len_", "sum_")
        and not clause.prolog.startswith("setof")
        and not _HAS_A_DISCRIMINATOR.match(clause.prolog)
        and "sort(" not in clause.prolog
    ]


def likely_duplicates(relations: Relations) -> Iterator[Fault]:
    """The usual slips only. To be sure, have SWI-Prolog run the text."""
    counted = {clause.head.name for clause in counts_in_prolog(relations)}
    waiting = list(counted)
    while waiting:
        for clause in relations.flat.get(waiting.pop(), ()):
            called = {a.name for a in atoms(clause.body) if not (a.negated or a.lookup)} - counted
            counted |= called
            waiting += called
    for name in sorted(counted):
        for clause, why in _slips(name, relations.flat.get(name, ())):
            yield Fault(
                clause.place,
                f"{why}, so Prolog would count a solution twice; here it is counted once",
                "To see what SWI-Prolog makes of it, cross-check the program.",
            )


def _slips(name: str, clauses: Sequence[Clause]) -> Iterator[tuple[Clause, str]]:
    for first, second in combinations(clauses, 2):
        if first.is_fact and second.is_fact and first.head.arguments == second.head.arguments:
            yield second, "this fact is there twice"
        elif MADE_UP in name and _are_independent_tests(first, second):
            yield second, "both sides of this ; can hold"
    for clause in clauses:
        for goal in clause.body:
            is_a_choice = isinstance(goal, Comparison) and goal.operator == "in"
            items = goal.right if isinstance(goal, Comparison) and is_a_choice else ()
            if isinstance(items, tuple) and len(set(items)) < len(items):
                yield clause, "this list has an item twice"


def _are_independent_tests(first: Clause, second: Clause) -> bool:
    are_tests = all(isinstance(goal, Comparison) for goal in (*first.body, *second.body))
    return are_tests and set(variables(*first.body)).isdisjoint(variables(*second.body))
