"""Larger than Life's rule strings, in MCell's, Evans's and the HROT spelling."""

import re
from collections.abc import Set
from dataclasses import replace
from itertools import compress

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.progress import notify
from life_logic.world import Board, Grid, Rule
from life_logic.world.grids import SQUARE, VON_NEUMANN, WideGrid
from life_logic.world.rule import spans_of

_NUMBER = "[0-9]{1,9}"
_SPAN = rf"{_NUMBER}(?:(?:-|\.\.){_NUMBER})?"
_LIST = rf"(?:{_SPAN}(?:,{_SPAN})*)?"
_LETTERED = re.compile(
    rf"R(?P<range>{_NUMBER}),C(?P<states>{_NUMBER}),(?:M(?P<middle>{_NUMBER}),)?"
    rf"S(?P<survival>{_LIST}),B(?P<birth>{_LIST})(?:,N(?P<shape>.+))?"
)
_EVANS = re.compile(",".join([f"({_NUMBER})"] * 5))
_SHAPES_OF_MCELL = ("M", "N", "C")
_SHAPES_AT_RANGE_1 = {SQUARE: "M", VON_NEUMANN: "N"}
_REFUSED = {"G": "NG, the Gaussian neighbourhood", "L": "NL, the grid of triangles"}


def is_larger_than_life(text: str) -> bool:
    """Whether a rule's text, with or without a board, is meant in one of these spellings."""
    compact = _compact(text.partition(":")[0])
    return bool(re.match("R[0-9]+,", compact) or _EVANS.fullmatch(compact))


def larger_than_life(text: str) -> Rule | None:
    """The rule, if the text is meant in one of these spellings. Raises if it has a fault."""
    if not is_larger_than_life(text):
        return None
    compact, shown = _compact(text), text.strip()[:100]
    if evans := _EVANS.fullmatch(compact):
        compact = f"R{evans[1]},C0,M1,S{evans[4]}..{evans[5]},B{evans[2]}..{evans[3]}"
    found = _LETTERED.fullmatch(compact)
    if not found or int(found["middle"] or 0) > 1:
        raise LifeLogicError(
            f"Cannot read the rule {shown!r}. Write Larger than Life like R5,C2,S33-57,B34-45 or "
            "like R5,C0,M1,S34..58,B34..45,NM."
        )
    grid = _grid(int(found["range"]), found["shape"] or "M", shown)
    middle = int(found["middle"] or 0)
    if middle and (found["shape"] or "").startswith("W"):
        raise LifeLogicError(f"Under NW the centre has a weight of its own. Drop M1 from {shown}.")
    # With M1 a live cell counts itself, so it survives with one neighbour fewer.
    most = grid.counts[-1] + middle
    survival = [n - middle for n in _counts(found["survival"], most, shown) if n >= middle]
    birth = [n for n in _counts(found["birth"], most, shown) if n <= most - middle]
    return Rule.from_counts(birth, survival, grid, max(2, int(found["states"])))


def _compact(text: str) -> str:
    return re.sub(r"\s", "", text.upper())


def _counts(spans: str, most: int, shown: str) -> list[int]:
    is_listed = bytearray(most + 1)
    for span in filter(None, spans.split(",")):
        ends = [int(end) for end in re.findall("[0-9]+", span)]
        if ends[-1] < ends[0]:
            raise LifeLogicError(f"In {shown}, the counts {span} run backwards. Swap the two.")
        if ends[-1] > most:
            raise LifeLogicError(
                f"The rule {shown} has the count {ends[-1]}, but its neighbourhood counts up to "
                f"{most}. Use counts from 0 to {most}."
            )
        is_listed[ends[0] : ends[-1] + 1] = b"\1" * (ends[-1] + 1 - ends[0])
    return list(compress(range(most + 1), is_listed))


