"""Converts the body of a Prolog clause to a plain list of goals.

Each disjunction, negated conjunction and aggregate becomes a helper relation, over the variables
that it shares with the rest of its clause. Where Prolog treats a goal as a relation only if some
variables are bound, the goal's Control lists them, and language/modes.py checks that they are.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from life_logic import limits
from life_logic.errors import Place
from life_logic.language.check.check import as_real_prolog
from life_logic.language.clauses import (
    Aggregate,
    Atom,
    Clause,
    Comparison,
    Control,
    Goal,
    Spelling,
    variables,
)
from life_logic.language.syntax.prolog_aggregates import (
    Aggregation,
    aggregation_at,
    check_aggregation,
    starts_an_aggregation,
)
from life_logic.language.syntax.prolog_terms import PrologText, Sentence, SyntaxNode
from life_logic.language.syntax.prolog_values import TermReader
from life_logic.language.terms import (
    MADE_UP,
    OPPOSITES,
    PROLOG_PRINTER,
    Between,
    Term,
    Variable,
    term_text,
)

_NUMBER_COMPARISONS = {"=:=": "==", "=\\=": "!=", "<": "<", "=<": "<=", ">": ">", ">=": ">="}
_TERM_COMPARISONS = {"=": "==", "==": "==", "\\=": "!=", "\\==": "!=", "dif": "!="}
_TERM_COMPARISONS |= {"@<": "<", "@=<": "<=", "@>": ">", "@>=": ">="}
_IF_UNBOUND = {"==": "== only tests, so it would fail", "dif": "here dif cannot wait for it"}
_NOT_DATALOG = {
    "a cut depends on the order of answers": r"!|once|\*->",
    "this changes the database": r"assert[az]?|retract(all)?|abolish|n?b_[gs]etval",
    "this is input or output": r"write(ln|q)?|print|format|nl|tab|(put|get)_char|read(_term)?|halt",
    "this builds or runs a goal": r"call|maplist|foldl|=\.\.|-->",
}
_CASE, _AMOUNT = Variable(f"Case{MADE_UP}"), Variable(f"Amount{MADE_UP}")
"""In an aggregate's helper: what tells its solutions apart, and the number that each one gives."""
_PURE = Control()


@dataclass(frozen=True)
class Context:
    """What a goal shares with the rest of its clause."""

    before: tuple[Variable, ...]
    """The variables of the head and of the goals so far, in order."""
    after: frozenset[Variable] = frozenset()
    """The variables of the later goals."""
    bound_after: frozenset[Variable] = frozenset()
    """The variables that a later goal may bind. A negation or an aggregate binds none."""
    is_a_question: bool = False
    """Whether this is a query, which shows even the variables that no later goal uses."""


