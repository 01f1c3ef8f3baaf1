"""Looks for a world in which a query has an answer, and says on which boards there is none.

A query that treats all places alike has one condition, which settles the plane and every wall. It
settles a glued board too, unless the query can detect the joins. Then, as for any other query, the
clauses are evaluated on that very board.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from life_logic import limits
from life_logic.claims.condition import Condition, answers_given, condition_of
from life_logic.datalog.linking import LinkedProgram
from life_logic.errors import LimitError, TimeLimitError
from life_logic.language.modes import QUESTION
from life_logic.progress import heartbeat, time_limit
from life_logic.transition.bdd import managing
from life_logic.transition.boards import (
    KIND_NAMES,
    boards_of_every_shape,
    middle_of,
    occurrences,
    trouble_at_joins,
)
from life_logic.transition.derivation import on_one_board
from life_logic.transition.diagram import ON_BOARD, Input
from life_logic.transition.symbolic import Bindings
from life_logic.transition.transition import placed, planes_read, states_of, world_where
from life_logic.wording import in_a_list, option
from life_logic.world import PLANE, Board, Cell, World
from life_logic.world.board import board_kind, size_text
from life_logic.world.cells import around

if TYPE_CHECKING:
    from life_logic.transition.bundles import Occurrence

_SMALL_SIDE = 3
_SMALL_AREA = 100  # on such a board a join may allow a smaller witness, so every cell is tried
_SECONDS_FOR_SMALL_BOARDS = 5


class Witness(NamedTuple):
    """A world in which the query has an answer."""

    world: World
    known: Bindings
    """Some or all of that answer's values."""


@dataclass(frozen=True)
class Outcome:
    witness: Witness | None = None
    cleared: tuple[str, ...] = ()
    """The boards, in words, on which it is proved that there is no answer."""
    obstacle: str = ""
    """Why some of the boards were not settled."""


