"""A program: checked clauses that define next_alive(Cell), or next_state(Cell, State)."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from life_logic import resources
from life_logic.errors import Diagnostic, LifeLogicError, Place, TextError, did_you_mean
from life_logic.files import as_path, read_text
from life_logic.language.check.check import as_real_prolog, checked
from life_logic.language.check.names import with_goal_apart
from life_logic.language.check.relations import Relations
from life_logic.language.check.samples import samples_among
from life_logic.language.clauses import Clause, atoms
from life_logic.language.own_names import (
    ADDED_CLAUSES,
    OwnNames,
    only_what_is_used,
    own_names,
    tied,
)
from life_logic.language.sorts import Signature, merged
from life_logic.language.syntax.reading import PROLOG, TABLE, Syntax, read_clauses, syntax_of
from life_logic.language.vocabulary import (
    NEXT_ALIVE,
    NEXT_STATE,
    RULE_LISTS,
    STATE,
    cell_sort,
    goal_among,
    goal_signature,
    vocabulary_on,
)
from life_logic.progress import notify
from life_logic.wording import in_a_list, option, worded
from life_logic.world import SQUARE, Grid, Rule
from life_logic.world.checks import as_text
from life_logic.world.grids import CUBE, some_wide_grid, usual_grid
from life_logic.world.rule import table_rules

if TYPE_CHECKING:
    from life_logic.language.tables.rule_file import RuleFile

_A_MISSPELLING = 0.8  # similarity to next_alive, above that of a helper such as is_alive


@dataclass(frozen=True)
class Program:
    """A rule written as clauses. The constructor checks it, and raises `TextError` if invalid."""

    text: str
    source: str = "program"

    def __post_init__(self) -> None:
        as_text(self.text, "A program's text")
        as_text(self.source, "A program's source")
        rule_file_of(self)  # raises if it is a rule file with faults
        if isinstance(self._checked(grid_suited_by(self)), TextError):
            flat, cube = self._checked(SQUARE), self._checked(CUBE)
            assert isinstance(flat, TextError) and isinstance(cube, TextError)
            raise cube if len(cube.faults) < len(flat.faults) else flat

    def __repr__(self) -> str:
        return f"<Program {self.source}>"

    @staticmethod
    def from_file(
        path: str | PathLike[str], *, alive: str | None = None, next: str | None = None
    ) -> "Program":
        """`alive` and `next` are templates, for clauses that have names of their own."""
        text, names = read_text(as_path(path)), own_names(alive, next)
        return (
            Program.with_own_names(text, as_path(path), names)
            if names
            else Program(text, as_path(path))
        )

    @staticmethod
    def with_own_names(text: str, source: str, names: OwnNames) -> "Program":
        """Where Prolog that the step never uses is no Datalog, as a display is, it is left out."""
        try:
            whole, sample = tied(text, source, names)
            program = Program(whole, source)
        except TextError:
            if syntax_of(text) is not PROLOG:
                raise
            whole, sample = tied(only_what_is_used(text, source, names), source, names)
            program = Program(whole, source)
        if sample:
            notify(f"{sample.place}: {sample.cause}.")
        return program

    @cached_property
    def syntax(self) -> Syntax:
        return syntax_of(self.text)

    @cached_property
    def _read(self) -> tuple[list[Clause], list[Diagnostic]]:
        clauses, faults = read_clauses(self.text, self.source)
        goals = (NEXT_ALIVE, NEXT_STATE)
        is_unread = any(f.subject == goal or goal in f.place.text for f in faults for goal in goals)
        if not (is_unread or any(clause.head.name in goals for clause in clauses)):
            faults.append(_no_goal_fault(clauses, self))
        return clauses, faults

    @cached_property
    def _outcomes(self) -> dict[Grid, Relations | TextError]:
        return {}

    def _checked(self, grid: Grid) -> Relations | TextError:
        """The checked relations, or the error, with this grid's vocabulary."""
        if not grid.is_wide:
            grid = usual_grid(grid.dimensions)
        if grid not in self._outcomes:
            try:
                self._outcomes[grid] = _relations(*self._read, grid, stated_by(self))
            except TextError as error:
                self._outcomes[grid] = error
        return self._outcomes[grid]


