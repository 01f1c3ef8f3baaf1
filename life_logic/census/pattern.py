"""The census of one pattern, on the plane or on a finite board."""

from collections import Counter
from math import inf

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.census.arena import arena_of
from life_logic.census.batch import tallied
from life_logic.census.boards import objects_on_board, ships_on_torus
from life_logic.census.results import Census
from life_logic.census.settling import Patience, lifespans, settled
from life_logic.census.stepper import Stepper, compiling, stepper_for
from life_logic.census.tally import Tally
from life_logic.engines.compiled import CompiledEngine
from life_logic.engines.driver import Engine
from life_logic.engines.repeats import run_to_a_repeat
from life_logic.errors import LifeLogicError
from life_logic.wording import option
from life_logic.world import Board, World


def census_of(world: World, automaton: Automaton, generations: int) -> Census:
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
        return Census(automaton, _on_the_plane(world, generations, engine, stepper))
    tally, held = _on_a_board(world, board, generations, engine, stepper)
    return Census(automaton, tally, held=held)


def _on_the_plane(world: World, generations: int, engine: Engine, stepper: Stepper) -> Tally:
    arena = arena_of(world, generations + limits.CENSUS_PERIOD, stepper.memory)
    patience = Patience(generations, 2 * world.population + limits.PATTERN_GROWTH)
    runs = settled(arena, 1, engine, stepper, patience)
    return tallied(runs, lifespans(arena, runs, engine))


def _on_a_board(
    world: World, board: Board, generations: int, engine: Engine, stepper: Stepper
) -> tuple[Tally, int]:
    """Returns the tally and the number of held objects. Runs until the whole board repeats."""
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
