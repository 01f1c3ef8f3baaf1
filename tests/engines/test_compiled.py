"""The compiled engine gives exactly the Datalog engine's cells."""

import signal
import subprocess
import time
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from llvmlite import binding
from oracle import COMMAND, bgolly, moved, step
from random_programs import programs
from strategies import BOARD_KINDS, rules, seeds, where_it_runs, worlds

import life_logic as ll
from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.engines.choice import Choice, engine_for
from life_logic.engines.circuit.machine import Processor, Writer, host
from life_logic.engines.compiled import CompiledEngine
from life_logic.formats.golly import origin
from life_logic.formats.writing import written
from life_logic.transition.joins import joins_of
from life_logic.world import FLAT_GRIDS

BORDERS = st.sampled_from([1, 2, 46, 47, 48, 62, 63, 64, 65, 95, 127, 128, 254, 255, 256, 257])


def compiled(world, generations=1, program=None):
    return ll.advance(world, generations, program=program, engine="compiled")


@settings(max_examples=40)
@given(worlds())
def test_compiled_equals_datalog_for_any_table_grid_and_board(world):
    assert compiled(world, 3) == ll.advance(world, 3, engine="datalog")


@settings(max_examples=30)
@given(programs, worlds(positional=False, birth_on_0=False, kinds=BOARD_KINDS[:-1]))
def test_compiled_equals_datalog_for_any_local_program(program, world):
    note(program.text)
    world = where_it_runs(program, world)
    assume(Automaton.of(world.board, world.rule, program).why_not_local is None)
    assert compiled(world, 2, program) == ll.advance(world, 2, program=program, engine="datalog")


@settings(max_examples=40)
@given(
    worlds(sides=st.integers(1, 3), birth_on_0=False, kinds=BOARD_KINDS[:-1]),
    BORDERS,
    BORDERS,
    seeds,
)
def test_compiled_equals_datalog_at_word_vector_and_tile_borders(small, columns, rows, random):
    board = ll.Board(small.board.kind, columns, columns if small.board.kind == "sphere" else rows)
    spots = [
        1,
        2,
        3,
        47,
        48,
        63,
        64,
        65,
        128,
        *range(columns - 2, columns + 1),
        *range(rows - 2, rows + 1),
    ]
    cells = {(random.choice(spots) + board.indent(row), row) for row in random.choices(spots, k=70)}
    # Survival on 0 would make pyDatalog walk the whole of these large boards.
    rule = replace(small.rule, survival_shapes=small.rule.survival_shapes - {0})
    world = ll.World(board, rule, {cell for cell in cells if cell in board})
    assert compiled(world) == ll.advance(world, engine="datalog")


@settings(max_examples=25)
@given(
    st.sampled_from(FLAT_GRIDS).flatmap(lambda grid: rules(grid, False)),
    st.tuples(*[st.integers(-9, 3)] * 2),
    st.lists(st.integers(1, 17), max_size=2),
)
def test_patterns_cross_tile_corners_in_passes_of_any_length(rule, corner, strides):
    world = ll.World(ll.Board(), rule, moved(ll.soup(0.5, (5, 5)).cells, *corner))
    engine = engine_for(world, Automaton.built_in(world.board, world.rule), Choice("compiled"))
    for stride in strides:
        expected, world = step(world, stride), engine.advance(world, stride)
        assert world.cells == expected


@pytest.mark.needs("bgolly")
@settings(max_examples=25)
@given(
    st.sampled_from([k for k in BOARD_KINDS if k != "honeycomb"]),
    BORDERS,
    BORDERS,
    st.sampled_from(["Life", "B36/S23", "B2/S34H", "tlife"]),
    st.integers(60, 300),
)
def test_soups_match_bgolly_while_tiles_sleep_and_wake(kind, columns, rows, rule, generations):
    size = columns, columns if kind == "sphere" else min(rows, 128)
    world = ll.soup(0.35, size, board=kind, rule=rule, seed=generations)
    generations //= 1 if kind == "plane" else 10
    theirs = bgolly("".join(written(world, "rle")), generations)
    assert compiled(world, generations).cells == moved(theirs, *origin(world.board))


def test_a_glider_wakes_sleeping_ash():
    glider, blinker = ll.load("free_glider"), ll.load("blinker")
    world = replace(glider, cells=moved(glider.cells, -30, -14) | moved(blinker.cells, 47, 63))
    engine, expected = (
        engine_for(world, Automaton.built_in(world.board, world.rule), Choice("compiled")),
        step(world, 400),
    )
    assert compiled(world, 400).cells == expected
    for stride in (1, 8, 80, 3, 3, 3, 102, 200):
        world = engine.advance(world, stride)
    assert world.cells == expected


