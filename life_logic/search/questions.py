"""What a search asks for, as facts for the files in rules/search/.

The facts of a question are relative to an origin, since clingo's integers are small.
"""

from collections.abc import Hashable, Iterator, Sequence, Set
from dataclasses import dataclass

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError, did_you_mean
from life_logic.transition.symmetry import symmetries_of
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Box, Cell, Grid, Rule, World, bounding_box, cell_text
from life_logic.world.cells import shifted
from life_logic.world.checks import at_least, check_timeout
from life_logic.world.grids import SYMMETRY_NAMES, named_symmetries

Run = Sequence[Set[Cell]]
"""The cells of an answer, and of the generations after it."""


@dataclass(frozen=True)
class Predecessor:
    """Which world becomes this one? With `orphan`, only the pattern's box has to match.

    With `close`, only cells within two steps of the pattern's may be alive.
    """

    world: World
    steps: int = 1
    margin: int | None = None
    orphan: bool = False
    close: bool = False

    def __post_init__(self) -> None:
        at_least(1, self.steps, "The number of generations")
        if self.margin is not None:
            at_least(0, self.margin, "The margin")
        if self.world.board.traits.endless:
            raise LifeLogicError(
                f"A search cannot run on a {self.world.board.kind}, which has no end. Use the "
                "plane, a bounded board or a torus."
            )
        if self.orphan and not self.world.cells:
            raise LifeLogicError("An empty pattern has no box, so it cannot be an orphan.")

    @property
    def file(self) -> str:
        return "orphan.lp" if self.orphan else "predecessor.lp"

    @property
    def blank(self) -> World:
        """An empty world with the board, rule and generation of an answer."""
        world = self.world
        generation = max(0, world.generation - self.steps)
        return World(world.board, world.rule, frozenset(), generation, program=world.program)

    @property
    def bounds(self) -> Box:
        world = self.world
        if world.board.finite and not self.orphan:
            return world.board.box
        usual = 0 if self.orphan else self.steps + 1
        box = bounding_box(world.cells) or world.box
        box = box.widened(usual if self.margin is None else self.margin)
        return (box.overlap(world.board.box) or box) if world.board.finite else box

    @property
    def in_play(self) -> Box:
        """The bounds, plus the surrounding cells that the rule is applied to or reads."""
        board = self.world.board
        return board.box if board.finite else self.bounds.widened(self.steps)

    def facts(self, origin: Cell) -> Iterator[str]:
        yield f"steps({self.steps})."
        if self.close:
            yield "close."
        wanted = sorted(shifted(self.world.cells, -origin[0], -origin[1]))
        yield " ".join(f"wanted(({column},{row}))." for column, row in wanted)

    def is_answered_by(self, run: Run) -> bool:
        last = set(filter(self.bounds.holds, run[-1]) if self.orphan else run[-1])
        return last == set(self.world.cells)

    def kind_of(self, run: Run, transition: Transition) -> Hashable:
        """A key for answers that count as the same. A mirrored parent is a different answer."""
        return frozenset(run[0])

    def sought(self, plural: bool) -> str:
        board, box, s = self.world.board, self.bounds, "s" if plural else ""
        noun = f"parent{s}" if self.steps == 1 else f"ancestor{s} {self.steps} generations back"
        noun += " close to the pattern" if self.close else ""
        where = f"on the {board} board" if board.finite else "on the plane"
        cells = f"the {box.width}x{box.height} box with top left {cell_text((box.left, box.top))}"
        if self.orphan:
            return f"{noun} {where} for {cells}, whatever surrounds it"
        return f"{noun} {where}" if board.finite else f"{noun} inside {cells}"

    def cells_that_count(self) -> str:
        """For an orphan, a phrase that says which cells the population counts. Otherwise ""."""
        if not self.orphan:
            return ""
        words, box = " among the cells that can affect the box", self.in_play
        corner = cell_text((box.left, box.top))
        within = f", which lie within the {box.width}x{box.height} box with top left {corner}"
        return words if self.world.board.finite else words + within

    def corollary(self) -> str:
        """A sentence on what follows if there is no answer."""
        on_board = self.world.board.finite
        if self.close or not (self.orphan or on_board):
            return "A larger one is not ruled out."
        if self.steps > 1:
            return f"So it cannot occur in generation {self.steps} or later."
        if on_board:
            return "So it is a Garden of Eden on this board."
        return "So it is an orphan: every world that holds it is a Garden of Eden."


