"""Conway's Game of Life as a declarative rules engine.

The rule is written once, as Datalog, in rules/life.dl. The names below are the whole public
interface; the modules behind them are not part of it.
"""

from life_logic.api.backward import (
    find_oscillator,
    find_predecessor,
    find_spaceship,
    find_still_life,
)
from life_logic.api.forward import (
    advance,
    compare,
    explain,
    from_array,
    identify,
    life,
    load,
    loads,
    parse_rule,
    query,
    run,
    save,
    soup,
    truth_table,
)
from life_logic.errors import (
    LifeLogicError,
    LimitError,
    MissingToolError,
    TextError,
    TimeLimitError,
)
from life_logic.logic.program import Program
from life_logic.world import Board, Rule, World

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
    "compare",
    "explain",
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
    "query",
    "run",
    "save",
    "soup",
    "truth_table",
]
