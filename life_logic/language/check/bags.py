"""Makes a Prolog aggregate mean what it does in SWI-Prolog, or else refuses it.

There, a solution counts once for each proof of it. In Datalog a relation is a set, so a count would
see that solution once. So each relation under a count that can prove one answer in two ways gets a
copy with one more argument, which records the proof: the clause that was used, and the choices made
in its body. The copy has an answer for each proof, and every engine can run it.

    side(X) :- X < 0.          side#proofs(X, [1, _]) :- X < 0.
    side(X) :- edge(X, Y).     side#proofs(X, [2, Y]) :- edge(X, Y).

A tabled or recursive relation gives each answer once in Prolog too, and so does a built-in one.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace
from itertools import combinations, count
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import Diagnostic, TextError
from life_logic.language.check.relations import Relations
from life_logic.language.check.scope import Scope
from life_logic.language.clauses import Atom, Clause, Comparison, Goal, subterms, variables
from life_logic.language.equations import Equations
from life_logic.language.sorts import Number, shared
from life_logic.language.terms import MADE_UP, UNBOUND, Between, Term, Variable, term_text

PROOFS = f"{MADE_UP}proofs"
"""The suffix of a copy's name."""

_LONGEST_LIST_SEARCHED_FOR_REPEATS = 512


class _Body(NamedTuple):
    """A clause's body, in which each goal that can give one answer twice records its proof."""

    goals: tuple[Goal, ...]
    proofs: tuple[Variable, ...]
    """The new variables that hold those proofs."""
    size: int
    """How many values the proofs hold in all."""


def counting_proofs(relations: Relations) -> list[Clause] | None:
    """The clauses, rewritten so that Prolog aggregates count each proof; None if unchanged."""
    copier = _Copier(relations)
    before = [clause for group in relations.written.values() for clause in group]
    after = [copier.counting_each_proof(clause) for clause in before]
    return None if after == before else [*after, *copier.clauses]


class _Copier:
    def __init__(self, relations: Relations) -> None:
        self.clauses: list[Clause] = []
        """The clauses of the copies made so far."""
        self._relations = relations
        self._sizes: dict[str, int] = {}

    def counting_each_proof(self, clause: Clause) -> Clause:
        aggregate = clause.aggregate
        is_called = clause.head.name in self._relations.signatures
        if not (aggregate and aggregate.counts_proofs and is_called):
            return clause
        body, case = self._body_of(clause), aggregate.counted[-1]
        if not body.proofs:
            return clause
        goals = (
            replace(goal, right=(goal.right, *body.proofs))
            if isinstance(goal, Comparison) and goal.left == case
            else goal
            for goal in body.goals
        )
        return replace(clause, body=tuple(goals))

    def _body_of(self, clause: Clause) -> _Body:
        goals: list[Goal] = []
        proofs, size = list[Variable](), 0
        for number, goal in enumerate(clause.body):
            proof = Variable(f"Proof{MADE_UP}{number}")
            if not _offers_choices(goal):
                goals.append(goal)
            elif isinstance(goal, Atom) and (its_size := self._size_of_a_proof(goal.name)):
                arguments = (*goal.arguments, proof)
                goals.append(replace(goal, name=goal.name + PROOFS, arguments=arguments))
                proofs.append(proof)
                size += its_size
            elif isinstance(goal, Comparison) and (length := self._repeating_list(goal, clause)):
                goals += _member_at(proof, goal, length)
                proofs.append(proof)
                size += 1
            else:
                goals.append(goal)
        return _Body(tuple(goals), tuple(proofs), size)

    def _size_of_a_proof(self, name: str) -> int:
        """How many values record a proof in the relation's copy; 0 if it needs no copy."""
        if name not in self._sizes:
            self._sizes[name] = 0 if self._is_a_set(name) else self._copy(name)
        return self._sizes[name]

    def _is_a_set(self, name: str) -> bool:
        relations = self._relations
        clauses = relations.written.get(name, ())
        if name == relations.goal or (name in relations.stratum_of and MADE_UP not in name):
            return True
        if any(clause.is_tabled or clause.aggregate or not clause.prolog for clause in clauses):
            return True
        return len({clause.head for clause in clauses if clause.is_fact}) == len(clauses)

    def _copy(self, name: str) -> int:
        clauses = self._relations.written[name]
        bodies = [self._body_of(clause) for clause in clauses]
        choices = [list(_choices_in(clause)) for clause in clauses]
        size = sum(body.size for body in bodies) + sum(map(len, choices))
        if len(clauses) == 1 and size == 0:
            return 0
        if size >= limits.PROOF_VALUES:
            cause = f"a proof of this can hold more than {limits.PROOF_VALUES:,} choices"
            mend = "They are counted, so make it simpler, or table it to count each answer once."
            raise TextError(Diagnostic(clauses[0].place, cause, mend))
        records = [(*chosen, *body.proofs) for chosen, body in zip(choices, bodies, strict=True)]
        for number, (clause, body) in enumerate(zip(clauses, bodies, strict=True)):
            before = (UNBOUND,) * sum(map(len, records[:number]))
            after = (UNBOUND,) * sum(map(len, records[number + 1 :]))
            proof: Term = (number + 1, *before, *records[number], *after)
            arguments = (*clause.head.arguments, proof)
            head = replace(clause.head, name=name + PROOFS, arguments=arguments)
            self.clauses.append(replace(clause, head=head, body=body.goals))
        return size + 1

    def _repeating_list(self, member: Comparison, clause: Clause) -> int:
        """The length of a member/2 goal's list if it may hold a duplicate; otherwise 0."""
        if isinstance(member.right, Between):
            return 0
        relations, name = self._relations, clause.head.name
        flat = relations.flat[name][relations.written[name].index(clause)]
        items = relations.scope_of(flat).sort_of(member.right)
        assert isinstance(items, tuple)
        is_short = len(items) <= _LONGEST_LIST_SEARCHED_FOR_REPEATS
        if is_short and all(shared(*pair) is None for pair in combinations(items, 2)):
            return 0
        return len(items)


