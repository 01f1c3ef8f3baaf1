"""Objects, and what they are called: a canonical apgcode, and for the common ones a name."""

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
from life_logic.world import SQUARE, Cell, Grid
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


def name_of(apgcode: str, grid: Grid) -> str | None:
    """The object's common name, or None. The names apply only on the square grid."""
    return NAMES.get(apgcode) if grid == SQUARE else None


NAMES = {
    # Still lifes
    "xs4_33": "block",
    "xs4_252": "tub",
    "xs5_253": "boat",
    "xs6_696": "beehive",
    "xs6_356": "ship",
    "xs6_25a4": "barge",
    "xs6_39c": "aircraft carrier",
    "xs6_bd": "snake",
    "xs7_2596": "loaf",
    "xs7_25ac": "long boat",
    "xs7_178c": "eater 1",
    "xs7_3lo": "long snake",
    "xs8_6996": "pond",
    "xs8_69ic": "mango",
    "xs8_25ak8": "long barge",
    "xs8_35ac": "long ship",
    "xs8_3pm": "shillelagh",
    "xs8_178k8": "tub with tail",
    "xs8_312ko": "canoe",
    "xs8_32qk": "hook with tail",
    "xs9_31ego": "integral sign",
    "xs9_4aar": "hat",
    "xs9_25ako": "very long boat",
    "xs9_178ko": "trans-boat with tail",
    "xs9_178kc": "cis-boat with tail",
    "xs10_g8o652z01": "boat-tie",
    "xs10_35ako": "very long ship",
    "xs10_69ar": "loop",
    "xs10_32qr": "block on table",
    "xs11_g8o652z11": "boat tie ship",
    "xs11_g0s453z11": "elevener",
    "xs12_g8o653z11": "ship-tie",
    "xs12_raar": "table on table",
    "xs14_g88m952z121": "half-bakery",
    "xs14_69bqic": "paperclip",
    "xs14_g88b96z123": "big S",
    "xs14_69bo8a6": "fourteener",
    "xs15_354cgc453": "moose antlers",
    "xs16_g88m996z1221": "bi-pond",
    "xs16_69egmiczx1": "scorpion",
    "xs18_rhe0ehr": "dead spark coil",
    # Oscillators
    "xp2_7": "blinker",
    "xp2_7e": "toad",
    "xp2_318c": "beacon",
    "xp2_2a54": "clock",
    "xp2_31ago": "bipole",
    "xp2_g0k053z11": "tripole",
    "xp2_0g0k053z32": "quadpole",
    "xp2_rhewehr": "spark coil",
    "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401": "pulsar",
    "xp4_37bkic": "mold",
    "xp5_idiidiz01w1": "octagon 2",
    "xp6_ccb7w66z066": "unix",
    "xp8_gk2gb3z11": "figure eight",
    "xp8_g3jgz1ut": "blocker",
    "xp14_j9d0d9j": "tumbler",
    "xp15_4r4z4r4": "pentadecathlon",
    "xp30_w33z8kqrqk8zzzx33": "trans-queen bee shuttle",
    "xp30_w33z8kqrqk8zzzw33": "cis-queen bee shuttle",
    # Spaceships
    "xq4_153": "glider",
    "xq4_6frc": "lightweight spaceship",
    "xq4_27dee6": "middleweight spaceship",
    "xq4_27deee6": "heavyweight spaceship",
}
