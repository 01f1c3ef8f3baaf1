"""HashLife gives the tile engine's cells, at generations that no other engine reaches."""

import json
import os
import pty
import select
import signal
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding
from oracle import COMMAND, bgolly, bgolly_population, moved, step
from strategies import worlds

import life_logic as ll
from life_logic import limits
from life_logic.api.arguments import resolved
from life_logic.automaton import Automaton
from life_logic.engines.choice import AUTO, engine_for
from life_logic.engines.circuit.machine import Processor
from life_logic.engines.compiled import HashLifeEngine
from life_logic.engines.hashlife.store import Store
from life_logic.language.built_in import open_program

GUN = ll.load("gosper_gun")


def hashlife(world, generations, **options):
    return ll.advance(world, generations, engine="hashlife", **options)


def tiles(world, generations, **options):
    return ll.advance(world, generations, engine="compiled", **options)


@pytest.fixture
def collections(monkeypatch):
    """A list with an item for each collection of garbage."""
    made, collect = [], Store._collect
    monkeypatch.setattr(Store, "_collect", lambda *given: made.append(collect(*given)))
    return made


@settings(max_examples=20)
@given(worlds(kinds=["plane"]), st.lists(st.integers(1, 70), min_size=1, max_size=3))
def test_any_rule_and_grid_in_strides_of_any_length(world, strides):
    engine = HashLifeEngine(Automaton.built_in(world.board, world.rule))
    for stride in strides:
        expected, world = tiles(world, stride), engine.advance(world, stride)
        assert world == expected


def test_a_cap_so_small_that_it_collects_all_the_time(collections):
    for rule, seed in product(["Life", "B2/S34H", "tlife"], range(5)):
        world = ll.soup(0.4, (190, 170), board="plane", rule=rule, seed=seed)
        count = 301 + 66 * seed
        assert hashlife(world, count, max_memory=0.15) == tiles(world, count)
    assert len(collections) > 100


def test_a_step_that_is_given_up_again_and_again_is_still_right(collections):
    world = start = ll.soup(0.4, (200, 200), board="plane")
    engine, calls = HashLifeEngine(Automaton.built_in(world.board, world.rule), megabytes=0.6), 0
    while world.generation < 1024:
        world, calls = engine.advance(world, 1024 - world.generation, seconds=0), calls + 1
    assert world == tiles(start, 1024) and calls > 50 and collections


@pytest.mark.parametrize("program", ["brians_brain", "three_back", "by_coordinates"])
def test_a_program_of_ones_own_even_with_a_memory(program):
    world = tiles(ll.soup(0.3, (40, 40), board="plane"), 2, program=program)
    later = hashlife(hashlife(world, 37, program=program), 64, program=program)
    assert later == tiles(world, 101, program=program) and later.cells


def test_a_processor_without_wide_vectors():
    plain = Processor("x86-64" if "x86" in binding.get_process_triple() else "generic", "", 2)
    engine = HashLifeEngine(Automaton.built_in(GUN.board, GUN.rule), processor=plain)
    assert engine.advance(GUN, 333).cells == step(GUN, 333)


def test_editing_a_clause_changes_the_result_with_warm_caches_too(cli):
    def population(text):
        Path("mine.dl").write_text(text)
        run = ("run", "acorn", "--program", "mine.dl", "-n", 100, "--engine", "hashlife")
        return int(cli(*run, "--last", "--format", "csv").stdout.split(",")[-1])

    text = open_program("two_lines").text
    edited = text.replace("Cell, 2", "Cell, 1")
    life, other = (len(step(ll.load("acorn", rule=rule), 100)) for rule in ("Life", "B3/S13"))
    assert [population(one) for one in (text, edited, text, edited)] == [life, other] * 2
    assert life != other


def test_numbers_of_any_size_are_exact(cli):
    glider = ll.load("free_glider")
    printed = json.loads(
        cli("run", "free_glider", "-n", "10^30", "--last", "--format", "json").stdout
    )
    assert printed["generation"] == 10**30
    assert set(map(tuple, printed["cells"])) == moved(glider.cells, 10**30 // 4, 10**30 // 4)
    # The gun repeats every 30 generations, and has then added a glider of 5 cells.
    periods, rest = divmod(2**200 + 1, 30)
    assert hashlife(GUN, 2**200 + 1).population == len(step(GUN, 30 + rest)) + 5 * (periods - 1)


@pytest.mark.needs("bgolly")
def test_a_run_goes_on_from_its_macrocell_file_here_and_in_golly(cli):
    cli("run", "gosper_gun", "-n", "2^39", "-o", "half.mc")
    cli("run", "half.mc", "-n", "2**39", "-o", "whole.mc")
    assert ll.load("whole.mc") == hashlife(GUN, 2**40)
    assert ll.load("whole.mc").population == bgolly_population("half.mc", 2**40) == 183_251_938_004


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("rule", ["W22", "W30", "w110"])
def test_a_one_dimensional_rule_is_drawn_as_golly_draws_it(rule):
    text = f"x = 4, y = 1, rule = {rule}\n2obo!"
    assert hashlife(ll.loads(text), 40).cells == bgolly(text, 40)


@pytest.mark.parametrize("count", ["2^", "2^-1", "1.5", "2^99999", "9e9999", "-3", "2^3^4"])
def test_a_count_that_is_no_number_or_beyond_the_limit(cli, count):
    assert "-n" in cli("run", "glider", "-n", count, status=2).stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["glider"], "bounded"),
        (["acorn", "--rule", "3D4,5/5"], "cube"),
        (["acorn", "--rule", "B03/S23"], "birth on 0"),
        (["acorn", "--max-memory", "0"], "megabytes"),
        (["acorn", "--max-memory", "lots"], "8G"),
    ],
)
def test_what_it_cannot_run_is_refused_by_name(cli, options, words):
    done = cli("run", *options, "--engine", "hashlife", status=2)
    assert words in done.stderr and not done.stdout


