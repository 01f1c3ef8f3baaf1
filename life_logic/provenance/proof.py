"""Proof trees and explanations, with their text, HTML and JSON forms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any, NamedTuple

from life_logic.errors import Place, printable
from life_logic.language.clauses import Atom, Clause
from life_logic.language.terms import Value, term_text
from life_logic.render import html
from life_logic.render.svg import neighbourhood_svg
from life_logic.wording import state_in_words
from life_logic.world import Cell, cell_text
from life_logic.world.neighbourhood import Surroundings

_REMARKS = {"fact": "fact", "absence": "absent"}


@dataclass(frozen=True, repr=False)
class Proof:
    kind: str
    """fact, absence, comparison, clause, aggregate, case (of an aggregate), failure (of a goal
    that clauses define) or attempt (one clause's failure)."""
    goal: str
    """The goal as a query, which gives the same answer if asked in this generation."""
    holds: bool
    generation: int
    clause: Clause | None = None
    bindings: Mapping[str, Value] = field(default_factory=dict)
    premises: tuple["Proof", ...] = ()
    note: str = ""
    """Why the premises are left out or cut short."""
    supports: tuple[Cell, ...] = ()
    """The live cell, if this node is an `alive` fact; the live cells of any folded cases."""
    folded: int = 0
    """How many cases an aggregate has, if they are too many to be its premises."""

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
        optional = {
            "bindings": dict(self.bindings),
            "note": self.note,
            "supports": self.supports,
            "folded": self.folded,
        }
        premises = [premise.as_json() for premise in self.premises]
        return (
            fields
            | {key: value for key, value in optional.items() if value}
            | {"premises": premises}
        )

    def __str__(self) -> str:
        return "\n".join(self.lines(self.generation))

    def __repr__(self) -> str:
        return f"<Proof that {self.goal:.100} {'holds' if self.holds else 'fails'}>"

    def _repr_html_(self) -> str:
        """HTML for notebooks: a collapsible tree."""
        return self._html(self.generation)

    def _html(self, generation: int) -> str:
        title, details = self._words(generation)
        branches = [premise._html(self.generation) for premise in self.premises]
        return html.tree(title, details, branches, is_open=self.kind != "case")

    def _words(self, generation: int) -> tuple[str, list[str]]:
        """This node's title, and the lines under it. `generation` is that of the node above."""
        bindings = ", ".join(f"{name} = {term_text(v)}" for name, v in self.bindings.items())
        rule = f"{self.clause.place}: {self.clause}" if self.clause and self.clause.body else ""
        details = [f"with {bindings}"] if bindings else []
        remarks = []
        if self.kind == "case":
            title, details = bindings or self.goal, []
        elif self.kind == "attempt":
            title = f"tried {rule}"
        else:
            title = f"{'yes' if self.holds else 'no'}: {self.goal}"
            is_closed = self.kind == "clause" and self.note and not self.premises
            if self.clause and (is_closed or self.folded):
                details, remarks = [], [str(self.clause.place)]
            elif rule:
                details.insert(0, rule)
        if self.generation != generation:
            remarks.append(f"in generation {self.generation}")
        if self.kind in _REMARKS:
            remarks.append(_REMARKS[self.kind])
        if self.clause and not self.clause.body:
            remarks.append(str(self.clause.place))
        if self.note:
            remarks.append(self.note)
        return (f"{title}   ({', '.join(remarks)})" if remarks else title), details

    def lines(self, generation: int) -> Iterator[str]:
        """The lines of the tree as text. `generation` is that of the parent node."""
        title, details = self._words(generation)
        yield title
        yield from (f"{'|' if self.premises else ' '}  {detail}" for detail in details)
        for number, premise in enumerate(self.premises, start=1):
            first, *rest = premise.lines(self.generation)
            is_last = number == len(self.premises)
            yield f"{'`' if is_last else '|'}- {first}"
            yield from (f"{' ' if is_last else '|'}  {line}" for line in rest)


class Citation(NamedTuple):
    """The line of a rule file that decides a cell's next state."""

    place: Place
    """Its line is 0 if no line matches."""
    form: str = ""
    """The rotation or reflection in which the line matches."""
    is_in_a_tree: bool = False

    def __str__(self) -> str:
        if not self.place.line:
            return f"No line of {self.place.source} matches, so the cell keeps its state."
        quoted = printable(" ".join(self.place.text.split()))
        if self.is_in_a_tree:
            return f"The walk down the tree ends at {self.place}:\n    {quoted}"
        return f"The first line to match is {self.place}, {self.form}:\n    {quoted}"

    def as_clause(self) -> Clause:
        """The line, for whatever shows a clause with its place."""
        text = self.place.text.strip()
        return Clause(Atom("", (), place=self.place), last_line=self.place.line, prolog=text)

    def as_json(self) -> dict[str, Any] | None:
        source, line, text = self.place.source, self.place.line, self.place.text.strip()
        return {"file": source, "line": line, "text": text, "form": self.form} if line else None


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why a cell is alive or dead. It prints as the cell's neighbourhood and a proof tree."""

    cell: Cell
    generation: int
    state: int
    proof: Proof
    neighbourhood: Surroundings
    """The cell's neighbourhood in the generation that the proof starts from."""
    state_count: int
    citation: Citation | None = None
    """Under a rule file, the line that gave the cell its state."""

    @property
    def alive(self) -> bool:
        return self.state == 1

    def __str__(self) -> str:
        picture = indent(self.neighbourhood.picture(), "    ")
        cited = f"{self.citation}\n\n" if self.citation else ""
        return f"{self._claim}.\n\n{self._caption}:\n{picture}\n\n{cited}{self.proof}"

    def __repr__(self) -> str:
        return f"<Explanation: {self._claim}>"

    def _repr_html_(self) -> str:
        picture = html.figure(
            neighbourhood_svg(self.neighbourhood, self.state_count), self._caption
        )
        cited = html.paragraph(str(self.citation)) if self.citation else ""
        return html.paragraph(f"{self._claim}.") + picture + cited + self.proof._repr_html_()

    @property
    def _claim(self) -> str:
        state = state_in_words(self.state, self.state_count)
        return f"{cell_text(self.cell)} is {state} in generation {self.generation}"

    @property
    def _caption(self) -> str:
        part = "The middle of its" if self.neighbourhood.is_cropped else "Its"
        return f"{part} neighbourhood in generation {self.proof.generation}"

    def as_json(self) -> dict[str, Any]:
        return {
            "cell": self.cell,
            "generation": self.generation,
            "alive": self.alive,
            **({"state": self.state} if self.state_count > 2 else {}),
            "neighbourhood": self.neighbourhood.picture().split("\n"),
            **({"matched": self.citation.as_json()} if self.citation else {}),
            "proof": self.proof.as_json(),
        }
