"""Shows that patterns have settled for good, and finds their objects.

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
_MOST_FRAMES_KEPT = 4  # more are made twice, which takes less memory


class Motion(NamedTuple):
    """Of each cluster."""

    periods: Integers
    """0 for one that did not come back."""
    shifts: Integers
    """Indexed [axis, cluster]."""


def certified(
    arena: Arena, slots: Sequence[int], window: int, engine: Engine, stepper: Stepper
) -> dict[int, Ash]:
    """The ash in each slot that is shown to have settled, by watching for so many generations."""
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
    """The clusters of so many generations, their cells now, and when and where each comes back."""
    frames, again = arena.frames(engine, window), arena.frames(engine, window)
    if window <= _MOST_FRAMES_KEPT:
        frames, again = tee(frames)
    clusters = clusters_of(envelope_of(frames))
    start = clusters.among(arena.planes)
    return clusters, start, _motion(clusters, start, again)


def ash_of(start: Snapshot, motion: Motion, stepper: Stepper) -> Ash:
    """The contents of some clusters that are known to come back."""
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
    """The first frame is that of the start."""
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
    """The clusters that are moved copies of what they were, and their moves."""
    sizes = [np.bincount(one.cells.numbers, minlength=count) for one in (start, later)]
    is_as_large = sizes[0] == sizes[1]
    start, later = (one.only(is_as_large[one.cells.numbers]) for one in (start, later))
    # A move keeps the reading order, so now each cell stands opposite its counterpart.
    before, after, firsts = start.cells, later.cells, start.cells.starts
    moves = np.stack([after.columns - before.columns, after.rows - before.rows])
    strays = start.values != later.values
    strays[1:] |= np.diff(moves).any(axis=0) & (np.diff(before.numbers) == 0)
    firsts = firsts[~np.logical_or.reduceat(strays, firsts)]
    return before.numbers[firsts], moves[:, firsts]


def _pairs(ships: Integers, slot_of: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Each of these clusters with each one in its slot, in batches."""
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
    """Whether the boxes of each two clusters ever come within reach. It errs only towards yes."""
    periods, shifts = motion
    # A ship moves in jerks. This box, moving evenly, always holds it.
    low, high = (
        [boxes[0][:, c] - np.maximum(shifts[:, c], 0) for c in (one, other)],
        [boxes[1][:, c] - np.minimum(shifts[:, c], 0) for c in (one, other)],
    )
    margin = REACH + 0.5  # the half keeps rounding out of it
    least, most = low[1] - high[0] - margin, high[1] - low[0] + margin
    closing = shifts[:, one] * periods[other] - shifts[:, other] * periods[one]
    speed = closing / (periods[one] * periods[other])
    # On each axis they are near for one stretch of time. At no speed, that is always or never.
    with np.errstate(divide="ignore"):
        times = least / speed, most / speed
    begin, end = np.minimum(*times).max(axis=0), np.maximum(*times).min(axis=0)
    are_near = (begin < end) & (end > 0)
    # Two that fly in step were seen apart for a whole common period, and so stay apart.
    in_step = ~closing.any(axis=0) & (np.lcm(periods[one], periods[other]) <= window)
    may_meet: Marks = are_near & ~in_step
    return may_meet
