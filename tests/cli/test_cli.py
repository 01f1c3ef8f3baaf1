"""The command line's contract."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from oracle import COMMAND, ROOT, drawn, json_cells

BLINKER = ("life", 5, 5, "[[2,3],[3,3],[4,3]]", 1, "[3]", "[2,3]")


def test_life_prints_the_start_and_each_generation(cli):
    assert cli(*BLINKER).stdout == (
        "Generation 0, population 3\n.....\n.....\n.OOO.\n.....\n.....\n\n"
        "Generation 1, population 3\n.....\n..O..\n..O..\n..O..\n.....\n"
    )


def test_json_and_csv(cli):
    assert cli(*BLINKER, "--format", "json").stdout.splitlines()[0] == (
        '{"generation": 0, "population": 3, "cells": [[2, 3], [3, 3], [4, 3]]}'
    )
    assert cli(*BLINKER, "--format", "csv").stdout == "generation,population\n0,3\n1,3\n"


@pytest.mark.parametrize(
    ("options", "shown"),
    [(["-n", 0], [0]), (["-n", 5, "--every", 2], [0, 2, 4, 5]), (["-n", 5, "--last"], [5])],
)
def test_which_generations_are_shown(cli, options, shown):
    lines = cli("run", "row", "--engine", "datalog", "--format", "json", *options).stdout
    assert [json.loads(line)["generation"] for line in lines.splitlines()] == shown


def test_size_keeps_facts_in_place_and_at_moves_them(cli):
    start = ("run", "glider", "-n", 0, "--format", "json", "--size", "30x20")
    assert json_cells(cli(*start).stdout) == [drawn(".O. ..O OOO")]
    assert json_cells(cli(*start, "--at", "7,9").stdout) == [drawn(".O. ..O OOO", 7, 9)]


def test_lists_may_be_empty_or_hold_0(cli):
    printed = cli("run", "glider", "-n", 1, "--birth", "0", "--survival", "", "--format", "csv")
    assert printed.stdout.split()[-1] == "1,84"


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("smallexploder", "small_exploder"),
        ("small-exploder", "small_exploder"),
        ("big_exploder", "exploder"),
    ],
)
def test_other_spellings_of_the_fixtures(cli, alias, name):
    assert cli("run", alias, "-n", 0).stdout == cli("run", name, "-n", 0).stdout
    assert f"\n{name} " in cli("patterns").stdout


def test_a_fact_file(cli):
    Path("mine.dl").write_text('+board("bounded", 3, 1)\n+birth_config(1)\n+alive((2, 1))  # one\n')
    assert cli("run", "mine.dl", "-n", 1, "--last").stdout == "Generation 1, population 2\nO.O\n"


def test_query_prints_a_table(cli):
    assert cli("query", "glider", "is_born(Cell) & neighbour_count(Cell, N)").stdout == (
        "Cell   N\n-----  -\n[1,2]  3\n[2,4]  3\n"
    )
    assert cli("query", "glider", "alive([2,1])").stdout == "true\n"
    assert cli("query", "glider", "alive([2,1])", "-n", 1).stdout == "false\n"
    assert cli("query", "glider", "was_alive([2,1])", "-n", 1).stdout == "true\n"
    found = json.loads(cli("query", "glider", "death_config(N)", "--format", "json").stdout)
    assert [row["N"] for row in found] == [0, 1, 4, 5, 6, 7, 8]


def test_rules_show_prints_the_clauses_in_force(cli):
    shown = cli("rules", "show", "--birth", "3,6").stdout
    assert (ROOT / "rules/life.dl").read_text().strip() in shown
    assert "+birth_config(6)" in shown and '+step("ne", 1, -1)' in shown


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["life", 5, 5, "[[6,1]]", 1, "[3]", "[2]"], "[6,1] is off"),
        (["life", 0, 5, "[]", 1, "[3]", "[2]"], "x>=1"),
        (["life", 5, 5, "[]", -1, "[3]", "[2]"], "x>=0"),
        (["life", 5, 5, "[]", 1, "[9]", "[2]"], "count 9"),
        (["life", 5, 5, "[[1,2],[3", 1, "[3]", "[2]"], "CELLS:1:10: expected ','"),
        (["run", "glider", "--size", "0x5"], "smallest is 1x1"),
        (["run", "glider", "--size", "5"], "like 30x20"),
        (["run", "glider", "--size", "2x2"], "is off"),
        (["run", "glider", "-n", "-3"], "x>=0"),
        (["run", "glider", "--every", 2, "--last"], "contradict"),
        (["run", "glidr"], "Did you mean glider?"),
        (["run", "gone.dl"], "no file gone.dl"),
        (["run", "."], "is a directory"),
        (["run"], "Give either"),
        (["query", "glider", "is_bron(C)"], "Did you mean is_born?"),
        (["query", "glider", "~alive(C)"], "not bound"),
        (["rnu"], "Did you mean run?"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, arguments, words):
    result = cli(*arguments, status=2)
    assert words in result.stderr and result.stderr.count("Error:") == 1
    assert result.stdout == ""


@pytest.mark.parametrize("ending", ["closed pipe", "ctrl-c"])
def test_a_run_ends_quietly(ending):
    arguments = [*COMMAND, "run", "row", "-n", "1000000", "--size", "30x30", "--engine", "datalog"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        if ending == "ctrl-c":
            child.send_signal(signal.SIGINT)
        else:
            child.stdout.close()
        assert child.wait(60) == (130 if ending == "ctrl-c" else 0)
        assert child.stderr.read() == b""


@pytest.mark.parametrize("group", [[], ["rules"], ["search"]])
def test_no_summary_in_the_help_is_cut_off(group):
    printed = subprocess.run([*COMMAND, *group, "--help"], capture_output=True, text=True).stdout
    summaries = printed.split("Commands:")[1].strip().splitlines()
    assert len(summaries) >= 4 and not [line for line in summaries if line.endswith("...")]


def test_a_small_run_loads_no_heavy_package():
    script = (
        "import sys; from life_logic.cli import main; main(['run', 'glider'], "
        "standalone_mode=False);"
        "assert not {'numpy', 'rich', 'llvmlite', 'PIL', 'clingo', 'oxidd'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
