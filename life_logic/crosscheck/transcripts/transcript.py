"""One parse of a printed run."""

from dataclasses import dataclass

from life_logic.wording import counted
from life_logic.world import Cell

Size = tuple[int, int]


@dataclass(frozen=True)
class Transcript:
    generations: tuple[frozenset[Cell], ...]
    """Each generation's live cells: counted from [1,1] for a grid, and as printed for a list."""
    lines: tuple[int, ...]
    """The index of the line on which each generation starts."""
    size: Size | None = None
    """The size of the grids. None for lists."""
    style: str = ""
    alive: str = ""
    dead: str = ""
    """The symbol of a dead cell. Like `alive`, it is empty if the symbol never appears."""
    first_number: int | None = None
    """The number in the first generation's heading, if the headings count upwards."""
    is_inverted: bool = False
    """Whether the symbol that is taken for dead is one that people use for alive."""

    def __str__(self) -> str:
        if self.size is None:
            return f"{counted(len(self.generations), 'list')} of cells"
        symbols = (self.alive, "alive"), (self.dead, "dead")
        meanings = " and ".join(f"{symbol!r} {state}" for symbol, state in symbols if symbol)
        size = "x".join(map(str, self.size))
        return f"{counted(len(self.generations), f'{self.style} grid')} of {size}, {meanings}"
