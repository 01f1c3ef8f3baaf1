"""Import, export, and losing nothing, in Chromium."""

import gzip
import io
import zipfile

from driving import GLIDER, Studio
from oracle import cornered, drawn, step
from PIL import Image

import life_logic as ll
from life_logic.formats import WRITABLE
from life_logic.formats.writing import written

MINE = "next_alive(Cell) <= neighbour_count(Cell, 2)"

FLAT_FORMATS = [name for name in WRITABLE if 2 in WRITABLE[name].dimensions]


def test_a_drawing_is_exported_as_drawn_even_after_running(studio):
    studio.click(*GLIDER)
    studio.press("Step forward")
    text = studio.export("start", "rle").decode()
    assert text == "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
    studio.paste(text)
    assert (studio.cells(), studio.generation) == (GLIDER, 0)


def test_the_present_is_exported_in_every_format(studio, rule):
    studio.load(GLIDER, rule)
    studio.press("Step forward", "Step forward")
    expected = step(ll.World(ll.Board(), ll.parse_rule(rule), GLIDER), 2)
    for form in FLAT_FORMATS:
        assert cornered(ll.loads(studio.export("now", form).decode()).cells) == cornered(expected)
    assert "editor format does not keep" in studio.text("#message")
    assert studio.export("now", "svg").startswith(b"<svg")
    assert Image.open(io.BytesIO(studio.export("now", "png"))).format == "PNG"
    assert Image.open(io.BytesIO(studio.export("now", "gif"))).n_frames == 3


def test_import_by_file_drop_and_paste(studio):
    world = ll.load("free_glider")
    texts = ["".join(written(world, form)) for form in FLAT_FORMATS]
    texts += ["#Life 1.05\n#P 0 0\n.*\n..*\n***", "[M2]\n.*$..*$***$", "1,0\n2,1\n0,2\n1,2\n2,2"]
    texts += ["[[1,0],[2,1],[0,2],[1,2],[2,2]]", str(world)]
    for number, text in enumerate(texts):
        studio.press("Clear")
        studio.paste(text, *[("paste",), ("drop",), ("drop", "glider.txt")][number % 3])
        assert cornered(studio.cells()) == GLIDER, text
    studio.panel("File")
    content = gzip.compress("x=3, y=3, rule=B3/S23\r\n3o$3b$obo!".encode("utf-16"))
    studio.choose_file("#file", {"name": "a.gz", "mimeType": "", "buffer": content})
    assert studio.cells() == drawn("OOO ... O.O", 0, 0)
    studio.page.fill("#pasted", "x=300,y=2\n300o$299bo!")
    studio.press("Import text")
    assert len(studio.cells()) == 301


def test_a_zip_offers_its_patterns(studio, tmp_path):
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("blinker.rle", "3o!")
        archive.writestr("<b>ships/glider.rle", "bo$2bo$3o!")
    studio.panel("File")
    studio.choose_file("#file", tmp_path / "two.zip")
    studio.page.select_option("#inside", "<b>ships/glider.rle")
    assert "holds 2 patterns" in studio.message
    studio.press("Import this one")
    assert cornered(studio.cells()) == GLIDER


def test_a_paste_says_how_it_was_read_and_can_be_read_another_way(studio):
    studio.paste("#.#.\n##..\n#...\n....")
    assert studio.cells() == drawn("O.O OO. O..", 0, 0)
    assert "# was read as a live cell" in studio.text("#message")
    studio.paste("[[0,1],[0,1],[1,1]]")
    assert len(studio.cells()) == 2 and "Read as: matrix" in studio.text("#message")
    studio.panel("File")
    studio.page.get_by_label("Read as").select_option("matrix")
    studio.paste("[[0,1],[0,1],[1,1]]")
    assert studio.cells() == drawn(".O .O OO", 0, 0)


def test_import_centres_the_view_and_never_the_data(studio):
    studio.paste("#Life 1.06\n501 0\n502 1\n500 2\n501 2\n502 2\n")
    assert min(studio.cells()) == (500, 2) and studio.colour((500, 2)) == "alive"


