"""Infers sorts: of each body's variables from left to right, and so of each relation's arguments.

pyDatalog turns a type error or a division by zero into a value, and builds any power that it is
asked for. So all of those are ruled out here, before it starts.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NoReturn

from life_logic import limits
from life_logic.errors import Diagnostic, TextError, did_you_mean
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, variables
from life_logic.language.modes import Inputs
from life_logic.language.sorts import (
    CUBE_CELL,
    ENDLESS,
    Number,
    Signature,
    Sort,
    Text,
    functor_in,
    merged,
    result_of,
    shared,
    sort_name,
    widened,
)
from life_logic.language.terms import (
    DIVISIONS,
    MADE_UP,
    MIRRORED,
    STRING,
    Arithmetic,
    Between,
    Range,
    Term,
    Variable,
    ends_of,
    functor_of,
    term_text,
)
from life_logic.world import SQUARE
from life_logic.world.grids import CUBE

_CHANGES_BEFORE_WIDENING = 24
_NARROWING_PASSES = 3


class Scope:
    """The sorts of one clause's variables, as far as its goals have been learnt."""

    def __init__(self, clause: Clause, entry: Mapping[int, Sort]) -> None:
        """`entry` has the sorts of the arguments that the caller binds."""
        self.sorts: dict[Variable, Sort] = {}
        self.misfits: list[tuple[Goal, Term, Sort]] = []
        """Each constant that can never match, with its goal and the sort expected there."""
        self._clause = clause
        self._goal: Goal = clause.head
        for position, sort in entry.items():
            self._match(clause.head.arguments[position], sort)
        self.misfits.clear()

    def learn(self, goal: Goal, signatures: Mapping[str, Signature]) -> None:
        """Update the sorts from the next flat goal. Raises `TextError` on a type error."""
        self._goal = goal
        for variable in goal.control.evaluates:
            self._number(variable)
        before = dict(self.sorts)
        if isinstance(goal, Comparison):
            self._compare(goal)
            return
        for argument, sort in zip(goal.arguments, signatures[goal.name], strict=True):
            self._match(argument, sort)
        if goal.negated:
            self.sorts = before

    def signature(self) -> Signature:
        """The sorts of the head, once all goals are learnt. An aggregate's value comes last."""
        self._goal, aggregate = self._clause.head, self._clause.aggregate
        keys = tuple(map(self.sort_of, self._clause.head.arguments))
        if aggregate is None:
            return keys
        value = Number(1, 1) if aggregate.kind == "len_" else self._number(aggregate.value)
        times = limits.STEPS_MOST if aggregate.kind in ("len_", "sum_") else 1
        ends = [value.least, value.most, value.least * times, value.most * times]
        if aggregate.may_be_zero:
            ends.append(0)
        return (*keys, Number(min(ends), max(ends), value.is_coordinate))

    def sort_of(self, term: Term) -> Sort:
        match term:
            case Variable():
                return self.sorts[term]
            case int():
                return Number(term, term)
            case tuple():
                return tuple(map(self.sort_of, term))
            case Arithmetic():
                return self._result(term)
        return Text(frozenset({str(term)}))

    def _refuse(self, cause: str, mend: str) -> NoReturn:
        raise TextError(Diagnostic(self._goal.place, cause, mend))

    def _compare(self, goal: Comparison) -> None:
        left, right = goal.left, goal.right
        if goal.operator == "in":
            member = self._member_of(right)
            if isinstance(right, tuple) and self._bound(left):
                for choice in right:
                    self._note_if_misfit(choice, self.sort_of(left))
            self._match(left, member)
            for choice in right if isinstance(right, tuple) else ():
                self._check(choice, self.sort_of(left))
        elif goal.operator == "not in":
            self._check(left, self._member_of(right))
            for choice in right if isinstance(right, tuple) else ():
                self._check(choice, self.sort_of(left))
        else:
            operator = goal.operator
            if not self._bound(right) or (self._bound(left) and not variables(right)):
                left, right, operator = right, left, MIRRORED[operator]
            if operator == "==":
                if self._bound(left):
                    self._note_if_misfit(right, self.sort_of(left))
                self._match(left, self.sort_of(right))
            else:
                self._check(left, self.sort_of(right))
            self._narrow(left, operator, right)
            self._narrow(right, MIRRORED[operator], left)

    def _bound(self, term: Term) -> bool:
        return all(variable in self.sorts for variable in variables(term))

    def _member_of(self, choices: Term) -> Sort:
        if isinstance(choices, Range | Between):
            low, high = map(self._number, ends_of(choices))
            if isinstance(choices, Range) and high.most >= limits.RANGE:
                self._refuse(
                    f"this range_ can hold {high.most + 1:,} numbers; the limit is "
                    f"{limits.RANGE:,}",
                    "Give it a smaller, fixed end.",
                )
            is_coordinate = low.is_coordinate or high.is_coordinate
            return Number(low.least, max(low.least, high.most), is_coordinate)
        items = self.sort_of(choices)
        if not isinstance(items, tuple) or functor_in(items):
            self._refuse(f"{term_text(choices)} is {sort_name(items)}, not a list", "Give a list.")
        sort: Sort | None = items[0] if items else None
        for item in items[1:]:
            sort = None if sort is None else merged(sort, item)
        if sort is None:
            self._refuse("this list is empty, or mixes kinds of value", "List values of one kind.")
        return sort

    def _match(self, term: Term, sort: Sort) -> None:
        """Record that the term has a value of this sort."""
        if isinstance(term, Variable) and term not in self.sorts:
            self.sorts[term] = sort
        elif isinstance(term, tuple) and isinstance(sort, tuple) and _have_one_shape(term, sort):
            name = 1 if functor_of(term) else 0
            if name and shared(self.sort_of(term[0]), sort[0]) is None:
                self.misfits.append((self._goal, term, sort))
            for item, item_sort in zip(term[name:], sort[name:], strict=True):
                self._match(item, item_sort)
        else:
            self._note_if_misfit(term, sort)
            if isinstance(term, Variable):
                self.sorts[term] = shared(self.sorts[term], sort) or self.sorts[term]

    def _note_if_misfit(self, term: Term, sort: Sort) -> None:
        self._check(term, sort)
        if not variables(term) and shared(self.sort_of(term), sort) is None:
            self.misfits.append((self._goal, term, sort))

    def _check(self, term: Term, sort: Sort) -> None:
        """Raise `TextError` unless the term is of the same kind as this sort."""
        if not self._bound(term) or merged(self.sort_of(term), sort) is None:
            found = "a list" if isinstance(term, tuple) else sort_name(self.sort_of(term))
            cause = f"{term_text(term)} is {found}, but {sort_name(sort)} belongs here"
            mend = (
                "Check the order of the arguments. A variable starts with a capital letter, "
                "and a cell is [Column, Row]."
            )
            if _is_an_offset(sort) and isinstance(term, str):
                cause = f"{term_text(term)} is a name, but on a wide grid no direction has one"
                mend = "There a direction is an offset, [Across, Down]."
            if sort == CUBE_CELL:
                cause = f"{term_text(term)} is not a cell of the cube"
                mend = "There a cell is [Column, Row, Layer]."
            if functor_of(term):
                cause = f"{term_text(term)} is a term, but {sort_name(sort)} belongs here"
                mend = "Prolog works out arithmetic only after `is`. A cell is [Column, Row]."
            theirs = functor_in(self.sort_of(term)) if self._bound(term) else None
            if STRING in (theirs, functor_in(sort)):
                found = "a string" if theirs == STRING else found
                cause = f"{term_text(term)} is {found}, but {sort_name(sort)} belongs here"
                mend = 'In Prolog, "n" never equals the atom n. Leave out the double quotes.'
            self._refuse(cause, mend)
        if isinstance(term, str) and isinstance(sort, Text) and sort.is_direction:
            ways = (SQUARE if sort.words <= SQUARE.steps.keys() else CUBE).steps
            if term not in ways:
                mend = f"{did_you_mean(term, ways)} The directions are {', '.join(ways)}."
                self._refuse(f"{term_text(term)} is not a direction", mend.strip())

    def _narrow(self, term: Term, operator: str, other: Term) -> None:
        """Narrow a variable's range by a comparison: after (N < 4), N is at most 3."""
        ours, theirs = self.sort_of(term), self.sort_of(other)
        if isinstance(term, Variable) and isinstance(ours, Number) and isinstance(theirs, Number):
            least, most = -ENDLESS, ENDLESS
            if operator in ("<", "<=", "=="):
                most = theirs.most - 1 if operator == "<" and theirs.most < ENDLESS else theirs.most
            if operator in (">", ">=", "=="):
                is_strict = operator == ">" and theirs.least > -ENDLESS
                least = theirs.least + 1 if is_strict else theirs.least
            if operator == "!=" and theirs.least == theirs.most:
                least = ours.least + 1 if ours.least == theirs.least else least
                most = ours.most - 1 if ours.most == theirs.most else most
            is_coordinate = operator == "==" and theirs.is_coordinate
            self.sorts[term] = shared(ours, Number(least, most, is_coordinate)) or ours

    def _number(self, term: Term) -> Number:
        sort = self.sort_of(term)
        if not isinstance(sort, Number):
            cause = f"{term_text(term)} is {sort_name(sort)}, not a number"
            mend = "Arithmetic is for numbers. Take a cell apart as [Column, Row]."
            if functor_in(sort) not in (None, STRING):
                mend = "Work it out with `is`, not =, where it gets its value."
            self._refuse(cause, mend)
        return sort

    def _result(self, term: Arithmetic) -> Number:
        left, right = self._number(term.left), self._number(term.right)
        if term.operator in DIVISIONS and right.least <= 0 <= right.most:
            cause = f"{term_text(term)} can divide by zero, and pyDatalog would not say so"
            self._refuse(cause, "Divide by something that is never 0.")
        if term.operator == "**" and not 0 <= right.least <= right.most <= 200:
            cause = f"the exponent of {term_text(term)} can be negative or huge"
            self._refuse(cause, "Keep it between 0 and 200.")
        result = result_of(term.operator, left, right)
        if max(-result.least, result.most) >= 10**limits.NUMBER_DIGITS:
            cause = f"{term_text(term)} can pass the limit of {limits.NUMBER_DIGITS} digits"
            self._refuse(cause, "Use smaller numbers.")
        return _still_endless(result, left, right)


