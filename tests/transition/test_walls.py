"""A program that finds its neighbours by arithmetic never takes a join for a wall."""

from pathlib import Path

import pytest
from oracle import step

import life_logic as ll
from life_logic.studio.edits import with_board, with_program
from life_logic.studio.keeping import kept, restored
from life_logic.studio.request import Request
from life_logic.studio.scene import first_scene

GLUED = ["torus", "klein", "klein-top", "cross", "sphere"]
OFFSETS = "offset(I, J) :- member(I, [-1, 0, 1]), member(J, [-1, 0, 1]), [I, J] \\= [0, 0].\n"
FATES = """
next_alive(X, Y) :- cell(X, Y), crowd(X, Y, 3).
next_alive(X, Y) :- alive(X, Y), crowd(X, Y, 2).
"""


def life_with(near, helpers="", fates=FATES):
    """Life in which the goals `near` lead from [X, Y] to each neighbour [A, B]."""
    crowd = f"crowd(X, Y, N) :- aggregate_all(count, ({near}, alive(A, B)), N)."
    return f"{OFFSETS}{helpers}\n{crowd}{fates}"


SUMS = "offset(I, J), A is X + I, B is Y + J"
WALLED = {
    "sums": life_with(SUMS),
    "asks whether the cell is there": life_with(f"{SUMS}, cell(A, B)"),
    "reads the size only to stay inside": life_with(
        f"board_size(W, H), {SUMS}, between(1, W, A), between(1, H, B)"
    ),
    "wraps the columns alone": life_with(
        "board_size(W, _), offset(I, J), A is (X + I - 1) mod W + 1, B is Y + J"
    ),
    "distances": life_with("cell(A, B), max(abs(A - X), abs(B - Y)) =:= 1"),
    "half by neighbour": life_with(SUMS, fates=FATES.replace("crowd", "neighbour_count", 1)),
    "knows its place": life_with(SUMS, fates=FATES + "next_alive(2, 2) :- alive(2, 2)."),
    "counts the whole board too": life_with(
        SUMS,
        fates="\nnext_alive(X, Y) :- cell(X, Y), aggregate_all(count, alive(_, _), P), "
        "P > 4, crowd(X, Y, 3).",
    ),
    "one step": "next_alive([C, R]) <= alive([A, R]) & (C == A + 1)",
    "a long step": "next_alive([C, R]) <= alive([C, B]) & (R == B - 7)",
    "a step after neighbour": (
        'next_alive(C) <= neighbour(C, "n", [X, Y]) & (A == X + 1) & alive([A, Y])'
    ),
    "the past": "next_alive([C, R]) <= was_alive([A, R]) & (C == A + 1)",
    "states": "next_state([C, R], 2) <= state([A, R], 1) & (C == A + 1)",
    "a flood": OFFSETS + "wet(2, 2) :- alive(2, 2).\n"
    f"wet(A, B) :- wet(X, Y), {SUMS}, alive(A, B).\nnext_alive(X, Y) :- wet(X, Y).",
}
BY_REMAINDERS = "offset(I, J), A is (X + I - 1) mod W + 1, B is (Y + J - 1) mod H + 1"
LIFE_ON_A_TORUS = {
    "remainders": life_with(f"board_size(W, H), {BY_REMAINDERS}"),
    "a size of its own": life_with(f"W = 6, H = 5, {BY_REMAINDERS}"),
    "cases": life_with(
        "board_size(W, H), offset(I, J), P is X + I, Q is Y + J, wrap(P, W, A), wrap(Q, H, B)",
        "wrap(P, W, A) :- ( P < 1 -> A = W ; P > W -> A = 1 ; A = P ).",
    ),
    "tries the cell beyond as well": life_with(
        "board_size(W, H), offset(I, J), P is X + I, Q is Y + J, wrap(P, W, A), wrap(Q, H, B)",
        "wrap(P, W, A) :- member(K, [-1, 0, 1]), A is P + K * W.",
    ),
    "neighbour, with two arguments a cell": life_with("neighbour([X, Y], _, [A, B])"),
}
NO_STEP = [
    "next_alive(C) <= dead(C)",
    "next_alive([C, R]) <= alive([C, R]) & ((C + R) % 2 == 0)",
    "next_alive([C, R]) <= neighbour_count([C, R], 3) & (C > 1)",
    "next_alive([C, R]) <= cell([C, R]) & (C > 1) & alive([3, 3])",
    "next_alive([C, R]) <= alive([A, R]) & board_size(W, H) & (C == W + 1 - A)",
    "next_alive([C, R]) <= cell([C, R]) & alive([A, R])",
]
REFUSAL = "(?s)joins for walls.*neighbour.*board_size"


