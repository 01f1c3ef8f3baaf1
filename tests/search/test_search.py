"""Search against published objects, and against brute force with the tests' own stepper."""

from functools import cache
from itertools import compress, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import COMPASS, STEPS, arrive, board_cells, cornered, drawn, moved, step
from strategies import rules, worlds

import life_logic as ll
from life_logic.language.built_in import open_program
from life_logic.search import search
from life_logic.transition.derivation import derived
from life_logic.world import FLAT_GRIDS

FINITE = ("bounded", "torus", "klein", "klein-top", "cross", "sphere", "honeycomb")
GLIDER = drawn(".O. ..O OOO")


def every_world(cells):
    """Each cell's state in each of the worlds over these cells."""
    numbers = np.arange(2 ** len(cells))
    return {cell: (numbers >> i & 1).astype(bool) for i, cell in enumerate(cells)}


def stepped(states, board, rule):
    """All those worlds, one generation on."""
    table = np.zeros(512, bool)
    table[[*rule.birth_shapes, *(256 + shape for shape in rule.survival_shapes)]] = True
    near = {(x + dx, y + dy) for x, y in states for dx, dy in [*COMPASS, (0, 0)]}
    dead = np.zeros_like(next(iter(states.values())))

    def case(x, y):
        index = states.get((x, y), dead) * np.uint16(256)
        for dx, dy in STEPS[rule.grid]:
            if (cell := arrive(board, x + dx, y + dy)) in states:
                index += states[cell] * np.uint16(2 ** COMPASS.index((dx, dy)))
        return index

    return {cell: table[case(*cell)] for cell in (board_cells(board) if board.finite else near)}


def chosen(states, mask):
    rows = np.transpose([column[mask] for column in states.values()]).tolist()
    return {frozenset(compress(states, row)) for row in rows}


def equal(first, second):
    same = [first.get(cell, False) == second.get(cell, False) for cell in {*first, *second}]
    return np.logical_and.reduce(np.broadcast_arrays(*same))


def ancestors(world, generations, cells, window=None):
    later = start = every_world(cells)
    for _ in range(generations):
        later = stepped(later, world.board, world.rule)
    later = {cell: later[cell] for cell in window or later}
    return chosen(start, equal(later, dict.fromkeys(world.cells, True)))


def check_parents(found, expected, most=12):
    cells = [frozenset(world.cells) for world in found.worlds]
    assert len(set(cells)) == len(cells) == min(most, len(expected))
    assert set(cells) <= expected
    assert found.complete == (len(expected) < most)
    assert found.outcome == ("found" if expected else "impossible")


def box(columns, rows, left=1, top=1):
    return list(product(range(left, left + columns), range(top, top + rows)))


@cache
def symmetries(rule):
    """Every whole-number linear map that keeps the grid and the rule."""
    steps, found = STEPS[rule.grid], []
    for a, b, c, d in product((-1, 0, 1), repeat=4):
        to = {(x, y): (a * x + b * y, c * x + d * y) for x, y in steps}
        if set(to.values()) == set(steps) and all(
            sum(2 ** COMPASS.index(to[s]) for s in steps if shape >> COMPASS.index(s) & 1) in side
            for side in (rule.birth_shapes, rule.survival_shapes)
            for shape in side
        ):
            found.append((a, b, c, d))
    return found


def images(cells, rule):
    for a, b, c, d in symmetries(rule):
        yield {(a * x + b * y, c * x + d * y) for x, y in cells}


def kind(cells, rule, period):
    phases = [step(ll.World(ll.Board(), rule, cells), n) for n in range(period)]
    return min(tuple(sorted(cornered(image))) for one in phases for image in images(one, rule))


def check_it_repeats(world, period, shift):
    assert world.cells and step(world, period) == moved(world.cells, *shift)
    assert all(cornered(step(world, n)) != cornered(world.cells) for n in range(1, period))


@settings(max_examples=30)
@given(worlds(FINITE, st.integers(1, 4)), st.integers(1, 2), st.booleans())
def test_parents_on_a_board_are_those_of_brute_force(world, generations, reachable):
    if reachable:
        world = ll.World(world.board, world.rule, step(world, generations))
    found = ll.find_predecessor(world, generations, count=12)
    check_parents(found, ancestors(world, generations, board_cells(world.board)))


