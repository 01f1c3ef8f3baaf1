"""Equality of any two programs on one finite board: a pair of decision diagrams for each cell."""

from collections.abc import Iterable

from life_logic.datalog.rulebook import rulebook
from life_logic.language.names import GOAL
from life_logic.progress import heartbeat
from life_logic.proofs.counterexample import Trial
from life_logic.proofs.verdict import Verdict
from life_logic.transition.confirmation import disagreement
from life_logic.transition.derivation import on_one_board
from life_logic.transition.manager import managing
from life_logic.transition.transition import facts_round
from life_logic.wording import counted
from life_logic.world import Cell, World

_CELLS_AT_ONCE = 2_000  # that share their working, so that a large board needs little memory

Sample = tuple[World, list[frozenset[Cell]]]
"""A world, and what pyDatalog makes of it under each formulation."""


def by_cells(trial: Trial, samples: list[Sample]) -> Verdict:
    """The verdict for the trial's board. Each diagram must agree with the samples."""
    cells = trial.board.cells()
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        if found := difference_at(trial, cells[start : start + _CELLS_AT_ONCE], samples):
            return found
    return Verdict(
        "equal",
        covers=f"the board '{trial.board}'",
        agreement=f"on the fate of each of {counted(len(cells), 'cell')}, whatever is alive",
        basis=(
            "It rests on decision diagrams derived from each side's clauses for each cell,\nwhich "
            f"pyDatalog confirmed on {counted(len(samples), 'seeded world')}."
        ),
    )


def difference_at(trial: Trial, cells: Iterable[Cell], samples: Iterable[Sample]) -> Verdict | None:
    """For the first of these cells whose fates can differ, the smallest world where they do."""
    with managing() as manager:
        evaluators = [
            on_one_board(rulebook(trial.board, side.rule, side.program), manager)
            for side in trial.sides
        ]
        for cell in cells:
            heartbeat()
            one, other = fates = [evaluator.truth_of(GOAL, cell) for evaluator in evaluators]
            if one != other:
                start = trial.world_of(manager.diagram_of(one ^ other).smallest({}) or ())
                return Verdict("different", counterexample=trial.counterexample(start, cell))
            for world, results in samples:
                for side, fate, result in zip(trial.sides, fates, results, strict=True):
                    if manager.says(fate, facts_round(world, (0, 0))) != (cell in result):
                        raise disagreement(side.program, world, cell)
    return None
