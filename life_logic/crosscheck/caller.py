"""Loads someone's Prolog file and calls a goal of it, through rules/prolog/caller.pl."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from life_logic.crosscheck import swipl
from life_logic.crosscheck.goal import CellTerm
from life_logic.errors import Diagnostic, Place
from life_logic.exports.prolog_clauses import quoted
from life_logic.files import read_text
from life_logic.language.program import rule_file
from life_logic.world import Cell, World

CODE_PAGE = "cp1250"
"""The encoding of a Prolog file or transcript that is not Unicode: the original was Czech."""


@dataclass(frozen=True)
class PrologFile:
    name: str
    text: str

    @staticmethod
    def read(path: str) -> "PrologFile":
        return PrologFile(path, read_text(path, CODE_PAGE))

    @property
    def place(self) -> str:
        """The absolute path, against which SWI-Prolog resolves the files that this file loads."""
        return os.path.abspath(self.name).encode(errors="replace").decode()


@dataclass(frozen=True)
class Call:
    """A goal's text, and the conventions of the program's interface."""

    goal: str
    cell_term: CellTerm
    origin: int = 1
    is_traditional: bool = False
    """Whether "text" is a list of codes, as it was before SWI-Prolog 7."""
    takes_rows_first: bool = False


@dataclass(frozen=True)
class Outcome:
    printed: str
    records: tuple[tuple[str, ...], ...]
    status: int

    def fields(self, kind: str) -> list[tuple[str, ...]]:
        return [record[1:] for record in self.records if record[0] == kind]


def inspected(file: PrologFile, call: Call, seconds: float) -> Outcome:
    """The file's load errors and heads, and the goal's variables. The goal is not called."""
    return _outcome(file, call, "", seconds)


def called(
    file: PrologFile, call: Call, world: World, generations: int, steps: int, seconds: float
) -> Outcome:
    """Calls the goal `steps` times, giving each call the previous call's answer."""
    board, shift = world.board, shift_for(call, world)
    columns, rows = board.columns, board.rows
    inputs = {
        "'Columns'": rows if call.takes_rows_first else columns,
        "'Rows'": columns if call.takes_rows_first else rows,
        "'Birth'": sorted(world.rule.birth),
        "'Survival'": sorted(world.rule.survival),
        "'Generations'": generations,
        "board": f"{call.origin}-{call.origin}-{columns - shift}-{rows - shift}",
    }
    given = ", ".join(f"{name} = {value}" for name, value in inputs.items())
    pairs = ", ".join(f"({column - shift})-({row - shift})" for column, row in world.cells)
    return _outcome(file, call, f"job([{given}], [{pairs}], {steps}).", seconds)


def shift_for(call: Call, world: World) -> int:
    """What to add to the program's columns and rows to get ours. Always 0 on the plane."""
    return 1 - call.origin if world.board.finite else 0


def cells_in(fields: tuple[str, ...], shift: int) -> list[Cell]:
    numbers = [int(field) + shift for field in fields]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def load_errors(file: PrologFile, outcome: Outcome) -> Iterator[Diagnostic]:
    lines = file.text.split("\n")
    for path, number, column, words in outcome.fields("load_error"):
        line, cause = int(number), words.strip().split("\n")[0]
        if path == file.place and 1 <= line <= len(lines):
            # SWI-Prolog moves a tab to the next eighth column.
            place = Place(file.name, line, int(column) + 1, 1, lines[line - 1].expandtabs())
        else:
            place = Place(path, line, int(column) + 1)
        yield Diagnostic(place, cause)


def _outcome(file: PrologFile, call: Call, job: str, seconds: float) -> Outcome:
    facts = (
        f"source({quoted(file.place)}, {quoted(file.text)}).",
        f"goal({quoted(call.goal)}).",
        f"cell_term({quoted(call.cell_term.text)}).",
        job,
    )
    script = "\n".join([rule_file("prolog/caller.pl"), *facts])
    done = swipl.run(script, "life_logic_caller:main", seconds, file.name, call.is_traditional)
    records = (tuple(record.split("\x1f")) for record in done.records.split("\x1e")[:-1])
    return Outcome(done.printed, tuple(records), done.status)
