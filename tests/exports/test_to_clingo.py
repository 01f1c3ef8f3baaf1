"""The clingo export, run in real clingo."""

from pathlib import Path

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_programs import programs
from random_prolog import prolog_programs
from strategies import BOARD_KINDS, where_it_runs, worlds
from wide_rules import SMALL_RULES, small_soup, step_by_weights

import life_logic as ll
from life_logic.language.built_in import built_in_programs, open_program
from life_logic.language.program import has_states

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
    expected = dict(later.states) if has_states(open_program(name)) else later.cells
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


def right_or_refused(text, world):
    """Whether the export was made. If so, real clingo gives pyDatalog's cells."""
    program = ll.Program(text)
    try:
        exported = ll.export(world, "clingo", program=program)
    except ll.LimitError as error:
        assert "32 bits" in str(error) and "program:" in str(error)
        return False
    assert solved(exported)[0] == ll.advance(world, program=program, engine="datalog").cells
    return True


DOUBLING = "twice(0, {}).\ntwice(K, M) :- twice(J, N), J < 20, K is J + 1, M is N + N.\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("helpers", "goals"),
    [
        ("", "M is {0} + N + {0}"),
        ("", "M is 0 - (N - {0} - {0})"),
        ("", "M is max({0}, N)"),
        ("", "M is 1 - min(0 - {0}, N)"),
        ("", "M is 1 + (N + {0} - 9) mod {0}"),
        ("", "M is 1 + ({0} - N) div {0}"),
        ("", "M is abs({0} - (N - {0}))"),
        ("", "M is {0} * (N + 2)"),
        ("", "M is (N + {0}) ^ 2"),
        ("", "M is X * {0} + Y"),
        ("", "aggregate_all(sum(K), (alive(_, _), K = {0}), M)"),
        (DOUBLING, "twice(20, M)"),
        ("more(A, B) :- B is A + {0}.\n", "more(N, K), more(K, M)"),
    ],
)
def test_arithmetic_is_right_in_clingo_or_refused(helpers, goals):
    text = f"{helpers}next_alive(X, Y) :- alive(X, Y), neighbour_count(X, Y, N), {goals}, M > 0."
    assert right_or_refused(text.format(1000), ll.load("glider"))
    assert not right_or_refused(text.format(2_000_000_000), ll.load("glider"))


def test_it_is_the_numbers_of_this_world_that_count():
    text = (
        "near(X, Y) :- alive(A, B), cell(X, Y), (A - X) ^ 2 + (B - Y) ^ 2 =:= 1.\n"
        "next_alive(X, Y) :- near(X, Y)."
    )
    assert right_or_refused(text, ll.load("glider"))
    wide = ll.World(ll.Board(), ll.parse_rule("Life"), {(0, 0), (65_536, 1)})
    assert not right_or_refused(text, wide)
    far = ll.load("glider", board="plane", at=(1_000_000_000, -1_000_000_000))
    assert right_or_refused(open_program("by_coordinates").text, far)


@pytest.mark.parametrize("name", ["with_accumulator", "through_time", "positional"])
def test_small_numbers_without_a_plain_bound_are_exported(name):
    assert right_or_refused(open_program(name).text, ll.load("glider", board="plane"))


def test_a_programs_own_relation_keeps_its_name_beside_a_helper_of_the_library():
    program = ll.Program("+row(3)\nnext_alive(C) <= neighbour_count(C, N) & row(N)")
    lines = ll.export(ll.load("glider"), "clingo", program=program).splitlines()
    assert "row(3)." in lines and any(line.startswith("row_2(Row) :- ") for line in lines)


def test_a_search_far_out_counts_from_its_own_corner():
    far = ll.load("blinker", at=(9_000_000_000, -9_000_000_000))
    [parent] = ll.find_predecessor(far, max_population=2**32 + 1).worlds
    assert ll.advance(parent).cells == far.cells
    assert not ll.find_still_life((2, 2), min_population=2**32 + 1).worlds


@pytest.mark.parametrize("rule", SMALL_RULES)
@pytest.mark.parametrize("board", ["torus", "plane"])
def test_a_wide_rule_gives_the_plain_steppers_generation(rule, board):
    world = small_soup(rule, board)
    later = step_by_weights(world, SMALL_RULES[rule], world.rule.birth, world.rule.survival)
    expected = later if world.rule.states > 2 else set(later)
    assert solved(ll.export(world, "clingo")) == (expected, [])
