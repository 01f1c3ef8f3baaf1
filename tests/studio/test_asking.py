"""Questions, the editor, Compare with and Why?, in Chromium."""

import pytest
from driving import GLIDER
from oracle import moved, step

import life_logic as ll
from life_logic.language.built_in import open_program
from life_logic.studio.answers import answers_or_refusal
from life_logic.studio.catalogue import examples_for
from life_logic.studio.request import Request
from life_logic.studio.scene import first_scene
from life_logic.studio.verdicts import findings

WORLD = ll.World(ll.Board(), ll.parse_rule("Life"), GLIDER)


def ask(studio, question):
    studio.panel("Ask")
    studio.enter("#question", question)


def lit(studio):
    return set(map(tuple, studio.state("answered")["cells"]))


def table(studio, result="#answers"):
    return [row.split("\t") for row in studio.page.locator(f"{result} tr").all_inner_texts()]


def test_answers_come_as_a_table_light_up_and_follow_the_run(studio):
    studio.load(GLIDER)
    ask(studio, "is_born(Cell) & neighbour_count(Cell, N)")
    assert table(studio) == [["Cell", "N"], ["[0, 1]", "3"], ["[1, 3]", "3"]]
    assert [studio.colour(cell) for cell in ((0, 1), (1, 1))] == ["answer", "never"]
    ask(studio, r"alive(X, Y), \+ next_alive(X, Y)")
    assert table(studio)[0] == ["X", "Y"] and lit(studio) == GLIDER - step(WORLD)
    studio.page.click("#play")
    studio.run_until(3)
    studio.press("Stop")
    reached = studio.generation
    assert lit(studio) == step(WORLD, reached) - step(WORLD, reached + 1)
    assert studio.text("#answers-title") == f"2 answers in generation {reached}"
    studio.click((-3, -3))
    assert (-3, -3) in lit(studio)
    studio.page.click("#answers tbody tr")
    assert studio.state("lit")["cell"] == [-3, -3]
    studio.press("Stop asking")
    studio.page.mouse.move(0, 0)
    studio.settle()
    assert studio.colour((-3, -3)) == "alive" and not studio.page.is_visible("#answers")


def test_only_a_whole_answer_is_counted(studio):
    studio.load(GLIDER)
    ask(studio, "dead([C, 9]) & (C >= 0) & (C < 10)")
    assert studio.text("#answers-title") == "10 answers in generation 0"
    ask(studio, "dead([C, 9]) & (C >= 0)")
    assert studio.text("#answers-title") == "Some of the answers in generation 0"
    assert "no end to the answers" in studio.text("#answers-remarks") and lit(studio)


def test_a_slip_in_a_question_is_shown_at_its_place_and_stops_no_run(studio):
    studio.load(GLIDER)
    ask(studio, "alive(C) & alvie(C)")
    assert "Did you mean alive" in studio.text("#ask-faults")
    assert studio.text("#ask-form u").startswith("alvie")
    studio.press("Step forward")
    ask(studio, 'alive([0, 1]) & (T == "<b id=bold>")')
    assert table(studio) == [["T"], ["<b id=bold>"]] and studio.text("#ask-faults") == ""
    ask(studio, "was_alive([1, 0])")
    assert studio.text("#answers-title") == "True in generation 1"


def test_a_recursion_is_stepped_round_by_round_and_ones_helpers_are_kept(studio):
    studio.load({(0, row) for row in range(3)})
    studio.panel("Ask")
    studio.page.select_option("#questions", label="A flood from the top row (recursive)")
    studio.settle()
    assert len(lit(studio)) == 3 and studio.text("#round-name") == "It took 3 rounds"
    for row in range(3):
        studio.press("Next round")
        assert table(studio)[1:] == [[f"reached([0, {row}])"]] and lit(studio) == {(0, row)}
    studio.press("Previous round")
    assert studio.text("#round-name") == "Round 2 of 3" and studio.colour((0, 2)) == "alive"
    mine = "below(X, Y) :- alive(X, Above), Y is Above + 1, dead(X, Y)."
    studio.page.fill("#helpers", mine)
    ask(studio, "below(X, Y)")
    assert lit(studio) == {(0, 3)}
    studio.page.select_option("#questions", index=1)
    studio.reload()
    studio.page.select_option("#questions", label=f"Your relations: {mine}")
    assert studio.page.input_value("#helpers") == mine


