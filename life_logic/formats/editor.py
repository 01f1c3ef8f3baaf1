"""The desktop editor's file: True or False on a line for each cell of its board, column by column.

The editor's source is lost, so the size and the order are inferred from its description.
"""

from collections.abc import Iterator

from life_logic.errors import LifeLogicError
from life_logic.formats.pattern import Pattern, Source
from life_logic.world import Board, World, bounding_box
from life_logic.world.cells import shifted

_SIDE = 110
_BOARD = Board("bounded", _SIDE, _SIDE)


def read(source: Source) -> Pattern:
    cells, count = set(), 0
    for at, line in source.lines():
        if line.lower() not in ("true", "false"):
            raise source.error(at, "this is neither True nor False", width=len(line))
        if line.lower() == "true" and count < _SIDE**2:
            cells.add((count // _SIDE + 1, count % _SIDE + 1))
        count += 1
    if count != _SIDE**2:
        raise LifeLogicError(
            f"{source.name} has {count:,} True and False lines, but the desktop editor's board of "
            f"{_SIDE}x{_SIDE} needs {_SIDE**2:,}. Export it from the editor again."
        )
    return Pattern(frozenset(cells), is_picture=False, board=_BOARD)


def write(world: World) -> Iterator[str]:
    box = bounding_box(world.cells)
    if box and max(box.width, box.height) > _SIDE:
        raise LifeLogicError(
            f"The pattern is {box.width}x{box.height}, and the desktop editor's board holds only "
            f"{_SIDE}x{_SIDE}. Save it in another format."
        )
    cells = frozenset(
        shifted(world.cells, *Pattern(world.cells, True, world.board).offset_on(_BOARD))
    )
    side = range(1, _SIDE + 1)
    yield "".join(f"{(column, row) in cells}\n" for column in side for row in side)
