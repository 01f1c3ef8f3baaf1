"""The census, against published counts, bgolly and a plain stepper."""

import csv
import json
import shlex
from collections import Counter
from math import sqrt
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import ROOT, bgolly_population, cornered, drawn, moved, step

import life_logic as ll
from life_logic.census import settling
from life_logic.census.between import rules_between

LIFE = ll.parse_rule("Life")
GLIDER, BLOCK = drawn(".O. ..O OOO"), drawn("OO OO")
SHARES = {
    "block": 31.0,
    "blinker": 28.7,
    "beehive": 16.3,
    "glider": 8.6,
    "loaf": 4.8,
    "boat": 4.4,
    "ship": 3.0,
    "tub": 1.0,
    "pond": 0.9,
    "long boat": 0.3,
}
"""From 2,000 soups on python-lifelib."""


def plane(cells, rule=LIFE):
    return ll.World(ll.Board(), rule, cells)


def counts(census):
    return {one.name or one.apgcode: one.count for one in census.objects}


def test_published_methuselahs():
    r, acorn = ll.census(ll.load("r_pentomino")), ll.census(ll.load("acorn"))
    assert (r.lifespan, acorn.lifespan, ll.census(ll.load("diehard")).lifespan) == (1103, 5206, 130)
    assert counts(r) == dict(block=8, glider=6, beehive=4, blinker=4, boat=1, loaf=1, ship=1)  # noqa: C408
    assert list(counts(acorn).values()) == [41, 34, 30, 13, 8, 5, 3, 2, 2, 1]
    assert list(counts(acorn))[:4] == ["blinker", "block", "beehive", "glider"]


def test_ten_thousand_soups_give_the_published_census():
    census = ll.census(soups=10_000, workers=1)
    found = counts(census)
    total = sum(found.values())
    # A soup's objects have a standard deviation of about 27, and the mean a hundredth of that.
    assert abs(total / census.soups - 21.8) < 0.75 and census.unsettled == 0
    for name, share in SHARES.items():
        # Objects come in fours, such as traffic lights, which doubles the sampling error.
        error = 2 * sqrt(share * (100 - share) * (1 / total + 1 / 43_600))
        assert abs(100 * found[name] / total - share) < 0.05 + 2 * error, name


@pytest.mark.parametrize(
    ("picture", "objects"),
    [
        ("OO.OO OO.OO", {"block": 2}),
        ("..OOO.. ....... O.....O O.....O O.....O ....... ..OOO..", {"blinker": 4}),
        ("OO.. OO.. ..OO ..OO", {"beacon": 1}),
        ("OO.. O..O ..OO", {"aircraft carrier": 1}),
        ("O..O OOOO .... OO.. OO..", {"block on table": 1}),
        ("O..O OOOO .... OO.. OO.. .... OO.. OO..", {"block on table": 1, "block": 1}),
        (".O..O O.... O...O OOOO.", {"lightweight spaceship": 1}),
        (".O.....O. ..O.....O OOO...OOO", {"glider": 2}),
    ],
)
def test_objects_are_told_apart_by_how_they_evolve(picture, objects):
    assert counts(ll.census(plane(drawn(picture)))) == objects


def test_a_bystander_is_not_taken_into_its_neighbours():
    # The domino alone would bring the middle cell to life. Either dot prevents it, so one is spare.
    cells = drawn("OO. ... O.O")
    middle_only = ll.Rule("square", frozenset([1 + 128]), frozenset(range(256)))  # n and nw
    assert step(plane(cells, middle_only)) == cells
    assert step(plane(drawn("OO"), middle_only)) == drawn("OO .O")
    assert sorted(code[:3] for code in counts(ll.census(plane(cells, middle_only)))) == [
        "xs1",
        "xs3",
    ]


@pytest.mark.parametrize("other", [BLOCK, {(-x, -y) for x, y in GLIDER}])
def test_a_collision_far_ahead_is_waited_for(other):
    near, far = (plane(GLIDER | moved(other, gap, gap)) for gap in (10, 2010))
    assert counts(ll.census(far)) == counts(ll.census(near)) != {"glider": 2}
    assert ll.census(far, 1200).unsettled == 1
    assert ll.census(plane(GLIDER | moved(other, 2030, 2000)), 0).unsettled == 0