@settings(max_examples=12)
@given(st.sampled_from(FLAT_GRIDS).flatmap(lambda grid: rules(grid, birth_on_0=False)), st.data())
def test_parents_on_the_plane_are_those_of_brute_force(rule, data):
    far = 10**10 - 5
    cells = data.draw(st.sampled_from([{(0, 0), (1, 1)}, set(box(2, 2, 0, 0)), {(0, 1), (1, 0)}]))
    world, orphan = ll.World(ll.Board(), rule, moved(cells, far, -7)), data.draw(st.booleans())
    window = box(2, 2, far, -7)
    if orphan:
        matter = {(x + dx, y + dy) for x, y in window for dx, dy in STEPS[rule.grid]}
        expected = ancestors(world, 1, sorted(matter), window)
    else:
        expected = ancestors(world, 1, box(4, 4, far - 1, -8))
    found = ll.find_predecessor(world, margin=0 if orphan else 1, orphan=orphan, count=12)
    check_parents(found, expected)


def test_the_generations_between_may_leave_the_bounds():
    row = ll.loads("3o!")
    found = ll.find_predecessor(row, 2, margin=0, count=None)
    assert [world.cells for world in found.worlds] == [row.cells]


LIVELY = ["B3/S23", "B2/S34H", "B2o/S2m34H", "B2/S2-mH", "B2/S", "B34/S34", "B2/S013V"]


@settings(max_examples=30)
@given(
    st.sampled_from(LIVELY).map(ll.parse_rule)
    | st.sampled_from(FLAT_GRIDS).flatmap(lambda grid: rules(grid, birth_on_0=False)),
    st.sampled_from([(4, 4), (4, 3), (3, 4), (1, 4)]),
    st.sampled_from([(1, 0, 0), (2, 0, 0), (4, 0, 0), (1, 1, 0), (4, 1, 1), (2, 0, -2)]),
)
def test_repeating_patterns_are_those_of_brute_force(rule, size, motion):
    period, *shift = motion
    run = [every_world(box(*size))]
    good = np.arange(2 ** len(run[0])) > 0
    for time in range(1, period + 1):
        run.append(stepped(run[-1], ll.Board(), rule))
        if time < period:
            good &= equal(run[-1], inside := {cell: run[-1][cell] for cell in run[0]})
            run[-1] = inside
    good &= equal(run[-1], {(x + shift[0], y + shift[1]): s for (x, y), s in run[0].items()})
    expected = {
        kind(cells, rule, period)
        for cells in list(chosen(run[0], good))[:400]
        if not any(
            cornered(step(ll.World(ll.Board(), rule, cells), n)) == cornered(cells)
            for n in range(1, period)
        )
    }
    options = {"rule": str(rule), "count": None if good.sum() <= 400 else 10}
    if any(shift):
        found = ll.find_spaceship(size, period, shift, **options)
    elif period > 1:
        found = ll.find_oscillator(size, period, **options)
    else:
        found = ll.find_still_life(size, **options)
    kinds = [kind(world.cells, rule, period) for world in found.worlds]
    assert len(kinds) == len(set(kinds))
    for world in found.worlds:
        check_it_repeats(world, period, shift)
    if options["count"] is None:
        assert found.complete and set(kinds) == expected


def test_the_glider_is_rediscovered_and_is_the_only_one():
    found = ll.find_spaceship((5, 5), 4, (1, 1), count=None)
    life = ll.parse_rule("Life")
    assert [kind(world.cells, life, 4) for world in found.worlds] == [kind(GLIDER, life, 4)]
    assert found.complete


@pytest.mark.parametrize("size, period, shift", [((7, 6), 4, (2, 0)), ((16, 6), 3, (0, 1))])
def test_known_spaceships(size, period, shift):
    [ship] = ll.find_spaceship(size, period, shift).worlds
    check_it_repeats(ship, period, shift)
    assert all(step(ship, n) <= set(box(*size)) for n in range(period))


def test_no_small_ship_has_period_3():
    found = ll.find_spaceship((6, 6), 3, (1, 0))
    assert (found.outcome, found.worlds) == ("impossible", ())
    assert "period 3 and shift (1,0) inside 6x6" in str(found)


def test_the_hex_ship():
    rule = "B2o/S2m34H"
    known = ll.loads(f"x = 0, y = 0, rule = {rule}\n3o$3b2o$b2o!")
    found = ll.find_spaceship((7, 7), 4, (0, -2), rule=rule, count=None)
    assert kind(known.cells, known.rule, 4) in [kind(w.cells, w.rule, 4) for w in found.worlds]


