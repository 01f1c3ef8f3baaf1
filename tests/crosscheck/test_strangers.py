"""Anyone's Prolog or ASP, with no options: each kind of interface, right and wrong."""

import json
import mmap
import shlex
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import step

import life_logic as ll
from life_logic import limits

pytestmark = [pytest.mark.needs("swipl"), pytest.mark.filterwarnings("ignore::UserWarning")]

STRANGERS = Path(__file__).parent / "strangers"

VERDICTS = {
    "board_in_a_fact.pl": ("agrees", "ripple, pond(NextGrid)", "bounded boards"),
    "ends_by_failing.pl": ("agrees", "--cell-term C-R", "it fails once nothing is alive"),
    "facts_with_states.pl": ("agrees", "--symbols full,empty --alive 'site(C,R,S)'", "bounded"),
    "in_two_phases.pl": ("agrees", "next_changes, apply_changes", "the bounded 8x6 board"),
    "counts_generations.pl": ("agrees", "after(1, Cells, Next)", "the plane"),
    "needs_its_set_up.pl": ("agrees", "assertz(age(0))", "bounded boards"),
    "one_column_short.pl": ("different", "--size 6x6", "only in the last column"),
    "wrong_result_shown.lp": ("different", "--next 'outcome(C,R)'", "on bounded 4x4"),
    "steps_twice.pl": ("different", "next_board(Board, NextBoard)", "two generations"),
    "clips_too_soon.pl": ("different", "--size 6x6", "the last column and the last row"),
    "inline_loop.pl": ("agrees", "next_turn(watch(Cells), watch(Next))", "the plane"),
    "inside_a_term.pl": ("agrees", "ripen(field(Columns, Rows, Grid, 0)", "bounded boards"),
    "last_numbers.pl": ("agrees", "Right is Columns-1", "bounded boards"),
    "rows_of_text.pl": ("agrees", "string_chars", "bounded boards"),
    "tabled_time.pl": ("agrees", "--alive 'glows(T,C/R)' --origin 0", "the torus 6x6 board"),
    "two_at_once.pl": ("agrees", "hop(Grid, NextGrid)", "bounded boards"),
    "endless_plane.lp": ("agrees", "--alive 'live(C,R,T)'", "the plane"),
    "next_alive_by_chance.pl": ("equal", "--alive 'live(C,R)'", "the plane"),
    "pure_and_walled.pl": ("equal", "--next 'soon(C,R)' --origin 0", "bounded 5x4"),
    "guess_and_check.lp": ("equal", "--alive 'was(C,R)' --next 'is(C,R)'", "bounded 4x4"),
    "incremental.lp": ("equal", "--alive 'at(C,R,on,T)'", "bounded 4x5"),
    "nested_and_wrapped.lp": ("equal", "--next 'glows(p(C,R),T)' --origin 0", "torus 5x4"),
    "flat_and_doubled.pl": ("different", "--symbols yes,no", "diagonal neighbour is counted twice"),
    "forgets_to_retract.pl": ("different", "--goal tick", "survives too"),
    "needs_a_birth.pl": ("different", "step(Cells, Next)", "it failed"),
    "reversed_outside.pl": ("different", "advance(Grid, NextGrid)", "rows in reverse order"),
    "stale_time.pl": ("different", "--alive 'on(C,R,T)'", "depends on the time"),
    "late_slip.lp": ("different", "--alive 'lit(C,R,T)'", "generation 2 afresh"),
    "no_crowds.lp": ("different", "--next 'then(C,R)'", "it has no answer set"),
}
BITS = (Path(__file__).parent / "lifes" / "rows_of_bits.pl").read_text()


def mark(cli, file, *options, status=0):
    return json.loads(
        cli("compare", file, "B3/S23", *options, "--format", "json", status=status).stdout
    )


@pytest.fixture(scope="module")
def rows():
    return {}


@pytest.fixture
def unaided(cli, rows):
    """The row that a file gets with no options. Each file is marked once, for all the tests."""

    def row_of(name):
        if name not in rows:
            rows[name] = mark(cli, STRANGERS / name, status=int(VERDICTS[name][0] == "different"))
        return rows[name]

    return row_of


@pytest.mark.parametrize("name", VERDICTS)
def test_a_file_gets_its_verdict_unaided(unaided, name):
    verdict, interface, detail = VERDICTS[name]
    row = unaided(name)
    assert row["verdict"] == verdict and interface in row["interface"] and detail in row["detail"]
    assert (row["counterexample"] is not None) == (verdict == "different")
    if verdict != "different":
        proof = "clingo" if name.endswith(".lp") else "diagram"
        assert row["method"] == (proof if verdict == "equal" else "tests")


@pytest.mark.parametrize(
    "name",
    [
        "facts_with_states.pl",
        "inline_loop.pl",
        "tabled_time.pl",
        "nested_and_wrapped.lp",
        "endless_plane.lp",
    ],
)
def test_the_options_that_are_printed_state_the_interface(cli, unaided, name):
    row = unaided(name)
    assert mark(cli, STRANGERS / name, *shlex.split(row["interface"])) == row


