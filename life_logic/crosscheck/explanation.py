"""Explains a difference: shrinks it to a small example, and diagnoses the oracle's mistake."""

import time
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from itertools import islice

from life_logic import limits
from life_logic.crosscheck.diagnosis import Step, diagnosis, where_it_goes_wrong
from life_logic.crosscheck.soups import soups_like
from life_logic.crosscheck.trace import Boards, Difference, Oracle, Reference, Trace
from life_logic.errors import LifeLogicError
from life_logic.mistakes.placement import Result, misplacement
from life_logic.wording import counted
from life_logic.world import Board, Box, Cell, World, bounding_box, in_reading_order
from life_logic.world.bit_planes import changed
from life_logic.world.cells import shifted
from life_logic.world.shrinking import shrunk

_SECONDS_TO_SHRINK = _SECONDS_TO_DIAGNOSE = 20
_SOUPS_FOR_A_DIAGNOSIS, _SOUPS_FOR_A_VARIATION = 12, 3
_STEPS_OF_A_TRANSCRIPT = 200
_LEAST_SIDE = 3  # on less, a printed grid is hard to tell from the rest of the text


@dataclass(frozen=True)
class Example:
    start: World
    difference: Difference


class _Questions:
    """Queries an oracle until a deadline. A query that raises or comes too late returns None."""

    def __init__(self, oracle: Oracle, ours: Reference, seconds: float) -> None:
        self.oracle, self.ours, self._deadline = oracle, ours, time.monotonic() + seconds

    def trace(self, world: World, count: int) -> Trace | None:
        try:
            return self.oracle.trace(world, count) if time.monotonic() < self._deadline else None
        except LifeLogicError:
            return None

    def difference(self, world: World, count: int) -> Difference | None:
        trace = self.trace(world, count)
        if trace is None:
            return None
        asked_for = trace.generations[: count + 1 - trace.first]
        return self.ours.difference(replace(trace, generations=asked_for))


def small_example(
    oracle: Oracle, trace: Trace, found: Difference, ours: Reference
) -> Example | None:
    if oracle.boards == "the same world":
        return None
    questions = _Questions(oracle, ours, _SECONDS_TO_SHRINK)
    start, count = replace(found.before or trace.world, generation=0), 1
    if questions.difference(start, 1) is None:  # it takes the steps before to show it
        start = replace(trace.world, generation=0)
        count = found.ours.generation - trace.world.generation
    examples: list[Example] = []

    def shows_it(world: World) -> bool:
        difference = questions.difference(world, count)
        if difference is None or (difference.rival is None) != (found.rival is None):
            return False
        examples.append(Example(world, difference))
        return True

    first_wrong = next(iter(in_reading_order(found.wrong)), None)
    _smallest(start, first_wrong if count == 1 else None, oracle.boards, shows_it)
    return examples[-1] if examples else None


def small_failure(oracle: Oracle, world: World, ours: Reference) -> World | None:
    """Shrinks a world on which the goal does not succeed. None if that cannot be reproduced."""
    questions = _Questions(oracle, ours, _SECONDS_TO_SHRINK)

    outlives_it = bool(ours.after(world, 1).cells)

    def shows_it(candidate: World) -> bool:
        trace = questions.trace(candidate, 1)
        if trace is None or trace.next is not None or not trace.trouble:
            return False
        # To fail with nothing left alive is another fault, and a lesser one.
        return trace.trouble != "failed" or bool(ours.after(candidate, 1).cells) == outlives_it

    if oracle.boards == "the same world" or not shows_it(world):
        return None
    return _smallest(world, None, oracle.boards, shows_it)


def cause_of(oracle: Oracle, trace: Trace, found: Difference, ours: Reference) -> str:
    """A sentence or two on the oracle's mistake. Empty if there is no diagnosis."""
    board = trace.world.board
    if oracle.boards == "the same world":
        return _from_the_text_alone(trace, found, ours)
    if found.rival is not None:
        return "It has several answer sets for one start, so it leaves a cell's fate open."
    if oracle.boards == "the same" and board.columns * board.rows > limits.SOUP_CELLS:
        return ""
    questions = _Questions(oracle, ours, _SECONDS_TO_DIAGNOSE)
    soups = list(islice(soups_like(trace.world, oracle.boards, 0), _SOUPS_FOR_A_DIAGNOSIS))
    steps = [step for soup in soups for step in _first_step(questions.trace(soup, 1))]
    if found.before:
        afresh = _first_step(questions.trace(replace(found.before, generation=0), 1))
        if afresh and afresh[0].after == found.ours.cells and not found.is_turned:
            cause = "a fact, perhaps, or its rule depends on the time"
            if trace.repeats_cells:
                cause = "its result lists some cells twice"
            return (
                f"Given generation {found.before.generation} afresh, it gets the next one right. "
                f"So it carries something over from step to step: {cause}."
            )
        steps += afresh if _is_small(found.before) else []
    is_wrong_in_a_step = any(ours.after(step.before, 1).cells != step.after for step in steps)

    def from_the_steps(explain: Callable[[list[Step], Reference], str]) -> str:
        words = explain(steps, ours) if is_wrong_in_a_step else ""
        return words and f"{words}. That fits the {counted(len(steps), 'step')} tried."

    return (
        from_the_steps(diagnosis)
        or _variation_that_agrees(oracle, soups[:_SOUPS_FOR_A_VARIATION], ours)
        or from_the_steps(where_it_goes_wrong)
    )


