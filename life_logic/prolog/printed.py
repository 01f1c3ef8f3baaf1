"""The accounts that a printed text may be giving. The closest to ours is taken for the true one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from life_logic.errors import LifeLogicError
from life_logic.formats.pattern import Source
from life_logic.prolog.account import Account, OurSide
from life_logic.prolog.goal import CellTerm
from life_logic.prolog.transcripts.reading import readings_of
from life_logic.prolog.transcripts.transcript import Size, Transcript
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


def account_of(
    reading: Transcript, world: World, first: int, shift: int, cell_term: CellTerm
) -> Account:
    """`shift` is what the cells of a list need added."""
    board = world.board
    return Account(
        world,
        first,
        tuple(_as_ours(reading, cells, shift, cell_term) for cells in reading.generations),
        f"{reading}, the first being generation {first}",
        is_turned=reading.size not in (None, (board.columns, board.rows)),
        alive=reading.alive if reading.dead else "",
    )


def of_this_world(
    source: Source, world: World, origins: Sequence[int], cell_term: CellTerm, ours: OurSide
) -> Account:
    """A saved transcript's account of a world that is known."""
    readings = readings_for(source, world)
    accounts = [
        replace(account_of(reading, start, first, 1 - origin, cell_term), origin=told)
        for origin in origins
        for reading in readings
        for start, told in _starts(reading, world, origin)
        for first in (0, 1)
    ]
    best = ours.closest(accounts)
    number = readings[0].first_number or 0
    if number > 1 and (best.world != world or next(ours.misfits(best))):
        raise LifeLogicError(
            f"{source.name} starts with generation {number}, and not with this pattern. Leave the "
            "pattern out, to start from there."
        )
    if best.world != world and readings[0].size and len(origins) > 1:
        if ours.difference(best):
            return ours.closest([account for account in accounts if account.world == world])
        raise LifeLogicError(
            f"{source.name} shows this pattern one cell right and one down. If its program counts "
            f"from 0 and was given the same numbers, say so with {option('origin')}."
        )
    return best


def _starts(reading: Transcript, world: World, origin: int) -> Iterator[tuple[World, int | None]]:
    """A program that counts from 0 was given the pattern's cells, or the same numbers."""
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
    ours: OurSide,
) -> Account:
    """The account of a text whose first generation is the start, and gives the board's size."""
    accounts, refusal = [], None
    for reading in readings_of(source, size):
        empty = empty_world(size or reading.size)
        is_a_list = reading.size is None
        for origin in origins if is_a_list and empty.board.finite else (1,):
            account = account_of(reading, empty, 0, 1 - origin, cell_term)
            try:
                world = replace(empty, cells=account.generations[0])
            except LifeLogicError as error:
                refusal = error
            else:
                words = f"{reading}, the first being the start, under {world.rule}, {_on(world)}"
                told = 0 if origin == 0 else None
                accounts.append(replace(account, world=world, reading=words, origin=told))
    if refusal and not accounts:
        raise refusal
    best = ours.closest(accounts)
    if len(best.generations) < 2:
        raise LifeLogicError(
            f"Too few grids: {source.name} has {best.reading}, and nothing to compare with. If "
            f"there is no line between its grids, give their {option('size')}."
        )
    _refuse_if_it_has_edges(best, source, ours)
    return best


def _on(world: World) -> str:
    return f"on a {world.board} board" if world.board.finite else "on the plane"


def _refuse_if_it_has_edges(account: Account, source: Source, ours: OurSide) -> None:
    """Lists do not say how large their board is, so its edge is no fault."""
    found = ours.difference(account)
    box = bounding_box(frozenset().union(*account.generations))
    if found and box and not account.world.board.finite and not any(map(box.holds, found.wrong)):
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