def _is_an_offset(sort: Sort) -> bool:
    """Whether it is the sort of a wide grid's directions."""
    match sort:
        case (Number(least, most, is_coordinate=False) as across, down):
            return across == down and least == -most
    return False


def _have_one_shape(term: tuple[Term, ...], sort: tuple[Sort, ...]) -> bool:
    return len(term) == len(sort) and bool(functor_of(term)) == bool(functor_in(sort))


def _still_endless(result: Number, *operands: Number) -> Number:
    """Keep an unbounded operand's result unbounded: ENDLESS - 1 is still ENDLESS."""
    if all(one.least > -ENDLESS and one.most < ENDLESS for one in operands):
        return result
    nearly = ENDLESS // 10**9
    return Number(
        min(result.least, -ENDLESS) if result.least < -nearly else result.least,
        max(result.most, ENDLESS) if result.most > nearly else result.most,
        result.is_coordinate,
    )


def inferred(
    clauses: Sequence[Clause], given: Mapping[str, Signature], inputs: Inputs
) -> tuple[dict[str, Signature], list[Diagnostic]]:
    """Each relation's signature, and the diagnostics, from flat clauses in dependency order.

    The sorts of a relation's inputs come from its callers.
    """
    inference = _Inference(given, inputs)
    inference.grow(clauses)
    if max(inference.changes.values(), default=0) > _CHANGES_BEFORE_WIDENING:
        for _ in range(_NARROWING_PASSES):
            inference.narrow(clauses)
    return inference.signatures, list(inference.faults.values())


