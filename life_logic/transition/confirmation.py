"""Confirms a transition against pyDatalog, which gives the clauses their meaning."""

from collections.abc import Iterable, Iterator, Set
from functools import cache
from itertools import product
from random import Random

from life_logic.datalog.model import NEXT_ALIVE, Model
from life_logic.datalog.rulebook import rulebook
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.transition.diagram import NEVER, Diagram, Input
from life_logic.transition.transition import Transition, facts_round
from life_logic.world import Board, Box, Cell, Rule, World, cell_text
from life_logic.world.grids import steps_of

SEEDED = 16
"""Where there are too many neighbourhoods to try: how many of each fate are drawn."""

_DE_BRUIJN = (0, 0, 0, 1, 0, 1, 1, 1)  # as a ring, it holds each three bits once
_SMALL_SIZES = ((1, 1), (1, 3), (3, 1), (2, 2), (3, 2))


def is_confirmed_whole(transition: Transition) -> bool:
    """Whether pyDatalog is asked about every neighbourhood, and not only about seeded ones."""
    block = Box(-1, -1, 3, 3)
    return all(one.asks == "alive" and block.holds(one.cell) for one in transition.inland.inputs)


def confirm(transition: Transition, program: Program, rule: Rule, reach: int) -> None:
    """Raise unless pyDatalog gives the same fate to every cell of some telling worlds."""
    random = Random(0)
    trials: list[tuple[World, list[Cell] | None]]
    if is_confirmed_whole(transition):
        near = {(0, 0), *steps_of(rule.grid).values(), *(i.cell for i in transition.inland.inputs)}
        columns, cells = _sheet(frozenset(near))
        trials = [(World(Board("bounded", columns, len(_DE_BRUIJN) + 2), rule, cells), None)]
    else:
        trials = [_seeded(transition.inland, rule, reach, random)]
    if transition.edge_effect != NEVER:  # the sheet has every side and corner, but no thin board
        for board in (Board("bounded", *size) for size in _SMALL_SIZES):
            cells, previous = (_soup(board.cells(), random) for _ in range(2))
            trials.append((World(board, rule, cells, previous=previous), None))
    for world, centres in trials:
        model = Model(rulebook(world.board, rule, program))
        if centres is None:
            centres, lit = world.board.cells(), model.next_alive(world)
        else:
            model.hand_over(world)
            lit = frozenset(c for c in centres if model.solve((NEXT_ALIVE,), {"Cell": c}))
        for cell in centres:
            if transition.anywhere.says(facts_round(world, cell)) != (cell in lit):
                raise disagreement(program, world, cell)


def disagreement(program: Program, world: World, cell: Cell) -> LifeLogicError:
    return LifeLogicError(
        f"pyDatalog and the decision diagram of {program.source} disagree about "
        f"{cell_text(cell)} on a {world.board} board, so nothing is proved. This is a fault in "
        "life-logic; please report it with the program."
    )


def _soup(cells: Iterable[Cell], random: Random) -> frozenset[Cell]:
    return frozenset(cell for cell in cells if random.random() < 0.5)


@cache
def _sheet(offsets: frozenset[Cell]) -> tuple[int, frozenset[Cell]]:
    """The width and the cells of a small board on which every neighbourhood occurs.

    Each column is the de Bruijn ring, turned so as to add the most neighbourhoods not seen yet.
    """
    ring, random, steps = len(_DE_BRUIJN), Random(0), sorted(offsets)

    def neighbourhoods(turns: list[int]) -> Set[tuple[int, ...]]:
        return {
            tuple(_DE_BRUIJN[(turns[across - 2] + row + down) % ring] for across, down in steps)
            for row in range(ring)
        }

    turns, seen = [0, 0], set[tuple[int, ...]]()
    while len(seen) < 2 ** len(steps):
        choices = [(turns[-1] - step) % ring for step in (*range(1, ring), 0)]
        gains = {turn: len(neighbourhoods([*turns[-2:], turn]) - seen) for turn in choices}
        best = max(choices, key=gains.__getitem__)
        turns.append(best if gains[best] else random.choice(choices))
        seen |= neighbourhoods(turns[-3:])
    places = product(enumerate(turns, start=1), range(1, ring + 3))
    return len(turns), frozenset((c, r) for (c, turn), r in places if _DE_BRUIJN[(turn + r) % ring])


def _seeded(
    inland: Diagram, rule: Rule, reach: int, random: Random
) -> tuple[World, list[Cell] | None]:
    """A row of neighbourhoods, drawn from both sides of the diagram, and their centres."""
    side, centres = 2 * reach + 1, list[Cell]()
    layers: dict[str, set[Cell]] = {"alive": set(), "was_alive": set()}
    for chosen in _draws(inland, reach, random):
        column, row = len(centres) * side + reach + 1, reach + 1
        centres.append((column, row))
        for one in chosen:
            layers[one.asks].add((column + one.column, row + one.row))
    board = Board("bounded", len(centres) * side, side)
    return World(board, rule, layers["alive"], previous=layers["was_alive"]), centres


def _draws(inland: Diagram, reach: int, random: Random) -> Iterator[set[Input]]:
    window = Box(0, 0, 1, 1).widened(reach).cells()
    free = inland.inputs | {Input(row, column, "alive") for column, row in window}
    for answer in (True, False) * SEEDED:
        if (chosen := inland.drawn(answer, free, random)) is not None:
            yield chosen
