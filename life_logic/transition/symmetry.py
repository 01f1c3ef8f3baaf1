"""Which of a flat grid's rotations and reflections a transition really has."""

from functools import lru_cache

from life_logic.transition.diagram import Diagram, Input, Node
from life_logic.transition.manager import managing
from life_logic.transition.transition import Transition
from life_logic.world.symmetry import Symmetry, symmetries


@lru_cache(maxsize=8)
def symmetries_of(transition: Transition) -> tuple[Symmetry, ...]:
    """Those under which every pattern, away from any edge, evolves as its image does."""
    with managing(transition.inland_inputs) as manager:
        return tuple(
            way
            for way in sorted(symmetries(transition.grid))
            if all(
                manager.function_of(_turned(diagram, way)) == manager.function_of(diagram)
                for diagram in transition.inland
            )
        )


def _turned(diagram: Diagram, way: Symmetry) -> Diagram:
    nodes = (Node(Input(way.image(cell), asks), *ends) for (cell, asks), *ends in diagram.nodes)
    return Diagram(tuple(nodes), diagram.root)
