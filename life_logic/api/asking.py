"""Asking about a world: any relation, and why a cell is alive."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from life_logic.api.arguments import ProgramLike, as_generations, as_program, as_world
from life_logic.api.running import advanced
from life_logic.driver import generations_of
from life_logic.engines.choice import engine_for
from life_logic.errors import LifeLogicError
from life_logic.language.clauses import Value
from life_logic.world import World, cell_text
from life_logic.world.cells import as_cell, as_text, at_least

if TYPE_CHECKING:
    from life_logic.proofs.proof import Explanation


def query(
    world: World,
    question: str,
    generations: int = 0,
    *,
    program: ProgramLike = None,
    engine: str = "auto",
) -> list[dict[str, Value]]:
    """The bindings under which a question such as "is_born(Cell)" holds, so many generations on."""
    from life_logic.analysis.query import answers, variables_of

    variables_of(as_text(question, "A question"))  # a slip shows before a long run
    count, clauses = as_generations(generations), as_program(program)
    chosen = engine_for(as_world(world), clauses, engine, count)
    if count:
        # Any question may use was_alive, though the engine keeps it only for a program that does.
        before = advanced(world, chosen, count - 1)
        world = replace(advanced(before, chosen, 1), previous=before.cells)
    return answers(world, question, clauses)


def explain(
    world: World,
    cell: Sequence[int],
    generations: int = 1,
    *,
    depth: int = 0,
    program: ProgramLike = None,
    engine: str = "auto",
) -> "Explanation":
    """Why a cell is alive or dead so many generations on, traced `depth` further ones back."""
    from life_logic.proofs.explain import explain_given, explain_next, steps_to_explain

    count, clauses, place = as_generations(generations), as_program(program), as_cell(cell)
    at_least(0, depth, "The depth")
    if place not in as_world(world).board:
        raise LifeLogicError(
            f"The cell {cell_text(place)} is off the {world.board} board. Pick one on it."
        )
    steps = steps_to_explain(count, depth)
    # The last step is never run: its proof says what it gives.
    chosen = engine_for(world, clauses, engine, max(0, count - 1))
    if not count:
        return explain_given(world, place, clauses)
    first = advanced(world, chosen, count - steps)
    return explain_next(list(generations_of(first, chosen, steps - 1)), place, clauses)
