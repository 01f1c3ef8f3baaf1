"""Prove, the blamed line and Cost, in Chromium."""

from driving import GLIDER

import life_logic as ll
from life_logic.language.built_in import open_program


def test_a_claim_is_proved_or_its_counterexample_goes_on_the_board(studio):
    studio.panel("Ask")
    studio.page.fill("#question", "dead(C) <= is_born(C)")
    studio.press("Prove")
    assert studio.text("#findings") == "Proved for every world on every board."
    studio.enter("#question", "dead(C) :- is_bron(C).")
    assert "Claim, line 1" in studio.text("#ask-faults") and not studio.page.is_visible("#findings")
    studio.enter("#question", "dead(X, Y) :- dies([X, Y]), neighbour_count(X, Y, 4).")
    studio.press("Put it on the board")
    assert len(studio.cells()) == 5 and studio.state("lit")["cell"] == [0, 0]
    assert studio.text("#findings").startswith("Refuted on the plane, with X = 0, Y = 0.")
    studio.enter("#question", "neighbour(C, e, _) :- alive(C).")
    studio.press("Put it on the board")
    assert studio.text("#in-force") == "B3/S23, bounded 1x1" and studio.cells() == {(1, 1)}
    studio.enter("#question", ":- alive(7, _).")
    assert studio.text("#findings") == "Proved for every world on the board 'bounded 1x1'."
    studio.set_board("bounded", 9, 9)
    studio.panel("Ask")
    assert not studio.page.is_visible("#findings")


def test_the_blamed_line_and_the_costs_are_in_the_editor_until_it_changes(studio):
    text = open_program("almost_life").text
    studio.load(GLIDER)
    studio.panel("Clauses")
    studio.page.fill("#clauses", text)
    studio.enter("#other", "Life")
    assert studio.text("#backdrop .blamed").startswith("next_alive(Cell) <=")
    assert "line 16: A dead cell with 4 live neighbours" in studio.text("#blame")

    studio.press("Cost")
    beside = studio.page.evaluate(
        "() => [...document.querySelectorAll('#backdrop .line')].map((line) => line.dataset.steps)"
    )
    world = ll.World(ll.Board(), ll.parse_rule("Life"), GLIDER)
    costs = ll.profile(world, program="almost_life").clauses
    assert {line: steps for line, steps in enumerate(beside, start=1) if steps} == {
        cost.line: f"{cost.steps:,}" for cost in costs if not cost.is_library
    }
    studio.page.fill("#clauses", f"\n{text}")
    studio.settle()
    assert studio.page.locator("#backdrop .blamed, #backdrop [data-steps]").count() == 0