def test_a_bad_import_keeps_the_board(studio, tmp_path):
    studio.load(GLIDER)
    studio.paste("bo$2b?$3o!")
    assert (studio.text("#message code"), studio.text("#message u")) == ("bo$2b?$3o!", "?")
    assert studio.message.startswith("In line 1 of the pasted text: ") and studio.cells() == GLIDER
    for header_alone in "x = 3, y = 3, rule = B3/S23\n!", "#Life 1.06\n", "x,y\n":
        studio.paste(header_alone, "drop", "header.txt")
        assert studio.page.is_visible("#message.error") and studio.cells() == GLIDER
    studio.paste('{"cells": [[0, 0, 0]], "rule": "3D4,5/5"}')
    assert "has three dimensions" in studio.text("#message") and studio.cells() == GLIDER
    (tmp_path / "big").write_bytes(bytes(25 << 20))
    studio.choose_file("#file", tmp_path / "big")
    assert "over the limit" in studio.text("#message")


def test_names_and_comments_stay_text(studio):
    markup = "<img src=x onerror=alert(1)><b id=bold>"
    studio.paste(f"#N {markup}\n#C {markup}!\nx = 1, y = 1\no!")
    assert (studio.text("#about-name"), studio.text("#about-text")) == (markup, f"{markup}!")
    studio.paste("?", "drop", markup)
    assert markup in studio.text("#message") and not studio.page.locator("#bold").count()


def test_a_reload_brings_back_the_drawing_and_the_clauses(studio, rule):
    studio.click(*GLIDER)
    studio.apply(MINE)
    studio.press("Step forward")
    cells = studio.cells()
    studio.page.fill("#clauses", MINE + " & not yet applied")
    studio.reload()
    assert (studio.cells(), studio.generation) == (cells, 1)
    assert studio.text("#in-force").startswith("B2/S2H," if "H" in rule else "B2/S2,")
    assert studio.page.input_value("#clauses") == MINE + " & not yet applied"
    studio.press("Reset")
    assert studio.cells() == GLIDER


def test_a_reload_keeps_what_was_drawn_during_the_run(studio):
    studio.click(*GLIDER)
    studio.keys("n")
    studio.click((8, 8), (8, 9), (9, 8), (9, 9))
    studio.keys("n")
    earlier = studio.cells()
    studio.keys("n")
    studio.reload()
    studio.keys("b")
    assert (studio.generation, studio.cells()) == (2, earlier)
    studio.keys("b", "b")
    assert studio.cells() == GLIDER and "before your change" in studio.text("#message")


def test_a_reload_in_the_middle_of_a_run_goes_on_from_near_there(studio):
    studio.click(*GLIDER)
    studio.page.click("#play")
    studio.run_until(20)
    studio.reload()
    assert studio.generation > 5


def test_closing_an_idle_tab_keeps_the_work_of_another(studio, context, address):
    other = Studio(context, address)
    other.click(*GLIDER)
    other.page.close()
    studio.panel("Rule")
    studio.reload()
    assert studio.cells() == set() and Studio(context, address).cells() == GLIDER


def test_opening_says_when_the_rule_is_not_the_expected_one(studio):
    studio.load(GLIDER, "B2/S34H")
    studio.paste("bo$2bo$3o!")
    assert "names no rule" in studio.text("#message")
    studio.apply(MINE)
    studio.panel("Patterns")
    studio.press("Open lwss")
    assert "Other clauses are in force" in studio.text("#message")


def test_reset_brings_the_start_into_view_and_space_runs_it(studio):
    studio.press("Open free_glider")
    studio.page.keyboard.press("Space")
    studio.run_until(1)
    studio.enter("#target", 100_000)
    assert len(studio.cells()) == 5
    studio.press("Reset")
    assert studio.cells() == GLIDER


def test_the_page_asks_nothing_of_other_hosts(context, address, page):
    asked = []
    page.on("request", note := lambda request: asked.append(request.url))
    Studio(context, address, page).press("Open glider", "Info")
    page.remove_listener("request", note)
    assert asked and all(url.startswith(address) for url in asked)
