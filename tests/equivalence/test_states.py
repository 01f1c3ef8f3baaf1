"""Programs with states, memory or layers: checked, asked, explained and compared."""

import json
from pathlib import Path

import pytest
from oracle import ROOT

import life_logic as ll

BRAIN = """
next_state(X, Y, 1) :- state(X, Y, 0), neighbour_count(X, Y, 2).
next_state(X, Y, 2) :- alive(X, Y).
"""
BRAIN_WITH_MEMORY = "next_alive(C) <= neighbour_count(C, 2) & ~alive(C) & ~alive_ago(C, 1)"
LIFE_4555 = """
near(D) :- between(-1, 1, D).
live(X, Y, Z, N) :- cell(X, Y, Z),
    aggregate_all(count, (near(A), near(B), near(C), P is X+A, Q is Y+B, R is Z+C,
        alive(P, Q, R)), N).
next_alive(X, Y, Z) :- live(X, Y, Z, 5).
next_alive(X, Y, Z) :- alive(X, Y, Z), live(X, Y, Z, 6).
"""
TWO_ANSWERS = """
next_state(C, 1) <= neighbour_count(C, 2)
next_state(C, 2) <= alive(C)
"""
WIREWORLD = (ROOT / "rules/wireworld.dl").read_text()


@pytest.mark.parametrize(
    ("text", "other", "verdict"),
    [
        (BRAIN, "Brian's Brain", "equal"),
        (BRAIN, "/2/4", "different"),
        (
            BRAIN.replace("state(X, Y, 0)", "dead(X, Y)").replace(
                ", 2).", ", 2), \\+ alive(X, Y)."
            ),
            "/2/3",
            "different",
        ),
        (BRAIN_WITH_MEMORY, "brians_brain", "equal"),
        (BRAIN_WITH_MEMORY.replace("C, 1", "C, 2"), "brians_brain", "different"),
        (WIREWORLD.replace("[1, 2]", "[2, 1]"), "WireWorld", "equal"),
        (WIREWORLD.replace("[1, 2]", "[1, 2, 8]"), "WireWorld", "different"),
        (LIFE_4555, "3D4,5/5", "equal"),
        (LIFE_4555, "3D4,5,26/5", "different"),
        ("next_state(C, 1) <= neighbour_count(C, 3)", "B3/S3", "equal"),
    ],
)
def test_formulations_are_proved_equal_or_shown_to_differ(text, other, verdict):
    found = ll.compare(ll.Program(text), other)
    assert found.verdict == verdict and str(found) and json.dumps(found.as_json())
    assert "<svg" in found._repr_html_() or verdict == "equal"


def test_a_counterexample_with_states_can_be_run():
    wrong = ll.Program(WIREWORLD.replace("[1, 2]", "[1]"))
    example = ll.compare(wrong, "WireWorld").as_json()["counterexample"]
    text = json.dumps({key: example[key] for key in ("cells", "states")})
    world = ll.loads(text, rule="WireWorld")
    assert ll.advance(world, program=wrong).states[example["cell"]] == example["state"] == 3
    assert ll.advance(world).states[example["cell"]] == 1


@pytest.mark.parametrize(
    ("program", "rule", "are_alike"),
    [
        ("brians_brain", "/2/3", True),
        ("three_back", "345/2/5", True),
        ("three_back", "345/2/4", False),
        ("brians_brain", "1/2/3", False),
    ],
)
def test_states_and_memory_that_keep_the_same_cells_alive_are_said_to(program, rule, are_alike):
    found = ll.compare(program, rule)
    assert found.verdict == "different" and ("keep the same cells alive" in str(found)) == are_alike
    by_memory = ll.advance(ll.soup(0.4, (20, 20)), 12, program=program)
    by_states = ll.advance(ll.soup(0.4, (20, 20), rule=rule), 12)
    assert (by_memory.cells == by_states.states.alive) == are_alike


