"""Operations on programs: tabulating, checking and exporting."""

from dataclasses import replace
from importlib import import_module

from life_logic.api.arguments import ProgramLike, as_program, as_rule_text, as_world
from life_logic.api.setup import Setup, empty_world
from life_logic.api.worlds import parse_rule
from life_logic.datalog.rulebook import program_for
from life_logic.errors import Fault, LifeLogicError, NotLocalError
from life_logic.formats import notation
from life_logic.language.program import Program, reads_lists
from life_logic.transition.locality import brings_own_geometry, locality
from life_logic.world import Board, Rule, World
from life_logic.world.board import kinds_for

EXPORTS = ("prolog", "clingo")


def truth_table(program: ProgramLike, rule: Rule | str | None = None) -> Rule:
    """The rule that a local program computes, given this rule's grid and lists (or Life's)."""
    from life_logic.transition.cache import transition_of

    lists = parse_rule(notation.DEFAULT_RULE if rule is None else as_rule_text(rule))
    clauses = program_for(lists, as_program(program))
    if reason := locality(clauses, lists).reason:
        raise NotLocalError(f"{clauses.source} has no truth table.\n{reason}")
    return transition_of(clauses, lists).rule


def computed_rule(program: Program | None, rule: Rule) -> Rule | None:
    """As truth_table, but None for a program that is not local."""
    is_local = not locality(program_for(rule, program), rule).reason
    return truth_table(program, rule) if is_local else None


def given_lists(program: Program, rule: Rule) -> str:
    """A reminder that what a program does depends on the lists, if it reads them."""
    return f", given the lists of {rule}" if reads_lists(program) else ""


def check(program: Program, rule: Rule) -> str:
    """What a sound program computes, and on which boards it is not local."""
    from life_logic.transition.usable import why_not_local

    computed = computed_rule(program, rule)
    if computed is None:
        reason = locality(program, rule).reason
        return f"{program.source} is sound, but not local: it runs on pyDatalog only.\n{reason}"
    parts = [
        f"{program.source} is sound and local. It computes "
        f"{notation.rule_name(computed)}{given_lists(program, rule)}."
    ]
    kinds = [kind for kind in kinds_for(rule.grid) if kind != "plane"]
    exceptions: dict[str, str] = {}
    for board in (Board(kind, side, side) for kind in kinds for side in (10, 2)):
        if why := why_not_local(program, rule, board):
            exceptions.setdefault(why.split("\n")[0], why)
    if brings_own_geometry(program, rule):
        parts.append("It finds cells by their columns and rows, so it takes a join for an edge.")
    for why in exceptions.values():
        parts.append(f"On some boards it is not local, and runs on pyDatalog only:\n{why}")
    return "\n\n".join(parts)


def warnings_about(program: Program, rule: Rule) -> list[Fault]:
    """What is sound in a program, but unlikely to be meant."""
    from life_logic.language.warnings import warnings_of

    return warnings_of(program, rule.grid)


def export(world: World | None = None, to: str = "prolog", *, program: ProgramLike = None) -> str:
    """The clauses in force for a world, with its cells, in another language."""
    if not isinstance(to, str) or to not in EXPORTS:
        raise LifeLogicError(f"Clauses cannot be exported to {to!r}. Use {' or '.join(EXPORTS)}.")
    world = stand_in_world(Setup()) if world is None else as_world(world)
    text: str = import_module(f"life_logic.exports.{to}").export(world, as_program(program))
    return text


def stand_in_world(setup: Setup) -> World:
    """An empty world for the options' board and rule. With no size, the board is 10x10."""
    has_board = setup.size or setup.board == "plane" or ":" in (setup.rule or "")
    return empty_world(setup if has_board else replace(setup, size=(10, 10)))
