"""Under `ulimit -v`, as on a teaching server, each command works or is refused in a sentence."""

import os
import subprocess
import sys

import pytest
from oracle import COMMAND, limited_to

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")


@pytest.fixture
def run(tmp_path):
    """With an empty cache, so that each transition is derived, and with a large machine's cores."""
    variables = {"LIFE_LOGIC_CACHE": str(tmp_path), "LIFE_LOGIC_THREADS": "128"}

    def under(kilobytes, *command):
        options = {"cwd": tmp_path, "env": os.environ | variables, "text": True}
        return subprocess.run(limited_to(kilobytes, *command), capture_output=True, **options)

    return under


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("compare two_lines B3/S23", "Equal"),
        (f"compare {'two_lines in_prolog ' * 4} B3/S23", "8 equal"),
        ("run gosper_gun -n 2^40 --last --format csv", "183251938004"),
        ("run glider --size 12000x12000 --board torus -n 8 --format csv --engine compiled", "8,5"),
        ("census --soups 300 --workers 2", "300 soups"),
        ("search still-life --size 2x2", "Found"),
    ],
)
def test_a_gigabyte_is_enough(run, arguments, words):
    done = run(1_000_000, *COMMAND, *arguments.split())
    assert done.returncode == 0 and words in done.stdout + done.stderr, done.stderr


def test_it_is_enough_in_python_too(run):
    script = "import life_logic as ll; print(ll.compare('two_lines', 'B3/S23').as_json())"
    assert "'verdict': 'equal'" in run(1_000_000, sys.executable, "-c", script).stdout


@pytest.mark.parametrize(
    ("kilobytes", "arguments"),
    [
        (130_000, "search still-life --size 2x2"),
        (200_000, "census --soups 10"),
        (300_000, "run acorn -n 5206 --last"),
        (500_000, "run glider --size 32768x32768 --engine compiled --format csv"),
    ],
)
def test_too_little_is_refused(run, kilobytes, arguments):
    done = run(kilobytes, *COMMAND, *arguments.split())
    assert done.returncode == 2 and "ulimit -v" in done.stderr, done.stderr
    assert len(done.stderr.splitlines()) == 1
