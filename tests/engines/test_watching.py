"""Stopping, identifying, soups, the gallery, and what a terminal shows."""

import json
import os
import pty
import re
import subprocess
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import COMMAND, json_cells, moved, step, step_states
from strategies import seeds
from wide_rules import step_by_weights, weights_of

import life_logic as ll
from life_logic.formats.reading import FIXTURES, built_in_patterns
from life_logic.identify import speed_of
from life_logic.world.grids import grid_named

GALLERY = [name for name in built_in_patterns() if name not in FIXTURES]
CLAIMS = {
    name: tuple(map(int, claim.groups()))
    for name in GALLERY
    if (
        claim := re.search(
            r"Period (\d+), displacement \((.+),(.+)\)", ll.load(name).about.comments[-1]
        )
    )
}


@pytest.mark.parametrize("name", CLAIMS)
def test_the_gallerys_periods_and_displacements(name):
    world, (period, *shift) = ll.load(name), CLAIMS[name]
    if (grid := world.rule.grid).is_wide:
        lists = world.rule.birth, world.rule.survival
        later = step_by_weights(world, weights_of(grid.shape, grid.reach), *lists, period)
        assert later.keys() == moved(world.cells, *shift)
    elif world.rule.states == 2:
        assert step(world, period) == moved(world.cells, *shift)
    else:
        across, down = shift
        later = {(x + across, y + down): state for (x, y), state in world.states.items()}
        assert step_states(world, period) == later
    found = ll.identify(world)
    assert (found.period, list(found.displacement), found.settles_at) == (period, shift, 0)


def test_the_gallerys_other_claims():
    assert sum(name.startswith("hex") for name in GALLERY) >= 12 and len(GALLERY) >= 32
    gun, replicator = ll.load("gosper_gun"), ll.load("replicator")
    assert step(gun, 30) > gun.cells and len(step(gun, 30)) == gun.population + 5
    assert step(replicator, 12) == moved(replicator.cells, 2, 2) | moved(replicator.cells, -2, -2)


@pytest.mark.parametrize(
    ("arguments", "facts"),
    [
        (
            "free_glider",
            {"kind": "spaceship", "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal"},
        ),
        ("glider", {"kind": "still life", "period": 1, "settles_at": 31}),
        ("glider --board torus --size 5x6", {"kind": "spaceship", "period": 4, "settles_at": 0}),
        ("exploder", {"kind": "oscillator", "period": 3, "population": [48, 72], "settles_at": 26}),
        ("blinker --rule B/S", {"kind": "extinct", "settles_at": 1}),
        ("blinker --size 3x1 --rule B0/S", {"kind": "oscillator", "period": 2}),
        ("r_pentomino -n 5", {"kind": "unsettled", "period": None, "settles_at": None}),
    ],
)
def test_identify(cli, arguments, facts):
    found = json.loads(cli("identify", *arguments.split(), "--format", "json").stdout)
    assert {key: found[key] for key in facts} == facts
    assert facts["kind"] in cli("identify", *arguments.split()).stdout


@pytest.mark.parametrize(
    ("shift", "period", "grid", "speed"),
    [
        ((-2, 0), 4, "square", "c/2 orthogonal"),
        ((0, 2), 5, "square", "2c/5 orthogonal"),
        ((1, -2), 6, "square", "(2,1)c/6 oblique"),
        ((1, 0), 1, "square", "c orthogonal"),
        ((-2, -2), 10, "hex", "c/5 orthogonal"),
        ((-1, 1), 3, "hex", "2c/3 diagonal"),
    ],
)
def test_speeds(shift, period, grid, speed):
    assert speed_of(shift, period, grid_named(grid)) == speed


@pytest.mark.parametrize(
    ("arguments", "last", "words"),
    [
        ("free_glider --size 9x9 --stop-on edge", 9, "reached the edge"),
        ("hex_fast_ship --size 12x9 --board honeycomb --stop-on edge", 5, "reached the edge"),
        ("row --stop-on stable --stop-on edge", 17, "an oscillator of period 15 from generation 2"),
        ("block --stop-on stable", 1, "a still life from generation 0"),
        ("blinker --rule B/S2 --stop-on stable", 2, "extinct from generation 2"),
        ("free_glider --stop-on stable -n 6", 6, "No reason to stop"),
    ],
)
def test_stop_on(cli, arguments, last, words):
    result = cli("run", *arguments.split(), "--last", "--format", "json")
    assert json.loads(result.stdout)["generation"] == last
    assert words in result.stderr


