"""What a released studio left in the browser opens whole."""

import json

from driving import GLIDER, Studio
from oracle import ROOT, step

import life_logic as ll

RELEASE = ROOT / "tests/release/0.1.0"


def test_the_drawing_its_edits_the_clauses_and_the_draft_come_back(context, address, page):
    stored = json.loads((RELEASE / "studio.json").read_text())
    page.goto(f"{address}icon.svg")
    page.evaluate("(items) => void Object.assign(localStorage, items)", stored)
    start = ll.World(ll.Board(), ll.parse_rule("HighLife"), GLIDER)
    block = {(7, 6), (7, 7), (8, 6), (8, 7)}
    studio = Studio(context, address, page)
    assert (studio.generation, studio.cells()) == (2, step(start, 2) | block)
    assert studio.state("law")["text"] == (RELEASE / "program.dl").read_text()
    assert studio.page.input_value("#clauses") == "# half a thought"
    studio.keys("b")
    assert studio.cells() == step(start) | block
    studio.press("Reset")
    assert studio.cells() == GLIDER
    studio.press("Undo")
    studio.reload()
    assert studio.page.evaluate("localStorage.length") == 0
    assert (studio.generation, studio.cells()) == (1, step(start) | block)
    assert studio.state("law")["text"] == (RELEASE / "program.dl").read_text()
    assert studio.page.input_value("#clauses") == "# half a thought"


def test_a_tab_that_stayed_open_keeps_its_own_world_and_the_others_too(context, address, page):
    shared = json.loads(json.loads((RELEASE / "studio.json").read_text())["life-logic"])
    own = {"kept": shared["kept"] | {"edits": [], "now": None, "program": None}}
    page.goto(f"{address}icon.svg")
    page.evaluate(
        """([shared, own]) => {
            localStorage.setItem("life-logic", JSON.stringify(shared));
            sessionStorage.setItem("life-logic", JSON.stringify(own));
        }""",
        [shared, own],
    )
    studio = Studio(context, address, page)
    assert (studio.generation, studio.cells()) == (0, GLIDER)
    studio.panel("Kept")
    studio.settle()
    assert studio.page.locator("#kept-worlds li").count() == 2
    assert "# half a thought" in studio.text("#kept-programs")
    studio.page.get_by_role("button", name="Reopen Drawing").last.click()
    studio.settle()
    assert (studio.generation, len(studio.cells())) == (2, 9)
