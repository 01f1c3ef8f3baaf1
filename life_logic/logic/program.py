"""A program: checked clauses that define next_alive(Cell)."""

from dataclasses import dataclass
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

from life_logic import limits, resources
from life_logic.errors import Fault, LimitError, Place, TextError
from life_logic.formats.files import read_text
from life_logic.logic.check import Relations, checked
from life_logic.logic.sorts import CELL, DIRECTION, Number, Signature, merged
from life_logic.syntax.parse import parse_clauses

GOAL = "next_alive"

# The relations that every program may use. docs/rule-language.md describes them.
VOCABULARY: dict[str, Signature] = {
    "cell": (CELL,),
    "alive": (CELL,),
    "dead": (CELL,),
    "was_alive": (CELL,),
    "neighbour": (CELL, DIRECTION, CELL),
    "neighbour_count": (CELL, Number(0, 8)),
    "birth_config": (Number(0, 8),),
    "survival_config": (Number(0, 8),),
    "birth_shape": (Number(0, 255),),
    "survival_shape": (Number(0, 255),),
}
RULE_LISTS = {"birth_config", "survival_config", "birth_shape", "survival_shape"}


@dataclass(frozen=True)
class Program:
    """A formulation of a rule. Making one checks it, and raises a TextError with all its faults."""

    text: str
    source: str = "program"

    def __post_init__(self) -> None:
        _ = self._relations

    def __repr__(self) -> str:
        return f"<Program {self.source}>"

    @staticmethod
    def from_file(path: str | PathLike[str]) -> "Program":
        return Program(read_text(path), str(path))

    @cached_property
    def _relations(self) -> Relations:
        clauses, faults = parse_clauses(self.text, self.source)
        if len(clauses) > limits.CLAUSES:
            raise LimitError(
                f"{self.source} has {len(clauses):,} clauses; the limit is {limits.CLAUSES:,}."
            )
        heads = [clause for clause in clauses if clause.head.name == GOAL]
        if not heads and not any(GOAL in fault.place.text for fault in faults):
            mend = f"Add a clause such as {GOAL}(Cell) <= neighbour_count(Cell, 3)."
            faults.append(Fault(Place(self.source, 1), f"no clause defines {GOAL}(Cell)", mend))
        relations = checked(clauses, VOCABULARY, faults)
        if heads[0].aggregate or not merged(relations.signatures[GOAL], (CELL,)):
            cause = f"{GOAL} must have one argument, a cell"
            raise TextError(Fault(heads[0].place, cause, f"Write {GOAL}(Cell) <= ..."))
        return relations


def relations_of(program: Program) -> Relations:
    """The program's own clauses, as the checker left them."""
    return program._relations


def uses(program: Program) -> set[str]:
    """The relations that next_alive depends on, down to the vocabulary."""
    return relations_of(program).used_by([GOAL])


@cache
def rule_file(name: str) -> str:
    """The text of a file under rules/."""
    return read_text(resources.RULES / name)


@cache
def built_in(name: str) -> Program:
    """A program under rules/."""
    return Program(rule_file(name), f"rules/{name}")


def built_in_programs() -> dict[str, str]:
    """The programs that ship with life-logic: each one's name, and its file under rules/."""
    examples = sorted((resources.RULES / "examples").glob("*.dl"))
    return {"life": "life.dl", "positional": "positional.dl"} | {
        path.stem: f"examples/{path.name}" for path in examples
    }


def open_program(name: str) -> Program:
    """The program in a file. An installed copy has no rules/ folder at hand, so where there is no
    such file, `two_lines` and `rules/examples/two_lines.dl` both name the built-in one."""
    if not Path(name).is_file():
        for stem, file in built_in_programs().items():
            if name in (stem, f"{stem}.dl", f"rules/{file}"):
                return built_in(file)
    return Program.from_file(name)