def test_a_soup_follows_its_seed_and_density(cli):
    def soup(*options):
        return cli(
            "run", "--random", 0.35, "--size", "100x100", "-n", 0, "--format", "json", *options
        )

    assert soup("--seed", 1).stdout == soup("--seed", 1).stdout != soup("--seed", 2).stdout
    assert 3300 < len(json_cells(soup("--seed", 1).stdout)[0]) < 3700
    unseeded = soup()
    assert soup("--seed", re.search(r"--seed (\d+)", unseeded.stderr)[1]).stdout == unseeded.stdout
    assert "0.35" in cli("run", "--random", 35, "--size", "5x5", status=2).stderr


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        screen = b""
        try:
            while chunk := os.read(ours, 65536):
                screen += chunk
        except OSError:  # how Linux says that the other side has closed
            pass
    os.close(ours)
    return screen.decode()


def test_animate_draws_in_place():
    screen = on_a_terminal("run", "row", "--animate", "-n", "3")
    assert "Generation 3" in screen and screen.count("\x1b[1A") >= 3 * 11


def test_a_long_run_shows_progress_on_a_terminal():
    assert re.search(
        r"Generation \d+ of 60",
        on_a_terminal("run", "r_pentomino", "-n", "60", "--last", "--engine", "datalog"),
    )


def test_a_memory_that_the_program_never_uses_is_no_change():
    block = ll.load("block")
    remembering = ll.World(block.board, block.rule, block.cells, past=[{(9, 9)}])
    assert ll.identify(remembering) == ll.identify(block)
    assert ll.identify(block).settles_at == 0


def test_a_spaceship_is_found_on_a_torus_whose_sums_do_not_tell_where_to_cut():
    drift = ll.Program('next_alive(C) <= neighbour(C, "nw", O) & alive(O)')
    found = ll.identify(ll.loads("o$2bo$3bo$bo!", size=(4, 4), board="torus"), program=drift)
    assert (found.kind, found.period, found.displacement) == ("spaceship", 1, (1, 1))
    found = ll.identify(ll.loads("4b$obo$ob2o$bobo!", size=(4, 4), board="torus"))
    assert (found.kind, found.period, found.settles_at) == ("oscillator", 2, 1)  # not (1,2)c/1


@given(st.integers(1, 5), st.integers(1, 5), seeds)
def test_on_a_torus_the_first_moved_copy_within_reach_is_the_one_that_is_found(
    columns, rows, random
):
    board = ll.Board("torus", columns, rows)
    cells = {cell for cell in board.cells() if random.random() < 0.4}
    world = ll.World(board, ll.parse_rule(random.choice(["B3/S23", "B2/S", "B25/S4"])), cells)
    found = ll.identify(world, engine="compiled")

    def moved(cells, across, down):
        return {((c - 1 + across) % columns + 1, (r - 1 + down) % rows + 1) for c, r in cells}

    def copies(cells, steps):
        return [moved(cells, *move) for move in product(range(-steps, steps + 1), repeat=2)]

    run = [cells]
    while not any(run[-1] in copies(run[-1 - ago], min(ago, 3)) for ago in range(1, len(run))):
        run.append(step(ll.World(board, world.rule, run[-1]), 1))
    if found.kind != "extinct":
        assert found.settles_at + found.period == len(run) - 1
        assert moved(run[found.settles_at], *found.displacement) == run[-1]
        assert (found.displacement == (0, 0)) == (run[found.settles_at] == run[-1])


def test_cells_far_apart_are_identified():
    far = 6_000_000_000
    blocks = {(c + side, r) for c, r in ll.load("block").cells for side in (-far, far)}
    assert ll.identify(ll.World(ll.Board(), ll.parse_rule("Life"), blocks)).kind == "still life"
