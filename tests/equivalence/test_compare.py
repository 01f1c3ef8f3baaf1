"""Verdicts: never a false "equal", and always what they cover."""

import csv
import io
import json
import os
from collections import deque
from contextlib import closing
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from oracle import board_cells
from random_programs import programs
from random_prolog import prolog_programs
from strategies import BOARD_KINDS

import life_logic as ll
from life_logic.api.arguments import as_automaton
from life_logic.api.submissions import _marks_from
from life_logic.datalog.model import Model
from life_logic.language.built_in import open_program
from life_logic.processes import ProcessPool

COORDINATES = open_program("by_coordinates").text
TWO_LINES = open_program("two_lines").text
NARROW = COORDINATES.replace("& offset(Across, Down)", "& offset(Across, Down) & (ToColumn <= 30)")
TWO_STEPS = 'next_alive(C) <= neighbour(C, "e", A) & neighbour(A, "e", B) & alive(B)'
ISLANDS = """
wet([1, R]) <= alive([1, R])
wet(B) <= wet(A) & neighbour(A, D, B) & alive(B)
next_alive(C) <= wet(C)
"""


def every_world(board):
    cells = board_cells(board)
    subsets = (set(some) for n in range(len(cells) + 1) for some in combinations(cells, n))
    return [ll.World(board, ll.parse_rule("B3/S23"), subset) for subset in subsets]


@pytest.mark.parametrize(
    ("name", "covers"),
    [
        ("by_coordinates", "the plane and bounded boards"),
        ("in_prolog", "the plane and bounded boards"),
        ("with_accumulator", "every board"),
        ("through_time", "every board"),
    ],
)
def test_the_natural_formulations_are_proved_compiled_and_searched(name, covers):
    found = ll.compare(name, "B3/S23")
    assert (found.verdict, found.covers, str(found.rule)) == ("equal", covers, "B3/S23")
    assert "It rests on" in str(found) and ("does not cross a join" in str(found)) == (
        "and" in covers
    )
    assert ll.advance(ll.load("acorn"), 5206, program=name, engine="compiled").population == 633
    assert ll.find_still_life((2, 2), program=name).worlds[0].population == 4


def test_own_geometry_is_judged_on_a_torus_only_when_asked():
    assert ll.compare("by_coordinates", "B3/S23", board="torus").verdict == "different"
    assert ll.compare("by_coordinates", "in_prolog", board="torus").verdict == "equal"
    with pytest.raises(ll.LifeLogicError, match="joins for walls"):
        ll.advance(ll.load("glider", board="torus"), program="by_coordinates")


def test_one_wrong_neighbourhood_is_found_and_drawn():
    found = ll.compare(
        ll.Program(f"{COORDINATES}next_alive(C, R) <= (seen[C, R] == 8) & dead(C, R)"), "Life"
    )
    assert "1 of 512" in str(found) and "O O O\nO[.]O\nO O O" in str(found)


def test_a_program_that_is_right_only_on_narrow_boards():
    narrow = ll.Program(NARROW)
    assert ll.compare(narrow, "Life", board="bounded").verdict == "different"
    assert ll.compare(narrow, "Life", size=(30, 4)).covers == "the board 'bounded 30x4'"
    assert ll.compare(narrow, "Life", size=(31, 4)).verdict == "different"


def test_programs_that_look_two_steps_away_are_decided():
    by_sums = ll.Program("next_alive(C, R) :- alive(A, R), C is A - 2.")
    assert ll.compare(ll.Program(TWO_STEPS), by_sums).covers == "the plane and bounded boards"
    found = ll.compare(ll.Program(TWO_STEPS + " & ~alive(A)"), by_sums)
    assert found.verdict == "different" and len(found.as_json()["counterexample"]["cells"]) == 2


def test_only_neighbourhoods_that_can_occur_on_the_board_count():
    assert ll.compare("B36/S23", "B3/S23", size=(2, 9)).verdict == "equal"
    assert ll.compare("B36/S23", "B3/S23", size=(3, 3)).verdict == "different"
    assert ll.compare("B37/S23", "B3/S23", size=(2, 2), board="torus").verdict == "equal"
    printed = str(ll.compare("B35/S23", "B3/S23", size=(2, 9)))
    assert "#" in printed.partition("centre:")[2]


