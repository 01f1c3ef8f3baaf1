"""Why a cell is alive or dead, from the clauses in force."""

from collections.abc import Sequence, Set
from dataclasses import replace
from functools import partial
from typing import cast

from life_logic import limits
from life_logic.datalog.model import NEXT_ALIVE
from life_logic.datalog.rulebook import Rulebook
from life_logic.errors import LimitError
from life_logic.language.clauses import Atom, Variable
from life_logic.language.program import Program
from life_logic.proofs.proof import Explanation, Proof
from life_logic.proofs.prover import Prover
from life_logic.transition.boards import as_the_program_sees
from life_logic.transition.locality import locality
from life_logic.transition.plane import model_for
from life_logic.wording import option
from life_logic.world import Cell, World
from life_logic.world.cells import around
from life_logic.world.grids import BITS, distance_on
from life_logic.world.neighbourhood import Neighbourhood

_NEIGHBOUR = Atom("neighbour", (Variable("Cell"), Variable("Direction"), Variable("Other")))


def steps_to_explain(generations: int, depth: int) -> int:
    """How many of a run's last steps an explanation of this depth opens."""
    if min(generations - 1, depth) > limits.PROOF_DEPTH:
        raise LimitError(
            f"A proof can go {limits.PROOF_DEPTH} further generations back, not {depth}. "
            f"Lower {option('depth')}."
        )
    return min(generations, depth + 1)


def explain_given(world: World, cell: Cell, program: Program | None) -> Explanation:
    """Explain a cell of a world that was not derived: it is a fact, or it is absent."""
    steps = _Steps([world], program)
    return steps.explanation(cell, world.generation, steps.prover(0, cell).proof(_alive(cell), {}))


def explain_next(run: Sequence[World], cell: Cell, program: Program | None) -> Explanation:
    """Explain a cell of the generation after some consecutive ones, back as far as the first."""
    steps = _Steps(run, program)
    try:
        (proof,) = steps.origin(len(run), cell)
    except RecursionError:
        raise LimitError(f"This proof is nested too deeply. Lower {option('depth')}.") from None
    return steps.explanation(cell, run[-1].generation + 1, proof)


def _reach_in(book: Rulebook) -> int | None:
    """How far the program looks on its board; None if it may look anywhere."""
    board = as_the_program_sees(book.board, book.program)
    found = locality(book.program, book.rule)
    strays = found.own_geometry or (found.looks_back and board.traits.twisted)
    return None if board.traits.glued and strays else found.reach


def _alive(cell: Cell) -> Atom:
    return Atom("alive", (cell,))


class _Steps:
    """A prover for each generation. Each is given only the cells that its questions can see."""

    def __init__(self, run: Sequence[World], program: Program | None) -> None:
        self._run = run
        self._models = [model_for(world.board, world.rule, program) for world in run]
        self._provers = [
            Prover(model, run[i].generation, partial(self._origin_of_fact, i))
            for i, model in enumerate(self._models)
        ]
        self._reach = _reach_in(self._models[0].rulebook)
        self._in_sight: list[set[Cell]] = [set() for _ in run]
        self._traced: set[tuple[int, Cell]] = set()

    def explanation(self, cell: Cell, generation: int, proof: Proof) -> Explanation:
        last = self._run[-1]
        found = self._models[-1].solve((_NEIGHBOUR,), {"Cell": cell})
        others = {BITS[str(row["Direction"])]: row["Other"] for row in found}
        shape = sum(bit for bit in others if others[bit] in last.cells)
        around_it = Neighbourhood(cell in last.cells, shape, 255 - sum(others))
        return Explanation(cell, generation, proof.holds, proof, around_it, last.rule.grid)

    def origin(self, index: int, cell: Cell) -> tuple[Proof, ...]:
        """The step that made a cell what it is in this generation; nothing if already told."""
        if index < 1 or (index, cell) in self._traced or cell not in self._run[0].board:
            return ()
        self._traced.add((index, cell))
        return (self.prover(index - 1, cell).proof(NEXT_ALIVE, {"Cell": cell}),)

    def _origin_of_fact(self, index: int, relation: str, cell: Cell) -> tuple[Proof, ...]:
        return self.origin(index - 1 if relation == "was_alive" else index, cell)

    def prover(self, index: int, cell: Cell) -> Prover:
        """The prover for a generation, made ready for questions about this cell."""
        world, sight = self._run[index], self._in_sight[index]
        if self._reach is not None:
            sight |= self._within_reach(index, cell, self._reach)
            cells, previous = (
                {c for c in sight if c in some} for some in (world.cells, world.previous)
            )
            world = replace(world, cells=cells, previous=previous)
        self._models[index].hand_over(world, sight)
        return self._provers[index]

    def _within_reach(self, index: int, cell: Cell, reach: int) -> Set[Cell]:
        board, model = self._run[index].board, self._models[index]
        found = {near for near in around([cell], reach) if near in board}
        across_joins = {cell}
        steps = distance_on(model.rulebook.rule.grid, (reach, -reach))  # to the farthest corner
        for _ in range(steps if board.traits.glued else 0):
            across_joins |= {
                cast(Cell, row["Other"])
                for each in across_joins
                for row in model.solve((_NEIGHBOUR,), {"Cell": each})
            }
        return found | across_joins
