"""Counting the objects that a pattern leaves behind, or that a rule makes."""

from collections import deque
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING

from life_logic import limits, resources
from life_logic.api.arguments import (
    ProgramLike,
    as_automaton,
    as_density,
    as_pair,
    as_program,
    as_rule_text,
    as_setup,
    resolved,
)
from life_logic.api.setup import Setup, empty_world
from life_logic.automaton import Automaton
from life_logic.census.batch import SoupSpecification
from life_logic.census.between import rules_between
from life_logic.errors import LifeLogicError, LimitError
from life_logic.files import as_path, check_writable
from life_logic.language.program import Program, reads_lists
from life_logic.wording import in_a_list, option, worded
from life_logic.world import PLANE, Rule, World
from life_logic.world.checks import as_text, at_least, whole_number

if TYPE_CHECKING:
    from life_logic.census.results import Census
    from life_logic.census.soups import Job

SURVEY_SOUPS = 100


@dataclass(frozen=True)
class SoupOptions:
    """The caller's options for the soups and where to run them, not yet checked."""

    soups: int | None
    generations: int | None = None
    size: tuple[int, ...] | None = None
    seed: int | None = None
    density: float | None = None
    store: str | PathLike[str] | None = None
    workers: int | None = None
    scheduler: str | None = None