class BodyReader:
    """Reads the goals of one sentence. `owner`, its head's name, prefixes the helpers' names."""

    def __init__(self, text: PrologText, sentence: Sentence, owner: str) -> None:
        self._text, self._sentence, self._terms = text, sentence, TermReader(text)
        self._owner, self._numbers = owner, count(1)
        self.helpers: list[Clause] = []
        """The clauses of the helper relations generated so far."""

    def body(self, nodes: Sequence[SyntaxNode], context: Context) -> tuple[Goal, ...]:
        """The goals of the conjunction of these nodes."""
        waiting = [one for node in nodes for one in node.operands(",") if not one.is_a("true", 0)]
        if len(waiting) > limits.GOALS_IN_CLAUSE:
            cause = f"there are {len(waiting)} goals here; the limit is {limits.GOALS_IN_CLAUSE}"
            raise self._text.refusal(nodes[0], cause, "Give some a relation of their own.")
        goals: list[Goal] = []
        while waiting:
            node, *waiting = waiting
            if starts_an_aggregation(node):
                found = aggregation_at([node, *waiting], self._text)
                waiting = waiting[len(found.nodes) - 1 :]
                goals.append(self._aggregate(found, self._context(goals, waiting, context)))
            elif node.is_a(";", 2) or node.is_a("->", 2):
                goals.append(self._disjunction(node, self._context(goals, waiting, context)))
            elif _is_negation(node):
                goals.append(self._negation(node, self._context(goals, waiting, context)))
            else:
                goals.append(self._simple_goal(node))
        return tuple(goals)

    def _context(
        self, earlier: Sequence[Goal], later: Sequence[SyntaxNode], outer: Context
    ) -> Context:
        """The context of a goal between the `earlier` and the `later` goals."""
        return Context(
            tuple(variables(*outer.before, *earlier)),
            outer.after.union(self._terms.variables(*later)),
            outer.bound_after.union(self._terms.variables(*_binding_goals(later))),
            outer.is_a_question,
        )

    def _simple_goal(self, node: SyntaxNode) -> Goal:
        """Read a goal that has no other inside it: a comparison, or a call of a relation."""
        terms, arguments = self._terms, node.arguments
        if node.kind not in ("atom", "compound"):
            mend = "A goal is a relation such as alive(Cell), its negation, or a comparison."
            raise self._text.refusal(node, "this is not a goal", mend)
        if node.is_a("fail", 0) or node.is_a("false", 0):
            return self.constant(node, False)
        if node.is_a("between", 3):
            low, high, number = map(terms.data, arguments)
            return self._comparison(node, "in", number, Between(low, high))
        if node.is_a("member", 2) or node.is_a("memberchk", 2):
            return self._member(node)
        if node.is_a("is", 2):
            result, worked_out = terms.data(arguments[0]), terms.number(arguments[1])
            return self._comparison(node, "==", result, worked_out, _evaluating(worked_out))
        if node.name in _NUMBER_COMPARISONS and len(arguments) == 2:
            left, right = map(terms.number, arguments)
            control = _evaluating(left, right)
            return self._comparison(node, _NUMBER_COMPARISONS[node.name], left, right, control)
        if node.name in _TERM_COMPARISONS and len(arguments) == 2:
            left, right = map(terms.data, arguments)
            control = _PURE
            if node.name in _IF_UNBOUND:
                control = Control(tuple(variables(left, right)), _IF_UNBOUND[node.name])
            return self._comparison(node, _TERM_COMPARISONS[node.name], left, right, control)
        self.refuse_if_not_datalog(node)
        if node.name == "\\+":
            cause = f"Prolog reads this as \\+ with {len(arguments)} arguments"
            raise self._text.refusal(node, cause, "Put a space before the bracket.")
        if not node.name.isidentifier():
            raise self._text.refusal(node, "this is not a goal", "Is a comma or a bracket astray?")
        return self.atom(node)

    def refuse_if_not_datalog(self, node: SyntaxNode) -> None:
        for cause, names in _NOT_DATALOG.items():
            if re.fullmatch(names, node.name):
                mend = f"Clauses here only say what is true. {as_real_prolog()}"
                raise self._text.refusal(node, f"{cause}, so it is not Datalog", mend)

    def atom(self, node: SyntaxNode) -> Atom:
        arguments = tuple(map(self._terms.data, node.arguments))
        return Atom(node.name, arguments, place=self._place(node), spelling=self._spelling(node))

    def _comparison(
        self, node: SyntaxNode, operator: str, left: Term, right: Term, control: Control = _PURE
    ) -> Comparison:
        return Comparison(operator, left, right, self._place(node), self._spelling(node), control)

    def constant(self, node: SyntaxNode, holds: bool) -> Comparison:
        """A goal that always holds, or never does, and prints as the node."""
        return self._comparison(node, "==" if holds else "!=", 0, 0)

    def _member(self, node: SyntaxNode) -> Comparison:
        item, items = map(self._terms.data, node.arguments)
        if items == ():
            return self.constant(node, False)
        if node.name == "member":
            return self._comparison(node, "in", item, items)
        why = "memberchk would take only the first match, where member takes each"
        control = Control(tuple(variables(item)), why, once=True)
        return self._comparison(node, "in", item, items, control)

    def _negation(self, node: SyntaxNode, context: Context) -> Goal:
        """Read \\+, not or forall. A lone goal is negated in place, and others get a helper."""
        inside = list(node.arguments)
        if node.name == "forall":  # no case of the condition fails the test
            inside[1] = negated(inside[1])
        # A variable that is bound only later is refused: the goals are in the wrong order.
        outside = {*context.before, *context.bound_after}
        shared = [variable for variable in self._terms.variables(node) if variable in outside]
        goals = self.body(inside, Context(tuple(shared)))
        spelling = self._terms.operand_spelling(inside[0], shared)
        if node.name == "forall":
            test = self._terms.operand_spelling(node.arguments[1], shared)
            spelling = _counterexample_spelling(spelling, test)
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

    def _disjunction(self, node: SyntaxNode, context: Context) -> Atom:
        """Read ; and -> as a helper with a clause for each branch.

        A branch is tried only where the conditions of the earlier ones fail.
        """
        known = [v for v in context.before if v in self._terms.variables(node)]
        inside = replace(context, before=tuple(known))
        branches, bodies, bound_in = node.operands(";"), [], []
        failed_tests: list[Goal] = []
        for branch in branches:
            tests: tuple[Goal, ...] = ()
            then = branch
            if branch.is_a("->", 2):
                condition, then = branch.arguments
                tests = self._condition(condition, self._context([], [then], inside))
            goals = self.body([then], inside)
            bodies.append((*failed_tests, *tests, *goals))
            bound_in.append([v for v in variables(*goals) if v not in known])
            if branch.is_a("->", 2) and branch is not branches[-1]:
                failed_tests.append(self._negation(negated(condition), Context(tuple(known))))
        outputs = [
            variable
            for variable in dict.fromkeys(chain(*bound_in))
            if variable in context.after
            or (context.is_a_question and all(variable in bound for bound in bound_in))
        ]
        shared = known + outputs
        call = self._helper("or", shared, node, self._terms.spelling([node], shared))
        for branch, body in zip(branches, bodies, strict=True):
            self._define(call, body, branch)
        return call

    def _condition(self, node: SyntaxNode, context: Context) -> tuple[Goal, ...]:
        """Read the condition of ->. Prolog keeps only its first answer, so it must only test."""
        goals = self.body([node], replace(context, is_a_question=False))
        for variable in variables(*goals):
            if variable in context.after and variable not in context.before:
                cause = (
                    f"this condition binds {term_text(variable)}, and -> would keep only one value"
                )
                mend = "Bind it before the condition, or write a clause for each case."
                raise self._text.refusal(node, cause, mend)
        return tuple(_as_a_test(goal, context.before) for goal in goals)

    def _aggregate(self, found: Aggregation, context: Context) -> Atom:
        """Read an aggregation as a helper aggregate. Its keys are the variables that it shares."""
        terms, first = self._terms, found.nodes[0]
        check_aggregation(found, context.before, context.after, terms)
        collected = [node for node in (found.value, found.distinct) if node]
        inside, hidden = terms.variables(found.goal, *collected), terms.variables(*found.hidden)
        keys = [variable for variable in context.before if variable in inside]
        # bagof, setof and aggregate give one answer for each value of these.
        free = [v for v in inside if v not in hidden] if found.groups else []
        # Prolog would try every value of an unbound key at once, unless it groups by that key.
        needs = tuple(key for key in keys if key not in free)
        after = frozenset([*terms.variables(*collected), *free])
        goals = list(self.body([found.goal], Context(tuple(keys), after)))
        own = [variable for variable in variables(*goals) if variable not in keys]
        keys += [variable for variable in own if variable in free]

        solution = terms.data(found.distinct) if found.distinct else tuple(own) or 0
        goals.append(Comparison("==", _CASE, solution, self._place(found.goal)))
        adds_up = found.kind in ("len_", "sum_")
        aggregate = Aggregate(
            found.kind,
            _CASE,
            may_be_zero=adds_up and not found.groups,
            counts_proofs=adds_up and not found.distinct,
        )
        if found.value:
            amount, place = terms.number(found.value), self._place(found.value)
            goals.append(Comparison("==", _AMOUNT, amount, place, None, _evaluating(amount)))
            aggregate = replace(aggregate, value=_AMOUNT, each=(_CASE if adds_up else _AMOUNT,))

        spelling = terms.spelling(found.nodes, keys, found.result)
        call = self._helper(found.kind.removesuffix("_"), keys or [0], first, spelling)
        self._define(call, tuple(goals), first._replace(end=found.nodes[-1].end), aggregate)
        why = f"{first.name} would take all its values together"
        return replace(
            call,
            arguments=(*call.arguments, terms.data(found.result)),
            lookup=True,
            control=Control(needs, why, total_goes_to=found.total_goes_to),
        )

    def _helper(
        self, kind: str, arguments: Sequence[Term], node: SyntaxNode, spelling: Spelling
    ) -> Atom:
        """A call of a new helper relation, whose name no other has."""
        where = f"{self._text.source}:{self._sentence.start}:{next(self._numbers)}"
        name = f"{self._owner}_{kind}{MADE_UP}{where}"
        return Atom(name, tuple(arguments), place=self._place(node), spelling=spelling)

    def _define(
        self,
        head: Atom,
        goals: tuple[Goal, ...],
        node: SyntaxNode,
        aggregate: Aggregate | None = None,
    ) -> None:
        """Add a clause to a helper. It is shown as the node's text."""
        head = replace(head, place=self._place(node))
        quoted = self._text.quote(node.start, node.end)
        last_line = self._text.place(node.end - 1, node.end).line
        goals = goals or (self.constant(node, True),)
        self.helpers.append(Clause(head, goals, aggregate, last_line=last_line, prolog=quoted))

    def _place(self, node: SyntaxNode) -> Place:
        return self._text.place(node.start, node.end)

    def _spelling(self, node: SyntaxNode) -> Spelling:
        return self._terms.spelling([node], self._terms.variables(node))


