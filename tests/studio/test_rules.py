"""Rules, clauses and proofs, in Chromium."""

import pytest
from driving import GLIDER, SLOW, Studio
from oracle import cornered, step

import life_logic as ll
from life_logic.language.built_in import open_program

ROW = {(0, 0), (1, 0), (2, 0)}


def in_force(studio):
    return studio.text("#in-force").split(",")[0]


def check_it_runs(studio, rule):
    world = ll.World(ll.Board(), ll.parse_rule(rule), studio.cells())
    studio.press("Step forward")
    assert in_force(studio) == rule and studio.cells() == step(world)


def test_presets_are_for_the_grid_in_use(studio, rule):
    studio.load(GLIDER, rule)
    studio.panel("Rule")
    offered = studio.page.locator("#preset-rule option:enabled").evaluate_all(
        "all => all.map(one => one.value)"
    )
    grids = {"hex"} if "H" in rule else {"square", "R5,NM"}  # Bosco's Rule is on squares too
    assert {ll.parse_rule(each).grid for each in offered} == grids
    studio.page.select_option("#preset-rule", offered[2])
    studio.settle()
    check_it_runs(studio, offered[2])


def test_a_rule_in_any_notation_and_a_bad_one_keeps_the_board(studio, rule):
    studio.load(GLIDER, rule)
    studio.panel("Rule")
    studio.enter("#rule-text", "1,2,3/4,5")
    good = "B45/S123" + "H" * ("H" in rule)
    for bad, cause in (
        ("3D4,5/5", "three dimensions"),
        ("B9/S", "count 9"),
        ("B0/S", "birth on 0"),
    ):
        studio.enter("#rule-text", bad)
        assert cause in studio.text("#message") and studio.cells() == GLIDER
    check_it_runs(studio, good)
    studio.enter("#rule-text", "HighLife")
    check_it_runs(studio, "B36/S23")


@pytest.mark.parametrize(
    ("start", "rule_text", "end"), [("2o!", "B2/S", "2o2$2o!"), ("o!", "B1/SH", "2o$obo$b2o!")]
)
def test_an_empty_list_and_a_hex_neighbourhood(studio, start, rule_text, end):
    studio.paste(start)
    studio.panel("Rule")
    studio.enter("#rule-text", rule_text)
    studio.press("Step forward")
    assert cornered(studio.cells()) == ll.loads(end).cells


def test_birth_on_0_alternates_on_a_bounded_board(studio):
    studio.load([], "B0/S", kind="bounded", columns=4, rows=3)
    studio.panel("Board")
    studio.page.uncheck("#mind-edge")
    for population in 12, 0:
        studio.press("Step forward")
        assert len(studio.cells()) == population
    assert "period 2" in studio.text("#verdict")


def test_a_click_on_a_picture_toggles_its_neighbourhoods(studio, rule):
    studio.load(ROW | {(1, 2)}, rule)
    studio.panel("Rule")
    picture, kinds, result = ("2p", 13, "B2-p/S134H") if "H" in rule else ("3i", 51, "B3-i/S123")
    assert studio.page.locator("#birth svg").count() == kinds
    button = studio.page.get_by_role("button", name=f"birth on {picture}")
    assert button.get_attribute("aria-pressed") == "true"
    button.click()
    studio.press("survival on any 1")
    assert button.get_attribute("aria-pressed") == "false"
    check_it_runs(studio, result)


def test_the_pictures_show_what_the_clauses_compute(studio):
    studio.apply("next_alive(Cell) <= neighbour_count(Cell, 1) & dead(Cell)")
    studio.panel("Rule")
    assert studio.page.locator("#pictures [aria-pressed=true]").all_inner_texts() == ["1", "", ""]
    studio.press("birth on any 2")
    assert in_force(studio) == "B12/S" and "Undo" in studio.text("#message")
    studio.press("Undo")
    assert in_force(studio) == "B1/S"


