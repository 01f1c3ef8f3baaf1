"""Semi-naive evaluation of recursive strata.

pyDatalog can hang on recursion, so it never sees any. For each recursive relation it sees tables of
facts instead: all that are known, the last round's new ones, and for a relation with inputs, the
inputs that have been asked about.

Each round asks pyDatalog only for what follows from the previous round's new facts. A stratum with
clocks (time arguments) is evaluated one time step after another, up to the latest time queried.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import NoReturn, cast

from life_logic import limits
from life_logic.datalog.linking import Facts
from life_logic.datalog.nearness import implied_goals
from life_logic.datalog.order import NEW, Cost, Ordering
from life_logic.datalog.table import Pattern, Row, Table
from life_logic.errors import LimitError
from life_logic.language.check.relations import Relations
from life_logic.language.check.strata import Stratum
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, atoms, variables
from life_logic.language.equations import Equations
from life_logic.language.sorts import Number, Signature, Sort
from life_logic.language.terms import MADE_UP, Term, Value, Variable
from life_logic.progress import heartbeat

KNOWN, WANTED, NEWLY_WANTED, VALUE = " (known)", " (wanted)", f" (wanted){NEW}", " (value)"

_NOW = Variable(f"Now{MADE_UP}")

Round = dict[str, list[Row]]
"""The facts that a round adds, by relation."""


# Rewriting a recursive clause into the queries of one round.


@dataclass(frozen=True)
class Questions:
    """The queries for one clause. With clocks, `whole` and `from_new` take a time first."""

    name: str
    whole: Clause
    """Derives everything that the clause can from the known facts."""
    from_new: tuple[Clause, ...]
    """The delta variants: each derives what follows using one of the last round's new facts."""
    calls: Clause | None
    """Makes the clause's recursive calls for the newly wanted inputs, so that they are recorded."""
    first_times: Clause | None
    """Finds the times at which the clause may hold without any earlier recursive fact."""
    delays: tuple[tuple[str, int], ...]
    """The body's recursive relations, each with how many time steps later the head is."""
    view: Clause | None
    """An aggregate over the known facts, which `whole` looks up."""


def _questions_for(stratum: Stratum, relations: Relations, kept: Set[str]) -> list[Questions]:
    """The queries for each clause of a stratum. `kept` names the materialised lower relations."""
    return [
        _questions(clause, stratum, relations, {*stratum.names, *kept})
        for name in stratum.names
        for clause in relations.flat[name]
    ]


def _questions(
    clause: Clause, stratum: Stratum, relations: Relations, tabled: Set[str]
) -> Questions:
    name, head, aggregate = clause.head.name, clause.head, clause.aggregate
    layer = next(layer for layer in stratum.layers if name in layer)
    inputs = tuple(head.arguments[i] for i in sorted(relations.inputs.get(name, ())))
    guard = (Atom(name + WANTED, inputs),) if inputs else ()
    implied = implied_goals(clause, relations)
    body = tuple(_from_table(goal, KNOWN, tabled) for goal in clause.body)
    inner = [
        i for i, g in enumerate(clause.body) if isinstance(g, Atom) and g.name in stratum.names
    ]
    recursive = atoms(clause.body[i] for i in inner)

    def variant(arguments: tuple[Term, ...], goals: tuple[Goal, ...]) -> Clause:
        """A query that derives the clause's facts."""
        return replace(clause, head=replace(head, arguments=arguments), body=goals, aggregate=None)

    def helper(arguments: tuple[Term, ...], goals: tuple[Goal, ...]) -> Clause:
        return Clause(Atom(name, arguments, place=clause.place), goals)

    view = None
    goals = (*guard, *body, *implied)
    if aggregate:
        view = Clause(replace(head, name=name + VALUE), body + implied, aggregate)
        head = replace(head, arguments=(*head.arguments, Variable(f"Value{MADE_UP}")))
        goals = (*guard, Atom(view.head.name, head.arguments, lookup=True))
    from_new = [
        (*guard, *body[:i], _from_table(clause.body[i], NEW, tabled), *body[i + 1 :], *implied)
        for i, atom in zip(inner, recursive, strict=True)
        if atom.name in layer and not (atom.negated or aggregate)
    ]

    calls = None
    callers = [i for i, atom in zip(inner, recursive, strict=True) if atom.name in relations.inputs]
    if callers:
        newly = tuple(replace(goal, name=name + NEWLY_WANTED) for goal in guard)
        prefix = clause.body[: callers[-1] + 1]
        # With every variable in its head, pyDatalog cannot stop at the first answer.
        calls = helper(tuple(variables(*newly, *prefix)), (*newly, *prefix))

    if not stratum.clocks:
        variants = tuple(variant(head.arguments, goals) for goals in from_new)
        return Questions(name, variant(head.arguments, goals), variants, calls, None, (), view)

    time = head.arguments[stratum.clocks[name].position]
    timed, now = (_NOW, *head.arguments), Comparison("==", time, _NOW)
    first_times = None
    if aggregate and aggregate.may_be_zero:
        first_times = helper((time,), guard)
    elif all(atom.negated for atom in recursive):
        rest = tuple(goal for i, goal in enumerate(body) if i not in inner)
        first_times = helper((time,), (*guard, *rest))
    return Questions(
        name,
        variant(timed, (now, *goals)),
        tuple(variant(timed, (now, *goals)) for goals in from_new),
        calls,
        first_times,
        tuple(_delays(clause, recursive, stratum)),
        view,
    )


