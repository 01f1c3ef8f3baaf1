"""How one rule with a wide neighbourhood departs from another: in its totals, or its offsets."""

from collections.abc import Set

import numpy as np

from life_logic.mistakes.counting import with_neighbours
from life_logic.wording import counted, in_a_list
from life_logic.world import Rule, cell_text
from life_logic.world.rule import spans_of
from life_logic.world.stencil import Stencil

_MOST_NAMED = 4


def other_totals(theirs: Rule, ours: Rule) -> str:
    """The counts at which two rules with the same neighbours differ; empty if there are none."""
    changes = [
        f"a {cell} cell {with_neighbours(ours.grid, _in_spans(counts))} {fate}"
        for cell, counts, fate in (
            ("dead", theirs.birth - ours.birth, "is born, and should not be"),
            ("dead", ours.birth - theirs.birth, "is not born, and should be"),
            ("live", theirs.survival - ours.survival, "survives, and should not"),
            ("live", ours.survival - theirs.survival, "dies, and should not"),
        )
        if counts
    ]
    words = "; ".join(changes)
    return words[:1].upper() + words[1:]


def other_offsets(theirs: Stencil, ours: Stencil) -> str:
    """The offsets that one count weighs otherwise than another; empty if there are none."""
    reach = max(theirs.reach, ours.reach)
    given, right = (np.pad(one.weights, reach - one.reach) for one in (theirs, ours))
    slips, centre = [], (reach,) * given.ndim
    given[centre] = right[centre]  # a program's own count has the cell itself kept apart
    for verb, is_at_fault in (
        ("misses", (given == 0) & (right != 0)),
        ("also takes in", (given != 0) & (right == 0)),
        ("gives another weight to", (given != right) & (given != 0) & (right != 0)),
    ):
        offsets = np.argwhere(is_at_fault)[:, ::-1] - reach
        named = [cell_text(offset) for offset in offsets[:_MOST_NAMED].tolist()]
        if named:
            such_as = "such as those " if len(offsets) > len(named) else ""
            slips.append(f"{verb} {counted(len(offsets), 'cell')}, {such_as}at {in_a_list(named)}")
    return f"Its count {'; and '.join(slips)}" if slips else ""


def _in_spans(counts: Set[int]) -> str:
    spans = [f"{one[0]} to {one[-1]}" if len(one) > 1 else str(one[0]) for one in spans_of(counts)]
    if len(spans) > _MOST_NAMED:
        spans[_MOST_NAMED - 1 :] = ["some greater number of"]
    return " or ".join(spans)
