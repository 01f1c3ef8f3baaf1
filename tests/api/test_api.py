"""The Python interface takes what a caller would naturally pass, and refuses the rest clearly."""

import inspect
import pickle
from importlib import import_module
from xml.etree import ElementTree

import numpy as np
import pytest
from oracle import ROOT, step
from PIL import Image

import life_logic as ll
from life_logic.errors import Diagnostic, Place
from life_logic.world.world import OutgrownError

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


def test_a_package_does_not_hide_the_function_of_its_name():
    for name in "census", "crosscheck", "identify":
        import_module(f"life_logic.{name}")
        assert callable(getattr(ll, name))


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


SOUND_CALLS = {
    ll.load: {"pattern": "glider"},
    ll.loads: {"text": "o!"},
    ll.soup: {"density": 0.3, "size": (3, 3)},
    ll.from_array: {"array": [[1]]},
    ll.parse_rule: {"text": "Life"},
    ll.life: dict(columns=3, rows=3, cells=[], generations=1, birth=[3], survival=[2]),  # noqa: C408
    ll.run: {"world": GLIDER},
    ll.advance: {"world": GLIDER},
    ll.identify: {"world": GLIDER, "generations": 1},
    ll.census: {"soups": 1, "generations": 1},
    ll.survey: {"min_rule": "Life", "max_rule": "Life", "soups": 1, "generations": 1},
    ll.save: {"world": GLIDER, "path": "saved.json"},
    ll.dumps: {"world": GLIDER},
    ll.query: {"world": GLIDER, "question": "alive(C)"},
    ll.explain: {"world": GLIDER, "cell": (1, 1)},
    ll.compare: {"first": "Life", "second": "Life"},
    ll.truth_table: {"program": "life"},
    ll.export: {"world": GLIDER},
    ll.crosscheck: {"world": GLIDER, "generations": 1},
    ll.find_predecessor: {"world": GLIDER},
    ll.find_still_life: {"size": (2, 2)},
    ll.find_oscillator: {"size": (3, 3), "period": 2},
    ll.find_spaceship: {"size": (3, 3), "period": 2, "shift": (1, 0)},
    ll.Program: {"text": "next_alive(C) <= alive(C)"},
    ll.Program.from_file: {"path": ROOT / "rules/life.dl"},
    ll.Board: {"kind": "torus", "columns": 2, "rows": 2},
    ll.Rule.from_counts: {"birth": [3], "survival": [2]},
    ll.World: {"board": GLIDER.board, "rule": GLIDER.rule, "cells": []},
}
FLAGS = ("orphan", "options")  # any value is true or false


@pytest.mark.parametrize("function", SOUND_CALLS, ids=lambda function: function.__name__)
def test_a_wrong_type_in_any_argument_is_our_error(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, parameter in inspect.signature(function).parameters.items():
        may_be_none = "None" in str(parameter.annotation) or name == "program"
        for wrong in [object(), 1.5j, [{}], b"x", *([] if may_be_none else [None])]:
            if name not in FLAGS:
                with pytest.raises(ll.LifeLogicError):
                    function(**SOUND_CALLS[function] | {name: wrong})


def subclasses(kind):
    return {kind}.union(*map(subclasses, kind.__subclasses__()))


def test_every_error_survives_pickling():
    arguments = {
        ll.TextError: [Diagnostic(Place("mine.dl", 2, 3, 1, "p(C) <= q"), "a cause", "A mend.")],
        OutgrownError: ["too large", ll.advance(GLIDER, engine="compiled")],
    }
    for kind in subclasses(ll.LifeLogicError):
        error = kind(*arguments.get(kind, ["a message"]))
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (kind, str(error), vars(error))


def test_results_have_a_short_repr_and_draw_themselves():
    mine = ll.Program('+p("<b>")\nnext_alive(C) <= dead(C) & p(X)', "<i>")
    found = ll.explain(GLIDER, (1, 2), program=mine)
    results = [found, found.proof, ll.compare(mine, "Life"), ll.compare("brians_brain", "Life")]
    for result in results:
        assert len(repr(result)) < 100
        page = ElementTree.fromstring(f"<p>{result._repr_html_().replace(' open', '')}</p>")
        assert not page.findall(".//b") + page.findall(".//i")
        assert (page.find(".//{*}svg") is None) == (result is found.proof)
