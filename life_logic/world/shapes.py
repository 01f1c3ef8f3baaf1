"""Shapes: which of a cell's neighbours are alive, as a number with one bit per direction.

This is the vocabulary of rule notation. It names neighbourhoods and decides nothing about them.
"""

from functools import cache

from life_logic.world.grids import BITS, HEX, SQUARE, VON_NEUMANN, Grid, Symmetry, symmetries

# One member of each lettered class; the others are its rotations and reflections.
_LETTERS = {
    SQUARE: {
        1: {"c": "nw", "e": "n"},
        2: {"c": "nw ne", "e": "n w", "k": "nw e", "a": "nw n", "i": "n s", "n": "nw se"},
        3: {
            "c": "nw ne sw",
            "e": "n w e",
            "k": "nw e s",
            "a": "nw n w",
            "i": "nw n ne",
            "n": "nw n sw",
            "y": "nw ne s",
            "q": "nw n se",
            "j": "nw n e",
            "r": "nw n s",
        },
        4: {
            "c": "nw ne sw se",
            "e": "n w e s",
            "k": "nw n e sw",
            "a": "nw n ne w",
            "i": "nw n sw s",
            "n": "nw n ne sw",
            "y": "nw n sw se",
            "q": "nw n w se",
            "j": "nw n e s",
            "r": "nw n w e",
            "t": "nw n ne s",
            "w": "nw n e se",
            "z": "nw n s se",
        },
    },
    HEX: {
        2: {"o": "n e", "m": "n se", "p": "n s"},
        3: {"o": "n e se", "m": "n e s", "p": "n se w"},
        4: {"o": "n e se s", "m": "n e se w", "p": "n e s w"},
    },
}


def directions_of(shape: int) -> list[str]:
    """The directions that are alive in a shape."""
    return [direction for direction, bit in BITS.items() if shape & bit]


@cache
def all_shapes(grid: Grid) -> tuple[int, ...]:
    """Every shape of a grid that has shapes."""
    whole = sum(BITS[direction] for direction in grid.steps)
    return tuple(shape for shape in range(256) if shape & whole == shape)


@cache
def with_count(grid: Grid, count: int) -> frozenset[int]:
    """The shapes with this many live neighbours."""
    return frozenset(shape for shape in all_shapes(grid) if shape.bit_count() == count)


def turned(shape: int, symmetry: Symmetry, grid: Grid) -> int:
    """The shape under a rotation or reflection."""
    steps = grid.steps
    images = {symmetry.image(steps[direction]) for direction in directions_of(shape)}
    return sum(BITS[direction] for direction in steps if steps[direction] in images)


@cache
def orbit(grid: Grid, shape: int) -> frozenset[int]:
    """A shape in all its rotations and reflections."""
    return frozenset(turned(shape, symmetry, grid) for symmetry in symmetries(grid))


@cache
def letters(grid: Grid, count: int) -> dict[str, frozenset[int]]:
    """The shapes that each letter after this digit stands for; empty if it takes no letters."""
    if grid == SQUARE and count > 4:
        opposite = letters(grid, 8 - count)
        return {name: frozenset(255 - s for s in shapes) for name, shapes in opposite.items()}
    return {
        name: orbit(grid, sum(BITS[direction] for direction in example.split()))
        for name, example in _LETTERS.get(grid, {}).get(count, {}).items()
    }


def letter_of(grid: Grid, shape: int) -> str:
    """The letter of a shape's class; empty if its digit takes none."""
    classes = letters(grid, shape.bit_count())
    return "".join(letter for letter in classes if shape in classes[letter])


# The cells of a MAP entry's number, most significant first. Golly's hex order starts at the bottom.
MAP_ORDER = {
    SQUARE: ("nw", "n", "ne", "w", "centre", "e", "sw", "s", "se"),
    HEX: ("s", "se", "w", "centre", "e", "nw", "n"),
    VON_NEUMANN: ("n", "w", "centre", "e", "s"),
}


def map_entries(grid: Grid, with_states: bool = False) -> list[tuple[bool, int]]:
    """(centre alive, shape) for each entry of a MAP string, in order."""
    order = MAP_ORDER[grid][::-1]
    if with_states:  # multi-state MAP strings use reading order on every grid
        order = tuple(name for name in MAP_ORDER[SQUARE][::-1] if name in order)
    lit = [
        [name for i, name in enumerate(order) if entry >> i & 1] for entry in range(2 ** len(order))
    ]
    return [("centre" in names, sum(BITS.get(name, 0) for name in names)) for names in lit]
