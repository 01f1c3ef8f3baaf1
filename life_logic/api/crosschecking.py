"""Cross-checks our runs against SWI-Prolog, a user's Prolog program or a saved transcript."""

from collections.abc import Iterable, Iterator, Sequence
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
from life_logic.crosscheck import caller, interface, oracles, printed, swipl
from life_logic.crosscheck.crosscheck import explained, judged, on_soups
from life_logic.crosscheck.foreign import Foreign, trouble_in
from life_logic.crosscheck.goal import CellTerm
from life_logic.crosscheck.report import Crosscheck
from life_logic.crosscheck.trace import Oracle, Reference, Trace, is_flat_with_two_states
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.errors import Diagnostic, LifeLogicError, LimitError, TextError, TimeLimitError
from life_logic.files import as_path, read_text
from life_logic.formats.library import FIXTURES
from life_logic.formats.pattern import Source
from life_logic.formats.reading import built_in_pattern
from life_logic.language.program import Program
from life_logic.language.syntax.reading import PROLOG
from life_logic.progress import notify
from life_logic.wording import option
from life_logic.world import PLANE, Board, Rule, World
from life_logic.world.cells import as_text, at_least, check_timeout

TIMEOUT = 60
GENERATIONS = 32
GENERATIONS_OF_A_SOUP = 2

Named = tuple[str, World]


def crosscheck(
    world: World | None = None,
    generations: int | None = None,
    *,
    prolog: str | PathLike[str] | None = None,
    goal: str | None = None,
    cell_term: str | None = None,
    origin: int | None = None,
    transcript: str | PathLike[str] | None = None,
    soups: int = 0,
    seed: int = 0,
    size: tuple[int, ...] | None = None,
    board: Board | str | None = None,
    rule: Rule | str | None = None,
    program: ProgramLike = None,
    timeout: float = TIMEOUT,
) -> Crosscheck:
    """Compare every cell of every generation with SWI-Prolog, or with its saved output.

    With no world it checks the four fixtures, or a transcript from its own first grid. `size`,
    `board` and `rule` are for those.
    """
    setup, named = as_setup(size, board, None, None, rule), []
    if world is not None:
        if setup != Setup():
            raise LifeLogicError("A world has its own size, board and rule. Give them to load().")
        named = [(name_of(as_world(world)), world)]
    request = Request(
        None if generations is None else as_generations(generations),
        None if prolog is None else as_path(prolog),
        None if goal is None else as_text(goal, "A goal"),
        cell_term,
        origin,
        None if transcript is None else as_path(transcript),
        soups,
        seed,
        as_program(program),
        timeout,
    )
    return crosscheck_all(named, setup, request)


# Choosing the oracle, and checking each world against it


@dataclass(frozen=True)
class Request:
    generations: int | None
    prolog: str | None
    goal: str | None
    cell_term: str | None
    origin: int | None
    transcript: str | None
    soups: int
    seed: int
    program: Program | None
    timeout: float

    def __post_init__(self) -> None:
        check_timeout(self.timeout)
        at_least(0, self.seed, "The seed")
        at_least(0, self.soups, "The number of soups")
        if self.soups > limits.SOUPS:
            raise LimitError(f"{self.soups:,} soups are too many: the limit is {limits.SOUPS:,}.")
        if self.origin not in (None, 0, 1):
            raise LifeLogicError(f"The {option('origin')} is 0 or 1, not {self.origin!r:.60}.")
        for other in "prolog", "soups":
            if self.transcript is not None and getattr(self, other):
                raise LifeLogicError(
                    f"{option(other)} and {option('transcript')} contradict each other. "
                    "Give only one of them."
                )
        for name in "goal", "cell_term", "origin":
            has_a_use = self.prolog is not None or (self.transcript is not None and name != "goal")
            if getattr(self, name) is not None and not has_a_use:
                raise LifeLogicError(
                    f"{option(name)} is about a program of your own. Name it with "
                    f"{option('prolog')}."
                )

    @property
    def count(self) -> int:
        return GENERATIONS if self.generations is None else self.generations

    @property
    def origins(self) -> tuple[int, ...]:
        return (1, 0) if self.origin is None else (self.origin,)

    @property
    def spelling(self) -> CellTerm:
        return CellTerm() if self.cell_term is None else CellTerm.written(self.cell_term)


