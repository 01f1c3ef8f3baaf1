"""Shifted tori and Klein bottles, tubes and strips: each command is right on them, or refuses."""

import re
import subprocess
from dataclasses import replace
from random import Random

import clingo
import pytest
from oracle import STEPS, arrive, bgolly, bgolly_states, drawn, moved, step

import life_logic as ll
from life_logic import Board, LifeLogicError, Program, World, limits
from life_logic.formats.golly import origin
from life_logic.formats.notation import board_of, suffix_of
from life_logic.formats.writing import written
from life_logic.transition.joins import joins_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

SHIFTED = ["T7+3,5", "T7-2,5", "T6,5+1", "T6,5-4", "K6*+1,5", "K5,6*+1"]
TINY = ["T2+1,1", "T1,3-1", "T3+1,2", "K2*+1,1", "K3,2*+1", "T0,1", "T2,0", "P0,1", "P2,0"]
ENDLESS = ["T0,6", "T5,0", "P0,5", "P6,0"]
ONE_OF_EACH = ["T7+3,5", "K5,6*+1", "T0,6", "P6,0"]
LIFE = ll.parse_rule("B3/S23")
GLIDER = drawn(".O. ..O OOO", 1, 1)


def soup(suffix, rule="B3/S23", seed=0):
    """On an endless side it lies astride the origin, and so in several tiles."""
    board, dice = board_of(suffix), Random(f"{suffix} {seed}")
    columns, rows = (range(1, side + 1) if side else range(-3, 4) for side in board.size)
    cells = {(column, row) for column in columns for row in rows if dice.random() < 0.45}
    return World(board, ll.parse_rule(rule), cells or {(1, 1)})


def in_golly(world, generations):
    return moved(bgolly("".join(written(world, "rle")), generations), *origin(world.board))


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("suffix", SHIFTED + TINY + ENDLESS)
def test_both_engines_give_bgollys_cells(suffix):
    for rule in "B3/S23", "B13/S01H", "B1c2-a3/S1e2i34":
        world = soup(suffix, rule)
        assert ll.advance(world, 2, engine="datalog").cells == in_golly(world, 2) == step(world, 2)
        assert ll.advance(world, 21, engine="compiled").cells == in_golly(world, 21)


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("suffix", ["T0,66", "T5,0", "P0,9", "P50,0", "T70+67,20", "K20,66*+1"])
def test_life_that_spreads_at_the_speed_of_light_gives_bgollys_cells(suffix):
    world = soup(suffix, "B12/S1")
    if not world.board.finite:  # a second soup, which the first meets after several layings
        far = (390, 0) if world.board.rows else (0, 390)
        world = replace(world, cells=world.cells | moved(world.cells, *far))
    assert ll.advance(world, 260, engine="compiled").cells == in_golly(world, 260)


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("suffix", ONE_OF_EACH)
def test_states_are_bgollys(suffix, tmp_path):
    world = soup(suffix, "345/2/4")
    ll.save(world, tmp_path / "a.rle")
    for engine, count in ("datalog", 3), ("compiled", 120):
        later = ll.advance(world, count, engine=engine)
        assert dict(later.states) == bgolly_states(tmp_path / "a.rle", count, later)


