"""Follows a proof tree to the clauses that let a goal through, or that came nearest to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from life_logic.automaton import Automaton
from life_logic.datalog.model import Model
from life_logic.equivalence.counterexample import Counterexample
from life_logic.language.clauses import Atom, Clause, variables
from life_logic.language.program import Program, authors_clauses
from life_logic.language.terms import MADE_UP, term_text
from life_logic.provenance.explain import citation
from life_logic.provenance.proof import Proof

_MOST_VALUES = 3


@dataclass(frozen=True)
class Suspect:
    """A clause that may be at fault."""

    clause: Clause
    """As its author wrote it."""
    evidence: str
    mend: str = ""
    """A small edit that puts the clause right, if one was found."""

    @property
    def why(self) -> str:
        return f"{self.evidence} {self.mend}".strip()

    @property
    def file(self) -> str:
        return self.clause.place.source

    @property
    def line(self) -> int:
        return self.clause.place.line

    @property
    def last_line(self) -> int:
        return max(self.line, self.clause.last_line)

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "line": self.line,
            "last_line": self.last_line,
            "clause": str(self.clause),
            "why": self.why,
        }


class Authorship:
    """Finds the written clause that a checked one stands for."""

    def __init__(self, program: Program, dimensions: int) -> None:
        self._source, self.dimensions = program.source, dimensions
        self.clauses = [one for one in authors_clauses(program) if MADE_UP not in one.head.name]

    def of(self, clause: Clause) -> Clause | None:
        """The author's clause that this is, or is a part of; None if it is ours."""
        line, column = position_of(clause)
        before = [one for one in self.clauses if position_of(one) <= (line, column)]
        if clause.place.source != self._source or not before:
            return None
        return before[-1] if line <= max(before[-1].last_line, before[-1].place.line) else None


def position_of(clause: Clause) -> tuple[int, int]:
    """What tells a program's clauses apart, even two that say the same."""
    return clause.place.line, clause.place.column


class Lead(NamedTuple):
    clause: Clause
    what: str
    """What the clause did. It completes "this clause ..."."""
    depth: int
    rank: tuple[bool, bool, bool, bool, int, int]
    """The likeliest sorts first."""


def leads_in(proof: Proof, authorship: Authorship) -> list[Lead]:
    """What the author's clauses did towards this proof or failure, the likeliest fault first."""
    return sorted(_leads(proof, authorship, proof.holds, 0, 0), key=lambda lead: lead.rank)


def _leads(
    node: Proof, authorship: Authorship, is_a_proof: bool, depth: int, held: int
) -> Iterator[Lead]:
    """`held` is how many goals held on the way to a failure: the more, the nearer it came."""
    clause = node.clause and authorship.of(node.clause)
    premises = node.premises
    if node.kind == "attempt":
        held += sum(premise.holds for premise in premises)
        premises = tuple(premise for premise in premises if not premise.holds)
    if clause:
        has_failed = node.kind == "attempt"
        what = f"lets it through{_values(node)}"
        if has_failed:
            what = f"comes nearest, but {_failure(premises)}"
        if has_failed and is_a_proof:
            what = f"would have stopped it, but {_failure(premises)}"
        elif not (has_failed or is_a_proof):
            what = f"stops it, since {node.goal} holds"
        is_indirect = has_failed == is_a_proof
        gives_values = depth > 0 and _gives_values(clause, node, authorship.dimensions)
        passes_on = _only_passes_on(clause, authorship)
        rank = clause.is_fact, gives_values, passes_on, is_indirect, -held, -depth
        yield Lead(clause, what, depth, rank)
    for premise in premises:
        yield from _leads(premise, authorship, is_a_proof, depth + 1, held)


def _gives_values(clause: Clause, node: Proof, dimensions: int) -> bool:
    """Whether a clause lists things, as live(Cell, Direction) does, and judges no cell."""
    values = [node.bindings.get(variable.name) for variable in variables(clause.head)]
    numbers = sum(len(value) if isinstance(value, tuple) else 1 for value in values)
    return numbers > dimensions or clause.aggregate is not None


def _only_passes_on(clause: Clause, authorship: Authorship) -> bool:
    """Whether a clause is like next_alive(C) <= stays(C), and so decides nothing itself."""
    own = {one.head.name for one in authorship.clauses}
    match clause.body:
        case (Atom(name, arguments, negated=False, lookup=False),):
            return name in own and not any(isinstance(one, int) for one in arguments)
    return False


def _values(node: Proof) -> str:
    """The values of the clause's variables, other than those of its head."""
    assert node.clause
    in_head = {variable.name for variable in variables(node.clause.head)}
    values = [
        f"{name} = {term_text(value)}"
        for name, value in node.bindings.items()
        if name not in in_head and MADE_UP not in name and not name.startswith("_")
    ]
    return f", with {', '.join(values)}" if 0 < len(values) <= _MOST_VALUES else ""


def _failure(failed: tuple[Proof, ...]) -> str:
    return f"{failed[0].goal} fails" if failed else "it gives another value"


def suspect_lines(
    side: Automaton, example: Counterexample, given: int, right: int
) -> list[Suspect]:
    """The line of a rule file that decided the cell. There is none if a line is missing."""
    model = Model(side.on(example.last.board).linked, reach=1)
    model.hand_over(example.last, {example.cell})
    cited = citation(model, example.cell)
    if cited is None or not cited.place.line:
        return []
    why = f"This line decides the cell, {cited.form}, and gives state {given} and not {right}."
    return [Suspect(cited.as_clause(), why)]
