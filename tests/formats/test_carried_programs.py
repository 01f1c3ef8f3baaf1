"""A world that was saved under a program goes on as it began."""

import json
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import pytest
from oracle import bgolly, drawn, json_cells, step

import life_logic as ll
from life_logic.language.built_in import open_program
from life_logic.studio import edits, keeping, opening, selecting, transfer
from life_logic.studio.request import Request
from life_logic.studio.scene import first_scene

pytestmark = pytest.mark.filterwarnings("error")

# Each live cell jumps two columns, which no rule string says.
JUMP = "next_alive([X, Y]) <= alive([A, Y]) & (X == A + 2) & cell([X, Y])\n"
# Life away from the edges. At a wall, it takes a missing neighbour for neither dead nor alive.
COUNTS_THE_DEAD = """\
(gaps[C] == len_(D)) <= neighbour(C, D, O) & dead(O)
next_alive(C) <= (gaps[C] == 5)
next_alive(C) <= (gaps[C] == 6) & alive(C)
"""
LISTS_AND_MEMORY = """\
next_alive(C) <= neighbour_count(C, N) & dead(C) & birth_config(N) & ~was_alive(C)
next_alive(C) <= alive(C) & neighbour_count(C, N) & survival_config(N)
"""
CARRIERS = ["facts", "json", "rle", "macrocell"]
SOUP = ll.soup(0.4, (7, 6), seed=3)
GLIDER = ll.load("free_glider")


def reopened(world, form):
    return ll.loads(ll.dumps(world, form))


@pytest.mark.parametrize("suffix", ["rle", "mc", "dl", "json"])
def test_the_rule_that_a_program_computes_is_written(cli, suffix):
    options = "--board", "plane", "--program", "almost_life"
    done = cli("run", "glider", *options, "-n", 2, "-o", f"a.{suffix}")
    assert not done.stderr and "next_alive" not in Path(f"a.{suffix}").read_text()
    assert str(ll.load(f"a.{suffix}").rule) == "B34/S23"
    whole = cli("run", "glider", *options, "-n", 5, "--last", "--format", "json").stdout
    assert cli("run", f"a.{suffix}", "-n", 3, "--last", "--format", "json").stdout == whole


@pytest.mark.parametrize("form", CARRIERS)
@pytest.mark.parametrize("program", ["brians_brain", "three_back", ll.Program(COUNTS_THE_DEAD)])
def test_a_saved_world_goes_on_as_it_began(form, program):
    half = ll.advance(SOUP, 2, program=program)
    back = reopened(half, form)
    assert back == half and back.about == half.about
    later = ll.advance(reopened(ll.advance(back), form))
    assert later == ll.advance(SOUP, 4, program=program)


@pytest.mark.parametrize("engine", ["datalog", "compiled", "hashlife"])
def test_every_engine_keeps_the_record_of_the_program(engine):
    later = ll.advance(ll.load("block", board="plane"), 5, program="almost_life", engine=engine)
    assert "rule = B34/S23" in ll.dumps(later)


def test_a_rule_string_is_written_only_on_a_board_where_it_holds():
    program = ll.Program(COUNTS_THE_DEAD)
    on_a_torus = replace(SOUP, board=ll.Board("torus", 7, 6))
    assert "rule = B3/S23:T7,6" in ll.dumps(ll.advance(on_a_torus, program=program))
    assert "rule = B/S012345678:P7,6" in ll.dumps(ll.advance(SOUP, program=program))


def test_a_computed_rule_that_golly_would_run_otherwise_is_carried_as_clauses():
    program = ll.Program("next_alive(C) <= neighbour_count(C, 0)")
    half = ll.advance(SOUP, program=program)
    assert str(reopened(half, "json").rule) == "B0/S0"
    assert ll.advance(reopened(half, "rle")).cells == ll.advance(half, program=program).cells


def test_states_the_cube_and_a_honeycomb_are_carried():
    fading = ll.Program(
        "next_state(C, 2) <= alive(C) & ~was_alive(C)\nnext_state(C, 1) <= state(C, 2)"
    )
    cube = ll.soup(0.2, (3, 4, 3), rule="3D4,5/5")
    field = ll.soup(0.4, (5, 5), board="honeycomb", rule="B2/S34H")
    for world, program, form in (
        (SOUP, fading, "rle"),
        (cube, "brians_brain", "rle3"),
        (field, "brians_brain", "macrocell"),
    ):
        half = ll.advance(world, program=program)
        with pytest.warns() as told:
            back = reopened(half, form)
            ll.loads("!")  # so that there is always one
        assert back == half and not any("does not keep" in str(one.message) for one in told)
        assert ll.advance(back, 2) == ll.advance(world, 3, program=program)


def test_version_3_is_only_for_worlds_that_need_it():
    for program, version in (None, 1), ("two_lines", 1), ("brians_brain", 3):
        world = ll.advance(GLIDER, program=program)
        assert json.loads(ll.dumps(world, "json"))["version"] == version
        assert f"+file_version({version})" in ll.dumps(world, "facts")


def test_in_python_a_program_that_was_given_lasts_for_that_call():
    half = ll.advance(GLIDER, program="brians_brain")
    later = ll.advance(half)
    assert later.cells == step(half) and "rule = B3/S23" in ll.dumps(replace(later, past=()))


ODD_TEXT = f'# Žába 日本 "\\" \t x = 1, y = 1 ! \n# {"long $o! " * 4_000}\n\n{JUMP}'


