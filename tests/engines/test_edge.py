"""The notice about the edge comes when a wall first changes the run, and only then."""

import re
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import board_cells, step, step_states
from strategies import cubes, seeds, worlds, worlds_with_states

import life_logic as ll
from life_logic.progress import listening
from life_logic.wording import speaking_for

ENGINES = ["auto", "datalog", "compiled"]
WALLED = ["bounded", "honeycomb"]


def generations_in(text):
    return list(map(int, re.findall(r"first changes the run in generation (\d+)", text)))


def noticed(world, count, engine="auto", program=None):
    notices = []
    with speaking_for("command line"), listening(on_notice=notices.append):
        list(ll.run(world, count, every=count, program=program, engine=engine))
    return generations_in(" ".join(notices))


def first_difference(world, count, stepper):
    free = replace(world, board=ll.Board())
    differing = (n for n in range(1, count + 1) if stepper(world, n) != stepper(free, n))
    return list(islice(differing, 1))


def test_the_readmes_first_command_has_no_notice(cli):
    assert cli("run", "glider").stderr == ""
    assert cli("run", "row").stderr == cli("run", "glider", "--board", "torus").stderr == ""


@pytest.fixture(scope="module")
def first():
    [generation] = first_difference(ll.load("glider"), 40, step)
    return generation


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("shown", [[], ["--last"], ["--every", 7]])
def test_it_comes_once_with_the_generation(cli, engine, shown, first):
    for count, expected in (first - 1, []), (first, [first]), (40, [first]):
        done = cli("run", "glider", "-n", count, "--engine", engine, *shown)
        assert generations_in(done.stderr) == expected


@settings(max_examples=30)
@given(worlds(WALLED, st.integers(3, 9), birth_on_0=False), seeds, st.sampled_from(ENGINES))
def test_any_rule_on_any_walled_board(world, random, engine):
    world = replace(world, cells=random.sample(board_cells(world.board), 2))
    assert noticed(world, 8, engine) == first_difference(world, 8, step)


@settings(max_examples=12)
@given(worlds_with_states(WALLED, birth_on_0=False), st.sampled_from(ENGINES))
def test_states(world, engine):
    assert noticed(world, 4, engine) == first_difference(world, 4, step_states)


@settings(max_examples=6)
@given(cubes().filter(lambda world: world.board.traits.walled))
def test_the_cube(world):
    assert noticed(world, 1) == first_difference(world, 1, lambda w, n: ll.advance(w, n).states)


@pytest.mark.parametrize("engine", ENGINES)
def test_life_that_rests_against_the_wall_is_never_changed_by_it(engine):
    assert noticed(ll.load("block", size=(2, 2)), 2**40, engine) == []


@pytest.fixture(scope="module")
def free_gun():
    gun = replace(ll.load("gosper_gun", size=(150, 150), at=(1, 1)), board=ll.Board())
    return list(ll.run(gun, 1100, engine="compiled"))


@pytest.mark.parametrize("side", [150, 203, 260])
def test_a_gun_leans_on_one_wall_until_its_gliders_reach_another(side, free_gun):
    gun = ll.load("gosper_gun", size=(side, side), at=(1, 1))
    runs = zip(ll.run(gun, 1100, engine="compiled"), free_gun, strict=True)
    first = next(one.generation for one, free in runs if one.cells != free.cells)
    assert noticed(gun, 2**40) == [first] and first > 500


@pytest.mark.parametrize("engine", ENGINES)
def test_a_spark_that_the_wall_stops_counts_though_it_would_have_left_nothing(engine):
    world = ll.loads("3o!", rule="B3/S", size=(3, 2), at=(1, 1))
    assert step(world, 9) == step(replace(world, board=ll.Board()), 9)
    assert noticed(world, 9, engine) == [1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('next_alive(C) <= neighbour(C, "w", A) & neighbour(A, "w", B) & alive(B)', [3]),
        ('next_alive(C) <= alive(C) & neighbour(C, "w", A) & neighbour(A, "w", B)', [1]),
        ('inner(C) <= neighbour(C, "e", A)\nnext_alive(C) <= dead(C) & ~inner(C)', [1]),
        ("next_alive(C) <= alive_ago(C, 1)", []),
        ("next_alive([1, 1]) <= alive(C)", []),
    ],
    ids=["jumps the rim", "feels the wall", "grows on the wall", "stays", "needs its board"],
)
def test_the_run_without_the_wall_is_that_of_the_clauses(text, expected):
    world = ll.World(ll.Board("bounded", 7, 7), ll.parse_rule("Life"), {(2, 4)})
    assert noticed(world, 5, program=ll.Program(text)) == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_under_birth_on_0_the_wall_acts_at_once(engine):
    assert noticed(ll.load("blinker", rule="B0/S", size=(9, 9)), 3, engine) == [1]


def test_stop_on_edge_still_stops_at_the_first_touch(cli):
    done = cli("run", "glider", "--stop-on", "edge")
    assert done.stderr == "Note: Stopped at generation 0: life has reached the edge of the board.\n"
