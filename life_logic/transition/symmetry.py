"""Which rotations and reflections a transition really has."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from life_logic.progress import heartbeat
from life_logic.transition.bdd import difference
from life_logic.transition.diagram import Diagram, Input, Node
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Cell
from life_logic.world.grids import Symmetry, symmetries

if TYPE_CHECKING:
    from life_logic.world.stencil import Stencil

Image = Callable[[Cell], Cell]
"""Where a rotation or a reflection takes each offset."""


@lru_cache(maxsize=8)
def symmetries_of(transition: Transition) -> tuple[Symmetry, ...]:
    """The flat grid's rotations and reflections that preserve the transition, away from edges."""
    ways = sorted(symmetries(transition.grid))
    return tuple(way for way in ways if asymmetry(transition, way.image) is None)


def asymmetry(transition: Transition, image: Image) -> set[Input] | None:
    """A smallest neighbourhood whose fate the image changes; None if there is none."""
    heartbeat()
    counts = [
        replace(one, stencil=_turned_stencil(one.stencil, image)) for one in transition.counts
    ]
    digits: dict[Input, Input] = {}
    for count, turned in zip(transition.counts, counts, strict=True):
        digits |= count.renamed_as(turned)
    differs = difference(
        transition.interior, [_turned(d, image, digits) for d in transition.interior]
    )
    if counts:
        from life_logic.transition.bundles import smallest_at  # it needs NumPy

        found = smallest_at(differs, [*transition.counts, *counts], PLANE, transition.grid.origin)
        facts = found.facts() if found else None
    else:
        facts = differs.smallest({})
    # The turned diagram reads each cell where the image has put it, so take them back.
    return None if facts is None else {Input(_source(cell, image), asks) for cell, asks in facts}


def _source(cell: Cell, image: Image) -> Cell:
    """The offset that the image takes to this one. Repeating it leads round in a few steps."""
    source = cell
    while (following := image(source)) != cell:
        source = following
    return source


def _turned(diagram: Diagram, image: Image, digits: Mapping[Input, Input]) -> Diagram:
    """`digits` gives those of the turned counts."""
    nodes = (
        Node(digits.get(asked, Input(image(asked.cell), asked.asks)), low, high)
        for asked, low, high in diagram.nodes
    )
    return Diagram(tuple(nodes), diagram.root)


def _turned_stencil(stencil: "Stencil", image: Image) -> "Stencil":
    import numpy as np

    from life_logic.world.stencil import Stencil

    axes = np.eye(stencil.weights.ndim, dtype=np.int64).tolist()
    matrix = np.array([image(tuple(step)) for step in axes])
    offsets = (np.argwhere(stencil.weights.T) - stencil.reach) @ matrix
    reach = int(np.abs(offsets).max())
    weights = np.zeros((2 * reach + 1,) * len(axes), np.int64)
    weights[tuple((offsets + reach).T)] = stencil.weights.T[stencil.weights.T != 0]
    return Stencil(weights.T)
