"""Conway's Game of Life as a declarative rules engine.

The rule is written once, as Datalog, in rules/life.dl. The names in __init__.pyi are the whole
public interface; the modules behind them are not part of it. Each is imported when it is first
used, so that a command loads only what it needs.
"""

import sys as _sys
from types import ModuleType as _ModuleType

import lazy_loader as _lazy_loader

from life_logic import resources as _resources  # noqa: F401 (it notes the time of this import)
from life_logic.address_space import economise as _economise
from life_logic.errors import LimitError as _LimitError
from life_logic.world import World as _World

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)


class _Package(_ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        # Python binds an imported subpackage here. The package census must not hide census().
        if not (name in __all__ and isinstance(value, _ModuleType)):
            super().__setattr__(name, value)


def _picture(world: _World) -> str | None:
    """How a notebook draws a world. It is here so that World does not depend on `render`."""
    from life_logic.render.svg import world_svg

    try:
        return world_svg(world)
    except _LimitError:
        return None


_sys.modules[__name__].__class__ = _Package
_World._repr_svg_ = _picture
_economise()
