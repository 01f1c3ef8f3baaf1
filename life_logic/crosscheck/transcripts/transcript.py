"""One way to read a printed run."""

from dataclasses import dataclass

from life_logic.wording import counted
from life_logic.world import Cell

Size = tuple[int, int]


@dataclass(frozen=True)
class Transcript:
    generations: tuple[frozenset[Cell], ...]
    """The live cells of each. A grid's count from [1,1], and a list's are as they were printed."""
    lines: tuple[int, ...]
    """The index of the line on which each starts."""
    size: Size | None = None
    """That of the grids. Lists have none."""
    style: str = ""
    alive: str = ""
    dead: str = ""
    """Either symbol is empty if it never shows."""
    first_number: int | None = None
    """The number in the first one's heading, where the headings count upwards."""
    is_inverted: bool = False
    """Whether the symbol that is taken for dead is one that people use for alive."""

    def __str__(self) -> str:
        if self.size is None:
            return f"{counted(len(self.generations), 'list')} of cells"
        symbols = (self.alive, "alive"), (self.dead, "dead")
        meanings = " and ".join(f"{symbol!r} {state}" for symbol, state in symbols if symbol)
        size = "x".join(map(str, self.size))
        return f"{counted(len(self.generations), f'{self.style} grid')} of {size}, {meanings}"
