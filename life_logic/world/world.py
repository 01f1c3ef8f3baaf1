"""A world: a board, a rule, a generation number, and the cells that are not in state 0."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.wording import worded
from life_logic.world.board import Board
from life_logic.world.cells import (
    Box,
    BulkCells,
    Cell,
    as_cells,
    cell_text,
    check_coordinates,
    population_of,
)
from life_logic.world.checks import at_least, listed
from life_logic.world.rule import Rule
from life_logic.world.states import NO_STATES, States, states_for
from life_logic.world.text import check_printable, layers_in_view, state_marks, text_grid, view_of

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class About:
    """What a pattern file says of its pattern."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ProgramText:
    """A program's unchecked text and source, as recorded in a world."""

    text: str
    source: str
    is_carried: bool = field(default=False, compare=False)
    """Whether the program came in the pattern's file. If so, it runs unless another is given."""


@dataclass(frozen=True, slots=True, repr=False)
class World:
    """One generation. It prints as its text grid."""

    board: Board
    rule: Rule
    cells: Set[Cell]
    generation: int = 0
    past: tuple[Set[Cell], ...] = ()
    """The live cells of earlier generations, the latest first; kept if the program reads them."""
    about: About = field(default=About(), compare=False)
    states: States = NO_STATES
    """The state of each of `cells`. Any mapping may be given; a cell that it lacks is alive."""
    program: ProgramText | None = field(default=None, compare=False)
    """The program that made the world or came with it; None for the rule's built-in one."""

    def __post_init__(self) -> None:
        if not (isinstance(self.board, Board) and isinstance(self.rule, Rule)):
            raise LifeLogicError("A world takes a Board and a Rule, then its cells.")
        at_least(0, self.generation, "The generation")
        if not isinstance(self.about, About):
            raise LifeLogicError("A world's `about` must be that of another world, or left out.")
        if not isinstance(self.program, ProgramText | None):
            raise LifeLogicError("A world's `program` must be that of another world, or left out.")
        _check_board(self.board, self.rule)
        given = listed(self.past, "The earlier generations")
        if any(isinstance(cells, Mapping) for cells in given):
            raise LifeLogicError("An earlier generation is a set of live cells, with no states.")
        past = list(map(self._on_the_board, given))
        while past and not past[-1]:
            past.pop()
        if len(past) > limits.MEMORY:
            raise LimitError(f"A world can remember {limits.MEMORY} generations, and no more.")
        object.__setattr__(self, "past", tuple(past))
        object.__setattr__(self, "cells", self._on_the_board(self.cells))
        object.__setattr__(self, "states", states_for(self.cells, self.states))
        _check_states(self.states, self.rule)

    def _on_the_board(self, given: object) -> Set[Cell]:
        cells = as_cells(given)
        _check_dimensions(cells, self.rule)
        if isinstance(cells, BulkCells) and cells.dimensions != self.rule.grid.dimensions:
            return frozenset()  # it passed the check by being empty
        _check_on_board(cells, self.board)
        return cells

    @property
    def previous(self) -> Set[Cell]:
        """The live cells of one generation earlier."""
        return self.past[0] if self.past else frozenset()

    @property
    def earlier(self) -> tuple[Set[Cell], ...]:
        """The live cells of two generations earlier, three, and so on."""
        return self.past[1:]

    @property
    def population(self) -> int:
        return population_of(self.cells)

    @property
    def box(self) -> Box:
        """What the text grid and the array show: a finite board, or the box around the cells."""
        return view_of(self.cells, self.board)

    @property
    def layers(self) -> range:
        """The layers that the text grid and the array show. A flat world has none."""
        return layers_in_view(self.cells, self.board) if self.rule.grid.has_layers else range(0)

    def to_array(self) -> "NDArray[Any]":
        """The cells of `box` as a NumPy array, indexed [row, column] or [layer, row, column].

        It holds truth values under a rule with two states, and otherwise the states.
        """
        from life_logic.world.packing import cube_to_array, states_to_array

        if self.layers:
            array = cube_to_array(self.states, self.box, self.layers)
        else:
            array = states_to_array(self.states, self.box)
        return array if self.rule.states > 2 else array.view(bool)

    def __str__(self) -> str:
        check_printable(self.box, len(self.layers))  # before the marks are listed
        return text_grid(self.cells, self.board, self.rule.grid, marks=state_marks(self.states))

    def __repr__(self) -> str:
        return (
            f"<World {self.board}, {self.rule}, generation {self.generation}, "
            f"population {self.population}>"
        )


