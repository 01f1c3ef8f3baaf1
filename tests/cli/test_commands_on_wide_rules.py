"""Each command either takes a wide rule, or refuses it by name."""

import json
import subprocess
from pathlib import Path

import pytest
from wide_rules import NEGATIVE, SMALL_RULES, small_soup

import life_logic as ll


@pytest.mark.parametrize(
    "command",
    [
        "census bosco_bug",
        "census --soups 5 --rule Bosco",
        "survey Bosco Bosco",
        "search predecessor bosco_bug",
        "search still-life --size 4x4 --rule Bosco",
        "crosscheck bosco_bug --prolog theirs",
        "crosscheck --rule Bosco --clingo theirs",
        "crosscheck bosco_bug --transcript theirs",
    ],
)
def test_a_refusal_names_the_rule(cli, command):
    Path("theirs").write_text("...\n")
    said = cli(*command.split(), status=2).output
    assert "R5,C2,S33-57,B34-45 is a rule of Larger than Life" in said


@pytest.mark.parametrize("board", ["", ":T9,9"])
def test_a_spaceship_can_be_faster_than_a_cell_a_generation(cli, board):
    rule = f"R2,C2,S,B1,N@800000{board}"  # a cell sees only the one at [-2,-2]
    found = json.loads(cli("identify", "block", "--rule", rule, "--format", "json").stdout)
    assert (found["period"], found["displacement"], found["speed"]) == (1, [2, 2], "2c diagonal")
    assert "apgcode" not in found


def test_rules_show_prints_the_ends_of_a_long_run_of_counts(cli):
    shown = cli("rules", "show", "--rule", "R30,C2,S7,9-10,100-3000,B5-7").stdout
    assert shown.split("+birth_config(5)\n")[1].splitlines()[:8] == [
        "+birth_config(6)",
        "+birth_config(7)",
        "+survival_config(7)",
        "+survival_config(9)",
        "+survival_config(10)",
        "+survival_config(100)",
        "# and a fact for each of the 2,899 counts between these two",
        "+survival_config(3000)",
    ]


def test_gollys_bosco_is_an_oscillator_of_period_166(golly_patterns):
    found = ll.identify(ll.load(golly_patterns / "Larger-than-Life" / "Bosco.mcl"))
    assert (found.kind, found.period) == ("oscillator", 166)


def test_identify_does_not_give_up_on_a_large_world_before_its_first_step():
    world = ll.soup(0.9, (250, 250), seed=1, board="torus", rule="Bosco")
    assert ll.identify(world).kind == "extinct"


@pytest.mark.needs("swipl")
@pytest.mark.parametrize(
    ("rule", "board"), list(zip(SMALL_RULES, ["bounded", "torus", "plane"], strict=True))
)
def test_swi_prolog_agrees(rule, board):
    assert ll.crosscheck(small_soup(rule, board), 1).verdict == "agrees"


@pytest.mark.needs("swipl")
def test_soups_claim_no_coverage_of_a_wide_neighbourhood():
    found = ll.crosscheck(small_soup(NEGATIVE, "torus"), 1, soups=2)
    assert "2 soups: agrees" in str(found) and "neighbourhoods" not in str(found)


@pytest.mark.needs("swipl")
@pytest.mark.parametrize(
    ("rule", "size", "printed"),
    [("R2,C2,S1,B2,NH", (2, 2), " O O \nO O \n"), ("3D1/2F", (2, 1, 2), "Layer 2\nOO\n")],
)
def test_the_prolog_export_prints_hexagons_and_layers(tmp_path, rule, size, printed):
    file = tmp_path / "export.pl"
    file.write_text(ll.export(ll.soup(1, size, board="bounded", rule=rule)))
    command = ["swipl", "-g", "run(0)", "-t", "halt", file]
    assert printed in subprocess.run(command, capture_output=True, text=True, check=True).stdout
