"""The Prolog design in Datalog: fixtures, lists, fates and the driver."""

import dataclasses
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import ROOT, board_cells, drawn, moved, step, step_counts
from pyDatalog import Logic, pyDatalog, pyEngine
from strategies import counts, seeds, worlds

import life_logic as ll

BLINKER = [[2, 3], [3, 3], [4, 3]]
LIFE_DL = (ROOT / "rules/life.dl").read_text()


def run_of(name, generations):
    return [world.cells for world in ll.run(ll.load(name), generations, engine="datalog")]


def test_the_glider_moves_then_becomes_a_block():
    run = run_of("glider", 32)
    assert run[0] == drawn(".O. ..O OOO")
    assert run[4] == moved(run[0], 1, 1)
    assert run[30] != run[31] == run[32] == drawn("OO OO", 9, 9)


def test_the_small_exploder_becomes_four_beehives():
    run = run_of("small_exploder", 17)
    assert run[15] != run[16] == run[17]
    assert len(run[16]) == 24


def test_the_exploder_becomes_a_pulsar():
    run = run_of("exploder", 29)
    assert run[25] != run[28] and run[26] == run[29]
    assert sorted(map(len, run[26:29])) == [48, 56, 72]


def test_the_row_becomes_a_pentadecathlon():
    run = run_of("row", 17)
    assert run[1] != run[16] and run[2] == run[17]
    assert len(set(run[2:17])) == 15


@given(st.integers(1, 7), st.integers(1, 7), counts, counts, seeds)
def test_any_lists_on_any_board_match_the_plain_stepper(columns, rows, birth, survival, random):
    cells = {c for c in board_cells(ll.Board("bounded", columns, rows)) if random.random() < 0.5}
    for world in ll.life(columns, rows, cells, 2, birth, survival):
        assert world.cells == cells
        cells = step_counts(columns, rows, cells, birth, survival)


@given(worlds(kinds=["bounded", "torus", "sphere", "honeycomb"], sides=st.integers(1, 4)))
def test_each_cell_has_exactly_one_fate(world):
    fates = ll.query(world, "fate(Cell, Fate)")
    assert sorted(row["Cell"] for row in fates) == sorted(board_cells(world.board))
    assert {r["Cell"] for r in fates if r["Fate"] in ("is_born", "survives")} == step(world)


@pytest.mark.parametrize(
    "clause",
    [
        'next_alive(Cell) <= fate(Cell, "is_born")',
        'next_alive(Cell) <= fate(Cell, "survives")',
        'fate(Cell, "is_born") <= is_born(Cell)',
    ],
)
def test_removing_a_clause_changes_the_run(clause):
    glider = ll.load("glider")
    assert ll.advance(glider, program=ll.Program(LIFE_DL)) == ll.advance(glider)
    assert ll.advance(glider, program=ll.Program(LIFE_DL.replace(clause, ""))) != ll.advance(glider)


def test_the_rule_files_paste_into_plain_pydatalog():
    files = ["life", "counting", "neighbours", "grids/square", "boards/bounded"]
    facts = "+size(5, 5)\n+birth_config(3)\n+survival_config(2)\n+survival_config(3)\n"
    Logic()
    pyDatalog.load("\n".join((ROOT / f"rules/{name}.dl").read_text() for name in files))
    pyDatalog.load(facts + "".join(f"+alive({cell})\n" for cell in BLINKER))
    assert {cell for (cell,) in pyDatalog.ask("next_alive(Cell)").answers} == drawn("O O O", 3, 2)


def test_a_run_is_lazy_and_its_worlds_are_immutable():
    first, second = islice(ll.life(5, 5, BLINKER, 10**12, [3], [2, 3]), 2)
    assert str(first) == ".....\n.....\n.OOO.\n.....\n....."
    assert second.generation == 1 and len({first, second}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.generation = 5
    assert not hasattr(first.cells, "add")


def test_runs_interleave_without_touching_each_other():
    life, seeds_rule = ll.load("glider"), ll.load("row", rule="B2/S")
    for n, (one, other) in enumerate(zip(ll.run(life, 3), ll.run(seeds_rule, 3), strict=True)):
        assert (one.cells, other.cells) == (step(life, n), step(seeds_rule, n))


def test_runs_in_threads_do_not_touch_each_other():
    starts = [ll.load("row", rule=rule) for rule in ("B3/S23", "B2/S", "B36/S23", "B3/S012")]
    together = threading.Barrier(len(starts))

    def last_of(world):
        together.wait()
        return ll.advance(world, 5, engine="datalog").cells

    with ThreadPoolExecutor(len(starts)) as pool:
        assert list(pool.map(last_of, starts)) == [step(world, 5) for world in starts]


def test_a_run_can_move_to_another_thread():
    run = ll.run(ll.load("glider"), 2)
    next(run), next(run)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(next, run).result().cells == step(ll.load("glider"), 2)


def test_the_callers_own_pydatalog_is_left_alone(monkeypatch):
    Logic()
    pyDatalog.load("+alive('mine')\nnext_alive(X) <= alive(X)")
    monkeypatch.setitem(pyEngine.Python_resolvers, "birth_config/1", lambda n: iter([(1,)]))
    for world in ll.run(ll.load("glider"), 2):
        assert world.population == 5
        assert pyDatalog.ask("next_alive(X)").answers == [("mine",)]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((5, 5, [[6, 1]], 1, [3], [2]), r"\[6,1\] is off"),
        ((0, 5, [], 1, [3], [2]), "smallest is 1x1"),
        ((5, 5, [], -1, [3], [2]), "0 or more"),
        ((5, 5, [], 1, [9], [2]), "count 9"),
        ((5, 5, [], 1, [3], [-1]), "count -1"),
        ((5, 5, [[1]], 1, [3], [2]), "not a cell"),
        ((5, 5, [[1.5, 2]], 1, [3], [2]), "whole number"),
        ((5, 5, None, 1, [3], [2]), "must be a list"),
        ((5, 5, [], 1, 3, [2]), "must be a list"),
        (("5", 5, [], 1, [3], [2]), "whole number"),
    ],
)
def test_bad_arguments_raise_our_error_at_the_call(arguments, words):
    with pytest.raises(ll.LifeLogicError, match=words):
        ll.life(*arguments)
