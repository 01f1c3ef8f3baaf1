"""Diagnoses a faulty program by finding a known mistake that fits all its observed steps.

Many mistakes are a wrong view of a cell's neighbourhood. So each suspect is such a view, and it
fits if our transition, applied to the view, gives every observed fate.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import combinations, product
from typing import NamedTuple

from life_logic.crosscheck.surroundings import Way, cells_in_play, neighbourhood_of, way_on
from life_logic.crosscheck.trace import Reference
from life_logic.errors import LifeLogicError
from life_logic.mistakes.counting import (
    WINDOW,
    Observation,
    miscounting,
    other_counts,
    other_shapes,
    simple_miscounting,
)
from life_logic.mistakes.placement import Result, misplacement
from life_logic.wording import in_a_list
from life_logic.world import PLANE, Board, Cell, Rule, World
from life_logic.world.cells import around
from life_logic.world.grids import BITS
from life_logic.world.neighbourhood import Neighbourhood

_ENOUGH_CELLS = 3_000


class Step(NamedTuple):
    before: World
    after: frozenset[Cell]


View = Callable[[Step, Cell], Neighbourhood]
Suspect = tuple[str, View]
Edges = Callable[[Board], Way]
"""How a program finds the cell at a position, on a board of any size."""


def diagnosis(steps: Sequence[Step], ours: Reference) -> str:
    """Describes the mistake that fits the steps, with no final full stop. Empty if none fits."""
    world = steps[0].before
    if whole := _fault_of_the_whole_step(steps, ours):
        return whole
    try:
        expected = ours.automaton_for(world.board, world.rule).tabulated_transition()
    except LifeLogicError:  # a fate there does not follow from the neighbourhood
        return ""
    if any(cell not in step.before.board for step in steps for cell in step.after):
        return ""
    edges = dict(_other_edges(world))
    # Test the wrong cells first: they rule out most suspects.
    places = [(step, cell) for step in steps for cell in {*cells_in_play(step.before), *step.after}]
    says = cache(expected.says)
    places.sort(key=lambda place: says(_as_it_is(*place)) == (place[1] in place[0].after))
    suspects: list[Suspect] = [(words, partial(_along, way)) for words, way in edges.items()]
    for words, view in (*suspects, *_updates_in_place()):
        cases = ((view(step, cell), cell in step.after) for step, cell in places)
        if all(says(case._replace(missing=0)) == fate for case, fate in cases):
            return words
    # A long run is tried whole only under edges that suit a few of its steps, the wrong ones first.
    ranked = sorted(steps, key=lambda step: step.after == ours.after(step.before, 1).cells)
    few = ranked[: max(1, len(steps) * _ENOUGH_CELLS // len(places))]
    own: Edges = partial(_way_on, world.rule)
    fault_in = partial(_fault_in_the_rule, expected.rule)
    for edge_words, way_for in {"": own, **edges}.items():
        words = fault_in(_observed(few, way_for))
        if words and len(few) < len(steps):
            words = fault_in(_observed(steps, way_for))
        if words:
            return f"{edge_words}. {words}" if edge_words else words
    return ""


@lru_cache(maxsize=32)  # other edges, or other programs of a class, often give the same evidence
def _fault_in_the_rule(ours: Rule, observations: frozenset[Observation]) -> str:
    """A miscounting or another rule."""
    if len({one.live for one in observations}) < len(observations):
        return ""  # two cells with the same surroundings had different fates
    for fault in miscounting, other_counts, simple_miscounting, other_shapes:
        if words := fault(list(observations), ours):
            return words
    return ""


def _observed(steps: Sequence[Step], way_for: Edges) -> frozenset[Observation]:
    """What each cell saw and what became of it, in a program with these edges."""
    observations = set()
    for before, after in steps:
        board, alive = before.board, before.cells
        if board.finite:  # with the positions beyond the edge that lead to a live cell
            way = way_for(board)
            alive = {place for place in board.box.widened(2).cells() if way(place) in alive}
        seen_from: dict[Cell, list[Cell]] = defaultdict(list)
        for (column, row), at in product(alive, WINDOW):
            seen_from[column - at[0], row - at[1]].append(at)
        cells = {*cells_in_play(before), *after}
        observations |= {(frozenset(seen_from[cell]), cell in after) for cell in cells}
    return frozenset(map(Observation._make, observations))


def _fault_of_the_whole_step(steps: Sequence[Step], ours: Reference) -> str:
    if all(step.after == step.before.cells for step in steps):
        return "It changes nothing"
    if not any(step.after for step in steps):
        return "It leaves nothing alive"
    if all(step.after == ours.after(step.before, 2).cells for step in steps):
        return "It takes two generations in each step"
    is_off = any(cell not in step.before.board for step in steps for cell in step.after)
    automaton = ours.automaton_for(steps[0].before.board, steps[0].before.rule)
    if is_off and automaton.is_built_in and 0 not in automaton.rule.birth:
        on_the_plane = (ours.after(replace(step.before, board=PLANE), 1) for step in steps)
        if all(step.after == world.cells for step, world in zip(steps, on_the_plane, strict=True)):
            return "It lets cells be born beyond the edge, as if it were meant for the plane"
    return misplacement(
        [Result(step.before.board, ours.after(step.before, 1).cells, step.after) for step in steps]
    )


# Views of a neighbourhood


def _as_it_is(step: Step, cell: Cell) -> Neighbourhood:
    return neighbourhood_of(cell, step.before)


def _along(way_for: Edges, step: Step, cell: Cell) -> Neighbourhood:
    return neighbourhood_of(cell, step.before, way_for(step.before.board))


def _way_on(rule: Rule, board: Board) -> Way:
    """A board's joins reach one cell beyond it. A mistyped offset on a torus wraps from further."""
    if board.kind == "torus":
        return lambda to: ((to[0] - 1) % board.columns + 1, (to[1] - 1) % board.rows + 1)
    return way_on(board, rule)


