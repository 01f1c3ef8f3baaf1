"""Compares submitted files with a reference, each by the strongest method that fits.

That is a proof from its clauses; else a proof by clingo on the program's own board; else tests.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

from life_logic.api.arguments import as_automaton, as_setup
from life_logic.api.comparing import TIMEOUT, Side, compare_under, formulations
from life_logic.api.rules import computed_rule
from life_logic.api.setup import Setup
from life_logic.crosscheck import swipl
from life_logic.crosscheck.foreign.asp.session import is_asp
from life_logic.crosscheck.foreign.interface import Interface, Stated, source_of
from life_logic.errors import LifeLogicError, LimitError, TextError, TimeLimitError
from life_logic.files import as_path
from life_logic.formats.pattern import Source
from life_logic.language.built_in import open_program
from life_logic.language.own_names import OwnNames
from life_logic.language.program import Program, relations_of, uses
from life_logic.language.syntax.reading import PROLOG, TABLE, syntax_of
from life_logic.language.vocabulary import NEXT_ALIVE
from life_logic.progress import listening, notify, time_limit
from life_logic.transition.locality import locality
from life_logic.wording import FrontEnd, allow_more_time, front_end, option, speaking_for
from life_logic.world import Board, Rule

if TYPE_CHECKING:
    from life_logic.crosscheck.foreign.checking import Assessment
    from life_logic.equivalence.verdict import Verdict
    from life_logic.processes import ProcessPool

Mark = dict[str, Any]
"""The file's name, then the fields of Verdict.as_json."""
_Marker = Callable[[str], tuple[Mark, list[str]]]
_Judge = Callable[[str], "Verdict | Assessment"]

_SHARE_OF_THE_TIME_FOR_A_PROOF = 1 / 3
_FILES_WORTH_A_PROCESS = 4
_GRACE_SECONDS = 20


def compare(
    first: Side,
    second: Side,
    *,
    grid: str | None = None,
    board: Board | str | None = None,
    size: tuple[int, ...] | None = None,
    rule: Rule | str | None = None,
    timeout: float = TIMEOUT,
    goal: str | None = None,
    cell_term: str | None = None,
    symbols: str | None = None,
    alive: str | None = None,
    next: str | None = None,
    origin: int | None = None,
    trust: bool = False,
) -> "Verdict | Assessment":
    """Whether two formulations are the same rule. The first may be anyone's Prolog or ASP file."""
    stated = Stated.of(goal, cell_term, symbols, alive, next, origin, trust)
    return judged(first, second, as_setup(size, board, None, grid, rule), stated, timeout)


def judged(
    first: Side, second: Side, setup: Setup, stated: Stated, timeout: float
) -> "Verdict | Assessment":
    has_an_interface = any(name != "trust" for name in stated.options)
    if not (isinstance(first, str | PathLike) and os.path.isfile(first)):
        if has_an_interface and not (isinstance(first, str) and os.sep in first):
            raise LifeLogicError(
                f"{option(stated.options[0])} is about a file, and {first} is none."
            )
        return compare_under(first, second, setup, timeout)
    file = source_of(as_path(first))
    if not file.text.strip():
        raise LifeLogicError(f"{file.name} is empty.")
    syntax = syntax_of(file.text)
    if syntax is TABLE:
        return compare_under(first, second, setup, timeout)
    if is_asp(file.text):
        return _run_and_compared(file, second, setup, stated, timeout)
    alive, after = stated.alive, stated.next
    if alive and after and not (stated.goal or alive.has("S") or after.has("S")):
        names = OwnNames(alive, after)
        return _of_clauses_with_own_names(file, names, second, setup, stated, timeout)
    if syntax is not PROLOG:
        return compare_under(first, second, setup, timeout)
    if has_an_interface:
        return _run_and_compared(file, second, setup, stated, timeout)
    return _of_a_prolog_file(file, second, setup, stated, timeout)


