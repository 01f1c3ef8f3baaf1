"""Finds a program's own board: the one on which its steps are most regular.

Steps are *regular* if each cell's next state follows from its own state and its count of live
neighbours, by whatever rule. A program that is told a size is tried on several. One that is not is
asked how far out a cell can be born.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from random import Random
from statistics import median_low
from typing import NamedTuple

from life_logic.crosscheck.diagnosis import Step
from life_logic.crosscheck.foreign.interface import Foreign, OwnBoard, Stated
from life_logic.crosscheck.surroundings import cells_in_play
from life_logic.crosscheck.transcripts.transcript import Size
from life_logic.world import PLANE, Board, Box, Cell, Rule, World

SMALL, SMALL_SQUARE = (7, 6), (6, 6)
_LARGE, _LARGE_SQUARE = (19, 17), (18, 18)  # as large as any soup
_DENSITIES = (0.4, 0.25, 0.15, 0.5, 0.3, 0.1, 0.35, 0.45, 0.2, 0.55, 0.4, 0.3)
_CELLS_ENOUGH = 250
_FAILURES_ENOUGH = 4
_PATIENCE = 10
_AS_GOOD = 0.03  # of regularity
LEAST_SIDE = 3
_FAR = 512  # cells: a board that reaches so far has no edge
_ON_THE_PLANE = Box(-3, -3, 9, 8)

_PATCHES = (
    ((0, -1), (0, 1), (1, 0)),
    ((0, -1), (1, 0)),
    ((0, -1), (0, 1), (1, -1), (1, 1)),
    ((0, 0), (0, 1), (1, 0), (1, 1)),
    ((0, 0), (0, 1), (1, 0)),
    ((0, 0), (1, 0)),
    ((1, 0),),
)
"""Starts that may leave (0,0) alive, whatever the rule, each cell as (inwards, along)."""
_PATCHES_OF_SURVIVAL = tuple(patch for patch in _PATCHES if (0, 0) in patch)


class Case(NamedTuple):
    is_alive: bool
    neighbours: int


@dataclass(frozen=True)
class Behaviour:
    """What some steps show of a program, without asking whether they are right."""

    steps: tuple[Step, ...]

    @cached_property
    def _outcomes(self) -> Counter[tuple[Case, bool]]:
        """How often each case left a cell alive, and how often dead."""
        seen: Counter[tuple[bool, int, bool]] = Counter()
        for before, after in self.steps:
            alive, counts = before.cells, _neighbour_counts(before)
            seen.update((c in alive, counts.get(c, 0), c in after) for c in cells_in_play(before))
        return Counter({(Case(was, n), fate): times for (was, n, fate), times in seen.items()})

    @cached_property
    def fates(self) -> dict[Case, bool]:
        """The commoner outcome of each case that came up."""
        seen = self._outcomes
        return {case: seen[case, True] > seen[case, False] for case, _ in seen}

    @cached_property
    def regularity(self) -> float:
        """The share of the cells that have their case's commoner outcome."""
        strays = sum(len(after.difference(cells_in_play(before))) for before, after in self.steps)
        usual = sum(self._outcomes[outcome] for outcome in self.fates.items())
        return usual / max(1, self._outcomes.total() + strays)

    @property
    def is_regular(self) -> bool:
        return self.regularity == 1

    @property
    def depends_on_the_start(self) -> bool:
        results = {(before.board, after) for before, after in self.steps}
        return len(results) > len({board for board, _ in results})

    @property
    def is_lively(self) -> bool:
        """Whether cells are born, survive, die and stay dead, and are not merely moved about.

        A helper that lists only the newborn, the survivors or the neighbours is not lively.
        """
        near_life = {(case.is_alive, fate) for case, fate in self._outcomes if case.neighbours}
        is_a_shuffle = all(len(before.cells) == len(after) for before, after in self.steps)
        return len(near_life) == 4 and not is_a_shuffle

    @property
    def is_local(self) -> bool:
        """Whether no cell is born away from life, as one may be in a run of several generations."""
        return not self._outcomes[Case(False, 0), True]

    @property
    def strays_far(self) -> bool:
        """Whether cells come alive well off a finite board, which is then not the program's."""
        finite = [step for step in self.steps if step.before.board.finite]
        return any(
            not step.before.board.box.widened(1).holds(cell)
            for step in finite
            for cell in step.after
        )

    def contradicts(self, other: "Behaviour") -> bool:
        """Whether the two cannot be following one rule."""
        if self.is_regular and other.is_regular:
            return any(other.fates.get(case, fate) != fate for case, fate in self.fates.items())
        return self.is_regular != other.is_regular

    @property
    def rule(self) -> Rule | None:
        """The rule of counts that it follows, if it is regular and every case came up."""
        grid = self.steps[0].before.rule.grid
        if not self.is_regular or len(self.fates) < 2 * (len(grid.offsets) + 1):
            return None
        lit = [case for case, fate in self.fates.items() if fate]
        birth, survival = ([n for alive, n in lit if alive == side] for side in (False, True))
        return Rule.from_counts(birth, survival, grid)