@pytest.mark.needs("bgolly")
def test_gollys_own_patterns_on_these_boards(golly_patterns):
    kinds = set()
    for path in sorted((golly_patterns / "Life/Bounded-Grids").glob("*.rle")):
        world = ll.load(path)
        if world.board.is_shifted or world.board.traits.endless:
            kinds.add(world.board.kind)
            # bgolly reads the file itself, with LifeHistory's odd states as the live cells.
            head, body = re.fullmatch(r"(?ms)(.*?^x =[^\n]*)\n(.*)", path.read_text()).groups()
            plain = body.translate(str.maketrans(".ABCDE", "bobobo"))
            text = f"{head.replace('LifeHistory', 'B3/S23')}\n{plain}"
            for engine, count in ("datalog", 2), ("compiled", 500):
                theirs = moved(bgolly(text, count), *origin(world.board))
                assert ll.advance(world, count, engine=engine).cells == theirs
    assert kinds == {"torus", "tube"}


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("size", ["x = 5, y = 4", "x = 0, y = 0", "x = 40, y = 4"])
@pytest.mark.parametrize(
    "suffix",
    [
        "T0,7",
        "p8,0",
        "T0",
        "T8+11,7",
        "T8-8,7",
        "T8+3",
        "K8*+4,7",
        "K8*+8,7",
        "K7*+1,8",
        "K8,8*-1",
        "T8+8,7+1",
    ],
)
def test_suffixes_and_placements_are_read_as_bgolly_reads_them(size, suffix):
    text = f"{size}, rule = B3/S234:{suffix}\nbo2bo$2ob2o$b3o$o2bo!\n"
    world = ll.loads(text)
    assert step(world, 12) == moved(bgolly(text, 12), *origin(world.board))


@pytest.mark.parametrize("suffix", SHIFTED + ENDLESS)
def test_every_format_that_keeps_a_board_keeps_these(suffix):
    world = soup(suffix)
    assert suffix_of(world.board) == f":{suffix}"
    for form in "rle", "macrocell", "facts", "json":
        assert ll.loads("".join(written(world, form))) == world
    assert ll.load("blinker", board=world.board).board == world.board


def test_the_joins_of_the_largest_shifted_torus():
    board = Board("torus", limits.BOARD_SIDE, limits.BOARD_SIDE, shift=(-12_345, 0))
    joins = joins_of(board, LIFE.grid).tolist()
    assert len(joins) == 4 * limits.BOARD_SIDE + 4
    assert all(arrive(board, column, row) == tuple(cell) for column, row, *cell in joins)


def test_the_command_line_names_the_boards(cli):
    shifted = cli(
        "run", "glider", "--board", "torus", "--size", "9x8", "--edge-shift", "-2,0", "--to", "rle"
    )
    assert "rule = B3/S23:T9-2,8" in shifted.stdout
    strip = cli("run", "blinker", "--board", "strip", "--size", "0x3", "-n", 0)
    assert strip.stdout == "Generation 0, population 3, top left [0,1]\n...\nOOO\n...\n"
    assert (
        "whose rows run from 1 to 3"
        in cli("run", "blinker", "--rule", "B3/S23:P0,3", "--at", "0,4", status=2).output
    )


# Long runs


def test_life_far_apart_on_a_tube_costs_only_the_stretches_that_have_it():
    world = World(Board("tube", 0, 8), LIFE, GLIDER | moved(GLIDER, 9 * 10**9, 0))
    assert ll.advance(world, 320, engine="compiled").cells == moved(world.cells, 80, 0)


