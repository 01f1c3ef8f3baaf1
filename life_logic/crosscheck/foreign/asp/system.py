"""Has clingo take an answer set program through its generations, from one start or from all."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from life_logic.crosscheck.foreign.asp.session import AspRule, Question, Session
from life_logic.crosscheck.foreign.child import SilentError
from life_logic.crosscheck.foreign.interface import Interface, shift_for
from life_logic.crosscheck.foreign.terms import (
    Compound,
    Term,
    Variable,
    arity_of,
    parts_of,
    shape_of,
    text_of,
    time_position,
)
from life_logic.crosscheck.surroundings import way_on
from life_logic.crosscheck.trace import Trace
from life_logic.language.built_in import rule_file
from life_logic.language.template import Template, variables_in
from life_logic.transition.transition import Transition
from life_logic.wording import allow_more_time, counted
from life_logic.world import Cell, World

Run = tuple[frozenset[Cell], ...]

_SECONDS_OF_A_PROBE = 4
_LONGEST_RUN = 10_000
_ANY_START = "{ life_logic_start(C,R) } :- life_logic_cell(C,R)."
_SHOW_THE_START = "#show. #show life_logic_start/2."


@dataclass(frozen=True)
class Clingo:
    session: Session
    horizon: int = 1
    """How many generations one answer set holds after the start."""
    constants: tuple[tuple[str, int], ...] = ()
    """Values in place of those of #const."""
    keeps_constraints: bool = True
    probes_by: str = "cautious"
    """Whether a probe sees the cells that are alive in every answer set, or in any: brave."""

    @property
    def name(self) -> str:
        return f"clingo running {self.session.file.name}"

    def run(self, interface: Interface, world: World, count: int) -> Trace:
        """Past the program's last generation, it is started again from there."""
        generations: Run = (frozenset(world.cells),)
        while len(generations) <= max(1, count):
            start, done = replace(world, cells=generations[-1]), generations[:-1]
            try:
                runs = self.runs(interface, start, "two", self.horizon, self.session.seconds)
            except SilentError as silence:
                task, seconds = f"finish {self.session.file.name}", self.session.seconds
                raise silence.refusal("clingo", task, seconds, allow_more_time()) from None
            if not runs:
                return Trace(world, 0, generations, ending="failed", trouble="has no answer set")
            generations = done + runs[0]
            if len(runs) > 1:
                return Trace(world, 0, generations, rival=done + runs[1])
            if not all(cell in world.board for cell in generations[-1]):
                break
        return Trace(world, 0, generations)

    def probe(self, interface: Interface, world: World, patience: int) -> Trace:
        try:
            runs = self.runs(interface, world, self.probes_by, 1, _SECONDS_OF_A_PROBE)
        except SilentError:
            return Trace(world, 0, (), ending="endless", trouble="did not end")
        if not runs:
            return Trace(world, 0, (), ending="failed", trouble="has no answer set")
        start = runs[0][0]
        if interface.next and start != world.cells:
            return Trace(world, 0, (), ending="odd", trouble="does not hold the start")
        return Trace(world, 0, runs[0])

    def last_generation(self, interface: Interface, world: World) -> int:
        """The last in which anything may be alive."""
        runs = self.runs(interface, world, "brave", _LONGEST_RUN, self.session.seconds)
        return max((number for run in runs for number, cells in enumerate(run) if cells), default=1)

    def runs(
        self, interface: Interface, world: World, mode: str, steps: int, seconds: float
    ) -> list[Run]:
        across, down = shift_for(interface, world)
        start = _facts("life_logic_start", ((c + across, r + down) for c, r in world.cells))
        shown = (
            "#show. #show life_logic_shown/3.\n"
            f"life_logic_shown(C,R,T) :- life_logic_world(C,R,T), T <= {steps}."
        )
        question = self.question(interface, world, start, shown, is_pinned=mode != "two")
        found = []
        for model in self.session.ask(question, mode, seconds)["models"]:
            generations: list[set[Cell]] = [set() for _ in range(steps + 1)]
            for column, row, generation in model:
                generations[generation].add((column - across, row - down))
            found.append(tuple(map(frozenset, generations)))
        return found

    def question(
        self, interface: Interface, world: World, start: str, more: str, is_pinned: bool = False
    ) -> Question:
        """The program with our start in place of its own, and life_logic_world(C,R,Generation)."""
        assert interface.alive
        (on, off), first = interface.symbols, interface.first_time
        own = _own_start(self.session, interface.alive, first)
        alive = interface.alive.filled(S=on, T=first)
        lines = [start, f"{alive} :- life_logic_start(C,R)."]
        if world.board.finite:
            left, top = interface.origin
            right, bottom = left + world.board.columns - 1, top + world.board.rows - 1
            lines.append(f"life_logic_cell({left}..{right},{top}..{bottom}).")
        if interface.alive.has("S"):
            dead = interface.alive.filled(S=off, T=first)
            lines.append(f"{dead} :- life_logic_cell(C,R), not life_logic_start(C,R).")
        # A program that lists its start must itself keep other cells out of it.
        if is_pinned or not any(rule.is_a_fact for rule in own):
            lines.append(f":- {alive}, not life_logic_start(C,R).")
        after = interface.next or interface.alive
        later = after.filled(S=on)
        reading = f"life_logic_world(C,R,0) :- {alive}.\nlife_logic_world(C,R,1) :- {later}."
        if after.has("T"):
            reading = f"life_logic_world(C,R,T-{first}) :- {later}, T >= {first}."
        constraints = (
            [] if self.keeps_constraints else [r for r in self.session.rules if not r.heads]
        )
        idle = self.session.irrelevant_to(frozenset((interface.alive.name, after.name)))
        without = [rule.number for rule in (*own, *constraints, *idle)]
        return Question(without, "\n".join(lines), f"{reading}\n{more}", dict(self.constants))