def _neighbour_counts(world: World) -> Counter[Cell]:
    board, offsets = world.board, world.rule.grid.offsets
    reached = [(column - i, row - j) for column, row in world.cells for i, j in offsets]
    if board.kind == "torus":
        return Counter(((c - 1) % board.columns + 1, (r - 1) % board.rows + 1) for c, r in reached)
    return Counter(reached)


@dataclass(frozen=True)
class Clues:
    """What is known or suggested before any experiment."""

    rule: Rule
    stated: Stated
    sample_sizes: tuple[Size, ...] = ()
    other_sizes: tuple[Size, ...] = ()
    """Sizes that the numbers in the source suggest."""
    declared_sizes: tuple[Size, ...] = ()
    """Those that it gives as facts, or walks through."""
    declared_square: Box | None = None
    """A board whose side it both gives as a fact and walks through."""
    centres: tuple[Cell, ...] = ()
    """Cells in the middle of the samples."""


class _Finding(NamedTuple):
    program: Foreign
    """With its board and origin."""
    behaviour: Behaviour


@lru_cache(maxsize=256)
def soup_on(board: Board, rule: Rule, number: int) -> World:
    """One of a fixed series of random worlds."""
    random, density = Random(number), _DENSITIES[number]
    places = board.cells() if board.finite else _ON_THE_PLANE.cells()
    return World(board, rule, {cell for cell in places if random.random() < density})


def with_own_board(program: Foreign, clues: Clues) -> _Finding | None:
    """The board on which it acts most like a step, or the stated one. None if there is none."""
    stated, found = clues.stated, []
    for finding in _tried(program, clues):
        found.append(finding)
        if finding.behaviour.is_regular:
            found = [finding]
            break
    if not found:
        return None
    if program.interface.has("List") and not program.interface.has("Columns"):
        # It cannot tell its width from a flat list, so it has one of its own.
        found = [one for one in found if one.program.interface.board.size] or found
    # On a small board any program looks fairly regular, so a mere number in its text will not do.
    sure = (None, stated.size, *clues.sample_sizes, *clues.declared_sizes)
    found = [one for one in found if one.program.interface.board.size in sure] or found
    best = max(finding.behaviour.regularity for finding in found)
    first_good = next(one for one in found if one.behaviour.regularity >= best - _AS_GOOD)
    own = first_good.program.interface.board
    asked = own._replace(kind=stated.kind) if stated.kind else own
    return first_good._replace(program=first_good.program.changed(board=asked))


def _tried(program: Foreign, clues: Clues) -> Iterator[_Finding]:
    """A finding for each possible board that the program answers on, the most general first."""
    stated, steps_on = clues.stated, cache(partial(_steps, rule=clues.rule))
    placed = [program]
    if program.interface.has_coordinates:
        placed = [program.changed(origin=(origin, origin)) for origin in stated.origins]
    if stated.kind == "plane":
        if not program.interface.is_told_a_size:
            yield from _findings(program, [OwnBoard()], steps_on(program, PLANE))
    elif stated.size or program.interface.is_told_a_size:
        for own, sizes in _sizes_to_try(program, clues):
            for one in placed:
                steps: list[Step] = []
                for size in sizes:
                    if not (more := steps_on(one, Board("bounded", *size))):
                        steps = []
                        break
                    steps += more
                yield from _findings(one, [own, own._replace(kind="torus")], steps)
    if not program.interface.is_told_a_size and stated.kind != "plane":
        yield from _within_its_edges(program, clues)


def _sizes_to_try(program: Foreign, clues: Clues) -> Iterator[tuple[OwnBoard, Sequence[Size]]]:
    if size := clues.stated.size:
        yield OwnBoard("bounded", size), [size]
        return
    if not program.interface.takes_one_side:
        yield OwnBoard("bounded"), [SMALL, _LARGE]
    yield OwnBoard("bounded", is_square=True), [SMALL_SQUARE, _LARGE_SQUARE]
    for size in dict.fromkeys((*clues.sample_sizes, *clues.other_sizes)):
        if size[0] == size[1] or not program.interface.takes_one_side:
            yield OwnBoard("bounded", size), [size]


def _findings(program: Foreign, boards: Iterable[OwnBoard], steps: list[Step]) -> list[_Finding]:
    """The same steps, seen as on each of the boards."""
    found = []
    for own in boards if steps else ():
        seen = [
            Step(replace(b, board=replace(b.board, kind=own.kind)), after) for b, after in steps
        ]
        found.append(_Finding(program.changed(board=own), Behaviour(tuple(seen))))
    return [finding for finding in found if finding.behaviour.depends_on_the_start]


