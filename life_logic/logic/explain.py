"""Why a cell is alive or dead, from the clauses in force."""

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial
from typing import cast

from life_logic import limits
from life_logic.errors import LifeLogicError, LimitError
from life_logic.logic.engine import NEXT_ALIVE, DatalogEngine
from life_logic.logic.locality import locality
from life_logic.logic.program import Program
from life_logic.logic.proof import Explanation, Proof
from life_logic.logic.prover import Prover
from life_logic.syntax.clauses import Atom, Variable
from life_logic.world import Box, Cell, World, cell_text
from life_logic.world.neighbourhood import Neighbourhood
from life_logic.world.shapes import BITS

_NEIGHBOUR = Atom("neighbour", (Variable("Cell"), Variable("Direction"), Variable("Other")))


def steps_to_explain(generations: int, depth: int) -> int:
    """How many of a run's last steps an explanation of this depth opens."""
    if min(generations - 1, depth) > limits.PROOF_DEPTH:
        raise LimitError(
            f"A proof can go {limits.PROOF_DEPTH} further generations back, not {depth}. "
            "Lower --depth."
        )
    return min(generations, depth + 1)


def explain(run: Sequence[World], cell: Cell, program: Program | None = None) -> Explanation:
    """Explain a cell of the last of some consecutive generations, back as far as the first."""
    last = run[-1]
    if cell not in last.board:
        raise LifeLogicError(
            f"The cell {cell_text(cell)} is off the {last.board} board. Pick one on it."
        )
    steps = _Steps(run, program)
    if len(run) > 1:
        try:
            (proof,) = steps.origin(len(run) - 1, cell)
        except RecursionError:
            raise LimitError("This proof is nested too deeply. Lower --depth.") from None
    else:
        proof = steps.prover(0, cell).proof(Atom("alive", (cell,)), {})
    before = max(0, len(run) - 2)
    return Explanation(
        cell, last.generation, proof.holds, proof, steps.neighbourhood(before, cell), last.rule.grid
    )


class _Steps:
    """A prover for each generation. Each is given only the cells that its questions can see."""

    def __init__(self, run: Sequence[World], program: Program | None) -> None:
        self._run = run
        self._engines = [
            DatalogEngine(world.board, world.rule, program) for world in run[: max(1, len(run) - 1)]
        ]
        self._provers = [
            Prover(engine, run[i].generation, partial(self._origin_of_fact, i))
            for i, engine in enumerate(self._engines)
        ]
        self._reach = locality(self._engines[0].rulebook.program).reach
        self._in_sight: list[set[Cell]] = [set() for _ in run]
        self._traced: set[tuple[int, Cell]] = set()

    def origin(self, index: int, cell: Cell) -> tuple[Proof, ...]:
        """The step that made a cell what it is in this generation; nothing if already told."""
        if index < 1 or (index, cell) in self._traced or cell not in self._run[0].board:
            return ()
        self._traced.add((index, cell))
        return (self.prover(index - 1, cell).proof(NEXT_ALIVE, {"Cell": cell}),)

    def _origin_of_fact(self, index: int, relation: str, cell: Cell) -> tuple[Proof, ...]:
        return self.origin(index - (relation == "was_alive"), cell)

    def prover(self, index: int, cell: Cell) -> Prover:
        """The prover for a generation, made ready for questions about this cell."""
        world, sight = self._run[index], self._in_sight[index]
        if self._reach is not None:
            sight |= self._within_reach(index, cell, self._reach)
            cells, previous = (
                {c for c in sight if c in some} for some in (world.cells, world.previous)
            )
            world = replace(world, cells=cells, previous=previous)
        self._engines[index].hand_over(world, sight)
        return self._provers[index]

    def neighbourhood(self, index: int, cell: Cell) -> Neighbourhood:
        cells = self._run[index].cells
        found = self._engines[index].solver.solve((_NEIGHBOUR,), {"Cell": cell})
        others = {BITS[str(row["Direction"])]: row["Other"] for row in found}
        return Neighbourhood(
            cell in cells, sum(bit for bit in others if others[bit] in cells), 255 - sum(others)
        )

    def _within_reach(self, index: int, cell: Cell, reach: int) -> Set[Cell]:
        if not self._run[index].board.finite:
            return set(Box(*cell, 1, 1).widened(reach).cells())
        solver, found = self._engines[index].solver, {cell}
        for _ in range(reach):
            found |= {
                cast(Cell, row[far])
                for near, far in (("Cell", "Other"), ("Other", "Cell"))
                for each in found
                for row in solver.solve((_NEIGHBOUR,), {near: each})
            }
        return found
