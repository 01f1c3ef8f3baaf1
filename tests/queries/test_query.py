"""Questions: both syntaxes, helpers, recursion, aggregates, and the truth about the plane."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from oracle import COMPASS, cornered, moved, step
from random_programs import programs
from random_prolog import prolog_programs
from strategies import worlds

import life_logic as ll
from life_logic.progress import listening

LINKED = """
link(A, B) <= alive(A) & neighbour(A, Way, B) & alive(B)
linked(A, B) <= link(A, B)
linked(A, C) <= linked(A, B) & link(B, C)
"""
LINKED_IN_PROLOG = """
link(A, B) :- alive(A), neighbour(A, _, B), alive(B).
linked(A, C) :- link(A, C) ; linked(A, B), linked(B, C).
"""
BY_THE_DEAD = ll.Program(
    "(gaps[C] == len_(D)) <= neighbour(C, D, O) & dead(O)\n"
    "next_alive(C) <= (gaps[C] == 5)\nnext_alive(C) <= (gaps[C] == 6) & alive(C)"
)
BLINKER = ll.load("blinker")


def cells(answers, name="C"):
    return {answer[name] for answer in answers}


@pytest.mark.parametrize("helpers", [LINKED, LINKED_IN_PROLOG])
@settings(max_examples=12)
@given(world=worlds(kinds=["plane", "bounded"], sides=st.integers(2, 5), birth_on_0=False))
def test_transitive_closure_is_that_of_a_flood_fill(helpers, world):
    world = replace(world, rule=ll.parse_rule("B3/S23"))
    pairs = {(a, (a[0] + x, a[1] + y)) for a in world.cells for x, y in COMPASS}
    links = pairs = {(a, b) for a, b in pairs if b in world.cells}
    while more := {(a, d) for a, b in pairs for c, d in links if b == c} - pairs:
        pairs = pairs | more
    assert {(w["A"], w["B"]) for w in ll.query(world, "linked(A, B)", helpers=helpers)} == pairs


def test_rounds_show_what_each_adds(cli):
    Path("linked.dl").write_text(LINKED)
    asked = "query", "blinker", "linked([0,0], C)", "--with", "linked.dl", "--rounds"
    found = json.loads(cli(*asked, "--format", "json").stdout)
    assert list(map(len, found["rounds"])) == [4, 5] and len(found["answers"]) == 3
    assert "Round 2: 5 new facts\n  linked([0, 0], [0, 0])" in cli(*asked).stdout
    assert "no rounds" in cli("query", "blinker", "alive(C)", "--rounds").stderr


def test_a_helper_may_not_change_the_program():
    with pytest.raises(ll.TextError, match="has a relation called is_born already"):
        ll.query(BLINKER, "is_born(C)", helpers="is_born(C) <= alive(C)")


@pytest.mark.parametrize(
    "question",
    [
        "alive([C, R]) & (N == len_(C))",
        "alive(_, R), aggregate_all(count, alive(_, R), N)",
        "?- setof(C, alive(C, R), _L), length(_L, N).",
    ],
)
def test_population_by_row(question):
    found = ll.query(ll.load("glider"), question)
    assert found == [{"R": 1, "N": 1}, {"R": 2, "N": 1}, {"R": 3, "N": 3}]


@pytest.mark.parametrize("board", ["bounded", "plane"])
def test_time_as_an_argument(board):
    glider = ll.load("glider", board=board)
    assert cells(ll.query(glider, "alive_at(C, 12)", program="through_time")) == step(glider, 12)


@pytest.mark.filterwarnings("error")
def test_the_plane_invents_no_cell_and_misses_none():
    assert cells(ll.query(BLINKER, "next_alive(C)", program=BY_THE_DEAD)) == step(BLINKER, 1)
    assert ll.query(BLINKER, "next_alive(C) & (N == len_(C))", program=BY_THE_DEAD) == [{"N": 3}]
    assert ll.query(BLINKER, "(gaps[[50, 50]] == N)", program=BY_THE_DEAD) == [{"N": 8}]
    assert ll.query(BLINKER, "(X == 9) & dead([X, 9])") == [{"X": 9}]
    assert len(ll.query(BLINKER, "between(1, 50, X), neighbour_count(X, 70, 0)")) == 50


def test_an_endless_answer_says_what_was_listed_and_an_endless_count_is_refused():
    with pytest.warns(UserWarning, match="no end to the answers"):
        assert {row["N"] for row in ll.query(BLINKER, "(gaps[C] == N)", program=BY_THE_DEAD)} == {
            5,
            6,
            7,
            8,
        }
    with pytest.warns(UserWarning, match="no end to the answers"):
        ll.query(BLINKER, "dead([X, Y]) & (X > 100)")
    for question in "dead(C) & (N == len_(C))", "\\+ (dead(X, _), X > 100)":
        with pytest.raises(ll.LifeLogicError, match="every cell of the unbounded plane"):
            ll.query(BLINKER, question)


@settings(max_examples=30)
@given(
    programs | prolog_programs, worlds(kinds=["plane"], sides=st.integers(1, 3), positional=False)
)
def test_on_the_plane_next_alive_is_what_a_run_gives(program, world):
    note(program.text)
    world = replace(world, cells=moved(cornered(world.cells), 3, -2))
    try:
        later = ll.advance(world, program=program, engine="datalog")
    except ll.LifeLogicError as error:
        assume("unbounded plane" not in str(error))
        raise
    with warnings.catch_warnings(action="error"):
        assert cells(ll.query(world, "next_alive(C)", program=program)) == later.cells


@pytest.mark.parametrize(
    ("question", "size"), [("dies(C)", (3000, 3000)), ("(X in range_(3000))", (5, 5))]
)
def test_work_follows_the_size_of_the_answer(question, size):
    beats = []
    with listening(on_heartbeat=lambda: beats.append(1)):
        assert ll.query(ll.load("glider", size=size), question)
    assert len(beats) < 20