@dataclass(frozen=True)
class Periodic:
    """Which pattern on the plane comes back after exactly `steps` generations, moved by `shift`?"""

    rule: Rule
    size: tuple[int, int]
    steps: int = 1
    shift: Cell = (0, 0)

    file = "periodic.lp"

    def __post_init__(self) -> None:
        if min(self.size) < 1:
            raise LifeLogicError(
                "A size of {}x{} has no cells. The least is 1x1.".format(*self.size)
            )
        at_least(1, self.steps, "The period")
        if max(map(abs, self.shift)) > limits.BOARD_SIDE:
            raise LimitError(f"A shift may be {limits.BOARD_SIDE:,} cells at most, either way.")

    @property
    def blank(self) -> World:
        return World(PLANE, self.rule, frozenset())

    @property
    def bounds(self) -> Box:
        return Box(1, 1, *self.size)

    @property
    def in_play(self) -> Box:
        return self.bounds.widened(1)

    def facts(self, origin: Cell) -> Iterator[str]:
        yield "period({}). shift({}, {}).".format(self.steps, *self.shift)

    def is_answered_by(self, run: Run) -> bool:
        start, *between, end = run
        return (
            all(self.bounds.holds(cell) for cells in run[:-1] for cell in cells)
            and end == shifted(start, *self.shift)
            and bool(start)
            and not any(_same_shape(start, cells) for cells in between)
        )

    def kind_of(self, run: Run, transition: Transition) -> Hashable:
        """The canonical form: independent of phase, position and the rule's symmetries."""
        return min(
            _cornered([symmetry.image(cell) for cell in cells])
            for cells in run[:-1]
            for symmetry in symmetries_of(transition)
        )

    def sought(self, plural: bool) -> str:
        s, size = "s" if plural else "", "{}x{}".format(*self.size)
        if self.shift != (0, 0):
            what = "spaceship{} of period {} and shift ({},{})".format(s, self.steps, *self.shift)
        else:
            what = f"oscillator{s} of period {self.steps}" if self.steps > 1 else f"still life{s}"
        span = f" in generations 0 to {self.steps - 1}" if self.steps > 1 else ""
        return f"{what} inside {size}{span}"

    def corollary(self) -> str:
        return "A larger one is not ruled out."


Question = Predecessor | Periodic


def oscillator(rule: Rule, size: tuple[int, int], period: int) -> Periodic:
    if period == 1:
        raise LifeLogicError("A pattern of period 1 does not oscillate. Search for a still life.")
    return Periodic(rule, size, period)


def spaceship(rule: Rule, size: tuple[int, int], period: int, shift: Cell) -> Periodic:
    if shift == (0, 0):
        raise LifeLogicError("A pattern with shift 0,0 does not travel. Search for an oscillator.")
    return Periodic(rule, size, period, shift)


def _same_shape(first: Set[Cell], second: Set[Cell]) -> bool:
    (x, y), (to_x, to_y) = min(first), min(second, default=(0, 0))
    return second == shifted(first, to_x - x, to_y - y)


def _cornered(cells: list[Cell]) -> tuple[Cell, ...]:
    left, top = map(min, zip(*cells, strict=True))
    return tuple(sorted((column - left, row - top) for column, row in cells))


@dataclass(frozen=True)
class SearchOptions:
    """What any search may ask for besides its question. See rules/search/options.lp."""

    symmetry: tuple[str, ...] = ()
    min_population: int | None = None
    max_population: int | None = None
    smallest: bool = False
    densest: bool = False
    count: int | None = 1
    """How many answers to find. None asks for all."""
    timeout: float | None = None

    def __post_init__(self) -> None:
        least, most = self.min_population, self.max_population
        for bound in (least, most):
            if bound is not None:
                at_least(0, bound, "A bound on the population")
        if least is not None and most is not None and least > most:
            raise LifeLogicError(
                f"No population is at least {least} and at most {most}. Swap the bounds."
            )
        if self.smallest and self.densest:
            raise LifeLogicError("Ask for the smallest or for the densest, not for both.")
        if self.count is not None:
            at_least(1, self.count, "The count")
        if self.timeout is not None:
            check_timeout(self.timeout)

    @property
    def optimum(self) -> str | None:
        return "smallest" if self.smallest else "densest" if self.densest else None

    def facts(self, grid: Grid, bounds: Box) -> Iterator[str]:
        for name in self.symmetry:
            yield "symmetry({}, {}).".format(*_about_the_centre(name, grid, bounds))
        for name in ("min_population", "max_population"):
            if (bound := getattr(self, name)) is not None:
                yield f"{name}({min(bound, limits.CELLS)})."  # clingo's integers have 32 bits
        if self.optimum:
            yield f"{self.optimum}."

    def narrowing(self) -> str:
        """A phrase for the options that restrict answers, such as ", with a population of 5"."""
        least, most = self.min_population, self.max_population
        parts = []
        if self.symmetry:
            parts.append(f"{' and '.join(self.symmetry)} symmetry about the centre")
        if most is not None:
            span = most if least == most else f"{least} to {most}" if least else f"at most {most}"
            parts.append(f"a population of {span}")
        elif least:
            parts.append(f"a population of at least {least}")
        return f", with {' and '.join(parts)}" if parts else ""


def _about_the_centre(name: str, grid: Grid, box: Box) -> tuple[tuple[int, int, int], ...]:
    """The column and the row of a cell's image under a named symmetry of this box.

    Each is (a, b, c), which stands for a * column + b * row + c.
    """
    known = named_symmetries(grid)
    if name not in known:
        near = "" if name in SYMMETRY_NAMES else did_you_mean(name, known)
        mend = near or f"Use {', '.join(sorted(known))}."
        raise LifeLogicError(f"The {grid} grid has no symmetry called {name!r}. {mend}")
    right, down = known[name]
    twice_centre = box.left + box.right, box.top + box.bottom
    x, y = (a - b for a, b in zip(twice_centre, known[name].image(twice_centre), strict=True))
    if x % 2 or y % 2:
        raise LifeLogicError(
            f"About the centre of {box.width}x{box.height} cells, {name} symmetry does not take "
            "cells to cells. Bounds whose sides are both odd suit every symmetry."
        )
    return (right[0], down[0], x // 2), (right[1], down[1], y // 2)
