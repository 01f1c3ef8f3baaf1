"""Checks someone's program on its own board: by patterns and soups, or by a proof."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from life_logic.crosscheck.crosscheck import Named, Plan, checks
from life_logic.crosscheck.diagnosis import Step
from life_logic.crosscheck.foreign.asp.opening import opened_asp
from life_logic.crosscheck.foreign.asp.session import is_asp
from life_logic.crosscheck.foreign.asp.system import Attempt, Clingo, proof_attempt
from life_logic.crosscheck.foreign.boards import SMALL_SQUARE, Behaviour, soup_on
from life_logic.crosscheck.foreign.interface import Foreign, Opened, OwnBoard, Stated
from life_logic.crosscheck.foreign.prolog.opening import not_loaded, opened_prolog
from life_logic.crosscheck.foreign.prolog.session import Session, is_syntax_error
from life_logic.crosscheck.report import (
    CELLS_NAMED,
    Crosscheck,
    Findings,
    LaterAnswers,
    cells_named,
)
from life_logic.crosscheck.soups import soups_like
from life_logic.crosscheck.trace import Reference
from life_logic.errors import LifeLogicError, NotLocalError, TimeLimitError
from life_logic.formats.pattern import Source
from life_logic.progress import notify
from life_logic.render import html
from life_logic.world import Box, Rule, World, bounding_box, cell_text, in_reading_order
from life_logic.world.bit_planes import changed
from life_logic.world.cells import shifted

_MARGIN = 3
_SHARE_OF_THE_TIME_FOR_A_PROOF = 1 / 3
_SOUPS_TO_BACKTRACK_ON = 3
_LARGE_AREA = 200  # one soup of this size has all that a few small ones have
_SOUPS_TO_NAME_A_RULE = 40


@contextmanager
def opening(
    file: Source, is_for_clingo: bool, stated: Stated, rule: Rule, ours: Reference, seconds: float
) -> Iterator[Opened]:
    """Loads the program and finds its interface. A refusal inside also tells of load errors."""
    with ExitStack() as stack:
        if is_for_clingo or is_asp(file.text):
            opened = opened_asp(file, stated, rule, seconds, stack)
        else:
            opened = opened_prolog(file, stated, rule, ours, seconds, stack)
        try:
            yield opened
        except LifeLogicError as error:
            if not opened.faults:
                raise
            kind = TimeLimitError if isinstance(error, TimeLimitError) else LifeLogicError
            raise kind(f"{not_loaded(file.name, opened.faults)}\n\nThen: {error}") from None
        if opened.faults:
            notify(not_loaded(file.name, opened.faults))


def on_the_patterns_board(
    stated: Stated, worlds: Sequence[World], fixtures: Sequence[Named]
) -> Stated:
    """Unless the options ask for a board, a pattern that has one does. A fixture does not."""
    usual = {(fixture.board, frozenset(fixture.cells)) for _, fixture in fixtures}
    boards = {
        w.board for w in worlds if w.board.finite and (w.board, frozenset(w.cells)) not in usual
    }
    if stated.kind or stated.size or len(boards) != 1:
        return stated
    [board] = boards
    return stated.on(None if board.kind == "bounded" else board.kind, board.size)


def against_their_program(
    opened: Opened,
    named: Sequence[Named],
    fixtures: Iterable[Named],
    rule: Rule,
    plan: Plan,
    ours: Reference,
) -> list[Crosscheck]:
    """Checks the named worlds, or else those of the fixtures that fit the program's board."""
    own, worlds = opened.program.interface.board, []
    for name, world in named or fixtures:
        if moved := _on_own_board(world, own):
            worlds.append((name, moved))
        elif named:
            raise LifeLogicError(
                f"The program keeps to {own}, and {name} does not fit on it. Name a smaller "
                "pattern, or none."
            )
    found = checked(opened, worlds, rule, plan, ours)
    first_wrong = next((one for one in found if one.differs), found[0])
    if first_wrong.failure and not isinstance(opened.program.system, Clingo):
        raise LifeLogicError(first_wrong.failure.message)  # there is no generation to compare
    troubles = dict.fromkeys(one.trace.trouble for one in found if not one.differs)
    notify(*(f"After the generations that it gave, the goal {one}." for one in troubles if one))
    return found


