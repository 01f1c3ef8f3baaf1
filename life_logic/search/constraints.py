"""A truth table as clingo constraints. Each forbids some ways of breaking the rule in one cell."""

from collections.abc import Iterator
from itertools import groupby

from life_logic.transition.transition import Transition
from life_logic.world import Rule
from life_logic.world.grids import BITS, steps_of
from life_logic.world.neighbourhood import all_neighbourhoods

# A situation is a shape with two more bits: the cell's state now, and in the next generation.
_NOW, _NEXT = 256, 512
_ATOMS = {_NOW: "alive(T, Cell)", _NEXT: "alive(T+1, Cell)"} | {
    bit: f"sees(T, Cell, {direction})" for direction, bit in BITS.items()
}

Condition = tuple[str, bool]


def constraints(transition: Transition) -> list[str]:
    """Statements that hold exactly when every ruled cell follows the table."""
    table = transition.rule
    return list(_by_position(transition) if table.positional else _by_count(table))


def _by_count(table: Rule) -> Iterator[str]:
    """Forbid each next state over the stretches of counts that give the other one."""
    counts = range(len(steps_of(table.grid)) + 1)
    thresholds: set[int] = set()
    for next_state in (True, False):
        if_dead, if_alive = (
            {count for count in counts if (count in listed) != next_state}
            for listed in (table.birth, table.survival)
        )
        either = _stretches(if_dead & if_alive, counts)
        cases: list[tuple[list[Condition], range]] = [([], stretch) for stretch in either]
        for state, wrong in ((False, if_dead), (True, if_alive)):
            own = [stretch for stretch in _stretches(wrong, counts) if stretch not in either]
            cases += [([(_ATOMS[_NOW], state)], stretch) for stretch in own]
        for conditions, stretch in cases:
            ends = {stretch.start: True, stretch.stop: False}
            ends = {count: holds for count, holds in ends.items() if count in counts[1:]}
            thresholds |= ends.keys()
            counted = [(f"at_least(T, Cell, {count})", holds) for count, holds in ends.items()]
            yield _forbidding([*conditions, *counted, (_ATOMS[_NEXT], next_state)])
    for count in sorted(thresholds):
        yield f"at_least(T, Cell, {count}) :- ruled(T, Cell), {{ sees(T, Cell, D) }} >= {count}."


def _stretches(chosen: set[int], counts: range) -> list[range]:
    runs = (list(run) for inside, run in groupby(counts, chosen.__contains__) if inside)
    return [range(run[0], run[-1] + 1) for run in runs]


def _by_position(table: Transition) -> Iterator[str]:
    """Forbid each prime implicant of the wrong situations, found by Quine's merging."""
    bits = [_NOW, *(BITS[direction] for direction in steps_of(table.grid)), _NEXT]
    # Each is the bits that matter, and which of those are on.
    cubes = set()
    for case in all_neighbourhoods(table.grid):
        now, wrong_next = _NOW if case.alive else 0, 0 if table.says(case) else _NEXT
        cubes.add((sum(bits), case.shape | now | wrong_next))
    while cubes:
        wider = set()
        for mask, on in sorted(cubes):
            idle = [bit for bit in bits if mask & bit and (mask, on ^ bit) in cubes]
            wider |= {(mask & ~bit, on & ~bit) for bit in idle}
            if not idle:
                yield _forbidding([(_ATOMS[bit], bool(on & bit)) for bit in bits if mask & bit])
        cubes = wider


def _forbidding(conditions: list[Condition]) -> str:
    literals = (atom if holds else f"not {atom}" for atom, holds in conditions)
    return f":- ruled(T, Cell), {', '.join(literals)}."
