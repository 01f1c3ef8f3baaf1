"""Where a pattern's rule file is found, and how a saved world carries it."""

import pickle
import zipfile
from functools import cache

import pytest
from rule_tables import ARROW, ARROWS, at_the_origin, bgolly_result

import life_logic as ll
from life_logic.formats import rule_files


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    for name in "here", "users", "gollys", "elsewhere":
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIFE_LOGIC_RULES", str(tmp_path / "users"))
    monkeypatch.setattr(rule_files, "GOLLYS_FOLDERS", [str(tmp_path / "gollys")])
    (tmp_path / "here/arrow.rle").write_text(ARROW)


def with_states(count):
    return ARROWS.replace("n_states:4", f"n_states:{count}")


def test_the_nearest_place_wins(tmp_path):
    for states, folder in (5, "gollys"), (6, "users"), (7, "here"):
        (tmp_path / folder / "Arrows.rule").write_text(with_states(states))
        assert ll.load("here/arrow.rle").rule.states == states
    for states, text in (8, ARROW), (9, ARROW + with_states(9)):
        with zipfile.ZipFile("here/both.zip", "w") as archive:
            archive.writestr("arrow.rle", text)
            archive.writestr("Arrows.rule", with_states(8))
        assert ll.load("here/both.zip").rule.states == states


def test_a_missing_rule_says_where_it_was_looked_for(tmp_path):
    (tmp_path / "here/Arrows.rule").write_text("@RULE Arrows\n@COLORS\n1 2 3 4\n")
    with pytest.raises(ll.LifeLogicError) as refusal:
        ll.load("here/arrow.rle")
    places = ["own text", *(str(tmp_path / name) for name in ("here", "users", "gollys"))]
    assert "The file Arrows.rule has no @TABLE" in str(refusal.value)
    assert all(place in str(refusal.value) for place in places)


@pytest.mark.parametrize("command", ["compare Arrows Life", "prove :-alive(C). --rule Arrows"])
def test_a_missing_rule_without_a_pattern_points_to_its_file(cli, command, tmp_path):
    assert "give it as --program" in cli(*command.split(), status=2).stderr
    (tmp_path / "Arrows.rule").write_text(ARROWS)
    said = cli(*command.split(), status=2).stderr
    assert "If you mean the file Arrows.rule" in said and "pattern" not in said


def test_a_misspelt_rule_is_matched_with_the_files_beside_the_pattern(tmp_path):
    (tmp_path / "here/Arrow.rule").write_text(ARROWS)
    with pytest.raises(ll.LifeLogicError, match="Did you mean Arrow"):
        ll.load("here/arrow.rle")


@pytest.mark.needs("bgolly")
@pytest.mark.parametrize("suffix", ["rle", "mc"])
@pytest.mark.parametrize("pattern", [ARROW, ARROW.replace("Arrows", "Other")])
def test_a_rule_is_saved_under_the_name_of_its_file(cli, suffix, pattern, tmp_path):
    (tmp_path / "here/Other.rule").write_text(ARROWS)
    (tmp_path / "start.rle").write_text(pattern)
    cli("run", "start.rle", "--program", "here/Other.rule", "-n", 1, "-o", f"saved.{suffix}")
    theirs = bgolly_result(f"saved.{suffix}", 4, tmp_path / "here")
    assert at_the_origin(theirs) == at_the_origin(ll.advance(ll.load(f"saved.{suffix}"), 3))


@cache
def run_under_the_name(name):
    """A world under a table with this name, and its states two generations later."""
    world = ll.advance(ll.loads("o!"), program=ll.Program(ARROWS.replace("Arrows", name)))
    return world, ll.advance(world, 2).states


@pytest.mark.parametrize("name", ["B3", "B3/S23", "Life", "WireWorld", "LifeHistory"])
@pytest.mark.parametrize("form", ["rle", "macrocell", "facts", "json"])
def test_a_table_with_another_rules_name_is_saved_truly_or_not_at_all(name, form):
    world, later = run_under_the_name(name)
    if name.startswith("B3") and form in ("rle", "macrocell"):
        with pytest.raises(ll.LifeLogicError, match=r"for a rule string.* facts and json"):
            ll.dumps(world, form)
    else:
        opened = ll.loads(ll.dumps(world, form))
        assert ll.advance(opened, 2, engine="compiled").states == later


