"""The rules in force: a program, with the counting, grid and board clauses that it stands on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from life_logic.errors import Fault, LifeLogicError, TextError
from life_logic.language.check import checked
from life_logic.language.clauses import Atom, Clause, Value
from life_logic.language.names import GOAL, arity_of
from life_logic.language.program import (
    ADDED_VOCABULARY,
    SIDE,
    VOCABULARY,
    Program,
    built_in,
    relations_of,
    rule_file,
    uses,
)
from life_logic.language.pydatalog_reader import parse_clauses
from life_logic.language.relations import Relations
from life_logic.language.sorts import CELL, Signature
from life_logic.world import Board, Rule
from life_logic.world.grids import BITS

Facts = Mapping[str, Sequence[tuple[Value, ...]]]

# What the rule files leave to facts, or to a file that only some boards bring.
_GIVEN: dict[str, Signature] = {
    **VOCABULARY,
    **ADDED_VOCABULARY,
    "size": (SIDE, SIDE),
    "near_life": (CELL,),
    "joined": (CELL, CELL),
}


@dataclass(frozen=True)
class Rulebook:
    program: Program
    board: Board
    rule: Rule
    own: Relations
    """The program's relations, and those of a query if there is one."""

    @property
    def files(self) -> tuple[str, ...]:
        """The files under rules/ that the program stands on."""
        files = ["counting.dl", "neighbours.dl", f"grids/{self.rule.grid}.dl"]
        if self.board.traits.glued:
            files += ["boards/bounded.dl", "boards/edges.dl"]
        return (*files, f"boards/{self.board.kind}.dl")

    @property
    def relations(self) -> Relations:
        return _with_rule_files(self.own, self.files)

    @property
    def facts(self) -> Facts:
        """The rule's lists and the board's size."""
        rule, size = self.rule, (self.board.columns, self.board.rows)
        lists = {
            "birth_config": rule.birth,
            "survival_config": rule.survival,
            "birth_shape": rule.birth_shapes,
            "survival_shape": rule.survival_shapes,
        }
        facts: dict[str, Sequence[tuple[Value, ...]]] = {
            name: [(number,) for number in sorted(numbers)] for name, numbers in lists.items()
        }
        facts[self.own_name("bit")] = list(BITS.items())
        for name in "size", "board_size":
            facts[self.own_name(name)] = [size] if self.board.finite else []
        return facts

    def own_name(self, helper: str) -> str:
        """The name in force for a helper relation of the rule files."""
        return _name_beside(helper, self.own)

    def with_clauses(self, clauses: Sequence[Clause], faults: Sequence[Fault] = ()) -> "Rulebook":
        """With more relations, checked. They may use the rule files' helpers too."""
        mine = [clause for group in self.own.written.values() for clause in group]
        taken = {(clause.head.name, arity_of(clause)) for clause in mine}
        in_use = self.own.used_by(self.own.flat).intersection(ADDED_VOCABULARY)
        for clause in clauses:
            name = clause.head.name
            if (name, arity_of(clause)) in taken or name in in_use or name == GOAL:
                cause = f"{self.program.source} has a relation called {name} already"
                raise TextError(Fault(clause.place, cause, "Give this one another name."))
        library, names = _library(self.files), {c.head.name for c in (*mine, *clauses)}
        given = {n: s for n, s in library.signatures.items() if n not in names} | VOCABULARY
        aggregates = set(filter(library.is_aggregate, given))
        return replace(self, own=checked([*mine, *clauses], given, faults, aggregates))

    def text(self) -> str:
        """The clauses in force as their files have them, then the facts that they read."""
        used = self.relations.used_by([GOAL])
        facts = [
            f"+{Atom(name, row)}"
            for name, rows in self.facts.items()
            if name in used
            for row in rows
        ]
        sections = [
            (self.program.source, self.program.text),
            *((f"rules/{name}", rule_file(name)) for name in self.files),
        ]
        if facts:
            sections.append(("facts from the rule and the board", "\n".join(facts)))
        return "\n\n".join(f"# ==== {title} ====\n\n{text.strip()}" for title, text in sections)


def program_for(rule: Rule, program: Program | None = None) -> Program:
    """The given program, or the built-in one that can read this rule."""
    if program is None:
        return built_in("positional.dl" if rule.positional else "life.dl")
    if rule.positional and uses(program) & {"birth_config", "survival_config"}:
        raise LifeLogicError(
            f"{program.source} reads lists of counts, but in {rule} the neighbours' positions "
            "matter too. Use a rule without letters, or birth_shape and survival_shape."
        )
    return program


def rulebook(board: Board, rule: Rule, program: Program | None = None) -> Rulebook:
    """The rules in force for worlds with this board and rule."""
    program = program_for(rule, program)
    return Rulebook(program, board, rule, relations_of(program))


def _name_beside(helper: str, own: Relations) -> str:
    """A program may take the name of a helper in the rule files, which then gains a final _."""
    while helper in own.written:
        helper += "_"
    return helper


@lru_cache(maxsize=64)
def _with_rule_files(own: Relations, files: tuple[str, ...]) -> Relations:
    below = _library(files)
    names = {name: _name_beside(name, own) for name in below.signatures}
    theirs = {
        names[name]: tuple(_renamed(clause, names) for clause in group)
        for name, group in below.flat.items()
    }
    signatures = {names[name]: sorts for name, sorts in below.signatures.items()}
    return replace(
        own,
        written={**own.written, **theirs},
        flat={**own.flat, **theirs},
        signatures={**signatures, **own.signatures},
    )


@lru_cache(maxsize=64)
def _library(files: tuple[str, ...]) -> Relations:
    parsed = [parse_clauses(rule_file(name), f"rules/{name}") for name in files]
    clauses = [clause for found, _ in parsed for clause in found]
    defined = {clause.head.name for clause in clauses}
    given = {name: sorts for name, sorts in _GIVEN.items() if name not in defined}
    return checked(clauses, given, [fault for _, faults in parsed for fault in faults])


def _renamed(clause: Clause, names: Mapping[str, str]) -> Clause:
    body = tuple(
        replace(goal, name=names[goal.name]) if isinstance(goal, Atom) else goal
        for goal in clause.body
    )
    return replace(clause, head=replace(clause.head, name=names[clause.head.name]), body=body)
