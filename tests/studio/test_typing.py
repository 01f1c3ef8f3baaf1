"""The fields for clauses, and the clipboard. In Chromium and Firefox."""

import pytest
from driving import GLIDER

from life_logic.language.built_in import open_program

FIRST, SECOND = "next_alive(X, Y) :-", "neighbour_count(X, Y, 3)."


@pytest.fixture
def tab(anywhere):
    return anywhere


def type_afresh(tab, field, text):
    tab.panel("Clauses" if field == "#clauses" else "Ask")
    if field == "#helpers" and not tab.page.is_visible(field):
        tab.page.click("#helpers-fold summary")
    tab.page.click(field)
    tab.keys("Control+a")
    tab.type(text)


def focused(tab):
    return tab.page.evaluate("() => document.activeElement.id")


@pytest.mark.parametrize("field", ["#clauses", "#helpers", "#question"])
def test_tab_indents_and_enter_keeps_the_indent(tab, field):
    enter = "Shift+Enter" if field == "#question" else "Enter"
    tab.click(*GLIDER)
    type_afresh(tab, field, FIRST)
    tab.keys(enter, "Tab")
    tab.type("cell(X, Y),")
    tab.keys(enter)
    tab.type(SECOND)
    assert tab.page.input_value(field) == f"{FIRST}\n    cell(X, Y),\n    {SECOND}"
    tab.keys("Shift+Tab")
    assert tab.page.input_value(field).endswith(f",\n{SECOND}")
    tab.keys("Control+z", "Escape", "Tab")
    assert focused(tab) != field[1:] and tab.page.input_value(field).endswith(f"    {SECOND}")
    tab.type("cnr")
    assert (tab.cells(), tab.generation) == (GLIDER, 0)


def test_letters_are_no_shortcuts_after_a_click_in_a_panel(tab):
    tab.click(*GLIDER)
    tab.panel("Clauses")
    tab.type("c")
    tab.page.click("#computes")
    tab.type("c")
    assert tab.cells() == GLIDER
    tab.press("Draw")
    tab.type("c")
    assert tab.cells() == set()


def test_undo_brings_back_what_revert_or_an_example_replaced(tab):
    tab.click(*GLIDER)
    type_afresh(tab, "#clauses", FIRST)
    tab.press("Revert")
    tab.keys("Control+z")
    assert tab.page.input_value("#clauses") == FIRST
    tab.page.select_option("#examples", label="two_lines")
    assert tab.page.input_value("#clauses") == open_program("two_lines").text
    tab.keys("Control+z")
    assert tab.page.input_value("#clauses") == FIRST
    type_afresh(tab, "#question", "dead([0, 0])")
    tab.page.select_option("#questions", label=tab.state("simulation")["examples"][-1]["title"])
    tab.settle()
    tab.keys("Control+z")
    assert [tab.page.input_value(one) for one in ("#question", "#helpers")] == ["dead([0, 0])", ""]
    assert tab.cells() == GLIDER and not tab.page.is_visible("#answers")


def test_a_text_that_was_typed_over_or_rubbed_out_is_kept(tab):
    type_afresh(tab, "#question", "dead([0, 0])")
    type_afresh(tab, "#question", "alive(C)")
    tab.keys(*["Backspace"] * 8)
    tab.reload()
    assert {"dead([0, 0])", "alive(C)"} <= set(tab.kept("questions"))
    tab.press("Reopen alive(C)")
    assert tab.page.input_value("#question") == "alive(C)" and tab.page.is_visible("#question")


def test_a_missing_goal_is_no_fault_of_a_helpers_line(tab):
    type_afresh(tab, "#clauses", "is_alive(C) :- alive(C).")
    tab.press("Apply")
    assert "no clause defines next_alive" in tab.text("#faults")
    assert "ine 1" not in tab.text("#faults") and not tab.page.is_visible(".faulty")


def put_on_the_clipboard(tab, text):
    """As another program would: by copying in a text field."""
    tab.panel("File")
    tab.page.click("#pasted")
    tab.type(text)
    tab.keys("Control+a", "Control+x")


@pytest.mark.parametrize("by", ["button", "key"])
def test_paste_takes_the_newest_copy_and_read_as_spares_our_own(tab, by):
    def pasted():
        tab.press("Select")
        tab.press("Paste") if by == "button" else tab.keys("Control+v")
        return len(tab.state("stamp")["cells"])

    tab.click(*GLIDER)
    tab.panel("File")
    tab.page.select_option("#read-as", label="matrix")
    tab.press("Select", "All", "Copy")
    tab.reload()
    tab.page.select_option("#read-as", label="matrix")
    assert pasted() == len(GLIDER)
    tab.press("Select", "All", "Copy")
    put_on_the_clipboard(tab, "[[1,1],[1,0]]")
    assert pasted() == 3
