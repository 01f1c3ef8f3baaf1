"""Conway's Game of Life as a declarative rules engine.

The rule is written once, as Datalog, in rules/life.dl. The names below are the whole public
interface; the modules behind them are not part of it.
"""

import typing as _typing
from importlib import import_module as _import_module

from life_logic import resources as _resources  # noqa: F401 (it notes the time of this import)
from life_logic.address_space import economise as _economise
from life_logic.api.notebook import draw_worlds_in_notebooks as _draw_worlds_in_notebooks
from life_logic.errors import (
    LifeLogicError,
    LimitError,
    MissingToolError,
    TextError,
    TimeLimitError,
)
from life_logic.world import Board, Rule, World

# Each of these is imported when it is first wanted, so that a command loads only what it uses.
_NAMES_IN = {
    "api.asking": ("explain", "query"),
    "api.census": ("census", "survey"),
    "api.comparing": ("compare",),
    "api.crosschecking": ("crosscheck",),
    "api.rules": ("export", "truth_table"),
    "api.running": ("advance", "identify", "life", "run"),
    "api.saving": ("dumps", "save"),
    "api.searching": ("find_oscillator", "find_predecessor", "find_spaceship", "find_still_life"),
    "api.worlds": ("from_array", "load", "loads", "parse_rule", "patterns", "soup"),
    "language.program": ("Program",),
}

if _typing.TYPE_CHECKING:
    from life_logic.api.asking import explain, query
    from life_logic.api.census import census, survey
    from life_logic.api.comparing import compare
    from life_logic.api.crosschecking import crosscheck
    from life_logic.api.rules import export, truth_table
    from life_logic.api.running import advance, identify, life, run
    from life_logic.api.saving import dumps, save
    from life_logic.api.searching import (
        find_oscillator,
        find_predecessor,
        find_spaceship,
        find_still_life,
    )
    from life_logic.api.worlds import from_array, load, loads, parse_rule, patterns, soup
    from life_logic.language.program import Program
else:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_IN.items():
            if name in names:
                globals()[name] = getattr(_import_module(f"life_logic.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'life_logic' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Board",
    "LifeLogicError",
    "LimitError",
    "MissingToolError",
    "Program",
    "Rule",
    "TextError",
    "TimeLimitError",
    "World",
    "advance",
    "census",
    "compare",
    "crosscheck",
    "dumps",
    "explain",
    "export",
    "find_oscillator",
    "find_predecessor",
    "find_spaceship",
    "find_still_life",
    "from_array",
    "identify",
    "life",
    "load",
    "loads",
    "parse_rule",
    "patterns",
    "query",
    "run",
    "save",
    "soup",
    "survey",
    "truth_table",
]

_economise()
_draw_worlds_in_notebooks()
