"""What a cross-check found. It prints as its report."""

from collections.abc import Set
from dataclasses import dataclass

from life_logic.render.layout import side_by_side
from life_logic.world import Cell, World, cell_text, in_reading_order
from life_logic.world.text import text_grid, view_of

_CELLS_NAMED = 12


@dataclass(frozen=True, repr=False)
class Crosscheck:
    witness: str
    """What the engine was compared with."""
    reading: str
    """How that witness's text was read, where the format was not known."""
    generations: range
    difference: tuple[World, Set[Cell]] | None
    """The first generation that differs: our world, and the witness's cells."""
    name: str = "the world"
    diagnosis: str = ""

    @property
    def verdict(self) -> str:
        return "agrees" if self.difference is None else "differs"

    def __str__(self) -> str:
        return f"Against {self.witness}:\n{self.finding()}"

    def __repr__(self) -> str:
        return f"<Crosscheck of {self.name}: {self.verdict}>"

    def finding(self) -> str:
        name, span = self.name, self.generations
        reading = f"{name}: read as {self.reading}\n" if self.reading else ""
        if self.difference is None:
            return f"{reading}{name}: agrees on every cell of generations {span[0]} to {span[-1]}"
        ours, theirs = self.difference
        wrong = in_reading_order(ours.cells ^ theirs)
        named = " ".join(map(cell_text, wrong[:_CELLS_NAMED]))
        if len(wrong) > _CELLS_NAMED:
            named += " ..."
        grids = (
            f"Datalog\n{_marked(ours, ours.cells, theirs)}",
            f"Prolog\n{_marked(ours, theirs, ours.cells)}",
        )
        return (
            f"{reading}{name}: differs in generation {ours.generation}, at "
            f"{named}\n\n{side_by_side(grids)}\n\n"
            "X is alive on this side only; _ is dead on this side only."
            f"\n{self.diagnosis}"
        ).rstrip()


def _marked(world: World, cells: Set[Cell], others: Set[Cell]) -> str:
    view = view_of(cells | others, world.board)
    marks = {cell: "X" if cell in cells else "_" for cell in cells ^ others if view.holds(cell)}
    return text_grid(cells, world.board, world.rule.grid, view, marks)
