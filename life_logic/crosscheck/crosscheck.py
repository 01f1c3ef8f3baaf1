"""Compares every cell of every generation with an oracle's trace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, repeat

from life_logic.crosscheck.explanation import cause_of, small_example, small_failure
from life_logic.crosscheck.oracles import Text, our_prolog
from life_logic.crosscheck.report import Crosscheck, Failure, board_named, cells_named
from life_logic.crosscheck.soups import coverage, neighbourhoods_in, soups_like, thorough_starts
from life_logic.crosscheck.trace import Oracle, Reference, Trace, is_flat_with_two_states
from life_logic.errors import LifeLogicError
from life_logic.progress import notify, report_generations
from life_logic.wording import counted, generations_option, option
from life_logic.world import World
from life_logic.world.neighbourhood import Neighbourhood

GENERATIONS = 32
GENERATIONS_OF_A_SOUP = 2

Named = tuple[str, World]
Case = tuple[str, World, Oracle]
"""A world with its name, and what to check it against."""

_CELLS_NAMED = 20


@dataclass(frozen=True)
class Plan:
    generations: int | None = None
    soups: int | None = 0
    """None for as many as it takes to hold every neighbourhood."""
    seed: int = 0

    @property
    def is_thorough(self) -> bool:
        return self.soups is None

    @property
    def count(self) -> int:
        return GENERATIONS if self.generations is None else self.generations


def against_our_prolog(
    worlds: Sequence[Named], fixtures: Sequence[Named], plan: Plan, ours: Reference, seconds: float
) -> list[Crosscheck]:
    """The `fixtures` are the worlds whose runs are recorded. No soup is."""
    cases = []
    for name, world in worlds:
        fixture = None if plan.soups else name_among(fixtures, world)
        cases.append((name, world, our_prolog(ours.automaton_for, world, fixture, seconds)))
    return list(checks(cases, cases[0][1:], plan, ours))


def name_among(worlds: Sequence[Named], world: World) -> str | None:
    return next((name for name, other in worlds if other == world), None)


def against_a_text(
    source: str, trace: Trace, count: int | None, name: str, ours: Reference
) -> Crosscheck:
    oracle = Text(source, trace)
    return _explained(judged(oracle, trace, count, name, ours), oracle, ours)


def checks(
    cases: Sequence[Case], for_soups: tuple[World, Oracle], plan: Plan, ours: Reference
) -> Iterator[Crosscheck]:
    """Checks each case, then soups like the given world, and explains the first difference.

    An error after that difference becomes a notice.
    """
    differs = False
    for name, world, oracle in cases:
        try:
            found = judged(oracle, oracle.trace(world, plan.count), plan.count, name, ours)
        except LifeLogicError as error:
            if not differs:
                raise
            notify(f"{name} could not be compared. {error}")
            continue
        yield found if differs else _explained(found, oracle, ours)
        differs = differs or found.differs
    if plan.soups != 0 and not differs:
        like, oracle = for_soups
        yield _explained(_on_soups(oracle, like, plan, ours), oracle, ours)


def judged(
    oracle: Oracle, trace: Trace, count: int | None, name: str, ours: Reference
) -> Crosscheck:
    """Compares the trace with our run.

    With no difference, raises if the trace stops before generation `count` (1 if None), unless it
    stops because the program gave no world.
    """
    last = trace.first + len(trace.generations) - 1
    wanted = max(1, last) if count is None else count
    found = Crosscheck(oracle.name, name, trace, range(trace.first, wanted + 1))
    if difference := ours.difference(trace):
        return replace(found, difference=difference)
    is_enough = last >= wanted and len(found.generations) > 0
    # A goal that fails after printing all its grids still counts as having answered.
    if trace.trouble and not (is_enough and trace.ending == "failed"):
        failure = _failure(oracle, trace, name, ours)
        if trace.ending not in ("failed", "threw", "odd", "shape"):
            raise LifeLogicError(failure.message)
        return replace(found, failure=failure)
    if not is_enough:
        held = trace.reading or counted(len(trace.generations), "generation")
        raise LifeLogicError(
            f"Too few grids: {oracle.name} has {held}, which does not reach generation "
            f"{max(wanted, trace.first)}. Supply more of it, or change {generations_option()}."
        )
    return found


def _on_soups(oracle: Oracle, like: World, plan: Plan, ours: Reference) -> Crosscheck:
    """The check of the first soup that differs, or else a summary of all with their coverage."""
    if oracle.boards == "the same world":
        raise LifeLogicError(
            f"{oracle.name} cannot be given a soup. Drop {option('soups')}, or call a program "
            "with Cells or Grid in its goal."
        )
    memory = ours.automaton_for(like.board, like.rule).memory
    count = max(GENERATIONS_OF_A_SOUP, memory + 1) if plan.generations is None else plan.generations
    seen, fails_when_extinct, summary = set[Neighbourhood](), False, None
    if plan.is_thorough:
        starts = thorough_starts(like, seen, oracle.boards, plan.seed)
    else:
        starts = zip(islice(soups_like(like, oracle.boards, plan.seed), plan.soups), repeat(count))
    for number, (soup, steps) in enumerate(starts, start=1):
        trace = oracle.trace(soup, steps)
        if plan.is_thorough and _fails_when_extinct(trace, ours):
            fails_when_extinct, steps = True, trace.first + len(trace.generations) - 1
        else:
            found = judged(oracle, trace, steps, f"soup {number}", ours)
            if found.differs:
                return found
            summary = found
        for generation in range(steps if is_flat_with_two_states(like) else 0):
            seen |= neighbourhoods_in(ours.after(soup, generation))
        report_generations(number)
    if summary is None:
        raise LifeLogicError(f"{oracle.name} gave no next generation for any soup.")
    return replace(
        summary,
        name=counted(number, "soup"),
        trace=replace(summary.trace, reading="", generations=()),
        coverage=coverage(seen, like) if is_flat_with_two_states(like) else None,
        fails_when_extinct=fails_when_extinct,
    )


def _fails_when_extinct(trace: Trace, ours: Reference) -> bool:
    """Whether it is right until nothing is left alive, and then fails: its way to end a run."""
    is_extinct = not ours.after(trace.world, trace.first + len(trace.generations)).cells
    return trace.trouble == "failed" and is_extinct and not ours.difference(trace)


def _explained(found: Crosscheck, oracle: Oracle, ours: Reference) -> Crosscheck:
    """Adds a small example and a diagnosis to a check that found a difference."""
    if not (found.difference and is_flat_with_two_states(found.difference.ours)):
        return found
    return replace(
        found,
        example=small_example(oracle, found.trace, found.difference, ours),
        cause=cause_of(oracle, found.trace, found.difference, ours),
    )


def _failure(oracle: Oracle, trace: Trace, name: str, ours: Reference) -> Failure:
    done = max(0, trace.first + len(trace.generations) - 1)
    where = f"after generation {done} of {name}" if done else f"on {name}"
    subject = "it" if trace.trouble == "has no answer set" else "the goal"
    message = f"{oracle.name}, {where}: {subject} {trace.trouble.rstrip('.')}."
    last = ours.after(trace.world, done)
    small = small_failure(oracle, last, ours)
    if small:
        alive = f"only {cells_named(small.cells, _CELLS_NAMED)}" if small.cells else "nothing"
        message += (
            f"\nIt does not succeed on {board_named(small.board)} with {alive} alive, either."
        )
        if trace.trouble == "failed" and not ours.after(small, 1).cells:
            message += " Nothing is alive after that, and setof and bagof fail on no solutions."
    return Failure(small or last, trace.trouble, message)
