"""Slips are planted in Life, and must be named: from a program's steps, and from its clauses."""

import json
import re
from pathlib import Path
from random import Random

import pytest
from oracle import COMPASS, board_cells, step

import life_logic as ll
from life_logic.automaton import Automaton
from life_logic.crosscheck.diagnosis import Step, diagnosis
from life_logic.crosscheck.trace import Reference

OURS = Reference(Automaton.built_in, is_tabulated=True)
DIAGONALS = [at for at in COMPASS if 0 not in at]
ORTHOGONALS = [at for at in COMPASS if 0 in at]


def soups(kind):
    random, board = Random(1), ll.Board() if kind == "plane" else ll.Board(kind, 9, 7)
    room = board_cells(ll.Board("bounded", 9, 7))
    return [
        ll.World(board, ll.parse_rule("Life"), {cell for cell in room if random.random() < density})
        for density in (0.2, 0.3, 0.4, 0.5, 0.6, 0.8)
    ]


def counting(offsets, wraps=False, birth=(3,), survival=(2, 3)):
    def stepper(world):
        def is_alive(x, y):
            return (((x - 1) % 9 + 1, (y - 1) % 7 + 1) if wraps else (x, y)) in world.cells

        room = board_cells(world.board) or [(x, y) for x in range(-2, 13) for y in range(-2, 11)]
        return {
            (x, y)
            for x, y in room
            if sum(is_alive(x + dx, y + dy) for dx, dy in offsets)
            in (survival if (x, y) in world.cells else birth)
        }

    return stepper


def said_of(stepper, kind="bounded"):
    return diagnosis([Step(soup, frozenset(stepper(soup))) for soup in soups(kind)], OURS)


def without(*offsets):
    return [at for at in COMPASS if at not in offsets]


MISCOUNTS = [
    (COMPASS + DIAGONALS, "each diagonal neighbour is counted twice"),
    (COMPASS + ORTHOGONALS, "each orthogonal neighbour is counted twice"),
    (COMPASS * 2, "each neighbour is counted twice"),
    (ORTHOGONALS, "no diagonal neighbour is counted"),
    (DIAGONALS, "no orthogonal neighbour is counted"),
    (without((-1, -1), (0, -1), (1, -1)), "no neighbour in the row above is counted"),
    (without((1, 1)), "the neighbour at se (1,1) is never counted"),
    ([*COMPASS, (0, 0)], "counting a cell among its own neighbours"),
    ([*ORTHOGONALS, (0, 0)], "no diagonal neighbour is counted, and a cell is counted among"),
    ([*without((1, 1)), (-1, 1)], "sw (-1,1) twice, and never se (1,1)"),
    ([*without((1, 1)), (2, 1)], "the cell at (2,1), which is no neighbour, and never se (1,1)"),
]


@pytest.mark.parametrize(("offsets", "words"), MISCOUNTS)
def test_a_miscount_is_named_from_steps(offsets, words):
    for kind in "bounded", "torus", "plane":
        said = said_of(counting(offsets, wraps=kind == "torus"), kind)
        assert words in said.lower() and "edge" not in said
    said = said_of(counting(offsets, wraps=True))
    assert said.startswith("It wraps round its edges, as a torus does. ") and words in said.lower()


@pytest.mark.parametrize("seed", range(8))
def test_any_weighting_is_told_truly(seed):
    random = Random(seed)
    weights = {at: random.choice([0, 1, 1, 1, 2]) for at in COMPASS}
    said = said_of(counting([at for at in COMPASS for _ in range(weights[at])]))
    told = dict.fromkeys(COMPASS, 1)
    for phrase in said.split(", and "):
        offsets = [(int(x), int(y)) for x, y in re.findall(r"\((-?\d),(-?\d)\)", phrase)]
        if "same row" in phrase or "same column" in phrase:
            offsets = [at for at in ORTHOGONALS if bool(at[0]) == ("row" in phrase)]
        told |= dict.fromkeys(offsets, 2 if "twice" in phrase else 0)
    assert told == weights, said


