"""What a witness says of a run, beside what the clauses say."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, Protocol

from life_logic.automaton import AutomatonFor
from life_logic.driver import generations_of
from life_logic.engines.datalog import DatalogEngine
from life_logic.world import CUBE, Board, Cell, Rule, World
from life_logic.world.planes import planes_of
from life_logic.world.states import States, differing

_GENERATIONS_THAT_TELL = 3


@dataclass(frozen=True)
class Account:
    world: World
    """The start."""
    first: int
    """How many generations after the start the first of `generations` is."""
    generations: tuple[frozenset[Cell], ...]
    reading: str = ""
    """How the witness's text was read, where its format was not known."""
    origin: int | None = None
    """The number of its first column and row, where that could be told."""
    is_turned: bool = False
    """Whether its grids have as many columns as the board has rows, and the reverse."""
    trouble: str = ""
    """What became of a goal that did not succeed."""
    repeats_cells: bool = False
    alive: str = ""
    """The symbol of a live cell, where both symbols were seen."""
    lines: tuple[int, ...] = ()
    """Where each generation starts in the witness's text."""
    states: tuple[States, ...] = ()
    """Each generation with its states, from a witness that can tell them."""


Boards = Literal["any", "square", "the same", "the same world"]
"""What else a witness can be asked about."""


class Witness(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def boards(self) -> Boards: ...

    def account(self, world: World, count: int) -> Account: ...

    def variations(self) -> Iterable[tuple[str, "Witness"]]:
        """Other ways to call it, each with what it would mean if that one agreed."""


@dataclass(frozen=True)
class Difference:
    ours: World
    theirs: frozenset[Cell]
    before: World | None
    """The generation before, on which both sides agreed. None if it is the start that differs."""
    is_turned: bool = False
    their_states: States | None = None

    @property
    def wrong(self) -> frozenset[Cell]:
        if self.their_states is not None:
            return differing(self.ours.states, self.their_states)
        return frozenset(self.ours.cells ^ self.theirs)


def is_flat_with_two_states(world: World) -> bool:
    """Other people's Prolog, and diagnosis, are for such worlds alone."""
    return world.rule.states == 2 and world.rule.grid != CUBE


class OurSide:
    """Runs the clauses on pyDatalog, and remembers its runs."""

    def __init__(self, automaton_for: AutomatonFor) -> None:
        self.automaton_for = automaton_for
        self._engines: dict[tuple[Board, Rule], DatalogEngine] = {}
        self._runs: dict[object, list[World]] = {}

    def after(self, world: World, count: int) -> World:
        place = world.board, world.rule
        if place not in self._engines:
            automaton = self.automaton_for(*place)
            self._engines[place] = DatalogEngine(automaton.model(), automaton.memory)
        key = place, world.generation, *((p, frozenset(c)) for p, c in planes_of(world).items())
        run = self._runs.setdefault(key, [world])
        if count >= len(run):
            run[-1:] = list(generations_of(run[-1], self._engines[place], count + 1 - len(run)))
        return run[count]

    def difference(self, account: Account) -> Difference | None:
        """The first generation in which the account is not ours."""
        for count, theirs in enumerate(account.generations, start=account.first):
            ours = self.after(account.world, count)
            states = account.states[count - account.first] if account.states else None
            if ours.cells != theirs or account.is_turned or states not in (None, ours.states):
                before = self.after(account.world, count - 1) if count else None
                return Difference(ours, theirs, before, account.is_turned, states)
        return None

    def misfits(self, account: Account) -> Iterator[int]:
        """How many cells are wrong in each of the first generations. Off the board, one counts for
        more: it tells of a wrong origin."""
        board = account.world.board
        early = account.generations[:_GENERATIONS_THAT_TELL]
        for count, theirs in enumerate(early, start=account.first):
            wrong = self.after(account.world, count).cells ^ theirs
            yield sum(1 if cell in board else 10 for cell in wrong)

    def closest(self, accounts: list[Account]) -> Account:
        """The first account that agrees, or else the one that starts most like ours."""
        agreeing = (account for account in accounts if self.difference(account) is None)

        def distance(account: Account) -> list[int]:
            """Most programs print the start, so that is believed unless the other is far closer."""
            return [misfit * (1 + account.first) for misfit in self.misfits(account)]

        return next(agreeing, None) or min(accounts, key=distance)