def _grid(reach: int, shape: str, shown: str) -> Grid:
    from life_logic.language.wide_grids import shape_clauses, shaped_grid  # it needs NumPy

    if not 1 <= reach <= limits.GRID_RANGE:
        raise LimitError(f"{shown} has the range {reach}. Use 1 to {limits.GRID_RANGE}.")
    letters = f"Use N and one of {' '.join(shape_clauses())}, or N@ or NW and digits."
    if shape in _REFUSED:
        raise LifeLogicError(f"{shown} has {_REFUSED[shape]}, which cannot be run here. {letters}")
    if shape[0] in "@W":
        return _listed_grid(reach, shape, shown)
    if shape not in shape_clauses():
        raise LifeLogicError(f"There is no neighbourhood N{shape[:20]}. {letters}")
    return shaped_grid(reach, shape)


def _listed_grid(reach: int, shape: str, shown: str) -> Grid:
    """The grid of N@ or NW, whose hexadecimal digits give the offsets in reading order."""
    import numpy as np

    from life_logic.language.wide_grids import grid_with

    if reach > limits.LISTED_RANGE:
        raise LimitError(
            f"{shown} has the range {reach}; with N{shape[0]} the limit is {limits.LISTED_RANGE}."
        )
    if shape.endswith("L"):
        raise LifeLogicError(f"{shown} ends in L, for triangles, which cannot be run here.")
    if "," in shape:
        raise LifeLogicError(f"{shown} gives each state a weight. Here only live cells count.")
    digits, side = shape[1:].removesuffix("H"), 2 * reach + 1
    lengths = [side**2 // 4] if shape[0] == "@" else [side**2, 2 * side**2]
    if len(digits) not in lengths or not re.fullmatch("[0-9A-F]+", digits):
        raise LifeLogicError(
            f"Cannot read the neighbourhood of {shown}. At range {reach}, N{shape[0]} takes "
            f"{' or '.join(map(str, lengths))} hexadecimal digits."
        )
    weights = _bits(digits) if shape[0] == "@" else _weights(digits, len(digits) // side**2)
    if not any(weights):
        raise LifeLogicError(f"Under {shown} a cell has no neighbours. Set some of the digits.")
    canonical = shape[0] + digits.lower() + shape[1 + len(digits) :]
    return grid_with(np.reshape(weights, (side, side)), canonical, shape.endswith("H"))


def _bits(digits: str) -> list[int]:
    """A bit for each offset. The digits have none for the centre."""
    bits = [int(bit) for digit in digits for bit in f"{int(digit, 16):04b}"]
    bits.insert(len(bits) // 2, 0)
    return bits


def _weights(digits: str, width: int) -> list[int]:
    """A weight for each group of `width` digits. Its top bit is its sign."""
    sign = 16**width // 2
    numbers = [int(digits[at : at + width], 16) for at in range(0, len(digits), width)]
    return [number if number < sign else sign - number for number in numbers]


def as_golly_sizes(board: Board, grid: Grid) -> Board:
    """The board that Golly makes of this one: no side is under twice the range, or endless."""
    least = 2 * grid.reach
    if board.is_plane:
        raise LifeLogicError(
            f"Under Larger than Life, Golly takes a size of 0,0 for {least},{least}. For the "
            "plane, drop the suffix."
        )
    if board.is_shifted or min(board.size) >= least:
        return board
    kind = {"strip": "bounded", "tube": "torus"}.get(board.kind, board.kind)
    wider = replace(
        board, kind=kind, columns=max(board.columns, least), rows=max(board.rows, least)
    )
    notify(f"As in Golly, a side is at least twice the range, so the board '{board}' is '{wider}'.")
    return wider


def in_mcells_spelling(rule: Rule) -> str | None:
    """The spelling that every Golly reads, if it can say this rule."""
    grid = rule.grid
    shape = grid.shape if isinstance(grid, WideGrid) else _SHAPES_AT_RANGE_1.get(grid)
    if shape not in _SHAPES_OF_MCELL or rule.positional:
        return None
    survival = _one_span({count + 1 for count in rule.survival})
    birth = _one_span(rule.birth or {grid.neighbours + 1})  # which no dead cell can count
    if not (survival and birth):
        return None
    states = rule.states if rule.states > 2 else 0
    return f"R{grid.reach},C{states},M1,S{survival},B{birth},N{shape}"


def _one_span(counts: Set[int]) -> str | None:
    spans = spans_of(counts)
    return f"{spans[0][0]}..{spans[0][-1]}" if len(spans) == 1 else None
