"""Real SWI-Prolog for tests that run many scripts: it starts once, and forks for each one.

Starting it and compiling its libraries takes longer than most scripts do. A fork shares nothing
with the scripts before it.
"""

import atexit
import os
import select
import signal
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from unittest.mock import patch

from life_logic.crosscheck import swipl

LIBRARIES = "aggregate, apply, dif, lists, pairs, solution_sequences"


@cache
def server_with(libraries):
    goal, file = f"forked_swipl:serve([{libraries}])", Path(__file__).with_suffix(".pl")
    server = subprocess.Popen(
        ["swipl", "-q", "-f", "none", "-g", goal, "-t", "halt", file],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        text=True,
        start_new_session=True,
    )
    atexit.register(server.communicate)
    return server


def output_of(script, goal, seconds=60, name="the script"):
    """What the goal prints, once the script is loaded. The goal must succeed in time."""
    # The sandbox changes how later clauses are compiled, so only its users get it.
    libraries = f"{LIBRARIES}, sandbox" if "library(sandbox)" in script else LIBRARIES
    server, status = server_with(libraries), ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "check.pl").write_text(f"{script}\nlife_logic_main :- {goal}.\n", "utf-8")
        try:
            print(folder, file=server.stdin, flush=True)
            if select.select([server.stdout], [], [], max(0, seconds))[0]:
                status = server.stdout.readline().strip()
        finally:
            if not status:
                os.killpg(server.pid, signal.SIGKILL)
                server_with.cache_clear()
        assert status, f"SWI-Prolog did not finish {name}"
        assert status == "exited(0)", Path(folder, "err").read_text("utf-8")
        return Path(folder, "out").read_text("utf-8")


with_forked_swipl = patch.object(swipl, "output_of", output_of)
"""Decorates a test, so that the product's own scripts run in a fork too."""
