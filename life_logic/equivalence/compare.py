"""Are two formulations the same rule? Picks the strongest method that applies."""

from dataclasses import replace

from life_logic.automaton import Automaton
from life_logic.equivalence.blame.ranking import suspects
from life_logic.equivalence.by_cells import NO_RUN_FOUND, by_cells
from life_logic.equivalence.by_sampling import Sampler
from life_logic.equivalence.by_transitions import by_transitions
from life_logic.equivalence.counterexample import Trial
from life_logic.equivalence.diagnosis import diagnosed, rule_of
from life_logic.equivalence.verdict import Verdict
from life_logic.errors import LifeLogicError, LimitError, TimeLimitError
from life_logic.progress import time_limit
from life_logic.transition.boards import any_board
from life_logic.transition.told_counts import about_told_counts, is_told_counts
from life_logic.transition.walls import stops_at_a_join
from life_logic.wording import allow_more_time, option
from life_logic.world import PLANE, Board, Grid
from life_logic.world.board import board_kind, kinds_for


def compare(
    first: Automaton, second: Automaton, where: Board | str | None, seconds: float
) -> Verdict:
    """Compare on one finite board, on every board of one kind, or on all."""
    sides, rule = (first, second), None
    _check_alike(first.rule.grid, second.rule.grid)
    for side in sides:
        _check_has_the_board(side.rule.grid, where)
    sampler = Sampler(sides)
    try:
        with time_limit(seconds):
            rule = rule_of(first)
            found = diagnosed(_verdict(sides, where, sampler), sides, where)
            if found.counterexample:
                found = replace(found, blame=suspects(found.counterexample, sides))
    except TimeLimitError:
        found = sampler.undecided(f"It ran out of time after {seconds:g} s. {allow_more_time()}")
    except LimitError as error:
        if not any(side.proofs_use_counts for side in sides):
            raise
        found = sampler.undecided(str(error))  # pyDatalog could not try even a small board
    remarks = found.remark, _about_walls(sides, where), _about_the_replay(found, sides)
    return replace(found, remark="\n".join(filter(None, remarks)), grid=first.rule.grid, rule=rule)


def _check_alike(one: Grid, other: Grid) -> None:
    """Two grids may differ in a cell's neighbours, as long as they have the same cells."""
    if (one.dimensions, one.has_hexagons) != (other.dimensions, other.has_hexagons):
        raise LifeLogicError(
            f"One is for the {one} grid and the other for the {other} grid, whose cells have "
            "another shape. Compare two for the same cells. A rule string takes its grid from its "
            f"suffix, or else from {option('grid')}."
        )


def _check_has_the_board(grid: Grid, where: Board | str | None) -> None:
    kind = where.kind if isinstance(where, Board) else where
    is_shifted = isinstance(where, Board) and where.is_shifted
    if kind and not grid.has_shapes and (kind not in kinds_for(grid) or is_shifted):
        raise LifeLogicError(
            f"The {grid} grid has no {'shifted ' * is_shifted}{kind} board. Use "
            f"{', '.join(kinds_for(grid))}."
        )


def _about_the_replay(found: Verdict, sides: tuple[Automaton, Automaton]) -> str:
    widest = max((side.rule.grid for side in sides), key=lambda grid: grid.neighbours)
    return about_told_counts(widest) if found.counterexample and is_told_counts(widest) else ""


def _verdict(
    sides: tuple[Automaton, Automaton], where: Board | str | None, sampler: Sampler
) -> Verdict:
    if isinstance(where, Board) and where.traits.endless:
        for side in sides:
            side.on(where).model()  # refuses what cannot run there
    found = by_transitions(sides, where)
    if where == "plane" and not (isinstance(found, Verdict) and found.verdict == "equal"):
        for side in sides:
            side.on(PLANE).check_can_run()
    if isinstance(found, Verdict):
        return found
    if not isinstance(where, Board):
        if found != NO_RUN_FOUND:
            found += f"\nWith {option('size')} it can be decided for one board."
        return sampler.on_many_boards(where) or sampler.undecided(found)
    trial = Trial(sides, where)
    if different := sampler.on_one_board(trial):
        return different
    if not where.finite:
        return sampler.undecided(f"{found}\nOn a finite board it can be decided cell by cell.")
    try:
        return by_cells(trial, sampler.samples)
    except LimitError as error:
        mend = "" if str(error) == NO_RUN_FOUND else " Try a smaller board."
        return sampler.undecided(f"{error}{mend}")


def _about_walls(sides: tuple[Automaton, Automaton], where: Board | str | None) -> str:
    """A remark for each side that takes this board's joins for walls, and so cannot run on it."""
    if not isinstance(where, Board):
        if not (where and board_kind(where).glued):
            return ""
        where = any_board(where, sides[0].rule.grid.dimensions)
    return "\n".join(
        f"{label} takes the joins for walls ({place}), so a run of it on this board is refused."
        for label, side in zip("AB", sides, strict=True)
        if (place := stops_at_a_join(side.program, side.rule, where))
    )
