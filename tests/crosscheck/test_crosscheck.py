"""The cross-check against the reconstruction, in real SWI-Prolog."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import ROOT, board_cells
from strategies import counts, seeds

import life_logic as ll
from life_logic.formats.reading import FIXTURES

needs_swipl = pytest.mark.needs("swipl")
RECONSTRUCTION = ROOT / "rules/prolog/life.pl"


@needs_swipl
def test_all_four_fixtures_agree(cli):
    printed = cli("crosscheck").stdout
    assert printed.count("agrees") == 4 and "reconstruction" in printed


@needs_swipl
@pytest.mark.parametrize("name", FIXTURES)
def test_the_transcripts_are_what_swipl_prints_without_warnings(name):
    goal = f"{name.replace('_', '')}(40)"
    done = subprocess.run(
        ["swipl", "-q", "-g", goal, "-t", "halt", RECONSTRUCTION], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == (
        (ROOT / f"fixtures/transcripts/{name}.txt").read_text(),
        "",
    )


@needs_swipl
@settings(max_examples=30)
@given(st.integers(1, 7), st.integers(1, 7), counts, counts, seeds)
def test_swipl_agrees_on_any_board_rule_and_soup(columns, rows, birth, survival, random):
    board = ll.Board("bounded", columns, rows)
    cells = {cell for cell in board_cells(board) if random.random() < 0.4}
    world = ll.World(board, ll.Rule.from_counts(birth, survival), cells)
    assert ll.crosscheck(world, 3).verdict == "agrees"


@needs_swipl
def test_a_prolog_file_is_called_and_a_faulty_one_is_caught(cli):
    text = (
        RECONSTRUCTION.read_text()
        .replace("write('O')", "write('x ')")
        .replace("write('.')", "write('- ')")
    )
    Path("it's mine.pl").write_text(text)
    assert "'x' alive" in cli("crosscheck", "glider", "-n", 4, "--prolog", "it's mine.pl").stdout
    Path("faulty.pl").write_text(text.replace("[S, Pod], ", ""))
    assert (
        "differs in generation 1"
        in cli("crosscheck", "glider", "-n", 4, "--prolog", "faulty.pl", status=1).stdout
    )


@needs_swipl
@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("life(_,_,_,_,_,_) :- repeat, fail.", 3, "did not finish"),
        ("life(_,_,_,_,_,_).", 2, "no grid"),
        ("other.", 2, "no predicate with a rule"),
    ],
)
def test_a_prolog_that_gives_no_opinion_never_agrees(cli, text, status, words):
    Path("odd.pl").write_text(text)
    timeout = 1 if status == 3 else 60
    assert (
        words
        in cli(
            "crosscheck", "glider", "--prolog", "odd.pl", "--timeout", timeout, status=status
        ).stderr
    )


def test_a_large_cube_is_refused_before_prolog_starts(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    said = cli("crosscheck", "glider", "--size", "101x100x100", status=2).stderr
    assert "1,010,000 cells" in said and "limit is 1,000,000" in said
    assert "swipl" in cli("crosscheck", "glider", "--size", "100x100x100", status=2).stderr


def test_without_swipl_the_recordings_stand_in(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("crosscheck", "-n", 3)
    assert result.stdout.count("agrees") == 4 and "recorded" in result.stdout
    assert "swipl is missing" in result.stderr
    assert "Too few" in cli("crosscheck", "glider", "-n", 41, status=2).stderr
    assert "swi-prolog-nox" in cli("crosscheck", "glider", "--birth", 2, status=2).stderr