class _Inference:
    def __init__(self, given: Mapping[str, Signature], inputs: Inputs) -> None:
        self.signatures = dict(given)
        self.faults: dict[int, Diagnostic] = {}
        self.changes: Counter[tuple[int, str]] = Counter()
        self._inputs = inputs
        self._entries: dict[str, Signature] = {}
        """The sorts that each relation's inputs are called with."""
        self._read: set[tuple[int, str]] = set()
        self._is_stale = True

    def grow(self, clauses: Sequence[Clause]) -> None:
        """Iterate over the clauses until the sorts reach a fixed point."""
        while self._is_stale:
            self._is_stale, self._read = False, set()
            for number, clause in enumerate(clauses):
                if number in self.faults:
                    continue
                try:
                    if (found := self._signature_of(clause)) is not None:
                        self._record(self.signatures, clause.head, found)
                except TextError as error:
                    self.faults[number] = error.faults[0]

    def narrow(self, clauses: Sequence[Clause]) -> None:
        """Tighten the bounds lost to widening, as where a recursion stops at (T < 40)."""
        if self.faults:
            return
        again: dict[str, Signature] = {}
        for clause in clauses:
            if (found := self._signature_of(clause)) is not None:
                name = clause.head.name
                again[name] = _both(again.get(name, found), found, clause.head)
        self.signatures |= again

    def _signature_of(self, clause: Clause) -> "Signature | None":
        """The sorts of a clause's head; None if it needs a sort that is not known yet."""
        name, entry = clause.head.name, {}
        if name in self._inputs:
            if (sorts := self._look_up(self._entries, name)) is None:
                return None
            entry = dict(zip(sorted(self._inputs[name]), sorts, strict=True))
        scope = Scope(clause, entry)
        for goal in clause.body:
            if isinstance(goal, Atom):
                if goal.name in self._inputs:
                    passed = (goal.arguments[i] for i in sorted(self._inputs[goal.name]))
                    self._record(self._entries, goal, tuple(map(scope.sort_of, passed)))
                if self._look_up(self.signatures, goal.name) is None:
                    if goal.negated:
                        continue
                    return None
            scope.learn(goal, self.signatures)
        found = scope.signature()
        if clause.aggregate and clause.aggregate.may_be_zero:  # it has a value for any key
            return tuple(entry.get(position, sort) for position, sort in enumerate(found))
        return found

    def _look_up(self, table: dict[str, Signature], name: str) -> "Signature | None":
        self._read.add((id(table), name))
        return table.get(name)

    def _record(self, table: dict[str, Signature], atom: Atom, sorts: Signature) -> None:
        key, before = (id(table), atom.name), table.get(atom.name)
        now = sorts if before is None else _both(before, sorts, atom)
        if before is not None and self.changes[key] >= _CHANGES_BEFORE_WIDENING:
            now = tuple(widened(*pair) for pair in zip(before, now, strict=True))
        if now != before:
            table[atom.name] = now
            if key in self._read:
                self._is_stale = True
                self.changes[key] += 1


def _both(before: Signature, now: Signature, atom: Atom) -> Signature:
    if isinstance(both := merged(before, now), tuple):
        return both
    name = "this" if MADE_UP in atom.name else atom.name
    cause = (
        f"{name} holds ({', '.join(map(sort_name, now))}) here, "
        f"but ({', '.join(map(sort_name, before))}) elsewhere"
    )
    raise TextError(Diagnostic(atom.place, cause, "Keep each argument to one kind of value."))
