"""The Python interface takes what a caller would naturally pass, and refuses the rest clearly."""

import numpy as np
import pytest
from oracle import ROOT, step
from PIL import Image

import life_logic as ll

GLIDER = ll.load("glider")


@pytest.mark.parametrize("text", ["B36/S23", "B2o/S2m34H", "B1/S1V"])
def test_a_rule_may_be_a_value_or_its_text(text):
    rule = ll.parse_rule(text)
    assert ll.load("glider", rule=rule).rule == ll.soup(0.3, (4, 4), rule=rule).rule == rule
    assert ll.truth_table("positional", text) == rule
    assert ll.compare(rule, text).verdict == "equal"


@pytest.mark.parametrize("program", ["almost_life", ROOT / "rules/examples/almost_life.dl"])
def test_a_program_may_be_a_name_or_a_path(program):
    wrong = ll.load("exploder", rule="B34/S23")
    assert ll.advance(ll.load("exploder"), 3, program=program).cells == step(wrong, 3)
    assert ll.compare(program, "B34/S23").verdict == "equal"


def test_a_board_may_be_a_value():
    torus = ll.Board("torus", 20, 12)
    assert ll.load("glider", board=torus).board == torus


def test_numpy_integers_are_numbers():
    assert ll.find_oscillator((3, 3), np.int64(2), count=np.int64(1)).worlds[0].population == 3


def test_a_run_is_saved_as_a_gif(tmp_path):
    ll.save(ll.run(GLIDER, 3), tmp_path / "run.gif")
    assert Image.open(tmp_path / "run.gif").n_frames == 4


@pytest.mark.parametrize(
    "method",
    ["union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset"],
)
def test_packed_cells_have_a_frozensets_methods(method):
    packed = ll.advance(GLIDER, engine="compiled").cells
    for other in GLIDER.cells, [min(packed)], GLIDER.board.box.cells():
        assert getattr(packed, method)(other) == getattr(frozenset(packed), method)(other)


@pytest.mark.parametrize(
    "call, mend",
    [
        (lambda: ll.advance("glider"), "load"),
        (lambda: ll.find_predecessor("block"), "load"),
        (lambda: ll.advance(GLIDER, program="next_alive(C) <= alive(C)"), "pass Program"),
        (lambda: ll.soup(0.3, "20x20"), "size must be two whole numbers"),
        (lambda: ll.find_spaceship((5, 5), 4, 1), "shift must be two whole numbers"),
        (lambda: ll.load("glider", board=ll.Board("torus", 9, 9), size=(5, 5)), "own size"),
    ],
)
def test_refusals(call, mend):
    with pytest.raises(ll.LifeLogicError, match=mend):
        call()
