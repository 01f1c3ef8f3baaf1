"""How many earlier generations a program's worlds must keep."""

from contextlib import suppress
from functools import lru_cache

from life_logic.datalog.rulebook import program_for
from life_logic.errors import LimitError, NotLocalError
from life_logic.language.clauses import variables
from life_logic.language.memory import depth_read, looks_back
from life_logic.language.program import Program, relations_of, uses
from life_logic.world import Rule
from life_logic.world.planes import memory_planes


@lru_cache(maxsize=256)
def memory_of(program: Program | None, rule: Rule) -> int:
    """How many earlier generations the next one depends on."""
    clauses = program_for(rule, program)
    own = relations_of(clauses, rule.grid)
    depth = depth_read(own, [own.goal])
    if any(variables(goal.arguments[1]) for _, goal in looks_back(own, uses(clauses))):
        # The text gives only a bound. The transition, if there is one, tells exactly.
        from life_logic.transition.cache import transition_of

        with suppress(NotLocalError, LimitError):
            asked = {one.asks for one in transition_of(clauses, rule).inputs}
            planes = enumerate(memory_planes(depth), start=1)
            return max((ago for ago, plane in planes if plane in asked), default=0)
    return depth
