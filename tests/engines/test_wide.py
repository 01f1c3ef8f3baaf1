"""Wide neighbourhoods and the cube, beside bgolly, a plain stepper and pyDatalog."""

from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wide_rules import SHAPES, bgolly_wide, compiled, square, step_by_weights, weights_of

import life_logic as ll
from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.engines.counts.sums import sums_for
from life_logic.transition import counting
from life_logic.transition.derivation import derived
from life_logic.transition.transition import spread_of
from life_logic.world.stencil import Stencil
from life_logic.world.world import OutgrownError

BOSCO = "R5,C2,S33-57,B34-45"


def spelled(reach, states, birth, survival, shape):
    lists = (",".join(map(str, sorted(side))) for side in (survival, birth))
    return "R{},C{},S{},B{},N{}".format(reach, states, *lists, shape)


def lively_lists(most, random):
    """Lists under which a soup neither dies nor stands still at once."""
    return [
        {n for n in range(1, most + 1) if random.random() < share} | {1} for share in (0.4, 0.5)
    ]


def with_states(world, random):
    states = {cell: random.choice([1, 1, world.rule.states - 1]) for cell in sorted(world.cells)}
    return ll.World(world.board, world.rule, world.cells, states=states)


@pytest.mark.needs("bgolly")
def test_gollys_patterns_run_as_in_bgolly(golly_patterns):
    paths = sorted((golly_patterns / "Larger-than-Life").iterdir())
    assert len(paths) >= 18
    for path in paths:
        generations = 2 if "R500" in path.name else 60
        ours, theirs = ll.advance(ll.load(path), generations), bgolly_wide(path, generations)
        ours = ll.World(theirs.board, ours.rule, ours.cells, states=ours.states)
        assert ours.population and np.array_equal(ours.to_array(), theirs.to_array()), path.name


