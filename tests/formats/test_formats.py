"""Pattern files: round trips, files as people save them, faults, and fuzzing."""

import contextlib
import gzip
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import bgolly, cornered, drawn, json_cells
from strategies import worlds

import life_logic as ll
from life_logic import limits
from life_logic.formats.golly import as_larger_than_life
from life_logic.formats.reading import read_pattern
from life_logic.formats.writing import losses, written
from life_logic.world import About
from life_logic.world.text import heading

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

GLIDER = drawn(".O. ..O OOO", 0, 0)
SAMPLES = {
    "rle": "#N Glider\n#C café\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "cells": "!Name: Glider\n!café\n.O\n..O\nOOO\n",
    "life105": "#Life 1.05\n#D café\n#N\n#P 0 0\n.*\n..*\n#P 0 2\n***\n",
    "life106": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "facts": "# café\n" + "".join(f"+alive([{x}, {y}])\n" for x, y in GLIDER),
    "json": '{\n "cells": [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]\n}\n',
    "prolog": "% café\n[[1,0], [2,1],\n [0,2], [1,2], [2,2]].\n",
    "csv": "column,row\n1,0\n2,1\n0,2\n1,2\n2,2\n",
    "grid": "Generation 0, population 5, top left [0,0]\n.O.\n..O\nOOO\n",
    "drawing": "# café au lait\n.#.\n..#\n###\n",
    "heading": "Génération 5:\n3 3\n.*.\n..*\n***\n",
    "forum": "Code: Select all\nx = 3, y = 3, h = 1\nbo$2bo$3o!\n",
    "matrix": "% café\n[[0,1,0],\n [0,0,1],\n [1,1,1]].\n",
    "spaced matrix": "0 1 0\n0 0 1\n1 1 1\n",
    "csv matrix": "0,1,0\n0,0,1\n1,1,1\n",
    "pbm": "P1\n# café\n3 3\n0 1 0\n0 0 1\n1 1 1\n",
    "prolog facts": "% café\n" + "".join(f"alive({x}, {y}).\n" for x, y in GLIDER),
    "prolog pairs": "Cells = [1-0, 2-1,\n 0-2, 1-2, 2-2].\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D café\n#L .A$..A$\n#L 3A\n",
}
SAVINGS = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "indented": lambda text: (
        "\n" + "".join(f"\xa0   {line} \n" for line in text.splitlines())
    ).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def saved(world, form):
    return "".join(written(world, form))


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", SAMPLES)
def test_every_format_as_people_save_it(cli, form, saving):
    data = SAVINGS[saving](SAMPLES[form])
    Path("pattern.txt").write_bytes(data)
    for source, stdin in (("pattern.txt", None), ("-", data)):
        assert json_cells(cli("run", source, "-n", 0, "--format", "json", stdin=stdin).stdout) == [
            GLIDER
        ]


