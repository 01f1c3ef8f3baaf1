"""Finds the smallest world in which a diagram with counts is true, or proves that there is none.

A diagram takes its counts to be independent. In a world they are not: two counts may share cells,
and weights may skip a total. So each count is added up from the cells again. Cells that every count
weighs alike are interchangeable, and go in bundles of 1, 2, 4 and so on, which are alive or dead
together. A million cells make some thirty bundles, and those can still give every total.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from life_logic.progress import heartbeat
from life_logic.transition.bdd import Function, Manager, managing
from life_logic.transition.diagram import ON_BOARD, Count, Diagram, Input, by_digit
from life_logic.world import PLANE, Board, Cell, Grid
from life_logic.world.stencil import Stencil, Weights

_Place = tuple[int, int]
"""Along one axis: the board's side, and the cell's coordinate."""


class Sight:
    """What some stencils take in from one cell of one board.

    Offsets beyond a wall are left out. On a torus, those that lead to one cell add up. On any other
    glued board, the cell has to be out of sight of the joins.
    """

    def __init__(self, board: Board, cell: Cell, stencils: Sequence[Stencil]) -> None:
        self.board, self.cell = board, cell
        reach = max((stencil.reach for stencil in stencils), default=0)
        weights = np.zeros((len(stencils), *(2 * reach + 1,) * len(cell)), np.int64)
        for number, stencil in enumerate(stencils):
            weights[number] = np.pad(stencil.weights.T, reach - stencil.reach)
        self._places: list[dict[int, int]] = []
        """For each axis, where each of the board's coordinates is in the array."""
        for axis in range(len(cell)):
            landed = [self._along(axis, step) for step in range(-reach, reach + 1)]
            parts = sorted({part for part in landed if part is not None})
            places = {part: at for at, part in enumerate(parts)}
            before = np.moveaxis(weights, axis + 1, 0)
            after = np.zeros((len(places), *before.shape[1:]), np.int64)
            for part, line in zip(landed, before, strict=True):
                if part is not None:
                    after[places[part]] += line
            weights = np.moveaxis(after, 0, axis + 1)
            self._places.append(places)
        self._weights = weights
        pairs = zip(stencils, weights, strict=True)
        self.weights_beyond_walls = [int(one.weights.sum() - seen.sum()) for one, seen in pairs]

    def cell_at(self, offset: Cell) -> Cell | None:
        """The cell that an offset leads to; None if that is beyond a wall."""
        landed = (self._along(axis, step) for axis, step in enumerate(offset))
        parts = tuple(part for part in landed if part is not None)
        return parts if len(parts) == len(offset) else None

    def weights_of(self, cell: Cell) -> tuple[int, ...]:
        """What each stencil weighs a cell of the board at."""
        at = self._index_of(cell)
        return tuple(int(weights[at]) if at else 0 for weights in self._weights)

    def totals(self, cells: Iterable[Cell]) -> list[int]:
        """Each stencil's total, over these cells."""
        parts = np.array(list(cells), np.int64).reshape(-1, len(self.cell)).T
        known = [list(places) for places in self._places]
        is_seen = np.all([np.isin(*pair) for pair in zip(parts, known, strict=True)], axis=0)
        at = tuple(np.searchsorted(*pair) for pair in zip(known, parts[:, is_seen], strict=True))
        return [int(weights[at].sum()) for weights in self._weights]

    def counted_apart_from(self, cells: Iterable[Cell]) -> tuple[Weights, Weights]:
        """The other cells that have a weight, a row each; and a row of weights for each stencil."""
        is_counted = np.any(self._weights, axis=0)
        for at in filter(None, map(self._index_of, cells)):
            is_counted[at] = False
        axes = zip(self._places, np.nonzero(is_counted), strict=True)
        parts = [np.array(list(places), np.int64)[indexes] for places, indexes in axes]
        return np.stack(parts, axis=1), self._weights[:, is_counted]

    def _index_of(self, cell: Cell) -> tuple[int, ...] | None:
        try:
            return tuple(places[part] for places, part in zip(self._places, cell, strict=True))
        except KeyError:
            return None

    def _along(self, axis: int, step: int) -> int | None:
        part, side = self.cell[axis] + step, (*self.board.size, 0)[axis]
        if not side:
            return part
        if self.board.traits.glued:
            return (part - 1) % side + 1
        return part if 1 <= part <= side else None


class _Region(NamedTuple):
    """Cells that are interchangeable."""

    cells: Weights
    """A row for each."""
    weights: tuple[int, ...]
    """What each count weighs such a cell at."""


class _Bundle(NamedTuple):
    size: int
    region: int


