"""The relations whose facts about a cell depend only on what is near that cell.

Such facts can be found exactly in a finite part of the plane. And if a relation holds nowhere in
empty space, its facts near life are all the facts that it has.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from life_logic.datalog.database import Pattern, Row
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.model import hand_over
from life_logic.datalog.order import Mode
from life_logic.datalog.solver import Solver
from life_logic.language.check.relations import Relations
from life_logic.language.check.strata import reachable
from life_logic.language.clauses import Atom, Clause
from life_logic.language.modes import QUESTION
from life_logic.language.sorts import Number, Signature, Sort, coordinates_in
from life_logic.language.terms import Variable
from life_logic.transition.dependencies import Dependencies, dependencies_of
from life_logic.transition.locality import own_geometry, tells_cells_apart
from life_logic.transition.symbolic import centre_in
from life_logic.world import PLANE, Cell, World
from life_logic.world.bit_planes import footprint

_OF_A_STRIP = ("strip_columns", "strip_rows", "joined", "leads_to")
"""The relations that say something else on the plane than on a tube or a strip."""


class Solution(NamedTuple):
    rows: list[Row]
    solvers: list[Solver]
    """The solvers that found the rows."""
    complete: bool = True
    """Whether the rows are known to be all the answers."""


class _Anchor(NamedTuple):
    """The cell that a relation's facts are about."""

    positions: tuple[int, ...]
    """The argument that holds the cell, or one argument for each coordinate."""
    reach: int

    def cell_in(self, row: Pattern) -> Any:
        values = tuple(row[position] for position in self.positions)
        if None in values:
            return None
        return values[0] if len(values) == 1 else values


