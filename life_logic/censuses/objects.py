"""Objects, and their canonical apgcodes."""

from functools import lru_cache
from typing import NamedTuple

from life_logic import limits
from life_logic.censuses.clusters import moment_of
from life_logic.censuses.law import Cycle, Law, Moment, cycle_from, shortest
from life_logic.censuses.separation import separated
from life_logic.formats.apgcode import shapes_text
from life_logic.progress import heartbeat
from life_logic.world import bounding_box

OVERSIZED = "ov_"
"""How a code starts if its object is too large for the shape to be written, as on Catagolue."""

_PHASES_KEPT, _CLUSTERS_KEPT = 2**12, 2**14
_LONGEST_OUTLINE_KEPT = 2**12


class Contents(NamedTuple):
    """What a cluster is made of."""

    apgcodes: tuple[str, ...]
    populations: tuple[int, ...]
    """In each generation of its period; none if it was too large to follow."""


def contents_of(outline: bytes, law: Law, longest: int) -> Contents | None:
    """The objects in a cluster, if it comes back within so many generations."""
    # Most ash is the same few clusters, again and again.
    find = _kept_contents if len(outline) <= _LONGEST_OUTLINE_KEPT else _contents
    return find(outline, law, longest)


def _contents(outline: bytes, law: Law, longest: int) -> Contents | None:
    cycle = cycle_from(moment_of(outline, law.memory), law, longest)
    if cycle is None:
        return None
    codes = (apgcode_of(part, law) for part in separated(cycle, law))
    return Contents(tuple(codes), tuple(map(len, cycle.phases)))


_kept_contents = lru_cache(maxsize=_CLUSTERS_KEPT)(_contents)


def apgcode_of(cycle: Cycle, law: Law) -> str:
    """The same in every phase and place, and in each orientation that the law cannot tell apart."""
    cycle = shortest(cycle, law.memory)
    kind = kind_of(cycle.period, any(cycle.displacement), len(cycle.phases[0]))
    boxes = filter(None, map(bounding_box, cycle.phases))
    if max(max(box.width, box.height) for box in boxes) > limits.OBJECT_SIDE:
        return OVERSIZED + kind
    shapes = (_least_text(_cornered(cycle.moment(t, law.memory)), law) for t in range(cycle.period))
    return f"x{kind}_{min(shapes, key=_rank)}"


def kind_of(period: int, moves: bool, population: int) -> str:
    """The part of a code that tells a spaceship, an oscillator and a still life apart."""
    if moves:
        return f"q{period}"
    return f"p{period}" if period > 1 else f"s{population}"


def _cornered(moment: Moment) -> Moment:
    left, top = min(next(filter(None, moment)))
    return tuple(frozenset((x - left, y - top) for x, y in cells) for cells in moment)


@lru_cache(maxsize=_PHASES_KEPT)
def _least_text(moment: Moment, law: Law) -> str:
    heartbeat()
    images = ([list(map(way.image, cells)) for cells in moment] for way in law.symmetries)
    return min(map(shapes_text, images), key=_rank)


def _rank(text: str) -> tuple[int, str]:
    return len(text), text