@dataclass(frozen=True)
class Occurrence:
    """A world in which a diagram is true at a cell. Its cells are listed only when asked for."""

    board: Board
    cell: Cell
    size: int
    """How many cells it has, in all generations."""
    _regions: Sequence[_Region]
    _chosen: Sequence[tuple[_Bundle, set[str]]]
    """The bundles that are not empty, each with the bit planes that it is in."""

    def facts(self) -> set[Input]:
        """Its true inputs, at cells of the board. Those nearest to the cell are used first."""
        unused = {}
        for number in {bundle.region for bundle, _ in self._chosen}:
            cells = self._regions[number].cells
            unused[number] = cells[((cells - self.cell) ** 2).sum(axis=1).argsort(kind="stable")]
        found: set[Input] = set()
        for (size, number), planes in self._chosen:
            heartbeat()
            taken, unused[number] = unused[number][:size], unused[number][size:]
            found.update(Input(tuple(cell), plane) for cell in taken.tolist() for plane in planes)
        return found


def smallest_at(
    diagram: Diagram, counts: Iterable[Count], board: Board, cell: Cell, any_walls: bool = False
) -> Occurrence | None:
    """The world with the fewest cells in which the diagram is true at this cell, if there is one.

    With `any_walls`, each cell may be missing or not, even as no board has it. That gives a bound,
    if no count sees walls.
    """
    inputs = diagram.inputs
    if diagram.root == 0:
        return None
    used = [count for count in dict.fromkeys(counts) if not inputs.isdisjoint(count.digits)]
    digits = set(by_digit(used))
    singles = sorted(inputs - digits, key=Input.rank)
    sight = Sight(board, cell, [count.stencil for count in used])
    landed = (sight.cell_at(one.cell) for one in singles)
    regions = _regions(sight, [place for place in dict.fromkeys(landed) if place is not None])
    questions = {count.question for count in used}
    bundles = _bundles(regions, 2 ** len(questions))
    asked = {one.asks for question in questions for one in question.inputs}
    planes = sorted({*asked, *(one.asks for one in singles)} - {ON_BOARD})
    walls = {sight.cell_at(one.cell) for one in singles if any_walls and one.asks == ON_BOARD}

    with managing() as manager:
        # Small bundles come first, so that a sum needs to remember only its carry.
        truths: dict[tuple[Cell | None, str], Function] = {}
        for first in bundles:
            is_there = manager.input(Input(first, ON_BOARD)) if first in walls else manager.true
            truths[first, ON_BOARD] = is_there
            for plane in planes:
                truths[first, plane] = is_there & manager.input(Input(first, plane))
        meaning = {
            one: truths.get((sight.cell_at(one.cell), one.asks), manager.false) for one in singles
        }
        for number, count in enumerate(used):
            terms = [
                (_answer(count, first, truths, manager), size * regions[region].weights[number])
                for first, (size, region) in bundles.items()
            ]
            if count.sees_walls:
                terms.append((manager.true, sight.weights_beyond_walls[number]))
            meaning |= zip(count.digits, _digits_of_the_sum(count, terms, manager), strict=True)
        over_bundles = manager.diagram_of(manager.function_of(diagram, meaning.__getitem__))
    return _smallest(over_bundles, sight, regions, bundles)


def _regions(sight: Sight, singles: Sequence[Cell]) -> list[_Region]:
    """A region for each cell that is asked about singly; then the rest, by their weights."""
    regions = [_Region(np.array([cell]), sight.weights_of(cell)) for cell in singles]
    cells, weights = sight.counted_apart_from(singles)
    groups: dict[tuple[int, ...], Weights] = {(): np.arange(len(cells))} if len(cells) else {}
    for of_one_count in weights:
        groups = {
            (*key, weight): members[of_one_count[members] == weight]
            for key, members in groups.items()
            for weight in np.unique(of_one_count[members]).tolist()
        }
    return regions + [_Region(cells[members], key) for key, members in groups.items()]


def _bundles(regions: Sequence[_Region], kinds: int) -> dict[Cell, _Bundle]:
    """The bundles, the smallest first, each under a cell that stands for it.

    Share a region out among so many kinds of cell. Each kind has at most one cell left over when
    its cells are paired, so a few bundles of one are enough. The same goes for pairs, and so on.
    """
    found: list[tuple[Cell, _Bundle]] = []
    for number, region in enumerate(regions):
        sizes, left, size = list[int](), len(region.cells), 1
        while left:
            unpaired = min(left, kinds - (left - kinds) % 2)
            sizes += [size] * unpaired
            left, size = (left - unpaired) // 2, 2 * size
        for cell, size in zip(region.cells[: len(sizes)].tolist(), sizes, strict=True):
            found.append((tuple(cell), _Bundle(size, number)))
    return dict(sorted(found, key=lambda one: one[1]))