@pytest.mark.parametrize("engine", ["datalog", "compiled"])
def test_laps_along_a_tube_are_skipped(engine):
    world = World(Board("tube", 5, 0), LIFE, GLIDER)
    assert ll.advance(world, 10**9 + 3, engine=engine).cells == moved(step(world, 3), 0, 10**9 // 4)


def test_laps_on_a_shifted_torus_keep_the_shift():
    world = World(Board("torus", 7, 6, shift=(2, 0)), LIFE, GLIDER)
    period = 4 * 7 * 6
    assert step(world, period) == world.cells
    assert ll.advance(world, 10**12).cells == step(world, 10**12 % period)


def test_the_limits_of_a_tube(monkeypatch):
    near_the_end = World(Board("tube", 0, 8), LIFE, moved(GLIDER, limits.COORDINATE - 100, 0))
    with pytest.raises(LifeLogicError, match="10,000,000,000"):
        ll.advance(near_the_end, 1_000, engine="compiled")
    monkeypatch.setattr(limits, "STRIP_LENGTH", 600)
    with pytest.raises(LifeLogicError, match="spread along more of the tube"):
        ll.advance(soup("T0,6", "B123/S012345678"), 1_000, engine="compiled")


def test_a_strips_wall_is_watched(cli, tmp_path):
    ll.save(World(Board("strip", 0, 60), LIFE, GLIDER), tmp_path / "a.rle")
    on_the_plane, first = GLIDER, 0
    while max(row for _, row in on_the_plane) <= 60:
        on_the_plane, first = step(World(Board(), LIFE, on_the_plane)), first + 1
    assert f"in generation {first};" in cli("run", tmp_path / "a.rle", "-n", 999, "--last").output
    ship = drawn(".O..O O.... O...O OOOO.", 1, 3)
    ll.save(World(Board("strip", 0, 9), LIFE, ship), tmp_path / "b.rle")
    flown = cli("run", tmp_path / "b.rle", "-n", "10^9", "--last").output
    assert "top left [-499999999,1]" in flown and "edge" not in flown


def test_identify():
    ship = ll.identify(World(Board("tube", 0, 6), LIFE, GLIDER))
    assert (ship.kind, ship.period, ship.displacement) == ("spaceship", 24, (6, 0))
    block = ll.identify(World(Board("strip", 0, 9), LIFE, moved(GLIDER, 0, 1)))
    assert block.kind == "still life"
    world = World(Board("torus", 7, 6, shift=(2, 0)), LIFE, GLIDER)
    period = ll.identify(world).period
    run = [world]
    for _ in range(period):
        run.append(replace(world, cells=step(run[-1])))
    assert [n for n in range(1, period + 1) if run[n].cells == world.cells] == [period]


# Questions, proofs and exports


@pytest.mark.parametrize("suffix", [*ONE_OF_EACH, "T0,2"])
def test_questions_and_explanations(suffix):
    world = soup(suffix)
    after, answers = step(world), ll.query(world, "next_alive(C)")
    assert {row["C"] for row in answers} == after and answers.complete
    beside = {row["C"] for row in ll.query(world, "neighbour([1, 1], D, C)")}
    arrivals = {arrive(world.board, 1 + x, 1 + y) for x, y in STEPS["square"]}
    assert beside == {cell for cell in arrivals if cell in world.board}
    for cell in (1, 1), (2, 1), (1, 2):
        assert ll.explain(world, cell, 1).state == (cell in after)


def test_a_question_about_a_whole_wall_is_not_called_complete():
    world = World(Board("strip", 0, 4), LIFE, GLIDER)
    helpers = 'roofed(C) <= neighbour(C, "n", D)\ntop(C) <= cell(C) & ~roofed(C)'
    assert not ll.query(world, "top(C)", helpers=helpers).complete
    column = ll.query(world, "dead([50, R])")
    assert [row["R"] for row in column] == [1, 2, 3, 4] and column.complete


@pytest.mark.needs("swipl")
@pytest.mark.parametrize("suffix", [*ONE_OF_EACH, "T2,0"])
def test_the_exports(suffix, tmp_path):
    world = soup(suffix)
    control = clingo.Control()
    control.add("base", [], ll.export(world, "clingo"))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        shown = next(iter(models)).symbols(shown=True)
    assert {tuple(n.number for n in one.arguments[0].arguments) for one in shown} == step(world)
    (tmp_path / "a.pl").write_text(ll.export(world, "prolog"))
    command = ["swipl", "-g", "run_lists(3)", "-t", "halt", tmp_path / "a.pl"]
    printed = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True)
    assert ll.loads(printed.stdout.splitlines()[-1]).cells == step(world, 3)


# It is Life, but for a cell that has no neighbour above it.
ROOFED = Program("""
roofed(C) <= neighbour(C, "n", D)
next_alive(C) <= neighbour_count(C, 3) & roofed(C)
next_alive(C) <= alive(C) & neighbour_count(C, 2)
""")


