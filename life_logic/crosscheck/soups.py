"""Seeded soups that together cover every neighbourhood, and a measure of that coverage.

Random soups alone would take hundreds of tries to cover every corner case. So each soup starts
random, and then neighbourhoods not yet seen are planted in it.
"""

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from functools import cache
from itertools import chain, cycle, repeat
from random import Random
from typing import NamedTuple

from life_logic import limits
from life_logic.crosscheck.surroundings import neighbourhood_of, neighbourhoods_of
from life_logic.crosscheck.trace import Boards, is_flat_with_two_states
from life_logic.errors import LimitError
from life_logic.wording import option
from life_logic.world import Board, Box, Cell, World
from life_logic.world.grids import BITS
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods
from life_logic.world.states import States

_SIZES = ((12, 9), (8, 13), (14, 14), (17, 7), (5, 4), (11, 16), (18, 13), (3, 8))
_DENSITIES = (0.4, 0.55, 0.25, 0.7, 0.45)
_FRUITLESS_SOUPS = 30  # in a row: then the board is too small for what is missing
_GENERATIONS_OF_THE_FIRST_SOUPS = (6, 2, 2, 2)
_LARGE_AREA = 500
_CORNER_ON_THE_PLANE = -3  # so that negative numbers come up
_WINDOW = Box(-1, -1, 3, 3).cells()

_possible = cache(all_neighbourhoods)


class Share(NamedTuple):
    held: int
    possible: int


class Coverage(NamedTuple):
    """How many interior, edge and corner neighbourhoods were seen. The last two need walls."""

    inland: Share
    edges: Share | None
    corners: Share | None

    @property
    def is_complete(self) -> bool:
        return all(share.held == share.possible for share in self if share)

    def __str__(self) -> str:
        words = f"{self.inland.held} of the {self.inland.possible} neighbourhoods"
        if self.edges and self.corners:
            words += f", {self.edges.held} of the {self.edges.possible} on an edge"
            words += f" and {self.corners.held} of the {self.corners.possible} in a corner"
        return words


