"""The page says only what is true, and each control does what it says, in Chromium."""

import json

from driving import GLIDER
from oracle import cornered, step

import life_logic as ll
from life_logic.language.built_in import open_program

BORN_ON_SIX = "\nnext_alive(Cell) <= dead(Cell) & neighbour_count(Cell, 6)"


def test_the_panel_and_the_files_name_the_rule_that_runs(studio):
    studio.load(GLIDER)
    studio.apply(open_program("life").text + BORN_ON_SIX)
    studio.panel("Rule")
    assert studio.page.input_value("#rule-text") == "B36/S23"
    assert studio.page.input_value("#preset-rule") == "B36/S23"
    studio.enter("#rule-text", "B3/S2")
    assert studio.page.input_value("#rule-text") == "B36/S2" and "B36/S2." in studio.message
    for which, form in ("start", "rle"), ("now", "json"):
        assert str(ll.loads(studio.export(which, form).decode()).rule) == "B36/S2"
    studio.apply(open_program("brians_brain").text)
    assert (
        ll.loads(studio.export("now", "rle").decode()).program.text
        == open_program("brians_brain").text
    )
    assert studio.page.input_value("#rule-text") == "" and "B3" not in studio.text("#in-force")


def test_clauses_applied_in_mid_run_see_the_generations_before(studio):
    world = ll.load("r_pentomino")
    studio.open("r_pentomino")
    studio.enter("#target", 300)
    studio.reload()
    past = [step(world, 299)]
    now = step(ll.World(world.board, world.rule, past[0]))
    studio.panel("Clauses")
    studio.page.select_option("#examples", "brians_brain")
    studio.press("Apply", "Step forward", "Fit")
    seeds = step(ll.World(world.board, ll.parse_rule("B2/S"), now))
    assert seeds & past[0] and studio.cells() == seeds - past[0]
    column, row = min(seeds & past[0])
    studio.press("Why?")
    studio.click((column, row))
    assert f"✗~was_alive([{column}, {row}])" in studio.text("#proof")


def test_a_message_goes_with_its_cause(studio):
    studio.load({(4, 4), (5, 4), (6, 4)}, kind="bounded", columns=12, rows=12)
    studio.press("Find a parent")
    assert "+1 leads back" in studio.message
    studio.apply(open_program("two_lines").text)
    assert studio.message == ""
    studio.panel("Patterns")
    studio.press("Place lwss")
    studio.click((1, 1))
    assert "off the bounded 12x12 board" in studio.message
    studio.click((8, 9))
    assert studio.message == ""
    studio.press("Done")
    studio.page.mouse.move(*studio.spot((6, 6)))
    for pixels, is_told in (3_000, True), (-3_000, False):
        studio.wheel(pixels)
        if is_told:
            studio.click((6, 6))
        assert ("Zoom in" in studio.message) == is_told


def test_advice_names_the_program_that_runs_the_rule(studio):
    studio.apply(open_program("two_lines").text)
    for rule, program in ("tlife", "positional"), ("B36/S23", "life"):
        studio.load(GLIDER, rule)
        assert f"apply {program} to run" in studio.message
        studio.apply(open_program(program).text)
        assert studio.text("#in-force") == f"{ll.parse_rule(rule)}, plane"
        studio.press("Undo")


def test_each_arrival_at_the_edge_is_warned_of(studio):
    studio.set_board("bounded", 20, 20)
    studio.open("lwss")
    world = ll.World(ll.Board("bounded", 20, 20), ll.parse_rule("Life"), studio.cells())
    touches = []
    for _ in range(52):
        touches.append(any({1, 20} & set(cell) for cell in world.cells))
        world = ll.World(world.board, world.rule, step(world))
    arrivals = [n for n in range(1, 52) if touches[n] and not touches[n - 1]]
    assert arrivals == [15, 51]
    studio.page.fill("#every", "50")
    for set_out in lambda: studio.enter("#target", "2^40"), lambda: studio.page.click("#play"):
        studio.press("Reset")
        set_out()
        for arrival, answer in (15, "Go on and keep warning"), (51, "Stop"):
            studio.page.wait_for_selector("#edge-dialog")
            assert studio.generation == arrival
            studio.page.click(f"dialog >> text={answer}")


def test_cancel_ends_an_import(studio, tmp_path):
    studio.load(GLIDER)
    cells = [[column, row] for column in range(1_200) for row in range(1_200)]
    (tmp_path / "large.json").write_text(json.dumps({"cells": cells}, separators=(",", ":")))
    studio.panel("File")
    # The page presses Cancel as soon as it shows. From here, the press might come after the import.
    studio.page.evaluate(
        """() => {
            const press = () => document.getElementById("cancel").click();
            const working = document.getElementById("working");
            const observer = new MutationObserver(() => working.hidden || press());
            observer.observe(working, { attributes: true });
        }"""
    )
    studio.choose_file("#file", tmp_path / "large.json")
    assert (studio.cells(), studio.message) == (GLIDER, "")


def test_a_go_to_outlasts_an_export_and_an_edit(studio):
    studio.set_out_on_an_endless_jump()
    studio.panel("File")
    studio.page.select_option("#which", "now")
    with studio.page.expect_download() as download:
        studio.page.get_by_role("button", name="Export").click()
    exported = ll.load(download.value.path())
    studio.run_until(exported.generation + 1)
    studio.page.mouse.click(*studio.spot((30, 30)))
    studio.run_until(studio.generation + 1)
    studio.run_until(studio.generation + 1)
    studio.press("Stop")
    assert not studio.page.is_visible("#working")


def test_a_pattern_opens_on_the_chosen_board_or_says_why_not(studio):
    studio.set_board("torus", 30, 20)
    for name in "lwss", "glider":
        studio.open(name)
        assert (studio.text("#in-force"), studio.message) == ("B3/S23, torus 30x20", "")
    studio.paste("x = 3, y = 1, rule = B3/S23\n3o!")
    assert studio.cells() == {(15, 11), (16, 11), (17, 11)}
    studio.open("gosper_gun")
    assert studio.text("#in-force") == "B3/S23, plane" and "does not fit" in studio.message
    studio.open("glider")
    studio.open("pulsar")  # the fixture's board was not the user's choice
    assert studio.text("#in-force") == "B3/S23, plane"


def test_the_paste_key_works_wherever_no_text_is_being_typed(studio):
    studio.panel("File")
    for length, control in enumerate(["#speed", "#file", "#format", "#board"], start=1):
        studio.page.evaluate("(text) => navigator.clipboard.writeText(text)", f"{length}o!")
        studio.page.focus(control)
        studio.keys("Control+v")
        assert cornered(studio.cells()) == {(column, 0) for column in range(length)}
    studio.page.focus("#pasted")
    studio.keys("Control+v")
    assert studio.page.input_value("#pasted") == "4o!"
