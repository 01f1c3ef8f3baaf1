"""The body of a Prolog clause, as a plain list of goals.

So each disjunction, negated conjunction and aggregate becomes a relation of its own, over the
variables that it shares with the rest of its clause.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from typing import Literal

from life_logic import limits
from life_logic.errors import Place
from life_logic.language.arithmetic import OPPOSITES
from life_logic.language.check import as_real_prolog
from life_logic.language.clauses import (
    MADE_UP,
    UNBOUND,
    Aggregate,
    Atom,
    Between,
    Clause,
    Comparison,
    Goal,
    Spelling,
    Term,
    Variable,
    variables,
)
from life_logic.language.prolog_terms import Node, PrologText, Sentence
from life_logic.language.prolog_values import Values

_ON_NUMBERS = {"=:=": "==", "=\\=": "!=", "<": "<", "=<": "<=", ">": ">", ">=": ">="}
_ON_TERMS = {"=": "==", "==": "==", "\\=": "!=", "\\==": "!=", "dif": "!="}
_ON_TERMS |= {"@<": "<", "@=<": "<=", "@>": ">", "@>=": ">="}
FOLDS = {"length": "len_", "sum_list": "sum_", "sumlist": "sum_"}
FOLDS |= {"min_list": "min_", "max_list": "max_"}
_NOT_DATALOG = {
    "a cut depends on the order of answers": r"!|once|\*->",
    "this changes the database": r"assert[az]?|retract(all)?|abolish|n?b_[gs]etval",
    "this is input or output": r"write(ln|q)?|print|format|nl|tab|(put|get)_char|read(_term)?|halt",
    "this builds or runs a goal": r"call|maplist|foldl|=\.\.|-->",
}


@dataclass(frozen=True)
class Context:
    """What a goal shares with the rest of its clause."""

    before: tuple[Variable, ...]
    """The variables of the head and of the goals so far, in order."""
    after: frozenset[Variable]
    purpose: Literal["clause", "question", "count"] = "clause"
    """A question shows variables that no later goal uses, and a count tells solutions by them."""

    def then(self, goals: Sequence[Goal]) -> "Context":
        return replace(self, before=tuple(variables(*self.before, *goals)))


class Goals:
    """Reads the goals of one sentence, whose head has the `owner`'s name."""

    def __init__(self, text: PrologText, sentence: Sentence, owner: str) -> None:
        self._text, self._sentence, self._values = text, sentence, Values(text)
        self._owner, self._numbers = owner, count(1)
        self.helpers: list[Clause] = []
        """The clauses of the relations that have been made up so far."""

    def body(self, nodes: Sequence[Node], context: Context) -> tuple[Goal, ...]:
        waiting = [one for node in nodes for one in _operands(node, ",") if not one.is_a("true", 0)]
        if len(waiting) > limits.GOALS_IN_CLAUSE:
            cause = f"there are {len(waiting)} goals here; the limit is {limits.GOALS_IN_CLAUSE}"
            raise self._values.refusal(nodes[0], cause, "Give some a relation of their own.")
        goals: list[Goal] = []
        while waiting:
            size = _size_of_first_goal(waiting)
            first, waiting = waiting[:size], waiting[size:]
            here = replace(context.then(goals), after=context.after | self._in_the_open(waiting))
            if first[0].name in ("findall", "setof", "bagof") and len(first[0].arguments) == 3:
                goals.append(self._collection(first, here))
            else:
                goals.append(self._goal(first[0], here))
        return tuple(goals)

    def _in_the_open(self, nodes: Sequence[Node]) -> set[Variable]:
        """The variables of some goals, less those that a negation keeps to itself."""
        return set(self._values.variables(*(node for node in nodes if not _is_negation(node))))

    def _goal(self, node: Node, context: Context) -> Goal:
        values, arguments = self._values, node.arguments
        if node.kind not in ("atom", "compound"):
            mend = "A goal is a relation such as alive(Cell), its negation, or a comparison."
            raise values.refusal(node, "this is not a goal", mend)
        if node.is_a(";", 2) or node.is_a("->", 2):
            return self._disjunction(node, context)
        if _is_negation(node):
            return self._negation(node, context)
        if node.name in ("aggregate_all", "aggregate") and len(arguments) in (3, 4):
            return self._aggregate_all(node, context)
        if node.is_a("fail", 0) or node.is_a("false", 0):
            return self.constant(node, False)
        if node.is_a("between", 3):
            low, high, number = map(values.data, arguments)
            return self._comparison(node, "in", number, Between(low, high))
        if node.is_a("member", 2) or node.is_a("memberchk", 2):
            return self._member(node, context)
        if node.is_a("is", 2):
            return self._comparison(
                node, "==", values.data(arguments[0]), values.number(arguments[1])
            )
        if node.name in _ON_NUMBERS and len(arguments) == 2:
            return self._comparison(node, _ON_NUMBERS[node.name], *map(values.number, arguments))
        if node.name in _ON_TERMS and len(arguments) == 2:
            return self._comparison(node, _ON_TERMS[node.name], *map(values.data, arguments))
        self.refuse_if_not_datalog(node)
        return self.atom(node)

    def refuse_if_not_datalog(self, node: Node) -> None:
        for cause, names in _NOT_DATALOG.items():
            if re.fullmatch(names, node.name):
                mend = f"Clauses here only say what is true. {as_real_prolog()}"
                raise self._values.refusal(node, f"{cause}, so it is not Datalog", mend)

    def atom(self, node: Node) -> Atom:
        arguments = tuple(map(self._values.data, node.arguments))
        return Atom(node.name, arguments, place=self._place(node), spelling=self._spelling(node))

    def _comparison(self, node: Node, operator: str, left: Term, right: Term) -> Comparison:
        return Comparison(operator, left, right, self._place(node), self._spelling(node))

    def constant(self, node: Node, holds: bool) -> Comparison:
        return self._comparison(node, "==" if holds else "!=", 0, 0)

    def _member(self, node: Node, context: Context) -> Comparison:
        item, items = map(self._values.data, node.arguments)
        if items == ():
            return self.constant(node, False)
        if node.name == "memberchk" and not set(variables(item)) <= set(context.before):
            cause = "memberchk would take only the first match, so it is not Datalog"
            raise self._values.refusal(node, cause, "Use member.")
        return self._comparison(node, "in", item, items)

    def _negation(self, node: Node, context: Context) -> Goal:
        inside = list(node.arguments)
        if node.name == "forall":  # no case of the condition fails the test
            test = inside[1]
            inside[1] = Node("compound", "\\+", test.start, test.end, (test,))
        outside = {*context.before, *context.after}
        shared = [variable for variable in self._values.variables(node) if variable in outside]
        goals = self.body(inside, Context(tuple(shared), frozenset()))
        spelling = self._values.spelling(inside, shared)
        if node.name == "forall":
            sides = (self._values.spelling([part], shared) for part in node.arguments)
            spelling = _counterexample_spelling(*sides)
        if len(goals) == 1 and set(variables(goals[0])) <= outside:
            [goal] = goals
            if isinstance(goal, Comparison):
                written = replace(spelling, template=f"\\+ {spelling.template}")
                operator = OPPOSITES[goal.operator]
                return replace(goal, operator=operator, place=self._place(node), spelling=written)
            if not (goal.negated or goal.lookup):
                return replace(goal, negated=True, place=self._place(node))
        call = self._helper("not", shared, node, spelling)
        self._define(call, goals, inside[0])
        return replace(call, negated=True)

    def _disjunction(self, node: Node, context: Context) -> Atom:
        known = [v for v in context.before if v in self._values.variables(node)]
        inside = replace(context, before=tuple(known))
        branches, bodies, bound = _operands(node, ";"), [], []
        failed_tests: list[Goal] = []
        for branch in branches:
            steps = branch.arguments if branch.is_a("->", 2) else (branch,)
            goals = self.body(steps, inside)
            bodies.append((*failed_tests, *goals))
            private = known
            if branch.is_a("->", 2):
                private = known + self._variables_of_test(steps[0], steps[1], inside)
                negation = Node("compound", "\\+", steps[0].start, steps[0].end, steps[:1])
                failed_tests.append(self._negation(negation, replace(inside, after=frozenset())))
            bound.append([v for v in variables(*goals) if v not in private])
        kept = [
            v
            for v in variables(*(v for some in bound for v in some))
            if v in context.after
            or context.purpose == "count"
            or (context.purpose == "question" and all(v in some for some in bound))
        ]
        call = self._helper("or", known + kept, node, self._values.spelling([node], known + kept))
        for branch, body, its_own in zip(branches, bodies, bound, strict=True):
            idle = [v for v in kept if v not in its_own and v not in context.after]
            self._define(call, (*body, *(Comparison("==", v, UNBOUND) for v in idle)), branch)
        return call

    def _variables_of_test(self, test: Node, then: Node, context: Context) -> list[Variable]:
        """Prolog keeps only a condition's first answer. That is the same only if none is used."""
        own = [v for v in self._in_the_open(_operands(test, ",")) if v not in context.before]
        for variable in own:
            if variable in context.after or variable in self._values.variables(then):
                cause = f"this condition binds {variable.name}, and -> would keep only one value"
                mend = "Bind it before the condition, or write a clause for each case."
                raise self._values.refusal(test, cause, mend)
        return own

    def _aggregate_all(self, node: Node, context: Context) -> Atom:
        spec, *discriminator, goal, result = node.arguments
        if spec.is_a("count", 0):
            kind, value = "len_", None
        elif spec.name in ("sum", "min", "max") and len(spec.arguments) == 1:
            kind, value = f"{spec.name}_", spec.arguments[0]
        else:
            mend = "Use count, sum(X), min(X) or max(X)."
            raise self._values.refusal(spec, "this is not an aggregate that Datalog has", mend)
        groups = node.name == "aggregate"
        distinct = discriminator[0] if discriminator else None
        if distinct and value and value.kind == "variable":
            distinct = replace(distinct, kind="list", arguments=(distinct, value))
        return self._aggregate([node], kind, value, distinct, goal, result, groups, context)

    def _collection(self, nodes: list[Node], context: Context) -> Atom:
        """findall, setof or bagof, perhaps sorted, and then measured."""
        first, last = nodes[0], nodes[-1]
        item, goal, _ = first.arguments
        lists = self._values.variables(*(node.arguments[-1] for node in nodes[:-1]))
        if len(nodes) == 1 or {*context.before, *context.after}.intersection(lists):
            cause = f"{first.name} builds a list, which Datalog can only measure"
            mend = (
                "Follow it straight away with length/2, sum_list/2, min_list/2 or max_list/2, and "
                f"use the list nowhere else. {as_real_prolog()}"
            )
            raise self._values.refusal(first, cause, mend)
        kind = FOLDS[last.name]
        distinct = item if first.name == "setof" or len(nodes) == 3 else None
        value, groups = None if kind == "len_" else item, first.name != "findall"
        return self._aggregate(
            nodes, kind, value, distinct, goal, last.arguments[1], groups, context
        )

    def _aggregate(
        self,
        nodes: list[Node],
        kind: str,
        value: Node | None,
        distinct: Node | None,
        goal: Node,
        result: Node,
        groups: bool,
        context: Context,
    ) -> Atom:
        """Over the goal's solutions, or their `distinct` parts. If it `groups`, as bagof does, its
        free variables are keys too."""
        hidden = self._values.variables(*filter(None, (value, distinct)))
        if nodes[0].name in ("setof", "bagof"):
            hidden += self._values.variables(nodes[0].arguments[0])
        while goal.is_a("^", 2):
            hidden += self._values.variables(goal.arguments[0])
            goal = goal.arguments[1]
        inside = self._values.variables(*filter(None, (goal, value, distinct)))
        keys = [variable for variable in context.before if variable in inside]
        goals = list(self.body([goal], Context(tuple(keys), frozenset(hidden), "count")))
        own = [variable for variable in variables(*goals) if variable not in keys]
        if groups:
            keys += [variable for variable in own if variable not in hidden]
        case, amount = Variable(f"Case{MADE_UP}"), Variable(f"Amount{MADE_UP}")
        solution = self._values.data(distinct) if distinct else tuple(own) or 0
        goals.append(Comparison("==", case, solution, self._place(goal)))
        may_be_zero = kind in ("len_", "sum_") and not groups
        aggregate = Aggregate(kind, case, (), may_be_zero)
        if value:
            goals.append(Comparison("==", amount, self._values.number(value), self._place(value)))
            aggregate = Aggregate(kind, amount, (case if kind == "sum_" else amount,), may_be_zero)
        spelling = self._values.spelling(nodes, keys, result)
        call = self._helper(kind.removesuffix("_"), keys or [0], nodes[0], spelling)
        self._define(call, tuple(goals), replace(nodes[0], end=nodes[-1].end), aggregate)
        return replace(call, arguments=(*call.arguments, self._values.data(result)), lookup=True)

    def _helper(self, kind: str, arguments: Sequence[Term], node: Node, spelling: Spelling) -> Atom:
        where = f"{self._text.source}:{self._sentence.start}:{next(self._numbers)}"
        name = f"{self._owner}_{kind}{MADE_UP}{where}"
        return Atom(name, tuple(arguments), place=self._place(node), spelling=spelling)

    def _define(
        self, head: Atom, goals: tuple[Goal, ...], node: Node, aggregate: Aggregate | None = None
    ) -> None:
        head = replace(head, place=self._place(node))
        quoted, last_line = self._text.quote(node.start, node.end), self._place(node, True).line
        goals = goals or (self.constant(node, True),)
        self.helpers.append(Clause(head, goals, aggregate, "", last_line, quoted))

    def _place(self, node: Node, of_its_end: bool = False) -> Place:
        return self._text.place(node.end - 1 if of_its_end else node.start, node.end)

    def _spelling(self, node: Node) -> Spelling:
        return self._values.spelling([node], self._values.variables(node))


