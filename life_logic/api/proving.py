"""Proving claims about a program."""

import os
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import TYPE_CHECKING

from life_logic import resources
from life_logic.api.arguments import ProgramLike, as_automaton, as_program, as_setup
from life_logic.api.asking import HelpersLike, text_and_source
from life_logic.api.rules import setup_for, stand_in_world
from life_logic.api.setup import Setup
from life_logic.automaton import Automaton
from life_logic.errors import LifeLogicError
from life_logic.files import as_path, read_text, tidied
from life_logic.language.built_in import rule_file
from life_logic.language.program import Program
from life_logic.wording import option, worded
from life_logic.world import PLANE, Board, Rule
from life_logic.world.checks import check_timeout

if TYPE_CHECKING:
    from life_logic.claims.finding import Finding, Findings

ClaimsLike = str | PathLike[str]

TIMEOUT = 60
_SUFFIX = ".claims"


def prove(
    *claims: ClaimsLike | Sequence[ClaimsLike],
    helpers: HelpersLike | Sequence[HelpersLike] = (),
    program: ProgramLike = None,
    rule: Rule | str | None = None,
    grid: str | None = None,
    board: Board | str | None = None,
    size: tuple[int, ...] | None = None,
    timeout: float = TIMEOUT,
) -> "Findings":
    """Decides claims such as "dead(C) <= is_born(C)" for every world. A Path names a file."""
    from life_logic.claims.finding import Findings

    given = [one for some in claims for one in _as_list(some)]
    setup = as_setup(size, board, None, grid, rule)
    return Findings(prove_under(given, _as_list(helpers), as_program(program), setup, timeout))


def prove_under(
    claims: Sequence[object],
    helpers: Sequence[object],
    program: Program | None,
    setup: Setup,
    timeout: float,
) -> Iterator["Finding"]:
    """`setup` gives the rule, and the board or the kind of board if there is to be only one."""
    world = stand_in_world(setup_for(program, setup))
    where: Board | str | None = setup.board
    if not world.board.is_plane and (setup.size or ":" in (setup.rule or "")):
        where = world.board
    automaton = as_automaton(world.board if where else PLANE, world.rule, program)
    texts = [_claims_in(one, number, len(claims)) for number, one in enumerate(claims, start=1)]
    return findings_about(automaton, texts, list(map(text_and_source, helpers)), where, timeout)


def findings_about(
    automaton: Automaton,
    texts: Sequence[tuple[str, str]],
    helpers: Sequence[tuple[str, str]],
    where: Board | str | None,
    timeout: float,
) -> Iterator["Finding"]:
    """Checks all the claims, and then yields a finding for each. A text comes with its source."""
    from life_logic.claims.proving import decided, kinds_that_run, linked_claims
    from life_logic.queries.query import Helpers

    check_timeout(timeout)
    if not texts:
        raise LifeLogicError("There is no claim to prove. Give one like 'dead(C) <= is_born(C)'.")
    if where:
        automaton.check_can_run()
    claims = linked_claims(texts, automaton.linked, [Helpers(*one) for one in helpers])
    boards: Board | list[str]
    if where is None:
        boards = kinds_that_run(automaton)
    else:
        boards = where if isinstance(where, Board) else [where]
    return (decided(claim, automaton, boards, timeout) for claim in claims)


def _as_list(given: object) -> list[object]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _claims_in(given: object, number: int, count: int) -> tuple[str, str]:
    """The text of some claims, and its source. `given` is that text, or a file's path."""
    if isinstance(given, str) and (not given.endswith(_SUFFIX) or "\n" in given):
        if os.path.isfile(given):
            how = worded(cli="with --claims", python="as a Path")
            raise LifeLogicError(
                f"{given} is a file, and no claim. Give a file of claims {how}, or a program with "
                f"{option('program')}."
            )
        return tidied(given), "claim" if count == 1 else f"claim {number}"
    path = as_path(given, "A claim, if not a text,")
    if not os.path.isfile(path):  # an installed copy has no rules/ folder at hand
        for file in (resources.RULES / "examples").glob(f"*{_SUFFIX}"):
            if path in (file.stem, file.name, f"rules/examples/{file.name}"):
                return rule_file(f"examples/{file.name}"), f"rules/examples/{file.name}"
    return read_text(path), path