def _steps(program: Foreign, board: Board, rule: Rule) -> list[Step]:
    """A step from each of a few soups. A faulty program may fail on some, and still be a step."""
    steps: list[Step] = []
    for number in range(len(_DENSITIES)):
        soup = soup_on(board, rule, number)
        trace = program.probe(soup, _PATIENCE)
        if trace.next is not None:
            steps.append(Step(soup, trace.next))
        elif not steps and (
            number + 1 >= _FAILURES_ENOUGH or trace.ending not in ("failed", "threw")
        ):
            break
        area = board.area if board.finite else _ON_THE_PLANE.width * _ON_THE_PLANE.height
        if len(steps) > 1 and len(steps) * area >= _CELLS_ENOUGH:
            break
    if steps and board.finite:  # a full rim shows at once what it does at its edges
        rim = World(board, rule, set(board.cells()) - set(board.box.widened(-1).cells()))
        after = program.probe(rim, _PATIENCE).next
        steps += [] if after is None else [Step(rim, after)]
    return steps


# A program that is told no size


def _within_its_edges(program: Foreign, clues: Clues) -> Iterator[_Finding]:
    # Where births are faulty, survival may still show the edges.
    ways = product((_PATCHES, _PATCHES_OF_SURVIVAL), centres(clues))
    boxes = (_reach(program, clues.rule, centre, patches) for patches, centre in ways)
    box = next((box for box in boxes if box and min(box.width, box.height) >= LEAST_SIDE), None)
    if box is None:
        return
    edges = [abs(edge) < _FAR for edge in (box.left, box.top, box.right, box.bottom)]
    box = _as_it_is_declared(box, clues) if all(edges) else box
    size = box.width, box.height
    if not any(edges) and not clues.stated.size:
        yield from _findings(program, [OwnBoard()], _steps(program, PLANE, clues.rule))
    elif all(edges) and clues.stated.size in (None, size):
        first = clues.stated.origin
        placed = program.changed(origin=(box.left, box.top) if first is None else (first, first))
        steps = _steps(placed, Board("bounded", *size), clues.rule)
        yield from _findings(placed, [OwnBoard("bounded", size), OwnBoard("torus", size)], steps)


def _as_it_is_declared(box: Box, clues: Clues) -> Box:
    """A step that stops one short of its declared board has a fault, and no smaller board."""
    whole = clues.declared_square
    if whole and (box.width, box.height) == (whole.width - 1, whole.height - 1):
        return whole
    first = min(box.left, box.top)
    # Beside a square, a number that is one more may be anything.
    for columns, rows in clues.declared_sizes if box.width != box.height else ():
        if sorted((columns - box.width, rows - box.height)) == [0, 1]:
            return Box(first, first, columns, rows)
    return box


def middle_of(samples: Iterable[Sequence[Sequence[int]]]) -> tuple[Cell, ...]:
    """The cell in the middle of the first sample that has any facts, or nothing."""
    sample = next(filter(None, samples), ())
    middle = [median_low(axis) for axis in zip(*sample, strict=False) if max(axis) > 1]
    return ((middle[0], middle[1]),) if len(middle) > 1 else ()


def centres(clues: Clues) -> list[Cell]:
    """Cells that are likely to be well inside the program's board, in its own coordinates."""
    return list(dict.fromkeys([(2, 2), *clues.centres, (3, 3), (1, 1)]))


def _reach(
    program: Foreign, rule: Rule, centre: Cell, patches: Sequence[Sequence[Cell]]
) -> Box | None:
    """The box in which cells can come alive. None if they cannot round `centre`."""
    edges = []
    for outwards in (-1, 0), (0, -1), (1, 0), (0, 1):
        lives = partial(_lives, program, rule, centre, outwards)
        patch = next((patch for patch in patches if lives(patch, 0)), None)
        if patch is None:
            return None
        inside, outside = 0, 1
        while inside < 2 * _FAR and lives(patch, outside):
            inside, outside = outside, 4 * outside
        while inside < 2 * _FAR and outside - inside > 1:
            middle = (inside + outside) // 2
            inside, outside = (middle, outside) if lives(patch, middle) else (inside, middle)
        edges.append(inside)
    left, up, right, down = edges
    return Box(centre[0] - left, centre[1] - up, left + right + 1, up + down + 1)


def _lives(
    program: Foreign, rule: Rule, centre: Cell, outwards: Cell, patch: Iterable[Cell], distance: int
) -> bool:
    """Whether the cell at this distance from the centre is alive, a step after the patch."""
    across, down = outwards

    def cell_at(inwards: int, along: int) -> Cell:
        out = distance - inwards
        return centre[0] + across * out + down * along, centre[1] + down * out + across * along

    start = World(PLANE, rule, {cell_at(*offset) for offset in patch})
    return cell_at(0, 0) in (program.probe(start, _PATIENCE).next or ())
