"""Finds the mistake in how a program counts, from what became of cells in given surroundings."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import combinations, islice, permutations, product
from typing import NamedTuple

from life_logic.formats.notation import rule_name
from life_logic.progress import heartbeat
from life_logic.transition.diagram import NEVER
from life_logic.transition.transition import Transition
from life_logic.wording import in_a_list, plural
from life_logic.world import Cell, Rule
from life_logic.world.bit_planes import ALIVE
from life_logic.world.grids import BITS, SQUARE, VON_NEUMANN, Grid
from life_logic.world.neighbourhood import Neighbourhood, all_neighbourhoods
from life_logic.world.shapes import letter_of

_CENTRE: Cell = (0, 0)
WINDOW: tuple[Cell, ...] = tuple(product(range(-2, 3), repeat=2))
"""The offsets that are watched: a mistyped one may reach two cells away."""

_MOST_OFFSETS_IN_A_TABLE = 16
_WEIGHTS = (0, 1, 2, 3)
_FEW = 4  # if more weightings than this fit, the evidence does not pick one out
_MOST_TRIALS = 30_000  # thin evidence rules out little, and would make the search long
_DIGITS = bytes.maketrans(b"\0\1", b"01")
_TIMES = {1: "once", 2: "twice", 3: "three times"}

Fates = Set[tuple[Neighbourhood, bool]]

Weights = dict[Cell, int]
"""How often the cell at each offset is counted. An offset that is absent is not counted."""

_GROUPS: dict[str, frozenset[Cell]] = {
    "neighbour": frozenset(SQUARE.offsets),
    "diagonal neighbour": frozenset(product((-1, 1), repeat=2)),
    "orthogonal neighbour": frozenset(VON_NEUMANN.offsets),
    "neighbour in the row above": frozenset(product((-1, 0, 1), [-1])),
    "neighbour in the row below": frozenset(product((-1, 0, 1), [1])),
    "neighbour in the column to the left": frozenset(product([-1], (-1, 0, 1))),
    "neighbour in the column to the right": frozenset(product([1], (-1, 0, 1))),
    "neighbour in the same row": frozenset({(-1, 0), (1, 0)}),
    "neighbour in the same column": frozenset({(0, -1), (0, 1)}),
}
"""The neighbours that one slip tends to affect together, the largest group first."""

Totals = list[int]
"""The observations that have each total so far, up to the highest total in the rule's lists."""


class Observation(NamedTuple):
    live: frozenset[Cell]
    """The offsets of the live cells round a cell, with (0,0) if it is alive itself."""
    fate: bool
    """Whether the cell is alive next."""

    def neighbourhood(self, grid: Grid) -> Neighbourhood:
        shape = sum(BITS[way] for way, step in grid.steps.items() if step in self.live)
        return Neighbourhood(_CENTRE in self.live, shape)


def with_neighbours(grid: Grid, count: str) -> str:
    """Such as "with 3 live neighbours". Where they have weights, a count is not their number."""
    if grid.is_wide and grid.stencil.is_weighted:
        return f"with a weighted count of {count}"
    return f"with {count} live neighbour{'' if count == '1' else 's'}"


def table_of(transition: Transition) -> list[Observation]:
    """Every case that a cell can meet away from an edge. Empty if there is no small table."""
    inputs, grid = transition.interior_inputs, transition.grid
    if transition.states > 2 or not grid.is_flat or transition.fault != NEVER:
        return []
    offsets = {_CENTRE, *grid.offsets, *(one.cell for one in inputs)}
    if len(offsets) > _MOST_OFFSETS_IN_A_TABLE or any(one.asks != ALIVE for one in inputs):
        return []

    def observed(live: frozenset[Cell]) -> Observation:
        return Observation(live, transition.interior[0].says(lambda asked: asked.cell in live))

    cases = [frozenset[Cell]()]
    for offset in sorted(offsets):
        cases += [case | {offset} for case in cases]
    return list(map(observed, cases))


# The mistakes


def miscounting(observations: Sequence[Observation], ours: Rule) -> str:
    """The miscounting that the observations pick out, from every weighting of the cells."""
    if ours.positional:
        return _weights_in_words(_left_out(_fates(observations, ours), ours), ours)
    return _weights_in_words(_Evidence(observations, ours).only_weighting(), ours)