def test_with_a_size_any_program_is_proved_or_runs_out_of_time():
    one, other = ll.Program(ISLANDS), ll.Program(ISLANDS.replace("(A, D, B)", "(B, D, A)"))
    assert ll.compare(one, other).verdict == "undecided"
    assert ll.compare(one, other, size=(4, 3)).verdict == "equal"
    found = ll.compare(one, other, size=(30, 30), timeout=1)
    assert found.verdict == "undecided" and "ran out of time" in str(found)


@settings(max_examples=20)
@given(
    programs | prolog_programs,
    st.sampled_from(["B3/S23", "B/S", "B/S012345678"]) | programs,
    st.sampled_from([kind for kind in BOARD_KINDS[:-1] if kind != "honeycomb"]),
    st.sampled_from([(1, 1), (2, 2), (1, 4), (3, 2)]),
)
def test_a_verdict_for_a_board_is_that_of_trying_every_world(first, second, kind, size):
    note(f"{first.text}\n\n{getattr(second, 'text', second)}")
    board = ll.Board(kind, *((2, 2) if kind == "sphere" else size))
    assume("was_alive" not in first.text + getattr(second, "text", ""))

    def results(side):
        program = side if isinstance(side, ll.Program) else None
        rule = ll.parse_rule("B3/S23" if program else side)
        # A run would refuse some on a glued board.
        model = Model(as_automaton(board, rule, program).linked)
        return [model.next_states(replace(world, rule=rule)).cells for world in every_world(board)]

    expected = "equal" if results(first) == results(second) else "different"
    assert ll.compare(first, second, board=board).verdict == expected


@pytest.fixture
def submissions(cli):
    texts = {
        "=right.dl": TWO_LINES,
        "wrong.pl": "next_alive(C) :- neighbour_count(C, 3).",
        "broken.dl": "next_alive(C) <= alve(C)",
        "endless.dl": "+n(0)\nn(N + 1) <= n(N)\nnext_alive(C) <= alive(C) & n(N) & (N < 0)",
        "open.dl": TWO_LINES + "next_alive([4, 4]) <= neighbour_count([4, 4], 3)",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    return list(texts)


def test_marking_gives_each_file_a_row_whatever_the_others_do(cli, submissions):
    lines = cli(
        "compare", *submissions * 2, "Life", "--format", "json", status=1
    ).stdout.splitlines()
    rows = list(map(json.loads, lines))
    assert [row["file"] for row in rows] == submissions * 2
    assert [row["verdict"] for row in rows[:5]] == [
        "equal",
        "different",
        "refused",
        "refused",
        "undecided",
    ]
    assert rows[1]["rule"] == "B3/S3" and rows[1]["counterexample"]["alive"] is False
    assert "keeps growing" in rows[3]["detail"]


def test_a_file_that_kills_its_process_costs_the_others_nothing():
    def mark(file):
        if file == "fatal":
            os._exit(1)
        return {"file": file, "verdict": "equal"}, []

    files = ["first", "fatal", "third", "fourth"]
    with closing(ProcessPool(2)) as pool:
        rows = list(_marks_from(pool, mark, deque(files), 60))
    assert [row["file"] for row in rows] == files
    assert [row["verdict"] for row in rows] == ["equal", "undecided", "equal", "equal"]


def test_marking_as_a_table_and_for_a_spreadsheet(cli, submissions):
    right, wrong, broken, _, unsure = submissions
    assert "B3/S3" in cli("compare", right, wrong, "Life", status=1).stdout.splitlines()[3]
    cli("compare", right, unsure, "Life", status=3)
    printed = cli("compare", right, broken, "Life", "--format", "csv", status=2).stdout
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert [(row["file"], row["verdict"]) for row in rows] == [
        ("'=right.dl", "equal"),
        ("broken.dl", "refused"),
    ]
    assert not cli("compare", right, wrong, "B3/S2x", status=2).stdout
