"""Rebuilds proofs on demand. pyDatalog keeps none, so each clause's body is asked again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from life_logic.datalog.database import Row
from life_logic.datalog.model import Model
from life_logic.datalog.order import Ordering
from life_logic.datalog.solver import Bindings
from life_logic.language.clauses import (
    Atom,
    Clause,
    Comparison,
    Goal,
    atoms,
    substituted,
    variables,
    with_values,
)
from life_logic.language.equations import implied_values
from life_logic.language.terms import MADE_UP, UNBOUND, Term, Value, Variable
from life_logic.provenance.proof import Proof
from life_logic.world import Cell, in_reading_order
from life_logic.world.grids import CUBE

_MOST_ATTEMPTS, _MOST_CASES, _MOST_RECURSIVE_FAILURES = 8, 26, 12
_MOST_CASES_UNFOLDED = 8
_WAYS = {direction: place for place, direction in enumerate(CUBE.steps)}
_GEOMETRY = ("cell", "neighbour")


class _Progress(NamedTuple):
    """How far a body gets: its first `reached` goals hold, in each of these ways."""

    goals: tuple[Goal, ...]
    reached: int
    ways: list[Bindings]


class Prover:
    """Proves and disproves goals about the world that its model holds."""

    def __init__(
        self,
        model: Model,
        generation: int,
        origin: Callable[[int, Cell], tuple[Proof, ...]],
        opens_the_library: bool = True,
        folds: bool = False,
    ) -> None:
        """`origin(ago, cell)` gives the proof of a cell's state `ago` generations back.

        `folds` is for a wide neighbourhood, whose cells are too many to go through in a proof.
        """
        self._model, self._relations = model, model.linked.relations
        self._ordering = Ordering(self._relations, model.linked.facts)
        self._generation, self._origin = generation, origin
        self._opens_the_library, self._folds = opens_the_library, folds
        self._shown: set[Goal] = set()
        self._recursive_failures = 0

    def proof(self, goal: Goal, bindings: Bindings) -> Proof:
        """Why the goal holds, or why not. It may have unbound variables only if it fails."""
        ground = with_values(goal, bindings)
        holds = bool(self._model.solve((goal,), bindings))
        node = Proof("comparison", str(ground), holds, self._generation)
        if isinstance(ground, Comparison):
            return node
        if not (self._opens_the_library or ground.name in self._model.linked.own.flat):
            return replace(node, kind="fact" if holds != ground.negated else "absence")
        atom, is_true = replace(ground, negated=False), holds != ground.negated
        clauses = self._clauses(atom.name)
        if all(clause.is_fact for clause, _ in clauses):
            return self._fact(node, atom, is_true)
        if atom.lookup:
            return self._aggregate(node, atom)
        if is_true:
            found = self._derivation(replace(node, goal=str(atom), holds=True), atom)
            return replace(node, kind="failure", premises=(found,)) if ground.negated else found
        node = replace(node, kind="absence" if ground.negated else "failure")
        if atom.name in self._relations.stratum_of and atom not in self._shown:
            self._recursive_failures += 1
            if self._recursive_failures > _MOST_RECURSIVE_FAILURES:
                return replace(node, note="no round derives it")
        return self._opened(
            node, atom, lambda: [a for pair in clauses for a in self._attempts(atom, *pair)]
        )

    def _clauses(self, name: str) -> list[tuple[Clause, Clause]]:
        """A relation's clauses, as pairs of the written form and the form that proofs show."""
        relations = self._relations
        pairs = zip(relations.written.get(name, ()), relations.flat.get(name, ()), strict=True)
        return [(written, written if written.prolog else flat) for written, flat in pairs]

    def _opened(self, node: Proof, atom: Atom, premises: Callable[[], Sequence[Proof]]) -> Proof:
        if atom.name in _GEOMETRY:
            return replace(node, note="geometry")
        if atom in self._shown:
            return replace(node, note="as above")
        self._shown.add(atom)
        return replace(node, premises=tuple(premises()))

    def _fact(self, node: Proof, atom: Atom, is_true: bool) -> Proof:
        written = next((fact for fact, _ in self._clauses(atom.name) if fact.head == atom), None)
        node = replace(node, kind="fact" if is_true else "absence", clause=written)
        ages = {"alive": 0, "further_state": 0, "was_alive": 1}
        ago = atom.arguments[1] if atom.name == "alive_ago" else ages.get(atom.name)
        if not isinstance(ago, int) or variables(atom):
            return node
        cell = cast(Cell, atom.arguments[0])
        supports = (cell,) if is_true and atom.name == "alive" else ()
        return replace(node, premises=self._origin(ago, cell), supports=supports)

    def _derivation(self, node: Proof, atom: Atom) -> Proof:
        ways = (
            (written, flat, solution)
            for written, flat in self._clauses(atom.name)
            if (given := _matched(flat.head.arguments, atom.arguments)) is not None
            for solution in self._solutions(flat.body, given)
        )
        if atom.name in self._relations.stratum_of:
            # The earliest premises make a proof that is well founded, and as shallow as any.
            written, flat, bindings = min(list(ways), key=lambda way: self._last_round(*way[1:]))
        else:
            written, flat, bindings = next(ways)
        node = replace(
            node,
            kind="clause" if flat.body else "fact",
            clause=written,
            bindings=_own(written, bindings),
        )
        return self._opened(node, atom, lambda: self._premises(flat.body, bindings))

    def _last_round(self, clause: Clause, bindings: Bindings) -> int:
        """The round by which the clause's recursive premises had all appeared."""
        stratum = self._relations.stratum_of[clause.head.name]
        rounds = [
            fixpoint.round_of.get((atom.name, cast(Row, substituted(atom.arguments, bindings))), -1)
            for atom in atoms(clause.body)
            if atom.name in stratum.names and not atom.negated
            for fixpoint in self._model.solver.fixpoints
        ]
        return max(rounds, default=-1)

    def _premises(self, goals: Sequence[Goal], bindings: Bindings) -> tuple[Proof, ...]:
        return tuple(self.proof(goal, bindings) for goal in goals if not _is_made_up(goal))

    def _attempts(self, atom: Atom, written: Clause, flat: Clause) -> list[Proof]:
        """Failed attempts at a clause: the bindings that get furthest, and the goal that fails."""
        given = _matched(flat.head.arguments, atom.arguments)
        if given is None or not flat.body:
            return []
        given = implied_values(flat.body, given)
        goals, reached, ways = self._furthest(flat.body, given)
        if self._folds and len(ways) > 1 and reached < len(goals):
            # To find the count and miss it in the list is shorter than to try each listed count.
            failed_first = (goals[reached], *goals[:reached], *goals[reached + 1 :])
            other = self._furthest(failed_first, given)
            if other.reached and len(other.ways) < len(ways):
                goals, reached, ways = other
        most = 1 if self._folds and len(ways) > _MOST_ATTEMPTS else _MOST_ATTEMPTS
        attempts = [
            Proof(
                "attempt",
                str(atom),
                False,
                self._generation,
                written,
                _own(written, way),
                self._premises(goals[: reached + 1], way),
            )
            for way in ways[:most]
        ]
        if reached == len(goals) and flat.aggregate:
            return [replace(one, note="it holds, but leads to another value") for one in attempts]
        if len(ways) > most:
            attempts[-1] = replace(
                attempts[-1], note=f"{len(ways) - most} more ways fail at the same goal"
            )
        return attempts

    def _furthest(self, body: tuple[Goal, ...], given: Bindings) -> _Progress:
        goals = self._ordering.readable(body, set(map(Variable, given)))
        reached, ways = 0, list[Bindings]([given])
        while reached < len(goals) and (further := self._solutions(goals[: reached + 1], given)):
            reached, ways = reached + 1, further
        return _Progress(goals, reached, ways)

    def _aggregate(self, node: Proof, atom: Atom) -> Proof:
        ((written, flat),) = self._clauses(atom.name)
        keys, value = atom.arguments[:-1], Variable("TheValue")
        spelling = atom.spelling and replace(
            atom.spelling, terms=(*atom.spelling.terms[:-1], value)
        )
        actual = replace(atom, arguments=(*keys, value), spelling=spelling)
        if not node.holds:
            found = [] if variables(*keys) else self._model.solve((actual,))
            node = replace(node, kind="failure")
            if found:
                return replace(node, premises=(self.proof(actual, found[0]),))
            return self._opened(node, actual, lambda: self._attempts(actual, written, flat))
        given = _matched(flat.head.arguments, keys) or {}
        counted = flat.aggregate.counted if flat.aggregate else []
        ways = self._solutions(flat.body, given)
        cases = list({tuple(way[v.name] for v in counted): way for way in ways}.values())

        def case(way: Bindings) -> Proof:
            premises = self._premises(flat.body, way)
            own = {name: value for name, value in _own(written, way).items() if name not in given}
            return Proof(
                "case",
                written.printer.conjunction.join(premise.goal for premise in premises),
                True,
                self._generation,
                None,
                own,
                premises,
            )

        node = replace(node, kind="aggregate", clause=written, bindings=_own(written, given))
        if self._folds and len(cases) > _MOST_CASES_UNFOLDED:
            live = () if atom in self._shown else self._live_cells_in(flat.body, cases)
            self._shown.add(atom)
            return replace(node, note=f"{len(cases):,} cases", supports=live, folded=len(cases))
        if len(cases) > _MOST_CASES:
            node = replace(node, note=f"the first {_MOST_CASES} of {len(cases)}")
        return self._opened(node, atom, lambda: list(map(case, cases[:_MOST_CASES])))

    def _live_cells_in(self, body: Sequence[Goal], cases: Sequence[Bindings]) -> tuple[Cell, ...]:
        """The live cells that the proofs of these cases would show."""
        aside = Prover(self._model, self._generation, lambda ago, cell: (), folds=True)
        live: set[Cell] = set()
        for goal in atoms(body):
            if goal.name == "alive" and not goal.negated:
                live.update(cast(Cell, substituted(goal.arguments[0], way)) for way in cases)
            elif not goal.negated and "alive" in self._relations.used_by([goal.name]):
                nodes = (node for way in cases for node in aside.proof(goal, way).walk())
                live.update(cell for node in nodes for cell in node.supports)
        return tuple(in_reading_order(live))

    def _solutions(self, goals: tuple[Goal, ...], given: Bindings) -> list[Bindings]:
        found = self._model.solve(goals, given) if goals else [{}]
        return [{**given, **way} for way in sorted(found, key=_clockwise)]