def census(
    world: World | None = None,
    generations: int | None = None,
    *,
    soups: int | None = None,
    seed: int | None = None,
    size: tuple[int, int] | None = None,
    density: float | None = None,
    rule: Rule | str | None = None,
    grid: str | None = None,
    program: ProgramLike = None,
    store: str | PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> "Census":
    """Counts the objects that a world settles into, or that `soups` random soups do."""
    clauses = as_program(program)
    options = {
        "seed": seed,
        "density": density,
        "store": store,
        "workers": workers,
        "scheduler": scheduler,
    }
    check_one_subject(
        world is not None, soups, options | {"size": size, "rule": rule, "grid": grid}
    )
    if world is not None:
        return census_of_a_pattern(world, generations, clauses)
    soup_options = SoupOptions(soups, generations, size, seed, density, store, workers, scheduler)
    return _finished(census_job(as_setup(grid=grid, rule=rule), clauses, soup_options))[0]


def survey(
    min_rule: Rule | str,
    max_rule: Rule | str,
    generations: int | None = None,
    *,
    soups: int = SURVEY_SOUPS,
    seed: int | None = None,
    size: tuple[int, int] | None = None,
    density: float | None = None,
    grid: str | None = None,
    program: ProgramLike = None,
    store: str | PathLike[str] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list["Census"]:
    """A census of the same soups, with lifespans, for each rule from `min_rule` to `max_rule`."""
    options = SoupOptions(soups, generations, size, seed, density, store, workers, scheduler)
    return _finished(survey_job(min_rule, max_rule, grid, as_program(program), options))


def check_one_subject(has_a_pattern: bool, soups: object, for_soups: dict[str, object]) -> None:
    """Raise unless given exactly one of a pattern and soups, with soup options only for soups."""
    pattern, many = worded(cli="a PATTERN", python="a world"), option("soups")
    if has_a_pattern == (soups is not None):
        raise LifeLogicError(f"A census is of {pattern} or of {many}. Give one of the two.")
    given = [option(name) for name, value in for_soups.items() if value is not None]
    if has_a_pattern and given:
        raise LifeLogicError(f"Only a census of soups has a use for {in_a_list(given)}. Drop that.")


def census_of_a_pattern(world: World, generations: int | None, program: Program | None) -> "Census":
    resources.require_extra("A census", "llvmlite")
    from life_logic.census.results import Census
    from life_logic.census.tallying import tally_of_a_pattern

    world, automaton = resolved(world, program)
    tally, held = tally_of_a_pattern(world, automaton, _as_patience(generations))
    return Census(automaton, tally, held=held)


def census_job(setup: Setup, program: Program | None, options: SoupOptions) -> "Job":
    return _job([as_automaton(PLANE, _rule_for_soups(setup), program)], options)


def _rule_for_soups(setup: Setup) -> Rule:
    """The rule that the options give. `setup.size` is a soup's size here, so it is ignored."""
    empty = empty_world(replace(setup, size=None, board=None))
    if not empty.board.is_plane or setup.board not in (None, "plane"):
        raise LifeLogicError(
            f"The soups of a census run on the plane, not on a {setup.board or empty.board} "
            "board. Drop the board."
        )
    return empty.rule


def survey_job(
    min_rule: object,
    max_rule: object,
    grid: str | None,
    program: Program | None,
    options: SoupOptions,
) -> "Job":
    from life_logic.census.stepper import check_two_flat_states

    ends = [
        _rule_for_soups(as_setup(grid=grid, rule=as_rule_text(one))) for one in (min_rule, max_rule)
    ]
    for rule in ends:
        check_two_flat_states(as_automaton(PLANE, rule, program))
    if program and not reads_lists(program):
        raise LifeLogicError(
            f"{program.source} never reads the birth and survival lists, so every rule would be "
            "the same to it. Take a census of it instead."
        )
    automata = [as_automaton(PLANE, rule, program) for rule in rules_between(*ends)]
    return _job(automata, options, with_lifespans=True)


def _job(automata: list[Automaton], options: SoupOptions, with_lifespans: bool = False) -> "Job":
    """Builds the census job. Invalid options raise here, before any soup runs."""
    resources.require_extra("A census", "llvmlite")
    from life_logic.census.soups import Job
    from life_logic.census.stepper import stepper_for

    seed, size, density = options.seed, options.size, options.density
    store, workers, scheduler = options.store, options.workers, options.scheduler
    usual = SoupSpecification()
    specification = SoupSpecification(
        usual.seed if seed is None else _within(0, limits.CENSUS_SOUPS, seed, "The seed"),
        usual.size if size is None else _as_soup_size(size),
        usual.density if density is None else as_density(density),
        _as_patience(options.generations),
        with_lifespans,
    )
    if workers is not None and scheduler is not None:
        raise LifeLogicError(
            f"{option('workers')} and {option('scheduler')} contradict each other: a scheduler has "
            "its own workers. Give only one of them."
        )
    job = Job(
        tuple(automata),
        specification,
        _within(1, limits.CENSUS_SOUPS, options.soups, "The number of soups"),
        None if store is None else as_path(store),
        None if workers is None else _within(1, limits.WORKERS, workers, "The number of workers"),
        None if scheduler is None else as_text(scheduler, "A scheduler's address"),
    )
    if job.scheduler is not None and not job.scheduler.strip():
        raise LifeLogicError(f"{option('scheduler')} needs an address, like tcp://127.0.0.1:8786.")
    if job.store is not None:
        check_writable(job.store)
    for automaton in job.automata[0], job.automata[-1]:
        stepper_for(automaton)
    return job


def _finished(job: "Job") -> list["Census"]:
    from life_logic.census.soups import running_totals

    [(totals, _)] = deque(running_totals(job), maxlen=1)
    return job.censuses(totals)


def _as_patience(generations: int | None) -> int:
    if generations is None:
        return limits.CENSUS_GENERATIONS
    return _within(0, limits.CENSUS_MOST_GENERATIONS, generations, "The number of generations")


def _as_soup_size(size: object) -> tuple[int, int]:
    columns, rows = (
        _within(1, limits.SOUP_SIDE, side, "A side of a soup")
        for side in as_pair(size, "size of a soup")
    )
    return columns, rows


def _within(least: int, most: int, value: object, what: str) -> int:
    at_least(least, value, what)
    if (number := whole_number(value, what)) > most:
        raise LimitError(f"{what} is past the limit of {most:,} for a census. Use less.")
    return number
