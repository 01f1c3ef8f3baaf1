"""The condition under which a query has an answer at one cell, wherever that cell is."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from life_logic import limits
from life_logic.automaton import Automaton
from life_logic.datalog.linking import LinkedProgram
from life_logic.errors import Diagnostic
from life_logic.language.clauses import Clause, atoms, subterms, variables
from life_logic.language.modes import QUESTION
from life_logic.language.program import rule_file_of, stated_by
from life_logic.language.sorts import coordinates_in
from life_logic.language.terms import Variable
from life_logic.language.vocabulary import NEXT_STATE, vocabulary
from life_logic.progress import heartbeat
from life_logic.transition.bdd import Function, Manager, managing
from life_logic.transition.dependencies import (
    Dependencies,
    dependencies_of,
    not_local,
    the_one_cell,
)
from life_logic.transition.derivation import IsIn, round_the_centre, window
from life_logic.transition.diagram import ON_BOARD, Count, Diagram, Input
from life_logic.transition.evaluator import Evaluator, given_relations
from life_logic.transition.locality import Locality, locality_given
from life_logic.transition.symbolic import (
    Bindings,
    PlaceMatters,
    Row,
    Stretches,
    centre_in,
    matched,
    stepped,
)
from life_logic.transition.transition import Transition
from life_logic.world import PLANE, Cell
from life_logic.world.bit_planes import planes_of_state, state_planes

_Anchor = tuple[Variable, ...]
"""The variables that hold one of a query's cells: one, or one for each coordinate, or none."""

_Alternatives = tuple[Diagram, ...]
"""A condition that holds where any of these does. With none, it never holds."""

_MOST_NODES_JOINED = 2_000  # the "or" of many answers can be far larger than all of them apart
_ON_EVERY_BOARD = {"live_directions", "has_live_neighbour", "step"}
_ON_EVERY_BOARD |= {"further_state", "has_further_state"}
"""The library's helpers that mean the same on every board, as its vocabulary does."""


@dataclass(frozen=True)
class Condition:
    anchor: _Anchor
    locality: Locality
    anywhere: _Alternatives
    """Their inputs are at offsets from the anchor, which may itself be off the board."""
    interior: _Alternatives
    """The same, where every cell in sight is on the board. Each holds in some world."""
    counts: tuple[Count, ...] = ()
    """On a wide grid, the counts whose digits are among the inputs."""

    @property
    def reach(self) -> int:
        return self.locality.reach or 1

    def anchored_at(self, cell: Any) -> Bindings:
        return _anchored(self.anchor, cell)


def question_in(linked: LinkedProgram) -> Clause:
    return linked.own.flat[QUESTION][0]


def answers_given(
    known: Bindings, evaluator: Evaluator[Function]
) -> Iterator[tuple[Bindings, Function]]:
    """Each answer that has the known values, with the condition under which it is one."""
    head = question_in(evaluator.linked).head
    for row, truth in evaluator.table(QUESTION, _pattern(evaluator.linked, known)).items():
        if (bindings := matched(head.arguments, row, known)) is not None:
            yield bindings, truth


def cells_in(answer: Bindings, linked: LinkedProgram) -> list[Cell]:
    """The cells in an answer, whether each is one value or has one for each coordinate."""
    values = ([answer[variable.name] for variable in anchor] for anchor in _anchors(linked))
    return list(dict.fromkeys(some[0] if len(some) == 1 else tuple(some) for some in values))


def condition_of(linked: LinkedProgram) -> Condition | Diagnostic:
    """The query's condition, or the place where it does not treat all places alike."""
    if fault := _helper_of_one_board(linked):
        return fault
    linked = replace(linked, board=PLANE)
    centre = centre_in(linked.own.dimensions)
    surveyed: list[tuple[_Anchor, Dependencies]] = []
    faults: list[Diagnostic] = []
    for anchor in _anchors(linked) or [()]:
        found = dependencies_of(linked, QUESTION, _pattern(linked, _anchored(anchor, centre)))
        if isinstance(found, Diagnostic):
            faults.append(found)
        else:
            surveyed.append((anchor, found))
            if found.reach <= 1 and not found.looks_back:  # no other anchor can do better
                break
    if not surveyed:
        return faults[0]
    anchor, found = min(surveyed, key=lambda one: (one[1].reach, bool(one[1].looks_back)))
    locality = locality_given(found, linked, QUESTION)
    try:
        if linked.rule.grid.is_wide:
            stretches = Stretches(linked.rule.grid.counts)
            return stretches.settled(partial(_with_counts, linked, anchor, locality, stretches))
        return _with_single_cells(linked, anchor, locality)
    except PlaceMatters as finding:  # the survey took another path through a deep recursion
        return not_local(question_in(linked).place, str(finding))


def _with_single_cells(linked: LinkedProgram, anchor: _Anchor, locality: Locality) -> Condition:
    with managing(window(linked, locality.reach or 1, QUESTION)) as manager:
        is_in = round_the_centre(manager, manager.input(Input(linked.rule.grid.origin, ON_BOARD)))
        given = given_relations(linked, the_one_cell, is_in)
        if rule_file_of(linked.program):  # its diagrams are at hand, and its lines may be many
            transition = Automaton.of(PLANE, linked.rule, linked.program).transition
            given[NEXT_STATE] = partial(_next_states, transition, manager, is_in)
        truths = _truths(anchor, Evaluator(linked, manager.true, given))
        return Condition(anchor, locality, *_as_diagrams(truths, manager))


