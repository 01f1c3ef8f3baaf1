"""The rules in force: a program, with the counting, grid and board clauses that it stands on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from life_logic import limits
from life_logic.errors import LifeLogicError
from life_logic.language.check import Relations, checked
from life_logic.language.clauses import Atom, Clause, Value
from life_logic.language.program import (
    ADDED_VOCABULARY,
    GOAL,
    VOCABULARY,
    Program,
    built_in,
    relations_of,
    rule_file,
    uses,
)
from life_logic.language.pydatalog_reader import parse_clauses
from life_logic.language.sorts import CELL, Number, Signature
from life_logic.world import Board, Rule
from life_logic.world.grids import BITS

Facts = Mapping[str, Sequence[tuple[Value, ...]]]

_SIDE = Number(1, limits.BOARD_SIDE)
# What the rule files leave to facts, or to a file that only some boards bring.
_GIVEN: dict[str, Signature] = (
    VOCABULARY
    | ADDED_VOCABULARY
    | {
        "size": (_SIDE, _SIDE),
        "near_life": (CELL,),
        "joined": (CELL, CELL),
    }
)


@dataclass(frozen=True)
class Rulebook:
    program: Program
    files: tuple[str, ...]
    """The files under rules/ that the program stands on."""
    relations: Relations
    facts: Facts
    """The rule's lists and the board's size."""

    def own_name(self, helper: str) -> str:
        """The name in force for a helper relation of the rule files."""
        return _name_beside(helper, self.program)

    def text(self) -> str:
        """The clauses in force as their files have them, then the facts that they read."""
        used = self.relations.used_by([GOAL])
        facts = [
            f"+{Atom(name, row)}"
            for name, rows in self.facts.items()
            if name in used
            for row in rows
        ]
        sections = [
            (self.program.source, self.program.text),
            *((f"rules/{name}", rule_file(name)) for name in self.files),
        ]
        if facts:
            sections.append(("facts from the rule and the board", "\n".join(facts)))
        return "\n\n".join(f"# ==== {title} ====\n\n{text.strip()}" for title, text in sections)


def program_for(rule: Rule, program: Program | None = None) -> Program:
    """The given program, or the built-in one that can read this rule."""
    if program is None:
        return built_in("positional.dl" if rule.positional else "life.dl")
    if rule.positional and uses(program) & {"birth_config", "survival_config"}:
        raise LifeLogicError(
            f"{program.source} reads lists of counts, but in {rule} the neighbours' positions "
            "matter too. Use a rule without letters, or birth_shape and survival_shape."
        )
    return program


def rulebook(board: Board, rule: Rule, program: Program | None = None) -> Rulebook:
    """The rules in force for worlds with this board and rule."""
    program = program_for(rule, program)
    files = ("counting.dl", "neighbours.dl", f"grids/{rule.grid}.dl", *_board_files(board))
    relations = with_rule_files(program, files)
    facts = rule_facts(rule, program)
    if board.finite:
        facts[_name_beside("size", program)] = [(board.columns, board.rows)]
    return Rulebook(program, files, relations, facts)


def rule_facts(rule: Rule, program: Program) -> dict[str, Sequence[tuple[Value, ...]]]:
    """The rule's lists, as the facts that a program reads."""
    lists = {
        "birth_config": rule.birth,
        "survival_config": rule.survival,
        "birth_shape": rule.birth_shapes,
        "survival_shape": rule.survival_shapes,
    }
    facts: dict[str, Sequence[tuple[Value, ...]]] = {
        name: [(number,) for number in sorted(numbers)] for name, numbers in lists.items()
    }
    facts[_name_beside("bit", program)] = list(BITS.items())
    return facts


def _board_files(board: Board) -> tuple[str, ...]:
    own = f"boards/{board.kind}.dl"
    return ("boards/bounded.dl", "boards/edges.dl", own) if board.traits.glued else (own,)


def _name_beside(helper: str, program: Program) -> str:
    """A program may take the name of a helper in the rule files, which then gains a final _."""
    return f"{helper}_" if helper in relations_of(program).written else helper


@lru_cache(maxsize=64)
def with_rule_files(program: Program, files: tuple[str, ...]) -> Relations:
    """The program's relations together with those of some files under rules/."""
    own, below = relations_of(program), _library(files)
    names = {name: _name_beside(name, program) for name in below.signatures}
    theirs = {
        names[name]: tuple(_renamed(clause, names) for clause in group)
        for name, group in below.flat.items()
    }
    return Relations(
        {**own.written, **theirs},
        {**own.flat, **theirs},
        {**{names[name]: sorts for name, sorts in below.signatures.items()}, **own.signatures},
    )


@lru_cache(maxsize=64)
def _library(files: tuple[str, ...]) -> Relations:
    parsed = [parse_clauses(rule_file(name), f"rules/{name}") for name in files]
    clauses = [clause for found, _ in parsed for clause in found]
    defined = {clause.head.name for clause in clauses}
    given = {name: sorts for name, sorts in _GIVEN.items() if name not in defined}
    return checked(clauses, given, [fault for _, faults in parsed for fault in faults])


def _renamed(clause: Clause, names: Mapping[str, str]) -> Clause:
    body = tuple(
        replace(goal, name=names[goal.name]) if isinstance(goal, Atom) else goal
        for goal in clause.body
    )
    return replace(clause, head=replace(clause.head, name=names[clause.head.name]), body=body)