def _evaluating(*terms: Term) -> Control:
    """The control of a goal that does arithmetic on these terms."""
    used = tuple(variables(*terms))
    return Control(used, "arithmetic on it would throw an error", evaluates=used)


def _as_a_test(goal: Goal, outside: Sequence[Variable]) -> Goal:
    """Mark a goal of a condition as a test: run once, with its shared variables already bound."""
    control = replace(goal.control, once=True)
    shared = [v for v in variables(goal) if v in outside and v not in control.needs]
    if shared:
        why = "-> would keep only the first value that its condition finds"
        control = replace(control, needs=(*control.needs, *shared), why=why)
    return replace(goal, control=control)


def _is_negation(node: SyntaxNode) -> bool:
    return node.is_a("\\+", 1) or node.is_a("not", 1) or node.is_a("forall", 2)


def negated(node: SyntaxNode) -> SyntaxNode:
    return SyntaxNode("compound", "\\+", node.start, node.end, (node,))


def _binding_goals(nodes: Sequence[SyntaxNode]) -> Iterator[SyntaxNode]:
    """The goals, at any depth, that are in no negation and no aggregate."""
    for node in nodes:
        if node.name in (",", ";", "->") and len(node.arguments) == 2:
            yield from _binding_goals(node.arguments)
        elif not (_is_negation(node) or starts_an_aggregation(node)):
            yield node


def _counterexample_spelling(condition: Spelling, test: Spelling) -> Spelling:
    """Spells (Condition, \\+ Test). The test's slots are renumbered to follow the condition's."""
    later = [f"{{{len(condition.terms) + number}}}" for number in range(len(test.terms))]
    template = re.sub(r"(?<!\{)\{([0-9]+)\}", lambda slot: later[int(slot[1])], test.template)
    return Spelling(
        f"({condition.template}, \\+ {template})", condition.terms + test.terms, PROLOG_PRINTER
    )
