"""A local program's truth table, got by asking pyDatalog about every neighbourhood."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from life_logic.datalog.database import Row
from life_logic.datalog.model import NEXT_ALIVE
from life_logic.datalog.rulebook import rule_facts, with_rule_files
from life_logic.datalog.solver import Solver
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.transition.locality import locality
from life_logic.transition.transition import Transition
from life_logic.world import Board, Rule
from life_logic.world.grids import BITS, steps_of
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods


@lru_cache(maxsize=64)
def derived(program: Program, rule: Rule) -> Transition:
    """What a local program does to a cell that has all its neighbours, given this rule's lists."""
    if reason := locality(program).reason:
        raise LifeLogicError(f"{program.source} has no truth table.\n{reason}")
    return Transition(
        rule.grid, frozenset(alive_next(program, rule, all_neighbourhoods(rule.grid)))
    )


def alive_next(program: Program, rule: Rule, cases: Sequence[Neighbourhood]) -> set[Neighbourhood]:
    """The neighbourhoods whose centre a local program makes alive.

    They are all asked on one made-up board. A local program cannot see past a cell's neighbours,
    so the centres share them: one live and one dead cell for each direction.
    """
    steps = steps_of(rule.grid)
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
    solver = Solver(with_rule_files(program, ("counting.dl",)), rule_facts(rule, program) | facts)
    solver.cells_in_play = len(links)
    if looks_back:  # then a shared neighbour has hundreds of its own, and must not be asked about
        return {case for c, case in centres.items() if solver.solve((NEXT_ALIVE,), {"Cell": c})}
    found = {row["Cell"] for row in solver.solve((NEXT_ALIVE,))}
    return {case for centre, case in centres.items() if centre in found}


def edge_neighbourhoods(boards: Iterable[Board], grid: str) -> list[Neighbourhood]:
    """Every neighbourhood along the rims of some walled boards."""
    gaps = set()
    for board in boards:
        # A few rows and columns show every kind of rim; a leaning one depends on the rows' parity.
        small = Board(board.kind, min(board.columns, 3), min(board.rows, 4 + board.rows % 2))
        for column, row in filter(small.__contains__, small.box.cells()):
            steps = steps_of(grid).items()
            gaps.add(sum(BITS[d] for d, (x, y) in steps if (column + x, row + y) not in small))
    return [case for gap in sorted(gaps - {0}) for case in all_neighbourhoods(grid, gap)]


def alive_at_edges(
    program: Program, rule: Rule, cases: Sequence[Neighbourhood]
) -> set[Neighbourhood]:
    """As alive_next, but from the table where a missing neighbour is known to count as dead."""
    if locality(program).may_feel_edges:
        return alive_next(program, rule, cases)
    return {case for case in cases if derived(program, rule).says(case)}


def join_trouble(program: Program, board: Board) -> str | None:
    """Why a local program's table does not hold across this board's joins, if it does not."""
    found = locality(program)
    tiny = board.traits.glued and min(board.columns, board.rows) < 3
    if found.tells_cells_apart and (tiny or board.traits.pinched):
        return (
            f"{found.tells_cells_apart}\n    On a {board} board, two directions can lead to "
            "one cell."
        )
    if found.looks_back and board.traits.twisted:
        return (
            f"{found.looks_back}\n    Across a twisted join, the way back is not the opposite way."
        )
    return None


def why_not_local(program: Program, rule: Rule, board: Board) -> str | None:
    """Why the program's truth table does not give its run on this board; None if it does."""
    found = locality(program)
    if found.reason:
        return str(found.reason)
    if found.may_feel_edges and board.traits.walled:
        cases, table = edge_neighbourhoods([board], rule.grid), derived(program, rule)
        if alive_next(program, rule, cases) != {case for case in cases if table.says(case)}:
            return (
                f"{found.may_feel_edges}\n    At the edge of a {board.kind} board, that changes "
                "a cell's fate."
            )
    return join_trouble(program, board)