def _relations(
    clauses: Sequence[Clause],
    faults: Sequence[Diagnostic],
    grid: Grid,
    stated: Mapping[str, Signature],
) -> Relations:
    """The checked clauses, without any sample start pattern."""
    dimensions = grid.dimensions
    samples = {clause.head for clause in samples_among(clauses, dimensions)}
    clauses = [clause for clause in clauses if clause.head not in samples]
    defined = [clause.head.name for clause in clauses]
    relations = checked(with_goal_apart(clauses), {**vocabulary_on(grid), **stated}, faults)
    goal = goal_among(defined)
    first, signature = relations.written[goal][0], relations.signatures.get(goal, ())
    if first.aggregate or not merged(signature, goal_signature(goal, cell_sort(dimensions))):
        cause = f"{goal} must hold a cell: one argument, or a column and a row"
        mend = f"Write {goal}(Cell) or {goal}(Column, Row)."
        if goal == NEXT_STATE:
            cause = f"{goal} must hold a cell, and then the number of its state"
            mend = f"Write {goal}(Cell, State) or {goal}(Column, Row, State)."
        raise TextError(Diagnostic(first.place, cause, mend))
    for clause in relations.written[goal]:
        state = clause.head.arguments[-1]
        if isinstance(state, int) and not STATE.admits(state):
            cause = f"there is no state {state}"
            raise TextError(Diagnostic(clause.place, cause, f"States run from 0 to {STATE.most}."))
    return relations


def _no_goal_fault(clauses: Sequence[Clause], program: Program) -> Diagnostic:
    cause = f"no clause defines {NEXT_ALIVE}(Cell)"
    for clause in clauses:
        if mend := did_you_mean(clause.head.name, [NEXT_ALIVE, NEXT_STATE], _A_MISSPELLING):
            return Diagnostic(clause.place, cause, mend)
    mend = f"Add a clause such as {NEXT_ALIVE}(Cell) <= neighbour_count(Cell, 3)."
    if program.syntax is PROLOG:
        mend = f"Add one such as {NEXT_ALIVE}(X, Y) :- neighbour_count(X, Y, 3). {as_real_prolog()}"
    names = f"If it has names of its own, give them with {option('alive')} and {option('next')}."
    return Diagnostic(
        Place(program.source, 0),
        cause,
        worded(cli=f"{mend} {names}", python=f"{mend} {names}", studio=mend),
    )


def rule_file_of(program: Program) -> "RuleFile | None":
    """The program as one of Golly's rule files; None if it is written as clauses."""
    if program.syntax is not TABLE:
        return None
    from life_logic.language.tables.rule_file import read_rule_file  # few runs need it

    return read_rule_file(program.text, program.source)


def stated_by(program: Program) -> dict[str, Signature]:
    """The signatures of the facts that a rule file's lines become."""
    if not (file := rule_file_of(program)):
        return {}
    from life_logic.language.tables.facts import signatures_of

    return signatures_of(file.body)


