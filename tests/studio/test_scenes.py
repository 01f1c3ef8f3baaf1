"""Scenes, pieces and records, with no browser."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import step

import life_logic as ll
from life_logic.language.built_in import open_program
from life_logic.studio import edits, keeping, selecting
from life_logic.studio.pieces import UNTURNED, cut_out
from life_logic.studio.request import Request
from life_logic.studio.run import generations_before
from life_logic.studio.scene import first_scene
from life_logic.studio.session import Session
from life_logic.studio.transfer import pattern_in
from life_logic.studio.verdicts import comparison
from life_logic.world.grids import named_symmetries

LIFE, GLIDER = ll.parse_rule("Life"), ll.load("free_glider")


def sent_and_restored(scene):
    return keeping.restored(Request(json.loads(json.dumps(keeping.kept(scene)))), "kept")[0]


def piece_of(world):
    return cut_out(world.states, world.box)


@pytest.mark.parametrize("kind", ["torus", "klein", "klein-top", "cross", "sphere"])
def test_a_piece_laid_across_a_join_is_still_the_same_ship(kind):
    scene = first_scene(ll.World(ll.Board(kind, 14, 14), LIFE, frozenset()), None)
    later = piece_of(ll.advance(GLIDER, 4))
    for centre in (1, 6), (14, 6), (6, 1), (6, 14):
        laid = selecting.pasted(scene, piece_of(GLIDER), UNTURNED, centre).now
        moved_on = selecting.pasted(scene, later, UNTURNED, (centre[0] + 1, centre[1] + 1)).now
        assert laid.population == 5 and step(laid, 4) == moved_on.cells


@pytest.mark.parametrize(("name", "turns"), [("wire_diode", 4), ("hex_fast_ship", 6)])
def test_a_whole_turn_brings_a_selection_back(name, turns):
    world = ll.load(name)
    scene, seen = selecting.all_selected(first_scene(world, None)), set()
    turn = named_symmetries(world.rule.grid)["quarter-turn" if turns == 4 else "sixth-turn"]
    for _ in range(turns):
        scene = selecting.with_selection_turned(scene, turn)
        seen.add(frozenset(scene.now.states.items()))
    assert scene.now == world and len(seen) == turns


def test_a_ship_far_out_can_be_selected_moved_and_kept():
    session = Session(first_scene(GLIDER, None))
    session.go_to(2**42)
    scene = selecting.moved(selecting.all_selected(session.scene), (3, 0))
    expected = {(2**40 + 3 + column, 2**40 + row) for column, row in GLIDER.cells}
    assert set(sent_and_restored(scene).now.cells) == expected


@pytest.mark.parametrize(
    ("world", "program"),
    [
        (ll.load("wire_clock"), None),
        (ll.load("hex_ship", board="honeycomb", size=(30, 20)), None),
        (ll.load("row", board="klein"), "three_back"),
    ],
    ids=["states", "honeycomb", "memory"],
)
def test_a_record_gives_back_the_same_scene(world, program):
    session = Session(first_scene(world, program and open_program(program)))
    session.go_to(5)
    back = sent_and_restored(session.scene)
    assert (back.start, back.now, back.work.title) == (world, session.scene.now, "Drawing")
    assert back.start.about == world.about and back.recent[-1].past == session.scene.recent[-1].past


@settings(max_examples=5)
@given(st.lists(st.integers(1, 400), min_size=1, max_size=2))
def test_clauses_applied_after_any_jumps_and_changes_remember_truly(jumps):
    world = ll.load("glider", board="torus")
    session = Session(first_scene(world, None))
    for jump in jumps:
        session.go_to(session.scene.now.generation + jump)
        session.change(edits.with_rule(session.scene, "Life"))
    now = edits.with_program(session.scene, open_program("three_back").text).now
    earlier = range(now.generation - 1, max(-1, now.generation - 4), -1)
    assert list(now.past) == [step(world, generation) for generation in earlier]


def test_a_past_that_a_cancelled_jump_skipped_is_derived_again():
    scene = first_scene(GLIDER, None).then(ll.advance(GLIDER, 9))
    assert generations_before(scene, 3)[:3] == tuple(
        step(GLIDER, generation) for generation in (8, 7, 6)
    )


@pytest.mark.parametrize(
    ("text", "other"),
    [
        (open_program("brians_brain").text, "B2/S"),
        (
            "(dark[C] == len_(D)) <= neighbour(C, D, O) & dead(O)\n"
            "next_alive(C) <= (dark[C] == 5)\nnext_alive(C) <= alive(C) & (dark[C] == 6)",
            "two_lines",
        ),
    ],
    ids=["memory", "edge"],
)
def test_a_counterexample_shows_its_difference_on_the_board(text, other):
    found = comparison(first_scene(GLIDER, None), text, other)
    assert found["verdict"] == "different" and found["counterexamples"]
    for example in found["counterexamples"]:
        pattern = pattern_in(example["data"], "it")
        world = ll.World(pattern.board, LIFE, pattern.cells, past=pattern.past)
        is_alive = example["cell"] in ll.advance(world, program=ll.Program(text)).cells
        assert example["fates"] == (["alive", "dead"] if is_alive else ["dead", "alive"])


@pytest.mark.parametrize("minds_the_edge", [False, True])
def test_a_far_generation_and_the_first_that_the_wall_changed(minds_the_edge):
    session = Session(first_scene(ll.load("glider"), None))
    while session.scene.now.generation < 2**40:
        session.go_to(2**40, minds_the_edge)
    assert session.scene.now.cells == step(ll.load("glider"), 40)
    for generation, first in (2**40, 29), (100, 29), (29, 29), (28, None), (30, 29):
        session.go_to(generation)
        assert session.scene.recent[-1].wall_acted_in == first


def test_a_past_that_is_not_known_is_not_taken_for_empty():
    scene = first_scene(GLIDER, None).then(ll.advance(GLIDER, 9))
    with pytest.raises(ll.LifeLogicError, match="not all of those are known"):
        generations_before(scene.edited(scene.now.states), 2)
