"""Runs a batch of soups, or one pattern, and tallies what it settles into."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import inf

import numpy as np

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.census.arena import Arena, arena_of, pitch_for
from life_logic.census.batch import Batch, Tally
from life_logic.census.boards import objects_on_board, ships_on_torus
from life_logic.census.settling import Patience, PatternRun, lifespans, settled
from life_logic.census.stepper import Stepper, compiling, stepper_for
from life_logic.engines.circuit.threads import on_one_thread
from life_logic.engines.compiled import CompiledEngine
from life_logic.engines.driver import Engine
from life_logic.engines.repeats import run_to_a_repeat
from life_logic.errors import LifeLogicError
from life_logic.formats.notation import parse_rule
from life_logic.language.program import Program
from life_logic.wording import option
from life_logic.world import PLANE, Board, Rule, World
from life_logic.world.packed import HEIGHT, WIDTH, Packer
from life_logic.world.soup import soup_array

_program = lru_cache(maxsize=4)(Program)


def tally_of(batch: Batch) -> Tally:
    rule, specification = parse_rule(batch.rule)[0], batch.specification
    automaton = Automaton.of(PLANE, rule, _program(batch.clauses, batch.source))
    stepper = stepper_for(automaton)
    with on_one_thread(), compiling():
        engine = CompiledEngine(automaton)
    arena = _arena_of_soups(batch, rule, stepper.memory)
    patience = Patience(specification.generations, specification.area + limits.SOUP_GROWTH)
    runs = settled(arena, batch.count, engine, stepper, patience)
    return _tallied(
        runs, lifespans(arena, runs, engine) if specification.with_lifespans else [], batch.first
    )


def _arena_of_soups(batch: Batch, rule: Rule, memory: int) -> Arena:
    specification = batch.specification
    seeds = map(specification.seed_of, range(batch.first, batch.first + batch.count))
    slots, rows, columns = np.nonzero(
        [soup_array(specification.size, specification.density, s) for s in seeds]
    )
    # In the middle of a tile, a small soup wakes the fewest others.
    left, top = (
        max(0, room - side) // 2
        for room, side in zip((WIDTH, HEIGHT), specification.size, strict=True)
    )
    pitch = pitch_for(top + specification.size[1], specification.generations + limits.CENSUS_PERIOD)
    packer = Packer()
    packer.add_cells(left + columns, top + rows + slots * pitch)
    return Arena(World(PLANE, rule, packer.finish()), pitch, memory)


def _tallied(runs: Sequence[PatternRun], lives: Sequence[int], first: int = 0) -> Tally:
    """The tally of runs that are in slot order. `first` is the number of the soup in slot 0."""
    outcomes, objects, samples = Counter[str](), Counter[str](), dict[str, int]()
    for run in reversed(runs):  # so that the earliest soup ends up as the sample
        outcome = "died" if run.outcome == "settled" and not run.ash else run.outcome
        codes = [code for cluster in run.ash for code in cluster.apgcodes]
        outcomes[outcome] += 1
        objects.update(codes)
        samples.update(dict.fromkeys([outcome, *codes], first + run.slot))
    return Tally(outcomes, objects, samples, sum(lives), len(lives))


def tally_of_a_pattern(world: World, automaton: Automaton, generations: int) -> tuple[Tally, int]:
    """Returns the tally, and the number of objects that a finite board holds."""
    stepper, board = stepper_for(automaton), automaton.effective_board
    if board.traits.twisted:
        raise LifeLogicError(
            f"A census cannot follow objects across the twisted joins of a {board.kind} board. "
            f"Set {option('board')} to plane, torus or bounded."
        )
    if board.is_shifted or board.traits.endless:
        raise LifeLogicError(
            f"A census cannot follow objects on {automaton.board.in_words}. Give it the plane, "
            "a bounded board, or a torus with no shift."
        )
    with compiling():
        engine = CompiledEngine(automaton)
    if not board.finite:
        return _on_the_plane(world, generations, engine, stepper), 0
    return _on_a_board(world, board, generations, engine, stepper)


def _on_the_plane(world: World, generations: int, engine: Engine, stepper: Stepper) -> Tally:
    arena = arena_of(world, generations + limits.CENSUS_PERIOD, stepper.memory)
    patience = Patience(generations, 2 * world.population + limits.PATTERN_GROWTH)
    runs = settled(arena, 1, engine, stepper, patience)
    return _tallied(runs, lifespans(arena, runs, engine))


def _on_a_board(
    world: World, board: Board, generations: int, engine: Engine, stepper: Stepper
) -> tuple[Tally, int]:
    """Runs until the whole board repeats."""
    # Ships alone on a torus repeat shifted long before they have gone all the way round.
    for moved_too in [True, False] if board.traits.glued else [False]:
        repeat, _ = run_to_a_repeat(world, engine, moved_too, generations, inf)
        if repeat is None:
            break
        lifespan = repeat.first - world.generation
        if repeat.extinct:
            return Tally({"died": 1}, {}, {}, lifespan, 1), 0
        ash = engine.advance(world, lifespan)
        if any(repeat.displacement):
            codes = ships_on_torus(ash, repeat.period, stepper)
        else:
            codes = objects_on_board(ash, repeat.period, board, engine, stepper)
        if codes:
            objects = Counter(filter(None, codes))
            return Tally({"settled": 1}, objects, {}, lifespan, 1), codes.count(None)
    return Tally({"unsettled": 1}), 0
