"""Links a program with the library's counting, grid and board clauses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from string import ascii_uppercase, digits

from life_logic import limits
from life_logic.errors import Diagnostic, TextError
from life_logic.language.built_in import rule_file
from life_logic.language.check.check import checked, checked_library
from life_logic.language.check.relations import Relations
from life_logic.language.clauses import Clause, atoms
from life_logic.language.program import Program, relations_of, rule_file_of, stated_by
from life_logic.language.sorts import Number, Signature, Text
from life_logic.language.syntax.pydatalog_reader import parse_clauses
from life_logic.language.terms import Value
from life_logic.language.vocabulary import (
    NEXT_ALIVE,
    STATE,
    cell_sort,
    vocabulary,
    vocabulary_on,
)
from life_logic.world import Board, Grid, Rule
from life_logic.world.grids import BITS, WideGrid

Facts = Mapping[str, Sequence[tuple[Value, ...]]]

_SIDE, _SHIFT = Number(1, limits.BOARD_SIDE), Number(0, limits.BOARD_SIDE)
_STEP = Number(-limits.GRID_RANGE, limits.GRID_RANGE)
# The checker wants a range_ to be short. A longer one can be tested, but is stopped when walked.
_COUNT = Number(-limits.RANGE // 4, limits.RANGE // 4)
_FACTS_OF_A_FILE: dict[str, dict[str, Signature]] = {
    "boards/strip.dl": {"strip_columns": (_SIDE,), "strip_rows": (_SIDE,)},
    "boards/shifts.dl": {"edge_shift": (_SHIFT, _SHIFT)},
    "grids/wide/steps.dl": {
        "grid_range": (Number(1, limits.GRID_RANGE),),
        "count_span": (_COUNT, _COUNT),
    },
    "grids/wide/shapes.dl": {"grid_shape": (Text(frozenset(ascii_uppercase + digits + "+*#")),)},
    "grids/wide/listed.dl": {"offset_weight": (_STEP, _STEP, Number(-127, 127))},
}


@dataclass(frozen=True)
class LinkedProgram:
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
        """The built-in relations that the program or the query calls."""
        return self.own.used_by(self.own.flat) - self.own.flat.keys()

    @cached_property
    def files(self) -> tuple[str, ...]:
        """The files under rules/ that are linked with the program."""
        grid = self.rule.grid
        is_weighted = grid.is_wide and grid.stencil.is_weighted
        counting = ["grids/wide/weighing.dl" if is_weighted else "counting.dl"]
        if self.rule.states > 2 or "state" in self.asked:
            counting.append("states.dl")
        return (*counting, *_geometry_files(self.board, grid))

    @property
    def relations(self) -> Relations:
        return _with_rule_files(self.own, self.files)

    @property
    def joins(self) -> set[str]:
        """The relations that join a glued board's edges: those in that board's rule file."""
        own_file = f"rules/{self.files[-1]}"
        return {
            name for name, (one, *_) in self.relations.flat.items() if one.place.source == own_file
        }

    @cached_property
    def facts(self) -> Facts:
        """The rule's lists, the board's size, a wide grid's range, and the lines of a rule file."""
        rule, has_shapes = self.rule, self.rule.grid.has_shapes
        lists = {
            "birth_config": rule.birth,
            "survival_config": rule.survival,
            "birth_shape": rule.birth_shapes if has_shapes else (),
            "survival_shape": rule.survival_shapes if has_shapes else (),
            "state_count": [rule.states],
        }
        facts: dict[str, Sequence[tuple[Value, ...]]] = {
            name: [(number,) for number in sorted(numbers)] for name, numbers in lists.items()
        }
        facts["bit"] = list(BITS.items()) if has_shapes else []
        for name in "size", "board_size":
            facts[name] = [self.board.size] if self.board.finite else []
        if isinstance(rule.grid, WideGrid):
            facts.update(_facts_of_the_grid(rule.grid))
        if file := rule_file_of(self.program):
            from life_logic.language.tables.facts import facts_of  # few runs need it

            facts.update(facts_of(file.body))
        columns, rows, (across, down) = self.board.columns, self.board.rows, self.board.shift
        if self.board.is_shifted:
            facts["edge_shift"] = [(across % columns, down % rows)]
        if self.board.traits.endless:
            facts["strip_columns"] = [(columns,)] if columns else []
            facts["strip_rows"] = [(rows,)] if rows else []
        return facts

    def with_clauses(
        self, clauses: Sequence[Clause], faults: Sequence[Diagnostic] = ()
    ) -> "LinkedProgram":
        """A copy with these clauses checked and added. They may call the rule files' helpers."""
        mine = self.own.stated
        taken = {clause.indicator for clause in mine}
        asked = {(goal.name, len(goal.arguments)) for one in mine for goal in atoms(one.body)}
        dimensions = self.own.dimensions
        for clause in clauses:
            name = clause.head.name
            if clause.indicator in asked - taken:
                cause = f"{name} is built in, and {self.program.source} uses it"
                raise TextError(Diagnostic(clause.place, cause, "Give this one another name."))
            if clause.indicator in taken or name in (self.goal, NEXT_ALIVE):
                cause = f"{self.program.source} has a relation called {name} already"
                raise TextError(Diagnostic(clause.place, cause, "Give this one another name."))
        library = _library(self.files, dimensions)
        given = {**library.signatures, **vocabulary_on(self.rule.grid), **stated_by(self.program)}
        aggregates = set(filter(library.is_aggregate, given))
        return replace(self, own=checked([*mine, *clauses], given, faults, aggregates))


