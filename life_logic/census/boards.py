"""Finds the objects on a finite board, once the whole board repeats.

An apgcode names an object of the plane. So an object near the rim is rerun on the plane, and gets a
code only if it behaves the same there. Otherwise it is *held* by the board: it depends on a wall,
or reaches round the torus.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from life_logic import limits
from life_logic.census.arena import Arena, pitch_for
from life_logic.census.certificate import ash_of, watched
from life_logic.census.clusters import REACH, Clusters
from life_logic.census.objects import apgcode_of
from life_logic.census.separation import separated
from life_logic.census.stepper import Cycle, Moment, Shape, Stepper, cycle_from
from life_logic.engines.driver import Engine
from life_logic.errors import LimitError
from life_logic.world import Board, Cell, World
from life_logic.world.packed import PackedCells
from life_logic.world.text import view_of


def objects_on_board(
    world: World, period: int, board: Board, engine: Engine, stepper: Stepper
) -> list[str | None]:
    """An apgcode for each object of a periodic world, or None for one that the board holds.

    `board` is the effective board, and must have no twisted joins.
    """
    arena = Arena(world, pitch_for(board.rows, 0), stepper.memory)
    clusters, _, motion = watched(arena, period, engine)
    indents = np.array([board.indent(row) for row in range(board.rows + 1)])
    columns, rows = clusters.columns - indents[clusters.rows], clusters.rows
    gaps = np.min([columns - 1, rows - 1, board.columns - columns, board.rows - rows], axis=0)
    is_near_the_rim = np.isin(clusters.numbers, clusters.numbers[gaps < REACH])

    interior = clusters.only(~is_near_the_rim).among(arena.planes)
    codes: list[str | None] = [
        code for one in ash_of(interior, motion, stepper) for code in one.apgcodes
    ]

    def wrap(column: int, row: int) -> Cell:
        if not board.traits.glued:
            return column, row
        return (column - 1) % board.columns + 1, (row - 1) % board.rows + 1

    frames = arena.frames(engine, period - 1)
    for part in separated(_cycle_of(clusters.only(is_near_the_rim), frames), stepper, wrap):
        alone = cycle_off_the_board(part.moment(0, stepper.memory), board, stepper, period)
        codes.append(None if alone is None else apgcode_of(alone, stepper))
    return codes


def ships_on_torus(world: World, period: int, stepper: Stepper) -> list[str | None]:
    """The apgcodes of a torus that repeats shifted. Empty unless it does so on the plane too."""
    cycle = cycle_off_the_board(stepper.moment_in(world), world.board, stepper, period)
    return [apgcode_of(part, stepper) for part in separated(cycle, stepper)] if cycle else []


def _cycle_of(clusters: Clusters, frames: Iterable[list[PackedCells]]) -> Cycle:
    phases, count = list[Shape](), 0
    for alive, *_ in frames:
        cells = clusters.among([alive]).cells
        phases.append(frozenset(zip(cells.columns.tolist(), cells.rows.tolist(), strict=True)))
        count += len(phases[-1])
        if count > limits.RIM_CELLS:
            raise LimitError(
                f"Over the board's cycle, more than the limit of {limits.RIM_CELLS:,} live cells "
                "are in what comes near its rim. Use a smaller board, or the plane."
            )
    return Cycle(tuple(phases))


def cycle_off_the_board(
    start: Moment,
    board: Board,
    stepper: Stepper,
    longest: int,
    most_cells: int = limits.CLUSTER_CELLS,
) -> Cycle | None:
    """The cells' cycle on the plane, or None if they have none or it does not fit this board."""
    cycle = cycle_from(
        _cut_open(start, board) if board.traits.glued else start, stepper, longest, most_cells
    )
    if cycle is None or not board.finite:
        return cycle
    if board.traits.glued:
        moments = (cycle.moment(generation, stepper.memory) for generation in range(cycle.period))
        boxes = (view_of(Shape().union(*moment), Board()) for moment in moments)
        fits = all(
            b.width + REACH <= board.columns and b.height + REACH <= board.rows for b in boxes
        )
    else:
        stays = not any(cycle.displacement)
        fits = stays and all(cell in board for phase in cycle.phases for cell in phase)
    return cycle if fits else None


def _cut_open(moment: Moment, torus: Board) -> Moment:
    """The cells on the plane, with the torus cut where they leave the widest gaps."""
    cells = Shape().union(*moment)
    left, top = (
        _after_the_widest_gap({cell[axis] for cell in cells}, side)
        for axis, side in enumerate(torus.size)
    )
    return tuple(
        frozenset(((x - left) % torus.columns, (y - top) % torus.rows) for x, y in some)
        for some in moment
    )


def _after_the_widest_gap(places: set[int], side: int) -> int:
    ring = [max(places) - side, *sorted(places)]
    return max(pairwise(ring), key=lambda pair: pair[1] - pair[0])[1]
