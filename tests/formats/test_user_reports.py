"""Faults that users of other Life programs have met."""

import pytest
from oracle import cornered, drawn, json_cells

import life_logic as ll


def test_a_header_without_spaces_is_rle():
    assert ll.loads("x=3, y=3, rule=B3/S23\n3o$3b$obo!").cells == drawn("OOO ... O.O", 0, 0)


def test_coordinates_are_not_moved_on_import():
    cells = ll.loads("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n").cells
    assert cells == {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def test_long_rows_are_whole_and_have_room():
    world = ll.loads("x=300,y=2\n300o$299bo!")
    assert world.population == 301
    assert (150, -1) in ll.advance(world).cells


def test_bad_text_is_not_an_empty_board(cli):
    assert "    bo$2b?$3o!\n         ^\n" in cli("run", "-", stdin="bo$2b?$3o!", status=2).stderr


def test_a_drawing_can_be_exported(cli):
    text = cli("run", "-", "-n", 0, "--to", "rle", stdin=".O.\n..O\nOOO\n").stdout
    assert text == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    assert ll.loads(text).cells == drawn(".O. ..O OOO", 0, 0)


@pytest.mark.parametrize(
    ("start", "rule", "end"), [("2o!", "B2/S", "2o2$2o!"), ("o!", "B1/SH", "2o$obo$b2o!")]
)
def test_an_empty_list_and_a_hex_neighbourhood(cli, start, rule, end):
    printed = cli("run", "-", "-n", 1, "--rule", rule, "--format", "json", stdin=start).stdout
    assert cornered(json_cells(printed)[1]) == ll.loads(end).cells


def test_birth_on_0(cli):
    assert [world.population for world in ll.life(3, 2, [], 3, [0], [])] == [0, 6, 0, 6]
    assert (
        "fill the whole unbounded plane" in cli("run", "blinker", "--rule", "B0/S", status=2).stderr
    )


def test_an_unknown_rule_name_is_refused_by_name(cli):
    assert "JvN29" in cli("run", "-", stdin="x = 1, y = 1, rule = JvN29\no!", status=2).stderr
    assert str(ll.loads("x = 1, y = 1, rule = Wireworld\no!").rule) == "WireWorld"


def test_there_is_a_way_back():
    start, after = ll.life(3, 3, [[2, 2]], 1, [3], [2, 3])
    assert (after.cells, start.cells, start.generation) == (set(), {(2, 2)}, 0)