def test_past_the_cap_the_last_whole_generation_is_saved(cli):
    run = ("run", "acorn", "--rule", "Seeds", "-n", "2^30", "--engine", "hashlife")
    done = cli(*run, "--max-memory", "500K", "-o", "last.mc", status=2)
    saved = ll.load("last.mc")
    assert "--max-memory" in done.stderr and f"Generation {saved.generation}, the" in done.stderr
    assert saved.generation > 100 and saved == tiles(
        ll.load("acorn", rule="Seeds"), saved.generation
    )


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_a_cap_under_which_results_are_dropped_as_fast_as_they_are_found(cli, engine):
    run = ("run", "gosper_gun", "-n", "10^50", "--engine", engine, "-o", "last.mc")
    assert "memory limit of 0.3 MB" in cli(*run, "--max-memory", 0.3, status=2).stderr
    saved = ll.load("last.mc")
    assert saved.generation > 1000 and saved == hashlife(GUN, saved.generation)


def test_the_cap_is_lowered_to_what_ulimit_leaves(monkeypatch):
    little = SimpleNamespace(room=lambda: 3)
    monkeypatch.setattr("life_logic.engines.hashlife.universe.address_space", little)
    with pytest.raises(ll.LimitError, match=r"limit of 1 MB\. Raise ulimit -v"):
        hashlife(ll.load("acorn", rule="Seeds"), 2**30)


def test_auto_does_not_leave_a_goal_to_the_tiles_that_they_cannot_reach():
    soup = ll.soup(0.4, (400, 400), board="plane")
    with pytest.raises(ll.LimitError, match="max_memory"):
        ll.advance(soup, 10**50, max_memory=0.1)


def test_progress_shows_and_ctrl_c_ends_a_long_step():
    soup = ["--random", "0.4", "--seed", "1", "--size", "2000x2000", "--board", "plane"]
    command = [*COMMAND, "run", *soup, "-n", "2^40", "--last", "--engine", "hashlife"]
    screen, terminal = pty.openpty()
    environment, shown = os.environ | {"TERM": "xterm", "COLUMNS": "120"}, b""
    with subprocess.Popen(command, stderr=terminal, env=environment) as child:
        while b"of 1,099,511,627,776" not in shown and select.select([screen], [], [], 60)[0]:
            shown += os.read(screen, 4096)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130 and b"of 1,099,511,627,776" in shown
    os.close(screen)
    os.close(terminal)


def test_auto_ends_a_gun_on_hashlife_and_keeps_chaos_on_tiles():
    engine = engine_for(*resolved(GUN, None), generations=10**6)
    assert engine.advance(GUN, 10**6) == hashlife(GUN, 10**6) and engine.name == "hashlife"
    soup = ll.soup(0.4, (300, 300), board="plane")
    assert engine_for(*resolved(soup, None), generations=1000).name == "compiled"


def test_auto_changes_over_when_an_engine_is_out_of_room(monkeypatch):
    soup = ll.soup(0.4, (900, 900), board="plane")
    engine = engine_for(
        *resolved(soup, None), choice=replace(AUTO, megabytes=0.1), generations=10**6
    )
    assert engine.name == "hashlife"
    assert engine.advance(soup, 100) == tiles(soup, 100) and engine.name == "compiled"

    near_the_limit = replace(GUN, cells=moved(GUN.cells, limits.COORDINATE - 60, 0))
    expected = moved(step(GUN, 400), limits.COORDINATE - 60, 0)
    assert list(ll.run(near_the_limit, 400, every=10))[-1].cells == expected

    monkeypatch.setattr(limits, "TILES", 60)
    with pytest.raises(ll.LimitError, match="max_memory") as refusal:
        ll.advance(ll.load("acorn", rule="Seeds"), 5000, max_memory=0.5)
    monkeypatch.undo()
    last = refusal.value.world
    assert last == tiles(ll.load("acorn", rule="Seeds"), last.generation)


FAR = 30 * 4 * 10**17
"""So many generations on, the gun is as it was, and its first glider is a quarter as far away."""


@pytest.mark.parametrize("program", [None, "with_accumulator", "through_time"])
def test_named_cells_are_explained_and_asked_about_far_into_a_run(program):
    early, late = tiles(GUN, 240), hashlife(GUN, 240 + FAR)
    leader = max(early.cells, key=sum)
    for (x, y), way in (leader, FAR // 4), ((leader[0] - 1, leader[1]), FAR // 4), ((0, 4), 0):
        lives = (x, y) in step(early)
        found = ll.explain(late, (x + way, y + way), 1, program=program)
        assert found.alive == lives and found.generation == FAR + 241
        question = "next_alive([{0}, {1}]) & neighbour_count([{0}, {1}], N)"
        answers = ll.query(late, question.format(x + way, y + way), program=program)
        assert answers == ll.query(early, question.format(x, y), program=program)
        assert bool(answers) == lives


def test_the_commands_trace_back_from_far_into_a_run(cli):
    x, y = max(step(GUN, 240), key=sum)
    cell, count = f"{x + FAR // 4},{y + FAR // 4}", FAR + 240
    proof = cli("explain", "gosper_gun", cell, "-n", count, "--depth", 2).stdout
    assert "is alive" in proof.splitlines()[0] and f"{count - 3}" in proof.replace(",", "")
    assert cli("query", "gosper_gun", f"alive([{cell}])", "-n", count).stdout == "true\n"
    refusal = cli("query", "gosper_gun", "is_born(Cell)", "-n", count, status=2).stderr
    assert "Name the cells" in refusal