@pytest.mark.parametrize("form", CARRIERS)
def test_the_text_comes_back_as_it_was_without_its_folders(form):
    world = ll.advance(GLIDER, 0, program=ll.Program(ODD_TEXT, "some/folder/jump.dl"))
    back = reopened(world, form).program
    assert (back.text, back.source) == (ODD_TEXT, "jump.dl")


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("form", ["rle", "macrocell"])
def test_golly_shows_the_cells_and_runs_no_other_rule_on_them(form):
    for program in ll.Program(ODD_TEXT), "brians_brain":
        world = ll.advance(GLIDER, program=program)
        assert bgolly(ll.dumps(world, form), 9) == world.cells


def test_a_header_that_contradicts_the_clauses_is_refused():
    text = ll.dumps(ll.advance(GLIDER, program="brians_brain"))
    with pytest.raises(ll.LifeLogicError, match="header has been changed"):
        ll.loads(text.replace("B/S012345678", "B36/S23"))


def test_a_format_that_holds_no_rule_says_that_it_loses_the_clauses():
    with pytest.warns(match="does not keep the clauses"):
        ll.dumps(ll.advance(GLIDER, program="brians_brain"), "cells")


def test_saving_in_python_does_not_replace_the_program(tmp_path):
    path = tmp_path / "jump.dl"
    path.write_text(JUMP)
    with pytest.raises(ll.LifeLogicError, match="which is an input"):
        ll.save(ll.advance(GLIDER, program=path), path)
    assert path.read_text() == JUMP


@pytest.fixture
def saved(cli):
    """A world in plain.rle, and in carried.rle with the clauses of mine.dl."""

    def save(text, world=SOUP):
        Path("mine.dl").write_text(text)
        ll.save(world, "plain.rle")
        cli("run", "plain.rle", "-n", 0, "--program", "mine.dl", "-o", "carried.rle")
        assert ll.load("carried.rle").program.text == text

    return save


@pytest.mark.parametrize(
    "command",
    [
        "run {} -n 2",
        "run {} -n 2 --to json",
        "identify {}",
        "query {} gaps[C]==5",
        "explain {} 2,2",
        "rules show {}",
        "rules export {} --to clingo",
        pytest.param("crosscheck {} -n 2", marks=pytest.mark.needs("swipl")),
    ],
)
def test_every_command_runs_the_carried_clauses(cli, saved, command):
    saved(COUNTS_THE_DEAD)
    given = cli(*command.format("plain.rle").split(), "--program", "mine.dl").stdout
    Path("mine.dl").unlink()
    assert cli(*command.format("carried.rle").split()).stdout == given.replace(
        "plain.rle", "carried.rle"
    )


def test_a_census_and_a_search_do_not_fall_back_on_life(cli, saved):
    saved(open_program("brians_brain").text, ll.World(ll.Board(), GLIDER.rule, drawn("OO")))
    given = cli("census", "plain.rle", "-n", 3, "--program", "mine.dl", "--format", "json").stdout
    assert cli("census", "carried.rle", "-n", 3, "--format", "json").stdout == given
    assert (
        "mine.dl has no truth table" in cli("search", "predecessor", "carried.rle", status=2).stderr
    )


def test_a_search_saves_the_rule_that_it_searched(cli):
    cli("search", "still-life", "--size", "4x4", "--program", "almost_life", "-o", "a.rle")
    assert str(ll.load("a.rle").rule) == "B34/S23"
    found = ll.find_predecessor(ll.load("block"), program="almost_life")
    assert "rule = B34/S23" in ll.dumps(found.worlds[0])


def test_options_override_the_carried_clauses(cli, saved):
    def after(*options):
        return json_cells(cli("run", *options, "-n", 3, "--last", "--format", "json").stdout)

    saved(COUNTS_THE_DEAD)
    assert after("carried.rle", "--program", "life") == [step(SOUP, 3)] != after("carried.rle")
    assert after("carried.rle", "--rule", "B2/S") == after("plain.rle", "--rule", "B2/S")
    saved(LISTS_AND_MEMORY)
    with_other_lists = after("plain.rle", "--program", "mine.dl", "--birth", "2")
    assert after("carried.rle", "--birth", "2") == with_other_lists


def test_one_cross_check_has_one_program(cli, saved):
    saved(COUNTS_THE_DEAD)
    assert "same clauses" in cli("crosscheck", "carried.rle", "glider", status=2).stderr


@pytest.mark.needs("swipl")
def test_carried_prolog_is_cross_checked_as_it_is_written(cli, saved):
    saved("next_alive(C) :- alive(C), \\+ was_alive(C).\n")
    assert "as it is written" in cli("crosscheck", "carried.rle", "-n", 3).stdout


@pytest.mark.parametrize("form", CARRIERS)
def test_the_studio_exports_and_imports_the_clauses(form):
    text = open_program("brians_brain").text
    drawn_here = edits.with_program(first_scene(SOUP, None), text)
    data = transfer.exported(drawn_here, drawn_here.now, form)
    assert ll.loads(b64decode(data).decode()).program.text == text
    with pytest.warns(match="are in force"):
        scene = opening.from_a_file(first_scene(GLIDER, None), transfer.pattern_in(data, "a"), "a")
    assert scene.simulation.program.text == text
    reopened, refused = keeping.restored(Request(keeping.kept(scene)), "kept")
    assert (reopened.simulation.program.text, refused) == (text, None)

    under_life = edits.with_program(scene, open_program("life").text)
    plain = transfer.exported(under_life, under_life.now, "rle")
    assert b"rule = B3/S23" in b64decode(plain)
    assert (
        opening.from_a_file(scene, transfer.pattern_in(plain, "b"), "b").simulation.program is None
    )


def test_the_studio_copies_live_cells_under_birth_on_0():
    world = replace(SOUP, rule=ll.parse_rule("B03/S238"))
    piece = selecting.copied(selecting.all_selected(scene := first_scene(world, None)))
    assert ll.loads(transfer.as_rle(scene, piece)).population == world.population
