"""Refuses a program that would take the joins of a torus, or of another glued board, for walls.

Adding 1 to the last column gives a column that is off the board. So a program that finds its
neighbours by arithmetic sees fewer of them from the rim than from further in, unless it wraps the
numbers itself, and in the way that the board does. The check follows the clauses for a few cells,
with "maybe" for every fact.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from operator import sub
from typing import Any

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram, link
from life_logic.errors import Diagnostic, LifeLogicError, LimitError, Place
from life_logic.language.clauses import Aggregate
from life_logic.language.program import Program, uses
from life_logic.transition.boards import trouble_at_joins
from life_logic.transition.evaluator import Evaluator, given_relations
from life_logic.transition.locality import locality, own_geometry
from life_logic.transition.symbolic import ANY_NUMBER, MAYBE, YES, PlaceMatters, Possibility, Row
from life_logic.world import Board, Cell, Rule
from life_logic.world.cells import plus

_LEAST_SIDE = 5  # room for a cell on the rim and two further in
_MOST_STEPS = limits.LOCALITY_STEPS // 20  # for each cell that is tried


def check_crosses_joins(program: Program, rule: Rule, board: Board) -> None:
    """Raise if the program would treat this board's joins as walls, or join them wrongly."""
    if board.traits.endless:
        _check_keeps_its_reach(program, rule, board)
    if place := stops_at_a_join(program, rule, board):
        mend = (
            "To cross a join, find cells with neighbour(Cell, Direction, Other), or wrap columns "
            "and rows yourself with board_size(Columns, Rows). Or use a bounded board."
        )
        fault = Diagnostic(place, "this looks at a cell that was found by arithmetic", mend)
        raise LifeLogicError(
            f"{program.source} cannot run on the {board} board: it would take the joins for "
            f"walls, or for those of another board.\n{fault}"
        )


def _check_keeps_its_reach(program: Program, rule: Rule, tube: Board) -> None:
    """Raise if the program may look further on a tube than on the plane.

    Only the cells within its reach of life are in play, and that reach is found on the plane.
    """
    found = locality(program, rule)
    if found.reach is not None and (trouble := trouble_at_joins(found, tube)):
        raise LifeLogicError(
            f"{program.source} cannot run on the {tube} board, where only the cells near life are "
            f"in play. Use {'a strip' if found.own_geometry else 'a long torus'}.\n{trouble}"
        )


@lru_cache(maxsize=256)
def stops_at_a_join(program: Program, rule: Rule, board: Board) -> Place | None:
    """The goal whose coordinate arithmetic steps off a glued board; None if there is none."""
    if not (board.traits.glued and board.finite and own_geometry(link(board, rule, program))):
        return None
    least = _LEAST_SIDE + 2 * (locality(program, rule).reach or 0)
    if board.is_shifted:
        least += least % 2  # a Klein bottle is only shifted along an even side
    roomy = Board(board.kind, *(max(side, least) for side in board.size), shift=board.shift)
    linked = link(roomy, rule, program)
    is_its_size = roomy == board or "board_size" in uses(program)
    for rim, inwards in _rim_cells(roomy):
        if place := _step_lost_at(rim, inwards, linked, is_its_size):
            return place
    return None