@pytest.mark.needs("bgolly")
@pytest.mark.filterwarnings("ignore:.*has no live cells")
@pytest.mark.parametrize("seed", range(12))
def test_seeded_rules_boards_and_ranges_run_as_in_bgolly(seed, tmp_path):
    random = Random(seed)
    reach, shape = random.choice([1, 2, 3, 7, 8, 12, 20]), "MNC"[seed % 3]
    most, middle = len(weights_of(shape, reach)), seed % 2
    low, high = random.randint(most // 4, most // 3), random.randint(most // 2, 3 * most // 4)
    spans = f"S{low}..{high},B{0 if seed == 4 else low + 1}..{max(low + 1, most // 2)}"
    suffix = ["", f":T{2 * reach + seed},{61 + seed}", f":P70,{2 * reach + 9}"][seed // 4]
    rule = f"R{reach},C{random.choice([0, 0, 3, 9])},M{middle},{spans},N{shape}{suffix}"
    side = 2 * reach if suffix else 3 * reach + 5
    body = ll.dumps(ll.soup(0.42, (side, side), seed=seed, board="plane"), "rle").split("S23\n")[1]
    path = tmp_path / "soup.rle"
    path.write_text(f"x = {side}, y = {side}, rule = {rule}\n{body}")
    for generations in 1, 9:
        ours, theirs = compiled(ll.load(path), generations), bgolly_wide(path, generations)
        ours = ll.World(theirs.board, ours.rule, ours.cells, states=ours.states)
        assert np.array_equal(ours.to_array(), theirs.to_array()), rule
        assert ours.population or generations > 1


@pytest.mark.parametrize("letter", SHAPES)
def test_each_shape_runs_as_a_plain_stepper_does_on_both_engines(letter, small_tiles):
    random = Random(letter)
    reach, states = random.choice([2, 3]), random.choice([2, 2, 4])
    weights = weights_of(letter, reach)
    birth, survival = lively_lists(len(weights), random)
    rule = spelled(reach, states, birth, survival, letter)
    for board, size in (
        ("plane", (9, 8)),
        ("bounded", (37, 15)),
        ("torus", (35, 13)),
        ("torus", (2, 3)),
    ):
        world = with_states(ll.soup(0.4, size, board=board, rule=rule, seed=1), random)
        assert compiled(world, 3).states == step_by_weights(world, weights, birth, survival, 3)
    world = ll.soup(0.4, (5, 4), board=random.choice(["torus", "bounded"]), rule=rule)
    expected = step_by_weights(world, weights, birth, survival)
    assert ll.advance(world, engine="datalog").states == expected


@pytest.mark.parametrize("letter", SHAPES)
def test_a_lone_cell_draws_each_shape_at_a_large_range(letter):
    world = ll.World(ll.Board(), ll.parse_rule(f"R41,C2,S,B1,N{letter}"), {(0, 0)})
    assert compiled(world).cells == {(-x, -y) for x, y in weights_of(letter, 41)}


@pytest.mark.parametrize("seed", range(6))
def test_listed_and_weighted_neighbourhoods(seed, small_tiles):
    random, reach = Random(seed), 1 + seed % 2
    offsets = square(reach)
    if seed < 2:
        weights = {at: 1 for at in offsets if any(at) and random.random() < 0.6}
        bits = "".join("01"[at in weights] for at in offsets if any(at))
        shape = f"@{int(bits, 2):0{len(bits) // 4}x}"
    else:
        width, sign = (1, 8) if seed < 4 else (2, 128)
        weights = {at: random.randint(1 - sign // 2, sign - 1) for at in offsets}
        digits = (f"{w if w >= 0 else sign - w:0{width}x}" for w in weights.values())
        shape = "W" + "".join(digits)
    birth, survival = lively_lists(sum(w for w in weights.values() if w > 0), random)
    rule = spelled(reach, 2 + seed % 3, birth, survival | {0}, shape)
    world = with_states(ll.soup(0.4, (19, 11), board="torus", rule=rule), random)
    expected = step_by_weights(world, weights, birth, survival | {0}, 2)
    assert compiled(world, 2).states == expected == ll.advance(world, 2, engine="datalog").states


def test_the_published_example_of_a_listed_neighbourhood():
    world = ll.World(ll.Board(), ll.parse_rule("R1,C2,S0,B1,N@80"), {(0, 0)})
    assert compiled(world).cells == {(0, 0), (1, 1)}


def test_birth_on_zero_fills_a_board_and_is_refused_on_the_plane(small_tiles):
    world = ll.World(ll.Board("bounded", 40, 30), ll.parse_rule("R2,C2,S3-9,B0,5"), {(3, 3)})
    expected = step_by_weights(world, weights_of("M", 2), {0, 5}, range(3, 10), 4)
    assert compiled(world, 4).states == expected
    with pytest.raises(ll.LifeLogicError, match="birth on 0"):
        compiled(ll.World(ll.Board(), world.rule, {(3, 3)}))


@pytest.mark.parametrize(
    ("suffix", "axes"), [("", (1, 2, 3)), ("F", (1,)), ("E", (2,)), ("C", (3,))]
)
@pytest.mark.parametrize("board", ["plane", "bounded", "torus"])
def test_the_cube_and_its_neighbourhoods(suffix, axes, board, small_tiles):
    weights = {at: 1 for at in product((-1, 0, 1), repeat=3) if sum(map(abs, at)) in axes}
    rule = f"3D2,4,5/1,3,5{suffix}" + "/C4" * (board == "torus")
    world = ll.soup(0.3, (11, 6, 5), board=board, rule=rule)
    assert compiled(world, 3).states == step_by_weights(world, weights, {1, 3, 5}, {2, 4, 5}, 3)


def test_the_cube_holds_millions_of_live_cells():
    world = ll.soup(0.55, (128, 128, 128), board="torus", rule="3D13..26/14..17")
    cells = world.to_array().view(np.uint8)
    sums = cells
    for axis in range(3):
        sums = sums + np.roll(sums, 1, axis) + np.roll(sums, -1, axis)
    expected = np.where(cells, sums >= 14, (sums >= 14) & (sums <= 17))
    assert world.population > 10**6 and np.array_equal(compiled(world).to_array(), expected)


def test_life_far_apart_takes_no_room_between(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 2**22)
    one = ll.soup(0.5, (20, 20), board="plane", rule=BOSCO, seed=3)
    far = {(x + 10**9, y - 10**9) for x, y in one.cells}
    later = compiled(one, 20).cells
    both = compiled(ll.World(one.board, one.rule, far | set(one.cells)), 20)
    assert later and both.cells == {(x + 10**9, y - 10**9) for x, y in later} | set(later)


@pytest.mark.parametrize(
    "board", [ll.Board(), ll.Board("torus", 34, 24), ll.Board("bounded", 40, 20)]
)
@pytest.mark.parametrize("birth", [range(13, 25), range(7, 25)])
def test_births_in_a_gap_between_two_tiles_or_across_a_join(board, birth, small_tiles):
    """Neither side of the gap could give birth there alone."""
    rule, weights = ll.parse_rule(spelled(2, 2, birth, range(12, 25), "M")), weights_of("M", 2)
    for gap_column, gap_rows in (16, ()), (17, ()), (1, ()), (0, (8,)), (0, (1,)), (0, (8, 9)):
        columns, rows = set(range(1, 35)) - {gap_column}, set(range(1, 21)) - set(gap_rows)
        world = ll.World(board, rule, set(product(columns, rows)))
        assert compiled(world, 2).states == step_by_weights(world, weights, birth, range(12, 25), 2)


def test_past_a_limit_the_last_whole_generation_is_kept(monkeypatch):
    growing = ll.World(ll.Board(), ll.parse_rule("R9,C2,S0-360,B1-360"), {(0, 0)})
    near_the_end = ll.World(growing.board, growing.rule, {(limits.COORDINATE - 30, 0)})
    with pytest.raises(OutgrownError, match="coordinate") as stop:
        compiled(near_the_end, 10)
    assert (stop.value.world.generation, stop.value.world.population) == (3, 55**2)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 50_000)
    with pytest.raises(OutgrownError, match="memory limit") as stop:
        compiled(growing, 100)
    last = stop.value.world
    assert last.generation > 5 and last.population == (18 * last.generation + 1) ** 2


@settings(max_examples=40)
@given(st.data())
def test_a_recipe_adds_up_to_its_stencil(data):
    side = data.draw(st.sampled_from([3, 5]))
    rows = st.lists(st.integers(-2, 2), min_size=side, max_size=side)
    even_rows = st.integers(0, 2).map(lambda weight: [weight] * side)
    weights = data.draw(st.lists(rows | even_rows, min_size=side, max_size=side))
    stencil = Stencil(weights)
    sums, found = sums_for(stencil), dict.fromkeys(square(3), 0)
    for (_, row, column), weight in sums.terms:
        for up in range(0, 10, sums.rows_back or 10):
            for across in range(-sums.half_window, sums.half_window + 1):
                if (column + across, row - up) in found:
                    found[column + across, row - up] += weight
    found[0, 0] -= sums.centre
    assert {at: weight for at, weight in found.items() if weight} == stencil.by_offset


@pytest.mark.parametrize("rule", ["R3,C2,S9-20,B11-17", "R30,C2,S900-2000,B1100-1700"])
def test_pydatalog_catches_a_transition_that_is_one_out(rule, monkeypatch):
    at_least = counting.CountingEvaluator._at_least
    monkeypatch.setattr(
        counting.CountingEvaluator,
        "_at_least",
        lambda self, count, total: at_least(self, count, total + (total > 0)),
    )
    automaton = Automaton.built_in(ll.Board(), ll.parse_rule(rule))
    with pytest.raises(ll.LifeLogicError, match="disagree"):
        derived(automaton.program, automaton.rule, with_counts=True)


def test_the_wall_is_noticed_in_the_generation_that_it_first_acts(cli):
    ll.save(ll.soup(0.5, (16, 16), board="plane", rule="R3,C2,S5-30,B4-9"), "a.rle")
    walled = ll.load("a.rle", size=(70, 70), at=(28, 28))
    free = ll.World(ll.Board(), walled.rule, walled.cells)
    runs = zip(ll.run(walled, 30), ll.run(free, 30), strict=True)
    first = next(one.generation for one, other in runs if one.cells != other.cells)
    said = cli("run", "a.rle", "--size", "70x70", "--at", "28,28", "-n", 40, "--last").stderr
    assert f"first changes the run in generation {first};" in said


@pytest.mark.parametrize(
    ("rule", "spread"),
    [
        ("R4,C2,S40-80,B37-80", 0),
        ("R4,C2,S40-80,B36-80", 1),  # four whole rows of nine
        ("R4,C3,S0-80,B37", 0),
        (BOSCO, 2),
        ("R5,C2,S,B33", 3),
        ("R3,C2,S,B1,N3", 3),
        ("3D4/10", 0),
        ("3D4/9", 1),
    ],
)
def test_how_far_life_can_spread(rule, spread):
    assert (
        spread_of(Automaton.built_in(ll.Board(), ll.parse_rule(rule)).wide_transition()) == spread
    )
