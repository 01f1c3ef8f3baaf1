"""The neighbourhood that a cell has in a world."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from life_logic.world import Board, Cell, Rule, World
from life_logic.world.cells import around
from life_logic.world.grids import BITS
from life_logic.world.neighbourhood import Neighbourhood

Way = Callable[[Cell], Cell | None]
"""Maps a position to the board's cell there, following joined edges. None beyond a wall."""

# A check meets the same few neighbourhoods and boards again and again.
_shared = cache(Neighbourhood)
_cells_of = lru_cache(maxsize=32)(Board.cells)


@lru_cache(maxsize=64)
def way_on(board: Board, rule: Rule) -> Way:
    joins: dict[Cell, Cell] = {}
    if board.traits.glued:
        from life_logic.transition.joins import joins_of

        for column, row, to_column, to_row in joins_of(board, rule.grid).tolist():
            joins[column, row] = to_column, to_row
    return lambda position: position if position in board else joins.get(position)


def neighbourhood_of(cell: Cell, world: World, way: Way | None = None) -> Neighbourhood:
    way = way or way_on(world.board, world.rule)
    shape = missing = 0
    for direction, (across, down) in world.rule.grid.steps.items():
        other = way((cell[0] + across, cell[1] + down))
        if other is None:
            missing |= BITS[direction]
        elif other in world.cells:
            shape |= BITS[direction]
    return Neighbourhood(cell in world.cells, shape, missing)


def neighbourhoods_of(world: World) -> dict[Cell, Neighbourhood]:
    """The neighbourhood of each cell in play."""
    if not world.board.finite:
        return _on_the_plane(world)
    watchers, missing = _wiring(world.board, world.rule)
    shapes, alive = dict.fromkeys(missing, 0), set(world.cells)
    for cell in alive:
        for watcher, bit in watchers[cell]:
            shapes[watcher] |= bit
    return {cell: _shared(cell in alive, shapes[cell], missing[cell]) for cell in missing}


def _on_the_plane(world: World) -> dict[Cell, Neighbourhood]:
    shapes, alive = dict.fromkeys(cells_in_play(world), 0), set(world.cells)
    for direction, (across, down) in world.rule.grid.steps.items():
        for column, row in alive:
            shapes[column - across, row - down] |= BITS[direction]
    return {cell: _shared(cell in alive, shape, 0) for cell, shape in shapes.items()}


@lru_cache(maxsize=32)
def _wiring(board: Board, rule: Rule) -> tuple[dict[Cell, list[tuple[Cell, int]]], dict[Cell, int]]:
    """For each cell: those that see it, with their direction's bit; and the directions it lacks."""
    way, missing = way_on(board, rule), dict.fromkeys(board.cells(), 0)
    watchers: dict[Cell, list[tuple[Cell, int]]] = {cell: [] for cell in missing}
    for cell in missing:
        for direction, (across, down) in rule.grid.steps.items():
            if other := way((cell[0] + across, cell[1] + down)):
                watchers[other].append((cell, BITS[direction]))
            else:
                missing[cell] |= BITS[direction]
    return watchers, missing


def cells_in_play(world: World) -> Sequence[Cell]:
    """Every cell of a finite board. On the plane, the cells within two steps of a live cell."""
    return _cells_of(world.board) if world.board.finite else list(around(world.cells, 2))