def _facts(name: str, rows: Iterable[tuple[int, ...]]) -> str:
    return " ".join(f"{name}({','.join(map(str, row))})." for row in rows)


def _own_start(session: Session, alive: Template, first_time: int) -> list[AspRule]:
    """The rules that say what is alive at the start: facts, a choice, or a copy of others."""
    return [
        rule
        for rule in session.rules
        if rule.heads and all(_is_at_the_start(head, alive, first_time) for head in rule.heads)
    ]


@lru_cache(maxsize=4096)
def _is_at_the_start(head: Compound, alive: Template, first_time: int) -> bool:
    blank = alive.filled(**dict.fromkeys(variables_in(alive.text), "_")).replace(" ", "")
    if head.name != alive.name or arity_of(blank) != len(head.arguments):
        return False
    words = set(_words_of(head)) if not alive.has("S") else set()
    if not words <= set(blank.replace("(", ",").replace(")", ",").split(",")):
        return False  # such as holds(wall(1,2), 0), beside holds(alive(1,2), 0)
    if not alive.has("T"):
        return True
    return head.arguments[time_position(alive)] == first_time


def _words_of(term: Term) -> Iterable[str]:
    for part in parts_of(shape_of(term)):
        if isinstance(part, Compound):
            yield from ([part.name] if part.name else [])
            yield from _words_of(part)
        elif not isinstance(part, Variable):
            yield text_of(part)


# The proof, for every start on the program's own board


class Attempt(NamedTuple):
    is_proved: bool = False
    suspect: World | None = None
    """A start that has a wrong answer set. It is still to be replayed."""
    words: str = ""
    """What is proved, or why not."""


def proof_attempt(
    system: Clingo, interface: Interface, empty: World, transition: Transition, seconds: float
) -> Attempt:
    """Tries to prove two things: that no answer set is wrong, and that every start has one."""
    deadline, (across, down) = time.monotonic() + seconds, shift_for(interface, empty)
    expected = _expected(system, interface, empty, transition)
    try:
        wrong = system.question(interface, empty, _ANY_START, f"{expected}\n{_SHOW_THE_START}")
        for model in system.session.ask(wrong, "wrong", seconds)["models"]:
            cells = {(column - across, row - down) for column, row in model}
            return Attempt(suspect=World(empty.board, empty.rule, cells))
        guided = system.question(interface, empty, _ANY_START, f"{expected}\n{_guide(interface)}")
        always = system.session.ask(guided, "existence", deadline - time.monotonic())["always"]
    except SilentError:
        return Attempt(words=f"clingo found no proof in {seconds:g} s.")
    if not always:
        return Attempt(
            words="clingo proved that no answer set is wrong, but not that every start has one."
        )
    words = (
        f"clingo proved, for the {counted(system.horizon, 'generation')} that the program works "
        "out, that every start has an answer set, and that none is wrong."
    )
    return Attempt(True, words=words)


def _expected(system: Clingo, interface: Interface, empty: World, transition: Transition) -> str:
    (across, down), way = shift_for(interface, empty), way_on(empty.board, empty.rule)
    [diagram] = transition.interior
    near = (
        (column + across, row + down, i, j, other[0] + across, other[1] + down)
        for column, row in empty.board.cells()
        for i, j in sorted({asked.cell for asked in diagram.inputs})
        if (other := way((column + i, row + j)))
    )
    branches = (
        (n, *node.input.cell, node.low, node.high) for n, node in enumerate(diagram.nodes, 2)
    )
    return "\n".join(
        [
            rule_file("asp/expected.lp"),
            f"life_logic_time(0..{system.horizon - 1}). life_logic_root({diagram.root}).",
            _facts("life_logic_near", near),
            _facts("life_logic_branch", branches),
        ]
    )


def _guide(interface: Interface) -> str:
    """Which of the program's own atoms to choose, where it leaves a choice: the expected ones."""
    after, (on, off) = interface.next or interface.alive, interface.symbols
    assert after
    later = "life_logic_cell(C,R), life_logic_time(N)"
    alive, dead = (after.filled(S=one, T=f"N+1+{interface.first_time}") for one in (on, off))
    lines = [f"life_logic_guide({alive}) :- {later}, life_logic_expected(C,R,N+1)."]
    if after.has("S"):
        lines.append(f"life_logic_guide({dead}) :- {later}, not life_logic_expected(C,R,N+1).")
    return "\n".join(lines)