def _offers_choices(goal: Goal) -> bool:
    """Whether Prolog may backtrack into a goal for another solution."""
    if goal.control.once:
        return False
    return not goal.negated if isinstance(goal, Atom) else goal.operator == "in"


def _choices_in(clause: Clause) -> Iterator[Variable]:
    """The variables that can take several values for one answer of the clause."""
    in_head = variables(clause.head)
    equations, seen = Equations((clause.head, *clause.body)), set(in_head)
    for goal in clause.body:
        chosen = variables(goal)
        if isinstance(goal, Atom) and goal.lookup:  # its total follows from its keys
            chosen = variables(*goal.arguments[:-1])
        for variable in chosen if _offers_choices(goal) else ():
            made_of = equations.difference(variable, 0) or {}
            if variable not in seen and not made_of.keys() <= {None, *in_head}:
                yield variable
        seen.update(variables(goal))


def _member_at(position: Variable, member: Comparison, length: int) -> Sequence[Goal]:
    """Rewrite member(X, [a, a]) as member([X, Position], [[a, 1], [a, 2]])."""
    items: Term = member.right
    taken_apart = []
    if not isinstance(items, tuple):
        items = tuple(Variable(f"{position.name}item{number}") for number in range(length))
        taken_apart = [Comparison("==", items, member.right, member.place)]
    numbered = tuple(zip(items, count(1), strict=False))
    return [*taken_apart, replace(member, left=(member.left, position), right=numbered)]


# Aggregates that are called with their result bound.

_Totals = Mapping[str, Set[tuple[int, str]]]
"""For each relation, the arguments used as an aggregate's result, each with the Prolog built-in
that receives it.
"""


def bound_total_faults(relations: Relations) -> Iterator[Diagnostic]:
    """Diagnostics for the calls with a bound result on which SWI-Prolog would misbehave.

    length/2 throws an error if it is asked about a negative number. And over no solutions,
    aggregate_all(max(X), Goal, 3) succeeds in some versions, as does the same with min.
    """
    called = (relations.written.get(name, ()) for name in relations.signatures)
    clauses = [clause for group in called for clause in group if clause.prolog]
    totals = _totals_among_the_arguments(clauses)
    for clause in clauses:
        if any(any(_totals_in(goal, totals)) for goal in clause.body):
            scope = Scope(clause, relations.sorts_on_entry(clause.head.name))
            for goal in clause.body:
                for total, taker in _totals_in(goal, totals):
                    if cause := _trouble(total, taker, goal, scope):
                        mend = "Take the total in a new variable, and compare it afterwards."
                        yield Diagnostic(goal.place, cause, mend)
                scope.learn(goal, relations.signatures)


def _trouble(total: Term, taker: str, goal: Goal, scope: Scope) -> str | None:
    is_known = not isinstance(total, Variable) or total in scope.sorts
    if taker == "length":
        sort = scope.sort_of(total) if is_known else None
        if isinstance(sort, Number) and sort.least < 0:
            return f"{term_text(total)} can be negative, and length/2 would throw an error"
    elif is_known or list(subterms(goal)).count(total) > 1:
        return (
            f"{term_text(total)} is given as a least or greatest, and over no solutions "
            "SWI-Prolog's aggregate_all would accept it"
        )
    return None


def _totals_in(goal: Goal, totals: _Totals) -> Iterator[tuple[Term, str]]:
    """A goal's terms that become an aggregate's result, each with the built-in that gets it."""
    if not isinstance(goal, Atom):
        return
    own = goal.control.total_goes_to
    for position, taker in [(-1, own)] if own else sorted(totals.get(goal.name, ())):
        parts = subterms(goal.arguments[position])
        yield from ((part, taker) for part in parts if isinstance(part, int | Variable))


def _totals_among_the_arguments(clauses: Sequence[Clause]) -> _Totals:
    totals: dict[str, set[tuple[int, str]]] = defaultdict(set)
    has_grown = True
    while has_grown:
        has_grown = False
        for clause in clauses:
            if new := set(_handed_on(clause, totals)) - totals[clause.head.name]:
                totals[clause.head.name] |= new
                has_grown = True
    return totals


def _handed_on(clause: Clause, totals: _Totals) -> Iterator[tuple[int, str]]:
    """The head arguments whose first use in the clause is as an aggregate's result."""
    used: set[Variable] = set()
    for goal in clause.body:
        for total, taker in _totals_in(goal, totals):
            for position, argument in enumerate(clause.head.arguments):
                if total in variables(argument) and total not in used:
                    yield position, taker
        used.update(variables(goal))
