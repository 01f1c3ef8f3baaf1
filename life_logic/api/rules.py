"""Operations on programs: tabulating, comparing and exporting."""

import os
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING

from life_logic.api.arguments import ProgramLike, as_program, as_rule_text, as_setup, as_world
from life_logic.api.setup import Setup, empty_world
from life_logic.api.worlds import parse_rule
from life_logic.datalog.rulebook import program_for
from life_logic.errors import LifeLogicError
from life_logic.files import as_path
from life_logic.formats import notation
from life_logic.language.program import Program, built_in_programs, open_program, reads_lists
from life_logic.transition.locality import locality
from life_logic.wording import option
from life_logic.world import Board, Rule, World
from life_logic.world.board import board_kind, kinds_for

if TYPE_CHECKING:
    from life_logic.proofs.verdict import Verdict

Side = Program | Rule | str | PathLike[str]

EXPORTS = ("prolog",)


def truth_table(program: ProgramLike, rule: Rule | str | None = None) -> Rule:
    """The rule that a local program computes, given this rule's grid and lists (or Life's)."""
    from life_logic.transition.cache import transition_of

    lists = parse_rule(notation.DEFAULT_RULE if rule is None else as_rule_text(rule))
    return transition_of(program_for(lists, as_program(program)), lists).as_rule()


def computed_rule(program: Program | None, rule: Rule) -> Rule | None:
    """As truth_table, but None for a program that is not local."""
    return None if locality(program_for(rule, program)).reason else truth_table(program, rule)


def given_lists(program: Program, rule: Rule) -> str:
    """A reminder that what a program does depends on the lists, if it reads them."""
    return f", given the lists of {rule}" if reads_lists(program) else ""


def check(program: Program, rule: Rule) -> str:
    """What a sound program computes, and on which boards it is not local."""
    from life_logic.transition.table import why_not_local

    computed = computed_rule(program, rule)
    if computed is None:
        reason = locality(program).reason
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
    for why in exceptions.values():
        parts.append(f"On some boards it is not local, and runs on pyDatalog only:\n{why}")
    return "\n\n".join(parts)


def compare(
    first: Side,
    second: Side,
    *,
    grid: str | None = None,
    board: Board | str | None = None,
    size: tuple[int, int] | None = None,
    rule: Rule | str | None = None,
) -> "Verdict":
    """Whether two formulations, each a program or a rule, are the same rule."""
    return compare_under(first, second, as_setup(size, board, None, grid, rule))


def compare_under(first: Side, second: Side, setup: Setup) -> "Verdict":
    """`setup` gives the board to compare on, if any, and the lists that a program reads."""
    from life_logic.proofs import compare as comparing

    sides = [_program_or_rule(side) for side in (first, second)]
    named = [notation.parse_rule(side, setup.grid) for side in sides if isinstance(side, str)]
    if any(board for _, board in named):
        raise LifeLogicError(
            f"Compare rules without their board suffix, and use {option('board')} and "
            f"{option('size')}."
        )
    grid = setup.grid or board_kind(setup.board or "plane").grid
    grid = grid or next((rule.grid for rule, _ in named if rule.grid != "square"), None)
    lists = empty_world(replace(setup, grid=grid, size=None, board=None)).rule

    def formulation(given: Side, side: Program | str) -> comparing.Formulation:
        name = given.source if isinstance(given, Program) else str(given)
        if isinstance(side, Program):
            name += given_lists(side, lists)
            return comparing.Formulation(program_for(lists, side), lists, name)
        rule = notation.parse_rule(side, setup.grid)[0]
        return comparing.Formulation(program_for(rule), rule, name)

    board = stand_in_world(setup).board if setup.size or setup.board else None
    return comparing.compare(formulation(first, sides[0]), formulation(second, sides[1]), board)


def export(world: World | None = None, to: str = "prolog", *, program: ProgramLike = None) -> str:
    """The clauses in force for a world, with its cells, in another language."""
    from life_logic.prolog.export import export as to_prolog

    if not isinstance(to, str) or to not in EXPORTS:
        raise LifeLogicError(f"Clauses cannot be exported to {to!r}. Use {' or '.join(EXPORTS)}.")
    world = stand_in_world(Setup()) if world is None else as_world(world)
    return to_prolog(world, as_program(program))


def stand_in_world(setup: Setup) -> World:
    """An empty world for the options' board and rule. With no size, the board is 10x10."""
    has_board = setup.size or setup.board == "plane" or ":" in (setup.rule or "")
    return empty_world(setup if has_board else replace(setup, size=(10, 10)))


def _program_or_rule(side: Side) -> Program | str:
    """The program that is given or named; otherwise a rule's text."""
    if isinstance(side, Program):
        return side
    if isinstance(side, Rule):
        return str(side)
    word = as_path(side, "A formulation, if not a Program or a Rule,")
    if word.endswith(".dl") or word in built_in_programs() or os.path.isfile(word):
        return open_program(word)
    return word