def test_a_rule_string_wins_over_a_file_with_a_notice(tmp_path):
    (tmp_path / "here/B3.rule").write_text(ARROWS)
    (tmp_path / "here/dot.rle").write_text("x = 1, y = 1, rule = B3\no!")
    with pytest.warns(UserWarning, match="the file B3.rule was not read"):
        assert str(ll.load("here/dot.rle").rule) == "B3/S"


def test_a_skipped_colour_is_mentioned_however_the_rule_is_given(cli, tmp_path):
    (tmp_path / "here/Arrows.rule").write_text(ARROWS + "1 300 0\n")
    for command in (
        "run here/arrow.rle -n 0",
        "run glider -n 0 --program here/Arrows.rule",
        "rules check here/Arrows.rule",
    ):
        assert cli(*command.split()).stderr.count("Arrows.rule:20:1: this line is skipped") == 1


def test_a_name_cannot_lead_to_another_folder(tmp_path):
    (tmp_path / "elsewhere/Arrows.rule").write_text(ARROWS)
    with pytest.raises(ll.LifeLogicError, match="no known rule"):
        ll.parse_rule("../elsewhere/Arrows")


def test_a_fault_is_placed_in_the_rule_file(tmp_path):
    (tmp_path / "here/Arrows.rule").write_text(ARROWS.replace("0,1,0,0,0,1", "0,1,0,0,9,1"))
    with pytest.raises(
        ll.LifeLogicError, match=r"^here/Arrows.rule:10:9: the table has no state 9"
    ):
        ll.load("here/arrow.rle")


@pytest.fixture(scope="module", params=["Arrows.rule", "Arrows.table"])
def run_beside_its_rule(request, tmp_path_factory):
    """Generation 2 of a pattern whose rule file lies beside it, and the states of generation 5."""
    folder, file = tmp_path_factory.mktemp("here"), request.param
    text = ARROWS if file.endswith("rule") else ARROWS.partition("@TABLE\n")[2].partition("@")[0]
    (folder / file).write_text(text)
    (folder / "arrow.rle").write_text(ARROW)
    world = ll.advance(ll.load(folder / "arrow.rle"), 2)
    return world, ll.advance(world, 3).states


@pytest.mark.parametrize("suffix", ["rle", "mc", "dl", "json"])
def test_a_saved_world_opens_elsewhere(suffix, run_beside_its_rule):
    world, later = run_beside_its_rule
    for name in "first", "second":
        ll.save(world, f"elsewhere/{name}.{suffix}")
        opened = ll.load(f"elsewhere/{name}.{suffix}")
        assert (opened.states, opened.generation, str(opened.rule)) == (world.states, 2, "Arrows")
        assert ll.advance(opened, 3, engine="compiled").states == later
        world = opened


def test_an_installed_rule_is_saved_by_its_name(tmp_path):
    (tmp_path / "users/Arrows.rule").write_text(ARROWS)
    ll.save(ll.load("here/arrow.rle"), "saved.rle")
    assert (tmp_path / "saved.rle").read_text() == ARROW


def test_a_rule_file_as_the_program_becomes_the_rule():
    program = ll.Program(ARROWS, "mine.rule")
    world = ll.advance(ll.loads("o!"), program=program)
    ll.save(world, "saved.rle")
    assert ll.load("saved.rle") == world and world.rule.grid == "von-neumann"
    assert ll.soup(0.5, (4, 4), rule=pickle.loads(pickle.dumps(world.rule))).rule == world.rule


def test_a_table_may_have_a_name_that_ends_like_a_marked_rule():
    text = (ARROW + ARROWS).replace("Arrows", "ArrowHistory")
    assert dict(ll.loads(text).states) == {(0, 0): 3, (1, 0): 2, (2, 0): 1}


def test_a_rule_file_is_not_a_pattern():
    with pytest.raises(ll.LifeLogicError, match="is a rule file"):
        ll.loads(ARROWS)