def _variation_that_agrees(oracle: Oracle, soups: list[World], ours: Reference) -> str:
    for meaning, variation in oracle.variations():
        questions = _Questions(variation, ours, _SECONDS_TO_DIAGNOSE)
        traces = (questions.trace(soup, 1) for soup in soups)
        if all(one and _first_step(one) and not ours.difference(one) for one in traces):
            return f"{meaning} on {counted(len(soups), 'soup')}."
    return ""


def _first_step(trace: Trace | None) -> list[Step]:
    return [] if trace is None or trace.next is None else [Step(trace.world, trace.next)]


def _is_small(world: World) -> bool:
    return max(world.population, world.board.columns * world.board.rows) <= limits.SOUP_CELLS


def _from_the_text_alone(trace: Trace, found: Difference, ours: Reference) -> str:
    world = trace.world
    if not _is_small(world):
        return ""
    numbered = list(enumerate(trace.generations[:_STEPS_OF_A_TRANSCRIPT], start=trace.first))
    results = [Result(world.board, ours.after(world, n).cells, cells) for n, cells in numbered]
    if words := misplacement(results, "grid"):
        return f"{words}."
    if found.before is None or found.is_turned:
        return "It does not start with this pattern. Leave the pattern out, to start where it does."
    before, steps = world, []
    for number, cells in numbered:
        if number:
            steps.append(Step(before, cells))
        if not all(cell in world.board for cell in cells):
            break
        before = replace(world, cells=cells, past=(before.cells,) if number else world.past)
    words = diagnosis(steps, ours)
    return f"{words}. That fits the {counted(len(steps), 'step')} shown." if words else ""


# Shrinking a counterexample


def _smallest(
    world: World, near: Cell | None, boards: Boards, shows_it: Callable[[World], bool]
) -> World:
    """Shrinks the world while `shows_it` holds. `near` is a wrong cell, if one is known."""
    board = world.board
    can_resize = board.finite and boards in ("any", "square") and not board.traits.leans
    is_square = boards == "square" or board.traits.is_square

    def first_that_shows_it(candidates: Iterator[World]) -> World | None:
        return next(filter(shows_it, candidates), None)

    def cropped(boxes: list[Box]) -> Iterator[World]:
        for box in boxes:
            fits = min(box.width, box.height) >= _LEAST_SIDE and box != world.board.box
            if can_resize and fits and (box.width == box.height or not is_square):
                yield _cropped(world, box)

    windows = [Box(near[0], near[1], 1, 1).widened(reach) for reach in (1, 2)] if near else []
    thinned = (replace(world, cells=set(filter(box.holds, world.cells))) for box in windows)
    world = (
        first_that_shows_it(cropped([_slid_onto(board, box) for box in windows]))
        or first_that_shows_it(thinned)
        or world
    )

    def with_only(cells: list[Cell]) -> World:
        return replace(world, cells=set(cells))

    world = with_only(shrunk(in_reading_order(world.cells), lambda few: shows_it(with_only(few))))
    while can_resize and (smaller := first_that_shows_it(cropped(_trimmed(world)))):
        world = smaller
    return world


def _slid_onto(board: Board, box: Box) -> Box:
    """The box, moved and cut so as to lie on the board."""
    width, height = min(box.width, board.columns), min(box.height, board.rows)
    left = max(1, min(box.left, board.columns - width + 1))
    return Box(left, max(1, min(box.top, board.rows - height + 1)), width, height)


def _cropped(world: World, box: Box) -> World:
    def part(cells: Set[Cell]) -> Set[Cell]:
        return shifted(set(filter(box.holds, cells)), 1 - box.left, 1 - box.top)

    return changed(world, part, board=Board(world.board.kind, box.width, box.height))


def _trimmed(world: World) -> list[Box]:
    """Smaller boxes that keep every live cell, the smallest first."""
    board, life = world.board, bounding_box(world.cells) or Box(1, 1, 1, 1)

    def lengths(whole: int) -> set[int]:
        return {_LEAST_SIDE, _LEAST_SIDE + 1, (whole + 1) // 2, whole - 1, whole}

    boxes = {
        _slid_onto(board, Box(life.left - across, life.top - down, width, height))
        for width in lengths(board.columns)
        for height in lengths(board.rows)
        for across, down in ((0, 0), (1, 1), (width - life.width, height - life.height))
    }
    whole = [box for box in boxes if all(map(box.holds, world.cells))]
    return sorted(whole, key=lambda box: (box.width * box.height, box.left, box.top, box.width))
