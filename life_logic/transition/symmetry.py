"""Which of a flat grid's rotations and reflections a transition really has."""

from functools import lru_cache

from life_logic.transition.bdd import managing
from life_logic.transition.diagram import Diagram, Input, Node
from life_logic.transition.transition import Transition
from life_logic.world.symmetry import Symmetry, symmetries


@lru_cache(maxsize=8)
def symmetries_of(transition: Transition) -> tuple[Symmetry, ...]:
    """The flat grid's rotations and reflections that preserve the transition, away from edges."""
    with managing(transition.interior_inputs) as manager:
        return tuple(
            way
            for way in sorted(symmetries(transition.grid))
            if all(
                manager.function_of(_turned(diagram, way)) == manager.function_of(diagram)
                for diagram in transition.interior
            )
        )


def _turned(diagram: Diagram, way: Symmetry) -> Diagram:
    nodes = (Node(Input(way.image(cell), asks), *ends) for (cell, asks), *ends in diagram.nodes)
    return Diagram(tuple(nodes), diagram.root)
