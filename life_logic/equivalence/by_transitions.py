"""Compares two programs that treat all places alike, by the diagrams of their transitions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest
from typing import TYPE_CHECKING

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.equivalence.by_cells import NO_RUN_FOUND, difference_in_a_run
from life_logic.equivalence.counterexample import (
    Counterexample,
    Trial,
    judged_transition,
    tabulation_of,
)
from life_logic.equivalence.starts import (
    starts_covered,
    with_common_states,
    with_no_past,
    with_possible_pasts,
)
from life_logic.equivalence.verdict import Verdict
from life_logic.errors import LimitError
from life_logic.transition.bdd import Function, difference, managing
from life_logic.transition.boards import (
    KIND_NAMES,
    boards_of_every_shape,
    cut_down,
    middle_of,
    same_place,
    smallest_occurrence,
    trouble_at_joins,
    windows,
    without_joins,
)
from life_logic.transition.confirmation import WIDEST_COUNTED, is_confirmed_whole
from life_logic.transition.diagram import NEVER, Count, Input
from life_logic.transition.faults import check_one_state_each
from life_logic.transition.locality import ignores_joins
from life_logic.transition.transition import Transition, placed
from life_logic.wording import counted, in_a_list, worded
from life_logic.world import PLANE, Board, Cell, Grid
from life_logic.world.bit_planes import ALIVE, memory_planes, planes_of_state, state_planes
from life_logic.world.board import board_kind, kinds_for, size_text
from life_logic.world.cells import plus
from life_logic.world.grids import BITS
from life_logic.world.neighbourhood import all_neighbourhoods

if TYPE_CHECKING:
    from life_logic.transition.bundles import Occurrence

_SAME_CELLS_ALIVE = (
    "But one has states where the other has memory. It is proved that on the plane, from live\n"
    "cells alone, they keep the same cells alive in every generation."
)


def by_transitions(sides: tuple[Automaton, Automaton], where: Board | str | None) -> Verdict | str:
    """The verdict, or why this method cannot give one."""
    for side in sides:
        if side.locality.reach is None:
            return str(side.locality.reason)
    try:
        transitions = [judged_transition(side) for side in sides]
        for side, transition in zip(sides, transitions, strict=True):
            check_one_state_each(transition, side.program, side.rule)
        pair = _Pair(sides, with_common_states(transitions))
        verdict = _from_real_starts(pair, where)
    except LimitError as error:
        return str(error)
    if isinstance(verdict, str):
        return verdict
    if verdict.verdict == "equal":
        return replace(verdict, basis=_basis(transitions))
    if not pair.has_counts and _keep_the_same_cells_alive(*transitions):
        return replace(verdict, remark=_SAME_CELLS_ALIVE)
    return verdict


def _from_real_starts(pair: "_Pair", where: Board | str | None) -> Verdict | str:
    """The verdict, counting only differences that a run can reach from a start with no past."""
    found, needs_no_past = pair.verdict(where), False
    has_memory = any(side.locality.memory for side in pair.sides)
    if has_memory and (isinstance(found, str) or _has_a_past(found)):
        likely = replace(pair, transitions=with_possible_pasts(pair.transitions))
        found, needs_no_past = likely.verdict(where), True
    if isinstance(found, str):
        return found
    if found.counterexample and _has_a_past(found):
        return _in_a_run(pair, where, found.counterexample)
    covers = found.covers and found.covers + starts_covered(pair.sides, needs_no_past)
    return replace(found, covers=covers)


def _has_a_past(found: Verdict) -> bool:
    return bool(found.counterexample and found.counterexample.start.past)


def _in_a_run(pair: "_Pair", where: Board | str | None, hint: Counterexample) -> Verdict | str:
    """Looks for a real run that differs, near `hint`, whose past may be unreachable."""
    at_once = replace(pair, transitions=with_no_past(pair.transitions)).verdict(where)
    if isinstance(at_once, Verdict) and at_once.verdict == "different":
        return replace(at_once, covers="")  # to agree on the first step is not to be equal
    board = hint.start.board
    places = [(board, hint.cell)]
    if board.finite and not isinstance(where, Board):
        larger = Board(board.kind, *(side + 4 for side in board.size))
        places.append((larger, larger.cells()[larger.area // 2]))
    for each, cell in places:
        if found := difference_in_a_run(Trial(pair.sides, each), cell):
            return found
    return NO_RUN_FOUND


def _basis(transitions: Sequence[Transition]) -> str:
    is_whole = all(map(is_confirmed_whole, transitions))
    tried = "every neighbourhood" if is_whole else "seeded neighbourhoods"
    if any(one.grid.reach > WIDEST_COUNTED for one in transitions):
        tried += ", or at this range on seeded values of neighbour_count"
    return (
        "It rests on a decision diagram derived from each side's clauses,\nwhich pyDatalog "
        f"confirmed on {tried}."
    )


@dataclass(frozen=True)
class _Pair:
    """Two automata, with their transitions restricted to the starts that are compared."""

    sides: tuple[Automaton, Automaton]
    transitions: Sequence[Transition]

    @property
    def _reach(self) -> int:
        return max(side.locality.reach or 1 for side in self.sides)

    @property
    def _grid(self) -> Grid:
        """Of two grids, the one that has fewer kinds of board."""
        return min((one.grid for one in self.transitions), key=lambda grid: len(kinds_for(grid)))

    @property
    def has_counts(self) -> bool:
        return any(side.proofs_use_counts for side in self.sides)

    @property
    def _ignore_joins(self) -> bool:
        return all(ignores_joins(side.program) for side in self.sides)

    @property
    def _counts(self) -> list[Count]:
        return [count for one in self.transitions for count in one.counts]

    @property
    def _have_truth_tables(self) -> bool:
        are_near = not any(side.locality.reason or side.locality.memory for side in self.sides)
        are_near &= self.transitions[0].grid == self.transitions[1].grid
        return are_near and all(one.has_a_truth_table for one in self.transitions)

    @property
    def _agree_interior(self) -> bool:
        planes = zip_longest(*(one.interior for one in self.transitions), fillvalue=NEVER)
        if all(one == other for one, other in planes):
            return True
        # Two diagrams with counts can differ, and yet agree in every world.
        return self.has_counts and not self._smallest_at(PLANE, self._grid.origin)

    def verdict(self, where: Board | str | None) -> Verdict | str:
        return self._on_board(where) if isinstance(where, Board) else self._on_kind(where)

    def _on_kind(self, kind: str | None) -> Verdict | str:
        """Compares on every board of one kind; for None, on every kind that this method covers."""
        if interior := self._interior_difference(self._roomy(kind or "bounded")):
            return interior
        if kind and board_kind(kind).glued:
            if self._ignore_joins:
                at_edges = self._edge_difference(["bounded"])  # both treat a join as an edge
                return at_edges or self._equal(_all_of(kind))
            if trouble := self._join_trouble(self._roomy(kind)):
                return trouble
            return self._equal(_all_of(kind) + self._least_size())
        kinds = [kind] if kind else kinds_for(self._grid)
        if at_edges := self._edge_difference([k for k in kinds if board_kind(k).walled]):
            covers = "" if kind else self._covered(with_walls=False)
            return replace(at_edges, covers=covers)
        if kind:
            return self._equal(_all_of(kind))
        return replace(self._equal(self._covered(with_walls=True)), remark=self._about_joins())

    def _on_board(self, board: Board) -> Verdict | str:
        covers, is_walled = f"the board '{board}'", board.traits.walled
        has_room = self._interior_cell(board) is not None
        # With counts, the search between walls tries the interior too.
        looks_inside = has_room and not (is_walled and self.has_counts)
        if looks_inside and (interior := self._interior_difference(board)):
            return interior
        if is_walled:
            is_counted = self._have_truth_tables and not has_room
            cases = self._count_on(cut_down(board, self._reach)) if is_counted else None
            return self._difference_between_walls(board, board) or self._equal(covers, cases)
        if board.traits.glued and self._ignore_joins:
            found = self._difference_between_walls(without_joins(board), board)
            return found or self._equal(covers)
        if trouble := self._join_trouble(board):
            return trouble
        if self.has_counts and board.kind == "torus" and not board.is_shifted:
            found = self._shown(self._smallest_at(board, middle_of(board, self._grid)))
            return found or self._equal(covers)
        if not self._agree_interior:
            return "They differ on neighbourhoods that may not occur on so small a board."
        return self._equal(covers)

    def _equal(self, covers: str, cases: int | None = None) -> Verdict:
        if not self._have_truth_tables:
            unit = "columns and rows" if self.has_counts and self._reach > 1 else None
            distance = f"{self._reach} {unit}" if unit else counted(self._reach, "step")
            agreement = f"whatever lies within {distance} of a cell"
            if (states := min(one.states for one in self.transitions)) > 2:
                agreement += f", in any of {states} states"
        elif cases:
            agreement = f"on all {cases} neighbourhoods that can occur there"
        else:
            count = len(all_neighbourhoods(self._grid))
            agreement = f"on all {count} neighbourhoods of the {self._grid} grid"
        return Verdict("equal", covers=covers, agreement=agreement)

    def _roomy(self, kind: str) -> Board:
        if kind == "plane":
            return PLANE
        side = 2 * self._reach + 1
        columns = side + self._reach + 1 if board_kind(kind).leans else side
        return Board(kind, columns, side, side if self._grid.has_layers else 0)

    def _interior_cell(self, board: Board) -> Cell | None:
        """A cell with no edge or join within reach, or None if the board has none."""
        reach, others = self._reach, self._grid.dimensions - 1
        cell = (reach + 1 + board.indent(2 * reach + 1), *[reach + 1] * others)
        corners = (plus(cell, step) for step in product((-reach, reach), repeat=len(cell)))
        return cell if all(corner in board for corner in corners) else None

    def _interior_difference(self, board: Board) -> Verdict | None:
        one, other = self.transitions
        cell = self._interior_cell(board) or self._grid.origin
        if self.has_counts:
            return self._shown(self._smallest_at(board, cell))
        if self._agree_interior:
            return None
        chosen = difference(one.interior, other.interior).smallest({}) or set()
        return self._different(board, cell, placed(chosen, cell))

    def _edge_difference(self, kinds: list[str]) -> Verdict | None:
        if all(one.edge_effect == NEVER for one in self.transitions):
            return None
        if self.has_counts:
            return self._shown(self._smallest_between_walls(None)) if kinds else None
        shape = self._reach, self._grid.dimensions
        return self._difference_on([b for k in kinds for b in boards_of_every_shape(k, *shape)])

    def _difference_between_walls(self, walled: Board, stood_for: Board) -> Verdict | None:
        """Looks for a difference on a walled board, and shows it on one that acts like it."""
        if not self.has_counts:
            return self._difference_on([cut_down(walled, self._reach)], stood_for)
        found = self._smallest_between_walls(walled)
        return self._shown(found and replace(found, board=stood_for))

    def _difference_on(self, boards: list[Board], stood_for: Board | None = None) -> Verdict | None:
        """Looks for a difference among the neighbourhoods of these small walled boards."""
        one, other = self.transitions
        if not (found := smallest_occurrence(difference(one.anywhere, other.anywhere), boards)):
            return None
        board, cell, chosen = found
        if stood_for:
            board, cell = stood_for, same_place(cell, board, stood_for)
        return self._different(board, cell, placed(chosen, cell), self._missing_on(boards))

    def _smallest_at(self, board: Board, cell: Cell) -> "Occurrence | None":
        """The smallest world in which diagrams with counts differ at a cell that sees no wall."""
        from life_logic.transition.bundles import smallest_at  # it needs NumPy

        one, other = self.transitions
        return smallest_at(difference(one.interior, other.interior), self._counts, board, cell)

    def _smallest_between_walls(self, walled: Board | None) -> "Occurrence | None":
        """A world in which diagrams with counts differ, on one walled board or on any."""
        from life_logic.transition.bundles import smallest_between_walls  # it needs NumPy

        # With no edge effect, `interior` holds at a wall too, and asks nothing about it.
        one, other = (
            t.interior if t.edge_effect == NEVER else t.anywhere for t in self.transitions
        )
        return smallest_between_walls(
            difference(one, other), self._counts, self._grid, self._reach, walled, any_will_do=True
        )

    def _shown(self, found: "Occurrence | None") -> Verdict | None:
        return self._different(found.board, found.cell, found.facts()) if found else None

    def _missing_on(self, boards: list[Board]) -> Iterator[int]:
        """Each set of directions that leads off one of the boards."""
        steps = self._grid.steps
        for _, _, beyond in windows(set(steps.values()), boards):
            yield sum(BITS[way] for way in steps if steps[way] in beyond)

    def _count_on(self, board: Board) -> int:
        return sum(len(all_neighbourhoods(self._grid, m)) for m in self._missing_on([board]))

    def _different(
        self, board: Board, cell: Cell, facts: set[Input], missing: Iterable[int] = (0,)
    ) -> Verdict:
        """The verdict, once pyDatalog has replayed the world in which these inputs are true."""
        trial = Trial(self.sides, board)
        example = trial.counterexample([trial.world_of(facts)], cell)
        table = tabulation_of(self.transitions, missing) if self._have_truth_tables else None
        return Verdict("different", counterexample=example, tabulation=table)

    def _join_trouble(self, board: Board) -> str | None:
        troubles = (trouble_at_joins(side.locality, board) for side in self.sides)
        return next(filter(None, troubles), None)

    def _least_size(self) -> str:
        side = 2 * self._reach + 1
        is_needed = any(side.locality.tells_cells_apart for side in self.sides)
        size = size_text((side,) * self._grid.dimensions)
        return f" (at least {size} where edges are joined)" if is_needed else ""

    def _covered(self, with_walls: bool) -> str:
        kinds = [
            kind
            for kind in kinds_for(self._grid)
            if (with_walls or not board_kind(kind).walled)
            and not self._join_trouble(self._roomy(kind))
        ]
        is_all = all(kinds == kinds_for(one.grid) for one in self.transitions)
        if is_all and not self._least_size():
            return "every board"
        names = list(dict.fromkeys(name for kind, name in KIND_NAMES.items() if kind in kinds))
        any_joined = any(board_kind(kind).glued for kind in kinds)
        return in_a_list(names) + (self._least_size() if any_joined else "")

    def _about_joins(self) -> str:
        how = worded(
            cli=" To judge it on a torus, use --board torus.",
            python=' To judge it on a torus, use board="torus".',
            studio="",
        )
        for label, side in zip("AB", self.sides, strict=True):
            if own_geometry := side.locality.own_geometry:
                return (
                    f"{label} finds cells by their columns and rows ({own_geometry.place}),\n"
                    f"and that does not cross a join.{how}"
                )
        return ""


def _all_of(kind: str) -> str:
    return KIND_NAMES[kind] if kind == "plane" else f"every {kind} board"


def _keep_the_same_cells_alive(one: Transition, other: Transition) -> bool:
    """Whether a rule with states and one with memory provably keep the same cells alive.

    The proof holds on the plane. Take a cell that was last alive K generations ago to be in state K
    + 1. By induction: if the two worlds match in that way, then so do the next two.
    """
    with_memory, with_states = sorted((one, other), key=lambda transition: transition.states)
    states, planes = with_states.states, state_planes(with_states.states)
    remembers_too = any(asked.asks not in planes for asked in with_states.interior_inputs)
    if with_memory.states > 2 or not 2 < states <= limits.MEMORY + 2 or remembers_too:
        return False
    history, centre = [ALIVE, *memory_planes(states - 2)], one.grid.origin
    cells = {centre, *(asked.cell for asked in one.interior_inputs | other.interior_inputs)}
    inputs = {Input(cell, plane) for cell in cells for plane in (*planes, *history)}
    with managing(inputs | with_memory.interior_inputs) as manager:

        def as_planes(was_alive: list[Function]) -> list[Function]:
            found, not_since = dict.fromkeys(planes, manager.false), manager.true
            for ago, truth in enumerate(was_alive):
                for plane in planes_of_state(ago + 1):
                    found[plane] |= not_since & truth
                not_since &= ~truth
            return list(found.values())

        past = {cell: [manager.input(Input(cell, plane)) for plane in history] for cell in cells}
        matching = {
            Input(cell, plane): truth
            for cell in cells
            for plane, truth in zip(planes, as_planes(past[cell]), strict=True)
        }
        by_states = [
            manager.substituted(manager.function_of(d), matching) for d in with_states.interior
        ]
        alive_next = manager.function_of(with_memory.interior[0])
        return by_states == as_planes([alive_next, *past[centre][:-1]])
