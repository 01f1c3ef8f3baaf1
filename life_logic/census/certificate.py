"""Proves that patterns have settled for good, and finds their objects.

A pattern has settled if each of its clusters comes back, in place or moved, and no moving one will
ever come near another. Then nothing new can happen, however long it runs.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from life_logic.census.arena import Arena, envelope_of
from life_logic.census.clusters import (
    REACH,
    Clusters,
    Marks,
    Snapshot,
    clusters_of,
)
from life_logic.census.objects import OVERSIZED, Contents, contents_of, kind_of
from life_logic.census.stepper import Stepper
from life_logic.engines.driver import Engine
from life_logic.progress import heartbeat
from life_logic.world.packed import Integers, PackedCells

Ash = list[Contents]
"""All that a pattern has settled into, cluster by cluster."""

_PAIRS_AT_ONCE = 2**18
_MOST_FRAMES_KEPT = 4  # a longer window is computed twice, to save memory


class Motion(NamedTuple):
    """The period and the displacement of each cluster."""

    periods: Integers
    """0 for a cluster that did not recur."""
    shifts: Integers
    """Indexed [axis, cluster]."""


def certified(
    arena: Arena, slots: Sequence[int], window: int, engine: Engine, stepper: Stepper
) -> dict[int, Ash]:
    """The ash of each slot that `window` generations prove to have settled."""
    clusters, start, motion = watched(arena, window, engine)
    slot_of = arena.slot_of(clusters.rows[clusters.starts])

    is_doubtful = np.zeros(max(slots) + 1, np.bool_)
    is_doubtful[slot_of[motion.periods == 0]] = True
    ships = np.flatnonzero(motion.shifts.any(axis=0) & ~is_doubtful[slot_of])
    boxes = clusters.boxes()
    for ship, other in _pairs(ships, slot_of):
        is_doubtful[slot_of[ship[_may_meet(ship, other, boxes, motion, window)]]] = True

    ash: dict[int, Ash] = {slot: [] for slot in slots if not is_doubtful[slot]}
    start = start.only(~is_doubtful[slot_of[start.cells.numbers]])
    for slot, contents in zip(
        slot_of[~is_doubtful[slot_of]].tolist(), ash_of(start, motion, stepper), strict=True
    ):
        ash[slot].append(contents)
    return ash


def watched(arena: Arena, window: int, engine: Engine) -> tuple[Clusters, Snapshot, Motion]:
    """Run `window` generations. Returns the clusters, their starting cells and their motion."""
    frames, again = arena.frames(engine, window), arena.frames(engine, window)
    if window <= _MOST_FRAMES_KEPT:
        frames, again = tee(frames)
    clusters = clusters_of(envelope_of(frames))
    start = clusters.among(arena.planes)
    return clusters, start, _motion(clusters, start, again)


def ash_of(start: Snapshot, motion: Motion, stepper: Stepper) -> Ash:
    """The contents of clusters that are known to recur."""
    numbers = start.cells.numbers[start.cells.starts]
    periods, ash = motion.periods[numbers].tolist(), []
    for number, outline, period in zip(numbers.tolist(), start.outlines(), periods, strict=True):
        contents = contents_of(outline, stepper, period)
        if contents is None:
            size = np.count_nonzero(start.cells.numbers == number)
            kind = kind_of(period, bool(motion.shifts[:, number].any()), int(size))
            contents = Contents((OVERSIZED + kind,), ())
        ash.append(contents)
    return ash


def _motion(clusters: Clusters, start: Snapshot, frames: Iterator[list[PackedCells]]) -> Motion:
    """Finds when and where each cluster first recurs. `frames` begins with the start's frame."""
    count = len(clusters.starts)
    periods, shifts = np.zeros(count, np.int64), np.zeros((2, count), np.int64)
    for period, frame in enumerate(islice(frames, 1, None), start=1):
        back, moves = _come_back(start, clusters.among(frame), count)
        if len(back):
            periods[back], shifts[:, back] = period, moves
            clusters = clusters.only(periods[clusters.numbers] == 0)
            start = start.only(periods[start.cells.numbers] == 0)
        if periods.all():
            break
    return Motion(periods, shifts)


def _come_back(start: Snapshot, later: Snapshot, count: int) -> tuple[Integers, Integers]:
    """The clusters that equal their starting cells up to a shift, and those shifts."""
    sizes = [np.bincount(one.cells.numbers, minlength=count) for one in (start, later)]
    is_as_large = sizes[0] == sizes[1]
    start, later = (one.only(is_as_large[one.cells.numbers]) for one in (start, later))
    # A shift keeps the reading order, so corresponding cells now have the same index.
    before, after, firsts = start.cells, later.cells, start.cells.starts
    moves = np.stack([after.columns - before.columns, after.rows - before.rows])
    strays = start.values != later.values
    strays[1:] |= np.diff(moves).any(axis=0) & (np.diff(before.numbers) == 0)
    firsts = firsts[~np.logical_or.reduceat(strays, firsts)]
    return before.numbers[firsts], moves[:, firsts]


def _pairs(ships: Integers, slot_of: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Yields each ship paired with every cluster in its slot, as batches of two index arrays."""
    firsts = np.searchsorted(slot_of, slot_of[ships])
    counts = np.searchsorted(slot_of, slot_of[ships], "right") - firsts
    at_once = 1 + _PAIRS_AT_ONCE // int(counts.max(initial=1))
    for at in range(0, len(ships), at_once):
        heartbeat()
        some = slice(at, at + at_once)
        offsets = firsts[some] - (np.cumsum(counts[some]) - counts[some])
        others = np.repeat(offsets, counts[some]) + np.arange(counts[some].sum())
        yield np.repeat(ships[some], counts[some]), others


def _may_meet(
    one: Integers, other: Integers, boxes: Integers, motion: Motion, window: int
) -> Marks:
    """Whether each pair's bounding boxes may ever come within reach. A False is certain."""
    periods, shifts = motion
    # A ship moves in jerks, but always stays inside this box, which moves at constant speed.
    low, high = (
        [boxes[0][:, c] - np.maximum(shifts[:, c], 0) for c in (one, other)],
        [boxes[1][:, c] - np.minimum(shifts[:, c], 0) for c in (one, other)],
    )
    margin = REACH + 0.5  # the half guards against rounding errors
    least, most = low[1] - high[0] - margin, high[1] - low[0] + margin
    closing = shifts[:, one] * periods[other] - shifts[:, other] * periods[one]
    speed = closing / (periods[one] * periods[other])
    # On each axis a pair is near for one interval of time: always or never, at relative speed 0.
    with np.errstate(divide="ignore"):
        times = least / speed, most / speed
    begin, end = np.minimum(*times).max(axis=0), np.maximum(*times).min(axis=0)
    are_near = (begin < end) & (end > 0)
    # Two clusters with the same velocity that stayed apart for a common period stay apart for ever.
    in_step = ~closing.any(axis=0) & (np.lcm(periods[one], periods[other]) <= window)
    may_meet: Marks = are_near & ~in_step
    return may_meet
