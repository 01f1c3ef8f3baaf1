"""How a notebook draws a world."""

from life_logic.errors import LimitError
from life_logic.world import World


def draw_worlds_in_notebooks() -> None:
    """Adds `World._repr_svg_` from here, so that World does not depend on the drawing code."""
    World._repr_svg_ = _picture  # type: ignore[attr-defined]


def _picture(world: World) -> str | None:
    from life_logic.render.svg import world_svg

    try:
        return world_svg(world)
    except LimitError:
        return None
