"""Which variables a goal needs bound, and which arguments a relation does.

In Datalog a clause binds all its own variables. In Prolog it may leave some to its caller, as
`crowded(N) :- N > 3.` does. Those arguments are the relation's inputs. So are those without which
Prolog would not treat a goal as a relation, as in `ok(N) :- memberchk(N, [3, 2]).`
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import Diagnostic
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, atoms, variables
from life_logic.language.terms import Arithmetic, Variable, term_text

_Flat = Mapping[str, Sequence[Clause]]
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
        if not positions:
            return []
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


def inputs_of(flat: _Flat, asked: str = QUESTION) -> Inputs:
    """The fewest inputs with which each Prolog clause can run from left to right.

    The relation that is `asked` has no caller to leave anything to.
    """
    inputs: dict[str, frozenset[int]] = {}
    called = (group for name, group in flat.items() if name not in (QUESTION, asked))
    clauses = [one for group in called for one in group if one.prolog or one.may_have_inputs]
    mentioning = defaultdict(set)
    for number, clause in enumerate(clauses):
        for atom in clause.head, *atoms(clause.body):
            mentioning[atom.name].add(number)
    unsettled = set(range(len(clauses)))
    while unsettled:
        for number in filter(unsettled.__contains__, range(len(clauses))):
            unsettled.remove(number)
            if (position := _missing_input(clauses[number], inputs)) is not None:
                name = clauses[number].head.name
                inputs[name] = inputs.get(name, frozenset()) | {position}
                unsettled |= mentioning[name]
    return inputs


def bound_on_entry(clause: Clause, inputs: Inputs) -> set[Variable]:
    positions = inputs.get(clause.head.name, ())
    return set(variables(*(a for i, a in enumerate(clause.head.arguments) if i in positions)))


class _Miss(NamedTuple):
    """A variable that is unbound where it has to be bound."""

    variable: Variable
    goal: "Goal | None"
    """The goal that needs the variable; None if the head does."""

    @property
    def why(self) -> str:
        """What Prolog would do with the variable unbound; empty if the need is Datalog's."""
        goal = self.goal
        return goal.control.why if goal and self.variable in goal.control.needs else ""


def binding_faults(clause: Clause, flat: _Flat, inputs: Inputs) -> Iterator[Diagnostic]:
    """Diagnostics for a flat clause's variables that are used unbound, or are never bound."""
    for miss in _misses(clause, inputs):
        variable, goal, name = miss.variable, miss.goal, term_text(miss.variable)
        if goal is None:
            mend = "Bind it in the body, with cell(Cell) for instance."
            mend = mend if clause.body else "A fact holds constants only. Put text in quotes."
            yield Diagnostic(variable.place, f"nothing binds {name}", mend)
            continue
        cause = f"{name} is not bound yet, so this goal would find nothing"
        if miss.why:
            cause = f"{name} is not bound yet, and {miss.why}"
        elif isinstance(goal, Atom) and goal.name in inputs and not goal.negated:
            cause = f"{name} is not bound yet, and this goal needs its value"
            deepest = _where_it_is_needed(miss, flat, inputs)
            if deepest.goal and deepest.why:
                cause += f": in line {deepest.goal.place.line}, {deepest.why}"
        yield Diagnostic(
            variable.place if variable.place.line else goal.place,
            cause,
            f"Goals run from left to right: put one that binds {name} before it.",
        )


def _where_it_is_needed(miss: _Miss, flat: _Flat, inputs: Inputs) -> _Miss:
    """Follows an unbound argument down through the calls, to the goal that needs it."""
    for _ in range(limits.NESTING):
        call = miss.goal
        if miss.why or not isinstance(call, Atom) or call.name not in inputs:
            break
        unbound = {i for i, one in enumerate(call.arguments) if miss.variable in variables(one)}
        given = {**inputs, call.name: inputs[call.name] - unbound}
        miss = next((one for clause in flat[call.name] for one in _misses(clause, given)), miss)
    return miss


def _misses(clause: Clause, inputs: Inputs) -> Iterator[_Miss]:
    bound = bound_on_entry(clause, inputs)
    for goal in clause.body:
        needed = [variable for variable in goal.control.needs if variable not in bound]
        for variable in (needed + awaited(goal, bound, inputs))[:1]:
            yield _Miss(variable, goal)
        bound.update(variables(goal))
    needed = variables(clause.head)
    if clause.aggregate:
        needed += clause.aggregate.counted
    yield from (_Miss(variable, None) for variable in needed if variable not in bound)


def _either_side(equation: Comparison, clause: Clause, inputs: Inputs) -> set[Variable]:
    """The unbound variables of each side of an equation that the caller could bind in full."""
    earlier = clause.body[: clause.body.index(equation)]
    bound = {*bound_on_entry(clause, inputs), *variables(*earlier)}
    sides = (set(variables(side)) - bound for side in (equation.left, equation.right))
    return set().union(*(side for side in sides if side <= set(variables(clause.head))))


def _missing_input(clause: Clause, inputs: Inputs) -> int | None:
    """The position of another argument that the caller must bind; None if there is none."""
    head, known = clause.head.arguments, inputs.get(clause.head.name, frozenset())
    if clause.aggregate and clause.aggregate.may_be_zero:  # it could not list the keys that give 0
        return next((i for i, key in enumerate(head) if variables(key) and i not in known), None)
    for miss in _misses(clause, inputs):
        candidates = {miss.variable}
        match miss.goal:
            case Comparison("==", Variable() | tuple(), Variable() | tuple()) if not miss.why:
                candidates = _either_side(miss.goal, clause, inputs)
        for position, argument in enumerate(head):
            if candidates.intersection(variables(argument)):
                return position
    return None
