"""Everything that the checker refuses, with the line and the mend."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import ROOT, step

import life_logic as ll

SOUND = "next_alive(C) <= neighbour_count(C, 3)\n"
TALLY = "(t[C] == len_(D)) <= neighbour(C, D, O) & alive(O)"


@pytest.mark.parametrize("name", ["dead", "cell", "neighbour", "live_directions", "row", "size"])
@pytest.mark.parametrize("engine", ["datalog", "compiled"])
def test_a_programs_own_name_wins_and_leaves_the_library_alone(name, engine):
    text = """
(NAME[Cell] == len_(Way)) <= alive(Other) & sees(Cell, Way, Other)
next_alive(Cell) <= (NAME[Cell] + 1 == 4)
next_alive(Cell) <= alive(Cell) & neighbour_count(Cell, 2)
sees([C, R], [X, Y], [C2, R2]) <= (
    alive([C2, R2]) & (X in range_(3)) & (Y in range_(3)) & (X * 3 + Y != 4)
    & (C == C2 + X - 1) & (R == R2 + Y - 1)
)
"""
    soup = ll.soup(0.4, seed=1, size=(7, 6))
    program = ll.Program(text.replace("NAME", name))
    assert ll.advance(soup, 2, program=program, engine=engine).cells == step(soup, 2)


def test_a_relation_of_ones_own_called_neighbour_crosses_no_join():
    text = "neighbour(X, Y, X2, Y, e) :- X2 is X + 1.\n"
    text += "next_alive(X, Y) :- neighbour(X, Y, X2, Y2, _), alive(X2, Y2)."
    with pytest.raises(ll.LifeLogicError, match="board_size"):
        ll.advance(ll.load("glider", board="torus", size=(8, 8)), program=ll.Program(text))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("import os", "not a clause"),
        ("p(X) <= __import__('os').system('true')", "Python, not a relation"),
        ("p(X) <= alive(X) & (X.__class__ == Y)", "not a term"),
        ("p(X) <= alive(X) & (Y == (lambda X: X))", "not a term"),
        ("for X in []: pass", "not a clause"),
        ("-alive([1, 1])", "not a clause"),
        ("p(X) <= None", "not a goal"),
        (f"p(C) <= cell(C) & ~(t[C] == 0)\n{TALLY}", "cannot be negated"),
        ("(t[C] == 0) <= cell(C)", "one aggregate"),
        ("t[C] = 0", "one aggregate"),
        (f"{TALLY}; {TALLY}", "do not add up"),
        ("p(C) <= ~alive(C) & cell(C)", "C is not bound yet"),
        ("p(Y) <= (Y == X + 1) & birth_config(X)", "X is not bound yet"),
        ("p(X) <= (X < 3) & birth_config(X)", "X is not bound yet"),
        ("p(C) <= neighbour(C, _, _)", "one ordinary variable"),
        ("(t[X] == len_(X)) <= birth_config(X)", "repeated across"),
        ("p(X) <= (u[X] == X)\n(u[X] == len_(C)) <= neighbour_count(C, X)", "key and its value"),
        ("p(X + 1) <= birth_config(X)", "in a head"),
        ("p(X, Y) <= alive(X)", "nothing binds Y"),
        ("+p(X)", "constants only"),
        ("p(Y) <= birth_config(X) & (Y == X // 0)", "divide by zero"),
        ("p(Y) <= birth_config(X) & (Y == 8 % X)", "divide by zero"),
        ("p(Y) <= birth_config(X) & (Y == X / 2)", "Use //"),
        ("p(Y) <= alive(X) & (Y == X + 1)", "not a number"),
        ("p(C) <= neighbour_count(C, 1.0)", "whole number"),
        ("p(C) <= neighbour_count(C, True)", "whole number"),
        ("p(C) <= cell(C), alive(C)", "Join goals with &"),
        ("p(C) <= cell(C) and alive(C)", "Join goals with &"),
        ("p(C) <= dead(C) | alive(C)", "one clause for each"),
        ("p(C) <= cell(C) & (not alive(C))", "Negate with ~"),
        ("p(3)", "Put + before it"),
        ("p(C) <= alve(C)", "Did you mean alive?"),
        ("p(C) <= cell(C) & ~neighbor_count(C, 2)", "Did you mean neighbour_count?"),
        ("p(C) <= neighbour_count(C)", "takes 2 arguments, not 1"),
        ("p(C) <= neighbour_count(3, C)", "a cell belongs here"),
        ('p(C) <= neighbour(C, "north", O)', "not a direction"),
        ("p(C) <= neighbour_count(C, N) & N > 2", "own parentheses"),
        ("p(C) <= p(C) & alive(C)", "recursive (p -> p)"),
        ("p(C) <= cell(C) & ~q(C); q(C) <= cell(C) & ~p(C)", "recursive"),
        ("next(C) <= cell(C)", "cannot name a relation"),
        ("p(C) :- alive(C).", "looks like Prolog"),
        ("p(C) <= alive(C) &\n    cell(C)", "needs parentheses"),
        ("p(X) <= (X in range_(1000000000))", "the limit is 100,000"),
        ("p(X) <= (N == 10 ** 9) & (X in range_(N))", "the limit is 100,000"),
        ("p(X) <= (X == 9 ** 9 ** 9)", "exponent"),
        ("p(X) <= (A == 10 ** 40) & (X == A * A)", "60 digits"),
        ('p(X) <= (X == "a" * 1000000000)', "not a number"),
        ("p(X) <= (X == " + "[" * 40 + "]" * 40 + ")", "nested more than"),
    ],
)
def test_refusals_name_the_line_and_the_cause(text, words):
    with pytest.raises(ll.TextError) as refusal:
        ll.Program(SOUND + text, "mine.dl")
    assert str(refusal.value).startswith("mine.dl:2:")
    assert words in str(refusal.value)


def test_all_faults_come_at_once_with_carets():
    text = "next_alive(C) <= alve(C)\np(C) <= (alive(C)\nq(C) <= ~alive(C)\nr(C) <= p(C)\n"
    with pytest.raises(ll.TextError) as refusal:
        ll.Program(text, "mine.dl")
    assert [fault.place.line for fault in refusal.value.faults] == [1, 2, 3]
    assert str(refusal.value.faults[0]) == (
        "mine.dl:1:18: there is no relation called alve\n"
        "    next_alive(C) <= alve(C)\n"
        "                     ^^^^^^^\n"
        "    Did you mean alive?"
    )


@pytest.mark.parametrize("text", ["", "p(C) <= alive(C)", "next_alive(N) <= birth_config(N)"])
def test_a_program_must_define_next_alive_of_a_cell(text):
    with pytest.raises(ll.TextError, match="next_alive"):
        ll.Program(text)


def test_text_is_never_executed(tmp_path):
    trap = f"open({str(tmp_path / 'x')!r}, 'w')"
    attempts = (
        lambda: ll.Program(SOUND + trap),
        lambda: ll.query(ll.load("glider"), trap),
        lambda: ll.loads(f"+alive([1, 1])\n+name({trap})"),
    )
    for attempt in attempts:
        with pytest.raises(ll.TextError):
            attempt()
    assert not list(tmp_path.iterdir())


def test_a_program_may_reuse_the_names_of_the_rule_files_helpers():
    program = ll.Program(
        "+size(3)\n+step(2)\n+near_life(1)\nrow(C) <= size(N) & neighbour_count(C, N)\n"
        "next_alive(C) <= row(C)\nnext_alive(C) <= step(N) & neighbour_count(C, N) & alive(C)"
    )
    for world in ll.load("glider"), ll.load("glider", board="plane"):
        assert ll.advance(world, 2, program=program).cells == step(world, 2)


def test_a_variable_repeated_through_a_wrapper_is_matched_rightly():
    program = ll.Program(
        SOUND + "+pair(1, 5)\n+pair(2, 6)\n(t[X] == len_(Y)) <= pair(X, Y)\nn(X, N) <= (t[X] == N)"
    )
    glider = ll.load("glider")
    assert ll.query(glider, "n(Y, Y)", program=program) == [{"Y": 1}]
    assert ll.query(glider, "alive([X, X])") == [{"X": 3}]


def test_a_fixed_range_in_a_clause_that_binds_nothing_on_entry():
    program = ll.Program(SOUND + "small() <= (N in range_(3)) & (N >= 2)")
    assert ll.query(ll.load("glider"), "small()", program=program) == [{}]


GLIDER = ll.load("glider")
WORDS = [*(ROOT / "rules/counting.dl").read_text().split(), *"()[],&~+<=\n", "next_alive(Cell) <="]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(WORDS), max_size=20).map(" ".join))
def test_any_text_is_a_program_or_our_error(text):
    with contextlib.suppress(ll.LifeLogicError):
        assert ll.advance(GLIDER, program=ll.Program(SOUND + text)).generation == 1
    with contextlib.suppress(ll.LifeLogicError):
        assert isinstance(ll.query(GLIDER, text), list)
