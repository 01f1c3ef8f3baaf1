"""Someone's program as an oracle, by way of its interface.

The interface says how a world goes in, how the next comes out, and which board is used.
"""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from life_logic.crosscheck.foreign.terms import atom_text
from life_logic.crosscheck.trace import Boards, Oracle, Trace
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.errors import Diagnostic, LifeLogicError
from life_logic.files import read_text
from life_logic.formats.pattern import Source
from life_logic.language.template import Template, variables_in, with_values
from life_logic.wording import option
from life_logic.world import PLANE, Board, Cell, World
from life_logic.world.board import size_text
from life_logic.world.checks import as_text

WORLDS = {"Cells": "Next", "Grid": "NextGrid", "List": "NextList"}
"""A goal's variable for each form of a world, and the one for the next world in that form."""
INPUTS = ("Columns", "Rows", "Birth", "Survival", "Generations", "Dead", "T", *WORLDS)
OUTPUTS = tuple(WORLDS.values())

Symbols = tuple[str, str]
"""The terms for a live cell and a dead one."""
BITS: Symbols = ("1", "0")

_A_TERM = r"""-?[0-9]+|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TWO_SYMBOLS = re.compile(rf"({_A_TERM}|[^,]+),({_A_TERM}|[^,]+)")
_CODE_PAGE = "cp1250"
"""The encoding of a program or transcript that is not Unicode: the original was Czech."""


class OwnBoard(NamedTuple):
    kind: str = "plane"
    size: Size | None = None
    """None on the plane, and for a program that takes many sizes."""
    is_square: bool = False

    def __str__(self) -> str:
        if self.kind == "plane":
            return "the plane"
        if self.size:
            return f"the {self.sized(self.size)} board"
        return f"{'square ' if self.is_square else ''}{self.kind} boards"

    @property
    def boards(self) -> Boards:
        if self.kind == "plane" or self.size:
            return "the same"
        return "square" if self.is_square else "any"

    def sized(self, wish: Size) -> Board:
        """The board of this kind that comes nearest to the wish."""
        if self.kind == "plane":
            return PLANE
        side = max(wish)
        return Board(self.kind, *(self.size or ((side, side) if self.is_square else wish)))


class WorldForm(NamedTuple):
    """The part of an interface that says what a world is."""

    variables: tuple[str, ...]
    cell_term: Template
    symbols: frozenset[str]
    alive: Template | None


@dataclass(frozen=True)
class Interface:
    goal: str = ""
    """What is called to take a step. Relations alone need none."""
    cell_term: Template = field(default_factory=Template)
    symbols: Symbols = BITS
    alive: Template | None = None
    """The relation that holds the world, if the goal's arguments do not."""
    next: Template | None = None
    """The relation that holds the next world, if it is another."""
    first_time: int = 0
    """The value of T at the start."""
    origin: Cell = (1, 1)
    """What the program calls the top-left cell of a finite board."""
    board: OwnBoard = field(default_factory=OwnBoard)

    @cached_property
    def _variables(self) -> frozenset[str]:
        return frozenset(variables_in(self.goal))

    def has(self, *variables: str) -> bool:
        """Whether the goal has any of these variables."""
        return not self._variables.isdisjoint(variables)

    @cached_property
    def form(self) -> WorldForm:
        variables = tuple(filter(self.has, WORLDS))
        return WorldForm(variables, self.cell_term, frozenset(self.symbols), self.alive)

    @property
    def takes_a_world(self) -> bool:
        return self.alive is not None or self.has(*WORLDS)

    @property
    def prints(self) -> bool:
        """Whether the generations are read from what the goal prints."""
        return self.alive is None and not self.has(*OUTPUTS)

    @property
    def lists_every_cell(self) -> bool:
        """Whether the world that goes in has its dead cells too, and so needs a finite board."""
        spelling = self.alive or (self.cell_term if self.has("Cells") else None)
        return self.has("Grid", "List") or (spelling is not None and spelling.has("S"))

    @property
    def has_symbols(self) -> bool:
        gives_them = self.has("NextGrid", "NextList") or (self.next and self.next.has("S"))
        return self.lists_every_cell or bool(gives_them)

    @property
    def has_time(self) -> bool:
        return any(template and template.has("T") for template in (self.alive, self.next))

    @property
    def is_told_a_size(self) -> bool:
        return self.lists_every_cell or self.has("Columns", "Rows", "NextGrid", "NextList")

    @property
    def takes_one_side(self) -> bool:
        """Whether it is told only one of Columns and Rows, and so needs a square board."""
        return self.has("Columns") != self.has("Rows") and not self.has("Grid", "List")

    @property
    def has_coordinates(self) -> bool:
        return self.alive is not None or self.has("Cells", "Next")

    @property
    def first_number(self) -> int | None:
        """Whether it counts from 0 or from 1, where that makes a difference."""
        matters = self.board.kind != "plane" and self.has_coordinates
        return self.origin[0] if matters and self.origin in ((0, 0), (1, 1)) else None

    def variants(self, symbols: Iterable[Symbols]) -> Iterator["Interface"]:
        """The interface with each pair of symbols, and with time from 0 and from 1."""
        for pair in symbols if self.has_symbols else [BITS]:
            for first_time in (0, 1) if self.has_time else (0,):
                yield replace(self, symbols=pair, first_time=first_time)

    def __str__(self) -> str:
        """The options that would state this interface."""
        size, has_own_symbols = self.board.size, self.has_symbols and self.symbols != BITS
        values = {
            "goal": self.goal or None,
            "cell-term": self.cell_term if self.has("Cells", "Next") else None,
            "symbols": ",".join(self.symbols) if has_own_symbols else None,
            "alive": self.alive,
            "next": self.next,
            "origin": self.first_number,
            "board": self.board.kind,
            "size": size and size_text(size),
        }
        given = ((name, str(value)) for name, value in values.items() if value is not None)
        return " ".join(f"--{name} {_for_a_shell(text)}" for name, text in given)