def _of_clauses_with_own_names(
    file: Source, names: OwnNames, second: Side, setup: Setup, stated: Stated, timeout: float
) -> "Verdict | Assessment":
    """SWI-Prolog finds their own board, if it can. Otherwise they are judged as any clauses are."""
    refusal = None
    if syntax_of(file.text) is PROLOG and swipl.available():
        try:
            return _run_and_compared(file, second, setup, stated, timeout)
        except LifeLogicError as error:
            refusal = error
    try:
        program = Program.with_own_names(file.text, file.name, names)
    except TextError as not_clauses:
        raise refusal or not_clauses from None
    return compare_under(program, second, setup, timeout)


def _of_a_prolog_file(
    file: Source, second: Side, setup: Setup, stated: Stated, timeout: float
) -> "Verdict | Assessment":
    try:
        program = open_program(file.name)
    except (TextError, LimitError) as not_clauses:
        try:
            return _run_and_compared(file, second, setup, stated, timeout)
        except LifeLogicError:
            if _is_meant_as_clauses(file.text):
                raise not_clauses from None
            raise
    if _may_have_a_world_of_its_own(program, setup):
        reads_our_world = "alive" in uses(program)
        if not reads_our_world:
            swipl.require(file.name)
        with suppress(LifeLogicError):
            found = _run_and_compared(file, second, setup, stated, timeout)
            has_its_own_board = found.interface and "--size" in found.interface
            if has_its_own_board or not reads_our_world:
                return found
    return compare_under(program, second, setup, timeout)


def _is_meant_as_clauses(text: str) -> bool:
    """Whether it has our goal, or uses a relation of ours that it does not define."""
    used = set(re.findall(r"\b(?:neighbour_count|state)(?=\()", text))
    return f"{NEXT_ALIVE}(" in text or bool(used - set(re.findall(r"(?m)^\w+", text)))


def _may_have_a_world_of_its_own(program: Program, setup: Setup) -> bool:
    """Whether it defines next_alive only by chance: over other facts, or on a board of its own."""
    if relations_of(program).dimensions != 2 or relations_of(program).goal != NEXT_ALIVE:
        return False
    built_in = uses(program) - relations_of(program).flat.keys()
    if not built_in:
        return True
    is_placed = locality(program, Rule.from_counts((), ())).reach is None
    return built_in == {"alive"} and is_placed and not (setup.size or setup.board)


def _run_and_compared(
    file: Source, second: Side, setup: Setup, stated: Stated, timeout: float
) -> "Verdict | Assessment":
    from life_logic.api.crosschecking import check_can_be_crosschecked
    from life_logic.crosscheck.crosscheck import Plan
    from life_logic.crosscheck.foreign.checking import Assessment, checked, opening, rule_followed
    from life_logic.crosscheck.trace import Reference
    from life_logic.equivalence.verdict import Verdict

    check_can_be_crosschecked(setup)
    [(name, reference)] = formulations([second], setup)
    rule, sides = reference.rule, (file.name, name)
    if reference.states > 2 or not rule.grid.is_flat:
        raise LifeLogicError(
            f"{file.name} can only be run as a whole program, and such a program is checked on "
            f"flat worlds with two states. {name} is not of that kind."
        )
    if rule.grid.is_wide:
        raise LifeLogicError(
            f"{file.name} can only be run as a whole program, and such a program is not checked "
            f"against Larger than Life, as {name} is. Write it as clauses that define next_alive."
        )
    program = None if reference.is_built_in else reference.program
    ours = Reference(partial(as_automaton, program=program), is_tabulated=True)
    stated = stated.on(setup.board, setup.size)
    try:
        with time_limit(timeout), opening(file, False, stated, rule, ours, timeout) as opened:
            first, *more = checked(opened, [], rule, Plan(soups=None), ours)
            check = replace(first, more=tuple(more), is_a_sample=True)
            differs = check.verdict == "differs"
            followed = (
                rule_followed(opened.program, rule, check) if differs else computed_rule(reference)
            )
    except TimeLimitError as error:
        obstacle = f"{error} {allow_more_time()}"
        return Verdict("undecided", obstacle=obstacle, sides=sides, method="tests")
    tested = Assessment(sides, check, followed)
    if not (is_asp(file.text) or opened.faults):
        return _proved(file, opened.program.interface, second, setup, timeout, tested) or tested
    return tested


