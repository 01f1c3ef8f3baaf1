"""Cross-checks our runs against SWI-Prolog, someone's program or a saved transcript."""

from collections.abc import Iterator, Sequence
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
from life_logic.crosscheck import oracles, printed, swipl
from life_logic.crosscheck.crosscheck import Plan, checks, explained, judged
from life_logic.crosscheck.foreign.checking import checked, on_own_board, opening
from life_logic.crosscheck.foreign.interface import OwnBoard, Stated
from life_logic.crosscheck.foreign.program import Foreign, source_of
from life_logic.crosscheck.foreign.prolog.printing import own_output
from life_logic.crosscheck.report import Crosscheck
from life_logic.crosscheck.trace import Reference, Trace, is_flat_with_two_states
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.datalog.effort import check_effort
from life_logic.errors import LifeLogicError, LimitError
from life_logic.files import as_path
from life_logic.formats.notation import board_of
from life_logic.formats.pattern import Source
from life_logic.formats.reading import FIXTURES, built_in_pattern
from life_logic.language.program import Program
from life_logic.language.template import Template
from life_logic.progress import notify
from life_logic.wording import option
from life_logic.world import Board, Rule, World
from life_logic.world.board import board_kind
from life_logic.world.checks import at_least, check_timeout

TIMEOUT = 60

Named = tuple[str, World]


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
        named = [(name_of(as_world(world)), world)]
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
    named = [(name, as_world_for(world, request.program)) for name, world in named]
    check_can_be_crosschecked(setup, [world.board for _, world in named])
    if files.given:
        _check_can_be_told([world for _, world in named], setup, request)
    if files.transcript is not None:
        source, ours = source_of(files.transcript), Reference(automaton_for)
        found = [_against_a_text(source, source.name, named, setup, request, ours)]
    elif files.given:
        ours = Reference(automaton_for, is_tabulated=True)
        found = _against_their_program(named, setup, request, ours)
    else:
        found = list(_against_our_prolog(named, setup, request, Reference(automaton_for)))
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


def _check_can_be_told(worlds: list[World], setup: Setup, request: Request) -> None:
    """Raise unless the worlds are flat with two states, the only kind read from others' output."""
    for world in worlds or [_empty(setup, request)]:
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


def _empty(setup: Setup, request: Request) -> World:
    """A world that has only the options' rule."""
    rule_alone = replace(setup, size=None, board=None, at=None)
    return as_world_for(empty_world(rule_alone), request.program)


def name_of(world: World) -> str:
    return _fixture_that_is(world) or world.about.name or "the world"


def _fixture_that_is(world: World) -> str | None:
    return next((name for name, fixture in _fixtures(Setup()) if fixture == world), None)


def _fixtures(setup: Setup) -> Iterator[Named]:
    return ((name, placed(built_in_pattern(name), setup)) for name in FIXTURES)


def _against_our_prolog(
    named: Sequence[Named], setup: Setup, request: Request, ours: Reference
) -> Iterator[Crosscheck]:
    worlds = named or [(n, as_world_for(w, request.program)) for n, w in _fixtures(setup)]
    cases = []
    for name, world in worlds:
        linked = ours.automaton_for(world.board, world.rule).linked
        mend = "Check a smaller pattern, or a smaller board."
        check_effort(linked, linked.goal, world, mend, cell_by_cell=True)
        recorded = None if swipl.available() or request.soups else _fixture_that_is(world)
        oracle = oracles.our_prolog(ours.automaton_for, world, recorded, request.timeout)
        cases.append((name, world, oracle))
    plan = Plan(request.generations, request.soups or 0, request.seed)
    return checks(cases, cases[0][1:], plan, ours)


def _against_their_program(
    named: Sequence[Named], setup: Setup, request: Request, ours: Reference
) -> list[Crosscheck]:
    files, like = request.files, named[0][1] if named else _empty(setup, request)
    file = source_of(files.prolog or files.clingo or "")
    stated = _with_the_board_asked_for(request.stated, setup, [like, *(w for _, w in named)])
    with opening(file, files.prolog is None, stated, like.rule, ours, request.timeout) as opened:
        program = opened.program
        if not (named or program.interface.takes_a_world):
            return [_from_its_own_start(program, setup, request, ours)]
        worlds = _on_own_board(named, setup, request, program.interface.board)
        soups = 0 if named and request.soups is None else request.soups
        found = checked(
            opened, worlds, like.rule, Plan(request.generations, soups, request.seed), ours
        )
        first_wrong = next((one for one in found if one.differs), found[0])
        if first_wrong.failure and program.system.is_prolog:  # there is no generation to compare
            raise LifeLogicError(first_wrong.failure.message)
    for trouble in dict.fromkeys(one.trace.trouble for one in found if not one.differs):
        notify(*([f"After the generations that it gave, the goal {trouble}."] if trouble else []))
    return found


def _with_the_board_asked_for(stated: Stated, setup: Setup, worlds: list[World]) -> Stated:
    """The options ask for a board, and so does a pattern that has one, unless it is a fixture."""
    if setup.size or setup.board:
        return stated.on(setup.board, setup.size)
    usual = {(fixture.board, frozenset(fixture.cells)) for _, fixture in _fixtures(Setup())}
    boards = {
        w.board for w in worlds if w.board.finite and (w.board, frozenset(w.cells)) not in usual
    }
    if len(boards) != 1:
        return stated
    [board] = boards
    kind = None if board.kind == "bounded" else board.kind
    return stated.on(kind, board.size)


def _on_own_board(
    named: Sequence[Named], setup: Setup, request: Request, own: OwnBoard
) -> list[Named]:
    """The named worlds, or else those of the fixtures that fit."""
    fixtures = _fixtures(replace(setup, size=None, board=None))
    worlds = []
    for name, world in named or [(n, as_world_for(w, request.program)) for n, w in fixtures]:
        if moved := on_own_board(world, own):
            worlds.append((name, moved))
        elif named:
            raise LifeLogicError(
                f"The program keeps to {own}, and {name} does not fit on it. Name a smaller "
                "pattern, or none."
            )
    return worlds


def _from_its_own_start(
    program: Foreign, setup: Setup, request: Request, ours: Reference
) -> Crosscheck:
    """Checks a goal that has its own starting pattern, such as glider(Generations)."""
    if request.soups:
        raise LifeLogicError(f"A goal with neither Cells nor Grid takes no {option('soups')}.")
    source = own_output(program, empty_world(setup), Plan(request.generations).count + 1)
    return _against_a_text(source, program.name, (), setup, request, ours)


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
    trace: Trace
    if named:
        [(pattern, world)] = named
        trace = printed.of_this_world(printout, world)
    else:
        pattern, board = "the run", empty_world(replace(setup, size=None, board=None)).board
        columns, rows = setup.size or board.size
        size = (columns, rows) if setup.size or board.finite else None
        trace = printed.of_its_own_start(printout, size, empty_of)
    oracle = oracles.Text(name, trace)
    return explained(judged(oracle, trace, request.generations, pattern, ours), oracle, ours)
