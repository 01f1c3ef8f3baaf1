"""The clauses in force for one board and rule: what they compute, and the engine that runs them."""

from dataclasses import dataclass

from life_logic.api.arguments import as_world_for
from life_logic.api.rules import computed_rule
from life_logic.datalog.rulebook import program_for
from life_logic.driver import Engine
from life_logic.engines.choice import fastest_engine
from life_logic.errors import LifeLogicError
from life_logic.language.program import Program
from life_logic.world import CUBE, Rule, World


@dataclass(frozen=True)
class Law:
    program: Program | None
    """None stands for the built-in one, which follows the rule."""
    clauses: Program
    table: Rule | None
    """None if the program has no truth table."""
    engine: Engine
    obstacle: str | None
    """Why a faster engine cannot run it."""


def law_for(world: World, program: Program | None) -> Law:
    """The law for worlds like this one. What cannot run is refused here."""
    check_can_be_shown(as_world_for(world, program).rule)
    engine, obstacle = fastest_engine(world, program)
    clauses = program_for(world.rule, program)
    return Law(program, clauses, computed_rule(program, world.rule), engine, obstacle)


def can_be_shown(rule: Rule) -> bool:
    return rule.states == 2 and rule.grid != CUBE


def check_can_be_shown(rule: Rule) -> None:
    if not can_be_shown(rule):
        trait = "three dimensions" if rule.grid == CUBE else f"{rule.states} states"
        raise LifeLogicError(
            f"The studio shows flat worlds with two states, and {rule} has {trait}. To see it, use "
            "life-logic run with -o picture.gif."
        )
