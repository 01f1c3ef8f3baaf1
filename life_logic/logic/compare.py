"""Are two formulations the same rule? A proof if both are local, and otherwise a search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from random import Random

from life_logic.errors import LifeLogicError
from life_logic.formats.notation import parse_rule
from life_logic.formats.setup import Setup, empty_world
from life_logic.logic.engine import DatalogEngine
from life_logic.logic.locality import locality
from life_logic.logic.program import Program, built_in_programs, open_program
from life_logic.logic.rulebook import program_for
from life_logic.logic.table import (
    alive_at_edges,
    edge_neighbourhoods,
    join_trouble,
    table_says,
    truth_table,
)
from life_logic.world import Board, Rule, World
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods

_SIDES_TRIED = ((3, 3), (4, 5), (6, 5), (7, 8), (11, 10))
_DENSITIES_TRIED = (0.0, 0.15, 0.3, 0.5, 0.8)
_GENERATIONS_TRIED = 3


@dataclass(frozen=True)
class Formulation:
    program: Program
    rule: Rule
    """The grid, and the lists that the program may read."""


@dataclass(frozen=True)
class Comparison:
    verdict: str
    """equal (proven), different (shown), or undecided (no difference found, and no proof)."""
    checked: int
    """How many neighbourhoods, or else how many boards, were tried."""
    covers: str = ""
    """The boards on which the two are proven equal."""
    neighbourhoods: tuple[tuple[Neighbourhood, bool], ...] = ()
    """Where they differ, each with the first formulation's verdict."""
    worlds: tuple[World, World, World] | None = None
    """For a program that is not local: a start, and the two different worlds that it leads to."""
    obstacle: str = ""
    """Why no proof was possible."""


def program_or_rule(word: str) -> Program | str:
    """The program that a word names; otherwise the word, as a rule string."""
    is_program = word.endswith(".dl") or word in built_in_programs()
    return open_program(word) if is_program or (len(word) < 80 and Path(word).is_file()) else word


def formulations(
    first: Program | str, second: Program | str, setup: Setup
) -> tuple[Formulation, Formulation]:
    """Two programs or rule strings on one grid. A program reads the lists that `setup` gives."""
    named = [parse_rule(side, setup.grid) for side in (first, second) if isinstance(side, str)]
    if any(board for _, board in named):
        raise LifeLogicError(
            "Compare rules without their board suffix, and use --board and --size."
        )
    grid = setup.grid or ("hex" if setup.board == "honeycomb" else None)
    grid = grid or next((rule.grid for rule, _ in named if rule.grid != "square"), None)
    lists = empty_world(replace(setup, grid=grid, size=None, board=None)).rule

    def formulation(side: Program | str) -> Formulation:
        if isinstance(side, Program):
            return Formulation(program_for(lists, side), lists)
        rule = parse_rule(side, setup.grid)[0]
        return Formulation(program_for(rule), rule)

    return formulation(first), formulation(second)


def compare(first: Formulation, second: Formulation, board: Board | None = None) -> Comparison:
    """Compare on one board, or on all."""
    if first.rule.grid != second.rule.grid:
        raise LifeLogicError(
            f"One is for the {first.rule.grid} grid and the other for the {second.rule.grid} grid. "
            "Give both the same suffix, or use --grid."
        )
    for side in first, second:
        if obstacle := locality(side.program).reason or (
            board and join_trouble(side.program, board)
        ):
            return _by_trying(first, second, board, str(obstacle))
    return _by_proof(first, second, board)


def _by_proof(first: Formulation, second: Formulation, board: Board | None) -> Comparison:
    grid = first.rule.grid
    inner = all_neighbourhoods(grid)
    one, other = (truth_table(side.program, side.rule) for side in (first, second))
    if differing := [case for case in inner if table_says(one, case) != table_says(other, case)]:
        verdicts = tuple((case, table_says(one, case)) for case in differing)
        return Comparison("different", len(inner), neighbourhoods=verdicts)
    kinds = ("bounded", "honeycomb") if grid == "hex" else ("bounded",)
    walled = [Board(*spec) for spec in product(kinds, range(1, 4), range(1, 6))]
    rims = edge_neighbourhoods(walled if board is None else [board] * board.walled, grid)
    ours, theirs = (alive_at_edges(side.program, side.rule, rims) for side in (first, second))
    if ours != theirs:
        verdicts = tuple((case, case in ours) for case in sorted(ours ^ theirs))
        covers = "" if board else _covered(first, second, with_walls=False)
        return Comparison("different", len(inner) + len(rims), covers, verdicts)
    return Comparison(
        "equal", len(inner), f"the board '{board}'" if board else _covered(first, second, True)
    )


def _covered(first: Formulation, second: Formulation, with_walls: bool) -> str:
    found = [locality(side.program) for side in (first, second)]
    counts_cells, looks_back = (
        any(f.tells_cells_apart for f in found),
        any(f.looks_back for f in found),
    )
    if with_walls and not (counts_cells or looks_back):
        return "every board"
    glued = ["tori", *["Klein bottles"] * (not looks_back)]
    glued += ["cross-surfaces", "spheres"] * (not (counts_cells or looks_back))
    boards = ["the plane", *["bounded boards"] * with_walls, *glued]
    return (
        f"{', '.join(boards[:-1])} and {boards[-1]}"
        + " (at least 3x3 where edges are joined)" * counts_cells
    )


def _by_trying(
    first: Formulation, second: Formulation, board: Board | None, obstacle: str
) -> Comparison:
    tried = 0
    boards = (
        [board]
        if board
        else [Board(k, *size) for size in _SIDES_TRIED for k in ("bounded", "torus")]
    )
    for each in boards:
        engines = [DatalogEngine(each, side.rule, side.program) for side in (first, second)]
        for cells in _soups(each, rounds=4 if board else 1):
            tried += 1
            start, other = (World(each, side.rule, cells) for side in (first, second))
            one = start
            for _ in range(_GENERATIONS_TRIED):
                one, other = engines[0].advance(one), engines[1].advance(other)
                if one.cells != other.cells:
                    return Comparison(
                        "different", tried, worlds=(start, one, other), obstacle=obstacle
                    )
    return Comparison("undecided", tried, obstacle=obstacle)


def _soups(board: Board, rounds: int) -> Iterator[frozenset[tuple[int, int]]]:
    random = Random(str(board))
    field = board if board.finite else Board("bounded", *_SIDES_TRIED[-1])
    cells = [cell for cell in field.box.cells() if cell in field]
    for density in _DENSITIES_TRIED + _DENSITIES_TRIED[1:] * (rounds - 1):
        yield frozenset(cell for cell in cells if random.random() < density)