def _for_a_shell(text: str) -> str:
    is_easier_in_double_quotes = "'" in text and not re.search(r'["$`\\!]', text)
    return f'"{text}"' if is_easier_in_double_quotes else shlex.quote(text)


@dataclass(frozen=True)
class Stated:
    """What the options say of an interface. What they leave open is found by experiment."""

    goal: str | None = None
    cell_term: Template | None = None
    symbols: Symbols | None = None
    alive: Template | None = None
    next: Template | None = None
    origin: int | None = None
    is_trusted: bool = False
    kind: str | None = None
    size: Size | None = None

    @staticmethod
    def of(
        goal: str | None = None,
        cell_term: str | None = None,
        symbols: str | None = None,
        alive: str | None = None,
        next: str | None = None,
        origin: int | None = None,
        trust: bool = False,
    ) -> "Stated":
        """Checks the options' text."""
        if origin not in (None, 0, 1):
            raise LifeLogicError(f"The {option('origin')} is 0 or 1, not {origin!r:.60}.")
        if not isinstance(trust, bool):
            raise LifeLogicError(f"{option('trust')} is True or False, not {trust!r:.60}.")
        return Stated(
            None if goal is None else as_text(goal, "A goal").strip().removesuffix("."),
            None if cell_term is None else Template.written(cell_term, "cell_term"),
            None if symbols is None else _symbols_in(symbols),
            None if alive is None else Template.written(alive, "alive"),
            None if next is None else Template.written(next, "next"),
            origin,
            trust,
        )

    def on(self, kind: str | None, size: tuple[int, ...] | None) -> "Stated":
        """With the board that the options ask for."""
        return replace(self, kind=kind, size=(size[0], size[1]) if size else None)

    @property
    def options(self) -> list[str]:
        """The names of the options that were given, but for the board's."""
        names = ("goal", "cell_term", "symbols", "alive", "next", "origin")
        given = [name for name in names if getattr(self, name) is not None]
        return [*given, "trust"] if self.is_trusted else given

    @property
    def origins(self) -> tuple[int, ...]:
        return (1, 0) if self.origin is None else (self.origin,)


def _symbols_in(text: str) -> Symbols:
    """Reads ALIVE,DEAD. What is not a number and has no quotes is an atom, so *,- will do."""
    found = _TWO_SYMBOLS.fullmatch(as_text(text, "The symbols"))
    parts = [part.strip() or part for part in found.groups()] if found else []
    symbols = [part if re.fullmatch(_A_TERM, part) else atom_text(part) for part in parts]
    if len(set(symbols)) != 2:
        raise LifeLogicError(
            f"The {option('symbols')} {text} are not two different symbols with a comma between "
            "them. Write the live one first, like on,off."
        )
    return symbols[0], symbols[1]


class System(Protocol):
    """SWI-Prolog or clingo, with a program loaded."""

    @property
    def name(self) -> str: ...

    def run(self, interface: Interface, world: World, count: int) -> Trace:
        """The next `count` generations. Raises `TimeLimitError`."""

    def probe(self, interface: Interface, world: World, patience: int) -> Trace:
        """One step, given up on after a moment. `patience` multiplies that moment."""


@dataclass(frozen=True)
class Foreign:
    system: System
    interface: Interface

    @property
    def name(self) -> str:
        return self.system.name

    @property
    def boards(self) -> Boards:
        return self.interface.board.boards

    def changed(self, **fields: Any) -> "Foreign":
        """The same program, with these fields of the interface changed."""
        return replace(self, interface=replace(self.interface, **fields))

    def trace(self, world: World, count: int) -> Trace:
        if self.interface.has("Birth", "Survival") and world.rule.positional:
            raise LifeLogicError(
                f"{self.interface.goal} takes lists of counts, but under {world.rule} it matters "
                "where the neighbours are. Give it a plain rule."
            )
        found = self.system.run(self.interface, world, count)
        return replace(found, origin=self.interface.first_number)

    def probe(self, world: World, patience: int) -> Trace:
        return self.system.probe(self.interface, world, patience)

    def variations(self) -> Iterator[tuple[str, Oracle]]:
        interface, swapped = self.interface, "It has rows and columns swapped"
        ways: dict[str, dict[str, object]] = {}
        cell_term = interface.cell_term.swapped()
        goal = with_values(interface.goal, Columns="Rows", Rows="Columns")
        if interface.has("Cells", "Next"):
            ways[f"{swapped} in a cell: spelled {cell_term} it is right"] = {"cell_term": cell_term}
        if interface.has("Columns") and interface.has("Rows"):
            ways[f"{swapped} in the size: as {goal} it is right"] = {"goal": goal}
            printing = f"{swapped} when it prints: turned over, its grids are right"
            ways[printing] = {"cell_term": cell_term, "goal": goal}
        for meaning, fields in ways.items():
            for origin in dict.fromkeys([interface.origin, (1, 1), (0, 0)]):
                yield meaning, self.changed(**fields, origin=origin)


@dataclass(frozen=True)
class Opened:
    """Someone's program, loaded, with its interface found."""

    program: Foreign
    doubt: str = ""
    """Why a difference might be our fault and not the program's. Empty if the interface fits."""
    faults: tuple[Diagnostic, ...] = ()
    """What could not be loaded."""


def source_of(path: str) -> Source:
    return Source(read_text(path, _CODE_PAGE), path)


def shift_for(interface: Interface, world: World) -> Cell:
    """What to add to our columns and rows to get the program's."""
    left, top = interface.origin if world.board.finite else (1, 1)
    return left - 1, top - 1
