"""The compiled engine gives exactly the Datalog engine's cells."""

import json
import re
import shutil
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from llvmlite import binding
from oracle import COMMAND, bgolly, moved, step
from random_programs import programs
from strategies import BOARD_KINDS, rules, seeds, worlds

import life_logic as ll
from life_logic import limits, resources
from life_logic.datalog.rulebook import program_for
from life_logic.engines.choice import Choice, engine_for
from life_logic.engines.compiled import machine, synthesis
from life_logic.engines.compiled.circuit import ZERO, Gate, gates_of, ones_and_mixed
from life_logic.engines.compiled.emit import Writer
from life_logic.engines.compiled.engine import CompiledEngine
from life_logic.engines.compiled.machine import Processor, host
from life_logic.engines.compiled.sharing import round_of
from life_logic.formats.golly import origin
from life_logic.formats.writing import written
from life_logic.language.program import open_program
from life_logic.transition.derivation import derived, forget_derivations
from life_logic.transition.joins import joins_of
from life_logic.transition.usable import why_not_local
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
    assume(why_not_local(program, world.rule, world.board) is None)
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
    engine = engine_for(world, choice=Choice("compiled"))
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
    engine, expected = engine_for(world, choice=Choice("compiled")), step(world, 400)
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
        engine = CompiledEngine(world.board, world.rule, program_for(world.rule), processor)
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
    engine = CompiledEngine(world.board, world.rule, None, processor)
    assert engine.advance(world, 21) == compiled(world, 21)


def test_a_gate_with_a_twin_in_the_next_row_is_worked_out_once():
    above, own, below = (Gate("cell", offset=(0, row)) for row in (-1, 0, 1))
    plan = round_of(ones_and_mixed(above, own, below))
    assert sorted(one.operation for one in plan.gates) == ["cell", "or", "xor", "xor"]
    assert sorted(one.operation for one in plan.kept) == ["cell", "xor"]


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


def test_every_formulation_of_life_gets_the_same_circuit():
    def wiring(name):
        transition = derived(open_program(name), ll.parse_rule("Life"))
        gates = gates_of(synthesis.circuit_for.__wrapped__(transition))
        return [(one.operation, one.offset, *map(gates.index, one.inputs)) for one in gates]

    assert wiring("life") == wiring("nine_cell_sum") == wiring("two_lines") != wiring("almost_life")


def test_a_wrong_circuit_is_never_used(monkeypatch):
    monkeypatch.setattr(synthesis, "circuits_for", lambda *arguments: [(ZERO,)])
    with pytest.raises(AssertionError, match="does not match"):
        synthesis.circuit_for.__wrapped__(derived(open_program("life"), ll.parse_rule("B3/S23")))


def test_editing_a_clause_changes_the_result_with_a_warm_cache(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path / "cache"))

    def population(text):
        Path("mine.dl").write_text(text)
        forget_derivations()
        printed = cli(
            "run",
            "row",
            "--program",
            "mine.dl",
            "--engine",
            "compiled",
            "--last",
            "--format",
            "json",
        )
        return json.loads(printed.stdout)["population"]

    text, life = open_program("two_lines").text, len(step(ll.load("row"), 4))
    assert population(text) == population(text) == life
    (entry,) = (tmp_path / "cache").glob("*.table")
    assert population(text.replace("Cell, 2", "Cell, 1")) != life
    other = next(path for path in entry.parent.glob("*.table") if path != entry)
    for damage in b"", b"\xff\x00", other.read_bytes(), entry.read_bytes().replace(b"A", b"B", 3):
        entry.write_bytes(damage)
        assert population(text) == life
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(entry / "not a folder"))
    assert population(text) == life


def test_a_program_edited_to_look_further_is_refused_with_a_warm_cache(monkeypatch, tmp_path):
    def run(way):
        (tmp_path / "mine.dl").write_text(f"next_alive(Cell) <= alive(Other) & {way}")
        options = ["--program", tmp_path / "mine.dl", "--engine", "compiled"]
        return subprocess.run([*COMMAND, "run", "glider", *options], capture_output=True, text=True)

    near = "neighbour(Cell, 'e', Other)"
    far = "neighbour(Cell, 'e', Next) & neighbour(Next, 'e', Other)"
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path))
    assert run(near).returncode == 0 and len(list(tmp_path.glob("*.local"))) == 1
    assert "2 steps away" in run(far).stderr and len(list(tmp_path.glob("*.local"))) == 1


def test_two_processes_share_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path))
    command = [*COMMAND, "run", "acorn", "-n", "5206", "--last", "--format", "csv"]
    command += ["--engine", "compiled"]
    children = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [child.communicate()[0].split()[-1] for child in children] == ["5206,633"] * 2
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".code", ".local", ".table"]


@pytest.mark.parametrize("engine", ["compiled", "hashlife"])
def test_only_code_that_knows_no_rule_is_cached_and_a_damaged_copy_is_not_run(
    monkeypatch, tmp_path, engine
):
    def population(rule):
        run = ["run", "acorn", "-n", "40", "--rule", rule, "--engine", engine, "--format", "csv"]
        printed = subprocess.run([*COMMAND, *run], capture_output=True, check=True).stdout
        return int(printed.split(b",")[-1])

    monkeypatch.setenv("LIFE_LOGIC_CACHE", str(tmp_path))
    for rule in "Life", "Seeds":
        assert population(rule) == len(step(ll.load("acorn", rule=rule), 40))
    (code,) = tmp_path.glob("*.code")
    code.write_bytes(code.read_bytes()[:-2000] + bytes(2000))
    assert population("Life") == len(step(ll.load("acorn"), 40))


def test_cached_code_is_keyed_by_all_the_source_that_writes_it(monkeypatch, tmp_path):
    package = Path(ll.__file__).parent
    for path in [*package.glob("engines/*/*kernel.py"), package / "engines/compiled/wiring.py"]:
        for module in re.findall(r"(?m)^from life_logic(\S*) import", path.read_text()):
            assert module[1:].replace(".", "/").startswith(machine._WRITERS_OF_CODE)
    shutil.copytree(package / "engines", tmp_path / "engines")
    monkeypatch.setattr(machine, "_PACKAGE", tmp_path)
    before = machine._source_of_the_writers.__wrapped__()
    (tmp_path / "engines/compiled/emit.py").write_text("# edited")
    assert machine._source_of_the_writers.__wrapped__() != before


def test_auto_keeps_small_jobs_on_pydatalog():
    for name in "glider", "small_exploder", "exploder", "row":
        engine = engine_for(ll.load(name), generations=20)
        engine.advance(ll.load(name), 20)
        assert engine.name == "datalog"
    assert engine_for(ll.load("acorn"), generations=5206).name == "compiled"


def test_a_long_job_on_pydatalog_says_why_once(cli, monkeypatch):
    Path("far.dl").write_text("next_alive([C, R]) <= alive([Far, R]) & (C == Far + 2)")
    run = ("run", "blinker", "--program", "far.dl", "--size", "60x60", "--last")
    notices = cli(*run).stderr
    assert notices.count("stays on pyDatalog") == 1 and "2 steps away" in notices
    assert "alive([Far, R])" in cli(*run, "--engine", "compiled", status=2).stderr
    monkeypatch.setattr(resources, "find_spec", lambda name: None)
    assert ".[all]" in cli("run", "blinker", "--engine", "compiled", status=2).stderr
    assert ".[all]" in cli("run", "blinker", "--rule", "B/S", "-n", 900, "--last").stderr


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
