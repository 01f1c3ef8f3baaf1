"""Shows what each clause of a program costs."""

from collections.abc import Sequence
from typing import overload

from life_logic.api.arguments import ProgramLike, as_generations, resolved
from life_logic.errors import LifeLogicError
from life_logic.profiling import Profile, Profiles, measure
from life_logic.world import World
from life_logic.world.checks import at_least


@overload
def profile(  # type: ignore[overload-overlap]  # a str is a sequence too
    world: World, generations: int = 1, *, program: ProgramLike = None
) -> Profile: ...


@overload
def profile(world: World, generations: int = 1, *, program: Sequence[ProgramLike]) -> Profiles: ...


def profile(
    world: World, generations: int = 1, *, program: ProgramLike | Sequence[ProgramLike] = None
) -> Profile | Profiles:
    """Each clause's calls, answers and steps on pyDatalog. A list of programs gives a list."""
    at_least(1, generations, "The number of generations to profile")
    count = as_generations(generations)
    if isinstance(program, str) or not isinstance(program, Sequence):
        return measure(*resolved(world, program), count)
    if not program:
        raise LifeLogicError("The list of programs is empty. Name one, or leave program out.")
    starts = [resolved(world, one) for one in program]  # so that a bad one is refused at once
    return Profiles(measure(start, automaton, count) for start, automaton in starts)