def _proved(
    file: Source,
    interface: Interface,
    second: Side,
    setup: Setup,
    timeout: float,
    tested: "Assessment",
) -> "Verdict | None":
    """The verdict from the clauses, if two relations hold the worlds and Datalog can read them."""
    own, alive, after = interface.board, interface.alive, interface.next
    if interface.goal or not (alive and after) or after.has("T"):
        return None
    with suppress(LifeLogicError):
        origin = interface.origin if own.size else (1, 1)
        program = Program.with_own_names(file.text, file.name, OwnNames(alive, after, origin))
        where = replace(setup, board=own.kind, size=own.size)
        found = compare_under(program, second, where, _SHARE_OF_THE_TIME_FOR_A_PROOF * timeout)
        if found.verdict == "different" or (found.verdict, tested.verdict) == ("equal", "agrees"):
            return replace(found, interface=str(interface), rule=found.rule or tested.rule)
    return None


# Marking: many files against one reference, each on its own


def marks(
    files: Sequence[str], reference: str, setup: Setup, stated: Stated, timeout: float
) -> Generator[Mark, None, None]:
    """Yields a mark for each file, in order. `timeout` applies to each file."""
    formulations([reference], setup)  # a faulty reference is no fault of theirs
    judge = partial(judged, second=reference, setup=setup, stated=stated, timeout=timeout)
    mark = partial(_mark, judge=judge, timeout=timeout, reader=front_end())
    workers = min(os.cpu_count() or 1, len(files) // _FILES_WORTH_A_PROCESS)
    if workers < 2:
        yield from (_with_notices(*mark(file)) for file in files)
        return
    from life_logic.processes import ProcessPool  # a few files need no loky

    with closing(ProcessPool(workers)) as pool:
        yield from _marks_from(pool, mark, deque(files), timeout + _GRACE_SECONDS)


def _marks_from(
    pool: "ProcessPool", mark: _Marker, waiting: deque[str], seconds: float
) -> Iterator[Mark]:
    """Yields the marks in order. A dying process breaks the pool, so its file is retried alone."""
    is_alone = False
    while waiting:
        files = [waiting[0]] if is_alone else list(waiting)
        try:
            for future in [pool.submit(mark, file) for file in files]:
                yield _with_notices(*future.result(seconds))
                waiting.popleft()
            is_alone = False
        except (BrokenExecutor, TimeoutError) as error:
            pool.restart()
            is_alone = isinstance(error, BrokenExecutor) and not is_alone
            if not is_alone:
                why = "Its process died, or never answered."
                yield _without_a_verdict(waiting.popleft(), "undecided", why)


def _mark(file: str, judge: _Judge, timeout: float, reader: FrontEnd) -> tuple[Mark, list[str]]:
    """Returns a file's mark and its notices, which a worker process cannot show itself."""
    notices: list[str] = []
    with speaking_for(reader), listening(on_notice=notices.append):
        return _verdict_on(file, judge, timeout), notices


def _with_notices(mark: Mark, notices: list[str]) -> Mark:
    notify(*notices)
    return mark


def _verdict_on(file: str, judge: _Judge, timeout: float) -> Mark:
    try:
        # The outer limit also covers reading and checking the file.
        with time_limit(timeout + 1):
            return {"file": file, **judge(file).as_json()}
    except LifeLogicError as error:
        return _without_a_verdict(file, "refused", str(error))
    except MemoryError:
        return _without_a_verdict(file, "undecided", "This machine ran out of memory.")
    except Exception as error:  # even our own fault must cost only this row
        why = f"life-logic failed on this file ({error!r:.200}). Please report it, with the file."
        return _without_a_verdict(file, "undecided", why)


def _without_a_verdict(file: str, verdict: str, why: str) -> Mark:
    before = dict.fromkeys(["rule", "covers", "counterexample"])
    after = dict.fromkeys(["diagnosis", "method", "interface", "later_answers", "blame"])
    return {"file": file, "verdict": verdict, **before, "detail": why, **after}
