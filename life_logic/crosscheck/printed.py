"""Turns the possible parses of a program's output into traces, and picks the closest to ours."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from life_logic.crosscheck import doubts
from life_logic.crosscheck.report import board_named
from life_logic.crosscheck.trace import Reference, Trace
from life_logic.crosscheck.transcripts.answer_sets import answer_sets, atom_readings, may_have_more
from life_logic.crosscheck.transcripts.reading import queries, readings_of, start_in_query
from life_logic.crosscheck.transcripts.transcript import Size, Transcript
from life_logic.errors import LifeLogicError, TimeLimitError
from life_logic.formats.pattern import Source
from life_logic.language.template import Template
from life_logic.progress import heartbeat, notify
from life_logic.wording import give_a_size, option
from life_logic.world import Cell, World


@dataclass(frozen=True)
class Printout:
    """A program's output, with what is needed to read it and to choose among its parses."""

    source: Source
    origins: Sequence[int]
    """The numbers that the program may count its rows and columns from."""
    cell_term: Template
    ours: Reference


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
    reading: Transcript, world: World, first: int, shift: int, cell_term: Template
) -> Trace:
    """The trace for one parse. `shift` is added to the coordinates of cells that came in lists."""
    board = world.board
    return Trace(
        world,
        first,
        tuple(_as_ours(reading, cells, shift, cell_term) for cells in reading.generations),
        f"{reading}, the first being generation {first}",
        is_turned=not reading.atoms and reading.size not in (None, (board.columns, board.rows)),
        alive=reading.alive if reading.dead else "",
        lines=reading.lines,
    )


def of_this_world(printout: Printout, world: World) -> Trace:
    """Parses a transcript as a run of `world`, and returns the trace that fits best."""

    def from_atoms(readings: list[Transcript]) -> Trace:
        return _run_of(printout, world, _suiting(world, readings))

    if answers := answer_sets(printout.source):
        return _of_answer_sets(printout, answers, from_atoms)
    return _run_of(printout, world, readings_for(printout.source, world))


def _run_of(printout: Printout, world: World, readings: list[Transcript]) -> Trace:
    source, origins, ours = printout.source, printout.origins, printout.ours
    parses: dict[Trace, Transcript] = {}
    for origin, reading in product(origins, sorted(readings, key=lambda one: one.oddness)):
        for (start, told), first in product(_starts(reading, world, origin), reading.firsts):
            trace = trace_of(reading, start, first, 1 - origin, printout.cell_term)
            trace = replace(trace, origin=told)
            is_alone = reading.atoms and len(reading.generations) == 1
            if is_alone and first < max(reading.firsts) and ours.difference(trace):
                continue  # a lone relation that is not the start is the next generation
            parses.setdefault(trace, reading)
    traces = list(parses)
    best = ours.closest(traces)
    if parses[best].is_ragged:
        doubts.check_ragged(best, parses, source.name, ours, has_a_start=True)
    if parses[best].atoms:
        doubts.check_atoms(best, parses[best], source.name, ours)
        if not world.board.finite:
            doubts.check_it_has_no_edges(best, source.name, ours)
    _refuse_a_second_run(best, source, ours)
    number = readings[0].first_number or 0
    if number > 1 and (best.world != world or next(ours.misfits(best))):
        raise LifeLogicError(
            f"{source.name} starts with generation {number}, and not with this pattern. Leave the "
            "pattern out, to start from there."
        )
    if best.world != world and parses[best].size and len(origins) > 1:
        if ours.difference(best):
            return ours.closest([trace for trace in traces if trace.world == world])
        raise LifeLogicError(
            f"{source.name} shows this pattern one cell right and one down. If its program counts "
            f"from 0 and was given the same numbers, say so with {option('origin')}."
        )
    return best


def _suiting(world: World, readings: list[Transcript]) -> list[Transcript]:
    """Those parses of an answer set that suit the world's board."""
    told = [reading for reading in readings if reading.size]
    if not (told and world.board.finite):
        return [reading for reading in readings if not reading.size]
    columns, rows = told[0].size or (0, 0)
    if world.board.size not in ((columns, rows), (rows, columns)):
        raise LifeLogicError(
            f"The atoms tell of a board of {columns}x{rows} cells, but this is the board "
            f"'{world.board}'. Give that {option('size')}, or leave out the pattern and the size."
        )
    return told


def _of_answer_sets(
    printout: Printout,
    answers: Sequence[frozenset[str]],
    trace_from: Callable[[list[Transcript]], Trace],
) -> Trace:
    """A wrong answer set, if there is one. They agree only if all hold one and the same run."""
    source, ours = printout.source, printout.ours
    traces, refusal = [], None
    for number, atoms in enumerate(answers, start=1):
        heartbeat()
        try:
            trace = trace_from(atom_readings(atoms, source.name))
        except TimeLimitError:
            raise
        except LifeLogicError as error:
            refusal = refusal or error
            continue
        if ours.difference(trace):
            which = f", in answer set {number} of {len(answers)}" if len(answers) > 1 else ""
            return replace(trace, reading=trace.reading + which)
        traces.append(trace)
    if refusal and not traces:
        raise refusal
    if refusal or len({trace.generations for trace in traces}) > 1:
        raise LifeLogicError(
            f"{source.name} has {len(answers)} answer sets that do not hold the same run. A Life "
            "has exactly one for each start. Give the start as facts, and check one run."
        )
    if may_have_more(source):
        notify("clingo did not look for further answer sets. To see them all, run it with -n 0.")
    return traces[0]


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
    printout: Printout, size: Size | None, empty_world: Callable[[Size | None], World]
) -> Trace:
    """Parses a transcript that supplies its own start and board size, and returns its trace."""
    source = printout.source
    trace_from = partial(_run_from_its_start, printout, size, empty_world)

    def from_atoms(readings: list[Transcript]) -> Trace:
        told = _suiting(empty_world(size), readings) if size else [r for r in readings if r.size]
        return trace_from(_with_a_start(told or readings, source), None)

    if answers := answer_sets(source):
        return _of_answer_sets(printout, answers, from_atoms)
    readings, typed = readings_of(source, size), start_in_query(source)
    if typed and typed.lines[0] > readings[0].lines[0]:
        typed = None
    if typed and typed.size and not size and (readings[0].period or readings[0].is_ragged):
        return of_its_own_start(printout, typed.size, empty_world)
    return trace_from(readings, typed)


