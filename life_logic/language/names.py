"""Which relation a name means, where the number of its arguments has a say.

Prolog tells count/3 from count/4. And a built-in relation takes a cell as one argument or as two,
unless the program has a relation of its own with that name and that many arguments.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from life_logic.language.clauses import Atom, Clause, Goal, Spelling, Term
from life_logic.language.sorts import CELL, Signature

GOAL = "next_alive"


def arity_of(clause: Clause) -> int:
    """How many arguments a call of it has. An aggregate's value is one."""
    return len(clause.head.arguments) + (1 if clause.aggregate else 0)


def resolved(clauses: Sequence[Clause], given: Mapping[str, Signature]) -> list[Clause]:
    """The clauses with each cell as one argument, and with name/arity where a name has two uses."""
    takes_cells = {**given, GOAL: (CELL,)}
    arities = {name: len(signature) for name, signature in given.items()}
    renamed = set()
    for clause in clauses:
        name, arity = clause.head.name, arity_of(clause)
        is_second_use = arities.setdefault(name, arity) != arity and (
            name in given or clause.prolog
        )
        if is_second_use and name != GOAL:
            renamed.add(f"{name}/{arity}")
        renamed.add(name)

    def meant(atom: Atom, arity: int) -> Atom:
        if f"{atom.name}/{arity}" in renamed:
            return replace(atom, name=f"{atom.name}/{arity}", spelling=_spelling(atom))
        signature = takes_cells.get(atom.name, ())
        if CELL in signature and len(atom.arguments) == len(signature) + signature.count(CELL):
            return replace(atom, arguments=_paired(atom, signature), spelling=_spelling(atom))
        return atom

    def in_body(goal: Goal) -> Goal:
        return meant(goal, len(goal.arguments)) if isinstance(goal, Atom) else goal

    return [
        replace(c, head=meant(c.head, arity_of(c)), body=tuple(map(in_body, c.body)))
        for c in clauses
    ]


def _paired(atom: Atom, signature: Signature) -> tuple[Term, ...]:
    rest = iter(atom.arguments)
    return tuple((next(rest), next(rest)) if sort == CELL else next(rest) for sort in signature)


def _spelling(atom: Atom) -> Spelling | None:
    if atom.spelling or atom.lookup:
        return atom.spelling
    slots = ", ".join(f"{{{position}}}" for position in range(len(atom.arguments)))
    return Spelling(f"{atom.name}({slots})", atom.arguments, is_prolog=False)