def _with_counts(
    linked: LinkedProgram, anchor: _Anchor, locality: Locality, stretches: Stretches
) -> Condition:
    from life_logic.transition.bundles import smallest_at  # these need NumPy
    from life_logic.transition.counting import CountingEvaluator

    origin, counts, truths = linked.rule.grid.origin, set[Count](), list[Function]()
    with managing(window(linked, min(locality.reach or 1, limits.REACH), QUESTION)) as manager:
        is_on_the_board = manager.input(Input(origin, ON_BOARD))
        # The anchor is on the board, and then off it. Left open, that would be a part of every
        # item of an aggregate, which then would not be about one cell, and so be no count.
        for case, answer in (is_on_the_board, manager.true), (~is_on_the_board, manager.false):
            is_in = round_the_centre(manager, answer)
            evaluator = CountingEvaluator(linked, manager, is_in, stretches, is_exact_at_walls=True)
            truths += [case & truth for truth in _truths(anchor, evaluator)]
            counts |= evaluator.counts
        anywhere, interior = _as_diagrams(truths, manager)
    in_order = tuple(sorted(counts, key=lambda count: count.digits))
    possible = tuple(one for one in interior if smallest_at(one, in_order, PLANE, origin))
    return Condition(anchor, locality, anywhere, possible, in_order)


def _truths(anchor: _Anchor, evaluator: Evaluator[Function]) -> list[Function]:
    """The conditions of the answers at the centre, joined into fewer with the same "or"."""
    known = _anchored(anchor, centre_in(evaluator.linked.own.dimensions))
    joined: list[Function] = []
    for truth in dict.fromkeys(truth for _, truth in answers_given(known, evaluator)):
        heartbeat()
        if joined and joined[-1].node_count() + truth.node_count() <= _MOST_NODES_JOINED:
            joined[-1] |= truth
        else:
            joined.append(truth)
    return joined


def _as_diagrams(anywhere: list[Function], manager: Manager) -> tuple[_Alternatives, _Alternatives]:
    def possible(truths: Iterable[Function]) -> _Alternatives:
        return tuple(manager.diagram_of(truth) for truth in truths if truth != manager.false)

    return possible(anywhere), possible(map(manager.away_from_walls, anywhere))


def _next_states(
    transition: Transition, manager: Manager, is_in: IsIn, pattern: Row
) -> dict[Row, Function]:
    """The facts of next_state for one cell, from the transition moved to that cell."""
    (cell,) = the_one_cell(pattern[0])

    def moved(asked: Input) -> Function:
        return is_in(stepped(cell, asked.cell), asked.asks)

    planes = [manager.function_of(diagram, moved) for diagram in transition.interior]
    facts: dict[Row, Function] = {}
    for state in [pattern[1]] if type(pattern[1]) is int else range(transition.states):
        if 0 <= state < transition.states:
            truth = is_in(cell, ON_BOARD)
            for name, plane in zip(state_planes(transition.states), planes, strict=True):
                truth &= plane if name in planes_of_state(state) else ~plane
            facts[cell, state] = truth
    return facts


def _helper_of_one_board(linked: LinkedProgram) -> Diagnostic | None:
    own = linked.own
    general = {*own.flat, *vocabulary(own.dimensions), *_ON_EVERY_BOARD, *stated_by(linked.program)}
    for clause in own.clauses_of(own.used_by([QUESTION])):
        for goal in atoms(clause.body):
            if goal.name not in general:
                return not_local(goal.place, "belongs to the clauses of one kind of board")
    return None


def _anchors(linked: LinkedProgram) -> list[_Anchor]:
    """The cells that the query's variables may hold, in the order of its goals."""
    question, dimensions = question_in(linked), linked.own.dimensions
    sorts, asked = linked.own.scope_of(question).sorts, variables(question.head)
    found: list[_Anchor] = []
    for goal in atoms(question.body):
        named = [term for term in subterms(goal) if isinstance(term, Variable) and term in asked]
        numbers = [one for one in named if not isinstance(sorts[one], tuple)]
        coordinates = [one for one in numbers if coordinates_in(sorts[one])]
        for one in named:
            sort = sorts[one]
            if isinstance(sort, tuple) and list(map(coordinates_in, sort)) == [1] * dimensions:
                found.append((one,))
        for first in 0, len(coordinates) % dimensions:  # a number to spare is at either end
            starts = range(first, len(coordinates) - dimensions + 1, dimensions)
            found += [tuple(coordinates[start : start + dimensions]) for start in starts]
    return [anchor for anchor in dict.fromkeys(found) if len(set(anchor)) == len(anchor)]


def _anchored(anchor: _Anchor, cell: Any) -> Bindings:
    values = [cell] if len(anchor) == 1 else cell
    return {variable.name: value for variable, value in zip(anchor, values, strict=False)}


def _pattern(linked: LinkedProgram, known: Bindings) -> Row:
    return tuple(known.get(variable.name) for variable in variables(question_in(linked).head))
