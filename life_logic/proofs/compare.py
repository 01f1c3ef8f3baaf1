"""Are two formulations the same rule? A proof if both are local, and otherwise a search."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from life_logic.engines.datalog import DatalogEngine
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.proofs.verdict import Verdict
from life_logic.transition.locality import locality
from life_logic.transition.table import (
    alive_at_edges,
    derived,
    edge_neighbourhoods,
    join_trouble,
)
from life_logic.wording import in_a_list, option
from life_logic.world import Board, Rule, World
from life_logic.world.board import board_kind, kinds_for
from life_logic.world.neighbourhood import all_neighbourhoods

_SIDES_TRIED = ((3, 3), (4, 5), (6, 5), (7, 8), (11, 10))
_DENSITIES_TRIED = (0.0, 0.15, 0.3, 0.5, 0.8)
_GENERATIONS_TRIED = 3


@dataclass(frozen=True)
class Formulation:
    program: Program
    rule: Rule
    """The grid, and the lists that the program may read."""
    name: str


def compare(first: Formulation, second: Formulation, board: Board | None = None) -> Verdict:
    """Compare on one board, or on all."""
    if first.rule.grid != second.rule.grid:
        raise LifeLogicError(
            f"One is for the {first.rule.grid} grid and the other for the {second.rule.grid} grid. "
            f"Give both the same suffix, or use {option('grid')}."
        )
    for side in first, second:
        if obstacle := locality(side.program).reason or (
            board and join_trouble(side.program, board)
        ):
            found = _by_trying(first, second, board, str(obstacle))
            break
    else:
        found = _by_proof(first, second, board)
    return replace(found, sides=(first.name, second.name), grid=first.rule.grid)


def _by_proof(first: Formulation, second: Formulation, board: Board | None) -> Verdict:
    grid = first.rule.grid
    inner = all_neighbourhoods(grid)
    one, other = (derived(side.program, side.rule) for side in (first, second))
    if differing := [case for case in inner if one.says(case) != other.says(case)]:
        verdicts = tuple((case, one.says(case)) for case in differing)
        return Verdict("different", len(inner), neighbourhoods=verdicts)
    kinds = [kind for kind in kinds_for(grid) if kind != "plane"]
    boards = [board] if board else [Board(*spec) for spec in product(kinds, (3,), (3,))]
    boards += [
        Board(kind, *size)
        for kind in kinds
        for size in product(range(1, 4), range(1, 6))
        if board is None and board_kind(kind).walled
    ]
    rims = edge_neighbourhoods([each for each in boards if each.traits.walled], grid)
    ours, theirs = (alive_at_edges(side.program, side.rule, rims) for side in (first, second))
    if ours != theirs:
        verdicts = tuple((case, case in ours) for case in sorted(ours ^ theirs))
        covers = "" if board else _covered(first, second, with_walls=False)
        return Verdict("different", len(inner) + len(rims), covers, verdicts)
    return Verdict(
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
    boards = ["the plane", "bounded boards", "tori"] if with_walls else ["the plane", "tori"]
    if not looks_back:
        boards.append("Klein bottles")
    if counts_cells:
        return f"{in_a_list(boards)} (at least 3x3 where edges are joined)"
    return in_a_list(boards if looks_back else [*boards, "cross-surfaces", "spheres"])


def _by_trying(
    first: Formulation, second: Formulation, board: Board | None, obstacle: str
) -> Verdict:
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
                    return Verdict(
                        "different", tried, worlds=(start, one, other), obstacle=obstacle
                    )
    return Verdict("undecided", tried, obstacle=obstacle)


def _soups(board: Board, rounds: int) -> Iterator[frozenset[tuple[int, int]]]:
    random = Random(str(board))
    field = board if board.finite else Board("bounded", *_SIDES_TRIED[-1])
    cells = [cell for cell in field.box.cells() if cell in field]
    for density in _DENSITIES_TRIED + _DENSITIES_TRIED[1:] * (rounds - 1):
        yield frozenset(cell for cell in cells if random.random() < density)
