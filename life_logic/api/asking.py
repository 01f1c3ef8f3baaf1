"""Asks pyDatalog about a world: what holds in it, why, and at what cost."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, overload

from life_logic import limits
from life_logic.api.arguments import ProgramLike, as_choice, as_generations, resolved
from life_logic.api.running import advanced
from life_logic.engines.choice import engine_for
from life_logic.engines.driver import generations_of
from life_logic.errors import LifeLogicError
from life_logic.files import as_path, read_text
from life_logic.language.check.relations import depth_read
from life_logic.world import World, cell_text
from life_logic.world.cells import as_cell
from life_logic.world.checks import as_text, at_least
from life_logic.world.world import check_dimensions

if TYPE_CHECKING:
    from life_logic.profiling import Profile, Profiles
    from life_logic.provenance.proof import Explanation
    from life_logic.queries.query import Answers

HelpersLike = str | PathLike[str]


def query(
    world: World,
    question: str,
    generations: int = 0,
    *,
    helpers: HelpersLike | Sequence[HelpersLike] = (),
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> "Answers":
    """The bindings that satisfy a question such as "is_born(Cell)" after `generations` steps."""
    from life_logic.queries.query import Helpers, answers, linked_with_question

    count = as_generations(generations)
    world, automaton = resolved(world, program)
    several = helpers if isinstance(helpers, list | tuple) else [helpers]
    texts = [Helpers(*text_and_source(one)) for one in several]
    # Link first, so that an error in the question is raised before a long run.
    linked = linked_with_question(automaton, as_text(question, "A question"), texts)
    chosen = engine_for(world, automaton, as_choice(engine, max_memory), count)
    # The question may read more past generations than the engine keeps for the program.
    steps = min(count, depth_read(linked.own, linked.own.flat))
    first, *rest = generations_of(advanced(world, chosen, count - steps), chosen, steps)
    past, world = first.past, first
    for later in rest:
        past, world = (world.states.alive, *past), later
    return answers(replace(world, past=past[: limits.MEMORY]), linked)


def text_and_source(helpers: object) -> tuple[str, str]:
    """Returns the helpers' text and source name. `helpers` is a path or a text of clauses."""
    if isinstance(helpers, str) and any(mark in helpers for mark in ("<=", ":-", "\n")):
        return helpers, "helpers"
    path = as_path(helpers, "Helpers, if not a text of clauses,")
    return read_text(path), path


def explain(
    world: World,
    cell: Sequence[int],
    generations: int = 1,
    *,
    depth: int = 0,
    program: ProgramLike = None,
    engine: str = "auto",
    max_memory: float = limits.HASHLIFE_MB,
) -> "Explanation":
    """Why a cell is alive or dead after `generations` steps, traced `depth` more steps back."""
    from life_logic.datalog.effort import check_range
    from life_logic.provenance.explain import explain_given, explain_next, steps_to_explain

    count, place = as_generations(generations), as_cell(cell)
    world, automaton = resolved(world, program)
    at_least(0, depth, "The depth")
    check_dimensions(place, world.rule)
    if place not in world.board:
        raise LifeLogicError(
            f"The cell {cell_text(place)} is off the {world.board} board. Pick one on it."
        )
    steps = steps_to_explain(count, depth)
    check_range(automaton.linked, "neighbour")
    # The engine does not run the last step: the proof gives its result.
    chosen = engine_for(world, automaton, as_choice(engine, max_memory), max(0, count - 1))
    if not count:
        return explain_given(world, place, automaton)
    first = advanced(world, chosen, count - steps)
    return explain_next(list(generations_of(first, chosen, steps - 1)), place, automaton)


@overload
def profile(  # type: ignore[overload-overlap]  # a str is a sequence too
    world: World, generations: int = 1, *, program: ProgramLike = None
) -> "Profile": ...


@overload
def profile(
    world: World, generations: int = 1, *, program: Sequence[ProgramLike]
) -> "Profiles": ...


def profile(
    world: World, generations: int = 1, *, program: ProgramLike | Sequence[ProgramLike] = None
) -> "Profile | Profiles":
    """Each clause's calls, answers and steps on pyDatalog. A list of programs gives a list."""
    from life_logic.profiling import Profiles, measure

    at_least(1, generations, "The number of generations to profile")
    count = as_generations(generations)
    if isinstance(program, str) or not isinstance(program, Sequence):
        return measure(*resolved(world, program), count)
    if not program:
        raise LifeLogicError("The list of programs is empty. Name one, or leave program out.")
    starts = [resolved(world, one) for one in program]  # so that a bad one is refused at once
    return Profiles(measure(start, automaton, count) for start, automaton in starts)
