"""How someone's Prolog is to be called: the goal, and the spelling of a cell."""

import re
from dataclasses import dataclass

from life_logic.errors import LifeLogicError, did_you_mean
from life_logic.wording import in_a_list, option
from life_logic.world.cells import as_text

LIFE_6 = "life(Columns, Rows, Cells, Generations, Birth, Survival)"
INPUTS = ("Columns", "Rows", "Birth", "Survival", "Generations", "Cells", "Grid")
OUTPUTS = ("Next", "NextGrid")

_VARIABLE = re.compile(r"'[^']*'|\b([A-Z_]\w*)")
_AXES = {"C": "C", "Col": "C", "Column": "C", "X": "C", "R": "R", "Row": "R", "Y": "R"}


@dataclass(frozen=True)
class CellTerm:
    text: str = "[C,R]"
    """A Prolog term whose only variables are C and R."""

    @staticmethod
    def written(text: str) -> "CellTerm":
        names = [name for name in _VARIABLE.findall(as_text(text, "A cell's term")) if name]
        if sorted(_AXES.get(name, name) for name in names) != ["C", "R"]:
            raise LifeLogicError(
                f"The {option('cell_term')} {text} must have the variables C and R, once each, "
                "for the column and the row. Write it like [C,R], C-R or cell(C,R)."
            )
        return CellTerm(_VARIABLE.sub(lambda found: _AXES.get(found[0], found[0]), text))

    @property
    def has_row_first(self) -> bool:
        return [name for name in _VARIABLE.findall(self.text) if name] == ["R", "C"]

    def swapped(self) -> "CellTerm":
        other = {"C": "R", "R": "C"}
        return CellTerm(_VARIABLE.sub(lambda found: other.get(found[0], found[0]), self.text))


@dataclass(frozen=True)
class Goal:
    text: str
    variables: frozenset[str]

    @staticmethod
    def checked(text: str, variables: set[str], used_once: set[str]) -> "Goal":
        """Builds a goal. Raises if an unknown variable occurs once, or the variables conflict."""
        known = (*INPUTS, *OUTPUTS)
        for name in sorted(used_once - set(known)):
            if not name.startswith("_"):
                raise LifeLogicError(
                    f"The goal has the variable {name}, which means nothing here. "
                    f"{did_you_mean(name, known)} {in_a_list(list(INPUTS))} go in; "
                    f"{' or '.join(OUTPUTS)} comes out.".replace("  ", " ")
                )
        goal = Goal(text, frozenset(variables))
        if variables >= set(OUTPUTS):
            raise LifeLogicError("The goal has both Next and NextGrid. Write _ for one of them.")
        if goal.answers and not goal.takes_a_world:
            raise LifeLogicError("The goal gives a generation but takes none. Add Cells or Grid.")
        return goal

    def has(self, *names: str) -> bool:
        return not self.variables.isdisjoint(names)

    @property
    def answers(self) -> bool:
        """Whether the goal returns the next generation in a variable instead of printing it."""
        return self.has(*OUTPUTS)

    @property
    def takes_a_world(self) -> bool:
        return self.has("Cells", "Grid")

    @property
    def takes_a_size(self) -> bool:
        return self.has("Columns", "Rows", "Grid")

    @property
    def takes_one_side(self) -> bool:
        """Whether the goal takes only one of Columns and Rows, and so needs a square board."""
        return self.has("Columns") != self.has("Rows") and not self.has("Grid")
