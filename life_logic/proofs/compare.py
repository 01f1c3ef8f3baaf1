"""Are two formulations the same rule? Picks the strongest method that applies."""

from dataclasses import replace

from life_logic.errors import LifeLogicError, LimitError, TimeLimitError
from life_logic.progress import time_limit
from life_logic.proofs.by_cells import by_cells
from life_logic.proofs.by_sampling import Sampler
from life_logic.proofs.by_transitions import by_transitions
from life_logic.proofs.counterexample import Formulation, Trial
from life_logic.proofs.verdict import Verdict
from life_logic.transition.locality import locality
from life_logic.transition.naming import rule_computed
from life_logic.transition.plane import model_for
from life_logic.wording import option
from life_logic.world import PLANE, Board, Rule


def compare(
    first: Formulation, second: Formulation, where: Board | str | None, seconds: float
) -> Verdict:
    """Compare on one finite board, on every board of one kind, or on all."""
    if first.rule.grid != second.rule.grid:
        raise LifeLogicError(
            f"One is for the {first.rule.grid} grid and the other for the {second.rule.grid} grid. "
            f"Give both the same suffix, or use {option('grid')}."
        )
    states, rule = max(first.rule.states, second.rule.states), None
    sides = first.in_worlds_with(states), second.in_worlds_with(states)
    sampler = Sampler(sides)
    try:
        with time_limit(seconds):
            rule = _rule_of(first)
            found = _verdict(sides, where, sampler)
    except TimeLimitError:
        found = sampler.undecided(
            f"It ran out of time after {seconds:g} s. Allow more with {option('timeout')}."
        )
    return replace(found, sides=(first.name, second.name), grid=first.rule.grid, rule=rule)


def _verdict(
    sides: tuple[Formulation, Formulation], where: Board | str | None, sampler: Sampler
) -> Verdict:
    found = by_transitions(sides, where)
    if isinstance(found, Verdict):
        return found
    if where == "plane":
        for side in sides:
            model_for(PLANE, side.rule, side.program)  # refuses what cannot run there
    if not isinstance(where, Board):
        mend = f"With {option('size')} it can be decided for one board."
        return sampler.on_many_boards(where) or sampler.undecided(f"{found}\n{mend}")
    trial = Trial(sides, where)
    if different := sampler.on_one_board(trial):
        return different
    try:
        return by_cells(trial, sampler.samples)
    except LimitError as error:
        return sampler.undecided(f"{error} Try a smaller {option('size')}.")


def _rule_of(side: Formulation) -> Rule | None:
    if locality(side.program, side.rule).reach is None:
        return None
    try:
        return rule_computed(side.transition())
    except LimitError:
        return None
