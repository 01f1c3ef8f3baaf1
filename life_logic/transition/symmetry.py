"""Which rotations and reflections a transition really has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from life_logic.progress import heartbeat
from life_logic.transition.bdd import managing
from life_logic.transition.derivation import difference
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
    found = asymmetries(transition, [way.image for way in ways])
    return tuple(way for way, facts in zip(ways, found, strict=True) if facts is None)


def asymmetries(transition: Transition, images: Sequence[Image]) -> list[set[Input] | None]:
    """For each image, a smallest neighbourhood whose fate it changes; None if there is none."""
    if transition.counts:
        return [_asymmetry_with_counts(transition, image) for image in images]
    inputs = transition.interior_inputs
    moved = {Input(image(cell), asks) for image in images for cell, asks in inputs}
    found = []
    with managing(inputs | moved) as manager:
        for image in images:
            heartbeat()
            differs = ~manager.true
            for diagram in transition.interior:
                turned = _turned(diagram, image, {})
                differs |= manager.function_of(diagram) ^ manager.function_of(turned)
            # The turned diagram reads each cell where the image has put it, so take them back.
            facts = manager.diagram_of(differs).smallest({})
            found.append(None if facts is None else _taken_back(facts, image))
    return found


def _asymmetry_with_counts(transition: Transition, image: Image) -> set[Input] | None:
    from life_logic.transition.bundles import smallest_at  # it needs NumPy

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
    found = smallest_at(differs, [*transition.counts, *counts], PLANE, transition.grid.origin)
    return None if found is None else _taken_back(found.facts(), image)


def _taken_back(facts: set[Input], image: Image) -> set[Input]:
    return {Input(_source(cell, image), asks) for cell, asks in facts}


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