def grid_suited_by(program: Program) -> Grid:
    """The plainest grid on which the clauses are sound. If there is none, the square grid."""
    for grid in SQUARE, CUBE:
        if not isinstance(program._checked(grid), TextError):
            return grid
    goals = (goal for clause in clauses_in(program) for goal in atoms(clause.body))
    directions = (
        g.arguments[len(g.arguments) // 2] for g in goals if g.name == "neighbour" and g.arguments
    )
    return some_wide_grid() if any(isinstance(one, tuple) for one in directions) else SQUARE


def needs_the_cube(program: Program) -> bool:
    return grid_suited_by(program) == CUBE


def relations_of(program: Program, grid: Grid | None = None) -> Relations:
    """The program's checked relations for a grid, by default one it suits. Raises `TextError`."""
    grid = grid or grid_suited_by(program)
    found = program._checked(grid)
    if isinstance(found, TextError):
        suits, mend = "flat grids", "Give each cell a layer too, or keep cells whole."
        if grid.is_flat:
            suits, mend = "the cube", f"If that is meant, set {option('grid')} to cube."
        first = found.faults[0]
        note = f"These clauses suit {suits} alone, and the grid is {grid}. {mend}"
        if grid_suited_by(program).is_wide and not grid.is_wide:
            note = (
                "A direction is an offset only under a Larger than Life rule. On the "
                f'{grid} grid it has a name, such as "e".'
            )
        elif grid.is_wide and not needs_the_cube(program):
            note = (
                f"On the {grid} grid a direction is an offset, [Across, Down], and counts run from "
                f"{grid.counts[0]} to {grid.counts[-1]}."
            )
        raise TextError(replace(first, mend=f"{first.mend}\n    {note}"))
    return found


def samples_in(program: Program) -> list[Clause]:
    """The clauses of a sample start pattern, which the program's relations leave out."""
    return samples_among(clauses_in(program), relations_of(program).dimensions)


def sample_left_in(program: Program) -> Diagnostic | None:
    samples = samples_in(program)
    if not samples:
        return None
    names = in_a_list(list(dict.fromkeys(fact.head.name for fact in samples)))
    cause = f"the cells that it lists for {names} are a sample start, and were set aside"
    return Diagnostic(samples[0].place, cause, "A pattern goes in a file of its own.")


def clauses_in(program: Program) -> list[Clause]:
    """The program's clauses as parsed."""
    return program._read[0]


def authors_clauses(program: Program) -> list[Clause]:
    """The parsed clauses, without any that life-logic added at the end of the text."""
    return list(takewhile(lambda clause: clause.comment != ADDED_CLAUSES, clauses_in(program)))


def uses(program: Program) -> set[str]:
    """The relations that the next generation depends on, down to the vocabulary."""
    relations = relations_of(program)
    return relations.used_by([relations.goal])


def has_states(program: Program) -> bool:
    """Whether the program defines next_state in place of next_alive."""
    return relations_of(program).goal == NEXT_STATE


def reads_lists(program: Program) -> bool:
    """Whether what the program does depends on the rule's birth and survival lists."""
    return bool(uses(program) & RULE_LISTS)


def reads_state_count(program: Program) -> bool:
    """Whether the program takes its number of states from the rule."""
    return "state_count" in uses(program)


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


def check_can_read(program: Program, rule: Rule) -> None:
    """Raise if the program would ignore part of the rule."""
    if cause := _why_unread(rule, program):
        raise LifeLogicError(f"{program.source} {cause}")


def _why_unread(rule: Rule, program: Program) -> str | None:
    """What a program that reads the rule's lists would miss of this rule."""
    if not reads_lists(program):
        return None
    counts = {side for side in ("birth", "survival") if f"{side}_config" in uses(program)}
    shapes = {side for side in ("birth", "survival") if f"{side}_shape" in uses(program)}
    if rule.table:
        return f"reads birth and survival lists, but {rule} has none. Use a rule that has."
    if rule.positional and counts and not (counts <= shapes and has_states(program)):
        return (
            f"reads lists of counts, but in {rule} the neighbours' positions matter too. Use a "
            "rule without letters, or birth_shape and survival_shape."
        )
    if not (rule.grid.has_shapes or shapes <= counts):
        whose = "the cube" if rule.grid.has_layers else "a wide grid"
        return f"reads lists of shapes, but {whose} has none. Use birth_config and survival_config."
    if rule.states > 2 and not has_states(program):
        return (
            f"defines next_alive, so it has two states, but {rule} has {rule.states}. Use a rule "
            "with two, or define next_state."
        )
    return None


def is_built_in(program: Program) -> bool:
    file = program.source.removeprefix("rules/")
    return file in built_in_programs().values() and program == built_in(file)


def built_in_programs() -> dict[str, str]:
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
