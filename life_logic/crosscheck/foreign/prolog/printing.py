"""A goal that prints its generations, such as life/6. Its output is read as a transcript."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

from life_logic.crosscheck import doubts, printed
from life_logic.crosscheck.foreign.boards import Clues, soup_on, with_own_board
from life_logic.crosscheck.foreign.interface import Foreign, Interface, OwnBoard, shift_for
from life_logic.crosscheck.foreign.prolog.session import Session
from life_logic.crosscheck.trace import Reference, Trace
from life_logic.errors import LifeLogicError, TimeLimitError
from life_logic.formats.pattern import Source
from life_logic.wording import give_a_size
from life_logic.world import Cell, World

_GENERATIONS_OF_A_FIRST_LOOK = 3
_PATIENCE = 20


@dataclass(frozen=True)
class Printing:
    session: Session
    ours: Reference
    """Of the ways to read a text, the one that is nearest to our run is taken."""
    alive: str = ""
    """The symbol of a live cell, once it is known."""
    first: int | None = None
    """The number of the first generation printed, once it is known."""
    prints_only_the_last: bool = False

    @property
    def name(self) -> str:
        return self.session.name

    def run(self, interface: Interface, world: World, count: int) -> Trace:
        if count > _GENERATIONS_OF_A_FIRST_LOOK:  # a fault may make a long run endless
            early = self.run(interface, world, _GENERATIONS_OF_A_FIRST_LOOK)
            if self.ours.difference(early):
                return early
        return self.read(interface, world, count, None)

    def probe(self, interface: Interface, world: World, patience: int) -> Trace:
        try:
            return self.read(interface, world, 1, patience)
        except TimeLimitError:
            raise
        except LifeLogicError as error:
            return Trace(world, 0, (), ending="odd", trouble=str(error))

    def read(self, interface: Interface, world: World, count: int, patience: int | None) -> Trace:
        if not self.prints_only_the_last:
            # One more than needed: "the first N generations" may mean 0 to N - 1.
            return self._one_call(interface, world, count + 1, patience)
        lasts: list[frozenset[Cell]] = []
        for number in range(1, max(1, count) + 1):
            found = replace(self, first=number)._one_call(interface, world, number, patience)
            lasts += found.generations[-1:]
            if found.trouble or found.is_turned or self.ours.difference(found):
                break
        reading = "one grid for each call, with Generations from 1 upwards"
        return replace(found, first=1, generations=tuple(lasts), reading=reading)

    def _one_call(
        self, interface: Interface, world: World, generations: int, patience: int | None
    ) -> Trace:
        text, end = self.session.printed(interface, world, generations, patience)
        if end.ending == "halted":  # a script may end so
            end = replace(end, ending="done", trouble="")
        try:
            readings = printed.readings_for(text, world)
        except LifeLogicError:
            if end.trouble:
                return replace(end, generations=())
            raise
        if self.alive:
            readings = [
                one for one in readings if one.alive in ("", self.alive) and one.dead != self.alive
            ] or readings
        shift = -shift_for(interface, world)[0]
        parses = {
            printed.trace_of(reading, world, first, shift, interface.cell_term): reading
            for reading in readings
            for first in ((0, 1) if self.first is None else (self.first,))
        }
        best = self.ours.closest(list(parses))
        if parses[best].is_ragged:
            doubts.check_ragged(best, parses, text.name, self.ours, has_a_start=True)
        return replace(best, ending=end.ending, trouble=end.trouble)


def own_output(program: Foreign, empty: World, generations: int) -> Source:
    """What a goal prints that brings its own start."""
    assert isinstance(program.system, Printing)
    if program.interface.is_told_a_size and not empty.board.finite:
        raise LifeLogicError(f"{program.interface.goal} needs a board. {give_a_size()}")
    text, end = program.system.session.printed(program.interface, empty, generations, None)
    if end.trouble and not (end.ending in ("failed", "halted") and text.text.strip()):
        raise LifeLogicError(f"{program.name}: the goal {end.trouble}.")
    return text


def printing_program(
    sessions: Iterable[Session], interfaces: list[Interface], clues: Clues, ours: Reference
) -> Foreign:
    """Settles how the output is to be read, and then finds the board.

    That is done once for all patterns. Otherwise a faulty program could agree on one pattern by
    counting from 0, and on the next by counting from 1.
    """
    stated, is_told_a_size = clues.stated, interfaces[0].is_told_a_size
    kind = stated.kind or ("bounded" if stated.size or is_told_a_size else "plane")
    board = OwnBoard(kind, stated.size, interfaces[0].takes_one_side)
    soup = soup_on(board.sized((8, 8)), clues.rule, 0)
    origins = stated.origins if soup.board.finite else (1,)
    trials = []
    for session in sessions:
        for interface in interfaces:
            for origin in origins:
                placed = replace(interface, origin=(origin, origin), board=board)
                trials.append(_trial(Printing(session, ours), placed, soup))
        if any(misfit == 0 for misfit, _ in trials):
            break
    _, program = min(trials, key=lambda trial: trial[0])
    first = program.interface.origin[0]
    found = with_own_board(program, replace(clues, stated=replace(stated, origin=first)))
    if found and found.behaviour.is_regular:
        return found.program
    # It may print grids of a size of its own, which only the pattern can tell.
    return program.changed(board=board if kind != "plane" or found else OwnBoard("bounded"))


def _trial(system: Printing, interface: Interface, soup: World) -> tuple[float, Foreign]:
    """How badly the output fits, and the program with its way of printing settled."""
    ours, swapped = system.ours, replace(interface, cell_term=interface.cell_term.swapped())
    trace = system.probe(interface, soup, _PATIENCE)
    if len(trace.generations) == 1 and not trace.trouble and interface.has("Generations"):
        system = replace(system, prints_only_the_last=True)
        trace = system.probe(interface, soup, _PATIENCE)
    if not trace.generations:
        return inf, Foreign(system, interface)
    # Later generations only spread the errors of the first.
    misfit: float = sum(list(ours.misfits(trace))[: 2 - trace.first])
    if next(ours.misfits(trace)):
        # If it only has a cell's row and column swapped, the text can still be read.
        turned = system.probe(swapped, soup, _PATIENCE)
        if not turned.generations or next(ours.misfits(turned)):
            is_sure = trace.first == 1
            settled = replace(system, alive=trace.alive, first=1) if is_sure else system
            return misfit + 1, Foreign(settled, interface)
        misfit, trace = 1, turned
    settled = replace(system, alive=trace.alive, first=trace.first)
    return misfit + (0.5 if trace.trouble else 0), Foreign(settled, interface)
