"""SWI-Prolog with someone's file loaded, by way of rules/prolog/caller/."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from life_logic import resources
from life_logic.crosscheck import swipl
from life_logic.crosscheck.foreign.child import Child, Reply, SilentError, if_trusted
from life_logic.crosscheck.foreign.interface import Interface, shift_for
from life_logic.crosscheck.foreign.prolog.outline import Outline
from life_logic.crosscheck.foreign.terms import Term, term_of
from life_logic.crosscheck.trace import Ending, Trace
from life_logic.errors import Diagnostic, LifeLogicError, Place
from life_logic.exports.prolog import quoted
from life_logic.formats.pattern import Source
from life_logic.wording import option
from life_logic.world import Cell, World

_CALLER = resources.RULES / "prolog" / "caller"
_NO_LIMIT = 10**15
_INFERENCES_A_CELL, _LEAST_CELLS = 8_000, 100
_INFERENCES_A_SECOND = 600_000  # even on a busy machine
_INFERENCES_OF_A_DEMONSTRATION = 300_000
_SECONDS_OF_WATCHING = 2
_INFERENCES_OF_BACKTRACKING = 1_500_000


class Session:
    """Keeps SWI-Prolog running. If it has to be ended, the next request starts it again."""

    def __init__(
        self, file: Source, is_trusted: bool, seconds: float, is_traditional: bool
    ) -> None:
        """`is_traditional` makes "text" a list of codes, as it was before SWI-Prolog 7."""
        self.file, self.is_trusted, self.seconds = file, is_trusted, seconds
        self.is_traditional = is_traditional
        self.name = f"SWI-Prolog running {file.name}"
        self._path = os.path.abspath(file.name).encode(errors="replace").decode()
        # Each call starts from the same state, and a search repeats many.
        self._ask_once = cache(self._ask)
        self._child, reply = self._started()
        clauses = [(module, term_of(clause)) for module, clause in reply["clauses"]]
        self.outline = Outline(clauses, reply["module"])
        self.faults = tuple(self._faults(reply["errors"]))
        self._runs_as_it_loads = bool(reply["demonstrations"])

    def close(self) -> None:
        self._child.close()

    def inspected(self, goal: str) -> Reply:
        """The goal's variables, and the predicates that it lacks. It is not called."""
        return self._patiently(f"inspect({quoted(goal)})")

    def first_calls(self, entries: Sequence[str]) -> list[Term]:
        """How each predicate is first called, when the demonstrations and these goals run."""
        if not (entries or self._runs_as_it_loads):
            return []
        request = f"watch([{','.join(map(quoted, entries))}], {_INFERENCES_OF_A_DEMONSTRATION})"
        try:
            return list(map(term_of, self._ask(request, _SECONDS_OF_WATCHING)["calls"]))
        except SilentError:
            return []
        finally:
            self.close()

    def run(self, interface: Interface, world: World, count: int) -> Trace:
        request = f"run({_job(interface, world, 1)}, {max(1, count)}, {_NO_LIMIT})"
        return _trace(self._patiently(request), interface, world)

    def probe(self, interface: Interface, world: World, patience: int) -> Trace:
        return self.printed(interface, world, 1, patience)[1]

    def printed(
        self, interface: Interface, world: World, generations: int, patience: int | None
    ) -> tuple[Source, Trace]:
        """One call: what it prints, and how it ends. With no `patience` it has all the time."""
        cells = max(_LEAST_CELLS, world.board.area)
        inferences = patience * _INFERENCES_A_CELL * cells if patience else _NO_LIMIT
        request = f"run({_job(interface, world, generations)}, 1, {inferences})"
        try:
            reply = (
                self._ask_once(request, min(self.seconds, inferences / _INFERENCES_A_SECOND))
                if patience
                else self._patiently(request)
            )
        except SilentError:
            reply = {"generations": [], "printed": "", "end": ["endless"]}
        text = reply["printed"].replace("\r\n", "\n")
        return Source(text, f"the output of {self.file.name}"), _trace(reply, interface, world)

    def answers(self, interface: Interface, world: World) -> list[frozenset[Cell] | None]:
        """A step's first answer, and some later ones. None stands for one that is no world."""
        inferences = _INFERENCES_OF_BACKTRACKING + _INFERENCES_A_CELL * world.board.area // 4
        try:
            reply = self._ask(f"backtrack({_job(interface, world, 1)}, {inferences})", self.seconds)
        except SilentError:
            return []
        return [
            None if numbers == "odd" else frozenset(_cells(numbers, interface, world))
            for numbers in reply["answers"]
        ]

    def _ask(self, request: str, seconds: float) -> Reply:
        if not self._child.is_running:
            self._child, _ = self._started()
        return self._child.ask(f"{request}.", seconds)

    def _patiently(self, request: str) -> Reply:
        try:
            return self._ask(request, self.seconds)
        except SilentError as silence:
            raise self._refusal(silence, "finish") from None

    def _refusal(self, silence: SilentError, verb: str) -> LifeLogicError:
        mend = f"Allow more with {option('timeout')}, or ask for fewer generations."
        return silence.refusal("SWI-Prolog", f"{verb} {self.file.name}", self.seconds, mend)

    def _started(self) -> tuple[Child, Reply]:
        swipl.require(self.file.name)
        program = Path(str(shutil.which("swipl")))
        command = [str(program), *(["--traditional"] if self.is_traditional else []), "-q"]
        command += ["-f", "none", "--no-packs", "--no-tty", "-g", "life_logic_main:main"]
        command += ["-t", "halt", str(_CALLER / "main.pl")]
        homes = [folder for folder in program.resolve().parents if (folder / "boot.prc").exists()]
        own = Path(self._path).parent
        readable = [program, program.parent.parent / "lib", *homes, _CALLER, own]
        child = Child(command, None if self.is_trusted else readable, {})
        confined = "false" if self.is_trusted else "true"
        try:
            request = f"load({quoted(self._path)}, {quoted(self.file.text)}, {confined})."
            return child, child.ask(request, self.seconds)
        except SilentError as silence:
            raise self._refusal(silence, "finish loading") from None

    def _faults(self, errors: list[tuple[str, int, int, str]]) -> Iterator[Diagnostic]:
        lines = self.file.text.split("\n")
        for path, line, column, words in errors:
            cause = words.strip().split("\n")[0]
            if path == self._path and 1 <= line <= len(lines):
                # SWI-Prolog moves a tab to the next eighth column.
                place = Place(self.file.name, line, column + 1, 1, lines[line - 1].expandtabs())
            else:
                place = Place(path or self.file.name, line, column + 1)
            if not re.match(r"Exported procedure .* is not defined", cause):  # it follows another
                is_confined = cause.startswith("It is confined")
                yield Diagnostic(place, cause, if_trusted() if is_confined else "")


