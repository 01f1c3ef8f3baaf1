"""The clauses in force for one board and rule: what they compute, and the engine that runs them."""

from dataclasses import dataclass

from life_logic.driver import Engine
from life_logic.engines import why_not_compiled
from life_logic.logic.engine import DatalogEngine
from life_logic.logic.locality import locality
from life_logic.logic.program import Program
from life_logic.logic.rulebook import program_for
from life_logic.logic.table import truth_table
from life_logic.world import Rule, World


@dataclass(frozen=True)
class Law:
    program: Program | None
    """None stands for the built-in one, which follows the rule."""
    clauses: Program
    table: Rule | None
    """None if the program is not local."""
    engine: Engine
    obstacle: str | None
    """Why pyDatalog has to run it."""


def law_for(world: World, program: Program | None) -> Law:
    """The law for worlds like this one. What cannot run is refused here."""
    clauses = program_for(world.rule, program)
    table = None if locality(clauses).reason else truth_table(clauses, world.rule)
    engine: Engine
    if obstacle := why_not_compiled(world, program):
        engine = DatalogEngine(world.board, world.rule, program)
    else:
        from life_logic.compiled.engine import CompiledEngine

        # Not from the cache on disk: no request may cause a file to be written.
        engine = CompiledEngine(world.board, world.rule, clauses, tabulate=truth_table)
    return Law(program, clauses, table, engine, obstacle)