def test_a_counterexample_is_a_true_one(unaided):
    example = unaided("flat_and_doubled.pl")["counterexample"]
    kind, size = example["board"].split()
    start = ll.World(
        ll.Board(kind, *map(int, size.split("x"))), ll.parse_rule("Life"), example["cells"]
    )
    assert (tuple(example["cell"]) in step(start, 1)) != example["alive"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("two_rules.pl", "--goal 'lofty(Cells, Next)'"), ("guessed_limits.pl", "had to be guessed")],
)
def test_where_it_is_unsure_it_refuses_with_the_options(cli, name, words):
    assert words in cli("compare", STRANGERS / name, "B3/S23", status=2).stderr


def test_a_stated_goal_settles_it(cli):
    for goal, status in ("step(2, 3, 3, Cells, Next)", 0), ("step(2, 4, 3, Cells, Next)", 1):
        mark(cli, STRANGERS / "guessed_limits.pl", "--goal", goal, status=status)


def test_a_right_helper_does_not_excuse_a_broken_step(cli):
    text = (STRANGERS / "reversed_outside.pl").read_text().replace("reverse(", "revrese(")
    Path("typo.pl").write_text(text)
    assert "Unknown procedure: revrese/2" in cli("compare", "typo.pl", "B3/S23", status=2).stderr


@settings(max_examples=4)
@given(
    birth=st.sets(st.integers(2, 8), max_size=2).map(lambda more: {3} | more),
    survival=st.sets(st.integers(1, 8), min_size=1, max_size=3).map(lambda more: {2} | more),
    symbols=st.sampled_from([("1", "0"), ("0", "1"), ("lit", "dark"), ("'*'", "' '")]),
    wraps=st.booleans(),
)
def test_any_rule_of_counts_is_found_and_named(tmp_path_factory, birth, survival, symbols, wraps):
    on, off = symbols
    place = (
        "A is (X + I) mod W, B is (Y + J) mod H"
        if wraps
        else "A is X + I, B is Y + J, A >= 0, B >= 0"
    )
    file = tmp_path_factory.mktemp("lifes") / "life.pl"
    file.write_text(
        f"""
        step(G, N) :- length(G, H), G = [T|_], length(T, W),
            findall(L, (nth0(Y, G, R),
                        findall(S, (nth0(X, R, Was), new(G, W, H, X, Y, Was, S)), L)), N).
        new(G, W, H, X, Y, Was, S) :-
            aggregate_all(count, (between(-1, 1, I), between(-1, 1, J), I-J \\== 0-0, {place},
                                  nth0(B, G, R), nth0(A, R, {on})), K),
            once(law(Was, K, S)).
        law({off}, K, {on}) :- memberchk(K, {sorted(birth)}).
        law({on}, K, {on}) :- memberchk(K, {sorted(survival)}).
        law(_, _, {off}).
        """
    )
    rule = ll.Rule.from_counts(birth, survival)
    found = ll.compare(file, rule)
    assert (found.verdict, found.covers) == ("agrees", f"{'torus' if wraps else 'bounded'} boards")
    if rule != ll.parse_rule("Life"):
        wrong = ll.compare(file, "B3/S23")
        assert (wrong.verdict, wrong.rule) == ("different", rule)


@pytest.mark.parametrize("later", ["none", "same", "wrong"])
def test_later_answers(cli, later):
    outer = "next(B, N) :- evolve(B, N).\n"
    extra = {"none": "", "same": outer, "wrong": "next(B, B).\n"}[later]
    Path("mine.pl").write_text(BITS + outer + extra)
    row = mark(cli, "mine.pl")
    assert (row["verdict"], row["later_answers"]) == ("agrees", later)
    assert ("later answers are wrong" in row["detail"]) == (later == "wrong")


def test_soups_keep_to_a_size_that_is_asked_for_and_hold_every_neighbourhood(cli):
    Path("mine.pl").write_text(
        BITS.replace("evolve(Board, New) :-", "evolve(Board, New) :- length(Board, 5),")
    )
    rows = cli(
        "crosscheck", "--prolog", "mine.pl", "--size", "6x5", "-n", 2, "--format", "json"
    ).stdout
    last = json.loads(rows.splitlines()[-1])
    assert last["interface"].endswith("--board bounded --size 6x5")
    assert all(share["held"] == share["possible"] for share in last["neighbourhoods"].values())


def test_a_goal_with_only_rows_gets_square_boards(cli):
    Path("mine.pl").write_text(
        f"{BITS}\nsquare(N, [R|Rs], New) :- length(R, N), evolve([R|Rs], New)."
    )
    command = ["crosscheck", "row", "--prolog", "mine.pl", "-n", 2, "--soups", 3]
    assert "agrees" in cli(*command, "--goal", "square(Rows, Grid, NextGrid)").stdout


def test_a_board_that_is_asked_for_is_the_one_judged(cli):
    assert (
        "does not wrap"
        in mark(cli, STRANGERS / "two_at_once.pl", "--board", "torus", status=1)["detail"]
    )


