"""Covers a circuit with gates of three inputs, for processors that do any of those in one step.

A *cut* of a gate is some gates below it that together decide it. This is the mapping by area flow
that is used for the look-up tables of FPGAs.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, product

from life_logic.engines.compiled.circuit import Gate, evaluate, gates_of
from life_logic.engines.compiled.minimise import bitwise

Cut = tuple[Gate, ...]

_COLUMNS = (0b11110000, 0b11001100, 0b10101010)  # of a table of three inputs


def best_cuts(outputs: Sequence[Gate], is_given: Callable[[Gate], bool]) -> dict[Gate, Cut]:
    """For each gate that must be worked out, the cut that is likely to need the fewest steps."""
    gates = gates_of(tuple(outputs))
    users = Counter(chain(outputs, *(one.inputs for one in gates)))
    cuts: dict[Gate, list[Cut]] = {}
    share: dict[Gate, float] = {}  # of the steps that a gate needs, what falls to one of its users
    best: dict[Gate, Cut] = {}
    for one in gates:
        cuts[one], share[one] = [(one,)], 0
        if one.inputs and not is_given(one):
            choices = product(*(cuts[each] for each in one.inputs))
            merged = (tuple(dict.fromkeys(chain(*choice))) for choice in choices)
            small = [cut for cut in merged if len(cut) <= len(_COLUMNS)]
            best[one] = min(small, key=lambda cut: sum(share[each] for each in cut))
            cuts[one] += small
            share[one] = (1 + sum(share[each] for each in best[one])) / users[one]
    return best


def table_of(one: Gate, cut: Cut) -> int:
    """What the gate gives for each of the eight values of its cut, as a bit each."""
    columns = dict(zip(cut, _COLUMNS, strict=False))
    return evaluate([one], columns.get, bitwise(2**8 - 1))[0]
