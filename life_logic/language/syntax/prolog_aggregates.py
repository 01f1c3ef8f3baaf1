"""Parses Prolog's many ways to write a count, sum, minimum or maximum into an `Aggregation`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from life_logic.errors import TextError
from life_logic.language.check.check import as_real_prolog
from life_logic.language.syntax.prolog_terms import PrologText, SyntaxNode
from life_logic.language.syntax.prolog_values import TermReader
from life_logic.language.terms import Variable

FOLDS = {"length": "len_", "sum_list": "sum_", "sumlist": "sum_"}
FOLDS |= {"min_list": "min_", "max_list": "max_"}
_COLLECTORS = ("findall", "setof", "bagof")


@dataclass(frozen=True)
class Aggregation:
    nodes: tuple[SyntaxNode, ...]
    """The goals that make up the aggregation."""
    kind: str
    """len_, sum_, min_ or max_."""
    goal: SyntaxNode
    value: SyntaxNode | None
    """What is added up or compared. A count has none."""
    distinct: SyntaxNode | None
    """The term by which solutions are deduplicated. If None, every proof counts."""
    result: SyntaxNode
    hidden: tuple[SyntaxNode, ...] = ()
    """The template, and what stands before a ^. Their variables do not group the solutions."""
    lists: tuple[SyntaxNode, ...] = ()
    """The variables that carry the solutions from one of the goals to the next."""
    groups: bool = False
    """Whether it groups by its free variables and fails on no solutions, as bagof does."""
    total_goes_to: str = ""
    """See `Control.total_goes_to`."""


def starts_an_aggregation(node: SyntaxNode) -> bool:
    if node.name in ("aggregate_all", "aggregate"):
        return len(node.arguments) in (3, 4)
    return node.name in _COLLECTORS and len(node.arguments) == 3


def aggregation_at(nodes: Sequence[SyntaxNode], text: PrologText) -> Aggregation:
    """Parse the aggregation that starts at the first of these goals."""
    first = nodes[0]
    found = _collected(nodes, text) if first.name in _COLLECTORS else _in_one_goal(first, text)
    goal, hidden = found.goal, list(found.hidden)
    while goal.is_a("^", 2):
        if first.is_a("findall", 3) or first.is_a("aggregate_all", 3):
            cause = f"{first.name} knows no ^, and SWI-Prolog would take it for a relation"
            raise text.refusal(goal, cause, "Leave out the ^ and what stands before it.")
        hidden.append(goal.arguments[0])
        goal = goal.arguments[1]
    return replace(found, goal=goal, hidden=tuple(hidden))


def check_aggregation(
    found: Aggregation, before: Collection[Variable], after: Collection[Variable], terms: TermReader
) -> None:
    """Raise `TextError` if Datalog cannot do the same, given the variables before and after it."""
    text, first = terms.text, found.nodes[0]
    lists = terms.variables(*found.lists)
    others = terms.variables(found.goal, found.result, *found.hidden)
    is_used = not {*before, *after, *others}.isdisjoint(lists)
    if is_used or len(lists) < len(found.lists):
        raise _list_refusal(first, text)
    # Over no solution, or only one, these built-ins return their term unevaluated.
    is_lazy = found.lists or first.is_a("aggregate_all", 3)
    value = found.value
    if value is None or found.kind == "sum_" or not is_lazy:
        return
    if value.kind != "variable" or terms.variable(value) in before:
        cause = "SWI-Prolog gives a true least or greatest only of a new variable"
        quoted = text.quote(value.start, value.end)
        mend = f"Put Value here, and Value is {quoted} inside the goal."
        raise text.refusal(value, cause, mend)


def _in_one_goal(node: SyntaxNode, text: PrologText) -> Aggregation:
    """Parse aggregate_all or aggregate, with or without a discriminator."""
    spec, *discriminator, goal, result = node.arguments
    if spec.is_a("count", 0):
        kind, value = "len_", None
    elif any(spec.is_a(name, 1) for name in ("sum", "min", "max")):
        kind, value = f"{spec.name}_", spec.arguments[0]
    else:
        mend = "Use count, sum(X), min(X) or max(X)."
        raise text.refusal(spec, "this is not an aggregate that Datalog has", mend)
    if node.is_a("aggregate_all", 3):
        total_goes_to = "aggregate_all" if kind in ("min_", "max_") else ""
    else:
        total_goes_to = "length" if kind == "len_" else ""
    return Aggregation(
        (node,),
        kind,
        goal,
        value,
        discriminator[0] if discriminator else None,
        result,
        hidden=(spec, *discriminator),
        groups=node.name == "aggregate",
        total_goes_to=total_goes_to,
    )


def _collected(nodes: Sequence[SyntaxNode], text: PrologText) -> Aggregation:
    """Parse findall, setof or bagof, an optional sort, and then a fold such as length."""
    steps = _goals_up_to_the_fold(nodes, text)
    first, last = steps[0], steps[-1]
    item, goal, _ = first.arguments
    kind = FOLDS[last.name]
    return Aggregation(
        tuple(steps),
        kind,
        goal,
        None if kind == "len_" else item,
        item if first.name == "setof" or len(steps) == 3 else None,
        last.arguments[1],
        hidden=(item,),
        lists=tuple(step.arguments[-1] for step in steps[:-1]),
        groups=first.name != "findall",
        total_goes_to="length" if kind == "len_" else "",
    )


def _goals_up_to_the_fold(nodes: Sequence[SyntaxNode], text: PrologText) -> Sequence[SyntaxNode]:
    for size, (before, node) in enumerate(pairwise(nodes[:3]), start=2):
        if len(node.arguments) != 2:
            break
        made, taken = before.arguments[-1], node.arguments[0]
        if not made.kind == taken.kind == "variable" or made.name != taken.name or made.name == "_":
            break
        if node.name in FOLDS:
            return nodes[:size]
        if node.name != "sort":
            break
    raise _list_refusal(nodes[0], text)


def _list_refusal(node: SyntaxNode, text: PrologText) -> TextError:
    cause = f"{node.name} builds a list, which Datalog can only measure"
    mend = (
        "Follow it straight away with length/2, sum_list/2, min_list/2 or max_list/2, and "
        f"use the list nowhere else. {as_real_prolog()}"
    )
    return text.refusal(node, cause, mend)
