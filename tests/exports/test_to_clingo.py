"""The clingo export, run in real clingo."""

from pathlib import Path

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_programs import programs
from random_prolog import prolog_programs
from strategies import BOARD_KINDS, where_it_runs, worlds

import life_logic as ll
from life_logic.language.program import built_in_programs

clingo = pytest.importorskip("clingo")


def solved(text):
    """The cells of the one answer set, with any states, and what clingo had to say."""
    messages = []
    control = clingo.Control(["0"], logger=lambda _, message: messages.append(message))
    control.add("base", [], text)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        [shown] = [model.symbols(shown=True) for model in models]
    cells = [tuple(n.number for n in atom.arguments[0].arguments) for atom in shown]
    if {atom.name for atom in shown} == {"next_state"}:
        return {c: a.arguments[1].number for c, a in zip(cells, shown, strict=True)}, messages
    assert {atom.name for atom in shown} <= {"next_alive"}
    return set(cells), messages


@pytest.mark.parametrize("name", built_in_programs())
@pytest.mark.parametrize("board", ["klein", "plane"])
def test_each_example_gives_the_next_generation_without_a_warning(cli, name, board):
    if board == "klein" and name in ("by_coordinates", "in_prolog"):
        board = "bounded"  # they cross no join
    cli(
        "rules",
        "export",
        "glider",
        "--to",
        "clingo",
        "--program",
        name,
        "--board",
        board,
        "-o",
        "a",
    )
    later = ll.advance(ll.load("glider", board=board), program=name, engine="datalog")
    expected = dict(later.states) if name in ("generations", "wireworld") else later.cells
    assert solved(Path("a").read_text()) == (expected, [])


@pytest.mark.parametrize("board", ["torus", "plane"])
@pytest.mark.parametrize(
    ("size", "rule", "program"),
    [
        ((6, 5), "345/2/5", None),
        ((6, 5), "WireWorld", None),
        ((6, 5), "Life", "three_back"),
        ((3, 4, 3), "3D4,5/5", None),
        ((3, 4, 3), "3D4/4/4", None),
    ],
)
def test_states_memory_and_the_cube(size, rule, program, board):
    world = ll.advance(ll.soup(0.25, size, board=board, rule=rule), 1, program=program)
    world = ll.advance(world, 2 if len(size) == 2 else 0, program=program)
    later = ll.advance(world, program=program)
    expected = dict(later.states) if world.rule.states > 2 else later.cells
    assert solved(ll.export(world, "clingo", program=program)) == (expected or set(), [])


@pytest.mark.filterwarnings("ignore:.*wrap round")
@settings(max_examples=80)
@given(
    programs | prolog_programs,
    worlds(kinds=BOARD_KINDS[:-1], sides=st.integers(1, 4), positional=False),
)
def test_pydatalog_and_clingo_agree_on_random_programs(program, world):
    note(program.text)
    world = where_it_runs(program, world)
    later = ll.advance(world, program=program, engine="datalog")
    assert solved(ll.export(world, "clingo", program=program))[0] == later.cells


def test_numbers_that_clingo_cannot_hold_are_refused():
    huge = ll.Program("next_alive(C) <= alive(C) & (N == 5000000000) & (N > 1)")
    with pytest.raises(ll.LimitError, match="32 bits"):
        ll.export(to="clingo", program=huge)
    with pytest.raises(ll.LimitError, match="32 bits"):
        ll.export(ll.load("blinker", at=(3_000_000_000, 0)), "clingo")
