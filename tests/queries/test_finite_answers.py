"""On the plane a finite answer is whole, and one that may be endless has no count."""

import json
import warnings
from itertools import product

import pytest
from hypothesis import given, note, settings
from oracle import COMPASS
from strategies import seeds

import life_logic as ll
from life_logic.studio.answers import answers_or_refusal
from life_logic.studio.request import Request
from life_logic.studio.scene import first_scene

BLINKER = ll.load("blinker")
DEAD = [cell for cell in product(range(-40, 41), repeat=2) if cell not in BLINKER.cells]
PROLOG_HELPERS = """
digit(N) :- N >= 0, N < 10.
outside(N) :- N < 0.
outside(N) :- M is N + 1, M > 10.
gap(C, R) :- dead(C, R).
in_the_top_row([_, 0]).
at_the_left([C, _]) :- digit(C).
gap_after(X, C) :- dead(C, 0), C > X, C < X + 8.
"""
HELPERS = """
gap(C, R) <= dead([C, R])
segment(C, R) <= dead([C, R]) & (R == 0) & (C > -1) & (10 > C)
(last[R] == max_(C, order_by=C)) <= alive([C, R])
"""


def in_the_segment(c, r):
    return r == 0 and 0 <= c < 10


def is_beside_life(c, r):
    return any((c + x, r + y) in BLINKER.cells for x, y in COMPASS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("dead([C, R]) & (R == 0) & (C >= 0) & (C < 10)", in_the_segment),
        ("dead(C, R), R =:= 0, 0 =< C, C =< 9", in_the_segment),
        ("dead(C, R), R = 0, digit(C)", in_the_segment),
        ("gap(C, R), R = 0, \\+ outside(C)", in_the_segment),
        ("dead(C, R), R = 0, \\+ C < 0, \\+ C > 9", in_the_segment),
        ("dead(_P), in_the_top_row(_P), at_the_left(_P), _P = [C, R]", in_the_segment),
        ("gap(C, R) & (R == 0) & (C // 10 == 0)", in_the_segment),
        ("segment(C, R)", in_the_segment),
        ("alive(_X, R), gap_after(_X, C)", in_the_segment),
        ("dead([C, R]) & (last[R] == _M) & (C > _M) & (C < _M + 8)", in_the_segment),
        (
            "stays_dead([C, R]) & (R == 30) & (2 * C > 7) & (C + C < 21)",
            lambda c, r: r == 30 and 4 <= c <= 10,
        ),
        ("dead(C, R), abs(C - 20) + abs(R) < 4", lambda c, r: abs(c - 20) + abs(r) < 4),
        ("dead(C, R), max(abs(C), abs(R)) =:= 9", lambda c, r: max(abs(c), abs(r)) == 9),
        ("dead([C, R]) & (C * C + R ** 2 <= 50)", lambda c, r: c * c + r * r <= 50),
        ("dead([C, R]) & (C * R == 12)", lambda c, r: c * r == 12),
        ("dead([C, R]) & (R >= 0) & (R < C) & (C < 9)", lambda c, r: 0 <= r < c < 9),
        (
            "dead(C, R), C + R < 7, C - R < 7, R < C + 7, C + R > -7",
            lambda c, r: abs(c) + abs(r) < 7,
        ),
        (
            "dead(C, R), R = 0, (digit(C) ; C > 30, C < 33)",
            lambda c, r: r == 0 and (0 <= c < 10 or 30 < c < 33),
        ),
        (
            "dead([C, R]) & (R == 0) & ~neighbour_count([C, R], 0)",
            lambda c, r: r == 0 and is_beside_life(c, r),
        ),
        (
            "dead([C, R]) & neighbour_count([C, R], _N) & (_N > 0) & (C > 0)",
            lambda c, r: c > 0 and is_beside_life(c, r),
        ),
        ("dead(C, R), R = 0, forall(member(_K, [1, 2]), C * _K < 19), C >= 0", in_the_segment),
        ("dead(C, R), R = 0, C >= 0, 100 // (C + 1) > 9", in_the_segment),
        ("dead([C, R]) & (C > 5) & (C < 3)", lambda c, r: False),
    ],
)
def test_a_finite_answer_is_whole(question, holds):
    helpers = PROLOG_HELPERS if "&" not in question and "segment" not in question else HELPERS
    found = ll.query(BLINKER, question, helpers=helpers)
    assert found.complete
    assert sorted((row["C"], row["R"]) for row in found) == [c for c in DEAD if holds(*c)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("dead([C, 0]) & (C >= 0) & (C < 10) & (N == len_(C))", [{"N": 7}]),
        ("aggregate_all(count, (dead(C, 0), digit(C)), N)", [{"N": 7}]),
        (
            "alive(X, 0), X > 0, aggregate_all(count, gap_after(X, _), N)",
            [{"X": 1, "N": 6}, {"X": 2, "N": 7}],
        ),
        ("\\+ (dead(C, 0), C > 50, C < 60)", []),
        ("dead(_X, _Y), _X > 1000", [{}]),
        (
            "dead(C, R), (C > 2, C < 4, R >= 0, R < 1 ; C > 9000, C < 9002, R > 8000, R < 8002)",
            [{"C": 3, "R": 0}, {"C": 9001, "R": 8001}],
        ),
        ("dead(C, _), C > 70, C < 73", [{"C": 71}, {"C": 72}]),
    ],
)
def test_counts_negations_and_hidden_cells(question, answers):
    found = ll.query(BLINKER, question, helpers=PROLOG_HELPERS)
    assert found == answers and found.complete