class OutgrownError(LimitError):
    """A run exceeded a limit. `world` is the last complete generation."""

    def __init__(self, message: str, world: World) -> None:
        super().__init__(message)
        self.world = world

    def __reduce__(self) -> tuple[type["OutgrownError"], tuple[str, World]]:
        return OutgrownError, (str(self), self.world)


def _check_board(board: Board, rule: Rule) -> None:
    if board.suits(rule.grid):
        return
    if rule.grid.has_layers:
        cause = f"{rule} is a rule for the cube grid, but a {board} board is flat."
        mend = worded(
            cli="Give three sides, like --size 10x10x10, or use --board plane.",
            python='Give three sides, like size=(10, 10, 10), or use board="plane".',
        )
        raise LifeLogicError(f"{cause} {mend}")
    if board.layers:
        raise LifeLogicError(
            f"A {board} board has layers, but {rule} is a rule for the {rule.grid} grid. Use a "
            "rule for the cube, such as 3D4,5/5."
        )
    if rule.grid.is_wide:
        raise LifeLogicError(
            f"{rule} is a Larger than Life rule, which cannot run on the board '{board}'. Use "
            "the plane, a bounded board, or a torus with no shift."
        )
    raise LifeLogicError(
        f"A {board.kind} board is made of hexagons, but {rule} is a rule for the "
        f"{rule.grid} grid. Use a hex rule, such as B2/S34H."
    )


def check_dimensions(cell: Cell, rule: Rule) -> None:
    if len(cell) != rule.grid.dimensions:
        form = "[column, row, layer]" if rule.grid.has_layers else "[column, row]"
        raise LifeLogicError(
            f"{cell_text(cell)} is not a cell of the {rule.grid} grid, which {rule} is for. "
            f"There a cell is {form}."
        )


def _check_dimensions(cells: Set[Cell], rule: Rule) -> None:
    samples: Iterable[Cell] = cells
    if isinstance(cells, BulkCells):
        samples = () if cells.dimensions == rule.grid.dimensions else islice(cells, 1)
    for cell in {len(cell): cell for cell in samples}.values():
        check_dimensions(cell, rule)


def _check_states(states: States, rule: Rule) -> None:
    if 2 ** len(states.bits) >= rule.states and states.highest >= rule.states:
        raise LifeLogicError(
            f"Some cells are in state {states.highest}, but {rule} has only the states 0 to "
            f"{rule.states - 1}. Use a rule with more, such as "
            f"{rule.with_states(states.highest + 1)}."
        )


def _check_on_board(cells: Set[Cell], board: Board) -> None:
    if not board.finite:
        if isinstance(cells, BulkCells):
            if not cells.is_unlimited:
                for axis in cells.extent():
                    check_coordinates(axis[0], axis[-1])
        elif cells:
            check_coordinates(*chain.from_iterable(cells))
    if not board.is_plane and (board.clearance(cells) or 0) < 0:
        stray = next(cell for cell in cells if cell not in board)
        skipped = board.indent(stray[1])
        span = f"columns run from {1 + skipped} to {board.columns + skipped}"
        if not board.columns:
            span = f"rows run from 1 to {board.rows}"
        elif board.rows:
            span += f" and rows from 1 to {board.rows}"
        layers = f", with layers from 1 to {board.layers}" if board.layers else ""
        raise LifeLogicError(
            f"The cell {cell_text(stray)} is off the {board} board, whose {span}{layers}. "
            "Move the cell, or use a larger board."
        )
