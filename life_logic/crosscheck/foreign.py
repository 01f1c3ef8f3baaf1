"""Someone's own Prolog as an oracle."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from life_logic.crosscheck import caller, printed
from life_logic.crosscheck.caller import Call, Outcome, PrologFile
from life_logic.crosscheck.goal import Goal
from life_logic.crosscheck.trace import Boards, Oracle, Reference, Trace
from life_logic.errors import LifeLogicError
from life_logic.formats.pattern import Source
from life_logic.wording import give_a_size, option
from life_logic.world import Cell, World

_GENERATIONS_OF_A_FIRST_LOOK = 3


@dataclass(frozen=True)
class Foreign:
    file: PrologFile
    goal: Goal
    call: Call
    ours: Reference
    seconds: float
    origin_shows: bool = False
    """Whether counting from 0 and counting from 1 were seen to give different results."""
    alive: str = ""
    first: int | None = None
    """The number of the first generation printed, once known. `alive` is a live cell's symbol."""
    prints_only_the_last: bool = False

    @property
    def name(self) -> str:
        return f"SWI-Prolog running {self.file.name}"

    @property
    def boards(self) -> Boards:
        if not self.goal.takes_a_world:
            return "the same world"
        if not self.goal.takes_a_size:
            return "the same"
        return "square" if self.goal.takes_one_side else "any"

    def trace(self, world: World, count: int) -> Trace:
        self.check_it_can_take(world)
        if count > _GENERATIONS_OF_A_FIRST_LOOK:  # a fault may make a long run endless
            early = self.trace(world, _GENERATIONS_OF_A_FIRST_LOOK)
            if self.ours.difference(early):
                return early
        if self.goal.answers:
            found = self._answered(world, count)
        elif self.prints_only_the_last:
            found = self._printed_one_by_one(world, count)
        else:  # one more than needed: "the first N generations" may mean 0 to N - 1
            found = self._printed(world, count + 1)
        return replace(found, origin=self.call.origin if self.origin_shows else None)

    def variations(self) -> Iterator[tuple[str, Oracle]]:
        call, other_term = self.call, self.call.cell_term.swapped()
        swapped = "It has rows and columns swapped"
        ways: dict[str, Call] = {}
        if self.goal.has("Cells", "Next"):
            mend = f"with {option('cell_term')} '{other_term.text}' it is right"
            ways[f"{swapped} in a cell: {mend}"] = replace(call, cell_term=other_term)
        if self.goal.has("Columns") and self.goal.has("Rows"):
            mend = "with Columns and Rows exchanged in the goal it is right"
            ways[f"{swapped} in the size: {mend}"] = replace(call, takes_rows_first=True)
            both = replace(call, cell_term=other_term, takes_rows_first=True)
            ways[f"{swapped} when it prints: turned over, its grids are right"] = both
        for meaning, way in ways.items():
            for origin in call.origin, 1 - call.origin:
                yield meaning, replace(self, call=replace(way, origin=origin))

    def check_it_can_take(self, world: World) -> None:
        goal, board = self.goal, world.board
        if goal.has("Birth", "Survival") and world.rule.positional:
            raise LifeLogicError(
                f"{goal.text} takes lists of counts, but under {world.rule} it matters where the "
                "neighbours are. Give it a plain rule."
            )
        if (goal.takes_a_size or goal.has("NextGrid")) and (not board.finite or board.traits.leans):
            raise LifeLogicError(
                f"{goal.text} needs a board of columns and rows, but this pattern is on the board "
                f"'{board}'. {give_a_size()}"
            )
        if goal.takes_one_side and board.columns != board.rows:
            raise LifeLogicError(
                f"{goal.text} takes only one side of its board, so it needs a square one, not "
                f"{board.columns}x{board.rows}. Give it one with {option('size')}."
            )

    def _answered(self, world: World, count: int) -> Trace:
        outcome = caller.called(self.file, self.call, world, 1, count, self.seconds)
        shift, board = caller.shift_for(self.call, world), world.board
        lists = [caller.cells_in(fields, shift) for fields in outcome.fields("cells")]
        grids, trouble, is_turned = outcome.fields("grid"), trouble_in(outcome, self.call), False
        for rows in grids:
            widths = {len(row) for row in rows}
            if (widths, len(rows)) != ({board.columns}, board.rows):
                is_turned = not lists and (widths, len(rows)) == ({board.rows}, board.columns)
                size = f"{len(rows)} rows of {' or '.join(map(str, sorted(widths) or [0]))} cells"
                trouble = f"gave a NextGrid of {size} for a board of {board.columns}x{board.rows}"
                if is_turned:
                    lists.append(_live_cells(rows))
                break
            lists.append(_live_cells(rows))
        if len(lists) < count and not trouble:
            trouble = "halted SWI-Prolog"
        return Trace(
            world,
            1,
            tuple(map(frozenset, lists)),
            is_turned=is_turned,
            trouble=trouble,
            repeats_cells=any(len(set(cells)) < len(cells) for cells in lists),
        )

    def _printed(self, world: World, generations: int) -> Trace:
        outcome = caller.called(self.file, self.call, world, generations, 1, self.seconds)
        trouble, shift = trouble_in(outcome, self.call), caller.shift_for(self.call, world)
        try:
            readings = printed.readings_for(self.output(outcome), world)
        except LifeLogicError:
            if trouble:
                return Trace(world, 0, (), trouble=trouble)
            raise
        if self.alive:
            readings = [
                one for one in readings if one.alive in ("", self.alive) and one.dead != self.alive
            ] or readings
        traces = [
            printed.trace_of(reading, world, first, shift, self.call.cell_term)
            for reading in readings
            for first in ((0, 1) if self.first is None else (self.first,))
        ]
        return replace(self.ours.closest(traces), trouble=trouble)

    def _printed_one_by_one(self, world: World, count: int) -> Trace:
        lasts: list[frozenset[Cell]] = []
        for generations in range(1, count + 1):
            found = replace(self, first=generations)._printed(world, generations)
            lasts += found.generations[-1:]
            if found.trouble or found.is_turned or self.ours.difference(found):
                break
        reading = "one grid for each call, with Generations from 1 upwards"
        return replace(found, first=1, generations=tuple(lasts), reading=reading)

    def output(self, outcome: Outcome) -> Source:
        return Source(outcome.printed.replace("\r\n", "\n"), f"the output of {self.file.name}")


def trouble_in(outcome: Outcome, call: Call) -> str:
    """How a goal went wrong, in words that follow "The goal". Empty if it succeeded."""
    if outcome.fields("failed"):
        return "failed"
    for (words,) in outcome.fields("threw"):
        return f"threw an error: {' '.join(words.split())[:500]}"
    for name, value in outcome.fields("odd"):
        if name == "NextGrid":
            return f"gave NextGrid = {value}, which is not a list of rows of 0 and 1"
        return f"gave Next = {value}, which is not a list of cells like {call.cell_term.text}"
    return f"ended SWI-Prolog with status {outcome.status}" if outcome.status else ""


def _live_cells(rows: tuple[str, ...]) -> list[Cell]:
    return [
        (column, row)
        for row, bits in enumerate(rows, start=1)
        for column, bit in enumerate(bits, start=1)
        if bit == "1"
    ]
