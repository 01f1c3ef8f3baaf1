"""Objects, and their canonical apgcodes."""

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from life_logic import limits
from life_logic.census.clusters import moment_of, size_of
from life_logic.census.separation import separated
from life_logic.census.stepper import Cycle, Moment, Shape, Stepper, cycle_from, moved, shortest
from life_logic.formats.apgcode import shapes_text
from life_logic.progress import heartbeat
from life_logic.world import Cell
from life_logic.world.packed import Integers

OVERSIZED = "ov_"
"""The prefix of the code of an object too large to encode, as on Catagolue."""

_OBJECTS_KEPT, _CLUSTERS_KEPT = 2**12, 2**14
_LARGEST_KEPT = 256  # cells


class Contents(NamedTuple):
    """What a cluster is made of."""

    apgcodes: tuple[str, ...]
    populations: tuple[int, ...]
    """The population in each phase. Empty if the cluster was too large to follow."""


def contents_of(outline: bytes, stepper: Stepper, longest: int) -> Contents | None:
    """The objects in a cluster, or None if it is not seen to recur within `longest` generations."""
    if size_of(outline) > _LARGEST_KEPT:
        return _contents(moment_of(outline, stepper.memory), stepper, longest)
    return _kept_by_outline(outline, stepper, longest)


@lru_cache(maxsize=_CLUSTERS_KEPT)
def _kept_by_outline(outline: bytes, stepper: Stepper, longest: int) -> Contents | None:
    """Cached by outline, then by canonical orientation, since most ash is the same few clusters."""
    moment = moment_of(outline, stepper.memory)
    least = min(
        _cornered([sorted(map(way.image, cells)) for cells in moment]) for way in stepper.symmetries
    )
    return _kept_contents(tuple(map(frozenset, least)), stepper, longest)


def _cornered(layers: list[list[Cell]]) -> list[list[Cell]]:
    left, top = next(filter(None, layers))[0]
    return [[(column - left, row - top) for column, row in cells] for cells in layers]


def _contents(start: Moment, stepper: Stepper, longest: int) -> Contents | None:
    cycle = cycle_from(start, stepper, longest)
    if cycle is None:
        return None
    codes = (apgcode_of(part, stepper) for part in separated(cycle, stepper))
    return Contents(tuple(codes), tuple(map(len, cycle.phases)))


_kept_contents = lru_cache(maxsize=_CLUSTERS_KEPT)(_contents)


def apgcode_of(cycle: Cycle, stepper: Stepper) -> str:
    """The object's canonical apgcode: independent of phase, position and the rule's symmetries."""
    cycle = shortest(cycle, stepper.memory)
    if sum(map(len, cycle.phases)) > _LARGEST_KEPT:
        return _apgcode(cycle, stepper)
    left, top = min(next(filter(None, cycle.phases)))
    cornered = tuple(moved(phase, -left, -top) for phase in cycle.phases)
    return _kept_apgcode(Cycle(cornered, cycle.displacement), stepper)


def _apgcode(cycle: Cycle, stepper: Stepper) -> str:
    kind = kind_of(cycle.period, any(cycle.displacement), len(cycle.phases[0]))
    turns, texts = [np.transpose(way) for way in stepper.symmetries], []
    for generation in range(cycle.period):
        heartbeat()
        layers = list(map(_as_lines, cycle.moment(generation, stepper.memory)))
        if np.ptp(np.concatenate(layers, axis=1), axis=1).max() >= limits.OBJECT_SIDE:
            return OVERSIZED + kind
        texts += [shapes_text([turn @ cells for cells in layers]) for turn in turns]
    return f"x{kind}_{min(texts, key=lambda text: (len(text), text))}"


_kept_apgcode = lru_cache(maxsize=_OBJECTS_KEPT)(_apgcode)


def _as_lines(cells: Shape) -> Integers:
    return np.fromiter(chain.from_iterable(cells), np.int64).reshape(-1, 2).T


def kind_of(period: int, moves: bool, population: int) -> str:
    """The part of a code that tells a spaceship, an oscillator and a still life apart."""
    if moves:
        return f"q{period}"
    return f"p{period}" if period > 1 else f"s{population}"
