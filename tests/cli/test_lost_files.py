"""No command replaces a file that it reads, or one that the user never named."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import life_logic as ll
from life_logic import resources

PROGRAM = "next_alive(C) <= neighbour_count(C, 3)\n"
IN_PROLOG = "next_alive(C) :- neighbour_count(C, 3).\n"
CELLS = "x,y\n1,2\n2,2\n3,2\n"
STILL_LIFES = "search still-life --size 3x3"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture
def inputs(cli, tmp_path):
    for name in "p.dl", "p.html", "p.png":
        Path(name).write_text(PROGRAM)
    for name in "c.csv", "c.html", "c.gif":
        Path(name).write_text(CELLS)
    Path("my.pl").write_text(IN_PROLOG)
    Path("soft.dl").symlink_to("p.dl")
    Path("hard.dl").hardlink_to("p.dl")
    Path("folder").mkdir()
    return contents(tmp_path)


@pytest.mark.parametrize(
    "command",
    [
        "run glider --program p.dl -o p.dl",
        "run glider --program p.dl -o ./folder/../p.dl",
        "run glider --program p.dl -o soft.dl",
        "run glider --program soft.dl -o p.dl",
        "run glider --program p.dl -o hard.dl",
        "run glider --program p.png -o p.png",
        "run glider --program my.pl --format json -o my.pl",
        "run --random 0.5 --size 4x4 --program my.pl --to rle -o my.pl",
        "run c.csv --format csv -o c.csv",
        "run c.csv --to svg -o c.csv",
        "run c.gif -o c.gif",
        "rules export --program my.pl -o my.pl",
        "rules export c.csv --to clingo -o c.csv",
        f"{STILL_LIFES} --program p.dl -o p.dl",
        "search predecessor c.csv --format csv -o c.csv",
        "search predecessor c.gif -o c.gif",
        "census c.html -o c.html",
        "census --soups 1 --program p.html -o p.html",
        "survey B3/S23 B3/S23 --program p.html -o p.html",
    ],
)
def test_an_input_is_not_replaced(cli, tmp_path, inputs, command):
    assert "which is an input" in cli(*shlex.split(command), status=2).stderr
    assert contents(tmp_path) == inputs


def test_a_store_is_not_put_in_place_of_the_program(cli, tmp_path, inputs):
    cli("census", "--soups", 1, "--program", "p.dl", "--store", "p.dl", status=2)
    assert contents(tmp_path) == inputs


def test_the_file_behind_standard_input_is_not_replaced(tmp_path, inputs):
    command = [sys.executable, "-m", "life_logic", "run", "-", "--format", "csv", "-o", "c.csv"]
    with open("c.csv") as stream:
        done = subprocess.run(command, stdin=stream, capture_output=True, text=True)
    assert done.returncode == 2 and "standard input" in done.stderr
    assert contents(tmp_path) == inputs


def test_the_built_in_rule_files_are_not_replaced(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "RULES", shutil.copytree(resources.RULES, tmp_path / "rules"))
    assert "own life.dl" in cli("run", "glider", "-o", "rules/life.dl", status=2).stderr


def test_a_world_may_replace_the_pattern_that_it_came_from(cli, inputs):
    cli("run", "c.csv", "-n", 1, "--to", "rle", "-o", "c.csv")
    assert ll.load("c.csv").cells == {(2, 1), (2, 2), (2, 3)}
    cli("search", "predecessor", "c.csv", "--to", "json", "-o", "c.csv")
    assert ll.advance(ll.load("c.csv")).cells == {(2, 1), (2, 2), (2, 3)}


@pytest.mark.parametrize(
    ("options", "taken"),
    [
        ("--count 3 -o ship.rle", "ship-2.rle"),
        ("--count 3 -o ship.rle", "ship-3.rle"),
        ("--all -o ship.rle.gz", "ship-17.rle.gz"),
        ("--all --to rle -o ship-1", "ship-1-2"),
    ],
)
def test_a_further_answer_replaces_no_file(cli, tmp_path, options, taken):
    Path(taken).write_text("mine")
    assert taken in cli(*f"{STILL_LIFES} {options}".split(), status=2).stderr
    assert contents(tmp_path) == {taken: b"mine"}


def test_a_numbered_file_that_the_search_cannot_need_is_no_obstacle(cli):
    for name in "ship.rle", "ship-3.rle", "boat-2.rle":
        Path(name).write_text("mine")
    cli(*f"{STILL_LIFES} --count 2 -o ship.rle".split())
    assert ll.load("ship.rle").cells != ll.load("ship-2.rle").cells
    assert Path("ship-3.rle").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mixed.dl", f"alive(2, 1). alive(2, 2).\n{IN_PROLOG}"),
        ("noted.json", '{"cells": [[1, 1]], "notes": "mine"}'),
        ("table.rle", "x,y,found by\n1,2,Ann\n2,2,Bo\n"),
    ],
)
def test_a_world_does_not_replace_a_file_that_holds_more_than_its_pattern(cli, name, text):
    Path(name).write_text(text)
    assert "would lose" in cli("run", name, "-o", name, status=2).stderr
    assert Path(name).read_text() == text