@pytest.mark.parametrize("size", [(2, 2), (5, 5), (3000, 40)])
@pytest.mark.parametrize("name", WALLED)
def test_each_way_of_stepping_by_arithmetic_is_refused(name, size):
    world = ll.loads("OO\nOO", board="torus", size=size)
    with pytest.raises(ll.LifeLogicError, match=REFUSAL):
        ll.advance(world, program=ll.Program(WALLED[name]))


def test_the_cube_is_no_exception():
    program = ll.Program("next_alive([C, R, L]) <= alive([C, R, K]) & (L == K + 1)")
    with pytest.raises(ll.LifeLogicError, match=REFUSAL):
        ll.advance(ll.soup(0.3, (3, 3, 3), board="torus"), program=program)


@pytest.mark.parametrize("kind", GLUED)
@pytest.mark.parametrize(
    "command",
    [
        "run glider -n 0",
        "run glider --engine datalog",
        "run glider --engine compiled",
        "query glider alive(C)",
        "explain glider 2,2",
        "identify glider",
        "census glider",
        "search predecessor glider",
        "rules export glider",
        "rules export glider --to clingo",
        "crosscheck glider",
    ],
)
def test_every_command_refuses_it(cli, command, kind):
    Path("sums.pl").write_text(WALLED["sums"])
    options = "--program", "sums.pl", "--board", kind, "--size", "6x6"
    done = cli(*command.split(), *options, status=2)
    assert "neighbour" in done.stderr and "board_size" in done.stderr
    assert "sums.pl:3" in done.stderr and not done.stdout


def test_the_studio_refuses_it_whichever_is_chosen_last():
    torus = ll.load("glider", board="torus")
    with pytest.raises(ll.LifeLogicError, match=REFUSAL):
        with_program(first_scene(torus, None), WALLED["sums"])
    walled = first_scene(ll.load("glider"), ll.Program(WALLED["sums"]))
    with pytest.raises(ll.LifeLogicError, match=REFUSAL):
        with_board(walled, torus.board, "square")


def test_a_drawing_that_was_stored_so_opens_whole_with_its_clauses_beside_it():
    torus = ll.load("glider", board="torus")
    scene = first_scene(torus, None).then(ll.advance(torus))
    record = kept(scene) | {"program": WALLED["sums"]}
    with pytest.warns(UserWarning, match="built-in ones stand in"):
        opened, refused = restored(Request(record), "stored")
    assert (opened.start, opened.now, refused) == (torus, ll.advance(torus), WALLED["sums"])
    assert opened.work.edition != "stored"


@pytest.mark.parametrize("name", ["sums", "half by neighbour", "knows its place"])
def test_rules_check_says_so(cli, name):
    Path("a.pl").write_text(WALLED[name])
    assert "refused on a board with joined edges" in cli("rules", "check", "a.pl").stdout


@pytest.mark.parametrize("name", LIFE_ON_A_TORUS)
def test_a_program_that_crosses_the_joins_runs(name):
    world = ll.soup(0.4, (6, 5), board="torus")
    assert ll.advance(world, 2, program=ll.Program(LIFE_ON_A_TORUS[name])).cells == step(world, 2)


@pytest.mark.parametrize("kind", ["torus", "sphere"])
@pytest.mark.parametrize("text", NO_STEP)
def test_a_program_that_takes_no_step_by_arithmetic_runs(text, kind):
    interior = {(3, 3), (4, 3), (5, 3)}
    glued, walled = (
        ll.World(ll.Board(each, 7, 7), ll.parse_rule("Life"), interior)
        for each in (kind, "bounded")
    )
    program = ll.Program(text)
    assert ll.advance(glued, program=program).cells == ll.advance(walled, program=program).cells


@pytest.mark.parametrize("name", ["sums", "half by neighbour"])
def test_compare_still_judges_it_on_a_torus(name):
    program = ll.Program(WALLED[name])
    assert ll.compare(program, "Life", board="torus").verdict == "different"
    assert ll.compare(program, "Life", board="torus", size=(4, 4)).verdict == "different"


@pytest.mark.parametrize(
    ("name", "kind", "size"),
    [
        *(("remainders", kind, (8, 8)) for kind in GLUED[1:]),
        ("cases", "klein", (3, 3)),
        ("a size of its own", "torus", (8, 8)),
    ],
)
def test_wrapping_for_another_board_is_refused(name, kind, size):
    world = ll.load("glider", board=kind, size=size, at=(1, 1))
    with pytest.raises(ll.LifeLogicError, match=REFUSAL):
        ll.advance(world, program=ll.Program(LIFE_ON_A_TORUS[name]))


def test_a_program_may_wrap_for_a_klein_bottle():
    twisted = life_with(
        "board_size(W, H), offset(I, J), P is X + I, A is (P - 1) mod W + 1, "
        "Q is (Y + J - 1) mod H + 1, ( P =:= A -> B = Q ; B is H + 1 - Q )"
    )
    world = ll.soup(0.4, (6, 5), board="klein")
    assert ll.advance(world, program=ll.Program(twisted)).cells == step(world)