def _clockwise(bindings: Bindings) -> list[tuple[int, Value]]:
    """A deterministic sort key for solutions, with directions clockwise from north."""
    return sorted(
        ((0 if value in _WAYS else 1, _WAYS.get(str(value), value)) for value in bindings.values()),
        key=lambda item: item[0],
    )


def _own(written: Clause, bindings: Bindings) -> Bindings:
    """The bindings of the variables that the clause's author named."""
    names = [variable.name for variable in variables(written.head, *written.body)]
    shown = (name for name in names if MADE_UP not in name)
    return {name: bindings[name] for name in shown if bindings.get(name, UNBOUND) != UNBOUND}


def _is_made_up(goal: Goal) -> bool:
    """Whether the Prolog reader generated this goal, to tell an aggregate's cases apart."""
    if not isinstance(goal, Comparison) or goal.spelling:
        return False
    return goal.right == UNBOUND or any(MADE_UP in v.name for v in variables(goal.left))


def _matched(pattern: Term, term: Term) -> dict[str, Value] | None:
    """The bindings that make a head's pattern equal to the known parts of a term, if any do."""
    bindings: dict[str, Value] = {}

    def fits(part: Term, value: Term) -> bool:
        if isinstance(part, tuple) and isinstance(value, tuple):
            return all(map(fits, part, value))
        if variables(value):
            return True
        if isinstance(part, Variable):
            return bindings.setdefault(part.name, cast(Value, value)) == value
        return part == value

    return bindings if fits(pattern, term) else None