class Search:
    """The search for a witness to one query."""

    def __init__(self, linked: LinkedProgram) -> None:
        self.linked = linked
        found = condition_of(linked)
        self.condition = found if isinstance(found, Condition) else None
        self._why_not_local = "" if self.condition else str(found)
        self._dimensions, self._grid = linked.own.dimensions, linked.rule.grid

    def on(self, where: Board | Sequence[str]) -> Outcome:
        """Searches one finite board, or every board of some kinds. Raises `LimitError`."""
        if isinstance(where, Board):
            witness = self._on_board(where)
            return Outcome(witness) if witness else Outcome(cleared=(f"the board '{where}'",))
        if self.condition is None:
            return self._on_a_few_boards(where)
        cleared: list[str] = []
        unsettled: dict[str, str] = {}
        for kind in where:
            found = self._on_kind(kind, self.condition)
            if found.witness:  # the two kinds of Klein bottle share a name
                others = (name for name in cleared if not name.startswith(KIND_NAMES[kind]))
                return Outcome(found.witness, tuple(dict.fromkeys(others)))
            cleared += found.cleared
            if found.obstacle:
                unsettled[KIND_NAMES[kind]] = found.obstacle
        obstacle = ""
        if unsettled:
            obstacle = (
                f"On {in_a_list(list(unsettled))}, only small boards were tried. With "
                f"{option('size')} it can be decided for one.\n{next(iter(unsettled.values()))}"
            )
        return Outcome(None, tuple(dict.fromkeys(cleared)), obstacle)

    def roomy(self, kind: str) -> Board:
        """A board of this kind whose middle cell is out of sight of its edges."""
        if kind == "plane":
            return PLANE
        reach = self.condition.reach if self.condition else 1
        return Board(kind, *(2 * reach + 3,) * self._dimensions)

    def _on_kind(self, kind: str, condition: Condition) -> Outcome:
        traits, name, reach = board_kind(kind), KIND_NAMES[kind], condition.reach
        if traits.walled:
            witness = self._between_walls(kind, condition)
            return Outcome(witness) if witness else Outcome(cleared=(name,))
        if condition.interior:
            return Outcome(self._in_the_middle(self.roomy(kind), condition))
        trouble = trouble_at_joins(condition.locality, self.roomy(kind))
        if not traits.glued or not (trouble or condition.locality.tells_cells_apart):
            return Outcome(cleared=(name,))
        # On a torus, a side that is longer than the query's sight acts like any longer one.
        wide, is_plain_torus = 2 * reach + 1, not (trouble or traits.twisted)
        tries_every_size = is_plain_torus and not self._grid.is_wide
        sides = range(1, (wide if tries_every_size else _SMALL_SIDE) + 1)
        sizes = {*product(sides, repeat=self._dimensions)}
        if not self._grid.is_wide:
            sizes.add((wide,) * self._dimensions)
        elif self._grid.neighbours > limits.DIAGRAM_NEIGHBOURS:
            sizes.clear()
        boards = [Board(kind, *size) for size in sizes if not traits.is_square or _is_square(size)]
        if witness := self._on_the_first_of(sorted(boards, key=lambda one: (one.area, one.size))):
            return Outcome(witness)
        if trouble:
            return Outcome(obstacle=trouble)
        least = f"at least {size_text((wide, wide))}"
        if not tries_every_size:
            return Outcome(cleared=(f"{name} of {least}",))
        can_be_shifted = self._dimensions == 2  # and no small shifted one was tried
        return Outcome(cleared=(f"{name} ({least} if shifted)" if can_be_shifted else name,))

    def _on_a_few_boards(self, kinds: Sequence[str]) -> Outcome:
        """All that can be done for a query that does not treat all places alike."""
        sides = range(1, _SMALL_SIDE + 1 + (self._dimensions == 2))
        finite = [kind for kind in kinds if kind != "plane"][:1]
        boards = [Board(kind, *(side,) * self._dimensions) for kind in finite for side in sides]
        with suppress(LimitError, TimeLimitError), time_limit(_SECONDS_FOR_SMALL_BOARDS):
            if witness := self._on_the_first_of(boards):
                return Outcome(witness)
        # On a wide grid, the check may only have given up on the number of neighbours.
        does_not = "cannot be shown to" if self._grid.is_wide else "does not"
        return Outcome(
            obstacle=(
                f"It {does_not} treat all places alike. With {option('size')} it can be decided "
                f"for one board.\n{self._why_not_local}"
            )
        )

    def _on_the_first_of(self, boards: Iterable[Board]) -> Witness | None:
        return next(filter(None, map(self._on_board, boards)), None)

    def _on_board(self, board: Board) -> Witness | None:
        condition = self.condition
        if condition and board.traits.walled:
            return self._between_walls(board, condition)
        if board.traits.endless:
            return self._on_a_tube(board)
        if condition:
            is_like_the_plane = not trouble_at_joins(condition.locality, board)
            if is_like_the_plane and (self._grid.is_wide or not condition.interior):
                return self._in_the_middle(board, condition)
            if not (board.traits.twisted or board.is_shifted or condition.locality.own_geometry):
                middle = middle_of(board, self._grid)  # on a torus, it stands for every cell
                near = [cell for cell in around([middle], condition.reach) if cell in board]
                return self._evaluated_on(board, near, condition.anchored_at(middle))
            has_room = min(board.size) >= self.roomy(board.kind).columns
            if condition.interior and has_room and board.area > _SMALL_AREA:
                return self._in_the_middle(board, condition)
        if board.area > limits.CLAIM_CELLS:
            raise LimitError(
                f"It has to be decided cell by cell, and the limit for that is "
                f"{limits.CLAIM_CELLS:,} cells. Try a smaller board."
            )
        return self._evaluated_on(board, board.cells(), {})

    def _on_a_tube(self, board: Board) -> Witness | None:
        """A tube is like a torus that is too long for the query to see round."""
        condition = self.condition
        why_not = trouble_at_joins(condition.locality, board) if condition else self._why_not_local
        if why_not:
            raise LimitError(
                f"It has to be decided cell by cell, and a {board.kind} has no end. Try a finite "
                f"board.\n{why_not}"
            )
        length = self.roomy("torus").columns
        witness = self._on_board(Board("torus", *(side or length for side in board.size)))
        return witness and witness._replace(world=replace(witness.world, board=board))

    def _in_the_middle(self, board: Board, condition: Condition) -> Witness | None:
        cell, diagrams = middle_of(board, self._grid), condition.interior
        if self._grid.is_wide:
            from life_logic.transition.bundles import smallest_at  # it needs NumPy

            found = (smallest_at(one, condition.counts, board, cell) for one in diagrams)
            return self._smallest_of(found, condition)
        worlds = (self.world_of(placed(one.smallest({}) or (), cell), board) for one in diagrams)
        world = min(worlds, key=_size, default=None)
        return None if world is None else Witness(world, condition.anchored_at(cell))

    def _between_walls(self, where: Board | str, condition: Condition) -> Witness | None:
        """On one walled board, or on any of a kind."""
        grid, reach = self._grid, condition.reach
        board = where if isinstance(where, Board) else None
        off_the_board = {Input(grid.origin, ON_BOARD): False}
        cases = [(one, one.smallest(off_the_board) is not None) for one in condition.anywhere]
        if grid.is_wide:
            from life_logic.transition.bundles import smallest_between_walls  # it needs NumPy

            by_counts = (
                smallest_between_walls(diagram, condition.counts, grid, reach, board, may_stray)
                for diagram, may_stray in cases
            )
            return self._smallest_of(by_counts, condition)
        boards = [board] if board else boards_of_every_shape(str(where), reach, self._dimensions)
        found = [
            (self.world_of(placed(facts, cell), there), cell)
            for diagram, may_stray in cases
            for there, cell, facts in occurrences(diagram, boards, may_stray)
        ]
        if not found:
            return None
        fewest = min(_size(world) for world, _ in found)

        def room(world: World, cell: Cell) -> tuple[bool, int]:
            return cell in world.board, sum(near in world.board for near in around([cell], reach))

        # Of the smallest, the one with the most room is the plainest.
        smallest = (one for one in found if _size(one[0]) == fewest)
        world, cell = max(smallest, key=lambda one: room(*one))
        return Witness(world, condition.anchored_at(cell))

    def _smallest_of(
        self, found: Iterable["Occurrence | None"], condition: Condition
    ) -> Witness | None:
        best = min(filter(None, found), key=lambda one: one.size, default=None)
        if best is None:
            return None
        return Witness(self.world_of(best.facts(), best.board), condition.anchored_at(best.cell))

    def _evaluated_on(self, board: Board, cells: list[Cell], known: Bindings) -> Witness | None:
        """The smallest witness with the known values, from the board's own clauses."""
        linked, best = replace(self.linked, board=board), None
        with managing(
            Input(*one) for one in product(cells, planes_read(linked, QUESTION))
        ) as manager:
            evaluator = on_one_board(linked, manager, lambda *one: manager.input(Input(*one)))
            tried = {manager.false}
            for bindings, truth in answers_given(known, evaluator):
                if truth not in tried:
                    heartbeat()
                    tried.add(truth)
                    world = self.world_of(manager.smallest(truth), board)
                    if best is None or _size(world) < _size(best.world):
                        best = Witness(world, bindings)
        return best

    def world_of(self, facts: Iterable[Input], board: Board) -> World:
        """The world in which just these inputs are true."""
        return world_where(facts, board, self.linked.rule, states_of(self.linked))


def _size(world: World) -> int:
    return world.population + sum(map(len, world.past))


def _is_square(size: tuple[int, ...]) -> bool:
    return len(set(size)) == 1