def _with_a_start(readings: list[Transcript], source: Source) -> list[Transcript]:
    """Those parses of an answer set that can be checked with no pattern."""
    runs = [one for one in readings if len(one.generations) > 1]
    if len(runs) == 2 and runs[0].generations == runs[1].generations[::-1] and runs[0].oddness:
        raise LifeLogicError(
            f"The names of {runs[0].atoms} do not tell which is the start in {source.name}. Name "
            "the pattern that it started from."
        )
    if any(len(one.generations) == 1 for one in readings):
        raise LifeLogicError(
            f"{source.name} has only {min(readings, key=lambda one: len(one.generations))}, and "
            "nothing to compare with. Name the pattern that it started from, or #show that too."
        )
    return sorted(runs, key=lambda one: one.oddness)


def _run_from_its_start(
    printout: Printout,
    size: Size | None,
    empty_world: Callable[[Size | None], World],
    readings: list[Transcript],
    typed: Transcript | None,
) -> Trace:
    source, cell_term, ours = printout.source, printout.cell_term, printout.ours
    traces: dict[Trace, Transcript] = {}
    refusal = None
    for reading in readings:
        told = reading.size or (typed.size if typed else None)
        if told and reading.atoms and cell_term.has_row_first:
            told = told[::-1]
        empty = empty_world(size or told)
        for origin in printout.origins if empty.board.finite else (1,):
            try:
                found = _from_a_start(reading, typed, empty, origin, cell_term)
                traces |= dict.fromkeys(found, reading)
            except LifeLogicError as error:  # a cell is off the board, counting that way
                refusal = error
    if refusal and not traces:
        raise refusal
    parses = traces if size else doubts.of_one_height(traces, source.name, ours)
    best = _believable(parses, source, ours)
    if len(best.generations) + best.first < 2:
        raise LifeLogicError(
            f"Too few grids: {source.name} has {best.reading}, and nothing to compare with. If "
            f"there is no line between its grids, give their {option('size')}."
        )
    _refuse_a_second_run(best, source, ours)
    board, is_ragged = best.world.board, parses[best].is_ragged
    if is_ragged and not size and board.traits.glued:
        raise LifeLogicError(
            f"The rows of {source.name} are ragged, so they do not show where the edges of its "
            f"{board.kind} are. {give_a_size()}"
        )
    if not board.finite or (is_ragged and not size):
        doubts.check_it_has_no_edges(best, source.name, ours)
        doubts.check_it_does_not_wrap(best, source.name, ours)
    if parses[best].atoms and not ours.difference(best):
        doubts.check_origin(best, parses, source.name, ours)
    if is_ragged:
        doubts.check_ragged(best, parses, source.name, ours, has_a_start=typed is not None)
    return best


def _from_a_start(
    reading: Transcript, typed: Transcript | None, empty: World, origin: int, cell_term: Template
) -> list[Trace]:
    """The traces that start from the query's cells, or else from the first printed generation."""
    start = typed or reading
    if origin == 0 and start.size and reading.size:  # only a list has numbers
        return []
    world = replace(empty, cells=_as_ours(start, start.generations[0], 1 - origin, cell_term))
    traces = []
    for first in (0, 1) if typed else (0,):
        which = f"generation {first} from the query's cells" if typed else "the start"
        setting = f"under {world.rule}, on {board_named(world.board)}"
        words = f"{reading}, the first being {which}, {setting}"
        trace = trace_of(reading, world, first, 1 - origin, cell_term)
        traces.append(replace(trace, reading=words, origin=0 if origin == 0 else None))
    return traces


def _believable(traces: doubts.Parses, source: Source, ours: Reference) -> Trace:
    """Picks the trace to believe when no pattern is given.

    A wrong run may fit an unusual parse by chance, since most small patterns just die. So an
    unusual parse is accepted only if some cell is alive after the start.
    """
    usual = [trace for trace, reading in traces.items() if not reading.is_inverted]
    plainest = min(usual or traces, key=lambda trace: "doubled" in traces[trace].style)
    best = ours.closest(list(traces))
    if ours.difference(best):
        if traces[best].atoms:  # under a wrong place for time, few cells would be right
            return min(traces, key=lambda trace: doubts.share_wrong(trace, ours))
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


def _as_ours(
    reading: Transcript, cells: frozenset[Cell], shift: int, cell_term: Template
) -> frozenset[Cell]:
    if reading.size and not reading.atoms:
        return cells
    shift = 0 if reading.size else shift
    if cell_term.has_row_first:
        return frozenset((column + shift, row + shift) for row, column in cells)
    return frozenset((column + shift, row + shift) for column, row in cells)