def _rim_cells(board: Board) -> Iterator[tuple[Cell, Cell]]:
    """The middle and an end of each side, each with the step that leads into the board."""
    axes, middle = range(len(board.size)), tuple(side // 2 + 1 for side in board.size)
    for anchor in middle, (1,) * len(axes):
        for axis in axes:
            for end, sign in (1, 1), (board.size[axis], -1):
                rim = tuple(end if i == axis else anchor[i] for i in axes)
                yield rim, tuple(sign if i == axis else 0 for i in axes)


def _step_lost_at(
    rim: Cell, inwards: Cell, linked: LinkedProgram, is_its_size: bool
) -> Place | None:
    """The goal, if any, whose step works from inner cells but is lost at this rim cell.

    A program with a hard-coded size wraps correctly only on a board of that size.
    """
    board = linked.board
    side = sum(abs(part) * length for part, length in zip(inwards, board.size, strict=True))
    # Even distances, since a program may treat odd and even columns differently.
    depth = 2 * min((side - 1) // 4, limits.REACH)
    inner, further = (plus(rim, tuple(n * part for part in inwards)) for n in (depth, depth + 2))
    from_inner, from_further = _cells_seen(inner, linked), _cells_seen(further, linked)
    lost: dict[Cell, Place] = {}
    for cell, place in from_inner.items():
        step = tuple(map(sub, cell, inner))
        leads_out = cell in board and plus(rim, step) not in board
        if leads_out and plus(further, step) in from_further:
            lost[step] = place
    if not lost:
        return None
    from_rim = _cells_seen(rim, linked)
    sees_fewer = sum(cell in board for cell in from_rim) < sum(cell in board for cell in from_inner)
    # A recursion may flood the whole board from either cell, so that the counts tell nothing.
    may_flood = bool(linked.own.strata) and "board_size" not in uses(linked.program)
    floods_out = may_flood and any(cell not in board for cell in from_rim)
    if sees_fewer or floods_out:
        return next(iter(lost.values()))
    beyond = _neighbours_of(rim, lost, linked) if is_its_size else {}
    missed = (step for step in lost if step in beyond and beyond[step] not in {rim, *from_rim})
    return next(map(lost.get, missed), None)


def _neighbours_of(cell: Cell, steps: Iterable[Cell], linked: LinkedProgram) -> dict[Cell, Cell]:
    """Where those of these steps that are the grid's lead from a cell, by the board's clauses."""
    grid, evaluator, found = linked.rule.grid, Evaluator(linked, YES, {}), dict[Cell, Cell]()
    names = {step: way for way, step in grid.steps.items()}
    for step in steps:
        if asked := step if grid.is_wide else names.get(step):
            for start, way, other in evaluator.table("neighbour", (cell, asked, None)):
                if (start, way) == (cell, asked):
                    found[step] = other
    return found


def _cells_seen(cell: Cell, linked: LinkedProgram) -> dict[Cell, Place]:
    """The other cells that a cell's next state reads, without going through `neighbour`."""
    probe = _Probe(linked, cell)
    _, *state = linked.own.signatures[linked.goal]
    with suppress(LimitError, PlaceMatters, RecursionError):  # use the cells seen so far
        probe.table(linked.goal, (cell, *(None for _ in state)))
    return {other: place for other, place in probe.seen.items() if other != cell}


class _Probe(Evaluator[Possibility]):
    """An evaluator in which `neighbour` stays in place, so only arithmetic reaches other cells."""

    def __init__(self, linked: LinkedProgram, cell: Cell) -> None:
        given = given_relations(linked, self._cells_like, lambda cell, asks: MAYBE)
        given |= {"cell": self._on_the_board, "neighbour": self._in_place}
        super().__init__(linked, YES, given, _MOST_STEPS)
        self._cell = cell
        self.seen: dict[Cell, Place] = {}

    def _cells_like(self, argument: Any) -> list[Cell]:
        """Record the cell that a goal reads. For a scan of the board, the probed cell stands in."""
        if argument is None or ANY_NUMBER in argument:
            return [self._cell]
        self.seen.setdefault(argument, self.place)
        return [argument] if argument in self.linked.board else []

    def _on_the_board(self, pattern: Row) -> dict[Row, Possibility]:
        cells = [self._cell] if pattern[0] is None or ANY_NUMBER in pattern[0] else [pattern[0]]
        return {(cell,): YES for cell in cells if cell in self.linked.board}

    def _in_place(self, pattern: Row) -> dict[Row, Possibility]:
        cells = self._on_the_board((pattern[0] or pattern[2],))
        grid = self.linked.rule.grid
        # A wide grid's directions are its offsets. They all stay in place, so some stand for all.
        ways = grid.offsets[: limits.DIAGRAM_NEIGHBOURS] if grid.is_wide else grid.steps
        return {(cell, way, cell): YES for (cell,) in cells for way in ways}

    def _totals(
        self, aggregate: Aggregate, items: Mapping[Row, Possibility]
    ) -> dict[Any, Possibility]:
        """Any total, since the cells that were left out may add to it."""
        return {ANY_NUMBER: MAYBE}