def is_syntax_error(fault: Diagnostic) -> bool:
    return fault.cause.startswith("Syntax error")


def _job(interface: Interface, world: World, generations: int) -> str:
    """The interface, the values of its variables, and the live cells, as three terms."""
    board, (across, down) = world.board, shift_for(interface, world)
    edges = f"board({1 + across}, {1 + down}, {board.columns + across}, {board.rows + down})"
    inputs = {
        "board": edges if board.finite else "plane",
        "'Columns'": board.columns,
        "'Rows'": board.rows,
        "'Generations'": generations,
    }
    if interface.has("Birth", "Survival"):
        inputs |= {"'Birth'": sorted(world.rule.birth), "'Survival'": sorted(world.rule.survival)}
    texts = interface.goal, interface.cell_term, *interface.symbols, interface.alive, interface.next
    goal, cell, on, off, alive, after = (quoted(str(text or "")) for text in texts)
    given = ", ".join(f"{name} = {value}" for name, value in inputs.items())
    pairs = ",".join(f"({column + across})-({row + down})" for column, row in world.cells)
    whole = f"interface({goal}, {cell}, ({on})-({off}), {alive}, {after}, {interface.first_time})"
    return f"{whole}, [{given}], [{pairs}]"


def _cells(numbers: list[int], interface: Interface, world: World) -> list[Cell]:
    across, down = shift_for(interface, world)
    return [(c - across, r - down) for c, r in zip(numbers[::2], numbers[1::2], strict=True)]


def _trace(reply: Reply, interface: Interface, world: World) -> Trace:
    lists = [_cells(numbers, interface, world) for numbers in reply["generations"]]
    ending: Ending
    ending, *details = reply["end"]
    is_a_rectangle = ending == "shape" and len(details[1]) == 1 and interface.has("NextGrid")
    return Trace(
        world,
        1,
        tuple(map(frozenset, lists)),
        ending=ending,
        trouble=_trouble(reply["end"], interface, world),
        size_given=(details[1][0], details[0]) if is_a_rectangle else None,
        repeats_cells=any(len(set(cells)) < len(cells) for cells in lists),
    )


def _trouble(end: list[object], interface: Interface, world: World) -> str:
    """How a goal went wrong, in words that follow "The goal"."""
    board = f"a board of {world.board.columns}x{world.board.rows}"
    symbols = " and ".join(reversed(interface.symbols))
    match end:
        case ["threw", str(words)]:
            return f"threw an error: {' '.join(words.split())[:500]}"
        case ["needs", what]:
            return f"tried to {what}, and it is confined. {if_trusted()}"
        case ["odd", "NextGrid", value]:
            return f"gave NextGrid = {value}, which is not a list of rows of {symbols}"
        case ["odd", "NextList", value]:
            return f"gave NextList = {value}, which is not a list of {symbols}"
        case ["odd", "Next", value]:
            return f"gave Next = {value}, which is not a list of cells like {interface.cell_term}"
        case ["odd", _, value]:
            return f"gave the cell {value}, which is not two whole numbers"
        case ["shape", rows, list(widths)]:
            cells = f"{' or '.join(map(str, widths or [0]))} cells"
            given = f"NextGrid of {rows} rows" if interface.has("NextGrid") else "NextList"
            return f"gave a {given} of {cells} for {board}"
    return {
        "done": "",
        "failed": "failed",
        "halted": "halted SWI-Prolog",
        "endless": "did not end",
        "overflow": "exceeded the stack limit: is there an endless recursion?",
    }[str(end[0])]
