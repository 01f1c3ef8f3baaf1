"""The smallest world for a diagram with counts, against a walk through every world."""

from itertools import product
from random import Random

import pytest

from life_logic.transition.bdd import managing
from life_logic.transition.bundles import smallest_at, smallest_between_walls
from life_logic.transition.diagram import ON_BOARD, Count, Diagram, Input, Node
from life_logic.world import PLANE, SQUARE, Board
from life_logic.world.stencil import Stencil

ALIVE, BEFORE, THERE = (Input((0, 0), asks) for asks in ("alive", "ago 1", ON_BOARD))
IS_ALIVE, WAS_ALIVE = (Diagram((Node(asked, 0, 1),), 2) for asked in (ALIVE, BEFORE))
IS_NOT_DEAD = Diagram((Node(ALIVE, 0, 1), Node(THERE, 1, 2)), 3)


def random_case(random, offsets, questions, weights):
    """A diagram that asks for given totals of two counts, and about some single cells."""
    counts = [
        Count(Stencil.of({at: random.choice(weights) or (at == offsets[0]) for at in offsets}), ask)
        for ask in random.choices(questions, k=2)
    ]
    with managing() as manager:
        truth = manager.true
        for count in counts:
            some = ~manager.true
            for total in random.sample(count.totals, 1 + len(count.totals) // 4):
                is_it = manager.true
                for digit in count.digits:
                    is_set = manager.input(digit)
                    is_it &= is_set if digit in count.digits_of(total) else ~is_set
                some |= is_it
            truth &= some
        for offset in random.sample(offsets, 2):
            single = manager.input(Input(offset, random.choice(["alive", ON_BOARD])))
            truth &= random.choice([single, ~single, manager.true])
        return manager.diagram_of(truth), counts


def holds(diagram, counts, board, cell, facts):
    def is_true(asked):
        there = tuple(a + b for a, b in zip(cell, asked.cell, strict=True))
        if board.kind == "torus":
            there = tuple((a - 1) % side + 1 for a, side in zip(there, board.size, strict=True))
        return there in board if asked.asks == ON_BOARD else (there, asked.asks) in facts

    ones = set().union(*(count.digits_of(count.total(is_true)) for count in counts))
    return diagram.says(lambda asked: asked in ones or is_true(asked))


def fewest(diagram, counts, board, cells, planes=("alive",)):
    inputs = list(product(board.cells(), planes))
    worlds = [
        {one for one, is_in in zip(inputs, choice, strict=True) if is_in}
        for choice in product((False, True), repeat=len(inputs))
    ]
    for world in sorted(worlds, key=len):
        if any(holds(diagram, counts, board, cell, world) for cell in cells):
            return len(world)
    return None


def check(found, least, diagram, counts):
    assert (found and found.size) == least
    if found:
        assert len(found.facts()) == least
        assert holds(diagram, counts, found.board, found.cell, found.facts())


@pytest.mark.parametrize("kind", ["bounded", "torus"])
def test_at_one_cell(kind):
    random, sizes = Random(kind), set()
    for _ in range(25):
        has_a_past = random.random() < 0.4
        board = Board(kind, *random.choice([(2, 2), (4, 1)] if has_a_past else [(3, 2), (2, 4)]))
        questions = [IS_ALIVE, WAS_ALIVE if has_a_past else IS_NOT_DEAD]
        offsets = list(product(range(-2, 3), range(-1, 2)))
        weights = random.choice([[1], [0, 1, 1], [-2, 0, 1, 3]])
        diagram, counts = random_case(random, offsets, questions, weights)
        cell, planes = random.choice(board.cells()), ["alive", "ago 1"][: 1 + has_a_past]
        least = fewest(diagram, counts, board, [cell], planes)
        check(smallest_at(diagram, counts, board, cell), least, diagram, counts)
        sizes.add(least)
    assert {None, 1, 2} <= sizes


@pytest.mark.parametrize("may_stray", [False, True])
def test_between_walls(may_stray):
    random, offsets, sizes = Random(may_stray), [(x, 0) for x in (-2, -1, 1, 2)], set()
    for _ in range(15):
        questions = random.choice([[IS_ALIVE], [IS_ALIVE, IS_NOT_DEAD]])
        diagram, counts = random_case(random, offsets, questions, [0, 1, 2])
        on_each = []
        for side in range(1, 7):
            board, beyond = Board("bounded", side, 1), 3 * may_stray
            columns = range(1 - beyond, side + beyond + 1)
            cells = list(product(columns, range(1, 2 + may_stray)))
            on_each.append(fewest(diagram, counts, board, cells))
            if side in (2, 4, 6):
                found = smallest_between_walls(diagram, counts, SQUARE, 2, board, may_stray)
                check(found, on_each[-1], diagram, counts)
        least = min((one for one in on_each if one is not None), default=None)
        found = smallest_between_walls(diagram, counts, SQUARE, 2, None, may_stray)
        check(found, least, diagram, counts)
        sizes.add(least)
    assert {None, 1} <= sizes


def test_bundles_can_give_every_total():
    count = Count(Stencil.of(dict.fromkeys(product(range(7), range(5)), 1)), IS_ALIVE)
    for total in count.totals:
        nodes, ones = [], count.digits_of(total)
        for digit in reversed(count.digits):
            rest = len(nodes) + 1
            nodes.append(Node(digit, 0, rest) if digit in ones else Node(digit, rest, 0))
        found = smallest_at(Diagram(tuple(nodes), len(nodes) + 1), [count], PLANE, (0, 0))
        assert len(found.facts()) == total
