"""A static check of how far a program looks. It errs only towards calling a program non-local.

Each cell variable gets a distance: the most steps it can lie from the cell whose fate is being
decided. Distances spread through `neighbour` and through the relations built on it. A program is
local when every cell it looks at is within one step and it treats cells as opaque.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from math import inf

from life_logic import limits
from life_logic.datalog.rulebook import with_rule_files
from life_logic.errors import Fault, Place
from life_logic.language.check import Relations
from life_logic.language.clauses import (
    Atom,
    Clause,
    Comparison,
    Goal,
    Term,
    Variable,
    parts,
    subterms,
    variables,
)
from life_logic.language.program import GOAL, Program, relations_of
from life_logic.language.sorts import sorts_of

Distances = dict[Term, float]


@dataclass(frozen=True)
class Locality:
    reach: int | None
    """How many steps away the program can look; None if there is no limit."""
    reason: Fault | None
    """Why it is not local; None if it is."""
    tells_cells_apart: Fault | None
    """Where it can notice that two directions lead to one cell, as they do on a tiny torus."""
    looks_back: Fault | None
    """Where it asks who sees a cell, which on a twisted board is not whom the cell sees."""
    may_feel_edges: Fault | None
    """Where it uses a neighbour that is not alive, so a missing one may differ from a dead one."""


@lru_cache(maxsize=64)
def locality(program: Program) -> Locality:
    """How far the program looks, and which boards can tell it from its truth table."""
    survey = _Survey(with_rule_files(program, ("counting.dl",)), set(relations_of(program).written))
    survey.visit(GOAL, (0,), None)
    reason = max(survey.findings, key=lambda finding: finding[0], default=(1, None))
    return Locality(
        max(1, int(reason[0])) if reason[0] <= limits.REACH else None,
        reason[1],
        survey.tells_cells_apart,
        survey.looks_back,
        survey.may_feel_edges,
    )


class _Survey:
    def __init__(self, relations: Relations, own: set[str]) -> None:
        self._relations, self._own = relations, own
        self._visited: set[tuple[str, tuple[float, ...]]] = set()
        self._links: dict[str, dict[tuple[int, int], float]] = {"neighbour": {(0, 2): 1, (2, 0): 1}}
        self.findings: list[tuple[float, Fault]] = []
        self.tells_cells_apart: Fault | None = None
        self.looks_back: Fault | None = None
        self.may_feel_edges: Fault | None = None

    def visit(self, name: str, distances: tuple[float, ...], caller: Place | None) -> None:
        """Look through a relation's clauses, given how far away each of its arguments is."""
        if (name, distances) in self._visited:
            return
        self._visited.add((name, distances))
        for clause in self._relations.flat[name]:
            cells = self._cells(clause)
            known = self._spread(clause, dict(zip(clause.head.arguments, distances, strict=False)))
            if _compares_cells(clause, cells):
                self.tells_cells_apart = Fault(clause.place, "this clause compares or counts cells")
            for goal in (clause.head, *clause.body):
                # A finding inside the counting clauses is blamed on the goal that led there.
                place = goal.place if name in self._own or caller is None else caller
                if _takes_cells_apart(goal, cells):
                    self._find(inf, place, "names a cell, takes one apart or puts cells in order")
                elif isinstance(goal, Atom) and goal is not clause.head:
                    away = tuple(known.get(argument, inf) for argument in goal.arguments)
                    self._look(goal, away, clause, place)

    def _look(self, atom: Atom, away: tuple[float, ...], clause: Clause, place: Place) -> None:
        if atom.name in self._relations.flat:
            self.visit(atom.name, away, place)
        elif atom.name == "neighbour":
            self._note_distance(min(away[0], away[2]) + 1, place)
            if away[0] != 0:
                self.looks_back = Fault(place, "this asks who has the cell as a neighbour")
            if Atom("alive", (atom.arguments[2 if away[0] == 0 else 0],)) not in clause.body:
                self.may_feel_edges = Fault(
                    place, "this can tell a missing neighbour from a dead one"
                )
        elif atom.name in ("cell", "alive", "was_alive"):
            self._note_distance(away[0], place)
            if atom.name == "was_alive":
                self._find(1, place, "uses was_alive, so it depends on an earlier generation")

    def _note_distance(self, distance: float, place: Place) -> None:
        if distance == inf:
            self._find(inf, place, "looks at a cell that can be anywhere on the board")
        elif distance > 1:
            self._find(distance, place, f"looks at cells {int(distance)} steps away")

    def _find(self, distance: float, place: Place, what: str) -> None:
        self.findings.append((distance, Fault(place, f"not local: this {what}")))

    def _cells(self, clause: Clause) -> set[Variable]:
        sorts = sorts_of(clause.body, self._relations.signatures)
        return {variable for variable, sort in sorts.items() if isinstance(sort, tuple)}

    def _spread(self, clause: Clause, start: Distances) -> Distances:
        """Shortest distances from those given, along the links that the body makes."""
        known: Distances = {t: far for t, far in start.items() if isinstance(t, Variable)}
        links = list(self._body_links(clause))
        changed = True
        while changed:
            changed = False
            for one, other, length in links:
                if known.get(one, inf) + length < known.get(other, inf):
                    known[other], changed = known[one] + length, True
        # Beyond the limit all distances are alike, which keeps the survey finite and quick.
        return {term: far for term, far in known.items() if far <= limits.REACH}

    def _body_links(self, clause: Clause) -> Iterator[tuple[Term, Term, float]]:
        for goal in clause.body:
            if isinstance(goal, Atom) and not goal.negated:
                for (i, j), length in self._links_of(goal.name).items():
                    yield goal.arguments[i], goal.arguments[j], length
            elif isinstance(goal, Comparison) and goal.operator == "==":
                ends = [side for side in parts(goal) if isinstance(side, Variable)]
                yield from ((one, other, 0) for one, other in permutations(ends, 2))

    def _links_of(self, name: str) -> dict[tuple[int, int], float]:
        """How far apart two of a relation's arguments can be, in the worst of its clauses."""
        if name not in self._links:
            links: dict[tuple[int, int], float] = {}
            for clause in self._relations.flat.get(name, ()):
                head = clause.head.arguments
                spread = [self._spread(clause, {argument: 0}) for argument in head]
                for i, j in permutations(range(len(head)), 2):
                    links[i, j] = max(links.get((i, j), 0), spread[i].get(head[j], inf))
            self._links[name] = links
        return self._links[name]


def _takes_cells_apart(goal: Goal, cells: set[Variable]) -> bool:
    terms = parts(goal)
    if isinstance(goal, Comparison) and goal.operator not in ("==", "!="):
        if cells.intersection(variables(goal)):
            return True
        terms = (goal.left, *parts(goal.right)) if goal.operator.endswith("in") else terms
    return any(isinstance(inner, tuple) for term in terms for inner in subterms(term))


def _compares_cells(clause: Clause, cells: set[Variable]) -> bool:
    """Whether the clause can notice that two cells it reaches in different ways are one.

    It cannot if its goals tie the cell variables into a tree and it never counts or groups them.
    """
    if clause.aggregate:
        counted = cells.intersection(variables(clause.aggregate.value, *clause.aggregate.each))
        if counted or len(cells.intersection(variables(clause.head))) > 1:
            return True
    group = {cell: {cell} for cell in cells}
    for goal in clause.body:
        tied = [term for term in subterms(goal) if isinstance(term, Variable) and term in cells]
        if len(tied) > 1:
            joined = set().union(*(group[cell] for cell in tied))
            if len(joined) < sum(len(group[cell]) for cell in tied):
                return True
            group |= dict.fromkeys(joined, joined)
    return False
