"""Asks any relation about one world."""

from typing import cast

from life_logic.language.check import check_query
from life_logic.language.clauses import Value, subterms, variables
from life_logic.language.program import Program
from life_logic.language.pydatalog_reader import parse_query
from life_logic.transition.plane import model_for
from life_logic.world import Cell, World


def variables_of(question: str) -> list[str]:
    """The variables whose values a question shows. One that starts with _ is left out."""
    names = [variable.name for variable in variables(*parse_query(question))]
    return [name for name in names if not name.startswith("_")]


def answers(world: World, question: str, program: Program | None = None) -> list[dict[str, Value]]:
    """Each binding of the question's variables under which it holds; cells in reading order."""
    goals = parse_query(question)
    model = model_for(world.board, world.rule, program)
    check_query(goals, model.rulebook.relations)
    terms = [term for goal in goals for term in subterms(goal)]
    model.hand_over(world, {cast(Cell, term) for term in terms if _is_cell(term)})
    names = variables_of(question)
    rows = {tuple(row[name] for name in names) for row in model.solve(goals)}
    return [dict(zip(names, row, strict=True)) for row in sorted(rows, key=_reading_key)]


def _is_cell(term: object) -> bool:
    return isinstance(term, tuple) and [type(item) for item in term] == [int, int]


def _reading_key(row: tuple[Value, ...]) -> tuple[Value, ...]:
    return tuple(value[::-1] if isinstance(value, tuple) else value for value in row)
