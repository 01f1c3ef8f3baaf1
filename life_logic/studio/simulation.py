"""The clauses in force for one board and rule: what they compute, and the engine that runs them."""

from dataclasses import dataclass
from pathlib import PurePath

from life_logic.api.arguments import as_automaton
from life_logic.api.rules import computed_rule, exact_rule
from life_logic.automaton import Automaton
from life_logic.engines.choice import fastest_engine
from life_logic.engines.driver import Engine
from life_logic.errors import LifeLogicError
from life_logic.files import tidied
from life_logic.language.built_in import built_in, built_in_for, built_in_programs, rule_file
from life_logic.language.program import Program, has_states, reads_lists, rule_file_of
from life_logic.studio.catalogue import presets
from life_logic.transition.states import with_states_needed
from life_logic.world import Rule, World

OWN_SOURCE = "your clauses"


@dataclass(frozen=True, eq=False)
class Simulation:
    automaton: Automaton
    computed: Rule | None
    """The rule that the clauses compute away from any edge. None if no rule string says it."""
    is_exact: bool
    """Whether `computed` also gives the same run on this board, edges included."""
    engine: Engine
    """The engine is stateful, so only the thread that changes the scene may use it."""
    obstacle: str | None
    """Why no faster engine can run the program, if none can."""

    @property
    def program(self) -> Program | None:
        """The program that the user chose. None for the built-in one, which follows the rule."""
        return None if self.automaton.is_built_in else self.automaton.program


def simulation_for(world: World, program: Program | None) -> Simulation:
    """The simulation for this world's board and rule. Raises if the studio cannot run it."""
    check_can_be_shown(world.rule)
    if program and (file := rule_file_of(program)):  # to the studio, that is a rule like any other
        automaton = Automaton.built_in(world.board, file.rule)
    else:
        automaton = as_automaton(world.board, world.rule, program)
    engine, obstacle = fastest_engine(automaton)
    # These two are their rule by definition, and their diagrams can be too large to ask.
    is_given = rule_file_of(automaton.program) or (
        automaton.is_built_in and world.rule.grid.is_wide
    )
    computed = automaton.rule if is_given else computed_rule(automaton)
    is_exact = computed is not None and exact_rule(automaton) is not None
    return Simulation(automaton, computed, is_exact, engine, obstacle)


def check_can_be_shown(rule: Rule) -> None:
    if rule.grid.has_layers:
        raise LifeLogicError(
            f"The studio shows flat worlds, and {rule} has three dimensions. Pick a flat rule."
        )


def program_in(text: str) -> Program:
    """The program with this text: one that ships with life-logic, or else the user's own."""
    for file in built_in_programs().values():
        if rule_file(file) == text:
            return built_in(file)
    return Program(tidied(text), OWN_SOURCE)


def unless_built_in(program: Program, rule: Rule) -> Program | None:
    """The program, or None if it is the rule's built-in one and so should follow rule changes."""
    return None if program == built_in_for(rule) else program


def rule_to_suit(program: Program, rule: Rule) -> Rule:
    """The rule, with the lists and the number of states that this program needs."""
    if file := rule_file_of(program):
        return file.rule
    if rule.table and (reads_lists(program) or not has_states(program)):
        rule = presets(rule.grid)[0].with_states(rule.states)
    if not has_states(program):
        return rule.with_states(2)
    return with_states_needed(program, rule)


def how_to_run(rule: Rule) -> str:
    """A sentence that tells the user which built-in clauses to apply to run this rule."""
    if rule_file_of(built_in_for(rule)):
        return f"Under Rule, enter {rule} to run it."
    return f"Under Clauses, apply {PurePath(built_in_for(rule).source).stem} to run {rule}."