def _other_edges(world: World) -> Iterator[tuple[str, Edges]]:
    if not world.board.finite or world.board.traits.leans:
        return

    def of_kind(kind: str) -> Edges:
        return lambda board: _way_on(world.rule, Board(kind, board.columns, board.rows))

    def on_a_cylinder(axis: int, board: Board) -> Way:
        torus, sides = of_kind("torus")(board), (board.columns, board.rows)
        return lambda to: torus(to) if 1 <= to[1 - axis] <= sides[1 - axis] else None

    def in_one_long_row(board: Board) -> Way:
        def way(to: Cell) -> Cell:
            rows_on, column = divmod(to[0] - 1, board.columns)
            return column + 1, to[1] + rows_on

        return way

    def only_onwards(board: Board) -> Way:
        torus = of_kind("torus")(board)
        return lambda to: torus(to) if min(to) >= 1 else None

    def clamped(board: Board) -> Way:
        return lambda to: (max(1, min(to[0], board.columns)), max(1, min(to[1], board.rows)))

    kinds = {
        "torus": "It wraps round its edges, as a torus does",
        "bounded": "It does not wrap round its edges",
        "klein": "It wraps round its edges, with a twist between left and right, as klein does",
        "klein-top": "It wraps round its edges, with a twist at the top, as klein-top does",
    }
    for kind, words in kinds.items():
        if kind != world.board.kind:
            yield words, of_kind(kind)
    yield "It wraps round its left and right edges only", partial(on_a_cylinder, 0)
    yield "It wraps round its top and bottom edges only", partial(on_a_cylinder, 1)
    yield "It wraps from the end of each row to the start of the next", in_one_long_row
    yield "It wraps past its last column and row, but not back from the first", only_onwards
    yield "Beyond an edge it counts the cell on the edge again", clamped


def _updates_in_place() -> Iterator[Suspect]:
    def looking(order: Callable[[Cell], Cell], step: Step, cell: Cell) -> Neighbourhood:
        way, shape = way_on(step.before.board, step.before.rule), 0
        for direction, (across, down) in step.before.rule.grid.steps.items():
            other = way((cell[0] + across, cell[1] + down))
            if other and other in (step.after if order(other) < order(cell) else step.before.cells):
                shape |= BITS[direction]
        return Neighbourhood(cell in step.before.cells, shape)

    def only_near_life(order: Callable[[Cell], Cell], step: Step, cell: Cell) -> Neighbourhood:
        is_visited = any(other in step.before.cells for other in around([cell], 1))
        return looking(order, step, cell) if is_visited else _as_it_is(step, cell)

    orders: dict[str, Callable[[Cell], Cell]] = {
        "row by row": lambda cell: (cell[1], cell[0]),
        "column by column": lambda cell: cell,
        "row by row from the last": lambda cell: (-cell[1], -cell[0]),
        "column by column from the last": lambda cell: (-cell[0], -cell[1]),
    }
    for (name, order), look in product(orders.items(), (looking, only_near_life)):
        words = f"It updates cells in place, {name}, so a cell sees some neighbours' new states"
        yield words, partial(look, order)


def where_it_goes_wrong(steps: Sequence[Step], ours: Reference) -> str:
    """The fallback diagnosis: names the edges that hold all the wrong cells, or returns ""."""
    wrong = [
        (step, cell) for step in steps for cell in ours.after(step.before, 1).cells ^ step.after
    ]
    sides: dict[str, Callable[[Board, Cell], bool]] = {
        "the first column": lambda board, cell: cell[0] == 1,
        "the last column": lambda board, cell: cell[0] == board.columns,
        "the first row": lambda board, cell: cell[1] == 1,
        "the last row": lambda board, cell: cell[1] == board.rows,
        "the cells off the board": lambda board, cell: cell not in board,
    }
    if not wrong:
        return ""
    if not steps[0].before.board.finite:
        for least in 0, 1:
            if all(min(cell) < least for _, cell in wrong):
                return f"It goes wrong only where a column or a row is below {least}"
        return ""
    for count in range(1, len(sides) + 1):
        for names in combinations(sides, count):
            if all(any(sides[n](step.before.board, cell) for n in names) for step, cell in wrong):
                return f"It goes wrong only in {in_a_list(list(names))}"
    return ""
