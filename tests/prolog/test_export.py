"""The Prolog export, run in real SWI-Prolog."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_programs import programs
from strategies import BOARD_KINDS, worlds

from life_logic.language.program import built_in_programs
from life_logic.prolog.crosscheck import against_export

pytestmark = pytest.mark.needs("swipl")


def run_alone(cli, *arguments):
    cli("rules", "export", "--to", "prolog", "-o", "out.pl", *arguments)
    done = subprocess.run(
        ["swipl", "-q", "-g", "run(2)", "-t", "halt", "out.pl"], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("name", built_in_programs())
def test_an_export_runs_alone_without_warnings(cli, name):
    options = ("glider", "--program", name, "--board", "cross")
    assert run_alone(cli, *options).strip() == cli("run", *options, "-n", 2).stdout.strip()


def test_names_and_text_that_mean_something_in_prolog(cli):
    Path("odd.dl").write_text(
        '# halt.\n+length("it\'s")\n+between("is")\n+evolve("\'). halt. %")\n'
        "write(_X, Žádná) <= alive(_X) & evolve(Žádná) & length(T) & between(U) & (T != U)\n"
        "next_alive(C) <= write(C, _)"
    )
    assert run_alone(cli, "glider", "--program", "odd.dl").count("population 5") == 3


def test_crosscheck_says_which_prolog_it_ran(cli):
    printed = cli("crosscheck", "glider", "hex_fast_ship", "-n", 2).stdout
    assert printed.index("reconstruction") < printed.index("glider:") < printed.index("exported")
    assert "exported" in cli("crosscheck", "glider", "-n", 2, "--program", "two_lines").stdout


@settings(max_examples=25)
@given(worlds(sides=st.integers(1, 5)))
def test_the_export_agrees_on_every_grid_board_and_rule(world):
    assert against_export(world, 2, 60).difference is None


@settings(max_examples=120)
@given(programs, worlds(kinds=BOARD_KINDS[:-1], sides=st.integers(1, 4), positional=False))
def test_pydatalog_and_swipl_agree_on_random_programs(program, world):
    note(program.text)
    assert against_export(world, 2, 60, program).difference is None
