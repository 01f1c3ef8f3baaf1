"""Answers a query on the current generation: a table of bindings, and the cells in them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from life_logic.api.asking import query
from life_logic.errors import LifeLogicError
from life_logic.language.check.relations import Relations, depth_read
from life_logic.language.clauses import Clause, atoms, subterms, variables
from life_logic.language.modes import QUESTION
from life_logic.language.sorts import coordinates_in
from life_logic.language.terms import Term, Value, Variable, term_text
from life_logic.progress import listening
from life_logic.queries.query import Answers, Helpers, linked_with_question
from life_logic.studio.reports import refusal
from life_logic.studio.request import Request
from life_logic.studio.run import generations_before
from life_logic.studio.scene import Scene
from life_logic.world import Cell

Pairs = set[tuple[Term, Term]]
"""Pairs of terms that are a column and a row, such as the X and Y of alive(X, Y)."""

_MOST_ROWS, _MOST_FACTS_A_ROUND = 200, 50


def answers_or_refusal(scene: Scene, request: Request) -> dict[str, Any]:
    """The answers, or the error as data: the page shows it by the question, and the run goes on."""
    question, helpers = request.text("question"), request.text("helpers")
    notices: list[str] = []
    about = {"revision": scene.revision, "generation": f"{scene.now.generation:,}"}
    try:
        with listening(on_notice=notices.append):
            return about | _answers(scene, question, helpers) | {"remarks": notices}
    except LifeLogicError as error:
        return about | {"refusal": refusal(error)}


def _answers(scene: Scene, question: str, helpers: str) -> dict[str, Any]:
    # The newline makes `query` read the helpers as clauses, never as a file name.
    program, text = scene.simulation.program, f"{helpers}\n"
    relations = linked_with_question(
        scene.simulation.automaton, question, [Helpers(text, "helpers")]
    ).own
    depth = depth_read(relations, [QUESTION])
    world = replace(scene.now, past=generations_before(scene, depth)[:depth])
    found = query(world, question, helpers=text, program=program)
    pairs = _pairs_in(relations.flat[QUESTION][0], relations)
    places: Sequence[Mapping[str, Value]] = found
    if world.rule.grid.is_wide:  # a direction is two numbers too, and is no cell
        sorts = zip(found.variables, relations.signatures[QUESTION], strict=True)
        names = [name for name, sort in sorts if coordinates_in(sort)]
        places = [{name: answer[name] for name in names} for answer in found]
    cells = [[c for c in _cells_in(answer, pairs) if c in world.board] for answer in places]
    return {
        "variables": found.variables,
        "count": len(found) if found.complete else None,
        "found": len(found),
        "rows": [
            {"values": [_text_of(answer[name]) for name in found.variables], "cells": its_cells}
            for answer, its_cells in zip(found[:_MOST_ROWS], cells, strict=False)
        ],
        "cells": list({cell for some in cells for cell in some}),
        "rounds": list(_rounds(found, relations)),
    }


def _rounds(found: Answers, relations: Relations) -> Iterator[dict[str, Any]]:
    for facts, added in zip(found.rounds, found.added, strict=True):
        cells: set[Cell] = set()
        for clause, rows in added:
            places = _places_of_cells(clause.head.name, relations)
            for row in rows:
                cells.update(_whole_cells([*row, *((row[i], row[j]) for i, j in places)]))
        yield {"count": len(facts), "facts": facts[:_MOST_FACTS_A_ROUND], "cells": list(cells)}


def _text_of(value: Value) -> str:
    return value if isinstance(value, str) else term_text(value)


def _cells_in(answer: Mapping[str, Value], pairs: Pairs) -> set[Cell]:
    def value_of(term: Term) -> object:
        return answer.get(term.name) if isinstance(term, Variable) else term

    return _whole_cells([*answer.values(), *(tuple(map(value_of, pair)) for pair in pairs)])


def _whole_cells(values: Iterable[object]) -> set[Cell]:
    pairs = (value for value in values if isinstance(value, tuple) and len(value) == 2)
    return {cast(Cell, pair) for pair in pairs if all(isinstance(part, int) for part in pair)}


def _pairs_in(clause: Clause, relations: Relations, callers: Sequence[str] = ()) -> Pairs:
    """The (column, row) pairs of terms in a clause's body, including those its goals imply."""
    terms = (term for goal in atoms(clause.body) for term in subterms(goal))
    pairs = {(term[0], term[1]) for term in terms if isinstance(term, tuple) and len(term) == 2}
    for goal in atoms(clause.body):
        places = _places_of_cells(goal.name, relations, callers)
        pairs |= {(goal.arguments[column], goal.arguments[row]) for column, row in places}
    return {pair for pair in pairs if variables(*pair)}


def _places_of_cells(
    name: str, relations: Relations, callers: Sequence[str] = ()
) -> set[tuple[int, int]]:
    """The (column, row) pairs among a relation's argument positions."""
    places = set()
    for clause in () if name in callers else relations.flat.get(name, ()):
        head = clause.head.arguments
        if sum(isinstance(term, Variable) for term in head) > 1:
            pairs = _pairs_in(clause, relations, [*callers, name])
            places |= {(head.index(c), head.index(r)) for c, r in pairs if c in head and r in head}
    return places
