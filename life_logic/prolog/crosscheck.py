"""Compares every cell of every generation with what a Prolog says."""

from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path

from life_logic import resources
from life_logic.driver import generations_of
from life_logic.engines.datalog import DatalogEngine
from life_logic.errors import LifeLogicError
from life_logic.exports.prolog import export
from life_logic.exports.prolog_clauses import quoted
from life_logic.files import read_text
from life_logic.formats.pattern import Source
from life_logic.formats.prolog_list import read_cells
from life_logic.language.program import Program
from life_logic.language.reading import is_prolog
from life_logic.prolog import swipl
from life_logic.prolog.report import Crosscheck
from life_logic.prolog.transcript import read_transcript
from life_logic.wording import generations_option, option, worded
from life_logic.world import Cell, World, cell_text, in_reading_order

RECONSTRUCTION = resources.RULES / "prolog" / "life.pl"

_SETS_AND_BAGS = (
    "In Datalog a relation is a set. Prolog finds a solution once for each proof of it, and counts "
    "it as often: look for a goal under a count that can succeed twice with the same values."
)


def within_reach_of_life_6(world: World) -> bool:
    """Whether the Prolog's life/6 can be asked about this world."""
    return (
        world.board.kind == "bounded" and world.rule.grid == "square" and not world.rule.positional
    )


def against_reconstruction(world: World, count: int, seconds: float) -> Crosscheck:
    """Check against rules/prolog/life.pl in SWI-Prolog."""
    name = "the reconstruction (rules/prolog/life.pl)"
    text = _life_6(RECONSTRUCTION, world, count, seconds, name)
    return _against_our_format(world, count, text, f"SWI-Prolog running {name}")


def against_export(
    world: World, count: int, seconds: float, program: Program | None = None
) -> Crosscheck:
    """Check against the clauses in force, translated to Prolog and run in SWI-Prolog."""
    name = worded(
        cli="the exported clauses (rules export --to prolog)", python="the exported clauses"
    )
    remark = ""
    if program and is_prolog(program.text):
        from life_logic.exports.own_text import with_own_text

        name, remark = f"{program.source} as it is written", _SETS_AND_BAGS
        script = with_own_text(world, program)
    else:
        script = export(world, program)
    text = swipl.output_of(script, f"run_lists({count})", seconds, name)
    theirs = [set(read_cells(Source(line, name))) for line in text.split()]
    ours = _our_run(world, count, program)
    found = _verdict(ours, theirs, range(count + 1), f"SWI-Prolog running {name}", "")
    return replace(found, diagnosis=remark) if found.difference else found


def against_recording(world: World, count: int, fixture: str) -> Crosscheck:
    """Check a fixture against the output recorded from SWI-Prolog."""
    name = f"fixtures/transcripts/{fixture}.txt"
    text = read_text(resources.FIXTURES.parent / name)
    return _against_our_format(world, count, text, f"the reconstruction's recorded output ({name})")


def against_prolog_file(
    world: World, count: int, path: str, seconds: float, program: Program | None = None
) -> Crosscheck:
    """Check against the life/6 of any Prolog file."""
    read_text(path)  # a missing file gets our message, not Prolog's
    # One more than needed: "the first N generations" may mean 0 to N - 1.
    text = _life_6(Path(path), world, count + 1, seconds, path)
    verdict = against_transcript(world, count, text, f"the output of {path}", program)
    return replace(verdict, witness=f"SWI-Prolog running {path}")


def against_transcript(
    world: World, count: int | None, text: str, name: str, program: Program | None = None
) -> Crosscheck:
    """Check against printed grids in any format; against all of them if `count` is None."""
    _require_life_6(world)
    transcript = read_transcript(text, world.board.columns, world.board.rows, name)
    ours = _our_run(
        world, min(len(transcript.grids), 1 + count if count is not None else len(text)), program
    )

    def misfit(reading: tuple[str, int]) -> int:
        alive, start = reading
        pairs = zip(ours[start:], transcript.cells(alive), strict=False)
        return sum(len(mine.cells ^ theirs) for mine, theirs in list(pairs)[: len(ours) - 1])

    # With one symbol on show, every cell may be dead: the empty string then stands for alive.
    symbols = [*transcript.symbols, ""][:2]
    alive, start = min(((symbol, start) for start in (0, 1) for symbol in symbols), key=misfit)
    dead = transcript.symbols.replace(alive, "") if alive else transcript.symbols
    meanings = [
        f"{symbol!r} {state}" for symbol, state in ((alive, "alive"), (dead, "dead")) if symbol
    ]
    reading = (
        f"{len(transcript.grids)} {transcript.layout} grids of "
        f"{world.board.columns}x{world.board.rows}, "
        f"{' and '.join(meanings)}, the first being generation {start}"
    )
    theirs = transcript.cells(alive)
    last = max(1, start + len(theirs) - 1) if count is None else count
    return _verdict(ours[start : last + 1], theirs, range(start, last + 1), name, reading)


def _against_our_format(world: World, count: int, text: str, witness: str) -> Crosscheck:
    """Check against output as the reconstruction prints it, where nothing needs guessing."""
    theirs = [
        {
            (c, r)
            for r, line in enumerate(grid.split(), 1)
            for c, s in enumerate(line, 1)
            if s == "O"
        }
        for grid in text.split("\n\n")
        if grid.strip()
    ]
    return _verdict(_our_run(world, count, None), theirs, range(count + 1), witness, "")


def _verdict(
    ours: Sequence[World], theirs: Sequence[Set[Cell]], span: range, witness: str, reading: str
) -> Crosscheck:
    for mine, cells in zip(ours, theirs, strict=False):
        if mine.cells != cells:
            return Crosscheck(witness, reading, span, (mine, cells))
    if len(theirs) < len(span) or not span:
        raise LifeLogicError(
            f"Too few grids: {witness} has {reading or f'{len(theirs)} grids'}, which does not "
            f"reach generation {span.stop - 1}. Supply more of it, or lower {generations_option()}."
        )
    return Crosscheck(witness, reading, span, None)


def _our_run(world: World, count: int, program: Program | None) -> list[World]:
    return list(generations_of(world, DatalogEngine(world.board, world.rule, program), count))


def _require_life_6(world: World) -> None:
    if not within_reach_of_life_6(world):
        raise LifeLogicError(
            f"life/6 knows only bounded boards of squares and lists of counts, but this pattern is "
            f"under {world.rule} on the board '{world.board}'. "
            f"Give it {option('size')} and a plain rule."
        )


def _life_6(path: Path, world: World, count: int, seconds: float, name: str) -> str:
    _require_life_6(world)
    cells = ",".join(map(cell_text, in_reading_order(world.cells)))
    board, rule = world.board, world.rule
    goal = (
        f"life({board.columns}, {board.rows}, [{cells}], {count}, {sorted(rule.birth)}, "
        f"{sorted(rule.survival)})"
    )
    # A program that prints its grids and then fails has still given its opinion.
    return swipl.output_of(
        f":- consult({quoted(str(path.resolve()))}).", f"ignore({goal})", seconds, name
    )