@settings(max_examples=25)
@given(
    st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=8, max_size=30),
    st.sampled_from(["B3/S23", "B2/S34H", "B36/S125"]),
)
def test_the_objects_are_periodic_and_add_up_to_the_ash(cells, rule):
    world = plane(cells, ll.parse_rule(rule))
    census = ll.census(world, 3000)
    least = most = 0
    for one in census.objects:
        alone, kind = ll.load(one.apgcode, rule=rule), one.apgcode.split("_")[0]
        period = 1 if kind[1] == "s" else int(kind[2:])
        phases = [alone.cells]
        for _ in range(period):
            phases.append(step(plane(phases[-1], world.rule)))
        assert cornered(phases[-1]) == alone.cells
        assert (phases[-1] != alone.cells) == (kind[1] == "q")
        least += one.count * min(map(len, phases))
        most += one.count * max(map(len, phases))
    if not census.unsettled:
        assert least <= ll.advance(world, 4001, engine="compiled").population <= most


@pytest.mark.needs("bgolly")
def test_soups_together_leave_what_each_does_alone_and_in_bgolly(tmp_path):
    together, alone = ll.census(soups=12, seed=3), Counter()
    for number in range(12):
        soup = ll.soup(0.5, (16, 16), seed=3 * 10**12 + number, board="plane")
        census = ll.census(soup)
        alone.update(counts(census))
        ll.save(soup, tmp_path / "soup.rle")
        # In the phase of their codes, the objects of these soups are as large as in any other.
        cells = sum(one.count * ll.load(one.apgcode).population for one in census.objects)
        assert bgolly_population(tmp_path / "soup.rle", 2**20) == cells
    assert counts(together) == alone


def test_a_crowded_arena_is_split_with_the_same_result(monkeypatch):
    whole = ll.census(soups=20, generations=1000)
    monkeypatch.setattr(settling, "_MOST_TILES", 25)
    assert ll.census(soups=20, generations=1000) == whole and whole.unsettled


def test_every_soup_is_counted(cli):
    found = json.loads(cli("census", "--soups", 9, "--rule", "Seeds", "--format", "json").stdout)
    assert [found[key] for key in ("soups", "unsettled", "exploded", "objects")] == [9, 9, 9, []]
    assert "had not settled after 5 generations" in cli("census", "--soups", 3, "-n", 5).stdout
    assert "not settled" in cli("census", "gosper_gun", "-n", 500, "--format", "csv").stderr


def test_each_object_has_a_soup_that_run_replays(cli):
    options = (
        "--soups",
        6,
        "--seed",
        7,
        "--size",
        "9x12",
        "--density",
        0.4,
        "--program",
        "two_lines",
    )
    objects = json.loads(cli("census", *options, "--format", "json").stdout)["objects"]
    rows = list(csv.DictReader(cli("census", *options, "--format", "csv").stdout.splitlines()))
    assert [(row["apgcode"], int(row["count"])) for row in rows] == [
        (one["apgcode"], one["count"]) for one in objects
    ]
    assert sum(one["share"] for one in objects) == pytest.approx(1)
    for one in objects:
        soup = cli(*shlex.split(one["replay"])[1:], "-n", 0, "--to", "rle").stdout
        assert one["apgcode"] in cli("census", "-", stdin=soup).stdout.split()


def test_the_clauses_decide():
    without_survival_on_two = ll.Program("next_alive(C) <= neighbour_count(C, 3)")
    by_clauses = ll.census(soups=20, program=without_survival_on_two)
    assert by_clauses.objects == ll.census(soups=20, rule="B3/S3").objects
    assert by_clauses.objects != ll.census(soups=20).objects


def test_finite_boards():
    across_the_seam = {(x % 12 + 1, y % 9 + 1) for x, y in moved(drawn("OOO"), -2, -1)}
    torus = ll.World(ll.Board("torus", 12, 9), LIFE, across_the_seam | moved(BLOCK, 5, 4))
    assert counts(ll.census(torus)) == {"block": 1, "blinker": 1}
    assert counts(ll.census(ll.load("lwss", size=(12, 9), board="torus"))) == {
        "lightweight spaceship": 1
    }
    lonely = ll.load("free_glider", size=(300, 299), board="torus")
    assert counts(ll.census(lonely, 10)) == {"glider": 1}
    passing = ll.World(ll.Board("torus", 20, 20), LIFE, GLIDER | moved(BLOCK, 12, 2))
    assert counts(ll.census(passing)) == {"glider": 1, "block": 1}
    assert counts(ll.census(ll.load("glider"))) == {"block": 1}
    on_a_wall = ll.census(ll.World(ll.Board("bounded", 9, 9), LIFE, drawn("OOOO O..O", 3, 1)))
    assert (on_a_wall.objects, on_a_wall.held, on_a_wall.unsettled) == ((), 1, 0)


