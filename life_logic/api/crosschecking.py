"""Cross-checks our runs against SWI-Prolog, someone's program or a saved transcript."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike

from life_logic import limits
from life_logic.api.arguments import (
    ProgramLike,
    as_automaton,
    as_generations,
    as_program,
    as_setup,
    as_world,
    as_world_for,
)
from life_logic.api.setup import Setup, carried_by, empty_world
from life_logic.api.worlds import placed
from life_logic.crosscheck import printed
from life_logic.crosscheck.crosscheck import (
    Named,
    Plan,
    against_a_text,
    against_our_prolog,
    name_among,
)
from life_logic.crosscheck.foreign.checking import (
    against_their_program,
    on_the_patterns_board,
    opening,
)
from life_logic.crosscheck.foreign.interface import Stated, source_of
from life_logic.crosscheck.foreign.prolog.printing import own_output
from life_logic.crosscheck.report import Crosscheck
from life_logic.crosscheck.trace import Reference, is_flat_with_two_states
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.errors import LifeLogicError, LimitError
from life_logic.files import as_path
from life_logic.formats.notation import board_of
from life_logic.formats.pattern import Source
from life_logic.formats.reading import FIXTURES, built_in_pattern
from life_logic.language.program import Program
from life_logic.language.template import Template
from life_logic.wording import option
from life_logic.world import Board, Rule, World
from life_logic.world.board import board_kind
from life_logic.world.checks import at_least, check_timeout

TIMEOUT = 60


def crosscheck(
    world: World | None = None,
    generations: int | None = None,
    *,
    prolog: str | PathLike[str] | None = None,
    clingo: str | PathLike[str] | None = None,
    goal: str | None = None,
    cell_term: str | None = None,
    symbols: str | None = None,
    alive: str | None = None,
    next: str | None = None,
    origin: int | None = None,
    trust: bool = False,
    transcript: str | PathLike[str] | None = None,
    soups: int | None = None,
    seed: int = 0,
    size: tuple[int, ...] | None = None,
    board: Board | str | None = None,
    rule: Rule | str | None = None,
    program: ProgramLike = None,
    timeout: float = TIMEOUT,
) -> Crosscheck:
    """Compare every cell of every generation with SWI-Prolog or clingo, or with saved output.

    With no world it checks the four fixtures, or a transcript from its own first grid. `size`,
    `board` and `rule` are for those.
    """
    setup, named = as_setup(size, board, None, None, rule), []
    if world is not None:
        if setup != Setup():
            raise LifeLogicError("A world has its own size, board and rule. Give them to load().")
        name = name_among(_fixtures(Setup()), as_world(world)) or world.about.name
        named = [(name or "the world", world)]
    files = (None if path is None else as_path(path) for path in (prolog, clingo, transcript))
    request = Request(
        Files(*files),
        Stated.of(goal, cell_term, symbols, alive, next, origin, trust),
        None if generations is None else as_generations(generations),
        soups,
        seed,
        as_program(program),
        timeout,
    )
    return crosscheck_all(named, setup, request)


@dataclass(frozen=True)
class Files:
    """What to check against. With none, it is our own Prolog."""

    prolog: str | None
    clingo: str | None
    transcript: str | None

    @property
    def given(self) -> list[str]:
        return [name for name, path in vars(self).items() if path is not None]


@dataclass(frozen=True)
class Request:
    files: Files
    stated: Stated
    generations: int | None
    soups: int | None
    """None leaves it to the check: all that it takes for someone's program with no pattern."""
    seed: int
    program: Program | None
    timeout: float

    def __post_init__(self) -> None:
        check_timeout(self.timeout)
        at_least(0, self.seed, "The seed")
        at_least(0, 0 if self.soups is None else self.soups, "The number of soups")
        if (self.soups or 0) > limits.SOUPS:
            raise LimitError(f"{self.soups:,} soups are too many: the limit is {limits.SOUPS:,}.")
        given = self.files.given
        if self.soups and given == ["transcript"]:
            given.insert(0, "soups")
        if len(given) > 1:
            raise LifeLogicError(
                f"{option(given[0])} and {option(given[1])} contradict each other. Give only one "
                "of them."
            )
        for name in self.stated.options:
            if not given or (given == ["transcript"] and name not in ("cell_term", "origin")):
                raise LifeLogicError(
                    f"{option(name)} is about a program of your own. Name it with "
                    f"{option('prolog')} or {option('clingo')}."
                )


def crosscheck_all(named: Sequence[Named], setup: Setup, request: Request) -> Crosscheck:
    """Checks each named world. With none, `setup` configures the fixtures or the transcript."""
    if request.program is None:
        request = replace(request, program=_carried_program(named))
    files, automaton_for = request.files, partial(as_automaton, program=request.program)
    named = _starts(named, request)
    check_can_be_crosschecked(setup, [world.board for _, world in named])
    if files.given:
        _check_is_flat_with_two_states(named, setup, request)
    if files.transcript is not None:
        source, ours = source_of(files.transcript), Reference(automaton_for)
        found = [_against_a_text(source, source.name, named, setup, request, ours)]
    elif files.given:
        ours = Reference(automaton_for, is_tabulated=True)
        found = _against_their_program(named, setup, request, ours)
    else:
        worlds, ours = named or _starts(_fixtures(setup), request), Reference(automaton_for)
        plan = Plan(request.generations, request.soups or 0, request.seed)
        found = against_our_prolog(worlds, _fixtures(Setup()), plan, ours, request.timeout)
    is_a_sample = bool(request.soups) or (bool(files.given) and files.transcript is None)
    return replace(found[0], more=tuple(found[1:]), is_a_sample=is_a_sample)


