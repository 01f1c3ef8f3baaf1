"""Users' own programs: the examples, locality, tables, comparison, and work that explodes."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from oracle import COMPASS, cornered, drawn, moved, step
from random_programs import programs
from random_prolog import prolog_programs
from strategies import where_it_runs, worlds

import life_logic as ll
from life_logic import limits
from life_logic.automaton import Automaton, rule_computed
from life_logic.language.built_in import open_program
from life_logic.progress import listening
from life_logic.transition.boards import effective_board
from life_logic.transition.locality import locality

LIFE_EXAMPLES = [
    "life",
    "positional",
    "two_lines",
    "cell_by_cell",
    "nine_cell_sum",
    "no_arithmetic",
]
TWO_LINES = open_program("two_lines").text
LIFE = ll.parse_rule("B3/S23")


def life_over(count):
    """Life, with `count` defining t[C]."""
    return f"{count}\nnext_alive(C) <= (t[C] == 3)\nnext_alive(C) <= (t[C] == 2) & alive(C)"


BY_DEAD = (
    "(d[C] == len_(D)) <= neighbour(C, D, O) & dead(O)\n"
    "next_alive(C) <= (d[C] == 5)\nnext_alive(C) <= (d[C] == 6) & alive(C)"
)
BY_CELLS = life_over("(t[C] == len_(O)) <= neighbour(C, D, O) & alive(O)")
BACKWARDS = life_over("(t[C] == len_(D)) <= alive(O) & neighbour(O, D, C)")
FOOLERS = {
    "names a cell": "next_alive([40, 40]) <= alive([40, 40])",
    "column parity": "next_alive([C, R]) <= alive([C, R]) & (C % 2 == 0)",
    "neighbour's neighbour": (
        'next_alive(C) <= neighbour(C, "n", A) & neighbour(A, "n", B) & alive(B)'
    ),
    "neighbour's count": "next_alive(C) <= neighbour(C, D, O) & neighbour_count(O, 8)",
    "hidden in helpers": (
        "n(A, B) <= neighbour(A, D, B)\nf(A) <= n(A, B) & alive(B)\nnext_alive(C) <= n(C, A) & f(A)"
    ),
    "anyone alive": "anyone() <= alive(X)\nnext_alive(C) <= alive(C) & ~anyone()",
    "population": "(t[0] == len_(X)) <= alive(X)\nnext_alive(C) <= alive(C) & (t[0] > 500)",
    "one loose clause": (
        "n(A, B) <= neighbour(A, D, B)\nn(A, B) <= alive(A) & alive(B)\nnext_alive(C) <= n(C, "
        "B) & alive(B)"
    ),
    "diagonal": "next_alive([C, R]) <= alive([C, R]) & (C == R)",
    "doubled": "next_alive([C, R]) <= cell([C, R]) & alive([C + C, R])",
    "doubled and halved": "next_alive([C, R]) <= cell([C, R]) & alive([(C + C) // 3, R])",
    "constant column": "next_alive([C, R]) <= alive([C, R]) & (C == 977)",
    "looks at a constant column": "next_alive([C, R]) <= cell([C, R]) & alive([5, R])",
    "transposed": "next_alive([C, R]) <= alive([R, C])",
    "mirrored": "next_alive([C, R]) <= cell([C, R]) & alive([0 - C, R])",
    "counts columns with rows": (
        "p([C, R], C) <= alive([C, R])\np([C, R], R) <= alive([C, R])\n"
        "(t[C] == len_(N)) <= p(C, N)\nnext_alive(C) <= (t[C] == 1)"
    ),
    "spreads for ever": (
        "r(C) <= alive(C)\nr(C) <= r(O) & neighbour(C, D, O)\nnext_alive(C) <= r(C)"
    ),
    "board size": "next_alive(C) <= alive(C) & board_size(W, H) & (W > 30)",
}


@pytest.mark.parametrize("name", LIFE_EXAMPLES)
def test_the_life_examples_are_proven_equal_to_b3_s23(cli, name):
    assert "every board" in cli("compare", name, "B3/S23").stdout
    assert ll.truth_table(open_program(name)) == LIFE


@pytest.mark.parametrize("name", LIFE_EXAMPLES[2:])
@settings(max_examples=12)
@given(world=worlds(sides=st.integers(1, 4)))
def test_the_life_examples_run_on_every_grid_and_board(name, world):
    world = replace(world, rule=ll.parse_rule("B3/S23", grid=world.rule.grid))
    assert ll.advance(world, 2, program=open_program(name), engine="datalog").cells == step(
        world, 2
    )


def test_the_hex_example_is_callahans_rule(cli):
    cli("compare", "rules/examples/hex_directions.dl", "B2o/S2m34H")
    assert "computes B2o/S2m34H" in cli("rules", "table", "hex_directions", "--grid", "hex").stdout


def test_the_wrong_example_passes_a_quick_try_but_not_the_proof(cli):
    wrong = open_program("almost_life")
    for name in "block", "blinker":
        assert ll.advance(ll.load(name), 2, program=wrong).cells == ll.load(name).cells
    printed = cli("compare", "almost_life", "B3/S23", status=1).stdout
    assert "70 of 512" in printed and printed.count("A: alive") == printed.count("B: dead") == 13


def test_brians_brain_remembers(cli):
    brain, start = open_program("brians_brain"), ll.soup(0.3, (6, 6), board="plane")
    firing, resting = set(start.cells), set()
    for world in ll.run(start, 4, program=brain):
        assert (world.cells, world.previous) == (firing, resting)
        near = [(x + dx, y + dy) for x, y in firing for dx, dy in COMPASS]
        firing, resting = {c for c in near if near.count(c) == 2} - firing - resting, firing
    Path("ship.dl").write_text("+alive([0,0])\n+alive([1,0])\n+was_alive([0,1])\n+was_alive([1,1])")
    assert "c orthogonal" in cli("identify", "ship.dl", "--program", "brians_brain").stdout
    cli("run", "ship.dl", "--program", "brians_brain", "-n", 1, "-o", "later.json")
    assert ll.load("later.json").previous == drawn("OO", 0, 0)
    cli("run", "ship.dl", "--program", "brians_brain", "-n", 1, "-o", "later.rle")
    assert ll.load("later.rle").previous == drawn("OO", 0, 0)


def test_a_program_with_memory_is_local_and_has_no_truth_table(cli):
    assert "looks 1 generation back" in cli("rules", "check", "brians_brain").stdout
    refusal = cli("rules", "table", "brians_brain", status=2).stderr
    assert "no truth table" in refusal and "~was_alive(Cell)" in refusal


def test_cycles_take_account_of_memory():
    twice = ll.Program("next_alive(C) <= alive(C) & ~was_alive(C)")
    assert ll.identify(ll.load("block"), program=twice).kind == "extinct"


@pytest.mark.parametrize("name", FOOLERS)
def test_programs_made_to_fool_the_locality_check(cli, name):
    Path("fool.dl").write_text(FOOLERS[name] + "\n" + TWO_LINES)
    printed = cli("rules", "check", "fool.dl").stdout
    assert "not local" in printed and "fool.dl:" in printed and "^^^" in printed
    assert "no truth table" in cli("rules", "table", "fool.dl", status=2).stderr


@pytest.mark.parametrize(
    ("text", "local_on", "not_on"),
    [
        (BY_DEAD, [("torus", 2, 2), ("plane",)], [("bounded", 9, 9)]),
        (BY_CELLS, [("torus", 3, 3), ("bounded", 1, 1)], [("torus", 2, 9), ("sphere", 9, 9)]),
        (BACKWARDS, [("torus", 1, 1), ("bounded", 9, 9)], [("klein", 9, 9)]),
    ],
)
def test_programs_that_are_local_on_some_boards_only(text, local_on, not_on):
    program = ll.Program(text)
    assert ll.truth_table(program) == LIFE
    for board in local_on + not_on:
        assert (Automaton.of(ll.Board(*board), LIFE, program).why_not_local is None) == (
            board in local_on
        )


def test_compare_says_which_boards_its_proof_covers(cli):
    Path("dead.dl").write_text(BY_DEAD)
    Path("cells.dl").write_text(BY_CELLS)
    printed = cli("compare", "dead.dl", "Life", status=1).stdout
    assert "at the edge" in printed and "proven equal on the plane, tori" in printed
    cli("compare", "dead.dl", "Life", "--board", "torus")
    assert "at least 3x3" in cli("compare", "cells.dl", "Life").stdout
    cli("compare", "cells.dl", "Life", "--board", "torus", "--size", "2x2", status=1)
    assert "missing neighbour" in cli("rules", "check", "dead.dl").stdout


def test_compare_without_locality_shows_a_difference_or_admits_no_proof(cli):
    assert "Different, in generation 1" in cli("compare", "brians_brain", "Life", status=1).stdout
    Path("far.dl").write_text(TWO_LINES + FOOLERS["names a cell"])
    assert "[40,40] is alive under A" in cli("compare", "far.dl", "two_lines", status=1).stdout
    Path("idle.dl").write_text(TWO_LINES + "next_alive([4, 4]) <= neighbour_count([4, 4], 3)")
    assert "no proof" in cli("compare", "idle.dl", "two_lines", status=3).stdout


def test_compare_of_rule_strings(cli):
    cli("compare", "23/36", "HighLife")
    assert cli("compare", "B3/S23", "B3/S2-i3", status=1).stdout.count("[O]") == 1
    assert "--grid" in cli("compare", "B2/S34H", "B2/S34", status=2).stderr
    assert "two for the same cells" in cli("compare", "WireWorld", "B2/S34H", status=2).stderr


def test_a_lopsided_program_is_named_by_its_map(cli):
    Path("fall.dl").write_text('next_alive(C) <= neighbour(C, "n", O) & alive(O)')
    name = cli("rules", "table", "fall.dl", "--grid", "von-neumann").stdout.split()[2].rstrip(".")
    assert ll.advance(ll.load("blinker", rule=name)).cells == drawn("OOO", 0, 1)


def test_rules_check_reports_every_fault(cli):
    Path("bad.dl").write_text("next_alive(C) <= alve(C)\np(C) <= cell(C), alive(C)\n")
    assert cli("rules", "check", "bad.dl", status=2).stderr.count("bad.dl:") == 2


def test_a_far_reaching_program_is_right_on_the_plane_or_refused():
    glider = ll.load("free_glider")
    jump = ll.Program(FOOLERS["neighbour's neighbour"])
    assert ll.advance(glider, 3, program=jump).cells == moved(glider.cells, 0, 6)
    with pytest.raises(ll.LifeLogicError, match="size="):
        ll.advance(glider, program=ll.Program(FOOLERS["anyone alive"]))


@settings(max_examples=80)
@given(
    programs | prolog_programs, worlds(kinds=["plane"], sides=st.integers(1, 3), positional=False)
)
def test_the_plane_is_like_the_middle_of_a_large_board(program, world):
    note(program.text)
    reach = locality(program, world.rule).reach
    assume(reach is not None and reach <= 2)
    start, far = moved(cornered(world.cells), 8, 8), (977_001, -123_456)
    board = replace(world, board=ll.Board("bounded", 17, 17), cells=start)
    boxed = ll.advance(board, program=program, engine="datalog")
    interior = {cell for cell in boxed.cells if min(cell) > 2 and max(cell) < 16}
    if (3, 3) in interior:
        with pytest.raises(ll.LifeLogicError, match="birth on 0"):
            ll.advance(world, program=program)
    else:
        far_away = replace(world, cells=moved(start, *far))
        later = ll.advance(far_away, program=program, engine="datalog")
        assert later.cells == moved(interior, *far)


@settings(max_examples=120)
@given(programs | prolog_programs, worlds(sides=st.integers(1, 5), positional=False))
def test_whenever_the_check_says_local_the_table_gives_pydatalogs_result(program, world):
    note(program.text)
    world = where_it_runs(program, world)
    automaton = Automaton.of(world.board, world.rule, program)
    assume(automaton.why_not_local is None)
    assume(automaton.why_no_truth_table is None)  # a local one may have memory
    table = ll.truth_table(program, world.rule)
    assume(world.board.finite or 0 not in table.birth)
    as_seen = replace(world, rule=table, board=effective_board(world.board, program))
    assert ll.advance(world, program=program, engine="datalog").cells == step(as_seen)


def test_work_is_linear_in_any_order_of_goals():
    def work(program, side):
        beats = []
        with listening(on_heartbeat=lambda: beats.append(1)):
            ll.advance(ll.soup(0.35, (side, side)), program=program, engine="datalog")
        return len(beats) + 1

    for goals in list(
        permutations(["alive(C)", "alive(O)", "neighbour(C, D, O)", "neighbour_count(C, 2)"])
    )[::3]:
        program = ll.Program(f"next_alive(C) <= {' & '.join(goals)}")
        assert work(program, 24) <= 6 * work(program, 12)


def test_work_that_explodes_ends_with_a_message(cli, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_BASE", 10_000)
    Path("big.dl").write_text("next_alive(A) <= cell(A) & cell(B) & cell(C) & cell(D)")
    assert "share no variable" in cli("run", "glider", "--program", "big.dl", status=2).stderr


def test_memory_that_matters_only_at_a_wall_leaves_the_rule_named():
    program = ll.Program("""
next_alive(C) <= neighbour_count(C, 3)
has_east(C) <= neighbour(C, "e", _East)
next_alive(C) <= was_alive(C) & ~has_east(C)
""")
    transition = Automaton.of(
        ll.Board("bounded", 5, 5), ll.parse_rule("B3/S23"), program
    ).transition
    assert transition.memory == 1
    assert str(rule_computed(transition)) == "B3/S3"
