"""Making, running, saving and questioning worlds."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING

from life_logic import limits
from life_logic.api.arguments import ProgramLike, as_program, as_setup, as_world
from life_logic.driver import Engine, generations_of
from life_logic.engines import engine_for
from life_logic.errors import LifeLogicError, LimitError
from life_logic.formats import writing
from life_logic.formats.notation import DEFAULT_RULE
from life_logic.formats.notation import parse_rule as _parse_rule
from life_logic.formats.pattern import Pattern
from life_logic.formats.reading import open_pattern, read_pattern
from life_logic.formats.setup import Setup, world_of
from life_logic.logic.program import Program
from life_logic.logic.query import answers
from life_logic.logic.rulebook import program_for
from life_logic.syntax.clauses import Value
from life_logic.world import Board, Rule, World
from life_logic.world.cells import as_cell, as_cells, at_least

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from life_logic.analysis.identify import Identity
    from life_logic.logic.compare import Comparison
    from life_logic.logic.proof import Explanation


def life(
    columns: int,
    rows: int,
    cells: Iterable[Sequence[int]],
    generations: int,
    birth: Iterable[int],
    survival: Iterable[int],
) -> Iterator[World]:
    """The Prolog's life/6: the starting world, then each of so many generations."""
    board, rule = Board("bounded", columns, rows), Rule.from_counts(birth, survival)
    return run(World(board, rule, as_cells(cells)), generations)


def run(
    world: World,
    generations: int | None = None,
    *,
    every: int = 1,
    program: ProgramLike = None,
    engine: str = "auto",
) -> Iterator[World]:
    """The world, each `every`-th generation after it, and the last. Endless with no count."""
    if generations is not None:
        at_least(0, generations, "The number of generations")
    at_least(1, every, "every")
    chosen = _engine(world, program, engine, generations or 0)
    return generations_of(world, chosen, generations, every)


def advance(
    world: World, generations: int = 1, *, program: ProgramLike = None, engine: str = "auto"
) -> World:
    """The world so many generations later."""
    at_least(0, generations, "The number of generations")
    return _engine(world, program, engine, generations).advance(world, generations)


def load(
    pattern: str | PathLike[str],
    *,
    size: tuple[int, int] | None = None,
    board: Board | str | None = None,
    at: Sequence[int] | None = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> World:
    """A built-in pattern or a file. The keywords are the command line's shared options."""
    found = open_pattern(pattern)
    _warn(*found.notices)
    return world_of(found, as_setup(size, board, at, grid, rule))


def loads(text: str) -> World:
    """The pattern in a text of any format that we read."""
    found = read_pattern(text, "text")
    _warn(*found.notices)
    return world_of(found, Setup())


def soup(
    density: float,
    size: tuple[int, int],
    *,
    seed: int = 0,
    board: Board | str | None = None,
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> World:
    """A random world. The same seed always gives the same one."""
    from life_logic.formats.soup import soup as make_soup

    return make_soup(density, seed, as_setup(size, board, None, grid, rule))


def from_array(
    array: "ArrayLike",
    *,
    board: str = "bounded",
    grid: str | None = None,
    rule: Rule | str | None = None,
) -> World:
    """A world from an array of 0 and 1, indexed [row, column], that covers its whole board."""
    from life_logic.world import packing

    bits = packing.as_bits(array)
    rows, width = bits.shape
    size = None if board == "plane" else (width - rows // 2 * (board == "honeycomb"), rows)
    cells = packing.from_array(bits, *((1, 1) if size else (0, 0)))
    return world_of(Pattern(cells, is_picture=False), as_setup(size, board, None, grid, rule))


def parse_rule(text: str, *, grid: str | None = None) -> Rule:
    """A rule from any of its notations, or from its name."""
    rule, board = _parse_rule(str(text), grid)
    if board:
        raise LifeLogicError(
            f"{text} names a board as well. Pass it to load(), or drop the suffix."
        )
    return rule


def save(
    world: World | Iterable[World], path: str | PathLike[str], *, to: str | None = None
) -> None:
    """Write a pattern file or a picture, in the format that `to` or else the suffix names.

    A GIF takes the worlds of a run.
    """
    name = writing.format_for(path, to)
    frames = world if name == "gif" and isinstance(world, Iterable) else [world]
    worlds = [as_world(frame) for frame in islice(frames, limits.GIF_FRAMES + 2)]
    if not 1 <= len(worlds) <= limits.GIF_FRAMES + 1:
        raise LimitError(f"A GIF takes a first world and at most {limits.GIF_FRAMES:,} more.")
    if name in writing.PICTURES:
        from life_logic.render import picture

        writing.write_file(path, [picture(worlds, name)])
    else:
        writing.write_file(path, writing.written(worlds[0], name))
        _warn(*writing.losses(worlds[0], name))


def query(world: World, question: str, *, program: ProgramLike = None) -> list[dict[str, Value]]:
    """The bindings under which a question such as "is_born(Cell)" holds in this world."""
    return answers(as_world(world), question, as_program(program))


def explain(
    world: World,
    cell: Sequence[int],
    generations: int = 1,
    *,
    depth: int = 0,
    program: ProgramLike = None,
    engine: str = "auto",
) -> "Explanation":
    """Why a cell is alive or dead so many generations on, traced `depth` further ones back."""
    from life_logic.logic.explain import explain as explain_last
    from life_logic.logic.explain import steps_to_explain

    at_least(0, generations, "The number of generations")
    at_least(0, depth, "The depth")
    steps = steps_to_explain(generations, depth)
    program = as_program(program)
    chosen = _engine(world, program, engine, generations)
    first = chosen.advance(world, generations - steps)
    return explain_last(list(generations_of(first, chosen, steps)), as_cell(cell), program)


def compare(
    first: Program | Rule | str, second: Program | Rule | str, *, grid: str | None = None
) -> "Comparison":
    """Whether two formulations, each a program or a rule, are the same rule."""
    from life_logic.logic import compare as comparing

    one, other = (
        side if isinstance(side, Program) else comparing.program_or_rule(str(side))
        for side in (first, second)
    )
    return comparing.compare(*comparing.formulations(one, other, Setup(grid=grid)))


def truth_table(program: ProgramLike, rule: Rule | str | None = None) -> Rule:
    """The rule that a local program computes, given this rule's grid and lists (or Life's)."""
    from life_logic.logic.table import truth_table as tabulate

    lists = parse_rule(str(rule or DEFAULT_RULE))
    return tabulate(program_for(lists, as_program(program)), lists)


def identify(
    world: World,
    generations: int | None = None,
    *,
    program: ProgramLike = None,
    engine: str = "auto",
) -> "Identity":
    """What kind of thing the world settles into, looking at most so many generations ahead."""
    from life_logic.analysis.identify import identify as watch_for_cycle

    if generations is not None:
        at_least(0, generations, "The number of generations")
    program = as_program(program)
    return watch_for_cycle(world, _engine(world, program, engine, 0), program, generations)


def _engine(world: World, program: ProgramLike, choice: str, generations: int) -> Engine:
    return engine_for(as_world(world), as_program(program), choice, generations, _warn)


def _warn(*notices: str) -> None:
    for notice in notices:
        warnings.warn(notice, stacklevel=3)
