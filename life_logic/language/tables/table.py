"""Reads a rule table: its settings, its variables and its lines."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from life_logic import limits
from life_logic.errors import Diagnostic, LimitError, Place, TextError, did_you_mean
from life_logic.language.tables.rows import Row, number_in
from life_logic.wording import counted, in_a_list
from life_logic.world.grids import HEX, SQUARE, VON_NEUMANN, Grid

PERMUTE = "permute"
IN_ANY_ORDER = "with its neighbours in any order"

_SETTINGS = {"n_states": "8", "neighborhood": "Moore", "symmetries": "none"}
"""Each setting, with an example of its value."""
_MOST_FAULTS = 10
_MOST_STATES_WITHOUT_COMMAS = 10


class Form(NamedTuple):
    """One rotation or reflection of a line."""

    name: str
    directions: tuple[str, ...]
    """The neighbour that each entry after the centre is for."""


class Neighbourhood(NamedTuple):
    grid: Grid
    directions: tuple[str, ...]
    """In the order of a line's entries."""
    symmetries: Mapping[str, tuple[int, bool]]
    """Each symmetry but permute: how many rotations it has, and whether it also reflects."""

    def forms(self, symmetry: str) -> list[Form]:
        rotations, reflects = self.symmetries[symmetry]
        ring, forms = self.directions, []
        # The mirror goes through north. Where there are only west and east, it swaps them.
        mirrored = (ring[0], *reversed(ring[1:])) if ring[0] == "n" else ring[::-1]
        for is_mirrored in (False, True) if reflects else (False,):
            for turn in range(rotations):
                places = turn * len(ring) // rotations
                turned = dict(zip(ring, ring[places:] + ring[:places], strict=True))
                directions = tuple(turned[way] for way in (mirrored if is_mirrored else ring))
                forms.append(Form(_form_name(is_mirrored, 360 * turn // rotations), directions))
        return forms


def _form_name(is_mirrored: bool, degrees: int) -> str:
    changes = ["mirrored"] if is_mirrored else []
    if degrees:
        changes.append(f"rotated {degrees} degrees clockwise")
    return " and ".join(changes) or "as written"


_NONE = {"none": (1, False)}
_OF_A_SQUARE = {
    **_NONE,
    "rotate4": (4, False),
    "rotate4reflect": (4, True),
    "reflect_horizontal": (1, True),
}
_OF_A_RING_OF_EIGHT = {**_OF_A_SQUARE, "rotate8": (8, False), "rotate8reflect": (8, True)}
_OF_A_HEXAGON = {
    **_NONE,
    "rotate2": (2, False),
    "rotate3": (3, False),
    "rotate6": (6, False),
    "rotate6reflect": (6, True),
}

NEIGHBOURHOODS = {
    "vonNeumann": Neighbourhood(VON_NEUMANN, tuple(VON_NEUMANN.steps), _OF_A_SQUARE),
    "Moore": Neighbourhood(SQUARE, tuple(SQUARE.steps), _OF_A_RING_OF_EIGHT),
    "hexagonal": Neighbourhood(HEX, tuple(HEX.steps), _OF_A_HEXAGON),
    "oneDimensional": Neighbourhood(SQUARE, ("w", "e"), {**_NONE, "reflect": (1, True)}),
}


class Entry(NamedTuple):
    """What one place of a line stands for."""

    states: tuple[int, ...]
    variable: int | None = None
    """If it is a bound variable, its rank by name among the line's bound variables."""


class Line(NamedTuple):
    row: Row
    centre: Entry
    neighbours: tuple[Entry, ...]
    result: Entry


@dataclass(frozen=True, eq=False)
class RuleTable:
    states: int
    neighbourhood: Neighbourhood
    symmetry: str
    lines: tuple[Line, ...]

    @property
    def grid(self) -> Grid:
        return self.neighbourhood.grid

    @property
    def directions(self) -> tuple[str, ...]:
        return self.neighbourhood.directions


def read_table(rows: Sequence[Row], start: Place) -> RuleTable:
    """Raises `TextError` with the first few faults."""
    states, neighbourhood, symmetry = _settings(rows, start)
    variables: dict[str, tuple[int, ...]] = {}
    lines: list[Line] = []
    faults: list[Diagnostic] = []
    for row in rows:
        first = row.words[0].lower()
        try:
            if first == "var":
                _define(row, variables, states)
            elif first not in _SETTINGS:
                lines.append(_line(row, variables, states, neighbourhood.directions))
        except TextError as error:
            faults += error.faults
        if len(faults) == _MOST_FAULTS:
            break
        if len(lines) > limits.TABLE_LINES:
            raise LimitError(
                f"{row.source} has more than the limit of {limits.TABLE_LINES:,} transitions. "
                "Use variables or a symmetry to say the same in fewer."
            )
    if faults:
        raise TextError(*faults)
    return RuleTable(states, neighbourhood, symmetry, tuple(lines))


def _settings(rows: Sequence[Row], start: Place) -> tuple[int, Neighbourhood, str]:
    found: dict[str, Row] = {}
    for row in rows:
        name = row.words[0].lower()
        if name in _SETTINGS:
            earlier = found.setdefault(name, row)
            if earlier.words[1:2] != row.words[1:2]:
                cause = f"{name} is already set, on line {earlier.number}"
                raise row.error(cause, "A table has one of each setting. Keep one.")
        elif ":" in row.code and len(row.words) <= 2:
            mend = did_you_mean(name, _SETTINGS) or f"The settings are {in_a_list([*_SETTINGS])}."
            raise row.error(f"there is no setting called {name:.40}", mend, word=0)
    for name, example in _SETTINGS.items():
        if name not in found:
            mend = f"Add a line such as {name}:{example} above the variables and transitions."
            raise TextError(Diagnostic(start, f"the table does not set {name}", mend))
    shape = _one_of(found["neighborhood"], [*NEIGHBOURHOODS], "a table")
    neighbourhood = NEIGHBOURHOODS[shape]
    symmetry = _one_of(found["symmetries"], [*neighbourhood.symmetries, PERMUTE], shape)
    return found["n_states"].setting(2, limits.STATES), neighbourhood, symmetry


def _one_of(row: Row, known: list[str], whose: str) -> str:
    name, value = [*row.words, ""][:2]
    if value in known:
        return value
    mend = f"{did_you_mean(value, known)} Use one of {', '.join(known)}.".strip()
    if value.lower() == "margolus":
        mend = "Golly does not run it either. Use an emulation, as its _emulated rules do."
    raise row.error(f"{whose} cannot have the {name} {value!r:.40}", mend, word=1)


def _define(row: Row, variables: dict[str, tuple[int, ...]], states: int) -> None:
    words = row.words
    if len(words) < 3:
        raise row.error("this variable has no states", "Write it like var a={0,1,2}.")
    values: list[int] = []
    try:
        for index in range(2, len(words)):
            values += _states_of(row, words[index], index, variables, states)
    finally:  # even a faulty variable is defined, so that its uses are not faults too
        variables[words[1]] = tuple(dict.fromkeys(values)) or (0,)


def _states_of(
    row: Row, word: str, index: int, variables: Mapping[str, tuple[int, ...]], states: int
) -> tuple[int, ...]:
    if word in variables:
        return variables[word]
    state = number_in(word)
    if state is None:
        mend = f"Define it above this line, as in var {word:.40}={{0,1}}."
        raise row.error(f"{word:.40} is neither a state nor a variable", mend, index)
    if state >= states:
        mend = f"Use one from 0 to {states - 1}, or raise n_states."
        raise row.error(f"the table has no state {state}", mend, index)
    return (state,)


def _line(
    row: Row, variables: Mapping[str, tuple[int, ...]], states: int, directions: Sequence[str]
) -> Line:
    words, needed = row.words, len(directions) + 2
    may_be_digits = states <= _MOST_STATES_WITHOUT_COMMAS and not variables and "," not in row.code
    is_digits = may_be_digits and len(words[0]) > 1 and words[0][:needed].isdecimal()
    if is_digits:
        words = list(words[0])
    if len(words) < needed:
        order = ", ".join(["C", *(way.upper() for way in directions), "C'"])
        mend = f"Write {needed}, in the order {order}."
        if len(words) == 1 and not may_be_digits:
            mend += " With variables or more than ten states, put commas between them."
        raise row.error(f"this transition has only {counted(len(words), 'state')}", mend)
    words = words[:needed]  # as in Golly, the rest is a remark
    if not is_digits and re.search("[{}=:]", row.up_to(needed)):
        mend = "Give a set of states a name, as in var a={0,1}, and write the name here."
        raise row.error("a transition holds only states and variables", mend)
    bound = sorted(
        word for word, count in Counter(words).items() if count > 1 and word in variables
    )
    entries = []
    for index, word in enumerate(words):
        values = _states_of(row, word, 0 if is_digits else index, variables, states)
        entries.append(Entry(values, bound.index(word) if word in bound else None))
    centre, *neighbours, result = entries
    if result.variable is None and len(result.states) > 1:
        mend = "Use it earlier in the line too, or write a state."
        raise row.error(f"the result {words[-1]:.40} has no one value", mend, needed - 1)
    return Line(row, centre, tuple(neighbours), result)
