"""Checks that a cell has exactly one valid next state, and reports the clauses at fault."""

from collections.abc import Set

from life_logic import limits
from life_logic.datalog.linking import LinkedProgram
from life_logic.datalog.solver import Solver
from life_logic.errors import Diagnostic, LifeLogicError, Place
from life_logic.language.clauses import Atom, Clause
from life_logic.world import Cell, cell_text


class NoOneStateError(LifeLogicError):
    """The clauses give a cell two next states, or one that is out of range."""


def only_state(
    cell: Cell, answers: Set[int], generation: int, linked: LinkedProgram, solver: Solver
) -> int:
    """The cell's next state, given next_state's answers for it. Raises `NoOneStateError`."""
    follows_the_rule = "state_count" in linked.asked
    count = linked.rule.states if follows_the_rule else limits.STATES
    states = sorted(answers)[:2]
    if len(states) == 1 and 0 <= states[0] < count:
        return states[0]
    clauses = "\n".join(
        str(
            Diagnostic(
                _place_giving(cell, state, linked, solver), f"this clause gives it state {state}"
            )
        )
        for state in states
    )
    where = f"{cell_text(cell)} after generation {generation:,}"
    if len(states) > 1:
        raise NoOneStateError(
            f"next_state has two answers for {where}.\n{clauses}\n"
            "A cell has one next state. Add a goal that keeps the two cases apart."
        )
    whose = f"The states of {linked.rule}" if follows_the_rule else "States"
    raise NoOneStateError(
        f"next_state has no proper answer for {where}.\n{clauses}\n"
        f"{whose} run from 0 to {count - 1}. Add a goal that keeps within them."
    )


def _place_giving(cell: Cell, state: int, linked: LinkedProgram, solver: Solver) -> Place:
    return next(
        clause.place
        for clause in linked.own.flat[linked.goal]
        if solver.rows(Clause(Atom("", clause.head.arguments), clause.body), (cell, state))
    )
