"""Prolog's syntax, recursion that is refused, and warnings."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_prolog import program_text
from strategies import seeds

import life_logic as ll
from life_logic.language.built_in import built_in_programs, open_program

TWO = "next_alive(C) :- neighbour_count(C, 3).\nnext_alive(C) :- alive(C), neighbour_count(C, 2).\n"
SMALL_GLIDER = ll.load("glider", size=(4, 4))


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("p(C) :- alive(C), !.", "3:19", "use crosscheck("),
        ("p(C) :- alive(C), assertz(q(C)).", "3:19", "changes the database"),
        ("p(C) :- alive(C), write(C).", "3:19", "input or output"),
        ("p([H|T]) :- alive(H), p(T).", "3:3", "open list"),
        ("p(C) :- alve(C).", "3:9", "Did you mean alive?"),
        ("p(C) :- alive(C)\nq(C) :- dead(C).", "4:1", "full stop"),
        ("p(C) :- alive(C), neighbour_count(C, N), N <= 3.", "3:44", "=<"),
        ("p(C) :- alive (C).", "3:15", "no space"),
        ("p(X, Y) :- alive(X, Y), alive(X + 1, Y).", "3:31", "after `is`"),
        ("p(C) :- alive(C), N > 3.", "3:19", "N is not bound"),
        ("p(C) :- alive(C), findall(D, neighbour(C, D, _), L), member(n, L).", "3:19", "length/2"),
        (":- initialization(main).", "3:1", "directive"),
        ("p(C) :- cell(C), \\+ q(C).\nq(C) :- p(C).", "3:18", "p -> q -> p"),
    ],
)
def test_a_fault_has_its_place_and_its_mend(text, place, words):
    with pytest.raises(ll.TextError) as caught:
        ll.Program(TWO + text, "a.pl")
    assert f"a.pl:{place}:" in str(caught.value) and words in str(caught.value)


@settings(max_examples=150)
@given(seeds, st.text(",.;()[]|\\+-><=_'\"%/* \nXa1", min_size=0, max_size=3))
def test_damaged_prolog_is_read_or_refused_cleanly(random, junk):
    text = program_text(random)
    at = random.randrange(len(text))
    try:
        program = ll.Program(text[:at] + junk + text[at + random.randint(0, 3) :])
        ll.advance(SMALL_GLIDER, program=program, engine="datalog")
    except ll.LifeLogicError as error:
        assert "#" not in str(error) and "fault in life-logic" not in str(error)


def test_a_prolog_file_as_an_editor_on_windows_saves_it(cli):
    text = f"/* Příliš žluťoučký */\n:- dynamic alive/1.\n{TWO}"
    Path("life.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    cli("compare", "life.txt", "Life")


def test_the_preamble_of_a_real_script_is_skipped_and_never_run(cli):
    Path("script.py").write_text(
        '"""My Life."""\nfrom pyDatalog import pyDatalog\nimport missing_module\n'
        "pyDatalog.create_terms('Cell, next_alive',\n    open('ran', 'w'))\n"
        + open_program("two_lines").text
    )
    cli("compare", "script.py", "Life")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("next_alvie(C) <= alive(C)", "2:1", "Did you mean next_alive?"),
        ("next_alive(C) <= neighbour_count(C, 9)", "2:18", "The most is 8"),
        ("next_alive(C) <= neighbour_count(C, N) & (N in [3, 23])", "2:43", "23 can never"),
        ('k(C, "born") <= alive(C)\nnext_alive(C) <= k(C, "bron")', "3:18", "Did you mean born?"),
        (
            "(t[C] == len_(D)) <= neighbour(C, D, _)\nnext_alive(C) <= (t[C] == 0)",
            "3:19",
            "least is 1",
        ),
        ("+cell(1, 2)\nnext_alive(X, Y) <= cell(X, Y)", "2:2", "hides the built-in"),
        ("+alive(1, 2)\nnext_alive(X, Y) <= alive(X, Y)", "2:2", "sample start"),
        ("next_alive(Cell) <= alive(Cell) & dead(Cel)", "2:40", "once"),
        ("next_alive(Cell) <= alive(Cell) & neighbour(CELL, _, Cell)", "2:45", "mean Cell?"),
    ],
)
def test_a_likely_slip_gets_a_warning_and_no_other_status(cli, text, place, words):
    Path("a.dl").write_text(f"next_alive(C) <= neighbour_count(C, 3)\n{text}")
    said = cli("rules", "check", "a.dl").stderr
    assert said.count("Warning") == 1 and f"a.dl:{place}:" in said and words in said


def test_of_the_examples_only_the_one_for_hexagons_gets_a_warning_and_only_on_squares(cli):
    done = cli("rules", "check", *built_in_programs())
    assert done.stderr.count("Warning") == 1 and "hex_directions.dl:7" in done.stderr
    assert done.stdout.count("is sound") == len(built_in_programs())
    assert not cli("rules", "check", "hex_directions", "--grid", "hex").stderr
    assert "hexagons" in cli("run", "blinker", "--program", "hex_directions").stderr


def test_one_faulty_file_does_not_stop_the_check_of_the_rest(cli):
    assert "is sound" in cli("rules", "check", "missing.dl", "two_lines", status=2).stdout


def test_a_variable_that_a_prolog_clause_uses_once_gets_its_likely_spelling(cli):
    Path("a.pl").write_text(
        "next_alive(Cell) :- neighbour_count(Cell, 3), \\+ neighbour(Cell, _Way, Cell).\n"
        "next_alive(Cell) :- neighbour_count(Cell, Count), Count = 2, \\+ dead(Celll).\n"
    )
    said = cli("rules", "check", "a.pl").stderr
    assert said.count("Warning") == 1
    assert "a.pl:2:70: Celll is used only once" in said and "Did you mean Cell?" in said
