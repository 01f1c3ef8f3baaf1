"""The clingo export, run in real clingo."""

from pathlib import Path

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_programs import programs
from random_prolog import prolog_programs
from strategies import BOARD_KINDS, worlds

import life_logic as ll
from life_logic.language.program import built_in_programs

clingo = pytest.importorskip("clingo")


def solved(text):
    """The cells of the one answer set, and what clingo had to say."""
    messages = []
    control = clingo.Control(["0"], logger=lambda _, message: messages.append(message))
    control.add("base", [], text)
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        [shown] = [model.symbols(shown=True) for model in models]
    assert {atom.name for atom in shown} <= {"next_alive"}
    return {tuple(n.number for n in atom.arguments[0].arguments) for atom in shown}, messages


@pytest.mark.parametrize("name", built_in_programs())
@pytest.mark.parametrize("board", ["klein", "plane"])
def test_each_example_gives_the_next_generation_without_a_warning(cli, name, board):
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
    assert solved(Path("a").read_text()) == (later.cells, [])


@pytest.mark.filterwarnings("ignore:.*wrap round")
@settings(max_examples=80)
@given(
    programs | prolog_programs,
    worlds(kinds=BOARD_KINDS[:-1], sides=st.integers(1, 4), positional=False),
)
def test_pydatalog_and_clingo_agree_on_random_programs(program, world):
    note(program.text)
    later = ll.advance(world, program=program, engine="datalog")
    assert solved(ll.export(world, "clingo", program=program))[0] == later.cells


def test_numbers_that_clingo_cannot_hold_are_refused():
    huge = ll.Program("next_alive(C) <= alive(C) & (N == 5000000000) & (N > 1)")
    with pytest.raises(ll.LimitError, match="32 bits"):
        ll.export(to="clingo", program=huge)
    with pytest.raises(ll.LimitError, match="32 bits"):
        ll.export(ll.load("blinker", at=(3_000_000_000, 0)), "clingo")