def test_a_program_that_knows_its_place_is_decided_on_one_board():
    placed = ll.Program(BRAIN + "next_state(9, Y, 2) :- state(9, Y, 2).")
    assert ll.compare(placed, "/2/3", size=(4, 3)).verdict == "equal"
    assert ll.compare(placed, "/2/3").verdict == "different"


@pytest.mark.parametrize("command", ["run block --program", "rules check", "compare /2/3"])
def test_two_answers_show_the_cell_and_both_clauses(cli, command):
    Path("two.dl").write_text(TWO_ANSWERS.replace("C, 2)\n", "C, 3)\n", 1))
    message = cli(*command.split(), "two.dl", status=2).stderr
    assert "two answers for [" in message and "two.dl:2" in message and "two.dl:3" in message


def test_two_answers_are_never_compiled_away():
    with pytest.raises(ll.LifeLogicError, match="two answers"):
        ll.advance(ll.soup(0.3, (40, 40)), 500, program=ll.Program(TWO_ANSWERS))


def test_a_state_that_the_rule_lacks_is_an_error():
    program = ll.Program("next_state(C, N) <= alive(C) & state_count(N)")
    with pytest.raises(ll.LifeLogicError, match="B2/S/C3 run from 0 to 2"):
        ll.advance(ll.load("brain_ship"), program=program)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("next_state(C, 256) <= alive(C)", "no state 256"),
        ('next_state(C, "on") <= alive(C)', "number of its state"),
        ("next_alive(C) <= alive_ago(C, 9)", "1 to 8 generations"),
        ("next_alive(C) <= alive_ago(C, 0)", "1 to 8 generations"),
        ("next_alive(C) <= (K in [2, 12]) & alive_ago(C, K)", "K can be 12"),
    ],
)
def test_faults(text, cause):
    with pytest.raises(ll.TextError, match=cause):
        ll.Program(text)


def test_a_programs_own_relations_keep_their_meaning():
    program = ll.Program("""
+state("on", 3)
+alive_ago(2)
next_state(N, "born") <= state("on", N)
next_alive(C) <= next_state(N, "born") & neighbour_count(C, N)
next_alive(C) <= alive_ago(N) & neighbour_count(C, N) & alive(C)
""")
    assert str(ll.truth_table(program)) == "B3/S23"
    assert ll.advance(ll.load("glider"), 4, program=program) == ll.advance(ll.load("glider"), 4)


def test_a_world_gains_the_states_that_its_program_leads_to():
    ageing = ll.Program("next_state(C, T) <= state(C, S) & (S > 0) & (S < 30) & (T == S + 1)")
    for engine in "datalog", "compiled":
        later = ll.advance(ll.load("block"), 29, program=ageing, engine=engine)
        assert later.rule.states == 31 and set(later.states.values()) == {30}


def test_queries_see_states_and_as_far_back_as_they_ask():
    assert ll.query(ll.load("brain_ship"), "state(X, Y, 2)", 1) == [
        {"X": 0, "Y": 0},
        {"X": 1, "Y": 0},
    ]
    assert ll.query(ll.load("glider"), "state([1, 1], S)") == [{"S": 0}]
    found = ll.query(ll.load("glider"), "alive_ago(C, 5)", 7)
    assert {row["C"] for row in found} == ll.advance(ll.load("glider"), 2).cells
    born = {row["C"] for row in ll.query(ll.load("bays_glider"), "is_born(C)")}
    assert born == ll.advance(ll.load("bays_glider")).cells - ll.load("bays_glider").cells


@pytest.mark.parametrize(
    ("name", "program"),
    [("star_wheel", None), ("wire_clock", None), ("bays_glider", None), ("block", "three_back")],
)
def test_an_explanation_gives_the_state_that_the_run_does(name, program):
    world = ll.load(name)
    later = ll.advance(world, 2, program=program)
    for cell in sorted({*world.cells, *later.cells})[::3]:
        found = ll.explain(world, cell, 2, depth=1, program=program)
        assert found.state == later.states.get(cell, 0) and found.proof.holds == (found.state > 0)
        assert {node.generation for node in found.proof.walk()} == {0, 1}
        assert "<svg" in found._repr_html_()
