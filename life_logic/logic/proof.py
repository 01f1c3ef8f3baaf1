"""A proof is one value. It prints as a tree, or as JSON for other programs and the studio."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from life_logic.syntax.clauses import Clause, Value, term_text
from life_logic.world import Cell, cell_text
from life_logic.world.neighbourhood import Neighbourhood


@dataclass(frozen=True)
class Proof:
    kind: str
    """fact, absence, comparison, clause, aggregate, case (of an aggregate), failure (of a goal
    that clauses define) or attempt (one clause's failure)."""
    goal: str
    """As a query, which gives the same answer when asked again in this generation."""
    holds: bool
    generation: int
    clause: Clause | None = None
    bindings: Mapping[str, Value] = field(default_factory=dict)
    premises: tuple["Proof", ...] = ()
    note: str = ""
    """Why the premises are left out or cut short."""
    supports: tuple[Cell, ...] = ()
    """The cell, if this is the fact that it is alive."""

    def walk(self) -> Iterator["Proof"]:
        yield self
        for premise in self.premises:
            yield from premise.walk()

    def as_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "kind": self.kind,
            "goal": self.goal,
            "holds": self.holds,
            "generation": self.generation,
        }
        if self.clause:
            place = self.clause.place
            fields |= {
                "clause": str(self.clause),
                "file": place.source,
                "line": place.line,
                "last_line": self.clause.last_line,
            }
        optional = {"bindings": dict(self.bindings), "note": self.note, "supports": self.supports}
        premises = [premise.as_json() for premise in self.premises]
        return (
            fields
            | {key: value for key, value in optional.items() if value}
            | {"premises": premises}
        )

    def lines(self, generation: int) -> Iterator[str]:
        """The tree. `generation` is that of the node above."""
        bindings = ", ".join(
            f"{name} = {term_text(value)}" for name, value in self.bindings.items()
        )
        rule = f"{self.clause.place}: {self.clause}" if self.clause and self.clause.body else ""
        remarks = [
            f"in generation {self.generation}" * (self.generation != generation),
            {"fact": "fact", "absence": "absent"}.get(self.kind, ""),
            str(self.clause.place) if self.clause and not self.clause.body else "",
            self.note,
        ]
        remark = ", ".join(filter(None, remarks))
        details = [rule, f"with {bindings}" * bool(bindings)]
        if self.kind == "case":
            title, details = bindings, []
        elif self.kind == "attempt":
            title, details = f"tried {rule}", details[1:]
        else:
            title = f"{'yes' if self.holds else 'no'}: {self.goal}"
        if self.note and not self.premises and self.kind == "clause":
            details, remark = [], f"{self.clause and self.clause.place}, {remark}"
        yield title + f"   ({remark})" * bool(remark)
        yield from (f"{'|' if self.premises else ' '}  {detail}" for detail in details if detail)
        for number, premise in enumerate(self.premises, start=1):
            first, *rest = premise.lines(self.generation)
            is_last = number == len(self.premises)
            yield f"{'`' if is_last else '|'}- {first}"
            yield from (f"{' ' if is_last else '|'}  {line}" for line in rest)


@dataclass(frozen=True)
class Explanation:
    """Why a cell is alive or dead. It prints as the cell's neighbourhood and a proof tree."""

    cell: Cell
    generation: int
    alive: bool
    proof: Proof
    neighbourhood: Neighbourhood
    """In the generation that the proof starts from."""
    grid: str

    def __str__(self) -> str:
        state = "alive" if self.alive else "dead"
        picture = "\n".join(
            f"    {line}" for line in self.neighbourhood.picture(self.grid).split("\n")
        )
        return (
            f"{cell_text(self.cell)} is {state} in generation {self.generation}.\n\n"
            f"Its neighbourhood in generation {self.proof.generation}:\n{picture}\n\n"
            + "\n".join(self.proof.lines(self.proof.generation))
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "cell": self.cell,
            "generation": self.generation,
            "alive": self.alive,
            "neighbourhood": self.neighbourhood.picture(self.grid).split("\n"),
            "proof": self.proof.as_json(),
        }