def thorough_starts(
    like: World, seen: Set[Neighbourhood], boards: Boards, seed: int
) -> Iterator[tuple[World, int]]:
    """Starts, each with its generations, until the caller has put every neighbourhood in `seen`.

    Some are sparse, since a program may go wrong only when nothing is born, or nothing dies.
    """
    soups = soups_like(like, boards, seed)
    yield next(soups), _GENERATIONS_OF_THE_FIRST_SOUPS[0]
    empty, field = _empty(like, boards, _SIZES[0])
    column, row = (sorted(axis)[len(field) // 2] for axis in zip(*field, strict=True))
    for box in Box(column - 1, row - 1, 2, 2), Box(column - 1, row, 3, 1), Box(column, row, 1, 1):
        yield replace(empty, cells=set(box.cells()) & set(field)), 2
    counts, fruitless = chain(_GENERATIONS_OF_THE_FIRST_SOUPS[1:], repeat(1)), 0
    while not coverage(seen, like).is_complete and fruitless < _FRUITLESS_SOUPS:
        before = len(seen)
        yield next(soups), next(counts)
        fruitless = 0 if len(seen) > before else fruitless + 1


def soups_like(world: World, boards: Boards, seed: int) -> Iterator[World]:
    """Yields soups without end, on this world's kind of board and under its rule."""
    random, seen = Random(seed), set[Neighbourhood]()
    if not is_flat_with_two_states(world):
        yield from _by_chance_alone(world, random)
    for size, density in zip(cycle(_SIZES), cycle(_DENSITIES), strict=False):
        empty, field = _empty(world, boards, size)
        if len(field) > _LARGE_AREA and coverage(seen, world).inland.held == 512:
            density = 0  # only edges and corners are left, and a full board would take long
        cells = {cell for cell in field if random.random() < density}
        soup = _planted(replace(empty, cells=cells), field, seen, random)
        seen |= neighbourhoods_in(soup)
        yield soup


def _by_chance_alone(world: World, random: Random) -> Iterator[World]:
    """Purely random soups: more states or more neighbours give too many cases to plant."""
    for (columns, rows), density in zip(cycle(_SIZES), cycle(_DENSITIES), strict=False):
        if world.rule.grid.has_layers:
            field = Board("bounded", 2 + columns // 4, 2 + rows // 4, random.randint(2, 5))
            board = replace(field, kind=world.board.kind) if world.board.finite else world.board
            cells = field.cells()
        else:
            empty, cells = _empty(world, "any", (columns, rows))
            board = empty.board
        choices = [1, *range(1, world.rule.states)]  # live cells matter most
        states = States.of({c: random.choice(choices) for c in cells if random.random() < density})
        yield World(board, world.rule, states.cells, states=states)


def neighbourhoods_in(world: World) -> set[Neighbourhood]:
    return set(neighbourhoods_of(world).values())


def coverage(seen: Set[Neighbourhood], world: World) -> Coverage:
    def share(missing: Iterable[int]) -> Share:
        possible = {one for mask in missing for one in _possible(world.rule.grid, mask)}
        return Share(len(possible & seen), len(possible))

    if not world.board.traits.walled or world.board.traits.leans:
        return Coverage(share([0]), None, None)
    small = World(Board("bounded", 3, 3), world.rule, frozenset())
    edges, corners = (
        share(neighbourhood_of(cell, small).missing for cell in cells)
        for cells in ([(2, 1), (1, 2), (3, 2), (2, 3)], [(1, 1), (3, 1), (1, 3), (3, 3)])
    )
    return Coverage(share([0]), edges, corners)


def _empty(world: World, boards: Boards, size: tuple[int, int]) -> tuple[World, list[Cell]]:
    """An empty world, and the cells of it that a soup fills."""
    board, (columns, rows) = world.board, size
    if not board.finite:
        field = Box(_CORNER_ON_THE_PLANE, _CORNER_ON_THE_PLANE, columns, rows).cells()
        return World(board, world.rule, frozenset()), list(field)
    if boards != "the same":
        is_square = boards == "square" or board.traits.is_square
        board = Board(board.kind, columns, columns if is_square else rows)
    elif board.columns * board.rows > limits.SOUP_CELLS:
        raise LimitError(
            f"Each soup would fill the {board} board. The limit is "
            f"{limits.SOUP_CELLS:,} cells: use a smaller {option('size')}."
        )
    return World(board, world.rule, frozenset()), board.cells()


def _planted(soup: World, field: list[Cell], seen: Set[Neighbourhood], random: Random) -> World:
    grid, steps = soup.rule.grid, soup.rule.grid.steps
    cases = neighbourhoods_of(soup) if soup.board.finite else {}
    missing = {cell: cases[cell].missing if cases else 0 for cell in field}
    cells, taken, wanted = set(soup.cells), set[Cell](), dict[int, list[Neighbourhood]]()
    for mask in dict.fromkeys(missing.values()):
        wanted[mask] = [one for one in _possible(grid, mask) if one not in seen]
        random.shuffle(wanted[mask])
    # Corners come first, then edges.
    places = sorted(field, key=lambda cell: (-missing[cell].bit_count(), random.random()))
    for column, row in places:
        mask = missing[column, row]
        if not wanted[mask] or (column, row) in taken:
            continue
        window = {(column + across, row + down) for across, down in _WINDOW}
        if taken.isdisjoint(window):
            taken |= window
            case = wanted[mask].pop()
            lit = [step for way, step in steps.items() if case.shape & BITS[way]]
            if case.alive:
                lit.append((0, 0))
            cells -= window
            cells |= {(column + across, row + down) for across, down in lit}
    return replace(soup, cells=cells.intersection(field) if soup.board.finite else cells)