@pytest.mark.parametrize("kind", BOARD_KINDS)
def test_threads_and_processors_change_no_result(kind, monkeypatch):
    world = ll.soup(
        0.35, (1500, 1500), board=kind, rule="B2/S34H" if kind == "honeycomb" else "Life"
    )
    baseline = Processor("x86-64" if "x86" in binding.get_process_triple() else "generic", "", 2)
    results = []
    for threads, processor in (1, host()), (3, baseline), (2, host()._replace(lanes=8)):
        monkeypatch.setenv("LIFE_LOGIC_THREADS", str(threads))
        engine = CompiledEngine(Automaton.built_in(world.board, world.rule), processor)
        results.append(engine.advance(world, 21))
    assert results[0] == results[1] == results[2]


def ternary_from_plain_gates(w, table, *inputs):
    three, result = [*inputs, inputs[0], inputs[0]][:3], w.splat(0)
    for row in (row for row in range(8) if table >> row & 1):
        term = w.splat(-1)
        for place, value in zip((4, 2, 1), three, strict=True):
            term = w.code.and_(term, value if row & place else w.code.not_(value))
        result = w.code.or_(result, term)
    return result


class WithThreeInputGates(Processor):
    has_ternary = True


@pytest.mark.parametrize("kind", ["plane", "torus"])
@pytest.mark.parametrize("rule", ["Life", "B2/S34H", "B3/S2-i34q", "345/2/4"])
def test_the_code_for_avx512_gives_the_same_cells_with_its_one_instruction_emulated(
    kind, rule, monkeypatch
):
    monkeypatch.setattr(Writer, "ternary", ternary_from_plain_gates)
    # Features of its own keep it apart from the host in the caches of kernels.
    processor = WithThreeInputGates(host().name, f"{host().features},", 8)
    world = ll.soup(0.35, (200, 150), board=kind, rule=rule)
    engine = CompiledEngine(Automaton.built_in(world.board, world.rule), processor)
    assert engine.advance(world, 21) == compiled(world, 21)


@pytest.mark.parametrize("kind", BOARD_KINDS[1:-2])
def test_long_sides_are_joined_as_the_clauses_say(kind):
    world = ll.soup(0, (21, 21 if kind == "sphere" else 18), board=kind)
    asked = {(*row["A"], *row["B"]) for row in ll.query(world, "joined(A, B)")}
    assert set(map(tuple, joins_of(world.board, world.rule.grid).tolist())) == asked


def test_published_facts():
    assert ll.advance(ll.load("r_pentomino"), 1103).population == 116
    assert ll.advance(ll.load("acorn"), 5206).population == 633
    assert [compiled(ll.load("diehard"), n).population > 0 for n in (129, 130)] == [True, False]
    assert ll.advance(ll.load("free_glider"), 1500).cells == moved(
        ll.load("free_glider").cells, 375, 375
    )
    assert (
        ll.identify(ll.load("r_pentomino"), 1500, engine="compiled").population_settles_at == 1103
    )


def test_far_apart_gliders_and_settled_ash_are_cheap():
    glider = ll.load("free_glider")
    both = replace(glider, cells=glider.cells | moved(glider.cells, 10**9, -(10**9)))
    assert compiled(both, 40_000).cells == moved(both.cells, 10_000, 10_000)
    assert compiled(ll.load("blinker"), 10**15 + 1).cells == step(ll.load("blinker"))


def test_the_edge_is_found_in_the_same_generation_by_both_engines(cli):
    run = ("run", "lwss", "--size", "60x21", "--last", "-n", 70, "--engine")
    assert cli(*run, "compiled").stderr == cli(*run, "datalog").stderr != ""


def test_outgrowing_the_limit_saves_the_last_whole_generation(cli, monkeypatch):
    monkeypatch.setattr(limits, "TILES", 60)
    run = ("run", "acorn", "--rule", "Seeds", "-n", 5000, "--engine", "compiled")
    result = cli(*run, "-o", "last.rle", status=2)
    saved = ll.load("last.rle")
    assert "memory limit" in result.stderr and 0 < saved.generation < 5000
    monkeypatch.undo()
    assert saved == compiled(ll.load("acorn", rule="Seeds"), saved.generation)


@pytest.mark.parametrize("board", ["plane", "torus"])
def test_ctrl_c_ends_a_long_run_quietly(board):
    soup = ["--random", "0.35", "--seed", "1", "--size", "3000x3000", "--board", board]
    command = [*COMMAND, "run", *soup, "-n", str(10**12), "--every", str(10**11), "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert (child.wait(60), child.stderr.read()) == (130, b"")


@pytest.mark.parametrize("kind", ["plane", "torus", "honeycomb"])
def test_worlds_convert_to_and_from_arrays(kind):
    world = ll.soup(0.6, (70, 9), board=kind)
    assert ll.from_array(world.to_array().astype(int), board=kind) == world
    with pytest.raises(ll.LifeLogicError, match="0 and 1"):
        ll.from_array(np.full((2, 2), 2))