def test_other_lists_are_put_in_words():
    assert said_of(counting(COMPASS, birth=(3, 6))).endswith(
        "B36/S23 (HighLife), for the counts that came up: a dead cell with 6 neighbours is born too"
    )
    assert said_of(counting(COMPASS, survival=(1, 3, 4))).endswith(
        "a live cell with 1 or 4 neighbours survives too, and a live cell with 2 neighbours dies"
    )


@pytest.mark.parametrize(
    ("kind", "place", "words"),
    [
        ("bounded", lambda x, y: (y, x), "rows and columns swapped"),
        ("bounded", lambda x, y: (10 - x, y), "mirrored left to right"),
        ("bounded", lambda x, y: (x, 8 - y), "mirrored top to bottom"),
        ("bounded", lambda x, y: (10 - x, 8 - y), "turned half round"),
        ("bounded", lambda x, y: (8 - y, x), "a quarter clockwise"),
        ("torus", lambda x, y: (y, 10 - x), "a quarter anticlockwise"),
        ("bounded", lambda x, y: (8 - y, 10 - x), "from bottom left to top right"),
        ("bounded", lambda x, y: (x - 1, y - 1), "1 left and 1 up"),
        ("bounded", lambda x, y: (x + 2, y) if x < 8 else None, "moved by (2,0): 2 right"),
        ("torus", lambda x, y: (x, y % 7 + 1), "1 down, round the edges"),
        ("plane", lambda x, y: (x + 5, y - 3), "5 right and 3 up"),
        ("plane", lambda x, y: (-y, x), "a quarter clockwise"),
        ("plane", lambda x, y: (4 - x, y), "left to right) and then moved by (4,0)"),
    ],
)
def test_a_result_in_the_wrong_place(kind, place, words):
    assert words in said_of(lambda world: {place(*c) for c in step(world)} - {None}, kind)


def test_an_inverted_result_and_one_that_nothing_explains():
    inverted = said_of(lambda world: set(board_cells(world.board)) - step(world))
    assert inverted.endswith("with alive and dead exchanged")
    assert said_of(lambda world: step(world) ^ {(4, 4)}) == ""


def in_clauses(offsets, head="next_alive(X, Y)"):
    facts = "".join(f"offset({n}, {x}, {y}).\n" for n, (x, y) in enumerate(offsets))
    return f"""{facts}
seen(X, Y, K) :- cell(X, Y), offset(K, I, J), A is X + I, B is Y + J, alive(A, B).
around(X, Y, N) :- cell(X, Y), aggregate_all(count, seen(X, Y, _), N).
{head} :- around(X, Y, N), ( N =:= 3 ; N =:= 2, alive(X, Y) ).
"""


@pytest.mark.parametrize(("offsets", "words"), [MISCOUNTS[i] for i in (0, 7, 10)])
def test_a_miscount_is_named_from_clauses(cli, offsets, words):
    Path("mine.pl").write_text(in_clauses(offsets))
    found = ll.compare("mine.pl", "B3/S23")
    assert words in str(found) and words in found.as_json()["detail"]
    assert words in found.as_json()["diagnosis"].lower()


def test_clauses_that_turn_their_result(cli):
    Path("mine.pl").write_text(in_clauses(COMPASS, "next_alive(Y, X)"))
    assert "rows and columns swapped" in ll.compare("mine.pl", "B3/S23", size=(5, 5)).diagnosis


def test_the_marking_table_has_words_and_no_map_string(cli):
    Path("mine.pl").write_text(in_clauses(without((1, 1))))
    command = ["compare", "mine.pl", "B2ak3e/S1c2-cn3e", "B36/S23", "B3/S23"]
    rows = [re.split(r"  +", row) for row in cli(*command, status=1).stdout.splitlines()[2:]]
    assert rows[0][2:] == ["-", "the neighbour at se (1,1) is never counted"]
    assert rows[1][2:] == ["-", "each diagonal neighbour is counted twice"]
    assert rows[2][2] == "B36/S23" and rows[2][-1] == "leaves the centre alive"
    marks = list(map(json.loads, cli(*command, "--format", "json", status=1).stdout.splitlines()))
    assert marks[0]["rule"].startswith("MAP") and "6 neighbours is born" in marks[2]["diagnosis"]
