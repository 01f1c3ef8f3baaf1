"""The NumPy reader and writer of RLE bodies, beside a pen that goes cell by cell."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import life_logic as ll
from life_logic import limits
from life_logic.formats import rle_body

TWO_STATES = ("B3/S23", {"b": 0, "o": 1})
MANY_STATES = ("23/3/40", {".": 0, "A": 1, "B": 2, "C": 3, "X": 24, "pA": 25, "pO": 39})
COUNTS = st.sampled_from(["", "", "", "1", "2", "3", "9", "10", "47", "48", "99", "100", "205"])


def cell_by_cell(tokens, states, left, top):
    cells, x, y = {}, left, top
    for count, symbol in tokens:
        for _ in range(int(count or 1)):
            if states.get(symbol):
                cells[x, y] = states[symbol]
            x, y = (left, y + 1) if symbol == "$" else (x + 1, y)
    return cells


@pytest.mark.filterwarnings("ignore:.*has no live cells")
@pytest.mark.parametrize("cells_a_run", [0, 32, 10**6], ids=["by runs", "as suits", "in blocks"])
@pytest.mark.parametrize(("rule", "states"), [TWO_STATES, MANY_STATES], ids=["two", "many"])
@settings(max_examples=100)
@given(data=st.data())
def test_each_way_of_drawing_gives_the_same_cells(cells_a_run, rule, states, data):
    tokens = data.draw(st.lists(st.tuples(COUNTS, st.sampled_from([*states, "$"])), max_size=40))
    left, top = data.draw(st.tuples(st.integers(-100, 100), st.integers(-100, 100)))
    body = "".join(count + symbol for count, symbol in tokens)
    with (
        patch.object(rle_body, "_SLICE", data.draw(st.sampled_from([1, 7, 30, 1000]))),
        patch.object(rle_body, "_MOST_CELLS_A_RUN", cells_a_run),
    ):
        world = ll.loads(f"#CXRLE Pos={left},{top}\nx = 0, y = 0, rule = {rule}\n{body}!")
    assert dict(world.states.items()) == cell_by_cell(tokens, states, left, top)
    assert ll.loads(ll.dumps(world, "rle")).states == world.states


@pytest.mark.parametrize("gap", [200, 70_000, 5 * 10**9])
def test_rows_far_apart_are_written_in_order(gap):
    body = f"o100bo$200bo{gap}$o300bo$o!"
    assert ll.dumps(ll.loads(f"x = 0, y = 0\n{body}"), "rle").endswith(f"\n{body}\n")


def test_a_busy_row_past_the_last_coordinate_is_refused_wherever_it_stands():
    text = f"#CXRLE Pos={limits.COORDINATE - 50},0\nx = 0, y = 0\n{'ob' * 30}o$o!"
    with pytest.raises(ll.LimitError, match="10,000,000,010"):
        ll.loads(text)
