"""A cell with its neighbours, and its picture in text."""

from typing import NamedTuple

from life_logic.world import shapes
from life_logic.world.grids import BITS, steps_of
from life_logic.world.symmetry import symmetries
from life_logic.world.text import ALIVE, DEAD


class Neighbourhood(NamedTuple):
    alive: bool
    shape: int
    """The directions that lead to a live cell."""
    missing: int = 0
    """The directions that lead off the board."""

    @property
    def population(self) -> int:
        return self.alive + self.shape.bit_count()

    def picture(self, grid: str) -> str:
        """Three lines, with the centre in brackets and # beyond an edge."""
        lines = [[" "] * 7 for _ in range(3)]
        for direction, (across, down) in steps_of(grid).items():
            bit = BITS[direction]
            place = 3 + 2 * across - (down if grid == "hex" else 0)
            lines[1 + down][place] = (
                "#" if self.missing & bit else ALIVE if self.shape & bit else DEAD
            )
        lines[1][2:5] = f"[{ALIVE if self.alive else DEAD}]"
        return "\n".join("".join(line[1:]).rstrip() for line in lines)


def all_neighbourhoods(grid: str, missing: int = 0) -> list[Neighbourhood]:
    """Every neighbourhood of a cell that lacks these directions."""
    possible = [shape for shape in shapes.all_shapes(grid) if not shape & missing]
    return [Neighbourhood(alive, shape, missing) for alive in (False, True) for shape in possible]


def one_of_each_kind(neighbourhoods: list[Neighbourhood], grid: str) -> list[Neighbourhood]:
    """The neighbourhoods, smallest first, without rotations and reflections of earlier ones."""
    kinds: dict[object, Neighbourhood] = {}
    for one in sorted(neighbourhoods, key=lambda n: (n.population, n.missing.bit_count(), n)):
        images = [
            (shapes.turned(one.shape, way, grid), shapes.turned(one.missing, way, grid))
            for way in symmetries(grid)
        ]
        kinds.setdefault((one.alive, min(images)), one)
    return list(kinds.values())