@pytest.mark.parametrize(
    "text",
    [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "X=0,Y=0\nb o $ 2bo$\n#C halfway!\n3\no! and 3o more\nx=1,y=1\no!",
        "x = 3, y = 3\n.A$2.x$3A!",
        ".*\n..*\n***",
        "1 0\n2 1\n0 2\n1 2\n2 2\n2 2",
        "My glider\n\nRow;Column\n0;1\n1;2\n;\n2;0\n2;1\n2.0;2.0\n",
        '"x"\t"y"\n"1"\t"0"\n2\t1\n0\t2\n1\t2\n2\t2\n',
        ",column,row\n0,1,0\n1,2,1\n2,0,2\n3,1,2\n4,2,2",
        "x = 3, y = 3, rule = LifeHistory\nBAB$2DC$AEA!",
        ". O .\n. . O\nO O O",
        "```\nbo$2bo$3o!\n```",
    ],
)
def test_odd_but_clear_texts(text):
    assert ll.loads(text).cells == GLIDER


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x=3,y=3\nbo$\n2bz$3o!", "text:3:3: 'z' means nothing"),
        ("x=3,y=3\nbo$2B!", "text:2:5: 'B' is state 2, or a stray letter"),
        ("x=3,y=3\n3 o!", "text:2:1: this count"),
        ("x=3,y=3\nb03o!", "text:2:2: a count cannot start with 0"),
        ("x=3,y=3\n3o2!", "text:2:3: this count"),
        ("x=3,y=3,rule=345/3/6\nAF!", "text:2:2: 'F' is state 6"),
        ("#CXRLE Pos=1\nx=1,y=1\no!", "text:1:8: cannot read"),
        ("!c\n.O\n.X.", "text:3:2: 'X' is not a cell"),
        (" O\n  O\nOOO", "indented unevenly"),
        ("#Life 1.05\n#P 0 0\n.*?", "text:3:3:"),
        ("#Life 1.06\n1 2\n3 x", "text:3:3:"),
        ("[M2]\n4 1 0 0 0", "text:2:1: this node"),
        ("[M2]\n1 0 2 0 0", "this has state 2"),
        ("+alive([1, 2])\n+alve([1, 3])", "Did you mean alive?"),
        ("+alive(1, 2)", r"Write it like +alive([2, 3])"),
        ("+file_version(4)", "Update life-logic"),
        ('+rule("B3/S23")\n+rule("B2/S")', "contradicts line 1"),
        ('{"cells": [[1, 2],]}', "text:1:"),
        ('{"cells": [[1, 2.5]]}', "whole number"),
        ('{"cells": [], "rul": "B2/S"}', "Did you mean rule?"),
        ("[[1,2],[3;4]]", "text:1:10:"),
        ("1,2\n3,x", "text:2:3: 'x'"),
        ("1,x\n3,4", "text:1:3: 'x'"),
        ("1,2,3", "two numbers"),
        ("column,row\n#N/A,2\n3,4", "text:2:1: '#N/A'"),
        ("generation,population\n0,5", "populations"),
        ("True\nFalse\n", "12,100"),
        ("Generation 0, population 2\nO..", "population 2"),
        ("#CXRLE Pos=9,0\nx=1,y=1,rule=B3/S23:T4,4\no!", "[12,3] is off"),
        ("Dear reader", "not a pattern in any known format"),
        ("\n# nothing\n", "holds no pattern"),
    ],
)
def test_a_symbol_that_means_nothing_is_an_error_with_its_place(text, message):
    with pytest.raises(ll.LifeLogicError) as refusal:
        ll.loads(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bo$2bo$3o", "no closing !"),
        ("x=1,y=1,rule=LifeHistory\nA!", "LifeHistory"),
        ("x=1,y=1,rule=B0/S8:T3,3\no!", "holds the dead cells"),
    ],
)
def test_notices_on_reading(text, words):
    assert words in " ".join(read_pattern(text, "text").notices)


texts = st.text(st.characters(exclude_categories=["Cs"]))
words = st.from_regex(r"[a-zé#!\"\\<]([a-z #!]{0,8}[a-z])?", fullmatch=True)


@pytest.mark.parametrize("form", ["facts", "json"])
@given(
    world=worlds(),
    about=st.builds(About, texts, texts, st.lists(texts).map(tuple)),
    generation=st.integers(0, 10**12),
)
def test_facts_and_json_keep_everything(form, world, about, generation):
    world = replace(world, about=about, generation=generation, past=[set(sorted(world.cells)[::2])])
    again = ll.loads(saved(world, form))
    assert (again, again.about, losses(world, form)) == (world, about, [])


@pytest.mark.parametrize("form", ["rle", "cells", "facts", "json"])
@pytest.mark.parametrize("comment", ["[code]o![/code]", "> a quote", "#.#", "rule 23/36", "0 1 0"])
def test_a_comment_that_looks_like_a_paste_stays_a_comment(form, comment):
    world = replace(ll.load("blinker"), about=About(comment, "", (comment, comment)))
    again = ll.loads(saved(world, form))
    assert (again, again.about) == (world, world.about)


@given(worlds(), st.builds(About, words, words, st.lists(words).map(tuple)), st.integers(0, 10**12))
def test_rle_keeps_all_that_golly_can_match(world, about, generation):
    world = replace(world, about=about, generation=generation)
    if 0 in world.rule.birth and world.board.traits.walled and not as_larger_than_life(world):
        with pytest.raises(ll.LifeLogicError, match="birth on 0"):
            ll.dumps(world)
    else:
        again = ll.loads(saved(world, "rle"))
        assert (again, again.about) == (world, about) and not losses(world, "rle")


@pytest.mark.parametrize("form", ["cells", "life106", "editor"])
@given(world=worlds())
def test_other_formats_keep_the_shape_and_say_what_they_lose(form, world):
    again = ll.loads(saved(world, form))
    assert cornered(again.cells) == cornered(world.cells)
    assert form != "life106" or again.cells == world.cells
    assert bool(losses(world, form)) == (again != world)


@given(worlds(kinds=["plane", "bounded", "honeycomb"], sides=st.integers(2, 6)))
def test_our_text_grid_reads_back(world):
    again = ll.loads(f"{heading(7, world.cells, world.board)}\n{world}\n")
    assert (again.cells, again.generation) == (world.cells, 7)
    assert again.board == world.board or not world.cells