def test_asp_is_told_by_content_takes_includes_and_is_sized_by_its_constants(cli):
    constants, _, rules = (STRANGERS / "nested_and_wrapped.lp").read_text().partition("place(")
    Path("rules.pl").write_text(f"place({rules}")
    Path("main.pl").write_bytes(
        f'\ufeff{constants}#include "rules.pl".\n'.replace("\n", "\r\n").encode()
    )
    assert mark(cli, "main.pl", "--size", "6x5")["covers"] == "the torus 6x5 board"
    assert "clingo proved" in cli("crosscheck", "--clingo", "main.pl", "-n", 4).stdout


def test_several_answer_sets_are_both_drawn(cli):
    text = (
        (STRANGERS / "guess_and_check.lp")
        .read_text()
        .replace(":- crowd(X,Y,2), was(X,Y), not is(X,Y).", "")
    )
    Path("loose.lp").write_text(text)
    printed = cli("crosscheck", "--clingo", "loose.lp", status=1).stdout
    assert "Start" in printed and "Answer set 1" in printed and "Answer set 2" in printed
    first, second = mark(cli, "loose.lp", status=1)["counterexample"]["answer_sets"]
    assert first != second


def test_a_fault_in_asp_has_its_line(cli):
    Path("odd.lp").write_text("#const n = 3.\non(X,Y,1) :- not on(X,Y,0).\n")
    assert (
        "odd.lp:2:1: clingo says: unsafe variables"
        in cli("compare", "odd.lp", "B3/S23", status=2).stderr
    )


def test_a_file_that_hangs_or_eats_memory_costs_only_its_own_row(cli):
    Path("hangs.pl").write_text(":- thread_get_message(never).")
    Path("eats.pl").write_text(":- X is 2 ** (2 ** 36), write(X).")
    Path("right.pl").write_text(BITS)
    files = ["hangs.pl", "eats.pl", "right.pl"]
    done = cli("compare", *files, "B3/S23", "--timeout", 5, "--format", "json", status=2)
    verdicts = [json.loads(line)["verdict"] for line in done.stdout.splitlines()]
    assert verdicts == ["undecided", "refused", "agrees"]


def test_python_has_the_same(cli, unaided):
    file = STRANGERS / "inside_a_term.pl"
    assert {
        "file": str(file),
        **json.loads(json.dumps(ll.compare(file, "B3/S23").as_json())),
    } == unaided(file.name)
    checked = ll.crosscheck(clingo=STRANGERS / "incremental.lp", generations=2)
    assert (
        f"{checked}\n"
        == cli("crosscheck", "--clingo", STRANGERS / "incremental.lp", "-n", 2).stdout
    )


NAMES = ["--alive", "live(C,R)", "--next", "next_alive(C,R)"]


def test_clauses_with_names_of_their_own_run_explain_and_compile(cli):
    file = STRANGERS / "next_alive_by_chance.pl"
    for engine in "datalog", "compiled":
        options = ["-n", 9, "--last", "--engine", engine]
        done = cli("run", "r_pentomino", *options, "--program", file, *NAMES)
        assert (
            done.stdout == cli("run", "r_pentomino", *options).stdout
            and "sample start" in done.stderr
        )
    assert (
        f"{file}:5: next_alive(X, Y)"
        in cli("explain", "blinker", "1,1", "--program", file, *NAMES).stdout
    )
    assert "B3/S23" in cli("rules", "check", file, *NAMES).stdout
    assert (
        "as it is written" in cli("crosscheck", "glider", "-n", 2, "--program", file, *NAMES).stdout
    )
    cli("run", "blinker", "-n", 1, "--program", file, *NAMES, "-o", "saved.dl")
    assert ll.advance(ll.load("saved.dl")).cells == ll.load("blinker").cells


def test_own_names_in_pydatalogs_syntax_and_with_time(cli):
    Path("mine.dl").write_text(
        "+lit(1, 2, 0)\n+late(0)\nlit(X, Y, T + 1) <= late(T) & lit(A, Y, T) & (X == A + 1)\n"
    )
    program = ll.Program.from_file("mine.dl", alive="lit(C,R,T)")
    start = ll.load("blinker", size=(9, 3))
    assert ll.advance(start, program=program).cells == {(c + 1, r) for c, r in start.cells}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--alive", "lvie(C,R)", "--next", "next_alive(C,R)"], "Did you mean live?"),
        (["--alive", "live(C,R)"], "--next"),
        (["--next", "next_alive(C,R)"], "--alive"),
    ],
)
def test_names_that_do_not_fit(cli, options, words):
    file = STRANGERS / "next_alive_by_chance.pl"
    assert words in cli("run", "glider", "--program", file, *options, status=2).stderr


def test_a_child_is_confined_even_if_we_hold_more_memory_than_it_may(cli):
    with mmap.mmap(-1, 2 * limits.FOREIGN_BYTES):
        assert mark(cli, STRANGERS / "pure_and_walled.pl")["verdict"] in ("equal", "agrees")
