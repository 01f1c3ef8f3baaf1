"""The programs that ship with life-logic, under rules/."""

import os
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from life_logic import resources
from life_logic.language.program import Program
from life_logic.world import Rule
from life_logic.world.rule import table_rules


@cache
def rule_file(name: str) -> str:
    """The text of a file under rules/."""
    return (resources.RULES / name).read_text(encoding="utf-8")


@cache
def built_in(name: str) -> Program:
    """A program under rules/."""
    return Program(rule_file(name), f"rules/{name}")


@lru_cache(maxsize=16)
def _program_of(text: str, source: str) -> Program:
    return Program(text, source)


def built_in_for(rule: Rule) -> Program:
    """The built-in program that can read this rule."""
    if rule.table:
        return _program_of(rule.table.text, rule.table.source)
    if rule.states > 2:
        return built_in("generations.dl")
    return built_in("positional.dl" if rule.positional else "life.dl")


def is_built_in(program: Program) -> bool:
    file = program.source.removeprefix("rules/")
    return file in built_in_programs().values() and program == built_in(file)


@cache
def built_in_programs() -> Mapping[str, str]:
    """The programs that ship with life-logic: each one's name, and its file under rules/."""
    examples = sorted((resources.RULES / "examples").glob("*.[dp]l"))
    tables = [Path(rule.table.source).name for rule in table_rules().values() if rule.table]
    files = ["life.dl", "positional.dl", "generations.dl", *tables]
    return {Path(file).stem: file for file in (*files, *(f"examples/{e.name}" for e in examples))}


def open_program(name: str) -> Program:
    """Load a program from a file or, if there is no such file, a built-in one by name.

    `two_lines` and `rules/examples/two_lines.dl` name the same built-in program, since an installed
    copy has no rules/ folder at hand.
    """
    if not os.path.isfile(name):
        for stem, file in built_in_programs().items():
            if name in (stem, Path(file).name, f"rules/{file}"):
                return built_in(file)
    return Program.from_file(name)
