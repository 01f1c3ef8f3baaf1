"""What a panel shows belongs to its inputs, and is worded for the page. In Chromium."""

import re

import pytest
from driving import GLIDER

from life_logic.language.built_in import open_program

BLOCK, BLINKER = {(0, 0), (1, 0), (0, 1), (1, 1)}, {(6, 0), (7, 0), (8, 0)}


def test_a_verdict_goes_when_the_other_side_changes(studio):
    studio.panel("Clauses")
    studio.enter("#other", "Life")
    assert studio.text("#summary").startswith("Equal")
    studio.page.fill("#other", "B36/S23")
    assert not studio.page.is_visible("#comparison")


def test_a_selections_census_goes_with_the_selection(studio):
    studio.load(BLOCK | BLINKER)
    studio.panel("Ask")
    studio.press("Select")
    studio.drag((-1, -1), (2, 2))
    studio.press("Census")
    assert "block" in studio.text("#census")
    studio.drag((5, -1), (9, 2))
    assert not studio.page.is_visible("#census")


def test_answers_go_when_the_question_changes(studio):
    studio.load(GLIDER)
    studio.panel("Ask")
    studio.enter("#question", "alive(C)")
    assert studio.page.is_visible("#answers")
    studio.page.fill("#question", "is_born(C)")
    studio.press("Step forward")
    assert not studio.page.is_visible("#answers") and studio.state("answered") is None


@pytest.mark.parametrize(
    ("panel", "field", "text"),
    [("Rule", "#rule-text", "B9/S"), ("Clauses", "#other", "B9/S"), ("Rule", "#target", "soon")],
)
def test_a_field_is_marked_while_it_holds_what_was_refused(studio, panel, field, text):
    studio.panel(panel)
    studio.enter(field, text)
    assert studio.page.get_attribute(field, "aria-invalid") == "true"
    studio.page.fill(field, "3")
    assert studio.page.get_attribute(field, "aria-invalid") is None


def test_a_preset_takes_effect_at_once_under_clauses_that_read_no_lists(studio):
    mine = open_program("two_lines").text + "# mine\n"
    studio.apply(mine)
    studio.panel("Rule")
    studio.page.select_option("#preset-rule", "B36/S23")
    studio.settle()
    assert studio.text("#in-force") == "B36/S23, plane" and "Undo goes back" in studio.message
    studio.press("Undo")
    assert studio.state("simulation")["text"] == mine
    studio.apply(open_program("life").text)
    assert studio.text("#in-force") == "B3/S23, plane"


def test_every_case_of_a_count_has_words(studio):
    studio.load(GLIDER)
    studio.apply(
        "near(X, Y, A, B) :- neighbour(X, Y, _, A, B), alive(A, B).\n"
        "next_alive(X, Y) :- cell(X, Y), aggregate_all(count, near(X, Y, _, _), N), N = 3."
    )
    studio.press("Why?")
    studio.click((0, 1))
    rows = studio.page.locator("#proof summary").all_text_contents()
    assert "✓near(0, 1, 1, 0)" in rows and all(len(row) > 1 for row in rows)


@pytest.mark.parametrize(
    ("panel", "field", "text", "button", "shown"),
    [
        ("Ask", "#question", "dead(C) & (N == len_(C))", "Ask", "#ask-faults"),
        ("Ask", "#question", "dead(C) & (N == len_(C", "Ask", "#ask-faults"),
        ("Clauses", "#clauses", "next_alive(C) :- alive(C), !.", "Apply", "#faults"),
        ("Clauses", "#clauses", "next_alive([C, 3]) <= alive([C, R])", "Apply", "#faults"),
        ("Clauses", "#clauses", open_program("in_prolog").text, "Compare", "#summary"),
        ("Clauses", "#clauses", "next_alive(C) <= alvie(C)", "Compare", "#message"),
        ("File", "#pasted", '{"cells": [[0, 0, 0]], "rule": "3D4,5/5"}', "Import text", "#message"),
    ],
)
def test_no_message_is_the_command_lines(studio, panel, field, text, button, shown):
    studio.load(GLIDER)
    studio.panel("Clauses")
    studio.page.fill("#other", "Life")
    studio.panel(panel)
    studio.page.fill(field, text)
    studio.page.locator("form, .row").get_by_role("button", name=button, exact=True).click()
    studio.settle()
    words = studio.text(shown)
    assert words and not re.search(r":\d+:|\^|life-logic \w+|--\w|\w=\"|command", words), words


def test_a_drag_from_the_end_of_a_wire_extends_it(studio):
    studio.load([], "WireWorld")
    studio.page.get_by_label("Draw state").select_option("3 wire")
    studio.drag((0, 0), (2, 0))
    studio.drag((2, 0), (4, 0))
    assert studio.number("#population") == 5
    studio.click((4, 0))
    studio.page.get_by_label("Draw state").select_option("0 empty")
    studio.drag((0, 0), (1, 0))
    assert studio.number("#population") == 2


def test_on_a_phone_a_paste_is_seen_before_it_is_placed(studio):
    studio.resize(360, 640)
    studio.press("Select")
    studio.paste("3o!")
    studio.page.tap("#turn")
    studio.settle()
    cells = studio.state("stamp")["cells"]
    assert len({column for column, _ in cells}) == 1
    assert "never" not in map(studio.colour, cells)


def test_closing_more_keeps_the_fitted_pattern_in_view(studio):
    studio.resize(360, 640)
    tall = {(0, 0), (0, 60)}
    studio.load(tall)
    studio.press("More", "Zoom in", "Fit", "More")
    assert studio.page.is_visible("#panel")
    board = studio.page.locator("#board").bounding_box()
    assert all(0 < studio.spot(cell)[1] - board["y"] < board["height"] for cell in tall)
