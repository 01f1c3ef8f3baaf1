"""A run that falls into a cycle reaches any generation, with exactly the right cells."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import json_cells, moved, step, step_remembering, step_states
from strategies import BOARD_KINDS, worlds, worlds_with_states

import life_logic as ll
from life_logic import limits
from life_logic.api.arguments import resolved
from life_logic.engines.choice import Choice, engine_for
from life_logic.progress import listening

ENGINES = ["auto", "datalog", "compiled"]
FINITE = [kind for kind in BOARD_KINDS if kind != "plane"]
FAR = 2**40 + 5


def far_along(first, following, generation):
    """The item of a sequence that repeats, found by listing it up to its first repeat."""
    run = [first]
    while (item := following(run[-1])) not in run:
        run.append(item)
    start = run.index(item)
    return run[start + (generation - start) % (len(run) - start)]


def cells_in(world, generation):
    return far_along(set(world.cells), lambda cells: step(replace(world, cells=cells)), generation)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_glider_ends_as_a_block(cli, engine):
    done = cli("run", "glider", "-n", "2^40", "--last", "--format", "json", "--engine", engine)
    assert json.loads(done.stdout)["generation"] == 2**40
    assert json_cells(done.stdout) == [step(ll.load("glider"), 40)]


@settings(max_examples=25)
@given(worlds(FINITE, st.integers(1, 4)), st.sampled_from(ENGINES), st.integers(10**9, 10**30))
def test_any_rule_on_any_finite_board(world, engine, count):
    later = ll.advance(world, count, engine=engine)
    assert (later.generation, later.cells) == (count, cells_in(world, count))


@settings(max_examples=10)
@given(worlds_with_states(FINITE, st.integers(1, 3)), st.sampled_from(ENGINES))
def test_states(world, engine):
    def following(states):
        return step_states(replace(world, cells=set(states), states=states))

    expected = far_along(dict(world.states), following, FAR)
    assert ll.advance(world, FAR, engine=engine).states == expected


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("board", ["bounded", "torus", "plane"])
def test_a_memory_is_part_of_what_must_repeat(engine, board):
    # The cell is dead in two generations of each three, which only its memory tells apart.
    program = ll.Program("next_alive(C) <= alive_ago(C, 2)")
    world = ll.loads("o!", board=board, size=None if board == "plane" else (3, 3))
    for count in FAR, FAR + 1, FAR + 2:
        run = step_remembering(world, lambda _, past: past[2], 3 + count % 3)
        later = ll.advance(world, count, program=program, engine=engine)
        assert (later.cells, later.previous) == (run[0], run[1])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_spaceship_goes_round_a_torus_whose_own_period_is_millions(engine):
    world = ll.load("glider", board="torus", size=(1001, 997))
    flown = moved(step(replace(world, board=ll.Board()), FAR % 4), FAR // 4, FAR // 4)
    expected = {((x - 1) % 1001 + 1, (y - 1) % 997 + 1) for x, y in flown}
    assert ll.advance(world, FAR, engine=engine).cells == expected


def test_a_moved_copy_is_no_lap_where_places_differ():
    program = ll.Program(
        'next_alive([C, R]) <= neighbour([C, R], "w", Other) & alive(Other) & (C != 90)'
    )
    world = ll.World(ll.Board("torus", 100, 1), ll.parse_rule("Life"), {(1, 1)})
    with listening(on_notice=lambda notice: None):
        assert not ll.advance(world, FAR, program=program).cells


@pytest.mark.parametrize("engine", ENGINES)
def test_a_spaceship_with_states_crosses_the_plane(engine):
    ship, count = ll.load("brain_ship"), 10**9
    found = ll.identify(ship)
    across, down = (part * count // found.period for part in found.displacement)
    expected = {(x + across, y + down): state for (x, y), state in ship.states.items()}
    assert ll.advance(ship, count, engine=engine).states == expected


@pytest.mark.parametrize("engine", ["datalog", "compiled"])
def test_a_spaceship_is_stopped_in_the_last_generation_within_the_limit(engine):
    glider = ll.load("free_glider")
    with pytest.raises(ll.LimitError) as refusal:
        ll.advance(glider, 2**40, engine=engine)
    last = refusal.value.world
    laps, rest = divmod(last.generation, 4)
    assert last.cells == moved(step(glider, rest), laps, laps)
    assert max(map(max, step(last))) == limits.COORDINATE + 1


@pytest.mark.parametrize("size", [None, (7, 8, 9)])
def test_the_cube(size):
    ship = ll.load("bays_glider", size=size, board="torus" if size else "plane")
    laps, shift = 10**8 + 1, ll.identify(ship).displacement
    flown = [[at + laps * by for at, by in zip(cell, shift, strict=True)] for cell in ship.cells]
    if size:
        flown = [[(at - 1) % n + 1 for at, n in zip(cell, size, strict=True)] for cell in flown]
    assert ll.advance(ship, 4 * laps).cells == set(map(tuple, flown))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("stop", [[], ["--stop-on", "edge"]])
def test_every_generation_that_is_shown_is_right(cli, engine, stop):
    options = "-n", FAR, "--every", 10**11 + 1, "--format", "json", "--engine", engine, *stop
    shown = [*range(0, FAR, 10**11 + 1), FAR]
    expected = [step(ll.load("row"), min(count, 15 + count % 15)) for count in shown]
    assert json_cells(cli("run", "row", *options).stdout) == expected


def test_a_spaceship_that_is_watched_for_a_standstill(cli):
    done = cli("run", "free_glider", "-n", "2^40", "--last", "--format", "json", "--stop-on=stable")
    assert json_cells(done.stdout) == [moved(ll.load("free_glider").cells, 2**38, 2**38)]
    assert "No reason to stop" in done.stderr


def test_questions_and_proofs_about_a_far_generation():
    row = ll.load("row")
    expected = cells_in(row, FAR)
    assert {answer["C"] for answer in ll.query(row, "alive(C)", FAR)} == expected
    for cell in cells_in(row, FAR - 1) ^ expected:
        assert ll.explain(row, cell, FAR).alive == (cell in expected)


@pytest.mark.parametrize("engine", ["datalog", "compiled"])
def test_one_runs_cycle_is_not_taken_for_anothers(engine):
    glider = ll.load("glider")
    stepper = engine_for(*resolved(glider, None), Choice(engine))
    block = stepper.advance(glider, FAR)
    again = replace(glider, generation=block.generation)
    assert stepper.advance(again, 1000).cells == block.cells != glider.cells
