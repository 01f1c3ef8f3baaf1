"""Finds the grids in a Prolog's printed output, whose format we do not know.

A layout is where a line's cells start and how far apart they stand. The rest of the line is its
frame. Under the right layout, many lines share one frame and their cells show just two characters.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, product

from life_logic.errors import LifeLogicError
from life_logic.world import Cell

_SAMPLE_LINES = 2_000


@dataclass(frozen=True)
class Transcript:
    grids: tuple[tuple[str, ...], ...]
    symbols: str
    """The one or two characters that stand for cells. Which means alive is still open."""
    layout: str
    """The layout in words."""

    def cells(self, alive: str) -> list[frozenset[Cell]]:
        return [
            frozenset(
                (column, row)
                for row, line in enumerate(grid, start=1)
                for column, symbol in enumerate(line, start=1)
                if symbol == alive
            )
            for grid in self.grids
        ]


@dataclass(frozen=True)
class _Layout:
    start: int
    stride: int
    columns: int

    def split(self, line: str) -> tuple[str, str]:
        """The line's cells, and its frame with a NUL where each cell was."""
        places = slice(self.start, self.start + self.stride * self.columns, self.stride)
        cells, frame = line[places], list(line)
        frame[places] = "\0" * len(cells)
        return cells, "".join(frame).rstrip()


def read_transcript(text: str, columns: int, rows: int, name: str) -> Transcript:
    """The grids of this size in the text."""
    lines = text.expandtabs().split("\n")
    readings = sorted(
        _readings(lines[: _SAMPLE_LINES + 4 * rows], columns), key=lambda r: r[0], reverse=True
    )
    complaint = (
        f"Found no grid of {columns}x{rows} cells in {name}. Is it the output for this pattern?"
    )
    for rank, (_, layout, frame, symbols) in enumerate(readings):
        try:
            grids = tuple(_grids(lines, layout, frame, symbols, rows))
        except LifeLogicError as error:
            complaint = f"{name}:{error}" if rank == 0 else complaint
            if len(symbols) == 2 and " " not in symbols:
                break
        else:
            edge = frame.partition("\0")[0] + frame.rpartition("\0")[2]
            words = ["spaced"] if layout.stride > 1 else []
            if edge.strip():
                words.append("framed")
            return Transcript(grids, symbols, " and ".join(words) or "plain")
    raise LifeLogicError(complaint)


def _readings(
    lines: list[str], columns: int
) -> Iterator[tuple[tuple[int, ...], _Layout, str, str]]:
    """Each plausible layout, frame and pair of symbols, with how well it fits."""
    for stride, start in product((1, 2, 3, 4), range(17)):
        layout = _Layout(start, stride, columns)
        by_frame: dict[str, Counter[frozenset[str]]] = {}
        for line in lines:
            cells, frame = layout.split(line)
            if len(cells) == columns and len(used := frozenset(cells)) <= 2:
                by_frame.setdefault(frame, Counter())[used] += 1
        for frame, seen in by_frame.items():
            singles = [used for used in seen if len(used) == 1][:6]
            for pair in {*seen, *(one | other for one in singles for other in singles)}:
                if _can_frame(frame, pair):
                    fitting = sum(count for used, count in seen.items() if used <= pair)
                    mixed = seen[pair] if len(pair) == 2 else 0
                    score = (bool(mixed), fitting, " " not in pair, -stride, -start)
                    yield score, layout, frame, "".join(sorted(pair))


def _can_frame(frame: str, symbols: frozenset[str]) -> bool:
    """A frame holds no words and no more cells, though it may be drawn with a cell's symbol."""
    before, *between, after = (part.strip() for part in frame.split("\0"))
    if len(set(between)) > 1 or symbols.intersection("".join(between)) or symbols == {" "}:
        return False
    if symbols.intersection(before + after):
        return before == after and len(before) == 1 and not any(between) and len(symbols) == 2
    return not any(character.isalnum() for character in frame)


def _grids(
    lines: list[str], layout: _Layout, frame: str, symbols: str, rows: int
) -> Iterator[tuple[str, ...]]:
    def row_in(line: str) -> str | None:
        cells, its_frame = layout.split(line)
        fits = its_frame == frame and len(cells) == layout.columns and not cells.strip(symbols)
        return cells if fits else None

    rim = 1 if set(symbols) & set(frame) - {" "} else 0  # the frame's top and bottom look like rows
    numbered = [(number, row_in(line)) for number, line in enumerate(lines, start=1)]
    gathered: list[str] = []
    first = 0
    for is_row, group in groupby(numbered, key=lambda item: item[1] is not None):
        run = list(group)
        if is_row:
            first = first if gathered else run[0][0]
            gathered += [row for _, row in run if row is not None]
            while len(gathered) >= rows + 2 * rim:
                yield tuple(gathered[rim : rim + rows])
                gathered = gathered[rows + 2 * rim :]
        elif gathered and not (len(run) == 1 and _is_ruling(lines[run[0][0] - 1])):
            break
    if gathered:
        raise LifeLogicError(
            f"{first}: the grid that starts here is not {layout.columns}x{rows} cells "
            f"drawn with {' and '.join(map(repr, symbols))}. Is the text cut short, or for "
            "another board?"
        )


def _is_ruling(line: str) -> bool:
    """Whether a line is one of those that a table draws between its rows."""
    return "+" in line and not line.strip("+-= ")