def _from_table(goal: Goal, suffix: str, tabled: Set[str]) -> Goal:
    if isinstance(goal, Atom) and goal.name in tabled:
        return replace(goal, name=goal.name + suffix)
    return goal


def _delays(clause: Clause, recursive: list[Atom], stratum: Stratum) -> Iterator[tuple[str, int]]:
    equations, ours = Equations(clause.body), stratum.clocks[clause.head.name]
    for atom in recursive:
        theirs = stratum.clocks[atom.name]
        growth = equations.constant_difference(
            clause.head.arguments[ours.position], atom.arguments[theirs.position]
        )
        if not atom.negated:
            yield atom.name, (growth or 0) + ours.shift - theirs.shift


# Running the rounds.


class Fixpoint:
    def __init__(
        self,
        stratum: Stratum,
        relations: Relations,
        questions: Sequence[Questions],
        kept: Sequence[str],
        ask: Callable[[Clause, Row], list[Row]],
    ) -> None:
        """`ask` takes a clause and its first head arguments, and returns rows of the others."""
        self._stratum, self._relations, self._ask = stratum, relations, ask
        self._questions, self._kept = questions, kept
        self._inputs = {name: sorted(relations.inputs.get(name, ())) for name in stratum.names}
        self.is_busy = False
        self.forget()

    def forget(self) -> None:
        """Discard everything derived, as when the facts of a lower stratum change."""
        self.rounds: list[Round] = []
        self.round_of: dict[tuple[str, Row], int] = {}
        self._tables: dict[str, Table] = defaultdict(Table)
        self._within_limits: dict[Sort, set[Value]] = defaultdict(set)
        self._missing: dict[str, Table] = {}
        self._horizon = self._latest_asked = -inf

    def suppliers(self) -> Iterator[tuple[str, Callable[[Pattern], Iterable[Row]]]]:
        """The name of each table that pyDatalog may query, with its look-up function."""
        for name in self._stratum.names:
            yield name, partial(self._noting_the_call, name)
            for suffix in KNOWN, NEW, WANTED, NEWLY_WANTED:
                yield name + suffix, partial(self._rows_like, name + suffix)
        for name in self._kept:
            yield name + KNOWN, partial(self._rows_like, name + KNOWN)

    @property
    def is_behind(self) -> bool:
        """Whether a call has been made that the tables do not cover yet."""
        return bool(self._missing) or self._latest_asked > self._horizon

    def catch_up(self, cells_in_play: int) -> None:
        """Derive the facts for all pending calls, and for any calls that those lead to."""
        self._most_rounds = limits.ROUNDS_BASE + cells_in_play
        self._most_facts = min(
            limits.FACTS_BASE + limits.FACTS_PER_CELL * cells_in_play, limits.FACTS_MOST
        )
        self.is_busy, self._call_rounds = True, 0
        try:
            self._keep_what_is_below()
            while self.is_behind:
                while self._missing:
                    self._want(self._missing)
                self._horizon = self._latest_asked
                self._derive()
                # The new facts may carry a clause on to a call that it could not reach before.
                self._want({name: self._tables[name + WANTED] for name in self._inputs})
        except BaseException:
            self.forget()
            raise
        finally:
            self.is_busy = False

    def _rows_like(self, name: str, pattern: Pattern) -> Sequence[Row]:
        return self._tables[name].like(pattern)

    def _noting_the_call(self, name: str, pattern: Pattern) -> Sequence[Row]:
        inputs = cast(Row, tuple(pattern[position] for position in self._inputs[name]))
        if inputs and inputs not in self._tables[name + WANTED]:
            self._missing.setdefault(name, Table()).add([inputs])
        clock, moment = self._stratum.clocks.get(name), inf
        if clock and isinstance(time := pattern[clock.position], int):
            moment = time + clock.shift
        if not self.is_busy:  # the stratum's own calls are never later in time than the outer one
            self._latest_asked = max(self._latest_asked, moment)
        return self._rows_like(name + KNOWN, pattern)

    def _keep_what_is_below(self) -> None:
        for name in self._kept:
            if name + KNOWN not in self._tables:
                arity = len(self._relations.signatures[name])
                atom = Atom(name, tuple(Variable(f"X{i}") for i in range(arity)))
                self._tables[name + KNOWN] = Table(self._ask(Clause(atom, (atom,)), ()))

    def _want(self, inputs: dict[str, Table]) -> None:
        """Mark these inputs as wanted, and record the further calls that their clauses make."""
        self._missing, self._call_rounds = {}, self._call_rounds + 1
        for name in self._inputs:
            rows = list(inputs.get(name, ()))
            self._tables[name + WANTED].add(rows)
            self._tables[name + NEWLY_WANTED] = Table(rows)
            sorts = tuple(self._relations.signatures[name][i] for i in self._inputs[name])
            self._check_numbers(name, rows, sorts)
            self._check_growth(name, self._call_rounds, len(self._tables[name + WANTED]))
        for questions in self._questions:
            is_wanted = not self._inputs[questions.name] or inputs.get(questions.name)
            if questions.calls and is_wanted:
                self._ask(questions.calls, ())

    def _derive(self) -> None:
        self.rounds, self.round_of = [], {}
        self._tables |= {name + KNOWN: Table() for name in self._inputs}
        clocks = self._stratum.clocks
        if not clocks:
            self._complete(self._stratum.layers[0], None)
            return
        moments = {
            cast(int, time) + clocks[questions.name].shift
            for questions in self._questions
            if questions.first_times
            for (time,) in self._ask(questions.first_times, ())
        }
        while moments and (now := min(moments)) <= self._horizon:
            first_round = len(self.rounds)
            for layer in self._stratum.layers:
                self._complete(layer, now)
            grown = {name for added in self.rounds[first_round:] for name in added}
            moments |= {
                now + delay for q in self._questions for name, delay in q.delays if name in grown
            }
            moments.remove(now)

    def _complete(self, layer: Sequence[str], moment: int | None) -> None:
        """Take one layer to its fixed point, at one moment if there are clocks."""
        questions = [one for one in self._questions if one.name in layer]
        asked = [(one.name, one.whole) for one in questions]
        while added := self._next_round(asked, moment):
            self._tables |= {name + NEW: Table(added.get(name, ())) for name in layer}
            asked = [(one.name, clause) for one in questions for clause in one.from_new]

    def _next_round(self, asked: Sequence[tuple[str, Clause]], moment: int | None) -> Round:
        heartbeat()
        found: Round = {}
        for name, clause in asked:
            time = () if moment is None else (moment - self._stratum.clocks[name].shift,)
            found.setdefault(name, []).extend(self._ask(clause, time))
        new = {name: self._tables[name + KNOWN].add(rows) for name, rows in found.items()}
        added = {name: rows for name, rows in new.items() if rows}
        for name, rows in added.items():
            self.round_of |= {(name, row): len(self.rounds) for row in rows}
            self._check_numbers(name, rows, self._relations.signatures[name])
            self._check_growth(name, len(self.rounds) + 1, len(self.round_of))
        if added:
            self.rounds.append(added)
        return added

    def _check_numbers(self, name: str, rows: Sequence[Row], sorts: Signature) -> None:
        for position, sort in enumerate(sorts):
            unchecked = {row[position] for row in rows} - self._within_limits[sort]
            if any(_is_huge(value, sort) for value in unchecked):
                self._stop(name, f"{limits.RECURSIVE_NUMBER:,} for a number")
            self._within_limits[sort] |= unchecked

    def _check_growth(self, name: str, rounds: int, facts: int) -> None:
        if rounds > self._most_rounds:
            self._stop(name, f"{self._most_rounds:,} rounds")
        if facts > self._most_facts:
            self._stop(name, f"{self._most_facts:,} facts")

    def _stop(self, name: str, limit: str) -> NoReturn:
        name = next(one for one in (name, *self._inputs) if MADE_UP not in one)
        raise LimitError(
            f"{self._relations.flat[name][0].place}: the recursion of {name} keeps growing, and "
            f"was stopped at the limit of {limit}. Give it an end, such as a test that a number "
            "is below 10."
        )