@pytest.mark.parametrize(
    ("suffix", "verdict"),
    [("P0,5", "different"), ("P5,0", "equal"), ("T0,5", "equal"), ("T7+3,5", "equal")],
)
def test_compare_and_prove_mind_where_the_walls_are(suffix, verdict):
    board = board_of(suffix)
    found = ll.compare(ROOFED, "B3/S23", board=board)
    assert found.verdict == verdict and str(found)
    [claim] = ll.prove("roofed(C) <= cell(C)", program=ROOFED, board=board)
    assert claim.verdict == ("proved" if verdict == "equal" else "refuted") and str(claim)


@pytest.mark.parametrize("suffix", [*ONE_OF_EACH, "T0,3"])
def test_a_counterexample_is_on_the_board_that_was_asked_for(suffix):
    board = board_of(suffix)
    found = ll.compare("B36/S23", "B3/S23", board=board)
    assert found.verdict == "different" and found.counterexample.start.board == board
    [claim] = ll.prove(":- is_born(C).", board=board)
    assert claim.verdict == "refuted" and claim.counterexample.world.board == board


def test_what_holds_on_every_plain_torus_is_not_promised_for_a_small_shifted_one():
    claim = 'neighbour(C, "n", C) <= neighbour(C, "ne", C)'
    [tori] = ll.prove(claim, board="torus")
    assert (tori.verdict, tori.covers) == ("proved", "tori (at least 3x3 if shifted)")
    [shifted] = ll.prove(claim, board=Board("torus", 5, 1, shift=(1, 0)))
    assert shifted.verdict == "refuted"


def test_a_parent_on_a_shifted_torus():
    world = ll.advance(soup("T7+3,5"))
    [parent] = ll.find_predecessor(world).worlds
    assert parent.board == world.board and step(parent) == world.cells


# Refusals

WRAPS_ITSELF = Program("""
next_alive([C, R]) <= cell([C, R]) & board_size(W, H) & (S == R % H + 1) & alive([C, S])
""")
FALLS = Program("next_alive([C, R]) <= cell([C, R]) & (S == R - 1) & alive([C, S])")
LINES_THE_WALL = Program("""
roofed(C) <= neighbour(C, "n", D)
next_alive(C) <= cell(C) & ~roofed(C)
""")


@pytest.mark.parametrize(
    ("suffix", "work", "words"),
    [
        ("T0,6", ll.census, "census cannot follow objects on the board 'tube 0x6'"),
        ("T7+3,5", ll.census, "census cannot follow objects on the board 'torus 7x5 shifted"),
        ("P0,5", ll.find_predecessor, "search cannot run on a strip"),
        ("P0,5", ll.crosscheck, "not checked on a tube, a strip"),
        ("T7+3,5", ll.crosscheck, "shifted edges"),
        ("T0,6", lambda world: ll.advance(world, engine="hashlife"), "this is a tube 0x6"),
        ("T0,6", lambda world: ll.advance(world, program=FALLS), "cannot run on the tube 0x6"),
        ("P0,5", lambda world: ll.advance(world, program=WRAPS_ITSELF), "an endless strip"),
        ("T7+3,5", lambda world: ll.advance(world, program=WRAPS_ITSELF), "of another board"),
        ("P0,5", lambda world: ll.advance(world, program=LINES_THE_WALL), "length of the strip"),
        ("P0,5", lambda world: ll.advance(soup("T0,6", "B0/S"), 999), "length of the tube"),
    ],
)
def test_refusals(suffix, work, words):
    with pytest.raises(LifeLogicError, match=words):
        work(soup(suffix))


def test_what_arithmetic_puts_beyond_a_strips_wall_is_lost():
    world = World(Board("strip", 0, 2), LIFE, {(0, 1), (5, 2)})
    for engine in "datalog", "compiled":
        assert ll.advance(world, program=FALLS, engine=engine).cells == {(0, 2)}
