"""A rule as its notation gives it: a grid, a number of states, and two lists or else a table.

A program reads the birth and survival lists as facts (datalog/linking.py). What it then computes is
a Transition.
"""

import re
from base64 import b64encode
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from life_logic import limits, resources
from life_logic.errors import LifeLogicError
from life_logic.world import shapes
from life_logic.world.checks import listed, whole_number
from life_logic.world.grids import SQUARE, Grid, WideGrid, grid_named


@dataclass(frozen=True, slots=True)
class Table:
    """A program that gives each cell's next state, for a rule with no birth and survival lists."""

    name: str
    text: str
    source: str = field(compare=False)
    state_names: tuple[str, ...]
    """Empty for a state that has no name."""
    colours: tuple[str, ...] = ()
    """Each state's colour as #rrggbb, where the table gives one."""
    travels: bool = field(default=False, compare=False)
    """Whether a saved world carries it, because its name alone would not find it elsewhere."""


@dataclass(frozen=True, slots=True, repr=False)
class Rule:
    """The birth and survival lists, kept as shapes so that position can matter.

    On the cube and on wide grids, which have no shapes, the two fields hold the counts.
    """

    grid: Grid
    birth_shapes: frozenset[int]
    survival_shapes: frozenset[int]
    states: int = 2
    table: Table | None = None
    """Set only for a rule without lists."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "grid", grid_named(self.grid))
        object.__setattr__(self, "states", whole_number(self.states, "A rule's states"))
        if not 2 <= self.states <= limits.STATES:
            raise LifeLogicError(
                f"A rule cannot have {self.states} states. Use from 2 to {limits.STATES}."
            )
        known = set(shapes.all_shapes(self.grid)) if self.grid.has_shapes else self.grid.counts
        for side in "birth_shapes", "survival_shapes":
            chosen = listed(getattr(self, side), f"A rule's {side}")
            numbers = frozenset(whole_number(shape, "A shape") for shape in chosen)
            if not all(number in known for number in numbers):
                raise LifeLogicError(f"Some of the {side} are not shapes of the {self.grid} grid.")
            object.__setattr__(self, side, numbers)

    @staticmethod
    def from_counts(
        birth: Iterable[int], survival: Iterable[int], grid: str = SQUARE, states: int = 2
    ) -> "Rule":
        """The rule with these lists of neighbour counts, taken literally."""
        grid = grid_named(grid)
        lists = _shapes_of(birth, "birth", grid), _shapes_of(survival, "survival", grid)
        return Rule(grid, *lists, states)

    def with_states(self, states: int) -> "Rule":
        return self if states == self.states else replace(self, states=states, table=None)

    @property
    def birth(self) -> frozenset[int]:
        """The counts at which every shape is in the birth list."""
        return self._counts(self.birth_shapes)

    @property
    def survival(self) -> frozenset[int]:
        """The counts at which every shape is in the survival list."""
        return self._counts(self.survival_shapes)

    @property
    def positional(self) -> bool:
        """Whether it matters where the live neighbours are, and not only how many."""
        if self.table or not self.grid.has_shapes:
            return False
        return self != Rule.from_counts(self.birth, self.survival, self.grid, self.states)

    def __str__(self) -> str:
        states = f"/C{self.states}" if self.states > 2 else ""
        if self.table:
            name = TableName(self.table.name)
            name.rule = self
            return name
        if self.grid.has_layers:
            lists = (",".join(map(str, sorted(side))) for side in (self.survival, self.birth))
            return f"3D{'/'.join(lists)}{self.grid.suffix}{states}"
        if isinstance(self.grid, WideGrid):
            shape = "" if self.grid.shape == "M" else f",N{self.grid.shape}"
            sides = f"S{_spans_text(self.survival)},B{_spans_text(self.birth)}"
            return f"R{self.grid.reach},C{self.states},{sides}{shape}"
        birth, survival = self._digits(self.birth_shapes), self._digits(self.survival_shapes)
        if birth is None or survival is None:
            return self.map_string()
        return f"B{birth}/S{survival}{states}{self.grid.suffix}"

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def map_string(self) -> str:
        """The rule in Golly's MAP notation, which can express any lists on a flat grid."""
        bits = "".join(
            "01"[shape in (self.survival_shapes if centre else self.birth_shapes)]
            for centre, shape in shapes.map_entries(self.grid, self.states > 2)
        )
        table = b64encode(int(bits, 2).to_bytes(len(bits) // 8)).decode().rstrip("=")
        return f"MAP{table}/{self.states}" if self.states > 2 else f"MAP{table}"

    def _counts(self, chosen: frozenset[int]) -> frozenset[int]:
        if not self.grid.has_shapes:
            return chosen
        return frozenset(n for n in self.grid.counts if shapes.with_count(self.grid, n) <= chosen)

    def _digits(self, chosen: frozenset[int]) -> str | None:
        """The birth or survival part of the rule string; None if letters cannot express it."""
        text = ""
        for count in sorted({shape.bit_count() for shape in chosen}):
            text += str(count)
            whole = shapes.with_count(self.grid, count)
            if whole <= chosen:
                continue
            classes = shapes.letters(self.grid, count)
            kept = sorted(letter for letter in classes if classes[letter] <= chosen)
            if frozenset().union(*(classes[letter] for letter in kept)) != whole & chosen:
                return None
            dropped = sorted(classes.keys() - kept)
            text += "".join(["-", *dropped] if len(dropped) < len(kept) else kept)
        return text


class TableName(str):
    """The text of a rule with a table. It keeps the rule, as the name alone may not find it."""

    rule: Rule


def spans_of(numbers: Set[int]) -> list[range]:
    """The numbers as stretches with no gap in them, in order."""
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    return [range(first, last + 1) for first, last in zip(firsts, lasts, strict=True)]


def _spans_text(counts: Set[int]) -> str:
    spans = spans_of(counts)
    return ",".join(f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans)


def _shapes_of(counts: Iterable[int], side: str, grid: Grid) -> frozenset[int]:
    most, has_shapes = grid.counts[-1], grid.has_shapes
    chosen: set[int] = set()
    for value in listed(counts, f"The {side} counts"):
        count = whole_number(value, f"A {side} count")
        if not 0 <= count <= most:
            raise LifeLogicError(
                f"The {side} list has the count {count}, but a cell on the {grid} grid has "
                f"{grid.neighbours} neighbours. Use counts from 0 to {most}."
            )
        chosen.update(shapes.with_count(grid, count) if has_shapes else [count])
    return frozenset(chosen)


@cache
def _names_file() -> dict[str, Any]:
    """The rules that have names, as rules/names.toml lists them."""
    import tomllib  # a rule string needs no names

    return tomllib.loads((resources.RULES / "names.toml").read_text(encoding="utf-8"))


def named_notations() -> dict[str, str]:
    """Each well-known rule string, by its name."""
    return dict(_names_file()["notations"])


@cache
def table_rules() -> dict[str, Rule]:
    """Each rule that has a table in place of lists, by its name."""
    return {name: _table_rule(name, **entry) for name, entry in _names_file()["tables"].items()}


def _table_rule(name: str, program: str, grid: str, states: list[str]) -> Rule:
    text = (resources.RULES / program).read_text(encoding="utf-8")
    table = Table(name, text, f"rules/{program}", tuple(states))
    return Rule(grid_named(grid), frozenset(), frozenset(), len(states), table)


def meaning_of(name: str) -> Rule | str | None:
    """The rule with a table, or the rule string, that a name stands for; None if it is unknown."""
    notations = named_notations()
    aliases = {alias: notations[usual] for alias, usual in _names_file()["aliases"].items()}
    meanings: dict[str, Rule | str] = {**notations, **aliases, **table_rules()}
    return next((meanings[known] for known in meanings if _key(known) == _key(name)), None)


def _key(name: str) -> str:
    return re.sub(r"[\s_'\u2019-]", "", name.lower().replace("&", "and"))
