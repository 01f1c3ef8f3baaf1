"""Which variables a goal needs bound, and which arguments a relation does.

In Datalog a clause binds all its own variables. In Prolog it may leave some to its caller, as
`crowded(N) :- N > 3.` does. Those arguments are the relation's inputs.
"""

from collections.abc import Iterator, Mapping, Sequence, Set

from life_logic.errors import Fault
from life_logic.language.clauses import (
    Arithmetic,
    Atom,
    Clause,
    Comparison,
    Goal,
    Variable,
    term_text,
    variables,
)

Inputs = Mapping[str, frozenset[int]]
"""For each relation that has inputs, their positions."""

QUESTION = "question#"
"""The name of a query's clause. Nothing calls it, so it can have no inputs."""


def question_of(goals: tuple[Goal, ...], prolog: str = "") -> Clause:
    """The clause of a query. A variable that starts with _ is not shown."""
    shown = tuple(variable for variable in variables(*goals) if not variable.name.startswith("_"))
    return Clause(Atom(QUESTION, shown, place=goals[0].place), goals, prolog=prolog)


def awaited(goal: Goal, bound: Set[Variable], inputs: Inputs) -> list[Variable]:
    """The variables that must be bound before a flat goal can run, and are not."""
    if isinstance(goal, Atom):
        positions = range(len(goal.arguments)) if goal.negated else inputs.get(goal.name, ())
        needed = (argument for i, argument in enumerate(goal.arguments) if i in positions)
        return [variable for variable in variables(*needed) if variable not in bound]
    left, right = (
        [v for v in variables(side) if v not in bound] for side in (goal.left, goal.right)
    )
    if goal.operator in ("==", "in") and not isinstance(goal.left, Arithmetic):
        binds_right = goal.operator == "==" and not left and not isinstance(goal.right, Arithmetic)
        return [] if binds_right else right
    if goal.operator == "==" and not isinstance(goal.right, Arithmetic):
        return left
    return left + right


def inputs_of(flat: Mapping[str, Sequence[Clause]]) -> Inputs:
    """The fewest inputs with which each Prolog clause can run from left to right."""
    inputs: dict[str, frozenset[int]] = {}
    clauses = [c for group in flat.values() for c in group if c.prolog and c.head.name != QUESTION]
    changed = True
    while changed:
        changed = False
        for clause in clauses:
            if (position := _missing_input(clause, inputs)) is not None:
                name = clause.head.name
                inputs[name], changed = inputs.get(name, frozenset()) | {position}, True
    return inputs


def bound_on_entry(clause: Clause, inputs: Inputs) -> set[Variable]:
    positions = inputs.get(clause.head.name, ())
    return set(variables(*(a for i, a in enumerate(clause.head.arguments) if i in positions)))


def binding_faults(clause: Clause, inputs: Inputs) -> Iterator[Fault]:
    """Each variable of a flat clause that is used before it is bound, or is never bound."""
    for variable, goal in _unbound(clause, inputs):
        name = term_text(variable)
        if goal is None:
            mend = "Bind it in the body, with cell(Cell) for instance."
            mend = mend if clause.body else "A fact holds constants only. Put text in quotes."
            yield Fault(variable.place, f"nothing binds {name}", mend)
            continue
        cause = f"{name} is not bound yet, so this goal would find nothing"
        if isinstance(goal, Atom) and goal.name in inputs and not goal.negated:
            cause = f"{name} is not bound yet, and this goal needs its value"
        yield Fault(
            variable.place if variable.place.line else goal.place,
            cause,
            f"Goals run from left to right: put one that binds {name} before it.",
        )


def _unbound(clause: Clause, inputs: Inputs) -> Iterator[tuple[Variable, "Goal | None"]]:
    """Each variable that is missed, with the goal that misses it, or None for the head."""
    bound = bound_on_entry(clause, inputs)
    for goal in clause.body:
        for variable in awaited(goal, bound, inputs)[:1]:
            yield variable, goal
        bound.update(variables(goal))
    needed = variables(clause.head)
    if clause.aggregate:
        needed += clause.aggregate.counted
    yield from ((variable, None) for variable in needed if variable not in bound)


def _missing_input(clause: Clause, inputs: Inputs) -> int | None:
    """The first argument that the caller would have to bind as well."""
    head, known = clause.head.arguments, inputs.get(clause.head.name, frozenset())
    if clause.aggregate and clause.aggregate.may_be_zero:  # it could not list the keys that give 0
        return next((i for i, key in enumerate(head) if variables(key) and i not in known), None)
    for variable, goal in _unbound(clause, inputs):
        candidates = {variable}
        match goal:
            case Comparison("==", Variable() as one, Variable() as other):  # either will do
                candidates = {one, other}
        for position, argument in enumerate(head):
            if candidates.intersection(variables(argument)):
                return position
    return None
