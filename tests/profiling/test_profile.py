"""A profile accounts for every step, under the clauses as they were written."""

import json
import os
import subprocess
import sys

import pytest

import life_logic as ll
from life_logic.datalog.meter import Meter
from life_logic.language.built_in import built_in_programs

SOUP = ll.soup(0.4, (6, 5))
GLIDER = ll.load("glider")
FLAT = [name for name in built_in_programs() if name != "hex_directions"]


def by_line(profile):
    return {cost.line: cost for cost in profile.clauses if not cost.is_library}


def profile_of(text, world=GLIDER):
    profile = ll.profile(world, program=ll.Program(text))
    assert sum(cost.steps for cost in profile.clauses) == profile.steps
    return by_line(profile)


@pytest.mark.parametrize("name", FLAT)
def test_the_steps_add_up_and_the_result_is_the_same(name):
    profile = ll.profile(SOUP, 2, program=name)
    steps = [cost.steps for cost in profile.clauses]
    assert sum(steps) == profile.steps > 0
    assert steps == sorted(steps, reverse=True)
    assert profile.world == ll.advance(SOUP, 2, program=name, engine="datalog")
    assert "#" not in str(profile)
    assert ll.profile(SOUP, 2, program=name) == profile


def test_the_steps_repeat_in_other_processes():
    programs = ["no_arithmetic", "in_prolog", "with_accumulator", "through_time", "positional"]
    command = [sys.executable, "-m", "life_logic", "profile", "glider", "-n", "2", "--format=json"]
    command += ["--size=6x5", *(f"--program={name}" for name in programs)]
    world = ll.load("glider", size=(6, 5))
    here = [one.as_json() for one in ll.profile(world, 2, program=programs)]
    for seed in "1", "2":
        printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        assert list(map(json.loads, printed.splitlines())) == here


def test_calls_and_answers_are_those_counted_by_hand():
    costs = profile_of(
        "east([C, R]) <= alive([C, R]) & (C > 0)\n"
        "kept(Cell) <= east(Cell)\n"
        "kept(Cell) <= alive(Cell)\n"
        "unused(Cell) <= dead(Cell)\n"
        "next_alive(Cell) <= kept(Cell)\n",
        ll.loads("OOO", size=(3, 1)),
    )
    counts = {line: (cost.calls, cost.answers) for line, cost in costs.items()}
    assert counts == {1: (1, 3), 2: (1, 3), 3: (1, 0), 4: (0, 0), 5: (1, 3)}
    assert (costs[4].steps, costs[4].orders) == (0, ())


def test_library_clauses_are_listed_and_a_count_answers_once_for_each_key():
    profile = ll.profile(ll.load("block"))
    [count] = [cost for cost in profile.clauses if cost.clause.startswith("(live_directions")]
    assert (count.file, count.is_library) == ("rules/counting.dl", True)
    assert (count.calls, count.answers) == (1, 16)


def test_the_order_is_the_one_that_ran():
    [order] = profile_of("next_alive(C) <= cell(C) & ~was_alive(C) & alive(C)")[1].orders
    assert (order.given, order.goals[0]) == ((), "alive(C)")


def test_a_negation_is_paid_for_by_the_clause_that_it_runs():
    costs = profile_of("old(C) <= alive(C) & was_alive(C)\nnext_alive(C) <= alive(C) & ~old(C)")
    assert (costs[1].calls, costs[1].answers, costs[2].answers) == (5, 0, 5)


def test_prologs_helpers_are_folded_into_their_clause():
    costs = profile_of(
        "near(C, O) :- neighbour(C, _, O). near(C, C) :- cell(C).\n"
        "next_alive(C) :-\n"
        "    cell(C),\n"
        "    aggregate_all(count, (near(C, O), alive(O)), N),\n"
        "    ( N =:= 3 ; N =:= 4, alive(C) ).\n"
    )
    assert costs.keys() == {1, 2}
    assert (costs[2].calls, costs[2].answers, costs[2].last_line) == (1, 5, 5)
    assert any(order.within.startswith("aggregate_all") for order in costs[2].orders)


def test_two_clauses_on_one_line_are_told_apart():
    text = "next_alive(C) :- alive(C). next_alive(C) :- was_alive(C)."
    costs = ll.profile(GLIDER, program=ll.Program(text)).clauses
    assert [(cost.line, cost.answers) for cost in costs] == [(1, 5), (1, 0)]


def test_a_recursion_is_called_once_a_round():
    costs = profile_of(
        "reached([1, R]) <= alive([1, R])\n"
        'reached(To) <= reached(From) & neighbour(From, "e", To) & alive(To)\n'
        "next_alive(Cell) <= reached(Cell)\n",
        ll.loads("OOOO", size=(4, 1)),
    )
    assert (costs[1].calls, costs[1].answers) == (1, 1)
    assert (costs[2].calls, costs[2].answers) == (5, 3)
    assert "new reached(From)" in costs[2].orders[-1].goals


def test_a_program_of_facts_alone():
    assert profile_of("+next_alive([1, 1])", SOUP)[1].steps > 0


def test_nothing_is_counted_when_it_is_off(monkeypatch):
    monkeypatch.delattr(Meter, "count")
    assert ll.advance(GLIDER, 4, engine="datalog").population == 5


def test_the_command_prints_what_python_gives(cli):
    assert cli("profile", "glider").stdout == f"{ll.profile(GLIDER)}\n"
    both = ll.profile(GLIDER, program=["life", "two_lines"])
    assert cli("profile", "glider", "--program=life", "--program=two_lines").stdout == f"{both}\n"
    assert "other cells" not in str(both)


def test_programs_that_differ_are_pointed_out():
    both = ll.profile(SOUP, program=[None, "almost_life"])
    assert "almost_life.dl ends with other cells than rules/life.dl" in str(both)


def test_a_notebook_gets_the_clauses_as_text():
    program = ll.Program('next_alive(C) <= alive(C) & ("<b>" != "a")', "<i>.dl")
    for drawn in ll.profile(GLIDER, program=program), ll.profile(GLIDER, program=[program, None]):
        page = drawn._repr_html_()
        assert "&lt;b&gt;" in page and "<b>" not in page and "<i>" not in page


def test_bad_input(cli):
    assert "1 or more" in cli("profile", "glider", "-n", 0, status=2).stderr
    assert "missing.dl" in cli("profile", "glider", "--program", "missing.dl", status=2).stderr
    assert "birth on 0" in cli("profile", "acorn", "--rule", "B03/S23", status=2).stderr
    with pytest.raises(ll.LifeLogicError, match="empty"):
        ll.profile(GLIDER, program=[])