def _on_own_board(world: World, own: OwnBoard) -> World | None:
    """The pattern on the program's board: where it is, or else in the middle. None if too large."""
    life = bounding_box(world.cells) or Box(1, 1, 1, 1)
    roomy = life.widened(_MARGIN)
    wish = (world.board.columns, world.board.rows) if world.board.finite else roomy[2:]
    board = own.sized(wish)
    if not board.finite or (world.board.finite and all(cell in board for cell in world.cells)):
        return replace(world, board=board)
    if life.width > board.columns or life.height > board.rows:
        return None
    left, top = (board.columns - life.width) // 2 + 1, (board.rows - life.height) // 2 + 1
    return changed(
        world, lambda cells: shifted(cells, left - life.left, top - life.top), board=board
    )


def checked(
    opened: Opened, worlds: Sequence[Named], rule: Rule, plan: Plan, ours: Reference
) -> list[Crosscheck]:
    """The checks of each world, and then of soups. Each says what is known of the program."""
    program = opened.program
    empty = World(program.interface.board.sized(SMALL_SQUARE), rule, frozenset())
    attempt = _proof(program, empty, ours) if plan.is_thorough else Attempt()
    cases = [(name, world, program) for name, world in worlds]
    if attempt.is_proved:
        plan = replace(plan, soups=0)
        cases = cases or [("soup 1", soup_on(empty.board, rule, 0), program)]
    elif attempt.suspect and isinstance(program.system, Clingo):
        cases.append(("a start that clingo found", attempt.suspect, program))
        plan = replace(plan, generations=max(plan.generations or 0, program.system.horizon))
    found = list(checks(cases, (empty, program), plan, ours))
    differs = any(one.differs for one in found)
    if differs and any(map(is_syntax_error, opened.faults)):
        raise LifeLogicError("It differs, but that may be why. Mend it, and check the file again.")
    if differs and opened.doubt:
        failure = next((one.failure for one in found if one.failure), None)
        raise LifeLogicError(
            failure.message
            if failure
            else f"Its interface is in doubt: {opened.doubt}.\nThe likeliest one gives wrong "
            f"results. If that is the one meant, state it:\n    {program.interface}"
        )
    if (differs and attempt.is_proved) or (attempt.suspect and not differs):
        raise LifeLogicError(
            f"The proof and the runs of {program.name} contradict each other, so there is no "
            "verdict. This is a fault in life-logic; please report it with the program."
        )
    findings = Findings(
        str(program.interface),
        str(program.interface.board),
        "clingo" if attempt.is_proved or attempt.suspect else "tests",
        _later_answers(program, empty, ours),
        "" if differs else attempt.words,
    )
    return [replace(one, findings=findings) for one in found]


def _proof(program: Foreign, empty: World, ours: Reference) -> Attempt:
    system = program.system
    if isinstance(system, Clingo) and program.interface.board.size:
        with suppress(NotLocalError):
            transition = ours.automaton_for(empty.board, empty.rule).tabulated_transition()
            seconds = _SHARE_OF_THE_TIME_FOR_A_PROOF * system.session.seconds
            return proof_attempt(system, program.interface, empty, transition, seconds)
    return Attempt()


def _later_answers(program: Foreign, empty: World, ours: Reference) -> LaterAnswers | None:
    """What backtracking into a step gives, on a few soups. None where there is no such thing."""
    session, interface = program.system, program.interface
    if not (isinstance(session, Session) and interface.goal) or interface.prints:
        return None
    found: LaterAnswers | None = None
    for number in range(_SOUPS_TO_BACKTRACK_ON if empty.board.area < _LARGE_AREA else 1):
        soup = soup_on(empty.board, empty.rule, number)
        answers = session.answers(interface, soup)
        later = answers[1:]
        if any(answer != ours.after(soup, 1).cells for answer in later):
            return "wrong"
        if answers:
            found = "same" if later or found == "same" else "none"
    return found


# The verdict of `compare`


