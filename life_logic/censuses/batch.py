"""What a worker does with a batch of soups."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.censuses.law import compiling, law_for
from life_logic.censuses.lifespans import lifespans
from life_logic.censuses.recipe import Batch
from life_logic.censuses.settling import Patience, Run, settled
from life_logic.censuses.tally import Tally
from life_logic.censuses.tray import Tray, pitch_for
from life_logic.engines.compiled.engine import CompiledEngine
from life_logic.engines.compiled.threads import on_one_thread
from life_logic.formats.notation import parse_rule
from life_logic.language.program import Program
from life_logic.world import PLANE, Rule, World
from life_logic.world.packed import HEIGHT, WIDTH, Packer
from life_logic.world.soup import soup_array

_program = lru_cache(maxsize=4)(Program)


def tally_of(batch: Batch) -> Tally:
    rule, recipe = parse_rule(batch.rule)[0], batch.recipe
    automaton = Automaton.of(PLANE, rule, _program(batch.clauses, batch.source))
    law = law_for(automaton)
    with on_one_thread(), compiling():
        engine = CompiledEngine(automaton)
    tray = _tray_of_soups(batch, rule, law.memory)
    patience = Patience(recipe.generations, recipe.area + limits.SOUP_GROWTH)
    runs = settled(tray, batch.count, engine, law, patience)
    return tallied(
        runs, lifespans(tray, runs, engine) if recipe.with_lifespans else [], batch.first
    )


def _tray_of_soups(batch: Batch, rule: Rule, memory: int) -> Tray:
    recipe = batch.recipe
    seeds = map(recipe.seed_of, range(batch.first, batch.first + batch.count))
    slots, rows, columns = np.nonzero([soup_array(recipe.size, recipe.density, s) for s in seeds])
    # In the middle of a tile, a small soup wakes the fewest others.
    left, top = (
        max(0, room - side) // 2 for room, side in zip((WIDTH, HEIGHT), recipe.size, strict=True)
    )
    pitch = pitch_for(top + recipe.size[1], recipe.generations + limits.CENSUS_PERIOD)
    packer = Packer()
    packer.add_cells(left + columns, top + rows + slots * pitch)
    return Tray(World(PLANE, rule, packer.finish()), pitch, memory)


def tallied(runs: Sequence[Run], lives: Sequence[int], first: int = 0) -> Tally:
    """Of some runs in order, the one in slot 0 being the soup with this number."""
    outcomes, objects, samples = Counter[str](), Counter[str](), dict[str, int]()
    for run in reversed(runs):  # so that the first soup has the last word
        outcome = "died" if run.outcome == "settled" and not run.ash else run.outcome
        codes = [code for cluster in run.ash for code in cluster.apgcodes]
        outcomes[outcome] += 1
        objects.update(codes)
        samples.update(dict.fromkeys([outcome, *codes], first + run.slot))
    return Tally(outcomes, objects, samples, sum(lives), len(lives))
