"""Rewrites goals into their simplest form, so that later stages meet few cases.

In a flat goal an aggregate is an atom of its own, arithmetic stands only on a side of a comparison,
and no variable appears twice in one positive atom (pyDatalog mismatches some of those).
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import count

from life_logic.language.clauses import Atom, Clause, Comparison, Goal, parts, variables, with_parts
from life_logic.language.terms import Arithmetic, Lookup, Term, Variable


class FreshVariables:
    """Makes variables that are not among those of these terms and goals."""

    def __init__(self, taken: Iterable["Term | Goal"], stem: str = "Value") -> None:
        self._taken, self._candidates = tuple(taken), (Variable(f"{stem}{n}") for n in count(1))

    def __call__(self) -> Variable:
        return next(one for one in self._candidates if one not in self._used)

    @cached_property
    def _used(self) -> set[Variable]:
        return set(variables(*self._taken))


def flat_clause(clause: Clause) -> Clause:
    """The clause with a flat body, and with any arithmetic in its head moved to the body's end."""
    body = flat_goals(clause.body, clause.head)
    fresh, arguments = FreshVariables([clause.head, *body]), []
    for argument in clause.head.arguments:
        if isinstance(argument, Arithmetic):
            name = fresh()
            body += (Comparison("==", name, argument, clause.place),)
            argument = name
        arguments.append(argument)
    if body == clause.body:
        return clause
    return replace(clause, head=replace(clause.head, arguments=tuple(arguments)), body=body)


def flat_goals(goals: tuple[Goal, ...], *beside: Goal) -> tuple[Goal, ...]:
    """Flat goals that hold exactly when these do. No new variable is one of those `beside`."""
    fresh = FreshVariables([*beside, *goals])
    return tuple(flat for goal in goals for flat in _flat(goal, fresh))


def without_repeats(
    terms: tuple[Term, ...], fresh: FreshVariables
) -> tuple[tuple[Term, ...], list[Comparison]]:
    """The terms with a fresh variable for each repeat, and the equations that link them."""
    seen: set[Variable] = set()
    equations = []

    def once(term: Term) -> Term:
        if not isinstance(term, Variable):
            return with_parts(term, once)
        if term in seen:
            equations.append(Comparison("==", twin := fresh(), term, term.place))
            return twin
        seen.add(term)
        return term

    return tuple(map(once, terms)), equations


def _flat(goal: Goal, fresh: FreshVariables) -> list[Goal]:
    terms = parts(goal)
    are_simple = all(isinstance(term, (Variable, int, str)) for term in terms)
    if are_simple and len(set(terms)) == len(terms):
        return [goal]  # as most are
    before: list[Goal] = []

    def pattern(term: Term) -> Term:
        """The term with only variables, constants and lists left in it."""
        if not isinstance(term, Arithmetic | Lookup):
            return with_parts(term, pattern)
        name = fresh()
        before.extend(_flat(Comparison("==", term, name, goal.place), fresh))
        return name

    def side(term: Term) -> Term:
        return pattern(term) if isinstance(term, tuple | Lookup) else with_parts(term, side)

    if isinstance(goal, Atom):
        arguments = tuple(map(pattern, goal.arguments))
        arguments, after = (arguments, []) if goal.negated else without_repeats(arguments, fresh)
        if arguments == goal.arguments:
            return [goal]
        return [*before, replace(goal, arguments=arguments, spelling=None), *after]
    for one, other in ((goal.left, goal.right), (goal.right, goal.left)):
        if goal.operator == "==" and isinstance(one, Lookup):
            return _flat(Atom(one.name, (*one.keys, other), lookup=True, place=goal.place), fresh)
    left = pattern(goal.left) if goal.operator.endswith("in") else side(goal.left)
    flat = replace(goal, left=left, right=side(goal.right))
    return [*before, flat]
