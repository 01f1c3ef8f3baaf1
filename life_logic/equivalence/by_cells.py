"""Compares any two programs on one board, with a pair of decision diagrams for each cell."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from life_logic.equivalence.counterexample import Sample, Trial
from life_logic.equivalence.starts import asks_of_the_past, input_within, starts_covered
from life_logic.equivalence.verdict import Verdict
from life_logic.errors import LimitError, TimeLimitError
from life_logic.progress import heartbeat, time_limit
from life_logic.transition.bdd import Function, Manager, managing
from life_logic.transition.confirmation import disagreement
from life_logic.transition.derivation import fate_of, on_one_board
from life_logic.transition.diagram import Diagram, Input
from life_logic.transition.transition import facts_round
from life_logic.wording import counted
from life_logic.world import Cell, in_reading_order
from life_logic.world.bit_planes import ALIVE, memory_planes, state_in, state_planes
from life_logic.world.cells import plus

NO_RUN_FOUND = "They differ after some made-up pasts, but no run was found that has such a past."

_SECONDS_A_PATCH = 5
_CELLS_AT_ONCE = 2_000  # cells per BDD manager, so that a large board needs little memory


def by_cells(trial: Trial, samples: list[Sample]) -> Verdict:
    """The verdict for the trial's board. Each diagram must agree with the samples.

    Raises LimitError if it cannot tell.
    """
    cells = trial.board.cells()
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        if found := difference_at(trial, cells[start : start + _CELLS_AT_ONCE], samples):
            return found
    return Verdict(
        "equal",
        covers=f"the board '{trial.board}'{starts_covered(trial.sides)}",
        agreement=f"on the fate of each of {counted(len(cells), 'cell')}, whatever is alive",
        basis=(
            "It rests on decision diagrams derived from each side's clauses for each cell,\nwhich "
            f"pyDatalog confirmed on {counted(len(samples), 'seeded world')}."
        ),
    )


def difference_at(trial: Trial, cells: Iterable[Cell], samples: Iterable[Sample]) -> Verdict | None:
    """The verdict for the first of these cells on which the sides can differ, or None."""
    with managing() as manager:
        is_in = partial(input_within, manager, trial.states)
        planes = state_planes(trial.rule.states)
        evaluators = [on_one_board(linked, manager, is_in) for linked in trial.programs]
        for cell in cells:
            heartbeat()
            fates, faults = zip(*(fate_of(cell, one) for one in evaluators), strict=True)
            if (fault := faults[0] | faults[1]) != manager.false:
                world = trial.world_of(manager.smallest(fault))
                trial.next_of(world, [cell])  # raises: the cell has two states
                raise LimitError("How many states it has cannot be told.")
            if (differs := manager.differing(*fates)) != manager.false:
                return _shown(trial, manager.diagram_of(differs), cell)
            for world, results in (one for one in samples if one[0].rule == trial.rule):
                is_true = facts_round(world, trial.rule.grid.origin)
                for side, fate, result in zip(trial.sides, fates, results, strict=True):
                    lit = (
                        p for p, f in zip(planes, fate, strict=False) if manager.says(f, is_true)
                    )
                    if state_in(lit, trial.rule.states) != result.get(cell, 0):
                        raise disagreement(side.program, world, cell)
    return None


def _shown(trial: Trial, differs: Diagram, cell: Cell) -> Verdict:
    """A verdict with a run that differs at this cell. Raises LimitError if none is found."""
    facts = differs.smallest(dict.fromkeys(filter(asks_of_the_past, differs.inputs), False))
    if facts is not None:
        example = trial.counterexample([trial.world_of(facts)], cell)
        return Verdict("different", counterexample=example)
    if found := difference_in_a_run(trial, cell):
        return found
    raise LimitError(NO_RUN_FOUND)


def difference_in_a_run(trial: Trial, centre: Cell) -> Verdict | None:
    """Looks for a run in which two programs with memory diverge, by bounded model checking.

    The start is a small patch of unknown cells round `centre`. Each later generation is a decision
    diagram over them, so every start in the patch is tried at once. None does not rule a run out.
    """
    for patch, steps in _patches(trial, centre):
        found = None
        with suppress(LimitError, TimeLimitError), time_limit(_SECONDS_A_PATCH):
            found = _start_that_differs(trial, patch, steps)
        if found is not None:
            start = trial.world_of(found)
            if not (parting := trial.first_difference(start, steps)):
                raise disagreement(trial.sides[0].program, start, centre)
            return Verdict("different", counterexample=trial.counterexample(*parting))
    return None


def _patches(trial: Trial, centre: Cell) -> Iterator[tuple[list[Cell], int]]:
    """Yields ever larger patches, each with its number of steps. Larger ones get fewer."""
    before: list[Cell] = []
    for offsets, steps in (
        (range(-1, 2), trial.memory + 3),
        (range(-1, 3), trial.memory + 1),
        (range(-2, 3), 2),
    ):
        cells = (plus(centre, offset) for offset in product(offsets, repeat=len(centre)))
        patch = in_reading_order({cell for cell in cells if cell in trial.board})
        if patch != before:
            yield (before := patch), steps


def _start_that_differs(trial: Trial, patch: list[Cell], steps: int) -> set[Input] | None:
    inputs = [Input(cell, plane) for cell in patch for plane in state_planes(trial.states)]
    with managing(inputs) as manager:
        run = _SymbolicRun(trial, manager, patch, steps)
        for generation, cell in product(range(steps), patch):
            differs = manager.differing(*(run.fate(side, generation, cell) for side in (0, 1)))
            if differs != manager.false:
                return manager.smallest(differs)
    return None


class _SymbolicRun:
    """The first side's run, as BDDs over the start. It is the second's too until they diverge."""

    def __init__(self, trial: Trial, manager: Manager, patch: list[Cell], steps: int) -> None:
        self._trial, self._manager, self._patch = trial, manager, patch
        self._evaluators = [
            [on_one_board(linked, manager, partial(self._is_in, n)) for n in range(steps)]
            for linked in trial.programs
        ]

    def fate(self, side: int, generation: int, cell: Cell) -> list[Function]:
        """For each state plane, the condition under which a side puts the cell in it next."""
        heartbeat()
        return fate_of(cell, self._evaluators[side][generation])[0]

    def _is_in(self, generation: int, cell: Cell, plane: str) -> Function:
        false, past = self._manager.false, memory_planes(self._trial.memory)
        if plane in past:
            then = generation - 1 - past.index(plane)
            return self._is_in(then, cell, ALIVE) if then >= 0 else false
        if generation > 0:
            planes = state_planes(self._trial.sides[0].states)
            fate = self.fate(0, generation - 1, cell)
            return dict(zip(planes, fate, strict=True)).get(plane, false)
        if cell in self._patch:
            return input_within(self._manager, self._trial.states, cell, plane)
        return false
