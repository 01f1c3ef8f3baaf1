"""apgcodes, read and written, and what `identify` says of growth."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import cornered, drawn, step

import life_logic as ll
from life_logic.census.objects import NAMES
from life_logic.formats.apgcode import shapes_text
from life_logic.world import HEX
from life_logic.world.grids import symmetries

PUBLISHED = {
    "block": "xs4_33",
    "blinker": "xp2_7",
    "beehive": "xs6_696",
    "loaf": "xs7_2596",
    "boat": "xs5_253",
    "free_glider": "xq4_153",
    "lwss": "xq4_6frc",
    "pentadecathlon": "xp15_4r4z4r4",
    "pulsar": "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401",
}


def code_of(world, **options):
    return ll.identify(world, engine="compiled", **options).apgcode


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_codes(name):
    assert code_of(ll.load(name)) == PUBLISHED[name]


def test_each_named_code_is_canonical_and_one_object():
    for code, name in NAMES.items():
        [found] = ll.census(ll.load(code), 0).objects
        assert (found.apgcode, found.name, found.count) == (code, name, 1)


def test_names_are_those_of_the_pattern_collection(corpus):
    checked = 0
    for name in NAMES.values():
        file = corpus / "rle" / f"{name.lower().replace(' ', '').replace('-', '')}.rle"
        if file.exists():
            assert ll.identify(ll.load(file), engine="compiled").name == name
            checked += 1
    assert checked >= 15


@given(st.sets(st.tuples(st.integers(-70, 70), st.integers(-20, 20)), min_size=1, max_size=12))
def test_a_shape_is_read_as_it_was_written(cells):
    code = f"xs{len(cells)}_{shapes_text([np.array(list(cells)).T])}"
    assert ll.load(code).cells == ll.loads(f"{code}\n").cells == cornered(cells)


@given(st.from_regex(r"x[spq][0-9]{1,3}_[0-9a-zA_ !]{0,12}", fullmatch=True))
def test_any_code_is_read_or_refused_with_its_place(code):
    try:
        world = ll.load(code) if code.count("_") == 1 else None
    except ll.TextError as error:
        assert str(error).startswith("apgcode:1:")
    else:
        assert world is None or code[1] != "s" or world.population == int(code[2:].split("_")[0])


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("xs5_33", "says 5 cells, but the shape has 4"),
        ("xp2_7y", "1:6: y lacks its count"),
        ("xp2_7E", "1:6: 'E' means nothing"),
        ("xq4_", "a shape is missing"),
        ("ov_p46", "not an apgcode with a shape"),
        ("xp2" + "_7" * 10, "remember 8 generations"),
    ],
)
def test_a_faulty_code(cli, code, words):
    assert words in cli("run", code, status=2).stderr


def test_commands_take_a_code_unless_a_file_has_that_name(cli, tmp_path):
    assert cli("query", "xs4_33", "alive(C)", "--format", "json").stdout.count("C") == 4
    assert "apgcode       xq4_153\nName          glider\n" in cli("identify", "xq4_153").stdout
    (tmp_path / "xq4_153").write_text("3o!")
    assert json.loads(cli("identify", "xq4_153", "--format", "json").stdout)["name"] == "blinker"


@pytest.mark.parametrize("name", ["hex_small_ship", "hex_p12"])
def test_a_hex_code_is_the_same_in_all_twelve_orientations(name):
    world = ll.load(name)
    images = [set(map(way.image, step(world, n))) for n, way in enumerate(symmetries(HEX))]
    [code] = {code_of(ll.World(world.board, world.rule, cells)) for cells in images}
    assert len(images) == 12 and code_of(ll.load(code, rule=world.rule)) == code


def test_only_the_symmetries_of_the_rule_count():
    rightwards = ll.Program("next_alive([C, R]) <= alive([B, R]) & (C == B + 1)")
    flat, upright, flipped = (ll.loads(text) for text in ("3o$o!", "2o$o$o!", "o$3o!"))
    assert code_of(flat, program=rightwards) == code_of(flipped, program=rightwards) == "xq1_311"
    assert code_of(upright, program=rightwards) == "xq1_71"


def test_memory_is_part_of_a_code():
    echo = ll.Program("next_alive(C) <= was_alive(C)")
    assert code_of(ll.loads("2o!"), program=echo) == "xp2_0_3"
    with pytest.warns(UserWarning, match="earlier generations"):
        world = ll.load("xp2_0_3")
    assert [one.apgcode for one in ll.census(world, program=echo).objects] == ["xp2_0_3"]


def test_what_has_no_code():
    far_apart = drawn("OO OO") | drawn("OO OO", 10**6)
    assert code_of(ll.World(ll.Board(), ll.parse_rule("Life"), far_apart)) is None
    assert code_of(ll.load("brain_ship")) is None
    assert code_of(ll.loads("4o!", size=(4, 4), board="torus", rule="B/S2")) is None
    assert code_of(ll.load("free_glider", size=(6, 6), board="torus")) == "xq4_153"


def test_the_gosper_gun_makes_a_glider_every_30_generations(cli):
    found = json.loads(cli("identify", "gosper_gun", "-n", 400, "--format", "json").stdout)
    assert (found["kind"], found["period"]) == ("unsettled", None)
    assert found["growth"] == {
        "period": 30,
        "cells": 5,
        "since": 0,
        "objects": [{"apgcode": "xq4_153", "name": "glider", "count": 1}],
        "evidence": "observed, not proved",
    }
    assert ll.identify(ll.load("r_pentomino"), 1500, engine="compiled").growth is None


@pytest.mark.parametrize(
    ("file", "period", "made"),
    [
        ("blocklayingswitchengine", 288, [("block", 8)]),
        ("bigun", 46, [("glider", 2)]),
        ("backwardspacerake", 20, [("glider", 1)]),
        ("crabtubstretcher", 4, None),
    ],
)
def test_published_growth(corpus, file, period, made):
    growth = ll.identify(ll.load(corpus / f"rle/{file}.rle"), 1300, engine="compiled").growth
    assert growth.period == period
    assert (growth.objects and [(one.name, one.count) for one in growth.objects]) == made
