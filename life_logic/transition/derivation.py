"""Derives decision diagrams from the clauses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial

from life_logic.datalog.rulebook import Rulebook, rulebook
from life_logic.errors import LimitError, NotLocalError
from life_logic.language.names import GOAL
from life_logic.language.program import Program
from life_logic.transition.bindings import Row
from life_logic.transition.confirmation import confirm
from life_logic.transition.coordinates import CENTRE, PlaceMatters, offset_of
from life_logic.transition.diagram import Diagram, Input
from life_logic.transition.evaluator import Evaluator
from life_logic.transition.locality import cell_relations, locality
from life_logic.transition.manager import Function, Manager, managing
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Box, Rule


@dataclass(frozen=True)
class _Text:
    """Programs with one text have one transition, whatever their files are called."""

    text: str
    program: Program = field(compare=False)


def derived(program: Program, rule: Rule) -> Transition:
    """What a program that treats all places alike does to a cell, confirmed by pyDatalog."""
    return _derived(_Text(program.text, program), rule)


def forget_derivations() -> None:
    _derived.cache_clear()


@lru_cache(maxsize=128)
def _derived(written: _Text, rule: Rule) -> Transition:
    program = written.program
    found = locality(program, rule)
    if found.reach is None:
        raise NotLocalError(f"{program.source} has no transition.\n{found.reason}")
    book, window = rulebook(PLANE, rule, program), Box(0, 0, 1, 1).widened(found.reach).cells()
    asked = cell_relations(book)
    inputs = [Input(row, column, asks) for column, row in window for asks in asked.values()]
    with managing(inputs) as manager:
        given = {name: partial(_at_an_offset, manager, asks) for name, asks in asked.items()}
        try:
            anywhere = Evaluator(book, manager.true, given).truth_of(GOAL, CENTRE)
        except PlaceMatters:  # the static check followed a deep recursion by another way
            raise LimitError(
                "Its recursion is too deep to follow with decision diagrams."
            ) from None
        inland = manager.substituted(
            anywhere, {i: manager.true for i in inputs if i.asks == "cell"}
        )
        dead_beyond = {i: _on_the_board(manager, i) for i in inputs if i.asks != "cell"}
        edge_effect = anywhere ^ manager.substituted(inland, dead_beyond)
        transition = Transition(
            rule.grid, *map(manager.diagram_of, (anywhere, inland, edge_effect))
        )
    confirm(transition, program, rule, found.reach)
    return transition


def _at_an_offset(manager: Manager, asks: str, pattern: Row) -> Mapping[Row, Function]:
    if pattern[0] is None:
        raise PlaceMatters
    column, row = offset_of(pattern[0])
    return {pattern: _on_the_board(manager, Input(row, column, asks))}


def _on_the_board(manager: Manager, asked: Input) -> Function:
    """The input, which is false beyond the edge. The centre is always on the board."""
    is_there = manager.true if asked.cell == (0, 0) else manager.input(asked._replace(asks="cell"))
    return is_there if asked.asks == "cell" else is_there & manager.input(asked)


def on_one_board(book: Rulebook, manager: Manager) -> Evaluator[Function]:
    """An evaluator for any program at all on a finite board. Its inputs are that board's cells."""

    def facts(asks: str, pattern: Row) -> Mapping[Row, Function]:
        cells = (
            book.board.cells() if pattern[0] is None else filter(book.board.__contains__, pattern)
        )
        return {((column, row),): manager.input(Input(row, column, asks)) for column, row in cells}

    given: dict[str, Callable[[Row], Mapping[Row, Function]]] = {
        name: partial(facts, name) for name in ("alive", "was_alive")
    }
    return Evaluator(book, manager.true, given)


def difference(one: Diagram, other: Diagram) -> Diagram:
    """The diagram that says yes where two disagree."""
    with managing(one.inputs | other.inputs) as manager:
        return manager.diagram_of(manager.function_of(one) ^ manager.function_of(other))