def test_why_shows_the_proof_and_lights_cells_and_clauses(studio, rule):
    studio.load(ROW, rule)
    studio.press("Step forward", "Why?")
    supports = {(0, 0), (1, 0)} if "H" in rule else ROW
    studio.click((1, 1))
    assert studio.text("#why-title") == "[1,1] is alive in generation 1"
    assert f"neighbour_count([1, 1], {len(supports)})" in studio.text("#proof")
    assert {cell for cell in ROW | {(1, -1)} if studio.colour(cell) == "mark"} == supports
    used = studio.page.locator("#backdrop .used").all_inner_texts()
    assert [line.split(" <=")[0] for line in used] == [
        "is_born(Cell)",
        'fate(Cell, "is_born")',
        "next_alive(Cell)",
    ]
    studio.press("Next")
    assert "in generation 2" in studio.text("#why-title")
    studio.click((6, 6))
    assert "will be dead" in studio.text("#why-title")
    assert studio.page.locator("#backdrop .tried").count() == 6
    studio.press("Step forward")
    assert not studio.page.is_visible("#why") and studio.colour((0, 0)) != "mark"


def test_editing_a_clause_changes_the_world(studio, rule):
    studio.load(GLIDER, rule)
    studio.panel("Clauses")
    text = studio.page.input_value("#clauses")
    studio.apply(text.replace('next_alive(Cell) <= fate(Cell, "survives")', ""))
    computed = "B2/SH" if "H" in rule else "B3/S"
    assert f"equals {computed}. It runs as compiled" in studio.text("#computes")
    check_it_runs(studio, computed)


def test_clauses_can_be_typed_key_by_key(studio):
    studio.load(GLIDER)
    studio.panel("Clauses")
    studio.page.click("#clauses")
    studio.keys("Control+a")
    studio.page.keyboard.type("# seeds\nnext_alive(C) <= dead(C) & neighbour_count(C, 2)x")
    studio.keys("Backspace", "Control+Enter", "Escape", "Tab")
    assert studio.page.evaluate("document.activeElement.id") != "clauses"
    check_it_runs(studio, "B2/S")


def test_faults_show_at_their_lines_and_the_last_good_rule_stays(studio):
    studio.load(GLIDER)
    studio.apply("# mine\nnext_alive(Cell) <= alvie(Cell)\n\nnext_alive(Cell) <= <b>")
    assert "Line 4" in studio.text("#faults")
    studio.apply("# mine\nnext_alive(Cell) <= alvie(Cell)")
    assert "Line 2" in studio.text("#faults") and "Did you mean alive" in studio.text("#faults")
    assert studio.text("#backdrop .line:nth-child(2).faulty u").startswith("alvie")
    assert "Not applied" in studio.text("#computes")
    check_it_runs(studio, "B3/S23")


def test_the_examples_can_be_applied_and_lose_no_edits(studio):
    studio.load(ROW)
    studio.panel("Clauses")
    studio.page.fill("#clauses", "# half a thought")
    studio.page.select_option("#examples", "two_lines")
    studio.press("Apply")
    assert "equals B3/S23" in studio.text("#computes")
    studio.page.select_option("#examples", "brians_brain")
    studio.press("Apply", "Step forward", "Step forward")
    assert "compiled" in studio.text("#computes") and "no truth table" in studio.text("#computes")
    world = ll.World(ll.Board(), ll.parse_rule("Life"), ROW)
    assert studio.cells() == ll.advance(world, 2, program=open_program("brians_brain")).cells
    studio.page.press("#clauses", "#")
    studio.page.select_option("#examples", "your edits, 1 earlier")
    assert studio.page.input_value("#clauses") == "# half a thought"


def test_a_slow_program_can_be_cancelled_and_stalls_no_tab(studio, context, address):
    other = Studio(context, address)
    other.load(ROW)
    soup = ll.soup(0.5, (60, 60))
    studio.load(soup.cells, kind="bounded", columns=60, rows=60)
    studio.apply(SLOW)
    studio.page.click("#step")
    studio.page.wait_for_selector("#cancel")
    other.press("Step forward")
    assert other.generation == 1 and studio.page.is_visible("#cancel")
    studio.press("Cancel")
    assert (studio.generation, studio.cells()) == (0, soup.cells)
    studio.page.click("#play")
    studio.page.wait_for_selector("#cancel")
    studio.press("Stop")
    assert studio.generation == 0 and not studio.page.is_visible("#message")
