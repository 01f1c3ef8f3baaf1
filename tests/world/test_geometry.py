"""Grids, boards and rule notation, against the plain stepper and against bgolly."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import STEPS, bgolly, board_cells, cornered, drawn, moved, step
from strategies import BOARD_KINDS, rules, worlds

import life_logic as ll
from life_logic import limits
from life_logic.formats.golly import origin
from life_logic.formats.notation import parse_rule
from life_logic.formats.writing import written
from life_logic.world import FLAT_GRIDS
from life_logic.world.grids import grid_named, symmetries

GOLLY_BOARDS = [kind for kind in BOARD_KINDS if kind != "honeycomb"]


@settings(max_examples=150)
@given(worlds())
def test_datalog_matches_the_plain_stepper_everywhere(world):
    assert ll.advance(world, 2, engine="datalog").cells == step(world, 2)


@pytest.mark.needs("bgolly")
@settings(max_examples=150)
@given(worlds(kinds=GOLLY_BOARDS, birth_on_0=False))
def test_bgolly_reads_our_rle_and_gets_the_same_cells_in_the_same_places(world):
    theirs = bgolly("".join(written(world, "rle")), 3)
    assert ll.advance(world, 3, engine="datalog").cells == moved(theirs, *origin(world.board))


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize(
    "rule",
    [
        "B2-a/S12",
        "B3/S2-i34q",
        "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
        "B13/S012V",
        "34/2H",
    ],
)
@pytest.mark.parametrize(
    "header",
    ["x = 5, y = 4, rule = {}", "x = 5, y = 4, rule = {}:K9,8", "x = 0, y = 0, rule = {}:T8,7"],
)
def test_we_read_rules_and_placements_as_bgolly_does(rule, header):
    text = header.format(rule) + "\nbo2bo$2ob2o$b3o$o2bo!\n"
    world = ll.loads(text)
    assert ll.advance(world, 4).cells == moved(bgolly(text, 4), *origin(world.board))


@pytest.mark.parametrize("grid", FLAT_GRIDS)
def test_the_grid_files_and_the_notation_agree_on_directions(grid):
    found = ll.query(ll.load("blinker", grid=grid), "step(D, X, Y)")
    assert {row["D"]: (row["X"], row["Y"]) for row in found} == grid.steps
    assert {(row["X"], row["Y"]) for row in found} == set(STEPS[grid])


@pytest.mark.parametrize(("grid", "count"), [("square", 8), ("hex", 12), ("von-neumann", 8)])
def test_a_grids_symmetries_are_all_that_keep_its_steps(grid, count):
    assert len(symmetries(grid_named(grid))) == count
    for symmetry in symmetries(grid_named(grid)):
        assert set(map(symmetry.image, STEPS[grid])) == set(STEPS[grid])


def test_the_honeycomb_is_a_rectangle_on_screen():
    world = ll.soup(1, (3, 4), board="honeycomb")
    assert (
        {row["C"] for row in ll.query(world, "cell(C)")}
        == world.cells
        == set(board_cells(world.board))
    )
    assert str(world) == "O O O\n O O O\nO O O\n O O O"


def test_hex_text_puts_neighbours_next_to_each_other():
    assert str(ll.load("hex_ring")) == "  O O .\n O . O\n. O O"


def test_the_planes_heading_says_where_the_grid_is(cli):
    assert (
        cli("run", "blinker", "-n", 1, "--last").stdout
        == "Generation 1, population 3, top left [1,-1]\nO\nO\nO\n"
    )


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        *(
            (text, "B3/S23")
            for text in [
                "b3s23",
                "S23/B3",
                "s23b3",
                "B3/23",
                "23/3",
                "2,3/3",
                "B33/S32",
                " b3 / s23 ",
                "life",
            ]
        ),
        *((text, "B2/S") for text in ["B2", "/2", "Seeds"]),
        ("3/23", "B23/S3"),
        ("1,2,3/4,5", "B45/S123"),
        ("34/2h", "B2/S34H"),
        ("day and night", "B3678/S34678"),
        ("B2cekin/S12", "B2-a/S12"),
        ("MAPFAMgVwhXAP4AP4B+gH4A6A", "B2o/S2m34H"),
        ("MAPFhRoKGgogABoQICAgIAAAA==", "B2/S2-mH"),
        ("MAPFhRgKUgpgBYoQYCWgJYAaA", "B2-p/S2-m4H"),
        ("MAPARcQfgR+AP4AfyDuCPqAwQ", "B3o/S234-o6H"),
    ],
)
def test_spellings(text, rule):
    assert str(ll.parse_rule(text)) == rule


@given(st.sampled_from(FLAT_GRIDS).flatmap(rules))
def test_every_rule_reads_back_from_its_name_and_its_map(rule):
    assert ll.parse_rule(str(rule)) == ll.parse_rule(rule.map_string()) == rule


def test_hex_map_order():
    assert ll.advance(ll.loads("x=1,y=1,rule=MAPAAAAAAAAAACAAAAAAAAAAA\no!")).cells == {(0, -1)}


@pytest.mark.parametrize(
    ("suffix", "board"),
    [
        ("t10", "torus 10x10"),
        ("K10,8", "klein 10x8"),
        ("K10*,8", "klein-top 10x8"),
        ("S7", "sphere 7x7"),
        ("P3,4", "bounded 3x4"),
    ],
)
def test_board_suffixes(suffix, board):
    assert str(parse_rule(f"B3/S23:{suffix}")[1]) == board


def test_the_applets_rule_takes_the_grid_in_use():
    assert str(ll.load("blinker", size=(62, 40), board="honeycomb", rule="2,3/3").rule) == "B3/S23H"
    assert str(ll.load("hex_pair", rule="1,2,3/4,5").rule) == "B45/S123H"


def test_a_picture_is_centred_on_a_finite_board():
    assert ll.load("blinker", size=(5, 5)).cells == drawn("OOO", 2, 3)
    assert (
        cornered(ll.load("hex_ring", size=(4, 3), board="honeycomb").cells)
        == ll.load("hex_ring").cells
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--rule B9/S", "count 9"),
        ("--rule B7/S2H", "hex grid has 6"),
        ("--grid von-neumann --birth 5", "has 4 neighbours"),
        ("--rule B1a/S", "only the letters c, e"),
        ("--rule B2a/SV", "no letters"),
        ("--rule 23", "Cannot read the rule"),
        ("--rule B3_S23", "in place of _"),
        ("--rule /2/300", "cannot have 300 states"),
        ("--rule HighLif", "Did you mean HighLife?"),
        ("--rule MAPabc", "damaged"),
        ("--rule B3/S23:T30+7,20+1", "Only one pair"),
        ("--rule B3/S23:K8+1,8*", "along its reversed edges"),
        ("--rule B3/S23:C6+1,5", "cannot be shifted"),
        ("--rule B3/S23:T0,68+1", "cannot be shifted"),
        ("--rule B3/S23:K0,68", "has no cells"),
        ("--board klein --size 6x6 --edge-shift 1,0", "only be shifted by 0,1"),
        ("--edge-shift 1,0", "Give --board and --size"),
        ("--board tube --size 6x6", "Give 0 for its length"),
        ("--board strip", "needs a size"),
        ("--rule B3/S23:K5*,5*", "stray *"),
        ("--rule B3/S23:S10,9", "must be square"),
        ("--rule B3/S23 --birth 2", "contradicts"),
        ("--rule B2/S34H --grid square", "contradicts"),
        ("--rule B3/S23:T9,9 --size 8x8", "contradicts"),
        ("--rule B3/S23:T9,9 --board bounded", "contradicts"),
        ("--board honeycomb --size 9x9 --grid square", "hexagons"),
        ("--board plane --size 9x9", "no size"),
        ("--board torus", "needs a size"),
        ("--size 99999x5", "limit is 32,768"),
    ],
)
def test_refusals_say_which(cli, options, words):
    assert words in cli("run", "blinker", *options.split(), status=2).stderr


@pytest.mark.parametrize("rule", ["B2/S34H", "B2o/S2m34H"])
@pytest.mark.parametrize("kind", BOARD_KINDS[:-1])
def test_the_work_follows_the_live_cells_and_not_the_board(kind, rule, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_MOST", 50_000)
    world = ll.World(ll.Board(kind, 1000, 1000), ll.parse_rule(rule), {(1, 1), (2, 1), (2, 2)})
    near = ll.World(ll.Board(kind, 9, 9), world.rule, world.cells)
    assert ll.advance(world, engine="datalog").population == len(step(near))
