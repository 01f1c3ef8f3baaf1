"""The rules in force: a program, with the counting, grid and board clauses that it stands on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from life_logic.errors import Fault, TextError
from life_logic.language.check import checked
from life_logic.language.clauses import Atom, Clause, Value
from life_logic.language.names import arity_of
from life_logic.language.program import (
    Program,
    relations_of,
    rule_file,
)
from life_logic.language.pydatalog_reader import parse_clauses
from life_logic.language.relations import Relations
from life_logic.language.sorts import Number, Signature
from life_logic.language.vocabulary import (
    NEXT_ALIVE,
    STATE,
    added_vocabulary,
    cell_sort,
    fixed_vocabulary,
)
from life_logic.world import CUBE, Board, Rule
from life_logic.world.grids import BITS

Facts = Mapping[str, Sequence[tuple[Value, ...]]]


@dataclass(frozen=True)
class Rulebook:
    program: Program
    board: Board
    rule: Rule
    own: Relations
    """The program's relations, and those of a query if there is one."""

    @property
    def goal(self) -> str:
        return self.own.goal

    @cached_property
    def asked(self) -> set[str]:
        """The built-in relations that the program, or the query, asks."""
        return self.own.used_by(self.own.flat) - self.own.flat.keys()

    @cached_property
    def files(self) -> tuple[str, ...]:
        """The files under rules/ that the program stands on."""
        counting = ["counting.dl"]
        if self.rule.states > 2 or "state" in self.asked:
            counting.append("states.dl")
        return (*counting, *_geometry_files(self.board, self.rule.grid))

    @property
    def relations(self) -> Relations:
        return _with_rule_files(self.own, self.files)

    @property
    def facts(self) -> Facts:
        """The rule's lists and the board's size."""
        rule, is_flat = self.rule, self.rule.grid != CUBE
        lists = {
            "birth_config": rule.birth,
            "survival_config": rule.survival,
            "birth_shape": rule.birth_shapes if is_flat else (),
            "survival_shape": rule.survival_shapes if is_flat else (),
            self.own_name("state_count"): [rule.states],
        }
        facts: dict[str, Sequence[tuple[Value, ...]]] = {
            name: [(number,) for number in sorted(numbers)] for name, numbers in lists.items()
        }
        facts[self.own_name("bit")] = list(BITS.items()) if is_flat else []
        for name in "size", "board_size":
            facts[self.own_name(name)] = [self.board.size] if self.board.finite else []
        return facts

    def own_name(self, helper: str) -> str:
        """The name in force for a helper relation of the rule files."""
        return _name_beside(helper, self.own)

    def with_clauses(self, clauses: Sequence[Clause], faults: Sequence[Fault] = ()) -> "Rulebook":
        """With more relations, checked. They may use the rule files' helpers too."""
        mine = self.own.stated
        taken = {(clause.head.name, arity_of(clause)) for clause in mine}
        dimensions = self.own.dimensions
        in_use = self.own.used_by(self.own.flat).intersection(added_vocabulary(dimensions))
        for clause in clauses:
            name = clause.head.name
            if (
                (name, arity_of(clause)) in taken
                or name in in_use
                or name in (self.goal, NEXT_ALIVE)
            ):
                cause = f"{self.program.source} has a relation called {name} already"
                raise TextError(Fault(clause.place, cause, "Give this one another name."))
        library, names = _library(self.files, dimensions), {c.head.name for c in (*mine, *clauses)}
        given = {n: s for n, s in library.signatures.items() if n not in names}
        given |= fixed_vocabulary(dimensions)
        aggregates = set(filter(library.is_aggregate, given))
        return replace(self, own=checked([*mine, *clauses], given, faults, aggregates))

    def text(self) -> str:
        """The clauses in force as their files have them, then the facts that they read."""
        used = self.relations.used_by([self.goal])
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


def rulebook(board: Board, rule: Rule, program: Program) -> Rulebook:
    """The rules in force for worlds with this board and rule."""
    return Rulebook(program, board, rule, relations_of(program, rule.grid))


def _geometry_files(board: Board, grid: str) -> list[str]:
    if grid != CUBE:
        glue = ["boards/bounded.dl", "boards/edges.dl"] if board.traits.glued else []
        return ["neighbours.dl", f"grids/{grid}.dl", *glue, f"boards/{board.kind}.dl"]
    if not board.finite:
        return ["grids/cube.dl", "boards/plane.dl"]
    glue = [f"boards/cube/{board.kind}.dl"] if board.traits.glued else []
    return ["grids/cube.dl", "boards/cube/bounded.dl", *glue]


def _given(dimensions: int) -> dict[str, Signature]:
    """What the rule files leave to facts, or to a file that only some boards bring."""
    cell, added = cell_sort(dimensions), added_vocabulary(dimensions)
    return {
        **fixed_vocabulary(dimensions),
        **added,
        "size": added["board_size"],
        "further_state": (cell, Number(2, STATE.most)),
        "near_life": (cell,),
        "joined": (cell, cell),
    }


def _name_beside(helper: str, own: Relations) -> str:
    """A program may take the name of a helper in the rule files, which then gains a final _."""
    while helper in own.written:
        helper += "_"
    return helper


@lru_cache(maxsize=64)
def _with_rule_files(own: Relations, files: tuple[str, ...]) -> Relations:
    library = _library(files, own.dimensions)
    below = _with_names(library, tuple(_name_beside(name, own) for name in library.signatures))
    return replace(
        own,
        written={**own.written, **below.flat},
        flat={**own.flat, **below.flat},
        signatures={**below.signatures, **own.signatures},
        library=below,
    )


@lru_cache(maxsize=64)
def _with_names(library: Relations, new_names: tuple[str, ...]) -> Relations:
    names = dict(zip(library.signatures, new_names, strict=True))
    flat = {
        names[name]: tuple(_renamed(clause, names) for clause in group)
        for name, group in library.flat.items()
    }
    return Relations(flat, flat, {names[name]: sorts for name, sorts in library.signatures.items()})


@lru_cache(maxsize=64)
def _library(files: tuple[str, ...], dimensions: int) -> Relations:
    parsed = [parse_clauses(rule_file(name), f"rules/{name}") for name in files]
    clauses = [clause for found, _ in parsed for clause in found]
    defined = {clause.head.name for clause in clauses}
    given = {name: sorts for name, sorts in _given(dimensions).items() if name not in defined}
    return checked(clauses, given, [fault for _, faults in parsed for fault in faults])


def _renamed(clause: Clause, names: Mapping[str, str]) -> Clause:
    body = tuple(
        replace(goal, name=names[goal.name]) if isinstance(goal, Atom) else goal
        for goal in clause.body
    )
    return replace(clause, head=replace(clause.head, name=names[clause.head.name]), body=body)
