"""Pieces of a pattern: cutting one out, turning it, and laying it down, even across a join."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from life_logic.errors import LifeLogicError
from life_logic.transition.joins import joins_of
from life_logic.world import Board, Box, Cell, Grid, World, bounding_box
from life_logic.world.cells import BulkCells, shifted, united, within
from life_logic.world.grids import Symmetry
from life_logic.world.packed import Integers, Packer, pack
from life_logic.world.states import States

UNTURNED = Symmetry((1, 0), (0, 1))


Places = tuple[Integers, Integers]
"""Parallel arrays of columns and rows."""

_MOST_LAPS = 4


class Piece(NamedTuple):
    """A rectangle of cells whose top left is [0,0]."""

    states: States
    width: int
    height: int


@dataclass(frozen=True)
class Lifted:
    """A piece floating over a world, so that moving it leaves the cells under it unchanged."""

    piece: Piece
    corner: Cell
    """The position of the piece's top left before it is turned."""
    symmetry: Symmetry
    under: States

    @property
    def box(self) -> Box:
        """The box that the piece covers once it is turned about its centre."""
        (left, top), (_, width, height) = self.corner, self.piece
        _, _, wide, high = _turned_box(self.piece, self.symmetry)
        return Box(left + (width - wide) // 2, top + (height - high) // 2, wide, high)


class Selection(NamedTuple):
    box: Box
    lifted: Lifted | None = None
    world: World | None = None
    """The world in which the piece was laid. In any other, the piece is no longer lifted."""


def cut_out(states: States, box: Box) -> Piece:
    def inside(columns: Integers, rows: Integers) -> Places:
        kept = (columns >= 0) & (columns < box.width) & (rows >= 0) & (rows < box.height)
        return columns[kept], rows[kept]

    def part(cells: Set[Cell]) -> Set[Cell]:
        return _mapped(shifted(within(cells, box), -box.left, -box.top), inside)

    return Piece(states.changed(part), box.width, box.height)


def turned(piece: Piece, symmetry: Symmetry) -> Piece:
    box, (right, down) = _turned_box(piece, symmetry), symmetry

    def image(columns: Integers, rows: Integers) -> Places:
        across = columns * right[0] + rows * down[0]
        return across - box.left, columns * right[1] + rows * down[1] - box.top

    return Piece(piece.states.changed(lambda cells: _mapped(cells, image)), box.width, box.height)


def lifted_from(world: World, box: Box) -> Lifted:
    piece = cut_out(world.states, box)
    taken = _bulk(world.cells).alike(piece.states.cells).shifted(box.left, box.top)
    return Lifted(piece, (box.left, box.top), UNTURNED, without(world.states, taken))


def laid(lifted: Lifted, world: World) -> States:
    """The cells under a piece with the piece laid on top, wrapping across joined edges."""
    board, box, states = world.board, lifted.box, turned(lifted.piece, lifted.symmetry).states
    states = states.changed(lambda some: _bulk(world.cells).alike(some).shifted(box.left, box.top))
    spread = bounding_box(states.cells)
    if spread and not board.has_room_for(spread):
        raise LifeLogicError(
            f"These cells span {spread.width:,}x{spread.height:,}, which does not fit on the "
            f"{board} board. Pick a larger one under Board."
        )
    if board.traits.glued:
        wrap = _wrapping(board, world.rule.grid)
        states = states.changed(lambda cells: _mapped(cells, wrap))
    if (board.clearance(states.cells) or 0) < 0:
        raise LifeLogicError(f"Some cells would be off the {board} board. Keep further in.")
    return overlaid(lifted.under, states)


def without(states: States, taken: Set[Cell]) -> States:
    return states.changed(lambda cells: _bulk(cells) - _bulk(cells).alike(taken))


def overlaid(under: States, over: States) -> States:
    rest = without(under, over.cells)
    bits = zip_longest(rest.bits, over.bits, fillvalue=frozenset[Cell]())
    return States(united(rest.cells, over.cells), [united(*both) for both in bits])


def _turned_box(piece: Piece, symmetry: Symmetry) -> Box:
    corners = {(column, row) for column in (0, piece.width - 1) for row in (0, piece.height - 1)}
    return bounding_box(set(map(symmetry.image, corners))) or Box(0, 0, 1, 1)


def _mapped(cells: Set[Cell], move: Callable[[Integers, Integers], Places]) -> Set[Cell]:
    packer = Packer()
    for columns, rows in pack(cells).coordinates():
        packer.add_cells(*move(columns, rows))
    return packer.finish()


def _bulk(cells: Set[Cell]) -> BulkCells:
    return cells if isinstance(cells, BulkCells) else pack(cells)


# Wrapping positions across a board's joined edges


class _Side(NamedTuple):
    """The line of positions just beyond one side, and the line of cells that it is joined to."""

    first: Integers
    along: Integers
    outwards: Integers
    arrival: Integers
    arrives_along: Integers
    inwards: Integers


def _wrapping(board: Board, grid: Grid) -> Callable[[Integers, Integers], Places]:
    """A function that wraps positions across the joins. Very distant ones stay off the board."""
    sides = []
    if board.columns:
        sides.append(_side(board, grid, (0, 1), (0, 1), (-1, 0)))
        sides.append(_side(board, grid, (board.columns + 1, 1), (0, 1), (1, 0)))
    if board.rows:
        sides.append(_side(board, grid, (1, 0), (1, 0), (0, -1)))
        sides.append(_side(board, grid, (1, board.rows + 1), (1, 0), (0, 1)))

    def wrap(columns: Integers, rows: Integers) -> Places:
        places = np.stack([columns, rows], axis=1)
        for side in sides * _MOST_LAPS:
            steps = places - side.first
            is_beyond = steps @ side.outwards >= 0
            along, depth = steps[is_beyond] @ side.along, steps[is_beyond] @ side.outwards
            places[is_beyond] = (
                side.arrival + np.outer(along, side.arrives_along) + np.outer(depth, side.inwards)
            )
        return places[:, 0], places[:, 1]

    return wrap


def _side(board: Board, grid: Grid, *vectors: tuple[int, int]) -> _Side:
    """Works out a side's join from two positions, which is enough as joins keep lines straight."""
    first, along, outwards = map(np.array, vectors)
    joins = joins_of(board, grid, length=2)

    def arrival_of(position: Integers) -> Integers:
        found: Integers = joins[(joins[:, :2] == position).all(axis=1)][0, 2:]
        return found

    arrival, is_long = arrival_of(first), np.array(board.size) @ along != 1
    arrives_along = arrival_of(first + along) - arrival if is_long else along
    if np.abs(arrives_along).sum() > 1:  # a shifted edge went round between the two
        arrives_along = -np.sign(arrives_along)
    across = np.abs(arrives_along[::-1])
    inwards = across if arrival @ across == 1 else -across
    return _Side(first, along, outwards, arrival, arrives_along, inwards)
