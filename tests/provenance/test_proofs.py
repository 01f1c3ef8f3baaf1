"""Proofs and why-not trees."""

import json

from hypothesis import assume, given, note, settings
from hypothesis import strategies as st
from oracle import board_cells
from random_programs import programs
from random_prolog import prolog_programs
from strategies import where_it_runs, worlds

import life_logic as ll
from life_logic.api.arguments import as_automaton
from life_logic.datalog.database import Database
from life_logic.language.built_in import is_built_in, open_program, rule_file
from life_logic.language.syntax.reading import read_question
from life_logic.world.cells import around


def check(world, cell, generations, program):
    """Ask every node again, of the whole world rather than of the part that the prover saw."""
    found = ll.explain(world, cell, generations, depth=1, program=program)
    run = list(ll.run(world, generations, program=program, engine="datalog"))
    assert found.alive == (cell in run[-1].cells)
    model = as_automaton(world.board, world.rule, program).model()
    for generation, goal, holds in sorted(
        {(n.generation, n.goal, n.holds) for n in found.proof.walk()}
    ):
        if program and not is_built_in(program):
            assert bool(ll.query(run[generation], goal, program=program)) == holds, goal
        else:  # the same, without a new database for each
            model.hand_over(run[generation], around([cell], 1))
            assert bool(model.solve(read_question(goal)[-1].body)) == holds, goal
    for node in found.proof.walk():
        if node.kind in ("clause", "case"):
            assert all(premise.holds for premise in node.premises)
        if node.kind == "attempt":
            assert [premise.holds for premise in node.premises] == [True] * (
                len(node.premises) - 1
            ) + [False]
    assert json.loads(json.dumps(found.as_json()))["alive"] == found.alive and str(found)


@settings(max_examples=15)
@given(
    worlds(sides=st.integers(1, 4)),
    st.sampled_from([None, "no_arithmetic", "brians_brain"]),
    st.data(),
)
def test_every_node_holds_when_asked_again(world, name, data):
    cells = board_cells(world.board) or sorted(world.cells)
    assume(cells)
    check(world, data.draw(st.sampled_from(cells)), 2, name and open_program(name))


@settings(max_examples=30)
@given(
    programs | prolog_programs,
    worlds(kinds=["bounded", "klein"], sides=st.integers(1, 3), positional=False),
    st.data(),
)
def test_proofs_are_right_for_random_programs(program, world, data):
    note(program.text)
    world = where_it_runs(program, world)
    check(world, data.draw(st.sampled_from(board_cells(world.board))), 1, program)


def test_a_birth_opens_the_count_into_its_neighbours():
    nodes = list(ll.explain(ll.load("glider"), (1, 2)).proof.walk())
    assert {cell for node in nodes for cell in node.supports} == {(2, 1), (1, 3), (2, 3)}
    assert [node.goal for node in nodes if node.kind == "absence"] == ["~alive([1, 2])"]
    for node in nodes:
        if node.clause:
            line = rule_file(node.clause.place.source.removeprefix("rules/")).split("\n")[
                node.clause.place.line - 1
            ]
            assert line.lstrip("(").startswith(node.clause.head.name)


def test_a_dead_cell_shows_where_each_clause_fails():
    proof = ll.explain(ll.load("glider"), (1, 1), program=open_program("two_lines")).proof
    assert [attempt.premises[-1].goal for attempt in proof.premises] == [
        "neighbour_count([1, 1], 3)",
        "alive([1, 1])",
    ]


def test_depth_follows_facts_back(cli):
    def generations(node):
        return {node["generation"]}.union(*map(generations, node["premises"]))

    for depth, reached in (0, {2}), (1, {1, 2}), (5, {0, 1, 2}):
        printed = cli(
            "explain", "blinker", "1,-1", "-n", 3, "--depth", depth, "--format", "json"
        ).stdout
        assert generations(json.loads(printed)["proof"]) == reached


def test_the_start_is_a_given_fact_and_a_far_cell_is_explained_too(cli):
    assert "yes: alive([2, 1])   (fact)" in cli("explain", "glider", "2,1", "-n", 0).stdout
    assert "[-900,5] is dead" in cli("explain", "blinker", "-900,5").stdout
    assert "off the bounded" in cli("explain", "glider", "11,1", status=2).stderr


def test_a_cell_of_a_large_world_costs_only_its_surroundings(monkeypatch):
    handed_over, change = [], Database.change

    def counting(database, name, add, remove=()):
        handed_over.extend(row for row in add if [type(value) for value in row] == [tuple])
        change(database, name, add, remove)

    monkeypatch.setattr(Database, "change", counting)
    world = ll.soup(0.35, (1000, 1000), board="torus")
    found = ll.explain(world, (1, 1))
    assert 0 < len(handed_over) <= 9 < world.population
    assert found.alive == ((1, 1) in ll.advance(world).cells)


REACHES = """
touches(A, B) <= alive(A) & neighbour(A, Direction, B) & alive(B)
reached(Cell) <= alive(Cell) & (Cell == [1, 1])
reached(B) <= reached(A) & touches(A, B)
next_alive(Cell) <= reached(Cell)
"""


def test_a_proof_through_recursion_is_well_founded_and_takes_the_shortest_way():
    ring = ll.loads("OOOOO\nO...O\nO...O\nOOOOO", size=(5, 4), at=(1, 1))
    proof = ll.explain(ring, (4, 4), program=ll.Program(REACHES)).proof
    steps = [node.goal for node in proof.walk() if node.goal.startswith("reached")]
    way = [(4, 4), (3, 4), (2, 4), (1, 3), (1, 2), (1, 1)]
    assert steps == [f"reached([{column}, {row}])" for column, row in way]


def test_why_not_through_recursion_ends():
    island = ll.loads("O.OOOOO\n..OOOOO\n..OOOOO\n..OOOOO", size=(7, 4), at=(1, 1))
    found = ll.explain(island, (5, 3), program=ll.Program(REACHES))
    assert not found.alive and len(list(found.proof.walk())) < 500


def test_a_proof_quotes_prolog_as_it_was_written(cli):
    printed = cli("explain", "glider", "1,2", "--program", "in_prolog").stdout
    assert "aggregate_all(count, (adjacent(1, 2, C, R), alive(C, R)), 3)" in printed
    assert "next_alive(Column, Row) :- cell(Column, Row)," in printed
    assert "#" not in printed.partition("yes:")[2]  # which marks the names that we make up


def test_a_failure_is_followed_at_the_time_that_the_head_implies(cli):
    proof = cli("explain", "gosper_gun", "0,0", "--program", "through_time").stdout
    assert "no: (crowd[[0, 0], 0] == 3)" in proof and "no: (crowd[[0, 0], 0] == 2)" in proof