def crosscheck_all(named: Sequence[Named], setup: Setup, request: Request) -> Crosscheck:
    """Checks each named world. With none, `setup` configures the fixtures or the transcript."""
    if request.program is None:
        request = replace(request, program=_carried_program(named, request))
    ours = Reference(partial(as_automaton, program=request.program))
    named = [(name, as_world_for(world, request.program)) for name, world in named]
    if request.transcript is not None or request.prolog is not None:
        _check_can_be_told([world for _, world in named], setup, request)
    if request.transcript is not None:
        source = Source(read_text(request.transcript, caller.CODE_PAGE), request.transcript)
        found = [_against_a_text(source, source.name, named, setup, request, ours)]
    elif request.prolog is not None:
        found = _against_their_prolog(request.prolog, named, setup, request, ours)
    else:
        worlds = named or [(n, as_world_for(w, request.program)) for n, w in _fixtures(setup)]
        pairs = [(name, world, _our_prolog(world, request)) for name, world in worlds]
        found = list(_checks(pairs, request, ours))
    is_a_sample = request.prolog is not None or request.soups > 0
    return replace(found[0], more=tuple(found[1:]), is_a_sample=is_a_sample)


def _carried_program(named: Sequence[Named], request: Request) -> Program | None:
    """The program that the patterns' files carry, if any. Raises if they carry different ones."""
    programs = {carried_by(world) for _, world in named}
    if len(programs) > 1:
        raise LifeLogicError("These patterns do not carry the same clauses. Check each by itself.")
    return next(iter(programs), None)


def _check_can_be_told(worlds: list[World], setup: Setup, request: Request) -> None:
    """Raise unless the worlds are flat with two states, the only kind read from others' output."""
    rule_alone = replace(setup, size=None, board=None, at=None)
    for world in worlds or [as_world_for(empty_world(rule_alone), request.program)]:
        if setup.asks_for_the_cube or not is_flat_with_two_states(world):
            name = "prolog" if request.transcript is None else "transcript"
            trait = f"{world.rule.states} states" if world.rule.states > 2 else "three dimensions"
            raise LifeLogicError(
                f"{option(name)} is for flat worlds with two states, and this one has {trait}. "
                f"Clauses in Prolog's syntax are run as they are written by {option('program')}."
            )


def name_of(world: World) -> str:
    return _fixture_that_is(world) or world.about.name or "the world"


def _fixture_that_is(world: World) -> str | None:
    return next(
        (name for name in FIXTURES if placed(built_in_pattern(name), Setup()) == world), None
    )


def _fixtures(setup: Setup) -> Iterator[Named]:
    return ((name, placed(built_in_pattern(name), setup)) for name in FIXTURES)


def _our_prolog(world: World, request: Request) -> Oracle:
    if request.program is None:
        fixture = None if swipl.available() or request.soups else _fixture_that_is(world)
        if fixture:
            notify(f"swipl is missing, so a recorded transcript stands in. {swipl.INSTALL}")
            return oracles.Recording(fixture)
        if oracles.within_reach_of_life_6(world):
            return oracles.Reconstruction(request.timeout)
    elif request.program.syntax is PROLOG:
        return oracles.AsWritten(request.program, request.timeout)
    return oracles.Export(partial(as_automaton, program=request.program), request.timeout)


def _checks(
    cases: Sequence[tuple[str, World, Oracle]], request: Request, ours: Reference
) -> Iterator[Crosscheck]:
    """Checks each case, then the soups, and explains the first difference.

    An error after that difference becomes a notice.
    """
    differs = False
    for name, world, oracle in cases:
        try:
            found = judged(oracle, oracle.trace(world, request.count), request.count, name, ours)
        except LifeLogicError as error:
            if not differs:
                raise
            notify(f"{name} could not be compared. {error}")
            continue
        yield explained(found, oracle, ours) if found.difference and not differs else found
        differs = differs or found.difference is not None
    if request.soups and not differs:
        _, world, oracle = cases[0]
        memory = ours.automaton_for(world.board, world.rule).memory
        enough = max(GENERATIONS_OF_A_SOUP, memory + 1)
        count = enough if request.generations is None else request.generations
        found = on_soups(oracle, world, request.soups, request.seed, count, ours)
        yield explained(found, oracle, ours) if found.difference else found