def check_can_be_crosschecked(setup: Setup, boards: Sequence[Board] = ()) -> None:
    """Raise for a tube, a strip or a shifted board, whether a pattern or the options give it."""
    _, colon, suffix = (setup.rule or "").partition(":")
    boards = [*boards, board_of(suffix)] if colon else boards
    is_asked_for = board_kind(setup.board or "plane").endless or any(setup.edge_shift)
    if is_asked_for or any(board.traits.endless or board.is_shifted for board in boards):
        raise LifeLogicError(
            "Another program is not checked on a tube, a strip or a board with shifted edges. "
            "Use the plane, or a finite board with no shift."
        )


def _carried_program(named: Sequence[Named]) -> Program | None:
    """The program that the patterns' files carry, if any. Raises if they carry different ones."""
    programs = {carried_by(world) for _, world in named}
    if len(programs) > 1:
        raise LifeLogicError("These patterns do not carry the same clauses. Check each by itself.")
    return next(iter(programs), None)


def _check_is_flat_with_two_states(named: Sequence[Named], setup: Setup, request: Request) -> None:
    """No other kind of world is read from someone else's program or output."""
    for world in _worlds_or_rule(named, setup, request):
        if world.rule.grid.is_wide:
            raise LifeLogicError(
                f"{option(request.files.given[0])} is for cells that see only their nearest "
                f"neighbours, and {world.rule} is a rule of Larger than Life. Clauses in Prolog's "
                f"syntax are run as they are written by {option('program')}."
            )
        if setup.asks_for_the_cube or not is_flat_with_two_states(world):
            trait = f"{world.rule.states} states" if world.rule.states > 2 else "three dimensions"
            raise LifeLogicError(
                f"{option(request.files.given[0])} is for flat worlds with two states, and this "
                f"one has {trait}. Clauses in Prolog's syntax are run as they are written by "
                f"{option('program')}."
            )


def _worlds_or_rule(named: Sequence[Named], setup: Setup, request: Request) -> list[World]:
    """The named worlds, or else an empty one that has only the options' rule."""
    if named:
        return [world for _, world in named]
    rule_alone = replace(setup, size=None, board=None, at=None)
    return [as_world_for(empty_world(rule_alone), request.program)]


def _fixtures(setup: Setup) -> list[Named]:
    return [(name, placed(built_in_pattern(name), setup)) for name in FIXTURES]


def _starts(named: Sequence[Named], request: Request) -> list[Named]:
    return [(name, as_world_for(world, request.program)) for name, world in named]


def _against_their_program(
    named: Sequence[Named], setup: Setup, request: Request, ours: Reference
) -> list[Crosscheck]:
    files, worlds = request.files, _worlds_or_rule(named, setup, request)
    file, rule = source_of(files.prolog or files.clingo or ""), worlds[0].rule
    stated = request.stated.on(setup.board, setup.size)
    stated = on_the_patterns_board(stated, worlds, _fixtures(Setup()))
    plan = Plan(request.generations, (request.soups or 0) if named else request.soups, request.seed)
    with opening(file, files.prolog is None, stated, rule, ours, request.timeout) as opened:
        program = opened.program
        if named or program.interface.takes_a_world:
            any_board = replace(setup, size=None, board=None)
            fixtures = [] if named else _starts(_fixtures(any_board), request)
            return against_their_program(opened, named, fixtures, rule, plan, ours)
        # The goal has its own starting pattern, as glider(Generations) has.
        if request.soups:
            raise LifeLogicError(f"A goal with neither Cells nor Grid takes no {option('soups')}.")
        source = own_output(program, empty_world(setup), plan.count + 1)
        return [_against_a_text(source, program.name, (), setup, request, ours)]


def _against_a_text(
    source: Source,
    name: str,
    named: Sequence[Named],
    setup: Setup,
    request: Request,
    ours: Reference,
) -> Crosscheck:
    def empty_of(size: Size | None) -> World:
        return empty_world(replace(setup, size=size))

    if len(named) > 1:
        raise LifeLogicError("A transcript is of one run. Name one pattern, or none.")
    cell_term = request.stated.cell_term or Template()
    printout = printed.Printout(source, request.stated.origins, cell_term, ours)
    if named:
        [(pattern, world)] = named
        trace = printed.of_this_world(printout, world)
    else:
        pattern, board = "the run", empty_world(replace(setup, size=None, board=None)).board
        columns, rows = setup.size or board.size
        size = (columns, rows) if setup.size or board.finite else None
        trace = printed.of_its_own_start(printout, size, empty_of)
    return against_a_text(name, trace, request.generations, pattern, ours)