def simple_miscounting(observations: Sequence[Observation], ours: Rule) -> str:
    """A single slip in counting that fits, where the observations are too few to pick one out."""
    if ours.positional:
        return ""
    return _weights_in_words(_Evidence(observations, ours).simple_weighting(), ours)


def other_counts(observations: Sequence[Observation], ours: Rule) -> str:
    """Another rule of counts that fits. Counts that never came up keep our fates."""
    fates = _fates(observations, ours)
    theirs, is_complete = _rule_that_fits(fates, ours, _by_count)
    if theirs is None or theirs == ours:
        return ""
    caveat = "" if is_complete else ", for the counts that came up"
    words = f"It follows {rule_name(theirs)}{caveat}"
    if cause := _likely_cause(theirs, ours):
        return f"{words}, {cause}"
    changes = _changes_in_words(theirs, ours)
    return f"{words}: {changes}" if len(str(theirs)) < 30 else changes[0].upper() + changes[1:]


def other_shapes(observations: Sequence[Observation], ours: Rule) -> str:
    """The counts at which it goes wrong, if it is known to go by where the neighbours are."""
    fates = _fates(observations, ours)
    theirs, is_complete = _rule_that_fits(fates, ours, lambda case: _by_letter(case, ours.grid))
    if not is_complete:  # a few steps fit some rule of letters by chance
        theirs, is_complete = _rule_that_fits(fates, ours, lambda case: case)
    if theirs is None or not is_complete or theirs == ours:
        return ""
    wrong = {
        "dead": _counts_of(theirs.birth_shapes ^ ours.birth_shapes),
        "live": _counts_of(theirs.survival_shapes ^ ours.survival_shapes),
    }
    cells = " and for ".join(_a_cell(state, counts) for state, counts in wrong.items() if counts)
    return f"It goes by where the neighbours are, not only how many, and differs for {cells}"


def _fates(observations: Iterable[Observation], ours: Rule) -> Fates:
    return {(one.neighbourhood(ours.grid), one.fate) for one in observations}


def _is_listed(case: Neighbourhood, rule: Rule) -> bool:
    return case.shape in (rule.survival_shapes if case.alive else rule.birth_shapes)


# Weightings in words


