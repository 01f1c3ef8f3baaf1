"""A counterexample is a run of both sides, and "equal" names the starts that it covers."""

import json

import pytest
from hypothesis import given, note, settings
from strategies import seeds

import life_logic as ll
from life_logic.language.built_in import open_program

BRAIN = "next_alive(C) <= neighbour_count(C, 2) & ~alive(C) & ~was_alive(C)\n"
LIFE = open_program("two_lines").text
KNOWS_ITS_PLACE = "next_alive([2, 2]) <= alive([2, 2]) & dead([2, 2])\n"
FADING = "next_state(C, 1) <= state(C, 0) & neighbour_count(C, 2)\nnext_state(C, 2) <= alive(C)\n"


def as_side(text):
    return ll.Program(text) if "<=" in text else text


def replayed(first, second, **where):
    """Runs both sides from the start that the JSON gives, and returns that counterexample."""
    found = ll.compare(as_side(first), as_side(second), **where)
    assert found.verdict == "different"
    example = json.loads(json.dumps(found.as_json()))["counterexample"]
    kind, *size = example["board"].split()
    board = ll.Board(kind, *map(int, size[0].split("x"))) if size else ll.Board()
    start = example.get("start", example)
    cells = list(map(tuple, start["cells"]))
    states = dict(zip(cells, start.get("states", [1] * len(cells)), strict=True))
    runs = []
    for side in map(as_side, (first, second)):
        is_program = isinstance(side, ll.Program)
        rule = ll.parse_rule("Life").with_states(max([1, *states.values()]) + 1)
        world = ll.World(board, rule if is_program else ll.parse_rule(side), cells, states=states)
        steps = example.get("generation", 0) + 1
        runs.append(list(ll.run(world, steps, program=side if is_program else None)))
    (*ours, one), (*theirs, other), cell = *runs, tuple(example["cell"])
    assert [dict(world.states) for world in ours] == [dict(world.states) for world in theirs]
    assert ours[-1].cells == set(map(tuple, example["cells"]))
    before = ours[-2].states.alive if len(ours) > 1 else set()
    assert before == set(map(tuple, example["previous"]))
    assert one.states.get(cell, 0) != other.states.get(cell, 0)
    assert (one.states.get(cell) == 1) == example["alive"]
    assert f"in generation {len(ours)} " in str(found)
    return example


PLACES = [{}, {"board": "plane"}, {"board": "torus"}, {"size": (5, 4)}]


@pytest.mark.parametrize("where", PLACES)
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/2/3", "/2/4"),
        ("B3/S23/C5", "B3/S23"),
        ("WireWorld", "/2/3"),
        (FADING + "next_state(C, 1) <= state(C, 2)", LIFE),
        (LIFE + "next_alive(C) <= was_alive(C)", "Life"),
        (LIFE + "next_alive(C) <= alive_ago(C, 3) & neighbour_count(C, 1)", "Life"),
        (BRAIN, "B2/S"),
        (BRAIN + "next_alive(C) <= was_alive(C) & neighbour_count(C, 0)", BRAIN),
    ],
)
def test_a_counterexample_can_be_run_on_both_sides(first, second, where):
    replayed(first, second, **where)


def test_a_rare_past_is_found():
    rare = LIFE + "next_alive(C) <= was_alive(C) & dead(C) & neighbour_count(C, 8)"
    assert replayed(rare, "Life")["generation"] == 1


@pytest.mark.parametrize("where", [{}, {"size": (3, 3)}])
def test_so_it_is_for_programs_that_know_their_place(where):
    replayed(LIFE + "next_alive([2, 2]) <= alive_ago([2, 2], 2)", "Life", **where)


@pytest.mark.parametrize("where", PLACES)
def test_a_state_that_one_side_lacks_makes_no_difference(where):
    never_dying = "B3/S012345678"
    found = ll.compare(f"{never_dying}/C4", never_dying, **where)
    assert found.verdict == "equal" and found.covers.endswith("only the states 0 to 1")


def test_nor_does_it_on_one_board():
    placed = LIFE.replace("next_alive(Cell)", "next_state(Cell, 1)")
    placed += "next_state([2, 2], 2) <= state([2, 2], 2) & neighbour_count([2, 2], 0)"
    found = ll.compare(ll.Program(placed), "Life", size=(3, 3))
    assert found.covers == "the board 'bounded 3x3', from any start with only the states 0 to 1"


@pytest.mark.parametrize("where", PLACES)
def test_a_past_that_no_cell_can_have_makes_no_difference(where):
    twice_alive = ll.Program(BRAIN + "next_alive(C) <= alive(C) & was_alive(C)")
    found = ll.compare(twice_alive, "brians_brain", **where)
    assert found.verdict == "equal" and found.covers.endswith("from any start with no past")


def test_a_past_that_no_run_was_found_to_have_leaves_it_undecided():
    copy = 'next_alive(C) <= neighbour(C, "w", O) & alive(O)\n'
    unexplained = 'next_alive(C) <= alive(C) & was_alive(C) & neighbour(C, "w", O) & ~was_alive(O)'
    found = ll.compare(ll.Program(copy + unexplained), ll.Program(copy), board="plane")
    assert found.verdict == "undecided" and "no run was found" in str(found)
    placed = ll.Program(BRAIN + KNOWS_ITS_PLACE + "next_alive(C) <= alive(C) & was_alive(C)")
    assert ll.compare(placed, ll.Program(BRAIN), size=(3, 2)).verdict == "undecided"


def test_nothing_is_shown_on_the_plane_that_cannot_run_there():
    with pytest.raises(ll.LifeLogicError, match="birth on 0"):
        ll.compare(
            ll.Program(LIFE + "next_alive(C) <= neighbour_count(C, 0)"), "Life", board="plane"
        )


@settings(max_examples=20)
@given(seeds)
def test_random_clauses_about_the_past(random):
    goals = ["alive(C)", "dead(C)", "~was_alive(C)", f"neighbour_count(C, {random.randint(0, 4)})"]
    past = f"alive_ago(C, {random.randint(1, 2)})"
    base = random.choice([LIFE, BRAIN])
    changed = f"{base}next_alive(C) <= {' & '.join([past, *random.sample(goals, 2)])}"
    note(changed)
    verdict = ll.compare(ll.Program(changed), ll.Program(base), size=(3, 3)).verdict
    if verdict == "different":
        replayed(changed, base, size=(3, 3))
        return
    for seed in range(4):
        world = ll.soup(0.4, (3, 3), seed=seed)
        one, other = (ll.advance(world, 4, program=ll.Program(text)) for text in (changed, base))
        assert one.cells == other.cells