def _is_huge(value: Value, sort: Sort) -> bool:
    """Whether a value is over the limit. Coordinates have a higher one, to allow for HashLife."""
    if isinstance(value, tuple) and isinstance(sort, tuple):
        return any(map(_is_huge, value, sort))
    if isinstance(value, int) and isinstance(sort, Number) and sort.is_coordinate:
        return value.bit_length() > limits.TREE_LEVELS
    return isinstance(value, int) and abs(value) >= limits.RECURSIVE_NUMBER


# Separating the recursive strata from the clauses that pyDatalog runs.


def without_recursion(
    relations: Relations, facts: Facts, ask: Callable[[Clause, Row], list[Row]]
) -> tuple[Relations, list[Fixpoint]]:
    """Replace the recursive relations by tables. Also returns the fixpoints that fill them."""
    flat = {n: group for n, group in relations.flat.items() if n not in relations.stratum_of}
    signatures, inputs, fixpoints = dict(relations.signatures), dict(relations.inputs), []
    ordering, taken = Ordering(relations, facts), set[str]()
    for stratum in relations.strata:
        if stratum.names[0] not in signatures:  # it has inputs, and nothing calls it
            continue
        kept = sorted(_worth_keeping(stratum, relations, ordering) - taken)
        taken.update(kept)
        questions = _questions_for(stratum, relations, set(kept))
        fixpoints.append(Fixpoint(stratum, relations, questions, kept, ask))
        signatures |= {name + KNOWN: signatures[name] for name in kept}
        for name in stratum.names:
            wanted = tuple(signatures[name][i] for i in sorted(inputs.get(name, ())))
            signatures |= dict.fromkeys([name + KNOWN, name + NEW], signatures[name])
            signatures |= dict.fromkeys([name + WANTED, name + NEWLY_WANTED], wanted)
        for one in questions:
            if one.view:
                flat[one.view.head.name] = (one.view,)
                signatures[one.view.head.name] = signatures[one.name]
                if one.name in inputs:
                    inputs[one.view.head.name] = inputs[one.name]
    return replace(relations, flat=flat, signatures=signatures, inputs=inputs, strata=()), fixpoints


def _worth_keeping(stratum: Stratum, relations: Relations, ordering: Ordering) -> set[str]:
    """The lower relations to materialise, not derive each round: those linear in live cells."""
    return {
        atom.name
        for clause in relations.clauses_of(stratum.names)
        for atom in atoms(clause.body)
        if not all(one.is_fact for one in relations.flat.get(atom.name, ()))
        and atom.name not in relations.inputs
        and relations.used_by([atom.name]).isdisjoint(relations.stratum_of)
        and ordering.cost(atom.name, (False,) * len(atom.arguments)) <= Cost(1)
    }