def _left_out(fates: Fates, ours: Rule) -> Weights | None:
    """A rule of shapes has no total to weigh, but its neighbours can still be overlooked."""
    steps = ours.grid.steps
    for count in range(1, len(steps) // 2 + 1):
        for unseen in combinations(steps, count):
            seen = ~sum(BITS[way] for way in unseen)
            if all(_is_listed(c._replace(shape=c.shape & seen), ours) == f for c, f in fates):
                return {step: int(way not in unseen) for way, step in steps.items()}
    return None


def _weights_in_words(weights: Weights | None, ours: Rule) -> str:
    if weights is None:
        return ""
    usual = _usual_weights(ours.grid)
    changed = {at: weight for at, weight in weights.items() if weight != usual.get(at, 0)}
    if changed == {_CENTRE: 1} and len(usual) + 1 not in ours.survival:
        theirs = Rule.from_counts(ours.birth, {n - 1 for n in ours.survival if n}, ours.grid)
        return f"It follows {theirs}, which comes of counting a cell among its own neighbours"
    never = [at for at in changed if not changed[at]]
    extra = [at for at in changed if changed[at] == usual.get(at, 0) + 1]
    if len(changed) == 2 and len(never) == len(extra) == 1 and extra != [_CENTRE]:
        [name], [other] = _names(extra, ours.grid), _names(never, ours.grid)
        if extra[0] in usual:
            return f"It counts the neighbour at {name} twice, and never {other}"
        return f"It counts the cell at {name}, which is no neighbour, and never {other}"
    phrases = []
    for weight in sorted(set(changed.values())):
        near = {at for at in usual if changed.get(at) == weight}
        phrases += _neighbours_in_words(near, weight, ours.grid)
    if _CENTRE in changed:
        times = "" if changed[_CENTRE] == 1 else f" {_TIMES[changed[_CENTRE]]}"
        phrases.append(f"a cell is counted{times} among its own neighbours")
    if far := sorted(changed.keys() - {_CENTRE, *usual}):
        cells = f"the {plural('cell', len(far))} at {in_a_list(_names(far, ours.grid))}"
        phrases.append(f"{cells} {'is' if len(far) == 1 else 'are'} counted too")
    sentence = ", and ".join(phrases)
    return sentence[:1].upper() + sentence[1:]


def _neighbours_in_words(offsets: set[Cell], weight: int, grid: Grid) -> list[str]:
    """Names the neighbours that have one weight: by their group, if they make one."""
    if not offsets:
        return []
    for name, group in _GROUPS.items():
        if offsets == group:
            if weight:
                return [f"each {name} is counted {_TIMES[weight]}"]
            return [f"no {name} is counted"]
    names = in_a_list(_names([at for at in grid.offsets if at in offsets], grid))
    subject = f"the neighbour at {names} is"
    if len(offsets) > 1:
        subject = f"the neighbours at {names} are"
    return [f"{subject} counted {_TIMES[weight]}" if weight else f"{subject} never counted"]


def _names(offsets: Iterable[Cell], grid: Grid) -> list[str]:
    ways = {step: f"{way} " for way, step in grid.steps.items()}
    return [f"{ways.get(at, '')}({at[0]},{at[1]})" for at in offsets]


# Other lists


def _by_count(case: Neighbourhood) -> object:
    return case.alive, case.shape.bit_count()


def _by_letter(case: Neighbourhood, grid: Grid) -> object:
    return _by_count(case), letter_of(grid, case.shape)


def _rule_that_fits(
    fates: Fates, ours: Rule, kind_of: Callable[[Neighbourhood], object]
) -> tuple[Rule | None, bool]:
    """The rule that treats all cases of a kind alike, if one fits, and whether all were seen."""
    by_kind = {kind_of(case): fate for case, fate in fates}
    if any(by_kind[kind_of(case)] != fate for case, fate in fates):
        return None, False
    cases = all_neighbourhoods(ours.grid)
    lit = [case for case in cases if by_kind.get(kind_of(case), _is_listed(case, ours))]
    birth = frozenset(case.shape for case in lit if not case.alive)
    survival = frozenset(case.shape for case in lit if case.alive)
    return Rule(ours.grid, birth, survival), all(kind_of(case) in by_kind for case in cases)


def _likely_cause(theirs: Rule, ours: Rule) -> str:
    if ours.positional or theirs.positional:
        return ""
    most = len(ours.grid.steps)
    every = set(range(most + 1))
    birth, survival = ({most - n for n in counts} for counts in (ours.birth, ours.survival))
    causes = {
        "which comes of counting a cell among its own neighbours": (
            ours.birth,
            {n - 1 for n in ours.survival if n},
        ),
        "with birth and survival exchanged": (ours.survival, ours.birth),
        "which comes of counting the dead neighbours, not the live ones": (birth, survival),
        "so each result is the right one, with alive and dead exchanged": (
            every - ours.birth,
            every - ours.survival,
        ),
        "which comes of taking the dead cells for the live ones": (every - survival, every - birth),
    }
    return next((w for w, lists in causes.items() if lists == (theirs.birth, theirs.survival)), "")


def _changes_in_words(theirs: Rule, ours: Rule) -> str:
    changes = [
        ("dead", theirs.birth_shapes - ours.birth_shapes, "is born too"),
        ("dead", ours.birth_shapes - theirs.birth_shapes, "is not born"),
        ("live", theirs.survival_shapes - ours.survival_shapes, "survives too"),
        ("live", ours.survival_shapes - theirs.survival_shapes, "dies"),
    ]
    always = ", wherever they are" if ours.positional else ""
    return ", and ".join(
        f"{_a_cell(state, _counts_of(shapes))} {fate}{always}"
        for state, shapes, fate in changes
        if shapes
    )


def _counts_of(shapes: Set[int]) -> list[int]:
    return sorted({shape.bit_count() for shape in shapes})


def _a_cell(state: str, counts: list[int]) -> str:
    numbers = in_a_list(list(map(str, counts))).replace(" and ", " or ")
    return f"a {state} cell with {numbers} {plural('neighbour', counts[-1])}"


# The search for a weighting, under the reference's lists


def _usual_weights(grid: Grid) -> Weights:
    return dict.fromkeys(grid.offsets, 1)


class _Evidence:
    """Observations under a rule of counts. A set of them is an integer, with a bit for each."""

    def __init__(self, observations: Sequence[Observation], rule: Rule) -> None:
        def those(tests: list[bool]) -> int:
            return int(b"0" + bytes(tests).translate(_DIGITS), 2)

        self._usual = _usual_weights(rule.grid)
        self._near = [_CENTRE, *self._usual]
        offsets = set(self._near).union(*(one.live for one in observations))
        self._far = sorted(offsets - set(self._near))
        self._live = {at: those([at in live for live, _ in observations]) for at in offsets}
        self._all = 2 ** len(observations) - 1
        self._lit = those([fate for _, fate in observations])
        self._birth, self._survival = rule.birth, rule.survival
        self._trials = 0

    def only_weighting(self) -> Weights | None:
        """The weighting that the evidence picks out from all that there are, if it does."""
        for far_sets in self._far_sets():
            fitting = (
                weights for far in far_sets for weights in self._completed(dict.fromkeys(far, 1))
            )
            found = list(islice(fitting, _FEW + 1))
            if len(found) > _FEW or self._trials > _MOST_TRIALS:
                return None
            if found:
                return min(found, key=self._changes)
        return None

    def simple_weighting(self) -> Weights | None:
        """A weighting that fits and comes of one slip, though others may fit too."""
        groups = [group for group in _GROUPS.values() if group <= self._usual.keys()]
        groups += [frozenset([offset]) for offset in self._usual]
        slips = [{_CENTRE: 1}, *(dict.fromkeys(g, weight) for weight in (0, 2) for g in groups)]
        slips += [{never: 0, twice: 2} for never, twice in permutations(self._usual, 2)]
        for slip in slips:
            weights = self._usual | slip
            if not self._misfits(self._totals(weights)):
                return weights
        return None

    def _far_sets(self) -> Iterator[Sequence[Sequence[Cell]]]:
        """The sets of cells beyond the neighbours that may be counted, the likeliest first."""
        yield [()]
        yield list(combinations(self._far, 1))
        ranges = [range(low, high + 1) for low in (-1, -2) for high in (1, 2)]
        too_wide = {
            tuple(at for at in self._far if at[0] in across and at[1] in down)
            for across, down in product(ranges, repeat=2)
        }
        yield sorted({*too_wide, tuple(self._far), *combinations(self._far, 2)} - {()})

    def _completed(self, far: Weights) -> Iterator[Weights]:
        """Yields each way to weigh the near cells. It backtracks at the first settled misfit."""
        unsettled = [0]
        for offset in reversed(self._near):
            unsettled.insert(0, unsettled[0] | self._live[offset])

        def onwards(weights: Weights, totals: Totals, done: int) -> Iterator[Weights]:
            self._trials += 1
            if self._trials > _MOST_TRIALS or self._misfits(totals) & ~unsettled[done]:
                return
            if done == len(self._near):
                yield weights
                return
            offset = self._near[done]
            for weight in _WEIGHTS:
                added = self._added(totals, offset, weight)
                yield from onwards(weights | {offset: weight}, added, done + 1)

        heartbeat()
        return onwards(far, self._totals(far), 0)

    def _totals(self, weights: Weights) -> Totals:
        totals = [self._all] + [0] * max(self._birth | self._survival, default=0)
        for offset, weight in weights.items():
            totals = self._added(totals, offset, weight)
        return totals

    def _added(self, totals: Totals, offset: Cell, weight: int) -> Totals:
        live = self._live[offset]
        if not (weight and live):
            return totals
        raised = [0] * weight + totals
        return [some & ~live | more & live for some, more in zip(totals, raised, strict=False)]

    def _misfits(self, totals: Totals) -> int:
        """The observations whose fate is not what the lists give for their total."""
        alive, lit = self._live[_CENTRE], 0
        for total in self._birth:
            lit |= totals[total] & ~alive
        for total in self._survival:
            lit |= totals[total] & alive
        return lit ^ self._lit

    def _changes(self, weights: Weights) -> int:
        return sum(abs(weight - self._usual.get(at, 0)) for at, weight in weights.items())