@pytest.mark.parametrize("form", ["rle", "life106", "facts", "json", "cells"])
def test_a_large_world_reads_back_packed(form):
    world = ll.soup(0.4, (700, 300), board="plane")
    text = saved(world, form)
    again = ll.loads(text)
    assert again == world and not isinstance(again.cells, frozenset)
    assert form != "rle" or max(map(len, text.split("\n"))) <= 70


def test_the_editors_file_goes_column_by_column_and_needs_its_name(cli):
    cli("run", "glider", "--size", "110x110", "-n", 0, "-o", "board.txt", "--to", "editor")
    lines = Path("board.txt").read_text().split()
    assert [i for i, line in enumerate(lines) if line == "True"] == [2, 110, 112, 221, 222]
    assert len(lines) == 12_100
    assert "Cannot tell a format" in cli("run", "glider", "-o", "board.txt", status=2).stderr


def test_saving_prints_no_grids_and_says_what_is_lost(cli):
    result = cli("run", "glider", "--rule", "HighLife", "-o", "last.cells")
    assert result.stdout == ""
    assert "the rule (B36/S23), the board (bounded 10x10), the position" in result.stderr
    cli("run", "glider", "-o", "last.rle.gz")
    assert ll.load("last.rle.gz") == ll.advance(ll.load("glider"), 4)
    assert Path("last.rle.gz").read_bytes()[:2] == b"\x1f\x8b"


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept.cells"
    path.write_text("O\n")
    with pytest.raises(ll.LimitError):
        ll.save(ll.loads("o999999b999999$999999bo!"), path)
    assert path.read_text() == "O\n" and list(tmp_path.iterdir()) == [path]


def test_a_comment_cannot_become_cells():
    world = replace(ll.load("blinker"), about=About("a\nx = 1, y = 1\no!", "", ("b\rOOO",)))
    assert ll.loads(saved(world, "rle")) == ll.loads(saved(world, "cells")) == world


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("form", ["rle", "cells", "life106"])
def test_bgolly_reads_what_we_write(form):
    world = ll.load("gosper_gun")
    assert bgolly(saved(world, form), 0) == world.cells


@pytest.mark.parametrize(
    "text",
    [
        "999999999999o!",
        "999999999o!",
        "200000000o!",
        "9999999999$9999999999$o!",
        "#Life 1.06\n99999999999 0",
    ],
)
def test_beyond_a_limit(text):
    with pytest.raises(ll.LimitError, match="limit"):
        ll.loads(text)


@pytest.mark.parametrize(
    "nodes",
    [
        [f"{k} {k - 3} {k - 3} {k - 3} {k - 3}" for k in range(4, 60)],
        [f"{k} {k - 3} 0 0 0" for k in range(4, 90)],
    ],
)
def test_a_macrocell_beyond_a_limit_is_read_but_not_expanded(nodes):
    world = ll.loads("\n".join(["[M2]", "*$", *nodes]))
    with pytest.raises(ll.LimitError, match=r"limit.*macrocell"):
        ll.dumps(world)


def test_a_gzip_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**23)
    (tmp_path / "bomb").write_bytes(gzip.compress(b"b" * 2**20) * 5000)
    with pytest.raises(ll.LimitError, match="8 MB"):
        ll.load(tmp_path / "bomb")


PIECES = st.text(max_size=3) | st.sampled_from(
    [*'0123456789-,;.*$!#bo[]{}():"\n pA', "9" * 30, "null", ""]
)


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(PIECES) + text[at + draw(st.integers(0, 4)) :]
    return text


@pytest.fixture(params=[*SAMPLES, "editor", "whole json", "whole facts", "whole rle"])
def damaged_files(request):
    sound = SAMPLES.get(request.param) or saved(ll.load("glider"), request.param.split()[-1])
    return damaged(sound)


@settings(max_examples=200)
@given(data=st.data())
def test_a_damaged_file_is_a_world_or_our_error(damaged_files, data):
    text = data.draw(damaged_files)
    with contextlib.suppress(ll.LifeLogicError), warnings.catch_warnings(action="ignore"):
        world = ll.loads(text)
        assert world.population == len(set(world.cells))


@settings(max_examples=500)
@given(st.text() | st.text("BSbs/0123489aco-,:TKP*+HVMAP "))
def test_any_text_is_a_rule_or_our_error(text):
    with contextlib.suppress(ll.LifeLogicError):
        rule = ll.parse_rule(text)
        assert ll.parse_rule(str(rule)) == rule


def test_a_fact_file_may_have_more_cells_than_a_program_may_have_characters():
    world = ll.soup(0.9, (500, 500), board="plane")
    assert world.population > 200_000 and ll.loads(saved(world, "facts")) == world
