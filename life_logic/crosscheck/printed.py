"""Turns the possible parses of a program's output into traces, and picks the closest to ours."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from life_logic.crosscheck.goal import CellTerm
from life_logic.crosscheck.trace import Reference, Trace
from life_logic.crosscheck.transcripts.lists import queries
from life_logic.crosscheck.transcripts.reading import readings_of, start_in_query
from life_logic.crosscheck.transcripts.transcript import Size, Transcript
from life_logic.errors import LifeLogicError
from life_logic.formats.pattern import Source
from life_logic.wording import give_a_size, option
from life_logic.world import Cell, World, bounding_box


def readings_for(source: Source, world: World) -> list[Transcript]:
    board = world.board
    if board.traits.leans:
        raise LifeLogicError(f"Printed output cannot be read for a {board.kind} board.")
    readings = readings_of(source, (board.columns, board.rows) if board.finite else None)
    lists = [reading for reading in readings if reading.size is None]
    if not (board.finite or lists):
        raise LifeLogicError(
            f"{source.name} has grids, but this pattern is on the plane, where a grid does not say "
            f"where it is. {give_a_size()}"
        )
    return readings if board.finite else lists


def trace_of(
    reading: Transcript, world: World, first: int, shift: int, cell_term: CellTerm
) -> Trace:
    """The trace for one parse. `shift` is added to the coordinates of cells that came in lists."""
    board = world.board
    return Trace(
        world,
        first,
        tuple(_as_ours(reading, cells, shift, cell_term) for cells in reading.generations),
        f"{reading}, the first being generation {first}",
        is_turned=reading.size not in (None, (board.columns, board.rows)),
        alive=reading.alive if reading.dead else "",
        lines=reading.lines,
    )


def of_this_world(
    source: Source, world: World, origins: Sequence[int], cell_term: CellTerm, ours: Reference
) -> Trace:
    """Parses a transcript as a run of `world`, and returns the trace that fits best."""
    readings = readings_for(source, world)
    traces = [
        replace(trace_of(reading, start, first, 1 - origin, cell_term), origin=told)
        for origin in origins
        for reading in readings
        for start, told in _starts(reading, world, origin)
        for first in (0, 1)
    ]
    best = ours.closest(traces)
    _refuse_a_second_run(best, source, ours)
    number = readings[0].first_number or 0
    if number > 1 and (best.world != world or next(ours.misfits(best))):
        raise LifeLogicError(
            f"{source.name} starts with generation {number}, and not with this pattern. Leave the "
            "pattern out, to start from there."
        )
    if best.world != world and readings[0].size and len(origins) > 1:
        if ours.difference(best):
            return ours.closest([trace for trace in traces if trace.world == world])
        raise LifeLogicError(
            f"{source.name} shows this pattern one cell right and one down. If its program counts "
            f"from 0 and was given the same numbers, say so with {option('origin')}."
        )
    return best


def _starts(reading: Transcript, world: World, origin: int) -> Iterator[tuple[World, int | None]]:
    """Yields each possible starting world, with the origin to report.

    A program that counts from 0 was given either the same cells or the same coordinates.
    """
    is_a_list = reading.size is None
    if origin == 1:
        yield world, None
        return
    if is_a_list:
        yield world, 0
    with suppress(LifeLogicError):  # those numbers may be off its board
        yield replace(world, cells={(column + 1, row + 1) for column, row in world.cells}), 0


def of_its_own_start(
    source: Source,
    size: Size | None,
    empty_world: Callable[[Size | None], World],
    origins: Sequence[int],
    cell_term: CellTerm,
    ours: Reference,
) -> Trace:
    """Parses a transcript that supplies its own start and board size, and returns its trace."""
    readings, typed = readings_of(source, size), start_in_query(source)
    if typed and typed.lines[0] > readings[0].lines[0]:
        typed = None
    traces: dict[Trace, Transcript] = {}
    refusal = None
    for reading in readings:
        empty = empty_world(size or reading.size or (typed.size if typed else None))
        for origin in origins if empty.board.finite else (1,):
            try:
                found = _from_a_start(reading, typed, empty, origin, cell_term)
                traces |= dict.fromkeys(found, reading)
            except LifeLogicError as error:  # a cell is off the board, counting that way
                refusal = error
    if refusal and not traces:
        raise refusal
    best = _believable(traces, source, ours)
    if len(best.generations) + best.first < 2:
        raise LifeLogicError(
            f"Too few grids: {source.name} has {best.reading}, and nothing to compare with. If "
            f"there is no line between its grids, give their {option('size')}."
        )
    _refuse_a_second_run(best, source, ours)
    _refuse_if_it_has_edges(best, source, ours)
    return best


def _from_a_start(
    reading: Transcript, typed: Transcript | None, empty: World, origin: int, cell_term: CellTerm
) -> list[Trace]:
    """The traces that start from the query's cells, or else from the first printed generation."""
    start = typed or reading
    if origin == 0 and start.size and reading.size:  # only a list has numbers
        return []
    world = replace(empty, cells=_as_ours(start, start.generations[0], 1 - origin, cell_term))
    traces = []
    for first in (0, 1) if typed else (0,):
        which = f"generation {first} from the query's cells" if typed else "the start"
        words = f"{reading}, the first being {which}, under {world.rule}, {_on(world)}"
        trace = trace_of(reading, world, first, 1 - origin, cell_term)
        traces.append(replace(trace, reading=words, origin=0 if origin == 0 else None))
    return traces


