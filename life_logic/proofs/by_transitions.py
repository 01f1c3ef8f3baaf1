"""Equality of two programs that treat all places alike: their decision diagrams are the same."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from life_logic.errors import LimitError
from life_logic.proofs.counterexample import Formulation, Trial
from life_logic.proofs.verdict import Verdict
from life_logic.transition.boards import (
    as_the_program_sees,
    boards_of_every_shape,
    cut_down,
    join_trouble,
    occurrences,
    windows,
)
from life_logic.transition.confirmation import is_confirmed_whole
from life_logic.transition.derivation import difference
from life_logic.transition.diagram import NEVER, Input
from life_logic.transition.geometry import ignores_joins
from life_logic.transition.locality import Locality, locality
from life_logic.transition.transition import Transition
from life_logic.wording import counted, in_a_list, worded
from life_logic.world import PLANE, Board, Cell
from life_logic.world.board import board_kind, kinds_for
from life_logic.world.grids import BITS, steps_of
from life_logic.world.neighbourhood import all_neighbourhoods


def by_transitions(
    sides: tuple[Formulation, Formulation], where: Board | str | None
) -> Verdict | str:
    """The verdict, or why this method cannot give one."""
    localities = [locality(side.program, side.rule) for side in sides]
    for found in localities:
        if found.reach is None:
            return str(found.reason)
    try:
        pair = _Pair(sides, localities, [side.transition() for side in sides])
        verdict = pair.on_board(where) if isinstance(where, Board) else pair.on_kind(where)
    except LimitError as error:
        return str(error)
    return verdict if isinstance(verdict, str) else replace(verdict, basis=pair.basis(verdict))


@dataclass(frozen=True)
class _Pair:
    sides: tuple[Formulation, Formulation]
    localities: Sequence[Locality]
    transitions: Sequence[Transition]

    @property
    def _reach(self) -> int:
        return max(found.reach or 1 for found in self.localities)

    @property
    def _grid(self) -> str:
        return self.transitions[0].grid

    @property
    def _are_local(self) -> bool:
        return not any(found.reason for found in self.localities)

    def on_kind(self, kind: str | None) -> Verdict | str:
        """On the boards of one kind and of any size; or, for None, on all that it can cover."""
        if inland := self._inland_difference(self._roomy(kind or "bounded")):
            return inland
        if kind and board_kind(kind).glued:
            if all(ignores_joins(side.program) for side in self.sides):
                at_edges = self._edge_difference(["bounded"])  # to them, a join is an edge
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

    def on_board(self, board: Board) -> Verdict | str:
        covers = f"the board '{board}'"
        if board.traits.walled:
            small = cut_down(board, self._reach)
            if self._has_room(small) and (inland := self._inland_difference(board)):
                return inland
            cases = None if self._has_room(small) else self._count_on([small])
            return self._difference_on([small], board) or self._equal(covers, cases)
        if self._has_room(board) and (inland := self._inland_difference(board)):
            return inland
        if all(as_the_program_sees(board, side.program) != board for side in self.sides):
            walled = cut_down(Board("bounded", board.columns, board.rows), self._reach)
            return self._difference_on([walled], board) or self._equal(covers)
        if trouble := self._join_trouble(board):
            return trouble
        if self.transitions[0].inland != self.transitions[1].inland:
            return "They differ on neighbourhoods that may not occur on so small a board."
        return self._equal(covers)

    def basis(self, verdict: Verdict) -> str:
        if verdict.verdict != "equal":
            return ""
        is_whole = all(map(is_confirmed_whole, self.transitions))
        return (
            "It rests on a decision diagram derived from each side's clauses,\nwhich pyDatalog "
            f"confirmed on {'every neighbourhood' if is_whole else 'seeded neighbourhoods'}."
        )

    def _equal(self, covers: str, cases: int | None = None) -> Verdict:
        if not self._are_local:
            agreement = f"whatever lies within {counted(self._reach, 'step')} of a cell"
        elif cases:
            agreement = f"on all {cases} neighbourhoods that can occur there"
        else:
            count = len(all_neighbourhoods(self._grid))
            agreement = f"on all {count} neighbourhoods of the {self._grid} grid"
        return Verdict("equal", covers=covers, agreement=agreement)

    def _roomy(self, kind: str) -> Board:
        side = 2 * self._reach + 1
        columns = side + self._reach + 1 if board_kind(kind).leans else side
        return PLANE if kind == "plane" else Board(kind, columns, side)

    def _has_room(self, board: Board) -> bool:
        return self._inland_cell(board) is not None

    def _inland_cell(self, board: Board) -> Cell | None:
        """A cell from which no edge and no join is in sight."""
        reach, row = self._reach, self._reach + 1
        column = reach + 1 + board.indent(row + reach)
        corners = [(column + x, row + y) for x in (-reach, reach) for y in (-reach, reach)]
        return (column, row) if all(corner in board for corner in corners) else None

    def _inland_difference(self, board: Board) -> Verdict | None:
        one, other = self.transitions
        if one.inland == other.inland:
            return None
        if self._are_local:
            cases = all_neighbourhoods(self._grid)
            fates = tuple((c, one.says(c)) for c in cases if one.says(c) != other.says(c))
            return Verdict("different", len(cases), neighbourhoods=fates)
        chosen = difference(one.inland, other.inland).smallest({}) or set()
        return self._shown(board, self._inland_cell(board) or (0, 0), chosen)

    def _edge_difference(self, kinds: list[str]) -> Verdict | None:
        if all(one.edge_effect == NEVER for one in self.transitions):
            return None
        return self._difference_on(
            [b for k in kinds for b in boards_of_every_shape(k, self._reach)]
        )

    def _difference_on(self, boards: list[Board], stood_for: Board | None = None) -> Verdict | None:
        """Among the neighbourhoods that occur on some small walled boards."""
        one, other = self.transitions
        if self._are_local:
            cases = [c for m in self._missing_on(boards) for c in all_neighbourhoods(self._grid, m)]
            fates = tuple((c, one.says(c)) for c in sorted(cases) if one.says(c) != other.says(c))
            return Verdict("different", len(cases), neighbourhoods=fates) if fates else None
        found = list(occurrences(difference(one.anywhere, other.anywhere), boards))
        if not found:
            return None
        board, cell, chosen = min(found, key=lambda one: (len(one[2]), -len(one[0].cells())))
        if stood_for:
            board, cell = stood_for, _same_place(cell, board, stood_for)
        return self._shown(board, cell, chosen)

    def _missing_on(self, boards: list[Board]) -> list[int]:
        """Each set of directions that leads off one of the boards."""
        steps = steps_of(self._grid)
        return [
            sum(BITS[way] for way in steps if steps[way] in beyond)
            for _, _, beyond in windows(set(steps.values()), boards)
        ]

    def _count_on(self, boards: list[Board]) -> int:
        return sum(len(all_neighbourhoods(self._grid, m)) for m in self._missing_on(boards))

    def _shown(self, board: Board, cell: Cell, chosen: set[Input]) -> Verdict:
        trial = Trial(self.sides, board)
        facts = (Input(cell[1] + one.row, cell[0] + one.column, one.asks) for one in chosen)
        return Verdict(
            "different", counterexample=trial.counterexample(trial.world_of(facts), cell)
        )

    def _join_trouble(self, board: Board) -> str | None:
        troubles = (join_trouble(side.program, side.rule, board) for side in self.sides)
        return next(filter(None, troubles), None)

    def _least_size(self) -> str:
        side = 2 * self._reach + 1
        is_needed = any(found.tells_cells_apart for found in self.localities)
        return f" (at least {side}x{side} where edges are joined)" if is_needed else ""

    def _covered(self, with_walls: bool) -> str:
        kinds = [
            kind
            for kind in kinds_for(self._grid)
            if (with_walls or not board_kind(kind).walled)
            and not self._join_trouble(self._roomy(kind))
        ]
        if kinds == kinds_for(self._grid) and not self._least_size():
            return "every board"
        names = list(dict.fromkeys(_NAMES[kind] for kind in sorted(kinds, key=list(_NAMES).index)))
        any_joined = any(board_kind(kind).glued for kind in kinds)
        return in_a_list(names) + (self._least_size() if any_joined else "")

    def _about_joins(self) -> str:
        how = worded(cli="--board torus", python='board="torus"')
        for label, found in zip("AB", self.localities, strict=True):
            if found.own_geometry:
                return (
                    f"{label} finds cells by their columns and rows ({found.own_geometry.place}),\n"
                    f"and that does not cross a join. To judge it on a torus, use {how}."
                )
        return ""


_NAMES = {
    "plane": "the plane",
    "bounded": "bounded boards",
    "honeycomb": "honeycombs",
    "torus": "tori",
    "klein": "Klein bottles",
    "klein-top": "Klein bottles",
    "cross": "cross-surfaces",
    "sphere": "spheres",
}


def _all_of(kind: str) -> str:
    return _NAMES[kind] if kind == "plane" else f"every {kind} board"


def _same_place(cell: Cell, small: Board, large: Board) -> Cell:
    """The cell of a large board that is as near to its edges as this one is to a cut-down one's."""
    column, row = cell[0] - small.indent(cell[1]), cell[1]
    if 2 * column > small.columns:
        column += large.columns - small.columns
    if 2 * row > small.rows:
        row += large.rows - small.rows
    return column + large.indent(row), row
