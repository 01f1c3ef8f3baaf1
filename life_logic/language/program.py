"""A program: checked clauses that define next_alive(Cell)."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from os import PathLike

from life_logic import limits, resources
from life_logic.errors import Fault, LimitError, Place, TextError
from life_logic.files import as_path, read_text
from life_logic.language.check import Relations, checked
from life_logic.language.pydatalog_reader import parse_clauses
from life_logic.language.sorts import CELL, DIRECTION, Number, Signature, merged
from life_logic.world.cells import as_text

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
# Built in since the first release. A program that has a relation of such a name keeps its own.
ADDED_VOCABULARY: dict[str, Signature] = {"bit": (DIRECTION, Number(1, 128))}
RULE_LISTS = {"birth_config", "survival_config", "birth_shape", "survival_shape"}


@dataclass(frozen=True)
class Program:
    """A formulation of a rule. Making one checks it, and raises a TextError with all its faults."""

    text: str
    source: str = "program"

    def __post_init__(self) -> None:
        as_text(self.text, "A program's text")
        as_text(self.source, "A program's source")
        _ = self._relations

    def __repr__(self) -> str:
        return f"<Program {self.source}>"

    @staticmethod
    def from_file(path: str | PathLike[str]) -> "Program":
        return Program(read_text(as_path(path)), as_path(path))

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
        defined = {clause.head.name for clause in clauses}
        added = {name: sorts for name, sorts in ADDED_VOCABULARY.items() if name not in defined}
        relations = checked(clauses, VOCABULARY | added, faults)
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


def reads_lists(program: Program) -> bool:
    """Whether what the program does depends on the rule's birth and survival lists."""
    return bool(uses(program) & RULE_LISTS)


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
    if not os.path.isfile(name):
        for stem, file in built_in_programs().items():
            if name in (stem, f"{stem}.dl", f"rules/{file}"):
                return built_in(file)
    return Program.from_file(name)