def _operands(node: Node, operator: str) -> list[Node]:
    """The goals of a conjunction, or the branches of a disjunction."""
    if not node.is_a(operator, 2):
        return [node]
    left, right = node.arguments
    return [
        *(_operands(left, operator) if operator == "," else [left]),
        *_operands(right, operator),
    ]


def _is_negation(node: Node) -> bool:
    return node.is_a("\\+", 1) or node.is_a("not", 1) or node.is_a("forall", 2)


def _size_of_first_goal(nodes: Sequence[Node]) -> int:
    """findall, any sort of its list, and the measuring of that are one goal."""
    if nodes[0].name not in ("findall", "setof", "bagof") or len(nodes[0].arguments) != 3:
        return 1
    for size, (before, node) in enumerate(pairwise(nodes[:3]), start=2):
        made, taken = before.arguments[-1], node.arguments[0] if len(node.arguments) == 2 else None
        if not (taken and made.kind == taken.kind == "variable" and made.name == taken.name):
            break
        if node.name in FOLDS:
            return size
        if node.name != "sort":
            break
    return 1


def _counterexample_spelling(condition: Spelling, test: Spelling) -> Spelling:
    later = [f"{{{len(condition.terms) + number}}}" for number in range(len(test.terms))]
    template = re.sub(r"(?<!\{)\{([0-9]+)\}", lambda slot: later[int(slot[1])], test.template)
    return Spelling(f"({condition.template}, \\+ {template})", condition.terms + test.terms)