def link(board: Board, rule: Rule, program: Program) -> LinkedProgram:
    """Link a program for this board and rule."""
    return LinkedProgram(program, board, rule, relations_of(program, rule.grid))


def _facts_of_the_grid(grid: WideGrid) -> Facts:
    facts: dict[str, Sequence[tuple[Value, ...]]] = {
        "grid_range": [(grid.reach,)],
        "count_span": [(grid.counts[0], grid.counts[-1])],
    }
    if grid.is_listed:
        weights = grid.stencil.by_offset
        facts["offset_weight"] = [(*offset, weight) for offset, weight in weights.items()]
    else:
        facts["grid_shape"] = [(grid.shape,)]
    return facts


def _geometry_files(board: Board, grid: Grid) -> list[str]:
    steps = [f"grids/{grid}.dl"]
    if isinstance(grid, WideGrid):
        steps = ["grids/wide/steps.dl", f"grids/wide/{'listed' if grid.is_listed else 'shapes'}.dl"]
    neighbours = "neighbours.dl" if grid.is_flat else "cube-neighbours.dl"
    return [neighbours, *steps, *(f"boards/{name}.dl" for name in _board_files(board, grid))]


def _board_files(board: Board, grid: Grid) -> list[str]:
    """The board's own file, after those whose relations it uses."""
    if board.layers:
        return ["cube/bounded", "cube/torus"] if board.traits.glued else ["cube/bounded"]
    if not board.traits.glued:
        return [board.kind]
    if grid.is_wide:
        return ["bounded", "wide-torus"]
    if board.traits.endless:
        return ["strip", board.kind]
    if board.is_shifted:
        return ["bounded", "edges", "shifts", f"shifted-{board.kind}"]
    return ["bounded", "edges", board.kind]


def _given(dimensions: int) -> dict[str, Signature]:
    """Signatures of the relations that come as facts, or from a file that only some boards link."""
    cell, built_in = cell_sort(dimensions), vocabulary(dimensions)
    return {
        **built_in,
        "size": built_in["board_size"],
        "further_state": (cell, Number(2, STATE.most)),
        "near_life": (cell,),
        "joined": (cell, cell),
    }


@lru_cache(maxsize=64)
def _with_rule_files(own: Relations, files: tuple[str, ...]) -> Relations:
    library = _library(files, own.dimensions)
    return replace(
        own,
        written={**own.written, **library.flat},
        flat={**own.flat, **library.flat},
        signatures={**library.signatures, **own.signatures},
        library=library,
    )


@lru_cache(maxsize=64)
def _library(files: tuple[str, ...], dimensions: int) -> Relations:
    parsed = [parse_clauses(rule_file(name), f"rules/{name}") for name in files]
    clauses = [clause for found, _ in parsed for clause in found]
    defined = {clause.head.name for clause in clauses}
    given = {name: sorts for name, sorts in _given(dimensions).items() if name not in defined}
    for file in files:
        given |= _FACTS_OF_A_FILE.get(file, {})
    faults = [fault for _, found in parsed for fault in found]
    return checked_library(clauses, given, faults)
