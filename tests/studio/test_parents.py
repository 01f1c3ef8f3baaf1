"""Find a parent, in Chromium."""

from driving import GLIDER
from oracle import step

import life_logic as ll
from life_logic.api.searching import findings_for
from life_logic.search.questions import Predecessor

SPAN = range(-2, 3)


def test_a_parent_leads_back_and_can_be_undone(studio, rule):
    drawing = step(ll.World(ll.Board(), ll.parse_rule(rule), GLIDER))
    studio.load(drawing, rule)
    studio.press("Find a parent")
    parent = studio.cells()
    assert parent != drawing and "Found a parent" in studio.text("#message")
    assert step(ll.World(ll.Board(), ll.parse_rule(rule), parent)) == drawing
    studio.press("Step forward")
    assert studio.cells() == drawing
    studio.press("Undo")
    assert (studio.generation, studio.cells()) == (0, drawing)


def test_a_garden_of_eden_stays_on_the_board(studio, corpus):
    studio.paste((corpus / "rle/gardenofeden3.rle").read_text())
    eden = studio.cells()
    studio.press("Find a parent")
    assert "every world that holds it is a Garden of Eden" in studio.text("#message")
    assert studio.cells() == eden


def test_a_slow_search_can_be_cancelled(studio):
    soup = ll.advance(ll.soup(0.4, (120, 120)), 3)
    studio.load(soup.cells, kind="bounded", columns=120, rows=120)
    studio.page.click("#parent")
    studio.page.wait_for_selector("#cancel")
    studio.press("Cancel")
    assert studio.cells() == soup.cells and not studio.page.is_visible("#message")


def test_a_gliders_parent_on_a_torus_is_tidy_even_across_the_join(studio):
    for left in 20, 58:
        cells = {((left + column) % 60 + 1, 20 + row) for column, row in GLIDER}
        studio.load(cells, kind="torus", columns=60, rows=40)
        studio.press("Find a parent")
        parent = ll.World(ll.Board("torus", 60, 40), ll.parse_rule("Life"), studio.cells())
        assert step(parent) == cells
        near = {((c + x - 1) % 60 + 1, r + y) for c, r in cells for x in SPAN for y in SPAN}
        assert parent.cells <= near


def test_a_close_parent_under_birth_on_0_accounts_for_the_whole_board():
    world = ll.World(ll.Board("torus", 12, 12), ll.parse_rule("B03/S23"), {(3, 3)})
    assert findings_for(Predecessor(world, close=True)).outcome == "impossible"