def _against_their_prolog(
    path: str, named: Sequence[Named], setup: Setup, request: Request, ours: Reference
) -> list[Crosscheck]:
    file = caller.PrologFile.read(path)
    oracle, faults = interface.loaded(file, request.goal, request.spelling, ours, request.timeout)
    try:
        if named or oracle.goal.takes_a_world:
            worlds = _worlds_for(oracle, named, setup)
            oracle = interface.with_interface_found(oracle, worlds[0][1], request.origins)
            found = list(_checks([(*one, oracle) for one in worlds], request, ours))
        else:
            found = [_from_its_own_start(oracle, setup, request, ours)]
    except LifeLogicError as error:
        if not faults:
            raise
        kind = TimeLimitError if isinstance(error, TimeLimitError) else LifeLogicError
        raise kind(f"{_not_loaded(path, faults)}\n\nThen: {error}") from None
    if any(map(interface.is_syntax_error, faults)) and any(one.difference for one in found):
        raise LifeLogicError(f"{_not_loaded(path, faults)}\n\nMend that, and check it again.")
    if faults:
        notify(_not_loaded(path, faults))
    for trouble in dict.fromkeys(one.trace.trouble for one in found if one.trace.trouble):
        notify(f"After the generations that it gave, the goal {trouble}.")
    return found


def _not_loaded(path: str, faults: Iterable[Diagnostic]) -> str:
    return f"SWI-Prolog did not load all of {path}.\n{TextError(*list(faults)[:10])}"


def _worlds_for(oracle: Foreign, named: Sequence[Named], setup: Setup) -> list[Named]:
    """The worlds to check. A goal that takes no size may get the fixtures on the plane."""
    goal, worlds = oracle.goal, list(named or _fixtures(setup))
    if goal.takes_one_side and not (named or setup.size):
        return [(name, world) for name, world in worlds if world.board.columns == world.board.rows]
    may_lose_its_board = not (goal.takes_a_size or setup.size or setup.board) and goal.takes_a_world
    fixtures = [world for _, world in worlds if not named or _has_a_fixtures_board(world)]
    if (
        may_lose_its_board
        and fixtures
        and (not named or interface.has_no_edges(oracle, fixtures[0]))
    ):
        notify(
            "The goal is told no size, so the fixtures run on the plane. If the program has a "
            f"board of its own, give a pattern and that {option('size')}."
        )
        return [
            (name, replace(world, board=PLANE) if world in fixtures else world)
            for name, world in worlds
        ]
    return worlds


def _has_a_fixtures_board(world: World) -> bool:
    return any(
        (fixture.board, fixture.cells) == (world.board, world.cells)
        for _, fixture in _fixtures(Setup())
    )


def _from_its_own_start(
    oracle: Foreign, setup: Setup, request: Request, ours: Reference
) -> Crosscheck:
    """Checks a goal that has its own starting pattern, such as glider(Generations)."""
    if request.soups:
        raise LifeLogicError(f"A goal with neither Cells nor Grid takes no {option('soups')}.")
    empty = empty_world(setup)
    oracle.check_it_can_take(empty)
    outcome = caller.called(oracle.file, oracle.call, empty, request.count + 1, 1, request.timeout)
    trouble = trouble_in(outcome, oracle.call)
    if trouble and not (trouble == "failed" and outcome.printed.strip()):
        raise LifeLogicError(f"{oracle.name}: the goal {trouble}.")
    return _against_a_text(oracle.output(outcome), oracle.name, (), setup, request, ours)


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
    trace: Trace
    if named:
        [(pattern, world)] = named
        trace = printed.of_this_world(source, world, request.origins, request.spelling, ours)
    else:
        pattern, board = "the run", empty_world(replace(setup, size=None, board=None)).board
        columns, rows = setup.size or board.size
        size = (columns, rows) if setup.size or board.finite else None
        origins, spelling = request.origins, request.spelling
        trace = printed.of_its_own_start(source, size, empty_of, origins, spelling, ours)
    oracle = oracles.Text(name, trace)
    found = judged(oracle, trace, request.generations, pattern, ours)
    return explained(found, oracle, ours) if found.difference else found
