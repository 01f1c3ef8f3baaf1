"""Answers that solvers share are never stale, partial or another relation's."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from oracle import step

import life_logic as ll
from life_logic.api.arguments import as_automaton
from life_logic.automaton import Automaton
from life_logic.datalog import solver
from life_logic.datalog.model import Model
from life_logic.datalog.solver import Solver
from life_logic.datalog.table import Table
from life_logic.errors import TimeLimitError
from life_logic.language.built_in import open_program
from life_logic.language.clauses import Atom
from life_logic.language.terms import Variable
from life_logic.progress import time_limit
from life_logic.transition.confirmation import confirm
from life_logic.transition.derivation import derived

SOUP = ll.soup(0.4, (12, 12))
CELL, WAY, OTHER = Variable("Cell"), Variable("Way"), Variable("Other")
NEIGHBOURS = (Atom("neighbour", (CELL, WAY, OTHER)),)


@pytest.fixture(autouse=True)
def nothing_shared_yet():
    solver._answers_under.cache_clear()


def counting(world, program=None):
    model = Model(as_automaton(world.board, world.rule, program).linked)
    model.share_counts(world)
    return model


def next_cells(world, program=None):
    return set(counting(world, program).next_states(world))


def test_the_second_program_is_spared_the_counting(monkeypatch):
    patterns, like = [], Table.like
    monkeypatch.setattr(Table, "like", lambda self, one: patterns.append(one) or like(self, one))

    def counts(name):
        """Whether it goes through the grid's steps, as any count of neighbours must."""
        patterns.clear()
        assert next_cells(SOUP, open_program(name)) == step(SOUP)
        return (None, None, None) in patterns

    assert counts("life")
    solver._answers_under.cache_clear()
    assert counts("two_lines")
    assert not counts("life")


def test_the_same_cells_on_other_boards_and_grids():
    boards = [("bounded", 12, 12), ("bounded", 13, 12), ("torus", 12, 12), ("klein", 12, 12)]
    for board in boards * 2:
        for rule in "B3/S23", "B2/S34H", "B02/S1V":
            world = replace(SOUP, board=ll.Board(*board), rule=ll.parse_rule(rule))
            assert next_cells(world) == step(world)


def test_a_model_that_moves_on_neither_uses_nor_spoils_the_counts():
    model, other = counting(SOUP), ll.soup(0.2, (12, 12))
    model.next_state_of((5, 5), SOUP)
    for world in other, SOUP, other:
        assert set(model.next_states(world)) == step(world)
        assert next_cells(SOUP) == step(SOUP)


@pytest.mark.parametrize(
    "helper",
    [
        "(live_directions[C] == len_(D)) <= neighbour(C, D, O) & dead(O)",
        "live_directions(C) <= alive(C)",
        "has_live_neighbour(C) <= dead(C)",
        "leads_to(C, [1, 1]) <= cell(C)",
        "+joined([0, 1], [5, 5])",
        '+step("n", 2, 2)',
        "+size(3, 3)",
        "+column(1)",
    ],
)
def test_a_program_may_take_the_name_of_a_helper(helper):
    program = ll.Program(f"{helper}\n{open_program('two_lines').text}")
    for each in program, None, program:
        assert next_cells(SOUP, each) == step(SOUP)


def test_a_programs_own_relation_is_not_answered_for_by_its_namesake():
    own = "(live_directions[C] == len_(D)) <= neighbour(C, D, O) & cell(O)"
    corners = ll.Program(f"{own}\nnext_alive(C) <= (live_directions[C] == 3)")
    next_cells(SOUP)
    assert next_cells(SOUP, corners) == {(1, 1), (1, 12), (12, 1), (12, 12)}


def test_a_question_that_stops_at_its_first_answer_leaves_no_partial_ones():
    any_at_all = ll.Program("next_alive(C) <= neighbour(C, D, O) & cell(O)")
    model = counting(SOUP, any_at_all)
    assert model.next_state_of((5, 5), SOUP) == 1
    assert len(model.solve(NEIGHBOURS, {"Cell": (5, 5)})) == 8


def test_nor_does_one_that_is_cancelled():
    with pytest.raises(TimeLimitError), time_limit(-1):
        next_cells(SOUP)
    assert next_cells(SOUP) == step(SOUP)


def test_sharing_ends_when_a_function_takes_over_the_facts():
    linked = Automaton.built_in(ll.Board("bounded", 2, 1), SOUP.rule).linked
    one = Solver(linked.relations, linked.facts)
    one.share(["neighbour"])
    assert len(one.solve(NEIGHBOURS)) == 2
    one.supply("size", lambda pattern: [(3, 1)])
    assert len(one.solve(NEIGHBOURS)) == 4


def test_threads_share_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(next_cells, [SOUP] * 8)) == [step(SOUP)] * 8


def test_a_wrong_transition_is_still_caught_when_the_counts_are_shared():
    right, wrong = open_program("two_lines"), open_program("almost_life")
    transition = derived(right, SOUP.rule)
    confirm(transition, right, SOUP.rule, 1)
    with pytest.raises(ll.LifeLogicError, match="disagree"):
        confirm(transition, wrong, SOUP.rule, 1)