def _believable(traces: dict[Trace, Transcript], source: Source, ours: Reference) -> Trace:
    """Picks the trace to believe when no pattern is given.

    A wrong run may fit an unusual parse by chance, since most small patterns just die. So an
    unusual parse is accepted only if some cell is alive after the start.
    """
    usual = [trace for trace, reading in traces.items() if not reading.is_inverted]
    plainest = min(usual or traces, key=lambda trace: "doubled" in traces[trace].style)
    best = ours.closest(list(traces))
    if ours.difference(best):
        return ours.closest(usual or list(traces))
    if traces[best] == traces[plainest] or any(best.generations[1 - best.first :]):
        return best
    if traces[best].is_inverted:
        return plainest
    raise LifeLogicError(
        f"{source.name} is right as {traces[best]}, and wrong as {traces[plainest]}. Name its "
        f"pattern, or give its {option('size')}."
    )


def _refuse_a_second_run(trace: Trace, source: Source, ours: Reference) -> None:
    """Raise if the first difference comes right after a new query, which may start another run."""
    found = ours.difference(trace)
    index = found.ours.generation - trace.world.generation - trace.first if found else 0
    for line, _ in queries(source.text) if index > 0 else ():
        if trace.lines[index - 1] < line < trace.lines[index]:
            raise LifeLogicError(
                f"{source.name}:{line + 1}: this query seems to start a second run. Check one run "
                "at a time."
            )


def _on(world: World) -> str:
    return f"on a {world.board} board" if world.board.finite else "on the plane"


def _refuse_if_it_has_edges(trace: Trace, source: Source, ours: Reference) -> None:
    """Raise if a run on the plane differs only outside its own bounding box.

    The program then seems to have a board, whose size a list of cells does not give.
    """
    found = ours.difference(trace)
    box = bounding_box(frozenset().union(*trace.generations))
    if found and box and not trace.world.board.finite and not any(map(box.holds, found.wrong)):
        raise LifeLogicError(
            f"In generation {found.ours.generation} of {source.name}, no cell is born beyond "
            f"column {box.left} to {box.right} and row {box.top} to {box.bottom}. It seems to have "
            f"a board, whose size a list does not tell. {give_a_size()}"
        )


def _as_ours(
    reading: Transcript, cells: frozenset[Cell], shift: int, cell_term: CellTerm
) -> frozenset[Cell]:
    if reading.size:
        return cells
    if cell_term.has_row_first:
        return frozenset((column + shift, row + shift) for row, column in cells)
    return frozenset((column + shift, row + shift) for column, row in cells)