def test_a_published_garden_of_eden_is_an_orphan(corpus):
    eden = ll.load(corpus / "rle/gardenofeden3.rle")
    found = ll.find_predecessor(eden, orphan=True)
    assert found.outcome == "impossible" and "Garden of Eden" in str(found)
    nearby = ll.find_predecessor(eden)
    assert nearby.outcome == "impossible" and "Garden of Eden" not in str(nearby)
    assert "17x16" in str(nearby)


def test_published_counts_of_still_lifes():
    """With 4, 5, 6 and 7 cells there are 2, 1, 5 and 4 strict still lifes, and no others."""
    found = ll.find_still_life((7, 7), max_population=7, count=None)
    populations = [world.population for world in found.worlds]
    assert [populations.count(n) for n in range(1, 8)] == [0, 0, 0, 2, 1, 5, 4]


@pytest.mark.parametrize("side, most", [(3, 6), (5, 16), (6, 18)])
def test_published_densest_still_lifes(side, most):
    found = ll.find_still_life((side, side), densest=True)
    assert found.optimal and [world.population for world in found.worlds] == [most]


def test_all_the_smallest():
    found = ll.find_still_life((5, 5), smallest=True, count=None)
    block, tub = drawn("OO OO", 0, 0), drawn(".O. O.O .O.", 0, 0)
    assert sorted((cornered(w.cells) for w in found.worlds), key=max) == [block, tub]
    assert found.optimal and found.complete
    [boat] = ll.find_still_life((5, 5), smallest=True, min_population=5).worlds
    assert boat.population == 5


SQUARE_IMAGES = {
    "left-right": lambda x, y: (-x, y),
    "top-bottom": lambda x, y: (x, -y),
    "diagonal": lambda x, y: (y, x),
    "anti-diagonal": lambda x, y: (-y, -x),
    "half-turn": lambda x, y: (-x, -y),
    "quarter-turn": lambda x, y: (-y, x),
}


@pytest.mark.parametrize("name", SQUARE_IMAGES)
def test_symmetry_keeps_exactly_the_symmetric_answers(name):
    empty = ll.World(ll.Board("bounded", 3, 3), ll.parse_rule("Life"), [])
    expected = {
        cells
        for cells in ancestors(empty, 1, box(3, 3))
        if moved({SQUARE_IMAGES[name](x - 2, y - 2) for x, y in cells}, 2, 2) == cells
    }
    check_parents(ll.find_predecessor(empty, symmetry=name, count=None), expected, most=512)


@pytest.mark.parametrize(
    "name, image",
    [
        ("left-right", lambda z: -z.conjugate()),
        ("top-bottom", lambda z: z.conjugate()),
        ("third-turn", lambda z: z * np.exp(2j * np.pi / 3)),
        ("sixth-turn", lambda z: z * np.exp(1j * np.pi / 3)),
    ],
)
def test_hex_symmetries_are_true_on_the_screen(name, image):
    found = ll.find_oscillator((7, 7), 2, rule="B2/S34H", symmetry=name, count=3)
    assert found.worlds
    for world in found.worlds:
        points = np.array([x - 4 + (y - 4) * np.exp(2j * np.pi / 3) for x, y in world.cells])
        assert set(np.round(image(points), 6)) == set(np.round(points, 6))


def test_search_follows_the_clauses_in_force():
    seeds = ll.Program("next_alive(Cell) <= dead(Cell) & neighbour_count(Cell, 2)")
    assert ll.find_still_life((4, 4), program=seeds).outcome == "impossible"
    [ship] = ll.find_spaceship((4, 4), 1, (1, 0), program=seeds).worlds
    check_it_repeats(ll.World(ship.board, ll.parse_rule("B2/S"), ship.cells), 1, (1, 0))
    with pytest.raises(ll.LifeLogicError, match="not local"):
        ll.find_still_life((4, 4), program=open_program("brians_brain"))


def test_a_wrong_answer_from_the_solver_is_never_shown(monkeypatch):
    wrong = derived(open_program("life"), ll.parse_rule("B/S0"))
    monkeypatch.setattr(search, "_transition_for", lambda question, _: wrong)
    with pytest.raises(ll.LifeLogicError, match="Datalog engine rejects"):
        ll.find_still_life((1, 1), on_found=pytest.fail)


def test_a_failed_solver_proves_nothing(monkeypatch):
    monkeypatch.setattr(search, "clingo_program", lambda *_: "this is not ( a program")
    with pytest.raises(ll.LifeLogicError, match="nothing is proved"):
        ll.find_still_life((1, 1))