class LocalRelations:
    def __init__(self, linked: LinkedProgram, world: World, listed: Set[Cell]) -> None:
        """Find the topmost local relations under the query. A walk yields the `listed` cells."""
        self._linked, self._world, self._listed = linked, world, listed
        self._anchors: dict[str, list[_Anchor]] = {}
        self._quiet: dict[tuple[str, Pattern], bool] = {}
        self._in_play: set[Cell] = set()
        self.walked: set[str] = set()
        self.has_walked = False
        calls = linked.own.calls
        reached = reachable(
            [QUESTION], lambda name: () if self._is_local(name) else calls.get(name, ())
        )
        self.names = set(filter(self._is_local, reached))
        self._above = reached - self.names
        self.solver = Solver(linked.relations, linked.facts)

    def as_tables(self) -> Relations:
        """The linked relations, without the clauses of the local ones."""
        linked = self._linked
        flat = {
            name: clauses
            for name, clauses in linked.relations.flat.items()
            if name in self._above or name not in linked.own.flat
        }
        strata = tuple(one for one in linked.relations.strata if one.names[0] in flat)
        return replace(linked.relations, flat=flat, strata=strata)

    def solved(self, question: Clause, solver: Solver) -> Solution:
        """Asks a solver of `as_tables()`, which gets the local relations' rows from here."""
        for name in self.names:
            solver.supply(name, partial(self._rows_like, name))
        return Solution(solver.rows(question, ()), [self.solver, solver])

    def walk(self) -> Iterable[Cell]:
        self.has_walked = True
        return self._listed

    def near_life(self, reach: int) -> set[Cell]:
        """A fact may be about a position beyond a strip's wall, so those are kept."""
        board = self._world.board
        return (board if board.traits.glued else PLANE).around(footprint(self._world), reach)

    def hand_over(self, in_play: Set[Cell]) -> None:
        """Give the solver the facts about these cells, at least."""
        hand_over(self._world, self._linked, self.solver)

    def is_anchored(self, name: str, mode: Mode) -> bool:
        return any(all(mode[i] for i in anchor.positions) for anchor in self._anchors[name])

    def _rows_like(self, name: str, pattern: Pattern) -> list[Row]:
        anchors = self._anchors[name]
        anchor = next((one for one in anchors if one.cell_in(pattern)), anchors[0])
        if cell := anchor.cell_in(pattern):
            trusted = {cell}
        elif self._is_quiet(name, pattern, anchor):
            trusted = self.near_life(anchor.reach)
        else:
            trusted = set(self.walk())
            self.walked.add(name)
        self._put_in_play(trusted, anchor.reach)
        names = [Variable(f"X{position}") for position in range(len(pattern))]
        given = {
            v.name: value for v, value in zip(names, pattern, strict=True) if value is not None
        }
        found = self.solver.solve((Atom(name, tuple(names)),), given)
        rows = (tuple({**given, **way}[variable.name] for variable in names) for way in found)
        return [row for row in rows if anchor.cell_in(row) in trusted]

    def _put_in_play(self, cells: Set[Cell], reach: int) -> None:
        board = self._world.board
        if not board.around(cells, reach) <= self._in_play:
            self._in_play |= board.around({*cells, *self._listed}, reach)
            rows = ((cell,) for cell in self._in_play)
            self.solver.set_facts("near_life", rows)
            self.hand_over(self._in_play)
            self.solver.cells_in_play = len(self._in_play)

    def _is_local(self, name: str) -> bool:
        """Whether a relation is local. A recursive one is only if its whole stratum is."""
        own = self._linked.own
        members = own.stratum_of[name].names if name in own.stratum_of else [name]
        return name in own.flat and all(map(self._anchors_of, members))

    def _anchors_of(self, name: str) -> list[_Anchor]:
        if name not in self._anchors:
            own = self._linked.own
            signature = () if name in own.inputs else own.signatures[name]
            self._anchors[name] = [
                _Anchor(positions, found.reach)
                for positions in _cell_positions(signature, own.dimensions)
                if (found := self._dependencies(name, (None,) * len(signature), positions, False))
            ]
        return self._anchors[name]

    def _is_quiet(self, name: str, pattern: Pattern, anchor: _Anchor) -> bool:
        """Whether no fact like the pattern holds in empty space."""
        sorts = self._linked.own.signatures[name]
        general = tuple(
            None if coordinates_in(s) else v for v, s in zip(pattern, sorts, strict=True)
        )
        if (name, general) not in self._quiet:
            dependencies = self._dependencies(name, general, anchor.positions, True)
            self._quiet[name, general] = dependencies is not None and not dependencies.rows
        return self._quiet[name, general]

    def _dependencies(
        self, name: str, pattern: Pattern, positions: tuple[int, ...], in_empty_space: bool
    ) -> Dependencies | None:
        centred: list[Any] = list(pattern)
        centre = centre_in(self._linked.own.dimensions)
        centred[positions[0] : positions[-1] + 1] = [centre] if len(positions) == 1 else centre
        board, on_the_plane = self._linked.board, replace(self._linked, board=PLANE)
        if not board.is_plane and not self._linked.own.used_by([name]).isdisjoint(_OF_A_STRIP):
            return None
        found = dependencies_of(
            on_the_plane, name, tuple(centred), in_empty_space, near_walls=board.traits.walled
        )
        if not isinstance(found, Dependencies) or self._notices_joins(name, found.reach):
            return None
        return found

    def _notices_joins(self, name: str, reach: int) -> bool:
        """Whether a relation may look at other cells on this tube than it does on the plane."""
        linked = self._linked
        if not linked.board.traits.glued:
            return False
        is_tiny = linked.board.shortest_side <= 2 * reach
        return bool(own_geometry(linked, name) or (is_tiny and tells_cells_apart(linked, name)))


def _cell_positions(signature: Signature, dimensions: int) -> Iterator[tuple[int, ...]]:
    for position, sort in enumerate(signature):
        if _is_a_cell(sort, dimensions):
            yield (position,)
        elif _is_a_cell(signature[position : position + dimensions], dimensions):
            yield tuple(range(position, position + dimensions))


def _is_a_cell(sort: Sort, dimensions: int) -> bool:
    parts = sort if isinstance(sort, tuple) else ()
    are_coordinates = all(isinstance(part, Number) and part.is_coordinate for part in parts)
    return len(parts) == dimensions and are_coordinates
