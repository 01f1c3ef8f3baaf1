"""A program: checked clauses that define next_alive(Cell)."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

from life_logic import limits, resources
from life_logic.errors import Fault, Place, TextError, did_you_mean
from life_logic.files import as_path, read_text
from life_logic.language.check import as_real_prolog, checked
from life_logic.language.clauses import Clause
from life_logic.language.names import GOAL
from life_logic.language.reading import is_prolog, read_clauses
from life_logic.language.relations import Relations
from life_logic.language.sorts import CELL, DIRECTION, Number, Signature, merged
from life_logic.world.cells import as_text

SIDE = Number(1, limits.BOARD_SIDE)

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
ADDED_VOCABULARY: dict[str, Signature] = {
    "bit": (DIRECTION, Number(1, 128)),
    "board_size": (SIDE, SIDE),
}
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
        clauses, faults = read_clauses(self.text, self.source)
        heads = [clause for clause in clauses if clause.head.name == GOAL]
        if not heads and not any(f.subject == GOAL or GOAL in f.place.text for f in faults):
            faults.append(_no_goal_fault(clauses, self))
        relations = checked(clauses, vocabulary_beside(clauses), faults)
        if heads[0].aggregate or not merged(relations.signatures[GOAL], (CELL,)):
            cause = f"{GOAL} must hold a cell: one argument, or a column and a row"
            raise TextError(
                Fault(heads[0].place, cause, f"Write {GOAL}(Cell) or {GOAL}(Column, Row).")
            )
        return relations


def vocabulary_beside(clauses: Sequence[Clause]) -> dict[str, Signature]:
    """The built-in relations that these clauses leave in force."""
    defined = {clause.head.name for clause in clauses}
    return VOCABULARY | {n: sorts for n, sorts in ADDED_VOCABULARY.items() if n not in defined}


def _no_goal_fault(clauses: Sequence[Clause], program: Program) -> Fault:
    cause = f"no clause defines {GOAL}(Cell)"
    for clause in clauses:
        if did_you_mean(clause.head.name, [GOAL]):
            return Fault(clause.place, cause, f"Did you mean {GOAL}?")
    mend = f"Add a clause such as {GOAL}(Cell) <= neighbour_count(Cell, 3)."
    if is_prolog(program.text):
        mend = f"Add one such as {GOAL}(X, Y) :- neighbour_count(X, Y, 3). {as_real_prolog()}"
    return Fault(Place(program.source, 1), cause, mend)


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
    return (resources.RULES / name).read_text(encoding="utf-8")


@cache
def built_in(name: str) -> Program:
    """A program under rules/."""
    return Program(rule_file(name), f"rules/{name}")


def is_built_in(program: Program) -> bool:
    file = program.source.removeprefix("rules/")
    return file in built_in_programs().values() and program == built_in(file)


def built_in_programs() -> dict[str, str]:
    """The programs that ship with life-logic: each one's name, and its file under rules/."""
    examples = sorted((resources.RULES / "examples").glob("*.[dp]l"))
    return {"life": "life.dl", "positional": "positional.dl"} | {
        path.stem: f"examples/{path.name}" for path in examples
    }


def open_program(name: str) -> Program:
    """The program in a file. An installed copy has no rules/ folder at hand, so where there is no
    such file, `two_lines` and `rules/examples/two_lines.dl` both name the built-in one."""
    if not os.path.isfile(name):
        for stem, file in built_in_programs().items():
            if name in (stem, Path(file).name, f"rules/{file}"):
                return built_in(file)
    return Program.from_file(name)