def test_an_oversized_object_is_still_counted():
    diagonal = {(x + dx, x + dy) for x in range(10_001) for dx, dy in [(1, 0), (0, 1)]}
    assert counts(ll.census(plane(diagonal), 0)) == {"ov_s20002": 1}


def test_the_page_has_a_picture_of_each_object_and_keeps_text_as_text(cli):
    Path("<b>.dl").write_text((ROOT / "rules/life.dl").read_text())
    printed = cli("census", "--soups", 5, "--program", "<b>.dl", "-o", "a.html", "--format", "json")
    page = Path("a.html").read_text()
    body = ElementTree.fromstring(page[page.index("<body") : -len("</html>\n")].replace("<br>", ""))
    titles = [svg[0].text for svg in body.findall(".//{*}svg")]
    assert titles == [one["apgcode"] for one in json.loads(printed.stdout)["objects"]]
    assert body.find("h1").text.endswith("<b>.dl") and "src=" not in page and "href=" not in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("census", "PATTERN or of --soups"),
        ("census glider --soups 3", "PATTERN or of --soups"),
        ("census glider --seed 3", "use for --seed"),
        ("census --soups 3 --rule B2/S/C3", "needs two states, and B2/S/C3 has 3"),
        ("census bays_glider", "needs a flat grid"),
        ("census --soups 3 --rule B03/S23", "birth on 0"),
        ("census --soups 3 --board torus", "run on the plane"),
        ("census --soups 3 --size 2000x2", "limit of 1,024"),
        ("census --soups 3 --density 35", "between 0 and 1"),
        ("census --soups 3 --workers 0", "1 or more"),
        ("census --soups 3 --workers 2 --scheduler x", "contradict"),
        ("census --soups 3 -o table.csv", "should end in .html"),
        ("census --soups 3 --store no/such.db", "there is no folder"),
        ("census --soups 3 --program far.dl", "needs a local program"),
        ("census glider --size 9x9 --board klein", "twisted"),
        ("survey B38/S238 B3/S23", "Swap the two"),
        ("survey B36/S23 B3/S238", "try B36/S238"),
        ("survey B3/S23 B23/S23H", "one grid"),
        ("survey B/S B12345678/S012345678", "limit is 4,096"),
        ("survey B3/S23 B03/S23", "birth on 0"),
        ("survey B3/S23 B38/S23 --program two_lines", "never reads"),
    ],
)
def test_refusals(cli, arguments, words):
    Path("far.dl").write_text("next_alive([C, R]) <= alive([B, R]) & (C == B + 2)")
    assert words in cli(*arguments.split(), status=2).stderr


def test_rules_between_two():
    def between(*texts):
        return list(map(str, rules_between(*map(ll.parse_rule, texts))))

    assert between("B3/S23", "B38/S238") == ["B3/S23", "B3/S238", "B38/S23", "B38/S238"]
    assert between("B3/S23", "B2ce3/S23") == ["B3/S23", "B2e3/S23", "B2c3/S23", "B2ce3/S23"]
    assert between("B2/S34H", "B2/S34H") == ["B2/S34H"]


def test_a_survey(cli):
    printed = cli("survey", "B3/S", "B23/S23", "--soups", 4, "--workers", 1, "--format", "json")
    rows = {row["rule"]: row for row in map(json.loads, printed.stdout.splitlines())}
    assert len(rows) == 8 and all(row["soups"] == 4 for row in rows.values())
    verdicts = [rows[rule]["verdict"] for rule in ("B3/S", "B3/S23", "B23/S23")]
    assert verdicts == ["dies", "settles", "explodes"]
    life, soups = rows["B3/S23"], [ll.soup(0.5, (16, 16), seed=n, board="plane") for n in range(4)]
    assert "xp2_7" in life["oscillators"] and life["spaceships"] == ["xq4_153"]
    ends = [ll.identify(soup, 4000, engine="compiled") for soup in soups]
    lives = [end.population_settles_at or end.settles_at for end in ends]
    assert life["lifespan"] == pytest.approx(sum(lives) / 4, abs=1)
    assert [one.as_json() for one in ll.survey("Life", "Life", soups=4)] == [life]
