"""Golly's boards, which follow a rule's colon: the T30,20 of B3/S23:T30,20."""

import re

from life_logic.errors import LifeLogicError
from life_logic.world import Board

_BOARD_LETTERS = {
    "bounded": "P",
    "torus": "T",
    "klein": "K",
    "klein-top": "K",
    "cross": "C",
    "sphere": "S",
}
_SIDE = r"([0-9]{1,9})(\*?)([-+][0-9]+)?"


def golly_has(board: Board) -> bool:
    if board.layers:  # its 3D.lua has only a torus with equal sides
        return board.kind == "torus" and len(set(board.size)) == 1
    return not board.finite or board.kind in _BOARD_LETTERS


def suffix_of(board: Board) -> str:
    """The board's suffix, colon included. Empty for the plane or a board that Golly lacks."""
    size = {
        "sphere": f"{board.columns}",
        "klein": f"{board.columns},{board.rows}*",
        "klein-top": f"{board.columns}*,{board.rows}",
    }.get(board.kind, f"{board.columns},{board.rows}")
    return f":{_BOARD_LETTERS[board.kind]}{size}" if board.kind in _BOARD_LETTERS else ""


def board_of(suffix: str) -> Board:
    match = re.fullmatch(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?", re.sub(r"\s", "", suffix.upper()))
    if not match:
        raise LifeLogicError(
            f"Cannot read the board :{suffix[:100]}. Write P (bounded), T (torus), K (Klein "
            "bottle), "
            "C (cross-surface) or S (sphere), then the size, like :T30,20."
        )
    letter, width, top_twisted, shift, height, side_twisted, other_shift = match.groups()
    columns, rows = int(width), int(height or width)
    if any(int(amount[:9]) for amount in (shift, other_shift) if amount):
        raise LifeLogicError(f"Shifted boards such as :{suffix} are not supported. Drop the shift.")
    if (top_twisted and side_twisted) or (letter != "K" and (top_twisted or side_twisted)):
        raise LifeLogicError(f"The board :{suffix} has a stray *. Only one side of a K takes one.")
    if letter in "PT" and columns == rows == 0:
        return Board()
    if letter in "PT" and 0 in (columns, rows):
        raise LifeLogicError(
            f"Half-infinite boards such as :{suffix} are not supported. Give both sizes."
        )
    kind = next(kind for kind, known in _BOARD_LETTERS.items() if known == letter)
    return Board("klein-top" if top_twisted else kind, columns, rows)
