"""The Kept panel with many entries, and its file. In Chromium."""

import json
from pathlib import Path

import pytest
from driving import GLIDER, WINDOW, Studio

MINE = "# mine\nnext_alive(Cell) <= neighbour_count(Cell, 2)"


def saved(studio):
    studio.panel("Kept")
    with studio.page.expect_download() as download:
        studio.press("Save all")
    return json.loads(Path(download.value.path()).read_text())


def load(studio, content):
    text = content if isinstance(content, str) else json.dumps(content)
    studio.panel("Kept")
    file = {"name": "all.json", "mimeType": "", "buffer": text.encode()}
    studio.choose_file("#load-file", file)


def test_no_number_of_later_drawings_or_programs_pushes_one_out(studio):
    studio.click(*GLIDER)
    studio.apply(MINE)
    for number in range(33):
        studio.press("Clear")
        studio.click((0, 0))
        studio.page.fill("#clauses", f"# draft {number}")
    studio.reload()
    assert len(studio.kept()) == 30 and "4 left" in studio.text("#kept-worlds + button")
    studio.page.click("#kept-worlds + button")
    studio.fill("#kept-search", "i")
    assert (len(studio.kept()), studio.kept("programs")) == (34, ["# mine"])
    studio.press("Reopen Drawing")
    assert studio.cells() == GLIDER


def test_all_is_saved_as_one_file_and_loaded_elsewhere(studio, context, address):
    studio.click(*GLIDER)
    studio.apply(MINE)
    studio.kept()
    studio.page.fill("#kept-worlds b", "crab")
    studio.keys("Enter")
    file = saved(studio)
    with context.browser.new_context(viewport=WINDOW) as another_browser:
        elsewhere = Studio(another_browser, address)
        assert elsewhere.kept() == [] and address.rstrip("/") in elsewhere.text("#kept-empty")
        assert "Load all" in elsewhere.text("#kept-empty")
        elsewhere.click((5, 5))
        load(elsewhere, file)
        assert "Added 1 world and 1 text" in elsewhere.message
        elsewhere.paste(json.dumps(file, separators=(",", ":")), "drop", "all.json")
        assert "Added 0 worlds and 0 texts" in elsewhere.message
        assert (elsewhere.kept(), elsewhere.kept("programs")) == (["Drawing", "crab"], ["# mine"])
        elsewhere.press("Reopen crab")
        assert (elsewhere.cells(), elsewhere.state("simulation")["text"]) == (GLIDER, MINE)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda file: json.dumps(file)[:-9], "not a whole file"),
        (lambda file: file | {"version": 99}, "newer life-logic"),
        (lambda file: file | {"texts": [{"id": "a", "text": 3}]}, "damaged, in its texts"),
    ],
)
def test_a_damaged_file_adds_nothing(studio, damage, words):
    studio.click(*GLIDER)
    file = saved(studio)
    file["worlds"][0] |= {"id": "other", "piece": "other"}
    load(studio, damage(file))
    assert words in studio.message and studio.kept() == ["Drawing"]


def test_among_a_thousand_entries_one_is_found_by_its_name(studio):
    studio.click(*GLIDER)
    file = saved(studio)
    [entry] = [one for one in file["worlds"] if not one["isBlank"]]
    [record] = [one for one in file["records"] if one["id"] == entry["id"]]
    ids = [f"copy {number}" for number in range(1000)]
    file["worlds"] = [entry | {"id": id, "piece": id, "title": id} for id in ids]
    file["records"] = [record | {"id": id} for id in ids]
    load(studio, file)
    studio.press("Clear")
    assert len(studio.kept()) == 30
    studio.fill("#kept-search", "PY 977")
    assert studio.kept() == ["copy 977"]
    studio.press("Reopen copy 977")
    assert studio.cells() == GLIDER


def test_deleting_for_good_asks_first_and_spares_the_rest(studio):
    for cell in (0, 0), (1, 1):
        studio.click(cell)
        studio.press("Clear")
    studio.kept()
    studio.press("Delete Drawing", "Delete Drawing 2")
    studio.fill("#kept-search", "2")
    studio.page.click("#deleted summary")
    studio.page.once("dialog", lambda question: question.dismiss())
    studio.press("Delete these for good")
    assert studio.kept("deleted") == ["Drawing 2"]
    studio.page.once("dialog", lambda question: question.accept())
    studio.press("Delete these for good")
    studio.fill("#kept-search", "")
    assert (studio.kept(), studio.kept("deleted")) == ([], ["Drawing"])


def test_work_that_undo_brings_back_is_no_longer_deleted(studio):
    studio.click(*GLIDER)
    studio.press("Clear")
    studio.kept()
    studio.press("Delete Drawing", "Undo", "Clear")
    assert (studio.kept(), studio.kept("deleted")) == (["Drawing"], [])


def test_the_browser_is_asked_for_persistent_storage(context, address, page):
    tab = context.new_page()
    tab.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    Studio(context, address, tab).click((0, 0))
    assert tab.evaluate("window.asked")


def versions(studio):
    """The cells of every version in the list, whatever its row."""
    names = studio.kept()
    studio.page.locator("#kept-worlds details").evaluate_all(
        "all => all.map((d) => (d.open = true))"
    )
    studio.settle()
    earlier = studio.page.locator("li li button").evaluate_all("all => all.map((b) => b.ariaLabel)")
    found = []
    for label in [*(f"Reopen {name}" for name in names), *earlier]:
        studio.press(label)
        found.append(studio.cells())
    return found


ROW = {(column, 0) for column in range(7)}


def test_a_drawing_that_was_finished_by_erasing_outlasts_a_wide_stroke(studio):
    studio.drag((0, 0), (6, 0))
    studio.click((3, 0))
    studio.drag((0, 0), (6, 0))
    studio.reload()
    assert ROW - {(3, 0)} in versions(studio)


def test_a_drawing_outlasts_what_is_placed_or_moved_onto_it(studio):
    studio.drag((0, 0), (6, 0))
    studio.press("Place block")
    studio.click((3, 4))
    studio.press("Select")
    studio.drag((1, 2), (5, 6))
    studio.keys("ArrowUp")
    apart = studio.cells()
    studio.keys(*["ArrowUp"] * 3)
    studio.reload()
    found = versions(studio)
    assert ROW in found and sum(len(cells) == len(apart) for cells in found) == 2


def test_a_few_lines_that_are_typed_over_in_a_long_text_are_kept(studio):
    mine = "mine(C) <= alive(C) & dead(C)"
    studio.panel("Clauses")
    studio.page.click("#clauses")
    studio.keys("Control+End")
    studio.type(mine)
    studio.keys("Shift+Home", "x")
    studio.reload()
    studio.kept()
    studio.fill("#kept-search", mine)
    assert len(studio.kept("programs")) == 1


def test_a_loaded_file_neither_renames_nor_deletes_a_row_that_is_here(studio):
    studio.click(*GLIDER)
    studio.press("Clear")
    file = saved(studio)
    [piece] = {one["piece"] for one in file["worlds"] if not one["isBlank"]}
    load(studio, file | {"labels": [{"id": piece, "name": "junk", "deleted": 4e12}]})
    assert studio.kept() == ["Drawing"]


def test_a_slow_click_straight_after_a_rename_counts(studio):
    studio.click(*GLIDER)
    studio.press("Clear")
    studio.kept()
    studio.page.fill("#kept-worlds b", "crab")
    studio.page.click("#kept-worlds li button", delay=200)
    studio.settle()
    assert (studio.cells(), studio.kept()) == (GLIDER, ["crab"])
