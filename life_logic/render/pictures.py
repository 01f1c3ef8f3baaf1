"""Pictures of worlds and of runs."""

from collections.abc import Sequence

from life_logic import resources
from life_logic.render.svg import world_svg
from life_logic.world import World


def check_picture(kind: str) -> None:
    """Raise an error if this kind of picture needs Pillow, and Pillow is not installed."""
    if kind != "svg":
        resources.require_extra(f"A .{kind} picture", "PIL")


def picture(worlds: Sequence[World], kind: str) -> bytes:
    """A png or svg of the last world, or a gif of them all."""
    check_picture(kind)
    last = worlds[-1]
    if kind == "svg":
        return world_svg(last).encode()
    from life_logic.render.raster import raster

    return raster(worlds if kind == "gif" else [last], kind)
