"""Searching. The options are those of `life-logic search`."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from life_logic.api.arguments import ProgramLike, as_pair, as_program, as_setup, as_world
from life_logic.search import questions
from life_logic.world import Rule, World
from life_logic.world.cells import listed

if TYPE_CHECKING:
    from life_logic.search.findings import Findings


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
    """A world that becomes exactly this one in so many generations."""
    return _answered(questions.Predecessor(as_world(world), generations, margin, orphan), **options)


def find_still_life(
    size: tuple[int, int],
    *,
    rule: Rule | str | None = None,
    grid: str | None = None,
    **options: Unpack[_Options],
) -> "Findings":
    """A pattern of at most this size that never changes."""
    law = questions.rule_on_the_plane(as_setup(rule=rule, grid=grid))
    return _answered(questions.Periodic(law, as_pair(size, "size")), **options)


def find_oscillator(
    size: tuple[int, int],
    period: int,
    *,
    rule: Rule | str | None = None,
    grid: str | None = None,
    **options: Unpack[_Options],
) -> "Findings":
    """A pattern of exactly this period, whose phases all fit one box of this size."""
    law = questions.rule_on_the_plane(as_setup(rule=rule, grid=grid))
    return _answered(questions.oscillator(law, as_pair(size, "size"), period), **options)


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
    law = questions.rule_on_the_plane(as_setup(rule=rule, grid=grid))
    return _answered(
        questions.spaceship(law, as_pair(size, "size"), period, as_pair(shift, "shift")), **options
    )


def _answered(
    question: questions.Question,
    program: ProgramLike = None,
    symmetry: str | Iterable[str] = (),
    on_found: Callable[[World], object] = lambda world: None,
    **wishes: Any,
) -> "Findings":
    from life_logic.search.inquiry import Inquiry
    from life_logic.search.wishes import Wishes

    names = [symmetry] if isinstance(symmetry, str) else listed(symmetry, "The symmetries")
    inquiry = Inquiry(question, Wishes(tuple(map(str, names)), **wishes), as_program(program))
    inquiry.run(on_found)
    return inquiry.findings()