def random_term(random, depth):
    if not depth or random.random() < 0.3:
        return random.choice(["C", "R", str(random.randint(0, 6))])
    one, other = random_term(random, depth - 1), random_term(random, depth - 1)
    forms = ["({} + {})", "({} - {})", "({} * {})", "min({}, {})", "max({}, {})", "abs({} - {})"]
    forms += ["({} // 3)", "({} div (-2))", "({} mod 4)", "({} rem 3)", "({} ^ 2)"]
    return random.choice(forms).format(one, other)


def random_test(random, depth):
    if depth and random.random() < 0.4:
        one, other = random_test(random, depth - 1), random_test(random, depth - 1)
        return random.choice(["({} ; {})", "\\+ ({}, {})", "\\+ ({} ; {})"]).format(one, other)
    if random.random() < 0.2:
        return random.choice(["alive(C, R)", "neighbour_count(C, R, 0)", "between(2, 5, C)"])
    sign = random.choice(["<", "=<", ">", ">=", "=:=", "=\\="])
    return f"{random_term(random, 2)} {sign} {random_term(random, 1)}"


@settings(max_examples=40)
@given(seeds)
def test_a_complete_answer_is_that_of_trying_each_cell(random):
    tests = ", ".join(random_test(random, 2) for _ in range(3))
    window = "abs(C) + abs(R) =< 7"
    note(tests)
    found = ll.query(BLINKER, f"cell(C, R), {tests}, {window}")
    each = f"between(-7, 7, C), between(-7, 7, R), {window}, {tests}"
    assert found.complete and found == ll.query(BLINKER, each)


def test_the_command_counts_a_finite_answer(cli):
    done = cli("query", "blinker", "dead([C,0]) & (C >= 0) & (C < 10)")
    assert done.stdout.split()[2:] == list("3456789") and done.stderr == "7 answers\n"


@pytest.mark.parametrize("question", ["dead(C)", "dead([X, Y]) & (X > 100)", "dead([X, 500])"])
def test_an_endless_answer_has_no_count(cli, question):
    done = cli("query", "blinker", question)
    assert len(done.stdout.splitlines()) > 3 and done.stderr.endswith("\nand perhaps more\n")
    printed = json.loads(cli("query", "blinker", question, "--rounds", "--format", "json").stdout)
    assert printed["answers"] and printed["complete"] is False
    with warnings.catch_warnings(action="ignore"):
        assert not ll.query(BLINKER, question).complete
    asked = Request({"question": question, "helpers": ""})
    assert answers_or_refusal(first_scene(BLINKER, None), asked)["count"] is None


@pytest.mark.parametrize("name", ["X", "_X"])
def test_finding_none_near_life_is_not_a_no(cli, name):
    done = cli("query", "blinker", f"dead([{name}, 0]) & ({name} % 1000 == 500)", status=2)
    assert "No answer lies near life" in done.stderr and not done.stdout


def test_a_finite_answer_past_the_limit_is_refused():
    with pytest.raises(ll.LimitError, match="1,002,001 answers to try"):
        ll.query(BLINKER, "dead(C, R), abs(C) =< 500, abs(R) =< 500")
