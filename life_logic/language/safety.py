"""Checks of one clause on its own: the forms that pyDatalog would get wrong."""

import builtins
import re
from collections.abc import Iterator

from life_logic.errors import Fault
from life_logic.language.clauses import (
    MADE_UP,
    Arithmetic,
    Clause,
    Comparison,
    Goal,
    Lookup,
    Variable,
    as_written,
    subterms,
    term_text,
    variables,
)

_RESERVED = {"ask", "concat", "rank", "running_sum", *dir(builtins)}
_NAME = re.compile(r"[a-z][A-Za-z0-9_]*(?<!_)")
# pyDatalog's parser turns these texts into something else.
_MISREAD_TEXT = ("True", "False", "??")


def clause_faults(clause: Clause, is_recursive: bool) -> Iterator[Fault]:
    """What is wrong with a clause as it is written."""
    head = clause.head
    is_ours = clause.prolog or MADE_UP in head.name
    name = as_written(head.name)
    if not is_ours and (name in _RESERVED or not _NAME.fullmatch(name)):
        mend = "Use letters, digits and inner _, start in lower case, and avoid Python's own names."
        yield Fault(head.place, f"{name} cannot name a relation in pyDatalog", mend)
    for argument in head.arguments:
        sums = [term for term in subterms(argument) if isinstance(term, Arithmetic | Lookup)]
        # pyDatalog never runs a recursive head as it stands, so that one may say T + 1.
        is_allowed = is_recursive and all(isinstance(t, Arithmetic) for t in (argument, *sums))
        if sums and not is_allowed:
            cause = "arithmetic or an aggregate in a head matches nothing"
            mend = f"Put (X == {term_text(sums[0])}) in the body, and X here."
            yield Fault(head.place, cause, mend)
            break
    yield from _goal_faults(clause.body if MADE_UP in head.name else (head, *clause.body))
    if aggregate := clause.aggregate:
        keys = [term for term in subterms(head) if isinstance(term, Variable)]
        if len({*keys, *aggregate.counted}) < len(keys) + len(aggregate.counted):
            cause = (
                "a variable is repeated across an aggregate's keys and value, which pyDatalog "
                "gets wrong"
            )
            yield Fault(head.place, cause, "Use two variables, and (X == Y) in the body.")


def _goal_faults(goals: tuple[Goal, ...]) -> Iterator[Fault]:
    blanks = 0
    for goal in goals:
        for term in subterms(goal):
            if isinstance(term, Variable) and term.name == "_" and (blanks := blanks + 1) == 2:
                cause = "_ is one ordinary variable in pyDatalog, so its uses must all be equal"
                yield Fault(term.place, cause, "Give each a name of its own, such as _A and _B.")
            if isinstance(term, str) and (term in _MISREAD_TEXT or not term.isprintable()):
                yield Fault(goal.place, f"pyDatalog misreads the text {term!r}", "Use other text.")
        yield from _repeats_across_lookup(goal)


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
