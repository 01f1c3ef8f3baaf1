"""The Prolog export, run in real SWI-Prolog."""

import builtins
import json
import keyword
import re
import subprocess
from functools import partial
from pathlib import Path

import pytest
from forked_swipl import with_forked_swipl
from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_programs import programs
from random_prolog import prolog_programs
from strategies import BOARD_KINDS, where_it_runs, worlds

import life_logic as ll
from life_logic.api.arguments import as_automaton
from life_logic.crosscheck import swipl
from life_logic.crosscheck.oracles import AsWritten, Export
from life_logic.crosscheck.trace import Reference
from life_logic.language.built_in import built_in_programs
from life_logic.language.syntax.reading import PROLOG

pytestmark = pytest.mark.needs("swipl")

REFUSED = {*dir(builtins), *keyword.kwlist}  # pyDatalog's syntax cannot have these


def against_export(world, count, seconds, program=None):
    """The first difference, if there is one."""
    automaton_for = partial(as_automaton, program=program)
    is_written = program and program.syntax is PROLOG
    prolog = AsWritten(program, seconds) if is_written else Export(automaton_for, seconds)
    trace = prolog.trace(world, count)
    assert len(trace.generations) == count + 1
    return Reference(automaton_for).difference(trace)


def run_alone(cli, *arguments):
    cli("rules", "export", "--to", "prolog", "-o", "out.pl", *arguments)
    done = subprocess.run(
        ["swipl", "-q", "-g", "run(2)", "-t", "halt", "out.pl"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("name", built_in_programs())
def test_an_export_runs_alone_without_warnings(cli, name):
    board = "bounded" if name in ("by_coordinates", "in_prolog") else "cross"
    options = ("glider", "--program", name, "--board", board)
    assert run_alone(cli, *options).strip() == cli("run", *options, "-n", 2).stdout.strip()


def test_names_and_text_that_mean_something_in_prolog(cli):
    Path("odd.dl").write_text(
        '# halt.\n+length("it\'s")\n+between("is")\n+evolve("\'). halt. %")\n'
        "string(C) <= alive(C)\n"
        "write(_X, Žádná) <= string(_X) & evolve(Žádná) & length(T) & between(U) & (T != U)\n"
        "next_alive(C) <= write(C, _)"
    )
    assert run_alone(cli, "glider", "--program", "odd.dl").count("population 5") == 3


def test_crosscheck_says_which_prolog_it_ran(cli):
    printed = cli("crosscheck", "glider", "hex_fast_ship", "-n", 2).stdout
    assert printed.index("reconstruction") < printed.index("glider:") < printed.index("exported")
    assert "exported" in cli("crosscheck", "glider", "-n", 2, "--program", "two_lines").stdout


@with_forked_swipl
@settings(max_examples=25)
@given(worlds(sides=st.integers(1, 5)))
def test_the_export_agrees_on_every_grid_board_and_rule(world):
    assert against_export(world, 2, 60) is None


@with_forked_swipl
@settings(max_examples=120)
@given(programs, worlds(kinds=BOARD_KINDS[:-1], sides=st.integers(1, 4), positional=False))
def test_pydatalog_and_swipl_agree_on_random_programs(program, world):
    note(program.text)
    world = where_it_runs(program, world)
    assert against_export(world, 2, 60, program) is None


@with_forked_swipl
@settings(max_examples=30)
@given(
    prolog_programs, worlds(kinds=["bounded", "torus"], sides=st.integers(1, 4), positional=False)
)
def test_swipl_agrees_on_prolog_as_it_is_written_and_as_it_is_translated(program, world):
    note(program.text)
    world = where_it_runs(program, world)
    assert against_export(world, 2, 60, program) is None
    assert "as it is written" in AsWritten(program, 60).name
    lines = swipl.output_of(ll.export(world, program=program), "run_lists(1)", 60, "it").split()
    later = ll.advance(world, program=program, engine="datalog")
    assert {tuple(cell) for cell in json.loads(lines[1])} == later.cells


def test_every_name_that_swipl_has_can_name_a_relation(cli):
    listing = "forall((predicate_property(system:H, defined), functor(H, N, 1)), writeln(N))"
    names = {*swipl.output_of("", listing, 60, "it").split(), "main", "portray", "run", "grid"}
    usable = sorted(n for n in names if re.fullmatch("[a-z]+(_[a-z]+)*", n) and n not in REFUSED)
    assert "string" in usable and len(usable) > 100
    clauses = [f"{name}(C) <= alive(C)\nlost(C) <= alive(C) & ~{name}(C)" for name in usable]
    Path("all.dl").write_text("\n".join([*clauses, "next_alive(C) <= alive(C) & ~lost(C)"]))
    assert run_alone(cli, "glider", "--program", "all.dl").count("population 5") == 3


def test_a_relation_answers_to_its_own_name_in_an_export():
    program = ll.Program("keen(C) <= neighbour_count(C, 3)\nnext_alive(C) <= keen(C)")
    text = ll.export(ll.load("glider"), program=program)
    goal = "start(_, Cells, _), hand_over(Cells, [], _), keen([1, 2]), write(yes)"
    assert swipl.output_of(text, goal, 60, "it") == "yes"


@pytest.mark.needs("swipl")
def test_a_crosscheck_counts_duplicates_on_both_sides(cli):
    Path("twice.pl").write_text(
        ":- module(twice, [next_alive/1]).\n:- dynamic alive/1.\n"
        "sees(C, O) :- neighbour(C, _, O), alive(O).\n"
        "sees(C, O) :- neighbour(C, n, O), alive(O).\n"
        "count(C, N) :- aggregate_all(count, sees(C, _), N).\n"
        "next_alive(C) :- count(C, N), ( N = 3 ; N = 2, alive(C) ).\n"
    )
    cli("compare", "twice.pl", "B3/S23", status=1)
    printed = cli("crosscheck", "glider", "--program", "twice.pl").stdout
    assert "twice.pl as it is written" in printed and "agrees" in printed


@pytest.mark.needs("swipl")
def test_a_count_may_be_asked_about_a_negative_number():
    text = "next_alive(C) <= alive(C) & (N in [-1]) & ~neighbour_count(C, N)"
    assert ll.crosscheck(ll.load("glider"), 1, program=ll.Program(text)).verdict == "agrees"
