"""Checks of one clause on its own: its names, its head, and that each variable is bound in time."""

import builtins
import re
from collections.abc import Iterator, Set

from life_logic.errors import Fault
from life_logic.language.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Goal,
    Lookup,
    Variable,
    subterms,
    term_text,
    variables,
)
from life_logic.language.flatten import flat_goals

_RESERVED = {"ask", "concat", "rank", "running_sum", *dir(builtins)}
_NAME = re.compile(r"[a-z][A-Za-z0-9_]*(?<!_)")
# pyDatalog's parser turns these texts into something else.
_MISREAD_TEXT = ("True", "False", "??")


def clause_faults(clause: Clause) -> Iterator[Fault]:
    """What is wrong with a clause, whatever the rest of the program says."""
    head = clause.head
    if head.name in _RESERVED or not _NAME.fullmatch(head.name):
        mend = "Use letters, digits and inner _, start in lower case, and avoid Python's own names."
        yield Fault(head.place, f"{head.name} cannot name a relation in pyDatalog", mend)
    for term in subterms(head):
        if isinstance(term, Arithmetic | Lookup):
            cause = "arithmetic or an aggregate in a head matches nothing"
            yield Fault(head.place, cause, f"Put (X == {term_text(term)}) in the body, and X here.")
            break
    yield from goal_faults(clause.body, head)
    needed = variables(head)
    if aggregate := clause.aggregate:
        counted = variables(aggregate.value, *aggregate.each)
        keys = [term for term in subterms(head) if isinstance(term, Variable)]
        if len({*keys, *counted}) < len(keys) + len(counted):
            cause = (
                "a variable is repeated across an aggregate's keys and value, which pyDatalog "
                "gets wrong"
            )
            yield Fault(head.place, cause, "Use two variables, and (X == Y) in the body.")
        needed += counted
    in_body = variables(*clause.body)
    for variable in needed:
        if variable not in in_body:
            mend = "Bind it in the body, with cell(Cell) for instance."
            mend = mend if clause.body else "A fact holds constants only. Put text in quotes."
            yield Fault(variable.place, f"nothing binds {variable.name}", mend)


def goal_faults(goals: tuple[Goal, ...], *head: Atom) -> Iterator[Fault]:
    """What is wrong with a body or a query."""
    blanks = 0
    for goal in (*head, *goals):
        for term in subterms(goal):
            if isinstance(term, Variable) and term.name == "_" and (blanks := blanks + 1) == 2:
                cause = "_ is one ordinary variable in pyDatalog, so its uses must all be equal"
                yield Fault(term.place, cause, "Give each a name of its own, such as _A and _B.")
            if isinstance(term, str) and (term in _MISREAD_TEXT or not term.isprintable()):
                yield Fault(goal.place, f"pyDatalog misreads the text {term!r}", "Use other text.")
        yield from _repeats_across_lookup(goal)
    bound: set[Variable] = set()
    for goal in flat_goals(goals):
        for variable in awaited(goal, bound)[:1]:
            yield Fault(
                variable.place if variable.place.line else goal.place,
                f"{variable.name} is not bound yet, so this goal would find nothing",
                f"Goals run from left to right: put one that binds {variable.name} before it.",
            )
        bound.update(variables(goal))


def awaited(goal: Goal, bound: Set[Variable]) -> list[Variable]:
    """The variables that must be bound before a flat goal can run, and are not."""
    if isinstance(goal, Atom):
        return [v for v in variables(goal) if v not in bound] if goal.negated else []
    left, right = (
        [v for v in variables(side) if v not in bound] for side in (goal.left, goal.right)
    )
    if goal.operator in ("==", "in") and not isinstance(goal.left, Arithmetic):
        binds_right = goal.operator == "==" and not left and not isinstance(goal.right, Arithmetic)
        return [] if binds_right else right
    if goal.operator == "==" and not isinstance(goal.right, Arithmetic):
        return left
    return left + right


def _repeats_across_lookup(goal: Goal) -> Iterator[Fault]:
    if isinstance(goal, Comparison) and goal.operator == "==":
        for one, other in ((goal.left, goal.right), (goal.right, goal.left)):
            if isinstance(one, Lookup) and other in variables(one):
                cause = (
                    "a variable is both an aggregate's key and its value, which pyDatalog "
                    "gets wrong"
                )
                yield Fault(
                    goal.place, cause, f"Write ({term_text(one)} == N) & (N == {term_text(other)})."
                )
