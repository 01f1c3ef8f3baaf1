"""Questions to start from. Each is offered only if the clauses in force can answer it."""

from typing import NamedTuple

from life_logic.language.program import Program, has_states, relations_of


class Example(NamedTuple):
    title: str
    question: str
    helpers: str = ""


_FLOOD = """\
# The first row in which a cell is alive.
(top_row[0] == min_(Row, order_by=Row)) <= alive([Column, Row])

# Cell is alive in that row, or touches a live cell that is reached.
reached([Column, Row]) <= (top_row[0] == Row) & alive([Column, Row])
reached(Cell) <= reached(Other) & neighbour(Other, Direction, Cell) & alive(Cell)
"""

_ISLANDS = """\
% Two live cells are linked if a chain of touching live cells joins them.
touching(A, B) :- alive(A), neighbour(A, _, B), alive(B).
linked(A, B) :- touching(A, B).
linked(A, C) :- linked(A, B), touching(B, C).
"""

_OF_FATES = [
    Example("Which cells are born?", "is_born(Cell)"),
    Example("Which survive, and on what count?", "survives(Cell) & neighbour_count(Cell, N)"),
]
_OF_TWO_STATES = [
    Example("Which cells are alive next?", "next_alive(Cell)"),
    Example("Which die? (Prolog)", r"alive(X, Y), \+ next_alive(X, Y)"),
]
_OF_STATES = [
    Example("What is each cell's next state?", "next_state(Cell, State)"),
    Example("Which leave state 1? (Prolog)", r"alive(X, Y), \+ next_state(X, Y, 1)"),
]
_OF_ANY = [
    Example("How crowded is each live cell?", "alive(Cell) & neighbour_count(Cell, N)"),
    Example("Which have just died?", "was_alive(Cell) & ~alive(Cell)"),
    Example("How many are alive? (Prolog)", "aggregate_all(count, alive(_, _), N)"),
    Example("A flood from the top row (recursive)", "reached(Cell)", _FLOOD),
    Example("Which cells are linked? (recursive, Prolog)", "linked(A, B)", _ISLANDS),
]


def examples_for(program: Program) -> list[Example]:
    own = relations_of(program).signatures
    fates = [one for one in _OF_FATES if len(own.get(one.question.partition("(")[0], ())) == 1]
    return [*fates, *(_OF_STATES if has_states(program) else _OF_TWO_STATES), *_OF_ANY]
