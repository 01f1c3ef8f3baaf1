"""Making worlds. The keywords are the command line's common options."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from life_logic.api.arguments import as_density, as_grid, as_rule_text, as_setup
from life_logic.api.setup import Setup, empty_world, world_of
from life_logic.errors import LifeLogicError
from life_logic.files import as_path
from life_logic.formats import notation
from life_logic.formats.pattern import Pattern
from life_logic.formats.reading import (
    built_in_pattern,
    built_in_patterns,
    open_pattern,
    read_pattern,
)
from life_logic.progress import notify
from life_logic.wording import give_a_size, option
from life_logic.world import CUBE, Board, Rule, World
from life_logic.world.board import board_kind
from life_logic.world.checks import as_text, at_least

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_LEAST_SOUP_LENGTH = 64  # on a tube or a strip; on a wider one, a soup is square


def load(
    pattern: str | PathLike[str],
    *,
    size: tuple[int, ...] | None = None,
    board: Board | str | None = None,
    at: Sequence[int] | None = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
    from_: str | None = None,
) -> World:
    """Loads a built-in pattern or a pattern file as a world."""
    as_path(pattern, "A pattern's name")
    setup = as_setup(size, board, at, grid, rule)
    return placed(open_pattern(pattern, from_, setup.asks_for_the_cube), setup)


def loads(
    text: str,
    *,
    size: tuple[int, ...] | None = None,
    board: Board | str | None = None,
    at: Sequence[int] | None = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
    from_: str | None = None,
) -> World:
    """The pattern in a text of any format that we read."""
    setup = as_setup(size, board, at, grid, rule)
    found = read_pattern(as_text(text, "A pattern"), "text", from_, setup.asks_for_the_cube)
    return placed(found, setup)


def placed(pattern: Pattern, setup: Setup) -> World:
    """Shows the notices from reading a pattern, and returns its world."""
    if pattern.marks and setup.rule is not None:
        pattern = pattern.with_marks(notation.parse_rule(setup.rule)[0] == pattern.marks.full_rule)
    notify(*pattern.notices)
    return world_of(pattern, setup)


def patterns() -> dict[str, World]:
    """The built-in patterns by name: the four fixtures, then the gallery."""
    return {name: placed(built_in_pattern(name), Setup()) for name in built_in_patterns()}


def soup(
    density: float,
    size: tuple[int, ...],
    *,
    seed: int = 0,
    board: Board | str | None = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> World:
    """A random world. The same seed always gives the same one."""
    return soup_for(density, seed, as_setup(size, board, None, grid, rule))


def soup_for(density: float, seed: int, setup: Setup) -> World:
    """A world whose cells are each alive with chance `density`. On the plane, `size` is its box."""
    from life_logic.world.soup import soup_cells

    density = as_density(density)
    at_least(0, seed, "The seed")
    on_plane = setup.board == "plane"
    setup = replace(setup, grid=CUBE) if setup.asks_for_the_cube else setup
    empty = empty_world(replace(setup, size=None) if on_plane else setup)
    field = Board("bounded", *setup.size) if on_plane and setup.size else empty.board
    if field.traits.endless:
        length = max(_LEAST_SOUP_LENGTH, *field.size)
        field = Board("bounded", *(side or length for side in field.size))
    if not field.finite:
        raise LifeLogicError(f"A random soup needs a size. {give_a_size()}")
    if setup.at and not on_plane:
        raise LifeLogicError(f"A soup fills a finite board, so {option('at')} has no use. Drop it.")
    World(field, empty.rule, frozenset())  # refuses a size that does not suit the grid
    corner = setup.at or (0 if on_plane else 1,) * len(field.size)
    return replace(empty, cells=soup_cells(field, density, seed, corner))


def from_array(
    array: "ArrayLike",
    *,
    board: str = "bounded",
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> World:
    """A world from an array of states that covers its whole board.

    It is indexed [row, column], or for the cube [layer, row, column].
    """
    from life_logic.world import packing

    if board_kind(board).endless:
        raise LifeLogicError(
            f"An array cannot cover a {board}, which has no end. Make a bounded world of it, and "
            "give its cells to World."
        )
    setup = as_setup(None, board, None, grid, rule)
    states = notation.parse_rule(setup.rule)[0].states if setup.rule else 2
    numbers, first = packing.as_numbers(array, states), 0 if board == "plane" else 1
    if numbers.ndim == 3:
        setup = replace(setup, grid=setup.grid or CUBE)
    if board != "plane":
        width, rows, *layers = numbers.shape[::-1]
        setup = replace(setup, size=(width - Board(board, 1, 1).indent(rows), rows, *layers))
    found = packing.states_from_array(numbers, first)
    return world_of(Pattern(found.cells, is_picture=False, states=found), setup)


def parse_rule(text: str, *, grid: str | None = None) -> Rule:
    """A rule from any of its notations, or from its name."""
    rule, board = notation.parse_rule(as_rule_text(text), as_grid(grid))
    if board:
        raise LifeLogicError(
            f"{text} names a board as well. Pass it to load(), or drop the suffix."
        )
    return rule
