"""Has clingo prove an answer set program right on its own board, for every start.

Two things are proved: that no answer set is wrong, and that every start has one.
"""

import time
from typing import NamedTuple

from life_logic.crosscheck.foreign.asp.system import Clingo, facts
from life_logic.crosscheck.foreign.child import SilentError
from life_logic.crosscheck.foreign.interface import Interface
from life_logic.crosscheck.foreign.program import shift_for
from life_logic.crosscheck.surroundings import way_on
from life_logic.language.built_in import rule_file
from life_logic.transition.transition import Transition
from life_logic.wording import counted
from life_logic.world import World

_ANY_START = "{ life_logic_start(C,R) } :- life_logic_cell(C,R)."
_SHOW_THE_START = "#show. #show life_logic_start/2."


class Attempt(NamedTuple):
    is_proved: bool = False
    suspect: World | None = None
    """A start that has a wrong answer set. It is still to be replayed."""
    words: str = ""
    """What is proved, or why not."""


def attempted(
    system: Clingo, interface: Interface, empty: World, transition: Transition, seconds: float
) -> Attempt:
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
            facts("life_logic_near", near),
            facts("life_logic_branch", branches),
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