@pytest.mark.parametrize(
    ("pattern", "program"),
    [("glider", None), ("toad", "in_prolog"), ("hex_ring", None), ("brain_ship", None)],
)
def test_every_example_that_is_offered_has_an_answer(pattern, program):
    scene = first_scene(ll.load(pattern), program and open_program(program))
    for _, question, helpers in examples_for(scene.simulation.automaton.program):
        if ":-" in question:
            assert findings(scene, question, helpers)["findings"][0]["verdict"] != "undecided"
            continue
        found = answers_or_refusal(scene, Request({"question": question, "helpers": helpers}))
        assert "refusal" not in found and len(found["rows"]) == found["count"], question


def test_the_editor_colours_both_syntaxes_and_warns_while_one_types(studio):
    def tokens(kind):
        return studio.page.locator(f"#backdrop .{kind}").all_inner_texts()

    studio.panel("Clauses")
    studio.page.fill("#clauses", "next_alive(C) <= neighbour_count(C, N) & (N % 9 == 3)  # odd")
    assert (tokens("remark"), tokens("number")) == (["# odd"], ["9", "3"])
    assert tokens("relation") == ["next_alive", "neighbour_count"]
    studio.page.fill("#clauses", "% odd\nnext_alive(C) :- neighbour_count(C, 9), \\+ alive(C).")
    assert (tokens("remark"), tokens("operator")) == (["% odd"], [":-", "\\+"])
    assert tokens("variable") == ["C"] * 3
    studio.page.wait_for_selector("#backdrop .line:nth-child(2).warned")
    assert "Warning, line 2" in studio.text("#faults")
    studio.press("Apply")
    assert "In force" in studio.text("#computes") and "Warning" in studio.text("#faults")


def test_a_comparison_gives_its_verdict_and_a_counterexample_goes_on_the_board(studio):
    studio.apply(open_program("two_lines").text)
    studio.enter("#other", "in_prolog")
    assert studio.text("#summary").startswith("Equal.")
    studio.enter("#other", "two_lines.dl")
    assert studio.message and not studio.page.is_visible("#comparison")
    studio.enter("#other", "HighLife")
    assert studio.text("#summary").startswith("Different on 28 of 512")
    studio.page.click("#counterexamples button")
    studio.settle()
    assert len(studio.cells()) == 6 and "[0,0] is dead under A, and alive under B" in studio.message
    assert (0, 0) in step(ll.World(ll.Board(), ll.parse_rule("HighLife"), studio.cells()))
    studio.press("Step forward")
    assert (0, 0) not in studio.cells()
    studio.page.press("#clauses", "#")
    assert not studio.page.is_visible("#comparison")


def test_why_tells_the_story_and_leads_with_the_branch_that_matters(studio):
    def first_lines():
        return studio.page.locator("#proof > li > details > summary").all_inner_texts()

    studio.load(GLIDER)
    studio.press("Step forward", "Why?")
    studio.click((1, 0))
    story = "In generation 0 it was alive, with 1 live neighbour. It dies."
    assert studio.text("#why-story") == story and first_lines()[0].startswith("✓dies([1, 0])")
    assert first_lines()[1].startswith("✗next_alive([1, 0])")
    # These clauses have no dies, so the one for live cells comes first.
    studio.apply(open_program("two_lines").text)
    studio.click((0, 1))
    attempts = studio.page.locator("#proof > li > details > ul > li > details > summary")
    assert "alive(Cell) &" in attempts.first.get_attribute("title")


def test_a_census_counts_what_is_on_show_or_selected(studio):
    block = {(0, 0), (1, 0), (0, 1), (1, 1)}
    studio.load(block | moved(block, 5, 0) | moved(GLIDER, 9, 6))
    studio.panel("Ask")
    studio.press("Census")
    assert studio.text("#census-summary") == "Generation 0 holds 3 objects."
    assert table(studio, "#census")[1:] == [["block", "2", "xs4_33"], ["glider", "1", "xq4_153"]]
    studio.press("Select")
    studio.drag((4, -1), (7, 2))
    studio.press("Census")
    assert table(studio, "#census")[1:] == [["block", "1", "xs4_33"]]
    studio.keys("Delete")
    assert not studio.page.is_visible("#census")
