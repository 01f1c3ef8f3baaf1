"""An exported rule file, run by bgolly, gives the cells that the clauses give."""

import tempfile
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import bgolly_states
from rule_tables import ARROWS
from strategies import BOARD_KINDS, seeds, with_random_states, worlds

import life_logic as ll
from life_logic import limits
from life_logic.language.tables.rule_file import read_rule_file
from life_logic.world.grids import grid_named

GOLLYS_BOARDS = [kind for kind in BOARD_KINDS if kind != "honeycomb"]
SUFFIXES = {"square": "", "hex": "H", "von-neumann": "V"}


def check_beside_golly(world, program=None, count=6, engine="compiled"):
    """Both forms of the rule file run the pattern that they carry as the program does."""
    expected = ll.advance(world, count, program=program, engine=engine).states
    for form, most_lines in ("@TABLE", limits.GOLLY_LINES), ("@TREE", -1):
        with patch.object(limits, "GOLLY_LINES", most_lines):
            text = ll.export(world, "golly", program=program, name="Mine")
        assert form in text
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "Mine.rule").write_text(text)
            (path := Path(folder, "start.rle")).write_text(text.partition("@PATTERN\n")[2])
            assert bgolly_states(path, count, world, rules=folder) == expected


def random_world(rule, random, board="plane"):
    soup = ll.soup(0.6, (9, 8), board=board, rule=rule, seed=random.randrange(1000))
    return with_random_states(soup, soup.rule, random)


def lopsided_program(grid, states, random):
    """Clauses by which a cell's next state hangs on the states in three directions."""
    lines = []
    for own in range(states):
        one, other, third = random.sample(list(grid_named(grid).steps), 3)
        first, second, absent = (random.randrange(low, states) for low in (1, 0, 0))
        lines += [
            f'fits{own}(C) <= state(A, {first}) & neighbour(C, "{one}", A) & ~bars{own}(C)',
            f'bars{own}(C) <= state(A, {absent}) & neighbour(C, "{third}", A)'
            f' & state(B, {second}) & neighbour(C, "{other}", B)',
            f"next_state(C, {random.randrange(1, states)}) <= fits{own}(C) & state(C, {own})",
        ]
        if own:
            lines.append(
                f"next_state(C, {random.randrange(states)}) <= state(C, {own}) & ~fits{own}(C)"
            )
    return ll.Program("\n".join(lines))


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("grid", SUFFIXES)
@settings(max_examples=3)
@given(st.integers(2, 5), seeds)
def test_a_program_with_states_and_no_symmetry(grid, states, random):
    world = random_world(f"B/S/C{states}{SUFFIXES[grid]}", random)
    check_beside_golly(world, lopsided_program(grid, states, random), count=3)


@pytest.mark.needs("bgolly")
@settings(max_examples=8)
@given(worlds(GOLLYS_BOARDS, st.integers(3, 7), birth_on_0=False).filter(lambda world: world.cells))
def test_any_lists_on_any_board_of_gollys(world):
    check_beside_golly(world, count=2, engine="datalog")


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize(
    "rule", ["WireWorld", "LifeHistory", "Langtons-Ant", "23/34/256", "B/S012345678"]
)
def test_the_built_in_rules(rule):
    check_beside_golly(random_world(rule, Random(1), "torus"))


def test_the_rule_is_named_after_its_file_or_else_its_program(cli):
    cli("rules", "export", "--to", "golly", "--program", "two_lines", "-o", "Two.rule")
    assert Path("Two.rule").read_text() == ll.export(to="golly", program="two_lines", name="Two")
    printed = cli("rules", "export", "--to", "golly", "--rule", "HighLife").stdout
    assert printed.startswith("@RULE life-B36-S23\n") and "@PATTERN" not in printed


@pytest.mark.parametrize(
    ("name", "meaning"),
    [
        *((name, "a rule string") for name in ("B3", "s23", "W110", "B3-S23", "g3b3s23", "B2V")),
        *((name, "a rule string") for name in ("23B3", "2a_3", "B36History", "B3Super")),
        *((name, "built into Golly") for name in ("Langtons-Loops", "jvn29")),
        *((name, "the built-in rule") for name in ("HighLife", "wire-world", "LifeHistory")),
        ("HighLifeHistory", "with marks"),
    ],
)
def test_a_name_that_is_read_as_another_rule_is_refused(name, meaning):
    with pytest.raises(ll.LifeLogicError, match=f"{meaning}.* such as my-{name}"):
        ll.export(to="golly", name=name)


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize(("source", "name"), [("B3.dl", "my-B3"), ("MAPle.dl", "MAPle")])
def test_the_usual_name_is_read_as_the_exported_rule(source, name, tmp_path):
    program = ll.Program("next_alive(C) <= neighbour_count(C, 2)", source)
    world = ll.load("glider", size=(10, 10), board="torus")
    text = ll.export(world, "golly", program=program)
    (tmp_path / f"{name}.rule").write_text(text)
    (path := tmp_path / "start.rle").write_text(text.partition("@PATTERN\n")[2])
    expected = ll.advance(world, 3, program=program).states
    assert bgolly_states(path, 3, world, rules=tmp_path) == expected
    assert ll.advance(ll.load(path), 3).states == expected


def test_a_built_in_name_is_free_for_the_same_rule():
    assert ll.export(to="golly", program="two_lines", name="Life").startswith("@RULE Life\n")


def test_a_file_that_golly_will_not_find_gets_a_notice(cli):
    assert "called Two.rule" in cli("rules", "export", "--to", "golly", "-o", "Two.table").stderr


TWO_ANSWERS = "next_state(C, 1) <= alive(C)\nnext_state(C, 2) <= alive(C)"
BY_ROW = "next_alive([X, Y]) <= alive([X, Y]) & (Y == 3)"
AT_THE_EDGE = 'next_alive(C) <= alive(C) & neighbour(C, "n", O) & dead(O)'


@pytest.mark.parametrize(
    ("arguments", "clauses", "words"),
    [
        ("--program three_back", "", "has no memory"),
        ("bays_glider", "", "cube grid"),
        ("--rule B03/S23", "", "birth on 0"),
        ("hex_ship --board honeycomb --size 20x20", "", "Golly has no honeycomb"),
        ("--program a.dl", TWO_ANSWERS, "just one next state"),
        ("--program a.dl", BY_ROW, "not local"),
        ("glider --program a.dl", AT_THE_EDGE, "not local here"),
        ("-o a,b.rule", "", "cannot name a rule"),
    ],
)
def test_what_cannot_be_written_is_refused_by_name(cli, arguments, clauses, words):
    Path("a.dl").write_text(clauses)
    done = cli("rules", "export", "--to", "golly", *arguments.split(), status=2)
    assert words in done.stderr and not done.stdout


def test_a_table_keeps_its_names_and_colours():
    text = ll.export(to="golly", program=ll.Program(ARROWS, "Arrows.rule"))
    ours, theirs = (read_rule_file(one, "Arrows.rule").rule.table for one in (text, ARROWS))
    assert (ours.state_names, ours.colours) == (theirs.state_names, theirs.colours)


@pytest.mark.parametrize("what", ["branches", "nodes"])
def test_a_rule_too_large_for_both_forms_is_refused(what, monkeypatch):
    monkeypatch.setattr(limits, f"GOLLY_{what.upper()}", 20)
    with pytest.raises(ll.LifeLogicError, match=f"more than 20 {what}"):
        ll.export(to="golly")
