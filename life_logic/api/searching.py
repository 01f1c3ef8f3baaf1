"""Searching. The options are those of `life-logic search`."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from life_logic.api.arguments import ProgramLike, as_pair, as_setup, as_world, resolved
from life_logic.api.setup import Setup, empty_world
from life_logic.errors import LifeLogicError
from life_logic.search import questions
from life_logic.world import Rule, World
from life_logic.world.checks import listed

if TYPE_CHECKING:
    from life_logic.search.search import Findings, Search


class _Options(TypedDict, total=False):
    program: ProgramLike
    symmetry: str | Iterable[str]
    min_population: int | None
    max_population: int | None
    smallest: bool
    densest: bool
    count: int | None
    timeout: float | None
    on_found: Callable[[World], object]


def find_predecessor(
    world: World,
    generations: int = 1,
    *,
    margin: int | None = None,
    orphan: bool = False,
    **options: Unpack[_Options],
) -> "Findings":
    """Searches for a world that becomes exactly `world` after `generations` steps."""
    return findings_for(
        questions.Predecessor(as_world(world), generations, margin, orphan), **options
    )


def find_still_life(
    size: tuple[int, int],
    *,
    rule: Rule | str | None = None,
    grid: str | None = None,
    **options: Unpack[_Options],
) -> "Findings":
    """A pattern of at most this size that never changes."""
    plane_rule = rule_on_the_plane(as_setup(rule=rule, grid=grid))
    return findings_for(questions.Periodic(plane_rule, as_pair(size, "size")), **options)


def find_oscillator(
    size: tuple[int, int],
    period: int,
    *,
    rule: Rule | str | None = None,
    grid: str | None = None,
    **options: Unpack[_Options],
) -> "Findings":
    """A pattern of exactly this period, whose phases all fit one box of this size."""
    plane_rule = rule_on_the_plane(as_setup(rule=rule, grid=grid))
    return findings_for(questions.oscillator(plane_rule, as_pair(size, "size"), period), **options)


def find_spaceship(
    size: tuple[int, int],
    period: int,
    shift: Sequence[int],
    *,
    rule: Rule | str | None = None,
    grid: str | None = None,
    **options: Unpack[_Options],
) -> "Findings":
    """A pattern that moves by `shift` in exactly this period."""
    plane_rule = rule_on_the_plane(as_setup(rule=rule, grid=grid))
    return findings_for(
        questions.spaceship(plane_rule, as_pair(size, "size"), period, as_pair(shift, "shift")),
        **options,
    )


def rule_on_the_plane(setup: Setup) -> Rule:
    """The rule that the options give. Raises if its notation names a board."""
    world = empty_world(setup)
    if not world.board.is_plane:
        raise LifeLogicError(
            f"This search is on the plane, but the rule names a {world.board} board. "
            "Drop its suffix."
        )
    return world.rule


def search_for(
    question: questions.Question,
    program: ProgramLike = None,
    symmetry: str | Iterable[str] = (),
    **options: Any,
) -> "Search":
    """Builds a search without running it. Invalid questions and options raise here."""
    from life_logic.search.search import Search

    names = [symmetry] if isinstance(symmetry, str) else listed(symmetry, "The symmetries")
    _, automaton = resolved(question.blank, program)
    return Search(question, questions.SearchOptions(tuple(map(str, names)), **options), automaton)


def findings_for(
    question: questions.Question,
    on_found: Callable[[World], object] = lambda world: None,
    **options: Any,
) -> "Findings":
    """Run a search to its end."""
    if not callable(on_found):
        raise LifeLogicError(f"on_found must be a function, not {on_found!r:.60}.")
    search = search_for(question, **options)
    search.run(on_found)
    return search.findings()
