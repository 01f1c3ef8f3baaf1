"""Nothing moves faster than its rule can reach."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import STEPS, moved, step
from strategies import worlds

import life_logic as ll
from life_logic.studio.run import Run
from life_logic.studio.scene import first_scene

SWAPPING = "x = 8, y = 4, rule = B3/S23:T8,4\n3obo$2obo3bo$2bobo2bo$3bo2b2o!"


def wrapped(cells, board):
    if not board.finite:
        return cells
    return {((x - 1) % board.columns + 1, (y - 1) % board.rows + 1) for x, y in cells}


def within(grid, steps):
    reached = {(0, 0)}
    for _ in range(steps):
        reached |= {(x + a, y + b) for x, y in reached for a, b in STEPS[grid]}
    return reached


@pytest.mark.parametrize("program", [None, "two_lines"])
def test_halves_of_a_torus_that_swap_shapes_are_an_oscillator(program):
    found = ll.identify(ll.loads(SWAPPING), program=program)
    assert (found.kind, found.period, found.speed) == ("oscillator", 4, None)
    assert found.displacement == (0, 0)


def test_ships_that_swap_phases_keep_their_own_speed():
    ship = ll.load("lwss", board="torus", size=(40, 12), at=(3, 4))
    alone = ll.identify(ship)
    other = wrapped(moved(step(ship, 2), 19 if alone.displacement[0] > 0 else 21, 0), ship.board)
    found = ll.identify(ll.World(ship.board, ship.rule, {*ship.cells, *other}))
    assert (found.period, found.displacement, found.speed) == (4, alone.displacement, alone.speed)


def test_a_cycle_that_closes_too_late_is_not_reported():
    assert ll.identify(ll.loads(SWAPPING), 3).kind == "unsettled"


def test_the_census_and_the_studio_see_no_spaceship_there():
    world = ll.loads(SWAPPING)
    assert "xq" not in str(ll.census(world))
    run = Run(first_scene(world, None).simulation)
    list(run.looks(world, 12, minds_the_edge=False))
    assert (run.repeat.kind, run.repeat.period) == ("oscillator", 4)


def test_a_program_that_looks_two_steps_away_can_have_ships_of_twice_the_speed():
    jump = ll.Program('next_alive(C) <= neighbour(C, "w", A) & neighbour(A, "w", B) & alive(B)')
    assert ll.identify(ll.load("glider", board="torus"), program=jump).speed == "2c orthogonal"


@settings(max_examples=40)
@given(
    worlds(kinds=["torus"], sides=st.integers(2, 7), positional=False)
    | worlds(sides=st.integers(2, 4), positional=False)
)
def test_what_is_said_to_move_does_so_within_reach(world):
    found = ll.identify(world, 20 if not world.board.finite else 120)
    if found.period:
        first, later = (step(world, found.settles_at + n) for n in (0, found.period))
        is_moved = any(found.displacement)
        assert later == (
            wrapped(moved(first, *found.displacement), world.board) if is_moved else first
        )
        assert found.displacement in within(world.rule.grid, min(found.period, 8))


@pytest.mark.parametrize("rule", ["B2/SV", "B1/SV", "B2/S", "B2/SH"])
def test_every_pattern_of_a_tiny_torus(rule):
    board, lists = ll.Board("torus", 4, 2), ll.parse_rule(rule)
    for code in range(1, 2**board.area, 3):
        cells = {cell for place, cell in enumerate(board.cells()) if code >> place & 1}
        found = ll.identify(ll.World(board, lists, cells), engine="compiled")
        assert not found.speed or found.displacement in within(lists.grid, found.period)
