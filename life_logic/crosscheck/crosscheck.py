"""Compares every cell of every generation with an oracle's trace."""

from dataclasses import replace
from itertools import islice

from life_logic.crosscheck.explanation import small_example, small_trouble, what_it_does
from life_logic.crosscheck.report import Crosscheck
from life_logic.crosscheck.soups import coverage, neighbourhoods_in, soups_like
from life_logic.crosscheck.trace import Oracle, Reference, Trace, is_flat_with_two_states
from life_logic.errors import LifeLogicError
from life_logic.progress import report_generations
from life_logic.wording import counted, generations_option, option
from life_logic.world import World, cell_text, in_reading_order
from life_logic.world.neighbourhood import Neighbourhood

_CELLS_NAMED = 20


def judged(
    oracle: Oracle, trace: Trace, count: int | None, name: str, ours: Reference
) -> Crosscheck:
    """Compares the trace with our run.

    With no difference, raises if the trace stops before generation `count` (1 if None).
    """
    last = trace.first + len(trace.generations) - 1
    wanted = max(1, last) if count is None else count
    found = Crosscheck(oracle.name, name, trace, range(trace.first, wanted + 1))
    if difference := ours.difference(trace):
        return replace(found, difference=difference)
    is_enough = last >= wanted and len(found.generations) > 0
    # A goal that fails after printing all its grids still counts as having answered.
    if trace.trouble and not (is_enough and trace.trouble == "failed"):
        raise _trouble(oracle, trace, name, ours)
    if not is_enough:
        held = trace.reading or counted(len(trace.generations), "generation")
        raise LifeLogicError(
            f"Too few grids: {oracle.name} has {held}, which does not reach generation "
            f"{max(wanted, trace.first)}. Supply more of it, or change {generations_option()}."
        )
    return found


def on_soups(
    oracle: Oracle, like: World, soups: int, seed: int, count: int, ours: Reference
) -> Crosscheck:
    """The check of the first soup that differs, or else a summary of all with their coverage."""
    if oracle.boards == "the same world":
        raise LifeLogicError(
            f"{oracle.name} cannot be given a soup. Drop {option('soups')}, or call a program "
            "with Cells or Grid in its goal."
        )
    seen: set[Neighbourhood] = set()
    for number, soup in enumerate(islice(soups_like(like, oracle.boards, seed), soups), start=1):
        found = judged(oracle, oracle.trace(soup, count), count, f"soup {number}", ours)
        if found.difference:
            return found
        for generation in range(count if is_flat_with_two_states(like) else 0):
            seen |= neighbourhoods_in(ours.after(soup, generation))
        report_generations(number)
    plain = replace(found.trace, reading="", generations=())
    name, held = counted(soups, "soup"), None
    if is_flat_with_two_states(like):
        held = coverage(seen, like)
    return replace(found, name=name, trace=plain, coverage=held)


def explained(found: Crosscheck, oracle: Oracle, ours: Reference) -> Crosscheck:
    """Adds a small example and a diagnosis to a check that found a difference."""
    assert found.difference
    if not is_flat_with_two_states(found.difference.ours):
        return found
    return replace(
        found,
        example=small_example(oracle, found.trace, found.difference, ours),
        cause=what_it_does(oracle, found.trace, found.difference, ours),
    )


def _trouble(oracle: Oracle, trace: Trace, name: str, ours: Reference) -> LifeLogicError:
    done = max(0, trace.first + len(trace.generations) - 1)
    where = f"after generation {done} of {name}" if done else f"on {name}"
    message = f"{oracle.name}, {where}: the goal {trace.trouble.rstrip('.')}."
    small = small_trouble(oracle, ours.after(trace.world, done), ours)
    if small:
        cells = in_reading_order(small.cells)
        listed = " ".join(map(cell_text, cells[:_CELLS_NAMED]))
        more = " ..." if len(cells) > _CELLS_NAMED else ""
        alive = f"only {listed}{more}" if cells else "nothing"
        board = f"a {small.board} board" if small.board.finite else "the plane"
        message += f"\nIt does not succeed on {board} with {alive} alive, either."
        if trace.trouble == "failed" and not ours.after(small, 1).cells:
            message += " Nothing is alive after that, and setof and bagof fail on no solutions."
        if small.population <= 1 and not (done or name.startswith("soup")):
            message += f" Do its arguments fit the {option('goal')} and the {option('cell_term')}?"
    return LifeLogicError(message)
