"""Writes checked clauses back out for pyDatalog: one copy of a relation for each way it is asked.

The copies keep to the forms that pyDatalog gets right. Every argument of a call is a known value or
a variable of its own, every comparison starts with a variable, and an aggregate is asked for its
value, never given one.
"""

from collections.abc import Iterator
from dataclasses import replace

from life_logic.datalog.order import Mode, Ordering, bound_by, mode_of
from life_logic.language.check import Relations
from life_logic.language.clauses import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Goal,
    Range,
    Term,
    Variable,
    variables,
)
from life_logic.language.flatten import FreshVariables, without_repeats


def stored_name(name: str) -> str:
    """pyDatalog's name for a relation of facts. Its Python resolvers are shared by the whole
    process, so a caller's own `alive` must not be mistaken for ours."""
    return f"life_{name}_facts"


class Translator:
    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self._ordering = Ordering(relations)
        self._done: set[tuple[str, Mode]] = set()

    def is_stored(self, name: str) -> bool:
        """Whether the relation is nothing but facts."""
        return not any(clause.body for clause in self._relations.flat.get(name, ()))

    def clauses_for(self, question: Clause, mode: Mode) -> list[Clause]:
        """The question's clause, and the copies it needs that were not written before."""
        written: list[Clause] = []
        self._write(question, question.head.name, mode, written)
        return written

    def _write(self, clause: Clause, name: str, mode: Mode, written: list[Clause]) -> None:
        clause = _with_plain_head(clause)
        fresh = FreshVariables(variables(clause.head, *clause.body), "Step")
        bound, body = bound_by(clause, mode), []
        for goal, _ in self._ordering.ordered(clause.body, bound):
            if isinstance(goal, Atom):
                body += self._call(goal, bound, fresh, written)
            else:
                body += _comparison(goal, bound, fresh)
            bound.update(variables(goal))
        head = replace(clause.head, name=name)
        if clause.aggregate:
            written += _aggregate(head, clause.aggregate, tuple(body))
        else:
            written.append(Clause(head, tuple(body) or (Comparison("==", fresh(), 0),)))

    def _call(
        self, atom: Atom, bound: set[Variable], fresh: FreshVariables, written: list[Clause]
    ) -> list[Goal]:
        mode = list(mode_of(atom, bound))
        if atom.lookup:
            mode[-1] = False
        arguments: list[Term] = []
        afterwards: list[Goal] = []
        for argument, known in zip(atom.arguments, mode, strict=True):
            if not known and (argument in bound or not isinstance(argument, Variable)):
                afterwards.append(Comparison("==", stand_in := fresh(), argument))
                argument = stand_in
            arguments.append(argument)
        name = self._copy(atom.name, tuple(mode), written)
        return [replace(atom, name=name, arguments=tuple(arguments)), *afterwards]

    def _copy(self, name: str, mode: Mode, written: list[Clause]) -> str:
        if self.is_stored(name):
            return stored_name(name)
        copy = f"life_{name}_x{''.join('b' if known else 'f' for known in mode)}"
        if (name, mode) not in self._done:
            self._done.add((name, mode))
            for clause in self._relations.flat[name]:
                self._write(clause, copy, mode, written)
        return copy


def _with_plain_head(clause: Clause) -> Clause:
    """The clause with no variable twice in its head."""
    fresh = FreshVariables(variables(clause.head, *clause.body), "Same")
    arguments, equations = without_repeats(clause.head.arguments, fresh)
    head = replace(clause.head, arguments=arguments)
    return replace(clause, head=head, body=(*clause.body, *equations))


def _comparison(goal: Comparison, bound: set[Variable], fresh: FreshVariables) -> Iterator[Goal]:
    operator, left, right = goal.operator, goal.left, goal.right
    if operator == "==" and not bound >= set(variables(right)):
        left, right = right, left
    left_known = bound >= set(variables(left))
    if not isinstance(left, Variable):
        name = fresh()
        if not left_known:
            (pattern,), equations = without_repeats((left,), fresh)
            yield from (
                Comparison(operator, name, right),
                Comparison("==", name, pattern),
                *equations,
            )
            return
        yield Comparison("==", name, left)
        left = name
    if isinstance(right, Range) and left_known and operator == "in":
        # Building the whole range to test one number would cost a board's side each time.
        yield from (Comparison(">=", left, 0), Comparison("<", left, right.stop))
    elif isinstance(right, Range) and not variables(right):
        # pyDatalog works out a range only when it substitutes a variable in the clause.
        yield from (
            Comparison("==", stop := fresh(), right.stop),
            Comparison(operator, left, Range(stop)),
        )
    else:
        yield Comparison(operator, left, right)


def _aggregate(head: Atom, aggregate: Aggregate, body: tuple[Goal, ...]) -> list[Clause]:
    """The aggregate over a relation of its own, whose arguments are all distinct variables."""
    counted = variables(aggregate.value, *aggregate.each)
    rows = Atom(f"{head.name}_rows", (*head.arguments, *counted))
    keys = tuple(Variable(f"Key{i}") for i in range(len(head.arguments)))
    names = {variable: Variable(f"Item{i}") for i, variable in enumerate(counted)}
    plain = Aggregate(
        aggregate.kind, names[aggregate.value], tuple(names[v] for v in aggregate.each)
    )
    return [
        Clause(rows, body),
        Clause(Atom(head.name, keys), (Atom(rows.name, (*keys, *names.values())),), plain),
    ]
