"""A world: a board, a rule, a generation number and a set of live cells."""

from collections.abc import Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from life_logic.errors import LifeLogicError, LimitError
from life_logic.world.board import Board
from life_logic.world.cells import (
    Box,
    Cell,
    as_cells,
    at_least,
    bounding_box,
    cell_text,
    check_coordinates,
)
from life_logic.world.rule import Rule
from life_logic.world.text import text_grid, view_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class About:
    """What a pattern file says of its pattern."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, repr=False)
class World:
    """One generation. It prints as its text grid."""

    board: Board
    rule: Rule
    cells: Set[Cell]
    generation: int = 0
    previous: Set[Cell] = frozenset()
    """The cells of one generation earlier; kept only by programs that use was_alive."""
    about: About = field(default=About(), compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.board, Board) and isinstance(self.rule, Rule)):
            raise LifeLogicError("A world takes a Board and a Rule, then its cells.")
        at_least(0, self.generation, "The generation")
        if not isinstance(self.about, About):
            raise LifeLogicError("A world's `about` must be that of another world, or left out.")
        if not self.board.suits(self.rule.grid):
            raise LifeLogicError(
                f"A {self.board.kind} board is made of hexagons, but {self.rule} is a rule for the "
                f"{self.rule.grid} grid. Use a hex rule, such as B2/S34H."
            )
        for name in ("cells", "previous"):
            cells = as_cells(getattr(self, name))
            _check_on_board(cells, self.board)
            object.__setattr__(self, name, cells)

    @property
    def population(self) -> int:
        return len(self.cells)

    @property
    def box(self) -> Box:
        """What the text grid and the array show: a finite board, or the box around the cells."""
        return view_of(self.cells, self.board)

    def to_array(self) -> "NDArray[np.bool_]":
        """The cells of `box` as a NumPy array, indexed [row, column]."""
        from life_logic.world.packing import to_array

        return to_array(self.cells, self.box)

    def __str__(self) -> str:
        return text_grid(self.cells, self.board, self.rule.grid)

    def __repr__(self) -> str:
        return (
            f"<World {self.board}, {self.rule}, generation {self.generation}, "
            f"population {self.population}>"
        )


class OutgrownError(LimitError):
    """A run passed a limit. It carries the last whole generation, so that nothing is lost."""

    def __init__(self, message: str, world: World) -> None:
        super().__init__(message)
        self.world = world

    def __reduce__(self) -> tuple[type["OutgrownError"], tuple[str, World]]:
        return OutgrownError, (str(self), self.world)


def _check_on_board(cells: Set[Cell], board: Board) -> None:
    if not board.finite:
        if box := bounding_box(cells):
            check_coordinates(box.left, box.top, box.right, box.bottom)
    elif (board.clearance(cells) or 0) < 0:
        stray = next(cell for cell in cells if cell not in board)
        skipped = board.indent(stray[1])
        raise LifeLogicError(
            f"The cell {cell_text(stray)} is off the {board} board, whose columns run from "
            f"{1 + skipped} to {board.columns + skipped} and rows from 1 to {board.rows}. "
            "Move the cell, or use a larger board."
        )
