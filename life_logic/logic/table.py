"""A local program's truth table, got by asking pyDatalog about every neighbourhood.

A table has the same form as a rule's lists of shapes, so it is returned as a Rule.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from life_logic.errors import LifeLogicError
from life_logic.logic.database import Row
from life_logic.logic.engine import NEXT_ALIVE
from life_logic.logic.locality import locality
from life_logic.logic.program import Program
from life_logic.logic.rulebook import grid_steps, rule_facts, standing_on
from life_logic.logic.solver import Solver
from life_logic.world import Board, Rule
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods
from life_logic.world.shapes import BITS

_TWISTED = ("klein", "klein-top", "cross", "sphere")


@lru_cache(maxsize=64)
def truth_table(program: Program, rule: Rule) -> Rule:
    """What a local program does to a cell that has all its neighbours, given this rule's lists."""
    if reason := locality(program).reason:
        raise LifeLogicError(f"{program.source} has no truth table.\n{reason}")
    lit = alive_next(program, rule, all_neighbourhoods(rule.grid))
    birth, survival = (frozenset(n.shape for n in lit if n.alive == side) for side in (False, True))
    return Rule(rule.grid, birth, survival)


def table_says(table: Rule, neighbourhood: Neighbourhood) -> bool:
    return neighbourhood.shape in (
        table.survival_shapes if neighbourhood.alive else table.birth_shapes
    )


def alive_next(program: Program, rule: Rule, cases: Sequence[Neighbourhood]) -> set[Neighbourhood]:
    """The neighbourhoods whose centre a local program makes alive.

    They are all asked on one made-up board. A local program cannot see past a cell's neighbours,
    so the centres share them: one live and one dead cell for each direction.
    """
    steps = grid_steps(rule.grid)
    opposite = {d: back for d, (x, y) in steps.items() for back in steps if steps[back] == (-x, -y)}
    looks_back = locality(program).looks_back
    centres = {(number, 2): case for number, case in enumerate(cases)}
    links: list[Row] = [
        (centre, direction, (BITS[direction], int(bool(case.shape & BITS[direction]))))
        for centre, case in centres.items()
        for direction in steps
        if not case.missing & BITS[direction]
    ]
    links += [(other, opposite[str(way)], centre) for centre, way, other in links if looks_back]
    ring = [(BITS[direction], state) for direction in steps for state in (0, 1)]
    alive = [cell for cell in ring if cell[1]] + [c for c, case in centres.items() if case.alive]
    facts: dict[str, Any] = {
        "neighbour": links,
        "cell": zip([*ring, *centres]),
        "alive": zip(alive),
    }
    solver = Solver(standing_on(program, ("counting.dl",)), rule_facts(rule) | facts)
    solver.cells_in_play = len(links)
    if looks_back:  # then a shared neighbour has hundreds of its own, and must not be asked about
        return {case for c, case in centres.items() if solver.solve((NEXT_ALIVE,), {"Cell": c})}
    found = {row["Cell"] for row in solver.solve((NEXT_ALIVE,))}
    return {case for centre, case in centres.items() if centre in found}


def edge_neighbourhoods(boards: Iterable[Board], grid: str) -> list[Neighbourhood]:
    """Every neighbourhood along the rims of some walled boards."""
    gaps = set()
    for board in boards:
        # A few rows and columns show every kind of rim; a honeycomb's depends on the rows' parity.
        small = Board(board.kind, min(board.columns, 3), min(board.rows, 4 + board.rows % 2))
        for column, row in filter(small.__contains__, small.box.cells()):
            steps = grid_steps(grid).items()
            gaps.add(sum(BITS[d] for d, (x, y) in steps if (column + x, row + y) not in small))
    return [case for gap in sorted(gaps - {0}) for case in all_neighbourhoods(grid, gap)]


def alive_at_edges(
    program: Program, rule: Rule, cases: Sequence[Neighbourhood]
) -> set[Neighbourhood]:
    """As alive_next, but from the table where a missing neighbour is known to count as dead."""
    if locality(program).may_feel_edges:
        return alive_next(program, rule, cases)
    return {case for case in cases if table_says(truth_table(program, rule), case)}


def join_trouble(program: Program, board: Board) -> str | None:
    """Why a local program's table does not hold across this board's joins, if it does not."""
    found = locality(program)
    tiny = board.finite and not board.walled and min(board.columns, board.rows) < 3
    if found.tells_cells_apart and (tiny or board.kind in ("cross", "sphere")):
        return (
            f"{found.tells_cells_apart}\n    On a {board} board, two directions can lead to "
            "one cell."
        )
    if found.looks_back and board.kind in _TWISTED:
        return (
            f"{found.looks_back}\n    Across a twisted join, the way back is not the opposite way."
        )
    return None


def why_not_local(program: Program, rule: Rule, board: Board) -> str | None:
    """Why the program's truth table does not give its run on this board; None if it does."""
    found = locality(program)
    if found.reason:
        return str(found.reason)
    if found.may_feel_edges and board.walled:
        cases, table = edge_neighbourhoods([board], rule.grid), truth_table(program, rule)
        if alive_next(program, rule, cases) != {case for case in cases if table_says(table, case)}:
            return (
                f"{found.may_feel_edges}\n    At the edge of a {board.kind} board, that changes "
                "a cell's fate."
            )
    return join_trouble(program, board)