@dataclass(frozen=True, repr=False)
class Assessment:
    """The verdict on a program that was run on the real SWI-Prolog or clingo."""

    sides: tuple[str, str]
    check: Crosscheck
    rule: Rule | None
    """The rule of counts that it follows, if that is known."""
    blame: tuple[()] = ()
    """Only a program that is read as clauses has a clause to blame."""

    @property
    def _findings(self) -> Findings:
        assert self.check.findings
        return self.check.findings

    @property
    def verdict(self) -> str:
        if self.check.verdict == "differs":
            return "different"
        return "equal" if self.method == "clingo" else "agrees"

    @property
    def method(self) -> str:
        return self._findings.method

    @property
    def interface(self) -> str:
        return self._findings.interface

    @property
    def later_answers(self) -> str | None:
        return self._findings.later_answers

    @property
    def diagnosis(self) -> str:
        return self.check.diagnosis

    @property
    def covers(self) -> str:
        return "" if self.verdict == "different" else self._findings.board

    def __repr__(self) -> str:
        return f"<Comparison of {self.sides[0]:.60} with {self.sides[1]:.60}: {self.verdict}>"

    def __str__(self) -> str:
        summary = {
            "equal": f"Equal. That is a proof for every pattern on {self.covers}.",
            "agrees": f"Agrees, in tests on {self.covers}.",
            "different": "Different.",
        }[self.verdict]
        return "A: {}\nB: {}\n\n{}\n\n{}".format(*self.sides, summary, self.check)

    def _repr_html_(self) -> str:
        return html.preformatted(str(self))

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "rule": None if self.rule is None else str(self.rule),
            "covers": self.covers or None,
            "counterexample": self._counterexample(),
            "detail": self._in_one_line(),
            "diagnosis": self.diagnosis or None,
            "method": self.method,
            "interface": self.interface,
            "later_answers": self.later_answers,
            "blame": [],
        }

    @property
    def _last(self) -> Crosscheck:
        """The check that differs, or else that of the soups."""
        each = self.check.each()
        return next((one for one in each if one.differs), each[-1])

    def _in_one_line(self) -> str:
        last = self._last
        if self.verdict == "equal":
            return f"proved by clingo for {self.covers}"
        if self.verdict == "agrees":
            later = "; its later answers are wrong" if self.later_answers == "wrong" else ""
            fails = "; it fails once nothing is alive" if last.fails_when_extinct else ""
            return f"no difference in {last.name} on {self.covers}{later}{fails}"
        if self.diagnosis:
            words = self.diagnosis.partition(". That fits")[0].removesuffix(".")
            return words[0].lower() + words[1:]
        example = self._counterexample()
        assert example
        cells = example.get("start", example)["cells"]
        alive = cells_named(cells) if len(cells) <= CELLS_NAMED else f"{len(cells)} cells"
        start = f"on {example['board']}, {alive or 'nothing'} alive"
        if last.failure:
            return f"{start}: it {last.failure.trouble}".partition("\n")[0]
        return (
            f"{start} leaves {cell_text(example['cell'])} {'alive' if example['alive'] else 'dead'}"
        )

    def _counterexample(self) -> dict[str, Any] | None:
        """In the shape of `Verdict`'s. Where the program gives no world, no one cell is wrong."""
        last = self._last
        if last.failure:
            return {**_world_json(last.failure.start), "cell": None, "alive": None}
        if not last.difference:
            return None
        start = last.example.start if last.example else last.trace.world
        difference = last.example.difference if last.example else last.difference
        cell = next(iter(in_reading_order(difference.wrong)), None)
        before = difference.before or start
        fields = {**_world_json(before), "cell": cell, "alive": cell in difference.theirs}
        if steps := before.generation - start.generation:
            fields |= {"start": {"cells": in_reading_order(start.cells)}, "generation": steps}
        if difference.rival is not None:
            fields["answer_sets"] = [
                in_reading_order(one) for one in (difference.theirs, difference.rival)
            ]
        return fields


def _world_json(world: World) -> dict[str, Any]:
    return {"board": str(world.board), "cells": in_reading_order(world.cells), "previous": []}


def rule_followed(program: Foreign, like: Rule, check: Crosscheck) -> Rule | None:
    """The other rule of counts that a wrong program follows, if every count is seen to fit it."""
    if any(one.trace.rival for one in check.each()):
        return None
    empty = World(program.interface.board.sized(SMALL_SQUARE), like, frozenset())
    full = set((empty.board.box if empty.board.finite else Box(1, 1, 6, 6)).cells())
    # Soups seldom have a cell with seven or eight neighbours.
    crowded = [
        replace(empty, cells=cells) for cells in (full, full - {(2, 2)}, full - {(2, 2), (3, 2)})
    ]
    steps: list[Step] = []
    for soup in *crowded, *islice(soups_like(empty, program.boards, 0), _SOUPS_TO_NAME_A_RULE):
        after = program.probe(soup, 10).next
        if after is None:
            return None
        steps.append(Step(soup, after))
        behaviour = Behaviour(tuple(steps))
        if not behaviour.is_regular or (behaviour.rule and len(steps) > len(crowded) + 1):
            return None if behaviour.rule == like else behaviour.rule
    return None
