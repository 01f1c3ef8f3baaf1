"""Grids and tables of cells, as spreadsheets save them."""

import csv
import io
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from oracle import drawn

import life_logic as ll

GLIDER = drawn(".O. ..O OOO", 0, 0)
grids = st.integers(2, 6).flatmap(
    lambda width: st.lists(st.lists(st.booleans(), min_size=width, max_size=width), min_size=2)
)


def loads(text, **options):
    return ll.loads(text.replace(" / ", "\n"), **options)


@pytest.mark.parametrize("delimiter", ",;\t")
@given(grids, st.sampled_from("OoXx#*1■Ab✓"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_any_grid_with_empty_cells_reads_back(delimiter, rows, symbol, quoting):
    cells = {(x, y) for y, row in enumerate(rows) for x, is_alive in enumerate(row) if is_alive}
    assume(cells and not (symbol == "1" and len(cells) == 2))  # 1,1 alone is one cell
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerows([symbol if is_alive else "" for is_alive in row] for row in rows)
    assert ll.loads(text.getvalue()).cells == cells


@pytest.mark.parametrize(
    "text",
    [
        ",O, / ,,O / O,O,O",
        ",O / ,,O / O,O,O",
        "\tO / \t\tO / O\tO\tO",
        ",1.0, / ,,1.0 / 1.0,1.0,1.0",
        ",1 / ,,1 / 1,1,1",
        " ,X,  /  , ,X / X, X, X",
        ".,O, / ,.,O / O,O,O",
        "0,1, / ,0,1 / 1,1,1",
        ",O,\n\n,,O\n\nO,O,O\n",
        ",O, / ,,O /    / O,O,O",
        "# a glider / ;O; / ;;O / O;O;O",
        "|   | O |   | / |---|---|---| / |   |   | O | / | O | O | O |",
        '[["","O",""], ["", " ", "O"], ["O","O","O"]]',
    ],
)
def test_a_glider_with_empty_cells(text):
    assert loads(text).cells == GLIDER


def test_an_empty_row_is_kept_and_a_title_is_not():
    assert loads("\tO\n\nO").cells == {(1, 0), (0, 2)}
    assert loads("0,1, / ,, / 1,,1").cells == {(1, 0), (0, 2), (2, 2)}
    with pytest.warns(match="'My glider,,', was left out"):
        assert loads("My glider,, / ,O, / ,,O / O,O,O").cells == GLIDER


@pytest.mark.parametrize("delimiter", ",\t")
def test_a_large_sheet_may_begin_with_many_empty_rows(delimiter):
    text = ("," * 299 + "\n") * 150 + "O,,O" + "," * 296
    assert ll.loads(text.replace(",", delimiter)).cells == {(0, 150), (2, 150)}


@pytest.mark.parametrize("form", ["sheet", "drawing", "matrix"])
def test_naming_the_format_gives_the_same(form):
    assert loads(",O, / ,,O / O,O,O", from_=form).cells == GLIDER


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "text",
    [
        "x,y,alive / 1,2,1 / 5,5,0 / 3,4,1",
        "X,Y,Alive / 1,2,TRUE / 5,5,FALSE / 3,4,TRUE",
        "alive,row,col / yes,2,1 / no,5,5 / yes,4,3",
        "x,y,alive / 1,2,x / 5,5, / 3,4,x",
        "x,y,state / 1,2,alive / 5,5,dead / 3,4,alive",
        "x,y,state / 1,2,1.0 / 5,5,0.0 / 3,4,1.0",
        "x,y,alive,state / 1,2,1,1 / 5,5,0,0 / 3,4,1,1",
        "generation,x,y / 7,1,2 / 7,3,4",
        "x,y,alive / 1,2, / 3,4,",
        "x,y,z / 1,2, / 3,4,",
        "x,,y / 1,,2 / 3,,4",
        ",x,,,y, / ,1,,,2, / ,3,,,4,",
        "1,,2 / 3,,4",
        '"","1","","2" / "","3","","4"',
        "x,y / 1,2 / x,y / 3,4",
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_table_of_two_live_cells(text, delimiter):
    world = loads(text.replace(",", delimiter))
    assert (world.states, str(world.rule)) == ({(1, 2): 1, (3, 4): 1}, "B3/S23")


def test_a_column_of_states_or_of_layers_is_read():
    world = loads("x,y,state / 1,2,2 / 3,4,1 / 5,5,0", rule="B2/S/C3")
    assert world.states == {(1, 2): 2, (3, 4): 1}
    world = loads("x,y,z / 1,2,0 / 1,2,1", rule="3D4,5/5")
    assert world.cells == {(1, 2, 0), (1, 2, 1)}
    assert loads("z,y,x / 3,2,1").rule.grid == "cube"
    world = loads("x,y,z,state / 1,2,3,2 / 1,2,4,0", rule="3D4/4/C5")
    assert world.states == {(1, 2, 3): 2}


def test_a_column_of_names_is_passed_over_with_a_notice():
    with pytest.warns(match="without the columns 'id', 'note'"):
        assert loads("id;x;note;y / 0;1;a;2 / 1;3;b;4").cells == {(1, 2), (3, 4)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",O, / ,,X / O,O,O", "text:2:3: both 'O' and 'X'"),
        (",O, / ,,O / OO,O,", "a cell is left empty here"),
        ("x,y,alive / 1,2,1 / 3,4,2", "text:3:5: '2' is not a state"),
        ("x,y,state / 1,2,maybe", "text:2:5: 'maybe' is not a state"),
        ("x,y,alive / 1,2,1 / 1,2,0", "[1,2] has state"),
        ("x,y,alive,state / 1,2,1,0", "both alive and dead"),
        ("x,y,z / 1,2,3 / 3,4,", "a number is missing"),
        ("x,y,z / 1,2, / 3,4,5", "the first cell has no layer"),
        ("x,y,value / 1,2,1 / 3,4,0 / 5,6,1", "what the column 'value' means"),
        ("x,y,gen / 1,2,0 / 3,4,1", "text:3:5: this line is of another generation"),
        ("1,2,1 / 3,4,0", "put x,y,alive, x,y,state or x,y,z above"),
    ],
)
def test_what_is_not_clear_is_refused(text, message):
    with pytest.raises(ll.LifeLogicError, match=re.escape(message)):
        loads(text)


def test_even_two_rows_of_true_and_false_under_an_unknown_header_are_refused():
    with pytest.raises(ll.TextError, match="call it alive"):
        ll.loads("x,y,value\n0,0,True\n1,0,False\n")
