"""What was written against a release, or stored with it, still works. See record.py."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from oracle import ROOT, cornered, drawn

import life_logic as ll

RELEASE = Path(__file__).parent / "0.1.0"
COMMANDS = json.loads((RELEASE / "commands.json").read_text())
GLIDER = drawn(".O. ..O OOO", 2, 2)
# The release left the program out of this file, which then went on under another rule.
NOW_CARRIES_ITS_PROGRAM = "run world.json -n 1 --to json --program brians_brain"
BRIANS_BRAIN = (ROOT / "rules/examples/brians_brain.dl").read_text()


def without_line_numbers(text):
    """Proofs cite lines of the files under rules/, and a new comment there may move those."""
    return re.sub(r'(rules/[\w/-]+\.dl)(?::\d+|", "line": \d+, "last_line": \d+)', r"\1", text)


@pytest.mark.parametrize("name", ["world.dl", "world.json", "world.rle", "world.rle.gz"])
def test_a_stored_world_opens_whole(name):
    world = ll.load(RELEASE / name)
    assert (world.cells, world.generation) == (GLIDER, 7)
    assert (str(world.board), str(world.rule)) == ("torus 12x9", "B36/S23")
    assert (world.about.name, world.about.author) == ("Žába", "The life-logic project")
    assert world.about.comments == ("A glider, with a memory.",)
    assert world.previous == (set() if "rle" in name else {(2, 2)})


def test_the_other_stored_formats_open():
    assert ll.load(RELEASE / "world.lif").cells == GLIDER
    assert ll.load(RELEASE / "world.cells").cells == cornered(GLIDER)
    assert ll.load(RELEASE / "editor.txt.gz").cells == drawn(".O. ..O OOO", 55, 55)
    field = ll.load(RELEASE / "honeycomb.dl")
    assert repr(field) == "<World honeycomb 6x5, B2o/S2m34H, generation 3, population 6>"


@pytest.mark.parametrize("name", ["odd", "survives", "bounded"])
def test_a_world_stored_under_birth_on_0_opens_as_it_was_saved(name):
    """Both releases wrote the live cells, where Golly stores the dead ones."""
    stored = RELEASE.parent / "birth_on_zero" / name
    world = ll.load(stored.with_suffix(".json"))
    assert ll.load(stored.with_suffix(".mc")) == world
    assert ll.load(stored.with_suffix(".rle"), from_="rle-literal") == world


def test_such_an_rle_is_not_opened_otherwise_without_naming_the_way(cli):
    for name, status in ("odd", 0), ("survives", 0), ("bounded", 2):
        path = RELEASE.parent / "birth_on_zero" / f"{name}.rle"
        assert "--from rle-literal" in cli("run", path, "-n", 0, status=status).stderr


def test_a_python_session_prints_the_same(tmp_path):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    done = subprocess.run(
        [sys.executable, "session.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    recorded = (RELEASE / "session.out").read_text()
    assert without_line_numbers(done.stdout) == without_line_numbers(recorded)


def is_prose(words):
    """Reports for people may be reworded. Worlds, JSON and CSV may not."""
    return words[0] not in ("run", "life") and "--format" not in words


@pytest.mark.needs("swipl")
@pytest.mark.parametrize("name", sorted({line.split()[0] for line in COMMANDS}))
def test_each_command_gives_the_same(cli, tmp_path, name):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    for line, recorded in COMMANDS.items():
        words = shlex.split(line, comments=True)
        if words[0] != name:
            continue
        printed = cli(*words, status=recorded["status"]).stdout
        now = without_line_numbers(printed).splitlines()
        then = [without_line_numbers(text) for text in recorded["lines"]]
        if is_prose(words):
            assert bool(now) == bool(then), line
        elif line == NOW_CARRIES_ITS_PROGRAM:
            program = {"name": "rules/examples/brians_brain.dl", "text": BRIANS_BRAIN}
            assert json.loads(printed) == json.loads(*then) | {"version": 3, "program": program}
        elif line.endswith("--format json  # may add"):
            assert json.loads(*now).items() >= json.loads(*then).items(), line
        else:
            assert now == then, line


def census_of_a_stored_run(cli, name, soups, status=0):
    shutil.copytree(RELEASE.parent / "stores", ".", dirs_exist_ok=True)
    program = () if name == "life" else ("--program", f"{name}.pl")
    words = "census", "--soups", soups, "--size", "8x8", "--workers", 1, "--format", "json"
    return cli(*words, *program, "--store", f"{name}.db", status=status)


@pytest.mark.parametrize("name", ["life", "right"])
def test_a_census_store_opens_whole_and_goes_on(cli, name):
    printed = census_of_a_stored_run(cli, name, 20).stdout
    assert json.loads(printed) == json.loads(Path(f"{name}.json").read_text())
    assert json.loads(census_of_a_stored_run(cli, name, 25).stdout)["soups"] == 25


def test_tallies_of_a_misread_program_are_never_mixed_with_new_ones(cli):
    assert "misread" in census_of_a_stored_run(cli, "misread", 25, status=2).stderr
