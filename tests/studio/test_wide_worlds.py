"""Larger than Life in the studio, in Chromium."""

from oracle import moved
from wide_rules import NEGATIVE

import life_logic as ll
from life_logic.studio.scene import first_scene
from life_logic.studio.why import why

BUG = set(ll.load("bosco_bug").cells)


def test_a_bug_flies_is_explained_and_is_kept(studio):
    studio.open("bosco_bug")
    studio.enter("#target", 5)
    assert studio.cells() == moved(BUG, 0, 4)
    studio.press("Reset", "Why?")
    studio.click((4, 4))
    assert "with 58 live neighbours" in studio.text("#why-story")
    assert set(map(tuple, studio.state("lit")["supports"])) == BUG

    studio.panel("Ask")
    studio.enter("#question", "neighbour([4, 4], Direction, [4, 0])")
    assert "[0, -4]" in studio.text("#answers-table")
    assert studio.state("answered")["cells"] == []

    studio.set_board("torus", 30, 20)
    assert studio.page.is_hidden("#shifts")
    studio.reload()
    assert studio.text("#in-force") == "R5,C2,S33-57,B34-45, torus 30x20"
    assert len(studio.cells()) == len(BUG)


def test_the_panels_follow_a_wide_rule_and_the_way_back(studio):
    studio.load([(0, 0), (1, 1)])
    studio.panel("Rule")
    studio.enter("#rule-text", "R2,C2,S1,B2,NH")
    assert "hexagons, 18 neighbours within range 2" in studio.text("#rule-hint")
    assert studio.page.is_hidden("#pictures")
    assert studio.page.evaluate("async () => (await import('./painter.js')).hasHexagons()")
    assert studio.page.input_value("#grid") == "R2,NH"

    studio.enter("#rule-text", "B2/S34")
    assert studio.text("#in-force") == "B2/S34H, plane"
    assert studio.page.is_visible("#pictures")
    assert studio.page.locator("#grid option").count() == 3


def test_a_story_gives_the_weighted_count():
    world = ll.World(ll.Board(), ll.parse_rule(NEGATIVE), {(1, 0), (1, 1)})
    story = why(first_scene(world, None), (0, 0), True)["story"]
    assert "with 2 live neighbours and a weighted count of -2" in story