def _answer(
    count: Count, cell: Cell, truths: Mapping[tuple[Cell | None, str], Function], manager: Manager
) -> Function:
    return manager.function_of(count.question, lambda asked: truths[cell, asked.asks])


def _digits_of_the_sum(
    count: Count, terms: Sequence[tuple[Function, int]], manager: Manager
) -> list[Function]:
    """The count's digits, when each amount is added if its condition holds: a ripple adder."""
    true, false = manager.true, manager.false
    digits = [true if digit in count.digits_of(0) else false for digit in reversed(count.digits)]
    for condition, amount in reversed(terms):
        carry = false
        for place, digit in enumerate(digits):
            heartbeat()
            added = condition if amount >> place & 1 else false  # two's complement, if negative
            digits[place] = digit ^ added ^ carry
            carry = digit.ite(added | carry, added & carry)
        manager.make_room()
    return digits[::-1]


def _smallest(
    diagram: Diagram, sight: Sight, regions: Sequence[_Region], bundles: Mapping[Cell, _Bundle]
) -> Occurrence | None:
    costs = {one: 0 if one.asks == ON_BOARD else bundles[one.cell].size for one in diagram.inputs}
    if (chosen := diagram.smallest({}, costs)) is None:
        return None
    planes: dict[Cell, set[str]] = defaultdict(set)
    for one in sorted(chosen):
        if one.asks != ON_BOARD:
            planes[one.cell].add(one.asks)
    once_each = {(one.cell, one.is_a_bit or one.asks): costs[one] for one in chosen}
    filled = [(bundles[first], planes[first]) for first in planes]
    return Occurrence(sight.board, sight.cell, sum(once_each.values()), regions, filled)


def smallest_between_walls(
    diagram: Diagram,
    counts: Sequence[Count],
    grid: Grid,
    reach: int,
    board: Board | None = None,
    may_stray: bool = False,
    any_will_do: bool = False,
) -> Occurrence | None:
    """The world with the fewest cells, on this walled board or else on any bounded one.

    If `may_stray`, the cell itself may be off the board.

    At a long range there are too many ways for walls to lie to try them all. But most counts take a
    missing cell for a dead one. So of the places at which the diagram's questions about walls get
    the same answers, only those with the most cells in sight matter.
    """
    inputs, fewest = diagram.inputs, 0
    asked = {one.cell for one in inputs if one.asks == ON_BOARD}
    if any(count.sees_walls and not inputs.isdisjoint(count.digits) for count in counts):
        asked |= {(step,) * grid.dimensions for step in range(-reach, reach + 1)}
    elif bound := smallest_at(diagram, counts, PLANE, grid.origin, any_walls=True):
        fewest = bound.size
    else:
        return None
    axes = []
    for axis in range(grid.dimensions):
        steps = {offset[axis] for offset in asked}
        if board:
            axes.append(list(_along_a_side(board.size[axis], steps, reach, may_stray)))
        else:
            axes.append(list(_along_any_side(steps, reach, may_stray)))
    best = None
    for places in product(*(sorted(one, key=lambda place: -_room(place, reach)) for one in axes)):
        size, cell = zip(*places, strict=True)
        found = smallest_at(diagram, counts, board or Board("bounded", *size), cell)
        if found and (best is None or found.size < best.size):
            best = found
        if best and (any_will_do or best.size <= fewest):
            break
    return best


def _along_any_side(asked: set[int], reach: int, may_stray: bool) -> Iterator[_Place]:
    """Each wall is out of sight, or else just short of an offset that is asked about."""
    farthest = reach + 1 if may_stray else reach
    firsts = sorted({-farthest, *(offset + 1 for offset in asked)})
    lasts = sorted({farthest, *(offset - 1 for offset in asked)})
    for first, last in product(firsts, lasts):
        if first <= 0 <= last or (may_stray and first <= last):
            yield last - first + 1, 1 - first


def _along_a_side(side: int, asked: set[int], reach: int, may_stray: bool) -> Iterator[_Place]:
    """The coordinates, without any from which the next one sees the same and perhaps more."""
    if not side:  # all places along an endless side are alike
        yield side, 0
        return
    beyond = reach + 1 if may_stray else 0
    parts = range(1 - beyond, side + beyond + 1)
    answers = {part: [1 <= part + offset <= side for offset in asked] for part in parts}
    for part in parts:
        may_move_on = part + reach < side and answers.get(part + 1) == answers[part]
        may_move_back = part - reach > 1 and answers.get(part - 1) == answers[part]
        if not may_move_on and not (may_move_back and part + reach > side):
            yield side, part


def _room(place: _Place, reach: int) -> int:
    """How near the cell is to having all in sight, with the nearer wall counting for more."""
    side, part = place
    nearer, farther = sorted((min(part - 1, reach), min(side - part, reach)))
    return 2 * nearer + farther
